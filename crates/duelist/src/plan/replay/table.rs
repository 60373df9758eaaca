//! The first turns of a play, as a table.

use super::reading::{self, Reading};
use crate::base::number::Number;
use crate::model::Rules;
use crate::model::code::TURNS;
use crate::model::quantity::Quantity;

/// A fight with long lists gets fewer rows.
pub(super) const MOST_CELLS: usize = 200_000;

/// The state at the first choices of a play, and at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// The variables that differ between rows. An entry of a list is a column of its own.
    pub columns: Vec<String>,
    /// A row for each of the first choices, and then one for the last state.
    pub rows: Vec<Row>,
    /// How many choices are left out before the last row.
    pub left_out: u128,
}

/// One state of a play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// How many turns have begun.
    pub turn: Number,
    /// A value for each column.
    pub values: Vec<Reading>,
    /// What was chosen in this state. The last row has none.
    pub action: Option<String>,
}

pub(super) struct Recorder<'r> {
    rules: &'r Rules,
    most_rows: usize,
    rows: Vec<(Vec<Quantity>, Option<usize>)>,
}

impl<'r> Recorder<'r> {
    pub(super) fn new(rules: &'r Rules, most_rows: usize) -> Recorder<'r> {
        Recorder { rules, most_rows: most_rows.min(MOST_CELLS / rules.variables.len()), rows: Vec::new() }
    }

    pub(super) fn record(&mut self, memory: &[Quantity], action: usize) {
        if self.rows.len() < self.most_rows {
            self.rows.push((memory[..self.rules.variables.len()].to_vec(), Some(action)));
        }
    }

    pub(super) fn finish(mut self, memory: &[Quantity], played: u128) -> Table {
        let rules = self.rules;
        let left_out = played - self.rows.len() as u128;
        self.rows.push((memory[..rules.variables.len()].to_vec(), None));
        let varies = |&slot: &usize| self.rows.iter().any(|(state, _)| state[slot] != memory[slot]);
        let slots: Vec<_> = reading::declared(rules).filter(varies).collect();
        let rows = self.rows.iter().map(|(state, action)| Row {
            turn: reading::number(&state[TURNS]),
            values: slots.iter().map(|&slot| Reading::of(rules, slot, &state[slot])).collect(),
            action: action.map(|action| rules.actions[action].name.clone()),
        });
        let columns = slots.iter().map(|&slot| rules.variables[slot].name.clone()).collect();
        Table { columns, rows: rows.collect(), left_out }
    }
}
