//! What a state must keep, read from the form of the rules: which variables are live, which only add up, and how
//! much of `turns` matters.
//!
//! Unlike the proved facts, this holds with chance and under a strategy too.

pub(crate) mod instruction;
mod liveness;
mod period;
mod tallies;

use fixedbitset::FixedBitSet;

use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};
use crate::model::turn::TurnGraph;
use instruction::Instruction;
pub(crate) use liveness::PrunedStage;
use liveness::{Needs, Pruned};
pub(crate) use period::TurnPeriod;

pub(crate) struct Dataflow {
    /// The stages without what cannot matter.
    pub(crate) stages: Vec<PrunedStage>,
    /// The variables that a state keeps at a choice, and between an action and `after`. No tally but `turns` is kept.
    pub(crate) at_choice: Vec<Slot>,
    pub(crate) at_close: Vec<Slot>,
    /// The variables of the goal that only add up, ascending, each with its factor in the numerator.
    /// `turns` may be one even though it steers.
    pub(crate) tallies: Vec<(Slot, Int)>,
    /// Whether the goal reads nothing but tallies.
    pub(crate) is_all_tallies: bool,
    pub(crate) period: TurnPeriod,
}

/// The part of the state at a choice that decides what may be played, how the fight ends, and whether the rules go
/// wrong. The goal plays no part.
pub(crate) struct Steering {
    /// Without `turns`.
    pub(crate) slots: Vec<Slot>,
    pub(crate) period: TurnPeriod,
}

impl Dataflow {
    /// `stages` are those of [`instruction::stages`], perhaps rewritten with more locals, up to `slot_count`.
    pub(crate) fn new(
        graph: &TurnGraph,
        stages: &[Vec<Instruction>],
        tick: Slot,
        slot_count: usize,
        budget: &Budget,
    ) -> Result<Dataflow, Stop> {
        let rules = graph.rules;
        let prune =
            |goal: &[Slot], carried: &[Slot]| Needs { graph, slot_count, tick, goal, carried }.prune(stages, budget);
        let mut goal = goal_reads(rules);
        let mut pruned = prune(&goal, &goal)?;
        let tallies = tallies::tallies(graph, &goal, pruned.stages.iter().map(|stage| &stage.steps[..]));
        let is_tally = |slot: Slot| tallies.binary_search_by_key(&slot, |tally| tally.0).is_ok();
        let is_summed = |slot: Slot| slot != TURNS && is_tally(slot);
        let is_all_tallies = tallies.len() == goal.len();
        if !goal.is_empty() {
            goal.retain(|&slot| slot != TURNS || !is_tally(TURNS));
            let summed: Vec<_> = goal.iter().copied().filter(|&slot| is_summed(slot)).collect();
            pruned = prune(&goal, &summed)?;
        }

        let mut period = period_of_play(graph, &pruned);
        if !is_tally(TURNS) {
            rules.goal.numerator.visit_expressions(&mut |expr, _| period.watch(expr));
        }
        period.watch(&rules.goal.denominator);

        let is_kept = |&slot: &Slot| slot < rules.variables.len() && !is_summed(slot);
        let [at_choice, at_close] = [pruned.at_choice, pruned.at_close].map(|it| it.ones().filter(is_kept).collect());
        Ok(Dataflow { stages: pruned.stages, at_choice, at_close, tallies, is_all_tallies, period })
    }

    /// Its factor in the goal's numerator, if the variable is a tally.
    pub(crate) fn factor(&self, slot: Slot) -> Option<&Int> {
        self.tallies.binary_search_by_key(&slot, |tally| tally.0).ok().map(|index| &self.tallies[index].1)
    }
}

impl Steering {
    pub(crate) fn of(rules: &Rules, budget: &Budget) -> Result<Steering, Stop> {
        let (graph, tick) = (&TurnGraph::new(rules), rules.slot_count);
        let needs = Needs { graph, slot_count: tick + 1, tick, goal: &[], carried: &[] };
        let pruned = needs.prune(&instruction::stages(graph, tick), budget)?;
        let slots = pruned.at_choice.ones().filter(|&slot| slot != TURNS && slot < rules.variables.len()).collect();
        Ok(Steering { slots, period: period_of_play(graph, &pruned) })
    }
}

fn goal_reads(rules: &Rules) -> Vec<Slot> {
    let mut reads = FixedBitSet::with_capacity(rules.slot_count);
    liveness::mark_formula(&rules.goal.numerator, rules.variables.len(), &mut reads);
    rules.goal.denominator.visit_reads(&mut |slots| reads.insert_range(slots));
    reads.ones().filter(|&slot| slot < rules.variables.len()).collect()
}

fn period_of_play(graph: &TurnGraph, pruned: &Pruned) -> TurnPeriod {
    let mut period = TurnPeriod::UNREAD;
    for stage in &pruned.stages {
        instruction::walk(&stage.steps, &mut |step| {
            if !matches!(step, Instruction::Set(TURNS, ..)) {
                step.operands().into_iter().for_each(|operand| period.watch(operand));
            }
        });
    }
    for formula in instruction::guards(graph.rules).chain(graph.tests.iter().map(|test| &test.rule.holds)) {
        formula.visit_expressions(&mut |expr, _| period.watch(expr));
    }
    period
}
