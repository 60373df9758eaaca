//! Lattices of whole vectors, in Hermite's normal form, each kept once.
//!
//! A vector has an entry for each counter, and then one for each cycle, which counts the rounds that it stands for.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::integer::Int;

pub(super) type Vector = SmallVec<[Int; 4]>;

/// An index into [`Lattices`].
pub(super) type Lattice = usize;

/// The lattice of the zero vector alone.
pub(super) const TRIVIAL: Lattice = 0;

/// A lattice, and a vector that was taken out of it.
type Split = (Lattice, Option<Rc<Vector>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operation {
    Widen { stage: usize },
    Fix { counter: usize },
    Forget { counter: usize },
}

pub(super) struct Lattices {
    counters: usize,
    /// The rows of each, and a number that is the same for all that agree on the counters.
    all: Vec<(Vec<Vector>, usize)>,
    index_of: FxHashMap<Vec<Vector>, Lattice>,
    shape_of: FxHashMap<Vec<Vector>, usize>,
    results: FxHashMap<(Lattice, Operation), Split>,
}

pub(super) fn add_multiple(sum: &mut [Int], vector: &[Int], times: &Int) {
    if !times.is_zero() {
        sum.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += entry * times);
    }
}

/// Euclid's algorithm on one column. Takes out the one row that keeps an entry there, which is positive.
fn take_pivot(rows: &mut Vec<Vector>, column: usize) -> Option<Vector> {
    let mut pivot = rows.swap_remove(rows.iter().position(|row| !row[column].is_zero())?);
    for row in rows {
        while !row[column].is_zero() {
            let times = -pivot[column].div_floor(&row[column]);
            add_multiple(&mut pivot, row, &times);
            std::mem::swap(&mut pivot, row);
        }
    }
    Some(if pivot[column].is_negative() { pivot.iter().map(|entry| -entry).collect() } else { pivot })
}

fn reduce(vector: &mut [Int], row: &[Int]) {
    if let Some(column) = row.iter().position(|entry| !entry.is_zero()) {
        let times = -vector[column].div_floor(&row[column]);
        add_multiple(vector, row, &times);
    }
}

impl Lattices {
    pub(super) fn new(counters: usize) -> Lattices {
        let (all, index_of, shape_of, results) = Default::default();
        let mut lattices = Lattices { counters, all, index_of, shape_of, results };
        lattices.spanned_by(Vec::new());
        lattices
    }

    /// With a stage's vectors too.
    pub(super) fn widened(&mut self, lattice: Lattice, stage: usize, vectors: &[Vector]) -> Lattice {
        let add = |rows: &mut Vec<Vector>| {
            rows.extend_from_slice(vectors);
            None
        };
        let wider = self.apply(lattice, Operation::Widen { stage }, add).0;
        if self.all[wider].1 == self.all[lattice].1 { lattice } else { wider }
    }

    /// The part that leaves a counter alone, and the vector that raises the counter least, if any moves it.
    pub(super) fn fixed(&mut self, lattice: Lattice, counter: usize) -> Split {
        self.apply(lattice, Operation::Fix { counter }, |rows| take_pivot(rows, counter))
    }

    /// After a counter is reset.
    pub(super) fn without(&mut self, lattice: Lattice, counter: usize) -> Lattice {
        let clear = |rows: &mut Vec<Vector>| {
            rows.iter_mut().for_each(|row| row[counter] = Int::ZERO);
            None
        };
        self.apply(lattice, Operation::Forget { counter }, clear).0
    }

    pub(super) fn moves(&self, lattice: Lattice, entry: usize) -> bool {
        self.all[lattice].0.iter().any(|row| !row[entry].is_zero())
    }

    /// Equal just where two cosets hold the same values of the counters.
    pub(super) fn coset(&self, lattice: Lattice, vector: &[Int]) -> (usize, Vector) {
        let (rows, shape) = &self.all[lattice];
        let mut least: Vector = vector[..self.counters].iter().cloned().collect();
        rows.iter().for_each(|row| reduce(&mut least, row));
        (*shape, least)
    }

    fn apply(
        &mut self,
        lattice: Lattice,
        operation: Operation,
        change: impl FnOnce(&mut Vec<Vector>) -> Option<Vector>,
    ) -> Split {
        if let Some(known) = self.results.get(&(lattice, operation)) {
            return known.clone();
        }
        let mut rows = self.all[lattice].0.clone();
        let taken = change(&mut rows).map(Rc::new);
        let result = (self.spanned_by(rows), taken);
        self.results.insert((lattice, operation), result.clone());
        result
    }

    fn spanned_by(&mut self, mut vectors: Vec<Vector>) -> Lattice {
        let mut rows: Vec<Vector> = Vec::new();
        for pivot in (0..self.counters).filter_map(|column| take_pivot(&mut vectors, column)) {
            rows.iter_mut().for_each(|row| reduce(row, &pivot));
            rows.push(pivot);
        }
        let (shape, fresh) = (rows.iter().map(|row| row[..self.counters].into()).collect(), self.shape_of.len());
        let shape = *self.shape_of.entry(shape).or_insert(fresh);
        *self.index_of.entry(rows).or_insert_with_key(|rows| {
            self.all.push((rows.clone(), shape));
            self.all.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::fights::Dice;

    #[test]
    fn cosets_and_their_cuts_are_those_of_brute_force() {
        for seed in 0..200 {
            let dice = Dice::new(seed);
            let pairs: Vec<_> = (0..2).map(|_| [dice.roll(-3..=3), dice.roll(-3..=3)]).collect();
            let vector = |pair: [i64; 2]| -> Vector { pair.map(Int::Small).into_iter().collect() };
            let sums = (-30..=30).flat_map(|a| (-30..=30).map(move |b| (a, b)));
            let members: Vec<_> = sums.map(|(a, b)| [0, 1].map(|at| a * pairs[0][at] + b * pairs[1][at])).collect();
            let mut lattices = Lattices::new(2);
            let lattice = lattices.widened(TRIVIAL, 0, &[vector(pairs[0]), vector(pairs[1])]);
            let (level, step) = lattices.fixed(lattice, 1);
            for point in (-4..=4).flat_map(|x| (-4..=4).map(move |y| [x, y])) {
                let is_in =
                    |lattice| lattices.coset(lattice, &vector(point)) == lattices.coset(lattice, &vector([0, 0]));
                assert_eq!(is_in(lattice), members.contains(&point), "{seed}");
                assert_eq!(is_in(level), members.contains(&point) && point[1] == 0, "{seed}");
            }
            let least = members.iter().map(|it| it[1]).filter(|&it| it > 0).min();
            assert_eq!(step.map(|step| step[1].clone()), least.map(Int::Small), "{seed}");
        }
    }
}
