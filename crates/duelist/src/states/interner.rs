//! Numbers keys in the order that they are met. Each is kept once, end to end with the others.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHasher};

use super::memory::Meter;
use crate::base::budget::Stop;

/// What keys are made of.
pub(crate) trait Unit: Copy + Eq + Hash {
    #[inline]
    fn hash_of(key: &[Self]) -> u64 {
        FxBuildHasher.hash_one(key)
    }

    #[inline]
    fn are_equal(a: &[Self], b: &[Self]) -> bool {
        a == b
    }
}

impl Unit for u8 {}

impl Unit for u32 {}

impl Unit for i64 {}

/// Packed bit fields, mostly in one or two words.
impl Unit for u64 {
    #[inline]
    fn hash_of(key: &[u64]) -> u64 {
        let mut hasher = FxHasher::default();
        key.iter().for_each(|&word| hasher.write_u64(word));
        // Packed keys may differ only in their high bits, which a product alone would not spread.
        let product = u128::from(hasher.finish()) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    }

    /// For so few words, `==` would spend longer on its call to `memcmp`.
    #[inline]
    fn are_equal(a: &[u64], b: &[u64]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
    }
}

/// Where each key lies.
pub(crate) trait Extents {
    fn of(&self, index: u32) -> Range<usize>;

    fn push(&mut self, extent: Range<usize>);
}

/// All keys must have one length, and then take no memory beyond their units.
#[derive(Default)]
pub(crate) struct SameLength(usize);

/// The end of each key. All together must stay below 2^32 units.
#[derive(Default)]
pub(crate) struct AnyLength(Vec<u32>);

impl Extents for SameLength {
    #[inline]
    fn of(&self, index: u32) -> Range<usize> {
        index as usize * self.0..(index as usize + 1) * self.0
    }

    #[inline]
    fn push(&mut self, extent: Range<usize>) {
        debug_assert!(extent.start == 0 || extent.len() == self.0);
        self.0 = extent.len();
    }
}

impl Extents for AnyLength {
    #[inline]
    fn of(&self, index: u32) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.0[before as usize]) as usize..self.0[index as usize] as usize
    }

    #[inline]
    fn push(&mut self, extent: Range<usize>) {
        self.0.push(extent.end as u32);
    }
}

#[derive(Default)]
pub(crate) struct Interner<U, E = SameLength> {
    units: Vec<U>,
    extents: E,
    table: HashTable<u32>,
}

impl<U: Unit, E: Extents> Interner<U, E> {
    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }

    pub(crate) fn clear(&mut self)
    where
        E: Default,
    {
        self.units.clear();
        self.extents = E::default();
        self.table.clear();
    }

    /// Of all keys together.
    pub(crate) fn units(&self) -> usize {
        self.units.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> &[U] {
        &self.units[self.extents.of(index)]
    }

    #[inline]
    pub(crate) fn find(&self, key: &[U]) -> Option<u32> {
        self.find_hashed(U::hash_of(key), key)
    }

    #[inline]
    pub(super) fn find_hashed(&self, hash: u64, key: &[U]) -> Option<u32> {
        self.table.find(hash, |&index| U::are_equal(self.get(index), key)).copied()
    }

    /// The key's number, and whether it is new.
    #[inline]
    pub(crate) fn intern(&mut self, key: &[U]) -> (u32, bool) {
        let hash = U::hash_of(key);
        if let Some(known) = self.find_hashed(hash, key) {
            return (known, false);
        }
        let start = self.units.len();
        self.units.extend_from_slice(key);
        (self.number(hash, start), true)
    }

    /// The same for the key that `append` adds to a list, which saves a copy.
    #[inline]
    pub(crate) fn intern_with(&mut self, append: impl FnOnce(&mut Vec<U>)) -> (u32, bool) {
        let start = self.units.len();
        append(&mut self.units);
        let hash = U::hash_of(&self.units[start..]);
        if let Some(known) = self.find_hashed(hash, &self.units[start..]) {
            self.units.truncate(start);
            return (known, false);
        }
        (self.number(hash, start), true)
    }

    /// Takes the units from `start` on as a new key.
    #[inline]
    fn number(&mut self, hash: u64, start: usize) -> u32 {
        let Interner { units, extents, table } = self;
        extents.push(start..units.len());
        let index = table.len() as u32;
        table.insert_unique(hash, index, |&index| U::hash_of(&units[extents.of(index)]));
        index
    }
}

impl<U: Unit> Interner<U> {
    /// Adds a key that is not there yet, and counts its memory before taking it. A failure adds nothing.
    pub(super) fn add_metered(&mut self, hash: u64, key: &[U], meter: &Meter) -> Result<(), Stop> {
        let Interner { units, extents, table } = self;
        if table.len() == table.capacity() {
            let old = table.allocation_size();
            meter.take(2 * old + 64)?;
            table.try_reserve(1, |&index| U::hash_of(&units[extents.of(index)])).map_err(|_| Stop::Memory)?;
            meter.give_back(old);
        }
        let start = units.len();
        meter.extend(units, key)?;
        self.number(hash, start);
        Ok(())
    }
}

impl<U> Interner<U, AnyLength> {
    /// With the room that the table takes while it doubles.
    pub(crate) fn bytes(&self) -> usize {
        self.units.capacity() * size_of::<U>() + self.extents.0.capacity() * 4 + self.table.allocation_size() * 3
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;

    fn agrees_with_a_list<U: Unit + Debug + Default + From<u8>, E: Extents + Default>(lengths: Range<usize>) {
        let (mut interner, mut list) = (Interner::<U, E>::default(), Vec::<Vec<U>>::new());
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..1000 {
            let key: Vec<U> = (0..random.usize(lengths.clone())).map(|_| random.u8(..6).into()).collect();
            let known = list.iter().position(|it| *it == key).map(|index| index as u32);
            assert_eq!(interner.find(&key), known);
            let found = if random.bool() { interner.intern(&key) } else { interner.intern_with(|it| it.extend(&key)) };
            assert_eq!(found, (known.unwrap_or(list.len() as u32), known.is_none()));
            assert_eq!(interner.get(found.0), key);
            list.extend(known.is_none().then_some(key));
        }
    }

    #[test]
    fn keys_are_numbered_as_in_a_list() {
        agrees_with_a_list::<u8, AnyLength>(0..5);
        agrees_with_a_list::<u64, SameLength>(3..4);
        agrees_with_a_list::<i64, SameLength>(0..1);
    }
}
