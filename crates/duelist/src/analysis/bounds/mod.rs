//! Lower bounds on the score, from a relaxed fight that is solved exactly.
//!
//! The relaxed fight keeps small variables such as timers as they are, lets every action do its best to the others,
//! and ignores their tests until the end. Each of those others has a price instead. A linear program picks the prices,
//! but any prices give a true bound: the distances that rest on them are computed in whole numbers.

mod graph;
mod lagrangian;

use rustc_hash::FxHashMap;

use super::VariableFacts;
use super::symbolic::Symbolic;
use crate::base::interval::Interval;
use crate::model::code::Slot;
use crate::model::quantity::Side;
pub(super) use graph::MOST_EDGES;
use graph::{Digit, Graph};
use lagrangian::Potential;

/// Each is evaluated for every state of a search.
const MOST_POTENTIALS: usize = 4;

/// Lower bounds on the score.
#[derive(Default)]
pub(crate) struct Bounds {
    digits: Vec<Digit>,
    node_of: FxHashMap<u64, usize>,
    potentials: Vec<Potential>,
}

impl Bounds {
    pub(super) fn derive(
        model: &mut Symbolic,
        ranges: &[Interval],
        variable_facts: &[VariableFacts],
        start: &[i128],
    ) -> Bounds {
        let Some(graph) = Graph::build(model, ranges, variable_facts, start) else { return Bounds::default() };
        let budget = model.logic.budget();
        let mut potentials: Vec<_> = Potential::best(&graph, start, None, budget).into_iter().collect();
        // The best prices at the start undervalue a state that is rich in something. Another set gives that away free.
        let priced = potentials.first().map(Potential::priced).unwrap_or_default();
        for &free in priced.iter().filter(|_| priced.len() > 1) {
            if potentials.len() == MOST_POTENTIALS {
                break;
            }
            let potential = Potential::best(&graph, start, Some(free), budget).filter(|it| !it.priced().is_empty());
            if let Some(potential) = potential.filter(|it| !potentials.contains(it)) {
                potentials.push(potential);
            }
        }
        Bounds { digits: graph.digits, node_of: graph.node_of, potentials }
    }

    /// No qualifying play from this choice scores less. `i128::MIN` if nothing is known, and `i128::MAX` if none
    /// qualifies. Only a goal with a constant denominator has bounds. `cell` gives the state.
    pub(crate) fn least_score(&self, cell: impl Fn(Slot) -> i128) -> i128 {
        if self.potentials.is_empty() {
            return i128::MIN;
        }
        let exact = |slot| Some(cell(slot)).filter(|&cell| Side::of_cell(cell) == Side::Exactly);
        let Some(&node) = graph::key(&self.digits, exact).and_then(|key| self.node_of.get(&key)) else {
            return i128::MIN;
        };
        self.potentials.iter().filter_map(|potential| potential.at(node, exact)).max().unwrap_or(i128::MIN)
    }
}
