//! What must hold on every random fight.

mod contest;
mod counts;
mod dataflow;
mod derived;
mod diagrams;
mod facts;
mod generator;
mod leap;
mod order;
mod search;
mod spelling;
mod strategy;
mod stride;
mod turn;
mod twins;

use super::fights::{Flavour, Sample};

/// How many states the naive search expands when it merges nothing. Endless fights always use them all.
const PLAIN_CAP: usize = 600;

/// How many it expands when it merges counters.
fn cap(sample: &Sample) -> usize {
    if sample.flavour == Flavour::Rotation { 6000 } else { 2500 }
}
