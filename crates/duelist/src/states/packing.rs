//! How a state splits into a key, which must match, and a point, which is compared.

use super::interner::Unit;
use crate::analysis::{Better, VariableFacts};
use crate::model::code::Slot;
use crate::model::machine::Cell;
use crate::model::quantity::{LARGEST, Side};

pub(crate) struct Layout<C> {
    fields: Vec<Field<C>>,
    pub(crate) key_words: usize,
    pub(crate) axes: Vec<Axis>,
    /// Whether a point ends with the pumped mark.
    has_mark: bool,
}

/// A variable with a better direction.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) slot: Slot,
    more_is_better: bool,
    is_cost: bool,
}

/// Some bits of the key.
struct Field<C> {
    slot: Slot,
    part: Part<C>,
    word: usize,
    shift: u32,
}

#[derive(Clone, Copy)]
enum Part<C> {
    /// The low 64 bits of the distance from this value.
    Above(u64),
    HighWord,
    Residue(C),
    Side,
}

/// A state's key and point.
pub(crate) struct Place<C> {
    pub(crate) hash: u64,
    pub(crate) key: Vec<u64>,
    pub(crate) point: Vec<C>,
}

impl Axis {
    pub(crate) fn of(slot: Slot, variable: &VariableFacts) -> Option<Axis> {
        let axis = Axis { slot, more_is_better: variable.better == Better::More, is_cost: variable.is_cost };
        matches!(variable.better, Better::More | Better::Less).then_some(axis)
    }

    /// Less is better.
    #[inline]
    pub(crate) fn coordinate<C: Cell>(self, state: &[C]) -> C {
        if self.more_is_better { !state[self.slot] } else { state[self.slot] }
    }
}

impl<C: Cell> Layout<C> {
    /// The phase takes the key's first bits. The variable `left_out` gets no axis.
    pub(crate) fn new(variable_facts: &[VariableFacts], phases: usize, left_out: Option<Slot>, has_mark: bool) -> Self {
        let (mut fields, mut axes) = (Vec::new(), Vec::new());
        let (mut word, mut shift) = (0, bits_of(phases as u128));
        for (slot, variable) in variable_facts.iter().enumerate() {
            let mut add = |part, bits| {
                if shift + bits > u64::BITS {
                    (word, shift) = (word + 1, 0);
                }
                fields.push(Field { slot, part, word, shift });
                shift += bits;
            };
            let range = variable.least.zip(variable.greatest).filter(|&(low, high)| -LARGEST < low && high < LARGEST);
            let bits = range.map_or(u128::BITS, |(low, high)| bits_of(high.abs_diff(low)));
            if bits == 0 {
                continue;
            }
            let stride = i64::try_from(variable.stride).ok().and_then(|stride| C::try_from(stride.into()).ok());
            let Some(stride) = stride.filter(|_| variable.better != Better::Unknown) else {
                add(Part::Above(range.map_or(0, |(low, _)| low as u64)), bits.min(u64::BITS));
                if C::HOLDS_BOUNDS && bits > u64::BITS {
                    add(Part::HighWord, u64::BITS);
                }
                continue;
            };
            if variable.stride > 1 {
                add(Part::Residue(stride), bits_of(variable.stride as u128 - 1));
            }
            if C::HOLDS_BOUNDS && range.is_none() {
                add(Part::Side, 2);
            }
            axes.extend(Axis::of(slot, variable).filter(|_| left_out != Some(slot)));
        }
        Layout { fields, key_words: word + 1, axes, has_mark }
    }

    pub(crate) fn point_width(&self) -> usize {
        self.axes.len() + usize::from(self.has_mark)
    }

    pub(crate) fn blank_place(&self) -> Place<C> {
        Place { hash: 0, key: vec![0; self.key_words], point: vec![C::ZERO; self.point_width()] }
    }

    /// A state is *pumped* if it was reached through a loop that gains each time round.
    #[inline]
    pub(crate) fn locate(&self, state: &[C], phase: u16, is_pumped: bool, place: &mut Place<C>) {
        let (mut word, mut bits) = (0, u64::from(phase));
        for field in &self.fields {
            if field.word != word {
                place.key[word] = bits;
                (word, bits) = (field.word, 0);
            }
            let cell = state[field.slot];
            bits |= match field.part {
                Part::Above(least) => (cell.into() as u64).wrapping_sub(least),
                Part::HighWord => (cell.into() >> 64) as u64,
                Part::Residue(stride) => cell.div_mod(stride).map_or(0, |(_, residue)| residue.into() as u64),
                Part::Side => Side::of_cell(cell.into()) as u64,
            } << field.shift;
        }
        place.key[word] = bits;
        place.hash = Unit::hash_of(&place.key);
        for (coordinate, axis) in place.point.iter_mut().zip(&self.axes) {
            // Going round its loop again makes a pumped state as good as any in what only adds up.
            *coordinate = if is_pumped && axis.is_cost { C::MIN } else { axis.coordinate(state) };
        }
        if self.has_mark {
            place.point[self.axes.len()] = (!is_pumped).into();
        }
    }
}

fn bits_of(value: u128) -> u32 {
    u128::BITS - value.leading_zeros()
}
