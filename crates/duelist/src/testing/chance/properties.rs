//! What the chance engine must do on every random fight.

use std::ops::ControlFlow;
use std::time::Duration;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::fights::{regular, sample};
use super::graph::{Graph, Target, Trouble};
use super::naive::Truth;
use crate::Setup;
use crate::base::budget::Budget;
use crate::engines::chance::luck;
use crate::engines::chance::{Policy, Request, Verdict, apart};
use crate::engines::solver::Luck;
use crate::model::Rules;
use crate::model::lower::rules_of;
use crate::testing::trial::{Check, Tally, for_fights_from, require};

const DECIMAL: Request =
    Request { is_exact: false, precision: crate::Precision::DEFAULT, wants_policy: true, declines_endless: false };
const EXACT: Request = Request { is_exact: true, ..DECIMAL };
const BRIEF: Request = Request { wants_policy: false, ..DECIMAL };

/// Far more than a fight of the naive solver's size needs, unless the engine sees no end of states in it.
fn budget() -> Budget {
    Budget { memory_limit: 8 << 20, ..Budget::ample() }.at_most(Duration::from_secs(5))
}

fn whole_graph(rules: &Rules, tally: &mut Tally) -> Option<Graph> {
    let graph = Graph::of(rules, None).ok().filter(|graph| graph.is_whole);
    tally.note("judged", graph.is_some());
    graph
}

fn describe(verdict: &Verdict) -> String {
    let near = |value: &RBig| value.to_f64().value();
    match verdict {
        Verdict::Solved { lower, upper, .. } => format!("solved, {} to {}", near(lower), near(upper)),
        Verdict::Unwinnable(_) => "unwinnable".into(),
        Verdict::Unbounded(_) => "unbounded".into(),
        Verdict::Stopped { stop, lower, upper } => {
            format!("stopped ({stop:?}), {:?} to {:?}", lower.as_ref().map(near), upper.as_ref().map(near))
        }
        Verdict::Faulty(fault, _) => format!("{fault:?}"),
    }
}

/// Whether all that the verdict says is true, and as precise as was asked.
fn check_verdict(path: &str, rules: &Rules, verdict: &Verdict, is_exact: bool, truth: &Truth) -> Check {
    let is_right = match (verdict, truth) {
        (Verdict::Solved { lower, upper, .. }, Truth::Value(value)) => {
            let slack = if is_exact { RBig::ZERO } else { value.clone().abs() / RBig::from(1_000_000_000) };
            lower <= value && value <= upper && upper - lower <= slack
        }
        (Verdict::Stopped { lower, upper, .. }, Truth::Value(value)) => {
            lower.iter().all(|lower| lower <= value) && upper.iter().all(|upper| value <= upper)
        }
        (Verdict::Stopped { lower, upper, .. }, Truth::Unbounded) => {
            rules.goal.objective.worst_first([lower, upper])[1].is_none()
        }
        (Verdict::Unwinnable(_) | Verdict::Stopped { .. }, Truth::Unwinnable) => true,
        (Verdict::Unbounded(_), Truth::Unbounded) => true,
        _ => false,
    };
    require!(is_right, "{path}: {}, but it is {truth:?}", describe(verdict));
    Ok(())
}

/// Plays the verdict's policy by the naive rules.
fn check_policy(path: &str, rules: &Rules, verdict: &Verdict, graph: &Graph, tally: &mut Tally) -> Check {
    let Verdict::Solved { lower, upper, policy } = verdict else { return Ok(()) };
    let Some(policy) = policy.as_deref() else {
        // A fight may be over before the first choice.
        require!(graph.nodes.len() == 1, "{path} policy: there is none");
        return Ok(());
    };
    let played = match Graph::of(rules, Some(policy)) {
        Ok(played) if played.is_whole => played,
        Ok(_) | Err(Trouble::Unplayable) => return Ok(()),
        Err(trouble) => return Err(format!("{path} policy: {trouble:?}")),
    };
    let reached = played.truth(rules);
    let is_reached = matches!(&reached, Truth::Value(value) if lower <= value && value <= upper);
    require!(is_reached, "{path} policy: it reaches {reached:?}, and the verdict is {}", describe(verdict));
    let ends = played.can_always_end();
    require!(ends || !graph.can_always_end(), "{path} policy: it may stall for ever");
    check_listing(path, rules, policy)?;
    tally.note("policies played", true);

    let Some(course) = policy.course(2_000_000, &budget()) else { return Ok(()) };
    let expected = played.course(course.wins.len().max(course.losses.len()).min(60));
    for (turn, expected) in expected.iter().enumerate() {
        let got = [&course.wins, &course.losses].map(|chances| chances.get(turn).copied().unwrap_or_default());
        let is_near = got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-9);
        require!(is_near, "{path} course: {got:?} in turn {turn}, but it is {expected:?}");
    }
    let total = course.wins.iter().chain(&course.losses).sum::<f64>() + course.rest;
    require!((total - 1.0).abs() < 1e-9, "{path} course: the chances add up to {total}");
    require!(course.rest < 1e-11 || !ends, "{path} course: it leaves {} over", course.rest);
    tally.note("courses", true);
    Ok(())
}

/// The table that a policy lists must be the one that it plays.
fn check_listing(path: &str, rules: &Rules, policy: &dyn Policy) -> Check {
    let (mut state, mut rows, mut strangers): (Vec<_>, _, _) =
        (rules.variables.iter().map(|it| it.start).collect(), 0, 0);
    policy.each(&mut |values, action| {
        policy.columns().iter().zip(values).for_each(|(&(slot, _), &value)| state[slot] = value);
        rows += 1;
        strangers += usize::from(policy.action(&state) != Some(action));
        ControlFlow::Continue(())
    });
    require!(
        rows == policy.size() && strangers == 0,
        "{path} listing: {rows} of {} rows, {strangers} wrong",
        policy.size()
    );
    Ok(())
}

#[test]
fn the_naive_solver_knows_fights_worked_out_on_paper() {
    let value = |text: &str| Truth::Value(text.parse().unwrap());
    let duel = "var foe = 1; var gold = 0; action hit { if chance(1 / 3) { foe -= 1 } }; win foe <= 0";
    let bet = |odds| format!("{duel}; action bet {{ gold += if chance({odds}) then 1 else -1 }}; maximize gold");
    for (text, truth) in [
        (format!("{duel}; action wait {{ }}; minimize turns"), value("3")),
        (format!("{duel}; action wait {{ }}; maximize turns"), Truth::Unbounded),
        (format!("{duel}; maximize turns"), value("3")),
        (format!("{duel}; maximize chance within 2 turns"), value("5/9")),
        (format!("{duel}; minimize turns within 2 turns"), Truth::Unwinnable),
        (format!("{duel}; after {{ gold += 2d2 }}; maximize gold"), value("6")),
        (bet("0.4"), value("0")),
        (bet("0.5"), Truth::Unbounded),
        ("var a = 3; action bet { a += pick([-1, 1]) }; win a == 7; lose a == 0; maximize chance".into(), value("3/7")),
        ("var a = 0; action wait { a = weighted([1, 3]) }; lose a == 1; maximize turns".into(), value("4")),
        ("var a = 0; action wait { a = 1d2 }; maximize turns".into(), Truth::Unbounded),
    ] {
        let rules = rules_of(&text, &Setup::default()).unwrap();
        assert_eq!(Graph::of(&rules, None).unwrap().truth(&rules), truth, "{text}");
        check_verdict(&text, &rules, &apart::either(&rules, EXACT, &budget()), true, &truth).unwrap();
    }
}

#[test]
fn every_path_agrees_with_the_naive_solver() {
    let tally = for_fights_from(sample, 240, |_, rules, tally| {
        let Some(graph) = whole_graph(rules, tally) else { return Ok(()) };
        let truth = graph.truth(rules);
        for (path, request) in [("table", DECIMAL), ("exact table", EXACT)] {
            let verdict = apart::table(rules, request, &budget());
            check_verdict(path, rules, &verdict, request.is_exact, &truth)?;
            check_policy(path, rules, &verdict, &graph, &mut Tally::default())?;
            if matches!(verdict, Verdict::Stopped { .. }) {
                return Ok(());
            }
        }
        for (path, request) in [("dense", DECIMAL), ("exact dense", EXACT), ("brief dense", BRIEF)] {
            let Ok(verdict) = apart::dense(rules, request, &budget()) else { continue };
            check_verdict(path, rules, &verdict, request.is_exact, &truth)?;
            tally.note(path, matches!(verdict, Verdict::Solved { .. }));
        }
        for request in [DECIMAL, EXACT] {
            let verdict = apart::either(rules, request, &budget());
            check_verdict("chosen", rules, &verdict, request.is_exact, &truth)?;
            let mut unused = Tally::default();
            check_policy("chosen", rules, &verdict, &graph, if request.is_exact { &mut unused } else { tally })?;
        }
        let is_fraction = matches!(&truth, Truth::Value(value) if !value.denominator().is_one());
        tally.note("finished", true);
        tally.note("a fraction", is_fraction);
        tally.note("an expected value", is_fraction && !rules.goal.is_chance);
        tally.note("unwinnable", truth == Truth::Unwinnable);
        tally.note("unbounded", truth == Truth::Unbounded);
        tally.note("cyclic", graph.has_cycle());
        tally.note("a strategy", rules.strategy.is_some());
        Ok(())
    });
    for (feature, percent) in [
        ("finished", 75),
        ("a fraction", 35),
        ("an expected value", 8),
        ("unwinnable", 4),
        ("unbounded", 2),
        ("cyclic", 30),
        ("a strategy", 6),
        ("dense", 10),
        ("policies played", 55),
        ("courses", 45),
    ] {
        tally.assert_percent(feature, percent);
    }
}

/// Rows long enough for vectors and windows, which the naive solver cannot reach.
#[test]
fn larger_dense_sweeps_agree_with_the_table_on_any_number_of_threads() {
    let tally = for_fights_from(
        |seed| regular(seed, 2 + seed as i64 % 6),
        100,
        |_, rules, tally| {
            let Ok(dense) = apart::dense(rules, BRIEF, &Budget::ample()) else { return Ok(()) };
            let table = apart::table(rules, BRIEF, &Budget::ample());
            let shared = apart::dense(rules, DECIMAL, &Budget { threads: 3, ..Budget::ample() });
            for dense in shared.into_iter().chain([dense]) {
                let agree = match (&dense, &table) {
                    (Verdict::Solved { lower, upper, .. }, Verdict::Solved { lower: least, upper: most, .. }) => {
                        lower <= most && least <= upper
                    }
                    _ => describe(&dense) == describe(&table),
                };
                require!(agree, "dense: {}, but the table has {}", describe(&dense), describe(&table));
            }
            tally.note("dense", true);
            Ok(())
        },
    );
    tally.assert_percent("dense", 40);
}

#[test]
fn luck_agrees_with_a_naive_game_search() {
    let tally = for_fights_from(sample, 200, |_, rules, tally| {
        let Some(graph) = whole_graph(rules, tally) else { return Ok(()) };
        let (best, worst) = (Some(graph.with_best_luck(rules)), graph.with_worst_luck(rules));
        tally.note("luck matters", worst.is_some() && best != worst);
        for (path, luck, truth) in [("best luck", Luck::Best, best), ("worst luck", Luck::Worst, worst)] {
            let Some(truth) = truth else { continue };
            let (verdict, plan) = luck::solve(rules, luck, &budget(), &mut Vec::new());
            check_verdict(path, rules, &verdict, true, &truth)?;
            if let Verdict::Solved { lower, .. } = &verdict {
                let qualifies = !rules.goal.is_chance || lower.is_one();
                require!(plan.is_some() || !qualifies, "{path} plan: there is none");
                tally.note(path, qualifies);
            }
        }
        Ok(())
    });
    for (feature, percent) in [("luck matters", 40), ("best luck", 50), ("worst luck", 10)] {
        tally.assert_percent(feature, percent);
    }
}

#[test]
fn a_stopped_run_has_true_bounds() {
    let tally = for_fights_from(sample, 160, |_, rules, tally| {
        let Ok(graph) = Graph::of(rules, None) else { return Ok(()) };
        let truth = graph.is_whole.then(|| graph.truth(rules));
        // What a part of the graph proves of a chance.
        let range = (!graph.is_whole && rules.goal.is_chance).then(|| {
            [&[Target::Qualifies][..], &[Target::Qualifies, Target::Unexplored]].map(|it| graph.best_chance(it))
        });
        let (mut is_stopped, mut is_narrowed) = (false, false);
        for (step, request) in (0..8).zip([DECIMAL, EXACT].into_iter().cycle()) {
            let budget = match step {
                0 | 1 => budget().at_most(Duration::from_micros(300 * step)),
                _ => Budget { memory_limit: 100 * 4usize.pow(step as u32 - 1), ..budget() },
            };
            let verdict = apart::either(rules, request, &budget);
            truth.iter().try_for_each(|truth| check_verdict("limited", rules, &verdict, request.is_exact, truth))?;
            let bounds = match &verdict {
                Verdict::Solved { lower, upper, .. } => [Some(lower), Some(upper)],
                Verdict::Stopped { lower, upper, .. } => [lower.as_ref(), upper.as_ref()],
                _ => continue,
            };
            if let Some([least, most]) = &range {
                let overlap = bounds[0].is_none_or(|it| it <= most) && bounds[1].is_none_or(|it| least <= it);
                require!(overlap, "limited: {}, but it is from {least} to {most}", describe(&verdict));
            }
            if matches!(verdict, Verdict::Stopped { .. }) && (truth.is_some() || range.is_some()) {
                is_stopped = true;
                is_narrowed |= bounds.into_iter().flatten().any(|bound| !bound.is_zero() && !bound.is_one());
            }
        }
        tally.note("stopped", is_stopped);
        tally.note("stopped with a bound", is_narrowed);
        Ok(())
    });
    tally.assert_percent("stopped", 40);
    tally.assert_percent("stopped with a bound", 5);
}
