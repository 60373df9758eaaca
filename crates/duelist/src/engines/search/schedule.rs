//! Shares the work between beams and the complete pass, and keeps the best plan and the best bound.

use std::convert::Infallible;
use std::time::Duration;

use web_time::Instant;

use super::context::Context;
use super::expand::PassEnd;
use super::pass::Pass;
use super::score::{Scale, Score};
use crate::base::budget::{Progress, Stop};
use crate::base::number::Number;
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::model::code::Mistake;
use crate::model::machine::Cell;
use crate::states::memory::share_of;

const FIRST_BEAM: Beam = Beam { width: 1, effort: 1 << 12, caution: None };
const NARROW: usize = 32;
const WIDEST_BEAM: usize = 1 << 14;

/// From this width on, a beam that finds no plan is tried again with caution, which grows with the width.
const LEAST_CAUTIOUS: usize = 16;
const FIRST_CAUTION: f64 = 0.5;

/// A beam that ends in fewer moves needs no caution: a wider one costs little.
const DEEP: u64 = 64;

/// Once there is a plan, the complete pass gets this many times a wide beam's effort, or twice that after a miss.
const PATIENCE: u64 = 16;

const REPORT_PERIOD: Duration = Duration::from_millis(200);

/// What is known so far. It outlasts a change to wider cells.
pub(super) struct Standing {
    best: Option<Play>,
    /// The best score met. `best` catches up whenever a pass pauses.
    score: Option<Score>,
    /// No play scores less.
    floor: Option<Score>,
    pub(super) states: u64,
    most_states: u64,
    /// That of the complete pass.
    breadth: f64,
    reported: Option<Instant>,
}

/// Why a search on cells of one width is over.
pub(super) enum End {
    Settled(Box<Outcome>),
    Stopped(Stop),
    Outgrown,
}

#[derive(Clone, Copy)]
struct Beam {
    width: usize,
    /// It is given up after this much, so that an endless fight cannot hold it.
    effort: u64,
    /// See [`Context::surcharges`].
    caution: Option<f64>,
}

impl Beam {
    /// A bound prices health as if it could be paid back at the end, so the best bounds may all lead to death.
    fn wants_caution<C: Cell>(self, context: &Context<C>, effort: u64) -> bool {
        let is_deep = effort >= DEEP * self.width as u64;
        self.caution.is_none() && self.width >= LEAST_CAUTIOUS && is_deep && !context.surcharges(1.0).is_empty()
    }
}

impl From<Stop> for End {
    fn from(stop: Stop) -> End {
        End::Stopped(stop)
    }
}

impl Standing {
    pub(super) fn new(known: Partial, scale: &Scale, most_states: u64) -> Standing {
        let score = known.best.as_ref().map(|play| scale.score_of_value(&play.value));
        let floor = known.bound.map(|bound| scale.score_of_value(&bound));
        Standing { best: known.best, score, floor, states: 0, most_states, breadth: 0.0, reported: None }
    }

    pub(super) fn stopped(self, stop: Stop, scale: &Scale) -> Outcome {
        let bound = self.floor.map(|floor| scale.value(&floor));
        Outcome::Stopped(stop, Partial { breadth: Some(self.breadth), ..Partial::new(self.best, bound) })
    }

    /// The complete pass alone, for at most this many states.
    pub(super) fn sweep<C: Cell>(&mut self, context: &Context<C>, most_states: u64) -> Result<(), End> {
        self.advance(context, &mut Pass::new(context, None, memory_for(context))?, most_states)
    }

    pub(super) fn search<C: Cell>(&mut self, context: &Context<C>) -> End {
        let Err(end) = self.alternate(context);
        end
    }

    fn alternate<C: Cell>(&mut self, context: &Context<C>) -> Result<Infallible, End> {
        let memory = memory_for(context);
        let mut complete = Pass::new(context, None, memory)?;
        // Each beam has at most about a million children to sort at a time.
        let widest = WIDEST_BEAM.min((1 << 20) / context.problem.rules.actions.len().max(1)).max(1);
        let (mut beam, mut was_cut_short) = (FIRST_BEAM, false);
        self.advance(context, &mut complete, 0)?;
        while beam.width <= widest {
            let before = self.score.clone();
            let Some((effort, has_ended)) = self.try_beam(context, beam, memory - complete.meter.used())? else {
                break;
            };
            let has_paid = self.score.as_ref().is_some_and(|score| score.beats(before.as_ref()));
            // A narrow beam costs little, and one that misses says little about a wider one.
            let is_urgent = self.score.is_none() || beam.width < NARROW;
            let patience = if is_urgent { u64::from(!has_paid) } else { PATIENCE << u32::from(!has_paid) };
            self.advance(context, &mut complete, patience * effort)?;
            // A beam that was cut short was too shallow for a long fight, or too narrow to leave an endless one.
            was_cut_short = !has_ended && !was_cut_short;
            beam = match (has_ended, was_cut_short) {
                (true, _) if self.score.is_none() && beam.wants_caution(context, effort) => {
                    let caution = Some(FIRST_CAUTION * (beam.width / LEAST_CAUTIOUS) as f64);
                    Beam { effort: beam.effort.max(4 * effort), caution, ..beam }
                }
                (true, _) => Beam { width: beam.width * 4, effort: beam.effort.max(16 * effort), caution: None },
                (false, true) => Beam { effort: beam.effort.saturating_mul(16), ..beam },
                (false, false) => Beam { width: beam.width * 2, effort: beam.effort.saturating_mul(4), ..beam },
            };
        }
        loop {
            self.advance(context, &mut complete, u64::MAX)?;
        }
    }

    /// The beam's effort and whether it came to its end, or `None` if it met a limit that the complete pass may not.
    fn try_beam<C: Cell>(
        &mut self,
        context: &Context<C>,
        beam: Beam,
        memory: usize,
    ) -> Result<Option<(u64, bool)>, End> {
        let result = Pass::new(context, Some(beam.width), memory).map_err(End::from).and_then(|mut pass| {
            pass.surcharges = beam.caution.map_or_else(Vec::new, |caution| context.surcharges(caution));
            self.advance(context, &mut pass, beam.effort).map(|()| (pass.statistics.effort(), pass.is_exhausted()))
        });
        match result {
            Err(End::Stopped(Stop::Memory)) => Ok(None),
            Err(End::Settled(outcome)) if has_outgrown_numbers(&outcome) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Runs a pass for some more effort, or to its end, and takes in what it has found and proved.
    fn advance<C: Cell>(&mut self, context: &Context<C>, pass: &mut Pass<C>, effort: u64) -> Result<(), End> {
        let scale = context.problem.scale;
        let (earlier_states, goal) =
            (self.states - pass.statistics.states(), pass.statistics.effort().saturating_add(effort));
        let mut result = Ok(());
        while result.is_ok() && pass.statistics.effort() < goal && !pass.is_exhausted() && !self.is_proved() {
            let most = usize::try_from(goal - pass.statistics.effort()).unwrap_or(usize::MAX);
            result = self.watch(context, pass).map_err(PassEnd::from).and_then(|()| pass.step(&mut self.score, most));
            self.states = earlier_states + pass.statistics.states();
        }
        self.floor = self.floor_with(scale, pass.bound());
        if !pass.is_beam() {
            self.breadth = pass.statistics.breadth();
        }
        if let Some((route, score)) = pass.found.take().zip(self.score.as_ref()) {
            match context.plan(&pass.tree.path(&route)) {
                Ok(plan) => self.best = Some(Play { plan, value: scale.value(score) }),
                Err(stop) => {
                    self.score = self.best.as_ref().map(|play| scale.score_of_value(&play.value));
                    return Err(stop.into());
                }
            }
        }
        let is_over = result.is_ok() && pass.is_exhausted() && pass.is_complete(self.score.as_ref());
        if is_over || self.is_proved() {
            let unwinnable = || Outcome::Unwinnable(pass.statistics.cause());
            return Err(End::Settled(Box::new(self.best.take().map_or_else(unwinnable, Outcome::Solved))));
        }
        let outcome = match result {
            Ok(()) => return Ok(()),
            Err(PassEnd::Stopped(stop)) => return Err(stop.into()),
            Err(PassEnd::Outgrown) => return Err(End::Outgrown),
            Err(PassEnd::Faulty(found)) => Outcome::Faulty(found.0, context.plan(&pass.tree.path(&found.1))?),
            Err(PassEnd::Unbounded(route)) => Outcome::Unbounded(context.unbounded_cause(&pass.tree.path(&route))?),
        };
        Err(End::Settled(Box::new(outcome)))
    }

    fn is_proved(&self) -> bool {
        self.score.as_ref().zip(self.floor.as_ref()).is_some_and(|(score, floor)| score.compare(floor).is_le())
    }

    /// The floor, given the bound of all that a pass has left unexplored.
    fn floor_with(&self, scale: &Scale, bound: i128) -> Option<Score> {
        let proved = scale.score_of_bound(bound).map(|open| match &self.score {
            Some(score) if score.beats(Some(&open)) => score.clone(),
            _ => open,
        });
        [proved, self.floor.clone()].into_iter().flatten().max_by(Score::compare)
    }

    /// Checks the limits, leaving time to free the pass, and reports progress.
    fn watch<C: Cell>(&mut self, context: &Context<C>, pass: &Pass<C>) -> Result<(), Stop> {
        let (budget, scale) = (context.problem.budget, context.problem.scale);
        if budget.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if self.states >= self.most_states {
            return Err(Stop::Work);
        }
        if budget.deadline.is_none() && budget.listener.is_none() {
            return Ok(());
        }
        let now = Instant::now();
        if budget.deadline.is_some_and(|deadline| now + pass.freeing_time() >= deadline) {
            return Err(Stop::Time);
        }
        if let Some(listener) = &budget.listener
            && now - *self.reported.get_or_insert(now) >= REPORT_PERIOD
        {
            self.reported = Some(now);
            let number = |score: &Score| Number(scale.value(score));
            let bound = self.floor_with(scale, pass.bound()).as_ref().map(number);
            listener(&Progress { states: self.states, best: self.score.as_ref().map(number), bound, fights: None });
        }
        Ok(())
    }
}

fn memory_for<C: Cell>(context: &Context<C>) -> usize {
    share_of(context.problem.budget.memory_limit, context.program.bytes())
}

/// Whether a number grew too large, on a path that a search with more pruning may never take.
pub(super) fn has_outgrown_numbers(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Faulty(fault, _) if fault.mistake == Mistake::TooLarge)
}
