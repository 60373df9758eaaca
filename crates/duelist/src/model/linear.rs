//! A formula as a linear sum of the variables.

use std::collections::BTreeMap;

use super::Rules;
use super::code::{Expr, Formula, Operator, Slot, Statement};
use crate::base::integer::Int;

#[derive(Default)]
pub(crate) struct Linear {
    /// None is zero.
    pub(crate) factors: BTreeMap<Slot, Int>,
    pub(crate) constant: Int,
}

impl Formula {
    /// `None` if it does more than add up multiples.
    pub(crate) fn linear(&self) -> Option<Linear> {
        let mut sum = Linear::default();
        sum.add(&self.value, &Int::ONE)?;
        for statement in self.prelude.iter().rev() {
            let Statement::Set(local, value, _) = statement else { return None };
            let factor = sum.factors.remove(local).unwrap_or_default();
            sum.add(value, &factor)?;
        }
        sum.factors.retain(|_, factor| !factor.is_zero());
        Some(sum)
    }

    /// For a comparison of linear sums, its left side less its right, and its operator.
    pub(crate) fn compared(&self) -> Option<(Linear, Operator)> {
        let Expr::Binary(operator @ (Operator::Less | Operator::LessOrEqual | Operator::Equal), sides, _) = &self.value
        else {
            return None;
        };
        let value = sides[0].clone().with(Operator::Subtract, sides[1].clone());
        Some((Formula { value, prelude: self.prelude.clone(), span: self.span }.linear()?, *operator))
    }
}

impl Rules {
    /// The goal's numerator as a cost, and its denominator, if that is a constant.
    pub(crate) fn linear_score(&self) -> Option<(Linear, &Int)> {
        let (mut score, Expr::Constant(denominator)) = (self.goal.numerator.linear()?, &self.goal.denominator) else {
            return None;
        };
        score
            .factors
            .values_mut()
            .chain([&mut score.constant])
            .for_each(|it| *it = self.goal.objective.cost(it.clone()));
        Some((score, denominator))
    }
}

impl Linear {
    pub(crate) fn at(&self, state: &[i128]) -> Int {
        self.factors.iter().fold(self.constant.clone(), |sum, (&slot, factor)| sum + factor * Int::from(state[slot]))
    }

    fn add(&mut self, expr: &Expr, times: &Int) -> Option<()> {
        match (expr, expr.inner()) {
            (Expr::Constant(value), _) => self.constant += value * times,
            (Expr::Slot(slot), _) => *self.factors.entry(*slot).or_default() += times.clone(),
            (Expr::Binary(Operator::Add, ..), [a, b]) => self.add(a, times).and_then(|()| self.add(b, times))?,
            (Expr::Binary(Operator::Subtract, ..), [a, b]) => self.add(a, times).and_then(|()| self.add(b, &-times))?,
            (Expr::Binary(Operator::Multiply, ..), [a, Expr::Constant(factor)]) => self.add(a, &(factor * times))?,
            _ => return None,
        }
        Some(())
    }
}
