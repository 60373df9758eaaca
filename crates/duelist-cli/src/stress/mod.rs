//! `stress`: find an input that a program gets wrong.

mod process;
mod program;
mod report;
mod shrink;
pub(crate) mod supervisor;
mod trial;

use std::ffi::OsString;
use std::io::Write;
use std::time::{Duration, Instant};

use crate::exit::{Exit, Failure};
use crate::testset::{self, Field, Inputs, Problem, Skips};
use crate::{flags, output, terminal};
use program::Program;
use report::{Example, Report};
use trial::{Batch, Fault, Judge};

/// About so many runs go to tiny cases before any other.
const TINY_RUNS: u64 = 50;

/// A batch is run when it has taken this long to solve.
const GATHERING: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
Examples:
  duelist stress dragon -- ./a.out
  duelist stress mushmom A=1..1e9 B=1..1e9 X=1..1e9 Y=1..1e9 -- python3 main.py
  duelist stress boss.fight n=1..6 --input 'T; n; cost[n]' --output '{value|-1}' -- ./a.out";

/// Find a small input that a program gets wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("time_limit", |limit| limit.default_value("10")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: testset::Cases,
    /// One run of the program may take this long; 0 for any time
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = flags::seconds, allow_negative_numbers = true)]
    run_limit: Duration,
    /// Skip a case that is not proved in this time; 0 for never
    #[arg(long, value_name = "SECONDS", default_value = "0.25", value_parser = flags::seconds, allow_negative_numbers = true)]
    solve_limit: Duration,
    /// Give one run at most N cases, where the input has a count
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    batch: u16,
    /// The program and its arguments. It is run with no shell
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let (cancel, solver) = (terminal::cancel_on_interrupt(), &arguments.problem.solver);
    let options = solver.options(cancel.clone()).time_limit(flags::limit(arguments.solve_limit));
    let problem = Problem::open(&arguments.problem, options)?;
    let program = Program::new(&arguments.program, flags::limit(arguments.run_limit), cancel)?;
    let judge = Judge { problem: &problem, program };
    let mut report = Report {
        seed: problem.seed,
        passed: 0,
        skips: Skips::default(),
        is_exhaustive: false,
        is_stopped: false,
        ranges: problem.layout.fields.iter().map(Field::describe).collect::<Vec<_>>().join(" "),
        repeat: repeating(arguments, problem.seed),
        example: None,
    };
    let batch = if problem.layout.has_count { arguments.batch.into() } else { 1 };
    let fault = search(&judge, batch, solver.limits.time(), &mut report)?;
    report.example = fault.map(|fault| Example::new(&judge, shrink::shrink(&judge, fault)));
    report.is_stopped = judge.program.cancel.is_cancelled() || report.passed == 0;
    match report.skips.first_error.take() {
        Some(error) if report.passed == 0 && report.example.is_none() => return Err(error.into()),
        Some(error) if solver.verbose => {
            terminal::tell(&format!("The first case that was skipped:\n{}\n", error.colored()))
        }
        _ => {}
    }
    let mut out = output::open();
    match arguments.problem.json {
        true => output::json(&mut out, &report.json())?,
        false => report.write_for_people(&mut out)?,
    }
    out.flush()?;
    Ok(match report.example {
        Some(_) => Exit::No,
        None if report.is_stopped => Exit::Stopped,
        None => Exit::Answer,
    })
}

fn search(
    judge: &Judge,
    mut size: usize,
    limit: Option<Duration>,
    report: &mut Report,
) -> Result<Option<Fault>, Failure> {
    let (start, spinner) = (Instant::now(), terminal::spinner(Instant::now()));
    let is_over = || judge.program.cancel.is_cancelled() || limit.is_some_and(|limit| start.elapsed() >= limit);
    // A fight of the user's is solved far more slowly than its cases are run.
    let tiny = TINY_RUNS * if judge.problem.is_classic { size.max(5) as u64 } else { 2 };
    let (mut inputs, mut has_gaps) = (Inputs::new(judge.problem, tiny), false);
    while !is_over() && !report.is_exhaustive {
        let (mut batch, gathering) = (Batch::new(), Instant::now());
        while batch.len() < size && gathering.elapsed() < GATHERING && !report.is_exhaustive {
            match inputs.next().map(|case| (judge.problem.solve(&case), case)) {
                Some((Ok(worth), case)) => batch.push((case, worth)),
                Some((Err(skip), _)) => report.skips.count(skip),
                None => report.is_exhaustive = true,
            }
        }
        match (!batch.is_empty()).then(|| judge.try_out(&batch)).transpose()?.flatten() {
            None if judge.program.cancel.is_cancelled() => {}
            None => report.passed += batch.len() as u64,
            Some(fault) => match shrink::isolate(judge, fault)? {
                Some(fault) => return Ok(Some(fault)),
                None => (size, has_gaps) = ((batch.len() / 4).max(1), true),
            },
        }
        spinner.set_message(format!("{} cases passed", report.passed));
    }
    report.is_exhaustive &= inputs.is_exhaustive() && report.skips.total() == 0 && !has_gaps;
    Ok(None)
}

/// This command line, with the seed.
fn repeating(arguments: &Arguments, seed: u64) -> String {
    let mut words: Vec<_> = ["duelist".into()].into_iter().chain(std::env::args_os().skip(1)).collect();
    if arguments.problem.seed.is_none() {
        let dashes = words.len() - arguments.program.len() - 1;
        words.splice(dashes..dashes, ["--seed".into(), seed.to_string().into()]);
    }
    report::shell_line(words)
}
