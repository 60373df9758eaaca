//! The chance engine: the best chance or expected value of a fight that draws, with proved bounds or as a fraction.
//!
//! A regular fight is swept in dense rows, and any other goes through a table of its reachable states.
//! `docs/chance.md` has the details.

mod dense;
pub(crate) mod dice;
pub(crate) mod luck;
mod mdp;
pub(crate) mod report;
mod table;
pub(crate) mod turn;

use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_ratio::RBig;

pub use luck::Luck;

use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::code::{Fault, Slot};
use crate::plan::Plan;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    pub(crate) is_exact: bool,
    /// Without it, the answer need not carry a policy.
    pub(crate) wants_policy: bool,
}

/// Values are the goal's own, not scores. Reasons are clauses in the fight's own terms.
pub(crate) enum Verdict {
    /// The bounds are equal if it is exact, and otherwise differ by at most 5 * 10^-10 of the value.
    Solved {
        lower: RBig,
        upper: RBig,
        policy: Option<Arc<dyn Policy>>,
    },
    /// No way to play qualifies with probability 1. `maximize chance` is solved as 0 instead.
    Unwinnable(String),
    Unbounded(String),
    Stopped {
        stop: Stop,
        lower: Option<RBig>,
        upper: Option<RBig>,
    },
    /// The rules go wrong after these actions, with some draws.
    Faulty(Fault, Plan),
}

/// What to choose in each state. Under a strategy it is that strategy.
pub(crate) trait Policy: Send + Sync {
    /// The variables that it looks at, ascending. With a period, only the remainder by that counts.
    fn columns(&self) -> &[(Slot, Option<i128>)];

    /// The choice in a whole state of [`Game`](crate::model::game::Game). It has one wherever its own play can lead.
    fn action(&self, state: &[i128]) -> Option<usize>;

    /// Calls `visit` with the values of the columns and the choice, for each state that it covers, in a fixed order.
    fn each(&self, visit: &mut dyn FnMut(&[i128], usize) -> ControlFlow<()>);

    /// How many states it covers.
    fn size(&self) -> u64;

    /// How play goes under it, if that can be computed in about this many simple steps.
    fn course(&self, rules: &Rules, most_work: u64, budget: &Budget) -> Option<Course>;
}

/// How play goes under a policy, computed turn by turn in floating point.
#[derive(Clone, Debug, Default)]
pub(crate) struct Course {
    /// For each count of turns, from that at the start, the chance that the fight ends there and qualifies, or not.
    pub(crate) wins: Vec<f64>,
    pub(crate) losses: Vec<f64>,
    /// The chance that it lasts longer: under 10^-12, unless it may never end.
    pub(crate) rest: f64,
}

/// For the best play, or with a strategy in the rules for that.
pub(crate) fn solve(rules: &Rules, request: Request, budget: &Budget, log: &mut Vec<String>) -> Verdict {
    match dense::solve(rules, request, budget, log) {
        Ok(verdict) => return verdict,
        Err(objection) => log.push(format!("chance: no dense sweep, since {objection}")),
    }
    table::solve(rules, request, budget, log)
}

/// The two paths, for tests that compare them.
#[cfg(test)]
pub(crate) mod apart {
    use super::{Budget, Request, Rules, Verdict};

    pub(crate) fn dense(rules: &Rules, request: Request, budget: &Budget) -> Result<Verdict, String> {
        super::dense::solve(rules, request, budget, &mut Vec::new())
    }

    pub(crate) fn table(rules: &Rules, request: Request, budget: &Budget) -> Verdict {
        super::table::solve(rules, request, budget, &mut Vec::new())
    }
}
