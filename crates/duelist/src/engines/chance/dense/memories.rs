//! Sets of weighted memories of the machine, which wait at addresses. Equal ones merge.

use super::lanes::Lanes;
use super::machine::{Linear, Machine};
use super::program::Address;
use super::weight::Weight;
use crate::base::budget::{Budget, Stop};
use crate::model::code::Slot;
use crate::states::interner::Interner;

const RUNS_PER_LOOK: u32 = 1024;
const MOST_RECYCLED: usize = 256;

/// Stands for the slope of a cell that is still the row's, which has none.
const FROM_ROW: i64 = i64::MIN;

/// The memories at one address. Each has its lanes, and then two words for each slot.
#[derive(Default)]
pub(super) struct Memories {
    pub(super) slots: Vec<Slot>,
    words: Interner<i64>,
    weights: Vec<Weight>,
}

#[derive(Clone, Copy)]
pub(super) struct Memory<'m> {
    slots: &'m [Slot],
    words: &'m [i64],
    pub(super) lanes: Lanes,
    pub(super) weight: Weight,
}

/// The lowest address is taken first, so that all that can merge there has come.
#[derive(Default)]
pub(super) struct Waiting {
    /// By falling address.
    sets: Vec<(Address, Memories)>,
    /// Sets that are done with, for their allocations.
    spare: Vec<Memories>,
    runs: u32,
}

impl Memories {
    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Memory<'_>> {
        (0..).zip(&self.weights).map(|(index, &weight)| {
            let (lanes, words) = self.words.get(index).split_at(1);
            Memory { slots: &self.slots, words, lanes: Lanes::of_word(lanes[0] as u64), weight }
        })
    }

    fn bytes(&self) -> usize {
        2 * (8 * self.words.units() + 24 * self.len())
    }
}

impl Memory<'_> {
    #[inline]
    pub(super) fn restore(&self, machine: &mut Machine, lanes: Lanes) {
        machine.lanes = lanes;
        for (&slot, &[base, slope]) in self.slots.iter().zip(self.words.as_chunks().0) {
            machine.is_from_row[slot] = slope == FROM_ROW;
            machine.cells[slot] = Linear { base, slope: if slope == FROM_ROW { 0 } else { slope } };
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = (Slot, Linear)> {
        let cell = |&[base, slope]: &[i64; 2]| Linear { base, slope: if slope == FROM_ROW { 0 } else { slope } };
        self.slots.iter().copied().zip(self.words.as_chunks().0.iter().map(cell))
    }
}

impl Waiting {
    /// Saves the machine's lanes, and the slots that `slots` lists for a new address.
    pub(super) fn add(
        &mut self,
        address: Address,
        machine: &Machine,
        weight: Weight,
        slots: impl FnOnce(&mut Vec<Slot>),
    ) {
        let position = self.sets.binary_search_by(|set| address.cmp(&set.0)).unwrap_or_else(|position| {
            let mut set = self.spare.pop().unwrap_or_default();
            slots(&mut set.slots);
            self.sets.insert(position, (address, set));
            position
        });
        let set = &mut self.sets[position].1;
        let (index, is_new) = set.words.intern_with(|words| {
            words.push(machine.lanes.word() as i64);
            for &slot in &set.slots {
                let Linear { base, slope } = machine.cells[slot];
                words.extend([base, if machine.is_from_row[slot] { FROM_ROW } else { slope }]);
            }
        });
        match is_new {
            true => set.weights.push(weight),
            false => set.weights[index as usize] = set.weights[index as usize] + weight,
        }
    }

    pub(super) fn take_first(&mut self) -> Option<(Address, Memories)> {
        self.sets.pop()
    }

    pub(super) fn recycle(&mut self, mut set: Memories) {
        if set.len() <= MOST_RECYCLED {
            set.slots.clear();
            set.words.clear();
            set.weights.clear();
            self.spare.push(set);
        }
    }

    pub(super) fn clear(&mut self) {
        self.sets.clear();
    }

    /// Counts a run of the machine, and now and then looks at the limits.
    pub(super) fn count_run(&mut self, budget: &Budget, other_bytes: usize) -> Result<(), Stop> {
        self.runs = self.runs.wrapping_add(1);
        if !self.runs.is_multiple_of(RUNS_PER_LOOK) {
            return Ok(());
        }
        let bytes = self.sets.iter().map(|set| set.1.bytes()).sum::<usize>() + other_bytes;
        // The set that is being run takes as much again.
        if bytes > budget.memory_limit / 4 { Err(Stop::Memory) } else { budget.check() }
    }
}
