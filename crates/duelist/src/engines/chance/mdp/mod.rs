//! A Markov decision process, and its best value with proof.
//!
//! Which choices are safe and which can be repeated for ever is decided on the graph. What is left is solved one
//! strongly connected component at a time: in closed form where every loop passes one node, and otherwise by policy
//! iteration. Floating-point values are intervals, rounded outward. They also rule out most choices, so that exact
//! fractions are computed only for what a best policy can reach.

mod amount;
mod certify;
pub(super) mod components;
mod end_components;
mod iterate;
mod sweep;
#[cfg(test)]
mod tests;

use std::ops::Range;

use dashu_base::{Abs, BitTest};
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Stop};
use amount::{Fraction, Span};
pub(super) use end_components::Links;
use end_components::Quotient;
use sweep::{Snag, Sweep};

/// An edge to one of these ends the play: in a way that counts, or not.
pub(super) const GOOD: u32 = u32::MAX;
pub(super) const BAD: u32 = u32::MAX - 1;

/// Play starts at node 0. Nodes are numbered as they are closed, and each has at least one choice.
#[derive(Default)]
pub(super) struct Mdp {
    /// Where the choices of each node end, and the edges of each choice.
    node_ends: Vec<u32>,
    choice_ends: Vec<u32>,
    /// The expected reward of each choice.
    rewards: Vec<Constant>,
    edges: Vec<Edge>,
    constants: Vec<RBig>,
    constant_of: FxHashMap<RBig, Constant>,
    /// The memory that the constants' digits take, here and while it is solved.
    digit_bytes: usize,
}

/// An exact number, kept once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Constant(pub(super) u32);

/// The chances of a choice's edges are positive, and add up to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) to: u32,
    pub(super) chance: Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Objective {
    /// The greatest chance of a good end. Rewards play no part.
    Chance,
    /// The greatest expected total reward, among policies that come to a good end with probability 1.
    Reward,
    /// The same, but a policy that gains for ever makes it unbounded even if it never ends. No reward is negative.
    Endurance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    /// Whatever floating point proves.
    Any,
    /// Bounds within 5 * 10^-10 of the value, by fractions if need be.
    Tight,
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Question {
    pub(super) objective: Objective,
    pub(super) precision: Precision,
    /// Whether an unexplored node counts as a good end, or as a bad one.
    pub(super) is_hopeful: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Solution {
    /// No policy comes to a good end with probability 1. The objective `Chance` never gives this.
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

impl Mdp {
    /// What solving takes beside the MDP itself, without the digits of fractions.
    pub(super) const BYTES_PER_NODE: usize = 110;
    pub(super) const BYTES_PER_CHOICE: usize = 12;
    pub(super) const BYTES_PER_EDGE: usize = 4;

    pub(super) fn constant(&mut self, value: &RBig) -> Constant {
        self.constant_of.get(value).copied().unwrap_or_else(|| {
            let constant = Constant(self.constants.len() as u32);
            self.digit_bytes += (value.numerator().bit_len() + value.denominator().bit_len()) / 2;
            self.constants.push(value.clone());
            self.constant_of.insert(value.clone(), constant);
            constant
        })
    }

    pub(super) fn value(&self, constant: Constant) -> &RBig {
        &self.constants[constant.0 as usize]
    }

    pub(super) fn constants(&self) -> &[RBig] {
        &self.constants
    }

    pub(super) fn reward(&self, choice: u32) -> &RBig {
        self.value(self.rewards[choice as usize])
    }

    /// Adds a choice to the node that is open.
    pub(super) fn add_choice(&mut self, reward: Constant, edges: impl IntoIterator<Item = Edge>) {
        let edges = edges.into_iter();
        // Doubling would waste up to half of the memory limit.
        if self.edges.capacity() - self.edges.len() < edges.size_hint().0 {
            self.edges.reserve_exact(edges.size_hint().0.max(self.edges.len() / 8 + 1024));
        }
        self.edges.extend(edges);
        self.choice_ends.push(self.edges.len() as u32);
        self.rewards.push(reward);
    }

    pub(super) fn close_node(&mut self) {
        self.node_ends.push(self.choice_ends.len() as u32);
    }

    /// The closed nodes. Any later node counts as unexplored, so a process can be solved as it grows.
    pub(super) fn nodes(&self) -> u32 {
        self.node_ends.len() as u32
    }

    pub(super) fn choices(&self, node: u32) -> Range<u32> {
        range(&self.node_ends, node)
    }

    pub(super) fn edges(&self, choice: u32) -> &[Edge] {
        let Range { start, end } = range(&self.choice_ends, choice);
        &self.edges[start as usize..end as usize]
    }

    /// A measure of the work that solving takes.
    pub(super) fn size(&self) -> usize {
        self.edges.len() + 4 * self.choice_ends.len()
    }

    /// The budget for the stack of a search through the graph: a third of the memory that is left.
    pub(super) fn spare(&self, budget: &Budget) -> Budget {
        Budget { memory_limit: budget.memory_limit.saturating_sub(self.bytes()) / 3, ..budget.clone() }
    }

    /// The memory that it holds and that solving it will take.
    pub(super) fn bytes(&self) -> usize {
        self.node_ends.capacity() * 4
            + self.choice_ends.capacity() * 8
            + self.edges.capacity() * size_of::<Edge>()
            + self.constants.capacity() * 5 * size_of::<RBig>()
            + self.digit_bytes
            + self.node_ends.len() * Self::BYTES_PER_NODE
            + self.choice_ends.len() * Self::BYTES_PER_CHOICE
            + self.edges.len() * Self::BYTES_PER_EDGE
    }

    /// Of a process with at least one node.
    pub(super) fn solve(&self, question: Question, budget: &Budget) -> Result<Solution, Stop> {
        let mut quotient = match Quotient::new(self, question, budget)? {
            Ok(quotient) => quotient,
            Err(solution) => return Ok(solution),
        };
        let mut rounded = None;
        let mut picks = vec![end_components::NONE; self.nodes() as usize];
        match Sweep::<Span>::run(&quotient, &mut picks, budget) {
            Ok(sweep) => {
                let Span { low, high } = *sweep.value_at_start();
                if let (Ok(lower), Ok(upper)) = (RBig::try_from(low), RBig::try_from(high)) {
                    let is_tight =
                        (&upper - &lower) * RBig::from(2_000_000_000) <= lower.clone().abs().min(upper.clone().abs());
                    let policy = quotient.policy(&picks);
                    if question.precision == Precision::Any || question.precision == Precision::Tight && is_tight {
                        return Ok(Solution::Value { lower, upper, policy, stop: None });
                    }
                    rounded = Some((lower, upper, policy));
                }
                for choice in sweep.losers() {
                    quotient.forbid(choice);
                }
            }
            Err(Snag::Unbounded) => return Ok(Solution::Unbounded),
            Err(Snag::Doubt) => {}
            Err(Snag::Stopped(stop)) => return Err(stop),
        }
        match (Sweep::<Fraction>::run(&quotient, &mut picks, budget), rounded) {
            (Ok(sweep), _) => {
                let value = sweep.value_at_start().reduced();
                Ok(Solution::Value { lower: value.clone(), upper: value, policy: quotient.policy(&picks), stop: None })
            }
            (Err(Snag::Stopped(stop)), Some((lower, upper, policy))) => {
                Ok(Solution::Value { lower, upper, policy, stop: Some(stop) })
            }
            (Err(Snag::Stopped(stop)), None) => Err(stop),
            (Err(Snag::Unbounded), _) => Ok(Solution::Unbounded),
            (Err(Snag::Doubt), _) => unreachable!("fractions leave no doubt"),
        }
    }
}

fn range(ends: &[u32], index: u32) -> Range<u32> {
    index.checked_sub(1).map_or(0, |before| ends[before as usize])..ends[index as usize]
}
