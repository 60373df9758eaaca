//! Proofs by way of derived fights, for rules that neither an order nor a steady rotation covers.
//!
//! Each step gives a true bound, a replayed plan, or both, and the fight is solved once they meet. A step solves the
//! fights that it derives by these same steps, so they compose. `docs/internals/derived.md` has the arguments.

mod easier;
mod opening;
mod parts;
mod stack;
mod target;

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{NoProof, phases, played, ranges_of, stages};
use crate::analysis::Analysis;
use crate::base::budget::{Budget, Stop};
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Derivation, Derived, Method, Objection};
use crate::engines::solver::exact_start;
use crate::fast_forward::Point;
use crate::model::Rules;
use crate::model::code::{Expr, Operator};
use crate::model::game::{Game, Plain};
use crate::plan::Plan;

/// A fight with more is not rewritten, since each copy is analysed afresh.
const MOST_ACTIONS: usize = 64;
const MOST_VARIABLES: usize = 200;

/// The states of a graph that is solved in some hundredths of a second, and of one that is worth a few seconds.
const FEW_STATES: usize = 1 << 12;
const MANY_STATES: usize = 1 << 18;

/// The work of a search of counts, in steps of fast-forwarding: at first, and once other steps have failed.
const FEW_COUNTS: u64 = 2_000;
const MANY_COUNTS: u64 = 1_000_000;

const STEP_SHARE: f64 = 0.9;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Technique {
    Phases(u64),
    Parts,
    Stages(usize),
    Easier,
    Opening,
    Stack,
    Target,
    Harder,
}

/// For the fight as it was given. The cheap steps come first.
const WHOLE: &[Technique] = &[
    Technique::Parts,
    Technique::Stages(FEW_STATES),
    Technique::Easier,
    Technique::Stack,
    Technique::Target,
    Technique::Stages(MANY_STATES),
    Technique::Harder,
];

/// For the offence or the defence alone.
const PART: &[Technique] = &[
    Technique::Phases(FEW_COUNTS),
    Technique::Stages(FEW_STATES),
    Technique::Phases(30 * MANY_COUNTS),
    Technique::Easier,
    Technique::Opening,
    Technique::Stack,
    Technique::Stages(MANY_STATES),
    Technique::Harder,
];

/// A resumed fight with its facts, and the best plan and bound so far.
struct Task<'a, 'r> {
    rules: &'r Rules,
    analysis: &'a mut Analysis<'r>,
    start: Vec<i128>,
    /// That of the step being taken.
    budget: Budget,
    known: Evidence,
}

#[derive(Default)]
struct Evidence {
    best: Option<Play>,
    bound: Option<RBig>,
    /// Why no play qualifies.
    defeat: Option<Cause>,
    /// For the bound or the defeat.
    argument: Vec<Argument>,
    objection: Option<Objection>,
}

pub(super) fn solve(rules: &Rules, budget: &Budget) -> Attempt {
    solve_by(rules, WHOLE, budget)
}

/// What each step makes of the fight alone, and all together, unless they decline.
#[cfg(test)]
pub(crate) fn by_each_step(rules: &Rules, time: std::time::Duration) -> Vec<(&'static str, Outcome)> {
    let lists: [(_, &[Technique]); 8] = [
        ("parts", &[Technique::Parts]),
        ("stages", &[Technique::Stages(FEW_STATES)]),
        ("easier", &[Technique::Easier]),
        ("opening", &[Technique::Opening]),
        ("stack", &[Technique::Stack]),
        ("target", &[Technique::Target]),
        ("harder", &[Technique::Harder]),
        ("all", &WHOLE[..5]),
    ];
    let outcome = |steps| solve_by(rules, steps, &Budget::ample().at_most(time)).ok().map(|claim| claim.outcome);
    lists.into_iter().filter_map(|(name, steps)| Some((name, outcome(steps)?))).collect()
}

fn solve_by(rules: &Rules, steps: &[Technique], budget: &Budget) -> Attempt {
    let start = exact_start(rules)?;
    if rules.actions.len() > MOST_ACTIONS || rules.variables.len() > MOST_VARIABLES {
        return Err(Objection::TooLargeToDerive);
    }
    let mut resumed = rules.clone();
    resumed.resume_at(&start);
    if rules.goal.is_chance {
        resumed = resumed.for_fewest_turns();
    }
    let mut known = prove(&resumed, steps, budget);
    if let Some(objection) = known.objection.take().filter(|_| known.is_empty() && budget.check().is_ok()) {
        return Err(objection);
    }
    if rules.goal.is_chance {
        known.argument = vec![known.cited(Derivation::Race, &resumed, budget)];
        (known.best, known.bound) = (known.best.map(|play| Play { value: RBig::ONE, ..play }), Some(RBig::ONE));
    }
    let outcome = known.outcome(budget);
    known.argument.extend(matches!(outcome, Outcome::Solved(_)).then_some(Argument::MeetsBound));
    Ok(Claim { method: Method::Derived, outcome, argument: known.argument })
}

/// Takes the steps until one settles a resumed fight.
fn prove(rules: &Rules, steps: &[Technique], budget: &Budget) -> Evidence {
    let mut analysis = Analysis::new(rules, budget);
    let saturations = analysis.saturations();
    if saturations.is_empty() {
        return take_steps(rules, &mut analysis, steps, budget);
    }
    let mut held = rules.clone();
    for saturation in &saturations {
        let (slot, edge) = (saturation.slot, saturation.edge);
        let (operator, start) =
            (if saturation.is_upper { Operator::Min } else { Operator::Max }, &mut held.variables[slot].start);
        *start = if saturation.is_upper { edge.min(*start) } else { edge.max(*start) };
        held.set_before_each_choice(slot, &Expr::Slot(slot).with(operator, Expr::number(edge)));
    }
    let mut known = take_steps(&held, &mut Analysis::new(&held, budget), steps, budget);
    known.argument.splice(..0, saturations.into_iter().map(Argument::Saturation));
    known
}

fn take_steps<'r>(rules: &'r Rules, analysis: &mut Analysis<'r>, steps: &[Technique], budget: &Budget) -> Evidence {
    let start = rules.variables.iter().map(|variable| variable.start).collect();
    let mut task = Task { rules, analysis, start, budget: budget.clone(), known: Evidence::default() };
    let mut has_graph = false;
    for (index, &step) in steps.iter().enumerate() {
        if task.known.is_settled() || budget.check().is_err() {
            break;
        }
        // A step that cannot finish must leave time for the next.
        task.budget = budget.share_of_limit(if index + 1 < steps.len() { STEP_SHARE } else { 1.0 });
        let budget = &task.budget.clone();
        match step {
            Technique::Phases(allowance) => {
                let start = Point::new(&Game::new(rules, Plain).memory[..rules.variables.len()]);
                let attempt = phases::solve(rules, task.analysis, &start, budget, allowance);
                task.absorb(attempt.map_err(NoProof::Declined));
            }
            Technique::Stages(most_states) => {
                let ranges = ranges_of(rules, task.analysis, &task.start);
                let result = stages::solve(rules, (&task.start, &ranges), most_states, budget);
                has_graph = result.is_ok();
                task.absorb(result);
            }
            Technique::Parts => parts::solve(&mut task),
            Technique::Target if !has_graph => target::solve(&mut task),
            Technique::Easier => easier::relax(&mut task),
            Technique::Harder => easier::restrict(&mut task),
            Technique::Opening if !has_graph => opening::solve(&mut task),
            Technique::Stack if !has_graph => stack::solve(&mut task),
            Technique::Opening | Technique::Stack | Technique::Target => {}
        }
    }
    task.known
}

impl Evidence {
    fn is_empty(&self) -> bool {
        self.bound.is_none() && self.defeat.is_none() && self.best.is_none()
    }

    fn is_settled(&self) -> bool {
        self.defeat.is_some() || self.best.as_ref().is_some_and(|best| Some(&best.value) == self.bound.as_ref())
    }

    fn outcome(&self, budget: &Budget) -> Outcome {
        match (&self.defeat, &self.best) {
            (Some(cause), _) => Outcome::Unwinnable(cause.clone()),
            (_, Some(best)) if self.is_settled() => Outcome::Solved(best.clone()),
            _ => {
                let partial = Partial::new(self.best.clone(), self.bound.clone());
                Outcome::Stopped(budget.check().err().unwrap_or(Stop::Work), partial)
            }
        }
    }

    /// As a step of the argument for the fight that `rules` are derived from.
    fn cited(&self, derivation: Derivation, rules: &Rules, budget: &Budget) -> Argument {
        let (rules, outcome) = (rules.clone(), self.outcome(budget));
        Argument::Derived(Arc::new(Derived { derivation, rules, outcome, argument: self.argument.clone() }))
    }
}

impl Task<'_, '_> {
    /// Takes in a claim about this very fight.
    fn absorb(&mut self, result: Result<Claim, NoProof>) {
        match result {
            Err(NoProof::Declined(objection)) => self.known.objection = Some(objection),
            Err(NoProof::Stopped(_)) => {}
            Ok(Claim { outcome, argument, .. }) => {
                self.offer(outcome.play().cloned());
                match outcome {
                    Outcome::Solved(Play { value: bound, .. })
                    | Outcome::Stopped(_, Partial { bound: Some(bound), .. }) => self.tighten(bound, || argument),
                    Outcome::Unwinnable(cause) => (self.known.defeat, self.known.argument) = (Some(cause), argument),
                    _ => {}
                }
            }
        }
    }

    /// Takes in what is known of an easier fight with the same goal.
    fn absorb_easier(&mut self, easier: &Evidence, argument: Vec<Argument>) {
        if easier.defeat.is_some() {
            (self.known.defeat, self.known.argument) = (Some(Cause::EasierFight), argument);
        } else if let Some(bound) = &easier.bound {
            self.tighten(bound.clone(), || argument);
        }
    }

    fn tighten(&mut self, bound: RBig, argument: impl FnOnce() -> Vec<Argument>) {
        if self.known.bound.as_ref().is_none_or(|old| self.rules.goal.objective.is_better(old, &bound)) {
            (self.known.bound, self.known.argument) = (Some(bound), argument());
        }
    }

    fn offer(&mut self, play: Option<Play>) {
        let objective = self.rules.goal.objective;
        let beats =
            |play: &Play| self.known.best.as_ref().is_none_or(|best| objective.is_better(&play.value, &best.value));
        if let Some(play) = play.filter(beats) {
            self.known.best = Some(play);
        }
    }

    /// Offers a plan from another fight, if it can be played in this one.
    fn try_plan(&mut self, plan: Option<Plan>) {
        self.offer(plan.and_then(|plan| played(self.rules, plan, &self.budget)));
    }
}
