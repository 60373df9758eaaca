//! Text to a checked syntax tree, with errors that point at the source.

pub(crate) mod syntax;

use crate::error::{Diagnostic, Error};
use crate::source::Source;

/// A fight whose names are all in order.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub(crate) file: syntax::File,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Parses the fight in `sources[index]`, and checks all that does not depend on types or values.
pub(crate) fn parse(_sources: &[Source], _index: u32) -> Result<Parsed, Error> {
    Err(Error::new("the parser is not written yet"))
}

/// Parses a goal such as `minimize spent within 9 turns`. Its names, calls and draws are not checked.
pub(crate) fn parse_goal(_sources: &[Source], _index: u32) -> Result<syntax::Goal, Error> {
    Err(Error::new("the parser is not written yet"))
}

/// Parses a value such as `1e9` or `[3, 2, 1]`. Its names, calls and draws are not checked.
pub(crate) fn parse_expression(_sources: &[Source], _index: u32) -> Result<syntax::Expr, Error> {
    Err(Error::new("the parser is not written yet"))
}
