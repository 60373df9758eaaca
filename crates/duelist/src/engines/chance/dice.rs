//! Draws from a seed, for playing one fight out.

use dashu_int::{IBig, UBig};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::turn::draw::Odds;
use super::turn::pool::Pool;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::policy::{self, Policy};
use crate::language::dice::Keep;
use crate::model::code::{Draw, Fault, Mistake};
use crate::model::game::{Drawing, Game};
use crate::model::machine::WordDice;
use crate::model::{Ending, Rules};

/// One throw has at most this many dice.
const MOST_DICE: i64 = 10_000_000;

/// A seed gives the same draws in every release, so the generator and the way that it is read must not change.
#[derive(Clone)]
pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(crate) fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn throw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        Ok(match Odds::to_depth(draw, operands, 1)? {
            Odds::Even { low, high } => self.below(&(high - &low + 1)) + low,
            Odds::Dice { count, sides } => (0..few(&count)?).fold(count, |sum, _| sum + self.below(&sides)),
            Odds::Pool(pool) => {
                let mut faces: Vec<_> = (0..few(&pool.count)?).map(|_| self.die(&pool)).collect();
                faces.sort_unstable_by(
                    |a, b| if matches!(pool.keep, Some((Keep::Lowest, _))) { a.cmp(b) } else { b.cmp(a) },
                );
                faces.into_iter().take(few(pool.least())? as usize).fold(Int::ZERO, |sum, face| sum + face)
            }
            Odds::Binomial { count, weights: [part, rest] } => {
                let whole = &part + rest;
                Int::Small((0..few(&count)?).filter(|_| self.below(&whole) < part).count() as i64)
            }
            Odds::Listed(support) => {
                let mut left = self.below(&support.total);
                let is_hit = |(_, weight): &(Int, Int)| {
                    left = &left - weight;
                    left.is_negative()
                };
                support.results.into_iter().find(is_hit).expect("the weights add up to the total").0
            }
        })
    }

    fn die(&mut self, pool: &Pool) -> Int {
        let (mut earlier, mut face) = (Int::ZERO, self.below(&pool.sides) + 1);
        if face <= pool.reroll {
            face = self.below(&pool.sides) + 1;
        }
        while pool.explosions.is_some() && face == pool.sides {
            (earlier, face) = (earlier + face, self.below(&pool.sides) + 1);
        }
        earlier + face
    }

    /// Draws as many bits as the limit has, until they are under it.
    fn below(&mut self, limit: &Int) -> Int {
        let bits = limit.bits();
        loop {
            let mut value = Int::Small((self.0.next_u64() >> (64 - bits.min(63))) as i64);
            if bits > 63 {
                let more = (0..bits / 64).fold(UBig::ZERO, |sum, _| (sum << 64) + self.0.next_u64());
                value = IBig::from(
                    ((more << 63) + UBig::try_from(value.to_big()).unwrap_or_default()) % (UBig::ONE << bits),
                )
                .into();
            }
            if value < *limit {
                return value;
            }
        }
    }
}

fn few(count: &Int) -> Result<i64, Mistake> {
    let too_many = || Mistake::BadDraw(format!("one throw has at most {MOST_DICE} dice, not {count}"));
    count.to_i64().filter(|&dice| dice <= MOST_DICE).ok_or_else(too_many)
}

impl Drawing for Dice {
    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        self.throw(draw, operands)
    }
}

/// Plays one fight by the policy, or without one by the rules' strategy. `observe` sees each choice before it is
/// played. Returns the game, and its ending unless `actions_left` or the budget ran out first.
pub(crate) fn play_out<'r>(
    rules: &'r Rules,
    policy: Option<&dyn Policy>,
    seed: u64,
    (actions_left, budget): (&mut usize, &Budget),
    mut observe: impl FnMut(&mut Game<'r, Dice>, usize),
) -> Result<(Game<'r, Dice>, Option<Ending>), Fault> {
    let mut game = Game::new(rules, Dice::new(seed));
    // A replay throws the same dice, and makes no mixes.
    let (mut ending, mut mixes) = (game.start()?, WordDice::new(seed));
    while ending.is_none() && *actions_left > 0 && budget.check().is_ok() {
        let Some(usable) = game.choice()? else { return Ok((game, Some(Ending::Stuck))) };
        let mix = policy.map(|policy| policy.mix(&game.state())).unwrap_or_default();
        let action = policy::select(&mix, || mixes.word()).unwrap_or(usable);
        observe(&mut game, action);
        *actions_left -= 1;
        ending = game.play(action)?;
    }
    Ok((game, ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_is_thrown_as_its_distribution_says() {
        let constant = |value| crate::model::code::Expr::Constant(Int::Small(value));
        let pool = |reroll, explodes, keep: Option<Keep>| Draw::Pool {
            count: constant(4),
            sides: constant(4),
            reroll,
            explodes,
            keep: keep.map(|keep| (keep, constant(2))),
        };
        let binomial = Draw::Binomial { count: constant(4), numerator: constant(1), denominator: constant(4) };
        for (draw, operands) in [
            (pool(2, false, None), &[4, 4][..]),
            (pool(0, true, None), &[4, 4]),
            (pool(1, false, Some(Keep::Lowest)), &[4, 4, 2]),
            (pool(0, true, Some(Keep::Highest)), &[4, 4, 2]),
            (binomial, &[4, 1, 4]),
        ] {
            let (operands, mut dice): (Vec<_>, _) = (operands.iter().copied().map(Int::Small).collect(), Dice::new(2));
            let support = Odds::to_depth(&draw, &operands, 12).unwrap().support(&Budget::ample()).unwrap();
            let mean: f64 =
                support.results.iter().map(|(it, weight)| it.to_f64() * weight.to_f64() / support.total.to_f64()).sum();
            let thrown: f64 = (0..20_000).map(|_| dice.throw(&draw, &operands).unwrap().to_f64() / 20_000.0).sum();
            assert!((thrown / mean - 1.0).abs() < 0.02, "{draw:?}: {thrown} for {mean}");
        }
    }

    #[test]
    fn draws_are_even_at_every_size() {
        for limit in [6, 1 << 62, (1 << 63) + 2, 3 << 100].map(|limit: i128| Int::from(limit)) {
            let mut dice = Dice::new(1);
            let draws: Vec<_> = (0..4000).map(|_| dice.below(&limit)).collect();
            assert!(draws.iter().all(|draw| !draw.is_negative() && *draw < limit));
            let low = draws.iter().filter(|&draw| draw * 2 < limit).count();
            assert!((1900..2100).contains(&low), "{low} of 4000 are in the lower half of {limit}");
        }
    }
}
