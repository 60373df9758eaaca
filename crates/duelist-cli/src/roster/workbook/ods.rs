//! What calamine does not tell of an ods workbook: its merged cells and its percentages.

use std::collections::HashMap;

use calamine::Dimensions;

use super::sheet::Place;
use super::{Fallible, attribute, each_element};
use crate::roster::grid::{MOST_CELLS, too_large};

pub(super) const CONTENT: &str = "content.xml";

/// By the name of the sheet.
pub(super) type Marks = HashMap<String, SheetMarks>;

#[derive(Default)]
pub(super) struct SheetMarks {
    pub(super) merged: Vec<Dimensions>,
    pub(super) percentages: Vec<Place>,
}

/// Also refuses a sheet whose rectangle is too large, since calamine would hold all of it.
pub(super) fn marks(bytes: &[u8]) -> Fallible<Marks> {
    let (mut marks, mut name) = (Marks::new(), String::new());
    let (mut rows, mut columns, mut width) = (0..0u32, 0..0u32, 0);
    each_element(bytes, CONTENT, |element| {
        let count = |name| attribute(element, name).and_then(|it| it.parse().ok()).unwrap_or(1u32).max(1);
        match element.name().as_ref() {
            "table:table" => (name, rows, width) = (attribute(element, "table:name").unwrap_or_default(), 0..0, 0),
            "table:table-row" => {
                (rows, columns) = (rows.end..rows.end.saturating_add(count("table:number-rows-repeated")), 0..0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns = columns.end..columns.end.saturating_add(count("table:number-columns-repeated"));
                let Some(kind) = attribute(element, "office:value-type") else { return Ok(()) };
                width = width.max(columns.end);
                if u64::from(rows.end) * u64::from(width) > MOST_CELLS as u64 {
                    return Err(format!("in the sheet `{name}`: {}", too_large()).into());
                }
                let sheet = marks.entry(name.clone()).or_default();
                if kind == "percentage" {
                    sheet
                        .percentages
                        .extend(rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))));
                }
                let start = (rows.start, columns.start);
                let [below, beside] =
                    ["table:number-rows-spanned", "table:number-columns-spanned"].map(|it| count(it) - 1);
                let end = (start.0.saturating_add(below), start.1.saturating_add(beside));
                sheet.merged.extend((end != start).then_some(Dimensions { start, end }));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(marks)
}
