//! A small prover for whole-number arithmetic with case splits.
//!
//! It is sound and incomplete: what it refutes has no solution, and the ranges it gives may be too wide.

mod context;
mod elimination;
mod prover;
mod store;
mod term;
#[cfg(test)]
mod tests;

pub(super) use context::Context;
pub(super) use store::{Claim, Logic, Shape};
pub(super) use term::Term;
