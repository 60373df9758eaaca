//! `advise`: every usable action, and the value that it leads to.

use std::ffi::OsString;
use std::io::{self, Write};

use duelist::{Advice, Fight, Options, Payoffs, Plan, Status};

use crate::exit::{Exit, Failure};
use crate::flags::{Changes, FightName, Parameters, Solver};
use crate::terminal::{self, ProgressLine};
use crate::{output, replay};

/// How many steps people see at each end of a long plan, and how many variables.
const STEPS_SHOWN: usize = 3;
const VARIABLES_SHOWN: usize = 12;

const EXAMPLES: &str = "\
Examples:
  duelist advise knight
  duelist advise knight --after 'flare slash*2'
  duelist advise potions --state hp=20 --state boss_hp=35";

/// Say what each usable action leads to, and what it gives up against the best
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    #[command(flatten)]
    parameters: Parameters,
    /// Advise after this plan: its text, a file that holds one, or `-` for standard input
    #[arg(long, value_name = "PLAN")]
    after: Option<OsString>,
    /// Throw the dice on the way to the choice from this seed
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    solver: Solver,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let fight = Fight::open(&arguments.name.fight)?;
    let setup = arguments.parameters.setup(&arguments.changes);
    let progress = ProgressLine::default();
    let options = progress.watch(arguments.solver.options(terminal::cancel_on_interrupt()));
    let after = arguments
        .after
        .as_ref()
        .map_or(Ok(Plan::default()), |plan| replay::read_plan(&fight, plan, &setup, &options))?;
    let advice = fight.advise(&setup, &after, &arguments.seed.into_iter().fold(options, Options::seed))?;
    drop(progress);
    if arguments.solver.verbose {
        advice.log.iter().for_each(|line| terminal::tell(line));
    }
    terminal::warn(&advice.warnings);
    let mut out = output::open();
    if arguments.json {
        output::json(&mut out, &duelist_json::advice(&advice))?;
    } else if advice.moves.is_empty() {
        output::headline(&mut out, &advice)?;
    } else {
        write_for_people(&mut out, &advice, fight.measure(&setup)?)?;
    }
    out.flush()?;
    Ok(match &advice.moves[..] {
        [] => replay::exit_of(&advice.position),
        moves if moves.iter().any(|it| it.worth.status == Status::Stopped) => Exit::Stopped,
        _ => Exit::Answer,
    })
}

fn write_for_people(out: &mut impl Write, advice: &Advice, measure: String) -> io::Result<()> {
    output::headline(out, advice)?;
    let state = &advice.position.state;
    let shown: Vec<_> = state.iter().take(VARIABLES_SHOWN).map(|(name, value)| format!("{name} = {value}")).collect();
    let more = if state.len() > VARIABLES_SHOWN { ", ..." } else { "" };
    writeln!(out, "Turn {}: {}{more}\n", advice.position.turns.grouped(), shown.join(", "))?;
    if let Some(payoffs) = &advice.payoffs {
        return write_payoffs(out, payoffs, &measure);
    }
    let has_plans = advice.moves.iter().any(|it| it.plan.is_some());
    let mut rows = vec![["action".into(), measure, "gives up".into(), if has_plans { "plan" } else { "" }.into()]];
    rows.extend(advice.moves.iter().map(|it| {
        let gap = it.gives_up.as_ref().map(|gap| it.worth.format(gap)).unwrap_or_default();
        let plan = it.plan.as_ref().map(|plan| plan.abridged(STEPS_SHOWN).unwrap_or_else(|| plan.to_string()));
        let plan = plan.map(|plan| if plan.contains('\n') { "(see --json)".into() } else { plan });
        [
            it.action.clone(),
            it.worth.to_string(),
            if it.is_best { "best".into() } else { gap },
            plan.unwrap_or_default(),
        ]
    }));
    output::columns(out, &rows)
}

fn write_payoffs(out: &mut impl Write, payoffs: &Payoffs, measure: &str) -> io::Result<()> {
    let mut rows = vec![[measure.to_owned()].into_iter().chain(payoffs.columns.iter().cloned()).collect::<Vec<_>>()];
    for (pick, worths) in payoffs.rows.iter().zip(&payoffs.worths) {
        rows.push([pick.clone()].into_iter().chain(worths.iter().map(ToString::to_string)).collect());
    }
    output::columns(out, &rows)
}
