//! Named texts, and places in them.

pub(crate) mod characters;

use std::ops::Index;
use std::sync::Arc;

/// How deep brackets and blocks may go, in a fight or a plan.
pub(crate) const DEEPEST_NESTING: usize = 100;

/// A text that messages can point into: a file, a plan, or the value of a flag.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: Arc<str>,
    pub(crate) text: Arc<str>,
}

/// All the texts of one fight or plan. It only grows, so a span stays good in every later copy.
#[derive(Clone, Debug)]
pub(crate) struct SourceMap(Vec<Source>);

/// One text of a [`SourceMap`]. They are ordered as they were added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl FileId {
    /// The text that a map was made with.
    pub(crate) const MAIN: FileId = FileId(0);
    /// Sorts after every text, and is none of them.
    pub(crate) const LAST: FileId = FileId(u32::MAX);
}

impl SourceMap {
    pub(crate) fn new(name: &str, text: &str) -> SourceMap {
        SourceMap(vec![Source { name: name.into(), text: text.into() }])
    }

    pub(crate) fn add(&mut self, name: &str, text: &str) -> FileId {
        self.0.push(Source { name: name.into(), text: text.into() });
        FileId(self.0.len() as u32 - 1)
    }

    pub(crate) fn get(&self, file: FileId) -> Option<&Source> {
        self.0.get(file.0 as usize)
    }
}

impl Index<FileId> for SourceMap {
    type Output = Source;

    fn index(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub(crate) fn text(self, sources: &SourceMap) -> &str {
        &sources[self.file].text[self.start as usize..self.end as usize]
    }
}
