//! How states are laid out: which variable is the lane, how the others are packed into a row, and how the goal is scaled.
//!
//! It is a guess. Whatever does not fit is reported as a [`Misfit`], and exploring begins again with a wider guess.

use smallvec::{SmallVec, smallvec};

use super::lanes::Lanes;
use super::machine::Linear;
use super::program::Program;
use super::survey::Seen;
use crate::model::code::{Slot, TURNS};

/// The lowest bits of a row's first word number its place in the code.
pub(super) const PLACES: u64 = 1 << PLACE_BITS;
const PLACE_BITS: u32 = 24;

/// A variable with fewer values than this is no lane, nor one that takes less than one in so many of its range.
/// More than the phases of a turn, so that all the lanes of a choice have one owner.
const FEWEST_LANES: usize = 5;
const SPARSEST: usize = 100;
const MOST_CANDIDATES: usize = 4;

pub(super) type Row = SmallVec<[u64; 4]>;

/// What a layout cannot hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Misfit {
    Value(Slot, i64),
    /// The lane goes far beyond what the survey saw.
    Lane,
    /// A step of play lowers the scaled goal.
    Reward,
    /// An ending pays about this, scaled, which is below 0.
    Payoff(f64),
}

/// The variable has the value `origin + step * lane`. The step's sign makes the lanes mostly fall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) slot: Slot,
    origin: i64,
    step: i64,
    /// Every node has at least these lanes, so that few grow after they are explored.
    pub(super) usual: Lanes,
}

/// The sweep works with `sign * goal + offset`, in which no reward or payoff is negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub(super) sign: i64,
    pub(super) offset: i64,
}

#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    /// Before the shift.
    mask: u64,
    least: i64,
}

pub(super) struct Layout {
    pub(super) axis: Option<Axis>,
    pub(super) scale: Scale,
    pub(super) words: usize,
    fields: Vec<Field>,
}

impl Axis {
    /// The variables that may serve, the widest first.
    pub(super) fn candidates(program: &Program, seen: &[Seen]) -> Vec<Slot> {
        let width = |slot: Slot| Axis::new(slot, &seen[slot]).map_or(0, |axis| axis.usual.len());
        let is_dense = |&slot: &Slot| {
            seen[slot].count() >= FEWEST_LANES && (1..seen[slot].count() * SPARSEST).contains(&width(slot))
        };
        let mut slots: Vec<_> = program.kept(program.choice).filter(|&slot| slot != TURNS).filter(is_dense).collect();
        slots.sort_by_key(|&slot| std::cmp::Reverse(width(slot)));
        slots.truncate(MOST_CANDIDATES);
        slots
    }

    /// `None` if it is too wide.
    pub(super) fn new(slot: Slot, seen: &Seen) -> Option<Axis> {
        let step = if seen.drift > 0 { -seen.step.max(1) } else { seen.step.max(1) };
        let mut axis = Axis { slot, origin: seen.start, step, usual: Lanes::default() };
        axis.usual = Lanes::one(axis.lane(seen.least).ok()?).hull(Lanes::one(axis.lane(seen.greatest).ok()?));
        Some(axis)
    }

    pub(super) fn cell(&self) -> Linear {
        Linear { base: self.origin, slope: self.step }
    }

    pub(super) fn value(&self, lane: i32) -> i128 {
        i128::from(self.origin) + i128::from(self.step) * i128::from(lane)
    }

    #[inline]
    pub(super) fn lane(&self, value: i64) -> Result<i32, Misfit> {
        let distance = value.checked_sub(self.origin).filter(|&it| it != i64::MIN).ok_or(Misfit::Lane)?;
        if distance % self.step != 0 {
            return Err(Misfit::Value(self.slot, value));
        }
        i32::try_from(distance / self.step)
            .ok()
            .filter(|it| it.unsigned_abs() < Lanes::FURTHEST as u32)
            .ok_or(Misfit::Lane)
    }
}

impl Layout {
    pub(super) fn new(seen: &[Seen], axis: Option<Axis>, scale: Scale) -> Layout {
        let (mut word, mut shift) = (0, PLACE_BITS);
        let field = |(slot, seen): (Slot, &Seen)| {
            if axis.is_some_and(|axis| axis.slot == slot) {
                return Field::default();
            }
            // There is room for about twice the range on either side.
            let span = seen.extent[1].abs_diff(seen.extent[0]);
            let bits = (u64::BITS - span.leading_zeros() + 2).clamp(3, u64::BITS);
            if shift + bits > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            let mask = u64::MAX >> (u64::BITS - bits);
            shift += bits;
            Field { word, shift: shift - bits, mask, least: seen.extent[0].saturating_sub_unsigned((mask - span) / 2) }
        };
        let fields = seen.iter().enumerate().map(field).collect();
        Layout { axis, scale, words: word + 1, fields }
    }

    pub(super) fn is_lane(&self, slot: Slot) -> bool {
        self.axis.is_some_and(|axis| axis.slot == slot)
    }

    pub(super) fn empty_row(&self) -> Row {
        smallvec![0; self.words]
    }

    /// Sets the bits of a variable's field.
    #[inline]
    pub(super) fn mark(&self, row: &mut [u64], slot: Slot) {
        let field = &self.fields[slot];
        row[field.word] |= field.mask << field.shift;
    }

    /// The field must be clear.
    #[inline]
    pub(super) fn write(&self, row: &mut [u64], slot: Slot, value: i64) -> Result<(), Misfit> {
        let field = &self.fields[slot];
        let code = value.abs_diff(field.least);
        if value < field.least || code > field.mask {
            return Err(Misfit::Value(slot, value));
        }
        row[field.word] |= code << field.shift;
        Ok(())
    }

    #[inline]
    pub(super) fn read(&self, row: &[u64], slot: Slot) -> i64 {
        let field = &self.fields[slot];
        field.least.wrapping_add_unsigned(row[field.word] >> field.shift & field.mask)
    }
}

pub(super) fn place_of(row: &[u64]) -> usize {
    (row[0] % PLACES) as usize
}
