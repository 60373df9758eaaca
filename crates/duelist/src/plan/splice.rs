//! Cuts and joins plans without spelling them out, so the work follows their text and not their length.

use super::length::Lengths;
use super::{Item, Plan, Step};
use crate::model::Rules;

impl Plan {
    /// The plan over another fight's actions.
    pub(crate) fn translated(&self, rules: &Rules, action_of: impl Fn(usize) -> usize) -> Plan {
        let mut plan = Plan::over(rules.actions.iter().map(|action| &action.name));
        plan.steps = plan.adopted(self, &self.steps, &action_of, &mut vec![None; self.parts.len()]);
        plan
    }

    /// Each action with how often it comes in a row. `None` if there are more runs than `most`.
    pub(crate) fn runs(&self, most: usize) -> Option<Vec<(usize, u128)>> {
        let (mut runs, mut open) = (Vec::new(), Vec::from_iter(self.steps.iter().rev().map(|it| (&it.item, it.count))));
        while let Some((item, count)) = open.pop().filter(|_| runs.len() <= most) {
            let inner = match item {
                Item::Action(action) => {
                    runs.push((*action, count));
                    continue;
                }
                Item::Part(part) => &self.parts[*part].steps,
                Item::Group(inner) => inner,
            };
            open.extend((count > 1 && !inner.is_empty()).then_some((item, count - 1)));
            open.extend(inner.iter().rev().map(|step| (&step.item, step.count)));
        }
        (runs.len() <= most).then_some(runs)
    }

    /// Moves the start of `source` here, as far as its next `count` actions that are `marked`. Those become `action`.
    pub(crate) fn append_from(&mut self, source: &mut Plan, marked: &[bool], count: u128, action: usize) {
        let taken = source.take(|action| marked[action], count);
        let action_of = |other: usize| if marked[other] { action } else { other };
        let steps = self.adopted(source, &taken, &action_of, &mut vec![None; source.parts.len()]);
        steps.into_iter().for_each(|step| self.push(step));
    }

    /// Its first actions.
    pub(crate) fn beginning(mut self, count: u128) -> Plan {
        let taken = self.take(|_| true, count);
        self.steps.clear();
        taken.into_iter().for_each(|step| self.push(step));
        self
    }

    /// Removes its start, as far as its next `count` actions that are marked.
    fn take(&mut self, is_marked: impl Fn(usize) -> bool, mut count: u128) -> Vec<Step> {
        let (mut taken, mut rest) = (Vec::new(), std::mem::take(&mut self.steps));
        let lengths = Lengths::of(self, is_marked);
        rest.reverse();
        while let Some(step) = rest.pop_if(|_| count > 0) {
            let each = lengths.item(&step.item);
            // A round that holds the last of them is opened, since more may follow in it.
            let fitting = if matches!(step.item, Item::Action(_)) { count } else { count - 1 };
            let whole = fitting.checked_div(each).map_or(step.count, |whole| whole.min(step.count));
            count -= whole * each;
            taken.push(Step { item: step.item.clone(), count: whole });
            let inner: &[Step] = match &step.item {
                _ if whole == step.count => continue,
                Item::Action(_) => &[],
                Item::Part(part) => &self.parts[*part].steps,
                Item::Group(inner) => inner,
            };
            rest.push(Step { item: step.item.clone(), count: step.count - whole - u128::from(!inner.is_empty()) });
            rest.extend(inner.iter().rev().cloned());
        }
        self.steps = rest.into_iter().rev().collect();
        taken
    }

    /// Another plan's steps as this one's. `parts` holds the copies that have been made of its parts.
    fn adopted(
        &mut self,
        source: &Plan,
        steps: &[Step],
        action_of: &impl Fn(usize) -> usize,
        parts: &mut [Option<usize>],
    ) -> Vec<Step> {
        let mut adopted = Vec::new();
        for step in steps.iter().filter(|step| step.count > 0) {
            let item = match &step.item {
                Item::Action(action) => Item::Action(action_of(*action)),
                Item::Group(inner) => Item::Group(self.adopted(source, inner, action_of, parts)),
                Item::Part(part) => Item::Part(parts[*part].unwrap_or_else(|| {
                    let inner = self.adopted(source, &source.parts[*part].steps, action_of, parts);
                    *parts[*part].insert(self.define_next(inner))
                })),
            };
            Step { item, count: step.count }.append_to(&mut adopted);
        }
        adopted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::fights::Dice;

    fn steps(dice: &Dice, depth: u32, parts: usize) -> Vec<Step> {
        let item = || match dice.below(3) {
            0 if depth > 0 => Item::Group(steps(dice, depth - 1, parts)),
            1 if parts > 0 => Item::Part(dice.below(parts)),
            _ => Item::Action(dice.below(3)),
        };
        (0..dice.roll(1..=3)).map(|_| Step { item: item(), count: dice.roll(1..=4) as u128 }).collect()
    }

    #[test]
    fn cuts_and_runs_are_those_of_the_plan_spelt_out() {
        for seed in 0..500 {
            let (dice, mut source) = (Dice::new(seed), Plan::over(["a", "b", "c", "d"]));
            source.define_next(steps(&dice, 1, 0));
            source.steps = steps(&dice, 2, 1);
            let all: Vec<_> = source.action_indices().collect();
            let runs = source.runs(usize::MAX).unwrap();
            assert!(runs.iter().flat_map(|&(action, count)| vec![action; count as usize]).eq(all.clone()), "{seed}");

            let (count, mut start) = (dice.roll(1..=30) as usize, Plan::over(source.actions.clone()));
            start.append_from(&mut source, &[true, true, false, false], count as u128, 3);
            let cut = (0..all.len()).filter(|&at| all[at] < 2).nth(count - 1).map_or(all.len(), |last| last + 1);
            assert!(start.action_indices().eq(all[..cut].iter().map(|&it| if it < 2 { 3 } else { it })), "{seed}");
            assert!(source.action_indices().eq(all[cut..].iter().copied()), "{seed}");
        }
    }
}
