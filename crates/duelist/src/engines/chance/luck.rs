//! The best play if every draw goes for, or against, the player.

use super::Verdict;
use crate::budget::Budget;
use crate::plan::Plan;
use crate::rules::Rules;

/// Whose side the dice are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Luck {
    /// Every draw goes as the player would choose.
    Best,
    /// Every draw goes against the player.
    Worst,
}

/// A solved value is exact, and has no policy. The plan is the actions played with that luck, if the play qualifies.
pub(crate) fn solve(_: &Rules, _: Luck, _: &Budget, _: &mut Vec<String>) -> (Verdict, Option<Plan>) {
    todo!()
}
