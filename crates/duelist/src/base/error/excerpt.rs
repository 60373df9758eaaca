//! The piece of a line that a message shows.

use std::ops::Range;

use crate::base::source::{Source, SourceMap, Span};

/// Characters kept before, inside and after the marked part of a line that is too long.
const KEPT: usize = 50;
pub(super) const LONGEST_EXCERPT: usize = 3 * KEPT + 9;

/// A place, with a short and printable copy of its first line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) column: usize,
    /// In the source.
    pub(super) range: Range<usize>,
    pub(super) text: String,
    /// In `text`.
    pub(super) marked: Range<usize>,
}

/// How much of a text comes before a piece of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offset {
    bytes: usize,
    lines: usize,
    /// The characters since the last line began.
    columns: usize,
}

impl Offset {
    pub(crate) fn pass(&mut self, text: &str) {
        self.bytes += text.len();
        self.lines += text.matches('\n').count();
        self.columns = match text.rsplit_once('\n') {
            Some((_, last)) => last.chars().count(),
            None => self.columns + text.chars().count(),
        };
    }
}

impl Excerpt {
    pub(super) fn move_by(&mut self, offset: Offset) {
        self.column += if self.line == 1 { offset.columns } else { 0 };
        self.line += offset.lines;
        self.range = self.range.start + offset.bytes..self.range.end + offset.bytes;
    }

    pub(super) fn of(sources: &SourceMap, span: Span) -> Option<Excerpt> {
        let Source { name, text } = sources.get(span.file)?;
        let range = span.start as usize..span.end as usize;
        let (before, inside, after) = (text.get(..range.start)?, text.get(range.clone())?, text.get(range.end..)?);
        let line = before.matches('\n').count() + before.matches('\r').count() - before.matches("\r\n").count() + 1;
        let before = before.rsplit(['\n', '\r']).next()?.trim_start_matches('\u{feff}');
        let (inside, after) = match inside.split_once(['\n', '\r']) {
            Some((first_line, _)) => (first_line, ""),
            None => (inside, after.split(['\n', '\r']).next()?),
        };
        let column = before.chars().count() + 1;
        let is_short = column + inside.chars().count() + after.chars().count() <= 3 * KEPT;
        let keep = |text, head, tail| harmless(&if is_short { String::from(text) } else { ends(text, head, tail) });
        let (before, inside, after) = (keep(before, 0, KEPT), keep(inside, KEPT / 2, KEPT / 2), keep(after, KEPT, 0));
        let marked = before.len()..before.len() + inside.len();
        let file = harmless(name).replace(['\n', '\t'], " ");
        Some(Excerpt { file, line, column, range, text: format!("{before}{inside}{after}\n"), marked })
    }
}

/// The first `head` and last `tail` characters.
fn ends(text: &str, head: usize, tail: usize) -> String {
    let length = text.chars().count();
    if length <= head + tail + 3 {
        return text.to_owned();
    }
    text.chars().take(head).chain("...".chars()).chain(text.chars().skip(length - tail)).collect()
}

/// Replaces each character that would command a terminal or reorder the line with one that only shows.
pub(super) fn harmless(text: &str) -> String {
    let shown = |character| match character {
        '\n' | '\t' => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(shown).collect()
}
