//! The commands as a user meets them.

mod common;

use std::process::{Command, Stdio};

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
    assert!(run.out.len() < 2000 && run.out.contains("--json"), "{}", run.out);
    assert!(answer["plan"].as_str().unwrap().len() > 5000);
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
fn a_closed_pipe_ends_quietly() {
    for line in [
        "list",
        "show dragon",
        "completions bash",
        "solve dragon",
        "solve dragon --json",
        "check dragon",
        "replay dragon cure*1e15 --trace",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_duelist"));
        let output = command.args(line.split(' ')).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]), "{line}");
    }
}

#[test]
fn every_fight_in_the_folder_is_bundled_and_free_of_warnings() {
    let listed = duelist("list").out;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../duelist/fights")).unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        assert!(listed.lines().any(|line| line.starts_with(&format!("{name} "))), "{name}");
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
