use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The hero's health, the hero's power and Mushmom's health.
type State = (i128, i128, i128);

enum Outcome {
    Won,
    Lost,
    GoesOn(State),
}

fn start(fight: &Mushmom) -> State {
    (fight.hero_health.into(), fight.hero_power.into(), fight.mushmom_health.into())
}

fn turn(fight: &Mushmom, (health, power, boss): State, action: &str) -> Outcome {
    let hit = i128::from(fight.mushmom_power);
    let next = match action {
        "attack" => (health - hit, power, boss - power),
        // Capping can only hurt the hero, so a plan that wins here wins under the rules.
        "counter" => ((health * 11 / 10).min(1 << 100), power, boss - hit),
        "buff" => (health - 3 * hit, power * 6 / 5, boss),
        _ => panic!("{action} is not an action"),
    };
    match next {
        (_, _, ..=0) => Outcome::Won,
        (..=0, _, _) => Outcome::Lost,
        _ => Outcome::GoesOn(next),
    }
}

fn search_all_states(fight: &Mushmom) -> u64 {
    let (mut states, mut turns) = (HashSet::from([start(fight)]), 0);
    loop {
        turns += 1;
        for state in std::mem::take(&mut states) {
            for action in ["attack", "counter", "buff"] {
                match turn(fight, state, action) {
                    Outcome::Won => return turns,
                    Outcome::Lost => {}
                    Outcome::GoesOn(next) => drop(states.insert(next)),
                }
            }
        }
    }
}

/// Every count of buffs against every count of counters, bisecting the counters only where health cannot grow.
fn try_all_counts(fight: &Mushmom) -> u64 {
    let (first_health, mut power, boss) = start(fight);
    let hit = i128::from(fight.mushmom_power);
    let counters_alone = (boss + hit - 1) / hit;
    let mut best = counters_alone;
    for buffs in 0..260 {
        let turns = |counters: i128, health: i128| {
            let attacks = (boss - counters * hit + power - 1) / power;
            (health > (3 * buffs + attacks - 1) * hit).then_some(counters + buffs + attacks)
        };
        let mut health = first_health;
        for counters in 0..counters_alone.min(520) {
            best = best.min(turns(counters, health).unwrap_or(best));
            health = (health * 11 / 10).min(1 << 100);
        }
        let (mut low, mut high) = (0, counters_alone);
        while first_health < 10 && low < high {
            let middle = (low + high) / 2;
            match turns(middle, first_health) {
                Some(turns) => (best, high) = (best.min(turns), middle),
                None => low = middle + 1,
            }
        }
        power = (power * 6 / 5).min(1 << 100);
    }
    best.try_into().unwrap()
}

fn plan_of(fight: &Mushmom) -> Plan {
    let Ok(Verdict::Best { value, plan }) = verdict(fight) else { panic!("no plan for {fight:?}") };
    assert_eq!(value, mushmom(fight).unwrap().into());
    assert_eq!(value, plan.steps.iter().map(|step| step.count).sum());
    plan
}

/// The turn in which the plan wins, which must be its last.
fn play(fight: &Mushmom, plan: &Plan) -> u64 {
    let mut outcome = Outcome::GoesOn(start(fight));
    let mut turns = 0;
    for action in plan.actions() {
        let Outcome::GoesOn(state) = outcome else { panic!("{plan} goes past the end of {fight:?}") };
        (outcome, turns) = (turn(fight, state, action), turns + 1);
    }
    assert!(matches!(outcome, Outcome::Won), "{plan} does not win {fight:?}");
    turns
}

fn assert_matches_search(fight: Mushmom) {
    assert_eq!(play(&fight, &plan_of(&fight)), search_all_states(&fight), "{fight:?}");
}

#[test]
fn small_fights_match_a_search_of_all_states() {
    for health in 1..=24 {
        for power in 1..=11 {
            for boss in 1..=40 {
                (1..=4).for_each(|hit| assert_matches_search([health, power, boss, hit].into()));
            }
        }
    }
}

fn any_size() -> impl Strategy<Value = u64> {
    (1..=LIMIT, 0..60u32).prop_map(|(value, shift)| (value >> shift).max(1))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(17221), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn middling_fights_match_a_search_of_all_states(
        health in 1..200u64, power in 5..30u64, boss in 1..150u64, hit in 4..12u64,
    ) {
        assert_matches_search([health, power, boss, hit].into());
    }

    #[test]
    fn large_fights_match_every_pair_of_counts(
        health in prop_oneof![1..30u64, any_size()],
        power in any_size(),
        boss in any_size(),
        hit in prop_oneof![1..4u64, any_size()],
    ) {
        let fight = [health, power, boss, hit].into();
        let (turns, plan) = (try_all_counts(&fight), plan_of(&fight));
        prop_assert_eq!(mushmom(&fight), Ok(turns));
        if turns < 10_000 {
            prop_assert_eq!(play(&fight, &plan), turns);
        }
    }

    /// Here counters, buffs and attacks all compete.
    #[test]
    fn close_fights_match_every_pair_of_counts(
        unit in 1..10u64.pow(12), health in 1..4000u64, power in 1..2000u64, boss in 1..200_000u64, hit in 1..200u64,
    ) {
        let fight = [health, power, boss, hit].map(|value| value * unit + value % unit).into();
        prop_assert_eq!(play(&fight, &plan_of(&fight)), try_all_counts(&fight));
    }
}

#[test]
fn cases_that_published_programs_get_wrong() {
    for (case, turns) in [
        ([1, 1, 16_777_217, 16_777_216], 2),
        ([39_000_000, 1_000_000, 110_000_000, 3_000_000], 33),
        ([10, 357_913_942, 1_000_000_000, 1], 3),
        ([9, 5, 100_000_000, 1], 99_999_964),
    ] {
        assert_eq!(mushmom(&case.into()), Ok(turns), "{case:?}");
    }
}

#[test]
fn plans_leave_out_what_they_do_not_use() {
    assert_eq!(plan_of(&[1, 5, 5, 1].into()).to_string(), "attack");
    assert_eq!(plan_of(&[1, 1, LIMIT, 1].into()).to_string(), format!("counter*{LIMIT}"));
    assert_eq!(plan_of(&[9, 5, 100_000_000, 1].into()).to_string(), "counter*99999955 attack*9");
}

#[test]
fn the_corners_of_the_limits_match_every_pair_of_counts() {
    let edges = [1, 5, 10, LIMIT / 1000, LIMIT];
    for corner in 0..edges.len().pow(4) {
        let fight = [0, 1, 2, 3].map(|field| edges[corner / edges.len().pow(field) % edges.len()]).into();
        assert_eq!(mushmom(&fight), Ok(try_all_counts(&fight)), "{fight:?}");
    }
}

#[test]
fn values_past_the_limits_are_refused() {
    for (position, field) in FIELDS.into_iter().enumerate() {
        for value in [0, LIMIT + 1, u64::MAX] {
            let mut case = [1; 4];
            case[position] = value;
            assert_eq!(mushmom(&case.into()), Err(OutOfRange { field, value }));
            assert_eq!(verdict(&case.into()).err(), Some(OutOfRange { field, value }));
        }
    }
}
