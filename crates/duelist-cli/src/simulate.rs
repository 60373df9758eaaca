//! `simulate`: seeded fights, and their means.

use std::io::{self, Write};
use std::path::PathBuf;

use duelist::{Fight, Simulation};
use duelist_chart::Picture;

use crate::exit::{Exit, Failure};
use crate::flags::{FightName, GoalAndState, Limits, Parameters};
use crate::terminal::{self, ProgressLine};
use crate::{outlook, output, plot};

const EXAMPLES: &str = "\
Examples:
  duelist simulate potions
  duelist simulate potions --strategy masher --strategy cautious --fights 1e6
  duelist simulate party --report 'down=count(party[i].hp == 0 for i in 1..len(party))'";

/// Play many fights with seeded dice, and estimate how they go
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    #[command(flatten)]
    parameters: Parameters,
    /// Play by this strategy; several are compared on the same dice [default: the best play that is found]
    #[arg(long, value_name = "NAME")]
    strategy: Vec<String>,
    /// How many fights
    #[arg(long, value_name = "N", default_value = "100000", value_parser = count, allow_negative_numbers = true)]
    fights: u64,
    /// Throw the dice from this seed
    #[arg(long, value_name = "S", default_value = "0", allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    start: GoalAndState,
    #[command(flatten)]
    limits: Limits,
    /// Draw the reports of the first way to play
    #[arg(long, value_name = "FILE.svg|.png")]
    plot: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn count(text: &str) -> Result<u64, String> {
    let count = text.parse::<duelist::Number>().ok().and_then(|number| u64::try_from(number.to_i128()?).ok());
    count.filter(|count| (1..=10u64.pow(15)).contains(count)).ok_or("expected a whole number from 1 to 1e15".into())
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    arguments.plot.as_deref().map_or(Ok(()), plot::check)?;
    let (fight, setup) = (Fight::open(&arguments.name.fight)?, arguments.parameters.added_to(arguments.start.setup()));
    let progress = ProgressLine::default();
    let options =
        arguments.limits.options(terminal::cancel_on_interrupt()).seed(arguments.seed).fights(arguments.fights);
    let strategies: Vec<_> = arguments.strategy.iter().map(String::as_str).collect();
    let ways = fight.simulate(&setup, &strategies, &progress.watch(options))?;
    drop(progress);
    terminal::warn(&ways[0].warnings);
    let mut out = output::open();
    let printed = match arguments.json {
        true => output::json(&mut out, &duelist_json::simulations(&ways)),
        false => write_for_people(&mut out, &ways),
    };
    let printed = printed.and_then(|()| out.flush());
    if let Some(path) = &arguments.plot {
        let title = format!("{}\n{}", duelist_chart::title(&fight, &setup), ways[0]);
        plot::save(path, Picture::of_reports(&title, &ways[0].outlook))?;
    }
    printed?;
    Ok(if ways[0].reason.is_some() { Exit::Stopped } else { Exit::Answer })
}

fn write_for_people(out: &mut impl Write, ways: &[Simulation]) -> io::Result<()> {
    for (position, way) in ways.iter().enumerate() {
        if position > 0 {
            writeln!(out)?;
        }
        output::headline(out, way)?;
        if let Some((difference, first)) = way.difference.zip(ways[0].strategy.as_ref()) {
            writeln!(out, "On the same dice, its value differs from that of `{first}` by {difference}.")?;
        }
        if !way.rules_of_thumb.is_empty() {
            writeln!(out, "\nIt plays the first line that applies:\n  {}", way.rules_of_thumb.join("\n  "))?;
        }
        if way.fights > 0 {
            outlook::write(out, &way.outlook)?;
        }
    }
    Ok(())
}
