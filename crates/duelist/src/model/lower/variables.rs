//! Gives variables their slots.
//!
//! One field of all the records in a list has one run of slots, so `party[i].hp` compiles to the same as `hp[i]`.

use super::assignment::covering;
use super::lowerer::{Global, Lowerer, Place};
use super::report::Checked;
use super::term::Term;
use super::value::{Kind, Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{Declaration, Expr, File, Name};
use crate::model::code::{Operator, Slot, Statement};
use crate::model::quantity::LARGEST;
use crate::model::{Variable, VariableKind};

/// What a slot of the state counts for, in operations of code.
const VARIABLE_SIZE: usize = 3;

impl<'f> Lowerer<'f> {
    pub(super) fn variable(&mut self, name: &Name, expr: &Expr, is_timer: bool) -> Checked<Global<'f>> {
        let start = self.first_value(expr)?;
        if is_timer && let Some(leaf) = start.leaves().into_iter().find(|leaf| !leaf.kind.is_number()) {
            let message = format!("a timer counts turns, but this has {}", self.noun(&leaf.kind.of_type()));
            return Err(self.refuse(expr.span, message, Some("start it at a number, such as 0".into())));
        }
        let first = self.variables.len();
        let now = self.placed(name, &start, expr.span, |lowerer, leaf| {
            let cell = lowerer.cell(leaf.numerator.as_constant().unwrap_or(&Int::ZERO), expr.span)?;
            let kind = if leaf.kind == Kind::Truth { VariableKind::Truth } else { VariableKind::Number };
            // Its full name comes last, once it is known what the lists are indexed by.
            let slot = lowerer.new_variable(name.text.clone(), kind, cell);
            if let Kind::Named(id) = leaf.kind {
                lowerer.variables[slot].names = Some(lowerer.enumeration(id).members.clone());
            }
            Ok(slot)
        })?;
        Ok(Global::Variable { slots: first..self.variables.len(), now, start })
    }

    pub(super) fn local_variable(&mut self, name: &Name, expr: &Expr) -> Checked<Value> {
        let start = self.expr(expr)?;
        let start = if start.as_scalar().is_some() { start } else { self.snapshot(start, expr.span)? };
        self.placed(name, &start, expr.span, |lowerer, leaf| {
            let local = lowerer.new_local();
            lowerer.set(local, leaf.numerator.clone(), expr.span);
            lowerer.changing.insert(local);
            Ok(local)
        })
    }

    /// The value with each leaf that can change in a new slot, which `place` gives.
    fn placed(
        &mut self,
        name: &Name,
        start: &Value,
        span: Span,
        mut place: impl FnMut(&mut Self, &Scalar) -> Checked<Slot>,
    ) -> Checked<Value> {
        let leaves = start.leaves();
        let mut slots = vec![None; leaves.len()];
        let mut groups = Vec::new();
        by_field(vec![(start, 0)], &mut Vec::new(), &mut groups);
        groups.retain(|(fields, _)| self.assigned.needs_slot(&name.text, fields));
        for position in groups.into_iter().flat_map(|(_, positions)| positions) {
            if leaves[position].kind == Kind::Fraction {
                return Err(self.fraction(span, "a variable's value", start));
            }
            self.spend(1, span)?;
            slots[position] = Some(place(self, leaves[position])?);
        }
        let mut slots = slots.into_iter();
        let in_slot =
            |leaf: &Scalar, slot: Option<Slot>| slot.map_or_else(|| leaf.clone(), |it| Scalar::in_slot(leaf.kind, it));
        let placed = start.map(&self.meter, &mut |leaf| in_slot(leaf, slots.next().flatten()));
        self.admit(placed, span)
    }

    pub(super) fn new_variable(&mut self, name: String, kind: VariableKind, start: i128) -> Slot {
        self.code_size += VARIABLE_SIZE + name.len() / 32;
        self.variables.push(Variable::new(name, kind, start));
        self.variables.len() - 1
    }

    pub(super) fn cell(&mut self, value: &Int, span: Span) -> Checked<i128> {
        let cell = value.to_i128().filter(|value| (-LARGEST..=LARGEST).contains(value));
        cell.ok_or_else(|| {
            self.refuse_value(span, "this is past 4e37, the most that a variable holds exactly".into(), None)
        })
    }

    pub(super) fn first_value(&mut self, expr: &Expr) -> Checked<Value> {
        self.constant(expr, Place::FirstValue, "a variable's first value")
    }

    /// Takes every timer one nearer to 0, and then checks the endings.
    pub(super) fn run_timers(&mut self, file: &File) -> Vec<Statement> {
        let mut changed = 0..0;
        let (mut code, ()) = self.apart(|lowerer| {
            for declaration in &file.declarations {
                let Declaration::Var { name, start, is_timer: true } = declaration else { continue };
                let Some((_, Global::Variable { slots, .. })) = lowerer.globals.get(&*name.text).cloned() else {
                    continue;
                };
                slots.clone().for_each(|slot| lowerer.count_down(slot, name.span));
                lowerer.emit(Statement::Assigned(slots.clone(), name.span.to(start.span)));
                changed = covering(changed.clone(), slots);
            }
        });
        code.extend((!changed.is_empty()).then_some(Statement::CheckEndings(changed)));
        code
    }

    pub(super) fn count_down(&mut self, slot: Slot, span: Span) {
        let less = Term::slot(slot).apply(Operator::Subtract, Term::ONE, span);
        self.set(slot, Term::ZERO.apply(Operator::Max, less, span), span);
    }
}

/// Groups the leaves of values of one type by the fields that lead to them, in the order in which the fields were
/// written. Each value comes with the position of its first leaf.
fn by_field(values: Vec<(&Value, usize)>, fields: &mut Vec<String>, groups: &mut Vec<(Vec<String>, Vec<usize>)>) {
    match values.first() {
        None => {}
        Some((Value::One(_), _)) => {
            groups.push((fields.clone(), values.iter().map(|&(_, position)| position).collect()))
        }
        Some((Value::List(_), _)) => by_field(values.iter().flat_map(numbered_parts).collect(), fields, groups),
        Some((Value::Record(first), _)) => {
            let records: Vec<_> = values.iter().map(numbered_parts).collect();
            for &field in first.written.iter() {
                fields.push(first.fields[field].0.to_string());
                by_field(records.iter().map(|record| record[field]).collect(), fields, groups);
                fields.pop();
            }
        }
    }
}

fn numbered_parts<'v>(&(value, first): &(&'v Value, usize)) -> Vec<(&'v Value, usize)> {
    value.parts().scan(first, |next, part| Some((part, std::mem::replace(next, *next + part.leaves().len())))).collect()
}
