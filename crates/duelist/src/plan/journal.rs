//! Folds a play into a plan as it goes, so that a regular play takes little memory however long it is.

use super::{Item, Plan, Step};
use crate::base::budget::Stop;
use crate::fast_forward::Run;

const LONGEST_BATCH: usize = 1 << 20;
/// Generous figures for the memory that folding an action and keeping a step take, copies included.
const BYTES_PER_ACTION: usize = 256;
const BYTES_PER_STEP: usize = 8 * size_of::<Step>();

pub(crate) struct Journal {
    plan: Plan,
    /// The actions that follow the plan.
    batch: Vec<usize>,
    /// One round of the plan's last step, if the play may still be repeating it.
    round: Vec<usize>,
    batch_length: usize,
    steps_left: usize,
}

impl Journal {
    pub(crate) fn new(action_names: Vec<String>, memory_limit: usize) -> Journal {
        Journal {
            plan: Plan::over(action_names),
            batch: Vec::new(),
            round: Vec::new(),
            batch_length: (memory_limit / BYTES_PER_ACTION).clamp(1024, LONGEST_BATCH),
            steps_left: memory_limit / BYTES_PER_STEP,
        }
    }

    pub(crate) fn push(&mut self, action: usize) -> Result<(), Stop> {
        self.batch.push(action);
        if self.batch == self.round {
            self.plan.steps.last_mut().expect("a round is that of a step").count += 1;
            self.batch.clear();
        } else if self.batch.len() == self.batch_length {
            let mut steps = self.fold();
            self.steps_left = self.steps_left.checked_sub(size(&steps)).ok_or(Stop::Memory)?;
            self.keep_last_repeat_open(&mut steps);
            self.plan.steps.append(&mut steps);
        }
        Ok(())
    }

    /// Adds a stretch that was fast-forwarded.
    pub(crate) fn append(&mut self, runs: &[Run]) -> Result<(), Stop> {
        self.fold().into_iter().for_each(|step| self.plan.push(step));
        let known = self.plan.steps.len().saturating_sub(1);
        self.plan.append(runs);
        self.steps_left = self.steps_left.checked_sub(size(&self.plan.steps[known..])).ok_or(Stop::Memory)?;
        Ok(())
    }

    /// All that was played, which leaves the journal spent.
    pub(crate) fn take_plan(&mut self) -> Plan {
        self.fold().into_iter().for_each(|step| self.plan.push(step));
        std::mem::take(&mut self.plan)
    }

    fn fold(&mut self) -> Vec<Step> {
        self.round.clear();
        Plan::folded(self.plan.actions.clone(), &std::mem::take(&mut self.batch)).steps
    }

    /// If the steps end in a long repeat and the start of another round of it, that start goes back to the batch.
    fn keep_last_repeat_open(&mut self, steps: &mut Vec<Step>) {
        let expand = |steps: &[Step]| Plan { steps: steps.to_vec(), ..Plan::default() }.action_indices().collect();
        let is_long = |step: &Step| step.count > 1 && length(step) > self.batch_length as u128 / 4;
        let Some(last) = steps.iter().rposition(is_long) else { return };
        let round: Vec<_> = expand(&[Step { item: steps[last].item.clone(), count: 1 }]);
        let rest: Vec<_> = expand(&steps[last + 1..]);
        if rest.len() < round.len() && round.starts_with(&rest) {
            steps.truncate(last + 1);
            (self.round, self.batch) = (round, rest);
        }
    }
}

fn inner(step: &Step) -> &[Step] {
    if let Item::Group(inner) = &step.item { inner } else { &[] }
}

/// How many steps are written.
fn size(steps: &[Step]) -> usize {
    steps.iter().map(|step| 1 + size(inner(step))).sum()
}

/// How many actions are played.
fn length(step: &Step) -> u128 {
    step.count * inner(step).iter().map(length).sum::<u128>().max(1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn journalled(actions: &[usize]) -> Plan {
        let mut journal = Journal::new(["a", "b", "c"].map(String::from).to_vec(), 1 << 30);
        journal.batch_length = 64;
        actions.iter().for_each(|&action| journal.push(action).unwrap());
        journal.take_plan()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn the_plan_plays_what_was_pushed(
            blocks in prop::collection::vec((prop::collection::vec(0..3usize, 0..12), 1..40usize), 0..6)
        ) {
            let actions: Vec<_> = blocks.into_iter().flat_map(|(block, count)| block.repeat(count)).collect();
            prop_assert_eq!(journalled(&actions).action_indices().collect::<Vec<_>>(), actions);
        }
    }

    #[test]
    fn a_repeat_runs_on_across_batches() {
        assert_eq!(journalled(&[0, 0, 0, 0, 1].repeat(1000)).to_string(), "(a*4 b)*1000");
    }

    #[test]
    fn an_irregular_play_meets_the_memory_limit() {
        let mut journal = Journal::new(["a", "b"].map(String::from).to_vec(), 1 << 20);
        let stop = (0..100_000u32).try_for_each(|turn| journal.push(turn.count_ones() as usize % 2));
        assert_eq!(stop, Err(Stop::Memory));
    }
}
