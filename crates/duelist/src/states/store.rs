//! The states seen so far that nothing seen dominates: a front for each key.

use super::interner::Interner;
use super::memory::Meter;
use super::packing::{Layout, Place};
use super::pareto_front::{Forest, ParetoFront};
use crate::base::budget::Stop;
use crate::model::machine::Cell;

/// With this many, one table's doubling is a short pause and a small share of the memory.
const SHARDS: usize = 64;

pub(crate) struct Store<C> {
    shards: [Option<Box<Shard<C>>>; SHARDS],
}

struct Shard<C> {
    keys: Interner<u64>,
    /// One for each key, or none when points have no coordinates.
    fronts: Vec<ParetoFront>,
    forest: Forest<C>,
}

/// The table itself uses the lowest bits of a hash and the highest seven.
fn shard_of(hash: u64) -> usize {
    (hash >> 48) as usize % SHARDS
}

impl<C: Cell> Store<C> {
    pub(crate) fn new() -> Self {
        Store { shards: [const { None }; SHARDS] }
    }

    #[inline]
    pub(crate) fn dominates(&self, place: &Place<C>) -> bool {
        let Some(shard) = &self.shards[shard_of(place.hash)] else { return false };
        shard.find(place).is_some_and(|index| shard.covers(index, place))
    }

    /// Adds a state unless it is dominated, and tells whether it did.
    pub(crate) fn admit(&mut self, layout: &Layout<C>, place: &Place<C>, meter: &Meter) -> Result<bool, Stop> {
        let shard = self.shards[shard_of(place.hash)].get_or_insert_with(|| {
            let forest = Forest::new(layout.point_width());
            Box::new(Shard { keys: Interner::default(), fronts: Vec::new(), forest })
        });
        match shard.find(place) {
            Some(index) if shard.covers(index, place) => return Ok(false),
            Some(index) => shard.fronts[index] = shard.forest.insert(shard.fronts[index], &place.point, meter)?,
            None => shard.add_key(place, meter)?,
        }
        Ok(true)
    }
}

impl<C: Cell> Shard<C> {
    #[inline]
    fn find(&self, place: &Place<C>) -> Option<usize> {
        self.keys.find_hashed(place.hash, &place.key).map(|index| index as usize)
    }

    #[inline]
    fn covers(&self, index: usize, place: &Place<C>) -> bool {
        place.point.is_empty() || self.forest.covers(self.fronts[index], &place.point)
    }

    fn add_key(&mut self, place: &Place<C>, meter: &Meter) -> Result<(), Stop> {
        if place.point.is_empty() {
            return self.keys.add_metered(place.hash, &place.key, meter);
        }
        // The key comes last among what may fail, so that keys and fronts stay in step.
        let front = self.forest.plant(&place.point, meter)?;
        meter.reserve(&mut self.fronts, 1)?;
        self.keys.add_metered(place.hash, &place.key, meter)?;
        self.fronts.push(front);
        Ok(())
    }
}
