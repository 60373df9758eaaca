//! The equations of one component: each row is the best of some sums, and each sum has a fixed part, from the
//! components that are solved already, and addends that read this one.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::error::Error;
use super::order::{HEADER, Home, Order};
use super::pass::{Criterion, Pass, Side, UNIT};
use super::sums::{Addend, MARGIN, NARROW, WIDE, add_points, add_shifts, block, block_mut, find_windows, in_groups};
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::dense::graph::{Branch, Graph};
use crate::engines::chance::dense::kernel::EndKind;
use crate::engines::chance::dense::lanes::Lanes;
use crate::engines::chance::matrix::Matrix;
use crate::model::Owner;

/// Besides one for each addend: those of the weights, the products, the fixed part and the factors, with some to spare.
const ROUNDINGS: f64 = 10.0;
/// A branch that is this near the best counts as good as it.
pub(super) const TIE: f64 = 16.0 * UNIT;

#[derive(Clone, Default)]
pub(super) struct Sum {
    /// Where its fixed part begins.
    pub(super) fixed: usize,
    pub(super) shifts: Range<usize>,
    pub(super) points: Range<usize>,
    /// The lanes where play may leave the component.
    pub(super) exits: Range<usize>,
    /// The lanes where it is open.
    pub(super) lanes: Lanes,
    /// It is multiplied by this, and then moved by `error` to a side.
    pub(super) gain: f64,
    pub(super) error: f64,
    pub(super) action: u32,
    pub(super) owner: Owner,
}

/// Lanes are counted from the lowest that any row has.
#[derive(Default)]
pub(super) struct System {
    pub(super) lanes: Lanes,
    /// The room for one row.
    pub(super) stride: usize,
    pub(super) values: Vec<f64>,
    pub(super) fixed: Vec<f64>,
    /// Each row's sums.
    pub(super) rows: Vec<Range<usize>>,
    /// Whether each row is a choice. Every cycle has one, and any other row comes after the others that it reads.
    pub(super) is_choice: Vec<bool>,
    pub(super) sums: Vec<Sum>,
    /// The source of each is its row.
    pub(super) shifts: Vec<Addend<u32>>,
    pub(super) points: Vec<Addend<u32>>,
    pub(super) exits: Vec<Lanes>,
    /// The least and the most that an addend moves the lane.
    pub(super) moves: [i32; 2],
    /// Of the values that the fixed parts read.
    pub(super) error: Error,
    /// The fixed parts that read nothing, by their lanes and their kernel.
    shared: FxHashMap<(u64, Option<u32>), usize>,
    homes: Vec<Home>,
    /// For choices in which the enemy has a part.
    pub(super) matrix: RefCell<Matrix<f64>>,
    pub(super) entries: RefCell<Vec<f64>>,
}

/// What a component's equations are made from.
pub(super) struct Sources<'s, F> {
    pub(super) graph: &'s Graph,
    pub(super) order: &'s Order,
    pub(super) pass: &'s Pass,
    /// Gives a task's array.
    pub(super) array: F,
    pub(super) shifts: Vec<Addend<&'s [f64]>>,
    pub(super) points: Vec<Addend<&'s [f64]>>,
}

/// Runs the code with `B` set to the block that suits a width.
macro_rules! in_blocks {
    ($width:expr, $code:expr) => {
        match $width {
            ..=1 => {
                const B: usize = 1;
                $code
            }
            2..=24 => {
                const B: usize = $crate::engines::chance::dense::values::sums::NARROW;
                $code
            }
            _ => {
                const B: usize = $crate::engines::chance::dense::values::sums::WIDE;
                $code
            }
        }
    };
}
pub(super) use in_blocks;

impl System {
    pub(super) fn width(&self) -> usize {
        self.lanes.len()
    }

    #[inline(always)]
    pub(super) fn start_of(&self, row: usize) -> usize {
        MARGIN + row * self.stride
    }

    /// Visits the first so many lanes of each row, with their place in a list that has only those.
    #[inline(always)]
    pub(super) fn for_each_row(&mut self, lanes: usize, mut visit: impl FnMut(Range<usize>, &mut [f64])) {
        for row in 0..self.rows.len() {
            let start = self.start_of(row);
            visit(row * lanes..(row + 1) * lanes, &mut self.values[start..start + lanes]);
        }
    }

    pub(super) fn has_cycle(&self) -> bool {
        !self.shifts.is_empty() || !self.points.is_empty()
    }

    /// How far a shift moves the lane.
    pub(super) fn distance(&self, shift: &Addend<u32>) -> isize {
        shift.at - self.start_of(shift.source as usize) as isize
    }

    /// For the nodes at these positions of the order.
    pub(super) fn compile<'s>(
        &mut self,
        members: Range<usize>,
        sources: &mut Sources<'s, impl Fn(u32) -> &'s [f64]>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (graph, nodes) = (sources.graph, &sources.order.nodes[members.clone()]);
        self.lanes = nodes.iter().map(|&node| graph.lanes(node)).fold(Lanes::default(), Lanes::hull);
        self.stride = in_blocks!(self.width(), self.width().next_multiple_of(B) + if B > 1 { NARROW } else { 0 });
        (self.moves, self.error) = ([i32::MAX, i32::MIN], Error::default());
        if nodes.len() * self.stride > 1 << 12 {
            let branches = || nodes.iter().flat_map(|&node| graph.branches(node));
            let terms: usize = branches().map(|branch| graph.kernel(branch).terms.len()).sum();
            let doubles = (3 * nodes.len() + branches().count()).saturating_mul(self.stride + 16) + 7 * terms;
            if doubles > budget.memory_limit / size_of::<f64>() {
                return Err(Stop::Memory);
            }
            self.fixed.reserve_exact((branches().count() * self.stride).saturating_sub(self.fixed.len()));
        }
        self.values.resize(self.values.len().max(2 * MARGIN + nodes.len() * self.stride), 0.0);
        self.fixed.clear();
        self.rows.clear();
        self.is_choice.clear();
        self.is_choice.extend(nodes.iter().map(|&node| nodes.len() == 1 || graph.is_choice(node)));
        self.sums.clear();
        self.shifts.clear();
        self.points.clear();
        self.exits.clear();
        self.shared.clear();
        for (row, &node) in nodes.iter().enumerate() {
            if row % 64 == 63 {
                budget.check()?;
            }
            let first = self.sums.len();
            graph.branches(node).iter().for_each(|branch| self.add_sum(branch, &members, sources));
            self.rows.push(first..self.sums.len());
        }
        Ok(())
    }

    fn add_sum<'s>(
        &mut self,
        branch: &Branch,
        members: &Range<usize>,
        sources: &mut Sources<'s, impl Fn(u32) -> &'s [f64]>,
    ) {
        let (kernel, origin, is_wide) = (sources.graph.kernel(branch), self.lanes.start, self.width() > 1);
        let open = kernel.lanes.shifted(-origin);
        let firsts = (self.shifts.len(), self.points.len(), self.exits.len());
        // Short loops first, so that their cache misses overlap.
        self.homes.clear();
        self.homes.extend(sources.graph.targets(branch).iter().map(|&target| sources.order.homes[target as usize]));
        let row_of =
            |home: &Home| Some((home.position as usize).wrapping_sub(members.start)).filter(|&row| row < members.len());
        let (mut error, mut is_inner) = (Error::default(), false);
        for home in &self.homes {
            if row_of(home).is_none() {
                let [base, slope] = *block::<HEADER>((sources.array)(home.task), home.offset as usize - HEADER);
                error = Error { base: larger(error.base, base), slope: larger(error.slope, slope) };
            } else {
                is_inner = true;
            }
        }
        self.error.cover(error, kernel.rise);
        sources.shifts.clear();
        sources.points.clear();
        for term in &kernel.terms {
            let (home, mut lanes) = (self.homes[term.edge as usize], term.lanes.shifted(-origin));
            let (image, row) = (term.step.image(term.lanes), row_of(&home));
            let is_point = is_wide && image.len() == 1;
            let at = (if is_point { image.start - origin } else { image.start - term.lanes.start }) as isize;
            if is_inner && row.is_none() {
                self.add_exit(firsts.2, lanes);
            }
            // The closed lanes are infinite whatever is added, so the blocks at the ends need no mask.
            if !is_point {
                lanes.start -= if lanes.start == open.start { WIDE as i32 } else { 0 };
                lanes.end += if lanes.end == open.end { WIDE as i32 } else { 0 };
            }
            if let Some(row) = row {
                self.moves = [self.moves[0].min(image.end - term.lanes.end), self.moves[1].max(term.rise())];
                let addend = Addend::new(row as u32, at + self.start_of(row) as isize, lanes, term.weight);
                if is_point { &mut self.points } else { &mut self.shifts }.push(addend);
            } else {
                // Each node has a slice of its own, so that windows, and the order of a sum, do not depend on the tasks.
                let source = &(sources.array)(home.task)[home.offset as usize - MARGIN..];
                let at = at + MARGIN as isize + (origin - home.first_lane) as isize;
                if is_point { &mut sources.points } else { &mut sources.shifts }.push(Addend::new(
                    source,
                    at,
                    lanes,
                    term.weight,
                ));
            }
        }
        match is_inner {
            true => kernel.ends.iter().for_each(|end| self.add_exit(firsts.2, end.lanes.shifted(-origin))),
            false => self.exits.push(open),
        }
        if self.width() > 2 * WIDE {
            find_windows(&mut sources.shifts, |a, b| std::ptr::eq(*a, *b));
        }
        let fixed = self.fixed_part(branch, sources);
        self.sums.push(Sum {
            fixed,
            shifts: firsts.0..self.shifts.len(),
            points: firsts.1..self.points.len(),
            exits: firsts.2..self.exits.len(),
            lanes: open,
            gain: 1.0,
            error: 1.01 * (f64::from(kernel.depth) + ROUNDINGS) * UNIT + TIE,
            action: branch.action,
            owner: sources.graph.owner(branch),
        });
    }

    /// Gives where it begins. Those that read nothing are shared.
    fn fixed_part<F>(&mut self, branch: &Branch, sources: &Sources<F>) -> usize {
        let (kernel, origin, criterion) = (sources.graph.kernel(branch), self.lanes.start, sources.pass.criterion);
        let (open, start, width) = (kernel.lanes.shifted(-origin), self.fixed.len(), self.width());
        if sources.shifts.is_empty() && sources.points.is_empty() && width > 1 {
            let is_zero = kernel.gains.is_empty() && kernel.ends.is_empty();
            let known = *self.shared.entry((open.word(), (!is_zero).then_some(branch.kernel))).or_insert(start);
            if known != start {
                return known;
            }
        }
        self.fixed.resize(start + self.stride, 0.0);
        let fixed = &mut self.fixed[start..];
        kernel.gains.iter().for_each(|&(lanes, gain)| fixed[lanes.from(origin)].fill(gain));
        fixed[..open.start as usize].fill(criterion.closed());
        fixed[open.end as usize..].fill(criterion.closed());
        for end in kernel.ends.iter().filter(|end| end.kind == EndKind::Fails && criterion != Criterion::Chance) {
            fixed[end.lanes.from(origin)].fill(criterion.closed());
        }
        add_points(fixed, 0, &sources.points, |source| source);
        if !sources.shifts.is_empty() {
            in_blocks!(
                width,
                sources.pass.instructions.run(
                    #[inline(always)]
                    || {
                        for shifts in in_groups(&sources.shifts) {
                            for lane in (open.start as usize / B * B..open.end as usize).step_by(B) {
                                let sum = block_mut::<B>(fixed, lane);
                                *sum = add_shifts(*sum, lane as i32, shifts, |source| source);
                            }
                        }
                    }
                )
            );
        }
        start
    }

    #[inline]
    pub(super) fn add_exit(&mut self, first: usize, lanes: Lanes) {
        match self.exits[first..].last_mut() {
            Some(last) if lanes.start <= last.end && last.start <= lanes.end => *last = last.hull(lanes),
            _ => self.exits.push(lanes),
        }
    }

    /// The sum on a block, without any factor.
    #[inline(always)]
    pub(super) fn sum<const B: usize>(&self, sum: &Sum, lane: usize) -> [f64; B] {
        let mut start = *block::<B>(&self.fixed, sum.fixed + lane);
        if !sum.points.is_empty() {
            let mut sums = start;
            add_points(&mut sums, lane as i32, &self.points[sum.points.clone()], |_| &self.values);
            start = sums;
        }
        add_shifts(start, lane as i32, &self.shifts[sum.shifts.clone()], |_| &self.values)
    }

    /// The best of some sums on a block, on one side of what exact arithmetic would give by at least `margin`.
    #[inline(always)]
    pub(super) fn best<const B: usize>(
        &self,
        sums: &[Sum],
        lane: usize,
        criterion: Criterion,
        side: Side,
        margin: f64,
    ) -> [f64; B] {
        if super::game::is_contested(sums) {
            return self.contested::<B>(sums, lane, criterion, side, margin);
        }
        let ([least, greatest], maximizes) = (criterion.range(), criterion.maximizes());
        let mut best = [if maximizes { least } else { greatest }; B];
        for sum in sums.iter().filter(|sum| sum.lanes.start < (lane + B) as i32 && sum.lanes.end > lane as i32) {
            let (values, factor) = (self.sum::<B>(sum, lane), sum.gain * side.factor(sum.error + margin));
            for lane in 0..B {
                let value = values[lane] * factor;
                best[lane] = if maximizes { larger(best[lane], value) } else { smaller(best[lane], value) };
            }
        }
        for value in &mut best {
            *value = if maximizes { smaller(*value, greatest) } else { larger(*value, least) };
        }
        best
    }

    /// Solves a component without a cycle, and gives its error.
    pub(super) fn solve_at_once(&mut self, pass: &Pass) -> f64 {
        in_blocks!(
            self.width(),
            pass.instructions.run(
                #[inline(always)]
                || {
                    for lane in (0..self.width()).step_by(B) {
                        *block_mut(&mut self.values, MARGIN + lane) =
                            self.best::<B>(&self.sums, lane, pass.criterion, pass.side(), 0.0);
                    }
                }
            )
        );
        2.0 * self.sums.iter().map(|sum| sum.error).fold(0.0, f64::max)
    }
}

/// Unlike `f64::max`, it is one instruction.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
pub(super) fn smaller(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}
