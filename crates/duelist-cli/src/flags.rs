//! The arguments that commands share.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use duelist::{Cancel, Engine, Luck, Options, Precision, Range, Setup};

use crate::exit::Failure;

/// The process needs about this much before it solves anything.
const LEAST_MEMORY: f64 = (16 << 20) as f64;

/// Which fight.
#[derive(clap::Args)]
pub(crate) struct FightName {
    /// A file, or the name of a bundled fight
    #[arg(value_name = "FIGHT")]
    pub(crate) fight: PathBuf,
}

/// A single value for some parameters.
#[derive(clap::Args)]
pub(crate) struct Parameters {
    /// Parameters that differ from the fight's defaults: Hk=1e9, crit=0.25, cost=[3,2,1], cost=@FILE
    #[arg(value_name = "NAME=VALUE", value_parser = assignment)]
    parameters: Vec<(String, String)>,
}

/// What else differs from the fight as it is written.
#[derive(clap::Args)]
pub(crate) struct Changes {
    #[command(flatten)]
    start: GoalAndState,
    /// Play by one of the fight's strategies
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
}

/// Those changes that leave the player free.
#[derive(clap::Args)]
pub(crate) struct GoalAndState {
    /// Replace the goal: "maximize hp within 10 turns"
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// Start a variable elsewhere; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    state: Vec<(String, String)>,
    /// Start at the player's choice, without running `before`
    #[arg(long)]
    at_choice: bool,
    /// How the enemy plays: best, random, or one of the fight's enemy strategies [default: best]
    #[arg(long, value_name = "NAME")]
    enemy: Option<String>,
    /// Tell how a number or condition stands when the fight ends: 'close=hp < 5'; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    report: Vec<(String, String)>,
}

/// What a command may use.
#[derive(clap::Args)]
pub(crate) struct Limits {
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), allow_negative_numbers = true)]
    threads: Option<u16>,
    /// Stop after this long; 0 for never
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// Stop rather than use more memory: 500M, 1.5G
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = bytes, allow_negative_numbers = true)]
    memory_limit: usize,
}

/// How to solve.
#[derive(clap::Args)]
pub(crate) struct Solver {
    /// Use this engine and no other
    #[arg(long, default_value = "auto", value_parser = engine_names())]
    engine: String,
    /// Give a fraction, never a decimal
    #[arg(long)]
    pub(crate) exact: bool,
    /// Take a decimal as solved once its bounds differ by at most this part of it
    #[arg(long, value_name = "P", default_value = "1e-9", value_parser = precision, allow_negative_numbers = true)]
    precision: Precision,
    /// Let every draw go for, or against, the player
    #[arg(long, value_parser = ["best", "worst"])]
    luck: Option<String>,
    #[command(flatten)]
    pub(crate) limits: Limits,
    /// Say on standard error why each engine was chosen or declined
    #[arg(long, short)]
    pub(crate) verbose: bool,
}

fn precision(text: &str) -> Result<Precision, String> {
    text.parse().map_err(|error: duelist::Error| error.diagnostics()[0].message().into())
}

impl Parameters {
    pub(crate) fn setup(&self, changes: &Changes) -> Setup {
        self.added_to(changes.setup())
    }

    pub(crate) fn added_to(&self, setup: Setup) -> Setup {
        self.parameters.iter().fold(setup, |setup, (name, value)| setup.parameter(name, value))
    }
}

impl Changes {
    pub(crate) fn setup(&self) -> Setup {
        self.strategy.iter().fold(self.start.setup(), |setup, name| setup.strategy(name))
    }
}

impl GoalAndState {
    pub(crate) fn setup(&self) -> Setup {
        let setup = self.state.iter().fold(Setup::default(), |setup, (name, value)| setup.state(name, value));
        let setup =
            self.report.iter().fold(setup.at_choice(self.at_choice), |setup, (name, value)| setup.report(name, value));
        let setup = self.enemy.iter().fold(setup, |setup, name| setup.enemy(name));
        self.goal.iter().fold(setup, |setup, goal| setup.goal(goal))
    }
}

impl Limits {
    pub(crate) fn time(&self) -> Option<Duration> {
        limit(self.time_limit)
    }

    pub(crate) fn options(&self, cancel: Cancel) -> Options {
        let options = Options::default().cancel(cancel).time_limit(self.time()).memory_limit(self.memory_limit);
        self.threads.into_iter().map(usize::from).fold(options, Options::threads)
    }
}

impl Solver {
    pub(crate) fn options(&self, cancel: Cancel) -> Options {
        let options = self.limits.options(cancel).exact(self.exact).precision(self.precision);
        let luck = self.luck.iter().map(|luck| if luck == "best" { Luck::Best } else { Luck::Worst });
        let options = luck.fold(options, Options::luck);
        Engine::ALL.iter().copied().filter(|engine| engine.name() == self.engine).fold(options, Options::engine)
    }
}

/// Gives the setup each single value, and returns the parameters that have a range or a list.
pub(crate) fn ranges(assignments: &[(String, String)], setup: &mut Setup) -> Result<Vec<(String, Range)>, Failure> {
    let mut ranges = Vec::new();
    for (name, text) in assignments {
        match range(name, text)? {
            range if range.count() > 1 || text.contains("..") => ranges.push((name.clone(), range)),
            _ => *setup = std::mem::take(setup).parameter(name, text),
        }
    }
    Ok(ranges)
}

pub(crate) fn range(name: &str, text: &str) -> Result<Range, Failure> {
    let placed = |error: duelist::Error| error.to_string().replacen("error: ", &format!("in `{name}={text}`: "), 1);
    text.parse().map_err(|error| Failure::bad_input(placed(error)))
}

fn engine_names() -> PossibleValuesParser {
    PossibleValuesParser::new(["auto"].into_iter().chain(Engine::ALL.iter().map(|engine| engine.name())))
}

pub(crate) fn assignment(text: &str) -> Result<(String, String), String> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.into(), value.strip_prefix('@').map_or_else(|| Ok(value.into()), list_in)?))
        }
        _ => Err("expected NAME=VALUE as one word, such as hp=30; put a value with spaces in quotes".into()),
    }
}

fn list_in(path: &str) -> Result<String, String> {
    let file = File::open(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    duelist::read_list(path, file).map_err(|error| error.diagnostics()[0].message().into())
}

/// A time of 0 is no limit.
pub(crate) fn limit(time: Duration) -> Option<Duration> {
    Some(time).filter(|time| !time.is_zero())
}

pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse::<f64>().ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds such as 10 or 0.5, or 0 for no limit")?;
    // Only 0 itself means no limit.
    let least = Duration::from_nanos((seconds > 0.0).into());
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(least))
}

fn bytes(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let power = match &text[number.len()..] {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(1),
        "m" | "mb" | "mib" => Some(2),
        "g" | "gb" | "gib" => Some(3),
        "t" | "tb" | "tib" => Some(4),
        _ => None,
    };
    match number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024f64.powi(power)) {
        Some(bytes) if bytes >= LEAST_MEMORY => Ok(bytes as usize),
        Some(_) => Err("the least is 16M; a size without a unit is in bytes".into()),
        None => Err("expected a size such as 500M or 1.5G".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_in_powers_of_1024() {
        for (text, size) in [("16M", 16 << 20), ("1.5G", 3 << 29), ("500 MiB", 500 << 20), ("2e7", 20_000_000)] {
            assert_eq!(bytes(text), Ok(size));
        }
        assert!(["", "G", "4", "-1G", "4X", "1,5G", "nan"].iter().all(|text| bytes(text).is_err()));
    }
}
