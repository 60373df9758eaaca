//! Combines a list of draws as they are made, so that the dice need not be remembered one by one.
//!
//! In `let pool = [1d10 for i in 1..8]` there is a gap after each die. A later `count(die >= 7 for die in pool)` puts
//! `hits += die >= 7` into each gap. Once nothing else reads a die, the engines forget it, and so they follow 9 counts
//! in place of 10^8 throws. A `sort` inserts each die among the earlier ones in the same way.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lowerer::{Lowerer, Reach};
use super::report::Checked;
use super::term::Term;
use crate::base::source::Span;
use crate::model::code::{Operator, Slot, Statement};

#[derive(Default)]
pub(super) struct Pools {
    /// Those that surely come before the place being compiled, in order.
    gaps: Vec<Gap>,
    /// For each slot written since there has been a gap, the number of the next gap to be made at that time.
    written_before: FxHashMap<Slot, usize>,
    gap_count: usize,
    /// How many lists of statements are suspended.
    pub(super) level: usize,
    /// No code of the present declaration uses this slot or a later one.
    pub(super) unused_local: Slot,
}

/// A place between two statements, where more can be put later.
struct Gap {
    number: usize,
    level: usize,
    position: usize,
    repeats: usize,
    code: Vec<Statement>,
}

impl Pools {
    pub(super) fn note_write(&mut self, slots: Range<Slot>) {
        self.unused_local = self.unused_local.max(slots.end);
        if !self.gaps.is_empty() {
            self.written_before.extend(slots.map(|slot| (slot, self.gap_count)));
        }
    }

    /// Fills the gaps in the present list of statements.
    pub(super) fn complete(&mut self, code: Vec<Statement>) -> Vec<Statement> {
        let gaps = self.gaps.split_off(self.gaps.partition_point(|gap| gap.level < self.level));
        if gaps.iter().all(|gap| gap.code.is_empty()) {
            return code;
        }
        let (mut rest, mut taken, mut whole) = (code.into_iter(), 0, Vec::new());
        for gap in gaps {
            whole.extend(rest.by_ref().take(gap.position - taken).chain(gap.code));
            taken = gap.position;
        }
        whole.extend(rest);
        whole
    }

    /// The first gap where the term has the value that it has now, or else the number of gaps.
    fn earliest(&self, term: &Term, repeats: usize) -> usize {
        if term.can_fail {
            return self.gaps.len();
        }
        let mut number = 0;
        term.expr.visit_reads(&mut |slots| {
            number = slots.filter_map(|slot| self.written_before.get(&slot).copied()).fold(number, usize::max);
        });
        // A later round of a loop sees what the rest of its body has written.
        self.gaps.partition_point(|gap| gap.number < number || gap.repeats < repeats)
    }
}

impl Lowerer<'_> {
    /// Whether the code from this position on draws.
    pub(super) fn has_drawn_since(&self, position: usize) -> bool {
        super::draws(&self.code[position..])
    }

    pub(super) fn leave_gap(&mut self) {
        let Pools { gaps, gap_count, level, .. } = &mut self.pools;
        let (position, repeats) = (self.code.len(), self.flow.repeats);
        gaps.push(Gap { number: *gap_count, level: *level, position, repeats, code: Vec::new() });
        *gap_count += 1;
    }

    /// Whether some of the terms are known before a draw that others wait for.
    pub(super) fn is_pool<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> bool {
        if self.pools.gaps.is_empty() || self.reach() == Reach::Never {
            return false;
        }
        let mut places = terms.into_iter().map(|term| self.pools.earliest(term, self.flow.repeats));
        places.next().is_some_and(|first| places.any(|place| place != first))
    }

    /// Joins the terms with an operator that does not mind their order.
    pub(super) fn accumulate(&mut self, operator: Operator, terms: Vec<Term>, span: Span) -> Checked<Term> {
        let total = self.fold_early(terms, 1, span, |lowerer, total, folded, term| {
            let value = if folded == 0 { term } else { Term::slot(total).apply(operator, term, span) };
            lowerer.set(total, value, span);
        });
        total.map(Term::slot)
    }

    /// An insertion sort. The highest few entries depend on no lower ones, so those are forgotten unless read.
    pub(super) fn sort_terms(&mut self, terms: Vec<Term>, span: Span) -> Checked<Vec<Term>> {
        let length = terms.len();
        let first = self.fold_early(terms, length + 1, span, |lowerer, first, folded, term| {
            let newcomer = first + length;
            lowerer.set(newcomer, term, span);
            for slot in (first..=first + folded).rev() {
                let mut value = Term::slot(newcomer);
                if slot < first + folded {
                    value = value.apply(Operator::Min, Term::slot(slot), span);
                }
                if slot > first {
                    value = value.apply(Operator::Max, Term::slot(slot - 1), span);
                }
                lowerer.set(slot, value, span);
            }
        })?;
        Ok((first..first + length).map(Term::slot).collect())
    }

    /// Takes `width` new locals, and gives the first. `step` gets that, how many terms came before, and the next term.
    fn fold_early(
        &mut self,
        terms: Vec<Term>,
        width: usize,
        span: Span,
        step: impl Fn(&mut Self, Slot, usize, Term),
    ) -> Checked<Slot> {
        let is_pool = self.is_pool(&terms);
        let place = |term: &Term| if is_pool { self.pools.earliest(term, self.flow.repeats) } else { usize::MAX };
        let mut placed: Vec<_> = terms.into_iter().map(|term| (place(&term), term)).collect();
        placed.sort_by_key(|(place, _)| *place);
        if is_pool {
            // These locals live from the first gap on, across code that is compiled already.
            self.next_local = self.next_local.max(self.pools.unused_local);
        }
        let first = self.next_local;
        (0..width).for_each(|_| _ = self.new_local());
        for (folded, (place, term)) in placed.into_iter().enumerate() {
            self.spend(width, span)?;
            let (mut code, ()) = self.apart(|lowerer| step(lowerer, first, folded, term));
            self.pools.gaps.get_mut(place).map_or(&mut self.code, |gap| &mut gap.code).append(&mut code);
        }
        Ok(first)
    }
}
