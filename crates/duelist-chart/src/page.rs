//! A picture as a list of shapes. It has a fixed width, and grows downwards.

use tiny_skia::{ColorU8, Pixmap};

use super::font;
use super::style::{self, Colour, FRAME, Fill, INK, MUTED, PENS};

pub(super) const WIDTH: f64 = 880.0;
pub(super) const MARGIN: f64 = 24.0;

/// The pixels in a unit of length.
pub(super) const DENSITY: f64 = 2.0;

/// The sizes of text.
pub(super) const SMALL: f64 = 11.0;
pub(super) const NORMAL: f64 = 12.5;
const LARGE: f64 = 17.0;

pub(super) type Point = (f64, f64);

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

/// Which part of a text is at its point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, and the text reads upwards.
    Upright,
}

pub(super) enum Shape {
    Line {
        points: Vec<Point>,
        colour: Colour,
        width: f64,
    },
    Polygon {
        points: Vec<Point>,
        colour: Colour,
    },
    /// The point is on the baseline.
    Text {
        text: String,
        at: Point,
        anchor: Anchor,
        size: f64,
        colour: Colour,
    },
    Image {
        area: Area,
        pixels: Pixmap,
    },
}

/// What stands before a name in a legend.
pub(super) enum Key {
    Pen(usize),
    Fill(Fill),
}

pub(super) struct Page {
    pub(super) title: String,
    pub(super) shapes: Vec<Shape>,
    /// Where the free paper begins.
    pub(super) bottom: f64,
}

impl Area {
    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    /// The place at a share of the way across.
    pub(super) fn x(self, share: f64) -> f64 {
        self.left + share * self.width
    }

    /// The place at a share of the way up.
    pub(super) fn y(self, share: f64) -> f64 {
        self.bottom() - share * self.height
    }

    fn corners(self) -> Vec<Point> {
        vec![(self.left, self.top), (self.right(), self.top), (self.right(), self.bottom()), (self.left, self.bottom())]
    }
}

impl Page {
    /// What follows the title's first line is set as a note.
    pub(super) fn new(title: &str) -> Page {
        let (title, subtitle) = title.split_once('\n').unwrap_or((title, ""));
        let mut page = Page { title: printable(title), shapes: Vec::new(), bottom: MARGIN - 6.0 };
        page.paragraph(title, LARGE, INK);
        page.note(subtitle);
        page
    }

    pub(super) fn height(&self) -> f64 {
        (self.bottom + 12.0).ceil()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.shapes.iter().filter_map(|shape| if let Shape::Text { text, .. } = shape { Some(&**text) } else { None })
    }

    /// Adds a remark on how to read the picture.
    pub(super) fn note(&mut self, text: &str) {
        self.paragraph(text, NORMAL, MUTED);
    }

    pub(super) fn legend(&mut self, entries: impl IntoIterator<Item = (Key, String)>) {
        let mut left = WIDTH;
        for (key, name) in entries {
            let name = font::fitted(&name, NORMAL, 300.0);
            let width = 30.0 + font::width(&name, NORMAL);
            if left + width > WIDTH - MARGIN {
                (left, self.bottom) = (MARGIN, self.bottom + 24.0);
            }
            let middle = self.bottom - 9.0;
            match key {
                Key::Pen(pen) => self.marker((left + 16.0, middle), pen, 4.5),
                Key::Fill(fill) => {
                    let area = Area { left, top: middle - 8.0, width: 24.0, height: 16.0 };
                    self.paint(area, |_, _| fill);
                    self.frame(area);
                }
            }
            self.text(&name, (left + 30.0, middle), Anchor::Start, NORMAL, INK);
            left = (left + width + 22.0).round();
        }
    }

    /// The point is at half the height of the letters.
    pub(super) fn text(&mut self, text: &str, (x, y): Point, anchor: Anchor, size: f64, colour: Colour) {
        let at = if anchor == Anchor::Upright { (x + 0.35 * size, y) } else { (x, y + 0.35 * size) };
        self.shapes.push(Shape::Text { text: printable(text), at, anchor, size, colour });
    }

    pub(super) fn line(&mut self, points: Vec<Point>, colour: Colour, width: f64) {
        self.shapes.push(Shape::Line { points, colour, width });
    }

    pub(super) fn frame(&mut self, area: Area) {
        self.line([area.corners(), vec![(area.left, area.top)]].concat(), FRAME, 1.0);
    }

    pub(super) fn block(&mut self, area: Area, colour: Colour) {
        self.shapes.push(Shape::Polygon { points: area.corners(), colour });
    }

    pub(super) fn marker(&mut self, (x, y): Point, pen: usize, radius: f64) {
        let points = style::marker(pen).iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect();
        self.shapes.push(Shape::Polygon { points, colour: PENS[pen % PENS.len()] });
    }

    /// Fills an area pixel by pixel, so that a million cells cost no more than a few.
    /// `fill` gets the shares of the way across and up, each above 0 and below 1.
    pub(super) fn paint(&mut self, area: Area, fill: impl Fn(f64, f64) -> Fill) {
        let [width, height] = [area.width, area.height].map(|length| (length * DENSITY).round() as u32);
        let Some(mut pixels) = Pixmap::new(width, height) else { return };
        let share = |index: u32, count: u32| (f64::from(index) + 0.5) / f64::from(count);
        for (pixel, index) in pixels.pixels_mut().iter_mut().zip(0..) {
            let (x, y) = (index % width, index / width);
            let [_, red, green, blue] = fill(share(x, width), 1.0 - share(y, height)).at(x, y).to_be_bytes();
            *pixel = ColorU8::from_rgba(red, green, blue, 255).premultiply();
        }
        self.shapes.push(Shape::Image { area, pixels });
    }

    fn paragraph(&mut self, text: &str, size: f64, colour: Colour) {
        for line in font::wrapped(text, size, WIDTH - 2.0 * MARGIN) {
            self.text(&line, (MARGIN, self.bottom + 0.6 * size), Anchor::Start, size, colour);
            self.bottom += (1.45 * size).round();
        }
    }
}

/// XML cannot hold these characters, even escaped.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}
