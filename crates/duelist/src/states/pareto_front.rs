//! Pareto fronts: sets of points of which none is at most another in every coordinate.
//!
//! A small front is a run of points, which is scanned. A large one is a kd-tree of runs, with the best and the worst
//! corner of each half. A subtree is rebuilt once it has had more inserts than it was built with.

use super::memory::Meter;
use crate::base::budget::Stop;
use crate::model::machine::Cell;

/// Runs have room for 1, 2, 4, 8 or 16 points.
const SIZES: usize = 5;
const LONGEST_RUN: usize = 1 << (SIZES - 1);

/// A larger rebuild would hold up an interrupt.
const LARGEST_REBUILD: u32 = 1 << 18;

#[derive(Clone, Copy)]
pub(super) enum ParetoFront {
    /// It starts at a cell, and has room for `1 << size` points.
    Run {
        start: u32,
        length: u8,
        size: u8,
    },
    Tree(u32),
}

#[derive(Clone, Copy)]
struct Fork<C> {
    halves: [ParetoFront; 2],
    /// A new point goes to the first half if this coordinate is below `cut`.
    axis: u32,
    cut: C,
    built: u32,
    inserts: u32,
}

/// The room of many fronts, in a few blocks so that it is freed at once.
pub(super) struct Forest<C> {
    /// The coordinates of a point: at least one.
    width: usize,
    cells: Vec<C>,
    forks: Vec<Fork<C>>,
    /// For each half of each fork, its best corner and then its worst.
    corners: Vec<C>,
    spare_runs: [Vec<u32>; SIZES],
    spare_forks: Vec<u32>,
}

/// Calls a method whose loops are unrolled for the usual widths. Width 0 stands for any other.
macro_rules! unrolled {
    ($forest:ident.$method:ident($($argument:expr),*)) => {
        match $forest.width {
            1 => $forest.$method::<1>($($argument),*),
            2 => $forest.$method::<2>($($argument),*),
            3 => $forest.$method::<3>($($argument),*),
            4 => $forest.$method::<4>($($argument),*),
            5 => $forest.$method::<5>($($argument),*),
            _ => $forest.$method::<0>($($argument),*),
        }
    };
}

#[inline(always)]
fn is_at_most<C: Cell, const WIDTH: usize>(a: &[C], b: &[C]) -> bool {
    if WIDTH == 0 {
        a.iter().zip(b).all(|(a, b)| a <= b)
    } else {
        a[..WIDTH].iter().zip(&b[..WIDTH]).fold(true, |holds, (a, b)| holds & (a <= b))
    }
}

impl<C: Cell> Forest<C> {
    pub(super) fn new(width: usize) -> Self {
        let (spare_runs, spare_forks) = Default::default();
        Forest { width, cells: Vec::new(), forks: Vec::new(), corners: Vec::new(), spare_runs, spare_forks }
    }

    /// A new front of one point.
    pub(super) fn plant(&mut self, point: &[C], meter: &Meter) -> Result<ParetoFront, Stop> {
        let start = self.room(0, meter)?;
        self.cells[start as usize..][..point.len()].copy_from_slice(point);
        Ok(ParetoFront::Run { start, length: 1, size: 0 })
    }

    /// Whether some point of the front is at most this one.
    pub(super) fn covers(&self, front: ParetoFront, point: &[C]) -> bool {
        unrolled!(self.finds_cover(front, point))
    }

    /// Adds a point that is not covered, and evicts those that it covers.
    pub(super) fn insert(&mut self, mut front: ParetoFront, point: &[C], meter: &Meter) -> Result<ParetoFront, Stop> {
        unrolled!(self.evict(&mut front, point, meter))?;
        self.add(front, point, 0, meter)
    }

    fn finds_cover<const WIDTH: usize>(&self, front: ParetoFront, point: &[C]) -> bool {
        let width = if WIDTH == 0 { self.width } else { WIDTH };
        match front {
            ParetoFront::Run { start, length, .. } => self.cells[start as usize..][..usize::from(length) * width]
                .chunks_exact(width)
                .any(|other| is_at_most::<C, WIDTH>(other, point)),
            ParetoFront::Tree(fork) => {
                let corners = &self.corners[fork as usize * 4 * width..][..4 * width];
                let fork = &self.forks[fork as usize];
                // The nearer half first: a cover is usually close by.
                let near = usize::from(point[fork.axis as usize] >= fork.cut);
                [near, 1 - near].into_iter().any(|half| {
                    is_at_most::<C, WIDTH>(&corners[2 * half * width..][..width], point)
                        && self.finds_cover::<WIDTH>(fork.halves[half], point)
                })
            }
        }
    }

    /// Whether any point was evicted. Only a run is ever left empty.
    fn evict<const WIDTH: usize>(&mut self, front: &mut ParetoFront, point: &[C], meter: &Meter) -> Result<bool, Stop> {
        let width = if WIDTH == 0 { self.width } else { WIDTH };
        match front {
            ParetoFront::Run { start, length, .. } => {
                let cells = &mut self.cells[*start as usize..][..usize::from(*length) * width];
                let before = *length;
                for index in (0..usize::from(before)).rev() {
                    if is_at_most::<C, WIDTH>(point, &cells[index * width..][..width]) {
                        *length -= 1;
                        let last = usize::from(*length) * width;
                        cells.copy_within(last..last + width, index * width);
                    }
                }
                Ok(*length < before)
            }
            &mut ParetoFront::Tree(fork) => {
                let (mut halves, mut has_evicted) = (self.forks[fork as usize].halves, false);
                for (half, inner) in halves.iter_mut().enumerate() {
                    let worst = &self.corners[(fork as usize * 4 + 2 * half + 1) * width..][..width];
                    if is_at_most::<C, WIDTH>(point, worst) && self.evict::<WIDTH>(inner, point, meter)? {
                        has_evicted = true;
                        self.forks[fork as usize].halves[half] = *inner;
                        self.fit_corners(fork, half);
                    }
                }
                if let [ParetoFront::Run { start, length: 0, size }, other]
                | [other, ParetoFront::Run { start, length: 0, size }] = halves
                {
                    meter.push(&mut self.spare_runs[usize::from(size)], start)?;
                    meter.push(&mut self.spare_forks, fork)?;
                    *front = other;
                }
                Ok(has_evicted)
            }
        }
    }

    /// `axis` is the first to try if this front must be split.
    fn add(&mut self, front: ParetoFront, point: &[C], axis: usize, meter: &Meter) -> Result<ParetoFront, Stop> {
        let width = self.width;
        match front {
            ParetoFront::Run { length, .. } if usize::from(length) == LONGEST_RUN => {
                self.rebuild(front, point, axis, meter)
            }
            ParetoFront::Run { mut start, length, mut size } => {
                let used = usize::from(length) * width;
                if length == 1 << size {
                    meter.push(&mut self.spare_runs[usize::from(size)], start)?;
                    let old = start as usize;
                    size += 1;
                    start = self.room(size, meter)?;
                    self.cells.copy_within(old..old + used, start as usize);
                }
                self.cells[start as usize + used..][..width].copy_from_slice(point);
                Ok(ParetoFront::Run { start, length: length + 1, size })
            }
            ParetoFront::Tree(index) => {
                let fork = &mut self.forks[index as usize];
                fork.inserts = fork.inserts.saturating_add(1);
                if fork.inserts > fork.built && fork.built <= LARGEST_REBUILD {
                    return self.rebuild(front, point, axis, meter);
                }
                let half = usize::from(point[fork.axis as usize] >= fork.cut);
                let (inner, axis) = (fork.halves[half], fork.axis as usize + 1);
                widen(&mut self.corners[(index as usize * 4 + 2 * half) * width..][..2 * width], point);
                self.forks[index as usize].halves[half] = self.add(inner, point, axis, meter)?;
                Ok(front)
            }
        }
    }

    fn rebuild(&mut self, front: ParetoFront, point: &[C], axis: usize, meter: &Meter) -> Result<ParetoFront, Stop> {
        let (mut cells, mut starts) = (Vec::new(), Vec::new());
        meter.reserve(&mut cells, (2 * LONGEST_RUN + 4) * self.width)?;
        cells.extend_from_slice(point);
        self.uproot(front, &mut cells, meter)?;
        meter.reserve(&mut starts, cells.len() / self.width)?;
        starts.extend((0..cells.len()).step_by(self.width));
        let front = self.build(&cells, &mut starts, axis, meter);
        meter.free(cells);
        meter.free(starts);
        front
    }

    /// Moves the front's points to `cells`, and gives up its room.
    fn uproot(&mut self, front: ParetoFront, cells: &mut Vec<C>, meter: &Meter) -> Result<(), Stop> {
        match front {
            ParetoFront::Run { start, length, size } => {
                meter.extend(cells, &self.cells[start as usize..][..usize::from(length) * self.width])?;
                meter.push(&mut self.spare_runs[usize::from(size)], start)
            }
            ParetoFront::Tree(fork) => {
                self.forks[fork as usize].halves.into_iter().try_for_each(|half| self.uproot(half, cells, meter))?;
                meter.push(&mut self.spare_forks, fork)
            }
        }
    }

    fn build(&mut self, cells: &[C], starts: &mut [usize], axis: usize, meter: &Meter) -> Result<ParetoFront, Stop> {
        let (width, count) = (self.width, starts.len());
        if count <= LONGEST_RUN {
            let size = SIZES as u8 - 1;
            let start = self.room(size, meter)?;
            for (point, &from) in self.cells[start as usize..].chunks_exact_mut(width).zip(&*starts) {
                point.copy_from_slice(&cells[from..][..width]);
            }
            return Ok(ParetoFront::Run { start, length: count as u8, size });
        }
        let varies = |&axis: &usize| starts.iter().any(|start| cells[start + axis] != cells[starts[0] + axis]);
        let axis = (axis..axis + width).map(|axis| axis % width).find(varies).unwrap_or(0);
        let middle = split(starts, |start| cells[start + axis]);
        let (low, high) = starts.split_at_mut(middle);
        let cut = high.iter().map(|start| cells[start + axis]).min().unwrap_or(C::ZERO);
        let halves = [self.build(cells, low, axis + 1, meter)?, self.build(cells, high, axis + 1, meter)?];
        let fork = Fork { halves, axis: axis as u32, cut, built: count as u32, inserts: 0 };
        let index = match self.spare_forks.pop() {
            Some(index) => index,
            None => {
                meter.push(&mut self.forks, fork)?;
                meter.reserve(&mut self.corners, 4 * width)?;
                self.corners.resize(self.forks.len() * 4 * width, C::ZERO);
                self.forks.len() as u32 - 1
            }
        };
        self.forks[index as usize] = fork;
        (0..2).for_each(|half| self.fit_corners(index, half));
        Ok(ParetoFront::Tree(index))
    }

    fn fit_corners(&mut self, fork: u32, half: usize) {
        let width = self.width;
        let at = (fork as usize * 4 + 2 * half) * width;
        match self.forks[fork as usize].halves[half] {
            ParetoFront::Run { start, length, .. } => {
                let corners = &mut self.corners[at..][..2 * width];
                corners[..width].fill(!C::MIN);
                corners[width..].fill(C::MIN);
                let cells = &self.cells[start as usize..][..usize::from(length) * width];
                cells.chunks_exact(width).for_each(|point| widen(corners, point));
            }
            ParetoFront::Tree(inner) => {
                for axis in 0..width {
                    let corner = |index: usize| self.corners[(inner as usize * 4 + index) * width + axis];
                    let (best, worst) = (corner(0).min(corner(2)), corner(1).max(corner(3)));
                    (self.corners[at + axis], self.corners[at + width + axis]) = (best, worst);
                }
            }
        }
    }

    fn room(&mut self, size: u8, meter: &Meter) -> Result<u32, Stop> {
        if let Some(start) = self.spare_runs[usize::from(size)].pop() {
            return Ok(start);
        }
        let (start, length) = (self.cells.len(), self.width << size);
        meter.reserve(&mut self.cells, length)?;
        self.cells.resize(start + length, C::ZERO);
        Ok(start as u32)
    }
}

#[inline]
fn widen<C: Cell>(corners: &mut [C], point: &[C]) {
    let (best, worst) = corners.split_at_mut(point.len());
    for ((best, worst), &cell) in best.iter_mut().zip(worst).zip(point) {
        (*best, *worst) = (cell.min(*best), cell.max(*worst));
    }
}

/// Puts the lesser items first and counts them. It cuts between unequal values if that leaves an eighth on each side.
fn split<C: Cell>(items: &mut [usize], value: impl Fn(usize) -> C) -> usize {
    let (count, middle) = (items.len(), items.len() / 2);
    let median = value(*items.select_nth_unstable_by_key(middle, |&item| value(item)).1);
    let below = items[..middle].iter().filter(|&&item| value(item) < median).count();
    let up_to = middle + items[middle..].iter().filter(|&&item| value(item) == median).count();
    let cut = if middle - below <= up_to - middle { below } else { up_to };
    if cut == middle || cut.min(count - cut) <= count / 8 {
        return middle;
    }
    items.select_nth_unstable_by_key(cut, |&item| value(item));
    cut
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;

    #[test]
    fn a_front_agrees_with_a_linear_scan() {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut largest = 0;
        for (width, spread) in (1..=7).flat_map(|width| [3, 40, 5000].map(|spread| (width, spread))) {
            let (meter, mut forest) = (Meter::new(usize::MAX), Forest::<i64>::new(width));
            let mut scanned = vec![vec![i64::MAX; width]];
            let mut front = forest.plant(&scanned[0], &meter).unwrap();
            for step in 0..3000 {
                // Points near a plane that sinks slowly, and at times a deep one that evicts many.
                let mut point: Vec<_> = (0..width).map(|_| i64::from(random.next_u32() % spread)).collect();
                let depth = if step % 701 == 700 { i64::from(spread / 2) } else { i64::from(random.next_u32() % 4) };
                point[0] = -point[1..].iter().sum::<i64>() - depth - step / 200;
                let is_covered = scanned.iter().any(|other| is_at_most::<_, 0>(other, &point));
                assert_eq!(forest.covers(front, &point), is_covered);
                if !is_covered {
                    front = forest.insert(front, &point, &meter).unwrap();
                    scanned.retain(|other| !is_at_most::<_, 0>(&point, other));
                    scanned.push(point);
                    largest = largest.max(scanned.len());
                }
            }
            let mut cells = Vec::new();
            forest.uproot(front, &mut cells, &meter).unwrap();
            let mut kept: Vec<_> = cells.chunks(width).map(<[_]>::to_vec).collect();
            kept.sort();
            scanned.sort();
            assert_eq!(kept, scanned);
        }
        assert!(largest > 1000, "{largest}");
    }
}
