//! Spells a fast-forwarded play out as a plan, naming what it would otherwise repeat.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Item, Plan, Step};
use crate::fast_forward::{Block, Run, Word};

/// A block that is used twice gets a name if it is longer than this, and any block does if it is nested deeper.
const LONGEST_UNNAMED: usize = 6;
const DEEPEST_UNNAMED: usize = 20;

/// A plan of up to this many actions reads better when it is folded afresh.
const LONGEST_REFOLDED: usize = 20_000;

impl Plan {
    /// The same play, without the seams that fast-forwarding left, if it is short.
    pub(crate) fn tidied(self) -> Plan {
        let actions: Vec<_> = self.action_indices().take(LONGEST_REFOLDED + 1).collect();
        if actions.len() > LONGEST_REFOLDED { self } else { Plan::folded(self.actions, &actions) }
    }

    /// Appends runs whose steps are labelled with this plan's actions.
    pub(crate) fn append(&mut self, runs: &[Run]) {
        let mut speller = Speller {
            plan: self,
            uses: FxHashMap::default(),
            spelt: FxHashMap::default(),
            named: FxHashMap::default(),
        };
        runs.iter().for_each(|run| speller.count_uses(&run.block));
        let steps = speller.joined(runs.iter().map(|run| (&run.block, run.count)));
        steps.into_iter().for_each(|step| self.push(step));
    }
}

struct Speller<'p> {
    plan: &'p mut Plan,
    uses: FxHashMap<*const Block, usize>,
    spelt: FxHashMap<*const Block, Vec<Step>>,
    /// Blocks with different guards may be spelt alike.
    named: FxHashMap<Vec<Step>, usize>,
}

impl Speller<'_> {
    fn count_uses(&mut self, block: &Rc<Block>) {
        let uses = self.uses.entry(Rc::as_ptr(block)).or_default();
        *uses += 1;
        if let (1, Word::Runs(runs)) = (*uses, &block.word) {
            runs.iter().for_each(|(inner, _)| self.count_uses(inner));
        }
    }

    fn joined<'b>(&mut self, runs: impl Iterator<Item = (&'b Rc<Block>, u128)>) -> Vec<Step> {
        let mut steps = Vec::new();
        for (block, count) in runs {
            Step::group(self.steps(block), count).append_to(&mut steps);
        }
        absorbed(refolded(&steps))
    }

    fn steps(&mut self, block: &Rc<Block>) -> Vec<Step> {
        let runs = match (&block.word, self.spelt.get(&Rc::as_ptr(block))) {
            (Word::Leaf(action), _) => return vec![Step::action(*action, 1)],
            (_, Some(steps)) => return steps.clone(),
            (Word::Runs(runs), None) => runs,
        };
        let mut steps = self.joined(runs.iter().map(|(inner, count)| (inner, *count)));
        let (length, depth) = shape(&steps);
        if self.uses[&Rc::as_ptr(block)] > 1 && length > LONGEST_UNNAMED || depth > DEEPEST_UNNAMED {
            let plan = &mut *self.plan;
            let part = self.named.entry(steps).or_insert_with_key(|steps| plan.define_next(steps.clone()));
            steps = vec![Step::part(*part, 1)];
        }
        self.spelt.insert(Rc::as_ptr(block), steps.clone());
        steps
    }
}

/// Folds the repeats that fast-forwarding took for different, because their guards were.
fn refolded(steps: &[Step]) -> Vec<Step> {
    fn restored(folded: &[Step], originals: &[Step]) -> Vec<Step> {
        let mut steps = Vec::new();
        for Step { item, count } in folded {
            let inner = match item {
                Item::Action(first) | Item::Part(first) => vec![originals[*first].clone()],
                Item::Group(inner) => restored(inner, originals),
            };
            Step::group(inner, *count).append_to(&mut steps);
        }
        steps
    }
    let mut first_of = FxHashMap::default();
    let firsts: Vec<_> = steps.iter().enumerate().map(|(at, step)| *first_of.entry(step).or_insert(at)).collect();
    restored(&Plan::folded(vec![String::new(); steps.len()], &firsts).steps, steps)
}

/// Counts a round that stands next to its own repeat as part of it.
fn absorbed(steps: Vec<Step>) -> Vec<Step> {
    let (mut done, mut position) = (Vec::new(), 0);
    while let Some(mut step) = steps.get(position).cloned() {
        position += 1;
        if let Item::Group(round) = &step.item {
            while step.count < u128::MAX / 4 && (done.ends_with(round) || steps[position..].starts_with(round)) {
                match done.ends_with(round) {
                    true => done.truncate(done.len() - round.len()),
                    false => position += round.len(),
                }
                step.count += 1;
            }
        }
        step.append_to(&mut done);
    }
    done
}

/// How many names are written, and how deep the brackets go.
fn shape(steps: &[Step]) -> (usize, usize) {
    steps.iter().fold((0, 0), |(length, depth), step| match &step.item {
        Item::Group(inner) => {
            let inner = shape(inner);
            (length + inner.0, depth.max(inner.1 + 1))
        }
        _ => (length + 1, depth),
    })
}
