//! Ranked goals: each is made best among the plays that are exactly best in those before it.
//!
//! Without chance, two goals become one: the first times a large weight, plus the second. If the best plan for that sum
//! is best in the first goal, then no plan that ties with it there is better in the second. So the weight needs no
//! proof, and every engine keeps its reach.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::confirm::confirm;
use super::run::run;
use super::solution::{Failure, Solution};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::engines::chance::{Verdict, line_of_play, ranks};
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Objection};
use crate::engines::solver::{Engine, Settings};
use crate::model::code::{Expr, Formula, Operator};
use crate::model::game::{Game, Plain};
use crate::model::{Ending, EndingRule, Goal, Objective, Rules};
use crate::plan::Plan;
use crate::plan::replay::replay;

/// A weight that proves too small grows by this factor, so many times.
const GROWTH: i64 = 1 << 16;
const TRIES: usize = 3;

pub(super) fn refine(
    rules: &Rules,
    settings: &Settings,
    mut solution: Solution,
    budget: &Budget,
) -> Result<Solution, Failure> {
    let Some(first) = solution.outcome.value().filter(|_| !rules.questions.later_goals.is_empty()) else {
        return Ok(solution);
    };
    if settings.luck.is_some() {
        return Err(Failure::Declined(Engine::Chance, Objection::RankedLuck));
    } else if rules.has_hidden_picks() {
        return Err(Failure::Declined(Engine::Chance, Objection::RankedMixes));
    }
    solution.argument.push(Argument::Ranked);
    let (values, mut play, mut failure) = match &solution.outcome {
        Outcome::Solved(play) if !rules.is_game => by_weights(rules, settings, play.plan.clone(), budget)?,
        _ => match ranks::solve(rules, budget) {
            (values, Ok((policy, is_complete))) if solution.engine == Engine::Chance => {
                let policy = is_complete.then_some(policy);
                solution.outcome = Outcome::Expected { lower: values[0].clone(), upper: values[0].clone(), policy };
                return Ok(Solution { values, ..solution });
            }
            (values, Ok((policy, _))) => match line_of_play(&*policy, first.clone(), budget) {
                Outcome::Solved(play) => (values, Some(play.plan), None),
                other => (values, None, Some(other)),
            },
            (values, Err(verdict)) => (
                values,
                None,
                Some(match *verdict {
                    Verdict::Faulty(fault, plan) => Outcome::Faulty(fault, plan),
                    Verdict::Unbounded(cause) => Outcome::Unbounded(cause),
                    Verdict::Stopped { stop, .. } => Outcome::Stopped(stop, Partial::default()),
                    _ => Outcome::Stopped(Stop::Work, Partial::default()),
                }),
            ),
        },
    };
    if let Some(plan) = play.take() {
        solution = confirm(
            rules,
            Solution { outcome: Outcome::Solved(Play { plan, value: first.clone() }), ..solution },
            settings,
            budget,
        )?;
    }
    match (failure.take(), &solution.outcome) {
        (Some(Outcome::Faulty(fault, plan)), _) => return Err(Failure::Faulty(fault.into(), plan.into(), None)),
        (Some(Outcome::Stopped(stop, _)), Outcome::Expected { lower, upper, .. }) => {
            let [reached, bound] = rules.goal.objective.worst_first([lower, upper]).map(|it| Some(it.clone()));
            solution.outcome = Outcome::Stopped(stop, Partial { reached, bound, ..Partial::default() });
        }
        (Some(Outcome::Stopped(stop, _)), known) => {
            solution.outcome = Outcome::Stopped(stop, Partial::new(known.play().cloned(), Some(first.clone())))
        }
        (Some(unbounded), _) => (solution.outcome, solution.replayed) = (unbounded, None),
        (None, _) => {}
    }
    Ok(Solution { values, ..solution })
}

/// The values that are settled, the best plan, and what came of the goal that is not settled.
type Refined = (Vec<RBig>, Option<Plan>, Option<Outcome>);

fn by_weights(rules: &Rules, settings: &Settings, mut plan: Plan, budget: &Budget) -> Result<Refined, Failure> {
    let settings =
        &Settings { engine: settings.engine.filter(|&it| it != Engine::Classic), table_rows: 0, ..Settings::default() };
    let value_of = |goal: &Goal, plan: &Plan| {
        let played = replay(rules, plan, &Budget { deadline: None, ..budget.clone() }, 0);
        let mut game = Game { rules, arithmetic: Plain, memory: played.memory };
        game.fraction(&goal.numerator, &goal.denominator)
            .map_err(|fault| Failure::Faulty(fault.into(), plan.clone().into(), None))
    };
    let (mut earlier, mut values) = (rules.goal.clone(), vec![value_of(&rules.goal, &plan)?]);
    let sizes = rules.variables.iter().map(|variable| Int::from(variable.start).abs()).max().unwrap_or_default();
    for goal in &rules.questions.later_goals {
        let best = value_of(&earlier, &plan)?;
        let mut weight = (Int::from(value_of(goal, &plan)?.abs().ceil()) + &sizes + 1) * 4;
        let mut tries = 0;
        while rules.strategy.is_none() && rules.has_choices() {
            let sum = weighted(&earlier, &weight, goal);
            // A later goal may outgrow any weight, and then the earlier value is made a condition of winning.
            let is_last = tries == TRIES;
            let derived = match is_last {
                true if rules.wins.is_empty() => {
                    return Ok((values, Some(plan), Some(Outcome::Stopped(Stop::Work, Partial::default()))));
                }
                true => held_to(rules, (&earlier, &best), &values[0], goal),
                false => Rules { goal: sum.clone(), ..rules.clone() },
            };
            let known = Play { value: value_of(&derived.goal, &plan)?, plan: plan.clone() };
            let outcome = run(
                &derived,
                settings,
                Some(known),
                &if is_last { budget.clone() } else { budget.share_of_limit(0.7) },
            )?
            .outcome;
            let is_tie =
                outcome.play().map(|play| value_of(&earlier, &play.plan)).transpose()?.is_some_and(|it| it == best);
            if let Some(play) = outcome.play().filter(|_| is_tie) {
                plan = play.plan.clone();
            }
            match outcome {
                Outcome::Solved(_) if is_tie => break,
                Outcome::Solved(_) if !is_last => (weight, tries) = (weight * GROWTH, tries + 1),
                Outcome::Unbounded(_) if tries + 1 < TRIES => (weight, tries) = (weight * GROWTH, tries + 1),
                Outcome::Stopped(stop, _) if is_last || rules.wins.is_empty() || budget.check().is_err() => {
                    return Ok((values, Some(plan), Some(Outcome::Stopped(stop, Partial::default()))));
                }
                Outcome::Unbounded(_) if is_last => return Ok((values, None, Some(outcome))),
                _ if is_last => {
                    return Ok((values, Some(plan), Some(Outcome::Stopped(Stop::Work, Partial::default()))));
                }
                _ => tries = TRIES,
            }
        }
        values.push(value_of(goal, &plan)?);
        earlier = if tries == TRIES {
            both_equal(&earlier, &best, goal, &values[values.len() - 1])
        } else {
            // The plan is best in the sum and in the earlier goal, so with one more of that, a tie is a tie in both.
            weighted(&earlier, &(weight + 1), goal)
        };
    }
    Ok((values, Some(plan), None))
}

fn times(a: Expr, b: Expr) -> Expr {
    match (a, b) {
        (Expr::Constant(a), Expr::Constant(b)) => Expr::Constant(a * b),
        (Expr::Constant(one), other) | (other, Expr::Constant(one)) if one.is_one() => other,
        (a, b) => a.with(Operator::Multiply, b),
    }
}

/// `weight * first + second`, as costs.
fn weighted(first: &Goal, weight: &Int, second: &Goal) -> Goal {
    let part = |own: &Goal, other: &Goal, weight: Int| {
        times(own.numerator.value.clone(), times(other.denominator.clone(), Expr::Constant(own.objective.cost(weight))))
    };
    let value = part(first, second, weight.clone()).with(Operator::Add, part(second, first, Int::ONE));
    joined(first, second, value, times(first.denominator.clone(), second.denominator.clone()))
}

/// A cost that is least, at 0, where both goals have these values.
fn both_equal(first: &Goal, first_value: &RBig, second: &Goal, second_value: &RBig) -> Goal {
    let both = equals(first, first_value).and(equals(second, second_value));
    joined(first, second, Expr::number(1).with(Operator::Subtract, both), Expr::number(1))
}

fn joined(first: &Goal, second: &Goal, value: Expr, denominator: Expr) -> Goal {
    let prelude = [&first.numerator.prelude[..], &second.numerator.prelude].concat();
    let numerator = Formula { prelude, value, span: second.numerator.span };
    Goal { objective: Objective::Minimize, is_chance: false, numerator, denominator, turn_limit: first.turn_limit }
}

fn equals(goal: &Goal, value: &RBig) -> Expr {
    let [above, below] =
        [value.numerator().clone(), value.denominator().clone().into()].map(|it| Expr::Constant(it.into()));
    times(goal.numerator.value.clone(), below).with(Operator::Equal, times(goal.denominator.clone(), above))
}

/// The fight for a later goal, in which a win with another value of the earlier is a loss.
fn held_to(rules: &Rules, (earlier, best): (&Goal, &RBig), first_value: &RBig, goal: &Goal) -> Rules {
    let mut held = Rules { goal: goal.clone(), ..rules.clone() };
    let differs = Expr::number(1).with(Operator::Subtract, equals(earlier, best));
    let (local, mut reads) = (held.slot_count, Vec::new());
    held.slot_count += 1;
    let test = Formula { value: differs, ..earlier.numerator.clone() };
    test.visit_expressions(&mut |expr, _| {
        expr.visit_reads(&mut |slots| reads.extend(slots.filter(|&it| it < rules.variables.len())))
    });
    for EndingRule { holds, reads: own, .. } in &rules.wins {
        use crate::model::code::Statement;
        let then = test.prelude.iter().cloned().chain([Statement::set(local, test.value.clone())]).collect();
        let check = Statement::If(holds.value.clone(), then, vec![Statement::set(local, Expr::number(0))]);
        let holds = Formula {
            prelude: holds.prelude.iter().cloned().chain([check]).collect(),
            value: Expr::Slot(local),
            span: holds.span,
        };
        let reads = std::collections::BTreeSet::from_iter(own.iter().chain(&reads).copied()).into_iter().collect();
        held.losses.push(EndingRule { holds, reads, ending: Ending::Lost });
    }
    if rules.wants_fewest_turns() {
        held.goal.turn_limit = i128::try_from(first_value.floor()).ok();
    }
    held
}
