//! Splits CSV and TSV text into cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use duelist::Parameter;

use super::grid::{Cell, Grid, Line, MOST_CELLS, letters};
use super::header;

/// The comma is last so that a file of one column keeps its decimal commas.
const DELIMITERS: [u8; 4] = *b"\t;|,";

/// The text, with every line ended by `\n`. `label` names its encoding.
pub(super) fn text(bytes: &[u8], label: Option<&str>, warnings: &mut Vec<String>) -> Result<String, String> {
    let unknown = |label| format!("unknown encoding `{label}`; try utf-8, utf-16, windows-1252, cp949 or shift_jis");
    let named = label.map(|label| duelist_text::named(label).ok_or_else(|| unknown(label))).transpose()?;
    let decoded = duelist_text::decode(bytes, named.unwrap_or_else(|| duelist_text::guess(bytes)));
    let (text, name) = (decoded.text, decoded.encoding.name());
    if text.contains('\0') {
        return Err("this is neither text nor a workbook; save it as CSV UTF-8 or xlsx".into());
    } else if decoded.is_damaged {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        return Err(format!("line {line} is not valid {name}; give the right --encoding, or save it as CSV UTF-8"));
    } else if named.is_none() && !name.starts_with("UTF") {
        warnings.push(format!("this is not UTF-8, and was read as {name}; if names look wrong, add --encoding"));
    }
    // DOS programs end a file with Ctrl-Z.
    Ok(format!("{}\n", text.trim_end_matches('\u{1a}')))
}

/// The delimiter is the one that a `sep=` line states, or else the one that gives the best header.
pub(super) fn read(text: &str, parameters: &[Parameter]) -> Result<Grid, String> {
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    // A spreadsheet hides this line, so it does not count as a row.
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', stated, padding @ ..] = first.trim_matches('"').as_bytes()
        && stated.is_ascii()
        && padding.iter().all(|byte| byte == stated || *byte == b' ')
    {
        return split(rest, *stated);
    }
    let rank = |delimiter: &u8| {
        let start: Vec<_> = lines(text, *delimiter).map_while(Result::ok).take(header::SEARCHED_ROWS).collect();
        Reverse(header::best(&start, parameters).map(|(_, fit)| fit))
    };
    split(text, DELIMITERS.into_iter().min_by_key(rank).unwrap_or(b','))
}

fn split(text: &str, delimiter: u8) -> Result<Grid, String> {
    let (mut grid, mut cells) = (Grid { lines: Vec::new(), delimiter: Some(delimiter) }, 0);
    for line in lines(text, delimiter) {
        let line = line?;
        cells += line.cells.len();
        if cells > MOST_CELLS {
            return Err(format!("a roster may have at most {MOST_CELLS} cells; split it"));
        }
        grid.lines.push(line);
    }
    Ok(grid)
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Line, String>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut number) = (csv::StringRecord::new(), 0);
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        match reader.read_record(&mut record) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(error.to_string())),
        }
        let source = text.get(start..reader.position().byte() as usize).unwrap_or_default();
        // The reader passes over empty lines, but a spreadsheet counts them.
        number += 1 + source.bytes().take_while(|byte| *byte == b'\n').count();
        // The reader also lets a stray quote swallow the rows below it.
        let is_runaway = |field: &str| field.contains('\n') && !is_quoted_in(source, field, delimiter);
        if let Some(column) = record.iter().position(is_runaway) {
            let place = format!("row {number}, column {}", letters(column));
            return Some(Err(format!("{place}: a quote opens here and is not closed; close it or remove it")));
        }
        let cells: BTreeMap<_, _> =
            record.iter().enumerate().filter_map(|(column, field)| Some((column, Cell::text(field)?))).collect();
        Some(Ok(Line { number, fields: record.len(), cells }))
    });
    all.filter(|line| !line.as_ref().is_ok_and(|line| line.cells.is_empty()))
}

fn is_quoted_in(source: &str, field: &str, delimiter: u8) -> bool {
    let written = format!("\"{}\"", field.replace('"', "\"\""));
    source.split_once(&written).is_some_and(|(_, after)| after.starts_with(['\n', char::from(delimiter)]))
}
