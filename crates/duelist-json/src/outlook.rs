//! The figures that have no proved bounds: how play goes, the reports, and what sampled fights give.

#![expect(missing_docs, reason = "the fields are those of the library's types, and docs/commands.md lists them")]

use serde::{Serialize, Serializer};

/// To ten digits, past which these figures are noise.
pub fn figure(figure: f64) -> String {
    let rounded: f64 = format!("{figure:.9e}").parse().unwrap_or(figure);
    if rounded != 0.0 && rounded.abs() < 1e-6 { format!("{rounded:e}") } else { rounded.to_string() }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Outlook {
    win: String,
    draw: String,
    loss: String,
    endless: String,
    mean_turns: Option<String>,
    samples: Option<String>,
    lengths: Vec<Length>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Length {
    turns: String,
    win: String,
    draw: String,
    loss: String,
}

impl Outlook {
    pub fn of(outlook: &duelist::Outlook) -> Outlook {
        let length = |it: &duelist::Length| Length {
            turns: it.turns.to_string(),
            win: figure(it.win),
            draw: figure(it.draw),
            loss: figure(it.loss),
        };
        Outlook {
            win: figure(outlook.win),
            draw: figure(outlook.draw),
            loss: figure(outlook.loss),
            endless: figure(outlook.endless),
            mean_turns: outlook.mean_turns.map(figure),
            samples: outlook.samples.map(|fights| fights.to_string()),
            lengths: outlook.lengths.iter().map(length).collect(),
        }
    }
}

/// An object, in the order declared.
pub struct Reports(Vec<(String, Report)>);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Report {
    mean: Option<String>,
    mean_if_won: Option<String>,
    distribution: Vec<Bar>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Bar {
    value: String,
    chance: String,
    chance_and_won: String,
}

impl Reports {
    pub fn of(outlook: &duelist::Outlook) -> Option<Reports> {
        let bar = |it: &duelist::Bar| Bar {
            value: it.value.to_string(),
            chance: figure(it.chance),
            chance_and_won: figure(it.chance_and_won),
        };
        let report = |it: &duelist::Report| {
            let distribution = it.distribution.iter().map(bar).collect();
            (
                it.name.clone(),
                Report { mean: it.mean.map(figure), mean_if_won: it.mean_if_won.map(figure), distribution },
            )
        };
        (!outlook.reports.is_empty()).then(|| Reports(outlook.reports.iter().map(report).collect()))
    }
}

impl Serialize for Reports {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, report)| (name, report)))
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Estimate {
    value: String,
    standard_error: String,
    fights: String,
}

impl Estimate {
    pub fn of(it: duelist::Estimate) -> Estimate {
        Estimate { value: figure(it.value), standard_error: figure(it.standard_error), fights: it.fights.to_string() }
    }
}

/// One way to play, as `simulate --json` prints it.
#[derive(Serialize)]
pub struct Simulation {
    strategy: Option<String>,
    value: Option<String>,
    standard_error: Option<String>,
    fights: String,
    difference: Option<Estimate>,
    rules_of_thumb: Option<Vec<String>>,
    reason: Option<String>,
    outlook: Outlook,
    reports: Option<Reports>,
}

impl Simulation {
    pub fn of(it: &duelist::Simulation) -> Simulation {
        Simulation {
            strategy: it.strategy.clone(),
            value: it.estimate.map(|it| figure(it.value)),
            standard_error: it.estimate.map(|it| figure(it.standard_error)),
            fights: it.fights.to_string(),
            difference: it.difference.map(Estimate::of),
            rules_of_thumb: Some(it.rules_of_thumb.clone()).filter(|lines| !lines.is_empty()),
            reason: it.reason.clone(),
            outlook: Outlook::of(&it.outlook),
            reports: Reports::of(&it.outlook),
        }
    }
}
