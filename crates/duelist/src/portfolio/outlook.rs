//! How play goes under a policy: the endings, the lengths and the reports.

use dashu_ratio::RBig;

use super::solution::{Failure, Replayed};
use crate::base::budget::Budget;
use crate::base::number::Number;
use crate::engines::chance::follow;
use crate::engines::course::{Course, Histogram};
use crate::engines::policy::Policy;
use crate::engines::simulation::{Player, Series, Totals};
use crate::model::code::{Fault, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::{self, Ending, Rules};
use crate::plan::Plan;

/// The steps that computing it may take: a few seconds. A policy of more states is not even tried.
const MOST_WORK: u64 = 1_000_000_000;
const MOST_STATES: u64 = 20_000_000;
/// Reports were asked for, so they may take more.
const PATIENCE_FOR_REPORTS: u64 = 8;

/// Past that, it is estimated from these fights. Too few would say nothing.
const SAMPLE: Series = Series { seed: 0, fights: 20_000 };
const FEWEST_FIGHTS: u64 = 100;

/// Under this chance to go on, the fight is taken to end.
const NEGLIGIBLE: f64 = 1e-9;

/// How play goes under a policy. These figures are computed in floating point, and have no proved bounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outlook {
    /// The chance that the fight is won. With no `win` line, any ending but a draw is a win.
    pub win: f64,
    /// Whether the fight has a `win` line.
    pub has_win_line: bool,
    /// The chance that a `draw` line ends it.
    pub draw: f64,
    /// The chance that it ends in another way.
    pub loss: f64,
    /// The chance that it outlasts all the lengths below, if that is not negligible.
    pub endless: f64,
    /// The expected length, if the fight ends.
    pub mean_turns: Option<f64>,
    /// The lengths that it may have, ascending.
    pub lengths: Vec<Length>,
    /// If it was too much to compute, the number of fights that it is estimated from.
    pub samples: Option<u64>,
    /// In the order declared.
    pub reports: Vec<Report>,
}

/// A number or a condition, as it stands when the fight ends. A condition counts as 1 or 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Its name in the fight.
    pub name: String,
    /// Whether it is a condition, whose mean is its chance.
    pub is_condition: bool,
    /// Over the fights that end, if any do.
    pub mean: Option<f64>,
    /// Over the fights that are won, if any are.
    pub mean_if_won: Option<f64>,
    /// Ascending. Where the values have no end, it leaves out those that together have a chance under 10^-10.
    pub distribution: Vec<Bar>,
}

/// The chances of one value of a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bar {
    /// That value.
    pub value: Number,
    /// The chance that the fight ends with it.
    pub chance: f64,
    /// The chance that the fight is won with it.
    pub chance_and_won: f64,
}

/// The chances that a fight ends in one turn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Length {
    /// That turn.
    pub turns: u64,
    /// The chance that it is won there.
    pub win: f64,
    /// The chance that it is drawn there.
    pub draw: f64,
    /// The chance that it is lost there.
    pub loss: f64,
}

pub(super) fn of(policy: &dyn Policy, budget: &Budget) -> Result<Option<Outlook>, Failure> {
    let rules = policy.rules();
    let has_reports = !rules.questions.reports.is_empty();
    let (patience, exact) = (if has_reports { PATIENCE_FOR_REPORTS } else { 1 }, &budget.share_of_limit(0.9));
    let course = match has_reports || rules.has_line(Ending::Drawn) || rules.has_line(Ending::AlsoWon) {
        _ if policy.size() > patience * MOST_STATES => None,
        true => follow(policy, patience * MOST_WORK, exact).transpose().map_err(faulty)?,
        false => policy.course(MOST_WORK, exact),
    };
    if let Some(course) = course {
        return Ok(Some(of_course(rules, course, None)));
    }
    match SAMPLE.play(&[Player::of_policy(policy)], &Budget { listener: None, ..budget.clone() }) {
        Ok((mut totals, _)) => {
            let outlook = totals.pop().filter(|it| it.fights >= FEWEST_FIGHTS).map(|it| of_sample(rules, it));
            // Long fights that were cut off would look like a stall.
            Ok(outlook.filter(|it| has_reports || it.endless < 0.5))
        }
        Err(mishap) => mishap.failure().filter(|_| has_reports).map_or(Ok(None), Err),
    }
}

fn faulty(fault: Fault) -> Failure {
    Failure::AtEnding(fault.into())
}

pub(crate) fn of_sample(rules: &Rules, totals: Totals) -> Outlook {
    of_course(rules, totals.course, Some(totals.fights))
}

/// Of one play.
pub(super) fn of_replay(
    rules: &Rules,
    Replayed { turns, ending, memory, .. }: &Replayed,
    plan: &Plan,
) -> Result<Outlook, Failure> {
    let (mut course, mut game) = (Course::default(), Game { rules, arithmetic: Plain, memory: memory.clone() });
    course.add(rules, *ending, 0, 1.0);
    for (at, report) in rules.questions.reports.iter().enumerate() {
        let value = game.fraction(&report.numerator, &report.denominator);
        let value = value.map_err(|fault| Failure::Faulty(fault.into(), plan.clone().into(), None))?;
        course.add_value(at, value, [1.0, rules.is_won(*ending).into()]);
    }
    let (mut outlook, length) = (of_course(rules, course, None), turns.to_i128().and_then(|it| u64::try_from(it).ok()));
    outlook.lengths = outlook.lengths.iter().zip(length).map(|(only, turns)| Length { turns, ..*only }).collect();
    Ok(Outlook { mean_turns: Some(turns.to_f64()), ..outlook })
}

/// With `samples`, the course counts so many fights.
fn of_course(rules: &Rules, mut course: Course, samples: Option<u64>) -> Outlook {
    let (first, whole) =
        (u64::try_from(rules.variables[TURNS].start).unwrap_or(0), samples.map_or(1.0, |it| it.max(1) as f64));
    let chance = |chances: &[f64], position: usize| chances.get(position).map_or(0.0, |it| it / whole);
    let lengths = (0..course.wins.len().max(course.draws.len()).max(course.losses.len())).map(|position| Length {
        turns: first.saturating_add(position as u64),
        win: chance(&course.wins, position),
        draw: chance(&course.draws, position),
        loss: chance(&course.losses, position),
    });
    let lengths: Vec<_> = lengths.filter(|length| length.win + length.draw + length.loss > 0.0).collect();
    let sum = |part: fn(&Length) -> f64| lengths.iter().map(part).fold(0.0, |sum, part| sum + part);
    let ends = course.rest < NEGLIGIBLE;
    course.reports.resize_with(rules.questions.reports.len(), Histogram::default);
    Outlook {
        win: sum(|length| length.win).min(1.0),
        has_win_line: rules.has_win_line(),
        draw: sum(|length| length.draw).min(1.0),
        loss: sum(|length| length.loss).min(1.0),
        endless: if ends { 0.0 } else { course.rest / whole },
        mean_turns: ends.then(|| sum(|length| length.turns as f64 * (length.win + length.draw + length.loss))),
        reports: rules
            .questions
            .reports
            .iter()
            .zip(course.reports)
            .map(|(it, histogram)| report(it, histogram, whole))
            .collect(),
        lengths,
        samples,
    }
}

fn report(model::Report { name, is_condition, .. }: &model::Report, histogram: Histogram, whole: f64) -> Report {
    let bar = |(value, [all, won]): (RBig, [f64; 2])| Bar {
        value: Number(value),
        chance: all / whole,
        chance_and_won: won / whole,
    };
    let mut distribution: Vec<_> = histogram.into_iter().map(bar).collect();
    distribution.sort_unstable_by(|a, b| a.value.cmp(&b.value));
    let mean = |weight: fn(&Bar) -> f64| {
        let total: f64 = distribution.iter().map(weight).sum();
        (total > 0.0).then(|| distribution.iter().map(|bar| bar.value.to_f64() * weight(bar)).sum::<f64>() / total)
    };
    let (mean, mean_if_won) = (mean(|bar| bar.chance), mean(|bar| bar.chance_and_won));
    Report { name: name.clone(), is_condition: *is_condition, mean, mean_if_won, distribution }
}
