//! The cells of a sheet, whichever kind of file held them.

use std::collections::BTreeMap;

/// More cells than this are refused.
pub(super) const MOST_CELLS: usize = 10_000_000;

#[derive(Default)]
pub(super) struct Grid {
    /// The rows that hold something, in order.
    pub(super) lines: Vec<Line>,
    /// A workbook has none.
    pub(super) delimiter: Option<u8>,
}

pub(super) struct Line {
    /// The row's number as a spreadsheet shows it.
    pub(super) number: usize,
    /// How many fields a line of text has, empty ones included; 0 in a workbook.
    pub(super) fields: usize,
    /// The cells that hold something, by their column from 0.
    pub(super) cells: BTreeMap<usize, Cell>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// Stored as a number, and spelt as in the language.
    Number,
    /// The same, with a reason to doubt it.
    Doubtful(&'static str),
    /// Fit to print but not to set a parameter, for this reason.
    Unusable(&'static str),
}

impl Cell {
    /// None if the text is blank.
    pub(super) fn text(text: &str) -> Option<Cell> {
        let is_invisible = |it: char| it.is_whitespace() || "\u{feff}\u{200b}\u{200e}\u{200f}\u{2060}".contains(it);
        let text = text.trim_matches(is_invisible);
        (!text.is_empty()).then(|| Cell { text: text.to_owned(), kind: Kind::Text })
    }
}

/// A column's name in a spreadsheet: A to Z, then AA.
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

/// A cell's text for a message: on one line, and cut if it is long.
pub(super) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(40).map(|it| if it.is_control() { ' ' } else { it }).collect();
    format!("`{start}{}`", if text.chars().nth(40).is_some() { "…" } else { "" })
}
