//! Fights with known answers, through the public interface.
//!
//! A case is a line of JSON: `fight`, `params`, perhaps `goal` and `strategy`, and the right `status` and `value`.
//! Its `source` says whether a problem's authors `published` the answer, or an independent program `computed` it.

use std::fs;
use std::path::Path;

use duelist::{Engine, Fight, Options, Setup};
use serde_json::Value;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// A file is parsed from its text, so that a general engine has to solve it.
fn fight(name: &str) -> Result<Fight, duelist::Error> {
    let folder = if name.contains('/') { "tests/corpus" } else { "fights" };
    if name.ends_with(".fight") { Fight::parse(name, &read(&format!("{folder}/{name}"))) } else { Fight::bundled(name) }
}

fn setup(case: &Value) -> Setup {
    let parameters = case["params"].as_object().unwrap();
    let mut setup = parameters.iter().fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value));
    if let Some(goal) = case["goal"].as_str() {
        setup = setup.goal(goal);
    }
    if let Some(strategy) = case["strategy"].as_str() {
        setup = setup.strategy(strategy);
    }
    setup
}

fn check(case: &Value) -> Result<(), String> {
    let name = case["fight"].as_str().unwrap();
    let answer = fight(name).and_then(|it| it.solve(&setup(case), &Options::default())).map_err(|it| it.to_string())?;
    let value = answer.value.as_ref().map(ToString::to_string);
    let is_right = case["status"] == answer.status.name() && case["value"].as_str() == value.as_deref();
    if !is_right || (name.ends_with(".fight") && answer.engine == Engine::Classic) {
        return Err(format!("the {} engine says: {answer}", answer.engine.name()));
    }
    Ok(())
}

fn check_file(name: &str) {
    let text = read(&format!("tests/corpus/{name}.jsonl"));
    assert!(!text.is_empty());
    let failures = text.lines().filter_map(|line| {
        check(&serde_json::from_str(line).unwrap()).err().map(|complaint| format!("{line}\n{complaint}"))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn classic_fights_have_their_known_answers() {
    check_file("classic");
}

#[test]
fn written_fights_have_their_known_answers() {
    check_file("search");
}

#[test]
fn no_tempting_shortcut_is_taken() {
    check_file("traps");
}

#[test]
fn huge_fights_have_their_known_answers() {
    check_file("huge");
}

#[test]
fn huge_fights_with_a_rule_changed_have_their_known_answers() {
    check_file("variants");
}

#[test]
#[ignore = "each of these takes over two seconds in a dev build; run it with --release -- --ignored"]
fn the_slowest_huge_fights_have_their_known_answers() {
    check_file("huge_slow");
}
