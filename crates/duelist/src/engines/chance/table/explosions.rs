//! Solves a fight with exploding dice exactly, though their totals have no end.
//!
//! All totals from some size on are one result, "at least M", which arithmetic carries as a bound. If it settles every
//! test that it meets, those totals are alike, and the answer is exact. Otherwise the fight is solved with a larger M.

use crate::base::error::shortened;
use crate::base::source::Span;
use crate::engines::chance::Verdict;
use crate::model::Rules;
use crate::model::code::{Draw, Mistake, Statement};

pub(crate) const MOST_EXPLOSIONS: usize = 1024;

/// Calls `solve` with more and more explosions to follow. `verdict` finds the verdict in its result.
pub(crate) fn deepen<T>(rules: &Rules, mut solve: impl FnMut(usize) -> T, verdict: fn(&mut T) -> &mut Verdict) -> T {
    let bodies = rules.actions.iter().map(|action| &action.body).chain([&rules.start, &rules.before, &rules.after]);
    let (dice, mut explosions) = (bodies.into_iter().find_map(|body| exploding(body)), 1);
    loop {
        let mut result = solve(explosions);
        match (verdict(&mut result), dice) {
            (Verdict::Faulty(fault, _), Some(dice)) if fault.mistake == Mistake::TooLarge => {
                if explosions == MOST_EXPLOSIONS {
                    let words = format!(
                        "this tells totals of exploding dice apart even after {MOST_EXPLOSIONS} explosions, so there is no \
                         exact answer; cap the total, as in `min({}, 100)`",
                        shortened(dice.text(&rules.sources))
                    );
                    fault.mistake = Mistake::BadDraw(words);
                    fault.span = if fault.span == Span::default() { dice } else { fault.span };
                    return result;
                }
            }
            _ => return result,
        }
        explosions *= 2;
    }
}

/// The place of the first exploding dice.
fn exploding(code: &[Statement]) -> Option<Span> {
    code.iter().find_map(|statement| match statement {
        Statement::Draw(_, draw, span) => matches!(**draw, Draw::Pool { explodes: true, .. }).then_some(*span),
        Statement::If(_, then, otherwise) => exploding(then).or_else(|| exploding(otherwise)),
        Statement::Block(body) | Statement::Repeat { body, .. } => exploding(body),
        _ => None,
    })
}
