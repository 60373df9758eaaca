use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::twins::{plain, play, play_in_leaps, search};
use super::{Dragon, FIELDS, GREATEST, Verdict, dragon, verdict};

fn value(numbers: [u64; 6]) -> Option<u64> {
    dragon(&numbers.into()).unwrap()
}

fn plan_or_reason(numbers: [u64; 6]) -> String {
    match verdict(&numbers.into()).unwrap() {
        Verdict::Best { plan, .. } => plan.to_string(),
        Verdict::Unwinnable(defeat) => crate::report::classic::defeat(&defeat),
    }
}

/// Both entry points give `expected`, and the plan reaches it.
fn assert_solved(numbers: [u64; 6], expected: Option<u64>) {
    let fight = Dragon::from(numbers);
    assert_eq!(value(numbers), expected, "{fight:?}");
    match verdict(&fight).unwrap() {
        Verdict::Best { value, plan } => {
            assert_eq!(Some(value), expected.map(u128::from), "{fight:?}");
            assert_eq!(Some(play_in_leaps(&fight, &plan)), expected, "{fight:?}");
            if value <= 20_000 {
                assert_eq!(Some(play(&fight, &plan)), expected, "{fight:?}");
            }
            assert!((plan.steps.len() as u64).pow(3) <= 200 * fight.health + 4000, "long plan for {fight:?}");
        }
        Verdict::Unwinnable { .. } => assert_eq!(expected, None, "{fight:?}"),
    }
}

fn every_choice(choices: [&[u64]; 6]) -> impl Iterator<Item = [u64; 6]> {
    (0..choices.iter().map(|values| values.len()).product()).map(move |mut index: usize| {
        choices.map(|values| {
            let value = values[index % values.len()];
            index /= values.len();
            value
        })
    })
}

#[test]
fn every_small_fight_matches_a_search_of_all_states() {
    let up_to = |greatest| (1..=greatest).collect::<Vec<u64>>();
    for numbers in every_choice([&up_to(16), &up_to(3), &up_to(14), &up_to(12), &[0, 1, 2, 5], &[0, 1, 2, 3, 5]]) {
        let expected = search(&numbers.into());
        assert_solved(numbers, expected);
        assert_eq!(plain(&numbers.into()), expected, "{numbers:?}");

        let [health, power, knight_health, knight_power, buff, debuff] = numbers;
        let winnable = power >= knight_health
            || (health > knight_power && power + power.max(buff) >= knight_health)
            || health > knight_power.saturating_sub(debuff) + knight_power.saturating_sub(2 * debuff);
        assert_eq!(expected.is_some(), winnable, "{numbers:?}");
    }
}

/// Spread over every order of magnitude.
fn any_size(greatest: u64) -> impl Strategy<Value = u64> {
    (1..=greatest, 0..=greatest.ilog2()).prop_map(|(value, shift)| (value >> shift).max(1))
}

fn any_fight(greatest: u64) -> impl Strategy<Value = [u64; 6]> {
    let size = || any_size(greatest);
    [size(), size(), size(), size(), size(), size()].prop_map(|[a, b, c, d, e, f]| [a, b, c, d, e - 1, f - 1])
}

/// Fights in which a debuff about pays for itself, so that many counts of them nearly tie.
fn close_fight(greatest: u64) -> impl Strategy<Value = [u64; 6]> {
    (greatest / 8..=greatest, any_size(40), any_size(greatest), any_size(greatest), any::<bool>()).prop_map(
        |(health, debuff, offset, weakness, longer)| {
            let balance = if longer { health + offset } else { health.saturating_sub(offset) };
            let knight_power = (health / 2 + 2 * debuff).saturating_sub(weakness).max(1);
            [health, 1, (balance / debuff).clamp(1, GREATEST), knight_power, 0, debuff]
        },
    )
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2017), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn random_fights_match_a_search_of_all_states(
        numbers in prop_oneof![
            any_fight(100),
            close_fight(80),
            [1..80u64, 1..4u64, 1..90u64, 1..40u64, 0..3u64, 0..4u64],
        ]
    ) {
        assert_solved(numbers, search(&numbers.into()));
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn middling_fights_match_the_plain_method(
        numbers in prop_oneof![any_fight(100_000), close_fight(500), close_fight(10_000), close_fight(1_000_000)]
    ) {
        assert_solved(numbers, plain(&numbers.into()));
    }
}

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn huge_fights_match_the_plain_method(
        numbers in prop_oneof![any_fight(GREATEST), close_fight(1_000_000_000), close_fight(GREATEST)]
    ) {
        assert_solved(numbers, plain(&numbers.into()));
    }
}

#[test]
fn the_corners_of_the_limits_match_the_plain_method() {
    let (ends, steps) = ([1, GREATEST], [0, 1, GREATEST / 3, GREATEST]);
    for numbers in every_choice([&ends, &ends, &ends, &[1, GREATEST / 2, GREATEST], &[0, GREATEST], &steps]) {
        assert_solved(numbers, plain(&numbers.into()));
    }
}

#[test]
fn known_answers_at_full_scale() {
    assert_solved([GREATEST, 1, GREATEST, 400_000_000_000, 0, 1], Some(1_549_999_999_998));
    assert_solved([GREATEST, 7, GREATEST, 400_000_000_000, 3, 2], Some(2_309_395));
    assert_solved([999_999_999_989, 1, GREATEST, 10_000_000, 0, 3], Some(1_000_003_333_350));
}

#[test]
fn numbers_past_the_limits_are_refused() {
    for (index, field) in FIELDS.iter().enumerate() {
        for wrong in [GREATEST + 1, u64::MAX].into_iter().chain((index < 4).then_some(0)) {
            let mut numbers = [1; 6];
            numbers[index] = wrong;
            let error = dragon(&numbers.into()).unwrap_err();
            assert_eq!((error.field, error.value), (*field, wrong));
            assert_eq!(verdict(&numbers.into()).err(), Some(error));
        }
    }
}

#[test]
fn erratum_fights_called_impossible_are_winnable() {
    assert_solved([2, 1, 2, 1, 0, 0], Some(2));
    assert_solved([1, 1, 2, 1, 0, 1], Some(3));
    assert_solved([4, 1, 3, 3, 0, 1], Some(6));
}

#[test]
fn erratum_the_hits_that_kill_are_not_the_cures() {
    // Three hits kill, while 4 attacks need one cure and 10 need seven.
    assert_solved([11, 5, 16, 5, 0, 0], Some(5));
    assert_solved([11, 5, 50, 5, 0, 0], Some(17));
}

#[test]
fn erratum_the_knights_power_falls_by_the_debuff_and_stops_at_zero() {
    assert_solved([1, 1, 2, 2, 0, 2], Some(3));
    assert_solved([1, 1, 2, 2, 0, 5], Some(3));
}

#[test]
fn erratum_the_gap_in_the_official_data_is_unwinnable() {
    assert_solved([3, 1, 2, 3, 0, 1], None);
}

#[test]
fn plans_come_in_their_simplest_form() {
    assert_eq!(plan_or_reason([11, 5, 16, 5, 0, 0]), "attack*2 cure attack*2");
    assert_eq!(plan_or_reason([11, 5, 50, 5, 0, 0]), "attack*2 (cure attack)*7 attack");
    assert_eq!(plan_or_reason([3, 1, 3, 2, 2, 0]), "buff attack");
    assert_eq!(plan_or_reason([2, 1, 5, 1, 1, 1]), "debuff buff attack*3");
    assert_eq!(plan_or_reason([1, 1, 1, 9, 9, 9]), "attack");
}

#[test]
fn reasons_give_the_fights_own_numbers() {
    for (numbers, phrases) in [
        ([5, 2, 7, 9, 0, 3], ["deals 2 of the knight's 7 health", "deals 6 even after a debuff", "with 5 health"]),
        ([3, 1, 2, 3, 0, 1], ["hit of 3 kills", "must debuff first", "2 + 1 = 3"]),
        ([10, 5, 16, 5, 0, 0], ["at most 10 of the knight's 16", "its 10 health", "5 + 5 = 10"]),
    ] {
        let reason = plan_or_reason(numbers);
        assert!(phrases.iter().all(|phrase| reason.contains(phrase)), "{reason}");
        assert!(reason.starts_with("the ") && !reason.contains('.'), "a reason is a clause: {reason}");
    }
}
