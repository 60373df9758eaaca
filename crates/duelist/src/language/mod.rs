//! Text to a checked syntax tree, with errors that point at the source.

mod parse;
mod report;
mod resolve;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;

use parse::{Failed, Parser};
use report::Report;

use crate::base::error::{Diagnostic, Error};
use crate::base::source::{FileId, Source, SourceMap};

const LARGEST_FILE: usize = 1 << 20;

/// A fight whose names are all in order.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub(crate) file: syntax::File,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Parses the fight in one text of `sources`, and checks all that does not depend on types or values.
pub(crate) fn parse(sources: &SourceMap, file: FileId) -> Result<Parsed, Error> {
    let mut parser = start(sources, file)?;
    let mut file = parser.file();
    let (mut report, damage) = parser.finish();
    resolve::check(&mut file, &damage, &mut report);
    Ok(Parsed { file, warnings: report.finish()? })
}

/// Parses a goal such as `minimize spent within 9 turns`. Its names, calls and draws are not checked.
pub(crate) fn parse_goal(sources: &SourceMap, file: FileId) -> Result<syntax::Goal, Error> {
    parse_fragment(sources, file, Parser::goal)
}

/// Parses a value such as `1e9` or `[3, 2, 1]`. Its names, calls and draws are not checked.
pub(crate) fn parse_expression(sources: &SourceMap, file: FileId) -> Result<syntax::Expr, Error> {
    parse_fragment(sources, file, Parser::expression)
}

fn parse_fragment<'a, T>(
    sources: &'a SourceMap,
    file: FileId,
    fragment: fn(&mut Parser<'a>) -> Result<T, Failed>,
) -> Result<T, Error> {
    let mut parser = start(sources, file)?;
    let parsed = fragment(&mut parser).and_then(|parsed| parser.end_of_text().map(|()| parsed));
    parser.finish().0.finish()?;
    parsed.map_err(|Failed| Error::new("the text cannot be read"))
}

fn start(sources: &SourceMap, file: FileId) -> Result<Parser<'_>, Error> {
    let Source { name, text } = &sources[file];
    if text.len() > LARGEST_FILE {
        return Err(Error::new(format!("{name} has {} bytes, and the limit is 1 MiB ({LARGEST_FILE})", text.len())));
    }

    Ok(Parser::new(Report::new(sources, file)))
}
