//! Tells the rows of fights from the titles, notes and totals around them.

use super::grid::{Line, letters, quoted};

const TOTALS: [&str; 15] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "summe",
    "gesamt",
    "somme",
    "totale",
    "합계",
    "총계",
    "평균",
    "合計",
    "合计",
];

/// The lines below the header that are fights. Whatever else might have been one gets a warning.
pub(super) fn fights<'a>(
    lines: &'a [Line],
    header: usize,
    warnings: &mut Vec<String>,
) -> Result<Vec<&'a Line>, String> {
    let (above, header, below) = (&lines[..header], &lines[header], &lines[header + 1..]);
    if let Some(line) = above.iter().find(|line| line.cells.len() > 1) {
        warnings.push(format!("row {} is left out, as is all above the header in row {}", line.number, header.number));
    }
    let mut fights = Vec::new();
    for line in below {
        let (row, first) = (line.number, texts(line).next().unwrap_or_default());
        if texts(line).eq(texts(header)) {
            continue;
        } else if TOTALS.contains(&first.trim_end_matches([':', ' ']).to_lowercase().as_str()) {
            warnings.push(format!("row {row}, {}, is left out as a total; rename it if it is a fight", quoted(first)));
        } else if first.starts_with("# ") && line.cells.len() < header.cells.len() {
            warnings.push(format!("row {row}, {}, is left out as a comment", quoted(first)));
        } else {
            fights.push(line);
        }
    }
    check_widths(header, &fights, warnings)?;
    Ok(fights)
}

fn texts(line: &Line) -> impl Iterator<Item = &str> {
    line.cells.values().map(|cell| cell.text.as_str())
}

/// A delimiter inside an unquoted cell moves the rest of its row into the wrong columns.
fn check_widths(header: &Line, fights: &[&Line], warnings: &mut Vec<String>) -> Result<(), String> {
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
