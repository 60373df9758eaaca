//! `generate`: test inputs with their answers.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::exit::{Exit, Failure};
use crate::testset::{self, Field, Inputs, Problem, Skips};
use crate::{output, terminal};

/// So many cases in a row without an answer end the run.
const MOST_SKIPS: u64 = 50;

/// This part of the cases are the tiniest that there are.
const TINY_SHARE: u64 = 10;

const EXAMPLES: &str = "\
Examples:
  duelist generate dragon --count 20 --out test && oj test -d test -c ./a.out
  duelist generate boss.fight n=1..6 --input 'n; cost[n]' --count 50 --out test --seed 1";

/// Write a varied set of tests, as NAME.in and NAME.out
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time_limit", |limit| limit.default_value("10").help("Skip a case that is not proved in this time; 0 for never")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: testset::Cases,
    /// The folder for the files; it is made if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many tests
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// How many cases each test has, where the input has a count
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    batch: u16,
    /// Overwrite files of the same names
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let cancel = terminal::cancel_on_interrupt();
    let problem = Problem::open(&arguments.problem, arguments.problem.solver.options(cancel.clone()))?;
    let digits = arguments.count.to_string().len().max(3);
    let paths = |test: u32| ["in", "out"].map(|ending| arguments.out.join(format!("{test:0digits$}.{ending}")));
    let exists = |path: &PathBuf| !arguments.force && path.symlink_metadata().is_ok();
    if let Some(path) = (1..=arguments.count).flat_map(paths).find(exists) {
        return Err(Failure::bad_input(format!("{} exists; take another folder, or add --force", path.display())));
    }
    if arguments.out.is_file() {
        return Err(Failure::bad_input(format!("--out needs a folder, and {} is a file", arguments.out.display())));
    }
    fs::create_dir_all(&arguments.out).map_err(|error| unwritten(&arguments.out, &error))?;

    let size = if problem.layout.has_count { arguments.batch.into() } else { 1 };
    let mut inputs = Inputs::new(&problem, (u64::from(arguments.count) * size as u64).div_ceil(TINY_SHARE));
    let (bar, mut skips, mut tests, mut cases) = (terminal::bar(arguments.count.into()), Skips::default(), 0, 0);
    while tests < arguments.count {
        let (mut batch, mut skipped) = (Vec::new(), 0);
        while batch.len() < size && skipped < MOST_SKIPS && !cancel.is_cancelled() {
            let Some(case) = inputs.next() else { break };
            match problem.solve(&case) {
                Ok(worth) => {
                    batch.push((case, worth));
                    skipped = 0;
                }
                Err(skip) => {
                    skips.count(skip);
                    skipped += 1;
                }
            }
        }
        if batch.is_empty() {
            break;
        }
        let texts =
            [problem.layout.write(batch.iter().map(|it| &it.0)), problem.answers.write(batch.iter().map(|it| &it.1))];
        (tests, cases) = (tests + 1, cases + batch.len());
        for (path, text) in paths(tests).iter().zip(texts) {
            let file = if arguments.force { File::create(path) } else { File::create_new(path) };
            file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| unwritten(path, &error))?;
        }
        bar.inc(1);
    }
    drop(bar);
    if let (0, Some(error)) = (tests, skips.first_error.take()) {
        return Err(error.into());
    }

    let is_short = tests < arguments.count;
    let is_stopped = is_short && !inputs.is_exhaustive();
    if is_short {
        let why = if is_stopped { "no more cases were proved" } else { "the ranges have no more cases" };
        terminal::tell(&format!("warning: there are fewer than {} tests, because {why}", arguments.count));
    }
    let mut out = output::open();
    if arguments.problem.json {
        let [tests, cases, skipped, seed] =
            [tests.into(), cases as u64, skips.total(), problem.seed].map(|it| it.to_string());
        output::json(&mut out, &json!({ "tests": tests, "cases": cases, "skipped": skipped, "seed": seed }))?;
    } else {
        output::headline(&mut out, format!("Wrote {tests} tests with {cases} cases to {}.", arguments.out.display()))?;
        let ranges: Vec<_> = problem.layout.fields.iter().map(Field::describe).collect();
        writeln!(out, "Ranges: {}\nSeed: {}", ranges.join(" "), problem.seed)?;
        skips.sentence().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    }
    out.flush()?;
    Ok(if is_stopped { Exit::Stopped } else { Exit::Answer })
}

fn unwritten(path: &Path, error: &std::io::Error) -> Failure {
    Failure::bad_input(format!("cannot write {}: {error}", path.display()))
}
