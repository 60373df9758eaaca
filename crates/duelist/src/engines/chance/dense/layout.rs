//! Which variable is the lane, which make up the row, and what the goal adds up.

use super::steering::Steering;
use crate::base::budget::Stop;
use crate::model::Objective;
use crate::model::code::{Expr, Slot, TURNS};
use crate::model::{Rules, VariableKind};

/// Kernels are derived for the lanes `-FAR..=FAR`, which stand for all whole numbers.
pub(super) const FAR: i64 = 1 << 50;
/// No lane that is swept, and no move, is larger than this.
pub(super) const NEAR: i64 = 1 << 40;
pub(super) const MOST_ACTIONS: usize = 1000;
const MOST_SLOTS: usize = 512;
const MOST_CANDIDATES: usize = 8;

/// Why a sweep gives no value.
#[derive(Debug)]
pub(super) enum Refusal {
    /// As a clause.
    Declined(String),
    Stopped(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::Stopped(stop)
    }
}

pub(super) fn decline<T>(reason: &str) -> Result<T, Refusal> {
    Err(Refusal::Declined(reason.into()))
}

/// What the goal adds up along a play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gain {
    Wins,
    Turns,
    /// A variable that does not steer the play.
    Tally(Slot),
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) lane: Slot,
    /// The lane is its variable times this, so that play within a row moves it down.
    pub(super) sign: i64,
    /// The other variables that steer the play, ascending.
    pub(super) row: Vec<Slot>,
    /// If only the remainder of `turns` by this counts.
    pub(super) period: Option<i64>,
    pub(super) gain: Gain,
    pub(super) objective: Objective,
}

impl Layout {
    /// One for each variable that is worth trying as the lane.
    pub(super) fn candidates(rules: &Rules) -> Result<Vec<Layout>, Refusal> {
        if rules.slot_count > MOST_SLOTS || rules.actions.len() > MOST_ACTIONS {
            return decline("the fight has too many variables or actions");
        }
        let steering = Steering::of(rules);
        let goal = &rules.goal;
        let is_plain = goal.numerator.prelude.is_empty() && goal.denominator == Expr::Constant(true.into());
        let gain = match goal.numerator.value {
            _ if goal.is_chance => Gain::Wins,
            Expr::Slot(TURNS) if is_plain => Gain::Turns,
            Expr::Slot(slot) if is_plain && slot < rules.variables.len() && !steering.slots.contains(&slot) => {
                Gain::Tally(slot)
            }
            _ => return decline("the goal is not the chance, the turns or a variable that only adds up"),
        };
        let start = |slot: Slot| rules.variables[slot].start;
        if rules.variables.iter().any(|it| it.start.abs() > NEAR.into()) {
            return decline("a variable starts too far from zero");
        }
        let period = steering.period.as_ref().and_then(|period| period.to_i64());
        if matches!(gain, Gain::Tally(_)) && period.is_some() && reads_turns(rules) {
            return decline("the goal may depend on the turns, which the rows do not count");
        }
        let turns = (period != Some(1)).then_some(TURNS);
        let mut lanes = steering.slots.clone();
        lanes.retain(|&slot| rules.variables[slot].kind == VariableKind::Number);
        lanes.sort_by_key(|&slot| -start(slot).abs());
        let layout = |lane| Layout {
            lane,
            sign: if start(lane) > 0 { 1 } else { -1 },
            row: turns.into_iter().chain(steering.slots.iter().copied()).filter(|&slot| slot != lane).collect(),
            period,
            gain,
            objective: goal.objective,
        };
        Ok(lanes.into_iter().take(MOST_CANDIDATES).map(layout).collect())
    }

    /// The row and the lane of a whole state.
    pub(super) fn place(&self, state: &[i128]) -> Option<(Vec<i64>, i64)> {
        let cell = |&slot: &Slot| match self.period {
            Some(period) if slot == TURNS => i64::try_from(state[slot].rem_euclid(period.into())).ok(),
            _ => i64::try_from(state[slot]).ok(),
        };
        Some((self.row.iter().map(cell).collect::<Option<_>>()?, cell(&self.lane)?.checked_mul(self.sign)?))
    }
}

fn reads_turns(rules: &Rules) -> bool {
    let mut reads = false;
    for statement in rules.actions.iter().flat_map(|action| &action.body).chain(&rules.before).chain(&rules.after) {
        statement.visit_expressions(&mut |expr, _| expr.visit_reads(&mut |slots| reads |= slots.contains(&TURNS)));
    }
    reads
}
