//! Waits between two uses of an action that no variable counts down.

use super::formulate::Model;
use crate::base::integer::Int;
use crate::model::Action;
use crate::model::code::{Expr, Formula, Operator, Statement, TURNS};

/// In turns from the first choice.
#[derive(Clone)]
pub(super) struct Rest {
    /// Between any two uses. It is positive.
    pub(super) gap: Int,
    /// Before the first.
    pub(super) due: Int,
}

/// For each action.
pub(super) fn rests(model: &Model) -> Vec<Option<Rest>> {
    let (actions, has_free) = (&model.rules.actions, model.rules.actions.iter().any(|action| action.is_free));
    let mut blocks_itself = vec![!has_free; actions.len()];
    model.uses.iter().for_each(|it| blocks_itself[it.action] &= it.effect.blocks_itself);
    let mut writes = vec![0usize; model.rules.slot_count];
    for statement in model.rules.statements() {
        statement.visit_expressions(&mut |_, slots| slots.into_iter().flatten().for_each(|slot| writes[slot] += 1));
    }
    let rest = |(action, blocks_itself): (&Action, bool)| {
        let by_date = action.requirements.iter().find_map(|it| until_a_date(&it.holds, action, &writes, model.start));
        // With no free action, only the close of the turn could lift the block before the next choice.
        let mut lasts = blocks_itself;
        for requirement in &action.requirements {
            requirement.holds.visit_expressions(&mut |expr, _| {
                expr.visit_reads(&mut |mut slots| {
                    lasts &= slots.all(|it| model.drifts.get(it).is_none_or(Vec::is_empty))
                });
            });
        }
        by_date.or(lasts.then_some(Rest { gap: Int::Small(2), due: Int::ZERO }))
    };
    actions.iter().zip(blocks_itself).map(rest).collect()
}

/// For a requirement `date + wait <= turns`, where the only assignment of `date` sets it to `turns` plus a constant.
fn until_a_date(holds: &Formula, action: &Action, writes: &[usize], start: &[i128]) -> Option<Rest> {
    let (excess, operator) = holds.compared()?;
    let (&date, factor) = excess.factors.last_key_value()?;
    let is_plain = excess.factors.len() == 2 && factor.is_one() && excess.factors.get(&TURNS) == Some(&Int::Small(-1));
    let margin = Int::from(operator == Operator::Less);
    let set_to = |statement: &Statement| match statement {
        Statement::Set(slot, value, _) if *slot == date => turns_plus(value),
        _ => None,
    };
    let later = action.body.iter().find_map(set_to).filter(|_| is_plain && writes[date] == 1)?;
    let gap = Some(later + &excess.constant + &margin).filter(Int::is_positive)?;
    Some(Rest { gap, due: (excess.at(start) + margin).max(Int::ZERO) })
}

fn turns_plus(value: &Expr) -> Option<Int> {
    let sum = Formula::from(value.clone()).linear()?;
    sum.factors.into_iter().eq([(TURNS, Int::ONE)]).then_some(sum.constant)
}
