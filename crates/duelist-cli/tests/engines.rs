//! The choice of an engine, plans for fights that nothing proves, and `--explain`.

mod common;

use common::Folder;
use serde_json::Value;

const HUGE: &str = "Hd=1e9 Ad=1 Hk=1e9 Ak=4e8 B=1 D=1";

fn dragon() -> Folder {
    Folder::with(&Folder::with("").run("show dragon").out)
}

fn number(value: &Value) -> u128 {
    value.as_str().unwrap().parse().unwrap()
}

fn explanation(answer: &Value) -> String {
    answer["explanation"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_huge_fight_goes_to_leap_with_no_flag() {
    let folder = dragon();
    for flags in ["", "--engine leap"] {
        let answer = folder.json(&format!("solve f.fight {HUGE} {flags} --explain"));
        assert_eq!([&answer["status"], &answer["engine"], &answer["value"]], ["solved", "leap", "126487"]);
        assert!(explanation(&answer).contains("every buff, then every attack"), "{answer}");
    }
    assert_eq!(folder.json("solve f.fight --engine leap")["engine"], "leap");
}

#[test]
fn a_mid_size_fight_pays_for_the_search_alone() {
    let log = Folder::with("").run("solve knight --verbose").errors;
    assert!(log.contains("search: settled") && !log.contains("leap") && !log.contains("scout"), "{log}");
}

#[test]
fn a_forced_search_runs_nothing_else() {
    let run = dragon().run(&format!("solve f.fight {HUGE} --engine search --time-limit 0.3 --verbose"));
    assert!(run.status == 3 && !run.errors.contains("leap") && !run.errors.contains("scout"), "{}", run.errors);
}

#[test]
fn a_fight_that_nothing_proves_stops_early_with_a_plan_and_a_bound() {
    // A test of two large variables at once leaves no stages.
    let folder = Folder::with(&(Folder::with("").run("show wizard").out + "lose hp + boss_hp <= -100\n"));
    let fight = "boss_health=1e9 health=1e10 start_mana=1e12";
    let answer = folder.json(&format!("solve f.fight {fight} --explain"));
    assert_eq!(answer["status"], "stopped");
    assert!(answer["reason"].as_str().unwrap().contains("far too long to search"), "{answer}");
    let (lower, upper) = (number(&answer["lower"]), number(&answer["upper"]));
    assert!(lower < upper && upper < lower + lower / 20, "{lower} to {upper}");
    assert!(["The plan comes from", "relaxed fight", "declines"].iter().all(|it| explanation(&answer).contains(it)));
    let folder = folder.and("input", answer["plan"].as_str().unwrap());
    assert_eq!(folder.json(&format!("replay f.fight - {fight}"))["value"], answer["value"]);
}

#[test]
fn a_plan_that_meets_the_bound_is_solved() {
    // The noise has too many states for a rotation, and leaves no order.
    let folder = Folder::with(
        "var boss = 8e9\nvar noise = 0\naction hit when noise != -1 { boss -= 8; noise += 2 }
        action poke when noise % 1000003 != 7 { boss -= 3; noise += 1 }\nwin boss <= 0\nminimize turns",
    );
    let answer = folder.json("solve f.fight --explain");
    assert_eq!([&answer["status"], &answer["value"]], ["solved", "1000000000"]);
    assert!(explanation(&answer).contains("meets that bound"), "{answer}");
}

#[test]
fn a_long_strategy_is_fast_forwarded_unless_search_is_forced() {
    let (folder, line) = (Folder::with(""), "solve dragon Ad=1 Hk=1e18 Ak=4 --strategy reckless");
    for flags in ["", "--engine leap"] {
        let answer = folder.json(&format!("{line} {flags} --explain"));
        assert_eq!([&answer["status"], &answer["engine"]], ["solved", "leap"]);
        assert_eq!(answer["value"], "1999999999999999997");
        assert!(explanation(&answer).contains("A cycle of 2 actions"), "{answer}");
    }
    let answer = folder.json(&format!("{line} --engine search --time-limit 0.2"));
    assert_eq!([&answer["status"], &answer["engine"]], ["stopped", "search"]);
}

#[test]
fn a_dragon_that_may_stall_is_unbounded() {
    assert_eq!(Folder::with("").json("solve dragon --goal 'maximize turns'")["status"], "unbounded");
}

#[test]
fn every_engine_explains_itself_only_when_asked() {
    let folder = Folder::with("");
    for (line, expected) in [
        ("dragon", "plays attack 4 times, cure 1 time."),
        ("dragon Ak=11", "no play of that form wins"),
        ("mushmom A=10 B=4 X=1e18 Y=3", "counter 413 times"),
        ("silksong", "Euclid"),
        ("dragon --engine search", "small enough"),
        ("dragon --engine leap", "\n- cure can wait"),
        ("knight", "more hp is never worse"),
    ] {
        let out = folder.run(&format!("solve {line} --explain")).out;
        assert!(out.contains("\nWhy:\n- ") && out.contains(expected), "{line}: {out}");
    }
    assert!(
        !folder.run("solve dragon").out.contains("Why") && folder.json("solve dragon").get("explanation").is_none()
    );
}
