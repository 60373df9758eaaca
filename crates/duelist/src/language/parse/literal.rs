//! Numbers and dice.

use super::token::{Kind, Token};
use super::{Parse, Parser};
use crate::base::error::shortened;
use crate::base::number::Number;
use crate::language::syntax::{ExprKind, Operator};

const LARGEST_LITERAL: i128 = 10i128.pow(18);

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Parse<ExprKind> {
        let token = self.advance();
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        if let Some((count, sides)) = token.text.split_once('d').filter(|(a, b)| is_digits(a) && is_digits(b)) {
            let mut whole = |text| Ok(self.number(token, text)?.to_i128().unwrap_or_default() as i64);
            return Ok(ExprKind::Dice { count: whole(count)?, sides: whole(sides)? });
        }
        let number = self.number(token, token.text)?;
        if self.peek().kind == Kind::Operator(Operator::Remainder) && !self.is_at_line_end() {
            self.advance();
            if self.is_at_value() {
                self.position -= 1;
            } else {
                let help = format!("write `{} / 100`; a probability is between 0 and 1", shortened(token.text));
                self.fail(self.since(token), "`%` is the remainder, and there are no percentages", help);
            }
        }
        Ok(ExprKind::Number(Box::new(number)))
    }

    /// Whether a value is next, and not a new line of its own.
    fn is_at_value(&self) -> bool {
        let assigns = matches!(self.ahead(1).kind, Kind::Assign(_));
        self.peek().can_start_value() && !(self.peek().starts_line && (assigns || self.is_at_declaration()))
    }

    fn number(&mut self, token: Token<'_>, text: &str) -> Parse<Number> {
        let (problem, help) = match Number::from_literal(text) {
            Some(number) if number <= Number::from(LARGEST_LITERAL) => return Ok(number),
            Some(_) => ("is too large", "a literal is at most 10^18"),
            None if text.parse::<f64>().is_ok() => {
                ("is out of range", "a literal is at most 10^18, with at most 400 decimals")
            }
            None if text.contains('D') => ("is not a number", "write dice with a small `d`, as in `2d6`"),
            None => ("is not a number", "write `12`, `1_000`, `1e9`, `0.25` or `2d6`; a product needs `*`"),
        };
        Err(self.fail(token.span, format!("`{}` {problem}", shortened(token.text)), help))
    }
}
