//! The fewest buffs and attacks that kill the knight, whatever it does meanwhile.

use super::Dragon;

#[derive(Clone, Copy, Debug)]
pub(super) struct Offence {
    pub(super) buffs: u64,
    pub(super) attacks: u64,
}

impl Offence {
    pub(super) fn fastest(fight: &Dragon) -> Offence {
        let &Dragon { power, knight_health, buff, .. } = fight;
        let with = |buffs: u64| Offence { buffs, attacks: knight_health.div_ceil(power + buffs * buff) };
        if buff == 0 {
            return with(0);
        }
        // Before rounding up, the turns are convex in the buffs and least at this power, which is at most 10^12.
        let ideal_power = (u128::from(knight_health) * u128::from(buff)).isqrt() as u64;
        let buffs = ideal_power.saturating_sub(power) / buff;
        std::cmp::min_by_key(with(buffs), with(buffs + 1), |offence| offence.turns())
    }

    pub(super) fn turns(self) -> u64 {
        self.buffs + self.attacks
    }
}
