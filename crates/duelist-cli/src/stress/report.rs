//! Tells what a stress run found.

use std::ffi::OsStr;
use std::io::{self, Write};

use duelist::{Answer, Number, Plan};
use serde_json::{Value, json};

use super::trial::{Fault, Judge, Kind};
use crate::output;
use crate::solve::write_plan;
use crate::testset::Skips;

/// People see this much of a text.
const LINES_SHOWN: usize = 20;
const LETTERS_SHOWN: usize = 200;
/// Passing fewer cases than this says little.
const FEW_CASES: u64 = 500;
/// JSON has this much of the program's output.
const LONGEST_OUTPUT: usize = 1 << 16;

pub(super) struct Report {
    pub(super) seed: u64,
    pub(super) passed: u64,
    pub(super) skips: Skips,
    pub(super) is_exhaustive: bool,
    pub(super) is_stopped: bool,
    pub(super) ranges: String,
    /// Repeats the search.
    pub(super) repeat: String,
    pub(super) example: Option<Example>,
}

pub(super) struct Example {
    fault: Fault,
    input: String,
    expected: String,
    /// The parameters and the answer of the case that fails.
    parameters: Vec<(String, String)>,
    answer: Option<Answer>,
    /// Runs the program on the input.
    command: String,
}

/// The words as a POSIX shell reads them.
pub(super) fn shell_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "=.,/_-:".contains(it));
    let quote =
        |word: &str| if is_plain(word) { word.into() } else { shlex::try_quote(word).unwrap_or_default().into_owned() };
    words.into_iter().map(|word| quote(&word.as_ref().to_string_lossy())).collect::<Vec<String>>().join(" ")
}

impl Example {
    pub(super) fn new(judge: &Judge, fault: Fault) -> Example {
        let (problem, (case, _)) = (judge.problem, &fault.batch[fault.suspect.unwrap_or(fault.batch.len() - 1)]);
        let input = problem.layout.write(fault.batch.iter().map(|it| &it.0));
        let options = problem.options.clone().time_limit(Some(std::time::Duration::from_secs(10)));
        Example {
            expected: problem.answers.write(fault.batch.iter().map(|it| &it.1)),
            parameters: problem.layout.settings(case),
            answer: problem.fight.solve(&problem.setup_of(case), &options).ok(),
            // The input holds only numbers.
            command: format!("printf -- '{}' | {}", input.replace('\n', "\\n"), shell_line(judge.program.words)),
            input,
            fault,
        }
    }
}

impl Kind {
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Kind::WrongAnswer => ("wrong_answer", "Wrong answer"),
            Kind::Crash => ("crash", "Crash"),
            Kind::TimeOut => ("time_out", "Time-out"),
            Kind::UnreadableOutput => ("unreadable_output", "Unreadable output"),
        }
    }
}

impl Report {
    pub(super) fn json(&self) -> Value {
        let status = self.example.as_ref().map(|example| example.fault.kind.names().0);
        let mut report = json!({
            "status": status.unwrap_or(if self.is_stopped { "stopped" } else { "passed" }),
            "passed": self.passed.to_string(),
            "skipped": self.skips.total().to_string(),
            "seed": self.seed.to_string(),
            "repeat": self.repeat,
        });
        if let Some(Example { fault, input, expected, parameters, answer, command }) = &self.example {
            let fields = [
                ("input", json!(input)),
                ("expected", json!(expected)),
                ("actual", json!(fault.run.output.chars().take(LONGEST_OUTPUT).collect::<String>())),
                ("errors", json!(fault.run.errors)),
                ("reason", json!(fault.detail)),
                ("parameters", parameters.iter().cloned().collect()),
                ("plan", json!(answer.as_ref().and_then(|answer| answer.plan.as_ref()).map(Plan::to_string))),
                ("command", json!(command)),
            ];
            fields.into_iter().filter(|it| !it.1.is_null()).for_each(|(name, value)| report[name] = value);
        }
        report
    }

    pub(super) fn write_for_people(&self, out: &mut impl Write) -> io::Result<()> {
        let count = format!(
            "{} case{}",
            Number::from(i128::from(self.passed)).grouped(),
            if self.passed == 1 { "" } else { "s" }
        );
        match &self.example {
            Some(example) => example.write_for_people(out)?,
            None if self.passed == 0 => output::headline(out, "Stopped before any case was checked.")?,
            None if self.is_stopped => output::headline(out, format!("Interrupted, with no mismatch in {count}."))?,
            None if self.is_exhaustive => {
                output::headline(out, format!("No mismatch in {count}, and there are no more."))?
            }
            None => output::headline(out, format!("No mismatch in {count}."))?,
        }
        if self.example.is_none() && !self.is_exhaustive && !self.is_stopped && self.passed < FEW_CASES {
            writeln!(out, "That is few. Raise --time-limit, or read a count of cases so that one run takes many.")?;
        }
        writeln!(out, "Ranges: {}", self.ranges)?;
        self.skips.sentence().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        writeln!(out, "Repeat the search: {}", self.repeat)
    }
}

impl Example {
    fn write_for_people(&self, out: &mut impl Write) -> io::Result<()> {
        let Fault { kind, batch, detail, run, .. } = &self.fault;
        let detail = detail.as_ref().map_or(String::new(), |detail| format!(": {detail}"));
        output::headline(out, format!("{}{detail}.", kind.names().1))?;
        if batch.len() > 1 {
            writeln!(out, "Each of these cases passes alone. Does something carry over from one to the next?")?;
        }
        for (label, text) in [("Input", &self.input), ("Expected", &self.expected), ("Actual", &run.output)] {
            write_text(out, label, text)?;
        }
        if !run.errors.is_empty() {
            write_text(out, "Standard error", &run.errors)?;
        }
        let parameters: Vec<_> = self.parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if let Some(answer) = &self.answer {
            writeln!(out, "With {}: {answer}", parameters.join(" "))?;
            answer.plan.iter().try_for_each(|plan| write_plan(out, "Plan", plan))?;
        }
        writeln!(out, "Run this case: {}", self.command)
    }
}

fn write_text(out: &mut impl Write, label: &str, text: &str) -> io::Result<()> {
    writeln!(out, "{label}:{}", if text.is_empty() { " nothing" } else { "" })?;
    for line in text.lines().take(LINES_SHOWN) {
        let mut shown = String::new();
        output::push_cell(&mut shown, &line.chars().take(LETTERS_SHOWN).collect::<String>(), 0);
        writeln!(out, "  {}{}", shown.trim_end(), if line.chars().nth(LETTERS_SHOWN).is_some() { " ..." } else { "" })?;
    }
    text.lines().nth(LINES_SHOWN).map_or(Ok(()), |_| writeln!(out, "  ..."))
}
