//! Values of a variable that are all alike, such as a fallen boss's health at and below 0.
//!
//! The proof is a bisimulation. Any state past the edge and the same state at the edge take the same action. They must
//! end alike, or go on to states that are equal but for this variable, which is again equal or past the edge in both.
//! Holding the variable at the edge must not make an ending hold either, since none does at a choice.

use super::execute::is_undecided;
use super::symbolic::Symbolic;
use super::{Better, VariableFacts};
use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Expr, Operator, Slot, TURNS};

const MOST_TRIES: usize = 60;

/// Holding the variable at `edge` whenever it is past it changes nothing else in any play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Saturation {
    pub(crate) slot: Slot,
    pub(crate) edge: i128,
    pub(crate) is_upper: bool,
}

/// For variables with no direction, which they may have once they are held. Each holds alone, and so in any sequence.
pub(super) fn derive(model: &mut Symbolic, variable_facts: &[VariableFacts]) -> Vec<Saturation> {
    let mut edges = thresholds(model.rules);
    edges.retain(|&(slot, edge)| {
        let found = &variable_facts[slot];
        let is_inside = found.least.is_none_or(|it| it < edge) && found.greatest.is_none_or(|it| edge < it);
        slot != TURNS && found.better == Better::Unknown && is_inside
    });
    edges.truncate(MOST_TRIES);
    let mut found: Vec<Saturation> = Vec::new();
    // The edge that leaves the fewest values comes first.
    let tries = edges.iter().map(|it| (it, true)).chain(edges.iter().rev().map(|it| (it, false)));
    for (&(slot, edge), is_upper) in tries {
        let saturation = Saturation { slot, edge, is_upper };
        if found.iter().all(|it| it.slot != slot) && holds(model, saturation) {
            found.push(saturation);
        }
    }
    found
}

/// Each variable with the numbers at and beside those that the rules compare it with, ascending.
fn thresholds(rules: &Rules) -> Vec<(Slot, i128)> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    rules.statements().for_each(|statement| statement.visit_expressions(&mut |expr, _| open.push(expr)));
    let requirements = rules.actions.iter().flat_map(|action| &action.requirements);
    requirements.for_each(|it| it.holds.visit_expressions(&mut |expr, _| open.push(expr)));
    while let Some(expr) = open.pop() {
        open.extend(expr.inner());
        if let Expr::Binary(Operator::Less | Operator::LessOrEqual | Operator::Min | Operator::Max, operands, _) = expr
            && let [Expr::Slot(slot), Expr::Constant(value)] | [Expr::Constant(value), Expr::Slot(slot)] = &**operands
            && let Some(value) = value.to_i64().filter(|_| *slot < rules.variables.len())
        {
            found.extend([-1, 0, 1].map(|offset| (*slot, i128::from(value) + offset)));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn holds(model: &mut Symbolic, Saturation { slot, edge, is_upper }: Saturation) -> bool {
    let mut held = model.state.clone();
    held[slot] = Int::from(edge).into();
    let Some(held_steps) = model.steps_from(&held) else { return false };
    let Symbolic { logic, graph, steps, state, .. } = model;
    let sign = Int::Small(if is_upper { 1 } else { -1 });
    let given = logic.not_negative((&state[slot] - &held[slot]).scaled(&sign));
    let ends_when_held = [is_undecided(logic, graph, state), !is_undecided(logic, graph, &held), given];
    if !logic.refutes(ends_when_held) {
        return false;
    }
    steps.iter().zip(&held_steps).all(|(a, b)| {
        let mut mismatches = Vec::new();
        for (one, other) in [(a.continues, b.continues), (a.qualifies, b.qualifies)] {
            mismatches.extend([[one, !other], [!one, other]]);
        }
        mismatches.push([!logic.equal(&a.end.score, &b.end.score), a.qualifies]);
        mismatches.push([!logic.equal(&a.end.denominator, &b.end.denominator), a.qualifies]);
        for (other, pair) in a.next.iter().zip(&b.next).enumerate() {
            let mut is_alike = logic.equal(pair.0, pair.1);
            if other == slot {
                let are_past = [pair.0, pair.1].map(|value| logic.not_negative((value - &held[slot]).scaled(&sign)));
                let are_past = logic.all(are_past);
                is_alike = logic.any([is_alike, are_past]);
            }
            mismatches.push([!is_alike, a.continues]);
        }
        mismatches.into_iter().all(|[one, other]| logic.refutes([given, one, other]))
    })
}
