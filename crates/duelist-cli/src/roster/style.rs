//! Decides from the whole file whether `1,234` is a thousand or a little over one.

use duelist::Value;

use super::columns::Column;
use super::grid::{Kind, Line};
use super::number::{self, Mark, Reading};

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) mark: Mark,
    /// The evidence, if it is weak enough that the user should hear it.
    pub(super) inferred_from: Option<&'static str>,
}

/// None if the file does not tell, or contradicts itself.
pub(super) fn decide(body: &[&Line], columns: &[Column], delimiter: Option<u8>) -> Option<Style> {
    let numeric = columns.iter().filter(|it| it.parameter.is_some_and(|it| matches!(it.value, Value::Number(_))));
    let shown = marks(body, numeric.clone());
    if !shown.is_empty() {
        return Some(Style { mark: unanimous(&shown)?, inferred_from: None });
    }
    let usual = match delimiter {
        Some(b',') => Some(Mark::Point),
        Some(b';') => Some(Mark::Comma),
        _ => None,
    };
    // Other columns count for less: `1.2` may be a version or a chapter.
    let elsewhere = marks(body, columns.iter().filter(|column| column.parameter.is_none()));
    if !elsewhere.is_empty() {
        let mark = unanimous(&elsewhere).filter(|mark| usual.is_none_or(|usual| usual == *mark))?;
        return Some(Style { mark, inferred_from: Some("the numbers in other columns") });
    }
    let mark = usual?;
    let thousands = if mark == Mark::Point { ',' } else { '.' };
    if numeric.clone().any(|column| shows_thousands(body, column, thousands)) {
        return Some(Style { mark, inferred_from: Some("the delimiter and the whole numbers in the file") });
    }
    let has_commas = numeric.flat_map(|column| texts(body, column)).any(|text| text.contains(','));
    (mark == Mark::Point && !has_commas).then_some(Style { mark, inferred_from: Some("the commas between cells") })
}

fn texts<'a>(body: &'a [&Line], column: &Column) -> impl Iterator<Item = &'a str> {
    let cells = body.iter().filter_map(|line| line.cells.get(&column.position));
    cells.filter(|cell| cell.kind == Kind::Text).map(|cell| cell.text.as_str())
}

/// The marks of the numbers that can be read in only one way.
fn marks<'a>(body: &[&Line], columns: impl Iterator<Item = &'a Column<'a>>) -> Vec<Mark> {
    let mark = |text| if let Reading::Sure(_, mark) = number::read(text) { mark } else { None };
    columns.flat_map(|column| texts(body, column)).filter_map(mark).collect()
}

fn unanimous(marks: &[Mark]) -> Option<Mark> {
    marks.first().copied().filter(|first| marks.iter().all(|mark| mark == first))
}

/// No format of decimals gives both `950` and `1,200`: it would drop the zeros of one, or add them to the other.
fn shows_thousands(body: &[&Line], column: &Column, separator: char) -> bool {
    let is_whole = |value: &Value| matches!(value, Value::Number(number) if number.to_i128().is_some());
    column.parameter.is_some_and(|parameter| is_whole(&parameter.value))
        && texts(body, column).any(|text| text.contains(separator) && text.ends_with('0'))
        && texts(body, column).any(|text| text.parse::<u16>().is_ok_and(|number| number < 1000))
}
