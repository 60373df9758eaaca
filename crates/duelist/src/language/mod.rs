//! Text to a checked syntax tree, with errors that point at the source.

pub(crate) mod dice;
mod import;
mod parse;
mod report;
mod resolve;
mod symbols;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;

pub use import::Imports;
use parse::{Failed, Parser};
use report::Report;
pub use symbols::{Symbol, SymbolKind};

use crate::base::error::{Diagnostic, Error};
use crate::base::source::{FileId, Source, SourceMap};

const LARGEST_FILE: usize = 1 << 20;

/// A fight whose names are all in order.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub(crate) file: syntax::File,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Each file that it imports, by its path from the main file's folder. Bundled libraries are left out.
    pub(crate) imported: Vec<(String, FileId)>,
}

/// Parses the fight in the main text of `sources`, to which it adds the files that the fight imports. It checks all
/// that does not depend on types or values.
pub(crate) fn parse(sources: &mut SourceMap, imports: &Imports) -> Result<Parsed, Error> {
    expect_small(&sources[FileId::MAIN])?;
    let import::Joined { mut file, findings, damage, imported } = import::join(sources, imports);
    let mut report = Report::new(sources, FileId::MAIN);
    report.findings = findings;
    resolve::check(&mut file, &damage, &mut report);
    Ok(Parsed { file, warnings: report.finish()?, imported })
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
    expect_small(&sources[file])?;
    let mut parser = Parser::new(Report::new(sources, file));
    let parsed = fragment(&mut parser).and_then(|parsed| parser.end_of_text().map(|()| parsed));
    parser.finish().0.finish()?;
    parsed.map_err(|Failed| Error::new("the text cannot be read"))
}

fn expect_small(Source { name, text }: &Source) -> Result<(), Error> {
    if text.len() > LARGEST_FILE {
        return Err(Error::new(format!("{name} has {} bytes, and the limit is 1 MiB ({LARGEST_FILE})", text.len())));
    }
    Ok(())
}
