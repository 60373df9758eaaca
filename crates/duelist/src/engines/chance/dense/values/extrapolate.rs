//! Aitken's extrapolation. Where sweeps close in at a steady rate, as they do when a fight restarts, it jumps to their
//! limit. It only guesses: the sweeps that follow make the proof.

use super::pass::{Criterion, FLOOR};
use super::system::System;

/// Past this, a value is taken to rise for ever, and no jump helps.
const LARGEST: f64 = 1e60;

#[derive(Default)]
pub(super) struct Extrapolation {
    /// How far the latest sweeps moved the values, and the number of the last.
    distances: Vec<f64>,
    sweep: usize,
    /// The values at some sweep, kept once a jump is near.
    values: Vec<f64>,
    saved_at: Option<usize>,
    /// The last rate that led to a jump.
    rate: f64,
    /// How many moves to jump where they do not shrink, or 0.
    reach: f64,
    tolerance: f64,
    may_jump: bool,
    has_jumped: bool,
}

impl Extrapolation {
    /// For new equations.
    pub(super) fn reset(&mut self, may_jump: bool) {
        (self.rate, self.may_jump, self.has_jumped) = (0.0, may_jump, false);
    }

    pub(super) fn has_jumped(&self) -> bool {
        self.has_jumped
    }

    /// Whether the values seem to rise for ever.
    pub(super) fn has_run_away(&self) -> bool {
        self.reach > 1e12
    }

    /// With `may_be_far`, moves that do not shrink are taken to have far to go.
    pub(super) fn begin(&mut self, may_be_far: bool, tolerance: f64) {
        (self.sweep, self.reach, self.tolerance) = (usize::MAX, if may_be_far { 4.0 } else { 0.0 }, tolerance);
    }

    /// Takes note of a sweep, with how far it moved values of what sum. Whether it has changed the values.
    pub(super) fn step(
        &mut self,
        system: &mut System,
        lanes: usize,
        criterion: Criterion,
        sweep: usize,
        [distance, size]: [f64; 2],
    ) -> bool {
        if std::mem::replace(&mut self.sweep, sweep) != sweep - 1 {
            self.distances.clear();
            self.saved_at = None;
        }
        self.distances.push(distance);
        if !self.may_jump || self.saved_at == Some(sweep - 1) {
            return false;
        }
        let is_saved = self.saved_at.take().is_some();
        let Some(moves) = self.moves_to_jump(distance < 1e5 * self.tolerance * size) else { return false };
        if !is_saved {
            self.values.resize(system.rows.len() * lanes, 0.0);
            system.for_each_row(lanes, |at, values| self.values[at].copy_from_slice(values));
            self.saved_at = Some(sweep);
            return false;
        }
        let greatest = criterion.range()[1].min(LARGEST);
        system.for_each_row(lanes, |at, values| {
            for (value, old) in
                values.iter_mut().zip(&self.values[at]).filter(|(value, old)| (**value - *old).is_finite())
            {
                *value = (*value + moves * (*value - old)).clamp(FLOOR, greatest);
            }
        });
        (self.sweep, self.has_jumped) = (usize::MAX, true);
        true
    }

    /// A move is two sweeps, since values often swing between two.
    fn moves_to_jump(&mut self, is_noisy: bool) -> Option<f64> {
        let &[a, b, c, d] = self.distances.last_chunk()?;
        let (earlier, ratio) = (c / a, d / b);
        if is_noisy && self.rate > 0.8 && ratio > 0.8 {
            Some(self.rate / (1.0 - self.rate))
        } else if ratio < 1.0 - 1e-7 && (ratio - earlier).abs() < 0.005 * ratio * (1.0 - ratio) {
            self.rate = ratio;
            Some(ratio / (1.0 - ratio))
        } else if self.reach > 0.0 && (ratio - 1.0).abs() < 1e-3 && (earlier - 1.0).abs() < 1e-3 {
            self.reach = (self.reach * 2.0).min(LARGEST);
            Some(self.reach)
        } else {
            None
        }
    }
}
