//! Dense sweeps: the best chance or expected value as a decimal between proved bounds.
//!
//! One variable is the *lane*, and the others are the *row*. A turn is cut at its draws into *nodes*, each a place in
//! the code and a row, with a vector of values along the lane. `docs/internals/dense.md` has the method and the proof.

mod bounds;
mod builder;
mod course;
mod diagram;
mod draws;
mod explore;
mod follow;
mod graph;
mod kernel;
mod lanes;
mod layout;
mod layouts;
mod machine;
mod memories;
mod places;
mod policy;
mod program;
mod reach;
mod refusal;
mod runs;
mod search;
mod survey;
#[cfg(test)]
mod tests;
mod values;
mod weight;

pub(crate) use follow::follow;
use refusal::Refusal;
pub(super) use search::solve;
