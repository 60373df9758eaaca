//! Plays a plan by the rules, and tells what it reaches.

pub(crate) mod explain;
mod reading;
pub(crate) mod sample;
mod stride;
mod table;
mod trace;
mod walk;

use std::fmt;

pub use reading::Reading;
pub use table::{Row, Table};
pub use trace::Event;

use super::Plan;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Error;
use crate::base::number::Number;
use crate::model::code::{Fault, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::{Ending, Rules};
use crate::report::wording::{self, count};
use table::Recorder;
pub(crate) use trace::Thrower;
use trace::{Listener, Tracer};
use walk::{End, Refusal, walk};

/// A fault's error spells out the way there, up to this many actions.
const LONGEST_WAY: usize = 1 << 20;

/// A plan of up to this many actions is simply played.
const SHORT: usize = 200;

/// What a plan reaches. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// How it ends.
    pub ending: Finish,
    /// The goal's value, if the fight is won. For `maximize chance` a lost fight has the value 0.
    pub value: Option<Number>,
    /// How many turns have begun.
    pub turns: Number,
    /// The declared variables, as the plan leaves them.
    pub state: Vec<(String, Reading)>,
    /// Why the fight is not won, as a clause.
    pub reason: Option<String>,
    /// The first choices, and the last state.
    pub table: Table,
    /// Every variable, as [`Game::state`] gives them.
    pub(crate) cells: Vec<i128>,
    pub(crate) fight_ending: Option<Ending>,
    pub(crate) stop: Option<Stop>,
    sentence: String,
}

/// How a replay ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// A `win` line holds, or a fight that has none has ended.
    Won,
    /// The fight has ended without a win.
    Lost,
    /// The plan is over, and the fight is not.
    Unfinished,
    /// An action of the plan cannot be played.
    Illegal,
    /// The time limit or a [`Cancel`](crate::Cancel) came first.
    Stopped,
}

impl Finish {
    /// The ending as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Finish::Won => "won",
            Finish::Lost => "lost",
            Finish::Unfinished => "unfinished",
            Finish::Illegal => "illegal",
            Finish::Stopped => "stopped",
        }
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

/// Replays a plan over the actions of a fight without chance, keeping at most `rows` choices for the table.
pub(crate) fn replay(
    rules: &Rules,
    plan: &Plan,
    budget: &Budget,
    rows: usize,
    listener: Option<Listener>,
) -> Result<Replay, Error> {
    replay_with(None, rules, plan, budget, rows, listener)
}

/// The same for any fight. With dice, what is left of the plan when the fight ends is ignored.
pub(crate) fn replay_with(
    dice: Option<Thrower>,
    rules: &Rules,
    plan: &Plan,
    budget: &Budget,
    rows: usize,
    listener: Option<Listener>,
) -> Result<Replay, Error> {
    // A listener hears of every action, and the table needs only the first few.
    let most = if listener.is_some() || rules.has_chance { u128::MAX } else { rows.max(SHORT) as u128 };
    let mut game = Game::new(rules, Tracer::new(rules, listener));
    game.arithmetic.dice = dice;
    let mut recorder = Recorder::new(rules, rows);
    let (mut end, mut played) = walk(&mut game, plan, most, budget, |game, action| {
        recorder.record(&game.memory, action);
        game.arithmetic.tell_action(&game.memory, action);
    });
    if matches!(end, End::Unfinished) && played == most {
        let mut fast = Game::new(rules, Plain);
        (end, played) = stride::stride(&mut fast, plan, budget);
        game.memory = fast.memory;
    }
    if let (true, End::Illegal(_, Refusal::Over(ending))) = (rules.has_chance, &end) {
        end = End::Ended(*ending);
    }
    game.arithmetic.tell_turn(&game.memory);
    let turns = reading::number(&game.memory[TURNS]);
    let turn = turns.grouped();
    let mut value = None;
    let (ending, reason, lead) = match &end {
        End::Faulty(fault) => return Err(fault_after(rules, fault, plan, played)),
        End::Ended(ending) if rules.qualifies(*ending) => {
            let goal = Number(game.goal().map_err(|fault| fault_after(rules, &fault, plan, played))?);
            let lead = wording::capitalized(&wording::achievement(rules, value.insert(goal), Some(&turns)));
            (Finish::Won, None, lead)
        }
        End::Ended(ending) => {
            value = rules.goal.is_chance.then(|| 0.into());
            (Finish::Lost, Some(explain::defeat(rules, *ending).into()), format!("Loses in turn {turn}"))
        }
        End::Unfinished => {
            let reason = format!("the plan ends after {}", count(&Number(played.into()), "action"));
            (Finish::Unfinished, Some(reason), format!("Unfinished in turn {turn}"))
        }
        End::Illegal(action, refusal) => {
            (Finish::Illegal, Some(explain::refusal(rules, &game.memory, *action, refusal)), "Illegal".into())
        }
        End::Stopped(stop) => (Finish::Stopped, Some(stop.reason().into()), format!("Stopped in turn {turn}")),
    };
    Ok(Replay {
        ending,
        value,
        turns,
        state: reading::state(rules, &game.memory),
        sentence: reason.as_ref().map_or_else(|| format!("{lead}."), |reason| format!("{lead}: {reason}.")),
        reason,
        table: recorder.finish(&game.memory, played),
        cells: game.state(),
        fight_ending: if let End::Ended(ending) = end { Some(ending) } else { None },
        stop: if let End::Stopped(stop) = end { Some(stop) } else { None },
    })
}

fn fault_after(rules: &Rules, fault: &Fault, plan: &Plan, played: u128) -> Error {
    match usize::try_from(played) {
        Ok(played) if played <= LONGEST_WAY => {
            let way: Vec<_> = plan.action_indices().take(played).collect();
            explain::fault(rules, fault, &Plan::folded(plan.actions.clone(), &way))
        }
        _ => explain::mistake(rules, fault).with_help(format!("the plan's first {played} actions lead there")).into(),
    }
}
