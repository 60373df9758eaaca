//! The best play of a graph: a route and a lower bound that meet, or else a table of every case.

use super::cycle::{self, Cycles, Pace, Rate};
use super::graph::{Edge, Graph};
use super::remainders::{Measure, Search, lower};
use super::route::Route;
use super::table::{self, Table};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::leap::NoProof;

/// How often the best cycles may be set aside, to bound the plays that avoid them.
const MOST_CYCLES: usize = 64;

/// One step of the argument.
pub(super) enum Finding {
    /// The best cycle among the nodes still left.
    Cycle {
        actions: Vec<usize>,
        rate: Rate,
        measure: Measure,
        classes: usize,
    },
    /// No cycle among the nodes still left makes progress, and no way through them makes enough.
    FallsShort,
    Table {
        entries: usize,
    },
}

#[derive(Default)]
pub(super) struct Optimum {
    /// It can be played, whether or not the work was finished.
    pub(super) best: Option<Route>,
    pub(super) findings: Vec<Finding>,
}

impl Optimum {
    /// Whether `best` is now proved to be the best, or its absence that no play qualifies.
    pub(super) fn settle(&mut self, graph: &Graph, budget: &Budget) -> Result<bool, NoProof> {
        let graph = graph.trimmed(|_| true, |_| true);
        let mut result = self.by_cycles(&graph, true, budget);
        let by_cost = |finding: &Finding| matches!(finding, Finding::Cycle { measure: Measure::Cost, .. });
        if matches!(result, Ok(false)) && self.findings.iter().any(by_cost) {
            self.findings.clear();
            result = self.by_cycles(&graph, false, budget);
        }
        if matches!(result, Ok(false) | Err(NoProof::Declined(_))) {
            self.findings.clear();
            if self.by_table(&graph, budget)? {
                return Ok(true);
            }
        }
        result
    }

    fn score(&self) -> Option<&Int> {
        self.best.as_ref().map(|best| &best.score)
    }

    /// Whether plays with this bound can be left aside. No bound means that there are none.
    fn meets(&self, bound: Option<&Int>) -> bool {
        bound.is_none_or(|bound| self.score().is_some_and(|score| score <= bound))
    }

    fn by_cycles(&mut self, whole: &Graph, may_measure_cost: bool, budget: &Budget) -> Result<bool, NoProof> {
        let (mut rest, mut touching) = (None, None);
        for _ in 0..MOST_CYCLES {
            let graph: &Graph = rest.as_ref().unwrap_or(whole);
            if graph.exits.is_empty() {
                return Ok(self.meets(touching.as_ref()));
            }
            let cycles = match cycle::best(graph, budget)? {
                Pace::Steady(cycles) => cycles,
                Pace::Limited(most) => {
                    let near = graph.trimmed(|_| true, |exit| most[exit.from] >= exit.stretch.low.into());
                    self.findings.extend(near.exits.is_empty().then_some(Finding::FallsShort));
                    return Ok(
                        (near.exits.is_empty() || self.by_table(&near, budget)?) && self.meets(touching.as_ref())
                    );
                }
            };
            let measure = if may_measure_cost { coarser_measure(graph, &cycles) } else { Measure::Progress };
            let mut search = Search::new(graph, &cycles, measure);
            let found = search.run(self.score(), budget)?;
            let actions = cycles.cycles[0].iter().map(|edge| edge.action).collect();
            self.findings.push(Finding::Cycle { actions, rate: cycles.rate, measure, classes: found.classes });
            let route = found.route.and_then(|route| route.followed(whole));
            if let Some(route) = route.filter(|route| !self.meets(Some(&route.score))) {
                self.best = Some(route);
            }
            found.touching.into_iter().for_each(|bound| lower(&mut touching, bound));
            // Once the plays that touch a cycle may be the better ones, the others cannot close the gap.
            let are_outdone = touching.as_ref().zip(found.avoiding.as_ref()).is_some_and(|(one, other)| one < other);
            if are_outdone || self.meets(found.avoiding.as_ref()) {
                return Ok(self.meets(touching.as_ref()));
            }
            rest = Some(graph.trimmed(|node| !search.is_on_cycle(node), |_| true));
        }
        Ok(false)
    }

    fn by_table(&mut self, graph: &Graph, budget: &Budget) -> Result<bool, NoProof> {
        let Table::Complete { better, entries } = table::fill(graph, self.score(), budget)? else { return Ok(false) };
        self.best = better.or(self.best.take());
        self.findings.push(Finding::Table { entries });
        Ok(true)
    }
}

/// The measure with fewer remainders.
fn coarser_measure(graph: &Graph, cycles: &Cycles) -> Measure {
    let remainders = |round: i128, part: fn(&Edge) -> i64| {
        let unit = graph.edges.iter().fold(Int::from(round), |unit, edge| unit.gcd(&Int::Small(part(edge))));
        Int::from(round).div_floor(&unit)
    };
    let Rate { cost, progress } = cycles.rate;
    let is_cost = cost > 0 && remainders(cost, |edge| edge.cost) < remainders(progress, |edge| edge.progress);
    if is_cost { Measure::Cost } else { Measure::Progress }
}
