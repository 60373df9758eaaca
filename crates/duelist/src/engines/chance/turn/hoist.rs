//! Computes each part of an expression as soon as its dice are thrown.
//!
//! `1d6 + 1d6 + 1d6` compiles to three draws and then a sum, so all the dice would be remembered apart. With the
//! first two added before the third is thrown, only their sum is.

use rustc_hash::FxHashMap;

use crate::analysis::dataflow::instruction::{Instruction, hazard, walk};
use crate::base::source::Span;
use crate::model::code::{Expr, Slot};

/// Takes new locals from `slot_count`. Slots below `variables` are the state's.
pub(super) fn hoist(steps: Vec<Instruction>, variables: usize, slot_count: &mut usize) -> Vec<Instruction> {
    let mut window = Window { written_at: FxHashMap::default(), draws: Vec::new(), hoisted: Vec::new(), slot_count };
    let mut kept = Vec::new();
    for (place, mut step) in steps.into_iter().enumerate() {
        let mut inside =
            |body: &mut Vec<Instruction>| *body = hoist(std::mem::take(body), variables, window.slot_count);
        match &mut step {
            Instruction::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(inside),
            Instruction::Block(body) | Instruction::Repeat { body, .. } => inside(body),
            _ => {}
        }
        match &mut step {
            Instruction::Set(_, expr, span) => window.lift(expr, place, *span),
            Instruction::SetElement(element, expr) => window.lift(expr, place, element.span),
            Instruction::If(expr, ..) => window.lift(expr, place, Span::default()),
            _ => {}
        }
        window.pass(&step, place, variables);
        kept.push(vec![step]);
    }
    window.hoisted.into_iter().for_each(|(place, step)| kept[place].push(step));
    kept.into_iter().flatten().collect()
}

/// The latest run of steps that only draw and set locals.
struct Window<'c> {
    written_at: FxHashMap<Slot, usize>,
    draws: Vec<usize>,
    /// New steps, each to follow the step at a place.
    hoisted: Vec<(usize, Instruction)>,
    slot_count: &'c mut usize,
}

impl Window<'_> {
    fn pass(&mut self, step: &Instruction, place: usize, variables: usize) {
        let mut is_quiet = true;
        walk(std::slice::from_ref(step), &mut |step| {
            let slots = step.written();
            is_quiet &= !matches!(step, Instruction::Check(_) | Instruction::Break);
            is_quiet &= slots.is_empty() || slots.start >= variables;
            if is_quiet {
                self.written_at.extend(slots.map(|slot| (slot, place)));
                self.draws.extend(matches!(step, Instruction::Draw { .. }).then_some(place));
            }
        });
        if !is_quiet {
            (self.written_at, self.draws) = Default::default();
        }
    }

    /// For an expression that is evaluated before the step at `before`.
    fn lift(&mut self, expr: &mut Expr, before: usize, span: Span) {
        let Some(&last_draw) = self.draws[..self.draws.partition_point(|&draw| draw < before)].last() else { return };
        if expr.inner().is_empty() {
            return;
        }
        let mut ready = None;
        expr.visit_reads(&mut |slots| {
            ready = ready.max(slots.filter_map(|it| self.written_at.get(&it).copied()).max())
        });
        let Some(ready) = ready else { return };
        let moves = ready < last_draw && hazard(expr).is_none();
        let surely_evaluated = match expr {
            Expr::Binary(_, operands, _) => &mut operands[..],
            Expr::If(parts) => &mut parts[..1],
            _ => &mut [],
        };
        surely_evaluated.iter_mut().for_each(|part| self.lift(part, if moves { ready + 1 } else { before }, span));
        if moves {
            let local = *self.slot_count;
            *self.slot_count += 1;
            self.hoisted.push((ready, Instruction::Set(local, std::mem::replace(expr, Expr::Slot(local)), span)));
        }
    }
}
