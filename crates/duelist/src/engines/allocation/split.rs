//! Splits a fight into parts that share nothing but the turns and one counter.

use crate::base::graph::linked;
use crate::base::integer::Int;
use crate::model::code::{Expr, Operator, Slot, Statement, TURNS};
use crate::model::linear::Linear;
use crate::model::rewrite::rewrite_statements;
use crate::model::{Action, Rules};

/// The variable that every part may add to.
pub(super) struct Counter {
    pub(super) slot: Slot,
    /// The progress of one more of it.
    pub(super) worth: Int,
    /// In a race, the progress that wins. Otherwise the score with no progress.
    pub(super) deficit: Int,
    pub(super) is_race: bool,
}

/// A fight of some of the actions. Its goal is the counter, in a race at its best moment of the move.
pub(super) struct Part {
    pub(super) rules: Rules,
    /// The fight's action for each of its own, but for the timed part's last, which spares the turn.
    pub(super) origins: Vec<usize>,
    pub(super) variables: Vec<Slot>,
}

pub(super) struct Split {
    pub(super) counter: Counter,
    /// Where each part keeps the counter's best value.
    pub(super) peak: Slot,
    /// All that time affects, all that can lose the fight, and the free actions.
    pub(super) timed: Part,
    /// Each of these changes only when one of its own actions is played.
    pub(super) untimed: Vec<Part>,
    pub(super) may_qualify_stuck: bool,
}

/// A race to a threshold of one variable, or the best total of one within a limit on turns.
fn counter(rules: &Rules, start: &[i128]) -> Option<Counter> {
    let (Linear { factors, constant }, sign, margin) = match &rules.wins[..] {
        [] if rules.goal.turn_limit.is_some() => (rules.goal.numerator.linear()?, rules.goal.objective.cost(1), 0),
        [line] if rules.wants_fewest_turns() => {
            let (excess, operator) = line.holds.compared()?;
            match operator {
                Operator::Less => (excess, 1, 1),
                Operator::LessOrEqual => (excess, 1, 0),
                // To hit the mark is at least to reach it.
                _ => {
                    let sign = if excess.at(start).is_negative() { -1 } else { 1 };
                    (excess, sign, 0)
                }
            }
        }
        _ => return None,
    };
    let (&slot, factor) = factors.first_key_value().filter(|only| factors.len() == 1 && *only.0 != TURNS)?;
    let deficit = (factor * Int::from(start[slot]) + constant) * sign + margin;
    Some(Counter { slot, worth: factor * -sign, deficit, is_race: !rules.wins.is_empty() })
}

/// Takes off a clamp that can only lessen the progress.
fn unclamped(value: &Expr, counter: &Counter) -> Expr {
    let (slot, falls) = (counter.slot, counter.worth.is_negative());
    match (value, value.inner()) {
        (Expr::Binary(operator, ..), [Expr::Constant(_), inner] | [inner, Expr::Constant(_)])
            if *operator == if falls { Operator::Max } else { Operator::Min } =>
        {
            inner.clone()
        }
        (Expr::Binary(Operator::Subtract, ..), [own, least @ Expr::Binary(Operator::Min, ..)])
            if falls && least.inner().contains(&Expr::Slot(slot)) =>
        {
            let amount = least.inner().iter().find(|operand| **operand != Expr::Slot(slot));
            own.clone().with(Operator::Subtract, amount.unwrap_or(least).clone())
        }
        _ => value.clone(),
    }
}

pub(super) fn split(rules: &Rules, start: &[i128]) -> Option<Split> {
    let counter = counter(rules, start)?;
    let mut whole = Rules { wins: Vec::new(), ..rules.clone() };
    whole.resume_at(start);
    let peak = whole.add_variable("the counter's best value", 0);
    let best = if counter.worth.is_negative() { Operator::Min } else { Operator::Max };
    let note_peak = Statement::set(peak, Expr::Slot(peak).with(best, Expr::Slot(counter.slot)));
    let mut unclamp = |statement| match statement {
        Statement::Set(slot, value, span) if slot == counter.slot => {
            vec![Statement::Set(slot, unclamped(&value, &counter), span)]
        }
        other => vec![other],
    };
    whole.blocks_mut().for_each(|block| rewrite_statements(block, &mut unclamp));

    let footprints: Vec<_> = whole.actions.iter().map(Action::footprint).chain([whole.background()]).collect();
    if footprints.iter().any(|footprint| footprint.reads(counter.slot)) {
        return None;
    }
    let mut sets: Vec<_> = footprints.iter().map(|footprint| footprint.variables(&whole)).collect();
    for (index, set) in sets.iter_mut().enumerate() {
        set.retain(|&slot| slot != counter.slot);
        set.extend(whole.actions.get(index).is_none_or(|action| action.is_free).then_some(TURNS));
        // The actions with no variable of their own make one part.
        set.extend(set.is_empty().then_some(counter.slot));
    }
    let group_of = linked(whole.variables.len(), &sets);

    let mut watch = |statement| match statement {
        Statement::Set(slot, ..) if slot == counter.slot => vec![statement, note_peak.clone()],
        Statement::SetElement(ref element, _) if element.slots.contains(&counter.slot) => {
            vec![statement, note_peak.clone()]
        }
        other => vec![other],
    };
    whole.blocks_mut().for_each(|block| rewrite_statements(block, &mut watch));
    whole.goal.numerator = Expr::Slot(if counter.is_race { peak } else { counter.slot }).into();
    whole.goal.denominator = Expr::number(1);
    let actions = std::mem::take(&mut whole.actions);
    let part = |group: Slot| {
        let origins: Vec<_> = (0..actions.len()).filter(|&action| group_of[sets[action][0]] == group).collect();
        let variables = (TURNS + 1..peak).filter(|&slot| group_of[slot] == group && slot != counter.slot).collect();
        let mut rules = Rules { actions: origins.iter().map(|&it| actions[it].clone()).collect(), ..whole.clone() };
        if group != group_of[TURNS] {
            (rules.before, rules.after, rules.losses, rules.goal.turn_limit) = Default::default();
        }
        Part { rules, origins, variables }
    };
    let mut groups: Vec<_> = sets.iter().map(|set| group_of[set[0]]).filter(|&it| it != group_of[TURNS]).collect();
    groups.sort_unstable();
    groups.dedup();
    let (mut timed, untimed) = (part(group_of[TURNS]), groups.into_iter().map(part).collect::<Vec<_>>());
    timed.rules.actions.push(Action::new("spare the turn".into(), Vec::new(), Default::default()));
    let with_state = untimed.iter().chain([&timed]).filter(|part| !part.variables.is_empty());
    (with_state.count() >= 2).then_some(Split {
        counter,
        peak,
        timed,
        untimed,
        may_qualify_stuck: rules.may_qualify_stuck(),
    })
}

impl Split {
    /// An untimed action that is always usable.
    pub(super) fn filler(&self) -> Option<usize> {
        let mut actions = self.untimed.iter().flat_map(|part| part.rules.actions.iter().zip(&part.origins));
        actions.find(|(action, _)| action.requirements.is_empty()).map(|(_, &origin)| origin)
    }
}
