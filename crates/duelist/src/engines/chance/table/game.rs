//! Judges the table of a fight in which the enemy chooses too.

use super::{Bounds, Finding, Table, criterion};
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::Request;
use crate::engines::chance::mdp::game::{Game, Solution};
use crate::model::Rules;

pub(super) fn judge(
    rules: &Rules,
    table: &Table,
    request: Request,
    budget: &Budget,
    bounds: &mut Bounds,
) -> Result<Option<Finding>, Stop> {
    let widths = &table.widths(rules);
    let solve = |is_hopeful| Game { mdp: &table.mdp, widths, criterion: criterion(rules), is_hopeful }.solve(budget);
    let wary = match solve(false)? {
        Solution::Unbounded => return Ok(Some(Finding::Unbounded)),
        Solution::Impossible if table.is_complete() => return Ok(Some(Finding::Impossible)),
        Solution::Doubt => return Ok(table.is_complete().then(|| Finding::Doubt(bounds.clone()))),
        Solution::Impossible => None,
        Solution::Values(mut found) => found.values[0].take().map(|value| (value, found.picks)),
    };
    wary.iter().for_each(|(value, _)| bounds.raise(value.clone()));
    let is_bound = rules.goal.is_chance || table.never_gains;
    match &wary {
        Some((value, _)) if table.is_complete() => bounds.cap(value.clone()),
        Some(_) if !is_bound => {}
        _ => match solve(true)? {
            Solution::Impossible => return Ok(Some(Finding::Impossible)),
            Solution::Values(mut found) if is_bound => found.values[0].take().into_iter().for_each(|it| bounds.cap(it)),
            _ => {}
        },
    }
    let found = wary.zip(bounds.upper.clone());
    let found = found
        .filter(|((lower, _), upper)| lower == upper || !request.is_exact && request.precision.accepts(lower, upper));
    Ok(found.map(|((lower, picks), upper)| Finding::Value(lower, upper, picks)))
}
