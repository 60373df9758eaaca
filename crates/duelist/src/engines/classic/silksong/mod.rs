//! Song of Silk: the most hits that can be taken with a store of heals.
//!
//! It is best to heal only when the next hit would kill. Until a heal fills the health bar nothing is wasted, so the
//! hits follow from one division. A heal that fills it starts the fight over with less silk, and Euclid's algorithm
//! finds the first such heal in O(log min(A, B)) steps. `docs/silksong.md` has the argument.

mod plan;
#[cfg(test)]
mod tests;
mod words;

use super::limits::check;
use super::{Field, OutOfRange, Verdict};

const LIMIT: u64 = 10u64.pow(18);

pub(super) const FIELDS: [Field; 4] = [
    Field::new("H", "full health", 1, LIMIT),
    Field::new("A", "the damage of one hit", 1, LIMIT),
    Field::new("B", "the health restored by one silk", 1, LIMIT),
    Field::new("S", "the silk at the start", 0, LIMIT),
];

/// One Song of Silk fight. Every number is from 1 to 10^18, and `silk` may be 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Silksong {
    /// `H`: the health at the start, which no heal can pass.
    pub full_health: u64,
    /// `A`: the damage of one hit.
    pub damage: u64,
    /// `B`: the health restored by one silk.
    pub healing: u64,
    /// `S`: how many heals there are.
    pub silk: u64,
}

/// From the judge's order, `H A B S`.
impl From<[u64; 4]> for Silksong {
    fn from([full_health, damage, healing, silk]: [u64; 4]) -> Self {
        Silksong { full_health, damage, healing, silk }
    }
}

/// The most hits that the player can take, the fatal one included.
///
/// Before each hit the player may spend any amount of silk to heal, up to full health. The answer reaches 10^36.
/// It takes logarithmic time and allocates nothing.
///
/// # Errors
///
/// If a number is over 10^18, or any but `silk` is 0.
///
/// # Examples
///
/// ```
/// use duelist::classic::{Silksong, silksong};
///
/// let fight = Silksong { full_health: 10, damage: 3, healing: 8, silk: 2 };
/// assert_eq!(silksong(&fight), Ok(9));
/// ```
pub fn silksong(fight: &Silksong) -> Result<u128, OutOfRange> {
    Ok(Course::best(fight)?.hits())
}

pub(super) fn verdict(fight: &Silksong) -> Result<Verdict, OutOfRange> {
    let course = Course::best(fight)?;
    Ok(Verdict::Best { value: course.hits(), plan: plan::write(fight, &course) })
}

/// The best play: cycles from full health to full health, then a last stretch that wastes no healing.
#[derive(Default)]
struct Course {
    cycles: u64,
    cycle_heals: u64,
    cycle_hits: u128,
    last_hits: u128,
}

impl Course {
    fn best(fight: &Silksong) -> Result<Course, OutOfRange> {
        let Silksong { full_health, damage, healing, silk } = *fight;
        check(&FIELDS, [full_health, damage, healing, silk])?;
        if full_health <= damage {
            return Ok(Course { last_hits: 1, ..Course::default() });
        }
        let mut course = Course::default();
        if full_health < damage + healing {
            course.cycle_heals = heals_until_full(fight);
            course.cycles = silk / course.cycle_heals;
            course.cycle_hits = fight.hits_survived(course.cycle_heals - 1);
        }
        course.last_hits = fight.hits_survived(silk - course.cycles * course.cycle_heals) + 1;
        Ok(course)
    }

    fn hits(&self) -> u128 {
        u128::from(self.cycles) * self.cycle_hits + self.last_hits
    }
}

impl Silksong {
    /// The hits survived from full health with this many heals, if none of them is wasted.
    fn hits_survived(&self, heals: u64) -> u128 {
        (u128::from(self.full_health - 1) + u128::from(heals) * u128::from(self.healing)) / u128::from(self.damage)
    }
}

/// Which heal first fills the health bar when `A < H < A + B`: the least `n >= 1` with `n B mod A <= A + B - H`.
fn heals_until_full(fight: &Silksong) -> u64 {
    let most_waste = fight.damage + fight.healing - fight.full_health;
    // The closest multiples of B so far on each side of a multiple of A. Adding one to the other gives the next record.
    let (mut heals_over, mut over) = (1, fight.healing % fight.damage);
    let (mut heals_under, mut under) = (0, fight.damage);
    while over > most_waste {
        // Stopping short of 0 leaves an exact multiple for `over` to find.
        heals_under += (under - 1) / over * heals_over;
        under = (under - 1) % over + 1;
        let steps = if over % under > most_waste { over / under } else { (over - most_waste).div_ceil(under) };
        heals_over += steps * heals_under;
        over -= steps * under;
    }
    heals_over
}
