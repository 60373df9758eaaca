//! The results that every program reports alike.

#![expect(missing_docs, reason = "the fields are those of the library's types, and docs/commands.md lists them")]

use duelist::{Diagnostic, Pick, Plan};
use serde::Serialize;

use crate::outlook::{Estimate, Outlook, Reports, figure};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Worth {
    #[cfg_attr(test, ts(type = r#""solved" | "unwinnable" | "unbounded" | "stopped" | "error""#))]
    pub status: &'static str,
    pub value: Option<String>,
    pub lower: Option<String>,
    pub upper: Option<String>,
    pub values: Option<Vec<String>>,
    pub estimate: Option<Estimate>,
}

impl Worth {
    /// Of a fight that could not be set up.
    pub const ERROR: Worth =
        Worth { status: "error", value: None, lower: None, upper: None, values: None, estimate: None };

    pub fn of(worth: &duelist::Worth) -> Worth {
        let [value, lower, upper] =
            [&worth.value, &worth.lower, &worth.upper].map(|number| number.as_ref().map(|it| worth.format(it)));
        let values = (!worth.values.is_empty()).then(|| worth.values.iter().map(|it| worth.format(it)).collect());
        Worth { status: worth.status.name(), value, lower, upper, values, estimate: worth.estimate.map(Estimate::of) }
    }
}

/// What `solve --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Answer {
    #[serde(flatten)]
    worth: Worth,
    plan: Option<String>,
    engine: &'static str,
    reason: Option<String>,
    explanation: Option<Vec<String>>,
    best: Option<Box<Answer>>,
    rules_of_thumb: Option<RulesOfThumb>,
    enemy_rules_of_thumb: Option<RulesOfThumb>,
    mixes: Option<Mixes>,
    hint: Option<String>,
    outlook: Option<Outlook>,
    #[cfg_attr(test, ts(type = "Record<string, Report>", optional))]
    reports: Option<Reports>,
}

/// For each side, the chance of each pick.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Mixes {
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    player: serde_json::Value,
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    enemy: serde_json::Value,
}

impl Mixes {
    pub fn of(mixes: &duelist::Mixes) -> Mixes {
        let [player, enemy] =
            [&mixes.player, &mixes.enemy].map(|mix| mix.iter().map(|it| (it.0.as_str(), figure(it.1))).collect());
        Mixes { player, enemy }
    }

    pub fn of_picks(picks: &[Pick]) -> Mixes {
        let side = |is_enemy| picks.iter().filter(move |it| it.is_enemy == is_enemy);
        let [player, enemy] = [false, true].map(|it| side(it).map(|pick| (pick.action, figure(pick.chance))).collect());
        Mixes { player, enemy }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct RulesOfThumb {
    lines: Vec<String>,
    exact: bool,
    given_up: String,
}

impl Answer {
    pub fn of(answer: &duelist::Answer, explains: bool) -> Answer {
        let rules_of_thumb = |it: &duelist::RulesOfThumb| RulesOfThumb {
            lines: it.lines.clone(),
            exact: it.is_exact,
            given_up: figure(it.given_up),
        };
        Answer {
            worth: Worth::of(&answer.into()),
            plan: answer.plan.as_ref().map(Plan::to_string),
            engine: answer.engine.name(),
            reason: answer.reason.clone(),
            explanation: explains.then(|| answer.explanation.clone()),
            best: answer.comparison.as_ref().map(|it| Box::new(Answer::of(&it.best, explains))),
            rules_of_thumb: answer.rules_of_thumb.as_ref().map(rules_of_thumb),
            enemy_rules_of_thumb: answer.enemy_rules_of_thumb.as_ref().map(rules_of_thumb),
            mixes: answer.mixes.as_ref().map(Mixes::of),
            hint: answer.hint.clone(),
            outlook: answer.outlook.as_ref().map(Outlook::of),
            reports: answer.outlook.as_ref().and_then(Reports::of),
        }
    }
}

/// One of the moves that `advise --json` prints.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Move {
    action: String,
    #[serde(flatten)]
    worth: Worth,
    best: bool,
    gives_up: Option<String>,
    plan: Option<String>,
}

impl Move {
    pub fn of(it: &duelist::Move) -> Move {
        Move {
            action: it.action.clone(),
            worth: Worth::of(&it.worth),
            best: it.is_best,
            gives_up: it.gives_up.as_ref().map(|gap| it.worth.format(gap)),
            plan: it.plan.as_ref().map(Plan::to_string),
        }
    }
}

/// An error or a warning, as `check --json` prints it.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Message {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub help: Option<String>,
}

impl Message {
    pub fn of(it: &Diagnostic) -> Message {
        let (file, help) = (it.file().map(String::from), it.help().map(String::from));
        Message { message: it.message().into(), file, line: it.line(), column: it.column(), help }
    }
}
