//! Choices in which the enemy has a part: its own, where the worst sum counts, and picks made at once.
//!
//! A matrix game is solved only roughly. Its bound is what the mix that was found guarantees, which holds for any mix.

use super::pass::{Criterion, FLOOR_ERROR, Pass, Side, UNIT};
use super::sums::mask;
use super::system::{Sum, System, larger, smaller};
use crate::engines::chance::dense::lanes::Lanes;
use crate::engines::chance::dense::runs::{Run, push_mix};
use crate::engines::chance::matrix::Matrix;
use crate::model::Owner;

/// The sums are in the order of their actions, and those with no action come last.
#[inline(always)]
pub(super) fn is_contested(sums: &[Sum]) -> bool {
    sums.first().is_some_and(|sum| sum.owner != Owner::Player)
}

pub(super) fn is_mixed(sums: &[Sum]) -> bool {
    sums.first().is_some_and(|sum| matches!(sum.owner, Owner::Both(..)))
}

/// How many columns these sums have, which are all that are open on one lane.
pub(super) fn width<'s>(mut sums: impl Iterator<Item = &'s Sum>) -> usize {
    match sums.next().map(|sum| sum.owner) {
        Some(Owner::Both(first, _)) => {
            1 + sums.take_while(|it| matches!(it.owner, Owner::Both(row, _) if row == first)).count()
        }
        Some(Owner::Enemy) => 1 + sums.count(),
        _ => 1,
    }
}

impl System {
    pub(super) fn has_mixes(&self) -> bool {
        self.rows.iter().any(|sums| is_mixed(&self.sums[sums.clone()]))
    }

    pub(super) fn is_game(&self) -> bool {
        self.sums.iter().any(|sum| sum.owner != Owner::Player)
    }

    /// As [`best`](Self::best).
    #[inline(always)]
    pub(super) fn contested<const B: usize>(
        &self,
        sums: &[Sum],
        lane: usize,
        criterion: Criterion,
        side: Side,
        margin: f64,
    ) -> [f64; B] {
        let ([least, greatest], maximizes) = (criterion.range(), criterion.maximizes());
        // No number, on the lanes where nothing is open.
        let mut worst = [f64::NAN; B];
        let factor = |sum: &Sum| sum.gain * side.factor(sum.error + margin);
        if is_mixed(sums) {
            let mut entries = self.entries.borrow_mut();
            entries.clear();
            sums.iter().for_each(|sum| entries.extend(self.sum::<B>(sum, lane).map(|value| value * factor(sum))));
            for (offset, value) in worst.iter_mut().enumerate() {
                *value = self.game_value(sums, lane + offset, |sum| entries[sum * B + offset], criterion, side);
            }
        } else {
            for sum in sums.iter().filter(|sum| sum.lanes.start < (lane + B) as i32 && sum.lanes.end > lane as i32) {
                let (values, factor) = (self.sum::<B>(sum, lane), factor(sum));
                let is_open = mask::<B>(sum.lanes, lane as i32);
                for offset in 0..B {
                    let value = values[offset] * factor;
                    let worse = if maximizes { smaller(value, worst[offset]) } else { larger(value, worst[offset]) };
                    let (new, old) = (worse.to_bits() & is_open[offset], worst[offset].to_bits() & !is_open[offset]);
                    worst[offset] = f64::from_bits(new | old);
                }
            }
        }
        for value in &mut worst {
            *value = match maximizes {
                true => smaller(larger(least, *value), greatest),
                false => larger(smaller(greatest, *value), least),
            };
        }
        worst
    }

    /// A bound on one side of the value of the sums that are open on a lane, or no number if there are none.
    pub(super) fn game_value(
        &self,
        sums: &[Sum],
        lane: usize,
        entry: impl Fn(usize) -> f64,
        criterion: Criterion,
        side: Side,
    ) -> f64 {
        let (mut matrix, sign) = (self.matrix.borrow_mut(), if criterion.maximizes() { 1.0 } else { -1.0 });
        let open = || sums.iter().enumerate().filter(|it| it.1.lanes.contains(lane as i32));
        if !fill(&mut matrix, width(open().map(|it| it.1)), open().map(|it| sign * entry(it.0)), |_| {}) {
            return if open().next().is_some() { criterion.closed() } else { f64::NAN };
        }
        let [(_, &low), (_, &high)] = matrix.safest();
        let is_guarantee = (side == Side::Lower) == criterion.maximizes();
        if low >= high || matrix.entries.contains(&f64::INFINITY) {
            return sign * if is_guarantee { low } else { high };
        }
        matrix.solve();
        // The chances add up to 1, and the means are summed, with one rounding for each entry.
        let factor = side.factor(4.0 * UNIT * (matrix.width + matrix.height() + 2) as f64);
        sign * if is_guarantee {
            larger(low, matrix.guarantee() * factor)
        } else {
            smaller(high, matrix.concession() * factor)
        }
    }

    /// For a row's own lanes.
    pub(super) fn add_contested_runs(&self, row: usize, lanes: Lanes, pass: &Pass, runs: &mut Vec<Run>) {
        let (mut matrix, first, mut kept) = (self.matrix.borrow_mut(), runs.len(), Vec::new());
        let (sums, sign) = (&self.sums[self.rows[row].clone()], if pass.criterion.maximizes() { 1.0 } else { -1.0 });
        for lane in lanes.from(self.lanes.start) {
            let open = || sums.iter().filter(|sum| sum.lanes.contains(lane as i32));
            let (width, own) = (width(open()), lane as i32 + self.lanes.start);
            let entries = open().map(|sum| sign * self.sum::<1>(sum, lane)[0]);
            kept.clear();
            if !fill(&mut matrix, width, entries, |row| kept.push(row)) || matrix.entries.contains(&f64::INFINITY) {
                let worth = |sum: &&Sum| sign * self.sum::<1>(sum, lane)[0];
                let worst = open().min_by(|a, b| worth(a).total_cmp(&worth(b)));
                push_mix(runs, first, own, [(worst.map_or(0, |sum| sum.action), 1.0)].into_iter());
                continue;
            }
            matrix.solve();
            // A mix that only keeps the value may stall. A better one exists, if by less than rounding.
            let value = self.values[self.start_of(row) + lane];
            let may_stall = pass.criterion == Criterion::Chance && self.has_cycle() && value > FLOOR_ERROR;
            if may_stall && matrix.guarantee() < value * (1.0 + pass.tolerance) {
                matrix.solve_exactly();
            }
            let chance =
                |at: usize| Some(matrix.rows[kept.binary_search(&(at / width)).ok()?] * matrix.columns[at % width]);
            let mix = open().enumerate().filter_map(|(at, sum)| Some((sum.action, chance(at).filter(|&it| it > 0.0)?)));
            push_mix(runs, first, own, mix);
        }
    }
}

/// Leaves out each row that may be infinitely bad, as any chance of it would be. Whether a row is left.
fn fill(
    matrix: &mut Matrix<f64>,
    width: usize,
    entries: impl Iterator<Item = f64>,
    mut keep: impl FnMut(usize),
) -> bool {
    matrix.width = width;
    matrix.entries.clear();
    for (at, entry) in entries.enumerate() {
        matrix.entries.push(entry);
        if (at + 1) % width == 0 {
            let start = matrix.entries.len() - width;
            match matrix.entries[start..].iter().all(|&it| it > f64::NEG_INFINITY) {
                true => keep(at / width),
                false => matrix.entries.truncate(start),
            }
        }
    }
    !matrix.entries.is_empty()
}
