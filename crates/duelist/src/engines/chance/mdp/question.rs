//! What is asked of an MDP, and what comes back.

use dashu_ratio::RBig;

use crate::base::budget::Stop;
use crate::engines::precision::Precision;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Criterion {
    /// The greatest chance of a good end. Rewards play no part.
    Chance,
    /// The greatest expected total reward, among policies that come to a good end with probability 1.
    Reward,
    /// The same, but a policy that gains for ever makes it unbounded even if it never ends. No reward is negative.
    Endurance,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Accuracy {
    /// Whatever floating point proves.
    Any,
    /// Bounds this close, by fractions if need be.
    Tight(Precision),
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    pub(crate) criterion: Criterion,
    pub(crate) accuracy: Accuracy,
    /// Whether an unexplored node counts as a good end, or as a bad one.
    pub(crate) is_hopeful: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Solution {
    /// No policy comes to a good end with probability 1. The criterion `Chance` never gives this.
    Impossible,
    Unbounded,
    Value {
        lower: RBig,
        upper: RBig,
        /// For each node, the position of a choice among its own. Followed from node 0, it reaches at least `lower`,
        /// and never loops where that only ties. At nodes that it does not reach it may be anything.
        policy: Vec<u32>,
        /// The limit that kept it from the precision asked for.
        stop: Option<Stop>,
    },
}

pub(super) enum NoValue {
    Unbounded,
    /// Floating point cannot tell.
    Doubt,
    Stopped(Stop),
}

impl From<Stop> for NoValue {
    fn from(stop: Stop) -> NoValue {
        NoValue::Stopped(stop)
    }
}
