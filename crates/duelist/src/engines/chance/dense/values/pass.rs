//! What one pass over the graph computes.

use super::sums::Instructions;

/// A play that is lost, or never ends, is worth this in place of 0. So no value is smaller, and none underflows.
pub(in super::super) const FLOOR: f64 = 1e-150;

/// The floors on values and weights move a result by less than this.
pub(in super::super) const FLOOR_ERROR: f64 = 1e-110;

/// The relative error of one rounding.
pub(super) const UNIT: f64 = f64::EPSILON / 2.0;

/// What the scaled goal asks for. No reward or payoff is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Criterion {
    /// The greatest chance.
    Chance,
    /// The least total, among policies that qualify for sure.
    Cost,
    /// The greatest total, among those.
    Reward,
    /// The same, where play that never ends would make it unbounded.
    Endurance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Side {
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
pub(in super::super) struct Pass {
    pub(in super::super) criterion: Criterion,
    /// Whether its values are at least as good as the truth, or are reached by a policy.
    pub(in super::super) is_optimistic: bool,
    /// An iteration ends when no value moves by more than this part of itself.
    pub(in super::super) tolerance: f64,
    pub(in super::super) wants_policy: bool,
    /// Whether to go on past a loop whose two sides stay far apart. The best play may avoid it.
    pub(in super::super) is_patient: bool,
    /// Whether mixes in a loop get only a few sweeps. They may close in as slowly as 1/n.
    pub(in super::super) is_hasty: bool,
    pub(in super::super) instructions: Instructions,
}

impl Criterion {
    pub(super) fn maximizes(self) -> bool {
        self != Criterion::Cost
    }

    /// The worth of a branch on the lanes where it is closed.
    pub(super) fn closed(self) -> f64 {
        if self.maximizes() { f64::NEG_INFINITY } else { f64::INFINITY }
    }

    /// Every value lies between these.
    pub(super) fn range(self) -> [f64; 2] {
        match self {
            Criterion::Chance => [FLOOR, 1.0],
            Criterion::Cost => [FLOOR, f64::INFINITY],
            Criterion::Reward | Criterion::Endurance => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }
}

impl Side {
    /// The factor that moves a positive value to this side by a relative amount.
    #[inline(always)]
    pub(in super::super) fn factor(self, amount: f64) -> f64 {
        if self == Side::Lower { 1.0 - amount } else { 1.0 + amount }
    }
}

impl Pass {
    /// The side of the truth on which its values lie.
    pub(in super::super) fn side(&self) -> Side {
        if self.is_optimistic == self.criterion.maximizes() { Side::Upper } else { Side::Lower }
    }

    /// The worth of a node that is not explored.
    pub(super) fn unexplored(&self) -> f64 {
        self.criterion.range()[usize::from(self.side() == Side::Upper)]
    }
}
