//! Reads the cells of an xlsx workbook.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use duelist::Parameter;

use super::grid::{Cell, Grid, Kind, Line, MOST_CELLS};
use super::header;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
type Rows = BTreeMap<usize, BTreeMap<usize, Cell>>;

/// From here on a workbook cannot hold every whole number.
const EXACT_BELOW: f64 = (1u64 << 53) as f64;
const DATE: Kind = Kind::Unusable("is a date or a time; format the cell as a number and type it again");
const ERROR: Kind = Kind::Unusable("is a formula's error; mend the formula or type a value");
const UNCALCULATED: Kind = Kind::Unusable("has no saved result; open the workbook in a spreadsheet and save it again");
const PLACEHOLDER: Kind = Kind::Doubtful(
    "is what every formula in the sheet gives; if a program wrote the workbook, recalculate it in a spreadsheet",
);
const ROUNDED: Kind = Kind::Doubtful("is past 2^53, where a workbook rounds; if digits were lost, type it as text");
const LOST: Kind =
    Kind::Unusable("is past 2^53, where a workbook loses digits; format the cell as text and type it again");

/// The sheet of that name, or else the visible one whose header names the most parameters, with its name.
pub(super) fn read(
    bytes: &[u8],
    wanted: Option<&str>,
    parameters: &[Parameter],
    warnings: &mut Vec<String>,
) -> Result<(String, Grid), String> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets: Vec<_> =
        workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet).cloned().collect();
    if let Some(wanted) = wanted {
        let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        let loosely = || names.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let name = names.iter().find(|name| **name == wanted).or_else(loosely);
        let name = name.ok_or_else(|| format!("no sheet is named `{wanted}`; there are `{}`", names.join("`, `")))?;
        return Ok((name.to_string(), grid(&mut workbook, name)?));
    }
    let (mut best, mut rosters) = (None, Vec::new());
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let grid = grid(&mut workbook, &sheet.name)?;
        let fit = header::best(&grid.lines, parameters).map(|(_, fit)| (fit.matches, fit.near_misses));
        if fit.is_some_and(|(matches, _)| matches > 0) {
            rosters.push(sheet.name.as_str());
        }
        if best.as_ref().is_none_or(|(best_fit, _, _)| fit > *best_fit) {
            best = Some((fit, sheet.name.clone(), grid));
        }
    }
    let (_, name, grid) = best.ok_or("the workbook has no visible sheet; name one with --sheet")?;
    rosters.retain(|other| *other != name);
    if !rosters.is_empty() {
        warnings.push(format!("only this sheet was read; choose `{}` with --sheet", rosters.join("` or `")));
    }
    Ok((name, grid))
}

fn damaged(error: XlsxError) -> String {
    format!("cannot read it as an xlsx workbook ({error}); save it again as xlsx or CSV UTF-8")
}

fn too_large() -> String {
    format!("a roster may have at most {MOST_CELLS} cells; split it")
}

/// Goes cell by cell, since one far-off cell would make a dense range enormous.
fn grid(workbook: &mut Workbook, sheet: &str) -> Result<Grid, String> {
    let merged = workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?;
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut rows, mut count, mut zero_formulas, mut is_calculated) = (Rows::new(), 0, Vec::new(), false);
    while let Some(stored) = reader.next_cell_with_formula().map_err(damaged)? {
        let (row, column) = (stored.pos.0 as usize, stored.pos.1 as usize);
        match (&stored.formula, &stored.value) {
            (None, _) | (_, DataRef::Empty) => {}
            (_, DataRef::Float(0.0)) => zero_formulas.push((row, column)),
            _ => is_calculated = true,
        }
        let Some(cell) = cell(stored.value, stored.formula) else { continue };
        rows.entry(row).or_default().insert(column, cell);
        count += 1;
        if count > MOST_CELLS {
            return Err(too_large());
        }
    }
    // Libraries that write workbooks save 0 as the result of every formula.
    for (row, column) in zero_formulas.into_iter().filter(|_| !is_calculated) {
        rows.entry(row).or_default().entry(column).and_modify(|cell| cell.kind = PLACEHOLDER);
    }
    for region in merged {
        count += spread(&mut rows, region, MOST_CELLS - count).ok_or_else(too_large)?;
    }
    let lines = rows.into_iter().map(|(row, cells)| Line { number: row + 1, fields: 0, cells });
    Ok(Grid { lines: lines.collect(), delimiter: None })
}

/// Gives a merged cell's value to the cells that it covers, which would otherwise take their defaults. Text goes only
/// downwards, since text merged across is a title. Returns how many were filled, or None if there is no room.
fn spread(rows: &mut Rows, region: Dimensions, room: usize) -> Option<usize> {
    let [top, left, bottom, right] = [region.start.0, region.start.1, region.end.0, region.end.1].map(|it| it as usize);
    let Some(cell) = rows.get(&top).and_then(|cells| cells.get(&left)).cloned() else { return Some(0) };
    let mut filled = 0;
    for (_, cells) in rows.range_mut(top..=bottom.max(top)) {
        for column in left..=if cell.kind == Kind::Text { left } else { right } {
            filled = Some(filled + 1).filter(|filled| *filled <= room)?;
            cells.insert(column, cell.clone());
        }
    }
    Some(filled)
}

fn cell(value: DataRef, formula: Option<String>) -> Option<Cell> {
    let (text, kind) = match value {
        DataRef::String(text) => return Cell::text(&text),
        DataRef::SharedString(text) => return Cell::text(text),
        DataRef::Empty => (format!("={}", formula?), UNCALCULATED),
        DataRef::Bool(truth) => (truth.to_string(), Kind::Text),
        DataRef::Int(number) => (number.to_string(), Kind::Number),
        DataRef::Float(number) => float(number),
        DataRef::DateTime(moment) => (date(&moment), DATE),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (text, DATE),
        DataRef::Error(error) => (error.to_string(), ERROR),
    };
    Some(Cell { text, kind })
}

/// The number as a spreadsheet shows it: to 15 digits, which hides the noise of binary arithmetic.
fn float(number: f64) -> (String, Kind) {
    if !number.is_finite() {
        return (number.to_string(), ERROR);
    }
    if number.abs() >= EXACT_BELOW {
        let text = number.to_string();
        let kind = if text.trim_matches(['-', '0']).len() <= 6 { ROUNDED } else { LOST };
        return (text, kind);
    }
    let shown = if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
    // Adding zero turns -0 into 0.
    ((shown + 0.0).to_string(), Kind::Number)
}

fn date(moment: &ExcelDateTime) -> String {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..DAYS_TO_YEAR_10000).contains(&days) {
        return days.to_string();
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
