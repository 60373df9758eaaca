//! Skips along a play in which each state decides the next step.
//!
//! Level 0 is the steps themselves. Runs of one level are collected until one of their blocks comes round again, and
//! the collection becomes a block of the next level: a first-return induction. A periodic play ends up as one block
//! that is repeated in closed form. A rotation that never repeats, like health that gains B and loses A, has a few
//! blocks on each level, as in Euclid's algorithm. A known block is used wherever its guard holds.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::orbit::{Repeats, TRIAL};
use super::{Point, Summary};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::model::code::TURNS;
use crate::model::quantity::LARGEST;

/// The blocks that are kept for each first step and level.
const BLOCKS_PER_START: usize = 8;

/// Past this many steps of different kinds, what was learnt is forgotten.
const MOST_LEAVES: usize = 50_000;

/// A generous figure for what a run holds, beside its variables.
const BYTES_PER_RUN: usize = 1500;
const BYTES_PER_VARIABLE: usize = 160;

pub(crate) trait Source {
    /// Why there is no next step.
    type End;

    fn step(&mut self, from: &Point, meter: &mut Meter) -> Result<Leaf, Self::End>;
}

pub(crate) struct Leaf {
    pub(crate) label: usize,
    /// Whether it counts towards a run's limit.
    pub(crate) counts: bool,
    /// `None` if it is too complex.
    pub(crate) summary: Option<Summary>,
    pub(crate) to: Point,
}

pub(crate) struct Block {
    pub(crate) word: Word,
    summary: Option<Summary>,
    /// How many of its steps count.
    weight: u128,
    level: usize,
    /// Which kind of step it starts with.
    first: usize,
}

pub(crate) enum Word {
    Leaf(usize),
    Runs(Vec<(Rc<Block>, u128)>),
}

pub(crate) struct Run {
    pub(crate) block: Rc<Block>,
    pub(crate) count: u128,
    /// Where it starts. `None` if its summary does not tell all that happened.
    witness: Option<Point>,
}

pub(crate) enum Halt<E> {
    /// As many steps as were asked for have counted.
    Reached,
    Ended(E),
    /// The play repeats for ever. In a run with a limit, no more steps count.
    Endless {
        turns_pass: bool,
    },
    /// A count or a value is past what can be held.
    TooLarge,
    Stopped(Stop),
}

/// Counts work against a budget and an allowance.
pub(crate) struct Meter<'b> {
    budget: &'b Budget,
    pub(crate) work: u64,
    /// Work past this ends as [`Stop::Work`].
    pub(crate) allowance: u64,
}

/// What has been learnt of one source. Every run must use a source that behaves alike.
pub(crate) struct Forward {
    /// The steps that are tried before the source is asked.
    recent: Vec<Rc<Block>>,
    most_recent: usize,
    leaves: FxHashMap<u64, Rc<Block>>,
    leaves_made: usize,
    /// By first step and level, the latest last.
    blocks: FxHashMap<(usize, usize), Vec<Rc<Block>>>,
}

/// The runs of one level since its last block was closed.
#[derive(Default)]
struct Collection {
    runs: Vec<Run>,
    members: FxHashSet<*const Block>,
}

/// A finished stretch of play.
pub(crate) struct Journey<E> {
    pub(crate) runs: Vec<Run>,
    /// How many steps counted.
    pub(crate) weight: u128,
    pub(crate) halt: Halt<E>,
}

impl<'b> Meter<'b> {
    pub(crate) fn new(budget: &'b Budget, allowance: u64) -> Meter<'b> {
        Meter { budget, work: 0, allowance }
    }

    pub(crate) fn tick(&mut self) -> Result<(), Stop> {
        self.work += 1;
        match self.work {
            work if work > self.allowance => Err(Stop::Work),
            work if work.is_multiple_of(32) => self.budget.check(),
            _ => Ok(()),
        }
    }
}

/// The summary of runs that follow one another from a point.
pub(crate) fn summary_of(runs: &[Run], start: &Point) -> Option<Summary> {
    runs.iter().try_fold(Summary::empty(&start.sides), |sum, run| {
        let (summary, witness) = (run.block.summary.as_ref()?, run.witness.as_ref()?);
        let sum = if run.count == 1 { sum.then(summary) } else { sum.then(&summary.repeated(run.count, witness)?) };
        sum?.narrowed(start)
    })
}

impl Default for Forward {
    /// For a source whose steps are single actions.
    fn default() -> Forward {
        Forward::remembering(6)
    }
}

impl Forward {
    /// The dearer a step of the source, the more known steps are worth trying first.
    pub(crate) fn remembering(most_recent: usize) -> Forward {
        let (recent, leaves, blocks) = Default::default();
        Forward { recent, most_recent, leaves, leaves_made: 0, blocks }
    }

    /// Moves the point on until `limit` steps have counted, or the play halts.
    pub(crate) fn run<S: Source>(
        &mut self,
        source: &mut S,
        point: &mut Point,
        limit: Option<u128>,
        meter: &mut Meter,
    ) -> Journey<S::End> {
        let (mut levels, mut weight) = (Vec::new(), 0);
        let halt = self.advance(source, point, limit, meter, &mut levels, &mut weight).err().unwrap_or(Halt::Reached);
        Journey { runs: levels.into_iter().rev().flat_map(|level| level.runs).collect(), weight, halt }
    }

    fn advance<S: Source>(
        &mut self,
        source: &mut S,
        point: &mut Point,
        limit: Option<u128>,
        meter: &mut Meter,
        levels: &mut Vec<Collection>,
        weight: &mut u128,
    ) -> Result<(), Halt<S::End>> {
        let mut runs_left = meter.budget.memory_limit / (BYTES_PER_RUN + BYTES_PER_VARIABLE * point.values.len());
        while limit != Some(*weight) {
            meter.tick().map_err(Halt::Stopped)?;
            runs_left = runs_left.checked_sub(1).ok_or(Halt::Stopped(Stop::Memory))?;
            let left = limit.map(|limit| limit - *weight);
            let (leaf, landing) = self.leaf(source, point, meter).map_err(Halt::Ended)?;
            let block = self.longest_block(&leaf, point, left, levels);
            let witness = point.clone();
            let (count, is_erratic) = match landing.filter(|_| leaf.summary.is_none()) {
                Some(landing) => {
                    *point = landing;
                    (1, false)
                }
                None => leap(&block, point, left)?,
            };
            let has_shrunk = point.shrink().map_err(|_| Halt::TooLarge)?;
            let gained = block.weight.checked_mul(count).and_then(|gained| weight.checked_add(gained));
            *weight = gained.ok_or(Halt::TooLarge)?;
            let level = block.level;
            push(levels, Run { block, count, witness: (!has_shrunk).then_some(witness) });
            // Taking the repeats as one step may show a pattern, and if not it still lengthens the stride.
            if is_erratic {
                self.close(levels, level);
            }
        }
        Ok(())
    }

    /// The next step, and where it leads if the source had to be asked.
    fn leaf<S: Source>(
        &mut self,
        source: &mut S,
        point: &Point,
        meter: &mut Meter,
    ) -> Result<(Rc<Block>, Option<Point>), S::End> {
        if let Some(leaf) = self.recent.iter().rev().find(|leaf| leaf.applies_to(point)) {
            return Ok((leaf.clone(), None));
        }
        let Leaf { label, counts, summary, to } = source.step(point, meter)?;
        let key = summary.as_ref().map(|summary| FxBuildHasher.hash_one(summary.identity()));
        let is_same = |known: &&Rc<Block>| {
            matches!(known.word, Word::Leaf(known) if known == label)
                && known.summary.as_ref().map(Summary::identity) == summary.as_ref().map(Summary::identity)
        };
        let leaf = key.and_then(|key| self.leaves.get(&key).filter(is_same).cloned()).unwrap_or_else(|| {
            self.leaves_made += 1;
            Rc::new(Block {
                word: Word::Leaf(label),
                summary,
                weight: counts.into(),
                level: 0,
                first: self.leaves_made,
            })
        });
        if let Some(key) = key {
            if self.leaves.len() == MOST_LEAVES {
                *self = Forward { leaves_made: self.leaves_made, ..Forward::remembering(self.most_recent) };
            }
            self.leaves.insert(key, leaf.clone());
            remember(&mut self.recent, leaf.clone(), self.most_recent);
        }
        Ok((leaf, Some(to)))
    }

    /// The known block of the highest level that may start here. Closes the collections that it would come round in.
    fn longest_block(
        &mut self,
        leaf: &Rc<Block>,
        point: &Point,
        left: Option<u128>,
        levels: &mut Vec<Collection>,
    ) -> Rc<Block> {
        loop {
            // A block starts only where all lower levels have just closed, so that the cuts keep in step.
            let open = levels.iter().position(|level| !level.runs.is_empty());
            let top = open.unwrap_or(1);
            let known = (1..=top).rev().filter_map(|level| self.blocks.get(&(leaf.first, level)));
            let fits = |block: &&Rc<Block>| left.is_none_or(|left| block.weight < left) && block.applies_to(point);
            let block = known.flat_map(|blocks| blocks.iter().rev()).find(fits).unwrap_or(leaf).clone();
            let comes_round = |level: &Collection| {
                level.members.contains(&Rc::as_ptr(&block))
                    && level.runs.last().is_some_and(|last| !Rc::ptr_eq(&last.block, &block))
            };
            match open {
                Some(open) if comes_round(&levels[open]) => self.close(levels, open),
                _ => return block,
            }
        }
    }

    fn close(&mut self, levels: &mut Vec<Collection>, level: usize) {
        let runs = std::mem::take(&mut levels[level]).runs;
        let (witness, first) = (runs[0].witness.clone(), runs[0].block.first);
        let summary = witness.as_ref().and_then(|start| summary_of(&runs, start));
        // The whole journey's weight fits, and this is a part of it.
        let weight = runs.iter().map(|run| run.block.weight * run.count).sum();
        let word = Word::Runs(runs.into_iter().map(|run| (run.block, run.count)).collect());
        let block = Rc::new(Block { word, summary, weight, level: level + 1, first });
        if block.summary.is_some() {
            remember(self.blocks.entry((first, level + 1)).or_default(), block.clone(), BLOCKS_PER_START);
        }
        push(levels, Run { block, count: 1, witness });
    }
}

impl Block {
    fn applies_to(&self, point: &Point) -> bool {
        self.summary.as_ref().is_some_and(|summary| summary.applies_to(point))
    }
}

/// Repeats a block that applies as often as it may. Returns the count, and whether it was cut short as erratic.
fn leap<E>(block: &Block, point: &mut Point, left: Option<u128>) -> Result<(u128, bool), Halt<E>> {
    let summary = block.summary.as_ref().expect("a block that applies has a summary");
    // A run ends on a step that counts, which a longer block need not.
    let most = left.and_then(|left| (left - u128::from(block.level > 0)).checked_div(block.weight));
    let most = most.map(|most| Int::from(dashu_int::IBig::from(most)));
    let (count, values, is_erratic) = match summary.repeats(point, most.as_ref()) {
        Repeats::Exactly(count, values) => (count.to_i128().ok_or(Halt::TooLarge)?, values, false),
        Repeats::Erratic(values) => (TRIAL as i128, values, true),
        Repeats::Forever => {
            let turns_pass = summary.changes.first().is_some_and(|change| change.0 == TURNS);
            return Err(Halt::Endless { turns_pass: turns_pass || point.values[TURNS] == LARGEST.into() });
        }
    };
    point.values = values;
    point.sides.clone_from(&summary.sides[1]);
    Ok((count as u128, is_erratic))
}

fn push(levels: &mut Vec<Collection>, run: Run) {
    if levels.len() <= run.block.level {
        levels.resize_with(run.block.level + 1, Collection::default);
    }
    let level = &mut levels[run.block.level];
    match level.runs.last_mut() {
        Some(last) if Rc::ptr_eq(&last.block, &run.block) && last.count.checked_add(run.count).is_some() => {
            last.count += run.count;
            last.witness = last.witness.take().filter(|_| run.witness.is_some());
        }
        _ => {
            level.members.insert(Rc::as_ptr(&run.block));
            level.runs.push(run);
        }
    }
}

fn remember(blocks: &mut Vec<Rc<Block>>, block: Rc<Block>, most: usize) {
    if blocks.len() == most {
        blocks.remove(0);
    }
    blocks.push(block);
}
