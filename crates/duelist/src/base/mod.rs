//! What every part uses, and what knows nothing of fights: numbers, limits, source text and errors.

pub(crate) mod budget;
pub(crate) mod error;
pub(crate) mod graph;
pub(crate) mod input;
pub(crate) mod integer;
pub(crate) mod interval;
pub(crate) mod number;
pub(crate) mod paths;
pub(crate) mod source;
