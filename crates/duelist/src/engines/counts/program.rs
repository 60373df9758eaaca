//! An integer program, and the simplifications that keep its optimum.

use rustc_hash::FxHashMap;

use crate::base::integer::Int;
use crate::base::interval::Interval;

/// The column that counts whole periods of turns.
pub(super) const CLOCK: usize = 0;

/// Columns are compared in pairs only within rows up to this long.
const SHORT_ROW: usize = 8;

const PROPAGATION_PASSES: usize = 3;

/// A bound that propagation pushes past this many bits is not taken.
const WIDEST: usize = 200;

/// Minimises `constant + costs * x` over whole numbers within the bounds.
#[derive(Clone)]
pub(super) struct Program {
    pub(super) costs: Vec<Int>,
    pub(super) constant: Int,
    pub(super) rows: Vec<Row>,
    /// Each has a lower end.
    pub(super) bounds: Vec<Interval>,
}

#[derive(Clone)]
pub(super) struct Row {
    /// Ascending by column.
    pub(super) terms: Vec<(usize, Int)>,
    pub(super) range: Interval,
}

impl Row {
    pub(super) fn at(&self, values: &[Int]) -> Int {
        self.terms.iter().fold(Int::ZERO, |sum, (column, factor)| sum + factor * &values[*column])
    }

    /// Whether it is a bound on one count, once the clock is fixed.
    pub(super) fn is_bound(&self) -> bool {
        self.terms.iter().filter(|term| term.0 != CLOCK).nth(1).is_none()
    }

    /// Divides by the common factor, rounding inward, and makes the first factor positive.
    fn normalize(&mut self) {
        self.terms.retain(|term| !term.1.is_zero());
        let Some(is_negative) = self.terms.first().map(|term| term.1.is_negative()) else { return };
        let common = self.terms.iter().fold(Int::ZERO, |common, term| common.gcd(&term.1));
        let common = if is_negative { -common } else { common };
        self.range = self.range.whole_quotients(&common);
        self.terms.iter_mut().for_each(|term| term.1 = term.1.div_floor(&common));
    }

    /// Tightens each count by the bounds of the others. `None` if the row cannot hold, or else whether any changed.
    fn propagate(&self, bounds: &mut [Interval]) -> Option<bool> {
        let mut has_changed = false;
        for (limit, sign) in [(&self.range.high, 1), (&self.range.low, -1)] {
            let Some(limit) = limit else { continue };
            // With the sign, the row is at most its limit, and `room` is what is left with every term at its least.
            let (mut room, mut endless) = (limit * sign, Vec::new());
            let end = |factor: &Int, bound: &'_ Interval| match factor.is_positive() == (sign > 0) {
                true => bound.low.clone(),
                false => bound.high.clone(),
            };
            for (column, factor) in &self.terms {
                match end(factor, &bounds[*column]) {
                    Some(end) => room += factor * end * -sign,
                    None if endless.len() > 1 => break,
                    None => endless.push(*column),
                }
            }
            if endless.is_empty() && room.is_negative() {
                return None;
            }
            for (column, factor) in self.terms.iter().filter(|term| endless.iter().all(|&it| it == term.0)) {
                let (bound, steps) = (&mut bounds[*column], room.div_floor(&factor.abs()));
                let from = end(factor, bound).unwrap_or_default();
                if steps.bits() > WIDEST {
                    continue;
                } else if factor.is_positive() == (sign > 0) {
                    let high = from + steps;
                    if bound.high.as_ref().is_none_or(|old| high < *old) {
                        (bound.high, has_changed) = (Some(high), true);
                    }
                } else if Some(&from - &steps) > bound.low {
                    (bound.low, has_changed) = (Some(from - steps), true);
                }
            }
        }
        Some(has_changed)
    }

    fn always_holds(&self, bounds: &[Interval]) -> bool {
        let terms = self.terms.iter().map(|(column, factor)| bounds[*column].scaled(factor));
        self.range.hull(&terms.fold(Interval::point(Int::ZERO), |sum, term| sum.plus(&term))) == self.range
    }
}

impl Program {
    pub(super) fn size(&self) -> usize {
        self.costs.len() + self.rows.iter().map(|row| row.terms.len()).sum::<usize>()
    }

    pub(super) fn cost(&self, values: &[Int]) -> Int {
        self.costs.iter().zip(values).fold(self.constant.clone(), |sum, (cost, value)| sum + cost * value)
    }

    /// Whether the rows may still hold.
    pub(super) fn propagate(&self, bounds: &mut [Interval]) -> bool {
        for _ in 0..PROPAGATION_PASSES {
            match self.rows.iter().try_fold(false, |has_changed, row| Some(row.propagate(bounds)? || has_changed)) {
                None => return false,
                Some(false) => break,
                Some(true) => {}
            }
        }
        !bounds.iter().any(Interval::is_empty)
    }

    /// Its bounds must be 0 and no limit. Rows that are only bounds come last. `None` if there is no solution.
    pub(super) fn simplified(mut self) -> Option<Program> {
        self.merge_rows();
        self.rows.retain(|row| !row.always_holds(&self.bounds));
        self.drop_dominated_columns();
        let mut bounds = self.bounds.clone();
        (!self.rows.iter().any(|row| row.range.is_empty()) && self.propagate(&mut bounds)).then_some(())?;
        for row in &mut self.rows {
            let fixed = row.terms.iter().filter_map(|(column, factor)| Some(bounds[*column].as_point()? * factor));
            row.range = row.range.minus(&Interval::point(fixed.fold(Int::ZERO, |sum, term| sum + term)));
            row.terms.retain(|term| bounds[term.0].as_point().is_none());
        }
        self.merge_rows();
        (!self.rows.iter().any(|row| row.range.is_empty()) && self.propagate(&mut bounds)).then_some(())?;
        self.rows.retain(|row| !row.always_holds(&bounds));
        self.rows.sort_by_key(Row::is_bound);
        Some(Program { bounds, ..self })
    }

    fn merge_rows(&mut self) {
        let mut position_of = FxHashMap::default();
        for mut row in std::mem::take(&mut self.rows) {
            row.normalize();
            let position = *position_of.entry(row.terms.clone()).or_insert(self.rows.len());
            match self.rows.get_mut(position) {
                Some(same) => same.range = same.range.meet(&row.range),
                None => self.rows.push(row),
            }
        }
    }

    /// Fixes a count at 0 if another costs no more and is as good in every row, so that its uses can move there.
    fn drop_dominated_columns(&mut self) {
        let columns = columns(&self.rows, self.costs.len());
        let factor = |column: usize, row: usize| {
            let entries: &Vec<(usize, Int)> = &columns[column];
            entries.binary_search_by_key(&row, |entry| entry.0).map_or(Int::ZERO, |at| entries[at].1.clone())
        };
        let dominates = |better: usize, worse: usize| {
            self.costs[better] <= self.costs[worse]
                && columns[better].iter().chain(&columns[worse]).all(|&(row, _)| {
                    let (excess, range) = (factor(better, row) - factor(worse, row), &self.rows[row].range);
                    (range.high.is_none() || !excess.is_positive()) && (range.low.is_none() || !excess.is_negative())
                })
        };
        for row in self.rows.iter().filter(|row| row.terms.len() <= SHORT_ROW) {
            let members = || row.terms.iter().map(|term| term.0).filter(|&column| column != CLOCK);
            for (better, worse) in members().flat_map(|better| members().map(move |worse| (better, worse))) {
                if better != worse && self.bounds[better].high.is_none() && dominates(better, worse) {
                    self.bounds[worse].high = Some(Int::ZERO);
                }
            }
        }
    }
}

/// For each column, its rows with its factor there, ascending.
pub(super) fn columns(rows: &[Row], count: usize) -> Vec<Vec<(usize, Int)>> {
    let mut columns = vec![Vec::new(); count];
    for (index, row) in rows.iter().enumerate() {
        row.terms.iter().for_each(|(column, factor)| columns[*column].push((index, factor.clone())));
    }
    columns
}
