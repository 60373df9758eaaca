//! The leap engine: the best play of fights far too long to search, from their rules alone.
//!
//! It applies where one of two structures is proved: an order of the actions ([`phases`]), or a rotation with few
//! states beside one big counter ([`steady`]). It declines otherwise. `docs/leap.md` has the arguments.

mod phases;
mod steady;

use super::outcome::{Head, Outcome};
use crate::analysis::Analysis;
use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::game::{Game, Plain};

/// The work that phases get before a rotation is looked for: some hundredths of a second.
const FIRST_ALLOWANCE: u64 = 20_000;

pub(crate) enum Attempt {
    /// With the argument, as clauses in the fight's own names.
    Settled(Outcome, Vec<String>),
    /// The method applies, but met a limit.
    Unfinished(Stop, Head),
    /// Why the method does not apply, as a clause.
    Declined(String),
}

/// `allowance` caps the steps of fast-forwarding that a search of counts may take.
pub(crate) fn solve(rules: &Rules, analysis: &mut Analysis, budget: &Budget, allowance: u64) -> Attempt {
    if rules.strategy.is_some() {
        return Attempt::Declined("a strategy leaves no choice to make".into());
    }
    let mut game = Game::new(rules, Plain);
    if !matches!(game.start(), Ok(None)) {
        return Attempt::Declined("the fight never comes to a choice".into());
    }
    let start = game.here();
    let first = phases::solve(rules, analysis, &start, budget, allowance.min(FIRST_ALLOWANCE));
    if let Attempt::Settled(..) = first {
        return first;
    }
    match (first, steady::solve(rules, analysis, &game.state(), budget)) {
        (_, settled @ Attempt::Settled(..)) => settled,
        (Attempt::Declined(one), Attempt::Declined(other)) => match budget.check() {
            Ok(()) => Attempt::Declined(format!("{one}, and {other}")),
            Err(stop) => Attempt::Unfinished(stop, Head::default()),
        },
        (Attempt::Declined(_), unfinished) => unfinished,
        (_, _) if allowance > FIRST_ALLOWANCE && budget.check().is_ok() => {
            phases::solve(rules, analysis, &start, budget, allowance)
        }
        (first, _) => first,
    }
}
