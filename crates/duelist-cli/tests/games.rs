//! An enemy who chooses, through each command.

mod common;

use common::Folder;
use serde_json::json;

/// The enemy guards the door that the player took, or else the other.
const DOORS: &str = "
var hp = 5; var gold = 0; var door = 0
action left { door = 1 }; action right { door = 2 }
enemy action watch[d in 1..2] { gold = if door == d then d else 4 }
enemy strategy fixed { watch[1] }
strategy lefty { left }
maximize gold within 1 turn";

/// The matrix is 3, 0 over 0, 1.
const PENNIES: &str = "
simultaneous
param prize = 3
var gold = 0
action heads { if chose(up) { gold = prize } }; action tails { if chose(down) { gold = 1 } }
enemy action up { }; enemy action down { }
report rich = gold > 1
maximize gold within 1 turn";

#[test]
fn the_enemy_plays_its_best_or_as_it_is_told() {
    let folder = Folder::with(DOORS);
    let answer = folder.json("solve f.fight");
    assert_eq!([&answer["value"], &answer["plan"]], ["2", "right watch[2]"]);
    assert_eq!(folder.json("solve f.fight --strategy lefty")["value"], "1");
    assert_eq!(folder.json("solve f.fight --enemy fixed")["value"], "4");
    assert_eq!(folder.json("solve f.fight --enemy random --exact")["value"], "3");
    let unknown = folder.run("solve f.fight --enemy fixd");
    assert!(unknown.status == 2 && unknown.errors.contains("fixed"), "{}", unknown.errors);
}

#[test]
fn a_plan_names_both_sides() {
    let folder = Folder::with(DOORS);
    assert_eq!(folder.json("replay f.fight 'left watch[2]'")["value"], "4");
    assert_eq!(folder.json("replay f.fight 'left right'")["ending"], "illegal");
    assert_eq!(folder.json("replay f.fight left --enemy fixed")["value"], "1");
    assert_eq!(Folder::with(PENNIES).json("replay f.fight 'heads up'")["value"], "3");
}

#[test]
fn the_enemy_gets_advice_too() {
    let advice = Folder::with(DOORS).json("advise f.fight --after left");
    assert_eq!(
        [&advice["side"], &advice["moves"][0]["action"], &advice["moves"][1]["gives_up"]],
        ["enemy", "watch[1]", "3"]
    );
}

#[test]
fn picks_made_at_once_are_mixed() {
    let folder = Folder::with(PENNIES);
    let answer = folder.json("solve f.fight --exact");
    assert_eq!([&answer["value"], &answer["reports"]["rich"]["mean"]], ["3/4", "0.0625"]);
    assert_eq!(answer["mixes"]["player"], json!({"heads": "0.25", "tails": "0.75"}));
    let text = folder.run("solve f.fight").out;
    assert!(text.contains("heads 1 time in 4"), "{text}");
    let advice = folder.json("advise f.fight --exact");
    assert_eq!([&advice["payoffs"]["values"][0][0]["value"], &advice["mixes"]["enemy"]["down"]], ["3", "0.75"]);
    let policy = folder.run("solve f.fight --policy /dev/stdout").out;
    assert!(["heads", "tails", "up", "down"].iter().all(|pick| policy.contains(pick)), "{policy}");
}

#[test]
fn the_questions_take_a_game() {
    let folder = Folder::with(PENNIES);
    let rows = folder.run("sweep f.fight prize=1,3 --exact --format csv").out;
    assert_eq!(rows.lines().collect::<Vec<_>>(), ["prize,status,value,rich", "1,solved,1/2,0", "3,solved,3/4,0.0625"]);
    assert_eq!(folder.json("find f.fight least prize=1..20 --such-that 'value >= 0.8'")["found"], "4");
    let sample = folder.json("simulate f.fight --fights 20000");
    let [value, error] = ["value", "standard_error"].map(|it| sample[it].as_str().unwrap().parse::<f64>().unwrap());
    assert!((value - 0.75).abs() < 4.0 * error && error < 0.01, "{sample}");
    assert_eq!(folder.run("check f.fight").status, 0);
}

#[test]
fn an_irrational_value_has_bounds_and_no_fraction() {
    // The value solves v = (1 + v) / (3 + v), so it is sqrt(2) - 1.
    let folder = Folder::with(
        "simultaneous; var end = 0
        action a { if chose(x) { if chance(1/2) { end = 1 } } else { end = 2 } }
        action b { end = if chose(y) then 1 else 2 }
        enemy action x { }; enemy action y { }
        win end == 1; lose end == 2; maximize chance",
    );
    let truth = 2f64.sqrt() - 1.0;
    let answer = folder.json("solve f.fight --brief");
    let [lower, upper] = ["lower", "upper"].map(|it| answer[it].as_str().unwrap().parse::<f64>().unwrap());
    assert!(answer["status"] == "solved" && lower <= truth && truth <= upper, "{answer}");
    assert_eq!(folder.run("solve f.fight --brief --exact").status, 2);
}
