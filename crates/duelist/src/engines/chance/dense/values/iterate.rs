//! Solves a component with cycles by Gauss-Seidel sweeps, once for each side.
//!
//! The lower side shrinks every step by twice the tolerance, and ends when no value moves by more than the tolerance.
//! Its values are then at most what one true step makes of them, with room to spare on every cycle, so they are lower
//! bounds however they were found. The upper side does the reverse.

use super::blocks::Blocks;
use super::error::Growth;
use super::extrapolate::Extrapolation;
use super::game;
use super::pass::{Criterion, FLOOR, Pass, Side};
use super::stalls;
use super::sums::{NARROW, WIDE, block_mut, find_windows};
use super::system::{System, in_blocks};
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::dense::Refusal;
use crate::engines::reasons::NotDense;

/// By this sweep, a cost that still rises may be infinite.
const SUSPICIOUS: usize = 48;
/// From this many lanes on, a wide block saves more in handling than it costs in sweeps.
const WIDE_LANES: usize = 256;
const MOST_WITH_JUMPS: usize = 400;
const FEW_SWEEPS: usize = 500;
/// In lanes of rows, over all the plain sweeps of a component.
const MOST_WORK: usize = 100_000_000;
/// After a jump, so many sweeps in a row that only wear the values down show a stall.
const WEARING: usize = 12;

#[derive(Default)]
pub(super) struct Iteration {
    /// The rows that read each row within a block, end to end, and where each row's begin.
    readers: Vec<u32>,
    firsts: Vec<u32>,
    /// A bit for each row that may be out of date.
    stale: Vec<u64>,
    lower: Vec<f64>,
    extrapolation: Extrapolation,
    work: usize,
}

/// What a sweep did.
#[derive(Default)]
struct Swept {
    rows: usize,
    /// How far the values moved, and their sum.
    distance: f64,
    size: f64,
    has_risen: bool,
    has_moved: bool,
}

impl Iteration {
    pub(super) fn solve(
        &mut self,
        system: &mut System,
        blocks: &mut Blocks,
        pass: &Pass,
        budget: &Budget,
    ) -> Result<Growth, Refusal> {
        let (width, [least, most]) = (system.width(), system.moves);
        if width <= NARROW || least < 0 && most > 0 || !system.points.is_empty() {
            system.sums.iter().for_each(|sum| find_windows(&mut system.shifts[sum.shifts.clone()], u32::eq));
            self.find_readers(system);
            let gap = in_blocks!(width, self.solve_lanes::<B>(system, width.next_multiple_of(B), pass, budget))?;
            return Ok(Growth::Anywhere(gap));
        }
        match width {
            ..WIDE_LANES => self.solve_blocks::<NARROW>(system, blocks, pass, budget),
            _ => self.solve_blocks::<WIDE>(system, blocks, pass, budget),
        }
    }

    fn solve_blocks<const B: usize>(
        &mut self,
        system: &mut System,
        blocks: &mut Blocks,
        pass: &Pass,
        budget: &Budget,
    ) -> Result<Growth, Refusal> {
        blocks.prepare::<B>(system);
        self.find_readers(&blocks.system);
        let (count, falls, mut each) = (system.width().div_ceil(B), system.moves[1] <= 0, 0f64);
        for block in 0..count {
            blocks.load::<B>(system, B * if falls { block } else { count - 1 - block }, pass);
            each = each.max(self.solve_lanes::<B>(&mut blocks.system, B, pass, budget)?);
            blocks.store::<B>(system, falls, pass);
        }
        Ok(if falls { Growth::Falling { each, drop: B, together: B } } else { Growth::Anywhere(each * count as f64) })
    }

    fn find_readers(&mut self, system: &System) {
        let mut pairs = Vec::new();
        for (row, sums) in (0u32..).zip(&system.rows) {
            for sum in &system.sums[sums.clone()] {
                let addends = system.shifts[sum.shifts.clone()].iter().chain(&system.points[sum.points.clone()]);
                addends.for_each(|it| {
                    if pairs.last() != Some(&(it.source, row)) {
                        pairs.push((it.source, row))
                    }
                });
            }
        }
        self.firsts.clear();
        self.firsts.resize(system.rows.len() + 2, 0);
        pairs.iter().for_each(|pair| self.firsts[pair.0 as usize + 2] += 1);
        (1..self.firsts.len()).for_each(|row| self.firsts[row] += self.firsts[row - 1]);
        self.readers.resize(pairs.len(), 0);
        for (source, row) in pairs {
            self.readers[self.firsts[source as usize + 1] as usize] = row;
            self.firsts[source as usize + 1] += 1;
        }
    }

    /// Leaves the pass's side in the system, and gives the widest relative gap between the sides.
    fn solve_lanes<const B: usize>(
        &mut self,
        system: &mut System,
        lanes: usize,
        pass: &Pass,
        budget: &Budget,
    ) -> Result<f64, Refusal> {
        // A jump may overshoot, and a stall then holds the value up. Plain sweeps from the floor never do that.
        let most_plain = (MOST_WORK / (system.rows.len() * (lanes + NARROW))).clamp(1000, 50_000);
        let mut sweeps = None;
        let (has_mixes, is_reward) =
            (system.has_mixes(), matches!(pass.criterion, Criterion::Reward | Criterion::Endurance));
        let most_plain = if has_mixes && pass.is_hasty { FEW_SWEEPS } else { most_plain };
        for (may_jump, most) in [(true, MOST_WITH_JUMPS), (false, most_plain)].into_iter().skip(has_mixes.into()) {
            if sweeps.is_none() && (may_jump || has_mixes || !self.extrapolation.has_run_away()) {
                system.for_each_row(lanes, |_, values| values.as_chunks_mut().0.fill([FLOOR; B]));
                // An enemy could stall in a loop that pays, which the sweeps would take for a gain.
                if is_reward && system.is_game() && stalls::can_stay(system, lanes, budget)? {
                    return Err(NotDense::Unsettled.into());
                }
                self.extrapolation.reset(may_jump);
                sweeps = self.settle::<B>(system, lanes, pass, Side::Lower, most, budget)?;
            }
        }
        // Plain sweeps are lower bounds all the way, and mixes may never settle.
        let sweeps = sweeps.or((has_mixes && !is_reward).then_some(0)).ok_or(NotDense::Unsettled)?;
        self.lower.resize(system.rows.len() * lanes, 0.0);
        system.for_each_row(lanes, |at, values| {
            self.lower[at]
                .as_chunks_mut::<B>()
                .0
                .iter_mut()
                .zip(values.as_chunks().0)
                .for_each(|(lower, values)| *lower = *values);
        });
        let most = if pass.criterion == Criterion::Chance { 2 * sweeps + 30 } else { 4 * sweeps + 200 };
        if self.settle::<B>(system, lanes, pass, Side::Upper, most, budget)?.is_none() {
            system.for_each_row(lanes, |at, values| values.copy_from_slice(&self.lower[at]));
            match pass.criterion {
                Criterion::Chance if stalls::bound_chance(system, lanes, pass, 10 * most, budget)? => {}
                Criterion::Chance if has_mixes => {
                    _ = stalls::bound_from_above(system, lanes, pass, most_plain, budget)?
                }
                Criterion::Reward | Criterion::Endurance => return Err(NotDense::Unsettled.into()),
                _ => system.for_each_row(lanes, |_, values| values.fill(pass.criterion.range()[1])),
            }
        }
        let mut ratios = [1f64; B];
        pass.instructions.run(
            #[inline(always)]
            || {
                system.for_each_row(
                    lanes,
                    #[inline(always)]
                    |at, values| {
                        for (upper, lower) in
                            values.as_chunks_mut::<B>().0.iter_mut().zip(self.lower[at].as_chunks::<B>().0)
                        {
                            for lane in 0..B {
                                // Two infinities give no number, which is not greater.
                                let ratio = (upper[lane] / lower[lane]).abs();
                                ratios[lane] = if ratio > ratios[lane] { ratio } else { ratios[lane] };
                            }
                            if pass.side() == Side::Lower {
                                *upper = *lower;
                            }
                        }
                    },
                )
            },
        );
        let gap = ratios.into_iter().fold(1.0, f64::max) - 1.0 + f64::EPSILON;
        if gap > 0.5 && !pass.is_patient { Err(NotDense::Unsettled.into()) } else { Ok(gap) }
    }

    /// Gives the count of sweeps, or `None` if so many did not settle it.
    fn settle<const B: usize>(
        &mut self,
        system: &mut System,
        lanes: usize,
        pass: &Pass,
        side: Side,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        self.mark_all(system);
        self.extrapolation.begin(pass.criterion != Criterion::Chance, pass.tolerance);
        let mut wearing = 0;
        for sweep in 1..=most {
            let swept = pass.instructions.run(
                #[inline(always)]
                || self.sweep::<B>(system, lanes, pass, side),
            );
            // An upper bound stays one when what it reads falls.
            if !swept.has_moved || !swept.has_risen && side == Side::Upper {
                return Ok(Some(sweep));
            }
            let is_worn = !swept.has_risen && swept.distance < 4.0 * (pass.tolerance + 1e-14) * swept.size;
            wearing = if is_worn && self.extrapolation.has_jumped() { wearing + 1 } else { 0 };
            if wearing == WEARING || self.extrapolation.has_run_away() && pass.criterion.maximizes() {
                break;
            }
            self.work += swept.rows * lanes;
            if self.work > 1 << 16 {
                self.work = 0;
                budget.check()?;
            }
            let mut has_jumped = false;
            if sweep == SUSPICIOUS
                && side == Side::Lower
                && matches!(pass.criterion, Criterion::Cost | Criterion::Reward)
            {
                has_jumped = stalls::mark_endless(system, lanes, pass.criterion, budget)?;
            } else if 4 * swept.rows >= system.rows.len() || sweep > SUSPICIOUS {
                has_jumped =
                    self.extrapolation.step(system, lanes, pass.criterion, sweep, [swept.distance, swept.size]);
            }
            if has_jumped {
                self.mark_all(system);
            }
        }
        Ok(None)
    }

    fn mark_all(&mut self, system: &System) {
        let rows = system.rows.len();
        self.stale.clear();
        self.stale.extend((0..rows).step_by(64).map(|first| u64::MAX >> (64 - (rows - first).min(64))));
    }

    #[inline(always)]
    fn sweep<const B: usize>(&mut self, system: &mut System, lanes: usize, pass: &Pass, side: Side) -> Swept {
        let mut swept = Swept::default();
        for word in 0..self.stale.len() {
            let mut ahead = u64::MAX;
            while self.stale[word] & ahead != 0 {
                let bit = (self.stale[word] & ahead).trailing_zeros();
                (self.stale[word], ahead) = (self.stale[word] ^ 1 << bit, u64::MAX << bit << 1);
                let row = 64 * word + bit as usize;
                let has_moved =
                    !system.is_choice[row] || update_choice::<B>(system, row, lanes, pass, side, &mut swept);
                if !system.is_choice[row] {
                    let (sum, at) = (system.rows[row].start, system.start_of(row));
                    let factor = side.factor(system.sums[sum].error);
                    for lane in (0..lanes).step_by(B) {
                        let mut values = system.sum::<B>(&system.sums[sum], lane);
                        for value in &mut values {
                            *value *= factor;
                        }
                        *block_mut(&mut system.values, at + lane) = values;
                    }
                }
                if has_moved {
                    for &reader in &self.readers[self.firsts[row] as usize..self.firsts[row + 1] as usize] {
                        self.stale[reader as usize / 64] |= 1 << (reader % 64);
                    }
                }
                swept.rows += 1;
            }
        }
        swept
    }
}

/// Whether it has moved. Only the choices are watched, since every cycle passes one.
#[inline(always)]
fn update_choice<const B: usize>(
    system: &mut System,
    row: usize,
    lanes: usize,
    pass: &Pass,
    side: Side,
    swept: &mut Swept,
) -> bool {
    let (above, below, at, mut has_moved) = (1.0 + pass.tolerance, 1.0 - pass.tolerance, system.start_of(row), false);
    // Without jumps, a fall is the rounding of a mix. But a reward may have risen on a state that then proves hopeless.
    let only_rises = game::is_mixed(&system.sums[system.rows[row].clone()])
        && (side == Side::Upper || matches!(pass.criterion, Criterion::Chance | Criterion::Cost));
    for lane in (0..lanes).step_by(B) {
        let mut new =
            system.best::<B>(&system.sums[system.rows[row].clone()], lane, pass.criterion, side, 2.0 * pass.tolerance);
        let (old, mut moves, mut rises) = (block_mut::<B>(&mut system.values, at + lane), 0u64, 0u64);
        for lane in (0..B).filter(|_| only_rises) {
            new[lane] = if new[lane].is_finite() { new[lane].max(old[lane]) } else { new[lane] };
        }
        for lane in 0..B {
            moves |= u64::from((new[lane] > old[lane] * above) | (new[lane] < old[lane] * below));
            rises |= u64::from(new[lane] > old[lane]);
        }
        if moves != 0 {
            // A sample of the lanes is enough for a guess at the rate.
            for lane in (0..B).step_by(NARROW - 1).filter(|&lane| (new[lane] - old[lane]).is_finite()) {
                (swept.distance, swept.size) = (swept.distance + (new[lane] - old[lane]).abs(), swept.size + new[lane]);
            }
            (*old, has_moved) = (new, true);
            (swept.has_moved, swept.has_risen) = (true, swept.has_risen || rises != 0);
        }
    }
    has_moved
}
