//! Finds draws under which a plan reaches its value, so that a plan for the best or worst luck can be replayed.
//!
//! It uses the plain interpreter and nothing of the engine. Such luck mostly takes one end of each draw, so it first
//! tries the ways to fix an end for each draw in the rules, and only then searches.

use rustc_hash::FxHashSet;

use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::chance::MOST_EXPLOSIONS;
use crate::engines::chance::turn::draw::Odds;
use crate::engines::outcome::Play;
use crate::model::code::{Draw, Fault, Mistake};
use crate::model::game::{Drawing, Game};
use crate::model::{Ending, Rules};
use crate::plan::replay::Thrower;

/// The actions that the search may play: a second or so.
const MOST_WORK: usize = 1_000_000;

/// The first so many draws of the rules are tried at either end.
const MOST_FIXED: u32 = 8;

pub(super) enum Draws {
    Found(Vec<Int>),
    Impossible,
    TooMany,
}

pub(super) fn find(rules: &Rules, play: &Play, budget: &Budget) -> Draws {
    let actions: Vec<_> = play.plan.action_indices().take(MOST_WORK).collect();
    let mut game = Game::new(rules, Script::default());
    while game.arithmetic.high_first < 1 << game.arithmetic.places.len().min(MOST_FIXED as usize) {
        if let found @ Draws::Found(_) = search(&mut game, play, &actions, actions.len() + 1, budget) {
            return found;
        }
        game.arithmetic.high_first += 1;
    }
    let bytes = 64 + 2 * size_of::<i128>() * rules.variables.len();
    search(&mut game, play, &actions, MOST_WORK.min(budget.memory_limit / 2 / bytes), budget)
}

/// Throws these draws in turn.
pub(super) fn thrower(draws: Vec<Int>) -> Thrower {
    let mut draws = draws.into_iter();
    Box::new(move |_, _| draws.next().ok_or(Mistake::TooLarge))
}

/// One action on the way, or the start of the fight, with the draws that it is being tried with.
struct Level {
    state: Vec<i128>,
    picks: Vec<Pick>,
}

fn search(game: &mut Game<Script>, play: &Play, actions: &[usize], work: usize, budget: &Budget) -> Draws {
    let start = game.rules.variables.iter().map(|variable| variable.start).collect();
    let (mut path, mut seen) = (vec![Level { state: start, picks: Vec::new() }], FxHashSet::default());
    for _ in (0..work).take_while(|_| budget.check().is_ok()) {
        let played = path.len() - 1;
        let level = &mut path[played];
        game.load(&level.state);
        (game.arithmetic.picks, game.arithmetic.used) = (std::mem::take(&mut level.picks), 0);
        let ending = advance(game, played.checked_sub(1).map(|last| actions[last]));
        level.picks = std::mem::take(&mut game.arithmetic.picks);
        match (ending, actions.get(played)) {
            (Ok(Some(ending)), None) if game.rules.qualifies(ending) && game.goal().as_ref() == Ok(&play.value) => {
                return Draws::Found(path.into_iter().flat_map(|it| it.picks).map(|it| it.result).collect());
            }
            (Ok(None), Some(&next))
                if game.is_usable(next) == Ok(true)
                    && seen.insert((played, game.state()))
                    && (game.rules.strategy.is_none() || game.choice() == Ok(Some(next))) =>
            {
                path.push(Level { state: game.state(), picks: Vec::new() });
                continue;
            }
            _ => {}
        }
        while !path.last_mut().is_some_and(Level::next_draws) {
            if path.pop().is_none() {
                return Draws::Impossible;
            }
        }
    }
    Draws::TooMany
}

fn advance(game: &mut Game<Script>, action: Option<usize>) -> Result<Option<Ending>, Fault> {
    Ok(match action.map(|action| game.play(action)).unwrap_or_else(|| game.start())? {
        None if game.choice()?.is_none() => Some(Ending::Stuck),
        ending => ending,
    })
}

impl Level {
    /// Goes on to the next untried draws, if there are any.
    fn next_draws(&mut self) -> bool {
        while self.picks.pop_if(|pick| Int::Small(pick.tries + 1) == pick.size).is_some() {}
        self.picks.last_mut().map(|pick| pick.tries += 1).is_some()
    }
}

struct Pick {
    /// How many of its results were tried before. They go from both ends inwards.
    tries: i64,
    size: Int,
    result: Int,
}

/// Plain arithmetic whose draws follow `picks`, and extend them.
#[derive(Default)]
struct Script {
    picks: Vec<Pick>,
    used: usize,
    /// The draws of the rules in the order first met, and a bit for each.
    places: Vec<*const Draw>,
    high_first: u32,
}

impl Drawing for Script {
    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        let odds = Odds::to_depth(draw, operands, MOST_EXPLOSIONS)?;
        let place = self.places.iter().position(|&place| std::ptr::eq(place, draw)).unwrap_or(self.places.len());
        if place == self.places.len() {
            self.places.push(draw);
        }
        if self.used == self.picks.len() {
            self.picks.push(Pick { tries: 0, size: odds.size(), result: Int::ZERO });
        }
        let pick = &mut self.picks[self.used];
        let is_high = (self.high_first >> (place as u32 % MOST_FIXED) & 1 == 1) == (pick.tries % 2 == 0);
        pick.result = odds.result(if is_high { &pick.size - 1 - pick.tries / 2 } else { Int::Small(pick.tries / 2) });
        self.used += 1;
        Ok(pick.result.clone())
    }
}
