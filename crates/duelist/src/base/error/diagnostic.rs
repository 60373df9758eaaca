//! One error or warning, and how it is shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::excerpt::{Excerpt, LONGEST_EXCERPT, Offset, harmless};
use crate::base::source::{SourceMap, Span};

/// One error or warning. It prints with its line of source underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    is_warning: bool,
    place: Option<Excerpt>,
    related: Vec<(Excerpt, String)>,
    help: Option<String>,
}

impl Diagnostic {
    /// An error that has no place.
    pub(crate) fn unplaced(message: impl Into<String>) -> Diagnostic {
        let message = harmless(&message.into());
        Diagnostic(Box::new(Details { message, is_warning: false, place: None, related: Vec::new(), help: None }))
    }

    /// This takes time in proportion to the source's length, so stop making them once there are too many to show.
    pub(crate) fn error(sources: &SourceMap, span: Span, message: impl Into<String>) -> Diagnostic {
        let mut diagnostic = Diagnostic::unplaced(message);
        diagnostic.0.place = Excerpt::of(sources, span);
        diagnostic
    }

    pub(crate) fn warning(sources: &SourceMap, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(sources, span, message).into_warning()
    }

    pub(crate) fn into_warning(mut self) -> Diagnostic {
        self.0.is_warning = true;
        self
    }

    /// Adds a line of advice.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        let help = harmless(&help.into());
        self.0.help = Some(self.0.help.take().map_or_else(|| help.clone(), |earlier| format!("{earlier}\n{help}")));
        self
    }

    /// Points at a second place, such as an earlier declaration.
    pub(crate) fn with_related(mut self, sources: &SourceMap, span: Span, label: impl Into<String>) -> Diagnostic {
        self.0.related.extend(Excerpt::of(sources, span).map(|place| (place, harmless(&label.into()))));
        self
    }

    pub(super) fn move_by(&mut self, offset: Offset) {
        self.0.place.iter_mut().for_each(|place| place.move_by(offset));
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether the input is legal all the same.
    pub fn is_warning(&self) -> bool {
        self.0.is_warning
    }

    /// How to put it right.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the file or other text that it points into.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// The bytes of the text that it points at.
    pub fn range(&self) -> Option<Range<usize>> {
        self.0.place.as_ref().map(|place| place.range.clone())
    }

    /// The same text as `to_string`, with a terminal's colour codes.
    pub fn colored(&self) -> String {
        self.render(Renderer::styled())
    }

    fn render(&self, renderer: Renderer) -> String {
        let Details { message, is_warning, place, related, help } = &*self.0;
        let level = if *is_warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(message));
        if let Some(place) = place {
            let marked = place.marked.clone();
            group = group.element(snippet(place).path(&place.file).annotation(AnnotationKind::Primary.span(marked)));
        }
        for (other, label) in related {
            let annotation = AnnotationKind::Context.span(other.marked.clone()).label(label);
            group = group.element(snippet(other).path(&other.file).annotation(annotation));
        }
        group = group.elements(help.iter().map(|help| Level::HELP.message(help)));
        // Excerpts are trimmed already, and a tab is four columns wide.
        let text = renderer.term_width(5 * LONGEST_EXCERPT).render(&[group]);
        // The renderer counts columns from the start of an excerpt, not of its line.
        let trimmed = place.iter().chain(related.iter().map(|(other, _)| other));
        trimmed.fold(text, |text, place| {
            let origin = |column| format!("{}:{}:{column}\n", place.file, place.line);
            text.replacen(&origin(place.text[..place.marked.start].chars().count() + 1), &origin(place.column), 1)
        })
    }
}

fn snippet<T: Clone>(place: &Excerpt) -> Snippet<'_, T> {
    Snippet::source(&place.text).line_start(place.line)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(Renderer::plain()))
    }
}
