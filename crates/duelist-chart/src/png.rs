//! Writes a page as PNG.

use std::io;

use ab_glyph::{Font, OutlineCurve};
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform};

use super::font::{self, FONT};
use super::page::{Anchor, DENSITY, Page, Point, Shape, WIDTH};
use super::style::Colour;

pub(super) fn write(page: &Page) -> io::Result<Vec<u8>> {
    let canvas = Pixmap::new((WIDTH * DENSITY) as u32, (page.height() * DENSITY) as u32);
    let mut canvas = canvas.ok_or_else(|| io::Error::other("the picture is too large"))?;
    canvas.fill(Color::WHITE);
    for shape in &page.shapes {
        draw(&mut canvas, shape);
    }
    canvas.encode_png().map_err(io::Error::other)
}

fn draw(canvas: &mut Pixmap, shape: &Shape) {
    let zoom = Transform::from_scale(DENSITY as f32, DENSITY as f32);
    match shape {
        Shape::Line { points, colour, width } => {
            let Some(path) = path_through(points) else { return };
            let stroke = Stroke { width: *width as f32, line_join: LineJoin::Round, ..Stroke::default() };
            canvas.stroke_path(&path, &paint(*colour), &stroke, zoom, None);
        }
        Shape::Polygon { points, colour } => {
            let Some(path) = path_through(points) else { return };
            canvas.fill_path(&path, &paint(*colour), FillRule::Winding, zoom, None);
        }
        Shape::Text { text, at: (x, y), anchor, size, colour } => {
            let (lead, angle) = match anchor {
                Anchor::Start => (0.0, 0.0),
                Anchor::Middle => (0.5, 0.0),
                Anchor::End => (1.0, 0.0),
                Anchor::Upright => (0.5, -90.0),
            };
            let origin = zoom.pre_translate(*x as f32, *y as f32).pre_rotate(angle);
            let (mut offset, scale) = (-lead * font::width(text, *size), (size / font::units()) as f32);
            for letter in text.chars() {
                if let Some(path) = outline(letter) {
                    let place = origin.pre_translate(offset as f32, 0.0).pre_scale(scale, -scale);
                    canvas.fill_path(&path, &paint(*colour), FillRule::Winding, place, None);
                }
                offset += font::advance(letter) * size;
            }
        }
        Shape::Image { area, pixels } => {
            let [x, y] = [area.left, area.top].map(|place| (place * DENSITY).round() as i32);
            canvas.draw_pixmap(x, y, pixels.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        }
    }
}

fn paint(colour: Colour) -> Paint<'static> {
    let [_, red, green, blue] = colour.to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn path_through(points: &[Point]) -> Option<Path> {
    let (&(x, y), rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x as f32, y as f32);
    rest.iter().for_each(|&(x, y)| path.line_to(x as f32, y as f32));
    path.finish()
}

fn outline(letter: char) -> Option<Path> {
    let mut path = PathBuilder::new();
    for curve in FONT.outline(FONT.glyph_id(letter))?.curves {
        let (OutlineCurve::Line(from, ..) | OutlineCurve::Quad(from, ..) | OutlineCurve::Cubic(from, ..)) = curve;
        if path.last_point().is_none_or(|last| (last.x, last.y) != (from.x, from.y)) {
            path.move_to(from.x, from.y);
        }
        match curve {
            OutlineCurve::Line(_, to) => path.line_to(to.x, to.y),
            OutlineCurve::Quad(_, by, to) => path.quad_to(by.x, by.y, to.x, to.y),
            OutlineCurve::Cubic(_, by, then, to) => path.cubic_to(by.x, by.y, then.x, then.y, to.x, to.y),
        }
    }
    path.finish()
}
