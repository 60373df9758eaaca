//! When to stop debuffing: branch and bound over the count of debuffs.

use super::Dragon;
use super::descent::{Descent, Position};

/// Where the debuffs end, and the turns of the whole fight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub(super) position: Position,
    pub(super) turns: u64,
}

/// The best stop when buffs and attacks take `work` turns, or `None` if none wins.
pub(super) fn best(fight: &Dragon, work: u64, descent: Option<&mut Descent>) -> Option<Stop> {
    let at_once = stop_at(fight, work, Position::start(fight));
    let Some(descent) = descent else { return at_once };
    // After two debuffs the dragon outlives two hits, so this always wins.
    let early = at_once.or_else(|| stop_at(fight, work, descent.after(descent.depth.min(2))))?;
    let last = descent.depth;
    let mut search = Search { fight, work, descent, best: early };
    search.explore(Position::start(fight), last);
    Some(search.best)
}

fn stop_at(fight: &Dragon, work: u64, position: Position) -> Option<Stop> {
    // The knight does not answer the last attack.
    let uncovered = (work - 1).saturating_sub(hits_within(position.margin, position.knight_power));
    let cures = match (uncovered, turns_between_cures(fight, position.knight_power)) {
        (0, _) => 0,
        (_, 0) => return None,
        (_, between) => uncovered.div_ceil(between),
    };
    Some(Stop { position, turns: position.turns() + work + cures })
}

/// The hits that fit in a margin: `u64::MAX` if they are harmless.
pub(super) fn hits_within(margin: u64, knight_power: u64) -> u64 {
    margin.checked_div(knight_power).unwrap_or(u64::MAX)
}

/// The turns that a cure buys: the knight answers the cure too.
pub(super) fn turns_between_cures(fight: &Dragon, knight_power: u64) -> u64 {
    hits_within(fight.health - 1, knight_power).saturating_sub(1)
}

struct Search<'a> {
    fight: &'a Dragon,
    work: u64,
    descent: &'a mut Descent,
    best: Stop,
}

impl Search<'_> {
    /// Covers every stop after `from`, up to `last` debuffs. `from` itself is covered already.
    fn explore(&mut self, from: Position, last: u64) {
        // Each further debuff takes a turn that the best stop must have to spare.
        let last = last.min(from.debuffs + self.spare_turns(&from));
        if last == from.debuffs || self.surplus_upper_bound(&from, last - from.debuffs) < 0 {
            return;
        }
        // A debuff pays only if it lets one more hit fit into full health.
        let hits = |knight_power| hits_within(self.fight.health - 1, knight_power);
        if hits(from.knight_power) == hits(self.fight.knight_power_after(last)) {
            return;
        }
        let middle = self.descent.after(from.debuffs + (last - from.debuffs).div_ceil(2));
        if let Some(stop) = stop_at(self.fight, self.work, middle).filter(|stop| stop.turns < self.best.turns) {
            self.best = stop;
        }
        // The likelier half goes first, so that its result prunes the other.
        if self.gain_upper_bound(&middle) > 0 {
            self.explore(middle, last);
            self.explore(from, middle.debuffs - 1);
        } else {
            self.explore(from, middle.debuffs - 1);
            self.explore(middle, last);
        }
    }

    /// The turns left for debuffs and cures in a plan that beats the best.
    fn spare_turns(&self, position: &Position) -> u64 {
        (self.best.turns - 1).saturating_sub(position.turns() + self.work)
    }

    /// The surplus is the health left over if every spare turn is a cure and no cure wastes any. A stop that beats
    /// the best has a surplus of at least 0. This bounds it over the next `debuffs` stops; a cure never raises it.
    fn surplus_upper_bound(&self, position: &Position, debuffs: u64) -> i128 {
        let knight_power = i128::from(position.knight_power);
        let healed = i128::from(self.spare_turns(position)) * (i128::from(self.fight.health - 1) - knight_power);
        let surplus = i128::from(position.margin) + healed - i128::from(self.work - 1) * knight_power;
        surplus + i128::from(debuffs) * self.gain_upper_bound(position).max(0)
    }

    /// The most that any later debuff adds to the surplus: it softens every hit to come, and displaces a cure.
    fn gain_upper_bound(&self, position: &Position) -> i128 {
        let hits_to_come = self.spare_turns(position) + self.work - 1;
        i128::from(hits_to_come) * i128::from(self.fight.debuff) - i128::from(self.fight.health - 1)
    }
}
