//! The commands as a user meets them.

mod common;

use common::{Folder, Run};

fn duelist(line: &str) -> Run {
    Folder::with("").run(line)
}

fn json(line: &str) -> serde_json::Value {
    Folder::with("").json(line)
}

#[test]
fn solve_leads_with_a_sentence_and_the_plan() {
    let run = duelist("solve dragon");
    assert_eq!(run.status, 0);
    assert!(run.out.starts_with("Wins in 5 turns. No plan is faster.\nPlan: attack*2 cure attack*2\n"), "{}", run.out);
}

#[test]
fn json_holds_huge_numbers_as_strings() {
    let answer = json("solve silksong H=1e18 A=1 B=1e18 S=1e18");
    assert_eq!(answer["status"], "solved");
    assert_eq!(answer["engine"], "classic");
    assert_eq!(answer["value"], format!("1{}", "0".repeat(36)));
}

#[test]
fn unwinnable_is_an_answer_with_a_reason() {
    assert_eq!(duelist("solve dragon Ak=11").status, 0);
    let answer = json("solve dragon Ak=11");
    assert_eq!(answer["status"], "unwinnable");
    assert!(answer["reason"].as_str().unwrap().contains("knight"));
}

#[test]
fn people_see_the_ends_of_a_long_plan() {
    let line = "solve dragon Hd=1e9 Ad=1 Hk=1e9 Ak=4e8 D=1";
    let (run, answer) = (duelist(line), json(line));
    assert!(run.out.len() < 2000 && run.out.contains("--whole"), "{}", run.out);
    let plan = answer["plan"].as_str().unwrap();
    assert!(plan.len() > 5000 && duelist(&format!("{line} --whole")).out.contains(plan));
}

#[test]
fn bad_input_names_the_cause() {
    for (line, expected) in [
        ("solve dragn", "`dragon`"),
        ("show mushroom", "`mushmom`"),
        ("solve dragon hk=5", "`Hk`"),
        ("solve dragon Hk", "NAME=VALUE"),
        ("solve dragon Hk=0", "from 1 to 10^12"),
        ("solve dragon Hk=1e13", "from 1 to 10^12"),
        ("solve dragon Hk=many", "many"),
        ("solve dragon Hk=1.5", "whole"),
        ("solve dragon Hk=0", "--engine search"),
        ("solve dragon --time-limit -1", "seconds"),
        ("solve dragon --memory-limit 4", "16M"),
        ("solve dragon --threads 0", "--threads"),
        ("solve dragon --engine fast", "search"),
        ("solve dragon --state hp", "NAME=VALUE"),
        ("solve dragon --strategy reckles", "`reckless`"),
        ("solve dragon --state knight_hp=0 --engine leap", "the leap engine declines"),
        ("solve dragon --engine classic --state hp=3", "the classic engine declines"),
        ("solve knight --engine classic", "the classic engine declines"),
        ("solve potions --engine search", "chance"),
        ("replay potions strike", "--seed"),
        ("replay dragon atack", "`attack`"),
        ("replay dragon missing.plan", "cannot read missing.plan"),
        ("solve f", "`f.fight`"),
        ("solve .", "cannot read"),
    ] {
        let run = duelist(line);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{line}");
        assert!(run.errors.contains(expected), "{line}: {}", run.errors);
    }
}

#[test]
fn every_command_has_an_example() {
    let help = duelist("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 4);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = duelist(&format!("{command} --help")).out;
        let example = help.split_once("Example").map_or("", |(_, example)| example);
        assert!(example.contains(&format!("duelist {command}")), "{command}");
    }
}

#[test]
fn list_show_and_completions_print() {
    assert!(duelist("list").out.contains("Play the Dragon"));
    assert!(duelist("show dragon").out.contains("action debuff"));
    assert!(duelist("completions zsh").out.contains("judge"));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::with("param n = 1\nvar x = 4 / n\naction a { x -= 1 }\nwin x <= 0\nminimize turns");
    let folder = folder.and("broken.fight", "var").and("input", "10 3 8 2\n10 x\n");
    for (line, status) in [
        ("list", 0),
        ("show dragon", 0),
        ("completions bash", 0),
        ("solve dragon", 0),
        ("solve dragon --json", 0),
        ("check dragon", 0),
        ("replay f.fight a*4 --trace", 0),
        ("sweep dragon Ad=1..1e18", 0),
        ("replay dragon attack", 1),
        ("replay dragon cure*1e15 --trace", 1),
        ("advise dragon --after attack*3", 1),
        ("find dragon least Ak=6..9 --such-that wins", 1),
        ("check broken.fight --json", 2),
        ("sweep f.fight n=0,1", 2),
        ("judge silksong", 2),
        ("solve potions H=1e9 K=1e9 --time-limit 0.1", 3),
        #[cfg(unix)]
        ("stress dragon --run-limit 0 -- echo wrong", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).output().unwrap();
        assert!(
            output.status.code() == Some(status) && (status == 2 || output.stderr.is_empty()),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn every_command_that_does_work_takes_the_limits() {
    for line in ["replay potions H=20 K=30 --seed 1", "check knight", "advise knight", "solve knight"] {
        let limited = duelist(&format!("{line} --threads 1 --time-limit 0 --memory-limit 1G"));
        assert_eq!((limited.errors.as_str(), limited.out), ("", duelist(line).out), "{line}");
    }
}

#[test]
fn every_bundled_fight_is_free_of_warnings() {
    let listed = duelist("list").out;
    assert!(listed.lines().count() > 20);
    for name in listed.lines().filter_map(|line| line.split(' ').next()) {
        let run = duelist(&format!("check {name} --time-limit 1"));
        assert_eq!((run.status, run.errors.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let run = Folder::with(&"#".repeat((1 << 20) + 1)).run("solve f.fight");
    assert_eq!((run.status, run.errors.as_str()), (2, "error: f.fight is too large: a fight has at most 1 MiB\n"));
}

#[test]
fn check_reports_errors_as_json_too() {
    let folder = Folder::with("var hp = 3\naction hit { hq -= 1 }\nwin hp <= 0\nminimize turns");
    assert_eq!(folder.run("check f.fight").status, 2);
    let error = &folder.json("check f.fight")["errors"][0];
    assert_eq!((&error["line"], &error["column"], &error["file"]), (&2.into(), &14.into(), &"f.fight".into()));
}
