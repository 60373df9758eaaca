//! Counting memory before it is taken.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::base::budget::Stop;

/// What the allocator adds to each block.
const BLOCK_OVERHEAD: usize = 32;

/// The program itself, its stacks, the rules and their analysis.
const RESERVED: usize = 12 << 20;

/// The bytes that one pass holds, and the most that it may.
pub(crate) struct Meter {
    used: AtomicUsize,
    limit: usize,
}

/// What the passes may hold of the process's limit. A quarter is left for the gaps between the allocator's blocks.
pub(crate) fn share_of(memory_limit: usize, program_bytes: usize) -> usize {
    // Rules as a tree are several times the size of their flat code.
    let taken = RESERVED.min(memory_limit / 8 * 7).saturating_add(program_bytes.saturating_mul(8));
    memory_limit.saturating_sub(taken) / 4 * 3
}

impl Meter {
    pub(crate) fn new(limit: usize) -> Meter {
        Meter { used: AtomicUsize::new(0), limit }
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub(crate) fn take(&self, bytes: usize) -> Result<(), Stop> {
        let add = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, add).map(drop).map_err(|_| Stop::Memory)
    }

    pub(crate) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Makes room for `more` items in a vector that has only ever grown here.
    #[inline]
    pub(crate) fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.grow(items, more) }
    }

    #[inline]
    pub(crate) fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    #[inline]
    pub(crate) fn extend<T: Copy>(&self, items: &mut Vec<T>, more: &[T]) -> Result<(), Stop> {
        self.reserve(items, more.len())?;
        items.extend_from_slice(more);
        Ok(())
    }

    pub(crate) fn free<T>(&self, items: Vec<T>) {
        self.give_back(bytes_of::<T>(items.capacity()));
    }

    /// The old block and the new one both count while the items move.
    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let old = items.capacity();
        let step = if bytes_of::<T>(old) < 1 << 16 { old.max(4) } else { old / 2 };
        let grown = |step: usize| (items.len() + more).max(old + step);
        // Near the limit a smaller step may still fit.
        let fits = |&capacity: &usize| self.used().saturating_add(bytes_of::<T>(capacity)) <= self.limit;
        let capacity = [step, step / 4].map(grown).into_iter().find(fits).unwrap_or(grown(step / 16));
        // Items are found by 32-bit positions.
        u32::try_from(capacity).map_err(|_| Stop::Memory)?;
        self.take(bytes_of::<T>(capacity))?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| Stop::Memory)?;
        self.give_back(bytes_of::<T>(old));
        Ok(())
    }
}

fn bytes_of<T>(capacity: usize) -> usize {
    if capacity == 0 { 0 } else { capacity.saturating_mul(size_of::<T>()).saturating_add(BLOCK_OVERHEAD) }
}
