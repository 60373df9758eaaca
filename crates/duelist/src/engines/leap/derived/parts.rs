//! Independent parts: the offence and the defence of a race, solved apart and joined by a count of turns.
//!
//! The offence is the slice of the rules that the `win` lines depend on. It tells how many turns a win must spend on
//! its actions. The defence is the rest, and tells how many turns pass before it can spare so many. Both are
//! relaxations, so the result is a bound. The two plans, zipped, meet it if the parts are truly independent.

use fixedbitset::FixedBitSet;

use super::{Evidence, PART, Task, prove};
use crate::engines::reasons::Derivation;
use crate::model::code::{Expr, Slot, Statement, TURNS};
use crate::model::rewrite::Slice;
use crate::model::{EndingRule, Rules};
use crate::plan::{Plan, Step};

/// An offence with more runs of one action is not zipped.
const MOST_RUNS: usize = 2000;

pub(super) fn solve(task: &mut Task) {
    let (rules, budget) = (task.rules, &task.budget.clone());
    let Some((offence, strikes)) = offence(rules).filter(|_| rules.wants_fewest_turns()) else { return };
    let attack = prove(&offence.rules, PART, budget);
    let names = rules.actions.iter().zip(&strikes).filter(|it| *it.1).map(|it| it.0.name.clone());
    let mut argument = vec![attack.cited(Derivation::Offence(names.collect()), &offence.rules, budget)];
    let Some(needed) = attack.bound.as_ref().and_then(|bound| i128::try_from(bound.ceil()).ok()) else {
        return task.absorb_easier(&attack, argument);
    };
    if attack.defeat.is_some() || needed == 0 {
        return task.absorb_easier(&Evidence { bound: None, ..attack }, argument);
    }
    // The first of those turns has begun.
    task.tighten((needed - 1 + task.start[TURNS]).into(), || argument.clone());
    let Some(defence) = defence(rules, &offence.kept, &strikes, needed) else { return };
    let survival = prove(&defence.rules, PART, budget);
    argument.push(survival.cited(Derivation::Defence(needed), &defence.rules, budget));
    task.absorb_easier(&survival, argument);
    let in_the_fight = |slice: &Slice, known: &Evidence| {
        Some(known.best.as_ref()?.plan.translated(rules, |action| slice.origins[action].0))
    };
    let plans = in_the_fight(&offence, &attack).zip(in_the_fight(&defence, &survival));
    task.try_plan(plans.and_then(|(attack, survival)| zipped(rules, &offence, &strikes, &attack, survival)));
}

fn reads(lines: &[EndingRule]) -> Vec<Slot> {
    lines.iter().flat_map(|line| &line.reads).copied().collect()
}

/// With, for each action, whether it takes a turn and assigns any of the offence's variables.
fn offence(rules: &Rules) -> Option<(Slice, Vec<bool>)> {
    let seeds = reads(&rules.wins);
    let foreign = reads(&rules.losses).into_iter().filter(|slot| !seeds.contains(slot)).collect();
    let mut slice = rules.slice(&seeds, &foreign, false)?;
    let mut strikes = vec![false; rules.actions.len()];
    for &(action, is_part) in &slice.origins {
        strikes[action] = is_part && !rules.actions[action].is_free;
    }
    let spent = slice.rules.add_variable("turns of offence", 0);
    let goal = &mut slice.rules.goal;
    (goal.numerator, goal.turn_limit, slice.rules.losses) = (Expr::Slot(spent).into(), None, Vec::new());
    for (action, _) in slice.rules.actions.iter_mut().zip(&slice.origins).filter(|it| strikes[it.1.0]) {
        action.body.splice(..0, Statement::add(spent, 1));
    }
    merge_twins(&mut slice);
    let has_defence = !rules.losses.is_empty() && slice.kept.is_disjoint(&foreign);
    (has_defence && strikes.contains(&true)).then_some((slice, strikes))
}

/// It is won as soon as the last of `needed` turns of offence begins.
fn defence(rules: &Rules, offence: &FixedBitSet, strikes: &[bool], needed: i128) -> Option<Slice> {
    let seeds = reads(&rules.losses);
    let foreign =
        offence.ones().filter(|slot| (TURNS + 1..rules.variables.len()).contains(slot) && !seeds.contains(slot));
    let mut slice = rules.slice(&seeds, &foreign.collect(), true)?;
    let left = slice.rules.add_variable("turns of offence left", needed);
    slice.rules.wins = vec![EndingRule::spent(left)];
    slice.rules.goal.numerator = Expr::Slot(TURNS).into();
    for (action, _) in slice.rules.actions.iter_mut().zip(&slice.origins).filter(|it| strikes[it.1.0]) {
        action.body.splice(..0, Statement::add(left, -1));
    }
    merge_twins(&mut slice);
    Some(slice)
}

/// Keeps one of each set of actions that the slice cannot tell apart.
fn merge_twins(slice: &mut Slice) {
    let actions = &mut slice.rules.actions;
    for later in (0..actions.len()).rev() {
        let is_twin = |&earlier: &usize| {
            let [a, b] = [&actions[earlier], &actions[later]];
            a.is_free == b.is_free && a.body == b.body && a.requirements.len() + b.requirements.len() == 0
        };
        if let Some(earlier) = (0..later).rev().find(is_twin) {
            let twin = actions.remove(later);
            actions[earlier].name = format!("{} or {}", actions[earlier].name, twin.name);
            slice.origins.remove(later);
        }
    }
}

/// The defence's plan, with the offence's actions in the turns that it spares.
fn zipped(rules: &Rules, offence: &Slice, strikes: &[bool], attack: &Plan, mut survival: Plan) -> Option<Plan> {
    let mut plan = Plan::over(rules.actions.iter().map(|action| &action.name));
    for (action, count) in attack.runs(MOST_RUNS)? {
        if strikes[action] {
            plan.append_from(&mut survival, strikes, count, action);
        } else if offence.origins.contains(&(action, true)) {
            plan.push(Step::action(action, count));
        }
    }
    Some(plan.tidied())
}
