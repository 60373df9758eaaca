//! Finds the *tallies*: variables that only add up, steer nothing, and enter the goal linearly.
//!
//! Each value is followed as a multiple of every candidate plus something that does not depend on them, so the
//! spelling of a sum does not matter.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::instruction::{Instruction, guards, lower};
use super::liveness::mark_formula;
use crate::base::integer::Int;
use crate::model::code::{Element, Expr, Operator, Slot, TURNS};
use crate::model::turn::TurnGraph;

/// The factor of each candidate in a value. `None` if it depends on the path taken.
type Form = BTreeMap<Slot, Option<Int>>;

/// The forms of the locals that have one.
type Locals = BTreeMap<Slot, Form>;

/// Stands in a form for the entry of a list that is being assigned.
const ENTRY: Slot = Slot::MAX;

/// Each tally, and its factor in the goal's numerator. `turns` may be one even though it steers.
pub(super) fn tallies<'s>(
    graph: &TurnGraph,
    goal: &[Slot],
    stages: impl Iterator<Item = &'s [Instruction]>,
) -> Vec<(Slot, Int)> {
    let (rules, variables) = (graph.rules, graph.rules.variables.len());
    let mut steering = FixedBitSet::with_capacity(variables);
    let tests = guards(rules).chain(graph.tests.iter().map(|test| &test.rule.holds));
    tests.for_each(|test| mark_formula(test, variables, &mut steering));
    let mut finder = Finder { is_candidate: vec![false; variables], locals: Locals::new(), at_break: None };
    goal.iter().for_each(|&slot| finder.is_candidate[slot] = slot != TURNS && !steering.contains(slot));
    for steps in stages {
        finder.locals.clear();
        finder.run(steps);
    }
    finder.locals.clear();
    finder.is_candidate[TURNS] = goal.contains(&TURNS);
    finder.run(&lower(graph, &rules.goal.numerator.prelude));
    let mut form = finder.form(&rules.goal.numerator.value, None);
    if !matches!(rules.goal.denominator, Expr::Constant(_)) {
        finder.steer(&rules.goal.denominator);
        finder.refuse(std::mem::take(&mut form));
    }
    let candidates = goal.iter().filter(|&&slot| finder.is_candidate[slot]);
    candidates.filter_map(|&slot| Some((slot, form.remove(&slot).unwrap_or(Some(Int::ZERO))?))).collect()
}

struct Finder {
    is_candidate: Vec<bool>,
    locals: Locals,
    at_break: Option<Locals>,
}

impl Finder {
    fn refuse(&mut self, form: Form) {
        form.into_keys().filter(|&slot| slot != ENTRY).for_each(|slot| self.is_candidate[slot] = false);
    }

    fn steer(&mut self, expr: &Expr) {
        let form = self.form(expr, None);
        self.refuse(form);
    }

    fn of_slot(&self, slot: Slot) -> Form {
        match self.is_candidate.get(slot) {
            Some(true) => Form::from([(slot, Some(Int::ONE))]),
            Some(false) => Form::new(),
            None => self.locals.get(&slot).cloned().unwrap_or_default(),
        }
    }

    fn form(&mut self, expr: &Expr, entry: Option<&Element>) -> Form {
        match (expr, expr.inner()) {
            (Expr::Slot(slot), _) => self.of_slot(*slot),
            (Expr::Element(it), _) if entry.is_some_and(|entry| entry.slots == it.slots && entry.index == it.index) => {
                Form::from([(ENTRY, Some(Int::ONE))])
            }
            (Expr::Binary(operator @ (Operator::Add | Operator::Subtract), ..), [a, b]) => {
                let sign = Int::Small(if *operator == Operator::Add { 1 } else { -1 });
                add(self.form(a, entry), self.form(b, entry), &sign)
            }
            (
                Expr::Binary(Operator::Multiply, ..),
                [other, Expr::Constant(factor)] | [Expr::Constant(factor), other],
            ) => add(Form::new(), self.form(other, entry), factor),
            (Expr::If(_), [test, then, otherwise]) => {
                self.steer(test);
                join(self.form(then, entry), &self.form(otherwise, entry))
            }
            (_, inner) => {
                inner.iter().for_each(|inner| self.steer(inner));
                if let Expr::Element(element) = expr {
                    element.slots.clone().for_each(|slot| self.refuse(self.of_slot(slot)));
                }
                Form::new()
            }
        }
    }

    fn run(&mut self, steps: &[Instruction]) {
        for step in steps {
            match step {
                Instruction::Set(slot, value, _) => {
                    let mut form = self.form(value, None);
                    if *slot < self.is_candidate.len() {
                        self.is_candidate[*slot] &= form.remove(slot) == Some(Some(Int::ONE));
                        self.refuse(form);
                    } else if form.is_empty() {
                        self.locals.remove(slot);
                    } else {
                        self.locals.insert(*slot, form);
                    }
                }
                Instruction::SetElement(element, value) => {
                    self.steer(&element.index);
                    let form = self.form(value, Some(element));
                    if form.get(&ENTRY) != Some(&Some(Int::ONE)) {
                        element.slots.clone().for_each(|slot| self.refuse(self.of_slot(slot)));
                    }
                    self.refuse(form);
                }
                Instruction::If(test, then, otherwise) => {
                    self.steer(test);
                    let before = self.locals.clone();
                    self.run(then);
                    let after_then = std::mem::replace(&mut self.locals, before);
                    self.run(otherwise);
                    self.meet(&after_then);
                }
                Instruction::Block(body) => self.run_loop(body),
                Instruction::Repeat { slot, body, .. } => {
                    self.locals.remove(slot);
                    loop {
                        let before = self.locals.clone();
                        self.run_loop(body);
                        self.meet(&before);
                        if self.locals == before {
                            break;
                        }
                    }
                }
                Instruction::Break => {
                    self.at_break = Some(met(&self.locals, self.at_break.as_ref().unwrap_or(&self.locals)))
                }
                _ => {
                    step.operands().into_iter().for_each(|operand| self.steer(operand));
                    step.written().for_each(|slot| _ = self.locals.remove(&slot));
                }
            }
        }
    }

    fn run_loop(&mut self, body: &[Instruction]) {
        let outer = self.at_break.take();
        self.run(body);
        if let Some(at_break) = std::mem::replace(&mut self.at_break, outer) {
            self.meet(&at_break);
        }
    }

    fn meet(&mut self, other: &Locals) {
        self.locals = met(&self.locals, other);
    }
}

fn met(a: &Locals, b: &Locals) -> Locals {
    let form = |locals: &Locals, slot| locals.get(slot).cloned().unwrap_or_default();
    a.keys().chain(b.keys()).map(|slot| (*slot, join(form(a, slot), &form(b, slot)))).collect()
}

fn add(mut sum: Form, other: Form, times: &Int) -> Form {
    for (slot, factor) in other {
        let total = sum.remove(&slot).unwrap_or(Some(Int::ZERO)).zip(factor).map(|(old, factor)| old + factor * times);
        if total != Some(Int::ZERO) {
            sum.insert(slot, total);
        }
    }
    sum
}

/// The form of a value that is one of two.
fn join(a: Form, b: &Form) -> Form {
    let agreed = |slot| a.get(slot).filter(|&factor| b.get(slot) == Some(factor)).cloned().flatten();
    a.keys().chain(b.keys()).map(|slot| (*slot, agreed(slot))).collect()
}
