//! The table of reachable states.

use super::{Request, Verdict};
use crate::budget::Budget;
use crate::rules::Rules;

pub(super) fn solve(_: &Rules, _: Request, _: &Budget, _: &mut Vec<String>) -> Verdict {
    todo!()
}
