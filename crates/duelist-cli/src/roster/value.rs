//! Turns a cell into the value of a parameter. Errors and doubts are worded to follow the cell's text.

use duelist::{Number, Parameter, Value};

use super::grid::{Cell, Kind, quoted};
use super::number::{self, Mark, Reading, Rounding};
use super::style::Style;

const TRUE: [&str; 8] = ["true", "yes", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero"];
const FALSE: [&str; 6] = ["false", "no", "0", "falsch", "faux", "falso"];

/// Whether the cell is meant as some parameter's value, well written or not, rather than as a word.
pub(super) fn is_value(cell: &Cell) -> bool {
    let start = cell.text.trim_start_matches(|it: char| !it.is_alphanumeric());
    cell.kind != Kind::Text || start.starts_with(char::is_numeric) || cell.text == "[]" || truth(&cell.text).is_ok()
}

/// Whether its values are names or records, which look like any other words.
pub(super) fn takes_words(parameter: &Parameter) -> bool {
    let is_plain = |value: &Value| matches!(value, Value::Number(_) | Value::Truth(_));
    match &parameter.value {
        Value::List(entries) => !entries.iter().all(is_plain),
        value => !is_plain(value),
    }
}

/// The cell in the language's spelling, as a value of the same type as `default`.
pub(super) fn read(
    cell: &Cell,
    default: &Value,
    style: Option<Style>,
    doubts: &mut Vec<String>,
) -> Result<String, String> {
    match cell.kind {
        Kind::Unusable(reason) => return Err(reason.into()),
        Kind::Doubtful(reason) => doubts.push(reason.into()),
        Kind::Text | Kind::Number | Kind::Percent | Kind::MaybePercent => {}
    }
    if let Value::Number(usual) = default
        && cell.is_stored_number()
    {
        if matches!(cell.kind, Kind::Percent | Kind::MaybePercent) {
            let verb = if cell.kind == Kind::Percent { "is" } else { "may be" };
            doubts.extend(percent_doubt(usual).map(|doubt| format!("{verb} shown as a percentage, which {doubt}")));
        }
        return Ok(number::fraction_behind(&cell.text).unwrap_or_else(|| cell.text.clone()));
    }
    let stored = Style { mark: Mark::Point, inferred_from: None };
    let style = if cell.kind == Kind::Text { style } else { Some(stored) };
    // These two wrappings keep a spreadsheet from changing a value.
    let formula = cell.text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let text = formula.or(cell.text.strip_prefix('\'')).unwrap_or(&cell.text);
    match default {
        Value::Number(_) | Value::Truth(_) => single(text, default, style, doubts),
        Value::List(entries) if entries.iter().all(|it| matches!(it, Value::Number(_) | Value::Truth(_))) => {
            list(text, entries, style, doubts)
        }
        // Names, records and tables are written as in the language, which says what is wrong with them.
        _ => Ok(text.to_owned()),
    }
}

fn single(text: &str, default: &Value, style: Option<Style>, doubts: &mut Vec<String>) -> Result<String, String> {
    let Value::Number(usual) = default else { return truth(text) };
    doubts.extend(text.ends_with('%').then(|| percent_doubt(usual)).flatten());
    numeral(text, style, doubts)
}

fn percent_doubt(usual: &Number) -> Option<String> {
    let doubt = || format!("is read as hundredths, but the default is {usual}; if that counts percent, drop the %");
    (usual.to_f64() >= 2.0).then(doubt)
}

fn truth(text: &str) -> Result<String, String> {
    match text.to_lowercase().as_str() {
        word if TRUE.contains(&word) => Ok("true".into()),
        word if FALSE.contains(&word) => Ok("false".into()),
        _ => Err("is neither true nor false; write TRUE or FALSE, or empty the cell for the default".into()),
    }
}

fn numeral(text: &str, style: Option<Style>, doubts: &mut Vec<String>) -> Result<String, String> {
    const IN_FULL: &str = "write the number in full, or format the column as a number and save again";
    let number = match (number::read(text), style) {
        (Reading::NoNumber, _) => {
            return Err(
                "is not a number; write one such as 1200, 0.25 or 25%, or empty the cell for the default".into()
            );
        }
        (Reading::Sure(number, _), _) => number,
        (Reading::Either { point, comma }, Some(style)) => {
            let (number, other) = if style.mark == Mark::Point { (point, comma) } else { (comma, point) };
            doubts.extend(
                style.inferred_from.map(|evidence| format!("is read as {number}, not {other}, going by {evidence}")),
            );
            number
        }
        (Reading::Either { point, comma }, None) => {
            let (whole, part) = if text.contains(',') { (point, comma) } else { (comma, point) };
            // A fourth decimal cannot be taken for a group of thousands.
            let decimals = part.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            let plain = if decimals == 3 { format!("{part}0") } else { part.clone() };
            return Err(format!(
                "could be {whole} or {part}, and the file does not tell which; write {whole} or {plain}, or save as xlsx"
            ));
        }
    };
    match number::rounding(text) {
        Rounding::Likely => return Err(format!("seems to have lost digits to scientific notation; {IN_FULL}")),
        Rounding::Possible => doubts.push(format!("is read as {number}; if it has lost digits, {IN_FULL}")),
        Rounding::None => {}
    }
    Ok(number)
}

fn list(text: &str, default: &[Value], style: Option<Style>, doubts: &mut Vec<String>) -> Result<String, String> {
    const UNCLEAR: &str = "is not clearly a list; write it as [1, 2.5, 3000] or [1; 2,5; 3000]";
    let brackets = [('[', ']'), ('{', '}'), ('(', ')')];
    let inner = brackets.iter().find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close));
    let content = inner.unwrap_or(text).trim();
    if content.is_empty() {
        return Ok("[]".into());
    }
    let separator = [';', '|', '\n', ','].into_iter().find(|it| content.contains(*it)).unwrap_or(' ');
    let entries: Vec<_> =
        content.split(separator).map(str::trim).filter(|it| separator != ' ' || !it.is_empty()).collect();
    if matches!(separator, ',' | ' ') {
        // Commas and spaces also stand inside numbers.
        let has_split_number = entries.iter().any(|entry| matches!(entry.as_bytes(), [b'0', b'0'..=b'9', ..]));
        let is_uneven = separator == ',' && content.contains(' ') && content.split(", ").count() != entries.len();
        let may_be_one_number = inner.is_none() && number::read(content) != Reading::NoNumber;
        if has_split_number || is_uneven || (may_be_one_number && entries.len() != default.len()) {
            return Err(UNCLEAR.into());
        }
    }
    let is_language = separator == ',' || (inner.is_some() && !content.contains(',') && separator == ' ');
    let style = if is_language { Some(Style { mark: Mark::Point, inferred_from: None }) } else { style };
    let mut read = |entry: &str| match default.first() {
        Some(default) => single(entry, default, style, doubts),
        None => numeral(entry, style, doubts).or_else(|reason| truth(entry).map_err(|_| reason)),
    };
    let values = entries.iter().map(|entry| read(entry).map_err(|why| format!("holds {}, which {why}", quoted(entry))));
    Ok(format!("[{}]", values.collect::<Result<Vec<_>, _>>()?.join(", ")))
}
