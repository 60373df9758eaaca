use dashu_ratio::RBig;

use super::*;
use crate::analysis::Analysis;
use crate::testing::naive::{Graph, Merge, Worth};
use crate::testing::trial::{for_random_fights, require};
use crate::{Fight, Setup};

/// The scout's play, and the bound at the start.
fn scouted(rules: &Rules) -> Option<(Play, Option<RBig>)> {
    let budget = Budget::ample();
    let search = Search::new(rules, &mut Analysis::new(rules, &budget)).ok()?;
    Some((scout(&search, &budget, |_| false)?.play, search.first_bound()))
}

fn replayed_value(rules: &Rules, play: &Play) -> Option<RBig> {
    replay(rules, &play.plan, &Budget::ample(), 0).value
}

fn value_of(text: &str) -> RBig {
    let rules = Fight::parse("test.fight", text).unwrap().bind(&Setup::default()).unwrap().rules;
    let (play, _) = scouted(&rules).unwrap();
    assert_eq!(replayed_value(&rules, &play).as_ref(), Some(&play.value));
    play.value
}

#[test]
fn its_plans_replay_and_its_bounds_hold() {
    let tally = for_random_fights(40, |sample, rules, tally| {
        let rules = &Rules { strategy: None, ..rules.clone() };
        let found = scouted(rules);
        tally.note("a plan", found.is_some());
        let Some((play, bound)) = found else { return Ok(()) };
        require!(replayed_value(rules, &play).as_ref() == Some(&play.value), "{}: {play:?}", sample.seed);
        let (_, verdict) = Graph::of(rules, Merge::Counters, 2000);
        let bound = bound.map_or(Worth::Unbounded, |bound| Worth::of_value(rules, &bound));
        require!(bound <= verdict.best && bound <= Worth::of_value(rules, &play.value), "{bound:?}, {verdict:?}");
        Ok(())
    });
    tally.assert_percent("a plan", 25);
}

#[test]
fn each_stage_of_a_boss_gets_its_own_loop() {
    // Two thirds at 10 a turn, and the last third at (40 + 10) / 2 a turn.
    let value = value_of(
        "var boss = 3e12\naction jab { boss -= 10 }\naction reap cooldown 1 { boss -= if boss <= 1e12 then 40 else 1 }
        win boss <= 0\nminimize turns",
    );
    assert_eq!(value, RBig::from(240_000_000_000u64));
}

#[test]
fn a_buff_that_pays_late_is_found() {
    // 999,999 buffs make the power a million, and a million attacks follow.
    let value = value_of(
        "var boss = 1e12\nvar power = 1\naction attack { boss -= power }\naction buff { power += 1 }\naction wait { }
        win boss <= 0\nminimize turns",
    );
    assert!(value <= RBig::from(2_000_010), "{value}");
}

#[test]
fn an_action_that_opens_late_is_taken_up() {
    let value = value_of(
        "var boss = 3e12\naction jab { boss -= 10 }\naction reap when boss <= 1e12 cooldown 1 { boss -= 40 }
        win boss <= 0\nminimize turns",
    );
    assert_eq!(value, RBig::from(240_000_000_000u64));
}
