//! Writes the rows of a sweep as a table, CSV, JSON lines or the cells of a workbook.

use std::borrow::Cow;
use std::io;

use duelist::{Error, Number, Range, Status, SweepRow, Worth};
use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use crate::output;
use crate::roster::Roster;

/// Rows are written as they come, so a table's columns are sized beforehand, from so many values at most.
const VALUES_MEASURED: u64 = 200;
const STATUS_WIDTH: usize = "unwinnable".len();
const VALUE_WIDTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Csv,
    Json,
    Xlsx,
}

pub(super) struct Sheet<'a> {
    pub(super) format: Format,
    roster: Option<&'a Roster>,
    /// The roster's columns and the varied parameters, and then a status and a value for each way to play.
    pub(super) names: Vec<String>,
    pub(super) widths: Vec<usize>,
    /// What begins the names for each way to play.
    prefixes: Vec<String>,
    extras: Extras,
}

/// The columns that follow each value.
pub(super) struct Extras {
    pub(super) has_estimates: bool,
    pub(super) reports: Vec<String>,
}

impl Extras {
    /// A report's column has its name, unless a field has that.
    fn names(&self) -> Vec<String> {
        let estimates = ["estimate", "standard_error"].map(String::from).into_iter().filter(|_| self.has_estimates);
        let is_field =
            |name: &str| ["status", "value", "lower", "upper", "reason", "estimate", "standard_error"].contains(&name);
        estimates
            .chain(self.reports.iter().map(|it| if is_field(it) { format!("{it} (report)") } else { it.clone() }))
            .collect()
    }

    fn cells(&self, worth: Option<&Worth>) -> impl Iterator<Item = Option<String>> {
        let estimate = worth.and_then(|it| it.estimate);
        let estimates = [estimate.map(|it| it.value), estimate.map(|it| it.standard_error)]
            .into_iter()
            .filter(|_| self.has_estimates);
        let reports = self.reports.iter().map(move |name| Some(worth?.reports().find(|it| it.0 == name)?.1));
        estimates.chain(reports).map(|figure| figure.map(duelist_json::figure))
    }
}

/// Whole lines of output.
#[derive(Default)]
pub(super) struct Lines {
    text: String,
    csv: Option<csv::Writer<Vec<u8>>>,
    /// For a workbook.
    pub(super) rows: Vec<Vec<String>>,
}

impl Lines {
    pub(super) fn into_bytes(self) -> io::Result<Vec<u8>> {
        self.csv.map_or(Ok(self.text.into_bytes()), |csv| csv.into_inner().map_err(|error| error.into_error()))
    }
}

impl<'a> Sheet<'a> {
    pub(super) fn new(
        format: Format,
        roster: Option<&'a Roster>,
        ranges: &[(String, Range)],
        strategies: &[String],
        extras: Extras,
    ) -> Sheet<'a> {
        let prefixes: Vec<_> =
            [String::new()].into_iter().chain(strategies.iter().map(|name| format!("{name}_"))).collect();
        let more = &extras.names();
        let results = |fields: &'static [&str]| {
            let fields = move || fields.iter().copied().chain(more.iter().map(String::as_str));
            prefixes.iter().flat_map(move |it| fields().map(move |field| format!("{it}{field}")))
        };
        let mut taken: Vec<_> = results(if let Format::Json = format {
            &["status", "value", "lower", "upper", "reason"]
        } else {
            &["status", "value"]
        })
        .collect();
        let (mut names, mut widths) = (Vec::new(), Vec::new());
        let mut add = |mut name: String, width: usize| {
            while taken.contains(&name) {
                name.push_str(" (input)");
            }
            taken.push(name.clone());
            widths.push(width.max(name.width()));
            names.push(name);
        };
        for Roster { columns, rows, .. } in roster.into_iter() {
            for (at, name) in columns.iter().enumerate() {
                add(name.clone(), rows.iter().map(|row| row.cells[at].width()).max().unwrap_or(0));
            }
        }
        for (name, range) in ranges {
            let measured = (0..range.count().min(VALUES_MEASURED)).flat_map(|at| [at, range.count() - 1 - at]);
            add(name.clone(), measured.map(|at| range.value(at).width()).max().unwrap_or(0));
        }
        for (name, width) in results(&["status", "value"])
            .zip([STATUS_WIDTH].into_iter().chain(std::iter::repeat_n(VALUE_WIDTH, 1 + more.len())).cycle())
        {
            widths.push(width.max(name.width()));
            names.push(name);
        }
        Sheet { format, roster, names, widths, prefixes, extras }
    }

    pub(super) fn header(&self) -> Lines {
        let mut lines = Lines::default();
        self.write(&mut lines, self.names.iter().map(|name| self.as_text(name)));
        lines
    }

    pub(super) fn add(&self, lines: &mut Lines, row: &SweepRow) {
        if let Format::Json = self.format {
            lines.text.push_str(&Value::from(self.object(row)).to_string());
            return lines.text.push('\n');
        }
        let value = |worth: &Worth| match self.format {
            Format::Table if worth.status == Status::Stopped => {
                let mut bounds = worth.clone();
                bounds.estimate = None;
                bounds.to_string().trim_start_matches("stopped").trim_start_matches(": ").into()
            }
            _ => worth.value.as_ref().map(|value| worth.format(value)).unwrap_or_default(),
        };
        let results = row.worths.iter().flat_map(|it| {
            let more = self.extras.cells(it.as_ref().ok()).map(|cell| cell.unwrap_or_default().into());
            [status(it).into(), it.as_ref().map(value).unwrap_or_default().into()].into_iter().chain(more)
        });
        self.write(lines, self.inputs(row).map(|text| self.as_text(text)).chain(results));
    }

    /// Which fight it is, for a message.
    pub(super) fn describe(&self, row: &SweepRow) -> String {
        let mut line = String::new();
        let parts = self.names.iter().zip(self.inputs(row)).filter(|(_, text)| !text.is_empty());
        output::push_cell(
            &mut line,
            &parts.map(|(name, text)| format!("{name} = {text}")).collect::<Vec<_>>().join(", "),
            0,
        );
        line.trim_end().to_owned()
    }

    fn inputs<'r>(&'r self, row: &'r SweepRow) -> impl Iterator<Item = &'r str> {
        self.roster.iter().flat_map(|roster| &roster.rows[row.case].cells).chain(&row.values).map(String::as_str)
    }

    fn object(&self, row: &SweepRow) -> Map<String, Value> {
        let mut object: Map<_, _> = self.names.iter().cloned().zip(self.inputs(row).map(Value::from)).collect();
        for (prefix, result) in self.prefixes.iter().zip(&row.worths) {
            let worth = result.as_ref().ok();
            let text =
                |pick: fn(&Worth) -> &Option<Number>| json!(worth.and_then(|it| Some(it.format(pick(it).as_ref()?))));
            let reason = result.as_ref().err().and_then(|error| error.diagnostics().first()).map(|it| it.message());
            let always = [("status", json!(status(result))), ("value", text(|it| &it.value))];
            let at_times =
                [("lower", text(|it| &it.lower)), ("upper", text(|it| &it.upper)), ("reason", json!(reason))];
            let fields = always.into_iter().chain(at_times.into_iter().filter(|(_, value)| !value.is_null()));
            object.extend(fields.map(|(field, value)| (format!("{prefix}{field}"), value)));
            let more = self.extras.names().into_iter().zip(self.extras.cells(worth));
            object.extend(more.filter_map(|(field, cell)| Some((format!("{prefix}{field}"), cell?.into()))));
        }
        object
    }

    /// In CSV, an apostrophe keeps a spreadsheet from running text as a formula. A negative number needs none.
    fn as_text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_number = || {
            text.strip_prefix('-')
                .is_some_and(|size| size.starts_with(|it: char| it.is_ascii_digit()) && size.parse::<f64>().is_ok())
        };
        let is_formula = matches!(self.format, Format::Csv) && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
        if is_formula && !is_number() { format!("'{text}").into() } else { text.into() }
    }

    fn write<'t>(&self, lines: &mut Lines, cells: impl Iterator<Item = Cow<'t, str>>) {
        match self.format {
            Format::Json => {}
            Format::Xlsx => lines.rows.push(cells.map(Cow::into_owned).collect()),
            Format::Csv => {
                // A spreadsheet may split at semicolons too. The writer quotes a cell that holds its comment mark.
                let csv = lines
                    .csv
                    .get_or_insert_with(|| csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new()));
                let written = cells.into_iter().try_for_each(|cell| csv.write_field(&*cell));
                written.and_then(|()| csv.write_record(None::<&[u8]>)).expect("equal rows go to memory");
            }
            Format::Table => {
                cells.zip(&self.widths).for_each(|(cell, &width)| output::push_cell(&mut lines.text, &cell, width));
                lines.text.truncate(lines.text.trim_end_matches(' ').len());
                lines.text.push('\n');
            }
        }
    }
}

fn status(result: &Result<Worth, Error>) -> &'static str {
    result.as_ref().map_or("error", |worth| worth.status.name())
}
