//! `for` and `break`. A short loop is written out, and a long one is kept as a loop if its body allows.

use std::mem;

use super::lowerer::{Lowerer, Reach};
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{Block, Name, Range};
use crate::model::code::Statement;

/// The most of the user's statements that may run between two choices.
const MOST_STEPS: u64 = 10_000_000;
const LONGEST_UNROLLED: u64 = 256;
/// Counts the loops and the family around a loop too.
const MOST_COPIES: u64 = 4096;

impl<'f> Lowerer<'f> {
    pub(super) fn for_loop(&mut self, index: &'f Name, range: &Range, body: &'f Block) -> Checked<()> {
        let span = Span { end: range.last.span.end, ..range.first.span };
        let (first, count) = self.range(range)?;
        if count == 0 || self.reach() == Reach::Never {
            self.unreached(|lowerer| lowerer.round_of(index, Term::constant(first), body));
            return Ok(());
        }
        self.expect_few_steps(self.flow.steps.saturating_add(count), span)?;
        let outer = self.flow.clone();
        self.flow.guard = if outer.has_break { self.reach() } else { outer.guard };
        self.flow.has_break = false;
        self.flow.loop_depth += 1;
        let is_long = count > LONGEST_UNROLLED || count > 1 && count * outer.copies as u64 > MOST_COPIES;
        let mut result = match is_long.then(|| self.repeat(index, &first, count, body)) {
            Some(Ok(())) => Ok(()),
            // The loop around this one is written out instead, which may be all that this one needs.
            Some(Err(stop)) if self.report.is_trial => {
                self.report.error_count += 1;
                Err(stop)
            }
            _ => self.unroll(index, &first, count, body, span),
        };
        if self.flow.has_break {
            result = Ok(());
        }
        let flow = &mut self.flow;
        (flow.guard, flow.has_break, flow.loop_depth, flow.copies) =
            (outer.guard, outer.has_break, outer.loop_depth, outer.copies);
        self.expect_few_steps(self.flow.steps, span).and(result)
    }

    /// A constant range's first value, and how many values it has, or `u64::MAX` if more.
    pub(super) fn range(&mut self, range: &Range) -> Checked<(Int, u64)> {
        let first = self.constant_whole(&range.first, "an end of this range")?;
        let last = self.constant_whole(&range.last, "an end of this range")?;
        let count = (last - &first + 1).max(Int::ZERO);
        Ok((first, count.to_i64().map_or(u64::MAX, i64::unsigned_abs)))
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

    fn round_of(&mut self, index: &'f Name, value: Term, body: &'f Block) -> Checked<()> {
        self.scope.locals.insert(&index.text, Some(Value::One(Scalar::whole(value))));
        let result = self.block(body);
        self.scope.locals.remove(index.text.as_str());
        result
    }

    fn unroll(&mut self, index: &'f Name, first: &Int, count: u64, body: &'f Block, span: Span) -> Checked<()> {
        self.flow.copies = (self.flow.copies as u64 * count).min(MOST_COPIES) as usize;
        let (errors, ender) = (self.report.error_count, self.flow.ender);
        let (mut code, result) = self.apart(|lowerer| {
            for offset in 0..count {
                lowerer.spend(1, span)?;
                // That one round can end the fight before the next is no surprise, and earns no warning.
                let earlier = mem::replace(&mut lowerer.flow.ender, ender);
                let result = lowerer.round_of(index, Term::constant(first + offset as i64), body);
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
        let (body, _) = self.apart(|lowerer| lowerer.round_of(index, Term::slot(slot), body));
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
