//! Reads a sheet of an xlsx workbook.

use calamine::{Style, Xlsx, XlsxError};

use super::sheet::Sheet;
use super::{Bytes, Fallible, attribute, cell, each_element};
use crate::roster::grid::Cell;

pub(super) const WORKBOOK: &str = "xl/workbook.xml";

/// Whether its writer asks for the formulas to be calculated when it is opened.
pub(super) fn awaits_calculation(bytes: &[u8]) -> Fallible<bool> {
    let mut awaits = false;
    each_element(bytes, WORKBOOK, |element| {
        awaits |= attribute(element, "fullCalcOnLoad").is_some_and(|flag| flag == "1" || flag == "true");
        Ok(())
    })?;
    Ok(awaits)
}

pub(super) fn fill(sheet: &mut Sheet, workbook: &mut Xlsx<Bytes>, name: &str) -> Fallible<()> {
    sheet.merged = workbook.merge_cells_by_sheet_name(name)?;
    let mut cells = workbook.worksheet_cells_reader(name)?;
    let is_percent: Vec<_> = cells.styles().iter().map(shows_percent).collect();
    // calamine does not know newer errors such as `#SPILL!`, nor say where they are.
    let mut errors = Vec::new();
    for index in 0.. {
        match cells.next_cell_with_formula() {
            Ok(Some(cell)) => sheet.put(cell.pos, cell.value.into(), cell.formula.as_deref())?,
            Ok(None) => break,
            Err(XlsxError::CellError(text)) => errors.push((index, text)),
            Err(error) => return Err(error.into()),
        }
    }
    drop(cells);
    let (mut places, mut next) = (workbook.worksheet_cells_reader(name)?, 0);
    for (index, text) in errors {
        let cell = std::iter::from_fn(|| places.next_formula().ok()?).nth(index - next).ok_or("it is damaged")?;
        sheet.insert(cell.get_position(), Cell { text, kind: cell::ERROR, span: 1 })?;
        next = index + 1;
    }
    drop(places);
    if is_percent.contains(&true) {
        let mut styles = workbook.worksheet_cells_reader(name)?;
        while let Some((row, column, style)) = styles.next_style_id()? {
            if is_percent.get(style) == Some(&true) {
                sheet.show_as_percent((row, column));
            }
        }
    }
    Ok(())
}

/// A sign in quotes or after a backslash is only printed, and does not scale the number.
fn shows_percent(style: &Style) -> bool {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    code.split('"').step_by(2).any(|part| part.replace("\\%", "").contains('%'))
}
