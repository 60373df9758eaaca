//! What goes wrong with input.

mod diagnostic;
mod excerpt;

use std::fmt;

pub use diagnostic::Diagnostic;
pub(crate) use excerpt::Offset;

use crate::base::source::{SourceMap, Span};

/// Diagnostics past this many are not shown.
pub(crate) const MOST_SHOWN: usize = 20;

/// Input that cannot be solved as it is. It prints as messages that name each cause and its place.
#[derive(Clone, Debug)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    has_more: bool,
}

impl Error {
    /// An error that has no place.
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Diagnostic::unplaced(message).into()
    }

    pub(crate) fn at(sources: &SourceMap, span: Span, message: impl Into<String>) -> Error {
        Diagnostic::error(sources, span, message).into()
    }

    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
        let message = format!("there is no {kind} {:?}", shortened(name));
        match closest(name, known) {
            Some((_, nearest)) => Error::new(format!("{message}; the nearest is `{nearest}`")),
            None => Error::new(message),
        }
    }

    /// Says which of many fights it is about.
    pub(crate) fn with_case(self, case: &str) -> Error {
        self.with_help(format!("this is with {case}"))
    }

    /// For an error in a piece of a text, the same error at its place in the whole.
    pub(crate) fn moved(mut self, offset: Offset) -> Error {
        self.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.move_by(offset));
        self
    }

    /// Fails with these diagnostics, if there are any.
    pub(crate) fn unless_empty(mut diagnostics: Vec<Diagnostic>) -> Result<(), Error> {
        let has_more = diagnostics.len() > MOST_SHOWN;
        diagnostics.truncate(MOST_SHOWN);
        if diagnostics.is_empty() { Ok(()) } else { Err(Error { diagnostics, has_more }) }
    }

    /// Adds a line of advice to the last diagnostic.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Error {
        let last = self.diagnostics.pop();
        self.diagnostics.extend(last.map(|last| last.with_help(help)));
        self
    }

    /// What is wrong: at least one thing, and at most the first twenty.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The same text as `to_string`, with a terminal's colour codes.
    pub fn colored(&self) -> String {
        self.render(Diagnostic::colored)
    }

    fn render(&self, render_one: fn(&Diagnostic) -> String) -> String {
        let mut paragraphs: Vec<_> = self.diagnostics.iter().map(render_one).collect();
        if self.has_more {
            paragraphs.push(format!("There are more errors than these first {MOST_SHOWN}."));
        }
        paragraphs.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error { diagnostics: vec![diagnostic], has_more: false }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(Diagnostic::to_string))
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` is likely a slip for, if there is one.
pub(crate) fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (distance, candidate) = closest(name, candidates)?;
    let length = name.chars().count();
    let is_part =
        length >= 3 && candidate.chars().count() >= 3 && (candidate.contains(name) || name.contains(candidate));
    (distance < length && distance <= (length / 3).max(1) || is_part).then_some(candidate)
}

/// The first candidate at the least edit distance, however far that is. Case does not count.
pub(crate) fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    // The distance is quadratic in the length.
    let folded = |text: &str| shortened(text).to_lowercase();
    let name = folded(name);
    let distances = candidates.into_iter().map(|other| (strsim::osa_distance(&name, &folded(other)), other));
    distances.min_by_key(|&(distance, _)| distance)
}

/// A user's word, cut to a length that suits a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
