//! Warns of a cost that the killing blow would skip, as in `boss -= 9; spent += 5`.

use std::ops::Range;

use super::lowerer::{Lowerer, Reach};
use crate::base::error::Diagnostic;
use crate::base::source::Span;
use crate::language::syntax::{Expr, ExprKind, Name, Operator};
use crate::model::code::{self, Slot, Statement};

/// An assignment that adds to the goal, after a statement that can end the fight.
pub(super) struct FreeBlow {
    target: Name,
    span: Span,
    ender: Span,
    is_penalty: bool,
}

impl Lowerer<'_> {
    pub(super) fn note_free_blow(&mut self, target: &Name, slots: &Range<Slot>, span: Span) {
        let is_cost = includes_any(&self.goal_reads, slots) && !includes_any(&self.ending_reads, slots);
        if let Some(ender) = self.flow.ender.filter(|_| is_cost && self.reach() != Reach::Never) {
            self.free_blows.push(FreeBlow { target: target.clone(), span, ender, is_penalty: false });
        }
    }

    /// A branch that also changes what led to it, or what an ending reads, is an event of its own: a death, a restart.
    /// What it adds to the goal is no cost of a blow struck before it.
    pub(super) fn excuse_penalties<'c>(
        &mut self,
        blows: Range<usize>,
        ender: Span,
        tests: impl Iterator<Item = &'c code::Expr>,
        branch: &[Statement],
    ) {
        if blows.is_empty() {
            return;
        }
        let mut tested = Vec::new();
        tests.for_each(|test| test.visit_reads(&mut |slots| tested.extend(slots)));
        tested.retain(|&slot| slot < self.variables.len() && self.goal_reads.binary_search(&slot).is_err());
        tested.sort_unstable();
        let mut is_event = false;
        for statement in branch {
            statement.visit_expressions(&mut |_, written| {
                is_event |=
                    written.is_some_and(|it| includes_any(&tested, &it) || includes_any(&self.ending_reads, &it));
            });
        }
        self.free_blows[blows].iter_mut().for_each(|blow| blow.is_penalty |= is_event && blow.ender == ender);
    }

    pub(super) fn warn_of_free_blows(&mut self) {
        for FreeBlow { target, span, ender, .. } in
            std::mem::take(&mut self.free_blows).iter().filter(|it| !it.is_penalty)
        {
            self.warn(*span, |lowerer| {
                let message =
                    format!("the goal counts `{}`, but this is skipped if the fight has just ended", target.text);
                Diagnostic::warning(&lowerer.sources, *span, message)
                    .with_related(&lowerer.sources, *ender, "this can end the fight")
                    .with_help("put it first, or put both in `together { ... }`")
            });
        }
    }
}

/// Whether an assignment is `x += ...`, `x -= ...`, or the same written out.
pub(super) fn adds_up(target: &Name, operator: Option<Operator>, value: &Expr) -> bool {
    let is_sum = |operator| matches!(operator, Operator::Add | Operator::Subtract);
    let is_target = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(name) if name.text == target.text);
    match (operator, &value.kind) {
        (Some(operator), _) => is_sum(operator),
        (None, ExprKind::Chain(first, links)) => {
            is_sum(links[0].operator) && (is_target(first) || links.iter().any(|link| is_target(&link.operand)))
        }
        (None, _) => false,
    }
}

pub(super) fn includes_any(ascending: &[Slot], slots: &Range<Slot>) -> bool {
    ascending.get(ascending.partition_point(|&slot| slot < slots.start)).is_some_and(|slot| slots.contains(slot))
}
