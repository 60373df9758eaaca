//! What makes a fight large: the variables that take the most values in some quick plays.

use std::time::Duration;

use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::simulation::tuning::plain_lists;
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};

/// With more variables or actions, their count is the cause.
const MOST_PARTS: usize = 200;
const CHOICES: usize = 1_000;
const PATIENCE: Duration = Duration::from_millis(50);

/// The widest first.
pub(super) fn widest(rules: &Rules) -> Vec<(Slot, u128)> {
    if rules.variables.len().max(rules.actions.len()) > MOST_PARTS || rules.slot_count > 50 * MOST_PARTS {
        return Vec::new();
    }
    let budget = Budget::ample().at_most(PATIENCE);
    let mut seen: Vec<_> = rules.variables.iter().map(|it| (it.start, it.start, Int::ZERO)).collect();
    for list in plain_lists(rules).iter().take_while(|_| budget.check().is_ok()) {
        list.player(rules).watch(0, CHOICES, &budget, |state, _| {
            for ((least, greatest, step), &value) in seen.iter_mut().zip(state).filter(|it| *it.1 != it.0.0) {
                *step = step.gcd(&(Int::from(value) - Int::from(*least)));
                (*least, *greatest) = (value.min(*least), value.max(*greatest));
            }
        });
    }
    let width = |(slot, (least, greatest, step)): (Slot, (i128, i128, Int))| {
        // A health that falls will come to 0, though no quick play has shown that.
        let ends = rules.ending_lines().any(|line| line.reads.contains(&slot));
        let least = if ends && least < rules.variables[slot].start { least.min(1) } else { least };
        Some((slot, greatest.abs_diff(least).checked_div(step.to_i128()?.unsigned_abs())? + 1))
    };
    let steering = crate::analysis::dataflow::Steering::of(rules, &Budget::ample().at_most(PATIENCE))
        .map(|it| it.slots)
        .unwrap_or_default();
    let mut widths: Vec<_> =
        seen.into_iter().enumerate().filter(|it| it.0 != TURNS && steering.contains(&it.0)).filter_map(width).collect();
    widths.sort_by_key(|it| std::cmp::Reverse(it.1));
    widths
}
