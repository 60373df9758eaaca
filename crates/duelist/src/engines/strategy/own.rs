//! Starts from the fight's own strategies, so that no answer is worse than one of them.

use super::play_out;
use crate::base::budget::{Budget, Stop};
use crate::engines::outcome::{Attempt, Claim, Partial, Play};
use crate::engines::reasons::{Method, Objection};
use crate::engines::solver::{Problem, Solver};
use crate::plan::replay::replay;

pub(crate) struct OwnStrategies;

impl Solver for OwnStrategies {
    fn name(&self) -> &'static str {
        "own strategies"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let (rules, strategies) = (problem.rules, problem.settings.own_strategies(budget));
        let play = |(done, strategy)| {
            let plan = play_out(strategy, &budget.share(1.0 / (strategies.len() - done + 1) as f64), true)
                .0
                .play()?
                .plan
                .clone();
            // Where a strategy has no line, a free player may have to play on.
            Some(Play { value: replay(rules, &plan, budget, 0).value?, plan })
        };
        let best =
            strategies.iter().enumerate().filter_map(play).min_by_key(|it| rules.goal.objective.cost(it.value.clone()));
        let claim = Claim::stopped(Method::Strategy, Stop::Work, Partial::new(best, None));
        if strategies.is_empty() { Err(Objection::NoStrategy) } else { Ok(claim) }
    }
}
