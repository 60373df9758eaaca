//! Play the Dragon: the fewest turns to kill a knight with attacks, buffs, cures and debuffs.
//!
//! Some best plan plays debuffs, then buffs, then attacks, and cures only when the next action would lose. So the
//! buffs and attacks are minimised alone (`offence`), and only the count of debuffs is searched (`descent`, `stop`).
//! That takes O(sqrt N) time at worst and O(N^(1/3)) memory. `docs/dragon.md` has the argument.

mod descent;
mod offence;
mod plan;
mod stop;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twins;

use super::{Field, OutOfRange, Verdict, limits};
use descent::Descent;
use offence::Offence;

const GREATEST: u64 = 10u64.pow(12);

pub(super) const FIELDS: [Field; 6] = [
    Field::new("Hd", "the dragon's health", 1, GREATEST),
    Field::new("Ad", "the dragon's attack power", 1, GREATEST),
    Field::new("Hk", "the knight's health", 1, GREATEST),
    Field::new("Ak", "the knight's attack power", 1, GREATEST),
    Field::new("B", "the attack power gained by a buff", 0, GREATEST),
    Field::new("D", "the attack power the knight loses to a debuff", 0, GREATEST),
];

/// A case of Play the Dragon. No number may pass 10^12, and only `buff` and `debuff` may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dragon {
    /// `Hd`: the dragon's health at the start, and after a cure.
    pub health: u64,
    /// `Ad`: the dragon's attack power at the start.
    pub power: u64,
    /// `Hk`: the knight's health.
    pub knight_health: u64,
    /// `Ak`: the knight's attack power at the start.
    pub knight_power: u64,
    /// `B`: the attack power that the dragon gains by a buff.
    pub buff: u64,
    /// `D`: the attack power that the knight loses to a debuff, down to 0.
    pub debuff: u64,
}

/// From the judge's order: `Hd Ad Hk Ak B D`.
impl From<[u64; 6]> for Dragon {
    fn from([health, power, knight_health, knight_power, buff, debuff]: [u64; 6]) -> Dragon {
        Dragon { health, power, knight_health, knight_power, buff, debuff }
    }
}

impl Dragon {
    fn check(&self) -> Result<(), OutOfRange> {
        limits::check(&FIELDS, [self.health, self.power, self.knight_health, self.knight_power, self.buff, self.debuff])
    }

    fn knight_power_after(&self, debuffs: u64) -> u64 {
        self.knight_power.saturating_sub(debuffs * self.debuff)
    }
}

/// A fight that the dragon cannot win.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DragonDefeat {
    pub(crate) fight: Dragon,
    /// The knight's first two hits, with a debuff before each.
    pub(crate) hits: [u64; 2],
    /// Whether two turns of offence would kill the knight.
    pub(crate) kills_in_two: bool,
}

/// The fewest turns in which the dragon kills the knight, or `None` if it cannot.
///
/// Each turn the dragon attacks, buffs, cures or debuffs, and then the knight, if alive, strikes back.
/// The answer is exact, and takes O(sqrt N) time at worst for numbers up to N.
///
/// # Errors
///
/// If a number is outside the range given on [`Dragon`].
///
/// # Examples
///
/// ```
/// use duelist::classic::{Dragon, dragon};
///
/// let fight = Dragon { health: 11, power: 5, knight_health: 16, knight_power: 5, buff: 0, debuff: 0 };
/// assert_eq!(dragon(&fight), Ok(Some(5)));
/// assert_eq!(dragon(&Dragon { health: 10, ..fight }), Ok(None));
/// assert!(dragon(&Dragon { health: 0, ..fight }).is_err());
/// ```
pub fn dragon(fight: &Dragon) -> Result<Option<u64>, OutOfRange> {
    fight.check()?;
    let work = Offence::fastest(fight).turns();
    Ok(stop::best(fight, work, Descent::of(fight).as_mut()).map(|stop| stop.turns))
}

pub(super) fn verdict(fight: &Dragon) -> Result<Verdict, OutOfRange> {
    fight.check()?;
    let offence = Offence::fastest(fight);
    let mut descent = Descent::of(fight);
    Ok(match stop::best(fight, offence.turns(), descent.as_mut()) {
        Some(stop) => {
            Verdict::Best { value: stop.turns.into(), plan: plan::plan(fight, offence, descent.as_ref(), stop) }
        }
        None => Verdict::Unwinnable(DragonDefeat {
            fight: *fight,
            hits: [1, 2].map(|debuffs| fight.knight_power_after(debuffs)),
            kills_in_two: offence.turns() == 2,
        }),
    })
}
