//! Variables that plainly only add up, so that an endless fight may still have finitely many kinds of state.
//!
//! This reads the form of the rules and shares nothing with the analysis that it helps to test.

use std::ops::Range;

use dashu_ratio::RBig;

use crate::model::Rules;
use crate::model::code::{Expr, Formula, Operator, Slot, Statement, TURNS};

/// A variable that is only added to, and read only by `% constant` and by a goal that is linear in it.
/// `turns` never falls, so it may also be compared with constants.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    pub(crate) slot: Slot,
    /// What one more of it adds to the score.
    pub(crate) weight: RBig,
    period: i128,
    /// The greatest constant that it is compared with.
    horizon: Option<i128>,
}

pub(crate) fn counters(rules: &Rules) -> Vec<Counter> {
    (0..rules.variables.len()).filter_map(|slot| Counter::of(rules, slot)).collect()
}

fn constant(expr: &Expr) -> Option<i128> {
    if let Expr::Constant(value) = expr { value.to_i128() } else { None }
}

impl Counter {
    /// Values of one class behave alike.
    pub(crate) fn class(&self, value: i128) -> i128 {
        match self.horizon {
            Some(horizon) if value <= horizon => value,
            horizon => horizon.map_or(0, |horizon| horizon + 1) + value.rem_euclid(self.period),
        }
    }

    fn of(rules: &Rules, slot: Slot) -> Option<Counter> {
        let goal = &rules.goal;
        let horizon = goal.turn_limit.filter(|_| slot == TURNS);
        let mut counter = Counter { slot, weight: RBig::ZERO, period: 1, horizon };
        for action in &rules.actions {
            action.requirements.iter().try_for_each(|requirement| counter.formula(&requirement.holds))?;
            counter.statements(&action.body)?;
        }
        [&rules.start, &rules.before, &rules.after, &goal.numerator.prelude]
            .iter()
            .try_for_each(|body| counter.statements(body))?;
        rules.wins.iter().chain(&rules.losses).try_for_each(|ending| counter.formula(&ending.holds))?;
        rules.strategy.iter().flat_map(|it| &it.lines).try_for_each(|(_, condition)| counter.formula(condition))?;
        counter.ignores(&goal.denominator)?;
        let slope = counter.slope(&goal.numerator.value)?;
        if slope != 0 {
            let slope = goal.objective.cost(slope);
            counter.weight = RBig::from(slope) / RBig::from(constant(&goal.denominator)?);
        }
        Some(counter)
    }

    fn formula(&mut self, formula: &Formula) -> Option<()> {
        self.statements(&formula.prelude)?;
        self.ignores(&formula.value)
    }

    fn statements(&mut self, statements: &[Statement]) -> Option<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Set(slot, value, _) => (self.slope(value)? == i128::from(*slot == self.slot)).then_some(()),
            Statement::SetElement(element, value) => {
                self.is_outside(&element.slots)?;
                self.ignores(&element.index)?;
                self.ignores(value)
            }
            Statement::If(condition, then, otherwise) => {
                self.ignores(condition)?;
                self.statements(then)?;
                self.statements(otherwise)
            }
            Statement::Block(body) | Statement::Repeat { body, .. } => self.statements(body),
            Statement::Assigned(..) | Statement::CheckEndings(_) | Statement::Break | Statement::Fail(..) => Some(()),
            Statement::Draw(slot, draw, _) => {
                self.is_outside(&(*slot..*slot + 1))?;
                draw.operands().into_iter().try_for_each(|operand| self.ignores(operand))
            }
        })
    }

    fn is_outside(&self, slots: &Range<Slot>) -> Option<()> {
        (!slots.contains(&self.slot)).then_some(())
    }

    fn ignores(&mut self, expr: &Expr) -> Option<()> {
        (self.slope(expr)? == 0).then_some(())
    }

    /// How the expression grows with the counter within one class, if it does so evenly.
    fn slope(&mut self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Constant(_) => Some(0),
            Expr::Slot(slot) => Some((*slot == self.slot).into()),
            Expr::Element(element) => self.is_outside(&element.slots).and(self.ignores(&element.index)).map(|()| 0),
            Expr::Table(_, index, _) => self.ignores(index).map(|()| 0),
            Expr::If(parts) => parts.iter().try_for_each(|part| self.ignores(part)).map(|()| 0),
            Expr::Binary(operator, operands, _) => {
                let [a, b] = &**operands;
                match (operator, self.slope(a)?, self.slope(b)?) {
                    (_, 0, 0) => Some(0),
                    (Operator::Add, x, y) => Some(x + y),
                    (Operator::Subtract, x, y) => Some(x - y),
                    (Operator::Multiply, x, 0) => x.checked_mul(constant(b)?),
                    (Operator::Multiply, 0, y) => y.checked_mul(constant(a)?),
                    (Operator::Remainder, _, 0) => {
                        let divisor = constant(b).filter(|&divisor| divisor != 0)?.abs();
                        self.period *= if self.period % divisor == 0 { 1 } else { divisor };
                        Some(0)
                    }
                    (Operator::Less | Operator::LessOrEqual | Operator::Equal, ..) if self.slot == TURNS => {
                        let other = [(a, b), (b, a)].into_iter().find(|(side, _)| **side == Expr::Slot(TURNS))?.1;
                        self.horizon = self.horizon.max(Some(constant(other)?));
                        Some(0)
                    }
                    _ => None,
                }
            }
        }
    }
}
