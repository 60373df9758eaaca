//! One course of a stage, for an interval of lanes at once, and the value of an expression in it.

use super::probability::Probability;
use crate::base::integer::Int;
use crate::model::code::{Element, Expr, Operator, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// `slope * lane + offset`.
    Line { slope: i64, offset: i64 },
    /// What the goal's variable was when the stage began, plus this.
    Tally(i64),
    /// Anything else. It may be stored where it does not matter.
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub(super) low: i64,
    pub(super) high: i64,
    pub(super) memory: Vec<Value>,
    pub(super) chance: Probability,
    /// Whether the next turn has begun.
    pub(super) is_late: bool,
}

/// Why an expression has no value.
pub(super) enum NoValue {
    /// It differs between this lane and the one below.
    Split(i64),
    Irregular(&'static str),
}

const MAY_FAIL: NoValue = NoValue::Irregular("the rules may go wrong");
const NOT_LINEAR: NoValue = NoValue::Irregular("the play depends on more than comparisons of it");

impl Value {
    pub(super) fn constant(offset: i64) -> Value {
        Value::Line { slope: 0, offset }
    }

    pub(super) fn of(number: &Int) -> Value {
        number.to_i64().map_or(Value::Unknown, Value::constant)
    }

    fn line(slope: i128, offset: i128) -> Value {
        match (slope.try_into(), offset.try_into()) {
            (Ok(slope), Ok(offset)) => Value::Line { slope, offset },
            _ => Value::Unknown,
        }
    }

    pub(super) fn number(self) -> Result<i64, NoValue> {
        if let Value::Line { slope: 0, offset } = self { Ok(offset) } else { Err(NOT_LINEAR) }
    }
}

impl Branch {
    pub(super) fn evaluate(&self, expr: &Expr) -> Result<Value, NoValue> {
        match expr {
            Expr::Constant(number) => Ok(Value::of(number)),
            Expr::Slot(slot) => Ok(self.memory[*slot]),
            Expr::Element(element) => Ok(self.memory[self.slot_of(element)?]),
            Expr::Table(entries, index, _) => Ok(Value::of(&entries[self.position(index, entries.len())?])),
            Expr::Binary(operator, operands, _) => {
                self.apply(*operator, self.evaluate(&operands[0])?, self.evaluate(&operands[1])?)
            }
            Expr::If(parts) => self.evaluate(&parts[if self.holds(&parts[0])? { 1 } else { 2 }]),
        }
    }

    pub(super) fn holds(&self, condition: &Expr) -> Result<bool, NoValue> {
        Ok(self.evaluate(condition)?.number()? != 0)
    }

    pub(super) fn slot_of(&self, element: &Element) -> Result<Slot, NoValue> {
        Ok(element.slots.start + self.position(&element.index, element.slots.len())?)
    }

    fn position(&self, index: &Expr, length: usize) -> Result<usize, NoValue> {
        let index = usize::try_from(self.evaluate(index)?.number()?).ok();
        index.and_then(|index| index.checked_sub(1)).filter(|&position| position < length).ok_or(MAY_FAIL)
    }

    fn apply(&self, operator: Operator, a: Value, b: Value) -> Result<Value, NoValue> {
        use Operator::*;
        if matches!(operator, Divide | Remainder) && b.number()? == 0 {
            return Err(MAY_FAIL);
        }
        let tally = |sum: Option<i64>| Ok(sum.map_or(Value::Unknown, Value::Tally));
        let [m, x, n, y] = match (operator, a, b) {
            (_, Value::Line { slope: m, offset: x }, Value::Line { slope: n, offset: y }) => {
                [m, x, n, y].map(i128::from)
            }
            (Add, Value::Tally(sum), Value::Line { slope: 0, offset })
            | (Add, Value::Line { slope: 0, offset }, Value::Tally(sum)) => return tally(sum.checked_add(offset)),
            (Subtract, Value::Tally(sum), Value::Line { slope: 0, offset }) => return tally(sum.checked_sub(offset)),
            _ => return Ok(Value::Unknown),
        };
        let is_less = || self.is_negative(m - n, x - y);
        let is_no_more = || self.is_negative(m - n, x - y - 1);
        Ok(match operator {
            Add => Value::line(m + n, x + y),
            Subtract => Value::line(m - n, x - y),
            Multiply if m == 0 || n == 0 => Value::line(m * y + n * x, x * y),
            Divide | Remainder if m == 0 => {
                let (quotient, remainder) = Int::from(x).div_mod(&y.into());
                Value::of(if operator == Divide { &quotient } else { &remainder })
            }
            Multiply | Divide | Remainder => Value::Unknown,
            Min | Max if is_less()? == (operator == Min) => a,
            Min | Max => b,
            Less => Value::constant(is_less()?.into()),
            LessOrEqual => Value::constant(is_no_more()?.into()),
            Equal => Value::constant((!is_less()? && is_no_more()?).into()),
        })
    }

    fn is_negative(&self, slope: i128, offset: i128) -> Result<bool, NoValue> {
        let at = |lane: i64| slope * i128::from(lane) + offset < 0;
        if at(self.low) == at(self.high) {
            return Ok(at(self.low));
        }
        let last_alike = if slope > 0 { (-offset - 1).div_euclid(slope) } else { offset.div_euclid(-slope) };
        Err(NoValue::Split(last_alike as i64 + 1))
    }
}
