use std::borrow::Cow;

use super::fights::Arena;
use super::{Player, Series, tuning};
use crate::base::budget::Budget;
use crate::model::lower::rules_of;
use crate::testing::chance::fights::sample;
use crate::testing::trial::{for_fights_from, require};
use crate::{Fight, Options, Setup};

#[test]
fn the_machine_plays_the_same_fight_as_the_plain_interpreter() {
    let budget = Budget::ample();
    let tally = for_fights_from(sample, 300, |_, rules, tally| {
        let player = Player::of_rules(Cow::Borrowed(rules));
        let mut arena = Arena::new(&player, true, &budget);
        let mut compared = 0;
        for key in 0..12 {
            let Some(fast) = arena.fight_on_machine(key, 60) else { continue };
            let plain =
                arena.fight_plainly(key, 60, None).map_err(|mishap| format!("only the machine goes on: {mishap:?}"))?;
            let is_near = fast
                .value
                .zip(plain.value)
                .map_or(fast.value == plain.value, |(a, b)| (a - b).abs() <= 1e-12 * a.abs());
            require!(
                (fast.ending, fast.moves, fast.turns) == (plain.ending, plain.moves, plain.turns) && is_near,
                "differs: with the key {key}"
            );
            compared += 1;
        }
        tally.note("compared", compared > 6);
        Ok(())
    });
    tally.assert_percent("compared", 70);
}

#[test]
fn the_exact_value_lies_within_the_error_as_often_as_it_should() {
    let budget = Budget { memory_limit: 16 << 20, ..Budget::ample() };
    let mut errors = Vec::new();
    for seed in 0..500 {
        let Ok(rules) = sample(seed).rules() else { continue };
        let request = crate::engines::chance::Request { wants_policy: true, ..Default::default() };
        let Ok(crate::engines::chance::Verdict::Solved { lower, policy: Some(policy), .. }) =
            crate::engines::chance::apart::dense(&rules, request, &budget)
        else {
            continue;
        };
        let Ok((totals, _)) = (Series { seed, fights: 1000 }).play(&[Player::of_policy(&*policy)], &budget) else {
            continue;
        };
        let (mean, truth) = (totals[0].value, lower.to_f64().value());
        // With a rare outcome the mean is far from normal.
        if totals[0].course.rest == 0.0
            && mean.standard_error() > 1e-9
            && (!rules.goal.is_chance || (0.03..0.97).contains(&truth))
        {
            errors.push((mean.mean - truth).abs() / mean.standard_error());
        }
    }
    let within = |limit: f64| errors.iter().filter(|&&it| it < limit).count() as f64 / errors.len() as f64;
    println!("{} fights: {} within one error, {} within two", errors.len(), within(1.0), within(2.0));
    assert!(
        errors.len() > 50 && (0.55..0.82).contains(&within(1.0)) && within(2.0) > 0.88 && within(4.5) == 1.0,
        "{errors:?}"
    );
}

#[test]
fn a_seed_gives_the_same_figures_on_any_number_of_threads() {
    let simulate = |threads| {
        let options = Options::default().threads(threads).seed(7).fights(5000);
        let ways =
            Fight::bundled("potions").unwrap().simulate(&Setup::default(), &["masher", "cautious"], &options).unwrap();
        [ways[0].estimate, ways[1].estimate, ways[1].difference].map(Option::unwrap)
    };
    let [first, second, difference] = simulate(1);
    assert_eq!(simulate(3), [first, second, difference]);
    assert!((second.value - first.value - difference.value).abs() < 1e-12);
    assert!(difference.standard_error < first.standard_error.hypot(second.standard_error));
}

#[test]
fn a_fight_that_does_not_end_is_cut_off_and_counted() {
    let rules = "var way = 0\naction go { if way == 0 { way = roll(1..2) } }\nwin way == 1\nmaximize chance";
    let way =
        &Fight::parse("f", rules).unwrap().simulate(&Setup::default(), &[], &Options::default().fights(1000)).unwrap()
            [0];
    assert!((0.44..0.56).contains(&way.outlook.endless) && (way.outlook.win + way.outlook.endless - 1.0).abs() < 1e-12);
    assert_eq!((way.fights, way.outlook.mean_turns), (1000, None));
}

#[test]
fn the_search_finds_when_to_heal() {
    let rules = rules_of(Fight::bundled("potions").unwrap().source(), &Setup::default()).unwrap();
    let (budget, starts) = (Budget::ample(), tuning::plain_lists(&rules));
    let chance = |list: &super::list::List| {
        Series { seed: 0, fights: 4000 }.play(&[list.player(&rules)], &budget).unwrap().0[0].value.mean
    };
    let plain = starts.iter().map(chance).fold(0.0, f64::max);
    let tuned = chance(&tuning::improve(&rules, starts, 3_000_000, &budget));
    assert!(tuned > 0.9 && tuned > plain + 0.05, "{tuned} after {plain}");
}
