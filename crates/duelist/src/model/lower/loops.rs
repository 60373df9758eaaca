//! `for` and `break`. A short loop is written out, and a long one is kept as a loop if its body allows.

use std::mem;
use std::rc::Rc;

use super::lowerer::{Lowerer, Reach};
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{List, Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{Block, Expr, ExprKind, Iteration, Name};
use crate::model::code::Statement;

/// The most of the user's statements that may run between two choices.
const MOST_STEPS: u64 = 10_000_000;
const LONGEST_UNROLLED: u64 = 256;
/// Counts the loops and the family around a loop too.
const MOST_COPIES: u64 = 4096;

/// What an index runs over.
pub(super) enum Values {
    /// The first, and how many there are, or `u64::MAX` if more.
    Range(Int, u64),
    Entries(Rc<List>),
}

impl Values {
    pub(super) fn count(&self) -> u64 {
        match self {
            Values::Range(_, count) => *count,
            Values::Entries(list) => list.entries.len() as u64,
        }
    }

    pub(super) fn at(&self, offset: u64) -> Value {
        match self {
            Values::Range(first, _) => Value::One(Scalar::whole(Term::constant(first + offset as i64))),
            Values::Entries(list) => list.entries[offset as usize].clone(),
        }
    }

    /// A value to check types with, even if there are none.
    pub(super) fn example(&self) -> Option<Value> {
        (matches!(self, Values::Range(..)) || self.count() > 0).then(|| self.at(0))
    }
}

impl<'f> Lowerer<'f> {
    pub(super) fn for_loop(&mut self, Iteration { index, over }: &'f Iteration, body: &'f Block) -> Checked<()> {
        let (span, mut values) = (over.span, self.values(over)?);
        if let Values::Entries(list) = &mut values
            && let Value::List(copy) = self.snapshot(Value::List(list.clone()), span)?
        {
            *list = copy;
        }
        let count = values.count();
        if count == 0 || self.reach() == Reach::Never {
            values.example().map(|first| self.unreached(|lowerer| lowerer.round_of(index, first, body)));
            return Ok(());
        }
        self.expect_few_steps(self.flow.steps.saturating_add(count), span)?;
        let outer = self.flow.clone();
        self.flow.guard = if outer.has_break { self.reach() } else { outer.guard };
        self.flow.has_break = false;
        self.flow.loop_depth += 1;
        let is_long = count > LONGEST_UNROLLED || count > 1 && count * outer.copies as u64 > MOST_COPIES;
        let first = if let Values::Range(first, _) = &values { Some(first) } else { None };
        let mut result = match first.filter(|_| is_long).map(|first| self.repeat(index, first, count, body)) {
            Some(Ok(())) => Ok(()),
            // The loop around this one is written out instead, which may be all that this one needs.
            Some(Err(stop)) if self.report.is_trial => {
                self.report.error_count += 1;
                Err(stop)
            }
            _ => self.unroll(index, &values, body, span),
        };
        if self.flow.has_break {
            result = Ok(());
        }
        let flow = &mut self.flow;
        (flow.guard, flow.has_break, flow.loop_depth, flow.copies) =
            (outer.guard, outer.has_break, outer.loop_depth, outer.copies);
        self.expect_few_steps(self.flow.steps, span).and(result)
    }

    pub(super) fn values(&mut self, over: &Expr) -> Checked<Values> {
        let ExprKind::Range(range) = &over.kind else {
            return match self.expr(over)? {
                Value::List(list) => Ok(Values::Entries(list)),
                other => {
                    let message = format!("expected a range, a list or an enum, found {}", self.noun(&other.of_type()));
                    Err(self.refuse(over.span, message, Some("write `1..n`, which includes both ends".into())))
                }
            };
        };
        let first = self.constant_whole(&range.first, "an end of this range")?;
        let last = self.constant_whole(&range.last, "an end of this range")?;
        let count = (last - &first + 1).max(Int::ZERO);
        Ok(Values::Range(first, count.to_i64().map_or(u64::MAX, i64::unsigned_abs)))
    }

    pub(super) fn expect_few_steps(&mut self, steps: u64, span: Span) -> Checked<()> {
        if steps <= MOST_STEPS {
            return Ok(());
        }
        let message = "more than 10 million statements can run between two choices";
        Err(self.give_up(span, message.into(), "every round of a loop counts, even if a `break` may cut it short"))
    }

    pub(super) fn leave_loop(&mut self, span: Span) -> Checked<()> {
        if let Some(together) = self.flow.together.clone().filter(|it| it.loop_depth == self.flow.loop_depth) {
            self.check_endings(together.changed, span);
        }
        self.flow.has_break = true;
        self.emit(Statement::Break);
        Err(Stop::Left)
    }

    fn round_of(&mut self, index: &Name, value: Value, body: &'f Block) -> Checked<()> {
        self.with_local(index, value, |lowerer| lowerer.block(body))
    }

    fn unroll(&mut self, index: &Name, values: &Values, body: &'f Block, span: Span) -> Checked<()> {
        let count = values.count();
        self.flow.copies = (self.flow.copies as u64 * count).min(MOST_COPIES) as usize;
        let (errors, ender) = (self.report.error_count, self.flow.ender);
        let (mut code, result) = self.apart(|lowerer| {
            for offset in 0..count {
                lowerer.spend(1, span)?;
                // That one round can end the fight before the next is no surprise, and earns no warning.
                let earlier = mem::replace(&mut lowerer.flow.ender, ender);
                let result = lowerer.round_of(index, values.at(offset), body);
                lowerer.flow.ender = earlier.or(lowerer.flow.ender);
                result?;
                if lowerer.report.error_count > errors {
                    return Err(Stop::Refused);
                }
            }
            Ok(())
        });
        if self.flow.has_break {
            self.emit(Statement::Block(code));
        } else {
            self.code.append(&mut code);
        }
        result
    }

    /// Compiles the body once, unless it needs its index to be a constant.
    fn repeat(&mut self, index: &'f Name, first: &Int, count: u64, body: &'f Block) -> Checked<()> {
        let (first, last) = first.to_i64().zip((first + (count as i64 - 1)).to_i64()).ok_or(Stop::Refused)?;
        let before = (self.flow.clone(), self.code_size, self.slot_count, self.report.error_count);
        let was_trial = mem::replace(&mut self.report.is_trial, true);
        let slot = self.new_local();
        self.flow.steps = 0;
        self.flow.repeats += 1;
        let value = Value::One(Scalar::whole(Term::slot(slot)));
        let (body, _) = self.apart(|lowerer| lowerer.round_of(index, value, body));
        self.flow.repeats -= 1;
        self.report.is_trial = was_trial;
        if self.report.error_count > before.3 {
            if !was_trial {
                (self.flow, self.code_size, self.slot_count, self.report.error_count) = before;
            }
            return Err(Stop::Refused);
        }
        self.flow.steps = before.0.steps.saturating_add(self.flow.steps.max(1).saturating_mul(count));
        self.emit(Statement::Repeat { slot, first, last, body });
        Ok(())
    }
}
