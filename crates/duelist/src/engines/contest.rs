//! Hands a bundled contest fight to its classic solver.

use super::classic::{Classic, Verdict};
use super::conclude::Claim;
use super::explain;
use super::outcome::{Outcome, Play};
use crate::base::error::Error;
use crate::model::setup::{Parameter, Value};
use crate::report::answer::Engine;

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

    pub(super) fn solve(&self) -> Result<Claim, Error> {
        let verdict =
            self.classic.verdict(|field| self.values[field]).map_err(|error| Error::new(error.to_string()))?;
        let mut argument: Vec<_> = self.method().map(String::from).into();
        let outcome = match verdict {
            Verdict::Best { value, plan } => {
                argument.push(explain::uses(&plan));
                Outcome::Solved(Play { plan, value: value.into() })
            }
            Verdict::Unwinnable { reason } => {
                argument[1] = "here no play of that form wins".into();
                Outcome::Unwinnable(reason)
            }
        };
        Ok(Claim::new(outcome, Engine::Classic, argument))
    }

    /// The form of a best plan, and how its counts are found.
    fn method(&self) -> [&'static str; 2] {
        match self.classic {
            Classic::Dragon => [
                "some best plan plays every debuff, then every buff, then every attack, with a cure only when the next \
                 action would be fatal",
                "the buffs and attacks are made fewest on their own, and the only counts of debuffs worth trying are \
                 those that change how many hits the dragon survives",
            ],
            Classic::Mushmom => [
                "some best plan plays every counter, then every buff, then every attack",
                "each count of buffs is tried, with the fewest counters that keep the hero alive",
            ],
            Classic::Silksong => [
                "it is best to heal only when the next hit would be fatal",
                "only a heal that fills the health bar wastes anything, and it starts the fight over with less silk; \
                 Euclid's algorithm finds the first such heal, and division does the rest",
            ],
        }
    }
}
