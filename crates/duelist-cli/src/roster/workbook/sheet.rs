//! Gathers a sheet cell by cell, since one far-off cell would make a dense range enormous.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions};

use super::cell;
use crate::roster::grid::{Cell, Grid, Kind, Line, MOST_CELLS, too_large};
use crate::roster::value::is_value;

const PLACEHOLDER: Kind = Kind::Doubtful(
    "is what every formula in the sheet gives; if a program wrote the workbook, recalculate it in a spreadsheet",
);

/// A row and a column, from 0.
pub(super) type Place = (u32, u32);

#[derive(Default)]
pub(super) struct Sheet {
    pub(super) merged: Vec<Dimensions>,
    rows: BTreeMap<usize, BTreeMap<usize, Cell>>,
    count: usize,
    /// Libraries that write workbooks save 0 as the result of a formula. Most then ask for a calculation on opening.
    awaits_calculation: bool,
    zero_formulas: Vec<Place>,
    has_other_result: bool,
}

impl Sheet {
    pub(super) fn new(awaits_calculation: bool) -> Sheet {
        Sheet { awaits_calculation, ..Sheet::default() }
    }

    pub(super) fn put(&mut self, place: Place, mut value: Data, formula: Option<&str>) -> Result<(), String> {
        match (formula, &value) {
            (Some(_), Data::Float(0.0) | Data::Int(0)) if self.awaits_calculation => value = Data::Empty,
            (Some(_), Data::Float(0.0) | Data::Int(0)) => self.zero_formulas.push(place),
            (Some(_), Data::Float(_) | Data::Int(_)) => self.has_other_result = true,
            _ => {}
        }
        cell::read(value, formula).map_or(Ok(()), |cell| self.insert(place, cell))
    }

    pub(super) fn insert(&mut self, (row, column): Place, cell: Cell) -> Result<(), String> {
        self.rows.entry(row as usize).or_default().insert(column as usize, cell);
        self.count += 1;
        if self.count > MOST_CELLS { Err(too_large()) } else { Ok(()) }
    }

    pub(super) fn show_as_percent(&mut self, place: Place) {
        if let Some(cell) = self.at(place).filter(|cell| cell.kind == Kind::Number) {
            cell.kind = Kind::Percent;
        }
    }

    pub(super) fn lacks_formats(&mut self) {
        let cells = self.rows.values_mut().flat_map(BTreeMap::values_mut);
        for cell in cells.filter(|cell| cell.kind == Kind::Number && cell.text.starts_with("0.")) {
            cell.kind = Kind::MaybePercent;
        }
    }

    pub(super) fn into_grid(mut self) -> Result<Grid, String> {
        let doubted = if self.has_other_result { Vec::new() } else { std::mem::take(&mut self.zero_formulas) };
        for place in doubted {
            self.at(place).into_iter().for_each(|cell| cell.kind = PLACEHOLDER);
        }
        std::mem::take(&mut self.merged).into_iter().try_for_each(|region| self.spread(region))?;
        let lines = self.rows.into_iter().map(|(row, cells)| Line { number: row + 1, fields: 0, cells });
        Ok(Grid { lines: lines.collect(), ..Grid::default() })
    }

    fn at(&mut self, (row, column): Place) -> Option<&mut Cell> {
        self.rows.get_mut(&(row as usize))?.get_mut(&(column as usize))
    }

    /// Gives a merged cell's value to the cells that it covers, which would otherwise take their defaults. Text goes
    /// only downwards, since text merged across is a heading.
    fn spread(&mut self, Dimensions { start: (top, left), end: (bottom, right) }: Dimensions) -> Result<(), String> {
        let Some(mut cell) = self.at((top, left)).cloned() else { return Ok(()) };
        let is_heading = cell.kind == Kind::Text && (!is_value(&cell) || cell.text.contains(' '));
        cell.span = if is_heading { right.saturating_sub(left) as usize + 1 } else { 1 };
        let rows: Vec<_> =
            self.rows.range(top as usize..=bottom.max(top) as usize).map(|(row, _)| *row as u32).collect();
        for row in rows {
            (left..=if is_heading { left } else { right })
                .try_for_each(|column| self.insert((row, column), cell.clone()))?;
        }
        Ok(())
    }
}
