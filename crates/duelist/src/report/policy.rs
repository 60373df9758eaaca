//! The whole policy of a fight with chance.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::engines::outcome::{self, column_name};
use crate::model::Rules;

/// What to choose in each state of a fight with chance. Clones share the table.
#[derive(Clone)]
pub struct Policy {
    columns: Vec<String>,
    /// For each column that holds an enum, the names of its values.
    names: Vec<Option<Arc<[String]>>>,
    actions: Vec<String>,
    choices: Arc<dyn outcome::Policy>,
}

impl Policy {
    pub(crate) fn new(rules: &Rules, choices: Arc<dyn outcome::Policy>) -> Policy {
        let columns = choices.columns().iter().map(|&column| column_name(rules, column)).collect();
        let names = choices.columns().iter().map(|&(slot, _)| rules.variables[slot].names.clone()).collect();
        Policy { columns, names, actions: rules.actions.iter().map(|action| action.name.clone()).collect(), choices }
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

    /// Calls `visit` with the columns' values and the action in each state, until it returns an error.
    pub fn try_for_each<E>(&self, mut visit: impl FnMut(&[i128], &str) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        self.choices.each(&mut |values, action| {
            result = visit(values, &self.actions[action]);
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        result
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Policy").field("columns", &self.columns).field("states", &self.states()).finish()
    }
}
