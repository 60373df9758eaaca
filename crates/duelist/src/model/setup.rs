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
}

impl Setup {
    /// Sets a parameter. Setting one twice is an error.
    pub fn parameter(mut self, name: &str, value: impl ToString) -> Setup {
        self.parameters.push((name.to_owned(), value.to_string()));
        self
    }

    /// Starts a variable elsewhere. The name is a variable's, a whole list's, or an entry's such as `monster[2]`.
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

/// The value of a parameter. It prints as in the language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A whole number or a fraction.
    Number(Number),
    /// `true` or `false`.
    Truth(bool),
    /// Numbers, or conditions.
    List(Vec<Value>),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) => number.fmt(out),
            Value::Truth(truth) => truth.fmt(out),
            Value::List(entries) => {
                out.write_str("[")?;
                for (position, entry) in entries.iter().enumerate() {
                    write!(out, "{}{entry}", if position == 0 { "" } else { ", " })?;
                }
                out.write_str("]")
            }
        }
    }
}
