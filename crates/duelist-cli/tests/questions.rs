//! `advise`, `sweep` and `find`, as a user meets them.

mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::Folder;
use serde_json::{Value, json};

/// Only an exact kill wins, so more attack is not always better.
const EXACT_KILL: &str = "
    param attack = 3
    param health = 12
    var foe = health
    action hit { foe -= attack }
    action tap charges 1 { foe -= 1 }
    win foe == 0
    lose foe < 0
    minimize turns
    strategy blunt { hit }
";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn advice_ranks_the_actions_from_any_point() {
    let folder = Folder::with(EXACT_KILL);
    let advice = folder.json("advise f.fight health=13 --after hit");
    assert_eq!(advice["state"], json!({ "foe": "10" }));
    let tap = json!({ "action": "tap", "status": "solved", "value": "5", "best": true, "gives_up": "0", "plan": "tap hit*3" });
    assert_eq!(advice["moves"][1], tap);
    let moves = &folder.json("advise f.fight --state foe=6")["moves"];
    assert_eq!(moves[1], json!({ "action": "tap", "status": "unwinnable", "best": false }));
    assert_eq!(folder.json("advise dragon Hd=50")["moves"][1]["gives_up"], "1");
    for (after, status, words) in [("hit*4", 0, "Wins in 4"), ("tap tap", 1, "Illegal"), ("hti", 2, "hit")] {
        let run = folder.run(&format!("advise f.fight --after '{after}'"));
        assert!(run.status == status && (run.out + &run.errors).contains(words), "{after}");
    }
}

#[test]
fn a_sweep_has_one_layout_in_three_formats() {
    let (folder, line) = (Folder::with(EXACT_KILL), "sweep f.fight health=12,13 attack=4..5 --strategy blunt");
    let csv = "health,attack,status,value,blunt_status,blunt_value\n12,4,solved,3,solved,3\n12,5,unwinnable,,unwinnable,\n\
               13,4,solved,4,unwinnable,\n13,5,unwinnable,,unwinnable,\n";
    assert_eq!(folder.run(&format!("{line} --format csv")).out, csv);
    let words = |text: &str| text.split([' ', ',', '\n']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    assert_eq!(words(&folder.run(line).out), words(csv));
    let row = json!({ "health": "13", "attack": "4", "status": "solved", "value": "4", "blunt_status": "unwinnable", "blunt_value": null });
    assert_eq!(json_lines(&folder.run(&format!("{line} --json")).out)[2], row);
}

#[test]
fn a_failing_or_stopped_cell_is_marked_and_the_rest_go_on() {
    let folder = Folder::with(&EXACT_KILL.replace("foe -= attack", "foe -= 12 // attack"));
    let run =
        folder.run("sweep f.fight attack=-1..1 --state foe=24 --goal 'minimize turns within 9 turns' --format csv");
    assert_eq!((run.status, run.out.as_str()), (2, "attack,status,value\n-1,unwinnable,\n0,error,\n1,solved,2\n"));
    assert!(run.errors.contains("attack = 0") && run.errors.contains("zero"), "{}", run.errors);
    let run = folder.run("sweep potions K=1e9,1 H=1e9 --time-limit 0.5 --json");
    let statuses: Vec<_> = json_lines(&run.out).iter().map(|row| row["status"].clone()).collect();
    assert_eq!((run.status, &statuses[0]), (3, &json!("stopped")));
    assert_eq!(statuses.len(), 2);
}

#[test]
fn breakpoints_skip_a_huge_range_and_restart_on_each_line() {
    let folder = Folder::with(EXACT_KILL);
    let huge = folder.run("sweep dragon Ad=1..1e12 Hd=100 --breakpoints --format csv").out;
    assert_eq!(
        huge,
        "Ad,status,value\n1,solved,16\n2,solved,8\n3,solved,6\n4,solved,4\n6,solved,3\n8,solved,2\n16,solved,1\n"
    );
    let lines = folder.run("sweep f.fight health=3,4 attack=4..9 --breakpoints --format csv").out;
    assert_eq!(lines, "health,attack,status,value\n3,4,unwinnable,\n4,4,solved,1\n4,5,unwinnable,\n");
}

#[test]
fn what_is_wrong_with_every_cell_is_said_once() {
    let folder = Folder::with(EXACT_KILL);
    for (line, words) in [
        ("sweep f.fight attack=3", "nothing to sweep"),
        ("sweep f.fight atack=1..3", "`attack`"),
        ("sweep f.fight foe=1..3", "--state"),
        ("sweep f.fight attack=1..3 attack=2", "twice"),
        ("sweep f.fight attack=3..1", "in `attack=3..1`"),
        ("sweep f.fight attack=1..3 --strategy blutn", "`blunt`"),
        ("sweep f.fight attack=1..1e18 health=1..1e18", "more than"),
        ("sweep f.fight attack=1..1e9 --plot p.svg", "at most"),
        ("find f.fight least attack=3 --such-that wins", "one parameter with a range"),
        ("find f.fight least attack=1..9 --such-that 'value = 3'", "=="),
    ] {
        let run = folder.run(line);
        assert!(run.status == 2 && run.out.is_empty() && run.errors.contains(words), "{line}: {}", run.errors);
    }
}

#[test]
fn an_endless_sweep_streams_and_ends_with_its_pipe() {
    let folder = Folder::with("");
    let mut child = folder.command("sweep silksong H=1..1e18 --format csv").stdout(Stdio::piped()).spawn().unwrap();
    let row = BufReader::new(child.stdout.take().unwrap()).lines().nth(100_000).unwrap().unwrap();
    assert!(row.starts_with("100000,solved,") && child.wait().unwrap().success(), "{row}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_sweep_keeps_its_finished_rows() {
    let folder = Folder::with("");
    let mut command =
        folder.command("sweep potions H=20,1e9 K=30,1e9 --time-limit 0 --threads 1 --format csv --plot p.svg");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("H,K"));
    // The first fight takes a moment, and the others for ever.
    assert!(lines.next().unwrap().starts_with("20,30,solved"));
    assert!(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert!(lines.all(|line| !line.contains("stopped")));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(command.get_current_dir().unwrap().join("p.svg").exists());
}

#[test]
fn find_shows_both_sides_and_scans_where_more_is_not_better() {
    let folder = Folder::with(EXACT_KILL);
    let found = folder.json("find f.fight greatest attack=1..40 --such-that 'wins and value > 1'");
    assert_eq!((&found["found"], &found["value"], &found["bisected"]), (&json!("11"), &json!("2"), &json!(false)));
    assert_eq!((&found["beside"]["at"], &found["beside"]["value"]), (&json!("12"), &json!("1")));
    let found = folder.json("find silksong least H=1..1e18 --such-that 'value >= 1e15'");
    assert_eq!((&found["value"], &found["bisected"]), (&json!("1000000000000000"), &json!(true)));
    let none = folder.run("find f.fight least attack=13..40 --such-that wins --json");
    assert!(none.status == 1 && none.out.contains("\"found\":null"));
    let endless = folder.run("find f.fight least attack=13..1e18 --such-that wins --strategy blunt --time-limit 0.2");
    assert!(endless.status == 3 && endless.out.starts_with("Stopped at attack = "), "{}", endless.out);
}
