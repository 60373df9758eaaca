//! `replay`.

mod common;

use common::Folder;
use serde_json::json;

const RULES: &str = "\
var mp = 5
var foes = [4, 2]
var ready = false
free action aim cooldown 1 { ready = true }
action zap[i in 1..2] when mp >= 2 and foes[i] > 0 { mp -= 2; foes[i] -= if ready then 4 else 2 }
action rest charges 1 { mp += 1 }
win max(foes) <= 0
minimize turns
strategy idle { rest }
";

#[test]
fn a_won_plan_gives_its_value_and_last_state() {
    let state = json!({ "mp": "1", "foes": ["0", "-2"], "ready": true });
    let expected = json!({ "ending": "won", "value": "2", "turns": "2", "state": state });
    let plan = "aim zap[1] zap[2]";
    let utf16: Vec<_> = format!("\u{feff}{plan}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::with(RULES).and("best.plan", utf16).and("input", plan);
    for argument in [&format!("'{plan}'"), "best.plan", "-"] {
        assert_eq!(folder.json(&format!("replay f.fight {argument}")), expected);
    }
    assert_eq!(folder.run("replay f.fight best.plan").status, 0);
}

#[test]
fn a_plan_that_does_not_win_says_why() {
    for (arguments, ending, reason) in [
        ("zap[1]*2 ", "unfinished", "the plan ends after 2 actions"),
        ("zap[2]*2", "illegal", "turn 2: it needs `mp >= 2 and foes[i] > 0`, but mp = 3, foes[2] = 0"),
        ("rest*2", "illegal", "turn 2: it has used up its 1 charge"),
        ("'aim rest aim'", "illegal", "turn 2: it is cooling down, and is ready again in turn 3"),
        ("'aim zap[1] zap[2] rest'", "illegal", "the fight was won in turn 2"),
        ("'rest aim' --state mp=0", "lost", "no action is usable"),
        ("rest --goal 'minimize turns within 1 turns'", "lost", "the turns have run out"),
        ("rest --strategy idle", "lost", "no line of the strategy applies"),
        ("'rest aim' --strategy idle", "illegal", "after the ending"),
        ("aim --strategy idle", "illegal", "the strategy plays `rest`"),
    ] {
        let (folder, line) = (Folder::with(RULES), format!("replay f.fight {arguments}"));
        let (run, report) = (folder.run(&line), folder.json(&line));
        assert_eq!((run.status, report["ending"].as_str(), run.errors.as_str()), (1, Some(ending), ""), "{line}");
        assert!(report["reason"].as_str().unwrap().contains(reason), "{line}: {report}");
    }
}

#[test]
fn every_ending_of_a_fight_without_a_win_line_is_won() {
    let report = Folder::with("").json("replay silksong endure*2");
    assert_eq!((&report["ending"], &report["value"]), (&"won".into(), &"2".into()));
}

#[test]
fn a_trace_shows_each_assignment() {
    let expected = "\
turn 1
  zap[2]
    line 5: mp -= 2  (mp: 5 -> 3)
    line 5: foes[i] -= if ready then 4 else 2  (foes[2]: 2 -> 0)
turn 2
Unfinished in turn 2: the plan ends after 1 action.
";
    assert_eq!(Folder::with(RULES).run("replay f.fight zap[2] --trace").out, expected);
}

#[test]
fn a_long_table_is_cut() {
    let run = Folder::with("").run("replay dragon cure*1000 --rows 2");
    assert_eq!(run.out.lines().count(), 7, "{}", run.out);
    assert!(run.out.contains("... 998 more\n1001"), "{}", run.out);
}

#[test]
fn a_replay_obeys_the_time_limit() {
    let folder = Folder::with("var x = 1\naction a { x = (x * 48271) % 1000000000039 }\nwin x == 0\nminimize turns");
    assert_eq!(folder.run("replay f.fight a*1e18 --time-limit 0.1").status, 3);
}
