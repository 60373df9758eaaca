//! What a user changes in a fight without editing it, and the parameters that result.

use std::fmt;

use crate::base::number::Number;

/// What differs from a fight as it is written. Values are written as in the language: `1e9`, `0.25`, `[3, 2, 1]`.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub(crate) parameters: Vec<(String, String)>,
    pub(crate) states: Vec<(String, String)>,
    pub(crate) goal: Option<String>,
    pub(crate) strategy: Option<String>,
    pub(crate) enemy: Option<String>,
    pub(crate) reports: Vec<(String, String)>,
    pub(crate) is_at_choice: bool,
}

impl Setup {
    /// Sets a parameter, or a part of one such as `party[2].hp`. Setting one twice is an error.
    pub fn parameter(mut self, name: &str, value: impl ToString) -> Setup {
        self.parameters.push((name.to_owned(), value.to_string()));
        self
    }

    /// Starts a variable elsewhere. The name is a variable's, or a part's such as `monster[2]` or `hero.hp`.
    pub fn state(mut self, name: &str, value: impl ToString) -> Setup {
        self.states.push((name.to_owned(), value.to_string()));
        self
    }

    /// Replaces the goal, with a text such as `maximize hp within 10 turns`.
    pub fn goal(mut self, text: &str) -> Setup {
        self.goal = Some(text.to_owned());
        self
    }

    /// Plays by one of the fight's strategies.
    pub fn strategy(mut self, name: &str) -> Setup {
        self.strategy = Some(name.to_owned());
        self
    }

    /// Says how the enemy plays: `best`, which is the default, `random`, or by one of the fight's enemy strategies.
    pub fn enemy(mut self, name: &str) -> Setup {
        self.enemy = Some(name.to_owned());
        self
    }

    /// Adds a report, a number or condition such as `hp < 5` that is read when the fight ends. It replaces one of the
    /// fight's own with this name.
    pub fn report(mut self, name: &str, expression: &str) -> Setup {
        self.reports.push((name.to_owned(), expression.to_owned()));
        self
    }

    /// Starts at the player's choice, without running `before`. That is in turn 1, unless the state sets `turns`.
    pub fn at_choice(self, is_at_choice: bool) -> Setup {
        Setup { is_at_choice, ..self }
    }
}

/// The parameter or variable that a name such as `party[2].hp` is a part of.
pub(crate) fn root_of(name: &str) -> &str {
    name.split(['[', '.']).next().unwrap_or(name)
}

/// A constant of a fight that the user can set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in the fight.
    pub name: String,
    /// The comment on its line; empty if there is none.
    pub description: String,
    /// The value that was set, or else its default.
    pub value: Value,
}

impl Parameter {
    /// Every part that can be set by itself, each before its own parts: `party[1]`, `party[1].hp`, `party[2]`.
    pub fn parts(&self) -> Vec<Parameter> {
        let part = |name, value: &Value| Parameter { name, description: String::new(), value: value.clone() };
        let own: Vec<_> = match &self.value {
            Value::List(entries) => {
                (1..).zip(entries).map(|(at, it)| part(format!("{}[{at}]", self.name), it)).collect()
            }
            Value::Record(fields) => {
                fields.iter().map(|(field, it)| part(format!("{}.{field}", self.name), it)).collect()
            }
            _ => Vec::new(),
        };
        let mut all = Vec::new();
        for part in own {
            let inner = part.parts();
            all.push(part);
            all.extend(inner);
        }
        all
    }
}

/// The value of a parameter. It prints as in the language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A whole number or a fraction.
    Number(Number),
    /// `true` or `false`.
    Truth(bool),
    /// Values of one type.
    List(Vec<Value>),
    /// A value of an enum.
    Name(String),
    /// Fields, in the order written.
    Record(Vec<(String, Value)>),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) => number.fmt(out),
            Value::Truth(truth) => truth.fmt(out),
            Value::Name(name) => name.fmt(out),
            Value::List(entries) => write_list(out, entries),
            Value::Record(fields) => write_record(out, fields),
        }
    }
}

pub(crate) fn write_list(out: &mut fmt::Formatter<'_>, entries: &[impl fmt::Display]) -> fmt::Result {
    write!(out, "[{}]", entries.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

pub(crate) fn write_record(out: &mut fmt::Formatter<'_>, fields: &[(String, impl fmt::Display)]) -> fmt::Result {
    write!(out, "{{{}}}", fields.iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", "))
}
