//! The parts that charts share: labelled axes, lanes, and maps side by side.

use super::font;
use super::page::{Anchor, Area, MARGIN, NORMAL, Page, SMALL, WIDTH};
use super::scale::Tick;
use super::style::{FRAME, Fill, INK, MUTED, RULE};

/// A longer label is cut short.
const WIDEST_LABEL: f64 = 200.0;

pub(super) const LANE: f64 = 20.0;

/// The name and ticks of an axis.
pub(super) struct Ruler {
    pub(super) name: String,
    pub(super) ticks: Vec<Tick>,
}

/// The room that these labels need to the left of an area.
pub(super) fn gutter<'a>(labels: impl IntoIterator<Item = &'a str>) -> f64 {
    labels.into_iter().map(|label| font::width(label, SMALL).min(WIDEST_LABEL)).fold(0.0, f64::max).ceil() + 10.0
}

impl Ruler {
    pub(super) fn gutter(&self) -> f64 {
        gutter(self.ticks.iter().map(|(_, label)| label.as_str()))
    }
}

impl Page {
    /// Takes the next free strip of paper, from `left` to the margin.
    pub(super) fn strip(&mut self, left: f64, space_above: f64, height: f64) -> Area {
        let area = Area { left, top: self.bottom + space_above, width: WIDTH - MARGIN - 12.0 - left, height };
        self.bottom = area.bottom();
        area
    }

    /// Faint lines across an area at the ticks of both axes, and its frame.
    pub(super) fn rules(&mut self, area: Area, across: &[Tick], up: &[Tick]) {
        for x in across.iter().map(|tick| area.x(tick.0)) {
            self.line(vec![(x, area.top), (x, area.bottom())], RULE, 1.0);
        }
        for y in up.iter().map(|tick| area.y(tick.0)) {
            self.line(vec![(area.left, y), (area.right(), y)], RULE, 1.0);
        }
        self.frame(area);
    }

    pub(super) fn heading(&mut self, area: Area, text: &str) {
        self.text(&font::fitted(text, NORMAL, area.width), (area.left, area.top - 11.0), Anchor::Start, NORMAL, INK);
    }

    pub(super) fn label_left(&mut self, area: Area, y: f64, label: &str) {
        self.text(&font::fitted(label, SMALL, WIDEST_LABEL), (area.left - 7.0, y), Anchor::End, SMALL, MUTED);
    }

    /// Labels the ticks beneath an area, as many as have room.
    pub(super) fn axis_below(&mut self, area: Area, ruler: &Ruler) {
        let widest = ruler.gutter();
        for (share, label) in thinned(&ruler.ticks, widest / area.width) {
            let (x, label) = (area.x(*share), font::fitted(label, SMALL, WIDEST_LABEL));
            self.line(vec![(x, area.bottom()), (x, area.bottom() + 4.0)], FRAME, 1.0);
            let x = x.min(WIDTH - 4.0 - font::width(&label, SMALL) / 2.0);
            self.text(&label, (x, area.bottom() + 14.0), Anchor::Middle, SMALL, MUTED);
        }
        let name = font::fitted(&ruler.name, NORMAL, area.width);
        self.text(&name, (area.x(0.5), area.bottom() + 34.0), Anchor::Middle, NORMAL, INK);
        self.bottom = self.bottom.max(area.bottom() + 44.0);
    }

    pub(super) fn axis_left(&mut self, area: Area, ruler: &Ruler) {
        for (share, label) in thinned(&ruler.ticks, 15.0 / area.height) {
            self.line(vec![(area.left - 4.0, area.y(*share)), (area.left, area.y(*share))], FRAME, 1.0);
            self.label_left(area, area.y(*share), label);
        }
        if !ruler.name.is_empty() {
            let name = font::fitted(&ruler.name, NORMAL, area.height);
            self.text(&name, (area.left - ruler.gutter() - 10.0, area.y(0.5)), Anchor::Upright, NORMAL, INK);
        }
    }

    /// A map for each heading, in rows that end at `right`. Without `up` each is a strip. `fill` gets the map's index
    /// and a place as for [`paint`](Self::paint). Returns the area of the first.
    pub(super) fn maps(
        &mut self,
        headings: &[String],
        (across, up): (&Ruler, Option<&Ruler>),
        right: f64,
        fill: impl Fn(usize, f64, f64) -> Fill,
    ) -> Option<Area> {
        let (columns, height) = match (up, headings.len()) {
            (None, _) => (1, 56.0),
            (_, 1) => (1, 440.0),
            (_, 2 | 4) => (2, 300.0),
            _ => (3, 220.0),
        };
        let (pitch, gutter) = (((right - MARGIN) / columns as f64).floor(), up.map_or(0.0, |up| up.gutter() + 18.0));
        let (mut top, mut first) = (0.0, None);
        for (index, heading) in headings.iter().enumerate() {
            if index % columns == 0 {
                top = self.bottom + if heading.is_empty() { 14.0 } else { 32.0 };
            }
            let left = MARGIN + pitch * (index % columns) as f64 + gutter;
            let area = Area { left, top, width: (pitch - gutter - 16.0).max(20.0), height };
            self.paint(area, |x, y| fill(index, x, y));
            self.frame(area);
            self.heading(area, heading);
            self.axis_below(area, across);
            up.iter().for_each(|up| self.axis_left(area, up));
            first.get_or_insert(area);
        }
        first
    }
}

/// Every tick, or every second or third, so that they are at least this share apart.
fn thinned(ticks: &[Tick], apart: f64) -> impl Iterator<Item = &Tick> {
    let spacing = if let [first, second, ..] = ticks { (second.0 - first.0).abs() } else { 1.0 };
    ticks.iter().step_by(((apart / spacing).ceil() as usize).max(1))
}
