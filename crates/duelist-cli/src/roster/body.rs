//! Tells the rows of fights from the headings, notes and totals among them.

use super::columns::{Column, sets_words};
use super::grid::{Direction, Line, letters, quoted};
use super::totals::Totals;
use super::value::is_value;

/// A lone cell that begins with one of these is a heading or a note.
const HEADINGS: [&str; 12] =
    ["act", "area", "chapter", "floor", "group", "level", "part", "section", "stage", "tier", "world", "zone"];
/// A lone cell that holds one of these is the fight as it is written.
const BASELINES: [&str; 4] = ["base", "baseline", "default", "defaults"];

/// The lines below the header that are fights. Whatever else might have been one gets a warning.
pub(super) fn fights<'a>(
    header: &[Line],
    below: &'a [Line],
    columns: &[Column],
    direction: Direction,
    warnings: &mut Vec<String>,
) -> Vec<&'a Line> {
    let width = header.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let (mut fights, mut totals, headings) = (Vec::new(), Totals::new(columns), Headings::new(below, columns));
    for (at, line) in below.iter().enumerate() {
        let first = line.texts().next().unwrap_or_default();
        let role = if header.iter().any(|it| it.texts().eq(line.texts())) {
            None
        } else if totals.is_total(line) {
            Some("a total; rename it if it is a fight")
        } else if first.starts_with("# ") && line.cells.len() < width {
            Some("a comment")
        } else if !sets_words(columns, line)
            && headings.include(line, &below[at.saturating_sub(1)..below.len().min(at + 2)], at + 1 == below.len())
        {
            Some("a heading or a note; give it a value if it is a fight")
        } else {
            totals.add(line);
            fights.push(line);
            continue;
        };
        totals.start_group();
        let label = line.cells.values().take_while(|cell| !is_value(cell)).last().map_or(first, |cell| &cell.text);
        warnings.extend(
            role.map(|role| format!("{}, {}, is left out as {role}", direction.line(line.number), quoted(label))),
        );
    }
    fights
}

/// A line with a name and no value may be a heading, or a fight that takes every default.
struct Headings {
    /// The positions of the columns that set a parameter.
    setters: Vec<usize>,
    /// Whether the other lines show that this roster has sections, or leaves nothing to the defaults.
    are_expected: bool,
    has_other_columns: bool,
}

impl Headings {
    fn new(lines: &[Line], columns: &[Column]) -> Headings {
        let setters: Vec<_> = columns.iter().filter(|it| it.parameter.is_some()).map(|it| it.position).collect();
        let set = |line: &Line| setters.iter().filter(|position| line.cells.contains_key(position)).count();
        let is_lone = |line: &Line| line.cells.len() == 1 && set(line) == 0;
        let has_sections = lines.first().is_some_and(is_lone)
            && lines.windows(2).filter(|pair| is_lone(&pair[0]) && !is_lone(&pair[1])).count() > 1;
        let is_full = setters.len() > 1 && lines.iter().all(|line| is_lone(line) || set(line) == setters.len());
        Headings { are_expected: has_sections || is_full, has_other_columns: columns.len() > 1, setters }
    }

    /// `around` has the line and its neighbours.
    fn include(&self, line: &Line, around: &[Line], is_last: bool) -> bool {
        let mut set = line.cells.iter().filter(|(position, _)| self.setters.contains(position));
        if set.clone().any(|(_, cell)| is_value(cell)) {
            return false;
        }
        let is_merged_over_values = line.cells.iter().any(|(&start, cell)| {
            cell.span > 1 && self.setters.iter().any(|position| (start + 1..start + cell.span).contains(position))
        });
        let text = line.texts().next().unwrap_or_default().to_lowercase();
        let first_word = text.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        // Fights may be called `Level 1` and `Level 2`.
        let is_alike = |other: &Line| {
            other.cells.len() > 1 && other.texts().next().is_some_and(|it| it.to_lowercase().starts_with(first_word))
        };
        let is_worded_so = (HEADINGS.contains(&first_word) && !around.iter().any(is_alike))
            || text.starts_with(['#', '*', '-', '=', '[', '※'])
            || text.contains(':')
            || text.split_whitespace().count() > 5;
        let is_placed_so = self.are_expected && !is_last && set.next().is_none() && !BASELINES.contains(&first_word);
        is_merged_over_values || (line.cells.len() == 1 && self.has_other_columns && (is_worded_so || is_placed_so))
    }
}

/// A delimiter inside an unquoted cell moves the rest of its row into the wrong columns.
pub(super) fn check_widths(header: &Line, fights: &[&Line], warnings: &mut Vec<String>) -> Result<(), String> {
    const FIX: &str = "put quotes around a cell that holds the delimiter, such as \"1,5\"";
    let mut wide = fights.iter().filter(|line| line.fields > header.fields);
    for line in wide.clone() {
        if let Some((column, cell)) = line.cells.range(header.fields..).next() {
            let place = format!("row {}, column {}: {}", line.number, letters(*column), quoted(&cell.text));
            return Err(format!("{place} lies beyond the header; name the column, or {FIX}"));
        }
    }
    if fights.iter().any(|line| line.fields != fights[0].fields)
        && let Some(line) = wide.next()
    {
        warnings.push(format!("row {} has more cells than the header; if its values have moved, {FIX}", line.number));
    }
    Ok(())
}
