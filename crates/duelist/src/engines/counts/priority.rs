//! Turns counts into jobs for the scheduler, the most urgent first.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::formulate::{Model, Use};
use super::program::CLOCK;
use super::schedule::{Job, Pace};
use crate::base::integer::Int;
use crate::model::code::Slot;

/// A use is compared with so many guards of a variable.
const FEW_GUARDS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    /// The tightest cooldown first, and then the order that keeps the guards open.
    Careful,
    /// The same, with the actions that have no cooldown the other way round.
    Reversed,
    /// The strongest first, and one with a cooldown as often as it can be. This fills gaps that exact counts leave.
    Greedy,
}

/// With each action's pace.
pub(super) fn jobs(model: &Model, counts: &[Int], priority: Priority) -> Option<(Vec<Job>, Vec<Option<Pace>>)> {
    let used = model.uses.iter().zip(&counts[CLOCK + 1..]).filter(|it| it.1.is_positive());
    let mut used: Vec<(&Use, u128)> = used.map(|(it, count)| Some((it, whole(count)?))).collect::<Option<_>>()?;
    let (mut paces, mut totals) = (vec![None; model.rests.len()], vec![0u128; model.rests.len()]);
    for (it, count) in &used {
        totals[it.action] += count;
        paces[it.action] = pace(model, it).filter(|pace| totals[it.action] > 1 || pace.due > 0);
    }
    sort_by_guards(model, &mut used);
    if priority == Priority::Reversed {
        used.reverse();
    }
    if priority == Priority::Greedy {
        let turns = whole(&counts[CLOCK])? + 1;
        used.iter_mut().filter(|it| paces[it.0.action].is_some()).for_each(|it| it.1 = turns.max(it.1));
        used.sort_by_cached_key(|(it, _)| Reverse(strength(model, it)));
    } else {
        used.sort_by_key(|(it, _)| {
            Reverse(paces[it.action].map(|pace: Pace| pace.gap.saturating_mul(totals[it.action])))
        });
    }
    Some((used.iter().map(|&(it, left)| Job { action: it.action, phase: it.phase, left }).collect(), paces))
}

/// How far it may move the variables that the `win` lines read.
fn strength(model: &Model, it: &Use) -> Int {
    let changes = it.effect.changes().unwrap_or_default().iter();
    let changes = changes.filter(|it| model.rules.wins.iter().any(|line| line.reads_any(&(it.slot..it.slot + 1))));
    let most = changes.filter_map(|it| [&it.delta.low, &it.delta.high].into_iter().flatten().map(Int::abs).max());
    most.fold(Int::ZERO, |sum, most| sum + most)
}

/// An action that may spoil another's guard comes after those that do not. Then, by the usual exchange argument on the
/// variable that most of them need, gains come by what they need, and losses by what they leave.
fn sort_by_guards(model: &Model, used: &mut [(&Use, u128)]) {
    let ranges = &model.effects.at_choice;
    let (mut guards, mut needy): (BTreeMap<Slot, Vec<_>>, BTreeMap<Slot, usize>) = Default::default();
    for (it, _) in used.iter() {
        it.effect.guard.iter().for_each(|(slot, range)| guards.entry(*slot).or_default().push((it.action, range)));
        for change in it.effect.goes_on.iter().flatten() {
            *needy.entry(change.slot).or_default() +=
                usize::from(change.after.minus(&change.delta).low > ranges[change.slot].low);
        }
    }
    let resource = needy.into_iter().filter(|it| it.1 > 1).max_by_key(|it| it.1).map(|it| it.0);
    used.sort_by_cached_key(|(it, _)| {
        let changes = it.effect.changes().unwrap_or_default();
        let spoils = changes.iter().filter(|change| Some(change.slot) != resource).any(|change| {
            guards.get(&change.slot).into_iter().flatten().take(FEW_GUARDS).any(|&(action, guard)| {
                let may_sink = guard.low != ranges[change.slot].low && !change.delta.is_at_least(0);
                action != it.action
                    && (may_sink || guard.high != ranges[change.slot].high && !change.delta.is_at_most(0))
            })
        });
        let exchange = changes.iter().find(|change| Some(change.slot) == resource).map(|change| {
            match change.delta.is_at_least(0) {
                true => (false, change.after.minus(&change.delta).low),
                false => (true, change.after.negated().high),
            }
        });
        (it.effect.goes_on.is_none(), spoils, exchange, it.effect.ends.is_some())
    });
}

/// Small enough that sums of them do not overflow.
fn whole(count: &Int) -> Option<u128> {
    u128::try_from(count.to_i128().filter(|_| count.bits() < 100)?).ok()
}

/// The slowest pace that a variable sets which this action alone uses up, and which the turns bring back.
fn pace(model: &Model, it: &Use) -> Option<Pace> {
    let sides = it.effect.guard.iter().flat_map(|guard| [1, -1].map(|sign| (guard, Int::Small(sign))));
    let paces = sides.filter_map(|((slot, guard), sign)| {
        let (deltas, drifts) = (&model.deltas[*slot], &model.drifts[*slot]);
        deltas.iter().all(|delta| model.uses[delta.0 - CLOCK - 1].action == it.action).then_some(())?;
        let rate = Some(-drifts.first()?.1.scaled(&sign).low?).filter(Int::is_positive)?;
        let floor = model.effects.at_choice[*slot].scaled(&sign).low?;
        Some(Pace {
            gap: whole(&deltas.first()?.1.scaled(&sign).high?.div_ceil(&rate)).filter(|&gap| gap > 0)?,
            lead: whole(&(guard.scaled(&sign).high? - &floor).div_floor(&rate))?,
            due: whole(&(Int::from(model.start[*slot]) * &sign - floor).div_ceil(&rate))?,
        })
    });
    let rest = model.rests[it.action]
        .as_ref()
        .and_then(|rest| Some(Pace { gap: whole(&rest.gap)?, lead: 0, due: whole(&rest.due)? }));
    paces.chain(rest).max_by_key(|pace| pace.gap)
}
