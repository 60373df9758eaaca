//! The search engine agrees with the naive search.

use std::time::Duration;

use super::{PLAIN_CAP, cap};
use crate::analysis::Analysis;
use crate::base::budget::{Budget, Stop};
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::engines::reasons::Cause;
use crate::engines::search;
use crate::model::Rules;
use crate::model::code::Fault;
use crate::plan::Plan;
use crate::testing::naive::{Graph, Merge, Next, Referee, Verdict, Worth};
use crate::testing::trial::{Check, for_random_fights, require};
use crate::{Answer, Fight, Options, Status};

/// For a fight with few states, which has to be decided.
const PATIENCE: Duration = Duration::from_secs(30);
/// For a fight that may have no end. Stopping is then right, so no result depends on the clock.
const GLIMPSE: Duration = Duration::from_millis(60);

#[test]
fn the_search_agrees_with_the_naive_search() {
    let tally = for_random_fights(200, |sample, rules, tally| {
        let rules = &Rules { strategy: None, ..rules.clone() };
        let (_, verdict) = Graph::of(rules, Merge::Counters, cap(sample));
        let is_small = verdict.is_exact && Graph::of(rules, Merge::Equal, PLAIN_CAP).1.is_exact;
        let solve = |threads| {
            let mut analysis = Analysis::new(rules, &Budget::ample());
            let budget = Budget { threads, ..Budget::ample() }.at_most(if is_small { PATIENCE } else { GLIMPSE });
            search::solve(rules, &mut analysis, &budget, Partial::default()).outcome
        };
        let outcome = solve(1);
        agrees(rules, &outcome, &verdict)?;
        let is_decided = !matches!(outcome, Outcome::Stopped(..));
        require!(is_decided || !is_small, "undecided: {outcome:?} in a small fight");
        if is_decided {
            let threaded = solve(2);
            agrees(rules, &threaded, &verdict)?;
            let is_same = matches!(threaded, Outcome::Stopped(..)) || format!("{outcome:?}") == format!("{threaded:?}");
            require!(is_same, "threads: one gives {outcome:?}, and two {threaded:?}");
        }
        let glanced = search::glance(rules, &Budget::ample(), 1000).map(|searched| searched.outcome);
        if let Some(glanced) = &glanced {
            agrees(rules, glanced, &verdict).map_err(|complaint| format!("glance, {complaint}"))?;
        }
        if let Some(plain) = search::Search::without_bounds(rules, &Analysis::new(rules, &Budget::ample()).facts) {
            let outcome = plain.run(&Budget::ample().at_most(GLIMPSE), Partial::default(), 2000).outcome;
            agrees(rules, &outcome, &verdict).map_err(|complaint| format!("without bounds, {complaint}"))?;
        }
        tally.note("decided, and known exactly", is_decided && verdict.is_exact);
        tally.note("stopped, though known exactly", !is_decided && verdict.is_exact);
        tally.note("stopped", !is_decided);
        tally.note("decided at a glance", glanced.is_some());
        Ok(())
    });
    tally.assert_percent("decided, and known exactly", 50);
    tally.assert_percent("decided at a glance", 20);
}

/// This is the way that users come, so it covers strategies and the choice of an engine.
#[test]
fn the_public_answer_agrees_with_the_naive_search() {
    let tally = for_random_fights(120, |sample, rules, tally| {
        let (_, verdict) = Graph::of(rules, Merge::Counters, cap(sample));
        let options = Options::default().threads(1).time_limit(Some(GLIMPSE));
        let answer = match Fight::parse("random.fight", &sample.text).and_then(|it| it.solve(&sample.setup(), &options))
        {
            Ok(answer) => answer,
            Err(error) => return if verdict.is_exact { Err(format!("error: {error}")) } else { Ok(()) },
        };
        tally.note("decided", answer.status != Status::Stopped);
        tally.note("decided under a strategy", answer.status != Status::Stopped && sample.strategy.is_some());
        agrees(rules, &outcome_of(rules, answer), &verdict)
    });
    tally.assert_percent("decided", 50);
    tally.assert_percent("decided under a strategy", 1);
}

fn outcome_of(rules: &Rules, answer: Answer) -> Outcome {
    let best = answer.plan.zip(answer.value.clone()).map(|(plan, value)| Play { plan, value: value.0 });
    let [_, bound] = rules.goal.objective.worst_first([answer.lower, answer.upper]);
    match (answer.status, best) {
        (Status::Solved, Some(play)) => Outcome::Solved(play),
        (Status::Solved, None) => {
            assert!(rules.goal.is_chance && answer.value == Some(0.into()), "solved with no plan");
            Outcome::Unwinnable(Cause::Hopeless)
        }
        (Status::Unwinnable, _) => Outcome::Unwinnable(Cause::Hopeless),
        (Status::Unbounded, _) => Outcome::Unbounded(Cause::EndlessPlay(None)),
        (Status::Stopped, best) => Outcome::Stopped(Stop::Time, Partial::new(best, bound.map(|bound| bound.0))),
    }
}

pub(super) fn agrees(rules: &Rules, outcome: &Outcome, verdict: &Verdict) -> Check {
    let claim = match outcome {
        Outcome::Solved(play) => replayed(rules, play)?,
        Outcome::Unwinnable(_) => Worth::Nothing,
        Outcome::Unbounded(_) => Worth::Unbounded,
        Outcome::Expected { .. } => return Err("an average, with no chance".into()),
        Outcome::Stopped(_, Partial { best, bound, .. }) => {
            let found = best.as_ref().map_or(Ok(Worth::Nothing), |play| replayed(rules, play))?;
            let bound = bound.as_ref().map_or(Worth::Unbounded, |bound| Worth::of_value(rules, bound));
            require!(bound <= found && bound <= verdict.best, "bound: {bound:?} with {found:?}, but {verdict:?}");
            return Ok(());
        }
        Outcome::Faulty(fault, plan) => {
            let met = match follow(rules, plan)? {
                Ok(Next::Choice(state)) => Referee::new(rules).moves(&state).contains(&Err(fault.clone())),
                end => end.is_err(),
            };
            require!(met, "fault: `{plan}` does not lead to {fault:?}");
            return Ok(());
        }
    };
    require!(claim <= verdict.best && verdict.allows(&claim), "answer: the engine says {claim:?}, but {verdict:?}");
    Ok(())
}

/// What the play is worth, if that is what it claims.
pub(super) fn replayed(rules: &Rules, Play { plan, value }: &Play) -> Result<Worth, String> {
    let (claim, end) = (Worth::of_value(rules, value), follow(rules, plan)?);
    require!(matches!(&end, Ok(Next::End(_, worth)) if *worth == claim), "plan: `{plan}` gives {end:?}, not {value}");
    Ok(claim)
}

/// Where a legal plan leads.
fn follow(rules: &Rules, plan: &Plan) -> Result<Result<Next, Fault>, String> {
    let mut referee = Referee::new(rules);
    let mut next = referee.start();
    for name in plan.actions() {
        let Ok(Next::Choice(state)) = next else { return Err(format!("plan: `{plan}` goes on after {next:?}")) };
        let action = rules.actions.iter().position(|action| action.name == name).ok_or("plan: an unknown action")?;
        let is_chosen = rules.strategy.is_none() || referee.choices(&state) == Ok(vec![action]);
        next = match referee.is_usable(&state, action) {
            Ok(true) if is_chosen => referee.play(&state, action),
            Ok(_) => return Err(format!("plan: `{plan}` cannot play {name} at {state:?}")),
            Err(fault) => Err(fault),
        };
    }
    Ok(next)
}
