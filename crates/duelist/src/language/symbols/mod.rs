//! The names and words of a text, for an editor's completion and help. The text may have errors.

mod declared;
mod glossary;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::LARGEST_FILE;
use super::parse::{Parser, Place};
use super::report::Report;
use crate::base::source::{FileId, SourceMap};

/// A name that a fight declares, or a word of the language.
///
/// ```
/// use duelist::Symbol;
///
/// let text = "var hp = 30   # the hero's health\naction rest { ";
/// let first = &Symbol::at(text, text.len())[0];
/// assert_eq!([&first.name, &first.form, &first.help], ["hp", "var hp = 30", "the hero's health"]);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symbol {
    /// As it is written.
    pub name: String,
    /// What it names.
    pub kind: SymbolKind,
    /// The start of its declaration, or an example of a word's use. For an enum's value or a field, it is the name of
    /// what has it.
    pub form: String,
    /// The comment beside or above its declaration, or what a word means. Code stands between backticks.
    pub help: String,
    /// The bytes of the text where it is in sight.
    scope: Range<usize>,
}

/// What a [`Symbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the language's own term")]
pub enum SymbolKind {
    Keyword,
    /// A `def`, or one that is built in.
    Function,
    Parameter,
    /// A timer and a local `var` too.
    Variable,
    /// A `let`, an argument or an index.
    Constant,
    Enum,
    /// A value of an enum.
    Member,
    Field,
    Rule,
    Action,
    EnemyAction,
    Strategy,
    EnemyStrategy,
}

impl Symbol {
    /// The names that a text declares, in order, with those of the bundled libraries that it imports.
    pub fn declared(text: &str) -> Vec<Symbol> {
        if text.len() > LARGEST_FILE { Vec::new() } else { declared::symbols(text) }
    }

    /// What a word that starts at this byte of the text can be: the latest name first, and the language's words last.
    pub fn at(text: &str, offset: usize) -> Vec<Symbol> {
        use SymbolKind::*;
        if text.len() > LARGEST_FILE || !text.is_char_boundary(offset) {
            return Vec::new();
        }
        let place = Parser::new(Report::new(&SourceMap::new("", text), FileId::MAIN)).place(offset);
        let kinds: &[_] = match place {
            Place::Free | Place::Declaration => &[],
            Place::Statement => &[Variable],
            Place::Value => &[Function, Parameter, Variable, Constant, Enum, Member],
            Place::Rule => &[Rule],
            Place::Action => &[Action, EnemyAction],
            Place::Field => &[Field],
        };
        let own = declared::symbols(text).into_iter().rev();
        let own = own.filter(|it| kinds.contains(&it.kind) && it.scope.contains(&offset));
        let mut seen = FxHashSet::default();
        own.chain(glossary::words(place)).filter(|it| seen.insert(it.name.clone())).collect()
    }
}
