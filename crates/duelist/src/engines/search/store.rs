//! The states seen so far that nothing seen dominates: a front for each key.

use hashbrown::HashTable;

use super::layout::{Layout, Place, hash_of};
use super::memory::Meter;
use super::pareto_front::{Forest, ParetoFront};
use crate::base::budget::Stop;
use crate::model::machine::Cell;

/// With this many, one table's doubling is a short pause and a small share of the memory.
const SHARDS: usize = 64;

pub(super) struct Store<C> {
    shards: [Option<Box<Shard<C>>>; SHARDS],
}

struct Shard<C> {
    /// Positions in `keys` and `fronts`.
    table: HashTable<u32>,
    keys: Vec<u64>,
    /// Empty when points have no coordinates.
    fronts: Vec<ParetoFront>,
    forest: Forest<C>,
}

/// The table itself uses the lowest bits of a hash and the highest seven.
fn shard_of(hash: u64) -> usize {
    (hash >> 48) as usize % SHARDS
}

impl<C: Cell> Store<C> {
    pub(super) fn new() -> Self {
        Store { shards: [const { None }; SHARDS] }
    }

    #[inline]
    pub(super) fn dominates(&self, place: &Place<C>) -> bool {
        let Some(shard) = &self.shards[shard_of(place.hash)] else { return false };
        shard.find(place).is_some_and(|index| shard.covers(index, place))
    }

    /// Adds a state unless it is dominated, and tells whether it did.
    pub(super) fn admit(&mut self, layout: &Layout<C>, place: &Place<C>, meter: &Meter) -> Result<bool, Stop> {
        let shard = self.shards[shard_of(place.hash)].get_or_insert_with(|| {
            let forest = Forest::new(layout.point_width());
            Box::new(Shard { table: HashTable::new(), keys: Vec::new(), fronts: Vec::new(), forest })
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
        let words = place.key.len();
        let is_same = |&index: &u32| self.keys[index as usize * words..].iter().zip(&place.key).all(|(a, b)| a == b);
        self.table.find(place.hash, is_same).map(|&index| index as usize)
    }

    #[inline]
    fn covers(&self, index: usize, place: &Place<C>) -> bool {
        place.point.is_empty() || self.forest.covers(self.fronts[index], &place.point)
    }

    fn add_key(&mut self, place: &Place<C>, meter: &Meter) -> Result<(), Stop> {
        let (words, index) = (place.key.len(), self.table.len());
        meter.extend(&mut self.keys, &place.key)?;
        if !place.point.is_empty() {
            let front = self.forest.plant(&place.point, meter)?;
            meter.push(&mut self.fronts, front)?;
        }
        let rehash = |&index: &u32| hash_of(&self.keys[index as usize * words..][..words]);
        if index == self.table.capacity() {
            let old = self.table.allocation_size();
            meter.take(2 * old + 64)?;
            self.table.try_reserve(1, rehash).map_err(|_| Stop::Memory)?;
            meter.give_back(old);
        }
        self.table.insert_unique(place.hash, index as u32, rehash);
        Ok(())
    }
}
