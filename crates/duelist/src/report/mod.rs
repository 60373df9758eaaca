//! Answers, and all their words.

pub(crate) mod answer;
pub(crate) mod argument;
pub(crate) mod cause;
mod certain;
pub(crate) mod chance;
pub(crate) mod classic;
mod derived;
pub(crate) mod failure;
pub(crate) mod figures;
pub(crate) mod findings;
mod hint;
mod log;
pub(crate) mod mixes;
pub(crate) mod objection;
pub(crate) mod policy;
mod ranks;
pub(crate) mod replay;
pub(crate) mod review;
mod rotation;
pub(crate) mod solution;
pub(crate) mod wording;
