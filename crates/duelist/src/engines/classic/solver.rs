//! Hands a bundled contest fight to its classic solver.

use super::{Classic, Verdict};
use crate::base::budget::Budget;
use crate::base::error::Error;
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, Objection};
use crate::engines::solver::{Problem, Solver};
use crate::model::setup::{Parameter, Value};

/// One case of a contest fight.
#[derive(Clone, Debug)]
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

    /// The best value with these parameters changed, or `Some(None)` if it is unwinnable. It needs no rules to be
    /// lowered. `None` unless each is a plain number in its range.
    pub(crate) fn value_with<'a>(&self, changes: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Option<u128>> {
        let mut values = smallvec::SmallVec::<[u64; 8]>::from_slice(&self.values);
        for (name, text) in changes {
            let field = self.classic.fields().iter().position(|field| field.name == name)?;
            values[field] = text.parse().ok().filter(|_| !text.starts_with('+'))?;
        }
        self.classic.value(|field| values[field]).ok()
    }
}

pub(crate) struct ClassicSolver;

impl Solver for ClassicSolver {
    fn name(&self) -> &'static str {
        "classic"
    }

    fn objection(&self, problem: &Problem) -> Option<Objection> {
        problem.settings.contest.as_ref().err().cloned()
    }

    fn work(&self, problem: &mut Problem, _: Partial, _: &Budget, _: u64) -> Attempt {
        let Contest { classic, values } = problem.settings.contest.clone()?;
        let outcome = match classic.verdict(|field| values[field]).expect("a contest's values are in range") {
            Verdict::Best { value, plan } => Outcome::Solved(Play { plan, value: value.into() }),
            Verdict::Unwinnable(defeat) => Outcome::Unwinnable(Cause::Dragon(defeat)),
        };
        Ok(Claim { method: Method::Classic, outcome, argument: vec![Argument::Classic(classic)] })
    }
}
