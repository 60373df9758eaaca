//! Standard output: headlines, tables and JSON.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstyle::Style;
use duelist::Table;
use unicode_width::UnicodeWidthStr;

/// A table leaves out the variables that would take it past this many columns of a terminal.
const WIDEST_TABLE: usize = 120;
const GAP: &str = "  ";

/// Output whose reader may leave, as `head` does. What is written after that is dropped, so the command still comes
/// to its own exit status.
pub(crate) struct Output<W> {
    writer: W,
    is_closed: bool,
}

impl<W: Write> Output<W> {
    pub(crate) fn new(writer: W) -> Output<W> {
        Output { writer, is_closed: false }
    }

    /// A command that could write for ever must ask.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn unless_closed(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        if !self.is_closed {
            match write(&mut self.writer) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
                other => return other,
            }
        }
        Ok(())
    }
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|writer| writer.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(W::flush)
    }
}

/// Buffered, and in colour only where that is wanted.
pub(crate) fn open() -> Output<impl Write> {
    Output::new(BufWriter::new(anstream::stdout().lock()))
}

/// Writes bytes just as they are, line by line.
pub(crate) fn plain() -> Output<impl Write> {
    Output::new(io::stdout().lock())
}

pub(crate) fn headline(out: &mut impl Write, sentence: impl Display) -> io::Result<()> {
    let bold = Style::new().bold();
    writeln!(out, "{bold}{sentence}{bold:#}")
}

pub(crate) fn json(out: &mut impl Write, report: &serde_json::Value) -> io::Result<()> {
    serde_json::to_writer(&mut *out, report)?;
    writeln!(out)
}

/// Adds a cell of a table and the gap after it. A user's text cannot break the line or steer the terminal.
pub(crate) fn push_cell(line: &mut String, text: &str, width: usize) {
    let start = line.len();
    line.extend(text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }));
    let padding = width.saturating_sub(line[start..].width());
    line.extend(std::iter::repeat_n(' ', padding + GAP.len()));
}

/// Rows of text in columns.
pub(crate) fn columns(out: &mut impl Write, rows: &[impl AsRef<[String]>]) -> io::Result<()> {
    let width = |at: usize| rows.iter().map(|row| row.as_ref()[at].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, |row| row.as_ref().len())).map(width).collect();
    rows.iter().try_for_each(|row| {
        let mut line = String::new();
        row.as_ref().iter().zip(&widths).for_each(|(text, &width)| push_cell(&mut line, text, width));
        writeln!(out, "{}", line.trim_end())
    })
}

/// After an empty line, each state with the action chosen there. `ending` stands beside the last state.
pub(crate) fn table(out: &mut impl Write, table: &Table, ending: &str) -> io::Result<()> {
    let header = ["turn".to_owned()].into_iter().chain(table.columns.iter().cloned()).collect();
    let mut lines: Vec<(Vec<String>, String)> = vec![(header, "action".into())];
    for row in &table.rows {
        let cells = [row.turn.to_string()].into_iter().chain(row.values.iter().map(ToString::to_string));
        lines.push((cells.collect(), row.action.clone().unwrap_or_else(|| format!("({ending})"))));
    }
    let mut widths = Vec::new();
    let mut total = lines.iter().map(|(_, action)| action.width()).max().unwrap_or(0);
    for column in 0..=table.columns.len() {
        let width = lines.iter().map(|(cells, _)| cells[column].width()).max().unwrap_or(0);
        total += width + GAP.len();
        if total > WIDEST_TABLE && column > 1 {
            break;
        }
        widths.push(width);
    }
    writeln!(out)?;
    for (position, (cells, action)) in lines.iter().enumerate() {
        if position + 1 == lines.len() && table.left_out > 0 {
            writeln!(out, "... {} more", table.left_out)?;
        }
        for (cell, width) in cells.iter().zip(&widths) {
            write!(out, "{}{cell}{GAP}", " ".repeat(width - cell.width()))?;
        }
        writeln!(out, "{action}")?;
    }
    match table.columns.len() + 1 - widths.len() {
        0 => Ok(()),
        hidden => writeln!(out, "Variables that do not fit: {hidden}. `replay --trace` shows every change."),
    }
}
