//! The library as WebAssembly. Each call takes and gives JSON, whose shapes are in `duelist_json::page`.

mod charts;

use duelist::{Cancel, Diagnostic, Error, Event, Fight, Number, Options, Parameter, Plan, Reading, Setup};
use duelist_json::page::{self, Advice, Call, Change, Example, News, Outline, Problem, Progress, Solution};
use duelist_json::{Answer, Message, Move, Worth, written};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// How many steps people see at each end of a long plan.
const STEPS_SHOWN: usize = 24;
const MOST_CHANGES: usize = 200;
const MOST_CELLS: u64 = 2_500;

#[wasm_bindgen]
extern "C" {
    /// Hands the page news of a long call.
    #[wasm_bindgen(js_name = duelistNews)]
    fn hand_over(news: &str);

    /// Whether the page wants the call stopped.
    #[wasm_bindgen(js_name = duelistIsStopped)]
    fn is_stopped() -> bool;
}

/// The text of a file, unless it is not Unicode.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Option<String> {
    Some(duelist_text::decode(bytes, duelist_text::unicode(bytes))).filter(|it| !it.is_damaged).map(|it| it.text)
}

/// The bundled fights.
#[wasm_bindgen]
pub fn gallery() -> String {
    let fights = Fight::bundled_names().filter_map(|name| Fight::bundled(name).ok());
    let example =
        |it: Fight| Example { name: it.name().into(), summary: it.summary().into(), rules: it.source().into() };
    written(fights.map(example).collect::<Vec<_>>()).to_string()
}

/// Answers a question about a fight, or gives `errors`.
#[wasm_bindgen]
pub fn ask(question: &str, call: &str) -> String {
    let call: Call = match serde_json::from_str(call) {
        Ok(call) => call,
        Err(error) => return failure(&error.to_string()).to_string(),
    };
    let reply = fight(&call).and_then(|fight| match question {
        "outline" => outline(&fight, &call),
        "solve" => solve(&fight, &call),
        "advise" => advise(&fight, &call),
        _ => sweep(&fight, &call),
    });
    reply.unwrap_or_else(|error| json!({ "errors": written(placed(&call, error.diagnostics())) })).to_string()
}

fn failure(message: &str) -> Value {
    json!({ "errors": [{ "message": message }] })
}

fn tell(news: News) {
    hand_over(&written(news).to_string())
}

/// A contest fight that is not edited keeps its own solver, as far as that reaches.
fn fight(call: &Call) -> Result<Fight, Error> {
    let in_reach = |fight: &Fight| {
        let classic = duelist::classic::Classic::ALL.iter().find(|classic| classic.name() == fight.name());
        let parameters = fight.parameters(&call.request.setup()).unwrap_or_default();
        let fits = |(field, it): (&duelist::classic::Field, &Parameter)| {
            it.value.to_string().parse().is_ok_and(|value: u64| (field.least..=field.greatest).contains(&value))
        };
        classic.is_some_and(|classic| classic.fields().iter().zip(&parameters).all(fits))
    };
    let bundled = Fight::bundled(&call.name).ok().filter(|fight| fight.source() == call.rules && in_reach(fight));
    bundled.map_or_else(|| Fight::parse(&call.name, &call.rules), Ok)
}

fn options(call: &Call) -> Options {
    call.request.options().threads(1).cancel(Cancel::when(is_stopped)).progress(|progress| {
        let [best, bound] = [&progress.best, &progress.bound].map(|it| it.as_ref().map(readable));
        tell(News::Progress(Progress { states: progress.states, best, bound }));
    })
}

fn placed(call: &Call, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    let offset = |byte: usize| call.rules.get(..byte).map(|before| before.encode_utf16().count());
    let place = |it: &Diagnostic| {
        let range = it.range().filter(|_| it.file() == Some(&call.name))?;
        offset(range.start).zip(offset(range.end))
    };
    diagnostics.iter().map(|it| Problem { message: Message::of(it), place: place(it) }).collect()
}

fn readable(number: &Number) -> String {
    if number.to_i128().is_some() { number.grouped() } else { format!("{:.6}", number.to_f64()) }
}

/// The parameters are listed even if a value that was set is wrong, so that it can be put right.
fn outline(fight: &Fight, call: &Call) -> Result<Value, Error> {
    fn spelt(value: &duelist::Value) -> String {
        match value {
            duelist::Value::Number(number) => duelist_json::decimal(number),
            duelist::Value::List(entries) => {
                format!("[{}]", entries.iter().map(spelt).collect::<Vec<_>>().join(", "))
            }
            other => other.to_string(),
        }
    }
    let setup = call.request.setup();
    let with_sound_values = |_| {
        let add = |sound: Setup, (name, value): &(String, String)| {
            Some(sound.clone().parameter(name, value)).filter(|more| fight.parameters(more).is_ok()).unwrap_or(sound)
        };
        fight.parameters(&call.request.parameters.iter().fold(Setup::default(), add))
    };
    let parameters = fight.parameters(&setup).or_else(with_sound_values)?;
    let problems = fight.measure(&setup).err().map_or(Vec::new(), |error| placed(call, error.diagnostics()));
    let one = |it: Parameter| page::Parameter { value: spelt(&it.value), name: it.name, description: it.description };
    Ok(written(Outline { parameters: parameters.into_iter().map(one).collect(), problems }))
}

fn solve(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let (setup, options) = (call.request.setup(), options(call));
    let answer = fight.solve(&setup, &options)?;
    // After Stop there is no time for a chart that takes a long replay.
    let course = duelist_chart::course((fight, &setup, &options), &answer);
    Ok(written(Solution {
        answer: Answer::of(&answer, true),
        sentence: answer.to_string(),
        short_plan: answer.plan.as_ref().and_then(|plan| plan.abridged(STEPS_SHOWN)),
        thumb_cost: answer.rules_of_thumb.as_ref().map(ToString::to_string),
        warnings: placed(call, &answer.warnings),
        course: course.ok().map(charts::course),
        policy: answer.policy.as_ref().and_then(charts::policy),
    }))
}

fn advise(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let setup = call.request.setup();
    let after = fight.read_plan("plan", call.after.as_deref().unwrap_or_default().as_bytes(), &setup)?;
    let advice = fight.advise(&setup, &after, &options(call))?;
    let position = &advice.position;
    Ok(written(Advice {
        ending: position.ending.name(),
        sentence: position.to_string(),
        turns: position.turns.to_string(),
        state: position.state.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
        measure: fight.measure(&setup)?,
        moves: advice.moves.iter().map(Move::of).collect(),
        happened: since_last_action(fight, &after, call)?,
    }))
}

fn since_last_action(fight: &Fight, plan: &Plan, call: &Call) -> Result<Vec<Change>, Error> {
    let mut happened = Vec::new();
    fight.trace(plan, &call.request.setup(), &call.request.options(), |event| match event {
        Event::Action(_) => happened.clear(),
        Event::Assignment { text, changes, .. } => {
            let change = |(variable, from, to): (&str, Reading, Reading)| Change {
                cause: text.into(),
                variable: variable.into(),
                from: from.to_string(),
                to: to.to_string(),
            };
            happened.extend(changes.into_iter().take(MOST_CHANGES - happened.len()).map(change));
        }
        _ => {}
    })?;
    Ok(happened)
}

/// Tells the axes first, and then each cell.
fn sweep(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let setup = call.request.setup();
    let sweep = fight.sweep(&setup, &call.request.grid()?, &call.request.options().threads(1))?;
    if sweep.rows() > MOST_CELLS {
        return Ok(failure("a map has at most 2,500 cells; give a range a larger step, as in 1..1000:50"));
    }
    let labels = |(_, range): &(&str, duelist::Range)| (0..range.count()).map(|index| range.value(index)).collect();
    let axes = call.request.ranges()?.iter().map(labels).collect();
    tell(News::Axes { axes, measure: fight.measure(&setup).unwrap_or("value".into()) });
    for row in (0..sweep.rows()).filter_map(|index| sweep.row(index)) {
        tell(News::Cell { index: row.index, cell: row.worths[0].as_ref().map_or(Worth::ERROR, Worth::of) });
        if is_stopped() {
            break;
        }
    }
    Ok(json!({}))
}
