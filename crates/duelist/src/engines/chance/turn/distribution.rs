//! A set of weighted memories, in which equal ones merge.

use dashu_ratio::RBig;

use super::words::Word;
use crate::base::integer::Int;
use crate::states::interner::Interner;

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
    rows: Interner<Word>,
    weights: Vec<Weight>,
    pub(super) bytes: usize,
}

impl Distribution {
    pub(super) fn add(&mut self, row: impl Iterator<Item = Word>, weight: Weight) {
        let (index, is_new) = self.rows.intern_with(|words| words.extend(row));
        if is_new {
            self.bytes += BYTES_PER_ROW + 3 * size_of_val(self.rows.get(index)) + weight.whole.bits();
            self.weights.push(weight);
        } else {
            let sum = &mut self.weights[index as usize];
            let before = sum.whole.bits();
            sum.add(weight);
            self.bytes += sum.whole.bits() - before;
        }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (&[Word], &Weight)> {
        self.weights.iter().enumerate().map(|(index, weight)| (self.rows.get(index as u32), weight))
    }
}
