//! Fights with chance and known answers, through the public interface.
//!
//! A case is a line of JSON, as in `corpus.rs`. A value with a decimal point is right to 10^-12, and any other is exact.

use std::fs;
use std::path::Path;

use dashu_ratio::RBig;
use duelist::{Answer, Fight, Number, Options, Setup, Status};
use serde_json::Value;

/// Larger potion fights take over two seconds in a dev build. They are left to the ignored test.
const MOST_HEALTH: i64 = 300;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn solve(case: &Value, is_exact: bool) -> Answer {
    let name = case["fight"].as_str().unwrap();
    let folder = if name.starts_with("traps/") { "tests/corpus" } else { "fights" };
    let parameters = case["params"].as_object().unwrap();
    let mut setup = parameters.iter().fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value));
    if let Some(goal) = case["goal"].as_str() {
        setup = setup.goal(goal);
    }
    if let Some(strategy) = case["strategy"].as_str() {
        setup = setup.strategy(strategy);
    }
    let fight = Fight::parse(name, &read(&format!("{folder}/{name}"))).unwrap();
    fight.solve(&setup, &Options::default().exact(is_exact)).unwrap()
}

/// A fraction or a decimal.
fn parse(text: &str) -> RBig {
    match text.split_once('.') {
        Some((whole, decimals)) => format!("{whole}{decimals}/1{}", "0".repeat(decimals.len())).parse().unwrap(),
        None => text.parse().unwrap(),
    }
}

fn check(case: &Value) {
    let answer = solve(case, false);
    assert_eq!(case["status"], answer.status.name(), "{case}\n{answer}");
    let Some(text) = case["value"].as_str() else { return };
    let number = |number: &Number| parse(&number.to_string());
    let (expected, value) = (parse(text), number(answer.value.as_ref().unwrap()));
    let [lower, upper] = [&answer.lower, &answer.upper].map(|bound| bound.as_ref().map_or(value.clone(), number));
    let slack = if text.contains('.') { parse("0.000000000001") } else { RBig::ZERO };
    assert!(&lower - &slack <= expected && expected <= &upper + slack, "{case}\n{lower} to {upper}");
    assert!(lower <= value && value <= upper, "{case}\n{value} is not from {lower} to {upper}");
    assert!(upper - lower <= expected * parse("0.000000001"), "{case}\nthe bounds are too far apart");
    if !text.contains('.') {
        let exact = solve(case, true);
        assert_eq!((exact.status, exact.value.unwrap().to_string().as_str()), (Status::Solved, text), "{case}");
    }
}

fn check_cases(are_large: bool) {
    let cases = read("tests/corpus/chance.jsonl");
    let cases = cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| (case["params"]["H"].as_i64() > Some(MOST_HEALTH)) == are_large).collect();
    assert!(!cases.is_empty());
    cases.iter().for_each(check);
}

#[test]
fn fights_with_chance_have_their_known_answers() {
    check_cases(false);
}

#[test]
#[ignore = "slow in a dev build: cargo test --release --test chance -- --ignored"]
fn large_fights_with_chance_have_their_known_answers() {
    check_cases(true);
}

/// The chance that so many dice show at least this sum, from the chance of each sum.
fn chance_of_at_least(dice: usize, least: usize) -> RBig {
    let total = |chances: &[RBig]| chances.iter().fold(RBig::ZERO, |sum, chance| sum + chance);
    let chances = (0..dice).fold(vec![RBig::ONE], |before, _| {
        let chance_of = |sum: usize| total(&before[sum.saturating_sub(6)..sum.min(before.len())]) / RBig::from(6);
        (0..before.len() + 6).map(chance_of).collect()
    });
    total(&chances[least..])
}

/// Played draw by draw, ten dice are 6 * 10^7 plays a state and thirty are 2 * 10^23, which no time limit allows.
#[test]
fn many_dice_in_one_turn_are_merged_as_they_are_drawn() {
    for dice in [10, 30] {
        let named: String = (0..dice).map(|die| format!("let die{die} = 1d6; foe -= die{die}; ")).collect();
        for body in [
            format!("foe -= {dice}d6"),
            format!("for die in 1..{dice} {{ foe -= 1d6 }}"),
            format!("foe -= {}", vec!["roll(1..6)"; dice].join(" + ")),
            named,
        ] {
            let text = format!("var foe = {}\naction volley {{ {body} }}\nwin foe <= 0\n", 7 * dice);
            let fight = Fight::parse("dice.fight", &(text + "maximize chance within 2 turns")).unwrap();
            let answer = fight.solve(&Setup::default(), &Options::default().exact(true)).unwrap();
            assert_eq!(answer.status, Status::Solved, "{body}\n{answer}");
            assert_eq!(parse(&answer.value.unwrap().to_string()), chance_of_at_least(2 * dice, 7 * dice), "{body}");
        }
    }
}
