//! Two picks that are made at once, as one action.

use std::borrow::Cow;

use crate::model::code::Expr;
use crate::model::{Action, Owner, Requirement, Rules};

impl Rules {
    /// Whether the best play may be a mix. Against a strategy, the enemy knows the pick anyway.
    pub(crate) fn has_hidden_picks(&self) -> bool {
        self.strategy.is_none() && self.actions.iter().any(|action| action.is_pick)
    }

    /// The fight with one more action for each pair of picks, row by row, and with no single pick usable. A plan takes
    /// the picks in turn, which would show the enemy the player's.
    pub(crate) fn jointly(&self) -> Cow<'_, Rules> {
        if !self.has_hidden_picks() || self.actions.iter().any(|action| matches!(action.owner, Owner::Both(..))) {
            return Cow::Borrowed(self);
        }
        let mut rules = self.clone();
        let picks = |owner| (0u16..).zip(&self.actions).filter(move |(_, it)| it.is_pick && it.owner == owner);
        for ((row, own), (column, enemy)) in
            picks(Owner::Player).flat_map(|own| picks(Owner::Enemy).map(move |it| (own, it)))
        {
            let body = [&own.body[..], &enemy.body].concat();
            rules.actions.push(Action {
                owner: Owner::Both(row, column),
                // The enemy's first requirement is its phase.
                requirements: [&own.requirements[..], &enemy.requirements[1..]].concat(),
                ..Action::new(format!("{} {}", own.name, enemy.name), body, own.span)
            });
        }
        for pick in rules.actions.iter_mut().filter(|action| action.is_pick) {
            pick.requirements = vec![Requirement::when(Expr::number(0))];
        }
        Cow::Owned(rules)
    }

    /// What a plan names for an action: both picks of a pair, and nothing for one that is automatic.
    pub(crate) fn named(&self, action: usize) -> impl Iterator<Item = usize> {
        let parts = match self.actions[action].owner {
            Owner::Both(own, enemy) => [Some(own.into()), Some(enemy.into())],
            _ => [Some(action), None],
        };
        parts.into_iter().flatten().filter(|&part: &usize| !self.actions[part].is_automatic)
    }
}
