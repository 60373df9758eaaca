//! `sweep`: a table or a picture of answers.

mod destination;
mod picture;
mod sheet;
mod workbook;

use std::path::PathBuf;

use duelist::{Fight, Grid, Setup, Status, SweepRow};

use crate::exit::{Exit, Failure};
use crate::flags::{self, FightName, GoalAndState, Solver};
use crate::roster::{self, Roster};
use crate::terminal;
use destination::Destination;
use picture::Canvas;
use sheet::{Extras, Format, Lines, Sheet};

/// How many failing fights have their errors shown.
const MOST_ERRORS: usize = 3;

const EXAMPLES: &str = "\
Examples:
  duelist sweep knight attack=20..60:5
  duelist sweep knight attack=20..60 boss_attack=10..30 --plot map.png
  duelist sweep dragon Ad=1..1e9 Hk=1000 --breakpoints
  duelist sweep potions P=0,1,2 --strategy masher --strategy cautious
  duelist sweep knight --from bosses.xlsx --out answers.xlsx";

/// Solve a fight over ranges of parameters, or for each row of a spreadsheet
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    /// Parameters with a range (A..B, A..B:STEP, a,b,c) or a single value. The last range varies fastest
    #[arg(value_name = "NAME=RANGE", value_parser = flags::assignment)]
    parameters: Vec<(String, String)>,
    /// One fight for each row of a CSV, TSV, xlsx, xlsb, xls or ods file, or of standard input for `-`
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The encoding of that file, if it is guessed wrongly: windows-1252, cp949, shift_jis
    #[arg(long, value_name = "NAME", requires = "from")]
    encoding: Option<String>,
    /// The sheet of that workbook
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,
    /// Set one of the fight's strategies beside the best play; may be repeated
    #[arg(long, value_name = "NAME")]
    strategy: Vec<String>,
    /// Print only the rows where the answer changes
    #[arg(long, conflicts_with = "plot")]
    breakpoints: bool,
    /// Where a fight with chance is not proved in time, estimate its value from simulated fights
    #[arg(long, conflicts_with = "breakpoints")]
    estimate: bool,
    /// Draw a line chart for one range, or a heat map for two
    #[arg(long, value_name = "FILE.svg|.png")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    start: GoalAndState,
    #[command(flatten)]
    solver: Solver,
    /// How to write the rows; json is one object on each line [default: as --out ends, or else table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the rows to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

/// Some rows, ready to be written.
#[derive(Default)]
struct Batch {
    lines: Lines,
    cells: picture::Cells,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    /// The index after the last row.
    reached: u64,
    stopped: u64,
    failed: u64,
    errors: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let (fight, mut setup) = (Fight::open(&arguments.name.fight)?, arguments.start.setup());
    let ranges = flags::ranges(&arguments.parameters, &mut setup)?;
    let roster = read_roster(arguments, &fight)?;
    if ranges.is_empty() && roster.is_none() {
        return Err(Failure::bad_input(
            "there is nothing to sweep; give a range such as attack=10..50, or --from FILE",
        ));
    }
    let cases = roster.iter().flat_map(|roster| &roster.rows);
    let grid = cases.fold(Grid::default(), |grid, row| grid.case(row.parameters.iter().cloned()));
    let grid = ranges.iter().fold(grid, |grid, (name, range)| grid.vary(name, range.clone()));
    let grid = arguments.strategy.iter().fold(grid, |grid, name| grid.strategy(name));
    let cancel = terminal::cancel_on_interrupt();
    let sweep = fight.sweep(&setup, &grid, &arguments.solver.options(cancel.clone()).estimate(arguments.estimate))?;
    let format = arguments.format();
    if format == Format::Xlsx && !arguments.breakpoints && sweep.rows() > workbook::MOST_ROWS {
        return Err(Failure::bad_input("a workbook holds at most 1,048,575 fights; use --format csv"));
    }
    let sheet = Sheet::new(
        format,
        roster.as_ref(),
        &ranges,
        &arguments.strategy,
        Extras { has_estimates: arguments.estimate, reports: fight.reports(&setup) },
    );
    let canvas = arguments.plot.as_deref().map(|path| Canvas::new(path, roster.as_ref(), &ranges, &arguments.strategy));
    let mut canvas = canvas.transpose()?;
    terminal::warn(sweep.warnings());
    if arguments.solver.verbose {
        terminal::tell(&format!("sweep: {} fights; `solve --verbose` says how one of them is solved", sweep.rows()));
    }

    let mut out = Destination::open(arguments.out.as_deref(), arguments.from.as_deref(), &sheet)?;
    let (bar, mut total, is_drawn) = (terminal::bar(sweep.rows()), Tally::default(), canvas.is_some());
    let mut written = Ok(());
    let gather = |batch: &mut Batch, row: SweepRow| {
        sheet.add(&mut batch.lines, &row);
        batch.cells.extend(is_drawn.then(|| picture::cells(&row)));
        batch.tally.count(&row, &sheet);
    };
    // A closed pipe ends the sweep, unless a picture is still wanted.
    let mut emit = |batch: Batch| {
        if written.is_ok() {
            written = bar.suspend(|| out.write(batch.lines));
        }
        canvas.iter_mut().for_each(|canvas| canvas.add(&batch.cells));
        total.add(batch.tally);
        bar.set_position(total.reached);
        if (written.is_ok() && !out.is_closed()) || is_drawn { Ok(()) } else { Err(()) }
    };
    let _: Result<(), ()> = match arguments.breakpoints {
        true => sweep.breakpoints(|row| {
            let mut batch = Batch::default();
            gather(&mut batch, row);
            emit(batch)
        }),
        false => sweep.in_batches(gather, emit),
    };
    drop(bar);
    let finished = written.and(out.finish());
    canvas.map_or(Ok(()), |canvas| canvas.save(&fight, &setup))?;
    finished?;
    Ok(total.conclude(cancel.is_cancelled()))
}

impl Arguments {
    fn format(&self) -> Format {
        let ending = self.out.as_ref().and_then(|path| path.extension()?.to_str());
        let by_ending = ending.and_then(|it| clap::ValueEnum::from_str(&it.replace("jsonl", "json"), true).ok());
        self.json.then_some(Format::Json).or(self.format).or(by_ending).unwrap_or(Format::Table)
    }
}

fn read_roster(arguments: &Arguments, fight: &Fight) -> Result<Option<Roster>, Failure> {
    let Some(path) = &arguments.from else { return Ok(None) };
    let options = roster::Options { encoding: arguments.encoding.clone(), sheet: arguments.sheet.clone() };
    let mut parameters = fight.parameters(&Setup::default())?;
    parameters.extend(parameters.iter().flat_map(duelist::Parameter::parts).collect::<Vec<_>>());
    let roster = roster::read(path, &options, &parameters)?;
    roster.warnings.iter().for_each(|warning| terminal::tell(&format!("warning: {warning}")));
    Ok(Some(roster))
}

impl Tally {
    fn count(&mut self, row: &SweepRow, sheet: &Sheet) {
        self.reached = row.index + 1;
        self.stopped += u64::from(row.worths.iter().flatten().any(|worth| worth.status == Status::Stopped));
        if let Some(error) = row.worths.iter().find_map(|worth| worth.as_ref().err()) {
            self.failed += 1;
            let message = || format!("With {}:\n{}\n", sheet.describe(row), error.colored());
            self.errors.extend((self.errors.len() < MOST_ERRORS).then(message));
        }
    }

    fn add(&mut self, later: Tally) {
        self.reached = self.reached.max(later.reached);
        self.stopped += later.stopped;
        self.failed += later.failed;
        self.errors.extend(later.errors.into_iter().take(MOST_ERRORS - self.errors.len()));
    }

    fn conclude(&self, is_interrupted: bool) -> Exit {
        self.errors.iter().for_each(|error| terminal::tell(error));
        if self.stopped > 0 {
            terminal::tell(&format!("warning: rows that were stopped before a proof: {}", self.stopped));
        }
        if is_interrupted {
            terminal::tell("warning: the sweep was interrupted; the rows that were finished are kept");
        }
        if self.failed > 0 {
            terminal::tell(&format!("error: rows that failed: {}", self.failed));
            return Exit::BadInput;
        }
        if is_interrupted || self.stopped > 0 { Exit::Stopped } else { Exit::Answer }
    }
}
