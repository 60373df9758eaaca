//! One phase as a play: its action again and again, and the heal wherever that would be fatal or unusable.

use crate::base::integer::Int;
use crate::fast_forward::{Leaf, Meter, Point, Source};
use crate::model::Rules;
use crate::model::code::Fault;
use crate::model::game::{Arithmetic, Game};

#[derive(Clone, Copy)]
pub(super) struct Policy<'r> {
    pub(super) rules: &'r Rules,
    pub(super) action: usize,
    pub(super) heal: Option<usize>,
}

/// Why a phase goes no further.
pub(super) enum Close {
    /// One more action ends the fight and qualifies, with this score, and the goal's denominator.
    Scores(Int, Int),
    DeadEnd,
    Faulty,
}

impl From<Fault> for Close {
    fn from(_: Fault) -> Close {
        Close::Faulty
    }
}

/// The score and the goal's denominator in the game's state.
pub(super) fn score<A: Arithmetic>(game: &mut Game<A>) -> Option<(Int, Int)> {
    let [numerator, denominator] = game.goal_parts().ok()?.map(|part| game.arithmetic.decide(&part).ok());
    Some((game.rules.goal.objective.cost(numerator?), denominator?))
}

impl Source for Policy<'_> {
    type End = Close;

    fn step(&mut self, from: &Point, _: &mut Meter) -> Result<Leaf, Close> {
        let mut game = Game::watching(self.rules, from);
        let mut close = Close::DeadEnd;
        if game.is_usable(self.action)? {
            let Some(ending) = game.play(self.action)? else { return Ok(game.leaf(from, self.action, true)) };
            if self.rules.qualifies(ending) {
                let (score, denominator) = score(&mut game.probe()).ok_or(Close::Faulty)?;
                close = Close::Scores(score, denominator);
            }
        }
        let is_win = !self.rules.wins.is_empty() && matches!(close, Close::Scores(..));
        if let Some(heal) = self.heal.filter(|_| !is_win) {
            // What the failed attempt tested stays in the guard.
            game.return_to(from);
            if game.is_usable(heal)? && game.play(heal)?.is_none() {
                return Ok(game.leaf(from, heal, false));
            }
        }
        Err(close)
    }
}
