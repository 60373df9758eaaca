//! Lays all the turns of a fight end to end, as one diagram for each variable.
//!
//! A turn is a few steps for free actions, each of which may be skipped, one for its other action, and one for its
//! close. A step's labels are its cases. A sequence of labels is a play just if every diagram has it as a path.

use rustc_hash::FxHashMap;

use super::Halt;
use super::cases::{Case, Cutter, Domains};
use super::diagram::{Diagram, Edge, Layer, NEVER};
use crate::analysis::VariableFacts;
use crate::analysis::dataflow::{Dataflow, instruction};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::engines::reasons::Objection;
use crate::model::code::{Slot, TURNS};
use crate::model::turn::{Stage, TurnGraph};
use crate::model::{Ending, Rules};

/// These keep every sum of prices within 64 bits.
pub(super) const MOST_STEPS: usize = 1 << 14;
const MOST_DIAGRAMS: usize = 64;

const MOST_FREE_ACTIONS: usize = 16;
const MOST_VALUES: usize = 1 << 14;

/// What an edge takes in all, with its copy and its share of the nodes' weights.
pub(super) const EDGE_BYTES: usize = 64;

/// An empty layer takes as much memory as this many edges.
const LAYER_EDGES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) action: Option<usize>,
    pub(super) reward: i64,
}

pub(super) struct Unrolled {
    /// The labels of each step.
    pub(super) steps: Vec<Vec<Label>>,
    pub(super) variables: Vec<Variable>,
    /// The state at the first choice.
    pub(super) start: Vec<i64>,
    /// What the tallies add to the goal's numerator there.
    pub(super) head_start: Int,
}

pub(super) struct Variable {
    pub(super) slot: Slot,
    pub(super) diagram: Diagram,
    /// For each step that begins a turn, one value that each node stands for. The node of an ended fight has none.
    pub(super) values: Vec<Option<Vec<Option<i64>>>>,
}

/// One step, with a layer for each variable that has a diagram.
struct Step {
    labels: Vec<Label>,
    layers: Vec<Layer>,
    /// After it. One more node, past the domain, stands for a fight that has ended.
    domains: Domains,
}

struct Unroller<'r> {
    rules: &'r Rules,
    cutter: Cutter<'r>,
    flow: Dataflow,
    facts: &'r [VariableFacts],
    domains: Domains,
    unrolled: Unrolled,
    /// What the variables hold where they cannot matter.
    idle: Vec<i64>,
    edges_left: usize,
}

impl Unrolled {
    pub(super) fn new(rules: &Rules, start: &[i128], facts: &[VariableFacts], budget: &Budget) -> Result<Self, Halt> {
        let (graph, tick) = (&TurnGraph::new(rules), rules.slot_count);
        let flow = Dataflow::new(graph, &instruction::stages(graph, tick), tick, tick + 1, budget)?;
        let start: Result<Vec<i64>, _> = start.iter().map(|&cell| cell.try_into()).collect();
        let start = start.map_err(|_| Objection::StartTooLarge)?;
        let (mut idle, mut tallies, mut head_start) = (start.clone(), Vec::new(), Int::ZERO);
        for (slot, factor) in flow.tallies.iter().filter(|tally| tally.0 != TURNS) {
            tallies.push((*slot, factor.to_i64().ok_or(Objection::CaseMeetsMistake)?));
            head_start += factor * &Int::Small(std::mem::take(&mut idle[*slot]));
        }
        let is_kept = |slot: &Slot| *slot == TURNS || flow.at_choice.contains(slot) || flow.at_close.contains(slot);
        let variable = |slot| Variable { slot, diagram: Diagram::default(), values: Vec::new() };
        let variables: Vec<_> = (0..start.len()).filter(is_kept).take(MOST_DIAGRAMS + 1).map(variable).collect();
        if variables.len() > MOST_DIAGRAMS {
            return Err(Objection::TooLargeToDerive.into());
        }
        let mut unroller = Unroller {
            rules,
            cutter: Cutter::new(graph, tallies, budget),
            flow,
            facts,
            domains: idle.iter().map(|&value| [value].into()).collect(),
            unrolled: Unrolled { steps: Vec::new(), variables, start, head_start },
            idle,
            edges_left: budget.memory_limit / 4 / EDGE_BYTES,
        };
        while !unroller.is_over() {
            unroller.turn()?;
        }
        unroller.unrolled.variables.iter_mut().try_for_each(|variable| variable.reduce(budget))?;
        Ok(unroller.unrolled)
    }
}

impl Variable {
    /// Merges the values that no later step can tell apart, such as cooldowns that outlast the fight.
    fn reduce(&mut self, budget: &Budget) -> Result<(), Stop> {
        let weights = self.diagram.layers.iter().map(|layer| vec![0; layer.classes]).collect();
        let fates = self.diagram.prune(&weights, 0, budget)?;
        for (at, values) in self.values.iter_mut().enumerate() {
            let Some(values) = values else { continue };
            let mut merged = vec![None; self.diagram.nodes(at)];
            for (&value, &node) in values.iter().zip(&fates[at]).rev() {
                merged.get_mut(node as usize).into_iter().for_each(|it| *it = value);
            }
            *values = merged;
        }
        Ok(())
    }
}

impl Unroller<'_> {
    fn is_over(&self) -> bool {
        self.domains[TURNS].is_empty()
    }

    fn turn(&mut self) -> Result<(), Halt> {
        let (first, domains) = (self.unrolled.steps.len(), self.domains.clone());
        self.free_actions()?;
        let mut cases = self.actions(false)?;
        if self.rules.qualifies(Ending::Stuck) {
            self.cutter.cut_stuck(&self.domains, &mut cases)?;
        }
        let step = self.step(cases, true)?;
        self.push(step)?;
        if !self.is_over() {
            let mut cases = Vec::new();
            self.cutter.cut(Stage::Close, &self.domains, &mut cases)?;
            let step = self.step(cases, false)?;
            self.push(step)?;
        }
        for variable in &mut self.unrolled.variables {
            variable.values.resize(self.unrolled.steps.len(), None);
            variable.values[first] = Some(domains[variable.slot].iter().copied().map(Some).collect());
        }
        Ok(())
    }

    /// Adds steps for free actions, until the diagrams show that no play could fill them all.
    fn free_actions(&mut self) -> Result<(), Halt> {
        let free = (0..self.rules.actions.len()).filter(|&action| self.rules.actions[action].is_free);
        // All the free actions are counted together, and then each by itself.
        let counted: Vec<_> = [None].into_iter().chain(free.map(Some)).collect();
        let none_yet = self.unrolled.variables.iter().map(|it| vec![0; self.domains[it.slot].len()]);
        let none_yet: Vec<_> = none_yet.map(|counts| [counts, vec![NEVER]].concat()).collect();
        self.cutter.spend((counted.len() * none_yet.iter().map(Vec::len).sum::<usize>()) as u64)?;
        let mut counts = vec![none_yet; counted.len()];
        for steps in 1..=MOST_FREE_ACTIONS as i64 + 1 {
            let mut cases = self.actions(true)?;
            let stay = |domain: &[i64]| (0..).zip(domain.iter().copied()).collect();
            let moves = self.domains.iter().map(|domain| stay(domain)).collect();
            cases.push(Case { action: None, reward: 0, is_ending: false, moves });
            let step = self.step(cases, false)?;
            let size: usize = step.layers.iter().map(|layer| layer.edges.len() + step.labels.len()).sum();
            self.cutter.spend((counted.len() * size) as u64)?;
            let mut most = counted.iter().zip(&mut counts).map(|(&action, counts)| self.count(&step, action, counts));
            let together = most.next().unwrap_or(0);
            if together.min(most.sum()) < steps {
                return Ok(());
            }
            self.push(step)?;
        }
        Err(Objection::TooManyFreeActions.into())
    }

    /// Carries the most uses on a path to each node over the step, and returns the most that all variables allow.
    fn count(&self, step: &Step, action: Option<usize>, counts: &mut [Vec<i64>]) -> i64 {
        let mut most = i64::MAX;
        for ((variable, layer), counts) in self.unrolled.variables.iter().zip(&step.layers).zip(counts) {
            let mut uses = vec![0; layer.classes];
            for (label, &class) in step.labels.iter().zip(&layer.class_of) {
                uses[class as usize] |= i64::from(label.action.is_some_and(|it| action.is_none_or(|own| it == own)));
            }
            *counts = layer.carry(counts, &uses, step.domains[variable.slot].len() + 1);
            most = most.min(counts.iter().copied().fold(0, i64::max));
        }
        most
    }

    fn actions(&mut self, are_free: bool) -> Result<Vec<Case>, Halt> {
        let mut cases = Vec::new();
        for action in (0..self.rules.actions.len()).filter(|&action| self.rules.actions[action].is_free == are_free) {
            self.cutter.cut(Stage::Action(action), &self.domains, &mut cases)?;
        }
        Ok(cases)
    }

    /// The step with these cases, which leads to the close of the turn or else to a choice.
    fn step(&self, mut cases: Vec<Case>, is_closing: bool) -> Result<Step, Halt> {
        let live = if is_closing { &self.flow.at_close } else { &self.flow.at_choice };
        for (slot, &VariableFacts { least, greatest, .. }) in self.facts.iter().enumerate() {
            let range = least.unwrap_or(i128::MIN)..=greatest.unwrap_or(i128::MAX);
            let is_live = slot == TURNS || live.contains(&slot);
            for moves in cases.iter_mut().filter(|case| !case.is_ending).map(|case| &mut case.moves[slot]) {
                if !is_live {
                    moves.iter_mut().for_each(|(_, next)| *next = self.idle[slot]);
                } else if !is_closing {
                    moves.retain(|&(_, next)| range.contains(&next.into()));
                }
            }
        }
        cases.retain(|case| case.moves.iter().all(|moves| !moves.is_empty()));
        // A fight that has ended waits out the remaining steps.
        let moves = self.domains.iter().map(|domain| vec![(domain.len() as u32, 0)]).collect();
        cases.push(Case { action: None, reward: 0, is_ending: true, moves });

        let labels = cases.iter().map(|case| Label { action: case.action, reward: case.reward }).collect();
        let mut step = Step { labels, layers: Vec::new(), domains: self.domains.clone() };
        for &Variable { slot, .. } in &self.unrolled.variables {
            let (layer, domain) = layer_of(&cases, slot, self.domains[slot].len() + 1);
            if domain.len() > MOST_VALUES {
                return Err(Objection::TooWideForDiagram(slot).into());
            }
            step.layers.push(layer);
            step.domains[slot] = domain.into();
        }
        Ok(step)
    }

    fn push(&mut self, Step { labels, layers, domains }: Step) -> Result<(), Halt> {
        if self.unrolled.steps.len() == MOST_STEPS {
            return Err(Objection::TooManyTurns.into());
        }
        for (variable, layer) in self.unrolled.variables.iter_mut().zip(layers) {
            let size = layer.edges.len() + labels.len() / 2 + LAYER_EDGES;
            self.edges_left = self.edges_left.checked_sub(size).ok_or(Objection::TooManyCases)?;
            variable.diagram.layers.push(layer);
        }
        self.unrolled.steps.push(labels);
        self.domains = domains;
        Ok(())
    }
}

/// One variable's layer, and its domain after that.
fn layer_of(cases: &[Case], slot: Slot, nodes: usize) -> (Layer, Vec<i64>) {
    let (mut numbers, mut classes) = (FxHashMap::default(), Vec::new());
    let class_of = cases.iter().map(|case| {
        let class = (case.is_ending, &case.moves[slot]);
        *numbers.entry(class).or_insert_with(|| {
            classes.push(class);
            classes.len() as u32 - 1
        })
    });
    let class_of = class_of.collect();
    let going_on = classes.iter().filter(|(is_ending, _)| !is_ending);
    let mut domain: Vec<_> = going_on.flat_map(|(_, moves)| moves.iter().map(|&(_, next)| next)).collect();
    domain.sort_unstable();
    domain.dedup();
    let mut edges = Vec::new();
    for (class, &(is_ending, moves)) in (0..).zip(&classes) {
        let node = |next| if is_ending { domain.len() } else { domain.partition_point(|&value| value < next) };
        edges.extend(moves.iter().map(|&(from, next)| Edge { from, class, to: node(next) as u32 }));
    }
    (Layer::new(class_of, classes.len(), nodes, edges), domain)
}
