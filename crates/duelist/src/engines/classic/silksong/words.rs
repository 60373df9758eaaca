//! Words of actions that are built from one another, and the choice of which to name in a plan.

use crate::plan::{Item, Plan, Step};

/// A word that is used in several places is spelled out in each if that takes at most this many names.
const LONGEST_SHARED: usize = 4;
/// The same for a word that is repeated in one place. It keeps brackets shallow.
const LONGEST_BRACKETED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Action(usize),
    /// An index into [`Words`].
    Joined(usize),
}

/// Each joined word as its pieces: earlier words, with how often each is repeated.
#[derive(Default)]
pub(super) struct Words(Vec<Vec<(Word, u128)>>);

impl Words {
    /// The pieces one after another. Joining the same pieces again gives the same word.
    pub(super) fn join<const N: usize>(&mut self, pieces: [(Word, u128); N]) -> Word {
        let pieces: Vec<_> = pieces.into_iter().filter(|&(_, count)| count > 0).collect();
        if let [(word, 1)] = pieces[..] {
            return word;
        }
        Word::Joined(self.0.iter().position(|known| *known == pieces).unwrap_or_else(|| {
            self.0.push(pieces);
            self.0.len() - 1
        }))
    }

    /// Writes `whole` into an empty plan. If `cycle` needs a name, it is called that.
    pub(super) fn plan(&self, mut plan: Plan, whole: Word, cycle: Word) -> Plan {
        let uses = self.uses(whole);
        let mut written = Vec::new();
        for (index, (pieces, counts)) in self.0.iter().zip(&uses).enumerate() {
            let steps = if counts.is_empty() { Vec::new() } else { spell(pieces, &written) };
            let longest = match counts[..] {
                [1] => usize::MAX,
                [_] => LONGEST_BRACKETED,
                _ => LONGEST_SHARED,
            };
            if length(&steps) <= longest {
                written.push(steps);
                continue;
            }
            let name =
                if Word::Joined(index) == cycle { "cycle".into() } else { format!("part{}", plan.parts.len() + 1) };
            written.push(vec![Step::part(plan.define(name, steps), 1)]);
        }
        spell(&[(whole, 1)], &written).into_iter().for_each(|step| plan.push(step));
        plan
    }

    /// For each joined word, its count in every place where `whole` uses it.
    fn uses(&self, whole: Word) -> Vec<Vec<u128>> {
        let mut uses = vec![Vec::new(); self.0.len()];
        let mut pending = vec![(whole, 1)];
        while let Some((word, count)) = pending.pop() {
            if let Word::Joined(index) = word {
                if uses[index].is_empty() {
                    pending.extend(&self.0[index]);
                }
                uses[index].push(count);
            }
        }
        uses
    }
}

/// The pieces as steps, given the steps that stand for each earlier word.
fn spell(pieces: &[(Word, u128)], written: &[Vec<Step>]) -> Vec<Step> {
    let mut steps = Vec::new();
    for &(word, count) in pieces {
        match word {
            Word::Action(action) => Step::action(action, count),
            Word::Joined(index) => Step::group(written[index].clone(), count),
        }
        .append_to(&mut steps);
    }
    absorb_copies(&mut steps);
    steps
}

/// Turns `a b (a b)*3 a b` into `(a b)*5`.
fn absorb_copies(steps: &mut Vec<Step>) {
    let mut at = 0;
    while let Some(step) = steps.get(at) {
        let copy = match &step.item {
            Item::Group(inner) if steps[..at].ends_with(inner) => at - inner.len()..at,
            Item::Group(inner) if steps[at + 1..].starts_with(inner) => at + 1..at + 1 + inner.len(),
            _ => {
                at += 1;
                continue;
            }
        };
        steps[at].count += 1;
        steps.drain(copy);
        std::mem::take(steps).into_iter().for_each(|step| step.append_to(steps));
        at = 0;
    }
}

/// How many names it takes to write the steps.
fn length(steps: &[Step]) -> usize {
    steps.iter().map(|step| if let Item::Group(inner) = &step.item { length(inner) } else { 1 }).sum()
}
