//! Steady rotations.

use super::Attempt;
use crate::analysis::Analysis;
use crate::budget::Budget;
use crate::rules::Rules;

/// `start` is the state at the first choice.
pub(super) fn solve(_rules: &Rules, _analysis: &mut Analysis, _start: &[i128], _budget: &Budget) -> Attempt {
    Attempt::Declined("no steady rotation is found".into())
}
