//! Plays of the form `prefix (cycle)*rounds tail`, and what they really reach in the graph.

use super::graph::{Graph, Node, START};
use crate::base::integer::Int;
use crate::model::Rules;
use crate::plan::{Plan, Step};

/// A cycle that changes its ways more often than this is not followed.
const MOST_JUMPS: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    pub(super) prefix: Vec<usize>,
    pub(super) cycle: Vec<usize>,
    pub(super) rounds: i128,
    pub(super) tail: Vec<usize>,
    pub(super) score: Int,
}

struct Walker<'g> {
    graph: &'g Graph,
    node: Node,
    progress: i128,
    score: Int,
    /// With this much more progress, the moves since it was last reset would have gone the same way.
    room: i128,
}

enum Walk {
    Goes,
    /// After this many of the actions.
    Ends(usize),
}

pub(super) fn folded(rules: &Rules, actions: &[usize]) -> Plan {
    Plan::folded(rules.actions.iter().map(|action| action.name.clone()).collect(), actions)
}

impl Walker<'_> {
    fn takes_exit(&mut self, action: Option<usize>) -> bool {
        let mut exits = self.graph.exits_of(self.node).iter();
        let exit = exits.find(|exit| exit.action == action && exit.stretch.contains(self.progress));
        exit.map(|exit| self.score += exit.cost.into()).is_some()
    }

    /// `None` if the actions cannot be played, or lose.
    fn walk(&mut self, actions: &[usize]) -> Option<Walk> {
        for (played, &action) in actions.iter().enumerate() {
            if self.takes_exit(None) {
                return Some(Walk::Ends(played));
            } else if self.takes_exit(Some(action)) {
                return Some(Walk::Ends(played + 1));
            }
            let mut edges = self.graph.edges[self.graph.leaving(self.node)].iter();
            let edge = edges.find(|edge| edge.action == action && edge.stretch.contains(self.progress))?;
            self.room = self.room.min(edge.stretch.high - self.progress);
            (self.node, self.progress) = (edge.to, self.progress + i128::from(edge.progress));
            self.score += Int::Small(edge.cost);
        }
        Some(Walk::Goes)
    }
}

impl Route {
    /// The route as far as the fight lasts, with its true score, if it comes to a qualifying end.
    pub(super) fn followed(mut self, graph: &Graph) -> Option<Route> {
        let mut walker = Walker { graph, node: START, progress: 0, score: Int::ZERO, room: 0 };
        if let Walk::Ends(played) = walker.walk(&self.prefix)? {
            self.prefix.truncate(played);
            return Some(Route { prefix: self.prefix, score: walker.score, ..Route::default() });
        }
        let (mut rounds, mut jumps) = (0, 0..MOST_JUMPS);
        while rounds < self.rounds {
            jumps.next()?;
            let (node, progress, score) = (walker.node, walker.progress, walker.score.clone());
            walker.room = i128::MAX;
            if let Walk::Ends(played) = walker.walk(&self.cycle)? {
                return Some(Route { rounds, tail: self.cycle[..played].to_vec(), score: walker.score, ..self });
            }
            let gain = walker.progress - progress;
            let more = if walker.node == node && gain > 0 { walker.room / gain } else { 0 };
            let more = more.min(self.rounds - rounds - 1);
            walker.progress += more * gain;
            walker.score += (&walker.score - score) * Int::from(more);
            rounds += 1 + more;
        }
        match walker.walk(&self.tail)? {
            Walk::Ends(played) => self.tail.truncate(played),
            Walk::Goes => walker.takes_exit(None).then_some(())?,
        }
        Some(Route { score: walker.score, ..self })
    }

    pub(super) fn plan(&self, rules: &Rules) -> Plan {
        let mut plan = folded(rules, &self.prefix);
        plan.push(Step::group(folded(rules, &self.cycle).steps, self.rounds.unsigned_abs()));
        folded(rules, &self.tail).steps.into_iter().for_each(|step| plan.push(step));
        plan
    }
}
