//! Fights whose values are known by hand. Random fights are compared with a naive solver in `testing`.

use std::ops::ControlFlow;
use std::time::Duration;

use dashu_ratio::RBig;

use crate::base::budget::{Budget, Stop};
use crate::engines::chance::luck;
use crate::engines::chance::{Request, Verdict};
use crate::engines::solver::Luck;
use crate::model::Rules;
use crate::model::lower::rules_of;
use crate::model::setup::Setup;

const EXACT: Request =
    Request { is_exact: true, precision: crate::Precision::DEFAULT, wants_policy: true, declines_endless: false };

fn rules(text: &str) -> Rules {
    rules_of(text, &Setup::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Small enough that a table that fails to fold or to merge is stopped.
fn budget() -> Budget {
    Budget { memory_limit: 32 << 20, ..Budget::ample() }
}

fn told(verdict: Verdict) -> String {
    match verdict {
        Verdict::Solved { lower, upper, .. } if lower == upper => lower.to_string(),
        Verdict::Solved { .. } => "not exact".into(),
        Verdict::Unwinnable(_) => "unwinnable".into(),
        Verdict::Unbounded(_) => "unbounded".into(),
        Verdict::Stopped { stop, .. } => format!("{stop:?}"),
        Verdict::Faulty(fault, plan) => format!("{:?} after {plan}", fault.mistake),
    }
}

fn value(text: &str) -> String {
    told(super::solve(&rules(text), EXACT, &budget(), &mut Vec::new()))
}

fn lucky(text: &str) -> [String; 2] {
    [Luck::Best, Luck::Worst].map(|luck| {
        let (verdict, plan) = luck::solve(&rules(text), luck, &budget(), &mut Vec::new());
        plan.iter().fold(told(verdict), |value, plan| format!("{value} by {plan}"))
    })
}

#[test]
fn many_dice_merge_however_they_are_written() {
    let sum = ["1d6"; 12].join(" + ");
    let list = ["1d6"; 12].join(", ");
    for body in [
        "x += 12d6".to_owned(),
        "for i in 1..12 { x += 1d6 }".to_owned(),
        format!("x = x + {sum}"),
        format!("x += sum([{list}])"),
    ] {
        let fight = format!("var x = 0; action a {{ {body} }}; win x >= 71; maximize chance within 1 turns");
        assert_eq!(value(&fight), "13/2176782336", "{body}");
    }
    let long_loop = "for i in 1..20000 { if i % 1000 == 0 { x += roll(0..1) } }";
    assert_eq!(value(&format!("var x = 0; action a {{ {long_loop} }}; maximize x * x within 1 turns")), "105");
}

#[test]
fn a_tally_is_a_reward_however_it_is_spelt() {
    for cost in [
        "paid[1] += 3",
        "paid[2] = 3 + paid[2]",
        "let old = paid[1]; paid[1] = old - -3",
        "paid[roll(1..2)] += 3",
        "paid[1] = if chance(0.5) then paid[1] + 6 else paid[1]",
        "paid[1] += 3; most = max(most, paid[1])",
    ] {
        let shot = format!("action shoot {{ {cost}; if chance(0.25) {{ hp = 0 }} }}");
        let fight = format!("var hp = 1; var paid = [1, 1]; var most = 0; {shot}; win hp == 0");
        assert_eq!(value(&format!("{fight}; minimize sum(paid) / 4 + 2 * turns + hp")), "23/2", "{cost}");
    }
}

#[test]
fn turns_are_folded_to_what_the_rules_can_tell_apart() {
    let fight = |test: &str| format!("var x = 0; action a {{ if {test} and chance(0.5) {{ x = 1 }} }}; win x == 1");
    for (test, turns) in [("turns % 3 == 0", "6"), ("turns > 4", "6"), ("turns >= 5 and (turns + 1) % 2 == 0", "7")] {
        assert_eq!(value(&format!("{}; minimize turns", fight(test))), turns, "{test}");
    }
}

#[test]
fn a_fair_gamble_can_be_repeated_until_it_is_ahead() {
    let fight =
        |bet: &str| format!("var gold = 0; var x = 0; {bet}; action leave {{ x = 9 }}; win x == 9; maximize gold");
    assert_eq!(value(&fight("action bet { gold += pick([-1, 1]) }")), "unbounded");
    assert_eq!(value(&fight("action bet { gold += pick([-2, 1]) }")), "0");
    let loan = "action borrow when x == 0 { x = roll(1..2); gold += x }; action repay when x > 0 { gold -= x; x = 0 }";
    assert_eq!(value(&fight(loan).replace("leave", "leave when x == 0")), "0");
}

#[test]
fn a_bad_draw_comes_with_a_plan_and_an_impossible_one_is_not_visited() {
    let fight = |body: &str| format!("var n = 2; var x = 0; action a {{ n -= 1; {body} }}; maximize n within 5 turns");
    assert_eq!(value(&fight("x = roll(0..n)")), "BadDraw(\"the roll 0..-1 is empty\") after a*3");
    assert_eq!(value(&fight("x = dice(n, 6)")), "BadDraw(\"there cannot be -1 dice\") after a*3");
    assert_eq!(value(&fight("x += 1 // (n + roll(0..1))")), "DivisionByZero after a*2");
    assert_eq!(value(&fight("x += 1 // (weighted([0, n * n + 1]) - 1)")), "-3");
}

#[test]
fn a_huge_draw_obeys_the_limits() {
    let fight =
        |draw: &str| format!("var x = 0; action a {{ x += {draw} }}; win x == 7; maximize chance within 2 turns");
    assert_eq!(value(&fight("dice(1e9, 1e9)")), "Memory");
    assert_eq!(value(&fight("roll(1..1e18)")), "Memory");
    let brief = budget().at_most(Duration::from_millis(20));
    assert_eq!(told(super::solve(&rules(&fight("roll(1..1e18) % 9")), EXACT, &brief, &mut Vec::new())), "Time");
}

#[test]
fn an_endless_walk_is_solved_if_its_bounds_meet_and_bounded_truly_if_not() {
    let walk = |down: &str| {
        rules(&format!("var x = 1; action a {{ x += if chance({down}) then -1 else 1 }}; win x == 0; maximize chance"))
    };
    let request = Request::default();
    let Verdict::Solved { lower, upper, .. } = super::solve(&walk("2/3"), request, &budget(), &mut Vec::new()) else {
        panic!("the walk comes home for sure");
    };
    assert!(lower.to_f64().value() > 1.0 - 1e-9 && lower <= upper && upper == RBig::ONE);
    let Verdict::Stopped { stop, lower, upper } = super::solve(&walk("1/3"), request, &budget(), &mut Vec::new())
    else {
        panic!("the walk may leave for ever");
    };
    let (lower, half) = (lower.unwrap(), RBig::ONE / RBig::from(2));
    assert!(stop == Stop::Memory && lower.to_f64().value() > 0.499 && lower <= half && upper == Some(RBig::ONE));
}

#[test]
fn the_policy_knows_its_states_and_its_course() {
    let fight = "var hp = 1; var x = 0; action wait { }; action a { if chance(0.5) { x = 1 } }
        after { if chance(0.5) { hp = 0 } }; win x == 1; lose hp == 0; maximize chance within 2 turns";
    let rules = rules(fight);
    let Verdict::Solved { policy: Some(policy), .. } = super::solve(&rules, EXACT, &budget(), &mut Vec::new()) else {
        panic!("it is small");
    };
    let mut rows = Vec::new();
    policy.each(&mut |cells, action| {
        rows.push((cells[0], action));
        ControlFlow::Continue(())
    });
    assert_eq!((rows, policy.size(), policy.action(&[2, 1, 0])), (vec![(1, 1), (2, 1)], 2, Some(1)));
    let course = policy.course(1000, &budget()).unwrap();
    assert_eq!((course.wins, course.losses, course.rest), (vec![0.0, 0.5, 0.125], vec![0.0, 0.25, 0.125], 0.0));
}

#[test]
fn luck_takes_a_side() {
    let duel = "var hp = 6; action jab { hp -= 1 }; action swing { hp -= roll(0..3) }; win hp <= 0";
    assert_eq!(lucky(&format!("{duel}; minimize turns")), ["2 by swing*2", "6 by jab*6"]);
    assert_eq!(lucky(&format!("{duel}; maximize chance within 5 turns")), ["1 by swing*2", "0"]);
    assert_eq!(lucky(&format!("{duel}; maximize turns"))[0], "unbounded");
    let miss = "var hp = 3; action a { if chance(0.5) { hp -= 1 } }";
    assert_eq!(lucky(&format!("{miss}; win hp == 0; minimize turns")), ["3 by a*3", "unwinnable"]);
    assert_eq!(lucky(&format!("{miss}; lose hp == 0; maximize turns")), ["unbounded", "3 by a*3"]);
    let mine = "var gold = 0; var x = 0; action dig { gold += roll(LEAST..2) }; action go { x = 1 }; win x == 1";
    assert_eq!(lucky(&format!("{}; maximize gold", mine.replace("LEAST", "0"))), ["unbounded", "0 by go"]);
    assert_eq!(lucky(&format!("{}; maximize gold", mine.replace("LEAST", "1"))), ["unbounded", "unbounded"]);
}
