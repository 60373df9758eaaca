//! The relaxed fight: a graph over the small variables, with the range of what each action does to the rest.

use rustc_hash::FxHashMap;

use crate::analysis::execute::Transition;
use crate::analysis::logic::{Claim, Context, Term};
use crate::analysis::symbolic::Symbolic;
use crate::analysis::{Better, VariableFacts};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::code::Slot;

/// Caps on the size of the linear program.
const MOST_NODES: usize = 300;
pub(crate) const MOST_EDGES: usize = 2000;
const MOST_PRICED: usize = 24;

/// A variable that the graph follows exactly, or only by its remainder.
#[derive(Clone, Debug)]
pub(super) struct Digit {
    slot: Slot,
    least: i128,
    size: i128,
    is_remainder: bool,
}

/// An action from a node. Without a target it ends the fight.
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: Option<usize>,
    /// The least that it adds to the linear part of the score.
    pub(super) cost: Int,
    /// For each priced variable: its change, or for an ending the negative of its value before the action.
    pub(super) changes: Vec<Interval>,
}

pub(super) struct Graph {
    pub(super) digits: Vec<Digit>,
    /// The first choice is node 0.
    pub(super) node_of: FxHashMap<u64, usize>,
    /// The variables that may have a price, each with its factor in the score.
    pub(super) priced: Vec<(Slot, Int)>,
    pub(super) edges: Vec<Edge>,
}

/// A node's number in mixed radix.
pub(super) fn key(digits: &[Digit], value: impl Fn(Slot) -> Option<i128>) -> Option<u64> {
    digits.iter().try_fold(0, |key, digit| {
        let offset = value(digit.slot)? - digit.least;
        let offset = if digit.is_remainder { offset.rem_euclid(digit.size) } else { offset };
        (0..digit.size).contains(&offset).then(|| key * digit.size as u64 + offset as u64)
    })
}

/// A step, and the node where it continues.
type Move = (Transition, Option<usize>);

/// A state for each node, and what each action does there.
struct Skeleton {
    node_of: FxHashMap<u64, usize>,
    nodes: Vec<(Vec<Term>, Vec<Move>)>,
}

impl Graph {
    pub(super) fn build(
        model: &mut Symbolic,
        ranges: &[Interval],
        variable_facts: &[VariableFacts],
        start: &[i128],
    ) -> Option<Graph> {
        let state = model.state.clone();
        let standing = model.scoring(&state);
        standing.denominator.as_constant()?;
        let mut digits = small_variables(variable_facts);
        let skeleton = loop {
            match Skeleton::explore(model, ranges, &digits, start)? {
                Ok(skeleton) => break skeleton,
                Err(misfit) => digits.remove(misfit),
            };
        };
        let is_followed = |slot| digits.iter().any(|digit| digit.slot == slot && !digit.is_remainder);
        let priced = state.iter().enumerate().filter(|(slot, _)| !is_followed(*slot)).filter_map(|(slot, unknown)| {
            Some((slot, standing.score.factor_of(unknown.parts.first()?.0).cloned().unwrap_or_default()))
        });
        let mut priced: Vec<_> = priced.collect();
        // A variable with no price is given away free, which only weakens the bound.
        let lines = || model.rules.wins.iter().chain(&model.rules.losses);
        let width =
            |slot: Slot| variable_facts[slot].greatest.zip(variable_facts[slot].least).map(|(high, low)| low - high);
        priced.sort_by_cached_key(|(slot, factor)| {
            (factor.is_zero(), !lines().any(|it| it.reads_any(&(*slot..slot + 1))), width(*slot))
        });
        priced.truncate(MOST_PRICED.max(priced.iter().filter(|it| !it.1.is_zero()).count()));
        priced.sort_by_key(|it| it.0);
        let mut graph = Graph { digits, node_of: skeleton.node_of, priced, edges: Vec::new() };
        for (from, (now, steps)) in skeleton.nodes.iter().enumerate() {
            let standing = graph.linear_score(now);
            for (step, to) in steps {
                if to.is_some() {
                    let cost = &graph.linear_score(&step.next) - &standing;
                    graph.add(model, from, *to, step.continues, &cost, |slot| &step.next[slot] - &now[slot])?;
                }
                graph.add(model, from, None, step.qualifies, &(&step.end.score - &standing), |slot| {
                    now[slot].negated()
                })?;
            }
        }
        (!model.logic.is_spent()).then_some(graph)
    }

    fn linear_score(&self, state: &[Term]) -> Term {
        self.priced.iter().fold(Term::default(), |sum, (slot, factor)| sum.plus_multiple(&state[*slot], factor))
    }

    /// Adds the edge unless it is impossible. `None` if its cost has no lower bound.
    fn add(
        &mut self,
        model: &mut Symbolic,
        from: usize,
        to: Option<usize>,
        happens: Claim,
        cost: &Term,
        change: impl Fn(Slot) -> Term,
    ) -> Option<()> {
        let mut extent = |term: &Term| model.logic.extent(&Context::default(), term, happens);
        let Some(cost) = extent(cost) else { return Some(()) };
        let changes = self.priced.iter().map(|(slot, _)| match change(*slot) {
            change if change.parts.is_empty() => Some(Interval::point(change.constant)),
            change => extent(&change),
        });
        if let Some(changes) = changes.collect() {
            self.edges.push(Edge { from, to, cost: cost.low?, changes });
        }
        Some(())
    }
}

/// The smallest first, as many as a key can hold.
fn small_variables(variable_facts: &[VariableFacts]) -> Vec<Digit> {
    let digits =
        variable_facts.iter().enumerate().filter(|(_, it)| it.better != Better::Either).filter_map(|(slot, it)| {
            let whole = it.least.zip(it.greatest).map(|(least, greatest)| (least, greatest - least + 1, false));
            let choices = whole.into_iter().chain([(0, it.stride, true)]);
            let (least, size, is_remainder) =
                choices.into_iter().find(|it| (2..=MOST_NODES as i128).contains(&it.1))?;
            Some(Digit { slot, least, size, is_remainder })
        });
    let mut digits: Vec<_> = digits.collect();
    digits.sort_by_key(|digit| digit.size);
    let mut room = i128::from(u32::MAX);
    digits.retain(|digit| {
        room /= digit.size;
        room > 0
    });
    digits
}

impl Skeleton {
    /// `Err` names a digit to do without: the largest if there are too many nodes, or one that the others do not
    /// determine.
    fn explore(
        model: &mut Symbolic,
        ranges: &[Interval],
        digits: &[Digit],
        start: &[i128],
    ) -> Option<Result<Self, usize>> {
        let mut template = model.state.clone();
        for digit in digits.iter().filter(|digit| digit.is_remainder) {
            let size = Int::from(digit.size);
            template[digit.slot] = model.logic.unknown(ranges[digit.slot].divided(&size)).scaled(&size);
        }
        let value_in = |term: &Term, digit: &Digit| match digit.is_remainder {
            true if term.content().div_mod(&digit.size.into()).1.is_zero() => term.constant.to_i128(),
            _ => term.as_constant()?.to_i128(),
        };
        let mut values = vec![start.to_vec()];
        let mut skeleton = Skeleton { node_of: FxHashMap::default(), nodes: Vec::new() };
        skeleton.node_of.insert(key(digits, |slot| Some(start[slot]))?, 0);
        while let Some(known) = values.get(skeleton.nodes.len()).cloned() {
            let mut now = template.clone();
            for digit in digits {
                now[digit.slot] = match digit.is_remainder {
                    true => template[digit.slot].clone().shifted(known[digit.slot].rem_euclid(digit.size)),
                    false => Int::from(known[digit.slot]).into(),
                };
            }
            let mut steps = Vec::new();
            for step in model.steps_from(&now)? {
                let mut to = None;
                if step.continues != Claim::FALSE {
                    let mut next = known.clone();
                    for (position, digit) in digits.iter().enumerate() {
                        let Some(value) = value_in(&step.next[digit.slot], digit) else { return Some(Err(position)) };
                        next[digit.slot] = value;
                    }
                    // No step that continues leaves the ranges, so one without a key is impossible.
                    to = key(digits, |slot| Some(next[slot])).map(|key| {
                        *skeleton.node_of.entry(key).or_insert_with(|| {
                            values.push(next);
                            values.len() - 1
                        })
                    });
                }
                steps.push((step, to));
            }
            if values.len() > MOST_NODES || values.len() * steps.len() > MOST_EDGES {
                return digits.len().checked_sub(1).map(Err);
            }
            skeleton.nodes.push((now, steps));
        }
        Some(Ok(skeleton))
    }
}
