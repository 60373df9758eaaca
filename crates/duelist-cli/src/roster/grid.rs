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
    /// Whether a cell that seems empty may be part of a merged one.
    pub(super) hides_merges: bool,
}

#[derive(Clone)]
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
    /// How many columns it is merged over.
    pub(super) span: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// Stored as a number, and spelt as in the language.
    Number,
    /// The same, and shown as a percentage.
    Percent,
    /// The same, between 0 and 1, in a file that does not tell how it is shown.
    MaybePercent,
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
        (!text.is_empty()).then(|| Cell { text: text.to_owned(), kind: Kind::Text, span: 1 })
    }

    pub(super) fn is_stored_number(&self) -> bool {
        !matches!(self.kind, Kind::Text | Kind::Unusable(_))
    }
}

impl Line {
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.values().map(|cell| cell.text.as_str())
    }
}

/// Whether each fight is a row of the file or a column. Messages name places as the file has them.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Rows,
    Columns,
}

impl Direction {
    pub(super) fn line(self, number: usize) -> String {
        match self {
            Direction::Rows => format!("row {number}"),
            Direction::Columns => format!("column {}", letters(number - 1)),
        }
    }

    pub(super) fn field(self, position: usize) -> String {
        match self {
            Direction::Rows => Direction::Columns.line(position + 1),
            Direction::Columns => Direction::Rows.line(position + 1),
        }
    }

    pub(super) fn cell(self, number: usize, position: usize) -> String {
        match self {
            Direction::Rows => format!("{}, {}", self.line(number), self.field(position)),
            Direction::Columns => Direction::Rows.cell(position + 1, number - 1),
        }
    }
}

/// A line for each column.
pub(super) fn transposed(lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let mut columns = BTreeMap::<usize, BTreeMap<usize, Cell>>::new();
    for line in lines {
        for (column, cell) in line.cells {
            columns.entry(column).or_default().insert(line.number - 1, Cell { span: 1, ..cell });
        }
    }
    columns.into_iter().map(|(column, cells)| Line { number: column + 1, fields: 0, cells }).collect()
}

pub(super) fn too_large() -> String {
    format!("a roster may have at most {MOST_CELLS} cells; split it")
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
