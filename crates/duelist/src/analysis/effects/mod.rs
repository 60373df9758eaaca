//! What each action adds to each variable, as intervals, in time that follows the size of its own code.
//!
//! This is abstract interpretation, for fights with too many actions for the prover. The close of the turn is run once,
//! apart from the actions. As elsewhere, a mistake in the rules is a dead end.

mod expression;
mod run;
mod store;

use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::Rules;
use crate::model::code::{Expr, Operator, Slot, TURNS};
use crate::model::turn::{Stage, TurnGraph};
pub(crate) use expression::combine;
use run::Run;
use store::Store;

/// The steps of evaluation that any fight may take, and those for each of its actions and variables.
const WORK: usize = 3_000_000;
const WORK_PER_PART: usize = 1_500;

/// Each action may run an ending that reads a whole list.
const MOST_FOR_ENDINGS: usize = 60_000_000;

/// The bytes that a step of that work may leave behind.
const BYTES_PER_WORK: usize = 8;

const LONGEST_PERIOD: i64 = 60;

/// With more actions, all turns are taken as alike.
const MOST_PHASED_ACTIONS: usize = 200;

/// Guessed ranges that are still widening after so many rounds are given up.
const MOST_ROUNDS: usize = 6;

/// In bits.
const WIDEST: usize = 256;

pub(crate) struct Effects {
    /// For each variable, a range that holds at every choice.
    pub(crate) at_choice: Vec<Interval>,
    /// The same, just after an action that ends the turn.
    pub(crate) at_close: Vec<Interval>,
    /// One for each remainder of `turns` that the rules ask for, beginning with that of the first choice.
    pub(crate) phases: Vec<Phase>,
}

pub(crate) struct Phase {
    pub(crate) actions: Vec<Effect>,
    /// From the end of an action to the next turn's first choice.
    pub(crate) close: Effect,
}

/// Each list ascends by slot. A variable that it leaves out is unchanged, and anywhere in its range.
#[derive(Default)]
pub(crate) struct Effect {
    /// What the requirements demand.
    pub(crate) guard: Vec<(Slot, Interval)>,
    /// `None` if the fight never goes on after it.
    pub(crate) goes_on: Option<Vec<Change>>,
    /// Up to any ending in it that qualifies, if there may be one.
    pub(crate) ends: Option<Vec<Change>>,
    /// Its requirements fail in the state that it leaves.
    pub(crate) blocks_itself: bool,
}

pub(crate) struct Change {
    pub(crate) slot: Slot,
    pub(crate) delta: Interval,
    pub(crate) after: Interval,
}

impl Effect {
    /// Those of the whole stage, or if it always ends the fight, those up to there.
    pub(crate) fn changes(&self) -> Option<&[Change]> {
        self.goes_on.as_deref().or(self.ends.as_deref())
    }
}

impl Effects {
    /// `start` is the first choice, and all its values are exact.
    pub(crate) fn derive(rules: &Rules, start: &[i128], budget: &Budget) -> Result<Effects, Stop> {
        let read = rules.ending_lines().map(|line| line.reads.len()).sum::<usize>();
        let for_endings =
            (rules.actions.len().saturating_mul(read).saturating_mul(WORK_PER_PART)).min(MOST_FOR_ENDINGS);
        let work = WORK + WORK_PER_PART * (rules.actions.len() + start.len()) + for_endings;
        let graph = TurnGraph::new(rules);
        let mut run = Run::new(&graph, period(rules), work.min(budget.memory_limit / BYTES_PER_WORK), budget);
        // Ranges are guessed and widened until no step leaves them. Most variables stay positive, or at least at 0.
        let guess = |&value: &i128| Interval { low: Some(value.min(1).into()), high: Some(value.into()) };
        let mut ranges: Vec<_> = start.iter().map(guess).collect();
        // Charges and cooldowns are known to reach 0, and `turns` to grow. That saves a round.
        for (range, variable) in ranges.iter_mut().zip(&rules.variables).filter(|it| !it.1.is_declared()) {
            *range = Interval { low: Some(variable.start.min(0).into()), high: None };
        }
        for round in 1.. {
            let effects = Effects::within(ranges, &mut run, rules, start)?;
            let reached = effects.reached(rules);
            if reached.iter().zip(&effects.at_choice).all(|(reached, range)| range.hull(reached) == *range) {
                ranges = effects.narrowed(start);
                break;
            }
            ranges = effects.at_choice;
            for (range, reached) in ranges.iter_mut().zip(&reached) {
                if reached.low < range.low {
                    range.low = reached.is_at_least(0).then_some(Int::ZERO);
                }
                range.high.take_if(|high| reached.high.as_ref().is_none_or(|reached| reached > high));
            }
            if round == MOST_ROUNDS {
                ranges.fill(Interval::ALL);
            }
        }
        run.notes_exits = true;
        Effects::within(ranges, &mut run, rules, start)
    }

    fn within(at_choice: Vec<Interval>, run: &mut Run, rules: &Rules, start: &[i128]) -> Result<Effects, Stop> {
        let period = run.period;
        let residue = |phase: usize| (start[TURNS] + phase as i128).rem_euclid(period.into()) as i64;
        let (mut phases, mut at_close) = (Vec::new(), at_choice.clone());
        run.store = Store::new(&at_choice, rules.slot_count);
        for phase in 0..period as usize {
            run.residue = residue(phase);
            let mut actions = Vec::new();
            for (index, action) in rules.actions.iter().enumerate() {
                let effect = run.effect(&action.requirements, Stage::Action(index))?;
                if !action.is_free {
                    widen(&mut at_close, &effect);
                }
                actions.push(effect);
            }
            phases.push(Phase { actions, close: Effect::default() });
        }
        run.store = Store::new(&at_close, rules.slot_count);
        for (index, phase) in phases.iter_mut().enumerate() {
            run.residue = residue(index);
            phase.close = run.effect(&[], Stage::Close)?;
        }
        Ok(Effects { at_choice, at_close, phases })
    }

    /// Covers every choice that follows one in the ranges.
    fn reached(&self, rules: &Rules) -> Vec<Interval> {
        let mut reached = self.at_choice.clone();
        for phase in &self.phases {
            let free = phase.actions.iter().zip(&rules.actions).filter(|it| it.1.is_free);
            free.for_each(|(effect, _)| widen(&mut reached, effect));
            let Some(changes) = &phase.close.goes_on else { continue };
            let mut next = self.at_close.clone();
            changes.iter().for_each(|change| next[change.slot] = change.after.clone());
            reached.iter_mut().zip(&next).for_each(|(range, next)| *range = range.hull(next));
        }
        reached
    }

    /// A variable is past its first value only as far as a stage that moves it that way may leave it.
    fn narrowed(&self, start: &[i128]) -> Vec<Interval> {
        let mut ranges: Vec<_> = start.iter().map(|&value| Interval::point(Int::from(value))).collect();
        let effects = self.phases.iter().flat_map(|phase| phase.actions.iter().chain([&phase.close]));
        for Change { slot, delta, after } in effects.flat_map(|effect| effect.goes_on.iter().flatten()) {
            let (range, Interval { low, high }) = (ranges[*slot].clone(), ranges[*slot].hull(after));
            ranges[*slot].low = if delta.is_at_least(0) { range.low } else { low };
            ranges[*slot].high = if delta.is_at_most(0) { range.high } else { high };
        }
        ranges.iter().zip(&self.at_choice).map(|(narrow, range)| narrow.meet(range)).collect()
    }
}

fn widen(ranges: &mut [Interval], effect: &Effect) {
    effect.goes_on.iter().flatten().for_each(|change| ranges[change.slot] = ranges[change.slot].hull(&change.after));
}

/// The least common multiple of the small divisors of `turns`. Any period is sound.
fn period(rules: &Rules) -> i64 {
    if rules.actions.len() > MOST_PHASED_ACTIONS {
        return 1;
    }
    let mut period = Int::ONE;
    for expr in rules.expressions() {
        if let (Expr::Binary(Operator::Remainder, ..), [dividend, Expr::Constant(divisor)]) = (expr, expr.inner()) {
            let mut reads_turns = false;
            dividend.visit_reads(&mut |slots| reads_turns |= slots.contains(&TURNS));
            if reads_turns && divisor.is_positive() && period.lcm(divisor) <= Int::Small(LONGEST_PERIOD) {
                period = period.lcm(divisor);
            }
        }
    }
    period.to_i64().unwrap_or(1)
}
