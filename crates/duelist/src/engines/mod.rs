//! The ways to solve a fight: one folder each, behind the trait [`Solver`](solver::Solver).

pub(crate) mod allocation;
pub(crate) mod chance;
pub mod classic;
pub(crate) mod counts;
pub(crate) mod course;
pub(crate) mod deferral;
pub(crate) mod diagrams;
pub(crate) mod leap;
pub(crate) mod outcome;
pub(crate) mod policy;
pub(crate) mod precision;
pub(crate) mod reasons;
pub(crate) mod scout;
pub(crate) mod search;
pub(crate) mod simulation;
pub(crate) mod solver;
pub(crate) mod strategy;
