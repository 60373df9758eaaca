//! What kind of word can stand at a point of a text. It reads only tokens, since the line there is seldom whole.

use super::Parser;
use super::token::{Kind, Token};
use crate::base::source::characters::name_length;

/// The words that a new name follows.
const NAMING: [&str; 10] = ["param", "var", "timer", "def", "rule", "enum", "let", "action", "strategy", "report"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum Place {
    /// In a comment, or where a name is made up.
    Free,
    Declaration,
    Statement,
    Value,
    Rule,
    Action,
    Field,
}

impl Parser<'_> {
    /// Of the word that starts at this byte.
    pub(in crate::language) fn place(&self, offset: usize) -> Place {
        let text = self.report.text();
        let count = self.tokens.partition_point(|it| it.kind != Kind::End && it.span.end as usize <= offset);
        let before = &self.tokens[..count];
        let gap = &text[before.last().map_or(0, |last| last.span.end as usize)..offset];
        if gap.rsplit(['\n', '\r']).next().is_some_and(|line| line.contains(['#', '"'])) {
            return Place::Free;
        }
        let Some((&last, earlier)) = before.split_last() else { return Place::Declaration };
        let (opener, declaration) = surroundings(before);
        let is_key = opener == Some('{') && text[offset + name_length(&text[offset..])..].starts_with(':');
        let starts_line = gap.contains(['\n', '\r']) && last.can_end_value() && !continues(last);
        let follows_mark = matches!(last.kind, Kind::Mark(';' | '{' | '}'));
        match (opener, declaration) {
            _ if last.kind == Kind::Mark('.') || is_key => Place::Field,
            (Some('{'), "enum") => Place::Free,
            (None, _) if starts_line || follows_mark => Place::Declaration,
            (Some('{'), "strategy") if starts_line || follows_mark => Place::Action,
            (Some('{'), _) if starts_line || follows_mark => Place::Statement,
            _ if last.kind == Kind::Mark('(') && earlier.last().is_some_and(|it| it.is_word("chose")) => Place::Action,
            _ if last.is_word("for") => Place::Free,
            _ if !leads(last, earlier.last()) => Place::Value,
            _ if NAMING.contains(&last.text) => Place::Free,
            (Some('{'), _) if last.is_word("do") => Place::Rule,
            (None, _) if is_prefix(last) => Place::Declaration,
            _ => Place::Value,
        }
    }
}

/// The innermost bracket that is open after these tokens, and the keyword of the declaration that they end in.
fn surroundings<'a>(tokens: &[Token<'a>]) -> (Option<char>, &'a str) {
    let (mut open, mut declaration, mut previous) = (Vec::new(), "", None);
    for token in tokens {
        match token.kind {
            Kind::Mark(mark @ ('(' | '[' | '{')) => open.push(mark),
            // A block closes any bracket that was left open in it.
            Kind::Mark('}') => open.truncate(open.iter().rposition(|&mark| mark == '{').unwrap_or(0)),
            Kind::Mark(')' | ']') => _ = open.pop_if(|mark| *mark != '{'),
            Kind::Word if open.is_empty() && leads(*token, previous) => declaration = token.text,
            _ => {}
        }
        previous = Some(token);
    }
    (open.last().copied(), declaration)
}

/// Whether the token stands where the keyword of a declaration or a statement does.
fn leads(token: Token<'_>, previous: Option<&Token<'_>>) -> bool {
    token.starts_line || previous.is_some_and(|&it| matches!(it.kind, Kind::Mark(';' | '{' | '}')) || is_prefix(it))
}

fn is_prefix(token: Token<'_>) -> bool {
    token.is_word("enemy") || token.is_word("free")
}

fn continues(last: Token<'_>) -> bool {
    last.operator().is_some() || last.is_word("then") || last.is_word("else")
}
