//! Collects the answers of a sweep for `--plot`.

use std::path::Path;

use duelist::{Fight, Range, Setup, Status, SweepRow, Worth};
use duelist_chart::{Axis, Cell, Grid, Picture, Series};

use crate::exit::Failure;
use crate::plot;
use crate::roster::Roster;

const MOST_CELLS: u64 = 4_000_000;

/// The index of each row, and a cell for each way to play.
pub(super) type Cells = Vec<(u64, Vec<Cell>)>;

pub(super) struct Canvas<'a> {
    path: &'a Path,
    axes: Vec<Axis>,
    series: Vec<Series>,
}

pub(super) fn cells(row: &SweepRow) -> (u64, Vec<Cell>) {
    let cells = row.worths.iter().map(|worth| match worth.as_ref().map(|it| (it.status, &it.value, it)) {
        Ok((Status::Solved, Some(value), _)) => Cell::Value(value.to_f64()),
        // With no goal, the first report is drawn.
        Ok((Status::Solved, None, worth)) => worth.reports().next().map_or(Cell::Stopped, |it| Cell::Value(it.1)),
        Ok((Status::Unwinnable, ..)) => Cell::Unwinnable,
        Ok((Status::Unbounded, ..)) => Cell::Unbounded,
        Ok((.., Worth { estimate: Some(estimate), .. })) => Cell::Estimate(estimate.value),
        Ok(_) => Cell::Stopped,
        Err(_) => Cell::Failed,
    });
    (row.index, cells.collect())
}

impl<'a> Canvas<'a> {
    /// Refuses what cannot be drawn, before any time is spent on solving.
    pub(super) fn new(
        path: &'a Path,
        roster: Option<&Roster>,
        ranges: &[(String, Range)],
        strategies: &[String],
    ) -> Result<Canvas<'a>, Failure> {
        plot::check(path)?;
        let sizes: Vec<_> =
            roster.map(|it| it.rows.len() as u64).into_iter().chain(ranges.iter().map(|it| it.1.count())).collect();
        if sizes.len() > 2 {
            return Err(plot::refusal(
                path,
                &format!("a picture shows one or two swept parameters, not {}", sizes.len()),
            ));
        } else if sizes.iter().copied().fold(1, u64::saturating_mul) > MOST_CELLS {
            return Err(plot::refusal(path, "a picture shows at most 4,000,000 fights; take a larger step"));
        }
        let axis = |(name, range): &(String, Range)| Axis {
            name: name.clone(),
            labels: (0..range.count()).map(|at| range.value(at)).collect(),
        };
        let names = ["best play"].into_iter().chain(strategies.iter().map(String::as_str));
        Ok(Canvas {
            path,
            axes: roster.map(names_of).into_iter().chain(ranges.iter().map(axis)).collect(),
            series: names.map(|name| Series { name: name.into(), cells: Vec::new() }).collect(),
        })
    }

    pub(super) fn add(&mut self, rows: &Cells) {
        for (index, cells) in rows {
            for (series, &cell) in self.series.iter_mut().zip(cells) {
                series.cells.resize(*index as usize, Cell::NotReached);
                series.cells.push(cell);
            }
        }
    }

    pub(super) fn save(self, fight: &Fight, setup: &Setup) -> Result<(), Failure> {
        let (title, value_label) = (duelist_chart::title(fight, setup), fight.measure(setup).unwrap_or("value".into()));
        plot::save(self.path, Picture::of_grid(&Grid { title, value_label, axes: self.axes, series: self.series }))
    }
}

/// The first column that holds a word names the rows, or else the first of all.
fn names_of(roster: &Roster) -> Axis {
    let has_words = |&at: &usize| roster.rows.iter().any(|row| row.cells[at].starts_with(char::is_alphabetic));
    let at = (0..roster.columns.len()).find(has_words).unwrap_or(0);
    Axis { name: roster.columns[at].clone(), labels: roster.rows.iter().map(|row| row.cells[at].clone()).collect() }
}
