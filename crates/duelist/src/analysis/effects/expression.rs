//! Evaluates an expression on intervals, and narrows the store to where it has a wanted value.

use std::ops::Range;

use super::run::Run;
use super::store::Value;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::code::{Expr, Operator, Slot, TURNS};

fn at_most(high: Option<Int>) -> Interval {
    Interval { low: None, high }
}

fn at_least(low: Option<Int>) -> Interval {
    Interval { low, high: None }
}

fn truth(verdict: Option<bool>) -> Interval {
    Interval { low: Some(verdict.unwrap_or(false).into()), high: Some(verdict.unwrap_or(true).into()) }
}

/// Covers the operator's result on any members. It is exact for single numbers.
pub(crate) fn combine(operator: Operator, a: &Interval, b: &Interval) -> Interval {
    match operator {
        Operator::Add => a.plus(b),
        Operator::Subtract => a.minus(b),
        Operator::Multiply => a.times(b),
        Operator::Divide if b.is_at_most(-1) => a.negated().over(&b.negated()),
        Operator::Divide => a.over(b),
        Operator::Remainder => match (a.as_point(), b.as_point()) {
            (Some(value), Some(divisor)) if !divisor.is_zero() => Interval::point(value.div_mod(divisor).1),
            (_, Some(divisor)) if divisor.is_positive() => Interval { low: Some(Int::ZERO), high: Some(divisor - 1) },
            _ => Interval::ALL,
        },
        Operator::Min => Interval { low: a.hull(b).low, high: a.meet(b).high },
        Operator::Max => Interval { low: a.meet(b).low, high: a.hull(b).high },
        Operator::Less => truth(a.minus(b).verdict().map(|holds| !holds)),
        Operator::LessOrEqual => truth(b.minus(a).verdict()),
        Operator::Equal if a.meet(b).is_empty() => truth(Some(false)),
        Operator::Equal => truth(a.as_point().and(b.as_point()).map(|_| true)),
    }
}

impl Run<'_> {
    /// `target` is the variable that is being assigned, from which a constant is then measured.
    pub(super) fn value(&mut self, expr: &Expr, target: Option<Slot>) -> Value {
        if !self.spend(1) {
            return Value::default();
        }
        match expr {
            Expr::Constant(value) => Interval::point(value.clone()).into(),
            Expr::Slot(slot) => self.store.get(*slot).clone(),
            Expr::Element(element) => {
                let slots = self.among(&element.index, element.slots.clone());
                slots.map(|slot| self.store.get(slot).clone()).reduce(|a, b| a.hull(&b)).unwrap_or_default()
            }
            Expr::Table(entries, index, _) => {
                let entries = &entries[self.among(index, 0..entries.len())];
                Interval { low: entries.iter().min().cloned(), high: entries.iter().max().cloned() }.into()
            }
            Expr::Binary(operator, operands, _) => {
                let (a, b) = (self.value(&operands[0], target), self.value(&operands[1], target));
                self.apply(*operator, a, b, target)
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                // Narrowing by a compound condition at every level would take exponential time.
                let compound = matches!(condition, Expr::If(_)).then(|| self.range(condition));
                let sides = [(true, then), (false, otherwise)].map(|(side, branch)| {
                    let mark = self.store.mark();
                    let is_taken = match &compound {
                        Some(range) if side => range.as_point() != Some(&Int::ZERO),
                        Some(range) => range.contains(&Int::ZERO),
                        None => self.assume(condition, side),
                    };
                    let mut value = is_taken.then(|| self.value(branch, target));
                    if let Some(slot) = target {
                        value = value.map(|value| self.store.measured_from(slot, value));
                    }
                    self.store.undo(mark);
                    value
                });
                sides.into_iter().flatten().reduce(|a, b| a.hull(&b)).unwrap_or_default()
            }
        }
    }

    fn range(&mut self, expr: &Expr) -> Interval {
        self.value(expr, None).range
    }

    /// The positions that an index from 1 may name. One outside the list is a mistake, and so a dead end.
    pub(super) fn among(&mut self, index: &Expr, all: Range<usize>) -> Range<usize> {
        let (Interval { low, high }, length) = (self.range(index), Int::Small(all.len() as i64));
        let clamped = |end: Int| all.start + end.clamp(Int::ZERO, length.clone()).to_i64().unwrap_or(0) as usize;
        let start = low.map_or(all.start, |low| clamped(low - 1));
        let positions = start..high.map_or(all.end, clamped).max(start);
        self.spend(positions.len() / 4);
        positions
    }

    fn apply(&self, operator: Operator, mut a: Value, mut b: Value, target: Option<Slot>) -> Value {
        let base = |value: &Value| value.offset.as_ref().map(|offset| offset.0);
        let prefers_second = base(&a).is_none() || target.is_some() && base(&b) == target && base(&a) != target;
        if prefers_second && matches!(operator, Operator::Add | Operator::Min | Operator::Max) {
            std::mem::swap(&mut a, &mut b);
        }
        if let (Operator::Remainder, Some((TURNS, offset)), Some(divisor)) = (operator, &a.offset, b.range.as_point())
            && let Some(offset) = offset.as_point()
            && divisor.is_positive()
            && Int::Small(self.period).div_mod(divisor).1.is_zero()
        {
            a.range = Interval::point(offset + self.residue);
        }
        let range = combine(operator, &a.range, &b.range);
        let offset = a.offset.and_then(|(slot, own)| match operator {
            Operator::Add | Operator::Subtract => Some((slot, combine(operator, &own, &b.range))),
            Operator::Min | Operator::Max => {
                Some((slot, combine(operator, &own, &self.store.measured_from(slot, b).offset?.1)))
            }
            _ => None,
        });
        Value { range, offset }
    }

    /// Whether the condition may come out so. If not, the store is left in no useful state.
    pub(super) fn assume(&mut self, condition: &Expr, holds: bool) -> bool {
        let range = self.range(condition);
        match holds {
            true if !range.is_at_least(0) => true,
            true => self.narrow(condition, &range, &at_least(Some(Int::ONE))),
            false => self.narrow(condition, &range, &Interval::point(Int::ZERO)),
        }
    }

    /// As [`assume`](Self::assume), for any value in `wanted`.
    pub(super) fn confine(&mut self, expr: &Expr, wanted: &Interval) -> bool {
        let range = self.range(expr);
        self.narrow(expr, &range, wanted)
    }

    fn narrow(&mut self, expr: &Expr, range: &Interval, wanted: &Interval) -> bool {
        let wanted = range.meet(wanted);
        if wanted.is_empty() || wanted == *range || self.is_spent() {
            return !wanted.is_empty();
        }
        let slots = match expr {
            Expr::Slot(slot) => *slot..slot + 1,
            Expr::Element(element) => self.among(&element.index, element.slots.clone()),
            Expr::Binary(operator, operands, _) => return self.narrow_operands(*operator, operands, &wanted),
            Expr::If(parts) => {
                return self.either(|run, side| {
                    let branch = &parts[if side { 1 } else { 2 }];
                    let is_possible = !run.range(branch).meet(&wanted).is_empty();
                    is_possible && run.assume(&parts[0], side) && run.confine(branch, &wanted)
                });
            }
            Expr::Constant(_) | Expr::Table(..) => return true,
        };
        if slots.len() != 1 {
            return true;
        }
        // Narrowing another operand may have changed it since `range` was taken.
        let mut value = self.store.get(slots.start).clone();
        value.range = value.range.meet(&wanted);
        let is_possible = !value.range.is_empty();
        self.store.set(slots.start, value);
        is_possible
    }

    fn narrow_operands(&mut self, operator: Operator, [a, b]: &[Expr; 2], wanted: &Interval) -> bool {
        let (first, second) = (self.range(a), self.range(b));
        let holds = wanted.is_at_least(1);
        let by_difference = |it: Interval| [it.plus(&second), first.minus(&it)];
        let [for_first, for_second] = match operator {
            Operator::Add => [wanted.minus(&second), wanted.minus(&first)],
            Operator::Subtract => by_difference(wanted.clone()),
            Operator::Less | Operator::LessOrEqual => {
                let last = Int::Small(if operator == Operator::Less { -1 } else { 0 });
                by_difference(if holds { at_most(Some(last)) } else { at_least(Some(last + 1)) })
            }
            Operator::Equal if holds => [second.clone(), first.clone()],
            Operator::Equal => [(&first, &second), (&second, &first)].map(|(own, other)| match other.as_point() {
                Some(value) if own.low.as_ref() == Some(value) => at_least(Some(value + 1)),
                Some(value) if own.high.as_ref() == Some(value) => at_most(Some(value - 1)),
                _ => Interval::ALL,
            }),
            Operator::Min | Operator::Max => [&second, &first].map(|other| match operator {
                _ if other.meet(wanted).is_empty() => wanted.clone(),
                Operator::Min => at_least(wanted.low.clone()),
                _ => at_most(wanted.high.clone()),
            }),
            Operator::Multiply => match second.as_point().filter(|factor| factor.is_positive()) {
                Some(factor) => [wanted.whole_quotients(factor), Interval::ALL],
                None => return true,
            },
            Operator::Divide | Operator::Remainder => return true,
        };
        self.narrow(a, &first, &for_first) && self.narrow(b, &second, &for_second)
    }
}
