//! The library as WebAssembly. Each call takes and gives JSON, whose shapes are in `duelist_json::page`.

mod charts;
mod editing;
mod play;

use duelist::{Cancel, Diagnostic, Error, Fight, Number, Options, Parameter, Status};
use duelist_json::page::{Call, Example, News, Problem, Progress, Solution};
use duelist_json::{Answer, Message, Worth, figure, written};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// How many steps people see at each end of a long plan.
const STEPS_SHOWN: usize = 24;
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

/// What a word can be that starts at this point of the rules, in UTF-16 units.
#[wasm_bindgen]
pub fn words(rules: &str, offset: usize) -> String {
    written(editing::words(rules, offset)).to_string()
}

/// Answers a question about a fight, or gives `errors`.
#[wasm_bindgen]
pub fn ask(question: &str, call: &str) -> String {
    let call: Call = match serde_json::from_str(call) {
        Ok(call) => call,
        Err(error) => return failure(&error.to_string()).to_string(),
    };
    let reply = fight(&call).and_then(|fight| match question {
        "outline" => editing::outline(&fight, &call),
        "solve" => solve(&fight, &call),
        "advise" => play::advise(&fight, &call),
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

fn solve(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let (setup, options) = (call.request.setup(), options(call));
    let answer = fight.solve(&setup, &options)?;
    // After Stop there is no time for a chart that takes a long replay.
    let course = duelist_chart::course((fight, &setup, &options), &answer);
    let reports = answer.outlook.iter().flat_map(|outlook| &outlook.reports);
    Ok(written(Solution {
        answer: Answer::of(&answer, true),
        sentence: answer.to_string(),
        short_plan: answer.plan.as_ref().and_then(|plan| plan.abridged(STEPS_SHOWN)),
        thumb_cost: answer.rules_of_thumb.as_ref().map(ToString::to_string),
        enemy_thumb_cost: answer.enemy_rules_of_thumb.as_ref().map(ToString::to_string),
        comparison: answer.comparison.as_ref().map(ToString::to_string),
        has_win_line: answer.outlook.as_ref().is_none_or(|outlook| outlook.has_win_line),
        conditions: reports.filter(|it| it.is_condition).map(|it| it.name.clone()).collect(),
        warnings: placed(call, &answer.warnings),
        course: course.ok().map(charts::course),
        policy: answer.policy.as_ref().and_then(charts::policy),
    }))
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
        let (cell, sampled) = row.worths[0].as_ref().map_or((Worth::ERROR, false), cell);
        tell(News::Cell { index: row.index, cell, sampled });
        if is_stopped() {
            break;
        }
    }
    Ok(json!({}))
}

/// A fight with no goal is worth the mean of its first report, and the flag says whether that is from sampled fights.
fn cell(worth: &duelist::Worth) -> (Worth, bool) {
    let cell = Worth::of(worth);
    match worth.reports().next().filter(|_| worth.status == Status::Solved && worth.value.is_none()) {
        Some((_, mean)) => (Worth { value: Some(figure(mean)), ..cell }, worth.is_sampled),
        None => (cell, false),
    }
}
