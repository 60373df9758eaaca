//! `find`: the least or greatest value of a parameter for which a condition holds.

use std::io::{self, Write};

use duelist::{End, Fight, Found, Question};

use crate::exit::{Exit, Failure};
use crate::flags::{self, Changes, FightName, Solver};
use crate::output;
use crate::solve::write_plan;
use crate::terminal::{self, ProgressLine};

const EXAMPLES: &str = "\
Examples:
  duelist find dragon least Ak=1..1e12 --such-that 'not wins'
  duelist find knight least attack=1..200 --such-that 'value <= 10'
  duelist find potions greatest K=1..1e18 P=3 --such-that 'value >= 0.75'";

/// Find the least or greatest value of a parameter for which a condition holds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    /// Which of the values that meet the condition
    #[arg(value_parser = ["least", "greatest"])]
    end: String,
    /// One parameter with a range, A..B or A..B:STEP, and any others with a value
    #[arg(value_name = "NAME=RANGE", value_parser = flags::assignment, required = true)]
    parameters: Vec<(String, String)>,
    /// A condition on `value`, `wins` and the parameters
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    such_that: String,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    solver: Solver,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let (fight, mut setup) = (Fight::open(&arguments.name.fight)?, arguments.changes.setup());
    let [(name, range)] = <[_; 1]>::try_from(flags::ranges(&arguments.parameters, &mut setup)?).map_err(|ranges| {
        Failure::bad_input(format!(
            "`find` needs one parameter with a range such as attack=1..100, not {}",
            ranges.len()
        ))
    })?;
    let end = if arguments.end == "least" { End::Least } else { End::Greatest };
    let progress = ProgressLine::default();
    let options = progress.watch(arguments.solver.options(terminal::cancel_on_interrupt()).brief(true));
    let found = fight.find(&setup, &Question::new(end, &name, range, &arguments.such_that), &options)?;
    drop(progress);
    if arguments.solver.verbose {
        found.found.iter().flat_map(|side| &side.answer.log).for_each(|line| terminal::tell(line));
    }
    terminal::warn(&found.warnings);
    let mut out = output::open();
    if arguments.json {
        output::json(&mut out, &duelist_json::found(&found))?;
    } else {
        write_for_people(&mut out, &name, &found)?;
    }
    out.flush()?;
    Ok(match found.found {
        Some(_) => Exit::Answer,
        None if found.is_stopped => Exit::Stopped,
        None => Exit::No,
    })
}

fn write_for_people(out: &mut impl Write, name: &str, found: &Found) -> io::Result<()> {
    output::headline(out, found)?;
    let mut sides: Vec<_> = found.found.iter().chain(&found.beside).collect();
    sides.sort_by_key(|side| &side.value);
    let rows: Vec<_> = sides
        .iter()
        .map(|side| [format!("  {name} = {}:", duelist_json::decimal(&side.value)), side.answer.to_string()])
        .collect();
    output::columns(out, &rows)?;
    found.found.iter().flat_map(|side| &side.answer.plan).try_for_each(|plan| write_plan(out, "Plan", plan))?;
    writeln!(out, "{}", found.method)
}
