//! Collects the errors and warnings about a fight's texts.

use crate::base::error::{Diagnostic, Error, MOST_SHOWN};
use crate::base::source::{FileId, SourceMap, Span};

/// Findings stay cheap until the end, when only the first few become diagnostics.
pub(super) struct Report<'a> {
    sources: &'a SourceMap,
    file: FileId,
    pub(super) findings: Findings,
}

#[derive(Default)]
pub(super) struct Findings {
    errors: Vec<Finding>,
    warnings: Vec<Finding>,
}

pub(super) struct Finding {
    span: Span,
    message: String,
    help: Option<String>,
    related: Option<(Span, &'static str)>,
}

impl Finding {
    pub(super) fn help(&mut self, help: impl Into<String>) -> &mut Finding {
        self.help = Some(help.into());
        self
    }

    pub(super) fn related(&mut self, span: Span, label: &'static str) -> &mut Finding {
        self.related = Some((span, label));
        self
    }
}

impl Findings {
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        add(&mut self.errors, span, message.into())
    }

    /// Takes in those of a file that this span imports, if any does.
    pub(super) fn include(&mut self, mut other: Findings, import: Option<Span>) {
        for finding in &mut other.errors {
            finding.related = finding.related.or(import.map(|span| (span, "imported here")));
        }
        self.errors.append(&mut other.errors);
        self.warnings.append(&mut other.warnings);
    }
}

impl<'a> Report<'a> {
    pub(super) fn new(sources: &'a SourceMap, file: FileId) -> Report<'a> {
        Report { sources, file, findings: Findings::default() }
    }

    pub(super) fn text(&self) -> &'a str {
        &self.sources[self.file].text
    }

    /// The text that comes before a span, in whichever file it is.
    pub(super) fn text_before(&self, span: Span) -> &'a str {
        &self.sources[span.file].text[..span.start as usize]
    }

    pub(super) fn text_after(&self, span: Span) -> &'a str {
        &self.sources[span.file].text[span.end as usize..]
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: start as u32, end: end as u32 }
    }

    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        self.findings.error(span, message)
    }

    pub(super) fn warning(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        add(&mut self.findings.warnings, span, message.into())
    }

    /// The warnings, or the errors if there are any, in the order of the text.
    pub(super) fn finish(self) -> Result<Vec<Diagnostic>, Error> {
        let first = |mut findings: Vec<Finding>, count| {
            findings.sort_by_key(|finding| (finding.span.file, finding.span.start));
            // A second complaint about one place follows from the first.
            findings.dedup_by_key(|finding| (finding.span.file, finding.span.start));
            findings.into_iter().take(count).map(|Finding { span, message, help, related }| {
                let diagnostic = Diagnostic::error(self.sources, span, message);
                let diagnostic = help.into_iter().fold(diagnostic, Diagnostic::with_help);
                related.into_iter().fold(diagnostic, |it, (span, label)| it.with_related(self.sources, span, label))
            })
        };
        Error::unless_empty(first(self.findings.errors, MOST_SHOWN + 1).collect())?;
        Ok(first(self.findings.warnings, MOST_SHOWN).map(Diagnostic::into_warning).collect())
    }
}

fn add(findings: &mut Vec<Finding>, span: Span, message: String) -> &mut Finding {
    let position = findings.len();
    findings.push(Finding { span, message, help: None, related: None });
    &mut findings[position]
}
