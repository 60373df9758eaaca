//! Reads a roster: a spreadsheet with one fight in each row, and a column for each parameter that it sets.

mod body;
mod delimited;
mod grid;
mod header;
mod number;
mod style;
mod value;
mod workbook;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use duelist::Parameter;

use crate::exit::Failure;
use grid::{Grid, letters, quoted};

const MOST_BYTES: u64 = 256 << 20;
/// How many bad cells one run names.
const MOST_ERRORS: usize = 10;

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) encoding: Option<String>,
    pub(crate) sheet: Option<String>,
}

pub(crate) struct Roster {
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Row>,
    /// Each starts with the file's name, not with `warning:`.
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Row {
    /// One for each column. A parameter's cell shows the value as it was understood.
    pub(crate) cells: Vec<String>,
    /// Names and values in the language's spelling, without the empty cells.
    pub(crate) parameters: Vec<(String, String)>,
}

/// Reads a CSV, TSV or xlsx file, told apart by content. The path `-` is standard input.
pub(crate) fn read(path: &Path, options: &Options, parameters: &[Parameter]) -> Result<Roster, Failure> {
    let is_piped = path == Path::new("-");
    let file = if is_piped { "standard input".into() } else { path.display().to_string() };
    let bytes = if is_piped { contents(io::stdin()) } else { File::open(path).and_then(contents) };
    let bytes = bytes.map_err(|error| Failure::bad_input(format!("cannot read {file}: {error}")))?;
    let mut warnings = Vec::new();
    let (sheet, grid) = cells(&bytes, options, parameters, &mut warnings)
        .map_err(|reason| Failure::bad_input(format!("{file}: {reason}")))?;
    let source = sheet.map_or(file.clone(), |sheet| format!("{file}, sheet `{sheet}`"));
    let placed = |message: &str| format!("{source}: {message}");
    match interpret(&grid, parameters, warnings) {
        Ok(roster) => Ok(Roster { warnings: roster.warnings.iter().map(|it| placed(it)).collect(), ..roster }),
        Err(reasons) => Err(Failure::bad_input(reasons.lines().map(placed).collect::<Vec<_>>().join("\nerror: "))),
    }
}

fn contents(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(io::Error::other(format!("a roster may have at most {} MiB; split it", MOST_BYTES >> 20)));
    }
    Ok(bytes)
}

/// The cells, and for a workbook the name of their sheet.
fn cells(
    bytes: &[u8],
    options: &Options,
    parameters: &[Parameter],
    warnings: &mut Vec<String>,
) -> Result<(Option<String>, Grid), String> {
    if bytes.starts_with(b"PK\x03\x04") {
        let (sheet, grid) = workbook::read(bytes, options.sheet.as_deref(), parameters, warnings)?;
        Ok((Some(sheet), grid))
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        Err("this is an old xls workbook, or one with a password; save it as xlsx without a password".into())
    } else if options.sheet.is_some() {
        Err("this is not an xlsx workbook, so it has no sheets; leave out --sheet".into())
    } else {
        let text = delimited::text(bytes, options.encoding.as_deref(), warnings)?;
        Ok((None, delimited::read(&text, parameters)?))
    }
}

/// An error has one line for each fault.
fn interpret(grid: &Grid, parameters: &[Parameter], mut warnings: Vec<String>) -> Result<Roster, String> {
    let (top, fit) = header::best(&grid.lines, parameters).ok_or("it is empty; a roster needs a header and rows")?;
    let header = &grid.lines[top];
    if fit.matches == 0 {
        return Err(header::mismatch(header, parameters));
    }
    let body = body::fights(&grid.lines, top, &mut warnings)?;
    let columns = header::columns(header, &body, parameters, &mut warnings)?;
    if body.is_empty() {
        return Err(format!("there is no fight below the header in row {}", header.number));
    } else if body.len().saturating_mul(columns.len()) > grid::MOST_CELLS {
        return Err(format!("a roster may have at most {} cells; split it", grid::MOST_CELLS));
    }
    let style = style::decide(&body, &columns, grid.delimiter);
    let (mut rows, mut errors, mut doubted) = (Vec::new(), Vec::new(), HashSet::new());
    for line in &body {
        let mut row = Row { cells: Vec::new(), parameters: Vec::new() };
        for column in &columns {
            let cell = line.cells.get(&column.position);
            let Some((cell, parameter)) = cell.zip(column.parameter) else {
                row.cells.push(cell.map(|cell| cell.text.clone()).unwrap_or_default());
                continue;
            };
            let placed = |remark: &str| {
                let (letters, text) = (letters(column.position), quoted(&cell.text));
                format!("row {}, column {letters} ({}): {text} {remark}", line.number, column.name)
            };
            let mut doubts = Vec::new();
            match value::read(cell, &parameter.value, style, &mut doubts) {
                Ok(value) => {
                    row.cells.push(value.clone());
                    row.parameters.push((parameter.name.clone(), value));
                }
                Err(reason) => errors.push(placed(&reason)),
            }
            if !doubts.is_empty() && doubted.insert(column.position) {
                warnings.extend(doubts.first().map(|doubt| placed(doubt)));
            }
        }
        if errors.len() >= MOST_ERRORS {
            errors.truncate(MOST_ERRORS);
            errors.push(format!("stopped looking for bad cells at row {}", line.number));
            break;
        }
        rows.push(row);
    }
    if !errors.is_empty() {
        return Err(errors.join("\n"));
    }
    // Such a row may be a baseline, or only a footnote.
    if let Some((line, _)) = body.iter().zip(&rows).find(|(_, row)| row.parameters.is_empty()) {
        warnings.push(format!("row {} sets no parameter, so it is the fight with its defaults", line.number));
    }
    Ok(Roster { columns: columns.into_iter().map(|column| column.name).collect(), rows, warnings })
}
