//! Runs the examples of the README and the pages in `docs/`.
//!
//! A `fight` block must pass `duelist check`, unless it is marked `broken`, and then it must fail. A block marked with
//! a file's name is saved under it, for the commands further down its page. In a `console` block each `$` line that
//! runs `duelist` must print the lines below it, standard error included; a line of `...` stands for any lines.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const BINARY: &str = env!("CARGO_BIN_EXE_duelist");

#[derive(Default)]
struct Tally {
    fights: usize,
    commands: usize,
    failures: Vec<String>,
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = ["docs", "docs/internals"].into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let docs = docs.map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([root.join("README.md")]).collect()
}

/// Whether the line succeeded, and all that it printed.
fn shell(folder: &Path, line: &str) -> (bool, String) {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(folder).env("PATH", path).env("NO_COLOR", "1");
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

fn run_page(page: &Path, tally: &mut Tally) {
    let (text, folder) = (fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
    let name = page.file_name().unwrap().display();
    let mut lines = text.lines();
    while let Some(fence) = lines.find_map(|line| line.strip_prefix("```")) {
        let block: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
        let marks: Vec<_> = fence.split([' ', ',']).collect();
        let file = marks.iter().copied().find(|mark| mark.contains('.')).unwrap_or("unnamed");
        fs::write(folder.path().join(file), block.join("\n") + "\n").unwrap();
        if marks[0] == "fight" {
            tally.fights += 1;
            let (is_sound, printed) = shell(folder.path(), &format!("duelist check {file}"));
            if is_sound == marks.contains(&"broken") {
                tally.failures.push(format!("{name}: the fight\n{}\ngives\n{printed}", block.join("\n")));
            }
        }
        for example in block.chunk_by(|_, next| !next.starts_with("$ ")).filter(|_| marks[0] == "console") {
            let runs_duelist = |line: &&str| line.starts_with("duelist") || line.contains("| duelist");
            let Some(line) = example[0].strip_prefix("$ ").filter(runs_duelist) else { continue };
            tally.commands += 1;
            let (expected, printed) = (example[1..].join("\n"), shell(folder.path(), line).1);
            let [wanted, got] =
                [&expected, &printed].map(|it| it.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
            if !matches(&wanted, &got) {
                tally.failures.push(format!("{name}: `{line}` should print\n{expected}\nbut prints\n{printed}"));
            }
        }
    }
}

#[test]
fn every_example_does_what_its_page_says() {
    let mut tally = Tally::default();
    pages().iter().for_each(|page| run_page(page, &mut tally));
    assert!(tally.failures.is_empty(), "{}", tally.failures.join("\n\n"));
    assert!(tally.fights >= 4 && tally.commands >= 15, "{} fights, {} commands", tally.fights, tally.commands);
}

#[test]
fn a_wrong_example_is_caught() {
    let page = tempfile::NamedTempFile::new().unwrap();
    let text =
        "```fight\nvar\n```\n```console\n$ duelist solve dragon\nWins in 4 turns.\n...\n$ duelist list\n...\n```\n";
    fs::write(&page, text).unwrap();
    let mut tally = Tally::default();
    run_page(page.path(), &mut tally);
    assert_eq!((tally.fights, tally.commands, tally.failures.len()), (1, 2, 2));
}
