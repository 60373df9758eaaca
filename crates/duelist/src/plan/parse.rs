//! Reads the plan notation.

use super::Plan;
use crate::error::Error;
use crate::source::Source;

/// Parses the plan in `sources[index]`, over these actions.
pub(crate) fn parse(_sources: &[Source], _index: u32, _actions: &[String]) -> Result<Plan, Error> {
    Err(Error::new("the plan parser is not written yet"))
}
