//! A simultaneous choice, as its table of values.

use super::advise::Move;
use super::worth::{Standing, Worth};
use crate::base::budget::Budget;
use crate::engines::outcome::Outcome;
use crate::engines::policy::by_side;
use crate::engines::solver::{Need, Settings};
use crate::model::{Owner, Rules};
use crate::portfolio;
use crate::report::mixes::Mixes;

/// What each pair of picks leads to, with the best play after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Payoffs {
    /// The player's picks.
    pub rows: Vec<String>,
    /// The enemy's picks.
    pub columns: Vec<String>,
    /// For each row, a value of the whole fight for each column.
    pub worths: Vec<Vec<Worth>>,
    /// The best mixes, if they were found.
    pub mixes: Option<Mixes>,
}

impl Payoffs {
    /// The rules are resumed at the choice, and there is a move for each usable pair.
    pub(super) fn new(rules: &Rules, pairs: &[usize], moves: &[Move], settings: &Settings, budget: &Budget) -> Payoffs {
        let (mut rows, mut columns) = (Vec::new(), Vec::new());
        for &pair in pairs {
            let Owner::Both(row, column) = rules.actions[pair].owner else { continue };
            for (names, pick) in [(&mut rows, row), (&mut columns, column)] {
                let name = &rules.actions[usize::from(pick)].name;
                names.extend((!names.contains(name)).then(|| name.clone()));
            }
        }
        let worths = moves.chunks(columns.len()).map(|row| row.iter().map(|it| it.worth.clone()).collect()).collect();
        let state: Vec<_> = rules.variables.iter().map(|variable| variable.start).collect();
        let mixes = match portfolio::solve(rules, &Settings { needs: Need::Policy, ..settings.clone() }, budget)
            .map(|it| it.outcome)
        {
            Ok(Outcome::Expected { policy: Some(policy), .. }) => {
                Some(Mixes::new(rules, by_side(rules, &policy.mix(&state))))
            }
            _ => None,
        };
        Payoffs { rows, columns, worths, mixes }
    }

    pub(super) fn moves(&self, rules: &Rules) -> Vec<Move> {
        let advised = |(action, row): (&String, &Vec<Worth>)| {
            let worth =
                row.iter().min_by_key(|it| Standing::of(it, &rules.goal).worst).cloned().unwrap_or(Worth::UNKNOWN);
            let is_best = self.mixes.iter().flat_map(|mixes| &mixes.player).any(|pick| pick.0 == *action);
            Move { action: action.clone(), worth, is_best, gives_up: None, plan: None }
        };
        let mut moves: Vec<_> = self.rows.iter().zip(&self.worths).map(advised).collect();
        moves.sort_by_key(|it| !it.is_best);
        moves
    }
}
