//! Solves a fight: runs the engines by a schedule, keeps what they find, and replays the plan that comes of it.

mod confirm;
pub(crate) mod estimate;
mod imitation;
mod known;
mod lucky_draws;
pub(crate) mod outlook;
mod ranks;
mod run;
mod sample;
pub(crate) mod schedule;
mod side_questions;
mod size;
pub(crate) mod solution;
mod thumb;

pub(crate) use sample::sample;
use solution::{Failure, Resignation, Solution};

use crate::base::budget::{Budget, Stop};
use crate::engines::outcome::Outcome;
use crate::engines::solver::{Need, Settings};
use crate::model::Rules;

/// The part of the time for a proof, where an estimate is wanted if none comes.
const PROOF_SHARE: f64 = 0.8;

pub(crate) fn solve(rules: &Rules, settings: &Settings, budget: &Budget) -> Result<Solution, Failure> {
    let may_estimate = settings.wants_estimate && rules.has_chance && !rules.is_game && settings.luck.is_none();
    let mut solution = run::run(
        rules,
        settings,
        None,
        &if may_estimate { budget.share_of_limit(PROOF_SHARE) } else { budget.clone() },
    )?;
    if settings.wants(Need::Values) {
        solution = ranks::refine(rules, settings, solution, budget)?;
    }
    if may_estimate && solution.values.is_empty() {
        estimate::add(rules, settings, &mut solution, budget)?;
        if matches!(solution.outcome, Outcome::Stopped(Stop::Time, _)) && budget.check().is_ok() {
            solution.resignation = Some(Resignation::LittleTimeLeft);
        }
    }
    if settings.wants(Need::Outlook) || rules.questions.has_no_goal {
        side_questions::answer(rules, settings, &mut solution, budget)?;
    }
    Ok(solution)
}
