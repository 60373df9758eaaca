//! A backward slice of the rules: only the code that some variables depend on.
//!
//! The slice is a relaxation. Each play of the fight has one in the slice with the same values of the kept variables,
//! because a requirement is only ever dropped, and a comparison that is cut becomes the player's to decide.

use fixedbitset::FixedBitSet;

use crate::model::code::{Expr, Formula, Operator, Slot, Statement};
use crate::model::{Action, Rules};

/// Each doubles the actions.
const MOST_CUTS: usize = 3;

pub(crate) struct Slice {
    /// Its endings and its goal are still the fight's, whatever they read.
    pub(crate) rules: Rules,
    pub(crate) kept: FixedBitSet,
    /// For each action, the fight's action that it is a copy of, and whether that assigns any kept variable.
    pub(crate) origins: Vec<(usize, bool)>,
    /// Whether the player decides any comparison.
    pub(crate) has_cuts: bool,
}

struct Slicer<'a> {
    variables: usize,
    /// The variables that a comparison does not bring into the slice.
    foreign: &'a FixedBitSet,
    /// The kept variables, and the locals that later code reads.
    needed: FixedBitSet,
    /// The variable whose bits decide the comparisons that are cut.
    decisions: Slot,
    cuts: usize,
}

impl Rules {
    /// The slice of a resumed fight without chance that keeps `seeds`. It has the requirements that read nothing
    /// `foreign`: of every action, or of those that assign something kept. `None` if too many comparisons are cut.
    pub(crate) fn slice(&self, seeds: &[Slot], foreign: &FixedBitSet, keeps_all_requirements: bool) -> Option<Slice> {
        let mut whole = self.clone();
        let decisions = whole.add_variable("the case chosen", 0);
        let needed = FixedBitSet::with_capacity(whole.slot_count);
        let mut slicer = Slicer { variables: whole.variables.len(), foreign, needed, decisions, cuts: 0 };
        slicer.needed.extend(seeds.iter().copied());
        let (mut rules, mut count) = (whole.clone(), None);
        while count.replace(slicer.needed.count_ones(..)) != Some(slicer.needed.count_ones(..)) {
            slicer.cuts = 0;
            (rules.before, rules.after) = (slicer.stage(&whole.before), slicer.stage(&whole.after));
            for (sliced, action) in rules.actions.iter_mut().zip(&whole.actions) {
                sliced.body = slicer.stage(&action.body);
                let requirements =
                    action.requirements.iter().filter(|_| keeps_all_requirements || !sliced.body.is_empty());
                sliced.requirements = requirements.filter(|it| slicer.adopts(&it.holds)).cloned().collect();
            }
        }
        if slicer.cuts > MOST_CUTS {
            return None;
        }
        let (mut origins, actions) = (Vec::new(), std::mem::take(&mut rules.actions));
        for (origin, action) in actions.into_iter().enumerate() {
            origins.resize(origins.len() + (1 << slicer.cuts), (origin, !action.body.is_empty()));
            rules.actions.extend((0..1 << slicer.cuts).map(|case| slicer.copy(&action, case)));
        }
        if slicer.cuts > 0 {
            rules.set_before_each_choice(decisions, &Expr::number(0));
        }
        Some(Slice { rules, kept: slicer.needed, origins, has_cuts: slicer.cuts > 0 })
    }
}

impl Slicer<'_> {
    fn copy(&self, action: &Action, case: i128) -> Action {
        let mut copy = action.clone();
        if case > 0 {
            copy.name = format!("{} (case {})", action.name, case + 1);
            copy.body.insert(0, Statement::set(self.decisions, Expr::number(case)));
        }
        copy
    }

    fn stage(&mut self, statements: &[Statement]) -> Vec<Statement> {
        let sliced = self.block(statements);
        self.needed.remove_range(self.variables..);
        sliced
    }

    fn block(&mut self, statements: &[Statement]) -> Vec<Statement> {
        let mut sliced: Vec<_> = statements.iter().rev().filter_map(|statement| self.statement(statement)).collect();
        sliced.reverse();
        sliced
    }

    fn statement(&mut self, statement: &Statement) -> Option<Statement> {
        match statement {
            Statement::Set(slot, value, span) => self.needed[*slot].then(|| {
                self.needed.set(*slot, *slot < self.variables);
                Statement::Set(*slot, self.expression(value), *span)
            }),
            Statement::Assigned(slots, _) | Statement::CheckEndings(slots) => {
                self.needed.contains_any_in_range(slots.clone()).then(|| statement.clone())
            }
            Statement::If(condition, then, otherwise) => {
                let later = self.needed.clone();
                let then = self.block(then);
                let for_then = std::mem::replace(&mut self.needed, later);
                let otherwise = self.block(otherwise);
                self.needed.union_with(&for_then);
                (then.len() + otherwise.len() > 0).then(|| Statement::If(self.expression(condition), then, otherwise))
            }
            // A loop is kept whole, and a mistake is dropped with what else cannot matter.
            _ => {
                let mut is_needed = false;
                statement.visit_expressions(&mut |_, slots| {
                    is_needed |= slots.is_some_and(|slots| self.needed.contains_any_in_range(slots));
                });
                is_needed.then(|| {
                    statement.visit_expressions(&mut |expr, slots| {
                        expr.visit_reads(&mut |slots| self.needed.insert_range(slots));
                        self.needed.extend(slots.into_iter().flatten().filter(|&slot| slot < self.variables));
                    });
                    statement.clone()
                })
            }
        }
    }

    fn expression(&mut self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        self.cut(&mut expr);
        expr.visit_reads(&mut |slots| self.needed.insert_range(slots));
        expr
    }

    fn cut(&mut self, expr: &mut Expr) {
        let is_comparison = matches!(expr, Expr::Binary(Operator::Less | Operator::LessOrEqual | Operator::Equal, ..));
        if is_comparison && self.is_foreign(expr) {
            let shifted =
                Expr::Slot(self.decisions).with(Operator::Divide, Expr::number(1 << self.cuts.min(MOST_CUTS)));
            *expr = shifted.with(Operator::Remainder, Expr::number(2));
            self.cuts += 1;
        } else {
            expr.inner_mut().iter_mut().for_each(|inner| self.cut(inner));
        }
    }

    fn is_foreign(&self, expr: &Expr) -> bool {
        let mut is_foreign = false;
        expr.visit_reads(&mut |mut slots| is_foreign |= slots.any(|slot| self.foreign.contains(slot)));
        is_foreign
    }

    /// Keeps what the formula reads, unless any of that is foreign.
    fn adopts(&mut self, formula: &Formula) -> bool {
        let mut parts = Vec::new();
        formula.visit_expressions(&mut |expr, _| parts.push(expr));
        if parts.iter().any(|expr| self.is_foreign(expr)) {
            return false;
        }
        for expr in parts {
            expr.visit_reads(&mut |slots| self.needed.extend(slots.filter(|&slot| slot < self.variables)));
        }
        true
    }
}
