//! Seeded fights on the compiled rules, and the search for a good way to play where none is proved.
//!
//! Nothing here is a proof. `docs/internals/simulation.md` has the methods.

mod board;
mod fights;
pub(crate) mod list;
mod series;
#[cfg(test)]
mod tests;
pub(crate) mod tuning;

pub(crate) use fights::{Mishap, Player};
pub(crate) use series::{Mean, Series, Totals};
