//! The whole policy of a fight with chance.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::base::budget::Budget;
use crate::engines::policy::{self, by_side, column_name, column_value};
use crate::engines::simulation::Player;
use crate::report::replay::{Finish, Replay};

/// What to choose in each state of a fight with chance, for both sides if the enemy chooses too. Clones share the table.
#[derive(Clone)]
pub struct Policy {
    columns: Vec<String>,
    /// For each column that holds an enum, the names of its values.
    names: Vec<Option<Arc<[String]>>>,
    choices: Arc<dyn policy::Policy>,
}

/// One action of a policy in one state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick<'p> {
    /// As in a plan.
    pub action: &'p str,
    /// Whether the action is the enemy's.
    pub is_enemy: bool,
    /// How often that side takes it there. It is 1 unless both sides pick at once.
    pub chance: f64,
}

impl Policy {
    pub(crate) fn new(choices: Arc<dyn policy::Policy>) -> Policy {
        let rules = choices.rules();
        let columns = choices.columns().iter().map(|&column| column_name(rules, column)).collect();
        let names = choices.columns().iter().map(|&(slot, _)| rules.variables[slot].names.clone()).collect();
        Policy { columns, names, choices }
    }

    /// Whether it holds an enemy's choices too.
    pub fn has_enemy(&self) -> bool {
        self.choices.rules().is_game
    }

    /// What it looks at: `hp`, `charges of potion`, `turns % 4`. A condition is 0 or 1, and a value of an enum is
    /// its place in the enum, from 1.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// What a value is called, if the column at this position holds an enum.
    pub fn name_of(&self, column: usize, value: i128) -> Option<&str> {
        self.names.get(column)?.as_ref()?.get(usize::try_from(value).ok()?.checked_sub(1)?).map(String::as_str)
    }

    /// How many states it covers. These include all that its own play can reach.
    pub fn states(&self) -> u64 {
        self.choices.size()
    }

    /// Calls `visit` with the columns' values and the action in each state, until it returns an error. Where
    /// both sides pick at once, that is the likeliest pair of picks, with a space between them.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&[i128], &str) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        self.choices.each(&mut |values, action| {
            result = visit(values, &self.choices.rules().actions[action].name);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result
    }

    /// As [`try_for_each`](Self::try_for_each), with every pick of both sides.
    pub fn try_for_each_pick<E>(&self, mut visit: impl FnMut(&[i128], Pick) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        self.choices.each_mix(&mut |values, mix| {
            result = self.picks(mix).try_for_each(|pick| visit(values, pick));
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result
    }

    /// What each side picks where a replay of the same fight and setup ends. It is empty if that state is not covered.
    pub fn picks_at(&self, position: &Replay) -> Vec<Pick<'_>> {
        let is_choice = position.ending == Finish::Unfinished;
        let is_same_fight = position.cells.len() == self.choices.rules().variables.len();
        let mix = (is_choice && is_same_fight).then(|| self.choices.known_mix(&position.cells)).flatten();
        mix.map_or_else(Vec::new, |mix| self.picks(&mix).collect())
    }

    fn picks(&self, mix: &[(usize, f64)]) -> impl Iterator<Item = Pick<'_>> {
        let rules = self.choices.rules();
        [false, true].into_iter().zip(by_side(rules, mix)).flat_map(move |(is_enemy, mix)| {
            mix.into_iter().map(move |(action, chance)| Pick { action: &rules.actions[action].name, is_enemy, chance })
        })
    }

    /// Calls `visit` with the columns' values and the player's action at about this many choices of seeded fights, in
    /// the order of play.
    pub fn sample(&self, choices: usize, mut visit: impl FnMut(&[i128], &str)) {
        let (rules, columns) = (self.choices.rules(), self.choices.columns());
        Player::of_policy(&*self.choices).watch(0, choices, &Budget::ample(), |state, action| {
            let values: Vec<_> = columns.iter().map(|&column| column_value(column, state)).collect();
            by_side(rules, &[(action, 1.0)])[0].iter().for_each(|own| visit(&values, &rules.actions[own.0].name));
        });
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Policy").field("columns", &self.columns).field("states", &self.states()).finish()
    }
}
