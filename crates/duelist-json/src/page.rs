//! What the playground and its solver say to each other. `web/src/generated.ts` is made from these.

#![expect(missing_docs, reason = "a field has a comment where its name is not enough")]

use serde::{Deserialize, Serialize};

use crate::{Answer, Message, Mixes, Move, Request, Worth};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub name: String,
    pub rules: String,
    /// For advice: the plan so far.
    pub after: Option<String>,
    /// For advice: what happened is told from this action of the plan on, counted from 0, or else from the start.
    pub since: Option<usize>,
    /// For advice: what the last advice on this fight said, if there was any.
    pub by_policy: Option<bool>,
    #[cfg_attr(test, ts(type = "Partial<Request>"))]
    pub request: Request,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Problem {
    #[serde(flatten)]
    pub message: Message,
    /// Where it is in the rules, in UTF-16 units, if it is there.
    pub place: Option<(usize, usize)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Example {
    pub name: String,
    pub summary: String,
    pub rules: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Parameter {
    pub name: String,
    pub description: String,
    pub value: String,
    /// For a value of an enum, all the values.
    pub choices: Option<Vec<String>>,
}

/// A word for the editor to offer or explain.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Word {
    pub name: String,
    pub kind: &'static str,
    pub form: String,
    pub help: String,
}

/// What is known of a fight before it is solved.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Outline {
    pub parameters: Vec<Parameter>,
    pub strategies: Vec<String>,
    /// The enemy's strategies, if it has actions.
    pub enemies: Option<Vec<String>>,
    /// What keeps it from being solved.
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Solution {
    #[serde(flatten)]
    pub answer: Answer,
    pub sentence: String,
    pub short_plan: Option<String>,
    pub comparison: Option<String>,
    pub thumb_cost: Option<String>,
    pub enemy_thumb_cost: Option<String>,
    /// Without one, an ending is no win or loss.
    pub has_win_line: bool,
    /// The reports that are conditions.
    pub conditions: Vec<String>,
    pub warnings: Vec<Problem>,
    pub course: Option<Course>,
    pub policy: Option<PolicyMap>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Course {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    pub sampled: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Row {
    pub turn: String,
    #[cfg_attr(test, ts(type = "(string | boolean)[]"))]
    pub values: Vec<serde_json::Value>,
    pub action: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct PolicyMap {
    pub axes: Vec<Bins>,
    pub actions: Vec<String>,
    pub panels: Vec<Panel>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Bins {
    pub name: String,
    pub low: f64,
    pub step: f64,
    pub size: f64,
    pub count: usize,
    /// For an enum, what each value is called.
    pub labels: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Panel {
    pub heading: String,
    /// The last axis varies fastest.
    pub cells: Vec<Option<usize>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    #[cfg_attr(test, ts(type = r#""won" | "lost" | "drawn" | "unfinished" | "illegal" | "stopped""#))]
    pub ending: &'static str,
    pub sentence: String,
    pub turns: String,
    pub state: Vec<(String, String)>,
    pub counters: Vec<Counter>,
    /// What each goal measures, by rank.
    pub goals: Vec<String>,
    /// Whether the game is so large that the worker keeps its policy.
    pub by_policy: bool,
    /// If it is the enemy who chooses here. There are then no moves.
    pub reply: Option<Reply>,
    pub moves: Vec<Move>,
    /// Where both sides pick at once.
    pub payoffs: Option<Payoffs>,
    pub happened: Vec<Event>,
}

/// The enemy's move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Reply {
    pub action: String,
    /// Whether it is proved to be its best.
    pub best: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Counter {
    #[cfg_attr(test, ts(type = r#""charges" | "cooldown" | "recharge""#))]
    pub kind: String,
    pub action: String,
    pub value: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Payoffs {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub worths: Vec<Vec<Worth>>,
    pub mixes: Option<Mixes>,
}

/// A `text` is as the rules have it. `More` stands for all that are left out.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Event {
    Turn { number: String },
    Action { name: String },
    Draw { text: String, result: String },
    Change { text: String, variable: String, from: String, to: String },
    More,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Progress {
    pub states: u64,
    pub best: Option<String>,
    pub bound: Option<String>,
}

/// What a long call tells before it ends.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum News {
    Progress(Progress),
    Axes { axes: Vec<Vec<String>>, measure: String },
    Cell { index: u64, cell: Worth, sampled: bool },
}
