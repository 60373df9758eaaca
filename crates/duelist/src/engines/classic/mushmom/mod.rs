//! Mushmom: the fewest turns to win with attacks, counters and buffs.
//!
//! Some best plan is counters, then buffs, then attacks. Attacks are worth making only when they hit harder than a
//! counter, and then a counter never saves more than the turn it takes. So each count of buffs needs only the fewest
//! counters that keep the hero alive. Health and power grow geometrically, so both counts are logarithmic, except
//! for health too low to grow, which has a closed form. `docs/mushmom.md` has the argument.

#[cfg(test)]
mod tests;

use super::limits::check;
use super::{Field, OutOfRange, Verdict};
use crate::plan::{Plan, Step};

const LIMIT: u64 = 10u64.pow(18);

pub(super) const FIELDS: [Field; 4] = [
    Field::new("A", "the hero's health", 1, LIMIT),
    Field::new("B", "the hero's attack power", 1, LIMIT),
    Field::new("X", "Mushmom's health", 1, LIMIT),
    Field::new("Y", "Mushmom's attack power", 1, LIMIT),
];

/// A buff costs as much health as this many of Mushmom's hits.
const HITS_PER_BUFF: u64 = 3;

/// One fight against Mushmom. Every number is from 1 to 10^18.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mushmom {
    /// `A`: the hero's health at the start.
    pub hero_health: u64,
    /// `B`: the damage of the hero's attack, before any buff.
    pub hero_power: u64,
    /// `X`: Mushmom's health.
    pub mushmom_health: u64,
    /// `Y`: the damage of Mushmom's attack, and so of a counter.
    pub mushmom_power: u64,
}

/// From the judge's order, `A B X Y`.
impl From<[u64; 4]> for Mushmom {
    fn from([hero_health, hero_power, mushmom_health, mushmom_power]: [u64; 4]) -> Self {
        Mushmom { hero_health, hero_power, mushmom_health, mushmom_power }
    }
}

/// The fewest turns in which the hero defeats Mushmom.
///
/// Each turn the hero does one of three things:
///
/// - attacks, and takes a hit unless that won the fight;
/// - counters: Mushmom takes its own hit, and the hero's health grows by a tenth, rounded down;
/// - buffs: the hero's power grows by a fifth, rounded down, and the hero takes three hits.
///
/// Counters alone always win, so there is always an answer. It takes polylogarithmic time and allocates nothing.
///
/// # Errors
///
/// If a number is outside 1 to 10^18.
///
/// # Examples
///
/// ```
/// use duelist::classic::{Mushmom, mushmom};
///
/// let fight = Mushmom { hero_health: 10, hero_power: 5, mushmom_health: 1_000_000_000, mushmom_power: 3 };
/// assert_eq!(mushmom(&fight), Ok(157));
/// ```
pub fn mushmom(fight: &Mushmom) -> Result<u64, OutOfRange> {
    Ok(best_counts(fight)?.turns())
}

pub(super) fn verdict(fight: &Mushmom) -> Result<Verdict, OutOfRange> {
    let best = best_counts(fight)?;
    let mut plan = Plan::over(["counter", "buff", "attack"]);
    for (action, count) in [best.counters, best.buffs, best.attacks].into_iter().enumerate() {
        plan.push(Step::action(action, count.into()));
    }
    Ok(Verdict::Best { value: best.turns().into(), plan })
}

/// A winning plan: so many counters, then buffs, then attacks.
#[derive(Clone, Copy)]
struct Counts {
    counters: u64,
    buffs: u64,
    attacks: u64,
}

impl Counts {
    fn turns(self) -> u64 {
        self.counters + self.buffs + self.attacks
    }
}

fn best_counts(fight: &Mushmom) -> Result<Counts, OutOfRange> {
    let Mushmom { hero_health, hero_power, mushmom_health, mushmom_power } = *fight;
    check(&FIELDS, [hero_health, hero_power, mushmom_health, mushmom_power])?;

    let mut best = Counts { counters: mushmom_health.div_ceil(mushmom_power), buffs: 0, attacks: 0 };
    let mut opening = Opening { fight, counters: 0, health: hero_health };
    let (mut buffs, mut power) = (0, hero_power);
    while buffs + 1 < best.turns() {
        // The counters and attacks that a faster plan has room for. None of them deals more than `power`.
        let room = best.turns() - 1 - buffs;
        if power > mushmom_power
            && room.saturating_mul(power) >= mushmom_health
            && let Some(counters) = opening.fewest_counters(buffs, power, room - 1)
        {
            let attacks = (mushmom_health - counters * mushmom_power).div_ceil(power);
            if counters + attacks <= room {
                best = Counts { counters, buffs, attacks };
            }
        }
        if power < 5 || power >= mushmom_health {
            break;
        }
        (buffs, power) = (buffs + 1, power + power / 5);
    }
    Ok(best)
}

/// The counters that open a plan. Neighbouring counts of buffs need nearly as many, so each search resumes the last.
///
/// Nothing overflows: counters and buffs are each fewer than `X / Y`, so health over `4 X` suffices and stops the search.
struct Opening<'a> {
    fight: &'a Mushmom,
    counters: u64,
    /// The hero's health after them.
    health: u64,
}

impl Opening<'_> {
    /// The fewest counters after which the hero lives to win with these buffs, if `most` are enough.
    fn fewest_counters(&mut self, buffs: u64, power: u64, most: u64) -> Option<u64> {
        let counter_damage = self.fight.mushmom_power;
        if self.health < 10 {
            let counters = self.damage_missing(self.health, buffs, power)?.div_ceil(counter_damage);
            return (counters <= most).then_some(counters);
        }
        let suffices = |opening: &Self, counters: u64, health: u64| {
            opening.damage_missing(health, buffs, power).is_some_and(|missing| missing <= counters * counter_damage)
        };
        while self.counters > 0 {
            // A counter takes 10q + r to 11q + r, so it can be undone exactly.
            let health_before = self.health - self.health / 11;
            if !suffices(self, self.counters - 1, health_before) {
                break;
            }
            (self.counters, self.health) = (self.counters - 1, health_before);
        }
        while self.counters <= most {
            if suffices(self, self.counters, self.health) {
                return Some(self.counters);
            }
            (self.counters, self.health) = (self.counters + 1, self.health + self.health / 10);
        }
        None
    }

    /// What Mushmom has left after the buffs and every attack that `health` allows, or `None` if the buffs kill.
    fn damage_missing(&self, health: u64, buffs: u64, power: u64) -> Option<u64> {
        let hits_survived = (health - 1) / self.fight.mushmom_power;
        // The winning attack is not answered.
        let attacks = hits_survived.checked_sub(HITS_PER_BUFF * buffs)? + 1;
        Some(self.fight.mushmom_health.saturating_sub(attacks.saturating_mul(power)))
    }
}
