//! The variables that a sweep must know.
//!
//! They are more than [`dataflow`](crate::analysis::dataflow) finds live: a walk runs the rules as written, so it
//! needs even a condition whose branches cannot matter.

use std::ops::Range;

use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Expr, Operator, Slot, TURNS};

/// The part of a state that decides what is played next, whether the fight ends, and whether the rules go wrong.
pub(super) struct Steering {
    /// Without `turns`.
    pub(super) slots: Vec<Slot>,
    /// Only the remainder of `turns` by this matters, or with `None` all of it.
    pub(super) period: Option<Int>,
}

impl Steering {
    pub(super) fn of(rules: &Rules) -> Steering {
        let mut steers: Vec<&Expr> = Vec::new();
        let mut assignments: Vec<(&Expr, Range<Slot>)> = Vec::new();
        let mut sort = |expr, target| match target {
            Some(target) => {
                push_hazards(expr, &mut steers);
                assignments.push((expr, target));
            }
            None => steers.push(expr),
        };
        let bodies = rules.actions.iter().flat_map(|action| &action.body);
        bodies
            .chain(&rules.start)
            .chain(&rules.before)
            .chain(&rules.after)
            .for_each(|it| it.visit_expressions(&mut sort));
        let requirements = rules.actions.iter().flat_map(|action| &action.requirements).map(|it| &it.holds);
        let endings = rules.wins.iter().chain(&rules.losses).map(|rule| &rule.holds);
        let conditions = rules.strategy.iter().flat_map(|strategy| &strategy.lines).map(|(_, condition)| condition);
        requirements.chain(endings).chain(conditions).for_each(|it| it.visit_expressions(&mut sort));

        let mut matters = vec![false; rules.slot_count];
        let mut period = Int::ONE;
        for round in 0.. {
            steers.drain(..).for_each(|expr| mark(expr, &mut matters, &mut period));
            // A long chain of assignments would take a round for each link, and marking too much is sound.
            let feeds = |(_, target): &mut (_, Range<Slot>)| round > 100 || matters[target.clone()].contains(&true);
            steers.extend(assignments.extract_if(.., feeds).map(|(expr, _)| expr));
            if steers.is_empty() {
                break;
            }
        }
        let slots = (0..rules.variables.len()).filter(|&slot| slot != TURNS && matters[slot]).collect();
        Steering { slots, period: (!matters[TURNS] && rules.goal.turn_limit.is_none()).then_some(period) }
    }
}

/// Pushes the parts of an expression that decide whether it divides by zero or leaves a list.
fn push_hazards<'r>(expr: &'r Expr, steers: &mut Vec<&'r Expr>) {
    match expr {
        Expr::Element(_) | Expr::Table(..) | Expr::If(_) => steers.push(&expr.inner()[0]),
        Expr::Binary(Operator::Divide | Operator::Remainder, operands, _) => steers.push(&operands[1]),
        _ => {}
    }
    expr.inner().iter().for_each(|inner| push_hazards(inner, steers));
}

fn mark(expr: &Expr, matters: &mut [bool], period: &mut Int) {
    match (expr, expr.inner()) {
        (Expr::Binary(Operator::Remainder, ..), [Expr::Slot(TURNS), Expr::Constant(divisor)])
            if !divisor.is_zero() && period.bits() < 128 =>
        {
            *period = period.lcm(&divisor.abs());
            return;
        }
        (Expr::Slot(slot), _) => matters[*slot] = true,
        (Expr::Element(element), _) => matters[element.slots.clone()].fill(true),
        _ => {}
    }
    expr.inner().iter().for_each(|inner| mark(inner, matters, period));
}
