//! A fight, and the call that solves it.

use crate::answer::{Answer, Engine, Status};
use crate::engines::classic::{Classic, Verdict};
use crate::error::Error;
use crate::number::Number;

const BUNDLED: [(Classic, &str); 3] = [
    (Classic::Dragon, include_str!("../fights/dragon.fight")),
    (Classic::Mushmom, include_str!("../fights/mushmom.fight")),
    (Classic::Silksong, include_str!("../fights/silksong.fight")),
];

/// The rules of one fight.
#[derive(Clone, Debug)]
pub struct Fight {
    classic: Classic,
    source: &'static str,
}

/// What differs from a fight as it is written.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    parameters: Vec<(String, String)>,
}

impl Setup {
    /// Sets a parameter to a value written as in the language: `1e9`.
    pub fn parameter(mut self, name: &str, value: impl ToString) -> Setup {
        self.parameters.push((name.to_owned(), value.to_string()));
        self
    }
}

impl Fight {
    /// The names of the bundled fights.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.iter().map(|(classic, _)| classic.name())
    }

    /// The bundled fight of this name.
    pub fn bundled(name: &str) -> Result<Fight, Error> {
        let found = BUNDLED.iter().find(|(classic, _)| classic.name() == name);
        let &(classic, source) = found.ok_or_else(|| Error::unknown("fight", name, Fight::bundled_names()))?;
        Ok(Fight { classic, source })
    }

    /// The text of its rules.
    pub fn source(&self) -> &str {
        self.source
    }

    /// The comment on its first line.
    pub fn summary(&self) -> &str {
        self.source.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }

    /// Finds the best way to play.
    pub fn solve(&self, setup: &Setup) -> Result<Answer, Error> {
        let values = self.values(setup)?;
        let verdict = self.classic.verdict(|field| values[field]).map_err(|error| Error::new(error.to_string()))?;
        let (status, value, plan, reason, sentence) = match verdict {
            Verdict::Best { value, plan } => {
                let turns = Number(value.into());
                let length = format!("{} turn{}", turns.grouped(), if value == 1 { "" } else { "s" });
                let sentence = match self.classic {
                    Classic::Silksong => format!("Lasts {length}. No plan lasts longer."),
                    _ => format!("Wins in {length}. No plan is faster."),
                };
                (Status::Solved, Some(turns), Some(plan), None, sentence)
            }
            Verdict::Unwinnable { reason } => {
                let sentence = format!("Cannot be won: {reason}.");
                (Status::Unwinnable, None, None, Some(reason), sentence)
            }
        };
        Ok(Answer { status, value, plan, engine: Engine::Classic, reason, sentence })
    }

    fn values(&self, setup: &Setup) -> Result<Vec<u64>, Error> {
        let fields = self.classic.fields();
        let defaults = self.source.lines().filter_map(|line| {
            let (name, value) = line.strip_prefix("param ")?.split('#').next()?.split_once('=')?;
            Some((name.trim(), value))
        });
        let given = setup.parameters.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut values = vec![0; fields.len()];
        for (name, text) in defaults.chain(given) {
            let position = fields.iter().position(|field| field.name == name);
            let position = position.ok_or_else(|| Error::unknown("parameter", name, fields.iter().map(|f| f.name)))?;
            let value = Number::from_literal(text.trim()).and_then(|number| u64::try_from(number.to_i128()?).ok());
            values[position] =
                value.ok_or_else(|| Error::new(format!("expected {}, found {text:?}", fields[position])))?;
        }
        Ok(values)
    }
}
