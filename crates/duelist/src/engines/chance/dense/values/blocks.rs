//! Where the lane moves one way, a component is solved a block of lanes at a time.
//!
//! The block has equations of its own, small enough for the cache. What comes from further than the block before it is
//! added to their fixed parts once.

use std::ops::Range;

use super::pass::Pass;
use super::sums::{Addend, MARGIN, add_shifts, block, block_mut, find_windows};
use super::system::{Sum, System};

#[derive(Default)]
pub(super) struct Blocks {
    /// A row holds the block, and room for the one before or after it. Its lanes are counted from the block's first.
    pub(super) system: System,
    /// For each sum, its fixed part in the whole system, and its far shifts.
    sources: Vec<(usize, Range<usize>)>,
    far: Vec<Addend<u32>>,
    lane: usize,
}

impl Blocks {
    /// The whole system must have no points.
    pub(super) fn prepare<const B: usize>(&mut self, whole: &System) {
        let own = &mut self.system;
        (own.stride, self.lane) = (2 * B, 0);
        own.rows.clone_from(&whole.rows);
        own.is_choice.clone_from(&whole.is_choice);
        own.values.resize(own.start_of(own.rows.len()) + MARGIN, 0.0);
        own.fixed.resize(whole.sums.len() * B, 0.0);
        own.sums.clear();
        own.shifts.clear();
        own.exits.clear();
        self.sources.clear();
        self.far.clear();
        for (number, sum) in whole.sums.iter().enumerate() {
            let (near, far, exits) = (own.shifts.len(), self.far.len(), own.exits.len());
            own.exits.extend_from_slice(&whole.exits[sum.exits.clone()]);
            for shift in &whole.shifts[sum.shifts.clone()] {
                let distance = whole.distance(shift);
                if distance.unsigned_abs() < B {
                    let at = own.start_of(shift.source as usize) as isize + distance;
                    own.shifts.push(Addend::new(shift.source, at, shift.lanes, shift.weight));
                } else {
                    own.add_exit(exits, shift.lanes);
                    self.far.push(*shift);
                }
            }
            find_windows(&mut own.shifts[near..], u32::eq);
            find_windows(&mut self.far[far..], u32::eq);
            self.sources.push((sum.fixed, far..self.far.len()));
            let (shifts, exits) = (near..own.shifts.len(), exits..own.exits.len());
            own.sums.push(Sum { fixed: number * B, shifts, points: 0..0, exits, ..sum.clone() });
        }
    }

    /// Sets up the block that starts at a lane.
    pub(super) fn load<const B: usize>(&mut self, whole: &System, lane: usize, pass: &Pass) {
        let (own, back) = (&mut self.system, std::mem::replace(&mut self.lane, lane) as i32 - lane as i32);
        own.sums.iter_mut().for_each(|sum| sum.lanes = sum.lanes.shifted(back));
        own.shifts.iter_mut().for_each(|shift| shift.lanes = shift.lanes.shifted(back));
        own.exits.iter_mut().for_each(|lanes| *lanes = lanes.shifted(back));
        pass.instructions.run(
            #[inline(always)]
            || {
                // A short loop first, so that its cache misses overlap.
                for (own, (fixed, _)) in own.fixed.as_chunks_mut().0.iter_mut().zip(&self.sources) {
                    *own = *block::<B>(&whole.fixed, fixed + lane);
                }
                for (own, (_, far)) in own.fixed.as_chunks_mut::<B>().0.iter_mut().zip(&self.sources) {
                    *own = add_shifts(*own, lane as i32, &self.far[far.clone()], |_| &whole.values);
                }
            },
        );
    }

    /// Copies the block's values out, and to where the next block will read them.
    pub(super) fn store<const B: usize>(&mut self, whole: &mut System, goes_up: bool, pass: &Pass) {
        pass.instructions.run(
            #[inline(always)]
            || {
                for row in 0..whole.rows.len() {
                    let (own, at) = (self.system.start_of(row), whole.start_of(row) + self.lane);
                    let values = *block::<B>(&self.system.values, own);
                    *block_mut(&mut whole.values, at) = values;
                    *block_mut(&mut self.system.values, if goes_up { own - B } else { own + B }) = values;
                }
            },
        );
    }
}
