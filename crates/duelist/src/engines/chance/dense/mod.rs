//! Dense sweeps.

use super::{Request, Verdict};
use crate::budget::Budget;
use crate::rules::Rules;

/// `Err` says why it does not apply, as a clause.
pub(super) fn solve(_: &Rules, _: Request, _: &Budget, _: &mut Vec<String>) -> Result<Verdict, String> {
    Err("it is not written".into())
}
