//! Which variables a piece of the rules touches, and which of them it only adds to.

use std::ops::Range;

use super::code::{Expr, Operator, Slot};
use super::{Action, Rules};

/// Runs of slots, locals included, in no order.
#[derive(Default)]
pub(crate) struct Footprint {
    /// A variable that is only added to is not read.
    pub(crate) reads: Vec<Range<Slot>>,
    pub(crate) writes: Vec<Range<Slot>>,
}

impl Footprint {
    /// Takes in an expression, with the slots that may be assigned its value.
    pub(crate) fn add(&mut self, expr: &Expr, target: Option<Range<Slot>>) {
        let mut reads = Vec::new();
        expr.visit_reads(&mut |slots| reads.push(slots));
        match target.clone() {
            Some(slots) if slots.len() == 1 && expr.is_shift_of(slots.start) => reads.retain(|read| *read != slots),
            // What replaces a variable counts as reading it, since what was added before is lost.
            Some(slots) => reads.push(slots),
            None => {}
        }
        self.reads.extend(reads);
        self.writes.extend(target);
    }

    pub(crate) fn reads(&self, slot: Slot) -> bool {
        self.reads.iter().any(|slots| slots.contains(&slot))
    }

    /// Those that it reads or writes, ascending.
    pub(crate) fn variables(&self, rules: &Rules) -> Vec<Slot> {
        let mut runs: Vec<_> = self.reads.iter().chain(&self.writes).map(|slots| (slots.start, slots.end)).collect();
        runs.sort_unstable();
        let mut slots: Vec<Slot> = Vec::new();
        for (start, end) in runs {
            slots.extend(slots.last().map_or(start, |last| start.max(last + 1))..end.min(rules.variables.len()));
        }
        slots
    }
}

impl Expr {
    fn reads(&self, slot: Slot) -> bool {
        let mut is_read = false;
        self.visit_reads(&mut |slots| is_read |= slots.contains(&slot));
        is_read
    }

    /// Whether it is the variable plus something that does not depend on it.
    pub(crate) fn is_shift_of(&self, slot: Slot) -> bool {
        match (self, self.inner()) {
            (Expr::Slot(read), _) => *read == slot,
            (Expr::Binary(Operator::Add, ..), [a, b]) if !a.reads(slot) => b.is_shift_of(slot),
            (Expr::Binary(Operator::Add | Operator::Subtract, ..), [a, b]) => !b.reads(slot) && a.is_shift_of(slot),
            (Expr::If(_), [test, a, b]) => !test.reads(slot) && a.is_shift_of(slot) && b.is_shift_of(slot),
            _ => false,
        }
    }
}

impl Action {
    pub(crate) fn footprint(&self) -> Footprint {
        let mut footprint = Footprint::default();
        let mut add = |expr, target| footprint.add(expr, target);
        self.requirements.iter().for_each(|requirement| requirement.holds.visit_expressions(&mut add));
        self.body.iter().for_each(|statement| statement.visit_expressions(&mut add));
        footprint
    }
}

impl Rules {
    /// Every expression of the blocks and the [`formulas`](Self::formulas), at any depth.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let mut open = Vec::new();
        self.statements().for_each(|statement| statement.visit_expressions(&mut |expr, _| open.push(expr)));
        self.formulas().for_each(|formula| formula.visit_expressions(&mut |expr, _| open.push(expr)));
        std::iter::from_fn(move || open.pop().inspect(|expr| open.extend(expr.inner())))
    }

    /// Of the constant lists that are read at an index which only play tells.
    pub(crate) fn longest_table(&self) -> usize {
        self.expressions()
            .map(|expr| if let Expr::Table(entries, ..) = expr { entries.len() } else { 0 })
            .max()
            .unwrap_or(0)
    }

    /// Of what happens whatever is chosen: `before`, `after` and the endings.
    pub(crate) fn background(&self) -> Footprint {
        let mut footprint = Footprint::default();
        let mut add = |expr, target| footprint.add(expr, target);
        self.before.iter().chain(&self.after).for_each(|statement| statement.visit_expressions(&mut add));
        self.ending_lines().for_each(|line| line.holds.visit_expressions(&mut add));
        footprint
    }
}
