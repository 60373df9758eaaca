//! The dragon debuffs again and again, curing as late as it can: where does it stand after each debuff?
//!
//! The debuffs that fit between two cures only grow in number, so the whole descent is O(N^(1/3)) runs.

use super::Dragon;

/// The fight just after a debuff and the knight's reply, or at its start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub(super) debuffs: u64,
    pub(super) cures: u64,
    /// The damage that the dragon can still take and live: its health less one.
    pub(super) margin: u64,
    pub(super) knight_power: u64,
}

impl Position {
    pub(super) fn start(fight: &Dragon) -> Position {
        Position { debuffs: 0, cures: 0, margin: fight.health - 1, knight_power: fight.knight_power }
    }

    pub(super) fn turns(&self) -> u64 {
        self.debuffs + self.cures
    }
}

/// `(cure debuff*length)*cycles`, and what came before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) debuffs_before: u64,
    cures_before: u64,
    pub(super) length: u64,
    pub(super) cycles: u64,
}

impl Run {
    fn debuffs_after(&self) -> u64 {
        self.debuffs_before + self.length * self.cycles
    }
}

pub(super) struct Descent {
    fight: Dragon,
    /// The debuffs that take the knight's power to 0.
    pub(super) depth: u64,
    /// The debuffs before the first cure.
    pub(super) opening: u64,
    /// What follows the opening, worked out only as far as it has been asked for.
    pub(super) runs: Vec<Run>,
    /// The run last looked up: the next look-up is usually in it too.
    recent: usize,
}

impl Descent {
    /// `None` if debuffs do nothing, or if the dragon cannot live through two of them.
    pub(super) fn of(fight: &Dragon) -> Option<Descent> {
        if fight.debuff == 0 || fight.knight_power_after(1) + fight.knight_power_after(2) >= fight.health {
            return None;
        }
        let depth = fight.knight_power.div_ceil(fight.debuff);
        let mut descent = Descent { fight: *fight, depth, opening: 0, runs: Vec::new(), recent: 0 };
        descent.opening = descent.most_debuffs(0, fight.health - 1, 0);
        Some(descent)
    }

    /// The position after this many debuffs, at most `depth`.
    pub(super) fn after(&mut self, debuffs: u64) -> Position {
        let full_margin = self.fight.health - 1;
        let knight_power = self.fight.knight_power_after(debuffs);
        if debuffs <= self.opening {
            return Position { debuffs, cures: 0, margin: full_margin - self.damage(0, debuffs), knight_power };
        }
        let run = self.run_with(debuffs);
        let whole_cycles = (debuffs - run.debuffs_before - 1) / run.length;
        let cured_at = run.debuffs_before + whole_cycles * run.length;
        let margin = full_margin - self.fight.knight_power_after(cured_at) - self.damage(cured_at, debuffs - cured_at);
        Position { debuffs, cures: run.cures_before + whole_cycles + 1, margin, knight_power }
    }

    fn run_with(&mut self, debuffs: u64) -> Run {
        while self.runs.last().is_none_or(|run| run.debuffs_after() < debuffs) {
            self.runs.push(self.next_run());
        }
        let recent = &self.runs[self.recent];
        if debuffs <= recent.debuffs_before || recent.debuffs_after() < debuffs {
            self.recent = self.runs.partition_point(|run| run.debuffs_after() < debuffs);
        }
        self.runs[self.recent]
    }

    fn next_run(&self) -> Run {
        let (debuffs_before, cures_before, earlier_length) = match self.runs.last() {
            Some(run) => (run.debuffs_after(), run.cures_before + run.cycles, run.length),
            // The opening lasted two debuffs, so a cure and one debuff fit from here on.
            None => (self.opening, 0, 1),
        };
        let full_margin = self.fight.health - 1;
        let knight_power = self.fight.knight_power_after(debuffs_before);
        let length = self.most_debuffs(debuffs_before, full_margin - knight_power, earlier_length);

        // A cycle one debuff longer would take `excess` too much damage. Each cycle played spares it `relief`.
        let hits = length + 2;
        let excess = (hits * knight_power).saturating_sub(full_margin + self.fight.debuff * (hits * (hits - 1) / 2));
        let relief = hits * length * self.fight.debuff;
        let cycles = if excess <= relief { 1 } else { excess.div_ceil(relief) };
        Run { debuffs_before, cures_before, length, cycles }
    }

    /// How many more debuffs cost at most `margin`, given that `known` do (or are all that is left).
    fn most_debuffs(&self, done: u64, margin: u64, known: u64) -> u64 {
        let left = self.depth - done;
        let fit = |count| count <= left && self.damage(done, count) <= margin;
        // Doubling never tries much more than twice what fits, which keeps `damage` within 64 bits.
        let (mut most, mut stride) = (known.min(left), 1);
        while fit(most + stride) {
            most += stride;
            stride *= 2;
        }
        while stride > 1 {
            stride /= 2;
            if fit(most + stride) {
                most += stride;
            }
        }
        most
    }

    /// The damage taken during `count` debuffs in a row, after `done` earlier ones.
    fn damage(&self, done: u64, count: u64) -> u64 {
        // The hit after the very last debuff is 0, not negative.
        let hits = count.min(self.depth - done - 1);
        hits * self.fight.knight_power_after(done) - self.fight.debuff * (hits * (hits + 1) / 2)
    }
}
