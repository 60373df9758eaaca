//! The JSON forms that the command line, the Python package and the playground share. It is not meant for other
//! programs. Numbers are strings, because they pass 2^53, and a field with nothing to hold is absent.

mod request;

use duelist::{Advice, Answer, Diagnostic, Found, Length, Move, Number, Outlook, Plan, Reading, Replay, Side, Worth};
pub use request::Request;
use serde_json::{Value, json};

/// An object of the fields that are not null.
pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// The fields of the first object, and then those of the second.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut first, second) {
        fields.extend(more);
    }
    first
}

/// `status`, `value`, `lower` and `upper`.
pub fn worth(worth: &Worth) -> Value {
    let text = |number: &Option<Number>| json!(number.as_ref().map(|number| worth.format(number)));
    let status = json!(worth.status.name());
    object([
        ("status", status),
        ("value", text(&worth.value)),
        ("lower", text(&worth.lower)),
        ("upper", text(&worth.upper)),
    ])
}

/// What `solve --json` prints.
pub fn answer(answer: &Answer, explains: bool) -> Value {
    let thumb = answer.rules_of_thumb.as_ref();
    let thumb = thumb.map(|it| json!({ "lines": it.lines, "exact": it.is_exact, "given_up": figure(it.given_up) }));
    let fields = [
        ("plan", json!(answer.plan.as_ref().map(Plan::to_string))),
        ("engine", json!(answer.engine.name())),
        ("reason", json!(answer.reason)),
        ("explanation", json!(explains.then_some(&answer.explanation))),
        ("best", answer.comparison.as_ref().map(|it| self::answer(&it.best, explains)).into()),
        ("rules_of_thumb", thumb.into()),
        ("outlook", answer.outlook.as_ref().map(outlook).into()),
    ];
    joined(worth(&Worth::from(answer)), object(fields))
}

fn outlook(outlook: &Outlook) -> Value {
    let length = |it: &Length| json!({ "turns": it.turns.to_string(), "win": figure(it.win), "loss": figure(it.loss) });
    object([
        ("win", json!(figure(outlook.win))),
        ("loss", json!(figure(outlook.loss))),
        ("endless", json!(figure(outlook.endless))),
        ("mean_turns", json!(outlook.mean_turns.map(figure))),
        ("samples", json!(outlook.samples.map(|fights| fights.to_string()))),
        ("lengths", outlook.lengths.iter().map(length).collect()),
    ])
}

/// To ten digits, past which these figures are noise.
fn figure(figure: f64) -> String {
    let rounded: f64 = format!("{figure:.9e}").parse().unwrap_or(figure);
    if rounded != 0.0 && rounded < 1e-6 { format!("{rounded:e}") } else { rounded.to_string() }
}

/// What `replay --json` prints.
pub fn replay(replay: &Replay) -> Value {
    object([
        ("ending", json!(replay.ending.name())),
        ("value", json!(replay.value.as_ref().map(Number::to_string))),
        ("turns", json!(replay.turns.to_string())),
        ("state", replay.state.iter().map(|(name, value)| (name.as_str(), reading(value))).collect()),
        ("reason", json!(replay.reason)),
    ])
}

/// A variable's value.
pub fn reading(value: &Reading) -> Value {
    match value {
        Reading::Truth(truth) => (*truth).into(),
        Reading::List(entries) => entries.iter().map(reading).collect(),
        number => number.to_string().into(),
    }
}

/// What `advise --json` prints.
pub fn advice(advice: &Advice) -> Value {
    let one = |it: &Move| {
        let fields = [
            ("best", json!(it.is_best)),
            ("gives_up", json!(it.gives_up.as_ref().map(|gap| it.worth.format(gap)))),
            ("plan", json!(it.plan.as_ref().map(Plan::to_string))),
        ];
        joined(joined(json!({ "action": it.action }), worth(&it.worth)), object(fields))
    };
    joined(replay(&advice.position), json!({ "moves": advice.moves.iter().map(one).collect::<Value>() }))
}

/// What `find --json` prints.
pub fn found(found: &Found) -> Value {
    let lead = json!({ "found": found.found.as_ref().map(|side| decimal(&side.value)) });
    let outcome = match &found.found {
        Some(side) => answer(&side.answer, false),
        None => {
            object([("status", json!(found.is_stopped.then_some("stopped"))), ("reason", json!(found.to_string()))])
        }
    };
    let side = |side: &Side| joined(json!({ "at": decimal(&side.value) }), answer(&side.answer, false));
    let rest = [("beside", found.beside.as_ref().map(side).into()), ("bisected", json!(found.is_bisected))];
    joined(joined(lead, outcome), object(rest))
}

/// As a parameter is usually written: a decimal, if it has one.
pub fn decimal(number: &Number) -> String {
    number.decimal().unwrap_or_else(|| number.to_string())
}

/// An error or a warning, as `check --json` prints it.
pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    object([
        ("message", json!(diagnostic.message())),
        ("file", json!(diagnostic.file())),
        ("line", json!(diagnostic.line())),
        ("column", json!(diagnostic.column())),
        ("help", json!(diagnostic.help())),
    ])
}

/// A parameter's value.
pub fn parameter(value: &duelist::Value) -> Value {
    match value {
        duelist::Value::Truth(truth) => (*truth).into(),
        duelist::Value::List(entries) => entries.iter().map(parameter).collect(),
        other => other.to_string().into(),
    }
}
