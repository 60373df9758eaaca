//! Prints what a fight with chance adds to an answer: rules of thumb, the outlook, and the whole policy.

use std::io::{self, Write};
use std::path::Path;

use duelist::{Cancel, Length, Outlook, Policy, RulesOfThumb};

use crate::exit::Failure;

const MOST_BARS: u64 = 12;
const LONGEST_BAR: f64 = 40.0;

/// The lengths at each end that add up to less than this share a bar with their neighbours.
const TAIL: f64 = 0.002;

pub(crate) fn write_rules(out: &mut impl Write, rules: &RulesOfThumb) -> io::Result<()> {
    writeln!(out, "\nRules of thumb ({rules}). Play the first that applies:")?;
    rules.lines.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

pub(crate) fn write_outlook(out: &mut impl Write, outlook: &Outlook) -> io::Result<()> {
    write!(out, "\nWins {}, loses {}", percent(outlook.win), percent(outlook.loss))?;
    match outlook.mean_turns {
        Some(turns) => write!(out, ", in {turns:.2} turns on average")?,
        None => write!(out, ", and goes on in {}", percent(outlook.endless))?,
    }
    let basis = outlook.samples.map_or(String::new(), |fights| format!(" (estimated from {fights} fights)"));
    writeln!(out, "{basis}.")?;
    let bars = bars(&outlook.lengths);
    let tallest = bars.iter().map(|bar| bar.win + bar.loss).fold(f64::MIN_POSITIVE, f64::max);
    let width = bars.iter().map(|bar| bar.label.len()).fold("turns".len(), usize::max);
    if bars.len() > 1 {
        writeln!(out, "{:>width$}  chance  # won, x lost", "turns")?;
        for Bar { label, win, loss } in bars {
            let [won, all] = [win, win + loss].map(|chance| (chance / tallest * LONGEST_BAR).round() as usize);
            let line =
                format!("{label:>width$}  {:5.1}%  {}{}", (win + loss) * 100.0, "#".repeat(won), "x".repeat(all - won));
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    Ok(())
}

fn percent(chance: f64) -> String {
    match chance * 100.0 {
        tiny if tiny > 0.0 && tiny < 0.005 => "under 0.01%".into(),
        percent => format!("{percent:.2}%"),
    }
}

struct Bar {
    label: String,
    win: f64,
    loss: f64,
}

fn bars(lengths: &[Length]) -> Vec<Bar> {
    fn past_the_tail<'l>(mut lengths: impl Iterator<Item = &'l Length>) -> Option<u64> {
        let mut sum = 0.0;
        let is_past = |length: &&Length| {
            sum += length.win + length.loss;
            sum > TAIL
        };
        lengths.find(is_past).map(|length| length.turns)
    }
    let (Some(first), Some(last)) = (past_the_tail(lengths.iter()), past_the_tail(lengths.iter().rev())) else {
        return Vec::new();
    };
    let span = last.saturating_sub(first) + 1;
    let step = span.div_ceil(MOST_BARS);
    let bar = |position: u64| {
        let (from, to) = (first + position * step, first + (position + 1) * step - 1);
        let has_shorter = position == 0 && lengths[0].turns < from;
        let has_longer = to >= last && lengths[lengths.len() - 1].turns > to;
        let inside = || lengths.iter().filter(|it| (has_shorter || it.turns >= from) && (has_longer || it.turns <= to));
        let label = match (has_shorter, has_longer) {
            (true, _) => format!("<={to}"),
            (_, true) => format!(">={from}"),
            _ if step == 1 => from.to_string(),
            _ => format!("{from}-{to}"),
        };
        Bar {
            label,
            win: inside().fold(0.0, |sum, it| sum + it.win),
            loss: inside().fold(0.0, |sum, it| sum + it.loss),
        }
    };
    (0..span.div_ceil(step)).map(bar).collect()
}

/// Every cell is a number or a name of the language, so none can be a spreadsheet's formula.
pub(crate) fn save_policy(policy: &Policy, path: &Path, cancel: &Cancel) -> Result<(), Failure> {
    let write = || -> Result<(), csv::Error> {
        let mut file = csv::Writer::from_path(path)?;
        file.write_record(policy.columns().iter().map(String::as_str).chain(["action"]))?;
        let mut digits = itoa::Buffer::new();
        policy.try_for_each(|values, action| {
            if cancel.is_cancelled() {
                return Err(io::Error::other("it was interrupted, and is not whole").into());
            }
            for (column, &value) in values.iter().enumerate() {
                file.write_field(policy.name_of(column, value).unwrap_or(digits.format(value)))?;
            }
            file.write_record([action])
        })?;
        Ok(file.flush()?)
    };
    write().map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}
