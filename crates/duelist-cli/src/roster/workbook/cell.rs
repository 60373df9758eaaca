//! A workbook's value as a cell.

use calamine::{Data, ExcelDateTime};

use crate::roster::grid::{Cell, Kind};

/// A spreadsheet keeps 15 digits of what is typed, and sets the rest to 0.
const TYPED_BELOW: f64 = 1e15;
/// From here on a workbook cannot hold every whole number.
const EXACT_BELOW: f64 = (1u64 << 53) as f64;
const DATE: Kind = Kind::Unusable("is a date or a time; format the cell as a number and type it again");
pub(super) const ERROR: Kind = Kind::Unusable("is a formula's error; mend the formula or type a value");
const UNCALCULATED: Kind =
    Kind::Unusable("has no calculated result; recalculate the workbook in a spreadsheet and save it, or type a value");
const ROUNDED: Kind =
    Kind::Doubtful("is past 15 digits, where a workbook rounds; if digits were lost, type it as text");
const LOST: Kind =
    Kind::Unusable("is past 15 digits, where a workbook loses them; format the cell as text and type it again");

pub(super) fn read(value: Data, formula: Option<&str>) -> Option<Cell> {
    let (text, kind) = match value {
        Data::String(text) => return Cell::text(&text),
        Data::Empty => (format!("={}", formula?), UNCALCULATED),
        Data::Bool(truth) => (truth.to_string(), Kind::Text),
        Data::Int(number) => float(number as f64),
        Data::Float(number) => float(number),
        Data::DateTime(moment) => (date(&moment), DATE),
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text, DATE),
        Data::Error(error) => (error.to_string(), ERROR),
    };
    Some(Cell { text, kind, span: 1 })
}

/// The number as a spreadsheet shows it: to 15 digits, which hides the noise of binary arithmetic.
fn float(number: f64) -> (String, Kind) {
    if !number.is_finite() {
        return (number.to_string(), ERROR);
    }
    // A 16th digit other than 0 was not typed, but calculated or written by a program.
    if number.abs() >= EXACT_BELOW || (number.abs() >= TYPED_BELOW && number % 10.0 == 0.0) {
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
