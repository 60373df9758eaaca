//! Spells a fast-forwarded play out as a plan, naming what it would otherwise repeat.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Item, Plan, Step};
use crate::summary::{Block, Run, Word};

/// A block that is used twice gets a name if it is longer than this, and any block does if it is nested deeper.
const LONGEST_UNNAMED: usize = 6;
const DEEPEST_UNNAMED: usize = 20;

impl Plan {
    /// Appends runs whose steps are labelled with this plan's actions.
    pub(crate) fn append(&mut self, runs: &[Run]) {
        let mut speller = Speller {
            plan: self,
            uses: FxHashMap::default(),
            spelt: FxHashMap::default(),
            named: FxHashMap::default(),
        };
        runs.iter().for_each(|run| speller.count_uses(&run.block));
        for run in runs {
            let steps = speller.steps(&run.block);
            speller.plan.push(Step::group(steps, run.count));
        }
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

    fn steps(&mut self, block: &Rc<Block>) -> Vec<Step> {
        let runs = match (&block.word, self.spelt.get(&Rc::as_ptr(block))) {
            (Word::Leaf(action), _) => return vec![Step::action(*action, 1)],
            (_, Some(steps)) => return steps.clone(),
            (Word::Runs(runs), None) => runs,
        };
        let mut steps = Vec::new();
        for (inner, count) in runs {
            Step::group(self.steps(inner), *count).append_to(&mut steps);
        }
        let (length, depth) = shape(&steps);
        if self.uses[&Rc::as_ptr(block)] > 1 && length > LONGEST_UNNAMED || depth > DEEPEST_UNNAMED {
            let plan = &mut *self.plan;
            let part = self.named.entry(steps).or_insert_with_key(|steps| {
                let mut name = format!("part{}", plan.parts.len() + 1);
                while plan.actions.iter().any(|action| action.split('[').next() == Some(&name)) {
                    name.push('_');
                }
                plan.define(name, steps.clone())
            });
            steps = vec![Step::part(*part, 1)];
        }
        self.spelt.insert(Rc::as_ptr(block), steps.clone());
        steps
    }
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
