//! A Markov decision process, and its best value with proof.
//!
//! Which choices are safe and which can be repeated for ever is decided on the graph. What is left is solved one
//! strongly connected component at a time: in closed form where every loop passes one node, and otherwise by policy
//! iteration. Floating-point values are intervals, rounded outward. They also rule out most choices, so that exact
//! fractions are computed only for what a best policy can reach.

mod amount;
mod certify;
mod end_components;
pub(super) mod game;
mod graph;
mod iterate;
mod question;
mod sweep;
#[cfg(test)]
mod tests;

use dashu_ratio::RBig;

use crate::base::budget::{Budget, Stop};
use crate::base::interval::FloatInterval;
use amount::Fraction;
pub(super) use end_components::Links;
use end_components::Quotient;
pub(super) use graph::{BAD, Constant, Edge, GOOD, Mdp};
use question::NoValue;
pub(super) use question::{Accuracy, Criterion, Question, Solution};
use sweep::Sweep;

impl Mdp {
    /// Of an MDP with at least one node.
    pub(super) fn solve(&self, question: Question, budget: &Budget) -> Result<Solution, Stop> {
        let mut quotient = match Quotient::new(self, question, budget)? {
            Ok(quotient) => quotient,
            Err(solution) => return Ok(solution),
        };
        let mut rounded = None;
        let mut picks = vec![end_components::NONE; self.nodes() as usize];
        match Sweep::<FloatInterval>::run(&quotient, &mut picks, budget) {
            Ok(sweep) => {
                let FloatInterval { low, high } = *sweep.value_at_start();
                if let (Ok(lower), Ok(upper)) = (RBig::try_from(low), RBig::try_from(high)) {
                    let is_enough = match question.accuracy {
                        Accuracy::Any => true,
                        Accuracy::Tight(precision) => precision.accepts(&lower, &upper),
                        Accuracy::Exact => false,
                    };
                    let policy = quotient.policy(&picks);
                    if is_enough {
                        return Ok(Solution::Value { lower, upper, policy, stop: None });
                    }
                    rounded = Some((lower, upper, policy));
                }
                for choice in sweep.losers() {
                    quotient.forbid(choice);
                }
            }
            Err(NoValue::Unbounded) => return Ok(Solution::Unbounded),
            Err(NoValue::Doubt) => {}
            Err(NoValue::Stopped(stop)) => return Err(stop),
        }
        match (Sweep::<Fraction>::run(&quotient, &mut picks, budget), rounded) {
            (Ok(sweep), _) => {
                let value = sweep.value_at_start().reduced();
                Ok(Solution::Value { lower: value.clone(), upper: value, policy: quotient.policy(&picks), stop: None })
            }
            (Err(NoValue::Stopped(stop)), Some((lower, upper, policy))) => {
                Ok(Solution::Value { lower, upper, policy, stop: Some(stop) })
            }
            (Err(NoValue::Stopped(stop)), None) => Err(stop),
            (Err(NoValue::Unbounded), _) => Ok(Solution::Unbounded),
            (Err(NoValue::Doubt), _) => unreachable!("fractions leave no doubt"),
        }
    }
}
