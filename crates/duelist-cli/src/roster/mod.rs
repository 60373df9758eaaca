//! Reads a roster: a spreadsheet with one fight in each row, and a column for each parameter that it sets.

mod body;
mod columns;
mod delimited;
mod grid;
mod header;
mod names;
mod number;
mod style;
mod totals;
mod value;
mod workbook;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use duelist::Parameter;

use crate::exit::Failure;
use grid::{Direction, Grid, quoted};
use names::Names;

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

/// Reads a CSV or TSV file or a workbook, told apart by content. The path `-` is standard input.
pub(crate) fn read(path: &Path, options: &Options, parameters: &[Parameter]) -> Result<Roster, Failure> {
    let is_piped = path == Path::new("-");
    let file = if is_piped { "standard input".into() } else { path.display().to_string() };
    let bytes = if is_piped { contents(io::stdin()) } else { File::open(path).and_then(contents) };
    let bytes = bytes.map_err(|error| Failure::bad_input(format!("cannot read {file}: {error}")))?;
    let (names, mut warnings) = (Names::of(parameters), Vec::new());
    let (sheet, grid) = cells(&bytes, options, &names, &mut warnings)
        .map_err(|reason| Failure::bad_input(format!("{file}: {reason}")))?;
    let source = sheet.map_or(file.clone(), |sheet| format!("{file}, sheet `{sheet}`"));
    let placed = |message: &str| format!("{source}: {message}");
    match interpret(grid, &names, warnings) {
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
    names: &Names,
    warnings: &mut Vec<String>,
) -> Result<(Option<String>, Grid), String> {
    if workbook::is_one(bytes) {
        let (sheet, grid) = workbook::read(bytes, options.sheet.as_deref(), names, warnings)?;
        Ok((Some(sheet), grid))
    } else if options.sheet.is_some() {
        Err("this is not a workbook, so it has no sheets; leave out --sheet".into())
    } else {
        let text = delimited::text(bytes, options.encoding.as_deref(), warnings)?;
        Ok((None, delimited::read(&text, names)?))
    }
}

/// Finds the header. If it runs down a column, the grid is transposed.
fn orient(grid: &mut Grid, names: &Names, warnings: &mut Vec<String>) -> Result<(header::Header, Direction), String> {
    const EMPTY: &str = "it is empty; a roster needs a header and rows";
    let across = header::find(&grid.lines, names).ok_or(EMPTY)?;
    if header::find_downwards(&grid.lines, &across, names).is_none() {
        return if across.fit.matches > 0 {
            Ok((across, Direction::Rows))
        } else {
            Err(columns::mismatch(&across.names, names))
        };
    }
    // A title names no fight.
    let titles = grid.lines.iter().take_while(|line| line.cells.len() == 1 && !line.texts().any(|it| names.knows(it)));
    let titles = titles.count().min(grid.lines.iter().position(|line| line.cells.len() > 1).unwrap_or(0));
    let table = &grid.lines[titles..];
    body::check_widths(&table[0], &table[1..].iter().collect::<Vec<_>>(), warnings)?;
    // Nor does a heading among the parameters.
    let rows = grid.lines.drain(..).skip(titles).enumerate().filter(|(at, line)| *at == 0 || line.cells.len() > 1);
    grid.lines = grid::transposed(rows.map(|(_, line)| line));
    Ok((header::find(&grid.lines, names).ok_or(EMPTY)?, Direction::Columns))
}

/// An error has one line for each fault.
fn interpret(mut grid: Grid, names: &Names, mut warnings: Vec<String>) -> Result<Roster, String> {
    let (header, direction) = orient(&mut grid, names, &mut warnings)?;
    let (above, top, below) =
        (&grid.lines[..header.lines.start], &grid.lines[header.lines.clone()], &grid.lines[header.lines.end..]);
    let place = direction.line(header.names.number);
    if let Some(line) = above.iter().find(|line| line.cells.len() > 1) {
        warnings.push(format!("{} is left out, as is all before the header in {place}", direction.line(line.number)));
    }
    for line in top.iter().filter(|line| line.number > header.names.number) {
        warnings.push(format!("{} has no values, and is read as part of the header", direction.line(line.number)));
    }
    let mut columns = columns::of(&header.names, below, names, direction, &mut warnings)?;
    columns::check_units(top, &columns, direction, &mut warnings);
    let body = body::fights(top, below, &columns, direction, &mut warnings);
    body::check_widths(&header.names, &body, &mut warnings)?;
    columns::prune(&mut columns, &header.names, &body, direction, &mut warnings);
    if body.is_empty() {
        return Err(format!("there is no fight after the header in {place}"));
    } else if body.len().saturating_mul(columns.len()) > grid::MOST_CELLS {
        return Err(grid::too_large());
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
                format!(
                    "{} ({}): {} {remark}",
                    direction.cell(line.number, column.position),
                    column.name,
                    quoted(&cell.text)
                )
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
            errors.push(format!("stopped looking for bad cells at {}", direction.line(line.number)));
            break;
        }
        rows.push(row);
    }
    if !errors.is_empty() {
        return Err(errors.join("\n"));
    }
    // Such a row may be a baseline, or only a footnote.
    if let Some((line, _)) = body.iter().zip(&rows).find(|(_, row)| row.parameters.is_empty()) {
        warnings
            .push(format!("{} sets no parameter, so it is the fight with its defaults", direction.line(line.number)));
    }
    let setters = columns.iter().filter(|column| column.parameter.is_some()).count();
    if grid.hides_merges && rows.iter().any(|row| row.parameters.len() < setters) {
        warnings
            .push("empty cells take the default, and so do merged ones in xlsb; if it has any, save it as xlsx".into());
    }
    Ok(Roster { columns: columns.into_iter().map(|column| column.name).collect(), rows, warnings })
}
