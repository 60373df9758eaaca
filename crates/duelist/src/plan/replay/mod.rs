//! Plays a plan by the rules, and tells what it reaches.

pub(crate) mod reading;
pub(crate) mod sample;
mod stride;
mod table;
mod trace;
mod walk;

use dashu_ratio::RBig;

pub use reading::Reading;
pub use table::{Row, Table};
pub use trace::Event;

use super::Plan;
use crate::base::budget::Budget;
use crate::model::game::{Game, Plain};
use crate::model::quantity::Quantity;
use crate::model::{Action, Rules};
use table::Recorder;
use trace::Tracer;
pub(crate) use trace::{Listener, Thrower};
pub(crate) use walk::{End, Refusal, action_numbers, walk};

/// A plan of up to this many actions is simply played.
const SHORT: usize = 200;

/// From this many cooldowns and timers on, a long plan is played with them held as deadlines. The tests that
/// compare it with plain play have few.
const MANY_TIMERS: usize = if cfg!(test) { 2 } else { 32 };

/// Where a plan leads.
pub(crate) struct Played<'r> {
    pub(crate) end: End<'r>,
    /// How many were begun.
    pub(crate) actions: u128,
    /// The goal's value, if the fight has ended and qualifies.
    pub(crate) value: Option<RBig>,
    pub(crate) memory: Vec<Quantity>,
    pub(crate) table: Table,
}

/// Replays a plan over the actions of a fight without chance, keeping at most `rows` choices for the table.
pub(crate) fn replay<'r>(rules: &'r Rules, plan: &Plan, budget: &Budget, rows: usize) -> Played<'r> {
    replay_with(None, rules, plan, budget, rows, None)
}

/// The same for any fight. With dice, what is left of the plan when the fight ends is ignored.
pub(crate) fn replay_with<'r>(
    dice: Option<Thrower>,
    rules: &'r Rules,
    plan: &Plan,
    budget: &Budget,
    rows: usize,
    listener: Option<Listener>,
) -> Played<'r> {
    // A listener hears of every action, and the table needs only the first few.
    let is_implied = |action: &Action| {
        action.is_automatic
            && !plan.actions.iter().zip(0..).any(|(name, at)| *name == action.name && plan.uses_of(at) > 0)
    };
    let is_walked = listener.is_some() || rules.has_chance || rules.is_game || rules.actions.iter().any(is_implied);
    let most = if is_walked { u128::MAX } else { rows.max(SHORT) as u128 };
    let mut game = Game::new(rules, Tracer::new(rules, listener));
    game.arithmetic.dice = dice;
    let mut recorder = Recorder::new(rules, rows);
    let (mut end, mut actions) = walk(&mut game, plan, most, budget, |game, action| {
        recorder.record(&game.memory, action);
        game.arithmetic.tell_action(&game.memory, action);
    });
    if matches!(end, End::Unfinished) && actions == most {
        let mut fast = Game::new(rules, Plain);
        let strode;
        (end, strode) = stride::stride_sparsely(&mut fast, plan, MANY_TIMERS, budget);
        // It starts afresh, and a limit may stop it short of the walk.
        if strode >= actions {
            (actions, game.memory) = (strode, fast.memory);
        }
    }
    if let (true, End::Illegal(_, Refusal::Over(ending))) = (rules.has_chance, &end) {
        end = End::Ended(*ending);
    }
    game.arithmetic.tell_turn(&game.memory);
    let qualifies = matches!(end, End::Ended(ending) if rules.qualifies(ending));
    let value = qualifies.then(|| game.goal().map_err(|fault| end = End::Faulty(fault)).ok()).flatten();
    Played { end, actions, value, table: recorder.finish(&game.memory, actions), memory: game.memory }
}
