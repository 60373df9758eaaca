//! Fights with chance, as a user meets them.

mod common;

use common::Folder;

/// A gamble pays only with enough health to survive its failure.
const GAMBLE: &str = "
    var hp = 4
    var boss_hp = 3
    action poke { boss_hp -= 1 }
    action rest when hp < 4 { if chance(0.5) { hp = 4 } }
    after { hp -= roll(1..2) }
    win boss_hp <= 0
    lose hp <= 0
    maximize chance
    strategy hasty { poke }
";

fn number(value: &serde_json::Value) -> f64 {
    value.as_str().unwrap().parse().unwrap()
}

#[test]
fn a_decimal_has_bounds_and_exact_gives_the_fraction() {
    let folder = Folder::with("");
    let rounded = folder.json("solve vampires");
    assert!(number(&rounded["lower"]) < 8.0 / 13.0 && 8.0 / 13.0 < number(&rounded["upper"]), "{rounded}");
    assert!((number(&rounded["value"]) - 8.0 / 13.0).abs() < 1e-12, "{rounded}");
    let exact = folder.json("solve vampires --exact");
    assert_eq!((&exact["value"], &exact["engine"], exact.get("lower")), (&"8/13".into(), &"chance".into(), None));
    // A fair walk between 0 and 13 lasts 8 * 5 steps from 8.
    assert!((number(&exact["outlook"]["mean_turns"]) - 40.0).abs() < 1e-6, "{exact}");
}

#[test]
fn a_strategy_has_its_lengths_and_the_best_play_beside_it() {
    let answer = Folder::with(GAMBLE).json("solve f.fight --strategy hasty --exact");
    assert_eq!(answer["value"], "3/4");
    let lengths = serde_json::json!([
        { "turns": "2", "win": "0", "draw": "0", "loss": "0.25" },
        { "turns": "3", "win": "0.75", "draw": "0", "loss": "0" },
    ]);
    assert_eq!(answer["outlook"]["lengths"], lengths);
    assert_eq!(answer["best"]["status"], "solved");
    assert!(Folder::with(GAMBLE).json("solve f.fight --brief").get("outlook").is_none());
}

#[test]
fn rules_of_thumb_give_up_what_they_claim() {
    let line = "solve f.fight H=40 K=60 P=1";
    let rules = Folder::with("").run("show potions").out;
    let best = Folder::with(&rules).json(line);
    let lines = best["rules_of_thumb"]["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap());
    let lines = lines.collect::<Vec<_>>().join("\n").replace("charges of potion", "left");
    let counted = rules.replace("charges P {", "when left > 0 { left -= 1;").replace("var hp", "var left = P\nvar hp");
    let played =
        Folder::with(&format!("{counted}\nstrategy thumb {{\n{lines}\n}}")).json(&format!("{line} --strategy thumb"));
    let given_up = number(&best["rules_of_thumb"]["given_up"]);
    assert!((number(&best["value"]) - number(&played["value"]) - given_up).abs() < 1e-9, "{best} {played}");
    let naive = Folder::with(&rules).json(&format!("{line} --strategy masher"));
    assert!(number(&played["value"]) > number(&naive["value"]), "{played} {naive}");
}

#[test]
fn the_policy_file_has_a_row_for_each_state() {
    let folder = Folder::with(GAMBLE);
    assert_eq!(folder.run("solve f.fight --policy policy.csv").status, 0);
    let table = std::fs::read_to_string(folder.command("list").get_current_dir().unwrap().join("policy.csv")).unwrap();
    assert!(table.starts_with("hp,boss_hp,action\n") && table.contains("\n4,3,poke\n"), "{table}");
    assert_eq!(folder.run("solve dragon --policy policy.csv").status, 2);
}

#[test]
fn luck_says_what_is_possible_and_what_is_sure() {
    let folder = Folder::with(GAMBLE);
    assert_eq!(folder.json("solve f.fight --luck best")["value"], "1");
    assert_eq!(folder.json("solve f.fight --luck worst")["value"], "0");
    assert_eq!(folder.json("solve f.fight --luck best --goal 'minimize turns'")["plan"], "poke*3");
}

#[test]
fn an_unsure_win_points_to_the_best_chance() {
    let answer = Folder::with(GAMBLE).json("solve f.fight --strategy hasty --goal 'minimize turns'");
    let reason = answer["reason"].as_str().unwrap();
    assert_eq!(answer["status"], "unwinnable");
    assert!(reason.contains("75%") && reason.contains("`maximize chance`"), "{reason}");
}

#[test]
fn a_seed_plays_one_fight_out_the_same_way_each_time() {
    let folder = Folder::with(GAMBLE);
    let ending = |line: String| folder.json(&line)["ending"].clone();
    let planned: Vec<_> = (0..12).map(|seed| ending(format!("replay f.fight poke*9 --seed {seed}"))).collect();
    let chosen: Vec<_> = (0..12).map(|seed| ending(format!("replay f.fight --strategy hasty --seed {seed}"))).collect();
    assert_eq!(planned, chosen);
    assert!(planned.contains(&"won".into()) && planned.contains(&"lost".into()), "{planned:?}");
    assert_eq!(folder.json("replay potions H=1000 K=20 --seed 3")["ending"], "won");
}

#[test]
fn a_precision_lets_the_bounds_lie_further_apart() {
    let folder = Folder::with(
        "var hp = 9; action bet { hp += if chance(0.45) then 1 else -1; if chance(0.001) { hp = -9 } }
        win hp == 0; lose hp < 0; maximize chance",
    );
    let [rough, fine] = ["1e-3", "1e-9"].map(|it| folder.json(&format!("solve f.fight --brief --precision {it}")));
    let gap = |answer: &serde_json::Value| number(&answer["upper"]) - number(&answer["lower"]);
    assert_eq!((&rough["status"], &fine["status"]), (&"solved".into(), &"solved".into()));
    assert!(gap(&fine) < 1e-9 && gap(&rough) < 1e-3, "{rough} {fine}");
    assert!((number(&rough["lower"])..number(&rough["upper"])).contains(&number(&fine["value"])), "{rough} {fine}");
}

#[test]
fn the_best_play_is_at_least_as_good_as_a_strategy() {
    let folder = Folder::with(
        "var foe = 40; var piles = fill(12, 0)
        action hoard[i in 1..12] { piles[i] += 1d3 }
        action hit { foe -= 1 + piles[1d12] // 50; if chance(0.01) { foe = 99 } }
        win foe <= 0; lose foe == 99; maximize chance; strategy plain { hit }",
    );
    let answer = folder.json("solve f.fight --strategy plain --memory-limit 16M");
    let best = &answer["best"];
    assert!(best["status"] == "stopped" && best["lower"] == answer["lower"], "{answer}");
}
