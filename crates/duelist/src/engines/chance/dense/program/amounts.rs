//! Finds *amounts*: runs of steps that draw, and only set locals or add to variables that they do not otherwise read.
//!
//! A damage formula is one, and so is a loop that counts hits. Its distribution depends on a few inputs, so it is
//! computed once for each setting of them.

use std::collections::BTreeSet;

use crate::analysis::dataflow::instruction::{Instruction, draws, hazard, walk};
use crate::base::source::Span;
use crate::model::code::{Expr, Operator, Slot};

/// Equal inputs are looked for among so many.
const MOST_SHARED: usize = 256;
const LONGEST_LIST: usize = 128;

pub(super) struct Amount {
    /// Computes, into new locals, the parts of the body that do not depend on its draws.
    pub(super) prelude: Vec<Instruction>,
    pub(super) body: Vec<Instruction>,
    /// All that it writes, if it fills a list, as a pool's counts of each face do.
    pub(super) results: Vec<Slot>,
}

#[derive(Clone, Default)]
struct Effects {
    /// Other than to add to them.
    read: BTreeSet<Slot>,
    locals: BTreeSet<Slot>,
    added: BTreeSet<Slot>,
}

/// Takes an amount from the back of `steps`, which are in reverse order. Slots below `variables` are the state's, and
/// new locals come from `slot_count`.
pub(super) fn take(steps: &mut Vec<Instruction>, variables: usize, slot_count: &mut usize) -> Option<Amount> {
    steps.last().filter(|step| draws(std::slice::from_ref(step)))?;
    let (mut all, mut taken, mut length) = (Effects::default(), Effects::default(), 0);
    for (position, step) in steps.iter().rev().enumerate() {
        let Some(own) = Effects::of(step, variables).filter(|own| all.admits(own)) else { break };
        let is_derived = || {
            let is_known = |slot| taken.read.contains(slot) || taken.locals.contains(slot);
            position == length && own.added.is_subset(&taken.added) && own.read.iter().all(is_known)
        };
        let belongs = draws(std::slice::from_ref(step)) || is_derived();
        all.extend(own);
        if belongs {
            length = position + 1;
            taken.clone_from(&all);
        }
    }
    let mut body: Vec<_> = steps.drain(steps.len() - length..).rev().collect();
    if body.is_empty() {
        return None;
    }
    if let Some(next) = steps.last_mut() {
        operands(next).into_iter().for_each(|operand| taken.lift_result(operand, &mut body, slot_count));
    }
    let mut prelude = Vec::new();
    taken.lift_inputs(&mut body, &mut prelude, slot_count);
    let mut fills_list = false;
    walk(&body, &mut |step| fills_list |= (3..=LONGEST_LIST).contains(&step.written().len()));
    let results = taken.locals.union(&taken.added).copied().filter(|_| fills_list).collect();
    Some(Amount { prelude, body, results })
}

impl Effects {
    /// `None` if the step cannot be part of an amount.
    fn of(step: &Instruction, variables: usize) -> Option<Effects> {
        let (mut effects, mut is_quiet) = (Effects::default(), !breaks_out(step));
        walk(std::slice::from_ref(step), &mut |step| {
            let (written, mut operands) = (step.written(), step.operands());
            if written.is_empty() || written.start >= variables {
                is_quiet &= !matches!(step, Instruction::Check(_));
                effects.locals.extend(written);
            } else if let Some(addend) = addend(step) {
                operands.pop();
                operands.push(addend);
                effects.added.extend(written);
            } else {
                is_quiet = false;
            }
            operands.into_iter().for_each(|operand| operand.visit_reads(&mut |slots| effects.read.extend(slots)));
        });
        (is_quiet && effects.read.is_disjoint(&effects.added)).then_some(effects)
    }

    /// Sums for different variables are kept apart, since their outcomes would multiply.
    fn admits(&self, next: &Effects) -> bool {
        let is_same_sum = self.added.is_empty() || next.added.is_empty() || self.added == next.added;
        is_same_sum && self.added.is_disjoint(&next.read) && self.read.is_disjoint(&next.added)
    }

    fn extend(&mut self, next: Effects) {
        self.read.extend(next.read);
        self.locals.extend(next.locals);
        self.added.extend(next.added);
    }

    /// Moves into the body what the next step computes from its results alone, such as the test of a roll.
    fn lift_result(&mut self, expr: &mut Expr, body: &mut Vec<Instruction>, slot_count: &mut usize) {
        let is_known = |slot| self.read.contains(&slot) || self.locals.contains(&slot);
        if expr.inner().is_empty() || !reads_any(expr, |slot| self.locals.contains(&slot)) {
        } else if reads_any(expr, |slot| !is_known(slot)) || hazard(expr).is_some() {
            inner(expr).iter_mut().for_each(|part| self.lift_result(part, body, slot_count));
        } else {
            self.locals.insert(*slot_count);
            body.push(into_local(expr, slot_count));
        }
    }

    fn lift_inputs(&self, steps: &mut [Instruction], prelude: &mut Vec<Instruction>, slot_count: &mut usize) {
        for step in steps {
            operands(step).into_iter().for_each(|operand| self.lift_input(operand, prelude, slot_count));
            match step {
                Instruction::If(_, then, otherwise) => {
                    [then, otherwise].into_iter().for_each(|body| self.lift_inputs(body, prelude, slot_count));
                }
                Instruction::Block(body) | Instruction::Repeat { body, .. } => {
                    self.lift_inputs(body, prelude, slot_count)
                }
                _ => {}
            }
        }
    }

    fn lift_input(&self, expr: &mut Expr, prelude: &mut Vec<Instruction>, slot_count: &mut usize) {
        let is_written = |slot| self.locals.contains(&slot) || self.added.contains(&slot);
        let known = prelude.iter().take(MOST_SHARED).find_map(|step| match step {
            Instruction::Set(local, value, _) if value == expr => Some(*local),
            _ => None,
        });
        if let Some(local) = known {
            *expr = Expr::Slot(local);
        } else if expr.inner().is_empty() || reads_any(expr, is_written) || hazard(expr).is_some() {
            inner(expr).iter_mut().for_each(|part| self.lift_input(part, prelude, slot_count));
        } else {
            prelude.push(into_local(expr, slot_count));
        }
    }
}

/// What an assignment of the form `x = x + y` or `x = x - y` has for `y`.
fn addend(step: &Instruction) -> Option<&Expr> {
    let Expr::Binary(Operator::Add | Operator::Subtract, operands, _) = step.operands().pop()? else { return None };
    let is_own = match (step, &operands[0]) {
        (Instruction::Set(slot, ..), Expr::Slot(read)) => slot == read,
        (Instruction::SetElement(entry, _), Expr::Element(read)) => {
            entry.slots == read.slots && entry.index == read.index
        }
        _ => false,
    };
    is_own.then_some(&operands[1])
}

pub(super) fn breaks_out(step: &Instruction) -> bool {
    match step {
        Instruction::Break => true,
        Instruction::If(_, then, otherwise) => then.iter().chain(otherwise).any(breaks_out),
        _ => false,
    }
}

fn reads_any(expr: &Expr, is_wanted: impl Fn(Slot) -> bool) -> bool {
    let mut found = false;
    expr.visit_reads(&mut |mut slots| found |= slots.any(&is_wanted));
    found
}

fn into_local(expr: &mut Expr, slot_count: &mut usize) -> Instruction {
    *slot_count += 1;
    Instruction::Set(*slot_count - 1, std::mem::replace(expr, Expr::Slot(*slot_count - 1)), Span::default())
}

/// Those of a draw are left out: they are its inputs as they stand.
fn operands(step: &mut Instruction) -> Vec<&mut Expr> {
    match step {
        Instruction::Set(_, expr, _) | Instruction::If(expr, ..) => vec![expr],
        Instruction::SetElement(element, value) => vec![&mut element.index, value],
        _ => Vec::new(),
    }
}

fn inner(expr: &mut Expr) -> &mut [Expr] {
    match expr {
        Expr::Constant(_) | Expr::Slot(_) => &mut [],
        Expr::Element(element) => std::slice::from_mut(&mut element.index),
        Expr::Table(_, index, _) => std::slice::from_mut(index),
        Expr::Binary(_, operands, _) => &mut operands[..],
        Expr::If(parts) => &mut parts[..],
    }
}
