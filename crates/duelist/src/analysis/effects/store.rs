//! Intervals for the slots, with a trail of writes, so that a branch costs only what it touches.

use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::code::Slot;

/// What is known of a number.
#[derive(Clone, Debug, Default)]
pub(super) struct Value {
    pub(super) range: Interval,
    /// How far it is above the value that this variable had when the run began. A variable's own value has its own slot.
    pub(super) offset: Option<(Slot, Interval)>,
}

/// The slots that differ from an earlier store, ascending.
pub(super) type Writes = Vec<(Slot, Value)>;

pub(super) struct Store {
    values: Vec<Value>,
    /// Each write, with the value that it replaced.
    trail: Vec<(Slot, Value)>,
}

impl From<Interval> for Value {
    fn from(range: Interval) -> Value {
        Value { range, offset: None }
    }
}

impl Value {
    pub(super) fn hull(&self, other: &Value) -> Value {
        let offset = match (&self.offset, &other.offset) {
            (Some((slot, a)), Some((same, b))) if slot == same => Some((*slot, a.hull(b))),
            _ => None,
        };
        Value { range: self.range.hull(&other.range), offset }
    }
}

impl Store {
    pub(super) fn new(ranges: &[Interval], slot_count: usize) -> Store {
        let unchanged = |(slot, range): (Slot, &Interval)| Value {
            range: range.clone(),
            offset: Some((slot, Interval::point(Int::ZERO))),
        };
        let mut values: Vec<_> = ranges.iter().enumerate().map(unchanged).collect();
        values.resize(slot_count, Value::default());
        Store { values, trail: Vec::new() }
    }

    pub(super) fn get(&self, slot: Slot) -> &Value {
        &self.values[slot]
    }

    pub(super) fn set(&mut self, slot: Slot, value: Value) {
        self.trail.push((slot, std::mem::replace(&mut self.values[slot], value)));
    }

    /// The same number, measured from the first value of this variable.
    pub(super) fn measured_from(&self, slot: Slot, value: Value) -> Value {
        if value.offset.as_ref().is_some_and(|offset| offset.0 == slot) {
            return value;
        }
        let now = &self.values[slot];
        let moved = now.offset.as_ref().map_or(Interval::ALL, |offset| offset.1.clone());
        Value { offset: Some((slot, value.range.minus(&now.range).plus(&moved))), ..value }
    }

    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn since(&self, mark: usize) -> Writes {
        let mut slots: Vec<_> = self.trail[mark..].iter().map(|write| write.0).collect();
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().map(|slot| (slot, self.values[slot].clone())).collect()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        for (slot, value) in self.trail.drain(mark..).rev() {
            self.values[slot] = value;
        }
    }

    /// What covers all the branches from this store. `None` if there are none.
    pub(super) fn joined(&self, mut branches: Vec<Writes>) -> Option<Writes> {
        let count = branches.len();
        if count <= 1 {
            return branches.pop();
        }
        let mut writes: Writes = branches.into_iter().flatten().collect();
        writes.sort_by_key(|write| write.0);
        let join = |same: &[(Slot, Value)]| {
            let slot = same[0].0;
            let first = if same.len() < count { &self.values[slot] } else { &same[0].1 };
            (slot, same.iter().fold(first.clone(), |hull, write| hull.hull(&write.1)))
        };
        Some(writes.chunk_by(|a, b| a.0 == b.0).map(join).collect())
    }
}
