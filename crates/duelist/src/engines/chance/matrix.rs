//! Matrix games: the best mixes where one side picks a row to get much, and the other a column to give little.

use std::ops::{Add, Div, Mul, Sub};

use dashu_ratio::RBig;

/// In a tableau whose entries begin between 1 and 3.
const NOISE: f64 = 1e-13;
const LEAST_PIVOT: f64 = 1e-9;

pub(super) trait Entry:
    Clone
    + Default
    + PartialOrd
    + From<u8>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// The most pivots for each row and column. Exact arithmetic needs no limit.
    const PATIENCE: usize;

    /// Whether it is above 0 by more than rounding.
    fn counts(&self) -> bool;

    /// Of the columns that gain, each with its gain and its label, the one to bring in.
    fn entering(columns: impl Iterator<Item = (usize, Self, usize)>) -> Option<usize>;

    /// Of the rows, each with its entry in that column, its room and its label, the one to pivot on.
    fn leaving(rows: impl Iterator<Item = (usize, Self, Self, usize)> + Clone) -> Option<usize>;
}

impl Entry for f64 {
    const PATIENCE: usize = 50;

    fn counts(&self) -> bool {
        *self > NOISE
    }

    /// Dantzig's rule, which takes few pivots.
    fn entering(columns: impl Iterator<Item = (usize, f64, usize)>) -> Option<usize> {
        columns.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Harris's test: of the rows that nearly tie, that with the greatest pivot. Bidding games have many ties, and one
    /// tiny pivot would spoil every digit.
    fn leaving(rows: impl Iterator<Item = (usize, f64, f64, usize)> + Clone) -> Option<usize> {
        let rows = rows.filter(|row| row.1 > LEAST_PIVOT);
        let reach = rows.clone().map(|(_, pivot, room, _)| (room.max(0.0) + NOISE) / pivot).reduce(f64::min)?;
        rows.filter(|row| row.2 / row.1 <= reach).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

/// It pivots by Bland's rule, which cannot cycle.
impl Entry for RBig {
    const PATIENCE: usize = usize::MAX;

    fn counts(&self) -> bool {
        *self > RBig::ZERO
    }

    fn entering(columns: impl Iterator<Item = (usize, RBig, usize)>) -> Option<usize> {
        columns.min_by_key(|it| it.2).map(|it| it.0)
    }

    fn leaving(rows: impl Iterator<Item = (usize, RBig, RBig, usize)> + Clone) -> Option<usize> {
        rows.filter(|row| row.1.counts()).min_by_key(|(_, pivot, room, label)| (room / pivot, *label)).map(|it| it.0)
    }
}

/// It keeps its lists between games, to save allocations.
#[derive(Default)]
pub(super) struct Matrix<T> {
    /// Row by row. There is at least one.
    pub(super) entries: Vec<T>,
    pub(super) width: usize,
    /// The mix of each side, from the last [`solve`](Self::solve). In floating point they are only nearly the best.
    pub(super) rows: Vec<T>,
    pub(super) columns: Vec<T>,
    tableau: Vec<T>,
    /// The variable of each column of the tableau, and then of each row. The first are the game's columns.
    labels: Vec<usize>,
}

impl<T: Entry> Matrix<T> {
    pub(super) fn height(&self) -> usize {
        self.entries.len() / self.width
    }

    fn at(&self, row: usize, column: usize) -> &T {
        &self.entries[row * self.width + column]
    }

    /// The safest row and the safest column, each with what it guarantees.
    pub(super) fn safest(&self) -> [(usize, &T); 2] {
        let least = |row| (0..self.width).map(|it| self.at(row, it)).reduce(|a, b| if b < a { b } else { a });
        let greatest =
            |column| (0..self.height()).map(|it| self.at(it, column)).reduce(|a, b| if b > a { b } else { a });
        let row =
            (0..self.height()).filter_map(|row| Some((row, least(row)?))).reduce(|a, b| if b.1 > a.1 { b } else { a });
        let column =
            (0..self.width).filter_map(|it| Some((it, greatest(it)?))).reduce(|a, b| if b.1 < a.1 { b } else { a });
        [row, column].map(|safest| safest.expect("there is an entry"))
    }

    /// What the mix of rows guarantees.
    pub(super) fn guarantee(&self) -> T {
        let mean = |column| self.mean(&self.rows, |row| self.at(row, column));
        (0..self.width).map(mean).reduce(|a, b| if b < a { b } else { a }).expect("there is a column")
    }

    /// The most that the mix of columns gives.
    pub(super) fn concession(&self) -> T {
        let mean = |row| self.mean(&self.columns, |column| self.at(row, column));
        (0..self.height()).map(mean).reduce(|a, b| if b > a { b } else { a }).expect("there is a row")
    }

    fn mean<'m>(&'m self, mix: &[T], entry: impl Fn(usize) -> &'m T) -> T {
        let played = mix.iter().enumerate().filter(|it| *it.1 > T::default());
        played.fold(T::default(), |sum, (at, chance)| sum + chance.clone() * entry(at).clone())
    }

    /// Sets the mixes to one row and one column.
    pub(super) fn pick(&mut self, row: usize, column: usize) {
        let height = self.height();
        for (mix, length, picked) in [(&mut self.rows, height, row), (&mut self.columns, self.width, column)] {
            mix.clear();
            mix.extend((0..length).map(|at| T::from(u8::from(at == picked))));
        }
    }

    /// Finds the mixes. Most games have a saddle point, and the others go to the simplex method.
    pub(super) fn solve(&mut self) {
        let [(row, low), (column, high)] = self.safest();
        let (low, spread) = (low.clone(), high.clone() - low.clone());
        self.pick(row, column);
        if spread > T::default() {
            self.simplex(low);
        }
    }

    /// Maximises the sum of y, where (A - shift) y <= 1. Both mixes are then read from the tableau.
    fn simplex(&mut self, low: T) {
        let (height, width, one) = (self.height(), self.width, T::from(1));
        let reach =
            self.entries.iter().map(|it| if *it > low { it.clone() - low.clone() } else { low.clone() - it.clone() });
        let reach = reach.reduce(|a, b| if b > a { b } else { a }).expect("there is an entry");
        self.tableau.clear();
        for row in self.entries.chunks(width) {
            self.tableau.extend(row.iter().map(|it| (it.clone() - low.clone()) / reach.clone() + T::from(2)));
            self.tableau.push(one.clone());
        }
        self.tableau.extend(std::iter::repeat_n(one, width).chain([T::default()]));
        self.labels.clear();
        self.labels.extend(0..width + height);
        for _ in 0..T::PATIENCE.saturating_mul(width + height) {
            let cell = |row: usize, column: usize| self.tableau[row * (width + 1) + column].clone();
            let gains = (0..width).map(|it| (it, cell(height, it), self.labels[it]));
            let Some(column) = T::entering(gains.filter(|it| it.1.counts())) else { break };
            let limits = (0..height).map(|row| (row, cell(row, column), cell(row, width), self.labels[width + row]));
            let Some(row) = T::leaving(limits) else { break };
            self.pivot(row, column);
        }
        let [mut rows, mut columns] =
            [height, width].map(|length| smallvec::SmallVec::<[T; 8]>::from_elem(T::default(), length));
        for (place, &label) in self.labels.iter().enumerate() {
            match (place.checked_sub(width), label.checked_sub(width)) {
                (None, Some(row)) => rows[row] = T::default() - self.tableau[height * (width + 1) + place].clone(),
                (Some(row), None) => columns[label] = self.tableau[row * (width + 1) + width].clone(),
                _ => {}
            }
        }
        for (mix, weights) in [(&mut self.rows, rows), (&mut self.columns, columns)] {
            let total = weights.iter().filter(|it| it.counts()).cloned().fold(T::default(), T::add);
            if total.counts() {
                mix.iter_mut()
                    .zip(weights)
                    .for_each(|(chance, it)| *chance = if it.counts() { it / total.clone() } else { T::default() });
            }
        }
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let length = self.width + 1;
        let pivot = std::mem::replace(&mut self.tableau[row * length + column], T::from(1));
        let (above, rest) = self.tableau.split_at_mut(row * length);
        let (own, below) = rest.split_at_mut(length);
        own.iter_mut().for_each(|it| *it = std::mem::take(it) / pivot.clone());
        for other in above.chunks_mut(length).chain(below.chunks_mut(length)) {
            let factor = std::mem::take(&mut other[column]);
            for (cell, own) in other.iter_mut().zip(&*own) {
                *cell = std::mem::take(cell) - factor.clone() * own.clone();
            }
        }
        self.labels.swap(column, self.width + row);
    }
}

impl Matrix<f64> {
    /// Finds the mixes in fractions, and rounds them. The entries must be finite.
    pub(super) fn solve_exactly(&mut self) {
        let entries = self.entries.iter().map(|&it| RBig::try_from(it).unwrap_or_default()).collect();
        let mut exact = Matrix { entries, width: self.width, ..Matrix::default() };
        exact.solve();
        [self.rows, self.columns] =
            [exact.rows, exact.columns].map(|mix| mix.iter().map(|it| it.to_f64().value()).collect());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_mixes_guarantee_the_same() {
        let (mut exact, mut near, mut mixed) = (Matrix::<RBig>::default(), Matrix::<f64>::default(), 0);
        for seed in 0..1500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (width, top) = (random.usize(1..7), random.i32(1..20));
            near.entries = (0..width * random.usize(1..7)).map(|_| f64::from(random.i32(-top..=top))).collect();
            exact.entries = near.entries.iter().map(|&it| RBig::from(it as i32)).collect();
            (exact.width, near.width) = (width, width);
            exact.solve();
            near.solve();
            assert_eq!(exact.guarantee(), exact.concession(), "seed {seed}");
            for mix in [&exact.rows, &exact.columns] {
                assert!(
                    mix.iter().all(|it| *it >= RBig::ZERO)
                        && mix.iter().fold(RBig::ZERO, |sum, it| sum + it) == RBig::ONE
                );
            }
            let value = exact.guarantee().to_f64().value();
            assert!([near.guarantee(), near.concession()].iter().all(|it| (it - value).abs() < 1e-11), "seed {seed}");
            mixed += usize::from(!exact.rows.contains(&RBig::ONE));
        }
        assert!(mixed > 400, "{mixed}");
    }
}
