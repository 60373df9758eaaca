//! The chance engine's methods as solvers. Each finds the best play, or with a strategy in the rules, plays that.

use dashu_ratio::RBig;

use super::{Policy, Request, Verdict, dense, dice, luck, table};
use crate::base::budget::{Budget, Stop};
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, NotDense, Objection};
use crate::engines::solver::{Need, Problem, Settings, Solver};
use crate::model::Rules;
use crate::plan::Plan;
use crate::plan::replay::replay;

/// In bytes: some tens of thousands of nodes.
const SMALL_TABLE: usize = 20 << 20;

const HIDDEN: Objection = Objection::NotDense(NotDense::Borderline);

pub(crate) struct DenseSweep;
pub(crate) struct StateTable;
pub(crate) struct LuckGame;

/// For a game without chance. Its answer is the line of best play.
#[derive(PartialEq, Eq)]
pub(crate) enum Minimax {
    Swept,
    Tabled,
}

impl Solver for DenseSweep {
    fn name(&self) -> &'static str {
        "dense sweep"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        problem.settings.luck.map(|_| Objection::Luck)
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let mut argument = Vec::new();
        let verdict = sweep(problem.rules, request(problem), false, budget, &mut argument);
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
        if problem.settings.is_exact
            && problem.rules.has_hidden_picks()
            && matches!(verdict, Verdict::Stopped { stop: Stop::Work, .. })
        {
            return Err(Objection::Irrational);
        }
        Ok(claim(problem, verdict, argument))
    }
}

impl Solver for LuckGame {
    fn name(&self) -> &'static str {
        "luck"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        problem
            .settings
            .luck
            .is_none()
            .then_some(Objection::NoLuck)
            .or(problem.rules.is_game.then_some(Objection::Enemy))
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

impl Solver for Minimax {
    fn name(&self) -> &'static str {
        if *self == Minimax::Swept { "minimax by dense sweeps" } else { "minimax" }
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        (problem.rules.has_chance || problem.rules.has_hidden_picks()).then_some(Objection::Draws)
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let (rules, mut argument) = (problem.rules, Vec::new());
        let request = Request { is_exact: *self == Minimax::Tabled, wants_policy: true, ..Request::default() };
        let verdict = match self {
            Minimax::Swept => sweep(rules, request, true, budget, &mut argument).map_err(Objection::NotDense)?,
            Minimax::Tabled => table::solve(rules, request, budget, &mut argument),
        };
        let mut outcome = match verdict {
            Verdict::Solved { lower, upper, .. } if lower != upper => return Err(HIDDEN),
            Verdict::Solved { lower, .. } if rules.goal.is_chance && lower.is_zero() => {
                Outcome::Unwinnable(Cause::Outplayed)
            }
            Verdict::Unwinnable(_) => Outcome::Unwinnable(Cause::Outplayed),
            Verdict::Solved { lower, policy: Some(policy), .. } => line_of_play(&*policy, lower, budget),
            verdict => claim(problem, verdict, Vec::new()).outcome,
        };
        match &mut outcome {
            _ if *self == Minimax::Tabled => {}
            // The enemy's choices are the best only up to rounding.
            Outcome::Solved(Play { plan, value }) if replay(rules, plan, budget, 0).value.as_ref() != Some(value) => {
                return Err(HIDDEN);
            }
            // The table keeps only the states that play can reach, which may be far fewer.
            Outcome::Stopped(stop @ (Stop::Time | Stop::Memory), _) => *stop = Stop::Work,
            _ => {}
        }
        argument.push(Argument::Minimax);
        Ok(Claim { method: Method::Search, outcome, argument })
    }
}

/// Where the states seem to have no end, a small table comes in between. It can prove from a part of them that the goal
/// is unbounded or out of reach.
fn sweep(
    rules: &Rules,
    request: Request,
    has_exact_table: bool,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Verdict, NotDense> {
    match dense::solve(rules, Request { declines_endless: true, ..request }, budget, argument) {
        Err(NotDense::Endless) => argument.clear(),
        result => return result,
    }
    let small = Budget { memory_limit: budget.memory_limit.min(SMALL_TABLE), ..budget.share_of_limit(0.25) };
    match table::solve(rules, Request { is_exact: has_exact_table, ..request }, &small, argument) {
        Verdict::Stopped { .. } => dense::solve(rules, request, budget, argument),
        verdict => Ok(verdict),
    }
}

/// In a fight without chance, what a policy plays. It must end, with this value.
pub(crate) fn line_of_play(policy: &dyn Policy, value: RBig, budget: &Budget) -> Outcome {
    let (rules, mut actions) = (policy.rules(), Vec::new());
    let played = dice::play_out(
        rules,
        Some(policy),
        0,
        (&mut { usize::MAX }, &Budget { deadline: None, ..budget.clone() }),
        |_, action| actions.push(action),
    );
    match played {
        Ok((_, Some(_))) => Outcome::Solved(Play { plan: Plan::named(rules, &actions), value }),
        Ok((_, None)) => Outcome::Stopped(Stop::Cancelled, Partial::default()),
        Err(fault) => Outcome::Faulty(fault, Plan::named(rules, &actions)),
    }
}

fn request(problem: &Problem) -> Request {
    let Settings { is_exact, precision, .. } = *problem.settings;
    Request { is_exact, precision, wants_policy: problem.settings.wants(Need::Policy), declines_endless: false }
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
