//! The best score within a limit on turns, by bisection on a target.
//!
//! A play that ends at the target or past it first gets there at some assignment, within the limit. So it wins the race
//! to that target in time. Where every win of the race takes longer, no play is that good.

use dashu_ratio::RBig;

use super::{FEW_COUNTS, FEW_STATES, Task, Technique, prove};
use crate::base::integer::Int;
use crate::engines::outcome::Play;
use crate::engines::reasons::Derivation;
use crate::model::code::{Expr, Operator, Statement, TURNS};
use crate::model::linear::Linear;
use crate::model::rewrite::rewrite_statements;
use crate::model::{Ending, EndingRule, Rules, VariableKind};
use crate::plan::Step;

const RACE: &[Technique] = &[
    Technique::Phases(FEW_COUNTS),
    Technique::Parts,
    Technique::Stages(FEW_STATES),
    Technique::Easier,
    Technique::Stack,
];

/// The gain is multiplied by this until it is out of reach, up to so many bits.
const GROWTH: i64 = 256;
const WIDEST: usize = 110;

pub(super) fn solve(task: &mut Task) {
    let rules = task.rules;
    let (Some(limit), Some((score, denominator))) = (rules.goal.turn_limit, rules.linear_score()) else { return };
    let Some(racing) = without_goal(rules, &score).filter(|_| task.start[TURNS] <= limit) else { return };
    let value = |score: &Int| RBig::from_parts_signed(rules.goal.objective.cost(score.to_big()), denominator.to_big());
    let first = score.at(&task.start);
    // Gains on the first score: one that is not ruled out, and one that is.
    let (mut open, mut closed) = (Int::ZERO, None::<Int>);
    while !task.known.is_settled() && task.budget.check().is_ok() {
        let gain = closed.as_ref().map_or(&open * GROWTH + 1, |closed| (closed + &open).div_floor(&Int::Small(2)));
        if gain == open || gain.bits() > WIDEST {
            return;
        }
        let (target, budget) = (&first - &gain, &task.budget.share_of_limit(0.2));
        let race = Rules { wins: vec![reaches(&score, &target)], ..racing.clone() };
        let known = prove(&race, RACE, budget);
        if known.defeat.is_some() || known.bound.as_ref().is_some_and(|turns| *turns > limit.into()) {
            let argument = known.cited(Derivation::Target(value(&target), limit), &race, budget);
            task.tighten(value(&(target + 1)), || vec![argument]);
            closed = Some(gain);
        } else if known.bound.is_none() {
            return;
        } else {
            open = gain;
        }
        if let Some(Play { mut plan, .. }) = known.best {
            // The fight goes on after the race is won.
            let main = (0..rules.actions.len()).max_by_key(|&action| plan.uses_of(action));
            plan.steps.extend(main.map(|action| Step::action(action, limit.unsigned_abs())));
            task.offer(Play::up_to_the_end(rules, plan, &task.budget));
        }
    }
}

/// The fight as a race with no end yet. `None` unless the score has only plain variables, whose assignments test the
/// endings, and never at a moment when a loss would hide the win.
fn without_goal(rules: &Rules, score: &Linear) -> Option<Rules> {
    let is_plain = |&slot: &usize| slot != TURNS && rules.variables[slot].kind == VariableKind::Number;
    let (mut race, mut is_sound) = (rules.for_fewest_turns(), score.factors.keys().all(is_plain));
    for block in race.blocks_mut() {
        rewrite_statements(block, &mut |statement| {
            if let Statement::CheckEndings(slots) = &statement {
                is_sound &= score.factors.range(slots.clone()).next().is_none()
                    || !rules.losses.iter().any(|line| line.reads_any(slots));
            }
            vec![statement]
        });
    }
    race.goal.turn_limit = None;
    (is_sound && !score.factors.is_empty()).then_some(race)
}

fn reaches(score: &Linear, target: &Int) -> EndingRule {
    let term =
        |(&slot, factor): (&usize, &Int)| Expr::Constant(factor.clone()).with(Operator::Multiply, Expr::Slot(slot));
    let sum = score
        .factors
        .iter()
        .map(term)
        .fold(Expr::Constant(&score.constant - target), |sum, term| sum.with(Operator::Add, term));
    let holds = sum.with(Operator::LessOrEqual, Expr::number(0)).into();
    EndingRule { holds, reads: score.factors.keys().copied().collect(), ending: Ending::Won }
}
