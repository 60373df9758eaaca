//! Solvers for the three contest fights, as plain functions.
//!
//! Each applies to its own rules only, decides with integer arithmetic, and refuses values outside its limits.

mod dragon;
mod limits;
mod mushmom;
mod silksong;
mod solver;

pub(crate) use dragon::DragonDefeat;
pub use dragon::{Dragon, dragon};
pub use limits::{Field, OutOfRange};
pub use mushmom::{Mushmom, mushmom};
pub use silksong::{Silksong, silksong};
pub(crate) use solver::{ClassicSolver, Contest};

use crate::plan::Plan;

/// One of the three contest fights, for callers that treat them alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classic {
    /// Play the Dragon: see [`dragon()`].
    Dragon,
    /// Mushmom: see [`mushmom()`].
    Mushmom,
    /// Song of Silk: see [`silksong()`].
    Silksong,
}

/// A classic fight's best play, or why there is none.
pub(crate) enum Verdict {
    Best { value: u128, plan: Plan },
    Unwinnable(DragonDefeat),
}

impl Classic {
    /// Every classic fight.
    pub const ALL: &[Classic] = &[Classic::Dragon, Classic::Mushmom, Classic::Silksong];

    /// The name of the bundled fight with the same rules.
    pub fn name(self) -> &'static str {
        match self {
            Classic::Dragon => "dragon",
            Classic::Mushmom => "mushmom",
            Classic::Silksong => "silksong",
        }
    }

    /// The numbers of one case, in the judge's order.
    pub fn fields(self) -> &'static [Field] {
        match self {
            Classic::Dragon => &dragon::FIELDS,
            Classic::Mushmom => &mushmom::FIELDS,
            Classic::Silksong => &silksong::FIELDS,
        }
    }

    /// The best value of the case whose [`fields`](Self::fields) are given by position, or `None` if it is unwinnable.
    ///
    /// # Errors
    ///
    /// If a number is outside its field's range.
    pub fn value(self, field: impl Fn(usize) -> u64) -> Result<Option<u128>, OutOfRange> {
        Ok(match self {
            Classic::Dragon => dragon(&Dragon::from(std::array::from_fn(field)))?.map(u128::from),
            Classic::Mushmom => Some(mushmom(&Mushmom::from(std::array::from_fn(field)))?.into()),
            Classic::Silksong => Some(silksong(&Silksong::from(std::array::from_fn(field)))?),
        })
    }

    pub(crate) fn verdict(self, field: impl Fn(usize) -> u64) -> Result<Verdict, OutOfRange> {
        match self {
            Classic::Dragon => dragon::verdict(&Dragon::from(std::array::from_fn(field))),
            Classic::Mushmom => mushmom::verdict(&Mushmom::from(std::array::from_fn(field))),
            Classic::Silksong => silksong::verdict(&Silksong::from(std::array::from_fn(field))),
        }
    }
}
