//! Counts a plan's actions without playing it. Counts stop at `u128::MAX`.

use super::{Item, Plan, Step};

impl Plan {
    pub(crate) fn length(&self) -> u128 {
        Lengths::of(self, |_| true).steps(&self.steps)
    }

    pub(crate) fn uses_of(&self, action: usize) -> u128 {
        Lengths::of(self, |other| other == action).steps(&self.steps)
    }

    /// One round of the repeat that takes up most of the plan, and how often it comes.
    pub(crate) fn main_cycle(&self) -> Option<(Plan, u128)> {
        let lengths = Lengths::of(self, |_| true);
        let step = self.steps.iter().filter(|step| step.count > 1).max_by_key(|step| lengths.step(step))?;
        Some((Plan { steps: vec![Step { count: 1, ..step.clone() }], ..self.clone() }, step.count))
    }
}

/// Counts some of the actions in a plan's steps.
pub(super) struct Lengths<F> {
    counts: F,
    parts: Vec<u128>,
}

impl<F: Fn(usize) -> bool> Lengths<F> {
    pub(super) fn of(plan: &Plan, counts: F) -> Self {
        let mut lengths = Lengths { counts, parts: Vec::new() };
        for part in &plan.parts {
            lengths.parts.push(lengths.steps(&part.steps));
        }
        lengths
    }

    fn steps(&self, steps: &[Step]) -> u128 {
        steps.iter().map(|step| self.step(step)).fold(0, u128::saturating_add)
    }

    fn step(&self, step: &Step) -> u128 {
        step.count.saturating_mul(self.item(&step.item))
    }

    pub(super) fn item(&self, item: &Item) -> u128 {
        match item {
            Item::Action(action) => (self.counts)(*action).into(),
            Item::Part(part) => self.parts[*part],
            Item::Group(inner) => self.steps(inner),
        }
    }
}
