//! The values of variables, as callers see them.

use std::fmt;

use crate::base::number::Number;
use crate::model::code::Slot;
use crate::model::quantity::{Quantity, Side};
use crate::model::setup::{write_list, write_record};
use crate::model::{Layout, Rules, VariableKind};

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
    /// A value of an enum.
    #[non_exhaustive]
    Name {
        /// What it is called.
        name: String,
        /// Its place in the enum, counted from 1.
        number: usize,
    },
    /// The fields of a record, in the order written.
    Record(Vec<(String, Reading)>),
}

impl Reading {
    pub(crate) fn of(rules: &Rules, slot: Slot, quantity: &Quantity) -> Reading {
        let (variable, value) = (&rules.variables[slot], quantity.value.to_i128().unwrap_or(0));
        if let Some(name) = variable.name_of(value) {
            return Reading::Name { name: name.to_owned(), number: value as usize };
        }
        match quantity.side {
            _ if variable.kind == VariableKind::Truth => Reading::Truth(!quantity.value.is_zero()),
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
    (0..rules.variables.len()).filter(|&slot| rules.variables[slot].is_declared())
}

/// The declared variables by name, with each list and record in one piece.
pub(crate) fn state(rules: &Rules, memory: &[Quantity]) -> Vec<(String, Reading)> {
    named(rules, memory, &rules.layouts)
}

/// The charges and the cooldowns, by name.
pub(crate) fn counters(rules: &Rules, memory: &[Quantity]) -> Vec<(String, Number)> {
    let all = rules.variables.iter().zip(memory);
    let counters = all.filter(|(it, _)| matches!(it.kind, VariableKind::Charges | VariableKind::Cooldown));
    counters.map(|(it, value)| (it.name.clone(), number(value))).collect()
}

fn named(rules: &Rules, memory: &[Quantity], layouts: &[(String, Layout)]) -> Vec<(String, Reading)> {
    layouts.iter().map(|(name, layout)| (name.clone(), whole(rules, memory, layout))).collect()
}

fn whole(rules: &Rules, memory: &[Quantity], layout: &Layout) -> Reading {
    match layout {
        Layout::Slot(slot) => Reading::of(rules, *slot, &memory[*slot]),
        Layout::Number(number) => Reading::Number((**number).clone()),
        Layout::Truth(truth) => Reading::Truth(*truth),
        Layout::Name(names, position) => Reading::Name { name: names[*position].clone(), number: position + 1 },
        Layout::List(entries) => Reading::List(entries.iter().map(|entry| whole(rules, memory, entry)).collect()),
        Layout::Record(fields) => Reading::Record(named(rules, memory, fields)),
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reading::Number(number) => number.fmt(out),
            Reading::Truth(truth) => truth.fmt(out),
            Reading::AtLeast(number) => write!(out, "at least {number}"),
            Reading::AtMost(number) => write!(out, "at most {number}"),
            Reading::List(entries) => write_list(out, entries),
            Reading::Name { name, .. } => name.fmt(out),
            Reading::Record(fields) => write_record(out, fields),
        }
    }
}
