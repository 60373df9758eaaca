//! The search as solvers, from the one that needs least analysis to the one that needs most.

use super::{Search, Searched, glance};
use crate::analysis::Analysis;
use crate::base::budget::{Budget, Stop};
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial};
use crate::engines::reasons::{Argument, Method, Objection};
use crate::engines::solver::{Problem, Solver};

/// Expanding a state copies the variables for each action. Past so many copies, a glance takes fewer states.
const ORDINARY_SIZE: u64 = 2_000;

/// What else a move costs, counted in copies.
const CELLS_PER_MOVE: usize = 30;

/// A search with no analysis, which settles a tiny fight sooner than it is analysed.
pub(crate) struct Glance;

/// A search with only the ranges and the directions, which are quick to prove.
pub(crate) struct SearchWithoutBounds;

/// No search: the bound at the first choice.
pub(crate) struct Relaxation;

pub(crate) struct FullSearch;

impl Solver for Glance {
    fn name(&self) -> &'static str {
        "glance"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, allowance: u64) -> Attempt {
        let size = (problem.rules.actions.len() * (problem.rules.variables.len() + CELLS_PER_MOVE)) as u64;
        Ok(match glance(problem.rules, budget, allowance.saturating_mul(ORDINARY_SIZE) / size.max(ORDINARY_SIZE)) {
            Some(Searched { outcome, states }) => {
                Claim { method: Method::Search, outcome, argument: vec![Argument::Glanced(states)] }
            }
            None => Claim::stopped(Method::Search, Stop::Work, Partial::default()),
        })
    }
}

impl Solver for SearchWithoutBounds {
    fn name(&self) -> &'static str {
        "search without bounds"
    }

    fn work(&self, problem: &mut Problem, known: Partial, budget: &Budget, allowance: u64) -> Attempt {
        let search = Search::without_bounds(problem.rules, &problem.analysis().facts);
        Ok(search.ok_or(Objection::NeedsNoSearch)?.claim(known, budget, allowance))
    }
}

impl Solver for Relaxation {
    fn name(&self) -> &'static str {
        "relaxation"
    }

    fn work(&self, problem: &mut Problem, _: Partial, _: &Budget, _: u64) -> Attempt {
        Ok(match Search::new(problem.rules, problem.analysis()) {
            Ok(search) => Claim::stopped(Method::Relaxation, Stop::Work, Partial::new(None, search.first_bound())),
            Err(outcome) => {
                let argument = vec![Argument::Findings(problem.analysis().findings())];
                Claim { method: Method::Relaxation, outcome: *outcome, argument }
            }
        })
    }
}

impl Solver for FullSearch {
    fn name(&self) -> &'static str {
        "search"
    }

    fn work(&self, problem: &mut Problem, known: Partial, budget: &Budget, allowance: u64) -> Attempt {
        let search = Search::new(problem.rules, problem.analysis()).map_err(|_| Objection::NeedsNoSearch)?;
        Ok(search.claim(known, budget, allowance))
    }
}

impl Search<'_> {
    fn claim(&self, known: Partial, budget: &Budget, allowance: u64) -> Claim {
        let Searched { outcome, states } = self.run(budget, known, allowance);
        let mut argument = Vec::new();
        if !matches!(outcome, Outcome::Stopped(..)) {
            argument.push(Argument::Directions(self.variable_facts.clone()));
            argument.extend(self.order.clone().map(Argument::Order));
            let bound = self.first_bound().filter(|_| !self.rules.goal.is_chance);
            argument.extend(bound.map(|bound| Argument::Bound(Some((bound, Method::Relaxation)))));
        }
        argument.push(Argument::Searched(states));
        Claim { method: Method::Search, outcome, argument }
    }
}

/// No qualifying play takes fewer turns, whatever the goal. 0 if nothing is known, or no play qualifies.
pub(crate) fn least_turns(problem: &mut Problem) -> u128 {
    let bound = |search: Result<Search, _>| search.map_or(0, |search| search.bound(&search.first_choice));
    let turns = if problem.rules.wants_fewest_turns() {
        bound(Search::new(problem.rules, problem.analysis()))
    } else {
        let rules = problem.rules.for_fewest_turns();
        bound(Search::new(&rules, &mut Analysis::new(&rules, problem.budget)))
    };
    if turns < i128::MAX { turns.max(0) as u128 } else { 0 }
}
