//! A way through the graph, with rounds of cycles put in where it passes them.

use super::cycles::Cycles;
use super::graph::Graph;
use crate::base::integer::Int;
use crate::model::Rules;
use crate::plan::{Plan, Step};

/// Lists of actions, each with how often it is played.
pub(super) struct Route(Vec<(Vec<usize>, u128)>);

impl Route {
    /// A cycle that spends what another gains is played as late as its stage allows, and any other as early.
    pub(super) fn new(graph: &Graph, cycles: &Cycles, edges: &[usize], counts: &[Int]) -> Option<Route> {
        let node = |position: usize| graph.edges[edges[position]].from;
        let mut stops = Vec::new();
        for (index, (cycle, count)) in cycles.all.iter().zip(counts).enumerate().filter(|it| !it.1.1.is_zero()) {
            let is_passed = |&position: &usize| cycles.at[node(position)] >> index & 1 == 1;
            let first = (0..edges.len()).find(is_passed)?;
            let in_stage = (first..edges.len()).take_while(|&position| graph.stage_of[node(position)] == cycle.stage);
            let position = if cycle.suppliers == 0 { first } else { in_stage.filter(is_passed).last()? };
            stops.push((position, cycle.suppliers.count_ones(), index, u128::try_from(count.to_i128()?).ok()?));
        }
        stops.sort_unstable();
        let actions = |edges: &[usize]| edges.iter().filter_map(|&edge| graph.edges[edge].action).collect();
        let (mut parts, mut done) = (Vec::new(), 0);
        for (position, _, index, count) in stops {
            let mut round = cycles.all[index].actions.clone();
            round.rotate_left(cycles.places[&(node(position), index)]);
            parts.extend([(actions(&edges[done..position]), 1), (round, count)]);
            done = position;
        }
        parts.push((actions(&edges[done..]), 1));
        Some(Route(parts))
    }

    pub(super) fn plan(&self, rules: &Rules) -> Plan {
        let mut plan = Plan::over(rules.actions.iter().map(|action| &action.name));
        for (actions, count) in &self.0 {
            plan.push(Step::group(Plan::folded(plan.actions.clone(), actions).steps, *count));
        }
        plan
    }
}
