//! `check`: errors, warnings, and what was proved about the rules.

use std::io::{self, Write};

use duelist::{Cancel, Check, Diagnostic, Fight};
use serde_json::{Value, json};

use crate::exit::{Exit, Failure};
use crate::flags::{Changes, FightName, Limits, Parameters};
use crate::{output, terminal};

/// Find a fight's errors and warnings, and say what can be proved about its rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  duelist check boss.fight")]
pub(crate) struct Arguments {
    #[command(flatten)]
    name: FightName,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    limits: Limits,
    /// Print one JSON object, also when there are errors
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Exit, Failure> {
    let setup = arguments.parameters.setup(&arguments.changes);
    // Half a check is of no use, so Ctrl-C is left to end the process.
    let options = arguments.limits.options(Cancel::default());
    let checked = Fight::open(&arguments.name.fight).and_then(|fight| fight.check(&setup, &options));
    let mut out = output::open();
    if let Ok(check) = &checked {
        terminal::warn(&check.warnings);
    }
    match (&checked, arguments.json) {
        (Ok(check), true) => output::json(&mut out, &report(&[], &check.warnings, &check.findings))?,
        (Err(error), true) => output::json(&mut out, &report(error.diagnostics(), &[], &[]))?,
        (Ok(check), false) => write_for_people(&mut out, check)?,
        (Err(_), false) => {}
    }
    out.flush()?;
    checked?;
    Ok(Exit::Answer)
}

fn write_for_people(out: &mut impl Write, check: &Check) -> io::Result<()> {
    match check.warnings.len() {
        0 => output::headline(out, "No errors or warnings.")?,
        1 => output::headline(out, "No errors, and 1 warning.")?,
        count => output::headline(out, format!("No errors, and {count} warnings."))?,
    }
    if check.has_enemy {
        writeln!(out, "The enemy chooses too, so the fight is solved state by state, with no proofs about its rules.")?;
    } else if check.has_chance {
        writeln!(out, "The fight draws by chance, so it is solved state by state, with no proofs about its rules.")?;
    } else if !check.findings.is_empty() {
        writeln!(out, "Proved from the rules:")?;
    }
    check.findings.iter().try_for_each(|finding| writeln!(out, "  {finding}"))
}

fn report(errors: &[Diagnostic], warnings: &[Diagnostic], findings: &[String]) -> Value {
    let list = |diagnostics: &[Diagnostic]| diagnostics.iter().map(duelist_json::diagnostic).collect::<Value>();
    json!({ "errors": list(errors), "warnings": list(warnings), "findings": findings })
}
