//! The calls that users make, and their options.

mod bundled;
pub(crate) mod fight;
pub(crate) mod options;
