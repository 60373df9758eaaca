//! Rules of thumb: an imitation of the policy, improved on its simulated value where it is poor, and then solved.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::imitation::Imitation;
use super::side_questions::value_alone;
use super::solution::Thumb;
use crate::base::budget::Budget;
use crate::engines::policy::Policy;
use crate::engines::simulation::list::List;
use crate::engines::simulation::tuning;
use crate::engines::solver::Settings;
use crate::model::{Owner, Rules};

/// Up to this many states, each length of the imitation is solved. Past it only the longest is.
const FEW_STATES: u64 = 60_000;

/// A shorter list is preferred if it gives up at most this many times as much.
const BREVITY: f64 = 1.25;

/// A list that gives up more than this part of the value is improved, with so many moves for each state of the policy.
const POOR: f64 = 0.05;
const MOVES_PER_STATE: u64 = 300;
const MOVES: [u64; 2] = [200_000, 40_000_000];

pub(super) fn of(
    rules: &Rules,
    owner: Owner,
    settings: &Settings,
    (policy, best): (&dyn Policy, &RBig),
    budget: &Budget,
) -> Option<Thumb> {
    let imitation = Imitation::new(rules, policy, owner, budget)?;
    let list =
        |dropped: usize| List { owner, lines: imitation.lines[dropped..].to_vec(), ..List::default() }.completed(rules);
    if imitation.is_exact() {
        return Some((list(0), None));
    }
    let solve = |list: List| {
        let value = value_alone(&list.rules(rules), settings, &budget.share(0.5))?.outcome.value()?;
        Some((list, (value - best).abs().to_f64().value()))
    };
    let dropped = 0..=if policy.size() <= FEW_STATES { imitation.lines.len() - imitation.plain } else { 0 };
    let mut solved: Vec<_> = dropped.map(list).filter_map(solve).collect();
    let (size, least) =
        (best.to_f64().value().abs(), |solved: &[(List, f64)]| solved.iter().map(|it| it.1).reduce(f64::min));
    if !rules.is_game && least(&solved).is_none_or(|least| least > POOR * size) {
        let moves = policy.size().saturating_mul(MOVES_PER_STATE).clamp(MOVES[0], MOVES[1]);
        let starts = (0..=imitation.lines.len() - imitation.plain).map(list).collect();
        solved.extend(solve(tuning::improve(rules, starts, moves as i64, &budget.share(0.6))));
    }
    // Gaps within the rounding of the values are ties.
    let most = least(&solved)? * BREVITY + size * settings.precision.part();
    let (list, given_up) = solved.into_iter().filter(|it| it.1 <= most).min_by_key(|it| it.0.lines.len())?;
    Some((list, Some(given_up)))
}
