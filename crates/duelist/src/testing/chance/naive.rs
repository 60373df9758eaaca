//! The best play of a whole graph, by plain policy iteration in fractions.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::graph::{Edge, Graph, Move, Target};
use crate::model::Rules;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Truth {
    Value(RBig),
    Unwinnable,
    Unbounded,
}

/// Some of the moves of each node.
type Moves<'g> = Vec<Vec<&'g Move>>;

fn successors(steps: &Move) -> impl Iterator<Item = usize> {
    steps.keys().filter_map(|step| if let Target::Node(node) = step.to { Some(node) } else { None })
}

/// The nodes that `from` may lead to, itself included, each after those that it leads to but for cycles.
fn reached(moves: &Moves, from: usize) -> Vec<usize> {
    fn visit(moves: &Moves, node: usize, is_seen: &mut [bool], order: &mut Vec<usize>) {
        if !std::mem::replace(&mut is_seen[node], true) {
            moves[node].iter().flat_map(|it| successors(it)).for_each(|next| visit(moves, next, is_seen, order));
            order.push(node);
        }
    }
    let mut order = Vec::new();
    visit(moves, from, &mut vec![false; moves.len()], &mut order);
    order
}

/// Drops the moves that `keeps` rejects in view of the others, until it rejects none.
fn narrowed<'g, V>(
    mut moves: Moves<'g>,
    view: impl Fn(&Moves<'g>) -> V,
    keeps: impl Fn(&V, usize, &Edge) -> bool,
) -> Moves<'g> {
    loop {
        let (view, count) = (view(&moves), moves.iter().flatten().count());
        for (node, own) in moves.iter_mut().enumerate() {
            own.retain(|steps| steps.keys().all(|step| keeps(&view, node, step)));
        }
        if moves.iter().flatten().count() == count {
            return moves;
        }
    }
}

/// For each node that can reach such an end, a move that may bring it nearer.
fn ways_to<'g>(moves: &Moves<'g>, is_end: impl Fn(Target) -> bool) -> Vec<Option<&'g Move>> {
    let (mut ways, mut has_grown) = (vec![None; moves.len()], true);
    while std::mem::take(&mut has_grown) {
        for node in (0..moves.len()).rev() {
            let nears =
                |it: &&Move| it.keys().any(|step| is_end(step.to)) || successors(it).any(|to| ways[to].is_some());
            if ways[node].is_none() {
                ways[node] = moves[node].iter().copied().find(nears);
                has_grown |= ways[node].is_some();
            }
        }
    }
    ways
}

/// The moves that can be played again and again for ever.
fn repeatable(moves: Moves) -> Moves {
    let view = |moves: &Moves| (0..moves.len()).map(|node| reached(moves, node)).collect::<Vec<_>>();
    let inner =
        narrowed(moves, |moves| moves.clone(), |all, _, it| matches!(it.to, Target::Node(to) if !all[to].is_empty()));
    narrowed(inner, view, |reach, node, step| matches!(step.to, Target::Node(to) if reach[to].contains(&node)))
}

/// The expected total cost from each node in `order`, by Gaussian elimination, and whether play surely ends.
/// Where it goes round for ever, the total is taken as 0.
fn evaluate(policy: &[Option<&Move>], order: &[usize], cost: &impl Fn(&Edge) -> RBig) -> (Vec<RBig>, bool) {
    let mut rank = vec![0; policy.len()];
    order.iter().enumerate().for_each(|(position, &node)| rank[node] = position);
    let (mut rows, mut ends) = (Vec::<(RBig, BTreeMap<usize, RBig>)>::new(), true);
    for (position, &node) in order.iter().enumerate() {
        let (mut constant, mut row) = (RBig::ZERO, BTreeMap::<usize, RBig>::new());
        for (step, chance) in policy[node].into_iter().flatten() {
            constant += chance * cost(step);
            if let Target::Node(to) = step.to {
                *row.entry(rank[to]).or_default() += chance;
            }
        }
        while let Some((earlier, share)) =
            row.first_entry().filter(|it| *it.key() < position).map(|it| it.remove_entry())
        {
            constant += &share * &rows[earlier].0;
            rows[earlier].1.iter().for_each(|(&to, chance)| *row.entry(to).or_default() += &share * chance);
        }
        let away = RBig::ONE - row.remove(&position).unwrap_or_default();
        ends &= !away.is_zero();
        let scale = if away.is_zero() { RBig::ZERO } else { RBig::ONE / away };
        rows.push((constant * &scale, row.into_iter().map(|(to, chance)| (to, chance * &scale)).collect()));
    }
    let mut values = vec![RBig::ZERO; policy.len()];
    for (&node, (constant, row)) in order.iter().zip(rows).rev() {
        values[node] = row.iter().fold(constant, |sum, (&to, chance)| sum + chance * &values[order[to]]);
    }
    (values, ends)
}

fn worth(step: &Edge, cost: RBig, values: &[RBig]) -> RBig {
    if let Target::Node(to) = step.to { cost + &values[to] } else { cost }
}

fn mean_worth(steps: &Move, cost: &impl Fn(&Edge) -> RBig, values: &[RBig]) -> RBig {
    steps.iter().fold(RBig::ZERO, |sum, (step, chance)| sum + chance * worth(step, cost(step), values))
}

/// The least expected costs. With `must_end`, `None` if a policy that never ends improves on one that does.
fn least_costs(moves: &Moves, cost: impl Fn(&Edge) -> RBig, must_end: bool) -> Option<Vec<RBig>> {
    let (order, mut policy) = (reached(moves, 0), ways_to(moves, |to| to == Target::Qualifies));
    loop {
        let (values, ends) = evaluate(&policy, &order, &cost);
        if must_end && !ends {
            return None;
        }
        let mut is_best = true;
        for &node in &order {
            let best = moves[node].iter().map(|&steps| (mean_worth(steps, &cost, &values), steps)).min();
            if let Some((_, steps)) = best.filter(|best| best.0 < values[node]) {
                (policy[node], is_best) = (Some(steps), false);
            }
        }
        if is_best {
            return Some(values);
        }
    }
}

impl Graph {
    fn moves(&self) -> Moves<'_> {
        self.nodes.iter().map(|moves| moves.iter().collect()).collect()
    }

    /// The best chance to come to one of these ends.
    pub(super) fn best_chance(&self, ends: &[Target]) -> RBig {
        let cost = |step: &Edge| -RBig::from(u8::from(ends.contains(&step.to)));
        -least_costs(&self.moves(), cost, false).unwrap().swap_remove(0)
    }

    /// Of a whole graph.
    pub(super) fn truth(&self, rules: &Rules) -> Truth {
        if rules.goal.is_chance {
            return Truth::Value(self.best_chance(&[Target::Qualifies]));
        }
        let takes_time = |steps: &&Move| steps.keys().any(|step| step.turns > 0);
        if rules.rewards_endless_play() && repeatable(self.moves()).iter().flatten().any(takes_time) {
            return Truth::Unbounded;
        }
        let view = |moves: &_| ways_to(moves, |to| to == Target::Qualifies);
        let sure = narrowed(self.moves(), view, |ways, _, step| match step.to {
            Target::Node(to) => ways[to].is_some(),
            end => end == Target::Qualifies,
        });
        if sure[0].is_empty() {
            return Truth::Unwinnable;
        }
        let cost = |step: &Edge| step.cost.clone();
        let Some(values) = least_costs(&sure, cost, true) else { return Truth::Unbounded };
        // A fair gamble that can be repeated is sure to be ahead some day, by as much as one likes.
        let mut fair = vec![Vec::new(); sure.len()];
        for node in reached(&sure, 0) {
            fair[node].extend(sure[node].iter().filter(|steps| mean_worth(steps, &cost, &values) == values[node]));
        }
        for (moves, value) in repeatable(fair).iter().zip(&values) {
            if moves.iter().flat_map(|steps| steps.keys()).any(|step| worth(step, cost(step), &values) != *value) {
                return Truth::Unbounded;
            }
        }
        Truth::Value(rules.goal.objective.cost(values[0].clone()))
    }

    pub(super) fn has_cycle(&self) -> bool {
        let (moves, mut is_done) = (self.moves(), vec![false; self.nodes.len()]);
        reached(&moves, 0).into_iter().any(|node| {
            is_done[node] = true;
            moves[node].iter().flat_map(|steps| successors(steps)).any(|to| !is_done[to])
        })
    }

    /// Whether the fight may end from every node.
    pub(super) fn can_always_end(&self) -> bool {
        ways_to(&self.moves(), |to| !matches!(to, Target::Node(_))).iter().all(Option::is_some)
    }

    /// With one move a node: for each count of turns below `length`, the chances to end there and qualify, or not.
    pub(super) fn course(&self, length: usize) -> Vec<[f64; 2]> {
        let (mut ends, mut masses) = (vec![[0.0; 2]; length + 1], vec![vec![0.0; self.nodes.len()]; length + 1]);
        masses[0][0] = 1.0;
        for turn in 0..length {
            // Free actions may go round within a turn.
            for _ in 0..100_000 {
                let present = std::mem::replace(&mut masses[turn], vec![0.0; self.nodes.len()]);
                for (moves, mass) in self.nodes.iter().zip(present).filter(|(_, mass)| *mass > 0.0) {
                    for (step, chance) in &moves[0] {
                        let then = turn + step.turns;
                        *match step.to {
                            Target::Node(to) => &mut masses[then][to],
                            end => &mut ends[then][usize::from(end != Target::Qualifies)],
                        } += mass * chance.to_f64().value();
                    }
                }
                if masses[turn].iter().sum::<f64>() < 1e-14 {
                    break;
                }
            }
        }
        ends.truncate(length);
        ends
    }
}
