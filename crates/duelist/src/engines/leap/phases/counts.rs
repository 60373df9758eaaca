//! Branch and bound on how often each phase's action is played.
//!
//! An interval of counts is bounded by its *hull*: a state that dominates the state at every count in it. The later
//! phases can do no better from any of those than from the hull, and that is solved exactly, by this same search.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::policy::{Close, Policy, score};
use crate::analysis::{Better, Drift, Order, PhaseDrifts, VariableFacts};
use crate::base::budget::Stop;
use crate::base::integer::Int;
use crate::fast_forward::{Diagonal, Forward, Halt, Journey, Meter, Point, Source};
use crate::model::Rules;
use crate::model::game::{Game, Plain};
use crate::model::quantity::{Quantity, Side};

/// A phase that lasts longer than this without settling anything is given up.
const LONGEST_PHASE: u128 = 1 << 124;

/// So few counts are sooner tried than ruled out together.
const FEW_COUNTS: u128 = 8;

/// Each cap on the score has so many more bits than the last.
const CAP_BITS: usize = 3;

/// A qualifying play.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) score: Int,
    pub(super) denominator: Int,
    /// The count of each phase, back to front. The first here includes the action that ends the fight.
    pub(super) counts: Vec<u128>,
}

pub(super) enum Abort {
    Stopped(Stop),
    /// The rules go wrong, or a count outgrows what can be held.
    Beyond,
    /// Turns pass for ever, in a goal that rewards it.
    Endless,
}

pub(super) struct PhaseSolver<'a> {
    pub(super) rules: &'a Rules,
    pub(super) order: &'a Order,
    pub(super) variable_facts: &'a [VariableFacts],
    /// For each phase.
    pub(super) phase_drifts: Vec<PhaseDrifts>,
    pub(super) forwards: Vec<Forward>,
    pub(super) meter: Meter<'a>,
    /// For each phase: the counts that were played out, and the intervals that were bounded.
    pub(super) tried: Vec<[u64; 2]>,
}

/// The counts from `from` on, with the states at both ends. The end is not included, and may be missing.
struct Span {
    from: u128,
    first: Point,
    end: Option<(u128, Point)>,
}

/// The search of one phase's count from one state.
#[derive(Default)]
pub(super) struct CountSearch {
    phase: usize,
    /// Only a score below this is of interest.
    cutoff: Option<Int>,
    pub(super) best: Option<Found>,
    /// By bound, and among equals the latest first, which dives to a single count.
    open: BTreeMap<(Int, Reverse<u64>), Span>,
    opened: u64,
    /// No count that is still in question scores less.
    pub(super) bound: Option<Int>,
}

impl CountSearch {
    fn may_beat(&self, score: &Int) -> bool {
        self.cutoff.as_ref().is_none_or(|cutoff| score < cutoff)
    }

    fn offer(&mut self, found: Found) {
        if self.may_beat(&found.score) {
            self.cutoff = Some(found.score.clone());
            self.best = Some(found);
        }
    }

    fn keep(&mut self, bound: Int, span: Span) {
        self.opened += 1;
        self.open.insert((self.bound.iter().cloned().fold(bound, Int::max), Reverse(self.opened)), span);
    }
}

impl PhaseSolver<'_> {
    /// Searches every phase. Where a count has no end of its own, as when purchases never suffice, a cap on the score
    /// gives it one. The cap is raised until some play scores below it, and the best of those is the best of all.
    pub(super) fn solve_all(&mut self, start: &Point) -> (CountSearch, Result<(), Abort>) {
        let mut search = CountSearch::default();
        let result = self.solve(&mut search, start);
        let (Err(Abort::Beyond), Ok(standing), 2..) = (&result, self.standing(start), self.order.phases.len()) else {
            return (search, result);
        };
        for bits in (1..LONGEST_PHASE.ilog2()).step_by(CAP_BITS) {
            let mut capped =
                CountSearch { cutoff: Some(&standing + Int::from(1i128 << bits)), ..CountSearch::default() };
            let result = self.solve(&mut capped, start);
            if result.is_err() || capped.best.is_some() {
                return (capped, result);
            }
        }
        (search, result)
    }

    /// Leaves the best play from the point in the search.
    fn solve(&mut self, search: &mut CountSearch, point: &Point) -> Result<(), Abort> {
        if search.phase + 1 == self.order.phases.len() {
            return self.advance(search, &mut point.clone(), 0, None).map(drop);
        }
        search.keep(self.standing(point)?, Span { from: 0, first: point.clone(), end: None });
        while let Some(((bound, _), Span { from, first, end })) = search.open.pop_first() {
            if !search.may_beat(&bound) {
                break;
            }
            search.bound = Some(bound);
            let Some((to, last)) = end else {
                self.explore(search, from, first)?;
                continue;
            };
            if self.rules_out(search, from, &first, to)? {
                continue;
            }
            let (half, mut middle) = ((to - from) / 2, first.clone());
            if self.advance(search, &mut middle, from, Some(half))? < half {
                return Err(Abort::Beyond);
            }
            self.bound(search, (from + half, middle.clone()), Some((to, last)))?;
            self.bound(search, (from, first), Some((from + half, middle)))?;
        }
        Ok(())
    }

    pub(super) fn journey(&mut self, phase: usize, point: &mut Point, limit: Option<u128>) -> Journey<Close> {
        let mut policy = Policy { rules: self.rules, action: self.order.phases[phase], heal: self.order.heal };
        self.forwards[phase].run(&mut policy, point, limit, &mut self.meter)
    }

    /// Whether no count from `from` up to `to` beats the cutoff, in closed form. Where one more phase follows and
    /// each action adds 1 to the score, the plays that just fail to beat it lie on one diagonal of the two counts.
    fn rules_out(&mut self, search: &mut CountSearch, from: u128, first: &Point, to: u128) -> Result<bool, Abort> {
        let (&[action, finisher], None) = (&self.order.phases[search.phase..], self.order.heal) else {
            return Ok(false);
        };
        let Some(clock) = self.rules.minimized_variable().filter(|_| to - from > FEW_COUNTS) else { return Ok(false) };
        let steps = [action, finisher]
            .map(|action| Policy { rules: self.rules, action, heal: None }.step(first, &mut self.meter).ok()?.summary);
        let [Some(step), Some(finishing)] = steps else { return Ok(false) };
        while let Some(cutoff) = search.cutoff.clone() {
            let (last, until) =
                (Int::from((to - from - 1) as i128), &cutoff - &self.phase_drifts[search.phase + 1].ending_cost);
            let count = match step.diagonal(&finishing, first, &last, (clock, &until)) {
                Diagonal::GoesOn => {
                    self.tried[search.phase][1] += 1;
                    return Ok(true);
                }
                Diagonal::Breaks(count) => count.to_i128().ok_or(Abort::Beyond)?.unsigned_abs(),
                Diagonal::Unknown => break,
            };
            let mut point = first.clone();
            self.advance(search, &mut point, from, Some(count))?;
            self.try_count(search, from + count, &point)?;
            if search.cutoff == Some(cutoff) {
                break;
            }
        }
        Ok(false)
    }

    /// Doubles the counts that have been reached.
    fn explore(&mut self, search: &mut CountSearch, from: u128, first: Point) -> Result<(), Abort> {
        if from > LONGEST_PHASE {
            return Err(Abort::Beyond);
        }
        let (width, mut last) = (from.max(1), first.clone());
        let reached = self.advance(search, &mut last, from, Some(width))?;
        if reached < width {
            // The point has gone on through heals that lead nowhere.
            last = first.clone();
            self.advance(search, &mut last, from, Some(reached))?;
            self.try_count(search, from + reached, &last)?;
        } else if !self.dominates(&first, &last) {
            self.bound(search, (from + width, last.clone()), None)?;
        }
        if reached > 1 {
            // An early plan prunes the rest.
            self.try_count(search, from, &first)?;
        }
        if reached > 0 { self.bound(search, (from, first), Some((from + reached, last))) } else { Ok(()) }
    }

    /// Plays the phase on from count `from`, and returns how many more were played. An ending is offered to the search.
    fn advance(
        &mut self,
        search: &mut CountSearch,
        point: &mut Point,
        from: u128,
        limit: Option<u128>,
    ) -> Result<u128, Abort> {
        let Journey { weight, halt, .. } = self.journey(search.phase, point, limit);
        match halt {
            Halt::Ended(Close::Scores(score, denominator)) => {
                search.offer(Found { score, denominator, counts: vec![from + weight + 1] });
            }
            Halt::Endless { turns_pass: true } if self.rules.rewards_endless_play() => return Err(Abort::Endless),
            Halt::Reached | Halt::Ended(Close::DeadEnd) | Halt::Endless { .. } => {}
            Halt::Ended(Close::Faulty) | Halt::TooLarge => return Err(Abort::Beyond),
            Halt::Stopped(stop) => return Err(Abort::Stopped(stop)),
        }
        Ok(weight)
    }

    fn bound(
        &mut self,
        search: &mut CountSearch,
        (from, first): (u128, Point),
        end: Option<(u128, Point)>,
    ) -> Result<(), Abort> {
        if end.as_ref().is_some_and(|end| end.0 - from == 1) {
            return self.try_count(search, from, &first);
        }
        self.tried[search.phase][1] += 1;
        let bound = match self
            .hull(search.phase, &first, end.as_ref().map(|end| &end.1))
            .map(|hull| self.rest(search, &hull))
        {
            Some(Ok(None)) => return Ok(()),
            Some(Ok(Some(found))) => found.score,
            // No play reaches the hull, so a mistake there is not the fight's.
            None | Some(Err(Abort::Beyond)) => self.standing(&first)?,
            Some(Err(abort)) => return Err(abort),
        };
        search.keep(bound, Span { from, first, end });
        Ok(())
    }

    fn try_count(&mut self, search: &mut CountSearch, count: u128, point: &Point) -> Result<(), Abort> {
        self.tried[search.phase][0] += 1;
        if let Some(mut found) = self.rest(search, point)? {
            found.counts.push(count);
            search.offer(found);
        }
        Ok(())
    }

    /// The best that the later phases do from the point, if it is of interest.
    fn rest(&mut self, search: &CountSearch, point: &Point) -> Result<Option<Found>, Abort> {
        let mut rest = CountSearch { phase: search.phase + 1, cutoff: search.cutoff.clone(), ..CountSearch::default() };
        self.solve(&mut rest, point)?;
        Ok(rest.best)
    }

    /// The score so far. Where there is more than one phase, playing on never lowers it.
    fn standing(&self, point: &Point) -> Result<Int, Abort> {
        let mut game = Game::new(self.rules, Plain);
        game.move_to(point);
        score(&mut game).map(|score| score.0).ok_or(Abort::Beyond)
    }

    /// Without a last state, what only gets better is taken at the best end of its range.
    fn hull(&self, phase: usize, first: &Point, last: Option<&Point>) -> Option<Point> {
        // A hull speaks for the later phases only, and an ending in this one is known only as far as it was played.
        if last.is_none() && self.phase_drifts[phase].may_end {
            return None;
        }
        let best = self.phase_drifts[phase].drifts.iter().enumerate().map(|(slot, drift)| match drift {
            Drift::First => Some(first.get(slot)),
            Drift::Last => last.map(|last| last.get(slot)).or_else(|| {
                let found = &self.variable_facts[slot];
                if found.better == Better::More { found.greatest } else { found.least }.map(Quantity::from_cell)
            }),
            Drift::FirstOr(peak) => {
                let pick = if self.variable_facts[slot].better == Better::More { Ord::max } else { Ord::min };
                Quantity::exactly(pick(first.get(slot).exact().ok()?.clone(), peak.clone())).stored().ok()
            }
            Drift::Unknown => None,
        });
        Some(Point::new(&best.collect::<Option<Vec<_>>>()?))
    }

    fn dominates(&self, a: &Point, b: &Point) -> bool {
        a.quantities().zip(b.quantities()).zip(self.variable_facts).all(|((a, b), found)| {
            let is_comparable = a.side == Side::Exactly && b.side == Side::Exactly;
            match found.better {
                Better::More if is_comparable && found.stride == 1 => a.value >= b.value,
                Better::Less if is_comparable && found.stride == 1 => a.value <= b.value,
                _ => is_comparable && a == b,
            }
        })
    }
}
