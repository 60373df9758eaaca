//! Plays a strategy out.
//!
//! A strategy leaves no choice, so its play is one path: it ends, or it meets a state again and so never ends.
//! Brent's method finds the repeat with one saved state. States are compared only in what can steer the play, so a
//! running total or `turns` does not hide a loop.
//!
//! A long play is fast-forwarded. Where that finds no pattern it is slower than plain play, so the two take turns.

mod own;

pub(crate) use own::OwnStrategies;

use super::outcome::{Attempt, Claim, Outcome, Partial, Play};
use super::reasons::{Argument, Cause, Method, Objection};
use super::solver::{Engine, Problem, Solver};
use crate::analysis::dataflow::Steering;
use crate::base::budget::{Budget, Progress, Stop};
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::fast_forward::{Forward, Halt, Journey, Leaf, MOST_VARIABLES, Meter, Point, Source};
use crate::model::code::{Fault, Mistake, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::quantity::Quantity;
use crate::model::{Ending, Rules};
use crate::plan::journal::Journal;

/// A play is short up to this many actions, and is not fast-forwarded.
const SHORT: u64 = 2_000;

/// The work that fast-forwarding gets before plain play has a go, at this many actions for each unit.
const FIRST_ALLOWANCE: u64 = 100_000;
const ACTIONS_PER_WORK: u64 = 8;

pub(crate) struct PlayOut;

impl Solver for PlayOut {
    fn name(&self) -> &'static str {
        "strategy"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        match problem.rules {
            Rules { has_chance: true, .. } => Some(Objection::Draws),
            Rules { is_game: true, .. } => Some(Objection::Enemy),
            Rules { strategy: None, .. } => Some(Objection::NoStrategy),
            _ => None,
        }
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        let (outcome, has_leapt) = play_out(problem.rules, budget, problem.settings.engine != Some(Engine::Search));
        let method = if has_leapt { Method::Leap } else { Method::Search };
        Ok(Claim { method, outcome, argument: vec![Argument::PlayedOut { has_leapt }] })
    }
}

/// Returns the outcome, and whether the play was fast-forwarded.
pub(crate) fn play_out(rules: &Rules, budget: &Budget, may_leap: bool) -> (Outcome, bool) {
    let attempt = |pace| {
        let names = rules.actions.iter().map(|action| action.name.clone()).collect();
        let mut journal = Journal::new(names, budget.memory_limit);
        play(rules, budget, &mut journal, pace).unwrap_or_else(|fault| Outcome::Faulty(fault, journal.take_plan()))
    };
    if !may_leap || rules.variables.len() > MOST_VARIABLES {
        return (attempt(Pace::Plain(u64::MAX)), false);
    }
    match attempt(Pace::Plain(SHORT)) {
        Outcome::Stopped(..) if budget.check().is_ok() => (attempt(Pace::Leaping), true),
        outcome => (outcome, false),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// Stops after this many actions.
    Plain(u64),
    Leaping,
}

/// The strategy's choices, as the steps of a play.
struct Choices<'r>(&'r Rules);

impl Source for Choices<'_> {
    /// The next step ends the fight or goes wrong, and is left to plain play.
    type End = ();

    fn step(&mut self, from: &Point, _: &mut Meter) -> Result<Leaf, ()> {
        let mut game = Game::watching(self.0, from);
        let action = game.choice().ok().flatten().ok_or(())?;
        if game.play(action) == Ok(None) { Ok(game.leaf(from, action, true)) } else { Err(()) }
    }
}

fn play(rules: &Rules, budget: &Budget, journal: &mut Journal, pace: Pace) -> Result<Outcome, Fault> {
    let stopped = |stop| Ok(Outcome::Stopped(stop, Partial::default()));
    // If the budget stops this, it stops the first action too.
    let steering = Steering::of(rules, budget).ok();
    let mut game = Game::new(rules, Plain);
    let mut ending = game.start()?;
    let mut saved = game.memory.clone();
    let (mut played, mut next_leap, mut allowance) = (0u64, 0, FIRST_ALLOWANCE);
    while ending.is_none() {
        if pace == Pace::Plain(played) {
            return stopped(Stop::Work);
        } else if pace == Pace::Leaping && played == next_leap {
            let (mut point, mut meter) = (game.here(), Meter::new(budget, allowance));
            let Journey { runs, halt, .. } = Forward::default().run(&mut Choices(rules), &mut point, None, &mut meter);
            game.move_to(&point);
            if let Err(stop) = journal.append(&runs) {
                return stopped(stop);
            }
            match halt {
                Halt::Endless { turns_pass: true } => return Ok(for_ever(rules, None)),
                Halt::Endless { .. } => return Ok(endless(rules, &point.values[TURNS], &point.values[TURNS])),
                Halt::TooLarge => return Err(Fault { mistake: Mistake::TooLarge, span: rules.goal.numerator.span }),
                Halt::Reached | Halt::Ended(()) | Halt::Stopped(_) => {}
            }
            (next_leap, allowance) = (played + meter.work * ACTIONS_PER_WORK, allowance.saturating_mul(2));
        }
        let Some(action) = game.choice()? else { break };
        if let Err(stop) = budget.check().and_then(|()| journal.push(action)) {
            return stopped(stop);
        }
        ending = game.play(action)?;
        played += 1;
        if ending.is_none() && steering.as_ref().is_some_and(|it| is_repeat(it, &saved, &game.memory)) {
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
    let (turn, plan) = (number(&game.memory[TURNS].value), Box::new(journal.take_plan()));
    Ok(Outcome::Unwinnable(Cause::Defeat { ending, turn, plan }))
}

fn is_repeat(steering: &Steering, earlier: &[Quantity], later: &[Quantity]) -> bool {
    steering.slots.iter().all(|&slot| earlier[slot] == later[slot])
        && steering.period.are_alike(&earlier[TURNS].value, &later[TURNS].value)
}

fn number(value: &Int) -> Number {
    Number(value.to_big().into())
}

fn endless(rules: &Rules, first_turn: &Int, next_turn: &Int) -> Outcome {
    if first_turn == next_turn {
        return Outcome::Unwinnable(Cause::EndlessFreeActions { turn: number(first_turn) });
    }
    for_ever(rules, Some(number(&(next_turn - first_turn))))
}

fn for_ever(rules: &Rules, period: Option<Number>) -> Outcome {
    let cause = Cause::EndlessPlay(period);
    if rules.rewards_endless_play() { Outcome::Unbounded(cause) } else { Outcome::Unwinnable(cause) }
}
