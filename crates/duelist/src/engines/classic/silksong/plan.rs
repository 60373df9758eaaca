//! The best play as a plan.
//!
//! Heal `n + 1` comes after `(H - 1 + n B) // A` hits, so the order of hits and heals is that in which a straight
//! line crosses a grid. Each step of Euclid's algorithm on its slope gives the same picture over two longer words.

use super::words::{Word, Words};
use super::{Course, Silksong};
use crate::plan::Plan;

const ACTIONS: [&str; 2] = ["endure", "heal"];
const ENDURE: Word = Word::Action(0);
const HEAL: Word = Word::Action(1);

pub(super) fn write(fight: &Silksong, course: &Course) -> Plan {
    let mut words = Words::default();
    let cycle = stretch(&mut words, fight, course.cycle_heals.into(), course.cycle_hits);
    // Silk too little to buy another hit stays unspent.
    let damage_survived = (course.last_hits - 1) * u128::from(fight.damage);
    let last_heals = damage_survived.saturating_sub((fight.full_health - 1).into()).div_ceil(fight.healing.into());
    let last = stretch(&mut words, fight, last_heals, course.last_hits);
    let whole = words.join([(cycle, course.cycles.into()), (last, 1)]);
    words.plan(Plan::over(ACTIONS), whole, cycle)
}

/// This many heals and hits from full health, with each heal as late as it can be.
fn stretch(words: &mut Words, fight: &Silksong, heals: u128, hits: u128) -> Word {
    let Some(later_heals) = heals.checked_sub(1) else { return words.join([(ENDURE, hits)]) };
    let (spare_health, damage) = (u128::from(fight.full_health - 1), u128::from(fight.damage));
    let line = Line { rise: fight.healing.into(), run: damage, offset: spare_health % damage };
    let first_hits = spare_health / damage;
    let last_hits = hits - first_hits - line.height(later_heals);
    let middle = crossings(words, line, later_heals, ENDURE, HEAL);
    words.join([(ENDURE, first_hits), (HEAL, 1), (middle, 1), (ENDURE, last_hits)])
}

/// The line `y = (rise x + offset) / run`, where `offset < run`.
#[derive(Clone, Copy)]
struct Line {
    rise: u128,
    run: u128,
    offset: u128,
}

impl Line {
    fn height(self, x: u128) -> u128 {
        (self.rise * x + self.offset) / self.run
    }
}

/// For each x from 1 to `width`: `up` as often as the line's height has grown, then `across`.
fn crossings(words: &mut Words, line: Line, width: u128, up: Word, across: Word) -> Word {
    let across = words.join([(up, line.rise / line.run), (across, 1)]);
    let line = Line { rise: line.rise % line.run, ..line };
    let height = line.height(width);
    if height == 0 {
        return words.join([(across, width)]);
    }
    // The slope is now under 1. Swap the axes: `up` number y + 1 comes after `first + swapped.height(y)` of `across`.
    let gap = line.run - line.offset - 1;
    let (first, swapped) = (gap / line.rise, Line { rise: line.run, run: line.rise, offset: gap % line.rise });
    let last = width - first - swapped.height(height - 1);
    let middle = crossings(words, swapped, height - 1, across, up);
    words.join([(across, first), (up, 1), (middle, 1), (across, last)])
}
