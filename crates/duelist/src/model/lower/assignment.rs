//! Assignments, to a variable or to a part of one.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::free_blow::adds_up;
use super::lowerer::{Global, Lowerer, Together};
use super::parts::Part;
use super::report::{Checked, Stop, counted};
use super::term::Term;
use super::value::{Kind, List, Scalar, Value};
use crate::base::source::Span;
use crate::language::syntax::{Expr, ExprKind, Name, Operator, Selector};
use crate::model::code::{self, Element, Mistake, Slot, Statement};
use crate::model::quantity::LARGEST;

impl Lowerer<'_> {
    pub(super) fn assign(
        &mut self,
        target: &Name,
        path: &[Selector],
        operator: Option<Operator>,
        expr: &Expr,
        span: Span,
    ) -> Checked<()> {
        let (whole, is_local) = match (self.scope.locals.get(&target.text), self.global(&target.text)) {
            (Some(local), _) => (local.clone().ok_or(Stop::Refused)?, true),
            (_, Some((_, Global::Variable { now, .. }))) => (now, false),
            (_, Some((_, Global::Broken))) => return Err(Stop::Refused),
            _ => return Err(self.refuse(target.span, format!("`{}` is not a variable", target.text), None)),
        };
        let mut part = self.follow(whole, target.span, path)?;
        let new = self.new_value(&mut part, target, operator, expr, span)?;
        let new = if is_local && self.flow.repeats > 0 { self.kept_small(new, span) } else { new };
        let slots = match part {
            Part::Known(old) => self.store(&old, new, span)?,
            Part::Among(list, index, at) => self.store_among(&list, index, new, at)?,
        };
        self.pools.note_write(slots.clone());
        if is_local {
            return Ok(());
        } else if adds_up(target, operator, expr) {
            self.note_free_blow(target, &slots, span);
        }
        self.emit(Statement::Assigned(slots.clone(), span));
        match &mut self.flow.together {
            Some(Together { changed, .. }) => *changed = covering(changed.clone(), slots),
            None => self.check_endings(slots, span),
        }
        Ok(())
    }

    fn new_value(
        &mut self,
        part: &mut Part,
        target: &Name,
        operator: Option<Operator>,
        expr: &Expr,
        span: Span,
    ) -> Checked<Value> {
        let Some(operator) = operator else {
            let new = self.expr(expr)?;
            return self.expect_storable(part.example(), &new, expr.span).map(|()| new);
        };
        let old = match part {
            Part::Known(old) => old.clone(),
            Part::Among(list, index, at) => {
                *index = self.hold(index.clone(), *at);
                self.read(Part::Among(list.clone(), index.clone(), *at))?
            }
        };
        match old {
            Value::One(old) if old.kind.is_number() => self.update(target, old, operator, expr, span).map(Value::One),
            _ => Err(self.refuse(
                span,
                format!("this needs a number on its left, not {}", self.noun(&old.of_type())),
                None,
            )),
        }
    }

    fn update(&mut self, target: &Name, old: Scalar, operator: Operator, expr: &Expr, span: Span) -> Checked<Scalar> {
        let operand = self.number(expr)?;
        if operand.kind == Kind::Fraction && operator == Operator::Multiply {
            let name = self.text(span).split("*=").next().unwrap_or(&target.text).trim().to_owned();
            let factor = self.text(expr.span);
            let factor = if matches!(expr.kind, ExprKind::Chain(..) | ExprKind::If { .. }) {
                format!("({factor})")
            } else {
                factor
            };
            let help = format!("say how to round it: `{name} = floor({name} * {factor})`, or with `ceil` or `round`");
            let message = "a variable's value is a whole number, but this may give a fraction";
            return Err(self.refuse_value(span, message.into(), Some(help)));
        } else if operand.kind == Kind::Fraction {
            return Err(self.fraction(expr.span, "a variable's value", &Value::One(operand)));
        }
        self.arithmetic(operator, old, operand, span)
    }

    /// Checks that a variable like `old` can hold `new`.
    pub(super) fn expect_storable(&mut self, old: &Value, new: &Value, span: Span) -> Checked<()> {
        if !new.is_like(old) {
            Err(self.mismatch(span, &self.noun(&old.of_type()), new))
        } else if let Some((length, given)) = old.unequal_lengths(new) {
            let message = format!("expected a list of {}, found {given}", counted(length, "entry", "entries"));
            Err(self.refuse_value(span, message, Some("a list variable never changes its length".into())))
        } else if new.has_fraction() {
            Err(self.fraction(span, "a variable's value", new))
        } else {
            Ok(())
        }
    }

    /// Nothing else bounds a local that a long loop doubles.
    fn kept_small(&mut self, value: Value, span: Span) -> Value {
        let value = self.hold_value(value, span);
        for leaf in value.leaves().into_iter().filter(|leaf| leaf.kind == Kind::Whole && !leaf.is_constant()) {
            let size = leaf.numerator.clone().apply(code::Operator::Max, leaf.numerator.clone().negated(span), span);
            self.fail_if(
                Term::constant(LARGEST.into()).apply(code::Operator::Less, size, span),
                Mistake::TooLarge,
                span,
            );
        }
        value
    }

    /// Sets the slots of `old` all at once, and gives a range that covers them.
    fn store(&mut self, old: &Value, new: Value, span: Span) -> Checked<Range<Slot>> {
        self.spend(old.size(), span)?;
        let (mut written, mut terms) = (FxHashSet::default(), Vec::new());
        for (slot, leaf) in old.leaves().into_iter().filter_map(Scalar::slot).zip(new.into_leaves()) {
            // With several leaves, each is an atom.
            let is_overwritten = leaf.slot().is_some_and(|read| written.contains(&read));
            terms.push((slot, if is_overwritten { self.copy(leaf.numerator, span) } else { leaf.numerator }));
            written.insert(slot);
        }
        terms.into_iter().for_each(|(slot, term)| self.set(slot, term, span));
        Ok(written.into_iter().map(|slot| slot..slot + 1).fold(0..0, covering))
    }

    /// Sets the entry at an index that only play tells, and gives a range that covers all that it may be.
    fn store_among(&mut self, list: &Rc<List>, mut index: Term, mut new: Value, span: Span) -> Checked<Range<Slot>> {
        if new.as_scalar().is_none() {
            (index, new) = (self.copy(index, span), self.snapshot(new, span)?);
        }
        let mut changed = 0..0;
        for (column, leaf) in self.transposed(list, span)?.into_iter().zip(new.into_leaves()) {
            self.keep_to_budget(column.entries.len(), span)?;
            let own: Vec<_> = column.scalars().filter_map(Scalar::slot).collect();
            let slots = own.iter().map(|&slot| slot..slot + 1).fold(0..0, covering);
            let index = match own.iter().copied().eq(slots.clone()) {
                true => index.clone(),
                false => self.table(own.iter().map(|slot| slot - slots.start + 1)).at(index.clone(), span),
            };
            let element = Element { slots: slots.clone(), index: self.finish(index), span };
            let value = self.finish(leaf.numerator);
            self.emit(Statement::SetElement(Box::new(element), value));
            changed = covering(changed, slots);
        }
        Ok(changed)
    }
}

pub(super) fn covering(a: Range<Slot>, b: Range<Slot>) -> Range<Slot> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
