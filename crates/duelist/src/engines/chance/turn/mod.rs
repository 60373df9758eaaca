//! The exact distribution of a stage of a turn.

pub(crate) mod draw;
