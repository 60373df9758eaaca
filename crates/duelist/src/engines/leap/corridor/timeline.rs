//! Cuts a fight into stretches of turns in which the same moves are open, each a simple map of one variable.

use super::super::probe::{Effect, Piece, Probe, Symbol, Update};
use crate::base::budget::Budget;
use crate::base::interval::{FAR, WordInterval};
use crate::engines::outcome::NoProof;
use crate::engines::reasons::Objection;
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};

/// A level that has cost nothing after so many is not what limits the fight.
const FIRST_STRETCHES: usize = 64;
const MOST_STRETCHES: usize = 200_000;
const BYTES_PER_MOVE: usize = 256;

/// The places of the two tested symbols.
const CLOCK: usize = 0;
const LEVEL: usize = 1;

/// What an action does while the level is in `range`. It costs `cost + rate * level`.
#[derive(Clone)]
pub(super) struct Move {
    pub(super) action: usize,
    pub(super) range: WordInterval,
    /// `None` ends the fight and qualifies.
    pub(super) update: Option<Update>,
    pub(super) cost: i128,
    pub(super) rate: i64,
}

pub(super) struct Stretch {
    pub(super) turns: i128,
    pub(super) moves: Vec<Move>,
}

/// The level is negated if need be, so that no rate is negative.
pub(super) struct Timeline {
    pub(super) level: Slot,
    pub(super) is_negated: bool,
    pub(super) first: i128,
    /// Only one of a single turn may end the fight. No play outlasts the last.
    pub(super) stretches: Vec<Stretch>,
    pub(super) denominator: i128,
}

/// The one variable that the actions assign, beside the totals in the goal. Those follow it in the list.
pub(super) fn symbols(rules: &Rules) -> Option<Vec<Symbol>> {
    let mut totals = rules.goal.numerator.linear()?.factors;
    totals.remove(&TURNS);
    let mut assigned = rules.actions.iter().flat_map(|action| action.footprint().writes).flatten();
    let mut assigned = assigned.by_ref().filter(|slot| *slot < rules.variables.len() && !totals.contains_key(slot));
    let level = assigned.next()?;
    let fits = assigned.all(|slot| slot == level) && totals.len() + 2 <= super::super::probe::MOST_SYMBOLS;
    fits.then(|| [TURNS, level].into_iter().chain(totals.into_keys()).map(|slot| Symbol { slot, modulus: 1 }).collect())
}

pub(super) fn timeline(
    rules: &Rules,
    symbols: &[Symbol],
    start: &[i128],
    ranges: &[WordInterval],
    budget: &Budget,
) -> Result<Timeline, NoProof> {
    let (level, declined) = (symbols[LEVEL].slot, || NoProof::Declined(Objection::NoTimeline));
    let mut probe = Probe::new(rules, start, symbols, &[ranges[TURNS], ranges[level]]).map_err(|_| declined())?;
    (probe.may_reset[LEVEL], probe.rated) = (true, Some(LEVEL));
    let (mut cells, mut turn, mut stretches) = (Some(probe.start.clone()), start[TURNS], Vec::new());
    let most = MOST_STRETCHES.min(budget.memory_limit / BYTES_PER_MOVE / rules.actions.len().max(1));
    while let Some(now) = cells.take() {
        budget.check()?;
        let (mut last, mut moves) = (FAR, Vec::new());
        for action in 0..rules.actions.len() {
            for Piece { stretches, effect, rate } in probe.pieces(&now, Some(action)).map_err(|_| declined())? {
                let WordInterval { low, high } = stretches[CLOCK];
                if high >= turn {
                    last = last.min(if low > turn { low - 1 } else { high });
                }
                let (update, cost) = match effect {
                    _ if !stretches[CLOCK].contains(turn) => continue,
                    Effect::Ends { cost } => (None, cost),
                    // The rest of the state must not depend on what is chosen.
                    Effect::Goes { next, updates, cost } => {
                        if updates[CLOCK] != Update::Shift(1) || *cells.get_or_insert_with(|| next.clone()) != next {
                            return Err(declined());
                        }
                        (Some(updates[LEVEL]), cost.into())
                    }
                };
                moves.push(Move { action, range: stretches[LEVEL], update, cost, rate });
            }
        }
        let is_steady = cells.as_ref() == Some(&now);
        let turns = if is_steady { last - turn + 1 } else { 1 };
        if stretches.len() == most || turns >> 62 > 0 || turns > 1 && moves.iter().any(|it| it.update.is_none()) {
            return Err(declined());
        }
        stretches.push(Stretch { turns, moves });
        turn += turns;
        if stretches.len() == FIRST_STRETCHES && stretches.iter().flat_map(|it| &it.moves).all(|it| it.rate == 0) {
            return Err(declined());
        }
    }
    let is_negated = stretches.iter().flat_map(|stretch| &stretch.moves).any(|it| it.rate < 0);
    for it in stretches.iter_mut().flat_map(|stretch| &mut stretch.moves).filter(|_| is_negated) {
        let negated = |value: i64| value.checked_neg().ok_or_else(declined);
        (it.range, it.rate) =
            (it.range.negated(), Some(negated(it.rate)?).filter(|&rate| rate >= 0).ok_or_else(declined)?);
        if let Some(Update::Shift(amount) | Update::Reset(amount)) = &mut it.update {
            *amount = negated(*amount)?;
        }
    }
    let first = if is_negated { -start[level] } else { start[level] };
    Ok(Timeline { level, is_negated, first, stretches, denominator: probe.denominator })
}
