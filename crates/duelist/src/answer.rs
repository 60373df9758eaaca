//! What solving a fight gives.

use std::fmt;

use crate::number::Number;
use crate::plan::Plan;

/// What is known of a fight after solving it. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What was proved.
    pub status: Status,
    /// The best value of the goal.
    pub value: Option<Number>,
    /// A plan that reaches the value.
    pub plan: Option<Plan>,
    /// The engine that answered.
    pub engine: Engine,
    /// Why there is no best value.
    pub reason: Option<String>,
    pub(crate) sentence: String,
}

/// What was proved about a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// No play does better than the value.
    Solved,
    /// No play wins.
    Unwinnable,
}

/// A way to solve fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The solvers of the three contest fights.
    Classic,
}

impl Status {
    /// The status as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Unwinnable => "unwinnable",
        }
    }
}

impl Engine {
    /// The engine as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Engine::Classic => "classic",
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}
