//! The chance engine's methods as solvers. Each finds the best play, or with a strategy in the rules, plays that.

use super::{Request, Verdict, dense, luck, table};
use crate::base::budget::Budget;
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, Objection};
use crate::engines::solver::{Problem, Settings, Solver};

pub(crate) struct DenseSweep;
pub(crate) struct StateTable;
pub(crate) struct LuckGame;

impl Solver for DenseSweep {
    fn name(&self) -> &'static str {
        "dense sweep"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        problem.settings.luck.map(|_| Objection::Luck)
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let mut argument = Vec::new();
        let verdict = dense::solve(problem.rules, request(problem), budget, &mut argument);
        Ok(claim(problem, verdict.map_err(Objection::NotDense)?, argument))
    }
}

impl Solver for StateTable {
    fn name(&self) -> &'static str {
        "table"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        problem.settings.luck.map(|_| Objection::Luck)
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let mut argument = Vec::new();
        let verdict = table::solve(problem.rules, request(problem), budget, &mut argument);
        Ok(claim(problem, verdict, argument))
    }
}

impl Solver for LuckGame {
    fn name(&self) -> &'static str {
        "luck"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        problem.settings.luck.is_none().then_some(Objection::NoLuck)
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let (luck, mut argument) = (problem.settings.luck.ok_or(Objection::NoLuck)?, Vec::new());
        let outcome = match luck::solve(problem.rules, luck, budget, &mut argument) {
            (Verdict::Solved { lower: value, .. }, Some(plan)) => Outcome::Solved(Play { plan, value }),
            (Verdict::Solved { .. }, None) => Outcome::Unwinnable(Cause::Unlucky(luck)),
            (verdict, _) => return Ok(claim(problem, verdict, argument)),
        };
        Ok(Claim { method: Method::Chance, outcome, argument })
    }
}

fn request(problem: &Problem) -> Request {
    let Settings { is_exact, precision, is_brief, .. } = *problem.settings;
    Request { is_exact, precision, wants_policy: !is_brief }
}

fn claim(problem: &Problem, verdict: Verdict, argument: Vec<Argument>) -> Claim {
    let outcome = match verdict {
        Verdict::Solved { lower, upper, policy } => Outcome::Expected { lower, upper, policy },
        Verdict::Unwinnable(cause) => Outcome::Unwinnable(cause),
        Verdict::Unbounded(cause) => Outcome::Unbounded(cause),
        Verdict::Faulty(fault, plan) => Outcome::Faulty(fault, plan),
        Verdict::Stopped { stop, lower, upper } => {
            let [reached, bound] = problem.rules.goal.objective.worst_first([lower, upper]);
            Outcome::Stopped(stop, Partial { reached, bound, ..Partial::default() })
        }
    };
    Claim { method: Method::Chance, outcome, argument }
}
