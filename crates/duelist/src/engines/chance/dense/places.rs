//! The places where a turn is cut into nodes: an address, with the values of the locals that are live there.

use super::layout::{Layout, PLACES, Row};
use super::machine::{Linear, Machine};
use super::program::Address;
use crate::base::budget::Stop;
use crate::model::code::Slot;
use crate::states::interner::{AnyLength, Interner};

pub(super) struct Place {
    pub(super) address: Address,
    /// The variables in its rows.
    pub(super) variables: Vec<Slot>,
    pub(super) has_lane: bool,
    /// What every live local and tally begins with.
    cells: Vec<(Slot, i64)>,
}

#[derive(Default)]
pub(super) struct Places {
    keys: Interner<i64, AnyLength>,
    places: Vec<Place>,
    /// For each place, the bits of a row that its kernels have read so far, and how many kernels it has.
    pub(super) reads: Vec<(Row, usize)>,
    pub(super) bytes: usize,
}

impl Places {
    pub(super) fn get(&self, place: usize) -> &Place {
        &self.places[place]
    }

    pub(super) fn addresses(&self) -> Vec<Address> {
        self.places.iter().map(|place| place.address).collect()
    }

    /// The place of a machine whose live locals are the same on all its lanes.
    #[inline]
    pub(super) fn find(
        &mut self,
        address: Address,
        locals: &[Slot],
        machine: &Machine,
        layout: &Layout,
    ) -> Result<usize, Stop> {
        let values = locals.iter().map(|&slot| machine.cells[slot].base);
        let (place, is_new) =
            self.keys.intern_with(|key| key.extend([address as i64].into_iter().chain(values.clone())));
        if is_new {
            let program = machine.program;
            let counted = program.counted.ones().map(|slot| (slot, 0));
            let (lane, variables): (Vec<_>, _) = program.kept(address).partition(|&slot| layout.is_lane(slot));
            let cells: Vec<_> = locals.iter().copied().zip(values).chain(counted).collect();
            self.bytes += 300 + 8 * variables.len() + 32 * cells.len();
            self.places.push(Place { address, variables, has_lane: !lane.is_empty(), cells });
            let mut reads = layout.empty_row();
            reads[0] = PLACES - 1;
            self.reads.push((reads, 0));
        }
        // The last two numbers stay free, for keys that no row has.
        if u64::from(place) < PLACES - 2 { Ok(place as usize) } else { Err(Stop::Memory) }
    }
}

impl Place {
    pub(super) fn load(&self, row: &[u64], layout: &Layout, machine: &mut Machine) {
        for &slot in &self.variables {
            (machine.cells[slot], machine.is_from_row[slot]) = (Linear::constant(layout.read(row, slot)), true);
        }
        self.cells.iter().for_each(|&(slot, value)| machine.set(slot, Linear::constant(value)));
        if let Some(axis) = layout.axis {
            machine.set(axis.slot, axis.cell());
        }
    }
}
