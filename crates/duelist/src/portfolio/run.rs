//! Takes the steps of the schedule, until one settles the fight.

use web_time::Instant;

use super::confirm::confirm;
use super::known::Known;
use super::schedule::{self, Condition, LONG, MANY_ACTIONS, MANY_VARIABLES, Step, TURNS_PER_ENTRY};
use super::solution::{Extras, Failure, Note, Resignation, Solution};
use crate::base::budget::{Budget, Stop};
use crate::engines::leap::Leap;
use crate::engines::outcome::{Claim, Outcome, Play};
use crate::engines::reasons::{Argument, Counted, Method, Objection};
use crate::engines::search::{self, FullSearch};
use crate::engines::solver::{Engine, Problem, Settings, Solver};
use crate::model::Rules;

/// A search is out of reach only past this many turns, and this many states or one for each byte of memory.
const FAR_TURNS: u128 = 100_000;
const FAR_STATES: f64 = 4e9;

struct Run<'r> {
    problem: Problem<'r>,
    known: Known,
    log: Vec<Note>,
    start: Instant,
    /// What ended the last try that was not cut short on purpose.
    last_stop: Option<(Method, Stop)>,
    least_turns: Option<u128>,
}

/// `strategy` is a play that is known already.
pub(super) fn run(
    rules: &Rules,
    settings: &Settings,
    strategy: Option<Play>,
    budget: &Budget,
) -> Result<Solution, Failure> {
    let rules = &*rules.jointly();
    let (problem, known) = (Problem::new(rules, settings, budget), Known::new(rules.goal.objective, strategy));
    let mut run = Run { problem, known, log: Vec::new(), start: Instant::now(), last_stop: None, least_turns: None };
    let (Claim { method, outcome, argument }, resignation) = match run.take_steps() {
        Some(claim) => (claim, None),
        None => run.give_up()?,
    };
    let engine = settings.engine.unwrap_or(match method {
        Method::Classic => Engine::Classic,
        Method::Leap | Method::Derived | Method::Counts | Method::Allocation | Method::Deferral | Method::Corridor => {
            Engine::Leap
        }
        Method::Chance => Engine::Chance,
        Method::Strategy | Method::Relaxation | Method::Search | Method::Diagrams | Method::Habits | Method::Loops => {
            Engine::Search
        }
    });
    let (log, extras) = (run.log, Extras::default());
    confirm(
        rules,
        Solution { engine, outcome, argument, resignation, replayed: None, values: Vec::new(), log, extras },
        settings,
        budget,
    )
}

impl Run<'_> {
    fn take_steps(&mut self) -> Option<Claim> {
        let is_game = self.problem.rules.is_game;
        // Every engine that takes a fight with an enemy has the last word.
        for step in schedule::steps(self.problem.settings.engine).iter().filter(|step| step.is_last || !is_game) {
            let is_due = step.when.iter().all(|&it| self.holds(it)) && !step.unless.iter().any(|&it| self.holds(it));
            if is_due && let Some(claim) = self.take(step).or_else(|| self.known.proof()) {
                return Some(claim);
            } else if self.log.iter().any(|note| note.result.is_ok()) {
                self.problem.budget.check().ok()?;
            }
        }
        None
    }

    /// Returns the claim if it stands.
    fn take(&mut self, step: &'static Step) -> Option<Claim> {
        let attempt = step.solver.objection(&self.problem).map_or(Ok(()), Err).and_then(|()| {
            let budget = step.budget(self.problem.budget);
            step.solver.work(&mut self.problem, self.known.partial(), &budget, step.work.unwrap_or(u64::MAX))
        });
        let mut note = Note { step, result: Ok(None), argument: Vec::new(), best: None, at: self.start.elapsed() };
        let mut standing = None;
        match attempt {
            Err(objection) => note.result = Err(objection),
            Ok(mut claim) => {
                note.argument.clone_from(&claim.argument);
                if let Outcome::Stopped(stop, partial) = &mut claim.outcome {
                    self.known.absorb(partial.clone(), claim.method, &claim.argument);
                    *partial = self.known.partial();
                    (note.result, note.best) = (Ok(Some(*stop)), self.known.value().cloned());
                    if *stop != Stop::Work || matches!(claim.method, Method::Search | Method::Leap | Method::Chance) {
                        self.last_stop = Some((claim.method, *stop));
                    }
                }
                let is_final = step.is_last && note.result != Ok(Some(Stop::Work));
                standing = (is_final || note.result == Ok(None)).then_some(claim);
            }
        }
        self.log.push(note);
        standing
    }

    fn give_up(&mut self) -> Result<(Claim, Option<Resignation>), Failure> {
        let Problem { rules, settings, .. } = self.problem;
        let engine = settings.engine.or(rules.is_game.then_some(Engine::Chance));
        if rules.is_game && self.log.is_empty() {
            return Err(Failure::Declined(engine.unwrap_or(Engine::Chance), Objection::Enemy));
        } else if let (Some(engine), Some(Note { result: Err(objection), .. })) = (engine, self.log.last())
            && self.log.iter().all(|note| note.result.is_err())
        {
            return Err(Failure::Declined(engine, objection.clone()));
        }
        let (method, stop) = self.last_stop.unwrap_or((Method::Search, Stop::Work));
        let (method, stop, resignation) = match self.problem.budget.check() {
            Err(limit) => (method, limit, None),
            Ok(()) if self.holds(Condition::LeapHadItsTime) => (Method::Leap, stop, Some(Resignation::LittleTimeLeft)),
            Ok(()) if self.problem.settings.engine.is_none() && self.holds(Condition::TooFar) => {
                let leap =
                    self.last_leap().map_or(Ok(Stop::Work), |note| note.result.clone().map(|it| it.unwrap_or(stop)));
                (Method::Search, Stop::Work, Some(Resignation::TooFar { turns: self.least_turns(), leap }))
            }
            // Only a share of the time has run out.
            Ok(())
                if stop == Stop::Time
                    && self
                        .log
                        .iter()
                        .rfind(|it| it.result == Ok(Some(stop)))
                        .is_some_and(|it| it.step.is_shared()) =>
            {
                (method, stop, Some(Resignation::LittleTimeLeft))
            }
            Ok(()) => (method, stop, None),
        };
        let resignation = resignation.or((rules.is_game && stop == Stop::Work).then_some(Resignation::EndlessGame));
        let outcome = Outcome::Stopped(stop, self.known.partial());
        Ok((Claim { method, outcome, argument: self.known.sources() }, resignation))
    }

    fn holds(&mut self, condition: Condition) -> bool {
        let Problem { rules, settings, budget, .. } = self.problem;
        let leap: Option<&Result<_, Objection>> = self.last_leap().map(|note| &note.result);
        match condition {
            Condition::Draws => rules.has_chance || rules.has_hidden_picks(),
            Condition::Enemy => rules.is_game,
            Condition::HasStrategies => settings.strategies.is_some(),
            Condition::Luck => settings.luck.is_some(),
            Condition::Strategy => rules.strategy.is_some(),
            Condition::Brief => settings.is_brief,
            Condition::TurnLimit => rules.goal.turn_limit.is_some(),
            Condition::Wide => rules.actions.len() >= MANY_ACTIONS || rules.variables.len() >= MANY_VARIABLES,
            Condition::CanCount => self.log.iter().flat_map(|note| &note.argument).any(|argument| {
                matches!(argument, Argument::Counts(Counted { is_finished: false, bound: Some(_), .. }))
            }),
            Condition::Scripted => {
                let turns = rules.longest_table() as u128 * TURNS_PER_ENTRY;
                turns >= LONG && self.known.length().unwrap_or_else(|| self.least_turns()) <= turns
            }
            Condition::NoPlan => self.known.length().is_none(),
            Condition::ShortPlan => self.known.length().is_some_and(|length| length < LONG),
            Condition::LongPlan => self.known.length().is_some_and(|length| length >= LONG),
            Condition::GoalIsLong => rules.wants_fewest_turns() && self.least_turns() >= LONG,
            Condition::Long => self.holds(Condition::LongPlan) || self.least_turns() >= LONG,
            Condition::TooFar => {
                let (turns, breadth) = (self.least_turns(), self.known.breadth().unwrap_or(0.0));
                turns >= FAR_TURNS && turns as f64 * breadth > FAR_STATES.max(budget.memory_limit as f64)
            }
            Condition::Searched => self.log.iter().any(|note| note.step.solver.name() == FullSearch.name()),
            Condition::LeapApplies => {
                let is_leap = |note: &&Note| note.step.solver.name().starts_with(Leap.name());
                self.log.iter().filter(is_leap).any(|note| note.result.is_ok())
            }
            Condition::CanLeap => {
                matches!(leap, Some(Ok(Some(Stop::Time | Stop::Work)))) && !self.holds(Condition::Scripted)
            }
            Condition::LeapHadItsTime => {
                self.last_leap().is_some_and(|note| note.step.work.is_none() && note.result == Ok(Some(Stop::Time)))
            }
        }
    }

    fn last_leap(&self) -> Option<&Note> {
        self.log.iter().rfind(|note| note.step.solver.name() == Leap.name())
    }

    /// No qualifying play takes fewer turns, whatever the goal. Beside a short plan that is not worth deriving.
    fn least_turns(&mut self) -> u128 {
        if self.holds(Condition::ShortPlan) {
            return 0;
        }
        *self.least_turns.get_or_insert_with(|| search::least_turns(&mut self.problem))
    }
}
