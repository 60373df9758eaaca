//! A short strategy that imitates a policy where play is likely to go.
//!
//! Lines are put on top one by one, each the few thresholds that mend the most choices. So every tail of the list is a
//! strategy too, and the caller solves some of them to learn what they give up.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use crate::base::budget::Budget;
use crate::engines::policy::{Column, Policy, column_value};
use crate::engines::simulation::Player;
use crate::engines::simulation::list::{Line, Test, actions_of, is_readable};
use crate::model::game::{Game, Plain};
use crate::model::{Owner, Rules};

const MOST_LINES: usize = 6;
const MOST_TESTS: usize = 3;
const MOST_ACTIONS: usize = 64;
const MOST_COLUMNS: usize = 64;

/// The choices that are watched.
const SAMPLE: usize = 12_000;

/// A policy of up to this many states is compared in all of them, and one of up to the second is learnt from all.
const MOST_COMPARED: u64 = 300_000;
const MOST_LEARNT: u64 = 3_000;

struct Example {
    /// True for the policy's columns.
    state: Vec<i128>,
    usable: u64,
    wanted: usize,
    /// What the lines so far would play.
    played: Option<usize>,
    weight: f64,
}

/// A column, and its values, ascending, each with the number of its example.
type Order = (Column, Vec<(i128, usize)>);

pub(super) struct Imitation<'a> {
    rules: &'a Rules,
    policy: &'a dyn Policy,
    actions: Vec<usize>,
    /// In the order that they are tried. The last `plain` have no tests.
    pub(super) lines: Vec<Line>,
    pub(super) plain: usize,
}

fn applies(line: &Line, state: &[i128], usable: u64) -> bool {
    usable >> line.action & 1 == 1 && line.tests.iter().all(|test| test.holds(state))
}

fn choice(lines: &[Line], state: &[i128], usable: u64) -> Option<usize> {
    lines.iter().find(|line| applies(line, state, usable)).map(|line| line.action)
}

impl<'a> Imitation<'a> {
    /// Of one side's choices.
    pub(super) fn new(
        rules: &'a Rules,
        policy: &'a dyn Policy,
        owner: Owner,
        budget: &Budget,
    ) -> Option<Imitation<'a>> {
        let actions: Vec<_> = actions_of(rules, owner).collect();
        if actions.len() < 2 || rules.actions.len() > MOST_ACTIONS || policy.columns().len() > MOST_COLUMNS {
            return None;
        }
        let mut imitation = Imitation { rules, policy, actions, lines: Vec::new(), plain: 0 };
        let mut examples = imitation.examples(budget);
        // Without tests, an action goes before those that it is preferred to when both are usable.
        let mut left = imitation.actions.clone();
        while let Some(action) = most_wanted(&examples, &left) {
            left.retain(|&other| other != action);
            imitation.lines.push(Line::always(action));
            examples.iter_mut().for_each(|it| it.played = choice(&imitation.lines, &it.state, it.usable));
        }
        imitation.plain = imitation.lines.len();
        let columns = policy.columns().iter().filter(|&&column| is_readable(rules, column));
        let orders: Vec<_> = columns.map(|&column| order_by(&examples, column)).collect();
        while imitation.lines.len() < imitation.plain + MOST_LINES && budget.check().is_ok() {
            let starts = imitation.actions.iter().flat_map(|&action| [(action, 1.0), (action, 0.2)]);
            let lines = starts.map(|(action, caution)| grow(&examples, &orders, action, caution));
            let Some((_, line)) = lines.filter(|line| line.0 > 1e-9).max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            examples
                .iter_mut()
                .filter(|it| applies(&line, &it.state, it.usable))
                .for_each(|it| it.played = Some(line.action));
            imitation.lines.insert(0, line);
        }
        (imitation.plain > 0).then_some(imitation)
    }

    /// Whether the lines choose as the policy does in every state that it covers.
    pub(super) fn is_exact(&self) -> bool {
        let mut game = Game::new(self.rules, Plain);
        self.policy.size() <= MOST_COMPARED
            && self.in_each_state(|state, action| {
                choice(&self.lines, state, self.usable(&mut game, state)) == Some(action)
            })
    }

    fn usable(&self, game: &mut Game, state: &[i128]) -> u64 {
        game.load(state);
        self.actions.iter().map(|&action| u64::from(game.is_usable(action) == Ok(true)) << action).sum()
    }

    /// Visits the policy's states in which this side chooses, for as long as the visitor agrees.
    fn in_each_state(&self, mut agrees: impl FnMut(&[i128], usize) -> bool) -> bool {
        let (mut state, mut has_agreed) = (Game::new(self.rules, Plain).state(), true);
        self.policy.each(&mut |values, action| {
            self.policy.columns().iter().zip(values).for_each(|(column, &value)| state[column.0] = value);
            has_agreed = !self.actions.contains(&action) || agrees(&state, action);
            if has_agreed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        has_agreed
    }

    fn examples(&self, budget: &Budget) -> Vec<Example> {
        let (mut game, mut examples, mut numbers) = (Game::new(self.rules, Plain), Vec::new(), FxHashMap::default());
        let mut add = |state: &[i128], wanted, weight| {
            let values: Vec<_> = self.policy.columns().iter().map(|&column| column_value(column, state)).collect();
            let number = *numbers.entry(values).or_insert(examples.len());
            if number == examples.len() {
                examples.push(Example {
                    state: state.to_vec(),
                    usable: self.usable(&mut game, state),
                    wanted,
                    played: None,
                    weight: 0.0,
                });
            }
            examples[number].weight += weight;
            true
        };
        if self.policy.size() <= MOST_LEARNT {
            self.in_each_state(|state, action| add(state, action, 0.01));
        }
        let most = SAMPLE.min(budget.memory_limit / 128 / self.rules.variables.len());
        Player::of_policy(self.policy)
            .watch(0, most, budget, |state, action| _ = self.actions.contains(&action) && add(state, action, 1.0));
        examples
    }
}

/// Among the examples that no line plays yet, the action that is most often wanted when it is usable.
fn most_wanted(examples: &[Example], actions: &[usize]) -> Option<usize> {
    let share = |action: usize| {
        let open = examples.iter().filter(|it| it.played.is_none() && it.usable >> action & 1 == 1);
        let (wanted, all) =
            open.fold((0.0, 0.0), |sums, it| (sums.0 + it.weight * f64::from(it.wanted == action), sums.1 + it.weight));
        (wanted > 0.0).then(|| (wanted / all, action))
    };
    actions.iter().filter_map(|&action| share(action)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// A line for the action, and the weight that it mends less the weight that it spoils. The first test counts what it
/// spoils by `caution`, since later tests may take that back.
fn grow(examples: &[Example], orders: &[Order], action: usize, mut caution: f64) -> (f64, Line) {
    let effect = |it: &Example| it.weight * (f64::from(it.wanted == action) - f64::from(it.played == Some(it.wanted)));
    let mut line = Line::always(action);
    // Zero where the line does not apply.
    let mut effects: Vec<_> =
        examples.iter().map(|it| if applies(&line, &it.state, it.usable) { effect(it) } else { 0.0 }).collect();
    for _ in 0..MOST_TESTS {
        let worth = |effect: f64| if effect < 0.0 { effect * caution } else { effect };
        let total: f64 = effects.iter().copied().map(worth).sum();
        let mut best = (total + 1e-9, None);
        for &(column, ref order) in orders {
            let (mut below, mut previous) = (0.0, None);
            for &(high, example) in order.iter().filter(|it| effects[it.1] != 0.0) {
                if let Some(low) = previous.replace(high).filter(|&low| low < high) {
                    for (gain, is_at_most, limit) in [(below, true, low), (total - below, false, high)] {
                        if gain > best.0 {
                            best = (gain, Some(Test { column, is_at_most, limit }));
                        }
                    }
                }
                below += worth(effects[example]);
            }
        }
        if let Some(test) = best.1 {
            effects.iter_mut().zip(examples).filter(|(_, it)| !test.holds(&it.state)).for_each(|it| *it.0 = 0.0);
            line.add(test);
        }
        caution = 1.0;
    }
    (effects.iter().sum(), line)
}

fn order_by(examples: &[Example], column: Column) -> Order {
    let mut order: Vec<_> = examples.iter().map(|it| column_value(column, &it.state)).zip(0..).collect();
    order.sort_unstable();
    (column, order)
}
