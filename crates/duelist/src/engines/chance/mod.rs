//! The chance engine: the best chance or expected value of a fight that draws, with proved bounds or as a fraction.
//!
//! Decimals come from dense sweeps. Fractions, and what floating point cannot settle, come from a table of states.
//! `docs/internals/chance.md` has the details.

mod dense;
pub(crate) mod dice;
pub(crate) mod luck;
mod matrix;
mod mdp;
mod solvers;
mod table;
pub(crate) mod turn;

use std::sync::Arc;

use dashu_ratio::RBig;

pub(crate) use super::course::Course;
pub(crate) use super::policy::Policy;
use super::precision::Precision;
use super::reasons::Cause;
use crate::base::budget::Stop;
use crate::model::code::Fault;
use crate::plan::Plan;
pub(crate) use dense::follow;
pub(crate) use solvers::{DenseSweep, LuckGame, Minimax, StateTable, line_of_play};
pub(crate) use table::explosions::MOST_EXPLOSIONS;
pub(crate) use table::ranks;

/// The memory of the program itself, its stacks and the rules.
const RESERVED: usize = 12 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    pub(crate) is_exact: bool,
    pub(crate) precision: Precision,
    /// Without it, the answer need not carry a policy.
    pub(crate) wants_policy: bool,
    /// Whether the sweeps decline a graph that seems to have no end, where only all of it would give both bounds.
    pub(crate) declines_endless: bool,
}

/// Values are the goal's own, not scores.
pub(crate) enum Verdict {
    /// The bounds are equal if it is exact, and otherwise as close as was asked.
    Solved {
        lower: RBig,
        upper: RBig,
        policy: Option<Arc<dyn Policy>>,
    },
    /// No way to play qualifies with probability 1. `maximize chance` is solved as 0 instead.
    Unwinnable(Cause),
    Unbounded(Cause),
    Stopped {
        stop: Stop,
        lower: Option<RBig>,
        upper: Option<RBig>,
    },
    /// The rules go wrong after these actions, with some draws.
    Faulty(Fault, Plan),
}

/// The paths with no schedule, for tests that compare them.
#[cfg(test)]
pub(crate) mod apart {
    use super::{Request, Verdict};
    use crate::base::budget::Budget;
    use crate::engines::reasons::NotDense;
    use crate::model::Rules;

    pub(crate) fn dense(rules: &Rules, request: Request, budget: &Budget) -> Result<Verdict, NotDense> {
        super::dense::solve(rules, request, budget, &mut Vec::new())
    }

    pub(crate) fn table(rules: &Rules, request: Request, budget: &Budget) -> Verdict {
        super::table::solve(rules, request, budget, &mut Vec::new())
    }

    pub(crate) fn either(rules: &Rules, request: Request, budget: &Budget) -> Verdict {
        dense(rules, request, budget).unwrap_or_else(|_| table(rules, request, budget))
    }
}
