//! The library as WebAssembly. Each call takes and gives JSON, whose shapes are in `web/src/protocol.ts`.

mod charts;

use duelist::{Cancel, Diagnostic, Error, Fight, Number, Options, Parameter, Setup};
use duelist_json::{Request, joined};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// How many steps people see at each end of a long plan.
const STEPS_SHOWN: usize = 24;
const MOST_CELLS: u64 = 2_500;

#[wasm_bindgen]
extern "C" {
    /// Hands the page news of a long call. Returns whether the page wants it stopped.
    #[wasm_bindgen(js_name = duelistNews)]
    fn tell(news: &str) -> bool;
}

#[derive(Deserialize)]
struct Call {
    name: String,
    rules: String,
    #[serde(default)]
    after: String,
    request: Request,
}

/// The bundled fights.
#[wasm_bindgen]
pub fn gallery() -> String {
    let fights = Fight::bundled_names().filter_map(|name| Fight::bundled(name).ok());
    fights
        .map(|it| json!({ "name": it.name(), "summary": it.summary(), "rules": it.source() }))
        .collect::<Value>()
        .to_string()
}

/// Answers a question about a fight, or gives `errors`.
#[wasm_bindgen]
pub fn ask(question: &str, call: &str) -> String {
    let call: Call = match serde_json::from_str(call) {
        Ok(call) => call,
        Err(error) => return failure(&error.to_string()).to_string(),
    };
    let reply = call.fight().and_then(|fight| match question {
        "parameters" => parameters(&fight, &call),
        "solve" => solve(&fight, &call),
        "advise" => advise(&fight, &call),
        _ => sweep(&fight, &call),
    });
    reply.unwrap_or_else(|error| json!({ "errors": call.placed(error.diagnostics()) })).to_string()
}

fn failure(message: &str) -> Value {
    json!({ "errors": [{ "message": message }] })
}

impl Call {
    /// A contest fight that is not edited keeps its own solver, as far as that reaches.
    fn fight(&self) -> Result<Fight, Error> {
        let in_reach = |fight: &Fight| {
            let classic = duelist::classic::Classic::ALL.iter().find(|classic| classic.name() == fight.name());
            let parameters = fight.parameters(&self.request.setup()).unwrap_or_default();
            let fits = |(field, it): (&duelist::classic::Field, &Parameter)| {
                it.value.to_string().parse().is_ok_and(|value: u64| (field.least..=field.greatest).contains(&value))
            };
            classic.is_some_and(|classic| classic.fields().iter().zip(&parameters).all(fits))
        };
        let bundled = Fight::bundled(&self.name).ok().filter(|fight| fight.source() == self.rules && in_reach(fight));
        bundled.map_or_else(|| Fight::parse(&self.name, &self.rules), Ok)
    }

    fn options(&self) -> Options {
        let cancel = Cancel::default();
        self.request.options().threads(1).cancel(cancel.clone()).progress(move |progress| {
            let [best, bound] = [&progress.best, &progress.bound].map(|it| it.as_ref().map(readable));
            if tell(&json!({ "states": progress.states, "best": best, "bound": bound }).to_string()) {
                cancel.cancel();
            }
        })
    }

    /// Those that point into the rules get their place there, in UTF-16 units.
    fn placed(&self, diagnostics: &[Diagnostic]) -> Value {
        let offset = |byte: usize| self.rules.get(..byte).map(|before| before.encode_utf16().count());
        let place = |it: &Diagnostic| {
            it.range().filter(|_| it.file() == Some(&self.name)).map(|it| [offset(it.start), offset(it.end)])
        };
        diagnostics
            .iter()
            .map(|it| joined(duelist_json::diagnostic(it), duelist_json::object([("place", json!(place(it)))])))
            .collect()
    }
}

fn readable(number: &Number) -> String {
    if number.to_i128().is_some() { number.grouped() } else { format!("{:.6}", number.to_f64()) }
}

/// The parameters are listed even if a value that was set is wrong, so that it can be put right.
fn parameters(fight: &Fight, call: &Call) -> Result<Value, Error> {
    fn written(value: &duelist::Value) -> String {
        match value {
            duelist::Value::Number(number) => duelist_json::decimal(number),
            duelist::Value::List(entries) => {
                format!("[{}]", entries.iter().map(written).collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        }
    }
    let parameters = fight.parameters(&call.request.setup()).or_else(|_| fight.parameters(&Setup::default()))?;
    let one = |it: &Parameter| json!({ "name": it.name, "description": it.description, "value": written(&it.value) });
    Ok(json!({ "parameters": parameters.iter().map(one).collect::<Value>() }))
}

fn solve(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let setup = call.request.setup();
    let answer = fight.solve(&setup, &call.options())?;
    let course = duelist_chart::course((fight, &setup, &call.request.options().threads(1)), &answer);
    let more = duelist_json::object([
        ("sentence", json!(answer.to_string())),
        ("shortPlan", json!(answer.plan.as_ref().and_then(|plan| plan.abridged(STEPS_SHOWN)))),
        ("thumbCost", json!(answer.rules_of_thumb.as_ref().map(ToString::to_string))),
        ("warnings", call.placed(&answer.warnings)),
        ("course", course.ok().as_ref().map(charts::course).into()),
        ("policy", answer.policy.as_ref().and_then(charts::policy).into()),
    ]);
    Ok(joined(duelist_json::answer(&answer, true), more))
}

fn advise(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let setup = call.request.setup();
    let advice = fight.advise(&setup, &fight.read_plan("plan", call.after.as_bytes(), &setup)?, &call.options())?;
    let state: Vec<_> = advice.position.state.iter().map(|(name, value)| (name, value.to_string())).collect();
    let more = json!({ "sentence": advice.position.to_string(), "measure": fight.measure(&setup)?, "state": state });
    Ok(joined(duelist_json::advice(&advice), more))
}

/// Tells the axes first, and then each cell.
fn sweep(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let setup = call.request.setup();
    let sweep = fight.sweep(&setup, &call.request.grid()?, &call.request.options().threads(1))?;
    if sweep.rows() > MOST_CELLS {
        return Ok(failure("a map has at most 2,500 cells; give a range a larger step, as in 1..1000:50"));
    }
    let labels =
        |(_, range): &(&str, duelist::Range)| (0..range.count()).map(|index| range.value(index)).collect::<Value>();
    let axes: Value = call.request.ranges()?.iter().map(labels).collect();
    tell(&json!({ "axes": axes, "measure": fight.measure(&setup).unwrap_or("value".into()) }).to_string());
    for row in (0..sweep.rows()).filter_map(|index| sweep.row(index)) {
        let cell = row.worths[0].as_ref().map_or_else(|_| json!({ "status": "error" }), duelist_json::worth);
        if tell(&json!({ "index": row.index, "cell": cell }).to_string()) {
            break;
        }
    }
    Ok(json!({}))
}
