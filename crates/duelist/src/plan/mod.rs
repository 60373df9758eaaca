//! Plans: actions in order, with repeats and named parts.

mod fold;
pub(crate) mod journal;
mod length;
mod parse;
mod print;
pub(crate) mod replay;
mod spell;
mod splice;

pub(crate) use parse::read;

use crate::model::Rules;

/// A way to play a fight, such as `debuff*2 (buff cure)*10 attack`.
///
/// Repeats and named parts keep it short: a plan of 10^36 turns fits on a screen. It prints in the plan notation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// The names that [`Item::Action`] indexes.
    pub(crate) actions: Vec<String>,
    /// A part refers only to parts before it.
    pub(crate) parts: Vec<Part>,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) steps: Vec<Step>,
}

/// An item, played `count` times in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub(crate) item: Item,
    pub(crate) count: u128,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Action(usize),
    Part(usize),
    Group(Vec<Step>),
}

impl Step {
    pub(crate) fn action(action: usize, count: u128) -> Step {
        Step { item: Item::Action(action), count }
    }

    pub(crate) fn part(part: usize, count: u128) -> Step {
        Step { item: Item::Part(part), count }
    }

    pub(crate) fn group(steps: Vec<Step>, count: u128) -> Step {
        Step { item: Item::Group(steps), count }
    }

    /// Appends this step in its simplest form: no empty step, no needless brackets, and equal neighbours merged.
    pub(crate) fn append_to(self, steps: &mut Vec<Step>) {
        let Step { item, count } = self;
        match item {
            _ if count == 0 => {}
            Item::Group(inner) if count == 1 || inner.is_empty() => {
                inner.into_iter().for_each(|step| step.append_to(steps));
            }
            Item::Group(mut inner) if inner.len() == 1 && is_written(inner[0].count.checked_mul(count)) => {
                inner[0].count *= count;
                inner.remove(0).append_to(steps);
            }
            item => match steps.last_mut() {
                Some(last) if last.item == item && is_written(last.count.checked_add(count)) => last.count += count,
                _ => steps.push(Step { item, count }),
            },
        }
    }
}

impl Plan {
    /// An empty plan over these actions.
    pub(crate) fn over(actions: impl IntoIterator<Item = impl Into<String>>) -> Plan {
        Plan { actions: actions.into_iter().map(Into::into).collect(), ..Plan::default() }
    }

    /// These actions of a fight, as a user would write them.
    pub(crate) fn named(rules: &Rules, actions: &[usize]) -> Plan {
        let mut named: Vec<_> = actions.iter().flat_map(|&action| rules.named(action)).collect();
        // Where the enemy could go on with free actions, only its pass says that it does not.
        let may_go_on =
            rules.actions.iter().any(|it| it.owner == crate::model::Owner::Enemy && it.is_free && !it.is_automatic);
        named.extend(actions.last().filter(|&&last| may_go_on && rules.actions[last].is_automatic));
        // The actions that engines add come last, and have a space in their names.
        Plan::folded(
            rules.actions.iter().map(|it| it.name.clone()).take_while(|name| !name.contains(' ')).collect(),
            &named,
        )
    }

    /// The same without some actions.
    pub(crate) fn without(mut self, is_dropped: impl Fn(&str) -> bool) -> Plan {
        fn keep(steps: &mut Vec<Step>, is_dropped: &[bool]) {
            for mut step in std::mem::take(steps) {
                match &mut step.item {
                    Item::Action(action) if is_dropped[*action] => continue,
                    Item::Group(inner) => keep(inner, is_dropped),
                    _ => {}
                }
                step.append_to(steps);
            }
        }
        let is_dropped: Vec<_> = self.actions.iter().map(|name| is_dropped(name)).collect();
        let mut without = self.clone();
        without
            .parts
            .iter_mut()
            .map(|part| &mut part.steps)
            .chain([&mut without.steps])
            .for_each(|it| keep(it, &is_dropped));
        // The notation has no empty part.
        if without.parts.iter().all(|part| !part.steps.is_empty()) {
            self = without;
        }
        self
    }

    pub(crate) fn push(&mut self, step: Step) {
        step.append_to(&mut self.steps);
    }

    /// Names a part, and returns its index for [`Step::part`].
    pub(crate) fn define(&mut self, name: String, steps: Vec<Step>) -> usize {
        self.parts.push(Part { name, steps });
        self.parts.len() - 1
    }

    /// The same, with the next name that no action has.
    fn define_next(&mut self, steps: Vec<Step>) -> usize {
        let mut name = format!("part{}", self.parts.len() + 1);
        while self.actions.iter().any(|action| action.split('[').next() == Some(&name)) {
            name.push('_');
        }
        self.define(name, steps)
    }

    /// The actions one by one, produced lazily.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.action_indices().map(|action| self.actions[action].as_str())
    }

    pub(crate) fn action_indices(&self) -> impl Iterator<Item = usize> {
        // A frame holds the steps left in one list, and how often the first of them has been played.
        let mut frames = vec![(self.steps.as_slice(), 0)];
        let mut part_is_empty = Vec::new();
        for part in &self.parts {
            part_is_empty.push(part.steps.iter().all(|step| is_empty(step, &part_is_empty)));
        }
        std::iter::from_fn(move || {
            loop {
                let (steps, played) = frames.last_mut()?;
                let Some((step, rest)) = steps.split_first() else {
                    frames.pop();
                    continue;
                };
                if *played == step.count || is_empty(step, &part_is_empty) {
                    (*steps, *played) = (rest, 0);
                    continue;
                }
                *played += 1;
                match &step.item {
                    Item::Action(action) => return Some(*action),
                    Item::Part(part) => frames.push((&self.parts[*part].steps, 0)),
                    Item::Group(inner) => frames.push((inner, 0)),
                }
            }
        })
    }
}

/// Whether a count fits the plan notation.
fn is_written(count: Option<u128>) -> bool {
    count.is_some_and(|count| i128::try_from(count).is_ok())
}

fn is_empty(step: &Step, part_is_empty: &[bool]) -> bool {
    step.count == 0
        || match &step.item {
            Item::Action(_) => false,
            Item::Part(part) => part_is_empty[*part],
            Item::Group(inner) => inner.iter().all(|step| is_empty(step, part_is_empty)),
        }
}
