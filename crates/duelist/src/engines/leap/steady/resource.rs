//! A cap for a resource that has none, where the order of the moves matters only to the resource.
//!
//! Take any play, and reorder all moves but its last: spend whenever the stock covers every guard, and otherwise gain.
//! Each spender needs just that the stock stays above one floor, so once the gains run out the rest is affordable. The
//! stock stays within the cap until only gains remain, and then the cap still covers the last move's guard.

use crate::base::interval::{FAR, WordInterval};
use crate::engines::leap::probe::{COUNTER, Effect, Piece, Probe};
use crate::model::Rules;

/// The resource is the second symbol, while its cap is derived.
pub(super) const RESOURCE: usize = 1;

/// One action, with the resource measured so that more is better.
struct Use {
    guard: i128,
    /// The change of the stock, the change of the counter, and the cost, unless it always ends the fight.
    goes: Option<(i128, i64, i64)>,
    /// Where it ends the fight, and at what cost.
    ends: Vec<(WordInterval, i128)>,
}

/// The values that the resource can be kept to without harm. The probe tests the counter and the resource, within
/// `ranges`, and `stock` is the resource's first value.
pub(super) fn cap(rules: &Rules, probe: &mut Probe, ranges: [WordInterval; 2], stock: i128) -> Option<WordInterval> {
    if probe.prices[RESOURCE] != 0 {
        return None;
    }
    let start = probe.start.clone();
    let actions = (0..rules.actions.len()).map(|action| probe.pieces(&start, Some(action)).ok());
    let actions: Vec<_> = actions.collect::<Option<_>>()?;
    [1, -1].into_iter().find_map(|sign| {
        let usable = actions.iter().filter(|pieces| !pieces.is_empty());
        let uses: Vec<_> = usable.map(|pieces| use_of(pieces, &start, ranges, sign)).collect::<Option<_>>()?;
        let kept = WordInterval { low: -FAR, high: greatest_stock(&uses, sign * stock)? };
        can_reorder(&uses).then_some(if sign > 0 { kept } else { kept.negated() })
    })
}

/// `None` unless the action needs only a least stock, always does the same, and never loses.
fn use_of(pieces: &[Piece], start: &[i64], ranges: [WordInterval; 2], sign: i128) -> Option<Use> {
    let oriented = |stretch: WordInterval| if sign > 0 { stretch } else { stretch.negated() };
    let stocks = pieces[0].stretches[RESOURCE];
    let mut found = Use { guard: oriented(stocks).low, goes: None, ends: Vec::new() };
    let mut covered = ranges[COUNTER].low - 1;
    for Piece { stretches, effect, .. } in pieces {
        if stretches[RESOURCE] != stocks || stretches[COUNTER].low != covered + 1 {
            return None;
        }
        covered = stretches[COUNTER].high;
        match effect {
            Effect::Ends { cost } => found.ends.push((stretches[COUNTER], *cost)),
            Effect::Goes { next, .. } if next[..] != *start || found.goes.is_some() => return None,
            Effect::Goes { updates, cost, .. } => {
                found.goes = Some((sign * i128::from(updates[RESOURCE].shift()), updates[COUNTER].shift(), *cost));
            }
        }
    }
    (covered == ranges[COUNTER].high && oriented(stocks).high == oriented(ranges[RESOURCE]).high).then_some(found)
}

fn greatest_stock(uses: &[Use], first: i128) -> Option<i128> {
    let moves = || uses.iter().filter_map(|it| Some((it.guard, it.goes?.0)));
    let floor = moves().find(|&(_, change)| change < 0).map_or(first, |(guard, change)| guard + change);
    let keeps_to_floor = |(guard, change): (i128, i128)| match change {
        ..0 => guard > -FAR && guard + change == floor,
        _ => guard <= floor.min(first),
    };
    // A gain is always usable, so the fight never ends for want of a move.
    let gain = moves().map(|(_, change)| change).max().filter(|&gain| gain > 0)?;
    let guard = uses.iter().map(|it| it.guard).max()?;
    moves().all(keeps_to_floor).then_some(first.max(guard + gain))
}

/// Whether a reordered play ends on the same move, or else no worse for ending sooner.
fn can_reorder(uses: &[Use]) -> bool {
    let timing = |it: &Use| (it.goes.map(|goes| goes.1), it.ends.iter().map(|end| end.0).collect::<Vec<_>>());
    let cheapest_end = uses.iter().flat_map(|it| &it.ends).map(|end| end.1).min().unwrap_or(0);
    let gains_by_ending = |it: &Use| {
        it.goes.is_none_or(|(_, _, cost)| {
            cost >= 0 && it.ends.iter().all(|end| end.1.saturating_sub(cheapest_end) <= cost.into())
        })
    };
    uses.iter().all(|it| timing(it) == timing(&uses[0])) || uses.iter().all(gains_by_ending)
}
