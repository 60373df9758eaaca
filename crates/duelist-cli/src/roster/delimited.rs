//! Splits CSV and TSV text into cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::grid::{Cell, Grid, Line, MOST_CELLS, letters, too_large};
use super::header;
use super::names::Names;
use super::value::is_value;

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
pub(super) fn read(text: &str, names: &Names) -> Result<Grid, String> {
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
        Reverse(header::find(&start, names).map(|header| header.fit))
    };
    split(text, DELIMITERS.into_iter().min_by_key(rank).unwrap_or(b','))
}

fn split(text: &str, delimiter: u8) -> Result<Grid, String> {
    let (mut grid, mut cells) = (Grid { delimiter: Some(delimiter), ..Grid::default() }, 0);
    for line in lines(text, delimiter) {
        let line = line?;
        cells += line.cells.len();
        if cells > MOST_CELLS {
            return Err(too_large());
        }
        grid.lines.push(line);
    }
    Ok(grid)
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Line, String>> {
    let is_quoting = delimiter != b'\t' || tabs_are_quoted(text);
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).quoting(is_quoting).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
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
        let mut cells = BTreeMap::new();
        let mut written = fields(source.trim_start_matches('\n'), delimiter).filter(|_| is_quoting);
        for (column, field) in record.iter().enumerate() {
            // The reader drops stray quotes, and lets one swallow the rows below it.
            let stray = written.next().filter(|it| it.starts_with('"') && quoted_text(it).is_none());
            if stray.is_some() && field.contains('\n') {
                let place = format!("row {number}, column {}", letters(column));
                return Some(Err(format!("{place}: a quote opens here and is not closed; close it or remove it")));
            }
            cells.extend(Cell::text(stray.unwrap_or(field)).map(|cell| (column, cell)));
        }
        Some(Ok(Line { number, fields: record.len(), cells }))
    });
    all.filter(|line| !line.as_ref().is_ok_and(|line| line.cells.is_empty()))
}

/// Spreadsheets quote some cells of a TSV file, and most programs take a quote as any other letter. It is the first
/// kind if all its quotes are in order, and one of them is around a header, a value, or text that needs it.
fn tabs_are_quoted(text: &str) -> bool {
    let Some(quoted) =
        fields(text, b'\t').filter(|it| it.starts_with('"')).map(quoted_text).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let is_telling =
        |text: &&str| text.contains(['\t', '\n', '"', ',', ';']) || Cell::text(text).is_none_or(|it| is_value(&it));
    text.starts_with('"') || quoted.iter().any(is_telling)
}

/// The fields as they are written, quotes and all.
fn fields(mut text: &str, delimiter: u8) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let closed = closing_quote(text).map_or(0, |at| text.len().min(at + 1));
        let end = closed + text[closed..].find(['\n', char::from(delimiter)]).unwrap_or(text.len() - closed);
        let field = (!text.is_empty()).then(|| &text[..end]);
        text = text.get(end + 1..).unwrap_or_default();
        field
    })
}

/// Where the quote that opens the text is closed, or else its end.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.strip_prefix('"')?.match_indices('"').map(|(at, _)| at + 1).peekable();
    while let Some(at) = quotes.next() {
        if quotes.next_if_eq(&(at + 1)).is_none() {
            return Some(at);
        }
    }
    Some(text.len())
}

/// What is between the quotes, if they enclose the whole field.
fn quoted_text(field: &str) -> Option<&str> {
    let end = closing_quote(field)?;
    field.get(end + 1..)?.trim().is_empty().then(|| &field[1..end])
}
