//! The limits on one compilation: the language's own, and the user's on time and memory.

use std::cell::Cell;
use std::rc::Rc;

use super::lowerer::Lowerer;
use super::report::{Checked, Stop};
use super::value::Value;
use crate::base::budget;
use crate::base::source::Span;

/// Steps of compiling, with every `def`, rule, loop and family written out.
const MOST_WORK: usize = 12_000_000;
/// Operations in the compiled code.
const MOST_CODE: usize = 3_000_000;
/// Levels of expressions and blocks, counted through every `def` and rule. It bounds everyone's stack.
const DEEPEST: usize = 400;
/// Levels of lists and records.
const DEEPEST_VALUE: usize = 16;
pub(super) const LONGEST_LIST: usize = 100_000;

/// The steps between two looks at the clock. A small fight never looks, and so is compiled under any limit.
pub(super) const WORK_PER_CHECK: usize = 1 << 16;
/// An operation takes a node of an expression or a statement, and its share of the room that vectors grow into.
const BYTES_PER_OPERATION: usize = 64;

/// Counts the bytes of the lists and records that exist.
#[derive(Clone, Debug, Default)]
pub(super) struct Meter(Rc<Cell<usize>>);

/// Bytes that count for as long as this lives.
#[derive(Debug)]
pub(super) struct Held(Meter, usize);

impl Meter {
    pub(super) fn hold(&self, bytes: usize) -> Held {
        self.add(bytes);
        Held(self.clone(), bytes)
    }

    /// Counts bytes that outlive the compilation.
    pub(super) fn add(&self, bytes: usize) {
        self.0.set(self.0.get().saturating_add(bytes));
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.0.set(self.0.0.get().saturating_sub(self.1));
    }
}

impl Lowerer<'_> {
    pub(super) fn spend(&mut self, work: usize, span: Span) -> Checked<()> {
        self.work += work;
        if self.report.has_given_up {
            Err(Stop::Refused)
        } else if self.depth > DEEPEST {
            let message = format!("this is nested more than {DEEPEST} deep once each `def` and rule is written out");
            Err(self.give_up(span, message, "name some of the steps with `let`, or shorten the chain of uses"))
        } else if self.work > MOST_WORK || self.code_size > MOST_CODE {
            let message = "the fight is too large once each `def`, rule, loop and family is written out";
            let help = "the limit is 3 million operations; use `let` to compute a value once";
            Err(self.give_up(span, message.into(), help))
        } else {
            self.keep_to_budget(work, span)
        }
    }

    /// For work that takes time, but does not count towards the language's limit.
    pub(super) fn keep_to_budget(&mut self, work: usize, span: Span) -> Checked<()> {
        self.unchecked_work = self.unchecked_work.saturating_add(work);
        if self.unchecked_work < WORK_PER_CHECK {
            return Ok(());
        }
        self.unchecked_work = 0;
        // The other half is for the copies made between two checks, and for the program itself.
        let bytes = self.meter.0.get().saturating_add(self.code_size.saturating_mul(BYTES_PER_OPERATION));
        let stop = if bytes > self.budget.memory_limit / 2 { Err(budget::Stop::Memory) } else { self.budget.check() };
        stop.map_err(|stop| {
            let (message, help) = interruption(stop);
            self.give_up(span, message.into(), help)
        })
    }

    /// Passes a new list or record, unless it is too large.
    pub(super) fn admit(&mut self, value: Value, span: Span) -> Checked<Value> {
        if value.depth() > DEEPEST_VALUE {
            Err(self.refuse(span, format!("lists and records are nested at most {DEEPEST_VALUE} deep"), None))
        } else if value.size() > LONGEST_LIST {
            let message = format!("a list or record has at most 100,000 entries in all, not {}", value.size());
            Err(self.refuse_value(span, message, None))
        } else {
            self.keep_to_budget(value.size(), span).map(|()| value)
        }
    }
}

/// The message and the help for a limit of the user's that ends a compilation.
pub(super) fn interruption(stop: budget::Stop) -> (&'static str, &'static str) {
    match stop {
        budget::Stop::Memory => (
            "the fight does not fit the memory limit once this is written out",
            "raise the limit, or shorten the fight's lists, loops and families",
        ),
        budget::Stop::Cancelled => ("it was interrupted while this was compiled", "nothing is wrong with the fight"),
        budget::Stop::Time | budget::Stop::Work => (
            "the time limit was reached while this was compiled",
            "raise the limit, or shorten the fight's lists, loops and families",
        ),
    }
}
