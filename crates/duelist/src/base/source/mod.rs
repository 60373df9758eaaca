//! Named texts, and places in them.

pub(crate) mod characters;

use std::sync::Arc;

/// How deep brackets and blocks may go, in a fight or a plan.
pub(crate) const DEEPEST_NESTING: usize = 100;

/// A text that messages can point into: a file, a plan, or the value of a flag.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: Arc<str>,
    pub(crate) text: Arc<str>,
}

/// A range of bytes in one of a list of sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) source: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Source {
        Source { name: name.into(), text: text.into() }
    }
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub(crate) fn text(self, sources: &[Source]) -> &str {
        &sources[self.source as usize].text[self.start as usize..self.end as usize]
    }
}
