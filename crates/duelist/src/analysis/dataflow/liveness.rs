//! Which slots can still matter at each point, and the steps without those that cannot.
//!
//! A slot matters if it may steer the play, cause a fault or enter the goal, itself or through one that does.

use fixedbitset::FixedBitSet;

use super::instruction::{Instruction, guards, hazard, index_hazard, offered, walk};
use crate::base::budget::{Budget, Stop};
use crate::base::source::Span;
use crate::model::Ending;
use crate::model::code::{Expr, Formula, Slot};
use crate::model::turn::{Next, Stage, TurnGraph};

/// A long chain of assignments takes a round for each link, and keeping too much is sound.
const MOST_ROUNDS: usize = 100;

pub(super) struct Pruned {
    pub(super) stages: Vec<PrunedStage>,
    pub(super) at_choice: FixedBitSet,
    pub(super) at_close: FixedBitSet,
}

pub(crate) struct PrunedStage {
    pub(crate) steps: Vec<Instruction>,
    /// What matters at its start among the slots that it touches, and at its end among those that it writes.
    pub(crate) inputs: Vec<Slot>,
    pub(crate) outputs: Vec<Slot>,
}

pub(super) struct Needs<'a> {
    pub(super) graph: &'a TurnGraph<'a>,
    pub(super) slot_count: usize,
    /// It matters at every end of a stage, and at every ending.
    pub(super) tick: Slot,
    /// They matter at an ending that qualifies.
    pub(super) goal: &'a [Slot],
    /// They matter at every end of a stage.
    pub(super) carried: &'a [Slot],
}

/// Marks the slots of the state that a formula may read.
pub(super) fn mark_formula(formula: &Formula, variables: usize, live: &mut FixedBitSet) {
    formula.visit_expressions(&mut |expr, _| {
        expr.visit_reads(&mut |slots| live.insert_range(slots.start.min(variables)..slots.end.min(variables)));
    });
}

fn mark(expr: &Expr, live: &mut FixedBitSet) {
    expr.visit_reads(&mut |slots| live.insert_range(slots));
}

impl Needs<'_> {
    pub(super) fn prune(&self, stages: &[Vec<Instruction>], budget: &Budget) -> Result<Pruned, Stop> {
        let (rules, variables) = (self.graph.rules, self.graph.rules.variables.len());
        let mut at_choice = FixedBitSet::with_capacity(self.slot_count);
        at_choice.extend(self.carried.iter().copied().chain([self.tick]));
        guards(rules).for_each(|guard| mark_formula(guard, variables, &mut at_choice));
        self.mark_ending(Ending::Stuck, &mut at_choice);
        let (offered, mut round) = (offered(rules), 0);
        loop {
            let (mut pruned, mut at_start, mut wider) = (Vec::new(), Vec::new(), at_choice.clone());
            for (stage, steps) in self.graph.stages().zip(stages) {
                budget.check()?;
                let at_end = match self.graph.next(stage) {
                    Next::Stage(next) => &at_start[next.index()],
                    Next::Choice => &at_choice,
                };
                let (kept, live) = self.stage(steps, at_end);
                pruned.push(kept);
                match stage {
                    Stage::Action(action) if offered[action] => wider.union_with(&live),
                    Stage::Action(_) => {}
                    _ => at_start.push(live),
                }
            }
            if wider == at_choice {
                return Ok(Pruned { stages: pruned, at_choice, at_close: at_start.swap_remove(Stage::Close.index()) });
            }
            (at_choice, round) = (wider, round + 1);
            if round > MOST_ROUNDS {
                at_choice.insert_range(..variables);
            }
        }
    }

    /// Also gives all that matters at its start.
    fn stage(&self, steps: &[Instruction], at_end: &FixedBitSet) -> (PrunedStage, FixedBitSet) {
        let mut touched = FixedBitSet::with_capacity(self.slot_count);
        let mut written = touched.clone();
        walk(steps, &mut |step| {
            written.insert_range(step.written());
            self.mark_reads(step, &mut touched);
        });
        touched.union_with(&written);
        let mut live = at_end.clone();
        let steps = self.steps(steps, &mut live, at_end, &touched);
        live.remove_range(self.graph.rules.variables.len()..);
        live.extend(self.carried.iter().copied().chain([self.tick]));
        let (inputs, outputs) = (live.intersection(&touched).collect(), at_end.intersection(&written).collect());
        (PrunedStage { steps, inputs, outputs }, live)
    }

    fn mark_ending(&self, ending: Ending, live: &mut FixedBitSet) {
        live.insert(self.tick);
        if self.graph.rules.qualifies(ending) {
            live.extend(self.goal.iter().copied());
        }
    }

    fn mark_reads(&self, step: &Instruction, live: &mut FixedBitSet) {
        step.operands().into_iter().for_each(|operand| mark(operand, live));
        if let Instruction::Check(tests) = step {
            for test in tests.iter().map(|&test| &self.graph.tests[test]) {
                live.extend(test.rule.reads.iter().copied());
                self.mark_ending(test.ending, live);
            }
        }
    }

    /// Takes `live` from their end back to their start.
    fn steps(
        &self,
        steps: &[Instruction],
        live: &mut FixedBitSet,
        at_break: &FixedBitSet,
        touched: &FixedBitSet,
    ) -> Vec<Instruction> {
        let probe = |expr, span| hazard(expr).map(|hazard| Instruction::Probe(hazard, span));
        let mut kept = Vec::new();
        for step in steps.iter().rev() {
            let first_kept = kept.len();
            match step {
                Instruction::Set(slot, value, span) if !live.contains(*slot) => kept.extend(probe(value, *span)),
                Instruction::Set(slot, ..) => {
                    live.remove(*slot);
                    kept.push(step.clone());
                }
                Instruction::SetElement(element, value) if !live.contains_any_in_range(element.slots.clone()) => {
                    kept.extend(probe(value, element.span));
                    kept.push(Instruction::Probe(index_hazard(element), element.span));
                }
                Instruction::If(test, then, otherwise) => {
                    let mut other_live = live.clone();
                    let then = self.steps(then, live, at_break, touched);
                    let otherwise = self.steps(otherwise, &mut other_live, at_break, touched);
                    live.union_with(&other_live);
                    match then.is_empty() && otherwise.is_empty() {
                        true => kept.extend(probe(test, Span::default())),
                        false => kept.push(Instruction::If(test.clone(), then, otherwise)),
                    }
                }
                Instruction::Block(body) => {
                    let body = self.steps(body, live, &live.clone(), touched);
                    kept.extend((!body.is_empty()).then_some(Instruction::Block(body)));
                }
                &Instruction::Repeat { slot, first, last, ref body, .. } => {
                    let at_end = live.clone();
                    live.insert(slot);
                    let body = loop {
                        let mut at_start = live.clone();
                        let body = self.steps(body, &mut at_start, &at_end, touched);
                        if at_start.is_subset(live) {
                            break body;
                        }
                        live.union_with(&at_start);
                    };
                    let between = live.intersection(touched).collect();
                    kept.extend((!body.is_empty()).then_some(Instruction::Repeat {
                        slot,
                        first,
                        last,
                        body,
                        live: between,
                    }));
                    live.remove(slot);
                }
                Instruction::Break => {
                    live.clone_from(at_break);
                    kept.push(Instruction::Break);
                }
                Instruction::Draw { slot, draw, span, .. } => {
                    let slot = slot.filter(|&slot| live.contains(slot));
                    slot.inspect(|&slot| live.remove(slot));
                    self.mark_reads(step, live);
                    let live = live.intersection(touched).collect();
                    kept.push(Instruction::Draw { slot, draw: draw.clone(), span: *span, live });
                }
                _ => kept.push(step.clone()),
            }
            kept[first_kept..].iter().for_each(|step| self.mark_reads(step, live));
        }
        kept.reverse();
        kept
    }
}
