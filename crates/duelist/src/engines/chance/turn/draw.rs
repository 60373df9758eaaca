//! What a draw can give, and how likely each result is.

use dashu_ratio::RBig;

use super::pool::{self, Pool};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::model::code::{Draw, Mistake};

/// A draw whose operands are known, and legal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Odds {
    /// Each of `low..=high` is equally likely.
    Even {
        low: Int,
        high: Int,
    },
    /// At least two dice, of at least two sides.
    Dice {
        count: Int,
        sides: Int,
    },
    Pool(Box<Pool>),
    /// The successes among at least one try, with the positive weights of a success and of a failure.
    Binomial {
        count: Int,
        weights: [Int; 2],
    },
    Listed(Support),
}

/// The results that can come, ascending, with positive weights that add up to `total`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Support {
    pub(crate) results: Vec<(Int, Int)>,
    pub(crate) total: Int,
}

impl Odds {
    /// The operands are in the order of [`Draw::operands`]. Exploding dice are refused, as their totals have no end.
    pub(crate) fn of(draw: &Draw, operands: &[Int]) -> Result<Odds, Mistake> {
        let odds = Odds::to_depth(draw, operands, 1)?;
        if odds.is_open_ended() {
            Err(Mistake::BadDraw("exploding dice have no greatest total".into()))
        } else {
            Ok(odds)
        }
    }

    /// Follows exploding dice through this many explosions. See [`is_open_ended`](Self::is_open_ended).
    pub(crate) fn to_depth(draw: &Draw, operands: &[Int], explosions: usize) -> Result<Odds, Mistake> {
        let refuse = |words: String| Err(Mistake::BadDraw(words));
        match (draw, operands) {
            (Draw::Chance { .. }, [part, whole]) | (Draw::Binomial { .. }, [_, part, whole])
                if part.is_negative() || part > whole =>
            {
                let value = RBig::from_parts_signed(part.to_big(), whole.to_big());
                refuse(format!("a probability is from 0 to 1, but this is {value}"))
            }
            (Draw::Chance { .. }, [part, whole]) => Ok(Odds::listed(0, &[whole - part, part.clone()])),
            (Draw::Roll { .. }, [low, high]) if low > high => refuse(format!("the roll {low}..{high} is empty")),
            (Draw::Roll { .. }, [low, high]) => Ok(Odds::Even { low: low.clone(), high: high.clone() }),
            (Draw::Dice { .. }, [count, sides]) => {
                Draw::wrong_dice(Some(count), Some(sides), None, false).map_or_else(|| Ok(Odds::sum(count, sides)), Err)
            }
            (Draw::Pool { reroll, explodes, keep, .. }, [count, sides, kept @ ..]) => {
                if let Some(mistake) = Draw::wrong_dice(Some(count), Some(sides), kept.first(), *explodes) {
                    return Err(mistake);
                }
                let keep = keep.as_ref().zip(kept.first()).map(|((keep, _), kept)| (*keep, kept.clone()));
                let keep = keep.filter(|(_, kept)| kept < count);
                // Throwing every die again changes nothing.
                let reroll = Some(Int::Small(*reroll)).filter(|reroll| reroll < sides).unwrap_or_default();
                let is_plain = keep.is_none() && reroll.is_zero() && !explodes;
                let explosions = explodes.then_some(explosions);
                let pool = Pool { count: count.clone(), sides: sides.clone(), reroll, explosions, keep };
                let is_sum = is_plain || pool.least().is_zero() || sides.is_one();
                Ok(if is_sum { Odds::sum(pool.least(), sides) } else { Odds::Pool(Box::new(pool)) })
            }
            (Draw::Binomial { .. }, [count, ..]) if count.is_negative() => {
                refuse(format!("there cannot be {count} tries"))
            }
            (Draw::Binomial { .. }, [count, part, _]) if count.is_zero() || part.is_zero() => {
                Ok(Odds::sum(&Int::ZERO, &Int::ONE))
            }
            (Draw::Binomial { .. }, [count, part, whole]) if part == whole => Ok(Odds::sum(count, &Int::ONE)),
            (Draw::Binomial { .. }, [count, part, whole]) => {
                let weights = [part, &(whole - part)].map(|weight| weight.div_floor(&part.gcd(whole)));
                Ok(Odds::Binomial { count: count.clone(), weights })
            }
            (_, weights) if weights.iter().any(Int::is_negative) || weights.iter().all(Int::is_zero) => {
                refuse("no weight may be negative, and at least one must be positive".into())
            }
            (_, weights) => Ok(Odds::listed(1, weights)),
        }
    }

    fn sum(count: &Int, sides: &Int) -> Odds {
        match count.is_zero() || count.is_one() || sides.is_one() {
            true => Odds::Even { low: count.clone(), high: count * sides },
            false => Odds::Dice { count: count.clone(), sides: sides.clone() },
        }
    }

    /// Whether its greatest result stands for every total from there on.
    pub(crate) fn is_open_ended(&self) -> bool {
        matches!(self, Odds::Pool(pool) if pool.explosions.is_some())
    }

    fn listed(first: i64, weights: &[Int]) -> Odds {
        let common = weights.iter().fold(Int::ZERO, |common, weight| common.gcd(weight));
        let possible = (first..).zip(weights).filter(|(_, weight)| !weight.is_zero());
        let results: Vec<_> = possible.map(|(value, weight)| (Int::Small(value), weight.div_floor(&common))).collect();
        let total = results.iter().fold(Int::ZERO, |total, (_, weight)| total + weight);
        Odds::Listed(Support { results, total })
    }

    /// How many results can come. With exploding dice, a few of those counted cannot.
    pub(crate) fn size(&self) -> Int {
        match self {
            Odds::Even { low, high } => high - low + 1,
            Odds::Dice { count, sides } => count * (sides - 1) + 1,
            Odds::Pool(pool) => pool.greatest() - pool.least() + 1,
            Odds::Binomial { count, .. } => count + 1,
            Odds::Listed(support) => Int::Small(support.results.len() as i64),
        }
    }

    /// The result of this rank, counted from 0 upwards.
    pub(crate) fn result(&self, rank: Int) -> Int {
        match self {
            Odds::Even { low: least, .. } | Odds::Dice { count: least, .. } => least + rank,
            Odds::Pool(pool) => pool.least() + rank,
            Odds::Binomial { .. } => rank,
            Odds::Listed(support) => support.results[rank.to_i64().unwrap_or(0) as usize].0.clone(),
        }
    }

    /// Roughly the memory that its support takes.
    pub(crate) fn bytes(&self) -> f64 {
        let digits = match self {
            Odds::Dice { count, sides } => 3.0 * (48.0 + count.to_f64() * sides.to_f64().log2() / 8.0),
            Odds::Pool(pool) => 5.0 * (48.0 + pool.bits() / 8.0),
            Odds::Binomial { count, weights: [part, rest] } => {
                48.0 + count.to_f64() * (part + rest).bits() as f64 / 8.0
            }
            _ => 0.0,
        };
        self.size().to_f64() * (digits + size_of::<(Int, Int)>() as f64)
    }

    /// It is refused at once if it would not fit the budget's memory.
    pub(crate) fn support(&self, budget: &Budget) -> Result<Support, Stop> {
        let size = self.size().to_i64().filter(|_| self.bytes() <= budget.memory_limit as f64).ok_or(Stop::Memory)?;
        let mut results = Vec::new();
        results.try_reserve_exact(size as usize).map_err(|_| Stop::Memory)?;
        match self {
            Odds::Listed(support) => Ok(support.clone()),
            Odds::Pool(pool) => pool.support(budget),
            Odds::Binomial { weights: [part, rest], .. } => pool::binomial(size as usize - 1, part, rest, budget),
            Odds::Even { low, .. } => {
                for offset in 0..size {
                    if offset % 65_536 == 65_535 {
                        budget.check()?;
                    }
                    results.push((low + offset, Int::ONE));
                }
                Ok(Support { results, total: Int::Small(size) })
            }
            Odds::Dice { count, sides } => {
                let whole = |value: &Int| value.to_i64().map(|value| value as usize).ok_or(Stop::Memory);
                let weights = convolve(whole(count)?, whole(sides)?, budget)?;
                let total = weights.iter().fold(Int::ZERO, |total, weight| total + weight);
                results.extend((0..).zip(weights).map(|(offset, weight)| (count + offset, weight)));
                Ok(Support { results, total })
            }
        }
    }
}

/// In how many ways the dice give each sum, from the least. One more die is a sum over a sliding window.
fn convolve(count: usize, sides: usize, budget: &Budget) -> Result<Vec<Int>, Stop> {
    let mut ways = vec![Int::ONE];
    for _ in 0..count {
        let (mut next, mut window) = (Vec::with_capacity(ways.len() + sides - 1), Int::ZERO);
        for sum in 0..ways.len() + sides - 1 {
            if sum % 4096 == 4095 {
                budget.check()?;
            }
            let leaving = sum.checked_sub(sides).map_or(&Int::ZERO, |sum| &ways[sum]);
            window = window + ways.get(sum).unwrap_or(&Int::ZERO) - leaving;
            next.push(window.clone());
        }
        ways = next;
    }
    Ok(ways)
}
