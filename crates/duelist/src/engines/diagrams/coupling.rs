//! A guess at how much two variables have to do with each other, from the code that names both.

use std::ops::Range;

use super::unroll::Variable;
use crate::model::Rules;
use crate::model::code::{Expr, Slot, Statement};

/// The part in an action of a variable that it neither assigns nor requires, such as a buff.
const ONLY_READ: f64 = 0.2;

/// For each two of the variables.
pub(super) fn couplings(rules: &Rules, variables: &[Variable]) -> Vec<Vec<f64>> {
    let mut couplings = vec![vec![0.0; variables.len()]; variables.len()];
    let actions = rules.actions.iter().map(|action| (&action.body[..], &action.requirements[..]));
    let others = rules.before.iter().chain(&rules.after).map(|statement| (std::slice::from_ref(statement), &[][..]));
    // A variable that allows every play, such as a count that the steps keep anyway, is tied to nothing.
    let slots: Vec<Option<Slot>> = variables.iter().map(|it| (!it.diagram.is_line()).then_some(it.slot)).collect();
    for (code, requirements) in actions.chain(others) {
        let mut parts = vec![0.0f64; variables.len()];
        let mut note = |named: Range<Slot>, weight: f64| {
            for (part, _) in parts.iter_mut().zip(&slots).filter(|(_, slot)| slot.is_some_and(|it| named.contains(&it)))
            {
                *part = part.max(weight);
            }
        };
        let mut visit = |expr: &Expr, assigned: Option<_>, weight| {
            expr.visit_reads(&mut |slots| note(slots, weight));
            assigned.into_iter().for_each(|slots| note(slots, 1.0));
        };
        code.iter()
            .for_each(|it: &Statement| it.visit_expressions(&mut |expr, assigned| visit(expr, assigned, ONLY_READ)));
        requirements.iter().for_each(|it| it.holds.visit_expressions(&mut |expr, assigned| visit(expr, assigned, 1.0)));
        let total = parts.iter().sum::<f64>().max(1.0);
        for (row, own) in couplings.iter_mut().zip(&parts) {
            row.iter_mut().zip(&parts).for_each(|(coupling, other)| *coupling += own * other / total);
        }
    }
    couplings
}
