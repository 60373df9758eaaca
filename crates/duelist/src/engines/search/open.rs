//! The states that wait to be expanded.

use std::collections::BTreeMap;

use super::route::Link;
use crate::base::budget::Stop;
use crate::model::machine::Cell;
use crate::states::memory::Meter;

/// What a bucket takes in the map.
const BUCKET_BYTES: usize = 256;

/// What is known of an open state beside its cells.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// No qualifying play through it scores less.
    pub(super) bound: i128,
    pub(super) link: Link,
    /// The links from the start.
    pub(super) depth: u32,
    pub(super) phase: u16,
    /// Whether it was reached through a loop that gains each time round.
    pub(super) is_pumped: bool,
}

/// States of one width, end to end.
pub(super) struct Batch<C> {
    width: usize,
    cells: Vec<C>,
    pub(super) labels: Vec<Label>,
    /// At most every label's bound.
    pub(super) bound: i128,
}

/// Batches by rank, to be taken least first.
pub(super) struct Queue<C> {
    buckets: BTreeMap<C, Batch<C>>,
    /// An emptied bucket, kept so that a narrow pass does not allocate at every step.
    spare: Option<Batch<C>>,
}

impl<C: Cell> Batch<C> {
    pub(super) fn new(width: usize) -> Self {
        Batch { width, cells: Vec::new(), labels: Vec::new(), bound: i128::MAX }
    }

    pub(super) fn len(&self) -> usize {
        self.labels.len()
    }

    #[inline]
    pub(super) fn state(&self, index: usize) -> &[C] {
        &self.cells[index * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn push(&mut self, state: &[C], label: Label, meter: &Meter) -> Result<(), Stop> {
        self.bound = self.bound.min(label.bound);
        meter.extend(&mut self.cells, state)?;
        meter.push(&mut self.labels, label)
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.cells.truncate(length * self.width);
        self.labels.truncate(length);
        if length == 0 {
            self.bound = i128::MAX;
        }
    }

    fn free(self, meter: &Meter) {
        meter.free(self.cells);
        meter.free(self.labels);
    }
}

impl<C: Cell> Queue<C> {
    pub(super) fn new() -> Self {
        Queue { buckets: BTreeMap::new(), spare: None }
    }

    pub(super) fn bucket_count(&self) -> usize {
        self.buckets.len()
    }

    pub(super) fn bound(&self) -> i128 {
        self.buckets.values().map(|bucket| bucket.bound).min().unwrap_or(i128::MAX)
    }

    #[inline]
    pub(super) fn push(&mut self, rank: C, state: &[C], label: Label, meter: &Meter) -> Result<(), Stop> {
        if let Some(bucket) = self.buckets.get_mut(&rank) {
            return bucket.push(state, label, meter);
        }
        meter.take(BUCKET_BYTES)?;
        let bucket = self.spare.take().unwrap_or_else(|| Batch::new(state.len()));
        self.buckets.entry(rank).or_insert(bucket).push(state, label, meter)
    }

    pub(super) fn first(&self) -> Option<&Batch<C>> {
        self.buckets.values().next()
    }

    /// Keeps this many states of the first bucket.
    pub(super) fn truncate_first(&mut self, length: usize, meter: &Meter) {
        let Some(mut bucket) = self.buckets.first_entry() else { return };
        bucket.get_mut().truncate(length);
        if length == 0 {
            meter.give_back(BUCKET_BYTES);
            let bucket = bucket.remove();
            if bucket.labels.capacity() > 64 {
                bucket.free(meter);
            } else if let Some(old) = self.spare.replace(bucket) {
                old.free(meter);
            }
        }
    }
}
