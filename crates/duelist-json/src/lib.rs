//! The JSON forms that the command line, the Python package and the playground share. It is not meant for other
//! programs. Numbers are strings, because they pass 2^53, and a field with nothing to hold is absent.

mod outlook;
pub mod page;
mod request;
mod results;
#[cfg(test)]
mod typescript;

use duelist::{Advice, Diagnostic, Found, Number, Reading, Replay, Side};
pub use outlook::{Estimate, Outlook, Report, Reports, Simulation, figure};
pub use request::Request;
pub use results::{Answer, Message, Mixes, Move, Worth};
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

/// `status`, `value`, `lower` and `upper`, and any `estimate` and means of `reports`.
pub fn worth(worth: &duelist::Worth) -> Value {
    let reports =
        worth.reports().next().map(|_| worth.reports().map(|(name, mean)| (name, figure(mean))).collect::<Value>());
    joined(written(Worth::of(worth)), written(json!({ "reports": reports })))
}

/// What `simulate --json` prints: the first way to play, and with several, all of them as `strategies`.
pub fn simulations(ways: &[duelist::Simulation]) -> Value {
    let all: Vec<_> = ways.iter().map(Simulation::of).collect();
    joined(written(all.first()), written(json!({ "strategies": (all.len() > 1).then_some(&all) })))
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
    let payoffs = advice.payoffs.as_ref().map(|it| {
        let values: Vec<Vec<_>> = it.worths.iter().map(|row| row.iter().map(Worth::of).collect()).collect();
        json!({ "rows": it.rows, "columns": it.columns, "values": values })
    });
    let mixes = advice.payoffs.as_ref().and_then(|it| it.mixes.as_ref()).map(Mixes::of);
    let side = advice.is_enemy.then_some("enemy");
    joined(
        replay(&advice.position),
        written(json!({ "moves": moves, "side": side, "payoffs": payoffs, "mixes": mixes })),
    )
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
