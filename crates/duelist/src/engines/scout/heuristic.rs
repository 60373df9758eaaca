//! Guesses at which of two states is nearer to a good ending.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::analysis::{Better, VariableFacts};
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};

pub(super) struct Heuristic {
    /// For each variable: the proved direction, or for one that a `win` line reads, a guess.
    pub(super) directions: Vec<Better>,
    pub(super) strides: Vec<i128>,
    /// The variables that `win` lines read, and whether each seems to count down to zero.
    targets: Vec<(Slot, bool)>,
}

impl Heuristic {
    pub(super) fn new(rules: &Rules, variable_facts: &[VariableFacts], start: &[i128]) -> Heuristic {
        let mut directions: Vec<_> = variable_facts.iter().map(|found| found.better).collect();
        let mut targets = Vec::new();
        for slot in (0..start.len()).filter(|&slot| slot != TURNS) {
            if rules.wins.iter().any(|line| line.reads_any(&(slot..slot + 1))) {
                if directions[slot] == Better::Unknown {
                    directions[slot] = if start[slot] > 0 { Better::Less } else { Better::More };
                }
                targets.push((slot, directions[slot] == Better::Less && start[slot] > 0));
            }
        }
        Heuristic { directions, strides: variable_facts.iter().map(|found| found.stride).collect(), targets }
    }

    /// The variable turned so that less is better, or 0 if it has no direction.
    pub(super) fn lack(&self, state: &[i128], slot: Slot) -> i128 {
        match self.directions[slot] {
            Better::Less => state[slot],
            Better::More => state[slot].saturating_neg(),
            Better::Unknown | Better::Either => 0,
        }
    }

    /// It falls on the way to a win.
    pub(super) fn distance(&self, state: &[i128]) -> i128 {
        let part =
            |&(slot, counts_down): &(Slot, bool)| if counts_down { state[slot].max(0) } else { self.lack(state, slot) };
        self.targets.iter().map(part).fold(0, i128::saturating_add)
    }

    /// How many times over the variable would be spent before the win, at the pace from `first` to `last`.
    pub(super) fn strain(&self, first: &[i128], last: &[i128], slot: Slot) -> f64 {
        let progress = self.distance(first).saturating_sub(self.distance(last));
        if self.directions[slot] != Better::More || first[slot] <= 0 || progress <= 0 {
            return 0.0;
        }
        first[slot].saturating_sub(last[slot]) as f64 / first[slot] as f64 * self.distance(first) as f64
            / progress as f64
    }

    /// Only states with one key are compared.
    pub(super) fn key(&self, state: &[i128]) -> u64 {
        let mut hasher = FxHasher::default();
        for ((value, direction), &stride) in state.iter().zip(&self.directions).zip(&self.strides) {
            match direction {
                Better::Unknown => value.hash(&mut hasher),
                _ if stride > 1 => value.rem_euclid(stride).hash(&mut hasher),
                _ => {}
            }
        }
        hasher.finish()
    }

    pub(super) fn is_no_worse(&self, state: &[i128], other: &[i128]) -> bool {
        (0..state.len()).all(|slot| self.lack(state, slot) <= self.lack(other, slot))
    }
}
