//! The whole policy of a fight with chance.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::model::Rules;
use crate::model::code::Slot;

/// The policy as an engine holds it.
pub(crate) trait Choices: Send + Sync {
    fn size(&self) -> u64;
    fn each(&self, visit: &mut dyn FnMut(&[i128], usize) -> ControlFlow<()>);
}

/// What to choose in each state of a fight with chance. Clones share the table.
#[derive(Clone)]
pub struct Policy {
    columns: Vec<String>,
    actions: Vec<String>,
    choices: Arc<dyn Choices>,
}

impl Policy {
    pub(crate) fn new(rules: &Rules, columns: &[(Slot, Option<i128>)], choices: Arc<dyn Choices>) -> Policy {
        let columns = columns.iter().map(|&column| column_name(rules, column)).collect();
        Policy { columns, actions: rules.actions.iter().map(|action| action.name.clone()).collect(), choices }
    }

    /// What it looks at: `hp`, `charges of potion`, `turns % 4`. A condition is 0 or 1.
    pub fn columns(&self) -> &[String] {
        &self.columns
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

/// A variable, or with a period its remainder.
pub(crate) fn column_name(rules: &Rules, (slot, period): (Slot, Option<i128>)) -> String {
    let name = &rules.variables[slot].name;
    period.map_or_else(|| name.clone(), |period| format!("{name} % {period}"))
}

impl fmt::Debug for Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Policy").field("columns", &self.columns).field("states", &self.states()).finish()
    }
}
