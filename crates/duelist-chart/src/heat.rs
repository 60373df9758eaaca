//! A sweep over two parameters, as a heat map for each series.

use super::chart::Ruler;
use super::font;
use super::grid::{Axis, Gap, Grid, Series};
use super::page::{Anchor, Area, Key, MARGIN, NORMAL, Page, SMALL, WIDTH};
use super::scale::{self, Scale};
use super::style::{self, FRAME, Fill, Hatch, INK, MUTED};

const MOST_PANELS: usize = 12;
const MOST_BLOCKS: usize = 250;

const BAR_WIDTH: f64 = 16.0;

/// An axis, cut into blocks of cells.
#[derive(Clone, Copy)]
struct Blocks {
    cells: usize,
    size: usize,
    count: usize,
}

pub(super) fn draw(grid: &Grid, across: &Axis, up: &Axis) -> Page {
    let series = &grid.series[..grid.series.len().min(MOST_PANELS)];
    let (columns, rows) = (Blocks::of(across), Blocks::of(up));
    let map = |series| (0..columns.count * rows.count).map(|index| block(series, columns, rows, index)).collect();
    let maps: Vec<Vec<_>> = series.iter().map(map).collect();
    let values: Vec<f64> = maps.iter().flatten().flatten().copied().collect();
    let scale = Scale::fitting(&values);

    let mut page = Page::new(&grid.title);
    if grid.series.len() > series.len() {
        page.note(&format!("Only the first {MOST_PANELS} of {} series are shown.", grid.series.len()));
    }
    if columns.size * rows.size > 1 {
        page.note(&format!(
            "Binned: each block of {} by {} cells shows their mean, or what most of them are. One stopped or failed cell marks its block.",
            columns.size, rows.size
        ));
    }
    if grid.has_estimates() {
        page.note("A dotted cell is an estimate from simulated fights, and is not proved.");
    }
    let gaps = Gap::ALL.into_iter().filter(|&gap| maps.iter().any(|map| map.contains(&Err(gap))));
    page.legend(gaps.map(|gap| (Key::Fill(gap.fill()), gap.name().into())));
    let fill = |block: &Result<f64, Gap>| {
        block.map_or_else(Gap::fill, |value| Fill::plain(style::viridis(scale.share(value))))
    };
    let mut fills: Vec<Vec<_>> = maps.iter().map(|map| map.iter().map(fill).collect()).collect();
    for ((series, map), fills) in series.iter().zip(&maps).zip(&mut fills) {
        let blocks = (0..series.cells.len()).filter(|&cell| series.is_estimate(cell));
        let blocks = blocks.map(|cell| cell / rows.cells / columns.size * rows.count + cell % rows.cells / rows.size);
        blocks.filter(|&block| map[block].is_ok()).for_each(|block| fills[block].hatch = Hatch::Dots);
    }
    let headings: Vec<_> =
        series.iter().map(|it| if series.len() > 1 { it.name.clone() } else { String::new() }).collect();
    let bar = Ruler { name: scale.title(&grid.value_label), ticks: scale.ticks(7) };
    let right = WIDTH - MARGIN - if values.is_empty() { 0.0 } else { BAR_WIDTH + bar.gutter() + 24.0 };
    let first = page.maps(&headings, (&columns.ruler(across), Some(&rows.ruler(up))), right, |panel, x, y| {
        fills[panel][(x * columns.count as f64) as usize * rows.count + (y * rows.count as f64) as usize]
    });
    if let Some(first) = first.filter(|_| !values.is_empty()) {
        colour_bar(&mut page, Area { left: right + 4.0, width: BAR_WIDTH, ..first }, &bar);
    }
    page
}

fn block(series: &Series, columns: Blocks, rows: Blocks, index: usize) -> Result<f64, Gap> {
    let (mut sum, mut values, mut gaps) = (0.0, 0, [0; Gap::ALL.len()]);
    for column in columns.cells_of(index / rows.count) {
        for row in rows.cells_of(index % rows.count) {
            match series.at(column * rows.cells + row) {
                Ok(value) => (sum, values) = (sum + value, values + 1),
                Err(gap @ (Gap::Stopped | Gap::Failed)) => return Err(gap),
                Err(gap) => gaps[gap as usize] += 1,
            }
        }
    }
    let commonest = Gap::ALL.into_iter().max_by_key(|&gap| gaps[gap as usize]);
    commonest.filter(|&gap| gaps[gap as usize] > values).map_or_else(|| Ok(sum / f64::from(values)), Err)
}

fn colour_bar(page: &mut Page, area: Area, ruler: &Ruler) {
    page.paint(area, |_, share| Fill::plain(style::viridis(share)));
    page.frame(area);
    for (share, label) in &ruler.ticks {
        let y = area.y(*share);
        page.line(vec![(area.right(), y), (area.right() + 4.0, y)], FRAME, 1.0);
        page.text(label, (area.right() + 7.0, y), Anchor::Start, SMALL, MUTED);
    }
    let name = font::fitted(&ruler.name, NORMAL, area.height);
    page.text(&name, (area.right() + ruler.gutter() + 10.0, area.y(0.5)), Anchor::Upright, NORMAL, INK);
}

impl Blocks {
    fn of(axis: &Axis) -> Blocks {
        let (cells, size) = (axis.labels.len(), axis.labels.len().div_ceil(MOST_BLOCKS));
        Blocks { cells, size, count: cells.div_ceil(size) }
    }

    fn cells_of(self, block: usize) -> std::ops::Range<usize> {
        block * self.size..self.cells.min((block + 1) * self.size)
    }

    /// Round numbers for a long, even range, and otherwise the labels themselves.
    fn ruler(self, axis: &Axis) -> Ruler {
        let room = (self.size * self.count) as f64;
        let even = axis.numbers().filter(|numbers| numbers.len() > 12).and_then(|numbers| {
            let step = numbers[1] - numbers[0];
            let is_even = numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 1e-6 * step.abs());
            let ticks = is_even.then(|| scale::cell_ticks(numbers[0], step, self.cells as f64, room));
            ticks.filter(|ticks| ticks.len() > 1)
        });
        let labels =
            || axis.labels.iter().zip(0..).map(|(label, index)| ((f64::from(index) + 0.5) / room, label.clone()));
        Ruler { name: axis.name.clone(), ticks: even.unwrap_or_else(|| labels().collect()) }
    }
}
