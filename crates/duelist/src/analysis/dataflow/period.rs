//! How much of `turns` the rules can tell apart.

use crate::base::integer::Int;
use crate::model::code::{Expr, Operator, TURNS};

/// Numbers past this are not worth folding, and sums of two fit a word.
const WIDEST: usize = 60;

/// From some turn on, the rules repeat with a period.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TurnPeriod {
    /// With `None`, from the start.
    settled: Option<i64>,
    /// With `None`, every turn differs.
    period: Option<i64>,
}

impl TurnPeriod {
    pub(super) const UNREAD: TurnPeriod = TurnPeriod { settled: None, period: Some(1) };

    /// The turn that stands for all those like this one.
    #[inline]
    pub(crate) fn fold(&self, turns: i64) -> i64 {
        match (self.settled, self.period) {
            _ if turns.unsigned_abs() >> WIDEST != 0 => turns,
            (None, Some(period)) => turns.rem_euclid(period),
            (Some(settled), Some(period)) if turns > settled => settled + (turns - settled) % period,
            _ => turns,
        }
    }

    /// Whether the rules cannot tell two counts of turns apart, now or later.
    pub(crate) fn are_alike(&self, a: &Int, b: &Int) -> bool {
        let is_settled = self.settled.is_none_or(|settled| *a.min(b) >= Int::Small(settled));
        a == b || is_settled && self.period.is_some_and(|period| (a - b).div_mod(&Int::Small(period)).1.is_zero())
    }

    /// The divisor, if only a remainder matters.
    pub(crate) fn only_period(&self) -> Option<i128> {
        self.period.filter(|_| self.settled.is_none()).map(i128::from)
    }

    /// Takes note of how an expression reads `turns`.
    pub(super) fn watch(&mut self, expr: &Expr) {
        if let Expr::Binary(operator, operands, _) = expr {
            let [a, b] = &**operands;
            if let (Operator::Remainder, Expr::Constant(divisor)) = (operator, b)
                && let Some(stride) = stride(a).filter(|_| !divisor.is_zero())
            {
                self.period = self.period.and_then(|period| narrow(Int::Small(period).lcm(&(stride * divisor))));
                return;
            }
            if let Some(((slope, base), (other_slope, other_base))) = line(a).zip(line(b)) {
                let settles = match operator {
                    Operator::Less | Operator::LessOrEqual | Operator::Equal => true,
                    Operator::Min => (&slope).min(&other_slope).is_zero(),
                    Operator::Max => (&slope).max(&other_slope).is_zero(),
                    _ => false,
                };
                if settles && slope != other_slope {
                    match narrow((other_base - base).div_floor(&(slope - other_slope)) + 1) {
                        Some(past_crossing) => self.settled = self.settled.max(Some(past_crossing)),
                        None => self.period = None,
                    }
                    return;
                }
            }
        }
        if *expr == Expr::Slot(TURNS) {
            self.period = None;
        }
        expr.inner().iter().for_each(|inner| self.watch(inner));
    }
}

fn narrow(value: Int) -> Option<i64> {
    value.to_i64().filter(|_| value.bits() <= WIDEST)
}

/// A count of turns that always moves the expression by the same whole number.
fn stride(expr: &Expr) -> Option<Int> {
    let (slope, stride) = match (expr, expr.inner()) {
        (Expr::Binary(Operator::Divide, ..), [inner, Expr::Constant(divisor)]) => (line(inner)?.0, divisor.clone()),
        _ => (line(expr)?.0, Int::ONE),
    };
    (!slope.is_zero() && !stride.is_zero()).then_some(stride)
}

/// The expression as `slope * turns + base`.
fn line(expr: &Expr) -> Option<(Int, Int)> {
    match expr {
        Expr::Constant(value) => Some((Int::ZERO, value.clone())),
        Expr::Slot(TURNS) => Some((Int::ONE, Int::ZERO)),
        Expr::Binary(operator @ (Operator::Add | Operator::Subtract | Operator::Multiply), operands, _) => {
            let ((a, b), (c, d)) = (line(&operands[0])?, line(&operands[1])?);
            match operator {
                Operator::Add => Some((a + c, b + d)),
                Operator::Subtract => Some((a - c, b - d)),
                _ => (a.is_zero() || c.is_zero()).then(|| (a * &d + c * &b, b * d)),
            }
        }
        _ => None,
    }
}
