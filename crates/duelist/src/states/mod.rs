//! Keeping many states in little memory: packing, interning and Pareto fronts.

pub(crate) mod interner;
pub(crate) mod memory;
pub(crate) mod packing;
mod pareto_front;
pub(crate) mod store;
