//! What an engine returns.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::reasons::{Argument, Cause, Method, Objection};
use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::code::{Fault, Slot};
use crate::plan::Plan;

pub(crate) type Attempt = Result<Claim, Objection>;

/// What an engine says of a fight, and how it knows.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) method: Method,
    pub(crate) outcome: Outcome,
    pub(crate) argument: Vec<Argument>,
}

/// Values are the goal's own, whichever way is better.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Solved(Play),
    /// The best chance or average. The bounds are equal if it is exact.
    Expected {
        lower: RBig,
        upper: RBig,
        policy: Option<Arc<dyn Policy>>,
    },
    /// No play qualifies, or with chance none does for sure. For `maximize chance` this is the answer 0.
    Unwinnable(Cause),
    Unbounded(Cause),
    Stopped(Stop, Partial),
    /// The rules go wrong at the end of this plan, with some draws.
    Faulty(Fault, Plan),
}

/// A plan that ends the fight and qualifies, with the value that the engine claims for it.
#[derive(Clone, Debug)]
pub(crate) struct Play {
    pub(crate) plan: Plan,
    pub(crate) value: RBig,
}

/// What is known of a fight that is not settled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Partial {
    pub(crate) best: Option<Play>,
    /// With chance: some policy does at least this well.
    pub(crate) reached: Option<RBig>,
    /// No play has a better value than this.
    pub(crate) bound: Option<RBig>,
    /// The states that a complete search expands for each turn, as far as one has gone.
    pub(crate) breadth: Option<f64>,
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

impl Claim {
    pub(crate) fn stopped(method: Method, stop: Stop, partial: Partial) -> Claim {
        Claim { method, outcome: Outcome::Stopped(stop, partial), argument: Vec::new() }
    }
}

impl Outcome {
    /// The best play found, whether or not it is proved.
    pub(crate) fn play(&self) -> Option<&Play> {
        match self {
            Outcome::Solved(play) => Some(play),
            Outcome::Stopped(_, partial) => partial.best.as_ref(),
            _ => None,
        }
    }

    /// The value that is proved, or the middle of its bounds.
    pub(crate) fn value(&self) -> Option<RBig> {
        match self {
            Outcome::Solved(play) => Some(play.value.clone()),
            Outcome::Expected { lower, upper, .. } => Some((lower + upper) / RBig::from(2)),
            _ => None,
        }
    }
}

impl Partial {
    pub(crate) fn new(best: Option<Play>, bound: Option<RBig>) -> Partial {
        Partial { best, bound, ..Partial::default() }
    }
}

/// A policy's column as an expression: a variable, or with a period its remainder.
pub(crate) fn column_name(rules: &Rules, (slot, period): (Slot, Option<i128>)) -> String {
    let name = &rules.variables[slot].name;
    period.map_or_else(|| name.clone(), |period| format!("{name} % {period}"))
}

impl fmt::Debug for dyn Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a policy of {} states", self.size())
    }
}
