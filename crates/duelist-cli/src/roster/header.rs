//! Finds the header, which may take several rows, or run down a column.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::grid::{Cell, Line, transposed};
use super::names::{Names, bare, split_unit};
use super::value::{is_value, takes_words};

/// The header is among the first so many rows that hold anything.
pub(super) const SEARCHED_ROWS: usize = 100;

/// What stands under the heading of the names in a row of units or types.
const UNIT_LABELS: [&str; 8] = ["", "unit", "units", "type", "text", "string", "str", "단위"];

/// How much a row looks like the header; greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// How many parameters it names.
    pub(super) matches: usize,
    pub(super) near_misses: usize,
    has_only_words: bool,
    cells: usize,
}

pub(super) struct Header {
    /// The indices of its lines.
    pub(super) lines: Range<usize>,
    /// The name of each column.
    pub(super) names: Line,
    pub(super) fit: Fit,
}

/// The first of the headers with the best fit.
pub(super) fn find(lines: &[Line], names: &Names) -> Option<Header> {
    let ending_at = |(at, line): (usize, &Line)| {
        let single = Header { lines: at..at + 1, names: line.clone(), fit: fit(line, names) };
        let above = lines[..at].last().filter(|above| above.number + 1 == line.number);
        let Some(above) = above.filter(|above| has_only_words(above) && has_only_words(line)) else { return single };
        let (both, joins) = stacked(above, line, names);
        let double = Header { lines: at - 1..at + 1, fit: fit(&both, names), names: both };
        let best_alone = single.fit.matches.max(fit(above, names).matches);
        if double.fit.matches + usize::from(joins) > best_alone { double } else { single }
    };
    let candidates = lines.iter().take(SEARCHED_ROWS).enumerate().map(ending_at);
    let mut header = candidates.min_by_key(|it| (Reverse(it.fit), Reverse(it.lines.len())))?;
    while let Some(line) = lines.get(header.lines.end).filter(|line| continues(&header.names, line, names)) {
        header.names = Line { number: header.names.number, ..stacked(&header.names, line, names).0 };
        header.lines.end += 1;
    }
    Some(header)
}

/// The header of a roster with a fight in each column, if this is one.
pub(super) fn find_downwards(lines: &[Line], across: &Header, names: &Names) -> Option<Header> {
    let down = find(&transposed(lines.iter().take(SEARCHED_ROWS).cloned()), names)?;
    // What seemed to be the header is then a row of values, named by its cell in this column.
    let mut named = across.names.cells.iter().filter(|(_, cell)| names.knows(&cell.text));
    let is_crossed = named.all(|(position, _)| position + 1 == down.names.number);
    let rank = |fit: Fit| (fit.matches, fit.has_only_words);
    (is_crossed && down.fit.matches > 0 && rank(down.fit) > rank(across.fit)).then_some(down)
}

fn fit(line: &Line, names: &Names) -> Fit {
    let named = line.texts().filter_map(|text| names.matching(text));
    let matches = named.map(|(_, parameters)| &parameters[0].name).collect::<HashSet<_>>().len();
    // A near miss must not lift a row of data above a header that has a match.
    let near_misses = if matches == 0 { line.texts().filter_map(|text| names.near_miss(text)).count() } else { 0 };
    Fit { matches, near_misses, has_only_words: has_only_words(line), cells: line.cells.len().min(2) }
}

fn has_only_words(line: &Line) -> bool {
    !line.cells.values().any(is_value)
}

/// Whether the line holds units, types or the names within a group, and not a fight with bad cells.
fn continues(header: &Line, line: &Line, names: &Names) -> bool {
    let parameter = |position: &usize| Some(names.matching(&header.cells.get(position)?.text)?.1[0]);
    let is_parameter = |position: &usize| parameter(position).is_some();
    let set = || line.cells.keys().filter_map(parameter);
    let units = set().filter(|it| !takes_words(it)).count();
    let splits_group = !set().any(takes_words)
        && line.cells.len() > 1
        && line.cells.keys().any(|position| !header.cells.contains_key(position));
    let is_labelled_so = match header.cells.first_key_value() {
        Some((first, heading)) if !is_parameter(first) => line.cells.get(first).is_none_or(|Cell { text, .. }| {
            *text == heading.text || text.starts_with(['(', '[']) || UNIT_LABELS.contains(&bare(text).as_str())
        }),
        _ => units != 1 || splits_group,
    };
    has_only_words(line) && is_labelled_so && (units > 0 || splits_group)
}

/// The names that two lines give together, and whether one takes both to name its parameter, as `Boss` above `Health`.
fn stacked(upper: &Line, lower: &Line, names: &Names) -> (Line, bool) {
    let mut cells: BTreeMap<_, _> = lower.cells.clone();
    let mut joins = false;
    for (&start, label) in &upper.cells {
        // A label that is not merged reaches to the next.
        let next = upper.cells.range(start + 1..).next().map_or(usize::MAX, |(position, _)| *position);
        let covered = lower.cells.range(start..if label.span > 1 { start + label.span } else { next });
        let joined = |cell: &Cell| format!("{} {}", label.text, cell.text);
        let is_joined = |cell: &Cell| {
            split_unit(&label.text).1.is_empty()
                && cell.text.starts_with(char::is_alphanumeric)
                && names.knows(&joined(cell))
        };
        let is_group = covered.clone().count() > 1;
        let is_title = lower.cells.range(..start).next().is_none()
            && upper.cells.range(..start).next().is_none()
            && !covered.clone().all(|(_, cell)| is_joined(cell));
        for (&position, cell) in covered {
            let text = if !is_title && is_joined(cell) {
                joins = true;
                joined(cell)
            } else if is_group && names.knows(&label.text) {
                format!("{} ({})", label.text, cell.text)
            } else if is_group || position != start || (names.knows(&cell.text) && !names.knows(&label.text)) {
                continue;
            } else {
                label.text.clone()
            };
            cells.insert(position, Cell { text, ..cell.clone() });
        }
        cells.entry(start).or_insert_with(|| label.clone());
    }
    (Line { number: lower.number, fields: upper.fields.max(lower.fields), cells }, joins)
}
