//! What to choose in each state.

use std::fmt;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::course::Course;
use crate::base::budget::Budget;
use crate::model::code::{Expr, Operator, Slot};
use crate::model::game::{Game, Plain};
use crate::model::{Owner, Rules};

/// Actions with their chances, which add up to 1. It is empty where nothing is usable.
pub(crate) type Mix = SmallVec<[(usize, f64); 2]>;

pub(crate) type MixVisitor<'v> = &'v mut dyn FnMut(&[i128], &[(usize, f64)]) -> ControlFlow<()>;

/// A variable that a policy looks at. With a period, only the remainder by that counts.
pub(crate) type Column = (Slot, Option<i128>);

/// Under a strategy it is that strategy. In a game it holds the choices of both sides.
pub(crate) trait Policy: Send + Sync {
    /// Those whose actions it names. Picks that are made at once are [joined](Rules::jointly).
    fn rules(&self) -> &Rules;

    /// Ascending.
    fn columns(&self) -> &[Column];

    /// The choice in a whole state of [`Game`], unless that state was too unlikely to explore.
    fn known_mix(&self, state: &[i128]) -> Option<Mix>;

    /// Calls `visit` with the values of the columns and the choice, for each state that it covers, in a fixed order.
    fn each_mix(&self, visit: MixVisitor);

    /// How many states it covers.
    fn size(&self) -> u64;

    /// The chances to qualify or not in each turn, if they can be computed in about this many simple steps.
    fn course(&self, most_work: u64, budget: &Budget) -> Option<Course>;

    /// The choice in any state.
    fn mix(&self, state: &[i128]) -> Mix {
        self.known_mix(state).unwrap_or_else(|| {
            let mut game = Game::new(self.rules(), Plain);
            game.load(state);
            game.choice().ok().flatten().map(|action| (action, 1.0)).into_iter().collect()
        })
    }

    /// The likeliest of the mix.
    #[cfg(test)]
    fn action(&self, state: &[i128]) -> Option<usize> {
        likeliest(&self.mix(state))
    }

    /// As [`each_mix`](Self::each_mix), with the likeliest action.
    fn each(&self, visit: &mut dyn FnMut(&[i128], usize) -> ControlFlow<()>) {
        self.each_mix(&mut |values, mix| {
            likeliest(mix).map_or(ControlFlow::Continue(()), |action| visit(values, action))
        });
    }
}

fn likeliest(mix: &[(usize, f64)]) -> Option<usize> {
    mix.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

/// The action of a mix that a random word selects.
pub(crate) fn select(mix: &[(usize, f64)], word: impl FnOnce() -> u64) -> Option<usize> {
    let mut left = if mix.len() > 1 { word() as f64 / u64::MAX as f64 } else { 0.0 };
    let is_hit = |it: &&(usize, f64)| {
        left -= it.1;
        left < 0.0
    };
    mix.iter().find(is_hit).or(mix.last()).map(|it| it.0)
}

/// The player's part of a mix, and the enemy's.
pub(crate) fn by_side(rules: &Rules, mix: &[(usize, f64)]) -> [Vec<(usize, f64)>; 2] {
    let mut sides = [Vec::<(usize, f64)>::new(), Vec::new()];
    for &(action, chance) in mix {
        let parts = match rules.actions[action].owner {
            Owner::Player => [Some(action), None],
            Owner::Enemy => [None, Some(action)],
            Owner::Both(own, enemy) => [Some(own.into()), Some(enemy.into())],
        };
        for (side, part) in sides.iter_mut().zip(parts).filter_map(|(side, part)| Some((side, part?))) {
            match side.iter_mut().find(|known| known.0 == part) {
                Some(known) => known.1 += chance,
                None => side.push((part, chance)),
            }
        }
    }
    sides
}

/// As the language writes it.
pub(crate) fn column_name(rules: &Rules, (slot, period): Column) -> String {
    let name = &rules.variables[slot].name;
    period.map_or_else(|| name.clone(), |period| format!("{name} % {period}"))
}

pub(crate) fn column_expr((slot, period): Column) -> Expr {
    period.into_iter().fold(Expr::Slot(slot), |it, period| it.with(Operator::Remainder, Expr::number(period)))
}

pub(crate) fn column_value((slot, period): Column, state: &[i128]) -> i128 {
    period.map_or(state[slot], |period| state[slot].rem_euclid(period))
}

impl fmt::Debug for dyn Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a policy of {} states", self.size())
    }
}
