//! Rules of thumb: a short strategy that imitates a policy where play is likely to go.
//!
//! Lines are put on top one by one, each the few thresholds that mend the most choices. So every tail of the list is a
//! strategy too, and the caller solves some of them to learn what they give up.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::engines::chance::{Policy, dice};
use crate::engines::outcome::column_name;
use crate::model::code::{Expr, Formula, Operator, Slot};
use crate::model::game::{Arithmetic, Game, Plain};
use crate::model::{Rules, Strategy, VariableKind};

const MOST_LINES: usize = 6;
const MOST_TESTS: usize = 3;
const MOST_ACTIONS: usize = 64;
const MOST_COLUMNS: usize = 64;

/// The choices that are watched.
const SAMPLE: usize = 12_000;

/// A policy of up to this many states is compared in all of them, and one of up to the second is learnt from all.
const MOST_COMPARED: u64 = 300_000;
const MOST_LEARNT: u64 = 3_000;

/// `column <= limit`, or `column >= limit`.
#[derive(Clone, Copy, Debug)]
struct Test {
    column: usize,
    is_at_most: bool,
    limit: i128,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    action: usize,
    tests: Vec<Test>,
}

struct Example {
    values: Vec<i128>,
    usable: u64,
    wanted: usize,
    /// What the lines so far would play.
    played: Option<usize>,
    weight: f64,
}

/// One column's values, ascending, each with the number of its example.
type Order = Vec<(i128, usize)>;

pub(super) struct Imitation<'a> {
    rules: &'a Rules,
    policy: &'a dyn Policy,
    /// In the order that they are tried. The last `plain` have no tests.
    pub(super) lines: Vec<Line>,
    pub(super) plain: usize,
}

impl Test {
    fn holds(&self, values: &[i128]) -> bool {
        if self.is_at_most { values[self.column] <= self.limit } else { values[self.column] >= self.limit }
    }
}

impl Line {
    fn applies(&self, values: &[i128], usable: u64) -> bool {
        usable >> self.action & 1 == 1 && self.tests.iter().all(|test| test.holds(values))
    }
}

/// The tests of one variable that holds an enum, as one condition on its names.
fn among<'t>(variable: &str, names: &[String], tests: impl Iterator<Item = &'t Test> + Clone) -> String {
    let passes = |value| tests.clone().all(|test| Test { column: 0, ..*test }.holds(&[value]));
    let those =
        |wanted| (1..).zip(names).filter(|&(value, _)| passes(value) == wanted).map(|it| it.1.as_str()).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = (those(true), those(false));
    match (&inside[..], &outside[..]) {
        ([only], _) => format!("{variable} == {only}"),
        (_, [only]) => format!("{variable} != {only}"),
        _ if inside.len() <= outside.len() => format!("{variable} in [{}]", inside.join(", ")),
        _ => format!("{variable} not in [{}]", outside.join(", ")),
    }
}

fn choice(lines: &[Line], values: &[i128], usable: u64) -> Option<usize> {
    lines.iter().find(|line| line.applies(values, usable)).map(|line| line.action)
}

fn usable<A: Arithmetic>(game: &mut Game<A>) -> u64 {
    (0..game.rules.actions.len()).map(|action| u64::from(game.is_usable(action) == Ok(true)) << action).sum()
}

impl<'a> Imitation<'a> {
    pub(super) fn new(rules: &'a Rules, policy: &'a dyn Policy, budget: &Budget) -> Option<Imitation<'a>> {
        if !(2..=MOST_ACTIONS).contains(&rules.actions.len()) || policy.columns().len() > MOST_COLUMNS {
            return None;
        }
        let mut imitation = Imitation { rules, policy, lines: Vec::new(), plain: 0 };
        let mut examples = imitation.examples(budget);
        // Without tests, an action goes before those that it is preferred to when both are usable.
        let mut left: Vec<_> = (0..rules.actions.len()).collect();
        while let Some(action) = most_wanted(&examples, &left) {
            left.retain(|&other| other != action);
            imitation.lines.push(Line { action, tests: Vec::new() });
            examples.iter_mut().for_each(|it| it.played = choice(&imitation.lines, &it.values, it.usable));
        }
        imitation.plain = imitation.lines.len();
        let orders: Vec<_> = (0..policy.columns().len()).map(|column| order_by(&examples, column)).collect();
        while imitation.lines.len() < imitation.plain + MOST_LINES && budget.check().is_ok() {
            let starts = (0..rules.actions.len()).flat_map(|action| [(action, 1.0), (action, 0.2)]);
            let lines = starts.map(|(action, caution)| grow(&examples, &orders, action, caution));
            let Some((_, line)) = lines.filter(|line| line.0 > 1e-9).max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            examples
                .iter_mut()
                .filter(|it| line.applies(&it.values, it.usable))
                .for_each(|it| it.played = Some(line.action));
            imitation.lines.insert(0, line);
        }
        (imitation.plain > 0).then_some(imitation)
    }

    /// Whether the lines choose as the policy does in every state that it covers.
    pub(super) fn is_exact(&self, lines: &[Line]) -> bool {
        self.policy.size() <= MOST_COMPARED
            && self.in_each_state(|values, usable, action| choice(lines, values, usable) == Some(action))
    }

    /// The lines as a strategy. So that it is never stuck where the policy is not, it ends with every action.
    pub(super) fn strategy(&self, lines: &[Line]) -> Strategy {
        let span = Span::default();
        let constant = |value: i128| Expr::Constant(Int::from(value));
        let binary = |operator, a, b| Expr::Binary(operator, Box::new([a, b]), span);
        let test = |rest, test: &Test| {
            let (slot, period) = self.policy.columns()[test.column];
            let value = period
                .into_iter()
                .fold(Expr::Slot(slot), |it, period| binary(Operator::Remainder, it, constant(period)));
            let (less, more) =
                if test.is_at_most { (value, constant(test.limit)) } else { (constant(test.limit), value) };
            Expr::If(Box::new([binary(Operator::LessOrEqual, less, more), rest, constant(0)]))
        };
        let written = lines.iter().map(|line| (line.action, line.tests.iter().fold(constant(1), test)));
        let all = written.chain((0..self.rules.actions.len()).map(|action| (action, constant(1))));
        let lines = all.map(|(action, value)| (action, Formula { prelude: Vec::new(), value, span })).collect();
        Strategy { name: "rules of thumb".into(), lines }
    }

    /// As a line of a strategy: `potion when hp <= 14`.
    pub(super) fn text(&self, line: &Line) -> String {
        let test = |test: &Test| {
            let column = self.policy.columns()[test.column];
            let name = column_name(self.rules, column);
            if let Some(names) = &self.rules.variables[column.0].names {
                return among(&name, names, line.tests.iter().filter(|other| other.column == test.column));
            }
            match (self.rules.variables[column.0].kind, test.is_at_most) {
                (VariableKind::Truth, true) => format!("not {name}"),
                (VariableKind::Truth, false) => name,
                (_, true) => format!("{name} <= {}", test.limit),
                (_, false) => format!("{name} >= {}", test.limit),
            }
        };
        let (name, mut tests) =
            (&self.rules.actions[line.action].name, line.tests.iter().map(test).collect::<Vec<_>>());
        let mut said = BTreeSet::new();
        tests.retain(|test| said.insert(test.clone()));
        if tests.is_empty() { name.clone() } else { format!("{name} when {}", tests.join(" and ")) }
    }

    /// Visits the policy's states, with the actions usable in each, for as long as the visitor agrees.
    fn in_each_state(&self, mut agrees: impl FnMut(&[i128], u64, usize) -> bool) -> bool {
        let mut game = Game::new(self.rules, Plain);
        let (mut state, mut has_agreed) = (game.state(), true);
        self.policy.each(&mut |values, action| {
            self.policy.columns().iter().zip(values).for_each(|(column, &value)| state[column.0] = value);
            game.load(&state);
            has_agreed = agrees(values, usable(&mut game), action);
            if has_agreed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        has_agreed
    }

    fn examples(&self, budget: &Budget) -> Vec<Example> {
        let mut weights = BTreeMap::<_, f64>::new();
        if self.policy.size() <= MOST_LEARNT {
            self.in_each_state(|values, usable, action| {
                weights.insert((values.to_vec(), usable, action), 0.01).is_none()
            });
        }
        let mut actions_left = SAMPLE;
        for seed in 0..SAMPLE as u64 {
            let watch = |game: &mut Game<dice::Dice>, action| {
                let state = game.state();
                let value = |&(slot, period): &(Slot, Option<i128>)| {
                    period.map_or(state[slot], |it| state[slot].rem_euclid(it))
                };
                *weights
                    .entry((self.policy.columns().iter().map(value).collect(), usable(game), action))
                    .or_default() += 1.0;
            };
            if !matches!(
                dice::play_out(self.rules, Some(self.policy), seed, (&mut actions_left, budget), watch),
                Ok((_, Some(_)))
            ) {
                break;
            }
        }
        let example = |((values, usable, wanted), weight)| Example { values, usable, wanted, played: None, weight };
        weights.into_iter().map(example).collect()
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
    let mut line = Line { action, tests: Vec::new() };
    // Zero where the line does not apply.
    let mut effects: Vec<_> =
        examples.iter().map(|it| if line.applies(&it.values, it.usable) { effect(it) } else { 0.0 }).collect();
    for _ in 0..MOST_TESTS {
        let worth = |effect: f64| if effect < 0.0 { effect * caution } else { effect };
        let total: f64 = effects.iter().copied().map(worth).sum();
        let mut best = (total + 1e-9, None);
        for (column, order) in orders.iter().enumerate() {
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
            effects.iter_mut().zip(examples).filter(|(_, it)| !test.holds(&it.values)).for_each(|it| *it.0 = 0.0);
            line.tests.retain(|old| (old.column, old.is_at_most) != (test.column, test.is_at_most));
            line.tests.push(test);
        }
        caution = 1.0;
    }
    (effects.iter().sum(), line)
}

fn order_by(examples: &[Example], column: usize) -> Order {
    let mut order: Order = examples.iter().map(|it| it.values[column]).zip(0..).collect();
    order.sort_unstable();
    order
}
