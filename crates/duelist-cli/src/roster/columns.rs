//! Gives each column its name, and the parameter that it sets.

use std::collections::{BTreeSet, HashSet};

use duelist::{Parameter, Value};

use super::grid::{Direction, Line, quoted};
use super::names::{Closeness, Names, bare, split_unit};
use super::value::takes_words;

/// Units that would scale a column's numbers.
const SCALES: [&str; 10] =
    ["k", "thousand", "thousands", "inthousands", "x1000", "×1000", "000s", "m", "million", "millions"];

pub(super) struct Column<'a> {
    pub(super) position: usize,
    pub(super) name: String,
    /// None for a column that passes through.
    pub(super) parameter: Option<&'a Parameter>,
}

/// Whether the line sets a parameter to a name or a record.
pub(super) fn sets_words(columns: &[Column], line: &Line) -> bool {
    let is_set = |column: &Column| line.cells.get(&column.position).is_some_and(|cell| cell.span == 1);
    columns.iter().any(|column| column.parameter.is_some_and(takes_words) && is_set(column))
}

/// Every column that has a name or holds something.
pub(super) fn of<'a>(
    header: &Line,
    body: &[Line],
    names: &Names<'a>,
    direction: Direction,
    warnings: &mut Vec<String>,
) -> Result<Vec<Column<'a>>, String> {
    let positions: BTreeSet<_> = body.iter().chain([header]).flat_map(|line| line.cells.keys().copied()).collect();
    let setters = setters(header, names, direction, warnings)?;
    let unset = Names::of(names.parameters().filter(|it| setters.iter().all(|(_, set)| set.name != it.name)));
    let (mut columns, mut taken) = (Vec::new(), HashSet::new());
    for position in positions {
        let field = direction.field(position);
        let Some(cell) = header.cells.get(&position) else {
            columns.push(Column { position, name: field, parameter: None });
            continue;
        };
        let parameter = setters.iter().find(|(at, _)| *at == position).map(|(_, parameter)| *parameter);
        if let Some(meant) = unset.near_miss(&cell.text).filter(|_| parameter.is_none()) {
            let name = quoted(&cell.text);
            warnings.push(format!("{field}, {name}, is no parameter and sets nothing; did you mean `{meant}`?"));
        }
        let mark = field.rsplit(' ').next().unwrap_or_default();
        let name = if taken.insert(&cell.text) { cell.text.clone() } else { format!("{} ({mark})", cell.text) };
        columns.push(Column { position, name, parameter });
    }
    Ok(columns)
}

/// Drops the unnamed columns in which no fight has a cell, and warns of the others.
pub(super) fn prune(
    columns: &mut Vec<Column>,
    header: &Line,
    fights: &[&Line],
    direction: Direction,
    warnings: &mut Vec<String>,
) {
    let used: HashSet<_> = fights.iter().chain([&header]).flat_map(|line| line.cells.keys()).collect();
    columns.retain(|column| used.contains(&column.position));
    for Column { name, .. } in columns.iter().filter(|column| !header.cells.contains_key(&column.position)) {
        warnings.push(format!("{name} has no name in {}, so it sets nothing", direction.line(header.number)));
    }
}

/// The position of the column that sets each parameter: the one whose name is closest.
fn setters<'a>(
    header: &Line,
    names: &Names<'a>,
    direction: Direction,
    warnings: &mut Vec<String>,
) -> Result<Vec<(usize, &'a Parameter)>, String> {
    let mut claims: Vec<_> = header
        .cells
        .iter()
        .filter_map(|(position, cell)| Some((names.matching(&cell.text)?, *position, cell)))
        .collect();
    claims.sort_by_key(|((closeness, _), ..)| *closeness);
    let mut setters = Vec::<(Closeness, usize, &Parameter)>::new();
    for ((closeness, parameters), position, cell) in claims {
        let place = format!("{}: {}", direction.cell(header.number, position), quoted(&cell.text));
        let name = &parameters[0].name;
        if let [_, other, ..] = parameters[..] {
            return Err(format!("{place} could be `{name}` or `{}`; spell it as one of them", other.name));
        }
        match setters.iter().find(|(.., set)| set.name == *name).map(|it| (it.0, direction.field(it.1))) {
            Some((closest, first)) if closest == closeness => {
                return Err(format!("{place} sets `{name}`, and so does {first}; remove or rename one of them"));
            }
            Some((_, first)) => warnings.push(format!("{place} sets nothing, because {first} sets `{name}`")),
            None => setters.push((closeness, position, parameters[0])),
        }
    }
    Ok(setters.into_iter().map(|(_, position, parameter)| (position, parameter)).collect())
}

/// Warns of a unit in the header's lines that makes 25 mean something other than 25.
pub(super) fn check_units(header: &[Line], columns: &[Column], direction: Direction, warnings: &mut Vec<String>) {
    for column in columns {
        let Some(Parameter { name, value: Value::Number(usual), .. }) = column.parameter else { continue };
        let cells = header.iter().filter_map(|line| line.cells.get(&column.position));
        let units = cells.flat_map(|cell| [&cell.text, split_unit(&cell.text).1]).map(bare);
        let is_percent = |unit: &str| ["%", "percent"].contains(&unit) && usual.to_f64() < 2.0;
        let mut scales =
            units.filter(|unit| *unit != bare(name) && (SCALES.contains(&unit.as_str()) || is_percent(unit)));
        if let Some(unit) = scales.next() {
            let field = direction.field(column.position);
            warnings.push(format!(
                "{field} has the unit `{unit}`, which is not applied; the default of `{name}` is {usual}"
            ));
        }
    }
}

/// The message for a header that names no parameter.
pub(super) fn mismatch(header: &Line, names: &Names) -> String {
    let known: Vec<_> = names.parameters().map(|parameter| parameter.name.as_str()).collect();
    if known.is_empty() {
        return "the fight has no parameters for a roster to set; declare some with `param`".into();
    }
    let describe = |name: &str| match names.near_miss(name) {
        Some(meant) => format!("{} (did you mean `{meant}`?)", quoted(name)),
        None => quoted(name),
    };
    let found: Vec<_> = header.texts().take(20).map(describe).collect();
    let (row, found, known) = (header.number, found.join(", "), known.join("`, `"));
    format!("no column is named after a parameter: row {row} has {found}, and the parameters are `{known}`")
}
