//! The graph of a fight in which a turn may be banked, and is spent on a target when the rules first depend on that.

use rustc_hash::FxHashMap;

use super::targets::{Target, cost_of};
use super::vague::{Doubt, Doubter, Vague};
use crate::base::budget::{Meter, Stop};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::engines::outcome::NoProof;
use crate::engines::reasons::Objection;
use crate::model::code::{Fault, TURNS};
use crate::model::game::Game;
use crate::model::linear::Linear;
use crate::model::{Ending, Rules};

/// Cells that no variable holds.
const HIDDEN: i64 = i64::MAX;
const FORGOTTEN: i64 = i64::MIN;

/// A target's variable is forgotten from here up to 0, which makes the fallen alike.
const DEEPEST_FORGOTTEN: i64 = -(1 << 40);

/// A node's room in the tables, beside its runs of cells and its edges.
const BYTES_PER_NODE: usize = 256;

/// Where in the turn a node stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Choice,
    Close,
    /// The fight must end here, in a way that qualifies.
    Ending,
    /// It has ended, and the hidden targets' costs are still to be counted.
    Over,
}

/// Its cells are kept as runs of equal ones.
type Node = (Place, Vec<(i64, u32)>);

#[derive(Clone, Copy)]
pub(super) enum Move {
    Rules,
    Play(usize),
    Bank,
    Reveal { target: usize, outcome: usize },
}

pub(super) struct Edge {
    /// `None` is the end.
    pub(super) to: Option<u32>,
    pub(super) cost: i64,
    pub(super) step: Move,
}

pub(super) struct Builder<'a> {
    pub(super) rules: &'a Rules,
    pub(super) score: &'a Linear,
    pub(super) targets: &'a [Target],
    /// Every action is free, and one more closes the turn. It has no endings, but a checkpoint wherever they are due.
    pub(super) player: Game<'a, Doubter>,
    /// Its one action checks the endings.
    pub(super) judge: Game<'a, Doubter>,
    pub(super) keeps_turns: bool,
    pub(super) forgets: bool,
}

/// The nodes met so far, and the edges of the one being followed.
#[derive(Default)]
struct Growth {
    nodes: Vec<Node>,
    number_of: FxHashMap<Node, u32>,
    /// For each variable of a target, that target and its place there.
    owners: Vec<Option<(usize, usize)>>,
    edges: Vec<Edge>,
    bytes: usize,
}

/// What a run could not do without. `None` is a mistake in the rules.
type Need = Option<Doubt>;

fn blamed<T>(game: &mut Game<Doubter>, run: impl FnOnce(&mut Game<Doubter>) -> Result<T, Fault>) -> Result<T, Need> {
    game.arithmetic.blamed = None;
    run(game).map_err(|_| game.arithmetic.blamed)
}

impl Builder<'_> {
    /// The edges of each node. The first node is the first choice.
    pub(super) fn build(&mut self, start: &[i128], meter: &mut Meter) -> Result<Vec<Vec<Edge>>, NoProof> {
        let mut growth = Growth { owners: vec![None; start.len()], ..Growth::default() };
        for (index, target) in self.targets.iter().enumerate() {
            target.slots.iter().enumerate().for_each(|(place, &slot)| growth.owners[slot] = Some((index, place)));
        }
        let cells =
            start.iter().zip(&growth.owners).map(|(&cell, owner)| if owner.is_some() { HIDDEN } else { cell as i64 });
        let (cells, mut all): (Vec<_>, _) = (cells.collect(), Vec::new());
        self.link(&mut growth, Place::Choice, cells, 0, Move::Rules);
        while let Some((place, runs)) = growth.nodes.get(all.len()) {
            let cells: Vec<_> =
                runs.iter().flat_map(|&(cell, count)| std::iter::repeat_n(cell, count as usize)).collect();
            let place = *place;
            meter.spend(4 * (self.rules.slot_count + self.rules.actions.len()))?;
            growth.edges.clear();
            match self.follow(&mut growth, place, &cells) {
                Ok(()) => {}
                Err(Some(Doubt::Hidden(target))) => self.reveal(&mut growth, place, &cells, target)?,
                Err(Some(Doubt::Forgotten)) => return Err(NoProof::Declined(Objection::NeedsTheFallen)),
                Err(None) => return Err(NoProof::Declined(Objection::PartMeetsMistake)),
            }
            meter.spend(growth.edges.len() * cells.len())?;
            growth.bytes += growth.edges.len() * size_of::<Edge>();
            if growth.bytes > meter.budget.memory_limit / 4 {
                return Err(Stop::Memory.into());
            }
            all.push(growth.edges.drain(..).collect());
        }
        Ok(all)
    }

    fn follow(&mut self, growth: &mut Growth, place: Place, cells: &[i64]) -> Result<(), Need> {
        let memory = self.memory(growth, cells);
        match place {
            Place::Over => match self.targets.iter().position(|target| cells[target.slots[0]] == HIDDEN) {
                Some(target) => return Err(Some(Doubt::Hidden(target))),
                None => growth.edges.push(Edge { to: None, cost: 0, step: Move::Rules }),
            },
            Place::Ending => {
                if self.ending(&memory)?.is_some_and(|ending| self.rules.qualifies(ending)) {
                    self.link(growth, Place::Over, cells.to_vec(), 0, Move::Rules);
                }
            }
            Place::Close => self.play(growth, &memory, self.rules.actions.len())?,
            // No ending holds at a choice, whatever the hidden targets are. So no banked turn can end the fight.
            Place::Choice if self.ending(&memory)?.is_some() => {}
            Place::Choice => {
                let mut is_open = vec![true; self.rules.actions.len()];
                for target in self.targets.iter().filter(|target| cells[target.slots[0]] == HIDDEN) {
                    target.actions.iter().for_each(|&action| is_open[action] = false);
                }
                self.player.memory[..memory.len()].clone_from_slice(&memory);
                let mut usable = Vec::new();
                for action in (0..is_open.len()).filter(|&action| is_open[action]) {
                    usable.extend(blamed(&mut self.player, |game| game.is_usable(action))?.then_some(action));
                }
                usable.into_iter().try_for_each(|action| self.play(growth, &memory, action))?;
                if is_open.contains(&false) {
                    self.link(growth, Place::Close, cells.to_vec(), 0, Move::Bank);
                }
            }
        }
        Ok(())
    }

    /// Where an ending may hold or not, by what is hidden, the player may both end there and go on.
    fn play(&mut self, growth: &mut Growth, memory: &[Vague], action: usize) -> Result<(), Need> {
        self.player.memory[..memory.len()].clone_from_slice(memory);
        self.player.arithmetic.checkpoints.clear();
        let result = blamed(&mut self.player, |game| game.play(action));
        let after = self.player.memory[..memory.len()].to_vec();
        let mut overwritten = memory.iter().zip(&after).filter(|it| it.1.doubt.is_none()).filter_map(|it| it.0.doubt);
        if let Some(doubt) = overwritten.find(|doubt| *doubt != Doubt::Forgotten) {
            return Err(Some(doubt));
        }
        let (own, before) = (self.rules.actions.get(action), cost_of(self.score, memory));
        let step = own.map_or(Move::Rules, |_| Move::Play(action));
        let mut arrive = |builder: &Self, place, memory: &[Vague]| {
            let cells = memory[..after.len()].iter().map(|value| match value.doubt {
                Some(Doubt::Hidden(_)) => Some(HIDDEN),
                Some(Doubt::Forgotten) => Some(FORGOTTEN),
                None => value.range.as_point()?.to_i64(),
            });
            let (cells, cost) =
                cells.collect::<Option<_>>().zip((cost_of(builder.score, memory) - &before).to_i64()).ok_or(None)?;
            builder.link(growth, place, cells, cost, step);
            Ok(())
        };
        for checkpoint in std::mem::take(&mut self.player.arithmetic.checkpoints) {
            match self.ending(&checkpoint[..after.len()]) {
                Ok(None) => {}
                Ok(Some(ending)) if self.rules.qualifies(ending) => return arrive(self, Place::Over, &checkpoint),
                Ok(Some(_)) => return Ok(()),
                Err(Some(Doubt::Hidden(_))) => arrive(self, Place::Ending, &checkpoint)?,
                Err(need) => return Err(need),
            }
        }
        match result? {
            Some(ending) if self.rules.qualifies(ending) => arrive(self, Place::Over, &after),
            Some(_) => Ok(()),
            None => arrive(self, if own.is_some_and(|it| !it.is_free) { Place::Close } else { Place::Choice }, &after),
        }
    }

    fn ending(&mut self, memory: &[Vague]) -> Result<Option<Ending>, Need> {
        self.judge.memory[..memory.len()].clone_from_slice(memory);
        blamed(&mut self.judge, |game| game.play(0))
    }

    fn reveal(&self, growth: &mut Growth, place: Place, cells: &[i64], target: usize) -> Result<(), NoProof> {
        growth.edges.clear();
        let small = |number: &Int| number.to_i64().ok_or(NoProof::Declined(Objection::PartMeetsMistake));
        for (outcome, it) in self.targets[target].outcomes.iter().enumerate() {
            let mut cells = cells.to_vec();
            for (&slot, value) in self.targets[target].slots.iter().zip(&it.values) {
                cells[slot] = small(value)?;
            }
            self.link(growth, place, cells, small(&it.cost)?, Move::Reveal { target, outcome });
        }
        Ok(())
    }

    fn memory(&self, growth: &Growth, cells: &[i64]) -> Vec<Vague> {
        let value = |(&cell, owner): (&i64, &Option<(usize, usize)>)| match (cell, *owner) {
            (HIDDEN, Some((target, place))) => {
                Vague { range: self.targets[target].ranges[place].clone(), doubt: Some(Doubt::Hidden(target)) }
            }
            (FORGOTTEN, _) => Vague {
                range: Interval { low: Some(Int::Small(DEEPEST_FORGOTTEN)), high: Some(Int::ZERO) },
                doubt: Some(Doubt::Forgotten),
            },
            _ => Vague { range: Interval::point(Int::Small(cell)), doubt: None },
        };
        cells.iter().zip(&growth.owners).map(value).collect()
    }

    fn link(&self, growth: &mut Growth, place: Place, mut cells: Vec<i64>, cost: i64, step: Move) {
        self.score.factors.keys().filter(|&&slot| slot != TURNS).for_each(|&slot| cells[slot] = 0);
        cells[TURNS] *= i64::from(self.keeps_turns);
        for (cell, owner) in cells.iter_mut().zip(&growth.owners).filter(|it| *it.0 != HIDDEN) {
            if place == Place::Over || self.forgets && owner.is_some() && (DEEPEST_FORGOTTEN..=0).contains(cell) {
                *cell = FORGOTTEN;
            }
        }
        let runs: Vec<_> = cells.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect();
        let to = *growth.number_of.entry((place, runs)).or_insert_with_key(|node| {
            growth.bytes += BYTES_PER_NODE + 32 * node.1.len();
            growth.nodes.push(node.clone());
            growth.nodes.len() as u32 - 1
        });
        growth.edges.push(Edge { to: Some(to), cost, step });
    }
}
