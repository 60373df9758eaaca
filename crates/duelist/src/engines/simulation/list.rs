//! A priority list: a strategy whose conditions are thresholds, as people write them.

use std::borrow::Cow;

use super::Player;
use crate::engines::policy::{Column, column_expr, column_name, column_value};
use crate::model::code::{Expr, Operator};
use crate::model::{Owner, RequirementKind, Rules, Strategy, VariableKind};

/// `column <= limit`, or `column >= limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Test {
    pub(crate) column: Column,
    pub(crate) is_at_most: bool,
    pub(crate) limit: i128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) action: usize,
    pub(crate) tests: Vec<Test>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct List {
    pub(crate) owner: Owner,
    pub(crate) lines: Vec<Line>,
    /// One of the fight's own strategies, whose lines come next.
    pub(crate) base: Option<Strategy>,
    /// The slots that the base needs.
    pub(crate) slot_count: usize,
}

/// Whether a strategy can read this column: charges and cooldowns have no name in the language.
pub(crate) fn is_readable(rules: &Rules, (slot, _): Column) -> bool {
    rules.variables[slot].is_declared() || rules.variables[slot].kind == VariableKind::Turns
}

/// The actions that a side's strategy may name.
pub(crate) fn actions_of(rules: &Rules, owner: Owner) -> impl Iterator<Item = usize> + Clone {
    (0..rules.actions.len()).filter(move |&it| rules.actions[it].owner == owner && !rules.actions[it].is_automatic)
}

impl Test {
    pub(crate) fn holds(&self, state: &[i128]) -> bool {
        self.admits(column_value(self.column, state))
    }

    fn admits(&self, value: i128) -> bool {
        if self.is_at_most { value <= self.limit } else { value >= self.limit }
    }

    fn expr(&self) -> Expr {
        let (value, limit) = (column_expr(self.column), Expr::number(self.limit));
        if self.is_at_most {
            value.with(Operator::LessOrEqual, limit)
        } else {
            limit.with(Operator::LessOrEqual, value)
        }
    }
}

impl Line {
    pub(crate) fn always(action: usize) -> Line {
        Line { action, tests: Vec::new() }
    }

    /// It takes the place of a test of the same kind.
    pub(crate) fn add(&mut self, test: Test) {
        self.tests.retain(|old| (old.column, old.is_at_most) != (test.column, test.is_at_most));
        self.tests.push(test);
    }

    /// As a line of a strategy: `potion when hp <= 14`.
    fn text(&self, rules: &Rules) -> String {
        let mut tests = Vec::new();
        for test in &self.tests {
            let (name, variable) = (column_name(rules, test.column), &rules.variables[test.column.0]);
            let alike = self.tests.iter().filter(|other| other.column == test.column);
            let text = match (&variable.names, variable.kind, test.is_at_most) {
                (Some(names), ..) => among(&name, names, |value| alike.clone().all(|it| it.admits(value))),
                (_, VariableKind::Truth, _) if test.admits(0) && test.admits(1) => continue,
                (_, VariableKind::Truth, true) => format!("not {name}"),
                (_, VariableKind::Truth, false) => name,
                _ if alike.clone().filter(|it| it.limit == test.limit).count() > 1 => {
                    format!("{name} == {}", test.limit)
                }
                (.., true) => format!("{name} <= {}", test.limit),
                (.., false) => format!("{name} >= {}", test.limit),
            };
            tests.extend((!tests.contains(&text)).then_some(text));
        }
        let name = &rules.actions[self.action].name;
        if tests.is_empty() { name.clone() } else { format!("{name} when {}", tests.join(" and ")) }
    }
}

impl List {
    /// Its own lines, with no line that can never be reached. With no base, they end with every action that could be
    /// the only usable one, so that the list is never stuck where a free player is not.
    pub(crate) fn completed(mut self, rules: &Rules) -> List {
        let rest = actions_of(rules, self.owner).filter(|_| self.base.is_none());
        let (free, others): (Vec<_>, Vec<_>) = rest.partition(|&action| rules.actions[action].is_free);
        let is_sure = |line: &Line| {
            let mut requirements = rules.actions[line.action].requirements.iter();
            line.tests.is_empty() && requirements.all(|it| it.kind == RequirementKind::Phase)
        };
        for line in std::mem::take(&mut self.lines).into_iter().chain(others.into_iter().chain(free).map(Line::always))
        {
            if self.lines.last().is_some_and(is_sure) {
                break;
            } else if !self.lines.iter().any(|old| *old == line || old.action == line.action && old.tests.is_empty()) {
                self.lines.push(line);
            }
        }
        self
    }

    /// The fight, played by this list.
    pub(crate) fn rules(&self, rules: &Rules) -> Rules {
        let condition = |line: &Line| line.tests.iter().map(Test::expr).reduce(Expr::and).unwrap_or(Expr::number(1));
        let mut lines: Vec<_> = self.lines.iter().map(|line| (line.action, condition(line).into())).collect();
        lines.extend(self.base.iter().flat_map(|base| base.lines.iter().cloned()));
        let others = rules.actions.iter().enumerate().filter(|(_, it)| it.is_automatic || it.owner != self.owner);
        lines.extend(others.map(|(action, _)| (action, Expr::number(1).into())));
        let strategy = Strategy { name: "rules of thumb".into(), lines, owner: self.owner, spans: Vec::new() };
        Rules { strategy: Some(strategy), slot_count: rules.slot_count.max(self.slot_count), ..rules.clone() }
    }

    pub(crate) fn player(&self, rules: &Rules) -> Player<'static> {
        Player::of_rules(Cow::Owned(self.rules(rules)))
    }

    /// As in a `strategy` block.
    pub(crate) fn texts(&self, rules: &Rules) -> Vec<String> {
        let written = self.base.iter().flat_map(|base| &base.spans).map(|span| span.text(&rules.sources).to_owned());
        self.lines.iter().map(|line| line.text(rules)).chain(written).collect()
    }
}

/// The values of an enum that pass, as one condition on its names.
fn among(variable: &str, names: &[String], passes: impl Fn(i128) -> bool) -> String {
    let those = |wanted| (1..).zip(names).filter(|it| passes(it.0) == wanted).map(|it| it.1.as_str()).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = (those(true), those(false));
    match (&inside[..], &outside[..]) {
        ([], _) => "false".into(),
        (_, []) => "true".into(),
        ([only], _) => format!("{variable} == {only}"),
        (_, [only]) => format!("{variable} != {only}"),
        _ if inside.len() <= outside.len() => format!("{variable} in [{}]", inside.join(", ")),
        _ => format!("{variable} not in [{}]", outside.join(", ")),
    }
}
