//! Relax and restrict: an easier fight gives a bound, and a harder one a plan.
//!
//! Every play of the fight is a play of the easier one, and every play of the harder one a play of the fight. That
//! follows from their form alone. Whether an order then shows is for the analysis to prove.

use fixedbitset::FixedBitSet;

use super::{FEW_COUNTS, FEW_STATES, MANY_COUNTS, Task, Technique, prove};
use crate::engines::reasons::Derivation;
use crate::model::code::{Slot, TURNS};
use crate::model::{RequirementKind, Rules, VariableKind};

/// With more actions no order is sought, and one fewer seldom helps.
const MOST_ACTIONS: usize = 12;

const FOR_A_BOUND: &[Technique] = &[Technique::Phases(MANY_COUNTS / 10)];
const FOR_A_PLAN: &[Technique] = &[
    Technique::Phases(FEW_COUNTS),
    Technique::Parts,
    Technique::Stages(FEW_STATES),
    Technique::Phases(MANY_COUNTS / 10),
];

/// Lets the player ignore requirements, and decide the comparisons that read the turn.
pub(super) fn relax(task: &mut Task) {
    let rules = task.rules;
    if rules.wins.is_empty() || rules.actions.len() > MOST_ACTIONS {
        return;
    }
    let guarded: Vec<_> = (0..rules.actions.len()).filter(|&it| !rules.actions[it].requirements.is_empty()).collect();
    let mut choices = vec![Vec::new()];
    choices.extend(guarded.iter().map(|&action| vec![action]));
    choices.extend((guarded.len() > 1).then_some(guarded));
    for unguarded in choices {
        if task.known.is_settled() || task.budget.check().is_err() {
            return;
        }
        let mut easier = rules.clone();
        for requirement in unguarded.iter().flat_map(|&action| std::mem::take(&mut easier.actions[action].requirements))
        {
            // Unguarded charges fall below 0, which the range of their kind would deny.
            if let RequirementKind::Charges(slot) = requirement.kind {
                easier.variables[slot].kind = VariableKind::Number;
            }
        }
        let Some(slice) = easier.slice(&outcome_reads(rules), &FixedBitSet::from_iter([TURNS]), true) else { continue };
        if unguarded.is_empty() && !slice.has_cuts {
            continue;
        }
        let known = prove(&slice.rules, FOR_A_BOUND, &task.budget);
        let unguarded = unguarded.iter().map(|&action| rules.actions[action].name.clone()).collect();
        let derivation = Derivation::Easier { unguarded, has_cuts: slice.has_cuts };
        task.absorb_easier(&known, vec![known.cited(derivation, &slice.rules, &task.budget)]);
        task.try_plan(known.best.map(|best| best.plan.translated(rules, |action| slice.origins[action].0)));
    }
}

/// Leaves out one action at a time, and then all that have charges.
pub(super) fn restrict(task: &mut Task) {
    let rules = task.rules;
    if rules.wins.is_empty() || !(2..=MOST_ACTIONS).contains(&rules.actions.len()) {
        return;
    }
    let is_limited = |&action: &usize| {
        rules.actions[action].requirements.iter().any(|it| matches!(it.kind, RequirementKind::Charges(_)))
    };
    let limited: Vec<_> = (0..rules.actions.len()).filter(is_limited).collect();
    let choices = (0..rules.actions.len()).rev().map(|action| vec![action]);
    for left_out in
        (1 < limited.len() && limited.len() < rules.actions.len()).then_some(limited).into_iter().chain(choices)
    {
        if task.known.is_settled() || task.budget.check().is_err() {
            return;
        }
        let kept: Vec<_> = (0..rules.actions.len()).filter(|action| !left_out.contains(action)).collect();
        let harder =
            Rules { actions: kept.iter().map(|&action| rules.actions[action].clone()).collect(), ..rules.clone() };
        // One fight that is slow to settle must leave time for the others.
        let known = prove(&harder, FOR_A_PLAN, &task.budget.share_of_limit(0.3));
        task.try_plan(known.best.map(|best| best.plan.translated(rules, |action| kept[action])));
    }
}

/// The variables that the endings and the goal read.
fn outcome_reads(rules: &Rules) -> Vec<Slot> {
    let mut reads: Vec<_> = rules.wins.iter().chain(&rules.losses).flat_map(|line| &line.reads).copied().collect();
    let mut note = |slots| reads.extend(slots);
    rules.goal.numerator.visit_expressions(&mut |expr, _| expr.visit_reads(&mut note));
    rules.goal.denominator.visit_reads(&mut note);
    reads.retain(|&slot| slot < rules.variables.len());
    reads
}
