//! `replay`: is this plan legal, and what does it reach?

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use duelist::{Event, Fight, Finish, Options, Plan, Replay, Setup};

use crate::exit::{Exit, Failure};
use crate::flags::{Changes, FightName, Parameters, TimeLimit, assignment};
use crate::{output, terminal};

const EXAMPLES: &str = "\
Examples:
  duelist replay dragon 'attack*2 cure attack*2'
  duelist replay boss.fight best.plan boss_health=500 --trace
  duelist replay potions --seed 7 --strategy cautious";

/// Play a plan by the rules, and say what it reaches
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    /// A plan's text, a file that holds one, or `-` for standard input. With --seed and no plan, the strategy or
    /// the best policy plays
    #[arg(required_unless_present = "seed")]
    plan: Option<OsString>,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    time: TimeLimit,
    /// Throw the dice of a fight with chance from this seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Show at most this many actions in the table
    #[arg(long, value_name = "N", default_value_t = 100)]
    rows: usize,
    /// Show every assignment in place of the table; with --json, on standard error
    #[arg(long)]
    trace: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let fight = Fight::open(&arguments.name.fight)?;
    let (mut setup, mut plan) = (arguments.parameters.setup(&arguments.changes), arguments.plan.as_deref());
    // Where the plan may be left out, its place may hold the first parameter.
    if let Some(Ok((name, value))) = plan.and_then(OsStr::to_str).filter(|_| arguments.seed.is_some()).map(assignment)
        && !value.contains([';', '\n'])
        && !plan.is_some_and(|plan| Path::new(plan).exists())
    {
        (setup, plan) = (setup.parameter(&name, value), None);
    }
    let plan = plan.map(|plan| read_plan(&fight, plan, &setup)).transpose()?;
    let cancel = terminal::cancel_on_interrupt();
    let options = arguments.time.options(cancel.clone()).table_rows(arguments.rows);
    let options = arguments.seed.into_iter().fold(options, Options::seed);
    let plan = plan.map_or_else(|| fight.sample(&setup, &options), Ok)?;
    let mut out = output::open();
    let replay = if arguments.trace {
        let mut errors = io::BufWriter::new(anstream::stderr());
        let trace: &mut dyn Write = if arguments.json { &mut errors } else { &mut out };
        let mut written = Ok(());
        let replay = fight.trace(&plan, &setup, &options, |event| {
            if written.is_ok() {
                written = write_event(trace, &event).inspect_err(|_| cancel.cancel());
            }
        });
        written.and_then(|()| trace.flush())?;
        replay?
    } else {
        fight.replay(&plan, &setup, &options)?
    };
    if arguments.json {
        output::json(&mut out, &duelist_json::replay(&replay))?;
    } else {
        output::headline(&mut out, &replay)?;
        if !arguments.trace {
            output::table(&mut out, &replay.table, replay.ending.name())?;
        }
    }
    out.flush()?;
    Ok(exit_of(&replay))
}

pub(crate) fn exit_of(replay: &Replay) -> Exit {
    match replay.ending {
        Finish::Won => Exit::Answer,
        Finish::Stopped => Exit::Stopped,
        _ => Exit::No,
    }
}

/// Reads a plan from an argument: `-`, the path of a file, or else the plan itself.
pub(crate) fn read_plan(fight: &Fight, argument: &OsStr, setup: &Setup) -> Result<Plan, Failure> {
    let (path, text) = (Path::new(argument), argument.to_string_lossy());
    // Outside a comment no plan has a dot or a slash.
    let looks_like_path = text.contains(['.', '/', '\\']) && !text.contains([' ', '#', '*', '\n']);
    Ok(if text == "-" {
        fight.read_plan("standard input", io::stdin().lock(), setup)?
    } else if looks_like_path || path.exists() && !path.is_dir() {
        let file = File::open(path).map_err(|error| Failure::bad_input(format!("cannot read {text}: {error}")))?;
        fight.read_plan(&text, file, setup)?
    } else {
        fight.read_plan("plan", text.as_bytes(), setup)?
    })
}

fn write_event(out: &mut dyn Write, event: &Event) -> io::Result<()> {
    match event {
        Event::Turn(turn) => writeln!(out, "turn {turn}"),
        Event::Action(action) => writeln!(out, "  {action}"),
        Event::Assignment { line, text, changes, .. } => {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let changes: Vec<_> = changes.iter().map(|(name, old, new)| format!("{name}: {old} -> {new}")).collect();
            let changes = if changes.is_empty() { "no change".into() } else { changes.join(", ") };
            writeln!(out, "    line {line}: {text}  ({changes})")
        }
        _ => Ok(()),
    }
}
