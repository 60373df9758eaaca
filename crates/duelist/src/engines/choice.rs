//! Shares the work of finding the best play among the search, the leap engine and the scout.
//!
//! Cheap tries come first, each capped by a count of work, so that a run repeats itself. The clock decides only how
//! the time is split among engines that are slow to finish. `docs/commands.md` lists the steps.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use web_time::Instant;

use super::conclude::Claim;
use super::known::{Known, Prover};
use super::leap::{self, Attempt};
use super::outcome::{Head, Outcome};
use super::search::{self, Search};
use super::{declined, explain, scout};
use crate::analysis::Analysis;
use crate::api::options::Options;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Error;
use crate::base::number::Number;
use crate::model::Rules;
use crate::report::answer::Engine;

/// A fight with no more states than this is solved sooner than it is analysed.
const GLANCE_STATES: u64 = 2_000;

/// Where only the value is wanted, as in a sweep, so many states are tried before analysis, and again before bounds.
const BRIEF_STATES: u64 = 20_000;

/// A search of this many states takes some hundredths of a second.
const SMALL_SEARCH: u64 = 200_000;

/// Where a win is out of reach and no plan is known, this many states may still prove that there is none.
const LAST_SEARCH: u64 = 10_000_000;

/// Steps of fast-forwarding: for the first try, and for a second where the fight's length is unknown.
const SMALL_LEAP: u64 = 20_000;
const MIDDLE_LEAP: u64 = 500_000;

/// The allowance does not cap the search for a rotation, so the first try has this long at most.
const FIRST_LEAP: Duration = Duration::from_secs(2);

/// From this many turns on, the leap engine is the better bet wherever it applies.
const LONG: u128 = 2_000;

/// A search is out of reach only past this many turns, and this many states or one for each byte of memory.
const FAR_TURNS: u128 = 100_000;
const FAR_STATES: f64 = 4e9;

/// Breaks with the claim once the fight is settled.
type Step<T = ()> = ControlFlow<Box<Claim>, T>;

/// How a try of the leap engine ended.
#[derive(Clone, PartialEq, Eq)]
enum Leapt {
    Declined(String),
    Unfinished(Stop),
}

struct Chooser<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    analysis: Analysis<'a>,
    known: Known<'a>,
    log: &'a mut Vec<String>,
    start: Instant,
}

/// The best play of a fight without chance or strategy. Fails if the engine that was asked for declines.
pub(super) fn best_play(
    rules: &Rules,
    options: &Options,
    budget: &Budget,
    head: Head,
    log: &mut Vec<String>,
) -> Result<Claim, Error> {
    let (start, forced) = (Instant::now(), options.engine);
    let glance = || search::glance(rules, budget, if options.is_brief { BRIEF_STATES } else { GLANCE_STATES });
    if let Some(searched) = (forced != Some(Engine::Leap)).then(glance).flatten() {
        log.push(format!(
            "search: chosen, since {} states settle the fight, too few to need analysis",
            searched.states
        ));
        let argument = explain::of_glance(&searched.outcome, searched.states);
        return Ok(Claim::new(searched.outcome, Engine::Search, argument));
    }
    let (analysis, known) = (Analysis::new(rules, budget), Known::new(rules, head.best));
    let mut chooser = Chooser { rules, budget, analysis, known, log, start };
    let (Break(claim) | Continue(claim)) = match forced {
        Some(Engine::Leap) => chooser.only_leap().map_continue(|it| it.map_err(|why| declined(Engine::Leap, &why))),
        Some(_) => chooser.only_search().map_continue(Ok),
        None => chooser.auto(options.is_brief).map_continue(Ok),
    }
    .map_break(|claim| Ok(*claim));
    claim
}

impl<'a> Chooser<'a> {
    fn only_search(&mut self) -> Step<Claim> {
        let search = self.prepare()?;
        let (stop, _) = self.search(&search, self.budget, u64::MAX, "chosen, since it was asked for")?;
        Continue(self.known.claim(Engine::Search, stop))
    }

    /// Continues with the objection if it declines.
    fn only_leap(&mut self) -> Step<Result<Claim, String>> {
        let stop = match self.leap(&self.all_but_scouting(), u64::MAX, "chosen, since it was asked for")? {
            Leapt::Declined(objection) => return Continue(Err(objection)),
            Leapt::Unfinished(stop) => stop,
        };
        if let Ok(search) = Search::new(self.rules, &mut self.analysis) {
            self.known.absorb(Head { best: None, bound: search.first_bound() }, Prover::Analysis);
            self.scout(&search, self.budget);
        }
        Continue(Ok(Claim { engine: Engine::Leap, ..self.known.claim(Engine::Leap, stop) }))
    }

    fn auto(&mut self, is_brief: bool) -> Step<Claim> {
        if let Some(search) = is_brief.then(|| Search::without_bounds(self.rules, &self.analysis.facts)).flatten() {
            self.search(&search, self.budget, BRIEF_STATES, "tried without bounds, which can take longer to derive")?;
        }
        let (budget, search) = (self.budget, self.prepare()?);
        let counts_turns = self.rules.wants_fewest_turns();
        let mut turns = if counts_turns { turns_bound(&search) } else { 0 };
        let mut breadth = None;
        if turns >= LONG {
            self.note(format!("search: waits, since no plan takes fewer than {turns} turns"));
        } else {
            breadth = Some(self.search(&search, budget, SMALL_SEARCH, "tried first, since the fight may be small")?.1);
        }
        // With a short plan in hand, the search is the likelier to finish, and its beams do the scout's job.
        let is_short = self.known.length().is_some_and(|length| length < LONG);
        let share = self.budget.share(0.2).at_most(FIRST_LEAP);
        let mut leapt = self.leap(&share, SMALL_LEAP, "tried with a small allowance")?;
        let can_leap = |leapt: &Leapt| *leapt == Leapt::Unfinished(Stop::Time);
        if can_leap(&leapt) && self.known.length().is_some_and(|length| length >= LONG) {
            leapt = self.leap(&self.all_but_scouting(), u64::MAX, "gets the rest, since the fight is long")?;
            if can_leap(&leapt) {
                self.scout(&search, budget);
                return Continue(self.known.claim(Engine::Leap, budget.check().err().unwrap_or(Stop::Time)));
            }
        }
        if !is_short {
            self.scout(&search, &self.budget.share(0.5));
        }
        self.go_on(Engine::Search)?;
        if !is_short && !counts_turns {
            turns = self.least_turns();
        }
        let is_long = turns.max(self.known.length().unwrap_or(0)) >= LONG;
        let breadth = match breadth {
            Some(breadth) => breadth,
            None => self.search(&search, budget, SMALL_SEARCH, "tried briefly, since every play may end early")?.1,
        };
        if can_leap(&leapt) && is_long {
            leapt = self.leap(budget, u64::MAX, "gets the rest, since the fight is long")?;
            self.go_on(Engine::Leap)?;
        } else if can_leap(&leapt) && self.known.length().is_none() {
            leapt = self.leap(&self.budget.share(0.5), MIDDLE_LEAP, "tried again, since the fight may be long")?;
        }
        if turns >= FAR_TURNS && turns as f64 * breadth > FAR_STATES.max(budget.memory_limit as f64) {
            return self.resign(&search, turns, &leapt);
        }
        let (share, why) = match can_leap(&leapt) && budget.deadline.is_some() {
            true => (self.budget.share(0.75), "gets most of the time, since the fight may be short enough"),
            false => (budget.clone(), "gets the rest, since nothing else is likelier to finish"),
        };
        let (stop, _) = self.search(&search, &share, u64::MAX, why)?;
        self.go_on(Engine::Search)?;
        if can_leap(&leapt)
            && let Leapt::Unfinished(stop) =
                self.leap(budget, u64::MAX, "gets the rest, since the search has stopped")?
        {
            return Continue(self.known.claim(Engine::Leap, stop));
        }
        Continue(self.known.claim(Engine::Search, stop))
    }

    /// No qualifying play takes fewer turns, whatever the goal.
    fn least_turns(&self) -> u128 {
        let rules = self.rules.for_fewest_turns();
        Search::new(&rules, &mut Analysis::new(&rules, self.budget)).map_or(0, |search| turns_bound(&search))
    }

    fn resign(&mut self, search: &Search, turns: u128, leapt: &Leapt) -> Step<Claim> {
        if self.known.length().is_none() {
            self.search(search, self.budget, LAST_SEARCH, "tried for longer, since there may be no plan at all")?;
            self.go_on(Engine::Search)?;
        }
        let turns = Number(turns.into()).grouped();
        self.note(format!("search: declined, since {turns} turns are far beyond its reach"));
        let (verdict, why) = match leapt {
            Leapt::Declined(objection) => ("does not apply", format!("declines, since {objection}")),
            Leapt::Unfinished(stop) => ("cannot finish", format!("stopped, since {}", stop.reason())),
        };
        let mut claim = self.known.claim(Engine::Search, Stop::Time);
        claim.argument.push(format!("the leap engine {why}"));
        claim.argument.push(format!("a search would have to go at least {turns} turns deep"));
        claim.resignation = Some(format!("the fight is far too long to search, and the leap engine {verdict}"));
        Continue(claim)
    }

    fn prepare(&mut self) -> Step<Search<'a>> {
        let search = Search::new(self.rules, &mut self.analysis);
        self.note("analysis: done".into());
        match search {
            Ok(search) => {
                self.known.absorb(Head { best: None, bound: search.first_bound() }, Prover::Analysis);
                Continue(search)
            }
            Err(outcome) => Break(Box::new(Claim::new(*outcome, Engine::Search, self.analysis.findings()))),
        }
    }

    /// Continues with what stopped it, and its breadth.
    fn search(&mut self, search: &Search, budget: &Budget, most_states: u64, why: &str) -> Step<(Stop, f64)> {
        self.log.push(format!("search: {why}"));
        let searched = search.run(budget, self.known.head(), most_states);
        if let Outcome::Stopped { stop, best, bound } = searched.outcome {
            self.note(format!("search: unfinished after {} states", searched.states));
            self.known.absorb(Head { best, bound }, Prover::Search);
            return Continue((stop, searched.breadth));
        }
        self.note(format!("search: settled by {} states", searched.states));
        let argument = explain::of_search(search, &searched.outcome, searched.states);
        Break(Box::new(Claim::new(searched.outcome, Engine::Search, argument)))
    }

    fn leap(&mut self, budget: &Budget, allowance: u64, why: &str) -> Step<Leapt> {
        self.log.push(format!("leap: {why}"));
        match leap::solve(self.rules, &mut self.analysis, budget, allowance) {
            Attempt::Settled(outcome, argument) => {
                self.note("leap: settled".into());
                Break(Box::new(Claim::new(outcome, Engine::Leap, argument)))
            }
            Attempt::Unfinished(stop, head) => {
                self.note("leap: applies, but is unfinished".into());
                self.known.absorb(head, Prover::Leap);
                Continue(Leapt::Unfinished(stop))
            }
            Attempt::Declined(objection) => {
                self.note(format!("leap: declined, since {objection}"));
                Continue(Leapt::Declined(objection))
            }
        }
    }

    fn scout(&mut self, search: &Search, budget: &Budget) {
        match scout::scout(search, budget, |value| self.known.meets_bound(value)) {
            Some(sighting) => {
                self.note(format!("scout: finds a plan with the value {}", sighting.play.value));
                self.known.offer_play(sighting.play, sighting.method);
            }
            None => self.note("scout: finds no plan".into()),
        }
    }

    /// Breaks if the plan meets the bound, or if the time is over, which `engine` had last.
    fn go_on(&mut self, engine: Engine) -> Step {
        if let Some(proof) = self.known.proof() {
            self.log.push(format!("{}: its bound is met by the best plan", proof.engine.name()));
            return Break(Box::new(proof));
        }
        self.budget.check().map_or_else(|stop| Break(Box::new(self.known.claim(engine, stop))), Continue)
    }

    /// Leaves the scout a little time, in case nothing is proved.
    fn all_but_scouting(&self) -> Budget {
        self.budget.share_of_limit(0.92)
    }

    fn note(&mut self, line: String) {
        self.log.push(format!("{line} (at {:.1?})", self.start.elapsed()));
    }
}

/// For a search of the fewest turns. 0 if nothing is known, or no play qualifies.
fn turns_bound(search: &Search) -> u128 {
    Some(search.bound(&search.first_choice)).filter(|&bound| bound < i128::MAX).map_or(0, |bound| bound.max(0) as u128)
}
