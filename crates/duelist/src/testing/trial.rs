//! Runs a property on many random fights, and shrinks those that break it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::fights::{self, Sample};
use crate::model::Rules;

/// Returns the formatted complaint from a property unless the condition holds.
macro_rules! require {
    ($condition:expr, $($complaint:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($complaint)+));
        }
    }};
}
pub(crate) use require;

/// A complaint starts with its kind and a colon.
pub(crate) type Check = Result<(), String>;

const FAILURES_SHOWN: usize = 6;

/// How many fights showed each feature, so that a property cannot pass by meeting nothing.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    fights: u64,
    /// Whether `DUELIST_FIGHTS` asked for fewer fights than usual, as when a failure is repeated.
    is_cut_short: bool,
    counts: BTreeMap<&'static str, u64>,
}

impl Tally {
    pub(crate) fn note(&mut self, feature: &'static str, is_shown: bool) {
        *self.counts.entry(feature).or_default() += u64::from(is_shown);
    }

    #[track_caller]
    pub(crate) fn assert_percent(&self, feature: &str, least: u64) {
        let is_met = self.counts.get(feature).is_some_and(|count| count * 100 >= least * self.fights);
        assert!(is_met || self.is_cut_short, "under {least}% of fights are {feature:?}: {self:?}");
    }
}

fn seeds(quick_count: u64) -> Range<u64> {
    let read =
        |name| std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is no number")));
    let first = read("DUELIST_SEED").unwrap_or(0);
    first..first + read("DUELIST_FIGHTS").unwrap_or(quick_count)
}

/// Panics with the seed and the text of the fights that break the property.
pub(crate) fn for_random_fights(quick_count: u64, property: impl Fn(&Sample, &Rules, &mut Tally) -> Check) -> Tally {
    for_fights_from(fights::sample, quick_count, property)
}

/// The same, for the fights that `draw` makes of each seed.
pub(crate) fn for_fights_from(
    draw: impl Fn(u64) -> Sample,
    quick_count: u64,
    property: impl Fn(&Sample, &Rules, &mut Tally) -> Check,
) -> Tally {
    let check = |sample: &Sample, tally: &mut Tally| {
        let run = || property(sample, &sample.rules().map_err(|error| format!("refused: {error}"))?, tally);
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err("panic: see above".into()))
    };
    let (mut tally, mut failed, mut report) = (Tally::default(), Vec::new(), String::new());
    for seed in seeds(quick_count) {
        let sample = draw(seed);
        tally.fights += 1;
        let Err(complaint) = check(&sample, &mut tally) else { continue };
        failed.push(seed);
        if failed.len() <= FAILURES_SHOWN {
            let (sample, complaint) = shrink(sample, complaint, |smaller| check(smaller, &mut Tally::default()));
            let Sample { flavour, strategy, text, .. } = sample;
            writeln!(report, "\nDUELIST_SEED={seed} ({flavour:?}, strategy {strategy:?})\n{complaint}\n{text}")
                .unwrap();
        }
    }
    tally.is_cut_short = tally.fights < quick_count;
    println!("{tally:?}");
    assert!(failed.is_empty(), "{} fights fail, with the seeds {failed:?}\n{report}", failed.len());
    tally
}

/// For a property that makes its own fight of each seed. `text` shows that fight.
pub(crate) fn for_seeds(
    quick_count: u64,
    text: impl Fn(u64) -> String,
    property: impl Fn(u64, &mut Tally) -> Check,
) -> Tally {
    let (mut tally, mut failures) = (Tally::default(), Vec::new());
    for seed in seeds(quick_count) {
        tally.fights += 1;
        let checked = catch_unwind(AssertUnwindSafe(|| property(seed, &mut tally)))
            .unwrap_or_else(|_| Err("panic: see above".into()));
        failures.extend(checked.err().map(|complaint| format!("\nDUELIST_SEED={seed}\n{complaint}\n{}", text(seed))));
    }
    tally.is_cut_short = tally.fights < quick_count;
    println!("{tally:?}");
    assert!(
        failures.is_empty(),
        "{} fights fail\n{}",
        failures.len(),
        failures[..failures.len().min(FAILURES_SHOWN)].concat()
    );
    tally
}

/// Drops lines and statements while the complaint stays of one kind.
fn shrink(mut sample: Sample, mut complaint: String, check: impl Fn(&Sample) -> Check) -> (Sample, String) {
    let kind = complaint.split(':').next().unwrap_or_default().to_owned();
    let mut is_shrinking = kind != "refused";
    while std::mem::take(&mut is_shrinking) {
        let mut end = sample.text.len();
        for piece in pieces(&sample.text).into_iter().rev() {
            if piece.end > end {
                continue;
            }
            let mut smaller = sample.clone();
            smaller.text.replace_range(piece.clone(), "");
            if let Some(same) = check(&smaller).err().filter(|other| other.starts_with(&kind)) {
                (sample, complaint, end, is_shrinking) = (smaller, same, piece.start, true);
            }
        }
    }
    (sample, complaint)
}

/// Whole lines and simple statements, by where they end.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let (mut pieces, mut line, mut statement) = (Vec::new(), 0, 0);
    for (at, mark) in text.match_indices(['\n', ';', '{', '}']) {
        match mark {
            "\n" => pieces.push(std::mem::replace(&mut line, at + 1)..at + 1),
            ";" => pieces.push(statement..at + 1),
            "}" if !text[statement..at].trim().is_empty() => pieces.push(statement..at),
            _ => {}
        }
        statement = at + 1;
    }
    pieces
}

#[test]
#[should_panic(expected = "under 1% of fights")]
fn a_share_is_checked_however_few_fights_a_test_draws() {
    for_random_fights(1, |_, _, tally| {
        tally.note("never shown", false);
        Ok(())
    })
    .assert_percent("never shown", 1);
}
