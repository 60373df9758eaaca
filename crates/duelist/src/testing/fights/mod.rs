//! Seeded random small fights, as text.
//!
//! Unsound proofs hide where the analysis succeeds, so most flavours stay close to what it can prove. A flavour is
//! one function from dice to text. Fights with chance are in `testing::chance`.

mod contest;
mod counted;
mod duel;
mod game_like;
mod long;
pub(super) mod mutant;
mod raid;
mod rotation;
pub(super) mod structured;
mod variant;
mod wild;

use std::cell::RefCell;
use std::ops::RangeInclusive;

use crate::model::Rules;
use crate::model::lower::rules_of;
use crate::{Error, Setup};
pub(crate) use contest::{demands, gauntlet, procession, resources, shop};
pub(crate) use counted::counted;
pub(crate) use duel::duel;
pub(crate) use long::{long, long_with_strategy};
pub(crate) use raid::raid;
pub(crate) use variant::variant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flavour {
    /// Any construct in any place.
    Wild,
    /// Health, mana, buffs and timers, often with one twist.
    GameLike,
    /// One big counter and a small rotation.
    Rotation,
    /// A bundled fight with small parameters and a few edits.
    Mutant,
    /// A classic with other rules, at any size.
    Duel,
    /// Records, enums, timers, tables and pools.
    Structured,
    /// A small fight of a kind that contests set.
    Contest,
}

/// The flavours without chance, each as often as it is drawn.
const CERTAIN: [Flavour; 8] = {
    use Flavour::{GameLike, Mutant, Rotation, Wild};
    [Wild, GameLike, Mutant, GameLike, Wild, Rotation, Mutant, GameLike]
};

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub(crate) seed: u64,
    pub(crate) flavour: Flavour,
    pub(crate) text: String,
    /// The strategy to play it with.
    pub(crate) strategy: Option<&'static str>,
}

impl Sample {
    pub(crate) fn setup(&self) -> Setup {
        self.strategy.map_or_else(Setup::default, |name| Setup::default().strategy(name))
    }

    pub(crate) fn rules(&self) -> Result<Rules, Error> {
        rules_of(&self.text, &self.setup())
    }
}

/// The fight without chance that has this seed.
pub(crate) fn sample(seed: u64) -> Sample {
    let dice = Dice::new(seed);
    let flavour = CERTAIN[seed as usize % CERTAIN.len()];
    let text = match flavour {
        Flavour::Wild => wild::fight(&dice),
        Flavour::GameLike => game_like::fight(&dice),
        Flavour::Rotation => rotation::fight(&dice),
        Flavour::Mutant => mutant::fight(&dice),
        Flavour::Structured => structured::alike_twins(seed & !1)[0].text.clone(),
        Flavour::Contest => return counted(seed),
        Flavour::Duel => return duel(seed, 1),
    };
    Sample { seed, flavour, strategy: text.contains("strategy fixed {").then_some("fixed"), text }
}

/// Seeded choices. It is shared, so that draws can nest in the arguments of other draws.
pub(crate) struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub(crate) fn new(seed: u64) -> Dice {
        Dice(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    pub(crate) fn roll(&self, range: RangeInclusive<i64>) -> i64 {
        self.0.borrow_mut().i64(range)
    }

    pub(crate) fn below(&self, count: usize) -> usize {
        self.roll(0..=count as i64 - 1) as usize
    }

    pub(crate) fn percent(&self, percent: i64) -> bool {
        self.roll(1..=100) <= percent
    }

    pub(crate) fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(crate) fn shuffle<T>(&self, items: &mut [T]) {
        self.0.borrow_mut().shuffle(items);
    }

    /// A list literal.
    fn list(&self, length: usize, range: RangeInclusive<i64>) -> String {
        format!("{:?}", (0..length).map(|_| self.roll(range.clone())).collect::<Vec<_>>())
    }
}
