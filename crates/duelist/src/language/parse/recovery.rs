//! Words syntax errors, and finds where to go on after one.

use super::declaration::DECLARATIONS;
use super::token::{AFTER_VALUE, Kind, Token};
use super::{Failed, Parser};
use crate::base::error::shortened;
use crate::base::source::Span;
use crate::language::dice::{self, Dice};
use crate::language::syntax::Operator;

impl Parser<'_> {
    pub(super) fn fail(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Failed {
        if !self.has_given_up {
            self.report.error(span, message).help(help);
        }
        Failed
    }

    /// Reports that the line should go on with something else.
    pub(super) fn expected(&mut self, what: &str) -> Failed {
        if !self.is_at_line_end() || self.position == 0 {
            return self.unexpected(what);
        }
        if !self.has_given_up {
            let last = self.previous().span;
            let advice = self.is_after_percentile().then_some(dice::PERCENTILE);
            let message = format!("expected {what}, found the end of the line");
            let finding = self.report.error(Span { start: last.end, ..last }, message);
            advice.map(|advice| finding.help(advice));
        }
        Failed
    }

    /// Reports the next token, on whichever line it is.
    pub(super) fn unexpected(&mut self, what: &str) -> Failed {
        let (token, advice) = (self.peek(), self.advice());
        let found = match token.kind {
            Kind::End => "the end of the text".to_owned(),
            _ => format!("`{}`", shortened(token.text)),
        };
        if token.kind != Kind::Broken && !self.has_given_up {
            let finding = self.report.error(token.span, format!("expected {what}, found {found}"));
            advice.map(|advice| finding.help(advice));
        }
        Failed
    }

    /// What the writer may have meant by the next token.
    fn advice(&self) -> Option<&'static str> {
        let (last, token, next) = (self.previous(), self.peek(), self.ahead(1));
        let touches_number = next.kind == Kind::Number && next.span.start == token.span.end;
        Some(match (token.kind, token.text) {
            _ if self.is_after_percentile() => dice::PERCENTILE,
            (Kind::Word | Kind::Number, text) if Dice::parse(text).is_some() && last.can_end_value() => {
                "write dice as one word, `2d6`, or for a count that varies `dice(n, 6)`"
            }
            (Kind::Word, "d") if last.can_end_value() => "write dice as one word, `2d6`, or as `dice(n, sides)`",
            (Kind::Word, "advantage" | "disadvantage" | "adv" | "dis" | "with") if Dice::parse(last.text).is_some() => {
                dice::ADVANTAGE
            }
            (Kind::Word, "drop" | "keep" | "reroll" | "explode" | "exploding" | "highest" | "lowest" | "best") => {
                dice::SUFFIXES
            }
            (Kind::Mark('{'), _) if matches!(last.kind, Kind::Assign(_) | Kind::Mark(',' | '[' | '(' | ':')) => {
                "write a record as `{hp: 44, ac: 18}`, and a list as `[1, 2]`"
            }
            (Kind::Word, "for") if last.can_end_value() => "make a list with brackets: `[E for i in 1..n]`",
            (Kind::Mark('?'), _) => "write `if CONDITION then A else B`",
            (Kind::Mark(':'), _) => "a block goes between `{` and `}`, and a value after `=`",
            (Kind::Mark(','), _) if last.kind == Kind::Number && touches_number => {
                "write a thousand as `1_000`, and a half as `0.5`"
            }
            (Kind::Mark(','), _) => "separate statements with `;`, and an action's options with spaces",
            (Kind::Mark('.'), _) if touches_number => "write a digit before the point, as in `0.5`",
            (Kind::Dots, _) => "a range belongs in `roll(A..B)`, or after `in`",
            (Kind::Operator(Operator::Equal), _) if !token.starts_line => "`==` compares, and `=` gives a value",
            _ if token.starts_line && token.operator().is_some() && self.position > 0 => {
                "to go on with a line, end it with the operator"
            }
            (Kind::Word, "then") => "a statement is written `if CONDITION { ... }`, without `then`",
            (Kind::Word, "if") if last.can_end_value() => {
                "a value is chosen by `if CONDITION then A else B`; an action's condition follows `when`"
            }
            (Kind::Word, "AND" | "OR" | "And" | "Or") => "write `and` and `or` in small letters",
            (Kind::Word, "mod") => "write `%` for a remainder",
            (Kind::Word, "div") => "write `//` to divide and round down",
            (Kind::Word, "is") => "compare with `==` or `!=`",
            (Kind::Word, "to") => "write a range as `A..B`",
            (Kind::Word, "x") | (Kind::Mark('('), _) if last.kind == Kind::Number => "multiply with `*`",
            _ => return None,
        })
    }

    /// Whether the last tokens are `d%`.
    fn is_after_percentile(&self) -> bool {
        matches!(self.tokens[..self.position], [.., die, sign] if die.is_word("d") && sign.text == "%")
    }

    pub(super) fn unclosed(&mut self, opener: Span, closer: char) -> Failed {
        if !self.peek().starts_line {
            return self.unexpected(&format!("`{closer}`"));
        }
        let help = format!("expected `{closer}` after `{}`", shortened(self.previous().text));
        self.fail(opener, "this bracket is not closed", help)
    }

    /// Whether the next tokens begin a declaration, and could not be part of an expression.
    pub(super) fn is_at_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let is_name = second.kind == Kind::Word && !second.starts_line && !AFTER_VALUE.contains(&second.text);
        first.kind == Kind::Word && DECLARATIONS.contains(&first.text) && is_name
    }

    /// Whether a block ends here for want of its `}`.
    pub(super) fn gives_up_on_block(&mut self, opener: Span) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let opens_hook = ["start", "before", "after"].contains(&first.text) && second.kind == Kind::Mark('{');
        let is_goal = first.is_word("minimize") || first.is_word("maximize");
        // An indented `var` is taken for a local.
        let is_local = first.is_word("var") && self.report.text_before(first.span).ends_with([' ', '\t']);
        let starts_declaration = first.starts_line && !is_local && (self.is_at_declaration() || opens_hook || is_goal);
        let gives_up = first.kind == Kind::End || (self.unclosed_braces > 0 && starts_declaration);
        if gives_up {
            self.unclosed_braces = self.unclosed_braces.saturating_sub(1);
            self.damage.is_any = true;
            self.fail(opener, "this `{` is not closed", "end the block with `}`");
        }
        gives_up
    }

    /// Skips the rest of the line that began at token `start`, with its blocks and the lines that continue it.
    pub(super) fn skip_line(&mut self, start: usize) {
        self.damage.is_any = true;
        let head = self.tokens[start..].iter().take(3).take_while(|token| token.line == self.tokens[start].line);
        self.damage.names.extend(
            head.map(|token| token.text.trim_matches(|it: char| !it.is_alphanumeric() && it != '_').to_owned()),
        );
        let mut braces = std::mem::take(&mut self.abandoned_braces);
        if self.position == start {
            braces += usize::from(self.advance().kind == Kind::Mark('{'));
        }
        loop {
            let token = self.peek();
            match token.kind {
                Kind::End => return,
                Kind::Mark(';') if braces == 0 => return,
                Kind::Mark('}') if braces == 0 && self.depth > 0 => return,
                Kind::Mark('}') => braces = braces.saturating_sub(1),
                Kind::Mark('{') => braces += 1,
                _ if !token.starts_line => {}
                _ if self.is_at_declaration() && (braces == 0 || self.unclosed_braces > 0) => return,
                _ if braces == 0 && !continues(self.previous(), token) => return,
                _ => {}
            }
            self.advance();
        }
    }
}

fn continues(last: Token<'_>, next: Token<'_>) -> bool {
    let is_joint = |token: Token<'_>| token.is_word("then") || token.is_word("else") || token.operator().is_some();
    is_joint(last)
        || is_joint(next)
        || matches!(last.kind, Kind::Assign(_) | Kind::Power | Kind::Mark(',' | '(' | '['))
        || matches!(next.kind, Kind::Mark(')' | ']'))
}
