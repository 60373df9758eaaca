//! The scout: a good plan for a fight of any length, with capped work and no proof.
//!
//! It tries simple [`habits`], and it repeats the best [`loops`] that a [`beam`] comes upon. Everything that guides it
//! is a guess, which can cost only the plan's quality: each plan is played by the rules, and replayed before it counts.

mod beam;
mod habits;
mod heuristic;
mod loops;
#[cfg(test)]
mod tests;

use dashu_ratio::RBig;

use super::outcome::{Attempt, Claim, Partial, Play};
use super::reasons::{Method, Objection};
use super::search::Search;
use super::solver::{Problem, Solver};
use crate::base::budget::{Budget, Stop};
use crate::fast_forward::{MOST_VARIABLES, Point};
use crate::model::Rules;
use crate::model::game::{Game, Plain};
use crate::model::machine::Program;
use crate::plan::Plan;
use crate::plan::replay::{End, replay};
use beam::Beam;

/// The beams, in the order tried. A wide one finds better loops, but may run out of work first.
const WIDTHS: [usize; 2] = [12, 160];

/// Habits are tried again after so many moves of a beam's plan.
const OPENING: u128 = 320;

/// A plan, and how it was found.
struct Found {
    play: Play,
    method: Method,
}

pub(crate) struct Scout;

impl Solver for Scout {
    fn name(&self) -> &'static str {
        "scout"
    }

    fn work(&self, problem: &mut Problem, known: Partial, budget: &Budget, _: u64) -> Attempt {
        let search = Search::new(problem.rules, problem.analysis()).map_err(|_| Objection::NeedsNoSearch)?;
        let found = scout(&search, budget, |value| known.bound.as_ref() == Some(value));
        let method = found.as_ref().map_or(Method::Habits, |it| it.method);
        Ok(Claim::stopped(method, Stop::Work, Partial::new(found.map(|it| it.play), None)))
    }
}

/// A plan that has not ended the fight, and the choice where it leads.
#[derive(Clone)]
struct Prefix {
    plan: Plan,
    point: Point,
}

/// The best plan that it finds. It looks no further once a value `is_enough`.
fn scout(search: &Search, budget: &Budget, is_enough: impl Fn(&RBig) -> bool) -> Option<Found> {
    let rules = search.rules;
    if rules.variables.len() > MOST_VARIABLES {
        return None;
    }
    let start = Prefix {
        plan: Plan::over(rules.actions.iter().map(|action| &action.name)),
        point: point_of(rules, &search.first_choice),
    };
    let mut best: Option<Found> = None;
    let offer = |best: &mut Option<Found>, play: Option<Play>, method| {
        let beats = |play: &Play| {
            best.as_ref().is_none_or(|best| rules.goal.objective.is_better(&play.value, &best.play.value))
        };
        if let Some(play) = play.filter(|play| beats(play) && is_replayed(rules, play, budget)) {
            *best = Some(Found { play, method });
        }
        best.as_ref().is_some_and(|best| is_enough(&best.play.value))
    };
    let (habit, opening) = habits::best(rules, &start, budget).unzip();
    let mut is_done = offer(&mut best, habit, Method::Habits);
    let opening = opening.filter(|opening| !opening.plan.steps.is_empty());
    let program = Program::new(rules);
    for width in WIDTHS {
        for prefix in [&start].into_iter().chain(&opening) {
            if let Some(mut beam) = (!is_done).then(|| Beam::new(search, &program, budget, width)).flatten() {
                let play = loops::follow(&mut beam, prefix.clone());
                is_done = offer(&mut best, play, Method::Loops);
            }
        }
    }
    // A beam finds a hard opening, but does not see what pays only much later.
    let from_beam = best.as_ref().filter(|best| !is_done && best.method == Method::Loops);
    if let Some(prefix) = from_beam.and_then(|best| beginning_of(rules, &best.play.plan)) {
        offer(&mut best, habits::best(rules, &prefix, budget).map(|habit| habit.0), Method::Habits);
    }
    best
}

/// `None` if the plan is short.
fn beginning_of(rules: &Rules, plan: &Plan) -> Option<Prefix> {
    let (plan, mut game) = (plan.clone().beginning(OPENING), Game::new(rules, Plain));
    let mut goes_on = game.start().ok()?.is_none();
    for action in plan.action_indices() {
        goes_on = goes_on && game.play(action).ok()?.is_none();
    }
    goes_on.then(|| Prefix { plan, point: game.here() })
}

/// A replay that contradicts the plan's value is a bug, which the answer's own replay reports.
fn is_replayed(rules: &Rules, play: &Play, budget: &Budget) -> bool {
    !matches!(replay(rules, &play.plan, budget, 0).end, End::Stopped(_) | End::Faulty(_))
}

fn point_of(rules: &Rules, state: &[i128]) -> Point {
    let mut game = Game::new(rules, Plain);
    game.load(state);
    game.here()
}

fn state_of(point: &Point) -> Vec<i128> {
    point.quantities().map(|quantity| quantity.to_cell()).collect()
}
