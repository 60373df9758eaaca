//! Plays a strategy out.
//!
//! A strategy leaves no choice, so its play is one path: it ends, or it meets a state again and so never ends.
//! Brent's method finds the repeat with one saved state. States are compared only in what can steer the play, so a
//! running total or `turns` does not hide a loop. The time is in proportion to the play's length.

use std::ops::Range;

use super::outcome::{Outcome, Play};
use crate::budget::{Budget, Progress};
use crate::integer::Int;
use crate::number::Number;
use crate::plan::journal::Journal;
use crate::plan::replay::explain;
use crate::rules::code::{Expr, Fault, Operator, Slot, TURNS};
use crate::rules::game::{Game, Plain};
use crate::rules::quantity::Quantity;
use crate::rules::{Ending, Rules};
use crate::wording::count;

/// The reason for a loss quotes a plan of up to this many bytes.
const LONGEST_QUOTE: usize = 200;

pub(super) fn play_out(rules: &Rules, budget: &Budget) -> Outcome {
    let mut journal =
        Journal::new(rules.actions.iter().map(|action| action.name.clone()).collect(), budget.memory_limit);
    play(rules, budget, &mut journal).unwrap_or_else(|fault| Outcome::Faulty(fault, journal.take_plan()))
}

fn play(rules: &Rules, budget: &Budget, journal: &mut Journal) -> Result<Outcome, Fault> {
    let steering = Steering::of(rules);
    let mut game = Game::new(rules, Plain);
    let mut ending = game.start()?;
    let mut saved = game.memory.clone();
    let mut played = 0u64;
    while ending.is_none() {
        let Some(action) = game.choice()? else { break };
        if let Err(stop) = budget.check().and_then(|()| journal.push(action)) {
            return Ok(Outcome::Stopped { stop, best: None, bound: None });
        }
        ending = game.play(action)?;
        played += 1;
        if ending.is_none() && steering.is_same(&saved, &game.memory) {
            return Ok(endless(rules, &saved[TURNS].value, &game.memory[TURNS].value));
        }
        if played.is_power_of_two() {
            saved.clone_from(&game.memory);
        }
        if let Some(listener) = budget.listener.as_ref().filter(|_| played.is_multiple_of(1 << 20)) {
            listener(&Progress { states: played, ..Progress::default() });
        }
    }
    let ending = ending.unwrap_or(Ending::Stuck);
    if rules.qualifies(ending) {
        return Ok(Outcome::Solved(Play { value: game.goal()?, plan: journal.take_plan() }));
    }
    let plan = journal.take_plan().to_string();
    let way = if (1..=LONGEST_QUOTE).contains(&plan.len()) { format!(", after `{plan}`") } else { String::new() };
    let turn = number(&game.memory[TURNS].value).grouped();
    Ok(Outcome::Unwinnable(format!("{} in turn {turn}{way}", explain::defeat(rules, ending))))
}

fn number(value: &Int) -> Number {
    Number(value.to_big().into())
}

fn endless(rules: &Rules, first_turn: &Int, next_turn: &Int) -> Outcome {
    if first_turn == next_turn {
        return Outcome::Unwinnable(format!("it takes free actions for ever in turn {}", number(first_turn).grouped()));
    }
    let reason =
        format!("the play goes on for ever, in a loop of {}", count(&number(&(next_turn - first_turn)), "turn"));
    if rules.rewards_endless_play() { Outcome::Unbounded(reason) } else { Outcome::Unwinnable(reason) }
}

/// The part of a state that decides what is played next, whether the fight ends, and whether the rules go wrong.
struct Steering {
    /// Without `turns`.
    slots: Vec<Slot>,
    /// Only the remainder of `turns` by this matters, or with `None` all of it.
    period: Option<Int>,
}

impl Steering {
    fn of(rules: &Rules) -> Steering {
        let mut steers: Vec<&Expr> = Vec::new();
        let mut assignments: Vec<(&Expr, Range<Slot>)> = Vec::new();
        let mut sort = |expr, target| match target {
            Some(target) => {
                push_hazards(expr, &mut steers);
                assignments.push((expr, target));
            }
            None => steers.push(expr),
        };
        let bodies = rules.actions.iter().flat_map(|action| &action.body);
        bodies.chain(&rules.before).chain(&rules.after).for_each(|it| it.visit_expressions(&mut sort));
        let requirements = rules.actions.iter().flat_map(|action| &action.requirements).map(|it| &it.holds);
        let endings = rules.wins.iter().chain(&rules.losses).map(|rule| &rule.holds);
        let conditions = rules.strategy.iter().flat_map(|strategy| &strategy.lines).map(|(_, condition)| condition);
        requirements.chain(endings).chain(conditions).for_each(|it| it.visit_expressions(&mut sort));

        let mut matters = vec![false; rules.slot_count];
        let mut period = Int::ONE;
        for round in 0.. {
            steers.drain(..).for_each(|expr| mark(expr, &mut matters, &mut period));
            // A long chain of assignments would take a round for each link, and marking too much is sound.
            let feeds = |(_, target): &mut (_, Range<Slot>)| round > 100 || matters[target.clone()].contains(&true);
            steers.extend(assignments.extract_if(.., feeds).map(|(expr, _)| expr));
            if steers.is_empty() {
                break;
            }
        }
        let slots = (0..rules.variables.len()).filter(|&slot| slot != TURNS && matters[slot]).collect();
        Steering { slots, period: (!matters[TURNS] && rules.goal.turn_limit.is_none()).then_some(period) }
    }

    fn is_same(&self, earlier: &[Quantity], later: &[Quantity]) -> bool {
        self.slots.iter().all(|&slot| earlier[slot] == later[slot])
            && match &self.period {
                Some(period) => (&later[TURNS].value - &earlier[TURNS].value).div_mod(period).1.is_zero(),
                None => earlier[TURNS] == later[TURNS],
            }
    }
}

/// Pushes the parts of an expression that decide whether it divides by zero or leaves a list.
fn push_hazards<'r>(expr: &'r Expr, steers: &mut Vec<&'r Expr>) {
    match expr {
        Expr::Element(_) | Expr::Table(..) | Expr::If(_) => steers.push(&expr.inner()[0]),
        Expr::Binary(Operator::Divide | Operator::Remainder, operands, _) => steers.push(&operands[1]),
        _ => {}
    }
    expr.inner().iter().for_each(|inner| push_hazards(inner, steers));
}

fn mark(expr: &Expr, matters: &mut [bool], period: &mut Int) {
    match (expr, expr.inner()) {
        (Expr::Binary(Operator::Remainder, ..), [Expr::Slot(TURNS), Expr::Constant(divisor)])
            if !divisor.is_zero() && period.bits() < 128 =>
        {
            *period = period.lcm(&divisor.abs());
            return;
        }
        (Expr::Slot(slot), _) => matters[*slot] = true,
        (Expr::Element(element), _) => matters[element.slots.clone()].fill(true),
        _ => {}
    }
    expr.inner().iter().for_each(|inner| mark(inner, matters, period));
}
