//! Questions made of many solves: which move is best, how the answer varies, and where it crosses a line.

mod advise;
mod breakpoints;
mod condition;
mod family;
mod find;
mod ordered;
mod payoffs;
mod range;
mod simulate;
mod spread;
mod sweep;
#[cfg(test)]
mod tests;
mod worth;

pub use advise::{Advice, Move};
pub use find::{End, Found, Question, Side};
pub use payoffs::Payoffs;
pub use range::Range;
pub use simulate::Simulation;
pub use sweep::{Grid, Sweep, SweepRow};
pub use worth::Worth;
