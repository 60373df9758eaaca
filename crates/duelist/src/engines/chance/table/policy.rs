//! The best policy, read from the table.

use std::collections::VecDeque;

use super::build::Table;
use super::nodes::Kind;
use crate::analysis::dataflow::TurnPeriod;
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;
use crate::engines::chance::mdp::game::Picks;
use crate::engines::chance::mdp::{BAD, Edge, GOOD};
use crate::engines::chance::turn::{Turn, Words};
use crate::engines::chance::{Course, Policy};
use crate::engines::policy::{Mix, MixVisitor};
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};
use crate::model::quantity::{LARGEST, Quantity, Side};

/// A course ends when less than this is still in play, and drops a node's share that is less than a speck.
const NEGLIGIBLE: f64 = 1e-13;
const SPECK: f64 = 1e-26;

pub(super) struct TablePolicy {
    table: Table,
    words: Words,
    picks: Picks,
    /// The nodes that the policy reaches, or in a game all, and where it takes an action, ascending.
    reached: Vec<u32>,
    /// The choices in which exploding dice have left a variable known only by a bound.
    bounded: Vec<u32>,
    columns: Vec<(Slot, Option<i128>)>,
    period: TurnPeriod,
    rules: Rules,
}

impl TablePolicy {
    pub(super) fn new(turn: &Turn, table: Table, words: Words, picks: Picks) -> TablePolicy {
        let column = |&slot: &Slot| (slot, turn.period.only_period().filter(|_| slot == TURNS));
        let (columns, rules) = (turn.at_choice.iter().map(column).collect(), turn.rules.clone());
        let mut policy = TablePolicy {
            table,
            words,
            picks,
            reached: Vec::new(),
            bounded: Vec::new(),
            columns,
            period: turn.period,
            rules,
        };
        let (mut is_reached, mut open) = (vec![policy.rules.is_game; policy.picks.pure.len()], vec![0]);
        while let Some(node) = open.pop() {
            let successors = policy.successors(node);
            open.extend(successors.filter(|&to| !std::mem::replace(&mut is_reached[to as usize], true)));
        }
        let acts = |&node: &u32| is_reached[node as usize] && policy.action_at(node).is_some();
        policy.reached = (0..policy.table.mdp.nodes()).filter(acts).collect();
        let is_bound = |word| policy.words.quantity(word).side != Side::Exactly;
        let has_bound = |&node: &u32| policy.action_at(node).is_some() && policy.table.nodes.words(node).any(is_bound);
        let candidates = if policy.words.bytes() == 0 { 0 } else { policy.table.mdp.nodes() };
        policy.bounded = (0..candidates).filter(has_bound).collect();
        policy
    }

    /// A choice whose bounds take in this state.
    fn node_around(&self, state: &[i128]) -> Option<u32> {
        let covers = |(word, &(slot, _)): (_, &(Slot, _))| {
            let (known, own) = (self.words.quantity(word), Quantity::from_cell(state[slot]));
            match known.side {
                _ if slot == TURNS => self.words.find(&own).map(|turns| self.period.fold(turns)) == Some(word),
                Side::Exactly => own == known,
                Side::AtLeast => own.value >= known.value,
                Side::AtMost => own.value <= known.value,
            }
        };
        self.bounded.iter().copied().find(|&node| self.table.nodes.words(node).zip(&self.columns).all(covers))
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.mdp.bytes() + self.table.nodes.bytes()
    }

    /// The actions of a state whose choices are marked.
    pub(super) fn actions_where(&self, state: &[i128], is_marked: &[bool]) -> Option<Vec<usize>> {
        let choices = self.table.mdp.choices(self.node_of(state).or_else(|| self.node_around(state))?);
        Some(choices.filter(|&it| is_marked[it as usize]).filter_map(|it| self.table.action(it)).collect())
    }

    fn choices(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        let first = self.table.mdp.choices(node).start;
        self.picks.of(node).map(move |(position, chance)| (first + position, chance))
    }

    fn mix_at(&self, node: u32) -> Mix {
        self.choices(node).filter_map(|(choice, chance)| Some((self.table.action(choice)?, chance))).collect()
    }

    fn action_at(&self, node: u32) -> Option<usize> {
        self.table.action(self.choices(node).next()?.0)
    }

    /// Each with the chance of its choice.
    fn edges(&self, node: u32) -> impl Iterator<Item = (&Edge, f64)> {
        self.choices(node).flat_map(|(choice, chance)| self.table.mdp.edges(choice).iter().map(move |it| (it, chance)))
    }

    fn is_explored(&self, node: u32) -> bool {
        node < self.table.mdp.nodes()
    }

    fn successors(&self, node: u32) -> impl Iterator<Item = u32> {
        self.edges(node).map(|it| it.0.to).filter(|&to| self.is_explored(to))
    }

    fn node_of(&self, state: &[i128]) -> Option<u32> {
        let word = |&(slot, _): &(Slot, _)| {
            let word = self.words.find(&Quantity::from_cell(state[slot]))?;
            Some(if slot == TURNS { self.period.fold(word) } else { word })
        };
        let words: Option<Vec<_>> = self.columns.iter().map(word).collect();
        self.table.nodes.find(Kind::Choice, words?.into_iter()).filter(|&node| self.is_explored(node))
    }

    /// Whether the fight can still end from each node.
    fn can_end(&self, budget: &Budget) -> Result<Vec<bool>, Stop> {
        let mut can_end = vec![false; self.picks.pure.len()];
        let successors = |node| self.successors(node);
        visit_components(self.table.mdp.nodes(), [0], successors, budget, |members| {
            let mut edges = members.iter().flat_map(|&member| self.edges(member)).map(|it| it.0);
            let ends = edges.any(|edge| can_end.get(edge.to as usize).copied().unwrap_or(true));
            members.iter().for_each(|&member| can_end[member as usize] = ends);
            Ok::<_, Stop>(())
        })?;
        Ok(can_end)
    }
}

/// The chance of being at each node in one turn, and the nodes that have any.
struct Layer {
    shares: Vec<f64>,
    queue: VecDeque<u32>,
}

impl Layer {
    fn add(&mut self, node: u32, share: f64) {
        if self.shares[node as usize] == 0.0 {
            self.queue.push_back(node);
        }
        self.shares[node as usize] += share;
    }
}

impl Policy for TablePolicy {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn columns(&self) -> &[(Slot, Option<i128>)] {
        &self.columns
    }

    fn known_mix(&self, state: &[i128]) -> Option<Mix> {
        self.node_of(state).or_else(|| self.node_around(state)).map(|node| self.mix_at(node))
    }

    fn each_mix(&self, visit: MixVisitor) {
        let mut cells = Vec::new();
        for &node in &self.reached {
            cells.clear();
            // The bound that exploding dice leave is a value that behaves like all beyond it.
            let cell =
                |it: Quantity| it.value.to_i128().filter(|value| value.abs() < LARGEST).unwrap_or_else(|| it.to_cell());
            cells.extend(self.table.nodes.words(node).map(|word| cell(self.words.quantity(word))));
            if visit(&cells, &self.mix_at(node)).is_break() {
                return;
            }
        }
    }

    fn size(&self) -> u64 {
        self.reached.len() as u64
    }

    fn course(&self, mut most_work: u64, budget: &Budget) -> Option<Course> {
        let (nodes, can_end) = (&self.table.nodes, self.can_end(budget).ok()?);
        let chances: Vec<_> = self.table.mdp.constants().iter().map(|value| value.to_f64().value()).collect();
        let [mut now, mut next] = [(); 2].map(|()| Layer { shares: vec![0.0; can_end.len()], queue: VecDeque::new() });
        let (mut course, mut steps) = (Course::default(), 0u32);
        now.add(0, 1.0);
        while now.queue.iter().map(|&node| now.shares[node as usize]).sum::<f64>() >= NEGLIGIBLE {
            let (mut wins, mut losses) = (0.0, 0.0);
            while let Some(node) = now.queue.pop_front() {
                let share = std::mem::take(&mut now.shares[node as usize]);
                let is_free = self.action_at(node).is_some_and(|action| self.rules.actions[action].is_free);
                most_work = most_work.checked_sub(1 + self.edges(node).count() as u64)?;
                steps = steps.wrapping_add(1);
                if steps.is_multiple_of(4096) {
                    budget.check().ok()?;
                }
                for (edge, picked) in self.edges(node) {
                    let share = share * picked * chances[edge.chance.0 as usize];
                    match self.table.past_toll(edge.to) {
                        GOOD => wins += share,
                        BAD => losses += share,
                        to if share < SPECK || can_end.get(to as usize) != Some(&true) => course.rest += share,
                        to if is_free || nodes.kind(to) == Kind::Close => now.add(to, share),
                        to => next.add(to, share),
                    }
                }
            }
            course.wins.push(wins);
            course.losses.push(losses);
            if course.wins.len() > budget.memory_limit / 256 {
                return None;
            }
            std::mem::swap(&mut now, &mut next);
        }
        course.rest += now.queue.iter().map(|&node| now.shares[node as usize]).sum::<f64>();
        Some(course)
    }
}
