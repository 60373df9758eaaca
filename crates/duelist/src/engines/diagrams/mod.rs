//! Decision diagrams: plans, bounds and proofs for fights with a turn limit and many small variables, such as a raid
//! rotation.
//!
//! Each variable gets a diagram of the plays that it allows. Prices split the rewards among the diagrams, whose best
//! paths then add up to a bound: a Lagrangian decomposition. The bound ranks a beam, and the beam's plan prunes the
//! diagrams, which makes room to merge some of them for a tighter bound. That repeats on a growing scale until the two
//! meet. `docs/internals/diagrams.md` says why it is sound.

mod beam;
mod cases;
mod coupling;
mod diagram;
mod merge;
mod prices;
mod relaxation;
mod rounds;
mod scale;
mod splitter;
mod unroll;

use super::outcome::{Attempt, Claim, Partial};
use super::reasons::{Method, Objection};
use super::solver::{Problem, Solver};
use crate::analysis::VariableFacts;
use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::code::{Fault, Mistake};

pub(crate) struct Diagrams;

/// How much the rounds do. With less, a small fight goes through as many of them as a large one.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) first_width: usize,
    pub(crate) most_sweeps: usize,
    pub(crate) most_rounds: u64,
}

/// Why the diagrams were not built.
enum Halt {
    Declined(Objection),
    Stopped(Stop),
}

impl Solver for Diagrams {
    fn name(&self) -> &'static str {
        "diagrams"
    }

    fn work(&self, problem: &mut Problem, known: Partial, budget: &Budget, allowance: u64) -> Attempt {
        let pace = Pace { first_width: 256, most_sweeps: 200, most_rounds: allowance };
        solve(problem.rules, &problem.analysis().facts.variable_facts, known, budget, pace)
    }
}

pub(crate) fn solve(rules: &Rules, facts: &[VariableFacts], known: Partial, budget: &Budget, pace: Pace) -> Attempt {
    rounds::solve(rules, facts, known, budget, pace).or_else(|halt| match halt {
        Halt::Declined(objection) => Err(objection),
        Halt::Stopped(stop) => Ok(Claim::stopped(Method::Diagrams, stop, Partial::default())),
    })
}

impl From<Objection> for Halt {
    fn from(objection: Objection) -> Halt {
        Halt::Declined(objection)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

/// No play may come to a case that goes wrong, so the search is left to find out.
impl From<Mistake> for Halt {
    fn from(_: Mistake) -> Halt {
        Objection::CaseMeetsMistake.into()
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        fault.mistake.into()
    }
}
