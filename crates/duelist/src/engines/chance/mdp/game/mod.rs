//! A game on the graph of an MDP, solved in fractions at every node.
//!
//! The choices of each node form a matrix: the player picks the row and the enemy the column. So a choice of the
//! player's alone has one column, and one of the enemy's has one row. `docs/internals/games.md` has the proofs.

mod improve;
mod regions;

use std::ops::Range;

use dashu_base::BitTest;
use dashu_ratio::RBig;

use super::Links;
use super::amount::{Amount, Fraction};
use super::graph::{BAD, GOOD, Mdp};
use super::iterate::Way;
use super::question::{Criterion, NoValue};
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;
use crate::engines::chance::matrix::Matrix;
use improve::{Stage, Stall};

pub(crate) struct Game<'g> {
    pub(crate) mdp: &'g Mdp,
    /// For each node, its columns.
    pub(crate) widths: &'g [u32],
    pub(crate) criterion: Criterion,
    /// Whether an unexplored node counts as a good end, or as a bad one.
    pub(crate) is_hopeful: bool,
}

pub(crate) enum Solution {
    Values(Values),
    /// The enemy can keep a good end from being certain.
    Impossible,
    Unbounded,
    /// The value may be irrational, or be reached only by play with a memory.
    Doubt,
}

pub(crate) struct Values {
    /// `None` where no sensible play comes.
    pub(crate) values: Vec<Option<RBig>>,
    pub(crate) picks: Picks,
    /// For each choice, whether it is worth just what its node is.
    pub(crate) is_best: Vec<bool>,
    pub(crate) has_loops: bool,
}

/// A policy: for each node, the position of a choice among its own, or else a mix of them.
#[derive(Clone, Default)]
pub(crate) struct Picks {
    pub(crate) pure: Vec<u32>,
    pub(crate) mixed: rustc_hash::FxHashMap<u32, Vec<(u32, f64)>>,
}

impl Picks {
    pub(crate) fn of(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        let mix = self.mixed.get(&node);
        mix.into_iter().flatten().copied().chain(mix.is_none().then(|| (self.pure[node as usize], 1.0)))
    }
}

impl Game<'_> {
    pub(crate) fn solve(&self, budget: &Budget) -> Result<Solution, Stop> {
        let (mdp, nodes) = (self.mdp, self.mdp.nodes() as usize);
        let choices = mdp.choices(mdp.nodes() - 1).end as usize;
        let (mut is_safe, mut firsts) = (vec![true; choices], Vec::new());
        if self.criterion != Criterion::Chance {
            let links = Links::new(mdp);
            if self.criterion == Criterion::Endurance {
                let Some(region) = self.finite_region(&links, budget)? else { return Ok(Solution::Unbounded) };
                (is_safe, firsts) = region;
            }
            if !self.is_ended_by_enemy() {
                (is_safe, firsts) = self.sure_region(&links, budget)?;
                // Ever rarer risks may let a mix last as long as one likes.
                if self.criterion == Criterion::Endurance && is_safe.contains(&false) {
                    return Ok(Solution::Doubt);
                }
            }
            if !mdp.choices(0).any(|choice| is_safe[choice as usize]) {
                return Ok(Solution::Impossible);
            }
        }
        let picks = Picks { pure: vec![0; nodes], ..Picks::default() };
        let found = Values { values: vec![None; nodes], picks, is_best: vec![false; choices], has_loops: false };
        let constants = mdp.constants().iter().map(Fraction::of).collect();
        let mut sweep = Sweep {
            game: self,
            may_stall: self.is_ended_by_enemy(),
            is_safe: &is_safe,
            firsts,
            constants,
            found,
            places: vec![0; nodes],
            matrix: Matrix::default(),
        };
        let successors = |node| {
            let edges = mdp.choices(node).filter(|&it| is_safe[it as usize]).flat_map(|it| mdp.edges(it));
            edges.map(|edge| edge.to).filter(|&to| to < mdp.nodes())
        };
        let stack = mdp.spare(budget);
        let (mut room, mut work) = (2 * stack.memory_limit, 0);
        let swept = visit_components(mdp.nodes(), [0], successors, &stack, |members| {
            sweep.solve(members, &Budget { memory_limit: room, ..budget.clone() })?;
            let values = members.iter().flat_map(|&member| &sweep.found.values[member as usize]);
            let bytes: usize = values.map(|value| value.denominator().bit_len() / 4).sum();
            (room, work) = (room.checked_sub(bytes).ok_or(Stop::Memory)?, work + bytes + 64);
            if work > 1 << 14 {
                work = 0;
                budget.check()?;
            }
            Ok::<_, NoValue>(())
        });
        match swept {
            Ok(()) => Ok(Solution::Values(sweep.found)),
            // An enemy might keep play from such a loop.
            Err(NoValue::Unbounded) if self.widths.iter().all(|&width| width == 1) => Ok(Solution::Unbounded),
            Err(NoValue::Unbounded | NoValue::Doubt) => Ok(Solution::Doubt),
            Err(NoValue::Stopped(stop)) => Err(stop),
        }
    }

    /// Whether the goal is to last, and the sides move in turn. It is then for the enemy to bring the end about.
    fn is_ended_by_enemy(&self) -> bool {
        let is_one_sided = |node| self.widths[node as usize] == 1 || self.rows(node).count() == 1;
        self.criterion == Criterion::Endurance && (0..self.mdp.nodes()).all(is_one_sided)
    }

    fn rows(&self, node: u32) -> impl Iterator<Item = Range<u32>> + use<> {
        let width = self.widths[node as usize];
        self.mdp.choices(node).step_by(width as usize).map(move |first| first..first + width)
    }

    fn ends_well(&self, to: u32) -> bool {
        to == GOOD || self.is_hopeful && to != BAD && to >= self.mdp.nodes()
    }
}

struct Sweep<'s> {
    game: &'s Game<'s>,
    /// Whether the enemy loses by keeping play in a loop.
    may_stall: bool,
    /// The rows after which a good end can still be made certain.
    is_safe: &'s [bool],
    /// For an expected value, a choice of each node that comes nearer to that end.
    firsts: Vec<u32>,
    constants: Vec<Fraction>,
    found: Values,
    /// Each node's place in its component.
    places: Vec<u32>,
    matrix: Matrix<RBig>,
}

impl Sweep<'_> {
    fn safe_choices(&self, node: u32) -> impl Iterator<Item = u32> {
        self.game.mdp.choices(node).filter(|&choice| self.is_safe[choice as usize])
    }

    fn solve(&mut self, members: &[u32], budget: &Budget) -> Result<(), NoValue> {
        let game = self.game;
        (0..).zip(members).for_each(|(place, &member)| self.places[member as usize] = place);
        let edges: usize =
            members.iter().flat_map(|&it| self.safe_choices(it)).map(|it| 4 + game.mdp.edges(it).len()).sum();
        budget.memory_limit.checked_sub(edges * 4 * size_of::<(usize, RBig)>()).ok_or(Stop::Memory)?;
        let mut stages = Vec::new();
        for &member in members {
            // A single row may have lost some of its columns.
            let width = self.safe_choices(member).count().min(game.widths[member as usize] as usize);
            let first = self
                .firsts
                .get(member as usize)
                .and_then(|first| self.safe_choices(member).position(|it| it == *first));
            let ways = self.safe_choices(member).map(|choice| self.way(choice)).collect();
            stages.push(Stage::new(ways, width, first.unwrap_or(0) / width));
            if stages.len() % 256 == 0 {
                budget.check()?;
            }
        }
        let has_loop = stages.iter().flat_map(|it| &it.ways).any(|way| !way.edges.is_empty());
        self.found.has_loops |= has_loop;
        let stall = match game.criterion {
            Criterion::Chance => Stall::Loses,
            _ if self.may_stall => Stall::Gains,
            _ => Stall::IsInDoubt,
        };
        let values = if has_loop { improve::solve(&mut stages, stall, &mut self.matrix, budget)? } else { Vec::new() };
        for (place, (&member, stage)) in members.iter().zip(&stages).enumerate() {
            stage.solve_at(&values, &mut self.matrix);
            // In a loop, a row that is as good as the best may only stall.
            let (value, rows) = if has_loop {
                (values[place].clone(), &stage.mix)
            } else {
                (self.matrix.guarantee(), &self.matrix.rows)
            };
            let (first, mut mix) = (game.mdp.choices(member).start, Vec::new());
            let safe = game.mdp.choices(member).filter(|&choice| self.is_safe[choice as usize]);
            for (at, choice) in safe.enumerate() {
                self.found.is_best[choice as usize] = self.matrix.entries[at] == value;
                let (row, column) = (&rows[at / stage.width], &self.matrix.columns[at % stage.width]);
                mix.extend(
                    (!row.is_zero() && !column.is_zero()).then(|| (choice - first, (row * column).to_f64().value())),
                );
            }
            self.found.picks.pure[member as usize] = mix[0].0;
            if mix.len() > 1 {
                self.found.picks.mixed.insert(member, mix);
            }
            self.found.values[member as usize] = Some(value);
        }
        Ok(())
    }

    fn way(&self, choice: u32) -> Way<RBig> {
        let (mdp, is_chance) = (self.game.mdp, self.game.criterion == Criterion::Chance);
        let mut gain = if is_chance { Fraction::default() } else { Fraction::of(mdp.reward(choice)) };
        let (mut exit, mut edges) = (RBig::ONE, Vec::new());
        for edge in mdp.edges(choice) {
            let chance = &self.constants[edge.chance.0 as usize];
            match self.found.values.get(edge.to as usize) {
                Some(Some(value)) => gain.add_weighted(chance, &Fraction::of(value)),
                Some(None) => {
                    exit -= mdp.value(edge.chance);
                    edges.push((self.places[edge.to as usize] as usize, mdp.value(edge.chance).clone()));
                }
                None if is_chance && self.game.ends_well(edge.to) => {
                    gain.add_weighted(chance, &Fraction::of(&RBig::ONE))
                }
                None => {}
            }
        }
        Way { gain: gain.reduced(), exit, edges }
    }
}
