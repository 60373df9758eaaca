//! Tokens to a syntax tree, by recursive descent. Each file heads with its part of the grammar.
//!
//! After an error the parser skips to the next statement or declaration, so one run reports many.

mod data;
mod declaration;
mod expression;
mod goal;
mod lexer;
mod literal;
mod place;
mod recovery;
mod statement;
pub(super) mod token;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::{DEEPEST_NESTING, Span};
use crate::language::report::Report;
use crate::language::syntax::Name;
use lexer::Lexed;
pub(super) use place::Place;
use token::{Kind, RESERVED, Token};

/// The keywords, for the test that each has its help.
#[cfg(test)]
pub(super) const KEYWORDS: [&[&str]; 4] =
    [&declaration::DECLARATIONS, &statement::STATEMENTS, &declaration::OPTIONS, &RESERVED];

/// An error that has been reported.
pub(super) struct Failed;

type Parse<T> = Result<T, Failed>;

/// What errors left out of the tree, so that its absence is not reported as well.
#[derive(Default)]
pub(super) struct Damage {
    /// Words that the skipped text may have declared.
    pub(super) names: FxHashSet<String>,
    pub(super) is_any: bool,
    /// A file could not be imported, and may have declared any name.
    pub(super) lacks_import: bool,
}

impl Damage {
    pub(super) fn may_declare(&self, name: &str) -> bool {
        self.lacks_import || self.names.contains(name)
    }

    pub(super) fn include(&mut self, other: Damage) {
        self.names.extend(other.names);
        self.is_any |= other.is_any;
        self.lacks_import |= other.lacks_import;
    }
}

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    comments: FxHashMap<u32, String>,
    position: usize,
    report: Report<'a>,
    damage: Damage,
    depth: usize,
    /// Inside `( )`, `[ ]` or a record, where a line goes on.
    is_bracketed: bool,
    /// How many records and enums an error has left open.
    abandoned_braces: usize,
    /// How many more `{` than `}` the text has, less those reported.
    unclosed_braces: usize,
    /// The rest of the text has been skipped.
    has_given_up: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(mut report: Report<'a>) -> Parser<'a> {
        let Lexed { tokens, comments } = lexer::lex(&mut report);
        let count = |mark| tokens.iter().filter(|token| token.kind == Kind::Mark(mark)).count();
        Parser {
            unclosed_braces: count('{').saturating_sub(count('}')),
            tokens,
            comments,
            position: 0,
            report,
            damage: Damage::default(),
            depth: 0,
            is_bracketed: false,
            abandoned_braces: 0,
            has_given_up: false,
        }
    }

    pub(super) fn finish(self) -> (Report<'a>, Damage) {
        (self.report, self.damage)
    }

    pub(super) fn end_of_text(&mut self) -> Parse<()> {
        while self.eat(';') {}
        if self.peek().kind == Kind::End { Ok(()) } else { Err(self.unexpected("nothing more")) }
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Token<'a> {
        self.tokens[self.position.saturating_sub(1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    /// From this token to the last one taken.
    fn since(&self, first: Token<'_>) -> Span {
        first.span.to(self.previous().span)
    }

    fn is_at_line_end(&self) -> bool {
        self.peek().starts_line && !self.is_bracketed
    }

    /// Whether this mark is next, on the same line.
    fn is_at(&self, mark: char) -> bool {
        self.peek().kind == Kind::Mark(mark) && !self.is_at_line_end()
    }

    /// Takes this mark if it is next, on any line.
    fn eat(&mut self, mark: char) -> bool {
        let is_next = self.peek().kind == Kind::Mark(mark);
        self.position += usize::from(is_next);
        is_next
    }

    /// Takes this word if it is next, on any line.
    fn eat_word(&mut self, word: &str) -> bool {
        let is_next = self.peek().is_word(word);
        self.position += usize::from(is_next);
        is_next
    }

    fn expect_word(&mut self, word: &str) -> Parse<()> {
        if !self.is_at_line_end() && self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn expect_equals(&mut self) -> Parse<()> {
        if self.is_at_line_end() || self.peek().kind != Kind::Assign(None) {
            return Err(self.expected("`=` and a value"));
        }
        self.advance();
        Ok(())
    }

    /// Any word: actions and strategies are never read as values, so no name is closed to them.
    fn word(&mut self, what: &str) -> Parse<Name> {
        if self.is_at_line_end() || self.peek().kind != Kind::Word {
            return Err(self.expected(what));
        }
        Ok(name_of(self.advance()))
    }

    fn new_name(&mut self) -> Parse<Name> {
        let name = self.word("a name")?;
        if RESERVED.contains(&name.text.as_str()) {
            return Err(self.fail(
                name.span,
                format!("`{}` cannot be a name", name.text),
                "it is a word of expressions",
            ));
        }
        Ok(name)
    }

    /// Runs `inner` one level deeper. Every recursion passes through here, which bounds the stack.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth == DEEPEST_NESTING {
            let message = format!("this is nested more than {DEEPEST_NESTING} deep");
            let failed = self.fail(self.previous().span, message, "name a part with `def`, `let` or `rule`");
            (self.position, self.has_given_up) = (self.tokens.len() - 1, true);
            return Err(failed);
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Takes the opening bracket that is next, then `inner`, then `closer`.
    fn bracketed<T>(&mut self, closer: char, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let opener = self.advance().span;
        let outer = std::mem::replace(&mut self.is_bracketed, true);
        let result = self.nested(inner);
        let result = result.and_then(|it| if self.eat(closer) { Ok(it) } else { Err(self.unclosed(opener, closer)) });
        self.is_bracketed = outer;
        self.abandoned_braces += usize::from(result.is_err() && closer == '}');
        result
    }

    /// Items between brackets, with commas between them and perhaps after the last.
    fn separated<T>(&mut self, closer: char, item: impl Fn(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        self.bracketed(closer, |parser| {
            let mut items = Vec::new();
            while !parser.is_at(closer) {
                items.push(item(parser)?);
                if !parser.eat(',') {
                    if parser.peek().can_start_value() && !parser.peek().starts_line {
                        return Err(parser.expected(&format!("`,` or `{closer}`")));
                    }
                    break;
                }
            }
            Ok(items)
        })
    }

    /// Lines between braces.
    fn braced<T>(&mut self, line: fn(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let opener = self.peek().span;
        if !self.eat('{') {
            return Err(self.expected("`{`"));
        }
        self.nested(|parser| {
            let mut lines = Vec::new();
            loop {
                while parser.eat(';') {}
                if parser.eat('}') || parser.gives_up_on_block(opener) {
                    return Ok(lines);
                }
                lines.extend(parser.line(line));
            }
        })
    }

    /// One declaration, statement or line of a strategy. It is skipped if it is wrong.
    fn line<T>(&mut self, item: fn(&mut Self) -> Parse<T>) -> Option<T> {
        let start = self.position;
        let result = item(self).and_then(|item| {
            let next = self.peek();
            let is_closed = self.previous().kind == Kind::Mark('}') || matches!(next.kind, Kind::Mark(';' | '}'));
            if is_closed || next.starts_line { Ok(item) } else { Err(self.expected("the end of the line or `;`")) }
        });
        if result.is_err() {
            self.skip_line(start);
        }
        result.ok()
    }
}

fn name_of(token: Token<'_>) -> Name {
    Name { text: token.text.to_owned(), span: token.span }
}
