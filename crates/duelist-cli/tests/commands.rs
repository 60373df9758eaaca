//! The commands as a user meets them.

use std::process::{Command, Stdio};

struct Run {
    status: i32,
    out: String,
    errors: String,
}

fn duelist(line: &str) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_duelist")).args(line.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

fn json(line: &str) -> serde_json::Value {
    serde_json::from_str(&duelist(&format!("{line} --json")).out).unwrap()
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
    let line = "solve dragon Hd=1e6 Ad=1 Hk=1e9 Ak=4e5 D=1";
    let (run, answer) = (duelist(line), json(line));
    assert!(run.out.len() < 1000 && run.out.contains("--json"), "{}", run.out);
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
    for line in ["list", "show dragon", "completions bash", "solve dragon", "solve dragon --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_duelist"));
        let output = command.args(line.split(' ')).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]), "{line}");
    }
}
