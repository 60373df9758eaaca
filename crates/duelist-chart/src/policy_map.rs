//! Cuts a policy into maps over its two widest columns, one for each of the first values of the others.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use duelist::{Cancel, Policy};

use crate::scale::grouped;
use crate::style::FILLS;

const MOST_PANELS: usize = 6;
const MOST_BINS: u128 = 200;

/// How many states of a bin choose each action.
type Votes = [u32; FILLS.len()];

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
        let (spans, mut actions) = survey(policy, cancel)?;
        let mut order: Vec<_> = (0..spans.len()).collect();
        order.sort_by_key(|&column| Reverse(spans[column].count()));
        let varying = order.iter().filter(|&&column| spans[column].count() > 1).count();
        let (shown, others) = order.split_at(varying.clamp(1, 2).min(order.len()));
        let axes: Vec<_> = shown.iter().map(|&column| Bins::new(policy, column, spans[column])).collect();
        let mut others = others.to_vec();
        others.retain(|&column| spans[column].count() > 1);
        others.sort_unstable();

        let mut panels: BTreeMap<Vec<i128>, Vec<Votes>> = BTreeMap::new();
        let (mut key, mut has_more) = (Vec::new(), false);
        visit(policy, cancel, |values, action| {
            key.clear();
            key.extend(others.iter().map(|&column| values[column]));
            if !panels.contains_key(&key) {
                if panels.len() == MOST_PANELS {
                    has_more = true;
                    let Some(last) = panels.last_entry().filter(|last| *last.key() > key) else { return };
                    last.remove();
                }
                panels.insert(key.clone(), vec![Votes::default(); axes.iter().map(|axis| axis.count).product()]);
            }
            let bin = axes.iter().fold(0, |bin, axis| bin * axis.count + axis.bin(values));
            let fill = actions.iter().take(FILLS.len()).position(|known| known == action).unwrap_or(FILLS.len() - 1);
            if let Some(bins) = panels.get_mut(&key) {
                bins[bin][fill] = bins[bin][fill].saturating_add(1);
            }
        })?;

        if actions.len() > FILLS.len() {
            actions.splice(FILLS.len() - 1.., ["any other action".into()]);
        }
        let names: Vec<_> = others.iter().map(|&column| policy.columns()[column].as_str()).collect();
        let setting = |(&column, value): (&usize, i128)| {
            let value = policy.name_of(column, value).map_or_else(|| value.to_string(), str::to_owned);
            format!("{} = {value}", policy.columns()[column])
        };
        let panel = |(key, bins): (Vec<i128>, Vec<Votes>)| Panel {
            heading: others.iter().zip(key).map(setting).collect::<Vec<_>>().join(", "),
            cells: bins.iter().map(winner).collect(),
        };
        let notes = notes(policy, &axes, has_more.then_some(&names));
        Ok(PolicyMap { axes, actions, panels: panels.into_iter().map(panel).collect(), notes })
    }
}

fn notes(policy: &Policy, axes: &[Bins], cut_short: Option<&Vec<&str>>) -> Vec<String> {
    let (states, plural) = (grouped(policy.states()), if policy.states() == 1 { "" } else { "s" });
    let mut notes = vec![format!("The action to choose in each state. The policy covers {states} state{plural}.")];
    notes.extend(
        cut_short.map(|names| format!("Only the {MOST_PANELS} lowest settings of {} are shown.", names.join(", "))),
    );
    if axes.iter().any(|axis| axis.size > 1) {
        let sizes: Vec<_> = axes.iter().map(|axis| grouped(axis.size)).collect();
        notes.push(format!("Binned: each block of {} values shows its commonest action.", sizes.join(" by ")));
    }
    notes
}

fn winner(votes: &Votes) -> Option<usize> {
    (0..votes.len()).filter(|&action| votes[action] > 0).max_by_key(|&action| votes[action])
}

/// The span of each column, and the actions with the commonest first.
fn survey(policy: &Policy, cancel: &Cancel) -> Result<(Vec<Span>, Vec<String>), &'static str> {
    let (mut spans, mut uses) = (Vec::new(), BTreeMap::<String, u64>::new());
    visit(policy, cancel, |values, action| {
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

fn visit(policy: &Policy, cancel: &Cancel, mut each: impl FnMut(&[i128], &str)) -> Result<(), &'static str> {
    policy.try_for_each(|values, action| {
        each(values, action);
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
