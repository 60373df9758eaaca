//! Arithmetic that plays for real, and notes on the side what each value is as a polynomial and what each test demands.

use std::cmp::Ordering;

use super::guard::Guard;
use super::polynomial::Polynomial;
use super::{Leaf, Point, Summary};
use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Mistake, Operator};
use crate::model::game::{Arithmetic, Game, Plain};
use crate::model::quantity::{Quantity, Side};

/// Up to this divisor a guard fixes the remainder, which comes round again. Past it the quotient lasts longer.
const LONGEST_PERIOD: i64 = 20_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Watched {
    quantity: Quantity,
    form: Polynomial,
}

#[derive(Debug, Default)]
pub(crate) struct Watcher {
    guard: Guard,
}

impl<'r> Game<'r, Watcher> {
    /// A game that stands at the point, which is a choice.
    pub(crate) fn watching(rules: &'r Rules, point: &Point) -> Self {
        let mut game =
            Game { rules, arithmetic: Watcher::default(), memory: vec![Watched::default(); rules.slot_count] };
        game.return_to(point);
        game
    }

    /// Goes back to the point where watching began, and keeps the guard.
    pub(crate) fn return_to(&mut self, start: &Point) {
        for (slot, quantity) in start.quantities().enumerate() {
            self.memory[slot] = Watched { quantity, form: Polynomial::variable(slot) };
        }
    }

    /// The same state, for questions that are no part of the guard.
    pub(crate) fn probe(&self) -> Game<'r> {
        let memory = self.memory.iter().map(|value| value.quantity.clone()).collect();
        Game { rules: self.rules, arithmetic: Plain, memory }
    }

    pub(crate) fn point(&self) -> Point {
        Point::new(self.memory[..self.rules.variables.len()].iter().map(|value| &value.quantity))
    }

    /// All that was played and tested since the game stood at `start`, as one step.
    pub(crate) fn leaf(self, start: &Point, label: usize, counts: bool) -> Leaf {
        let to = self.point();
        let sides = [start.sides.clone(), to.sides.clone()];
        let forms = self.memory.into_iter().take(start.values.len()).map(|value| value.form);
        Leaf {
            label,
            counts,
            summary: Some(Summary::new(self.arithmetic.guard, forms.enumerate().collect(), sides)),
            to,
        }
    }
}

impl<A: Arithmetic<Value = Quantity>> Game<'_, A> {
    pub(crate) fn here(&self) -> Point {
        Point::new(&self.memory[..self.rules.variables.len()])
    }

    pub(crate) fn move_to(&mut self, point: &Point) {
        self.memory.iter_mut().zip(point.quantities()).for_each(|(value, new)| *value = new);
    }
}

impl Watcher {
    fn pin(&mut self, value: &Watched) -> Polynomial {
        self.guard.pin(value.form.clone(), &value.quantity.value);
        value.quantity.value.clone().into()
    }

    /// Keeps `a - b` between the two orders, both included.
    fn order(&mut self, a: &Watched, b: &Watched, least: Ordering, greatest: Ordering) {
        let low = (least != Ordering::Less).then_some(Int::Small(least as i64));
        let high = (greatest != Ordering::Greater).then_some(Int::Small(greatest as i64));
        self.guard.confine(a.form.minus(&b.form), low.as_ref(), high.as_ref());
    }

    fn quotient(&mut self, a: &Watched, b: &Watched) -> Polynomial {
        self.pin(b);
        let divisor = &b.quantity.value;
        let (quotient, remainder) = a.quantity.value.div_mod(divisor);
        let exact = a.form.clone().shifted(&-&remainder).over(divisor);
        if exact.denominator <= Int::Small(LONGEST_PERIOD) {
            self.guard.multiple(exact.clone(), &Int::ONE);
            return exact;
        }
        let first = &quotient * divisor;
        let last = &first + divisor + if divisor.is_negative() { 1 } else { -1 };
        self.guard.confine(a.form.clone(), Some((&first).min(&last)), Some((&first).max(&last)));
        quotient.into()
    }
}

impl Arithmetic for Watcher {
    type Value = Watched;

    fn constant(&mut self, value: &Int) -> Watched {
        Watched { quantity: Quantity::exactly(value.clone()), form: value.clone().into() }
    }

    fn apply(&mut self, operator: Operator, a: &Watched, b: &Watched) -> Result<Watched, Mistake> {
        use Ordering::{Equal, Greater, Less};
        let quantity = Quantity::apply(operator, &a.quantity, &b.quantity)?;
        let is_exact = a.quantity.side == Side::Exactly && b.quantity.side == Side::Exactly;
        let order = a.quantity.value.cmp(&b.quantity.value);
        // The side of a result that involves a bound depends on ties too.
        let (least, greatest) = match (operator, order) {
            (Operator::Less, Equal | Greater) if is_exact => (Equal, Greater),
            (Operator::LessOrEqual, Less | Equal) if is_exact => (Less, Equal),
            (Operator::Min | Operator::Max, Less | Equal) if is_exact => (Less, Equal),
            _ => (order, order),
        };
        let form = match operator {
            Operator::Add => a.form.clone().plus_multiple(&b.form, &Int::ONE),
            Operator::Subtract => a.form.minus(&b.form),
            Operator::Multiply => {
                for factor in [a, b].into_iter().filter(|_| !is_exact) {
                    let (sign, zero) = (factor.quantity.value.cmp(&Int::ZERO), Watched::default());
                    self.order(factor, &zero, sign, sign);
                }
                a.form.times(&b.form).unwrap_or_else(|| {
                    self.pin(a);
                    self.pin(b);
                    quantity.value.clone().into()
                })
            }
            Operator::Divide => self.quotient(a, b),
            Operator::Remainder => a.form.clone().plus_multiple(&self.quotient(a, b), &-&b.quantity.value),
            Operator::Min | Operator::Max => {
                self.order(a, b, least, greatest);
                if (order == Greater) == (operator == Operator::Max) { a.form.clone() } else { b.form.clone() }
            }
            Operator::Less | Operator::LessOrEqual | Operator::Equal => {
                self.order(a, b, least, greatest);
                quantity.value.clone().into()
            }
        };
        Ok(Watched { quantity, form })
    }

    fn decide(&mut self, value: &Watched) -> Result<Int, Mistake> {
        self.pin(value);
        value.quantity.exact().cloned()
    }

    /// Where the witness fits its variable, nothing is demanded: a summary may carry a larger value exactly.
    fn store(&mut self, value: Watched) -> Result<Watched, Mistake> {
        let quantity = value.quantity.clone().stored()?;
        if quantity == value.quantity {
            return Ok(value);
        } else if quantity.side == Side::AtLeast {
            self.guard.at_least(value.form, &quantity.value);
        } else {
            self.guard.at_most(value.form, &quantity.value);
        }
        Ok(Watched { form: quantity.value.clone().into(), quantity })
    }
}
