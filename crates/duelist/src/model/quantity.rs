//! Exact whole numbers, and bounds on those that have outgrown a variable.

use std::fmt;

use super::code::{Mistake, Operator};
use crate::base::integer::Int;

/// The greatest size that a variable holds exactly: 4 * 10^37.
pub(crate) const LARGEST: i128 = 4 * 10i128.pow(37);

/// What a bound is moved by in a cell, which puts it clear of every exact value.
const BOUND_OFFSET: i128 = 10i128.pow(38);

/// Within one expression numbers may grow to this many bits, so that `floor(x * 0.999)` works for every x.
const WIDEST: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    #[default]
    Exactly,
    AtLeast,
    AtMost,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Quantity {
    pub(crate) side: Side,
    pub(crate) value: Int,
}

impl Side {
    /// The side of a variable as a state stores it.
    pub(crate) fn of_cell(cell: i128) -> Side {
        match cell {
            _ if cell > LARGEST => Side::AtLeast,
            _ if cell < -LARGEST => Side::AtMost,
            _ => Side::Exactly,
        }
    }

    fn flipped_if(self, flips: bool) -> Side {
        match self {
            Side::AtLeast if flips => Side::AtMost,
            Side::AtMost if flips => Side::AtLeast,
            side => side,
        }
    }

    /// The side of a result that rises with both operands.
    fn with(self, other: Side) -> Result<Side, Mistake> {
        match (self, other) {
            (Side::Exactly, side) | (side, Side::Exactly) => Ok(side),
            (a, b) if a == b => Ok(a),
            _ => Err(Mistake::TooLarge),
        }
    }
}

impl Quantity {
    pub(crate) fn exactly(value: Int) -> Quantity {
        Quantity { side: Side::Exactly, value }
    }

    /// A state holds each variable in one `i128` cell. An exact value is its own cell.
    pub(crate) fn from_cell(cell: i128) -> Quantity {
        let side = Side::of_cell(cell);
        Quantity { side, value: (cell - offset(side)).into() }
    }

    /// Of a quantity that [`stored`](Self::stored) returned.
    pub(crate) fn to_cell(&self) -> i128 {
        self.value.to_i128().expect("a stored value fits a cell") + offset(self.side)
    }

    pub(crate) fn exact(&self) -> Result<&Int, Mistake> {
        if self.side == Side::Exactly { Ok(&self.value) } else { Err(Mistake::TooLarge) }
    }

    /// What a variable keeps of it.
    pub(crate) fn stored(self) -> Result<Quantity, Mistake> {
        if self.value.to_i128().is_some_and(|value| (-LARGEST..=LARGEST).contains(&value)) {
            return Ok(self);
        }
        let (beyond, edge) = if self.value.is_positive() { (Side::AtLeast, LARGEST) } else { (Side::AtMost, -LARGEST) };
        Ok(Quantity { side: self.side.with(beyond)?, value: edge.into() })
    }

    /// The operator's result. On bounds it is a bound, or a test that they settle, or else an error.
    pub(crate) fn apply(operator: Operator, a: &Quantity, b: &Quantity) -> Result<Quantity, Mistake> {
        let (x, y) = (&a.value, &b.value);
        let value = match operator {
            Operator::Add => x + y,
            Operator::Subtract => x - y,
            Operator::Multiply if x.bits() + y.bits() > WIDEST => return Err(Mistake::TooLarge),
            Operator::Multiply => x * y,
            Operator::Divide | Operator::Remainder if b.exact()?.is_zero() => return Err(Mistake::DivisionByZero),
            Operator::Divide => x.div_floor(y),
            Operator::Remainder => x.div_mod(y).1,
            Operator::Min => x.min(y).clone(),
            Operator::Max => x.max(y).clone(),
            Operator::Less => (x < y).into(),
            Operator::LessOrEqual => (x <= y).into(),
            Operator::Equal => (x == y).into(),
        };
        let is_exact = a.side == Side::Exactly && b.side == Side::Exactly;
        let side = if is_exact { Side::Exactly } else { side_of(operator, a, b, &value)? };
        Ok(Quantity { side, value })
    }
}

fn offset(side: Side) -> i128 {
    match side {
        Side::Exactly => 0,
        Side::AtLeast => BOUND_OFFSET,
        Side::AtMost => -BOUND_OFFSET,
    }
}

/// The side of a result, where an operand is a bound. It depends on values only by their signs and their order.
fn side_of(operator: Operator, a: &Quantity, b: &Quantity, value: &Int) -> Result<Side, Mistake> {
    let difference = || a.side.with(b.side.flipped_if(true));
    let settled = |is_settled: bool| if is_settled { Ok(Side::Exactly) } else { Err(Mistake::TooLarge) };
    match operator {
        Operator::Add => a.side.with(b.side),
        Operator::Subtract => difference(),
        Operator::Multiply => match (a.exact(), b.exact()) {
            (Ok(factor), _) | (_, Ok(factor)) if factor.is_zero() => Ok(Side::Exactly),
            (Ok(factor), _) | (_, Ok(factor)) => Ok(a.side.with(b.side)?.flipped_if(factor.is_negative())),
            _ if [a, b].iter().all(|it| it.side == Side::AtLeast && it.value.is_positive()) => Ok(Side::AtLeast),
            _ => Err(Mistake::TooLarge),
        },
        Operator::Divide => Ok(a.side.flipped_if(b.value.is_negative())),
        Operator::Remainder => Err(Mistake::TooLarge),
        Operator::Min | Operator::Max => {
            let away = if operator == Operator::Min { Side::AtLeast } else { Side::AtMost };
            let beats = |it: &Quantity, other: &Quantity| it.value == *value && other.side == away;
            match (beats(a, b), beats(b, a)) {
                (true, true) => Ok(away),
                (true, false) => Ok(a.side),
                (false, true) => Ok(b.side),
                (false, false) => a.side.with(b.side),
            }
        }
        Operator::Less | Operator::LessOrEqual => settled((difference()? == Side::AtMost) == value.is_one()),
        Operator::Equal => settled(a.value != b.value && (difference()? == Side::AtMost) == (a.value < b.value)),
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.side {
            Side::Exactly => write!(out, "{}", self.value),
            Side::AtLeast => write!(out, "at least {}", self.value),
            Side::AtMost => write!(out, "at most {}", self.value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Operator::*;
    use super::*;

    fn members(quantity: &Quantity) -> impl Iterator<Item = Quantity> {
        let holds = |value: &Int| contains(quantity, value);
        (-9..=9).map(Int::Small).filter(holds).map(Quantity::exactly).collect::<Vec<_>>().into_iter()
    }

    fn contains(quantity: &Quantity, value: &Int) -> bool {
        match quantity.side {
            Side::Exactly => *value == quantity.value,
            Side::AtLeast => *value >= quantity.value,
            Side::AtMost => *value <= quantity.value,
        }
    }

    #[test]
    fn a_result_holds_for_every_value_within_the_bounds() {
        let sides = [Side::Exactly, Side::AtLeast, Side::AtMost];
        let all: Vec<_> =
            sides.iter().flat_map(|&side| (-3..=3).map(move |n| Quantity { side, value: Int::Small(n) })).collect();
        let mut checked = 0;
        for operator in [Add, Subtract, Multiply, Divide, Remainder, Min, Max, Less, LessOrEqual, Equal] {
            for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
                let Ok(claim) = Quantity::apply(operator, a, b) else { continue };
                for (x, y) in members(a).flat_map(|x| members(b).map(move |y| (x.clone(), y))) {
                    let truth = Quantity::apply(operator, &x, &y).unwrap();
                    assert!(contains(&claim, &truth.value), "{operator:?} of {a} and {b} is not {claim}");
                    checked += 1;
                }
            }
        }
        assert!(checked > 50_000, "{checked}");
    }

    #[test]
    fn what_outgrows_a_variable_is_kept_as_a_bound() {
        for sign in [1, -1] {
            assert_eq!(Quantity::exactly((sign * LARGEST).into()).stored().unwrap().to_cell(), sign * LARGEST);
            let beyond = Quantity::exactly(Int::from(sign * LARGEST) * 1000).stored().unwrap();
            assert_eq!(beyond.exact(), Err(Mistake::TooLarge));
            assert_eq!(Quantity::from_cell(beyond.to_cell()), beyond);
        }
    }
}
