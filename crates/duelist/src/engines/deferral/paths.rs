//! The cheapest path on which the bank never falls below 0: a shortest path with one resource, by Pareto labels.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::graph::{Edge, Move};
use super::targets::Target;
use crate::base::budget::{Meter, Stop};
use crate::base::graph::visit_components;

#[derive(Clone, Copy)]
struct Label {
    bank: u32,
    cost: i128,
    /// In the trail, with which of its node's edges led here. The first label has none.
    parent: Option<(u32, u32)>,
}

/// With its cost. `None` if no path ends.
pub(super) fn cheapest(
    edges: &[Vec<Edge>],
    targets: &[Target],
    meter: &mut Meter,
) -> Result<Option<(i128, Vec<Move>)>, Stop> {
    let mut order = Vec::new();
    let successors = |node: u32| edges[node as usize].iter().filter_map(|edge| edge.to);
    visit_components(edges.len() as u32, [0], successors, meter.budget, |nodes| {
        order.extend(nodes.iter().rev());
        Ok::<_, Stop>(())
    })?;
    let mut rank = vec![0; edges.len()];
    order.iter().enumerate().for_each(|(place, &node): (_, &u32)| rank[node as usize] = place);
    // More than every target could take is of no use.
    let fullest = targets.iter().filter_map(|target| target.outcomes.last()).map(|it| it.turns as u32).sum::<u32>();

    let (mut fronts, mut offers) = (vec![Vec::<(u32, i128)>::new(); edges.len()], vec![Vec::new(); edges.len()]);
    let (mut trail, mut best, mut offered) = (Vec::new(), None::<Label>, 1);
    offers[0].push(Label { bank: 0, cost: 0, parent: None });
    // Without a loop, each node is taken once, after all that lead to it.
    let mut due = BTreeSet::from([rank[0]]);
    while let Some(node) = due.pop_last().map(|place| order[place] as usize) {
        let fresh = std::mem::take(&mut offers[node]);
        meter.spend(fresh.len() * 2 + fronts[node].len())?;
        offered -= fresh.len();
        let old = fronts[node].drain(..).map(|(bank, cost)| (Label { bank, cost, parent: None }, false));
        let mut labels: Vec<_> = old.chain(fresh.into_iter().map(|label| (label, true))).collect();
        labels.sort_by_key(|(label, _)| (Reverse(label.bank), label.cost));
        labels.dedup_by(|later, kept| later.0.cost >= kept.0.cost);
        fronts[node] = labels.iter().map(|(label, _)| (label.bank, label.cost)).collect();
        labels.retain(|(_, is_fresh)| *is_fresh);
        meter.spend(labels.len() * edges[node].len())?;
        let first = trail.len() as u32;
        trail.extend(labels.iter().map(|(label, _)| (node as u32, label.parent)));
        for (index, Edge { to, cost, step }) in (0..).zip(&edges[node]) {
            let followed = (first..).zip(&labels).filter_map(|(parent, (label, _))| {
                let bank = match *step {
                    Move::Bank => fullest.min(label.bank + 1),
                    Move::Reveal { target, outcome } => {
                        label.bank.checked_sub(targets[target].outcomes[outcome].turns as u32)?
                    }
                    Move::Rules | Move::Play(_) => label.bank,
                };
                Some(Label { bank, cost: label.cost + i128::from(*cost), parent: Some((parent, index)) })
            });
            match to.map(|to| to as usize) {
                None => best = best.into_iter().chain(followed).min_by_key(|label| (label.cost, label.bank)),
                Some(to) => {
                    offered -= offers[to].len();
                    offers[to].extend(followed);
                    offered += offers[to].len();
                    due.extend((!offers[to].is_empty()).then_some(rank[to]));
                }
            }
        }
        if (trail.len() + offered) * 2 * size_of::<Label>() > meter.budget.memory_limit / 2 || trail.len() >> 31 > 0 {
            return Err(Stop::Memory);
        }
    }
    Ok(best.map(|best| {
        let steps = std::iter::successors(best.parent, |&(parent, _)| trail[parent as usize].1);
        let mut moves: Vec<_> =
            steps.map(|(parent, edge)| edges[trail[parent as usize].0 as usize][edge as usize].step).collect();
        moves.reverse();
        (best.cost, moves)
    }))
}
