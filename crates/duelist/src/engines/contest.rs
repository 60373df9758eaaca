//! Hands a bundled contest fight to its classic solver.

use super::classic::{Classic, Verdict};
use super::outcome::{Outcome, Play};
use crate::error::Error;
use crate::setup::{Parameter, Value};

/// One case of a contest fight.
pub(crate) struct Contest {
    classic: Classic,
    values: Vec<u64>,
}

impl Contest {
    /// Fails if a parameter is outside the solver's range.
    pub(crate) fn new(classic: Classic, parameters: &[Parameter]) -> Result<Contest, Error> {
        let values = classic.fields().iter().map(|field| {
            let parameter = parameters.iter().find(|parameter| parameter.name == field.name);
            let value = &parameter.expect("a contest fight has a parameter for each field").value;
            let whole = if let Value::Number(number) = value { number.to_i128() } else { None };
            let whole = whole.and_then(|whole| u64::try_from(whole).ok());
            whole.filter(|whole| (field.least..=field.greatest).contains(whole)).ok_or_else(|| {
                Error::new(format!("{value} is out of range for {field}")).with_help(
                    "that is the classic engine's range; `--engine search` takes any value that the rules allow",
                )
            })
        });
        Ok(Contest { classic, values: values.collect::<Result<_, _>>()? })
    }

    pub(super) fn solve(&self) -> Result<Outcome, Error> {
        Ok(match self.classic.verdict(|field| self.values[field]).map_err(|error| Error::new(error.to_string()))? {
            Verdict::Best { value, plan } => Outcome::Solved(Play { plan, value: value.into() }),
            Verdict::Unwinnable { reason } => Outcome::Unwinnable(reason),
        })
    }
}
