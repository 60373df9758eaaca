//! Makes a failing run small: fewer cases, shorter lists, and smaller numbers, while it fails in the same way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::trial::{Batch, Fault, Judge, Kind};
use crate::exit::Failure;
use crate::testset::{Case, Field, Length};

/// For each of the two steps. What is found by then is shown.
const PATIENCE: Duration = Duration::from_secs(10);

/// Only so many numbers are moved in pairs.
const MOST_PAIRED: usize = 10;

const TYPE_BITS: [u32; 5] = [15, 24, 31, 32, 53];

/// A case of the run, a field, and an entry of it.
type Cell = (usize, usize, usize);

struct Shrinker<'a> {
    judge: &'a Judge<'a>,
    fault: Fault,
    tried: HashSet<Vec<Case>>,
    deadline: Instant,
}

/// One case that fails alone, or else the fewest that fail together. `None` if the cases are only too slow together.
pub(super) fn isolate(judge: &Judge, mut fault: Fault) -> Result<Option<Fault>, Failure> {
    let deadline = Instant::now() + PATIENCE;
    let has_time = || Instant::now() < deadline && !judge.program.cancel.is_cancelled();
    if fault.batch.len() == 1 {
        return Ok(Some(fault));
    }
    for case in fault.suspect.into_iter().chain(0..fault.batch.len()).take_while(|_| has_time()) {
        if let Some(alone) = judge.try_out(&fault.batch[case..=case])? {
            return Ok(Some(alone));
        }
    }
    if fault.kind == Kind::TimeOut {
        return Ok(None);
    }
    for case in (0..fault.batch.len()).rev().take_while(|_| has_time()) {
        let fewer = [&fault.batch[..case], &fault.batch[case + 1..]].concat();
        if let Some(same) = (!fewer.is_empty()).then(|| judge.try_out(&fewer)).transpose()?.flatten() {
            fault = same;
        }
    }
    Ok(Some(fault))
}

pub(super) fn shrink(judge: &Judge, fault: Fault) -> Fault {
    let mut shrinker = Shrinker { judge, fault, tried: HashSet::new(), deadline: Instant::now() + PATIENCE };
    loop {
        let before = shrinker.cases();
        shrinker.drop_entries();
        if shrinker.fault.kind != Kind::TimeOut {
            shrinker.lower_all();
        }
        shrinker.cells().into_iter().for_each(|cell| _ = shrinker.accepts(&[(cell, shrinker.field(cell).plainest())]));
        // Each try of a slow case takes the whole limit, and a case just at the limit would fail only now and then.
        if shrinker.fault.kind != Kind::TimeOut {
            shrinker.cells().into_iter().for_each(|cell| shrinker.lower(cell));
            let cells: Vec<_> = shrinker.cells().into_iter().take(MOST_PAIRED).collect();
            cells.iter().for_each(|&large| cells.iter().for_each(|&small| shrinker.lower_together(large, small)));
        }
        if shrinker.cases() == before {
            return shrinker.fault;
        }
    }
}

impl Shrinker<'_> {
    fn cases(&self) -> Vec<Case> {
        self.fault.batch.iter().map(|(case, _)| case.clone()).collect()
    }

    fn field(&self, cell: Cell) -> &Field {
        &self.judge.problem.layout.fields[cell.1]
    }

    fn has_time(&self) -> bool {
        Instant::now() < self.deadline && !self.judge.program.cancel.is_cancelled()
    }

    fn cells(&self) -> Vec<Cell> {
        let cases = self.fault.batch.iter().enumerate();
        let fields =
            cases.flat_map(|(at, (case, _))| case.iter().enumerate().map(move |(field, it)| (at, field, it.len())));
        fields.flat_map(|(at, field, length)| (0..length).map(move |entry| (at, field, entry))).collect()
    }

    /// `None` for an entry that a shorter list has lost.
    fn number(&self, (case, field, entry): Cell) -> Option<i128> {
        self.fault.batch[case].0[field].get(entry).copied()
    }

    /// Takes the changes if each brings its number no farther from the plainest, and the run still fails.
    fn accepts(&mut self, changes: &[(Cell, i128)]) -> bool {
        let is_nearer = |&(cell, number): &(Cell, i128)| {
            let (field, distance) = (self.field(cell), |it: i128| it.abs_diff(self.field(cell).plainest()));
            field.admits(number)
                && self.number(cell).is_some_and(|old| number == old || distance(number) < distance(old))
        };
        if !self.has_time() || !changes.iter().all(is_nearer) {
            return false;
        }
        let mut cases = self.cases();
        changes.iter().for_each(|&((case, field, entry), number)| cases[case][field][entry] = number);
        self.still_fails(cases)
    }

    fn still_fails(&mut self, mut cases: Vec<Case>) -> bool {
        let problem = self.judge.problem;
        cases.iter_mut().for_each(|case| problem.layout.fit(case, Field::plainest));
        if cases == self.cases() || !self.tried.insert(cases.clone()) {
            return false;
        }
        let batch: Option<Batch> =
            cases.into_iter().map(|case| problem.solve(&case).ok().map(|it| (case, it))).collect();
        let fault = batch.and_then(|batch| self.judge.try_out(&batch).ok()?).filter(|it| it.kind == self.fault.kind);
        fault.map(|fault| self.fault = fault).is_some()
    }

    /// Takes single rows out of the lists that share a length.
    fn drop_entries(&mut self) {
        let fields = &self.judge.problem.layout.fields;
        for cell @ (case, length, _) in self.cells() {
            let lists: Vec<_> =
                (0..fields.len()).filter(|&list| fields[list].length == Length::Field(length)).collect();
            for row in (0..self.number(cell).filter(|_| !lists.is_empty()).unwrap_or(0)).rev() {
                if self.has_time() && self.number(cell) > Some(fields[length].low) {
                    let mut cases = self.cases();
                    cases[case][length][0] -= 1;
                    lists.iter().for_each(|&list| _ = cases[case][list].remove(row as usize));
                    self.still_fails(cases);
                }
            }
        }
    }

    /// Tries each number alone just past the end of a number type, and then halves them all.
    fn lower_all(&mut self) {
        let cells = self.cells();
        for edge in TYPE_BITS.map(|bits| (1 << bits) + 1) {
            for &kept in cells.iter().take(MOST_PAIRED) {
                let change = |&cell: &Cell| (cell, if cell == kept { edge } else { self.field(cell).plainest() });
                self.accepts(&cells.iter().map(change).collect::<Vec<_>>());
            }
        }
        loop {
            let half = |cell: Cell| Some((cell, self.number(cell)?.midpoint(self.field(cell).plainest())));
            if !self.accepts(&self.cells().into_iter().filter_map(half).collect::<Vec<_>>()) {
                return;
            }
        }
    }

    /// Many bugs show only at scattered values, so round ones are tried before halving.
    fn lower(&mut self, cell: Cell) {
        let (Some(number), plainest) = (self.number(cell), self.field(cell).plainest()) else { return };
        let powers =
            (3..62).flat_map(|bits| [1 << bits, (1 << bits) + 1]).chain((1..19).map(|digits| 10i128.pow(digits)));
        let mut round: Vec<_> = (1..8).chain(powers).filter(|&round| round < number.abs()).collect();
        round.sort_unstable();
        round.into_iter().any(|round| self.accepts(&[(cell, round * number.signum())]));
        self.descend(plainest, self.number(cell).unwrap_or(number), |number| vec![(cell, number)]);
    }

    /// Keeps one number near a multiple of another, while the factor or both of them shrink.
    fn lower_together(&mut self, large: Cell, small: Cell) {
        let parts = |shrinker: &Self| {
            let (above, below) = shrinker.number(large).zip(shrinker.number(small))?;
            let factor = (large != small && below > 1 && above >= below - 1).then(|| (above + below / 2) / below)?;
            Some((factor, below, above - factor * below))
        };
        let Some((factor, below, rest)) = parts(self) else { return };
        self.descend(0, factor, |factor| vec![(large, factor * below + rest)]);
        let Some((factor, below, rest)) = parts(self) else { return };
        self.descend(0, below, |below| vec![(small, below), (large, factor * below + rest)]);
    }

    /// Halves the way from a value that fails towards one that is taken not to.
    fn descend(&mut self, mut passing: i128, mut failing: i128, changes: impl Fn(i128) -> Vec<(Cell, i128)>) {
        while passing.abs_diff(failing) > 1 {
            let middle = passing.midpoint(failing);
            *(if self.accepts(&changes(middle)) { &mut failing } else { &mut passing }) = middle;
        }
    }
}
