//! Reads the cells of an xlsx, xlsb, xls or ods workbook.

mod cell;
mod ods;
mod sheet;
mod xlsx;

use std::error::Error;
use std::io::{BufReader, Cursor};
use std::panic::{self, AssertUnwindSafe};

use calamine::{Data, Range, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::grid::Grid;
use super::header;
use super::names::Names;
use sheet::Sheet;

const ZIP: &[u8] = b"PK\x03\x04";
/// How an xls file begins, and any workbook with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

type Bytes<'a> = Cursor<&'a [u8]>;
type Fallible<T> = Result<T, Box<dyn Error>>;

struct Workbook<'a> {
    sheets: Sheets<Bytes<'a>>,
    /// What calamine leaves out of an ods file.
    marks: ods::Marks,
    awaits_calculation: bool,
}

pub(super) fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// The sheet of that name, or else the visible one whose header names the most parameters, with its name.
pub(super) fn read(
    bytes: &[u8],
    wanted: Option<&str>,
    names: &Names,
    warnings: &mut Vec<String>,
) -> Result<(String, Grid), String> {
    // calamine panics on some damaged files.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let read = panic::catch_unwind(AssertUnwindSafe(|| best_sheet(bytes, wanted, names, warnings)));
    panic::set_hook(hook);
    read.unwrap_or_else(|_| Err("the workbook is damaged; save it again as xlsx or CSV UTF-8".into()))
}

fn best_sheet(
    bytes: &[u8],
    wanted: Option<&str>,
    names: &Names,
    warnings: &mut Vec<String>,
) -> Result<(String, Grid), String> {
    let mut workbook = Workbook::open(bytes).map_err(|error| {
        format!("cannot read it as a workbook ({error}); save it again as xlsx or CSV UTF-8, without a password")
    })?;
    let sheets = workbook.sheets.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let sheets: Vec<_> = sheets.cloned().collect();
    let mut grid_of =
        |name: &str| workbook.grid(name).map_err(|error| format!("cannot read the sheet `{name}`: {error}"));
    if let Some(wanted) = wanted {
        let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        let loosely = || names.iter().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let name = names.iter().find(|name| **name == wanted).or_else(loosely);
        let name = name.ok_or_else(|| format!("no sheet is named `{wanted}`; there are `{}`", names.join("`, `")))?;
        return Ok((name.to_string(), grid_of(name)?));
    }
    let (mut best, mut rosters, mut unread) = (None, Vec::new(), Vec::new());
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let Ok(grid) = grid_of(&sheet.name).map_err(|reason| unread.push(reason)) else { continue };
        let header = header::find(&grid.lines, names)
            .map(|across| header::find_downwards(&grid.lines, &across, names).unwrap_or(across));
        let fit = header.map(|it| (it.fit.matches, it.fit.near_misses));
        if fit.is_some_and(|(matches, _)| matches > 0) {
            rosters.push(sheet.name.as_str());
        }
        if best.as_ref().is_none_or(|(best_fit, _, _)| fit > *best_fit) {
            best = Some((fit, sheet.name.clone(), grid));
        }
    }
    if rosters.is_empty() && !unread.is_empty() {
        return Err(unread.remove(0));
    }
    warnings.append(&mut unread);
    let (_, name, grid) = best.ok_or("the workbook has no visible sheet; name one with --sheet")?;
    rosters.retain(|other| *other != name);
    if !rosters.is_empty() {
        warnings.push(format!("only this sheet was read; choose `{}` with --sheet", rosters.join("` or `")));
    }
    Ok((name, grid))
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Fallible<Workbook<'a>> {
        let (mut marks, mut awaits_calculation, file) = (ods::Marks::new(), false, Cursor::new(bytes));
        let has = |part| Fallible::Ok(ZipArchive::new(Cursor::new(bytes))?.index_for_name(part).is_some());
        let sheets = if bytes.starts_with(COMPOUND_FILE) {
            Sheets::Xls(Xls::new(file)?)
        } else if has("xl/workbook.bin")? {
            Sheets::Xlsb(Xlsb::new(file)?)
        } else if has(ods::CONTENT)? {
            marks = ods::marks(bytes)?;
            Sheets::Ods(Reader::new(file)?)
        } else {
            awaits_calculation = has(xlsx::WORKBOOK)? && xlsx::awaits_calculation(bytes)?;
            Sheets::Xlsx(Reader::new(file)?)
        };
        Ok(Workbook { sheets, marks, awaits_calculation })
    }

    fn grid(&mut self, name: &str) -> Fallible<Grid> {
        let mut sheet = Sheet::new(self.awaits_calculation);
        match &mut self.sheets {
            Sheets::Xlsx(workbook) => xlsx::fill(&mut sheet, workbook, name)?,
            Sheets::Xlsb(workbook) => {
                let mut cells = workbook.worksheet_cells_reader(name)?;
                while let Some(cell) = cells.next_cell()? {
                    sheet.put(cell.get_position(), cell.get_value().clone().into(), None)?;
                }
                sheet.lacks_formats();
            }
            Sheets::Xls(workbook) => {
                fill(&mut sheet, &workbook.worksheet_range(name)?, &workbook.worksheet_formula(name)?)?;
                sheet.lacks_formats();
                sheet.merged = workbook.merge_cells_by_sheet_name(name)?;
            }
            Sheets::Ods(workbook) => {
                fill(&mut sheet, &workbook.worksheet_range(name)?, &workbook.worksheet_formula(name)?)?;
                let marks = self.marks.remove(name).unwrap_or_default();
                marks.percentages.into_iter().for_each(|place| sheet.show_as_percent(place));
                sheet.merged = marks.merged;
            }
        }
        Ok(Grid { hides_merges: matches!(self.sheets, Sheets::Xlsb(_)), ..sheet.into_grid()? })
    }
}

fn fill(sheet: &mut Sheet, values: &Range<Data>, formulas: &Range<String>) -> Result<(), String> {
    let place = |start: Option<(u32, u32)>, row: usize, column: usize| {
        start.map_or((0, 0), |(top, left)| (top + row as u32, left + column as u32))
    };
    for (row, column, value) in values.used_cells() {
        let place = place(values.start(), row, column);
        sheet.put(place, value.clone(), formulas.get_value(place).map(String::as_str).filter(|it| !it.is_empty()))?;
    }
    for (row, column, formula) in formulas.used_cells() {
        let place = place(formulas.start(), row, column);
        if values.get_value(place).is_none_or(|value| *value == Data::Empty) {
            sheet.put(place, Data::Empty, Some(formula))?;
        }
    }
    Ok(())
}

/// Visits the start of each element in an XML part of a zipped workbook.
fn each_element(bytes: &[u8], part: &str, mut visit: impl FnMut(&BytesStart) -> Fallible<()>) -> Fallible<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part)?)), Vec::new());
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => visit(&element)?,
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let attribute = element.try_get_attribute(name).ok()??;
    Some(quick_xml::escape::unescape(&attribute.value).ok()?.into_owned())
}
