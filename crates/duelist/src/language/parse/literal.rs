//! Numbers and dice.

use super::token::{Kind, Token};
use super::{Parse, Parser};
use crate::base::error::shortened;
use crate::base::number::Number;
use crate::language::dice::{self, Dice};
use crate::language::syntax::{ExprKind, Operator};

const LARGEST_LITERAL: i128 = 10i128.pow(18);

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Parse<ExprKind> {
        let token = self.advance();
        if let Some(dice) = Dice::parse(token.text) {
            return Ok(ExprKind::Dice(Box::new(dice)));
        }
        let number = self.number(token)?;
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

    /// At the `%` of `20% - 3`, which is legal, and is `20 % (-3)`.
    pub(super) fn warn_of_percentage(&mut self) {
        let (last, sign, minus, next) = (self.previous(), self.peek(), self.ahead(1), self.ahead(2));
        let is_spaced_so = last.span.end == sign.span.start || minus.span.end != next.span.start;
        if minus.kind == Kind::Operator(Operator::Subtract) && is_spaced_so {
            let finding =
                self.report.warning(sign.span, "this `%` is the remainder by a negative number, not a percentage");
            finding.help(match last.kind {
                Kind::Word if last.text == "d" => dice::PERCENTILE.to_owned(),
                Kind::Word | Kind::Number => {
                    format!("write `{} / 100`, or put the divisor in brackets", shortened(last.text))
                }
                _ => "divide by 100, or put the divisor in brackets".to_owned(),
            });
        }
    }

    /// Whether a value is next, and not a new line of its own.
    fn is_at_value(&self) -> bool {
        let assigns = matches!(self.ahead(1).kind, Kind::Assign(_));
        self.peek().can_start_value() && !(self.peek().starts_line && (assigns || self.is_at_declaration()))
    }

    fn number(&mut self, token: Token<'_>) -> Parse<Number> {
        let (text, advice) = (token.text, dice::advice(token.text));
        let (problem, help) = match Number::from_literal(text) {
            Some(number) if number <= Number::from(LARGEST_LITERAL) => return Ok(number),
            Some(_) => ("is too large", "a literal is at most 10^18"),
            None if text.parse::<f64>().is_ok() => {
                ("is out of range", "a literal is at most 10^18, with at most 400 decimals")
            }
            None if text.ends_with('d') && self.peek().text == "%" => ("is not a number", dice::PERCENTILE),
            None if advice.is_some() => ("is not a way to write dice", advice.as_deref().unwrap_or_default()),
            None if text.contains('D') => ("is not a number", "write dice with a small `d`, as in `2d6`"),
            None => ("is not a number", "write `12`, `1_000`, `1e9`, `0.25` or `2d6`; a product needs `*`"),
        };
        Err(self.fail(token.span, format!("`{}` {problem}", shortened(token.text)), help))
    }
}
