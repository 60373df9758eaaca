//! `solve` on fights of the user's own.

mod common;

use common::Folder;

const ENDLESS: &str = "var x = 1\naction grow { x = (x * 48271) % 1000000000039 }\nwin x == 0\nminimize turns
strategy on { grow }";

#[test]
fn only_a_plain_bundled_name_is_classic() {
    let folder = Folder::with(&Folder::with("").run("show dragon").out);
    for (line, engine) in [
        ("dragon", "classic"),
        ("f.fight", "search"),
        ("dragon --engine search", "search"),
        ("dragon --state hp=11", "search"),
        ("dragon --goal 'minimize turns'", "search"),
        ("dragon --strategy reckless", "search"),
    ] {
        let answer = folder.json(&format!("solve {line}"));
        assert_eq!((&answer["engine"], &answer["value"]), (&engine.into(), &"5".into()), "{line}");
    }
    assert!(folder.run("solve f.fight --verbose").errors.contains("classic: declined"));
    assert_eq!(folder.json("solve dragon Hk=0 --engine search")["value"], "0");
}

#[test]
fn each_kind_of_goal_has_its_sentence() {
    for (line, sentence) in [
        ("dragon --goal 'maximize hp within 5 turns'", "Wins in 5 turns with hp = 1. No winning plan gets more."),
        ("dragon --goal 'maximize turns within 7 turns'", "Wins in 7 turns. No winning plan lasts longer."),
        (
            "dragon --goal 'minimize hp / 2 within 5 turns'",
            "Wins in 5 turns with hp / 2 = 1/2. No winning plan gets less.",
        ),
        ("silksong --engine search", "Lasts 5 turns. No plan lasts longer."),
        ("silksong --goal 'minimize turns'", "Ends after 2 turns. No plan is faster."),
        ("f.fight --strategy on --goal 'maximize turns'", "There is no best value: "),
        ("dragon Ak=11 --engine search", "Cannot be won: "),
    ] {
        let folder = Folder::with("action idle { }\nminimize turns\nstrategy on { idle }");
        let run = folder.run(&format!("solve {line} --time-limit 10"));
        assert!(run.status == 0 && run.out.starts_with(sentence), "{line}: {}{}", run.out, run.errors);
    }
}

#[test]
fn chance_without_draws_is_one_or_zero() {
    for (attack, chance) in [(5, "1"), (11, "0")] {
        let answer = Folder::with("").json(&format!("solve dragon Ak={attack} --goal 'maximize chance'"));
        assert_eq!((&answer["status"], &answer["value"]), (&"solved".into(), &chance.into()));
    }
}

#[test]
fn a_strategy_is_set_beside_the_best_play() {
    let line = "dragon Hd=11 Ad=1 Hk=40 Ak=4 B=2 D=1";
    let folder = Folder::with("");
    let (answer, best) =
        (folder.json(&format!("solve {line} --strategy reckless")), folder.json(&format!("solve {line}")));
    assert_eq!((&answer["value"], &answer["best"]["value"]), (&"77".into(), &best["value"]));
}

#[test]
fn a_strategy_that_loops_is_caught_only_if_it_really_loops() {
    for (rules, status, value) in [
        ("action a { x += 1 }\nwin y > 0\nminimize x", "unwinnable", None),
        ("action a { if turns % 4 == 0 { y = -1 } }\nwin y > 0\nminimize x", "unwinnable", None),
        ("action a { x += 1 }\nlose y > 0\nmaximize turns", "unbounded", None),
        ("free action a { x += 1 }\nlose y > 0\nmaximize turns", "unwinnable", None),
        ("action a { }\nwin turns > 50\nminimize turns", "solved", Some("51")),
        ("action a { }\nwin turns % 50 == 0 and turns % 7 == 1\nminimize turns", "solved", Some("50")),
        ("action a { x += 1; y = x // 50 }\nwin y > 0\nminimize turns", "solved", Some("50")),
        ("action a { x += 2 }\nmaximize x within 50 turns", "solved", Some("100")),
        ("action a charges 9 { }\nmaximize turns", "solved", Some("10")),
    ] {
        let folder = Folder::with(&format!("var x = 0\nvar y = 0\n{rules}\nstrategy s {{ a }}"));
        let answer = folder.json("solve f.fight --strategy s --time-limit 5");
        assert_eq!((answer["status"].as_str(), answer["value"].as_str()), (Some(status), value), "{rules}");
    }
}

#[test]
fn a_fault_names_its_line_and_the_way_there() {
    let rules = "var x = 9\nvar y = 0\naction a { x -= 1; y = 5 // x }\nwin turns > 20\nminimize y\nstrategy s { a }";
    for line in ["solve f.fight", "solve f.fight --strategy s", "replay f.fight a*20"] {
        let run = Folder::with(rules).run(line);
        assert_eq!(run.status, 2);
        assert!(["division by zero", "f.fight:3:", "a*9"].iter().all(|it| run.errors.contains(it)), "{}", run.errors);
    }
}

#[test]
fn solve_and_check_warn_of_dead_ends_and_unusable_actions() {
    let folder = Folder::with(
        "param uses = 2\nvar hp = 3\naction hit charges uses { hp -= 1 }\naction nuke when hp > 5 { hp = 0 }
        win hp <= 0\nminimize turns",
    );
    for command in ["solve", "check"] {
        let run = folder.run(&format!("{command} f.fight"));
        assert_eq!(run.status, 0);
        assert!(
            run.errors.contains("`nuke` can never be used") && run.errors.contains("after `hit*2`"),
            "{}",
            run.errors
        );
        assert!(!folder.run(&format!("{command} f.fight uses=3")).errors.contains("for want"));
    }
}

#[test]
fn a_time_limit_gives_stopped() {
    for flags in ["", "--strategy on"] {
        let run = Folder::with(ENDLESS).run(&format!("solve f.fight --time-limit 0.2 {flags}"));
        assert!(
            run.status == 3 && run.out.contains("time limit") && run.errors.is_empty(),
            "{}{}",
            run.out,
            run.errors
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_gives_stopped() {
    use std::process::{Command, Stdio};

    let folder = Folder::with(ENDLESS);
    let child = folder.command("solve f.fight --json").stdout(Stdio::piped()).spawn().unwrap();
    let has_handler = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    };
    let is_ready = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        has_handler()
    });
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((is_ready, output.status.code()), (true, Some(3)));
    assert!(String::from_utf8(output.stdout).unwrap().contains("interrupted"));
}

#[test]
fn wide_scripts_line_up_in_the_table() {
    let run =
        Folder::with("var 체력 = 10\naction 공격 { 체력 -= 5 }\nwin 체력 <= 0\nminimize turns").run("solve f.fight");
    assert!(
        run.out.ends_with("turn  체력  action\n   1    10  공격\n   2     5  공격\n   2     0  (end)\n"),
        "{}",
        run.out
    );
}

#[test]
fn a_list_comes_from_a_file() {
    let swords = (1..=3000).map(|sword| format!("{sword}\n")).collect::<String>();
    let folder = Folder::with("").and("swords", swords).and("empty", "").and("words", "1 two 3");
    assert_eq!(folder.json("solve katana health=1e9 swung=@swords thrown=@swords")["value"], "333334");
    for (file, message) in [("none", "cannot read none"), ("empty", "has no entries"), ("words", "`two`")] {
        let run = folder.run(&format!("solve katana swung=@{file}"));
        assert!(run.status == 2 && run.errors.contains(message), "{}", run.errors);
    }
}
