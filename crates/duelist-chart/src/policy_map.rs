//! Cuts a policy into maps over two of its columns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use duelist::{Cancel, Policy};

use crate::policy_axes::{self, View};
use crate::scale::grouped;
use crate::style::FILLS;

const MOST_BINS: u128 = 200;

/// How many states of a bin choose each action.
type Votes = [f32; FILLS.len()];

/// A policy in a size that can be drawn.
pub struct PolicyMap {
    /// At most two.
    pub axes: Vec<Bins>,
    /// The commonest first. There is a fill for each.
    pub actions: Vec<String>,
    /// At least one.
    pub panels: Vec<Panel>,
    /// What a reader should know, as sentences.
    pub notes: Vec<String>,
}

/// One map.
pub struct Panel {
    /// The values of the other columns.
    pub heading: String,
    /// The commonest action of each bin that has a state. The last axis varies fastest.
    pub cells: Vec<Option<usize>>,
}

/// A column as an axis.
pub struct Bins {
    /// The column's name.
    pub name: String,
    /// Its least value.
    pub low: i128,
    /// The distance between its values.
    pub step: u128,
    /// How many values it spans.
    pub values: u128,
    /// How many values share a bin.
    pub size: u128,
    /// How many bins there are.
    pub count: usize,
    /// If the column holds an enum, what each of its values is called.
    pub labels: Vec<String>,
    column: usize,
}

/// The values of one column: all are `low` plus a multiple of `step`.
#[derive(Clone, Copy)]
struct Span {
    low: i128,
    high: i128,
    /// 0 while there is one value.
    step: u128,
}

impl PolicyMap {
    /// The error is why there is no map.
    pub fn of(policy: &Policy, cancel: &Cancel) -> Result<PolicyMap, String> {
        PolicyMap::along(policy, &[], cancel)
    }

    pub(crate) fn along(policy: &Policy, names: &[String], cancel: &Cancel) -> Result<PolicyMap, String> {
        let bare = |name: &str| name.replace(' ', "");
        let column = |name: &String| {
            let known = || policy.columns().iter().take(30).map(String::as_str).collect::<Vec<_>>().join(", ");
            let found = policy.columns().iter().position(|column| bare(column) == bare(name));
            found.ok_or_else(|| format!("the policy does not look at `{name}`; it looks at {}", known()))
        };
        let asked: Vec<_> = names.iter().map(column).collect::<Result<_, _>>()?;
        if asked.len() > 3 || (1..asked.len()).any(|at| asked[..at].contains(&asked[at])) {
            return Err("a policy is drawn over up to three different variables".into());
        }
        let ((mut spans, mut actions), visits) = (survey(policy, cancel)?, policy_axes::visits(policy));
        visits
            .iter()
            .for_each(|(values, _)| spans.iter_mut().zip(values).for_each(|(span, &value)| span.include(value)));
        let view = View::choose(&spans.iter().map(|span| span.count()).collect::<Vec<_>>(), &visits, &asked);
        let axes: Vec<_> = view.axes.iter().map(|&column| Bins::new(policy, column, spans[column])).collect();
        let empty = vec![Votes::default(); axes.iter().map(|axis| axis.count).product()];
        let mut panels: BTreeMap<_, _> = view.panels.iter().map(|key| (key.clone(), empty.clone())).collect();
        let (others, mut key) = (&view.keys, Vec::new());
        let mut vote = |values: &[i128], action: &str, weight: f32| {
            key.clear();
            key.extend(others.iter().map(|&column| values[column]));
            let fill = actions.iter().take(FILLS.len()).position(|known| known == action).unwrap_or(FILLS.len() - 1);
            if let Some(bins) = panels.get_mut(&key) {
                bins[axes.iter().fold(0, |bin, axis| bin * axis.count + axis.bin(values))][fill] += weight;
            }
        };
        visit(policy, cancel, &mut vote)?;
        // Where states are merged, those that play meets speak for the rest.
        visits.iter().filter(|_| !view.merged.is_empty()).for_each(|(values, action)| vote(values, action, 1e4));
        if panels.is_empty() {
            return Err("the fight ends before any choice".into());
        }

        if actions.len() > FILLS.len() {
            actions.splice(FILLS.len() - 1.., ["any other action".into()]);
        }
        let setting = |(&column, value): (&usize, i128)| {
            let value = policy.name_of(column, value).map_or_else(|| value.to_string(), str::to_owned);
            format!("{} = {value}", policy.columns()[column])
        };
        let panel = |(key, bins): (Vec<i128>, Vec<Votes>)| Panel {
            heading: others.iter().zip(key).map(setting).collect::<Vec<_>>().join(", "),
            cells: bins.iter().map(winner).collect(),
        };
        let notes = notes(policy, &axes, &view);
        Ok(PolicyMap { axes, actions, panels: panels.into_iter().map(panel).collect(), notes })
    }
}

fn notes(policy: &Policy, axes: &[Bins], view: &View) -> Vec<String> {
    let (states, plural) = (grouped(policy.states()), if policy.states() == 1 { "" } else { "s" });
    let mut notes = vec![format!("The action to choose in each state. The policy covers {states} state{plural}.")];
    let names = |columns: &[usize]| {
        columns.iter().take(8).map(|&it| policy.columns()[it].as_str()).collect::<Vec<_>>().join(", ")
    };
    if view.share < 1.0 {
        let (keys, percent) = (names(&view.keys), (view.share * 100.0).floor());
        notes.push(format!(
            "The panels are the settings of {keys} that play meets first and most: {percent}% of its choices."
        ));
    }
    if !view.merged.is_empty() {
        let more = if view.merged.len() > 8 { ", ..." } else { "" };
        notes.push(format!(
            "Each cell shows the action that is played most there, whatever {}{more}.",
            names(&view.merged)
        ));
    }
    if axes.iter().any(|axis| axis.size > 1) {
        let sizes: Vec<_> = axes.iter().map(|axis| grouped(axis.size)).collect();
        notes.push(format!("Binned: each block of {} values shows its commonest action.", sizes.join(" by ")));
    }
    notes
}

fn winner(votes: &Votes) -> Option<usize> {
    (0..votes.len()).filter(|&action| votes[action] > 0.0).max_by(|&a, &b| votes[a].total_cmp(&votes[b]))
}

/// The span of each column, and the actions with the commonest first.
fn survey(policy: &Policy, cancel: &Cancel) -> Result<(Vec<Span>, Vec<String>), &'static str> {
    let (mut spans, mut uses) = (Vec::new(), BTreeMap::<String, u64>::new());
    visit(policy, cancel, |values, action, _| {
        if uses.is_empty() {
            spans.extend(values.iter().map(|&value| Span { low: value, high: value, step: 0 }));
        }
        spans.iter_mut().zip(values).for_each(|(span, &value)| span.include(value));
        match uses.get_mut(action) {
            Some(count) => *count += 1,
            None => drop(uses.insert(action.into(), 1)),
        }
    })?;
    let mut actions: Vec<_> = uses.keys().cloned().collect();
    actions.sort_by_key(|action| Reverse(uses[action]));
    if actions.is_empty() { Err("the fight ends before any choice") } else { Ok((spans, actions)) }
}

fn visit(policy: &Policy, cancel: &Cancel, mut each: impl FnMut(&[i128], &str, f32)) -> Result<(), &'static str> {
    policy.try_for_each_pick(|values, pick| {
        if !pick.is_enemy {
            each(values, pick.action, pick.chance as f32);
        }
        if cancel.is_cancelled() { Err("drawing was interrupted") } else { Ok(()) }
    })
}

impl Span {
    fn include(&mut self, value: i128) {
        let mut distance = value.abs_diff(self.low);
        while distance != 0 && self.step != 1 {
            (self.step, distance) = (distance, self.step % distance);
        }
        (self.low, self.high) = (self.low.min(value), self.high.max(value));
    }

    fn count(self) -> u128 {
        (self.high.abs_diff(self.low) / self.step.max(1)).saturating_add(1)
    }
}

impl Bins {
    fn new(policy: &Policy, column: usize, span: Span) -> Bins {
        let (values, size) = (span.count(), span.count().div_ceil(MOST_BINS));
        let (name, count) = (policy.columns()[column].clone(), values.div_ceil(size) as usize);
        let label = |index: u128| policy.name_of(column, span.low.checked_add_unsigned(index * span.step)?);
        let labels = (0..values).map_while(label).map(str::to_owned).collect();
        Bins { name, labels, low: span.low, step: span.step.max(1), values, size, count, column }
    }

    fn bin(&self, values: &[i128]) -> usize {
        (values[self.column].abs_diff(self.low) / self.step / self.size) as usize
    }
}
