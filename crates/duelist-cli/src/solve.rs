//! `solve`: the best value, and how to get it.

use std::io::{self, BufWriter, Write};

use duelist::{Answer, Fight, Setup};
use serde::Serialize;

use crate::exit::{Exit, Failure};

/// How many steps people see at each end of a long plan.
const STEPS_SHOWN: usize = 8;

/// Find the best way to play a fight
#[derive(clap::Args)]
#[command(after_help = "Example:\n  duelist solve dragon Hd=1e9 Hk=1e9 Ak=4e8 D=1")]
pub(crate) struct Arguments {
    /// The name of a bundled fight
    fight: String,
    /// Parameters that differ from the fight's defaults
    #[arg(value_name = "NAME=VALUE")]
    parameters: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<String>,
    engine: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let fight = Fight::bundled(&arguments.fight)?;
    let mut setup = Setup::default();
    for parameter in &arguments.parameters {
        let Some((name, value)) = parameter.split_once('=') else {
            return Err(Failure::bad_input(format!("expected NAME=VALUE, found {parameter:?}")));
        };
        setup = setup.parameter(name.trim(), value);
    }
    let answer = fight.solve(&setup)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.json {
        let report = Report {
            status: answer.status.name(),
            value: answer.value.as_ref().map(ToString::to_string),
            plan: answer.plan.as_ref().map(ToString::to_string),
            engine: answer.engine.name(),
            reason: answer.reason.as_deref(),
        };
        serde_json::to_writer(&mut out, &report).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        write_for_people(&mut out, &answer)?;
    }
    out.flush()?;
    Ok(Exit::Answer)
}

fn write_for_people(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    writeln!(out, "{answer}")?;
    let Some(plan) = &answer.plan else { return Ok(()) };
    let abridged = plan.abridged(STEPS_SHOWN);
    let text = abridged.clone().unwrap_or_else(|| plan.to_string());
    if text.contains('\n') {
        writeln!(out, "Plan:\n  {}", text.replace('\n', "\n  "))?;
    } else {
        writeln!(out, "Plan: {text}")?;
    }
    if abridged.is_some() {
        writeln!(out, "Add --json for the whole plan.")?;
    }
    Ok(())
}
