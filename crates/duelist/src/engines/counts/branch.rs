//! Branch and bound over several integer programs at once, least bound first.
//!
//! A wide family has a row for each member's cooldown. Such rows stay out of the linear program: they become bounds
//! for the latest clock of an interval, and the interval is halved while its solution breaks one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::program::{CLOCK, Program};
use super::simplex::{Relaxed, Simplex};
use crate::base::budget::{Meter, Stop};
use crate::base::integer::Int;
use crate::base::interval::Interval;

/// A program with no more rows has them all in its linear program.
const FEW_ROWS: usize = 24;

/// With no more rows than this, each linear program starts afresh, which favours the strongest actions.
const COLD_ROWS: usize = 4;

/// So few fractional counts are rounded in every way.
const FEW_FRACTIONS: usize = 3;

/// With no whole solution by this node, the search goes depth first for a spell, and again at four times the count.
const FIRST_DIVE: u64 = 32;

/// In bits. No plan could be written for a later clock.
const LATEST: usize = 126;

/// A node's room in the lists, with its room to grow.
const BYTES_PER_NODE: usize = 320;

#[derive(Default)]
pub(super) struct Optimum {
    /// No solution costs less. `None` if no bound is proved, or if there is no solution.
    pub(super) bound: Option<Int>,
    pub(super) is_infeasible: bool,
    /// The cheapest solution found, with its cost.
    pub(super) best: Option<(Int, Vec<Int>)>,
    pub(super) nodes: u64,
    pub(super) stop: Option<Stop>,
}

/// A program, with one more bound than its parent has.
struct Node {
    program: usize,
    branch: Option<(usize, usize, Interval)>,
}

/// A node, after its parent's bound.
type Open = (Reverse<Option<Int>>, usize);

struct Tree<'a> {
    programs: &'a [Program],
    simplices: Vec<Simplex>,
    nodes: Vec<Node>,
    /// By bound, and then the newest first.
    open: BinaryHeap<Open>,
    /// Those that are not yet in the heap, the newest last.
    latest: Vec<Open>,
    /// The bounds of the nodes that could not be split.
    abandoned: Vec<Option<Int>>,
    best: Option<(Int, Vec<Int>)>,
}

/// How many of its rows are in the linear program.
pub(super) fn height(program: &Program) -> usize {
    if program.rows.len() <= FEW_ROWS { program.rows.len() } else { program.rows.partition_point(|it| !it.is_bound()) }
}

pub(super) fn minimize(programs: &[Program], meter: &mut Meter) -> Optimum {
    let mut tree = Tree {
        programs,
        simplices: programs.iter().map(|it| Simplex::new(&it.rows[..height(it)], &it.costs)).collect(),
        nodes: (0..programs.len()).map(|program| Node { program, branch: None }).collect(),
        open: (0..programs.len()).map(|node| (Reverse(None), node)).collect(),
        latest: Vec::new(),
        abandoned: Vec::new(),
        best: None,
    };
    let (mut nodes, mut stop) = (0, None);
    while let Some((Reverse(bound), node)) = tree.next(nodes) {
        nodes += 1;
        let fits = tree.nodes.len() * BYTES_PER_NODE < meter.budget.memory_limit / 4;
        if let Err(limit) = if fits { tree.expand(node, &bound, meter) } else { Err(Stop::Memory) } {
            tree.abandoned.extend(tree.open.drain().chain(tree.latest.drain(..)).map(|it| it.0.0).min());
            tree.abandoned.push(bound);
            stop = Some(limit);
            break;
        }
    }
    let least = tree.abandoned.into_iter().chain(tree.best.as_ref().map(|best| Some(best.0.clone()))).min();
    Optimum { is_infeasible: least.is_none(), bound: least.flatten(), best: tree.best, nodes, stop }
}

impl Tree<'_> {
    /// After so many nodes.
    fn next(&mut self, count: u64) -> Option<Open> {
        if self.best.is_some() || (count / FIRST_DIVE).checked_ilog2().is_none_or(|spell| spell % 2 == 1) {
            self.open.extend(self.latest.drain(..));
        }
        self.latest.pop().or_else(|| self.open.pop()).filter(|it| self.may_improve(&it.0.0))
    }

    fn may_improve(&self, bound: &Option<Int>) -> bool {
        self.best.as_ref().is_none_or(|best| bound.as_ref() < Some(&best.0))
    }

    fn expand(&mut self, node: usize, inherited: &Option<Int>, meter: &mut Meter) -> Result<(), Stop> {
        let index = self.nodes[node].program;
        let (program, simplex) = (&self.programs[index], &mut self.simplices[index]);
        let (mut bounds, mut at) = (program.bounds.clone(), node);
        while let Some((parent, column, range)) = &self.nodes[at].branch {
            (bounds[*column], at) = (bounds[*column].meet(range), *parent);
            meter.spend(1)?;
        }
        meter.spend(4 * program.size())?;
        if !program.propagate(&mut bounds) {
            return Ok(());
        } else if height(program) <= COLD_ROWS {
            simplex.reset();
        }
        let (bound, values, denominator) = match simplex.solve(&bounds, meter)? {
            Relaxed::Best { bound, values, denominator } => (bound, values, denominator),
            Relaxed::Infeasible => return Ok(()),
            Relaxed::Unknown => {
                self.abandoned.push(inherited.clone());
                return Ok(());
            }
        };
        let bound = Some(bound + &program.constant).max(inherited.clone());
        let (floors, remainders): (Vec<_>, Vec<_>) = values.iter().map(|it| it.div_mod(&denominator)).unzip();
        let breaks_a_row = program.rows[height(program)..]
            .iter()
            .any(|row| !row.range.scaled(&denominator).contains(&row.at(&values)));
        let clock = &bounds[CLOCK];
        let split = if breaks_a_row && clock.as_point().is_none() {
            let middle = |high: &Int| (high + clock.low.clone().unwrap_or_default()).div_floor(&Int::Small(2));
            let doubled = &floors[CLOCK] * 2 + 1;
            Some((CLOCK, clock.high.as_ref().map_or(doubled.clone(), |high| middle(high).min(doubled))))
        } else {
            self.round(program, &floors, &remainders);
            // A choice of one or none settles the most, and the other counts often follow from it.
            let nearness = |&column: &usize| {
                let is_binary = bounds[column].high == Some(Int::ONE);
                (!is_binary, column != CLOCK, (&remainders[column] * 2 - &denominator).abs())
            };
            let fractional = (0..floors.len()).filter(|&column| !remainders[column].is_zero());
            fractional.min_by_key(nearness).map(|column| (column, floors[column].clone()))
        };
        match split.filter(|split| split.1.bits() <= LATEST) {
            _ if !self.may_improve(&bound) => {}
            None => self.abandoned.push(bound),
            Some((column, last)) => {
                let mut sides =
                    [Interval { low: None, high: Some(last.clone()) }, Interval { low: Some(last + 1), high: None }];
                // The last is taken first: an early clock, but a high count.
                if column == CLOCK {
                    sides.reverse();
                }
                for range in sides {
                    self.latest.push((Reverse(bound.clone()), self.nodes.len()));
                    self.nodes.push(Node { program: index, branch: Some((node, column, range)) });
                }
            }
        }
        Ok(())
    }

    /// Looks for a whole solution beside a fractional one.
    fn round(&mut self, program: &Program, floors: &[Int], remainders: &[Int]) {
        let fractional: Vec<_> = (CLOCK + 1..floors.len()).filter(|&column| !remainders[column].is_zero()).collect();
        let is_few = fractional.len() <= FEW_FRACTIONS;
        for way in 0..if is_few { 1 << fractional.len() } else { 2 } {
            let mut values = floors.to_vec();
            for (place, &column) in fractional.iter().enumerate() {
                values[column] += Int::Small(if is_few { way >> place & 1 } else { way });
            }
            if let Some(clock) = best_clock(program, &mut values) {
                values[CLOCK] = clock;
                let cost = program.cost(&values);
                if self.may_improve(&Some(cost.clone())) {
                    self.best = Some((cost, values));
                }
            }
        }
    }
}

/// The cheapest clock with which every row holds for the other counts.
fn best_clock(program: &Program, values: &mut [Int]) -> Option<Int> {
    values[CLOCK] = Int::ZERO;
    let mut clock = program.bounds[CLOCK].clone();
    for row in &program.rows {
        let left = row.range.minus(&Interval::point(row.at(values)));
        match row.terms.first() {
            Some((CLOCK, factor)) => {
                clock = Some(clock.meet(&left.whole_quotients(factor))).filter(|it| !it.is_empty())?
            }
            _ => left.contains(&Int::ZERO).then_some(())?,
        }
    }
    if program.costs[CLOCK].is_negative() { clock.high.or(clock.low) } else { clock.low }
}
