//! Facts proved from the rules: ranges, which way each variable is better, bounds and action order.
//!
//! They hold for fights without chance, where the player is free to choose: not under a strategy. A *score* is the
//! goal's numerator, negated if it is maximised, so that less is always better.
#![allow(unused)]

use crate::budget::Budget;
use crate::rules::Rules;
use crate::rules::code::Slot;

/// What was proved about one variable, at every choice that play can reach.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trait {
    pub(crate) least: Option<i128>,
    pub(crate) greatest: Option<i128>,
    pub(crate) better: Better,
    /// At least 1. `better` compares only values that differ by a multiple of it, as `turns % 4` demands.
    pub(crate) stride: i128,
    /// An advantage in it lasts to the end, and makes the score strictly better there.
    pub(crate) is_lasting: bool,
    /// It only adds up: a stride more of it changes nothing but the score. This implies `is_lasting`.
    pub(crate) is_cost: bool,
    /// No action moves it in its better direction.
    pub(crate) never_improves: bool,
}

/// A state *dominates* another if it is at least as good in every variable. Then whatever qualifying play the other
/// has, it has one that is at least as good; and a search that drops dominated states still finds a best play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Better {
    More,
    Less,
    /// Only equal values compare.
    #[default]
    Unknown,
    /// All values are alike.
    Either,
}

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    /// One for each variable.
    pub(crate) traits: Vec<Trait>,
    /// No play qualifies, whatever is chosen.
    pub(crate) is_hopeless: bool,
}

/// From every state, some best play has this form: runs of `phases` in order, any of them empty, with `heal` played
/// exactly when the next action would end the fight without a win. No other action is needed.
///
/// In a fight with no `win` line there is one phase, and its action is played when `heal` is not usable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) phases: Vec<usize>,
    pub(crate) heal: Option<usize>,
}

/// Lower bounds on the score.
#[derive(Default)]
pub(crate) struct Bounds {}

/// Derives each kind of fact when asked, since the cheap ones often suffice. Work is capped by counts of steps, so
/// the facts do not depend on the clock unless the budget runs out.
pub(crate) struct Analysis<'r> {
    rules: &'r Rules,
    pub(crate) facts: Facts,
}

impl Facts {
    /// What holds with no proof.
    pub(crate) fn none(rules: &Rules) -> Facts {
        Facts { traits: vec![Trait { stride: 1, ..Trait::default() }; rules.variables.len()], is_hopeless: false }
    }
}

impl<'r> Analysis<'r> {
    pub(crate) fn new(rules: &'r Rules, budget: &Budget) -> Analysis<'r> {
        Analysis { rules, facts: Facts::none(rules) }
    }

    pub(crate) fn bounds(&mut self) -> Bounds {
        Bounds {}
    }

    pub(crate) fn order(&mut self) -> Option<Order> {
        None
    }

    /// The actions that are proved never to be usable.
    pub(crate) fn unusable_actions(&mut self) -> Vec<usize> {
        Vec::new()
    }

    /// What was proved, as sentences in the fight's own names.
    pub(crate) fn findings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

impl Bounds {
    /// No qualifying play from this choice scores less. `i128::MIN` if nothing is known, and `i128::MAX` if none
    /// qualifies. Only a goal with a constant denominator has bounds. `cell` gives the state.
    pub(crate) fn least_score(&self, cell: impl Fn(Slot) -> i128) -> i128 {
        i128::MIN
    }
}
