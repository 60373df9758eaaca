//! Solves a fight: runs the engines by a schedule, keeps what they find, and replays the plan that comes of it.

mod confirm;
mod decision_list;
mod known;
mod lucky_draws;
pub(crate) mod outlook;
mod run;
mod sample;
pub(crate) mod schedule;
mod side_questions;
pub(crate) mod solution;

pub(crate) use sample::sample;
use solution::{Failure, Solution};

use crate::base::budget::Budget;
use crate::engines::solver::Settings;
use crate::model::Rules;

pub(crate) fn solve(rules: &Rules, settings: &Settings, budget: &Budget) -> Result<Solution, Failure> {
    let mut solution = run::run(rules, settings, None, budget)?;
    if !settings.is_brief {
        side_questions::answer(rules, settings, &mut solution, budget);
    }
    Ok(solution)
}
