//! The values of variables, as callers see them.

use std::fmt;

use crate::base::number::Number;
use crate::model::code::Slot;
use crate::model::quantity::{Quantity, Side};
use crate::model::{Rules, VariableKind};

/// What a variable holds. It prints as in the language.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// A whole number.
    Number(Number),
    /// `true` or `false`.
    Truth(bool),
    /// A number that has grown past what can be held.
    AtLeast(Number),
    /// A number that has fallen past what can be held.
    AtMost(Number),
    /// The entries of a list.
    List(Vec<Reading>),
}

impl Reading {
    pub(crate) fn of(rules: &Rules, slot: Slot, quantity: &Quantity) -> Reading {
        match quantity.side {
            _ if rules.variables[slot].kind == VariableKind::Truth => Reading::Truth(!quantity.value.is_zero()),
            Side::Exactly => Reading::Number(number(quantity)),
            Side::AtLeast => Reading::AtLeast(number(quantity)),
            Side::AtMost => Reading::AtMost(number(quantity)),
        }
    }
}

pub(crate) fn number(quantity: &Quantity) -> Number {
    Number(quantity.value.to_big().into())
}

/// The slots of the variables that the user declared.
pub(super) fn declared(rules: &Rules) -> impl Iterator<Item = Slot> {
    let is_declared = |&slot: &Slot| matches!(rules.variables[slot].kind, VariableKind::Number | VariableKind::Truth);
    (0..rules.variables.len()).filter(is_declared)
}

/// The declared variables by name, with each list in one piece.
pub(crate) fn state(rules: &Rules, memory: &[Quantity]) -> Vec<(String, Reading)> {
    let mut state: Vec<(String, Reading)> = Vec::new();
    for slot in declared(rules) {
        let (variable, reading) = (&rules.variables[slot], Reading::of(rules, slot, &memory[slot]));
        match (&variable.list, state.last_mut()) {
            (Some(list), Some((name, Reading::List(entries)))) if name == list => entries.push(reading),
            (Some(list), _) => state.push((list.clone(), Reading::List(vec![reading]))),
            (None, _) => state.push((variable.name.clone(), reading)),
        }
    }
    state
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reading::Number(number) => number.fmt(out),
            Reading::Truth(truth) => truth.fmt(out),
            Reading::AtLeast(number) => write!(out, "at least {number}"),
            Reading::AtMost(number) => write!(out, "at most {number}"),
            Reading::List(entries) => {
                write!(out, "[{}]", entries.iter().map(Reading::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
