//! How two sides pick at once.

use std::fmt;

use super::figures::percent;
use crate::model::Rules;

/// A chance that is a fraction with at most this denominator is said as one.
const PLAINEST: u32 = 30;

/// Each side's picks with their chances, the likeliest first. It prints as two sentences: "Play slash 1 time in 9".
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mixes {
    /// The player's.
    pub player: Vec<(String, f64)>,
    /// The enemy's.
    pub enemy: Vec<(String, f64)>,
}

impl Mixes {
    pub(crate) fn new(rules: &Rules, sides: [Vec<(usize, f64)>; 2]) -> Mixes {
        let [player, enemy] = sides.map(|mut mix| {
            mix.sort_by(|a, b| b.1.total_cmp(&a.1));
            mix.into_iter().map(|(action, chance)| (rules.actions[action].name.clone(), chance)).collect()
        });
        Mixes { player, enemy }
    }
}

impl fmt::Display for Mixes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Play {}. The enemy plays {}.", words(&self.player), words(&self.enemy))
    }
}

fn words(mix: &[(String, f64)]) -> String {
    let part = |(name, chance): &(String, f64)| {
        let count = |whole: u32| chance * f64::from(whole);
        match (1..=PLAINEST).find(|&whole| (count(whole) - count(whole).round()).abs() < 1e-7 && count(whole) > 0.5) {
            Some(1) => name.clone(),
            Some(whole) if count(whole) < 1.5 => format!("{name} 1 time in {whole}"),
            Some(whole) => format!("{name} {:.0} times in {whole}", count(whole)),
            None => format!("{name} {} of the time", percent((chance * 1e3).round() / 1e3, false)),
        }
    };
    super::wording::listed(mix.iter().map(part).collect())
}
