//! The JSON forms that the command line, the Python package and the playground share. It is not meant for other
//! programs. Numbers are strings, because they pass 2^53, and a field with nothing to hold is absent.

pub mod page;
mod request;
mod results;
#[cfg(test)]
mod typescript;

use duelist::{Advice, Diagnostic, Found, Number, Reading, Replay, Side};
pub use request::Request;
pub use results::{Answer, Message, Move, Worth};
use serde::Serialize;
use serde_json::{Value, json};

/// As JSON, without the fields that are null.
pub fn written(shape: impl Serialize) -> Value {
    fn prune(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(prune);
            }
            Value::Array(entries) => entries.iter_mut().for_each(prune),
            _ => {}
        }
    }
    let mut value = json!(shape);
    prune(&mut value);
    value
}

/// The fields of the first object, and then those of the second.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut first, second) {
        fields.extend(more);
    }
    first
}

/// `status`, `value`, `lower` and `upper`.
pub fn worth(worth: &duelist::Worth) -> Value {
    written(Worth::of(worth))
}

/// What `solve --json` prints.
pub fn answer(answer: &duelist::Answer, explains: bool) -> Value {
    written(Answer::of(answer, explains))
}

/// What `replay --json` prints.
pub fn replay(replay: &Replay) -> Value {
    written(json!({
        "ending": replay.ending.name(),
        "value": replay.value.as_ref().map(Number::to_string),
        "turns": replay.turns.to_string(),
        "state": replay.state.iter().map(|(name, value)| (name.as_str(), reading(value))).collect::<Value>(),
        "reason": replay.reason,
    }))
}

/// A variable's value.
pub fn reading(value: &Reading) -> Value {
    match value {
        Reading::Truth(truth) => (*truth).into(),
        Reading::List(entries) => entries.iter().map(reading).collect(),
        Reading::Record(fields) => fields.iter().map(|(name, value)| (name.clone(), reading(value))).collect(),
        other => other.to_string().into(),
    }
}

/// What `advise --json` prints.
pub fn advice(advice: &Advice) -> Value {
    let moves: Vec<_> = advice.moves.iter().map(Move::of).collect();
    joined(replay(&advice.position), json!({ "moves": written(moves) }))
}

/// What `find --json` prints.
pub fn found(found: &Found) -> Value {
    let lead = json!({ "found": found.found.as_ref().map(|side| decimal(&side.value)) });
    let outcome = match &found.found {
        Some(side) => answer(&side.answer, false),
        None => written(json!({ "status": found.is_stopped.then_some("stopped"), "reason": found.to_string() })),
    };
    let side = |side: &Side| joined(json!({ "at": decimal(&side.value) }), answer(&side.answer, false));
    let rest = json!({ "beside": found.beside.as_ref().map(side), "bisected": found.is_bisected });
    joined(joined(lead, outcome), written(rest))
}

/// As a parameter is usually written: a decimal, if it has one.
pub fn decimal(number: &Number) -> String {
    number.decimal().unwrap_or_else(|| number.to_string())
}

/// An error or a warning, as `check --json` prints it.
pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    written(Message::of(diagnostic))
}

/// A parameter's value.
pub fn parameter(value: &duelist::Value) -> Value {
    match value {
        duelist::Value::Truth(truth) => (*truth).into(),
        duelist::Value::List(entries) => entries.iter().map(parameter).collect(),
        duelist::Value::Record(fields) => fields.iter().map(|(name, value)| (name.clone(), parameter(value))).collect(),
        other => other.to_string().into(),
    }
}
