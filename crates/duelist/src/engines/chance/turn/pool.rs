//! The distribution of a pool of dice, face by face and never throw by throw.
//!
//! A polynomial's coefficient of x^k is the weight of a total k. To keep the highest `k` of `n` dice, fix the face
//! that the k-th highest shows and the number `j < k` of dice above it. Those are `j` free dice of the higher faces, and
//! the rest count as that face. With `f` faces that is about `(f * k)^2` additions, whatever `n` is.

use dashu_int::IBig;

use super::draw::Support;
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::language::dice::Keep;

/// At least one die is kept, of at least two sides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pool {
    pub(crate) count: Int,
    pub(crate) sides: Int,
    /// A die that shows at most this is thrown once more. It is less than `sides`.
    pub(crate) reroll: Int,
    /// If the dice explode, how many explosions are followed. The [`greatest`](Self::greatest) total then stands
    /// for all from there on.
    pub(crate) explosions: Option<usize>,
    /// Fewer than `count`.
    pub(crate) keep: Option<(Keep, Int)>,
}

/// The faces `first..=last`, each of this weight.
struct Run {
    first: usize,
    last: usize,
    weight: IBig,
}

impl Pool {
    pub(crate) fn least(&self) -> &Int {
        self.keep.as_ref().map_or(&self.count, |(_, kept)| kept)
    }

    pub(crate) fn greatest(&self) -> Int {
        self.explosions.map_or_else(|| self.least() * &self.sides, |depth| self.least() + &self.sides * depth as i64)
    }

    /// About the length of its longest weight.
    pub(super) fn bits(&self) -> f64 {
        let (count, depth) = (self.count.to_f64(), self.explosions.unwrap_or(0) as f64);
        let throws = if self.keep.is_some() { count * depth.max(2.0) } else { 2.0 * count + depth };
        throws * self.sides.to_f64().log2()
    }

    /// The caller has seen that it fits the memory.
    pub(super) fn support(&self, budget: &Budget) -> Result<Support, Stop> {
        let whole = |value: &Int| value.to_i64().and_then(|it| usize::try_from(it).ok()).ok_or(Stop::Memory);
        let (count, sides, least) = (whole(&self.count)?, whole(&self.sides)?, whole(self.least())?);
        let (die, length) = (self.die(sides, whole(&self.reroll)?), whole(&self.greatest())? - least + 1);
        let (mut weights, total) = match (&self.keep, self.explosions) {
            (None, Some(depth)) => exploding_sum(count, sides, depth, budget)?,
            (None, None) => (power(&die, count, budget)?, weight_of(&die).pow(count)),
            (Some((keep, _)), _) => {
                (kept_sum(&die, count, (*keep, least), length, budget)?, weight_of(&die).pow(count))
            }
        };
        weights.resize(length - 1, IBig::ZERO);
        weights.push(weights.iter().fold(total.clone(), |rest, weight| rest - weight));
        let possible = (least as i64..).zip(weights).filter(|(_, weight)| !weight.is_zero());
        Ok(Support {
            results: possible.map(|(sum, weight)| (Int::Small(sum), weight.into())).collect(),
            total: total.into(),
        })
    }

    /// One die, with its faces counted from 0. The last face of an exploding one stands for all from there on.
    fn die(&self, sides: usize, reroll: usize) -> Vec<Run> {
        let run = |first, last, weight: usize| Run { first, last, weight: weight.into() };
        match self.explosions {
            None if reroll == 0 => vec![run(0, sides - 1, 1)],
            None => vec![run(0, reroll - 1, reroll), run(reroll, sides - 1, reroll + sides)],
            Some(depth) => {
                let weight = |done| IBig::from(sides).pow(depth - 1 - done);
                let runs = (0..depth).map(|done| Run {
                    first: done * sides,
                    last: (done + 1) * sides - 2,
                    weight: weight(done),
                });
                runs.chain([run(depth * sides, depth * sides, 1)]).collect()
            }
        }
    }
}

fn weight_of(runs: &[Run]) -> IBig {
    runs.iter().map(|run| &run.weight * (run.last - run.first + 1)).sum()
}

/// The product of a polynomial and a die, up to `length` coefficients. A run of faces is a difference of two sums.
fn times(polynomial: &[IBig], die: &[Run], length: usize, budget: &Budget) -> Result<Vec<IBig>, Stop> {
    let mut sums = vec![IBig::ZERO];
    polynomial.iter().for_each(|coefficient| sums.push(&sums[sums.len() - 1] + coefficient));
    let below = |end: usize, shift: usize| &sums[end.saturating_sub(shift).min(polynomial.len())];
    let widest = die.iter().map(|run| run.last).max().unwrap_or(0);
    let mut product = vec![IBig::ZERO; length.min(polynomial.len() + widest)];
    for run in die {
        for (total, coefficient) in product.iter_mut().enumerate().take(polynomial.len() + run.last).skip(run.first) {
            if total % 1024 == run.first % 1024 {
                budget.check()?;
            }
            let window = below(total + 1, run.first) - below(total, run.last);
            *coefficient += if run.weight.is_one() { window } else { window * &run.weight };
        }
    }
    Ok(product)
}

fn power(die: &[Run], count: usize, budget: &Budget) -> Result<Vec<IBig>, Stop> {
    (0..count).try_fold(vec![IBig::ONE], |product, _| times(&product, die, usize::MAX, budget))
}

/// The dice end on faces below the top, after `e` explosions in all, which can be shared out in C(n + e - 1, e) ways.
/// The weights are right for the totals that fewer than `depth` explosions give alone.
fn exploding_sum(count: usize, sides: usize, depth: usize, budget: &Budget) -> Result<(Vec<IBig>, IBig), Stop> {
    let (die, length) = ([Run { first: 0, last: sides - 2, weight: IBig::ONE }], depth * sides);
    let endings = (0..count).try_fold(vec![IBig::ONE], |product, _| times(&product, &die, length, budget))?;
    let (mut weights, mut factor) = (vec![IBig::ZERO; length], IBig::from(sides).pow(depth - 1));
    for explosions in 0..depth {
        budget.check()?;
        weights[explosions * sides..].iter_mut().zip(&endings).for_each(|(weight, ways)| *weight += ways * &factor);
        factor = factor * (count + explosions) / ((explosions + 1) * sides);
    }
    Ok((weights, IBig::from(sides).pow(count + depth - 1)))
}

fn kept_sum(
    die: &[Run],
    count: usize,
    (keep, kept): (Keep, usize),
    length: usize,
    budget: &Budget,
) -> Result<Vec<IBig>, Stop> {
    let (mut weights, all) = (vec![IBig::ZERO; length], weight_of(die));
    for (face, weight) in die.iter().flat_map(|run| (run.first..=run.last).map(move |face| (face, &run.weight))) {
        // The faces that are kept sooner than this one, by their distance from it.
        let beyond = |run: &Run| match keep {
            Keep::Highest => (run.last > face).then(|| (run.first.max(face + 1) - face, run.last - face)),
            Keep::Lowest => (run.first < face).then(|| (face - run.last.min(face - 1), face - run.first)),
        };
        let beyond = die
            .iter()
            .filter_map(|run| beyond(run).map(|(first, last)| Run { first, last, weight: run.weight.clone() }));
        let beyond: Vec<_> = beyond.collect();
        let reach = if keep == Keep::Highest { length.saturating_sub(kept * face) } else { usize::MAX };
        let mut distances = Vec::new();
        for ways in ways_to_stop(count, kept, weight, &(&all - weight_of(&beyond) - weight), budget)?.into_iter().rev()
        {
            distances = times(&distances, &beyond, reach, budget)?;
            distances.resize(distances.len().max(1), IBig::ZERO);
            distances[0] += ways;
        }
        for (distance, ways) in distances.into_iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
            let total = if keep == Keep::Highest { kept * face + distance } else { kept * face - distance };
            weights.get_mut(total).into_iter().for_each(|weight| *weight += &ways);
        }
    }
    Ok(weights)
}

/// For each `j < kept`: the ways to pick `j` dice, and for the others to show a face of weight `own` at least
/// `kept - j` times, and otherwise faces that are dropped sooner, of weight `worse` in all.
fn ways_to_stop(count: usize, kept: usize, own: &IBig, worse: &IBig, budget: &Budget) -> Result<Vec<IBig>, Stop> {
    // At most `count - kept` dice are worse. With one more die, that fails only if just so many were, and it is too.
    let (dropped, either) = (count - kept, own + worse);
    let (mut at_most, mut exactly) = (either.pow(dropped), worse.pow(dropped));
    let mut ways = Vec::new();
    for dice in dropped + 1..=count {
        budget.check()?;
        at_most = at_most * &either - &exactly * worse;
        exactly = exactly * own * dice / (dice - dropped);
        ways.push(at_most.clone());
    }
    ways.reverse();
    let mut picks = IBig::ONE;
    for (picked, ways) in ways.iter_mut().enumerate() {
        *ways *= &picks;
        picks = picks * (count - picked) / (picked + 1);
    }
    Ok(ways)
}

/// The weights of 0 to `count` successes, where a success weighs `part` and a failure `rest`. Both are positive.
pub(super) fn binomial(count: usize, part: &Int, rest: &Int, budget: &Budget) -> Result<Support, Stop> {
    let (part, rest) = (part.to_big(), rest.to_big());
    let (mut weight, mut results) = (rest.pow(count), Vec::new());
    for successes in 0..=count {
        budget.check()?;
        results.push((Int::Small(successes as i64), weight.clone().into()));
        weight = weight * (&part * (count - successes)) / (&rest * (successes + 1));
    }
    Ok(Support { results, total: (part + rest).pow(count).into() })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use dashu_ratio::RBig;

    use super::*;

    /// Every throw of one die, to `depth` explosions, with its chance.
    fn throws(sides: i64, reroll: i64, depth: Option<usize>) -> Vec<(i64, RBig)> {
        let each = RBig::ONE / RBig::from(sides);
        let after = |face| match depth {
            Some(depth @ 1..) if face == sides => {
                throws(sides, 0, Some(depth - 1)).into_iter().map(|(more, it)| (face + more, it)).collect()
            }
            None if face <= reroll => throws(sides, 0, None),
            _ => vec![(face, RBig::ONE)],
        };
        (1..=sides).flat_map(after).map(|(value, chance)| (value, chance * &each)).collect()
    }

    fn throw_by_throw(pool: &Pool) -> Vec<(i64, RBig)> {
        let small = |value: &Int| value.to_i64().unwrap();
        let (die, mut hands) =
            (throws(small(&pool.sides), small(&pool.reroll), pool.explosions), vec![(Vec::new(), RBig::ONE)]);
        for _ in 0..small(&pool.count) {
            let with = |(hand, chance): &(Vec<i64>, RBig)| {
                die.iter().map(|(face, own)| ([&hand[..], &[*face]].concat(), chance * own)).collect::<Vec<_>>()
            };
            hands = hands.iter().flat_map(with).collect();
        }
        let mut totals = BTreeMap::<i64, RBig>::new();
        for (mut hand, chance) in hands {
            hand.sort_by_key(|face| if matches!(pool.keep, Some((Keep::Lowest, _))) { *face } else { -face });
            let total: i64 = hand.iter().take(small(pool.least()) as usize).sum();
            *totals.entry(total.min(small(&pool.greatest()))).or_default() += chance;
        }
        totals.into_iter().collect()
    }

    fn chances(support: Support) -> Vec<(i64, RBig)> {
        let chance = |weight: &Int| RBig::from_parts_signed(weight.to_big(), support.total.to_big());
        support.results.iter().map(|(total, weight)| (total.to_i64().unwrap(), chance(weight))).collect()
    }

    #[test]
    fn a_pool_has_the_chances_of_its_throws() {
        for (count, sides) in (1..=4).flat_map(|count| (2..=4).map(move |sides| (count, sides))) {
            let keeps =
                (1..count).flat_map(|kept| [Keep::Highest, Keep::Lowest].map(|keep| Some((keep, Int::Small(kept)))));
            for keep in keeps.chain([None]) {
                for (reroll, explosions) in
                    (0..sides.min(3)).map(|reroll| (reroll, None)).chain([(0, Some(1)), (0, Some(2))])
                {
                    let [count, sides, reroll] = [count, sides, reroll].map(Int::Small);
                    let pool = Pool { count, sides, reroll, explosions, keep: keep.clone() };
                    assert_eq!(chances(pool.support(&Budget::ample()).unwrap()), throw_by_throw(&pool), "{pool:?}");
                }
            }
        }
    }

    #[test]
    fn a_binomial_has_the_chances_of_its_tries() {
        let support = binomial(3, &Int::Small(1), &Int::Small(2), &Budget::ample()).unwrap();
        let weights: Vec<_> = support.results.iter().map(|(_, weight)| weight.to_i64().unwrap()).collect();
        assert_eq!((weights, support.total), (vec![8, 12, 6, 1], Int::Small(27)));
    }
}
