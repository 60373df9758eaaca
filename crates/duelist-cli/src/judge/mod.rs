//! `duelist judge`: contest input to contest output.
//!
//! Bytes become `tokens`, `count` decides whether the first is a count, `cases` groups and checks the rest, and
//! `workers` solves them a batch at a time, so memory does not grow with their number.

mod cases;
mod count;
mod tokens;
mod workers;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use duelist::classic::Classic;

use crate::exit::{Exit, Failure};
use crate::output;
use cases::Cases;
use tokens::Fault;
use workers::{Job, Workers};

const SMALLEST_BATCH: usize = 256;
const LARGEST_BATCH: usize = 16_384;
/// Batches grow only while they are quicker than this, so heavy cases still give steady output.
const QUICK_BATCH: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Formats:
  dragon    T, then T cases `Hd Ad Hk Ak B D`; prints `Case #x: y`
  mushmom   an optional T, then cases `A B X Y`; prints a number a line
  silksong  an optional T, then cases `H A B S`; prints a number a line

Examples:
  duelist judge dragon cases.in
  echo 10 3 8 2 | duelist judge silksong";

/// Turn a classic fight's contest input into contest output
#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// dragon, mushmom or silksong
    #[arg(value_parser = fight_named)]
    fight: Classic,
    /// The cases; standard input if absent or `-`
    file: Option<PathBuf>,
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn fight_named(name: &str) -> Result<Classic, String> {
    if let Some(&fight) = Classic::ALL.iter().find(|fight| fight.name() == name) {
        return Ok(fight);
    }
    let names: Vec<&str> = Classic::ALL.iter().map(|fight| fight.name()).collect();
    let lowercase = name.to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(known, &lowercase);
    let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.map(|nearest| format!("; the nearest name is `{nearest}`")).unwrap_or_default();
    Err(format!("judge knows only {}{hint}", names.join(", ")))
}

/// Prints the answer of every case, in order. On bad input, the cases before it are still answered.
pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let path = arguments.file.as_deref().filter(|&path| path != Path::new("-"));
    let source = path.map_or("standard input".into(), |path| path.display().to_string());
    let failure = |fault| {
        Failure::bad_input(match fault {
            Fault::Unreadable(error) => format!("cannot read {source}: {error}"),
            Fault::Spool(error) => format!("cannot hold {source} in a temporary file to count its numbers: {error}"),
            Fault::At { line, message } => format!("{source}, line {line}: {message}"),
        })
    };
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(|error| failure(Fault::Unreadable(error)))?),
        None => Box::new(io::stdin().lock()),
    };
    let fight = arguments.fight;
    let mut cases = Cases::open(fight, input).map_err(failure)?;
    let workers = Workers::new(fight, arguments.threads.map(usize::from));
    let mut output = output::plain();
    let (mut jobs, mut text) = (Vec::new(), Vec::new());
    let (mut batch_size, mut answered) = (SMALLEST_BATCH, 0);
    loop {
        let more = read_batch(&mut cases, &mut jobs, batch_size);
        let start = Instant::now();
        workers.solve(&mut jobs).map_err(|error| Failure::bad_input(error.to_string()))?;
        batch_size = if start.elapsed() < QUICK_BATCH { batch_size * 2 } else { batch_size / 2 };
        batch_size = batch_size.clamp(SMALLEST_BATCH, LARGEST_BATCH);
        for job in jobs.drain(..) {
            answered += 1;
            append_answer(&mut text, fight, answered, job.value);
        }
        output.write_all(&text)?;
        output.flush()?;
        text.clear();
        if !more.map_err(failure)? || output.is_closed() {
            return Ok(Exit::Answer);
        }
    }
}

/// Whether more cases may follow. Stops early when the input runs dry: its writer may be waiting for an answer.
fn read_batch(cases: &mut Cases, jobs: &mut Vec<Job>, size: usize) -> Result<bool, Fault> {
    let mut sound = 0;
    while let Some(numbers) = cases.next_case().inspect_err(|_| jobs.truncate(sound))? {
        jobs.push(Job { numbers, value: None });
        // A case is in doubt until its line ends well: an extra number may stand anywhere in the line.
        if cases.at_line_end() {
            sound = jobs.len();
        }
        if jobs.len() > size || (cases.at_line_end() && (jobs.len() == size || cases.would_wait())) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn append_answer(text: &mut Vec<u8>, fight: Classic, case: u64, value: Option<u128>) {
    let mut digits = itoa::Buffer::new();
    if fight == Classic::Dragon {
        text.extend_from_slice(b"Case #");
        text.extend_from_slice(digits.format(case).as_bytes());
        text.extend_from_slice(b": ");
    }
    text.extend_from_slice(value.map_or("IMPOSSIBLE", |value| digits.format(value)).as_bytes());
    text.push(b'\n');
}
