//! Dice for the machine, over machine words.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use smallvec::SmallVec;

use crate::language::dice::Keep;
use crate::model::code::Draw;

/// A larger throw is left to the plain dice.
const MOST_DICE: i64 = 10_000;

/// Each method gives `None` for a draw that is wrong or too large. With `()` every draw is.
pub(super) trait Thrower<C> {
    fn chance(&mut self, _part: C, _whole: C) -> Option<C> {
        None
    }

    fn roll(&mut self, _low: C, _high: C) -> Option<C> {
        None
    }

    fn sum(&mut self, _count: C, _sides: C) -> Option<C> {
        None
    }

    fn throw(&mut self, _draw: &Draw, _operands: &[C]) -> Option<C> {
        None
    }
}

impl<C> Thrower<C> for () {}

/// A seed gives the same fights in every release, so the generator and the way that it is read must not change.
#[derive(Clone)]
pub(crate) struct WordDice(SplitMix64);

impl WordDice {
    pub(crate) fn new(seed: u64) -> WordDice {
        WordDice(SplitMix64::seed_from_u64(seed))
    }

    #[inline]
    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// By Lemire's method. The limit is positive.
    #[inline]
    pub(crate) fn below(&mut self, limit: i64) -> i64 {
        loop {
            let product = u128::from(self.word()) * u128::from(limit as u64);
            if product as u64 >= limit as u64 || product as u64 >= (limit as u64).wrapping_neg() % limit as u64 {
                return (product >> 64) as i64;
            }
        }
    }

    /// The operands are in the order of [`Draw::operands`].
    pub(crate) fn draw(&mut self, draw: &Draw, operands: &[i64]) -> Option<i64> {
        match (draw, operands) {
            (Draw::Chance { .. }, &[part, whole]) => self.chance(part, whole),
            (Draw::Roll { .. }, &[low, high]) => self.roll(low, high),
            (Draw::Dice { .. }, &[count, sides]) => self.sum(count, sides),
            (Draw::Binomial { .. }, &[count @ 1..=MOST_DICE, part, whole]) => {
                (0..count).map(|_| self.chance(part, whole)).sum()
            }
            (
                Draw::Pool { reroll, explodes, keep, .. },
                &[count @ 0..=MOST_DICE, sides @ 2..=MOST_DICE, ref kept @ ..],
            ) => {
                let kept = usize::try_from(*kept.first().unwrap_or(&count)).ok()?;
                let mut faces: SmallVec<[_; 16]> = (0..count).map(|_| self.die(sides, *reroll, *explodes)).collect();
                faces.sort_unstable_by_key(|&face| if matches!(keep, Some((Keep::Lowest, _))) { face } else { -face });
                Some(faces.iter().take(kept).sum())
            }
            (Draw::Weighted(_), weights) => {
                let total = weights.iter().try_fold(0i64, |sum, &it| sum.checked_add(it).filter(|_| it >= 0))?;
                let mut left = self.below(Some(total).filter(|&it| it > 0)?);
                let is_hit = |weight: &i64| {
                    left -= weight;
                    left < 0
                };
                Some(weights.iter().position(is_hit)? as i64 + 1)
            }
            _ => None,
        }
    }

    fn die(&mut self, sides: i64, reroll: i64, explodes: bool) -> i64 {
        let (mut earlier, mut face) = (0, self.below(sides) + 1);
        if face <= reroll {
            face = self.below(sides) + 1;
        }
        while explodes && face == sides {
            (earlier, face) = (earlier + face, self.below(sides) + 1);
        }
        earlier + face
    }
}

impl Thrower<i64> for WordDice {
    #[inline]
    fn chance(&mut self, part: i64, whole: i64) -> Option<i64> {
        (0 <= part && part <= whole).then(|| (self.below(whole) < part).into())
    }

    #[inline]
    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        let size = high.checked_sub(low)?.checked_add(1)?;
        (size > 0).then(|| low + self.below(size))
    }

    #[inline]
    fn sum(&mut self, count: i64, sides: i64) -> Option<i64> {
        let fits = (0..=MOST_DICE).contains(&count) && (1..i64::MAX / MOST_DICE).contains(&sides);
        fits.then(|| (0..count).fold(count, |sum, _| sum + self.below(sides)))
    }

    fn throw(&mut self, draw: &Draw, operands: &[i64]) -> Option<i64> {
        self.draw(draw, operands)
    }
}
