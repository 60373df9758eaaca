//! Reports, draws, ranked goals and simulation.

mod common;

use common::Folder;
use serde_json::{Value, json};

/// One throw: 1 loses, 2 draws, and the rest win.
const DIE: &str = "
param sides = 4
var face = 0
after { face = dice(1, sides) }
draw face == 2; lose face == 1; win face > 0
report shown = face
maximize chance";

/// Far too many states to solve, and `big` is plainly the better.
const VAST: &str = "
param need = 3e9
var a = 0; var b = 0
action small { a += roll(1..1e9); b += roll(1..1e9) }
action big { a += roll(1..2e9); b += roll(1..1e9) }
win a + b % 2 >= need
maximize chance within 3 turns";

fn number(value: &Value) -> f64 {
    value.as_str().unwrap_or_else(|| panic!("{value}")).parse().unwrap()
}

#[test]
fn a_report_gives_its_distribution() {
    let folder = Folder::with(DIE);
    let answer = folder.json("solve f.fight --report 'high=face > 3'");
    let shown = &answer["reports"]["shown"];
    assert_eq!([&shown["mean"], &shown["mean_if_won"], &answer["reports"]["high"]["mean"]], ["2.5", "3.5", "0.25"]);
    assert_eq!(shown["distribution"][1], json!({"value": "2", "chance": "0.25", "chance_and_won": "0"}));
    assert_eq!(["win", "draw", "loss"].map(|it| &answer["outlook"][it]), ["0.5", "0.25", "0.25"]);
    assert_eq!(folder.json("solve f.fight --brief --report 'high=face > 3'")["reports"], answer["reports"]);
    assert_eq!(folder.run("solve f.fight --report 'high=fase > 3'").status, 2);
    let text = folder.run("solve f.fight").out;
    assert!(!text.contains("play") && text.contains("shown: 2.5"), "{text}");
}

#[test]
fn sweep_and_find_read_the_reports() {
    let folder = Folder::with(DIE);
    let rows = folder.run("sweep f.fight sides=4,8 --exact --format csv").out;
    assert_eq!(rows.lines().collect::<Vec<_>>(), ["sides,status,value,shown", "4,solved,1/2,2.5", "8,solved,3/4,4.5"]);
    let condition = "shown > 3.2 and draw_chance < 0.15 and win_chance > 0.5 and mean_turns < 2";
    assert_eq!(folder.json(&format!("find f.fight least sides=2..30 --such-that '{condition}'"))["found"], "7");
}

#[test]
fn a_later_goal_breaks_only_exact_ties() {
    let folder = Folder::with(
        "var hp = 9; var foe = 4
        action wild { hp -= 3; foe -= 2 }; action neat { hp -= 1; foe -= 2 }; action safe { foe -= 1 }
        win foe <= 0; minimize turns then maximize hp",
    );
    let answer = folder.json("solve f.fight");
    assert_eq!([&answer["values"], &answer["plan"]], [&json!(["2", "7"]), &json!("neat*2")]);
    assert_eq!(folder.json("solve f.fight --goal 'maximize hp then minimize turns'")["values"], json!(["9", "4"]));
}

#[test]
fn at_a_choice_nothing_more_is_drawn() {
    let folder = Folder::with(
        "var card = 0; var score = 0; before { card = 1d6 }
        action keep { score = card }; action swap { score = 3 }; maximize score within 1 turn",
    );
    let advice = folder.json("advise f.fight --state card=5 --at-choice --exact");
    assert_eq!([&advice["moves"][0]["action"], &advice["moves"][0]["value"]], ["keep", "5"]);
    assert_eq!(folder.json("solve f.fight --state card=5 --at-choice --exact")["value"], "5");
    assert_eq!(folder.json("solve f.fight --state card=5 --exact")["value"], "4");
}

#[test]
fn a_simulation_depends_on_its_seed_and_not_on_threads() {
    let folder = Folder::with(DIE);
    let run = |flags: &str| folder.json(&format!("simulate f.fight --fights 30000 {flags}"));
    let sample = run("--threads 1");
    assert!(sample == run("--threads 3") && sample != run("--seed 1") && sample["fights"] == "30000");
    assert!((number(&sample["value"]) - 0.5).abs() < 4.0 * number(&sample["standard_error"]), "{sample}");
    assert!((number(&sample["reports"]["shown"]["mean"]) - 2.5).abs() < 0.05, "{sample}");
}

#[test]
fn strategies_meet_the_same_dice() {
    let folder = Folder::with(
        "var x = 0; action a { x = 1d100 }; action b { x = 1d100 + 1 }
        strategy one { a }; strategy two { b }; maximize x within 1 turn",
    );
    let ways = folder.json("simulate f.fight --strategy one --strategy two --fights 1000");
    assert_eq!(ways["strategies"][1]["difference"], json!({"value": "1", "standard_error": "0", "fights": "1000"}));
}

#[test]
fn a_fight_that_does_not_end_is_cut_off() {
    let rules = "var x = 0; action a { x = 1d2 }; strategy s { a }; win x > 2; maximize chance";
    let sample = Folder::with(rules).json("simulate f.fight --strategy s --fights 3");
    assert_eq!([&sample["value"], &sample["outlook"]["endless"]], ["0", "1"]);
}

#[test]
fn a_stopped_fight_gets_a_strategy_and_an_estimate() {
    let (folder, limit) = (Folder::with(VAST), "--memory-limit 16M --time-limit 600");
    let answer = folder.json(&format!("solve f.fight {limit}"));
    assert_eq!([&answer["status"], &answer["rules_of_thumb"]["lines"][0]], ["stopped", "big"]);
    assert!((number(&answer["estimate"]["value"]) - 0.5).abs() < 0.01 && answer["hint"].is_string(), "{answer}");
    let advice = folder.json(&format!("advise f.fight {limit}"));
    assert!(advice["moves"][0]["action"] == "big" && advice["moves"][0]["estimate"].is_object(), "{advice}");
    let rows = folder.run(&format!("sweep f.fight need=3e9,7e9 --estimate --format csv {limit}")).out;
    assert!(rows.starts_with("need,status,value,estimate"), "{rows}");
}

#[test]
fn a_change_in_a_report_is_a_breakpoint() {
    let rules = "param p = 1; var x = 0; action a { x = p }; win x > 0; minimize turns; report odd = x == 10";
    let rows = Folder::with(rules).run("sweep f.fight p=1..40 --breakpoints --format csv").out;
    assert_eq!(rows.lines().skip(1).collect::<Vec<_>>(), ["1,solved,1,0", "10,solved,1,1", "11,solved,1,0"]);
}
