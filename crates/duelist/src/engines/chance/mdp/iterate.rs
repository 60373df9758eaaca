//! Policy iteration on one component with real cycles.
//!
//! It starts from a policy that surely leaves the component, and changes a choice only for a strictly better one.
//! A policy that then fails to leave has a cycle that gains, so the value is unbounded.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Add, Div, Mul};

use dashu_ratio::RBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::question::NoValue;
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;

/// A generous figure for one entry of a row under elimination.
const BYTES_PER_ENTRY: usize = 200;

/// One choice: its gain and its chance to leave the component, and its edges inside.
pub(super) struct Way<T> {
    pub(super) gain: T,
    pub(super) exit: T,
    pub(super) edges: Vec<(usize, T)>,
}

pub(super) struct Circuit<T> {
    pub(super) nodes: Vec<Vec<Way<T>>>,
}

pub(super) trait Field:
    Clone + Default + PartialOrd + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl Field for f64 {}
impl Field for RBig {}

impl<T: Field> Way<T> {
    pub(super) fn worth(&self, values: &[T]) -> T {
        self.edges.iter().fold(self.gain.clone(), |sum, (to, chance)| sum + chance.clone() * values[*to].clone())
    }
}

impl<T> Circuit<T> {
    pub(super) fn map<U>(&self, convert: impl Fn(&T) -> U) -> Circuit<U> {
        let way = |way: &Way<T>| {
            let edges = way.edges.iter().map(|(to, chance)| (*to, convert(chance))).collect();
            Way { gain: convert(&way.gain), exit: convert(&way.exit), edges }
        };
        Circuit { nodes: self.nodes.iter().map(|ways| ways.iter().map(way).collect()).collect() }
    }
}

impl<T: Field> Circuit<T> {
    /// Whether the policy surely leaves. With `may_mend`, nodes from which it would not are given choices that do.
    pub(super) fn leaves(&self, policy: &mut [usize], may_mend: bool) -> bool {
        let mut is_leaving = vec![false; policy.len()];
        for is_free in [false, true].into_iter().filter(|&is_free| may_mend || !is_free) {
            let (mut into, mut ready) = (vec![Vec::new(); policy.len()], Vec::new());
            for (node, ways) in self.nodes.iter().enumerate().filter(|(node, _)| !is_leaving[*node]) {
                for (position, way) in
                    ways.iter().enumerate().filter(|(position, _)| is_free || *position == policy[node])
                {
                    way.edges.iter().for_each(|edge| into[edge.0].push((node, position)));
                    if way.exit > T::default() || way.edges.iter().any(|edge| is_leaving[edge.0]) {
                        ready.push((node, position));
                    }
                }
            }
            // Breadth first, so that the way out is short and its chance does not underflow.
            let mut next = 0;
            while let Some(&(node, position)) = ready.get(next) {
                next += 1;
                if !std::mem::replace(&mut is_leaving[node], true) {
                    policy[node] = position;
                    ready.append(&mut into[node]);
                }
            }
        }
        !is_leaving.contains(&false)
    }

    /// The values of a policy that leaves, with `gain` in place of each node's own. Nodes are eliminated cheapest
    /// first, with no subtraction. `None` if that takes more than `most_work`.
    pub(super) fn evaluate(
        &self,
        policy: &[usize],
        gain: impl Fn(&Way<T>) -> T,
        mut most_work: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<T>>, Stop> {
        let ways = || self.nodes.iter().zip(policy).map(|(ways, &position)| &ways[position]);
        let (mut gains, mut exits): (Vec<_>, Vec<_>) = ways().map(|way| (gain(way), way.exit.clone())).unzip();
        let mut rows = vec![FxHashMap::default(); policy.len()];
        let mut sources = vec![FxHashSet::default(); policy.len()];
        let mut room = budget.memory_limit / BYTES_PER_ENTRY;
        // A loop on a node is left out: it is what the other chances lack of 1.
        let mut add =
            |rows: &mut [FxHashMap<usize, T>], sources: &mut [FxHashSet<usize>], from: usize, to: usize, chance: T| {
                if from != to {
                    let entry = rows[from].entry(to).or_default();
                    *entry = std::mem::take(entry) + chance;
                    room = room.checked_sub(sources[to].insert(from).into()).ok_or(Stop::Memory)?;
                }
                Ok(())
            };
        for (from, way) in ways().enumerate() {
            way.edges.iter().try_for_each(|(to, chance)| add(&mut rows, &mut sources, from, *to, chance.clone()))?;
        }
        let mut queue: BinaryHeap<_> =
            (0..policy.len()).map(|node| Reverse((rows[node].len() * sources[node].len(), node))).collect();
        let mut eliminated = Vec::new();
        while let Some(Reverse((queued_cost, node))) = queue.pop() {
            let cost = rows[node].len() * sources[node].len();
            if cost > queued_cost {
                queue.push(Reverse((cost, node)));
                continue;
            }
            let Some(work_left) = most_work.checked_sub(cost) else { return Ok(None) };
            most_work = work_left;
            let row = std::mem::take(&mut rows[node]);
            let away = row.values().cloned().fold(exits[node].clone(), T::add);
            let row: Vec<_> = row.into_iter().map(|(to, chance)| (to, chance / away.clone())).collect();
            let (gain, exit) = (gains[node].clone() / away.clone(), exits[node].clone() / away);
            row.iter().for_each(|(to, _)| _ = sources[*to].remove(&node));
            for from in std::mem::take(&mut sources[node]) {
                budget.check()?;
                let share = rows[from].remove(&node).unwrap_or_default();
                gains[from] = gains[from].clone() + share.clone() * gain.clone();
                exits[from] = exits[from].clone() + share.clone() * exit.clone();
                row.iter().try_for_each(|(to, chance)| {
                    add(&mut rows, &mut sources, from, *to, share.clone() * chance.clone())
                })?;
            }
            eliminated.push((node, Way { gain, exit, edges: row }));
        }
        let mut values = vec![T::default(); policy.len()];
        for (node, way) in eliminated.into_iter().rev() {
            budget.check()?;
            values[node] = way.worth(&values);
        }
        Ok(Some(values))
    }
}

pub(super) fn exactly(circuit: &Circuit<RBig>, policy: &mut [usize], budget: &Budget) -> Result<Vec<RBig>, NoValue> {
    circuit.leaves(policy, true);
    loop {
        let values = circuit.evaluate(policy, |way| way.gain.clone(), usize::MAX, budget)?.ok_or(Stop::Work)?;
        let mut is_best = true;
        for ((ways, pick), value) in circuit.nodes.iter().zip(policy.iter_mut()).zip(&values) {
            budget.check()?;
            let others = ways.iter().enumerate().filter(|(position, _)| position != pick);
            let best = others.map(|(position, way)| (way.worth(&values), position)).max();
            if let Some((_, position)) = best.filter(|best| best.0 > *value) {
                (*pick, is_best) = (position, false);
            }
        }
        if is_best {
            return if has_fair_gamble(circuit, &values, budget)? { Err(NoValue::Unbounded) } else { Ok(values) };
        } else if !circuit.leaves(policy, false) {
            return Err(NoValue::Unbounded);
        }
    }
}

/// Whether play can stay for ever among best choices, one of which has outcomes of different worth. The total is then
/// a fair random walk, which passes every height with probability 1, and the player can leave when it has.
fn has_fair_gamble(circuit: &Circuit<RBig>, values: &[RBig], budget: &Budget) -> Result<bool, Stop> {
    let staying = |node: usize| circuit.nodes[node].iter().filter(|way| way.exit.is_zero());
    if !(0..values.len()).flat_map(staying).any(|way| way.gain > RBig::ZERO) {
        return Ok(false);
    }
    let best = |node: usize| staying(node).filter(|way| way.worth(values) == values[node]).collect();
    let mut kept: Vec<Vec<_>> = (0..values.len()).map(best).collect();
    let (nodes, mut class) = (values.len() as u32, vec![0; values.len()]);
    loop {
        budget.check()?;
        let successors = |node: u32| kept[node as usize].iter().flat_map(|way| &way.edges).map(|edge| edge.0 as u32);
        visit_components(nodes, 0..nodes, successors, budget, |members| {
            members.iter().for_each(|&member| class[member as usize] = members[0]);
            Ok::<_, Stop>(())
        })?;
        let before: usize = kept.iter().map(Vec::len).sum();
        for (ways, own) in kept.iter_mut().zip(&class) {
            ways.retain(|way| way.edges.iter().all(|edge| class[edge.0] == *own));
        }
        if kept.iter().map(Vec::len).sum::<usize>() == before {
            let varies = |way: &&Way<RBig>| way.edges.iter().any(|edge| values[edge.0] != values[way.edges[0].0]);
            return Ok(kept.iter().flatten().any(varies));
        }
    }
}
