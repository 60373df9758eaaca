//! What an engine for fights without chance returns.

use dashu_ratio::RBig;

use crate::base::budget::Stop;
use crate::model::code::Fault;
use crate::plan::Plan;

/// A plan that ends the fight and qualifies, with the value that the engine claims for it.
#[derive(Clone, Debug)]
pub(crate) struct Play {
    pub(crate) plan: Plan,
    pub(crate) value: RBig,
}

/// What another engine already knows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Head {
    pub(crate) best: Option<Play>,
    /// No play has a better value than this.
    pub(crate) bound: Option<RBig>,
}

/// Reasons are clauses in the fight's own terms, with no capital and no full stop.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Solved(Play),
    /// No play qualifies. For `maximize chance` the caller turns this into the answer 0.
    Unwinnable(String),
    Unbounded(String),
    Stopped {
        stop: Stop,
        best: Option<Play>,
        /// No play has a better value than this.
        bound: Option<RBig>,
    },
    /// The rules go wrong at the end of this plan.
    Faulty(Fault, Plan),
}
