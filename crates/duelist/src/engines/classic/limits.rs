//! The range of each number in a classic fight.

use std::fmt;

/// One number of a classic fight's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in the contest, and as a parameter: `Hd`.
    pub name: &'static str,
    /// What it stands for: "the dragon's health".
    pub meaning: &'static str,
    /// The least value allowed.
    pub least: u64,
    /// The greatest value allowed.
    pub greatest: u64,
}

impl Field {
    pub(super) const fn new(name: &'static str, meaning: &'static str, least: u64, greatest: u64) -> Field {
        Field { name, meaning, least, greatest }
    }
}

/// The field and its range: "Hd (the dragon's health), a whole number from 1 to 10^12".
impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Field { name, meaning, least, greatest } = *self;
        write!(out, "{name} ({meaning}), a whole number from {least} to ")?;
        match greatest.checked_ilog10() {
            Some(digits) if 10u64.pow(digits) == greatest => write!(out, "10^{digits}"),
            _ => write!(out, "{greatest}"),
        }
    }
}

/// A number that a classic solver does not take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfRange {
    /// Where it was given.
    pub field: Field,
    /// What was given.
    pub value: u64,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} is out of range for {}", self.value, self.field)
    }
}

impl std::error::Error for OutOfRange {}

pub(super) fn check<const N: usize>(fields: &[Field; N], values: [u64; N]) -> Result<(), OutOfRange> {
    match fields.iter().zip(values).find(|(field, value)| !(field.least..=field.greatest).contains(value)) {
        Some((&field, value)) => Err(OutOfRange { field, value }),
        None => Ok(()),
    }
}
