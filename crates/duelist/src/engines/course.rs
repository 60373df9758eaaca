//! How play goes: the chances of each ending, turn by turn, and of each value of the reports.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::model::{Ending, Rules};

/// For each value, its chance in all and its chance with a win.
pub(crate) type Histogram = FxHashMap<RBig, [f64; 2]>;

/// In floating point. While fights are sampled, it holds their counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Course {
    /// For each count of turns, from that at the start, the chance that the fight ends there in this way.
    pub(crate) wins: Vec<f64>,
    pub(crate) draws: Vec<f64>,
    pub(crate) losses: Vec<f64>,
    /// The chance that it lasts longer: under 10^-10, unless it may never end.
    pub(crate) rest: f64,
    pub(crate) reports: Vec<Histogram>,
}

impl Course {
    pub(crate) fn add(&mut self, rules: &Rules, ending: Ending, turn: usize, chance: f64) {
        let by_turn = match ending {
            Ending::Drawn => &mut self.draws,
            _ if rules.is_won(ending) => &mut self.wins,
            _ => &mut self.losses,
        };
        by_turn.resize(by_turn.len().max(turn + 1), 0.0);
        by_turn[turn] += chance;
    }

    pub(crate) fn add_value(&mut self, report: usize, value: RBig, [all, won]: [f64; 2]) {
        self.reports.resize_with(self.reports.len().max(report + 1), Histogram::default);
        let sums = self.reports[report].entry(value).or_default();
        *sums = [sums[0] + all, sums[1] + won];
    }

    pub(crate) fn merge(&mut self, other: Course) {
        for (own, more) in
            [(&mut self.wins, other.wins), (&mut self.draws, other.draws), (&mut self.losses, other.losses)]
        {
            own.resize(own.len().max(more.len()), 0.0);
            own.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        self.rest += other.rest;
        for (report, histogram) in other.reports.into_iter().enumerate() {
            histogram.into_iter().for_each(|(value, chances)| self.add_value(report, value, chances));
        }
    }

    /// The chance that the fight ends.
    pub(crate) fn ended(&self) -> f64 {
        self.wins.iter().chain(&self.draws).chain(&self.losses).sum()
    }

    pub(crate) fn bytes(&self) -> usize {
        16 * (self.wins.len() + self.draws.len() + self.losses.len())
            + self.reports.iter().map(|it| 400 * it.len()).sum::<usize>()
    }
}
