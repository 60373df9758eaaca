//! What a pass has met, and the reason that this gives when no play qualifies.

use crate::engines::reasons::{Cause, Fate};
use crate::model::Ending;

#[derive(Clone, Copy, Default)]
pub(super) struct Statistics {
    pub(super) expanded: u64,
    /// The states that chains went through.
    pub(super) chained: u64,
    /// The children that were looked up in the store before they were queued, and those that this dropped.
    pub(super) sifted: u64,
    pub(super) sifted_out: u64,
    pub(super) has_dominated: bool,
    pub(super) has_hopeless: bool,
    latest_turn: i128,
    has_lost: bool,
    has_run_out: bool,
    has_stuck: bool,
}

impl Statistics {
    pub(super) fn states(&self) -> u64 {
        self.expanded + self.chained
    }

    /// The work done, in expansions. A move of a chain is far cheaper.
    pub(super) fn effort(&self) -> u64 {
        self.expanded + self.chained / 16
    }

    /// The effort for each turn reached.
    pub(super) fn breadth(&self) -> f64 {
        self.effort() as f64 / self.latest_turn.max(1) as f64
    }

    /// A child that passes is looked up twice, so sifting goes on only while it drops a third, or as a sample.
    pub(super) fn is_worth_sifting(&self) -> bool {
        3 * self.sifted_out >= self.sifted || 8 * self.sifted <= self.expanded
    }

    pub(super) fn reach(&mut self, turn: i128) {
        self.latest_turn = self.latest_turn.max(turn);
    }

    pub(super) fn end(&mut self, ending: Ending) {
        match ending {
            Ending::Won | Ending::AlsoWon => {}
            Ending::Lost | Ending::Drawn => self.has_lost = true,
            Ending::OutOfTurns => self.has_run_out = true,
            Ending::Stuck => self.has_stuck = true,
        }
    }

    pub(super) fn absorb(&mut self, other: Statistics) {
        self.expanded += other.expanded;
        self.chained += other.chained;
        self.sifted += other.sifted;
        self.sifted_out += other.sifted_out;
        self.has_dominated |= other.has_dominated;
        self.has_hopeless |= other.has_hopeless;
        self.reach(other.latest_turn);
        self.has_lost |= other.has_lost;
        self.has_run_out |= other.has_run_out;
        self.has_stuck |= other.has_stuck;
    }

    /// For a pass that was exhausted with no qualifying play.
    pub(super) fn cause(&self) -> Cause {
        let fates = [
            (self.has_lost, Fate::Lost),
            (self.has_run_out, Fate::OutOfTurns),
            (self.has_stuck, Fate::Stuck),
            (self.has_hopeless, Fate::Hopeless),
            (self.has_dominated, Fate::Dominated),
        ];
        let fates = fates.into_iter().filter_map(|(is_met, fate)| is_met.then_some(fate)).collect();
        Cause::Exhausted { fates, states: self.states(), latest_turn: self.latest_turn }
    }
}
