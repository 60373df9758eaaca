//! Finds the header row, and matches its columns with the fight's parameters.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use duelist::Parameter;

use super::grid::{Line, letters, quoted};

/// The header is among the first so many rows that hold anything.
pub(super) const SEARCHED_ROWS: usize = 100;

/// How much a row looks like the header; greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    pub(super) matches: usize,
    pub(super) near_misses: usize,
    cells: usize,
}

pub(super) struct Column<'a> {
    pub(super) position: usize,
    pub(super) name: String,
    /// None for a column that passes through.
    pub(super) parameter: Option<&'a Parameter>,
}

/// The index of the first line with the best fit.
pub(super) fn best(lines: &[Line], parameters: &[Parameter]) -> Option<(usize, Fit)> {
    let fit = |line: &Line| {
        let names = line.cells.values().map(|cell| cell.text.as_str());
        let (matched, others): (Vec<_>, Vec<_>) = names.partition(|name| !named(name, parameters).is_empty());
        let near_misses = others.iter().filter(|name| near_miss(name, parameters.iter()).is_some()).count();
        // A near miss must not lift a row of data above a header that has a match.
        let near_misses = if matched.is_empty() { near_misses } else { 0 };
        Fit { matches: matched.len(), near_misses, cells: line.cells.len().min(2) }
    };
    lines.iter().take(SEARCHED_ROWS).map(fit).enumerate().min_by_key(|(_, fit)| Reverse(*fit))
}

/// Every column that has a name or holds something.
pub(super) fn columns<'a>(
    header: &Line,
    body: &[&Line],
    parameters: &'a [Parameter],
    warnings: &mut Vec<String>,
) -> Result<Vec<Column<'a>>, String> {
    let positions: BTreeSet<_> = body.iter().chain([&header]).flat_map(|line| line.cells.keys().copied()).collect();
    let (mut columns, mut taken) = (Vec::<Column>::new(), HashSet::new());
    for position in positions {
        let (row, letters) = (header.number, letters(position));
        let Some(cell) = header.cells.get(&position) else {
            warnings.push(format!("column {letters} has no name in row {row}, so it sets nothing"));
            columns.push(Column { position, name: format!("column {letters}"), parameter: None });
            continue;
        };
        let place = format!("row {row}, column {letters}: {}", quoted(&cell.text));
        let parameter = match named(&cell.text, parameters)[..] {
            [] => None,
            [parameter] => Some(parameter),
            [one, other, ..] => {
                return Err(format!("{place} could be `{}` or `{}`; spell it as one of them", one.name, other.name));
            }
        };
        if let Some(parameter) = parameter
            && let Some(first) = columns.iter().find(|column| column.parameter == Some(parameter))
        {
            let (name, first) = (&parameter.name, self::letters(first.position));
            return Err(format!("{place} sets `{name}`, and so does column {first}; remove or rename one of them"));
        }
        let name = if taken.insert(&cell.text) { cell.text.clone() } else { format!("{} ({letters})", cell.text) };
        columns.push(Column { position, name, parameter });
    }
    let is_unset = |parameter: &&Parameter| columns.iter().all(|column| column.parameter != Some(parameter));
    let unset: Vec<_> = parameters.iter().filter(is_unset).collect();
    for column in columns.iter().filter(|column| column.parameter.is_none()) {
        if let Some(meant) = near_miss(&column.name, unset.iter().copied()) {
            let (letters, name) = (letters(column.position), quoted(&column.name));
            warnings
                .push(format!("column {letters}, {name}, is no parameter and sets nothing; did you mean `{meant}`?"));
        }
    }
    Ok(columns)
}

/// The message for a header that names no parameter.
pub(super) fn mismatch(header: &Line, parameters: &[Parameter]) -> String {
    if parameters.is_empty() {
        return "the fight has no parameters for a roster to set; declare some with `param`".into();
    }
    let describe = |name: &str| match near_miss(name, parameters.iter()) {
        Some(meant) => format!("{} (did you mean `{meant}`?)", quoted(name)),
        None => quoted(name),
    };
    let found: Vec<_> = header.cells.values().take(20).map(|cell| describe(&cell.text)).collect();
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let (row, found, names) = (header.number, found.join(", "), names.join("`, `"));
    format!("no column is named after a parameter: row {row} has {found}, and the parameters are `{names}`")
}

/// The parameter spelt exactly so, or else all that differ only in letter case.
fn named<'a>(name: &str, parameters: &'a [Parameter]) -> Vec<&'a Parameter> {
    if let Some(exact) = parameters.iter().find(|parameter| parameter.name == name) {
        return vec![exact];
    }
    let name = name.to_lowercase();
    parameters.iter().filter(|parameter| parameter.name.to_lowercase() == name).collect()
}

fn near_miss<'a>(name: &str, parameters: impl Iterator<Item = &'a Parameter>) -> Option<&'a str> {
    let bare = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    // A unit may follow the name: `attack (per turn)`.
    let name = bare(name.split(['(', '[']).find(|part| !part.is_empty())?);
    let distance = |parameter: &'a Parameter| {
        let meant = bare(&parameter.name);
        let allowed = match meant.chars().count() {
            0..=1 => 0,
            2..=5 => usize::from(name != "id"),
            _ => 2,
        };
        let is_in_reach = name.chars().count().abs_diff(meant.chars().count()) <= allowed;
        let distance = is_in_reach.then(|| strsim::osa_distance(&name, &meant))?;
        (distance <= allowed).then_some((distance, parameter.name.as_str()))
    };
    parameters.filter_map(distance).min().map(|(_, name)| name)
}
