//! The ways to solve a fight.

pub mod classic;
mod outcome;
pub(crate) mod search;
