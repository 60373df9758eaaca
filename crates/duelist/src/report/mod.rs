//! Answers, and their words.

pub(crate) mod answer;
pub(crate) mod policy;
pub(crate) mod review;
pub(crate) mod wording;
