//! `replay`: is this plan legal, and what does it reach?

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use duelist::{Event, Fight, Finish, Options, Plan, Replay, Setup};

use crate::exit::{Exit, Failure};
use crate::flags::{Changes, FightName, Limits, Parameters, assignment};
use crate::output::{self, Output};
use crate::terminal;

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
    limits: Limits,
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
    let options = arguments.limits.options(terminal::cancel_on_interrupt()).table_rows(arguments.rows);
    let plan = plan.map(|plan| read_plan(&fight, plan, &setup, &options)).transpose()?;
    let options = arguments.seed.into_iter().fold(options, Options::seed);
    let plan = plan.map_or_else(|| fight.sample(&setup, &options), Ok)?;
    let (mut out, start) = (output::open(), Instant::now());
    let traced = match (arguments.trace, arguments.json) {
        (false, _) => None,
        (true, false) => trace(&fight, &plan, &setup, &options, &mut out)?,
        (true, true) => {
            trace(&fight, &plan, &setup, &options, &mut Output::new(io::BufWriter::new(anstream::stderr())))?
        }
    };
    let time_left = arguments.limits.time().map(|limit| limit.saturating_sub(start.elapsed()));
    let replay = traced.map_or_else(|| fight.replay(&plan, &setup, &options.time_limit(time_left)), Ok)?;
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

/// None if the reader left before the end.
fn trace(
    fight: &Fight,
    plan: &Plan,
    setup: &Setup,
    options: &Options,
    out: &mut Output<impl Write>,
) -> Result<Option<Replay>, Failure> {
    let (cancel, mut written) = (terminal::cancel_on_interrupt(), Ok(()));
    let replay = fight.trace(plan, setup, &options.clone().cancel(cancel.clone()), |event| {
        if written.is_ok() {
            written = write_event(out, &event);
        }
        if written.is_err() || out.is_closed() {
            cancel.cancel();
        }
    });
    written.and_then(|()| out.flush())?;
    Ok(Some(replay?).filter(|replay| !(out.is_closed() && replay.ending == Finish::Stopped)))
}

pub(crate) fn exit_of(replay: &Replay) -> Exit {
    match replay.ending {
        Finish::Won => Exit::Answer,
        Finish::Stopped => Exit::Stopped,
        _ => Exit::No,
    }
}

/// Reads a plan from an argument: `-`, the path of a file, or else the plan itself.
pub(crate) fn read_plan(fight: &Fight, argument: &OsStr, setup: &Setup, options: &Options) -> Result<Plan, Failure> {
    let (path, text) = (Path::new(argument), argument.to_string_lossy());
    // Outside a comment no plan has a dot or a slash.
    let looks_like_path = text.contains(['.', '/', '\\']) && !text.contains([' ', '#', '*', '\n']);
    Ok(if text == "-" {
        fight.read_plan_within("standard input", io::stdin().lock(), setup, options)?
    } else if looks_like_path || path.exists() && !path.is_dir() {
        let file = File::open(path).map_err(|error| Failure::bad_input(format!("cannot read {text}: {error}")))?;
        fight.read_plan_within(&text, file, setup, options)?
    } else {
        fight.read_plan_within("plan", text.as_bytes(), setup, options)?
    })
}

fn write_event(out: &mut impl Write, event: &Event) -> io::Result<()> {
    match event {
        Event::Turn(turn) => writeln!(out, "turn {turn}"),
        Event::Action(action) => writeln!(out, "  {action}"),
        Event::Assignment { file, line, text, changes, .. } => {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let changes: Vec<_> = changes.iter().map(|(name, old, new)| format!("{name}: {old} -> {new}")).collect();
            let changes = if changes.is_empty() { "no change".into() } else { changes.join(", ") };
            let file = file.map(|file| format!("{file}, ")).unwrap_or_default();
            writeln!(out, "    {file}line {line}: {text}  ({changes})")
        }
        _ => Ok(()),
    }
}
