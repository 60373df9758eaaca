//! A search that prunes nothing: every reachable state, breadth first, up to a cap.

pub(super) mod counters;
mod moves;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::model::Rules;
use crate::model::code::Fault;
use counters::Counter;
pub(crate) use moves::{Next, Referee, Worth};

/// States with a larger value are left unexplored, well before numbers stop being exact.
pub(crate) const LARGEST_EXPLORED: i128 = 10i128.pow(24);

/// Which states are one node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Merge {
    Equal,
    /// Also those that differ only in what `turns` or another pure counter has added up.
    Counters,
}

/// What is known of a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    /// The best of the plays seen. The truth is no worse.
    pub(crate) best: Worth,
    /// Every play was seen, and none goes wrong.
    pub(crate) is_exact: bool,
}

pub(crate) struct Graph {
    /// The first state met of each node, nearest first.
    pub(crate) states: Vec<Vec<i128>>,
    verdicts: Vec<Verdict>,
    counters: Vec<Counter>,
    nodes: FxHashMap<Vec<i128>, usize>,
}

/// A node that a move leads to, and how much more the state reached scores than that node's own.
type Edge = (usize, RBig);

impl Verdict {
    /// Whether the truth may be as good as this.
    pub(crate) fn allows(&self, claim: &Worth) -> bool {
        !self.is_exact || self.best <= *claim
    }
}

impl Graph {
    /// From the start of the fight, with the verdict on the whole fight.
    pub(crate) fn of(rules: &Rules, merge: Merge, cap: usize) -> (Graph, Verdict) {
        let start = Referee::new(rules).start();
        let roots = if let Ok(Next::Choice(state)) = &start { vec![state.clone()] } else { Vec::new() };
        let graph = Graph::explore(rules, merge, cap, &roots, Referee::moves);
        let verdict = match start {
            Ok(Next::Choice(_)) => graph.verdicts[0].clone(),
            Ok(Next::End(_, best)) => Verdict { best, is_exact: true },
            Err(_) => Verdict { best: Worth::Nothing, is_exact: false },
        };
        (graph, verdict)
    }

    /// From any states, by any moves. A state may carry cells of the caller's own after the variables.
    pub(crate) fn explore<'r>(
        rules: &'r Rules,
        merge: Merge,
        cap: usize,
        roots: &[Vec<i128>],
        moves: impl Fn(&mut Referee<'r>, &[i128]) -> Vec<Result<Next, Fault>>,
    ) -> Graph {
        let counters = if merge == Merge::Counters { counters::counters(rules) } else { Vec::new() };
        let mut graph = Graph { states: Vec::new(), verdicts: Vec::new(), counters, nodes: FxHashMap::default() };
        roots.iter().for_each(|root| _ = graph.enter(root.clone()));
        let (mut referee, mut edges, mut ends, mut is_open) = (Referee::new(rules), Vec::new(), Vec::new(), Vec::new());
        while let Some(state) = graph.states.get(edges.len()) {
            let mut is_cut = edges.len() >= cap || state.iter().any(|cell| cell.abs() > LARGEST_EXPLORED);
            let (mut out, mut best) = (Vec::new(), Worth::Nothing);
            for next in if is_cut { Vec::new() } else { moves(&mut referee, state) } {
                match next {
                    Ok(Next::Choice(state)) => out.push(graph.enter(state)),
                    Ok(Next::End(_, worth)) => best = best.min(worth),
                    Err(_) => is_cut = true,
                }
            }
            edges.push(out);
            ends.push(best);
            is_open.push(is_cut);
        }
        let mut worths = best_plays(&edges, ends);
        if rules.rewards_endless_play() {
            // Any loop that takes turns will do, whether or not an end can follow it.
            let loops = best_plays(&edges, vec![Worth::Score(RBig::ZERO); edges.len()]);
            for (worth, _) in worths.iter_mut().zip(loops).filter(|(_, looping)| *looping == Worth::Unbounded) {
                *worth = Worth::Unbounded;
            }
        }
        spread_back(&edges, &mut is_open);
        graph.verdicts = worths.into_iter().zip(is_open).map(|(best, is)| Verdict { best, is_exact: !is }).collect();
        graph
    }

    pub(crate) fn verdict(&self, state: &[i128]) -> Option<Verdict> {
        let &node = self.nodes.get(&self.key(state))?;
        let Verdict { best, is_exact } = &self.verdicts[node];
        Some(Verdict { best: best.plus(&self.surplus(state, node)), is_exact: *is_exact })
    }

    fn key(&self, state: &[i128]) -> Vec<i128> {
        let mut key = state.to_vec();
        self.counters.iter().for_each(|counter| key[counter.slot] = counter.class(state[counter.slot]));
        key
    }

    fn surplus(&self, state: &[i128], node: usize) -> RBig {
        let differences = self.counters.iter().map(|it| (it, state[it.slot] - self.states[node][it.slot]));
        let differences = differences.filter(|(counter, difference)| *difference != 0 && !counter.weight.is_zero());
        differences.fold(RBig::ZERO, |sum, (counter, difference)| sum + &counter.weight * RBig::from(difference))
    }

    fn enter(&mut self, state: Vec<i128>) -> Edge {
        let node = *self.nodes.entry(self.key(&state)).or_insert(self.states.len());
        if node < self.states.len() {
            return (node, self.surplus(&state, node));
        }
        self.states.push(state);
        (node, RBig::ZERO)
    }
}

/// Bellman and Ford's method. A loop among the best moves found so far gains each time round.
fn best_plays(edges: &[Vec<Edge>], mut worths: Vec<Worth>) -> Vec<Worth> {
    let mut best_moves = vec![None; edges.len()];
    let (mut changed_in, mut round) = (vec![0; edges.len()], 0);
    while changed_in.contains(&round) {
        round += 1;
        for (node, out) in edges.iter().enumerate().rev() {
            for (target, surplus) in out {
                if changed_in[*target] + 1 < round {
                    continue;
                }
                let worth = worths[*target].plus(surplus);
                if worth < worths[node] {
                    best_moves[node] = (worth != Worth::Unbounded).then_some(*target);
                    (worths[node], changed_in[node]) = (worth, round);
                }
            }
        }
        let mut walked_from = vec![None; edges.len()];
        for first in 0..edges.len() {
            let mut at = Some(first);
            while let Some(node) = at.filter(|&node| walked_from[node].is_none()) {
                (walked_from[node], at) = (Some(first), best_moves[node]);
            }
            if let Some(node) = at.filter(|&node| walked_from[node] == Some(first)) {
                (worths[node], best_moves[node], changed_in[node]) = (Worth::Unbounded, None, round);
            }
        }
    }
    worths
}

/// Marks every node that can reach a marked one.
fn spread_back(edges: &[Vec<Edge>], is_marked: &mut [bool]) {
    let mut is_spreading = true;
    while std::mem::take(&mut is_spreading) {
        for (node, out) in edges.iter().enumerate().rev() {
            if !is_marked[node] && out.iter().any(|(target, _)| is_marked[*target]) {
                (is_marked[node], is_spreading) = (true, true);
            }
        }
    }
}
