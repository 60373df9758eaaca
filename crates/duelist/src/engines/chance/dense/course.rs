//! Pushes the chance of being in each state forwards, turn by turn, over the live part of each row.

use std::ops::Range;

use super::graph::{Edge, Phase, START};
use super::kernel::Move;
use super::policy::Choices;
use super::vector::Instructions;
use crate::base::budget::Budget;
use crate::engines::chance::Course;
use crate::model::turn::Stage;

/// Less than this at the edge of a row's live part is given up, and counted in the rest.
const NEGLIGIBLE: f64 = 1e-23;
/// The pass ends when less than this is still playing.
const OVER: f64 = 1e-13;
const MOST_REST: f64 = 1e-12;
/// What handling a term costs, in simple steps, and how many of its lanes make one.
const TERM_WORK: u64 = 4;
const LANES_IN_A_STEP: u64 = 4;

/// Chances for the lanes from `first` on, counted from the floor.
#[derive(Default)]
struct Live {
    first: usize,
    chances: Vec<f64>,
}

impl Live {
    fn lanes(&self) -> Range<usize> {
        self.first..self.first + self.chances.len()
    }

    /// Grows to cover them.
    fn cover(&mut self, lanes: Range<usize>) -> &mut [f64] {
        if self.chances.is_empty() {
            self.first = lanes.start;
        } else if lanes.start < self.first {
            let first = lanes.start.min(self.first.saturating_sub(self.chances.len() / 2));
            self.chances.splice(..0, std::iter::repeat_n(0.0, self.first - first));
            self.first = first;
        }
        self.chances.resize(self.chances.len().max(lanes.end - self.first), 0.0);
        &mut self.chances[lanes.start - self.first..lanes.end - self.first]
    }

    fn at(&self, lanes: Range<usize>) -> &[f64] {
        &self.chances[lanes.start - self.first..lanes.end - self.first]
    }

    fn sum(&self, lanes: Range<usize>) -> f64 {
        self.at(lanes).iter().sum()
    }
}

struct Pass<'c> {
    choices: &'c Choices,
    course: Course,
    instructions: Instructions,
    /// For each node.
    lives: Vec<Live>,
    /// The nodes that play has come to, before a choice and before a reply.
    waiting: [Vec<u32>; 2],
    turn: usize,
    work: u64,
    bytes: usize,
}

pub(super) fn of(choices: &Choices, most_work: u64, budget: &Budget) -> Option<Course> {
    let graph = &choices.graph;
    let mut pass = Pass {
        choices,
        course: Course::default(),
        instructions: Instructions::best(),
        lives: graph.nodes.iter().map(|_| Live::default()).collect(),
        waiting: [Vec::new(), vec![START]],
        turn: 0,
        work: 0,
        bytes: 8,
    };
    pass.lives[START as usize] = Live { first: graph.lanes(START) - 1, chances: vec![1.0] };
    let room = budget.memory_limit.saturating_sub(graph.bytes()) / 4;
    loop {
        // Free actions lead to more choices in the same turn.
        let has_choices = !pass.waiting[0].is_empty();
        for node in std::mem::take(&mut pass.waiting[usize::from(!has_choices)]) {
            let live = std::mem::take(&mut pass.lives[node as usize]);
            pass.advance(node, &live);
            pass.bytes -= live.chances.len() * 8;
            if pass.work > most_work || pass.bytes + pass.turn * 16 > room || budget.check().is_err() {
                return None;
            }
        }
        if !has_choices {
            pass.turn += 1;
            let playing: f64 = pass.waiting[0].iter().flat_map(|&node| &pass.lives[node as usize].chances).sum();
            if playing < OVER {
                pass.course.rest += playing;
                return (pass.course.rest < MOST_REST).then_some(pass.course);
            }
        }
    }
}

impl Pass<'_> {
    fn advance(&mut self, node: u32, live: &Live) {
        let (choices, mut lanes) = (self.choices, live.lanes());
        let is_negligible = |chance: &&f64| **chance < NEGLIGIBLE;
        lanes.start += live.chances.iter().take_while(is_negligible).count();
        lanes.end -= live.at(lanes.clone()).iter().rev().take_while(is_negligible).count();
        self.course.rest += live.sum(live.first..lanes.start) + live.sum(lanes.end..live.lanes().end);
        self.work += 10 * TERM_WORK + live.chances.len() as u64 / LANES_IN_A_STEP;
        let edges = choices.graph.edges(node);
        if choices.graph.node(node).phase != Phase::Choice {
            return edges.iter().for_each(|edge| self.follow(node, edge, live, &lanes));
        }
        for (lanes, action) in choices.within(node, lanes) {
            match edges.iter().find(|edge| Some(edge.stage) == action.map(Stage::Action)) {
                Some(edge) => self.follow(node, edge, live, &lanes),
                // A sweep allows being stuck only where that loses.
                None => self.end(self.turn, false, live.sum(lanes)),
            }
        }
    }

    fn follow(&mut self, node: u32, edge: &Edge, live: &Live, within: &Range<usize>) {
        let graph = &self.choices.graph;
        let index = |lane: i64| (lane - graph.floor) as usize;
        for (term, lanes) in graph.terms(node, edge) {
            let lanes = index(*lanes.start()).max(within.start)..index(lanes.end() + 1).min(within.end);
            self.work += TERM_WORK + lanes.len() as u64 / LANES_IN_A_STEP;
            let (first, count) = match term.moves {
                _ if lanes.is_empty() => continue,
                Move::End { qualifies } => {
                    self.end(self.turn + usize::from(term.is_late), qualifies, term.weight * live.sum(lanes));
                    continue;
                }
                Move::Shift(by) => (lanes.start.wrapping_add_signed(by as isize), lanes.len()),
                Move::To(lane) => (index(lane), 1),
            };
            let target = graph.target(edge, term);
            let next = &mut self.lives[target as usize];
            let length = next.chances.len();
            if length == 0 {
                self.waiting[usize::from(graph.node(target).phase == Phase::Reply)].push(target);
            }
            match next.cover(first..first + count) {
                [sum] => *sum += term.weight * live.sum(lanes),
                sums => self.instructions.accumulate(sums, &[(live.at(lanes), term.weight)]),
            }
            self.bytes += (next.chances.len() - length) * 8;
        }
    }

    fn end(&mut self, turn: usize, qualifies: bool, chance: f64) {
        let Course { wins, losses, .. } = &mut self.course;
        if chance > 0.0 {
            wins.resize(wins.len().max(turn + 1), 0.0);
            losses.resize(wins.len(), 0.0);
            (if qualifies { wins } else { losses })[turn] += chance;
        }
    }
}
