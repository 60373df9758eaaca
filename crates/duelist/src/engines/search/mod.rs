//! The search engine.
#![allow(unused)]

use dashu_ratio::RBig;

use super::outcome::{Outcome, Play};
use crate::analysis::Analysis;
use crate::budget::{Budget, Stop};
use crate::rules::Rules;

/// What another engine already knows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Head {
    pub(crate) best: Option<Play>,
    /// No play has a better value than this.
    pub(crate) bound: Option<RBig>,
}

#[derive(Clone, Debug)]
pub(crate) struct Searched {
    pub(crate) outcome: Outcome,
    pub(crate) states: u64,
}

pub(crate) fn solve(rules: &Rules, analysis: &mut Analysis, budget: &Budget, start: Head) -> Searched {
    Searched { outcome: Outcome::Stopped { stop: Stop::Time, best: start.best, bound: start.bound }, states: 0 }
}

pub(crate) fn glance(rules: &Rules, budget: &Budget, most_states: u64) -> Option<Searched> {
    None
}
