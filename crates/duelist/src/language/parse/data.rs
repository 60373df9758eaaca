//! ```text
//! list      = "[" entries "]"
//! entries   = expression, ... | expression "for" iteration ("if" expression)?
//! iteration = NAME "in" (range | expression)
//! record    = "{" WORD ":" expression, ... "}"
//! selector  = "[" expression "]" | "." WORD
//! ```

use rustc_hash::FxHashMap;

use super::token::{Kind, Token};
use super::{Parse, Parser};
use crate::base::error::shortened;
use crate::language::syntax::{Comprehension, Expr, ExprKind, Iteration, Selector, SelectorKind};

impl Parser<'_> {
    pub(super) fn list(&mut self) -> Parse<ExprKind> {
        let first = self.ahead(1).span;
        let mut entries = self.entries(']')?;
        let is_comprehension = |only: &mut Expr| match &only.kind {
            // One in brackets of its own is an entry like any other.
            ExprKind::Comprehension(it) => it.value.span.start == first.start,
            _ => false,
        };
        let only = if entries.len() == 1 { entries.pop_if(is_comprehension) } else { None };
        Ok(only.map_or(ExprKind::List(entries), |only| only.kind))
    }

    /// The entries of a list or the arguments of a call. A comprehension stands alone.
    pub(super) fn entries(&mut self, closer: char) -> Parse<Vec<Expr>> {
        let first = self.position + 1;
        self.separated(closer, |parser| {
            let is_first = parser.position == first;
            let value = parser.expression()?;
            let keyword = parser.peek();
            if !parser.eat_word("for") {
                return Ok(value);
            }
            let iteration = parser.iteration()?;
            let filter = if parser.eat_word("if") { Some(parser.expression()?) } else { None };
            if parser.peek().is_word("for") {
                let help = "put one inside another, as in `sum(sum(grid[i][j] for j in 1..3) for i in 1..3)`";
                return Err(parser.fail(parser.peek().span, "a list has only one `for`", help));
            } else if !is_first || parser.is_at(',') {
                let help = "give it brackets of its own, as in `[hp[i] for i in 1..3]`";
                return Err(parser.fail(
                    keyword.span,
                    "a `for` makes a whole list, and stands beside nothing else",
                    help,
                ));
            }
            let span = value.span.to(parser.previous().span);
            Ok(Expr { kind: ExprKind::Comprehension(Box::new(Comprehension { value, iteration, filter })), span })
        })
    }

    pub(super) fn iteration(&mut self) -> Parse<Iteration> {
        let index = self.new_name()?;
        self.expect_word("in")?;
        let first = self.expression_on_line("a range")?;
        let over = self.perhaps_range(first, Self::expression)?;
        if let ExprKind::Number(_) = over.kind {
            return Err(self.fail(over.span, "expected a range", "write `1..n`, which includes both ends"));
        }
        Ok(Iteration { index, over })
    }

    /// Whether the `{` that is next opens a record. A block never starts with a name and a colon.
    pub(super) fn is_at_record(&self) -> bool {
        [0, 1, 2].map(|distance| self.ahead(distance).kind) == [Kind::Mark('{'), Kind::Word, Kind::Mark(':')]
    }

    pub(super) fn record(&mut self) -> Parse<ExprKind> {
        let fields = self.separated('}', |parser| {
            let name = parser.word("a field's name")?;
            if !parser.eat(':') {
                return Err(parser.expected("`:` and a value"));
            }
            Ok((name, parser.expression()?))
        })?;
        let mut seen = FxHashMap::default();
        for (name, _) in &fields {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let message = format!("this record has the field `{}` twice", shortened(&name.text));
                self.report.error(name.span, message).related(first, "the first");
                return Err(super::Failed);
            }
        }
        Ok(ExprKind::Record(fields))
    }

    /// The indices and fields that follow a value, which began at `first`.
    pub(super) fn path(&mut self, first: Token<'_>) -> Parse<Vec<Selector>> {
        let mut path = Vec::new();
        // A member of a family is named as in a plan: `chose(cast[1, 2])`.
        if matches!(self.tokens[..self.position], [.., call, open, _] if call.is_word("chose") && open.text == "(") {
            let indices = self.indices(Self::expression)?.into_iter();
            path.extend(indices.map(|index| Selector { kind: SelectorKind::Index(index), span: self.since(first) }));
        }
        loop {
            let kind = if self.is_at('[') {
                SelectorKind::Index(self.bracketed(']', Self::index)?)
            } else if self.is_at('.') && self.ahead(1).kind == Kind::Word && self.previous().kind != Kind::Number {
                self.advance();
                SelectorKind::Field(self.word("a field's name")?)
            } else {
                return Ok(path);
            };
            path.push(Selector { kind, span: self.since(first) });
        }
    }

    fn index(&mut self) -> Parse<Expr> {
        let index = self.expression()?;
        if self.is_at(',') {
            let help = "give each index its own brackets, as in `table[row][column]`";
            return Err(self.fail(self.peek().span, "a list takes one index", help));
        }
        Ok(index)
    }
}
