//! Random fights with chance, a naive solver to judge them, and what the chance engine must do on them.

pub(crate) mod fights;
mod graph;
mod luck;
mod naive;
mod properties;
