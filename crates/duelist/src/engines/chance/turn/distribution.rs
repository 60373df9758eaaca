//! A set of weighted memories, in which equal ones merge.

use std::hash::BuildHasher;

use dashu_ratio::RBig;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::words::Word;
use crate::base::integer::Int;

/// A row's weight and index with their room to grow, and what it later takes as an outcome and as an edge.
const BYTES_PER_ROW: usize = 400;

/// A probability that is not reduced: memories that made the same draws share a denominator, and add cheaply.
#[derive(Clone)]
pub(super) struct Weight {
    pub(super) part: Int,
    pub(super) whole: Int,
}

impl Weight {
    pub(super) const CERTAIN: Weight = Weight { part: Int::ONE, whole: Int::ONE };

    pub(super) fn reduced(&self) -> RBig {
        RBig::from_parts_signed(self.part.to_big(), self.whole.to_big())
    }

    fn add(&mut self, other: Weight) {
        if self.whole == other.whole {
            self.part += other.part;
        } else {
            let common = self.whole.gcd(&other.whole);
            let (mine, theirs) = (other.whole.div_floor(&common), self.whole.div_floor(&common));
            *self = Weight { part: &self.part * &mine + other.part * theirs, whole: &self.whole * mine };
        }
    }
}

#[derive(Default)]
pub(super) struct Distribution {
    /// All of one width, end to end.
    rows: Vec<Word>,
    weights: Vec<Weight>,
    index: HashTable<usize>,
    pub(super) bytes: usize,
}

impl Distribution {
    pub(super) fn add(&mut self, row: impl Iterator<Item = Word>, weight: Weight) {
        let start = self.rows.len();
        self.rows.extend(row);
        let (rows, width) = (&self.rows, self.rows.len() - start);
        let row_at = |position: usize| &rows[position * width..][..width];
        let hash = FxBuildHasher.hash_one(&rows[start..]);
        if let Some(&twin) = self.index.find(hash, |&position| *row_at(position) == rows[start..]) {
            let before = self.weights[twin].whole.bits();
            self.weights[twin].add(weight);
            self.bytes += self.weights[twin].whole.bits() - before;
            self.rows.truncate(start);
        } else {
            self.index.insert_unique(hash, self.weights.len(), |&position| FxBuildHasher.hash_one(row_at(position)));
            self.bytes += BYTES_PER_ROW + 3 * width * size_of::<Word>() + weight.whole.bits();
            self.weights.push(weight);
        }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (&[Word], &Weight)> {
        let width = self.rows.len() / self.weights.len().max(1);
        self.weights.iter().enumerate().map(move |(position, weight)| (&self.rows[position * width..][..width], weight))
    }
}
