//! What the playground and its solver say to each other. `web/src/generated.ts` is made from these.

#![expect(missing_docs, reason = "a field has a comment where its name is not enough")]

use serde::{Deserialize, Serialize};

use crate::{Answer, Message, Move, Request, Worth};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Call {
    pub name: String,
    pub rules: String,
    /// For advice: the plan so far.
    pub after: Option<String>,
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
}

/// What is known of a fight before it is solved.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Outline {
    pub parameters: Vec<Parameter>,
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
    pub thumb_cost: Option<String>,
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
pub struct Advice {
    #[cfg_attr(test, ts(type = r#""won" | "lost" | "unfinished" | "illegal" | "stopped""#))]
    pub ending: &'static str,
    pub sentence: String,
    pub turns: String,
    pub state: Vec<(String, String)>,
    pub measure: String,
    pub moves: Vec<Move>,
    /// What has changed since the last move was picked.
    pub happened: Vec<Change>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Change {
    /// The assignment as the rules have it.
    pub cause: String,
    pub variable: String,
    pub from: String,
    pub to: String,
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
    Cell { index: u64, cell: Worth },
}
