//! `solve`: the best value, and how to get it.

use std::io::{self, Write};
use std::path::PathBuf;

use duelist::{Answer, Engine, Fight, Plan, Status};
use duelist_chart::Picture;

use crate::exit::{Exit, Failure};
use crate::flags::{Changes, FightName, Parameters, Solver};
use crate::terminal::{self, ProgressLine};
use crate::{chance, outlook, output, plot};

/// How many steps people see at each end of a long plan.
const STEPS_SHOWN: usize = 16;

const EXAMPLES: &str = "\
Examples:
  duelist solve boss.fight boss_health=500
  duelist solve knight --goal 'maximize hp within 12 turns'
  duelist solve dragon Hd=1e9 Hk=1e9 Ak=4e8 D=1
  duelist solve rotation health=1e18 --explain
  duelist solve potions H=20 K=30 --exact --policy potions.csv";

/// Find the best way to play a fight
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    solver: Solver,
    /// Give the argument for the answer, in the fight's own names
    #[arg(long)]
    explain: bool,
    /// Give the value alone, without the policy, the lengths or the comparison with the best play
    #[arg(long)]
    brief: bool,
    /// In a fight with chance, write the action for every state to this file
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["brief", "luck"])]
    policy: Option<PathBuf>,
    /// Draw the variables over the fight, the reports, or a map of the policy
    #[arg(long, value_name = "FILE.svg|.png", conflicts_with = "brief")]
    plot: Option<PathBuf>,
    /// Map the policy over these variables: across, up, and one for the panels
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', requires = "plot")]
    axes: Vec<String>,
    /// Print a long plan whole
    #[arg(long)]
    whole: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    arguments.plot.as_deref().map_or(Ok(()), plot::check)?;
    let fight = Fight::open(&arguments.name.fight)?;
    let setup = arguments.parameters.setup(&arguments.changes);
    let progress = ProgressLine::default();
    let cancel = terminal::cancel_on_interrupt();
    let answer =
        fight.solve(&setup, &progress.watch(arguments.solver.options(cancel.clone()).brief(arguments.brief)))?;
    drop(progress);
    if arguments.solver.verbose {
        answer.log.iter().for_each(|line| terminal::tell(line));
    }
    terminal::warn(&answer.warnings);
    match (&arguments.policy, &answer.policy) {
        (Some(path), Some(policy)) => chance::save_policy(policy, path, &cancel)?,
        (Some(_), None) if answer.status == Status::Solved => {
            return Err(Failure::bad_input(
                "a fight without chance has a plan, not a policy; add `--engine chance` to get one",
            ));
        }
        (Some(path), None) => {
            terminal::tell(&format!("warning: there is no policy, so {} is not written", path.display()))
        }
        (None, _) => {}
    }
    // Neither failed output nor a failed picture loses the other.
    let printed = print(&answer, arguments);
    if let Some(path) = &arguments.plot {
        let options = arguments.solver.options(cancel.clone());
        let picture = match &answer.policy {
            Some(policy) if !arguments.axes.is_empty() => {
                let title = format!("{}\n{answer}", duelist_chart::title(&fight, &setup));
                Ok(Picture::of_policy(&title, policy, &arguments.axes, &cancel)
                    .map_err(|why| plot::refusal(path, &why))?)
            }
            _ => Picture::of_answer((&fight, &setup, &options), &answer, &cancel),
        };
        plot::save(path, picture)?;
    }
    printed?;
    Ok(if answer.status == Status::Stopped { Exit::Stopped } else { Exit::Answer })
}

fn print(answer: &Answer, arguments: &Arguments) -> Result<(), Failure> {
    let mut out = output::open();
    if arguments.json {
        output::json(&mut out, &duelist_json::answer(answer, arguments.explain))?;
    } else {
        write_for_people(&mut out, answer, arguments)?;
    }
    Ok(out.flush()?)
}

fn write_for_people(out: &mut impl Write, answer: &Answer, arguments: &Arguments) -> io::Result<()> {
    output::headline(out, answer)?;
    if let Some(plan) = &answer.plan {
        write_plan_of(out, "Plan", plan, arguments.whole)?;
    }
    if let Some(comparison) = &answer.comparison {
        writeln!(out, "{comparison}")?;
        if let Some(plan) = comparison.best.plan.as_ref().filter(|_| comparison.best.value != answer.value) {
            write_plan_of(out, "Its plan", plan, arguments.whole)?;
        }
    }
    answer.mixes.iter().try_for_each(|mixes| writeln!(out, "At first: {mixes}"))?;
    answer.hint.iter().try_for_each(|hint| writeln!(out, "{hint}"))?;
    answer.rules_of_thumb.iter().try_for_each(|rules| chance::write_rules(out, "Rules", rules))?;
    answer.enemy_rules_of_thumb.iter().try_for_each(|rules| chance::write_rules(out, "The enemy's rules", rules))?;
    let write_outlook = if answer.engine == Engine::Chance { outlook::write } else { outlook::write_reports };
    answer.outlook.iter().try_for_each(|outlook| write_outlook(out, outlook))?;
    if arguments.explain {
        writeln!(out, "\nWhy:")?;
        answer.explanation.iter().try_for_each(|sentence| writeln!(out, "- {sentence}"))?;
    }
    match &answer.table {
        Some(table) if table.left_out == 0 && table.rows.len() > 1 => output::table(out, table, "end"),
        _ => Ok(()),
    }
}

pub(crate) fn write_plan(out: &mut impl Write, label: &str, plan: &Plan) -> io::Result<()> {
    write_plan_of(out, label, plan, false)
}

fn write_plan_of(out: &mut impl Write, label: &str, plan: &Plan, is_whole: bool) -> io::Result<()> {
    let abridged = plan.abridged(STEPS_SHOWN).filter(|_| !is_whole);
    match abridged.clone().unwrap_or_else(|| plan.to_string()) {
        text if text.is_empty() => writeln!(out, "{label}: the fight ends before any action.")?,
        text if text.contains('\n') => writeln!(out, "{label}:\n  {}", text.replace('\n', "\n  "))?,
        text => writeln!(out, "{label}: {text}")?,
    }
    if abridged.is_some() {
        writeln!(out, "`solve --whole` prints the whole plan.")?;
    }
    Ok(())
}
