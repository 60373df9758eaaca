//! A look ahead from any state, which keeps a few states of each depth.
//!
//! Half of them are those with the best bounds. Those tend to spend everything and die, so the other half are those
//! that are well off in all variables together.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::heuristic::Heuristic;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::search::Search;
use crate::model::Ending;
use crate::model::machine::{Machine, Moved, Program};

/// How many moves it looks ahead.
pub(super) const HORIZON: usize = 320;

/// The steps that all looks of one beam may take: under a second.
const WORK: u64 = 400_000_000;

/// The most cells in the children of one depth.
const MOST_CELLS: usize = 1 << 17;

pub(super) struct Beam<'s> {
    pub(super) search: &'s Search<'s>,
    pub(super) budget: &'s Budget,
    pub(super) heuristic: Heuristic,
    machine: Machine<'s, i128>,
    width: usize,
    work_per_move: u64,
    work_left: u64,
}

#[derive(Default)]
pub(super) struct Outlook {
    /// The best ways to reach the horizon, the best first.
    pub(super) paths: Vec<Vec<usize>>,
    /// The best way to end the fight before it, with its value.
    pub(super) ending: Option<(Vec<usize>, RBig)>,
}

#[derive(Clone, Copy)]
struct Link {
    parent: usize,
    action: usize,
}

impl<'s> Beam<'s> {
    /// `None` if the fight has too many actions and variables for even one state's children.
    pub(super) fn new(
        search: &'s Search,
        program: &'s Program<i128>,
        budget: &'s Budget,
        width: usize,
    ) -> Option<Self> {
        let rules = search.rules;
        let width = width.min(MOST_CELLS / rules.actions.len().max(1) / rules.variables.len());
        (width > 0).then(|| Beam {
            search,
            budget,
            heuristic: Heuristic::new(rules, &search.variable_facts, &search.first_choice),
            machine: Machine::new(rules, program),
            width,
            work_per_move: program.longest_move.saturating_add(8 * rules.variables.len() as u64),
            work_left: WORK,
        })
    }

    /// It has no paths if every line ends before the horizon, or the work runs out.
    pub(super) fn look(&mut self, start: &[i128]) -> Outlook {
        let (rules, size) = (self.search.rules, start.len());
        let (mut outlook, mut states, mut layers) = (Outlook::default(), start.to_vec(), Vec::new());
        while layers.len() < HORIZON && !states.is_empty() {
            let (mut children, mut links) = (Vec::new(), Vec::new());
            for (parent, state) in states.chunks(size).enumerate() {
                let mut note = |value: Option<RBig>, action: Option<usize>| {
                    let beats = |value: &RBig| {
                        outlook.ending.as_ref().is_none_or(|it| rules.goal.objective.is_better(value, &it.1))
                    };
                    if let Some(value) = value.filter(beats) {
                        outlook.ending = Some((path(&layers, parent).into_iter().chain(action).collect(), value));
                    }
                };
                self.machine.stand_at(state);
                let mut is_stuck = true;
                for action in 0..rules.actions.len() {
                    if !self.spend(self.work_per_move) {
                        return outlook;
                    }
                    let moved = self.machine.play(action);
                    is_stuck &= moved == Ok(Moved::Unusable);
                    match moved {
                        Ok(Moved::On) => {
                            children.extend_from_slice(self.machine.next());
                            links.push(Link { parent, action });
                        }
                        Ok(Moved::Ended(ending)) if rules.qualifies(ending) => {
                            note(self.machine.goal().ok().map(fraction), Some(action));
                        }
                        _ => {}
                    }
                }
                if is_stuck && rules.qualifies(Ending::Stuck) {
                    note(self.value(state), None);
                }
            }
            let children: Vec<_> = children.chunks(size).collect();
            let kept = self.select(&children);
            states = kept.iter().flat_map(|&child| children[child]).copied().collect();
            layers.push(kept.iter().map(|&child| links[child]).collect());
        }
        outlook.paths = (0..(states.len() / size).min(2)).map(|last| path(&layers, last)).collect();
        outlook
    }

    /// The states along a path that does not end the fight, both ends included.
    pub(super) fn walk(&mut self, start: &[i128], path: &[usize]) -> Vec<Vec<i128>> {
        self.machine.stand_at(start);
        let later = path.iter().map_while(|&action| {
            (self.machine.play(action) == Ok(Moved::On)).then(|| {
                self.machine.advance();
                self.machine.here().to_vec()
            })
        });
        [start.to_vec()].into_iter().chain(later).collect()
    }

    /// The goal's value, were the fight to end here.
    pub(super) fn value(&mut self, state: &[i128]) -> Option<RBig> {
        self.machine.stand_at(state);
        self.machine.goal_here().ok().map(fraction)
    }

    /// Whether there is work and time left after this much.
    pub(super) fn spend(&mut self, work: u64) -> bool {
        let before = self.work_left;
        self.work_left = before.saturating_sub(work);
        if before >> 17 != self.work_left >> 17 && self.budget.check().is_err() {
            self.work_left = 0;
        }
        self.work_left > 0
    }

    /// The children to keep, the most promising first.
    fn select(&mut self, children: &[&[i128]]) -> Vec<usize> {
        let (heuristic, size) = (&self.heuristic, self.heuristic.directions.len());
        let mut poverty = vec![0.0; children.len()];
        for slot in 0..size {
            let lacks = || children.iter().map(|child| heuristic.lack(child, slot));
            let (least, most) = (lacks().min().unwrap_or(0), lacks().max().unwrap_or(0));
            for (sum, lack) in poverty.iter_mut().zip(lacks()).filter(|_| least < most) {
                *sum += lack.abs_diff(least) as f64 / most.abs_diff(least) as f64;
            }
        }
        let ranks: Vec<_> =
            children.iter().map(|child| (self.search.bound(child), heuristic.distance(child))).collect();
        let mut thrifty: Vec<_> = (0..children.len()).filter(|&child| ranks[child].0 < i128::MAX).collect();
        thrifty.sort_by(|&a, &b| poverty[a].total_cmp(&poverty[b]));
        let mut bold = thrifty.clone();
        bold.sort_by_key(|&child| ranks[child]);
        let (mut kept, mut is_seen, mut compared) = (Vec::new(), vec![false; children.len()], 0);
        let mut fronts: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        let mut queues = [bold.into_iter(), thrifty.into_iter()];
        while kept.len() < self.width {
            let Some(child) = queues[kept.len() % 2].find(|&child| !is_seen[child]) else { break };
            is_seen[child] = true;
            let front = fronts.entry(heuristic.key(children[child])).or_default();
            compared += front.len();
            if !front.iter().any(|&other| heuristic.is_no_worse(children[other], children[child])) {
                front.push(child);
                kept.push(child);
            }
        }
        self.spend((compared * size) as u64);
        kept
    }
}

fn path(layers: &[Vec<Link>], mut node: usize) -> Vec<usize> {
    let mut actions = Vec::new();
    for layer in layers.iter().rev() {
        actions.push(layer[node].action);
        node = layer[node].parent;
    }
    actions.reverse();
    actions
}

fn fraction([numerator, denominator]: [Int; 2]) -> RBig {
    RBig::from_parts_signed(numerator.to_big(), denominator.to_big())
}
