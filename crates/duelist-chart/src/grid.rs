//! The answers of a sweep, as a picture needs them.

use super::style::{Fill, Hatch};

/// One or two axes, and an answer for each cell.
pub struct Grid {
    /// The heading.
    pub title: String,
    /// What the values measure.
    pub value_label: String,
    /// The first runs across.
    pub axes: Vec<Axis>,
    /// One for each way to play.
    pub series: Vec<Series>,
}

/// What is varied.
pub struct Axis {
    /// Its name.
    pub name: String,
    /// Its values.
    pub labels: Vec<String>,
}

/// One way to play.
pub struct Series {
    /// Its name.
    pub name: String,
    /// The last axis varies fastest, and a run that was cut short has fewer cells.
    pub cells: Vec<Cell>,
}

/// One fight's answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// It is solved.
    Value(f64),
    /// It is not proved, and sampled fights give this.
    Estimate(f64),
    /// No play wins.
    Unwinnable,
    /// There is no best value.
    Unbounded,
    /// A limit came first.
    Stopped,
    /// The rules go wrong.
    Failed,
    /// The sweep was interrupted before it.
    NotReached,
}

/// Why a cell has no value to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    Unwinnable,
    Unbounded,
    TooLarge,
    NotReached,
    Stopped,
    Failed,
}

impl Axis {
    /// The labels' values, if all are numbers.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        let plain = |text: &str| text.trim().replace('_', "").parse::<f64>().ok();
        let number = |label: &String| match label.split_once('/') {
            Some((above, below)) => Some(plain(above)? / plain(below)?),
            None => plain(label),
        };
        self.labels.iter().map(|label| number(label).filter(|number| is_drawable(*number))).collect()
    }
}

impl Grid {
    pub(super) fn has_estimates(&self) -> bool {
        self.series.iter().any(|series| (0..series.cells.len()).any(|index| series.is_estimate(index)))
    }
}

impl Series {
    pub(super) fn is_estimate(&self, index: usize) -> bool {
        matches!(self.cells.get(index), Some(Cell::Estimate(_)))
    }

    pub(super) fn at(&self, index: usize) -> Result<f64, Gap> {
        match self.cells.get(index) {
            Some(&(Cell::Value(value) | Cell::Estimate(value))) if is_drawable(value) => Ok(value),
            Some(Cell::Value(_) | Cell::Estimate(_)) => Err(Gap::TooLarge),
            Some(Cell::Unwinnable) => Err(Gap::Unwinnable),
            Some(Cell::Unbounded) => Err(Gap::Unbounded),
            Some(Cell::Stopped) => Err(Gap::Stopped),
            Some(Cell::Failed) => Err(Gap::Failed),
            Some(Cell::NotReached) | None => Err(Gap::NotReached),
        }
    }
}

impl Gap {
    pub(super) const ALL: [Gap; 6] =
        [Gap::Unwinnable, Gap::Unbounded, Gap::TooLarge, Gap::NotReached, Gap::Stopped, Gap::Failed];

    pub(super) fn name(self) -> &'static str {
        match self {
            Gap::Unwinnable => "unwinnable",
            Gap::Unbounded => "unbounded",
            Gap::TooLarge => "too large to draw",
            Gap::NotReached => "not reached",
            Gap::Stopped => "stopped",
            Gap::Failed => "failed",
        }
    }

    /// None of these colours is in viridis.
    pub(super) fn fill(self) -> Fill {
        let (colour, hatch) = match self {
            Gap::Unwinnable => (0xd9d9d9, Hatch::Rising),
            Gap::Unbounded => (0xcc79a7, Hatch::Upright),
            Gap::TooLarge => (0xcc79a7, Hatch::Level),
            Gap::NotReached => (0xffffff, Hatch::Dots),
            Gap::Stopped => (0xe69f00, Hatch::Falling),
            Gap::Failed => (0xd55e00, Hatch::Crossed),
        };
        Fill { colour, hatch }
    }
}

/// Leaves room for an axis's sums and margins.
pub(super) fn is_drawable(number: f64) -> bool {
    number.abs() < 1e300
}
