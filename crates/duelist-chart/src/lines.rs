//! A sweep over one axis: lines over numbers, and dots beside names.

use super::chart::{self, LANE, Ruler};
use super::grid::{Axis, Gap, Grid, Series};
use super::page::{Area, Key, MARGIN, Page, Point};
use super::scale::{Scale, grouped};
use super::style::{Fill, PAPER, PENS, RULE};

/// A dot chart has a row for each name and series, up to this many.
const MOST_ROWS: usize = 600;

/// The markers of a line are at least this far apart.
const MARKER_SPACING: f64 = 16.0;

pub(super) fn draw(grid: &Grid, axis: &Axis) -> Page {
    let series = &grid.series[..grid.series.len().min(PENS.len())];
    let numbers = axis.numbers();
    let count = if numbers.is_some() { axis.labels.len() } else { axis.labels.len().min(MOST_ROWS / series.len()) };
    let mut page = Page::new(&grid.title);
    for (what, shown, all) in [("series", series.len(), grid.series.len()), ("rows", count, axis.labels.len())] {
        if shown < all {
            page.note(&format!("Only the first {shown} of {} {what} are shown.", grouped(all)));
        }
    }
    if grid.has_estimates() {
        page.note("A hollow mark is an estimate from simulated fights, and is not proved.");
    }
    let pens = series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
    let gaps = Gap::ALL.into_iter().filter(|&gap| series.iter().any(|series| has(series, count, gap)));
    let gaps = gaps.map(|gap| (Key::Fill(gap.fill()), gap.name().into()));
    page.legend(pens.map(|(pen, series)| (Key::Pen(pen), series.name.clone())).chain(gaps));
    let values: Vec<_> = series.iter().flat_map(|series| (0..count).flat_map(|index| series.at(index))).collect();
    let scale = Scale::fitting(&values).padded(0.05);
    let ruler = Ruler {
        name: scale.title(&grid.value_label),
        ticks: if values.is_empty() { Vec::new() } else { scale.ticks(8) },
    };
    match numbers {
        Some(numbers) => lines(&mut page, series, (&axis.name, &numbers), scale, &ruler),
        None => dots(&mut page, series, (&axis.name, &axis.labels[..count]), scale, &ruler),
    }
    page
}

fn has(series: &Series, count: usize, gap: Gap) -> bool {
    (0..count).any(|index| series.at(index) == Err(gap))
}

/// Beneath the chart, a lane shows where a series has no value.
fn lines(page: &mut Page, series: &[Series], (name, numbers): (&str, &[f64]), scale: Scale, up: &Ruler) {
    let along = Scale::fitting(numbers).padded(0.025);
    let across = Ruler { name: along.title(name), ticks: along.ticks(10) };
    let mut places: Vec<_> = numbers.iter().map(|&number| along.share(number)).zip(0..).collect();
    places.sort_by(|one, other| one.0.total_cmp(&other.0));
    let gapped: Vec<_> = series.iter().filter(|series| (0..numbers.len()).any(|at| series.at(at).is_err())).collect();
    let left = MARGIN + (up.gutter() + 18.0).max(chart::gutter(gapped.iter().map(|series| series.name.as_str())));
    let area = page.strip(left, 14.0, 360.0);
    page.rules(area, &across.ticks, &up.ticks);
    page.axis_left(area, up);
    for (pen, series) in series.iter().enumerate() {
        let point = |&(share, at): &(f64, usize)| Some((area.x(share), area.y(scale.share(series.at(at).ok()?))));
        trace(page, &places.iter().map(point).collect::<Vec<_>>(), pen);
        places
            .iter()
            .filter(|place| series.is_estimate(place.1))
            .filter_map(point)
            .for_each(|it| hollow(page, it, pen));
    }
    let mut lowest = area;
    for series in gapped {
        lowest = page.strip(left, 5.0, LANE - 4.0);
        let fills = lane(series, &places, lowest.width as usize);
        page.paint(lowest, |share, _| fills[(share * fills.len() as f64) as usize]);
        page.frame(lowest);
        page.label_left(lowest, lowest.y(0.5), &series.name);
    }
    page.axis_below(lowest, &across);
}

fn hollow(page: &mut Page, (x, y): Point, pen: usize) {
    page.marker((x, y), pen, 5.5);
    page.block(Area { left: x - 2.2, top: y - 2.2, width: 4.4, height: 4.4 }, PAPER);
}

fn trace(page: &mut Page, points: &[Option<Point>], pen: usize) {
    let (mut marked, mut drawn) = (f64::MIN, f64::MIN);
    for run in points.split(Option::is_none) {
        let run: Vec<_> = run.iter().flatten().copied().collect();
        // Of runs too short to see, one in each column of pixels is enough.
        let Some(&(end, _)) = run.last().filter(|last| last.0 - drawn >= 0.5) else { continue };
        drawn = end;
        page.line(outline(&run), PENS[pen], 1.8);
        for &point in &run {
            if point.0 - marked >= MARKER_SPACING || run.len() == 1 {
                page.marker(point, pen, 3.4);
                marked = point.0;
            }
        }
    }
}

/// Keeps the first, highest, lowest and last point in each unit of width.
fn outline(run: &[Point]) -> Vec<Point> {
    let mut kept = Vec::new();
    for column in run.chunk_by(|one, next| one.0.floor() == next.0.floor()) {
        let by_height = |one: &usize, other: &usize| column[*one].1.total_cmp(&column[*other].1);
        let all = || 0..column.len();
        let mut picks = [all().next(), all().min_by(by_height), all().max_by(by_height), all().next_back()];
        picks.sort_unstable();
        kept.extend(picks.into_iter().flatten().map(|index| column[index]));
    }
    kept.dedup();
    kept
}

/// The fill of each unit of a lane. A gap reaches half way to its neighbours, and is never too thin to see.
fn lane(series: &Series, places: &[(f64, usize)], width: usize) -> Vec<Fill> {
    let mut fills = vec![Fill::plain(PAPER); width];
    for gap in Gap::ALL {
        for (index, &(share, _)) in places.iter().enumerate().filter(|(_, place)| series.at(place.1) == Err(gap)) {
            let before = index.checked_sub(1).map_or(0.0, |before| (places[before].0 + share) / 2.0);
            let after = places.get(index + 1).map_or(1.0, |after| (after.0 + share) / 2.0);
            let [from, to] = [before, after].map(|share| ((share * width as f64) as usize).min(width - 1));
            fills[from..=to].fill(gap.fill());
        }
    }
    fills
}

fn dots(page: &mut Page, series: &[Series], (name, labels): (&str, &[String]), scale: Scale, across: &Ruler) {
    let row = if series.len() == 1 { LANE } else { 13.0 };
    let band = row * series.len() as f64;
    let area = page.strip(MARGIN + chart::gutter(labels.iter().map(String::as_str)), 32.0, band * labels.len() as f64);
    page.heading(Area { left: MARGIN, ..area }, name);
    page.rules(area, &across.ticks, &[]);
    for (index, label) in labels.iter().enumerate() {
        let top = area.top + band * index as f64;
        page.label_left(area, top + band / 2.0, label);
        if index > 0 {
            page.line(vec![(area.left, top), (area.right(), top)], RULE, 1.0);
        }
        for (pen, series) in series.iter().enumerate() {
            let top = top + row * pen as f64;
            match series.at(index) {
                Ok(value) if series.is_estimate(index) => {
                    hollow(page, (area.x(scale.share(value)), top + row / 2.0), pen)
                }
                Ok(value) => page.marker((area.x(scale.share(value)), top + row / 2.0), pen, 4.0),
                Err(gap) => page.paint(Area { top: top + 2.0, height: row - 4.0, ..area }, |_, _| gap.fill()),
            }
        }
    }
    page.axis_below(area, across);
}
