//! Writes the rows of a sweep as an xlsx workbook, whose cells a spreadsheet cannot mistake for dates or round.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, XlsxError};

/// How many rows a sheet has below its header.
pub(super) const MOST_ROWS: u64 = (1 << 20) - 1;
/// A spreadsheet keeps so many digits of a number.
const DIGITS_KEPT: usize = 15;
const WIDEST_COLUMN: usize = 60;

/// Its rows wait in a temporary file.
pub(super) struct Workbook {
    workbook: rust_xlsxwriter::Workbook,
    rows: u32,
    /// Without it, a long whole number is shown with an exponent.
    whole: Format,
}

impl Workbook {
    pub(super) fn new(names: &[String], widths: &[usize]) -> io::Result<Workbook> {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let (sheet, bold) =
            (workbook.add_worksheet_with_constant_memory().map_err(unwritten)?, Format::new().set_bold());
        sheet.set_freeze_panes(1, 0).map_err(unwritten)?;
        for ((column, name), &width) in (0..).zip(names).zip(widths) {
            sheet.set_column_width(column, (width.min(WIDEST_COLUMN) + 4) as f64).map_err(unwritten)?;
            sheet.write_string_with_format(0, column, name, &bold).map_err(unwritten)?;
        }
        Ok(Workbook { workbook, rows: 1, whole: Format::new().set_num_format("0") })
    }

    pub(super) fn add(&mut self, cells: &[String]) -> io::Result<()> {
        let sheet = self.workbook.worksheet_from_index(0).map_err(unwritten)?;
        for (column, text) in (0..).zip(cells).filter(|(_, text)| !text.is_empty()) {
            match number(text) {
                Some(number) if number.fract() == 0.0 => {
                    sheet.write_number_with_format(self.rows, column, number, &self.whole)
                }
                Some(number) => sheet.write_number(self.rows, column, number),
                None => sheet.write_string(self.rows, column, text),
            }
            .map_err(unwritten)?;
        }
        self.rows += 1;
        Ok(())
    }

    pub(super) fn save(mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.workbook.save_to_buffer().map_err(unwritten)?)
    }
}

/// The number, if a spreadsheet would keep it just as it is written.
fn number(text: &str) -> Option<f64> {
    let digits = text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    text.parse().ok().filter(|number: &f64| number.is_finite() && digits <= DIGITS_KEPT && number.to_string() == text)
}

fn unwritten(error: XlsxError) -> io::Error {
    io::Error::other(format!("{error} Use --format csv."))
}
