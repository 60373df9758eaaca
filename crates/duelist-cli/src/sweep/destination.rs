//! Where the rows of a sweep go: to standard output or a file, as they come or as one workbook.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::sheet::{Format, Lines, Sheet};
use super::workbook::Workbook;
use crate::exit::Failure;
use crate::output::Output;
use crate::plot::refusal;

pub(super) struct Destination {
    out: Output<Box<dyn Write>>,
    workbook: Option<Workbook>,
}

impl Destination {
    /// Also writes the header. `roster` is the file that must not be overwritten.
    pub(super) fn open(path: Option<&Path>, roster: Option<&Path>, sheet: &Sheet) -> Result<Destination, Failure> {
        let is_workbook = sheet.format == Format::Xlsx;
        let is_roster = |path: &Path| {
            roster.is_some_and(|it| it.canonicalize().is_ok_and(|it| path.canonicalize().is_ok_and(|path| path == it)))
        };
        let out: Box<dyn Write> = match path {
            Some(path) if is_roster(path) => return Err(refusal(path, "it is the roster; take another name")),
            Some(path) => Box::new(File::create(path).map_err(|error| refusal(path, &error.to_string()))?),
            None if is_workbook && io::stdout().is_terminal() => {
                return Err(Failure::bad_input("a workbook cannot be shown on a terminal; add --out FILE.xlsx"));
            }
            None => Box::new(io::stdout().lock()),
        };
        let workbook = is_workbook.then(|| Workbook::new(&sheet.names, &sheet.widths)).transpose()?;
        let mut destination = Destination { out: Output::new(out), workbook };
        if !is_workbook {
            destination.write(sheet.header())?;
        }
        Ok(destination)
    }

    pub(super) fn write(&mut self, lines: Lines) -> io::Result<()> {
        match &mut self.workbook {
            Some(workbook) => lines.rows.iter().try_for_each(|cells| workbook.add(cells)),
            None => self.out.write_all(&lines.into_bytes()?),
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.out.is_closed()
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.workbook.map_or(Ok(()), |workbook| workbook.save(&mut self.out))?;
        self.out.flush()
    }
}
