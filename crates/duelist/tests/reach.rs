//! Fights that each need one step of a method, with values that were found apart from it.

use duelist::{Answer, Engine, Fight, Options, Setup, Status};

fn solved(rules: &str, options: &Options) -> Answer {
    let answer = Fight::parse("test", rules).unwrap().solve(&Setup::default(), options).unwrap();
    assert_eq!(answer.status, Status::Solved, "{answer}");
    answer
}

fn value(rules: &str, options: &Options) -> f64 {
    solved(rules, options).value.unwrap().to_f64()
}

#[test]
fn a_knapsack_beside_an_endless_weak_attack_is_proved() {
    let (damage, cost) = ((1..=60).map(|it| it * 7919 % 9973 * 97), (1..=60).map(|it| 20 + it * 389 % 881));
    let (damage, cost): (Vec<usize>, Vec<usize>) = (damage.collect(), cost.collect());
    let mut saved = vec![0; 6001];
    for (&damage, &cost) in damage.iter().zip(&cost) {
        (cost..=6000).rev().for_each(|mana| saved[mana] = saved[mana].max(saved[mana - cost] + damage - 7));
    }
    let rules = format!(
        "param damage = {damage:?}; param cost = {cost:?}; var boss = 1e9; var mana = 6000
        action punch {{ boss -= 7 }}
        action read[i in 1..60] when mana >= cost[i] charges 1 {{ mana -= cost[i]; boss -= damage[i] }}
        win boss <= 0; minimize turns"
    );
    assert_eq!(value(&rules, &Options::default()), (1_000_000_000 - saved[6000]).div_ceil(7) as f64);
}

#[test]
fn the_most_damage_in_a_long_fight_is_proved() {
    let rules = "var power = 3; var dealt = 0; action buff { power += 2 }; action attack { dealt += power }
        maximize dealt within 100000 turns";
    let best = (0..100_000u64).map(|buffs| (3 + 2 * buffs) * (100_000 - buffs)).max().unwrap();
    assert_eq!(value(rules, &Options::default()), best as f64);
}

#[test]
fn an_even_bidding_game_is_won_half_the_time() {
    let rules = "simultaneous; var mine = 20; var theirs = 20; var hp = 3; var foe = 3; var lead = 0
        action bid[i in 0..20] when i <= mine { mine -= i; lead = i }
        enemy action offer[i in 0..20] when i <= theirs { theirs -= i; lead -= i }
        after { if lead > 0 or lead == 0 and chance(1/2) { foe -= 1 } else { hp -= 1 } }
        win foe == 0; lose hp == 0; maximize chance";
    let answer = solved(rules, &Options::default().brief(true));
    assert!((answer.value.as_ref().unwrap().to_f64() - 0.5).abs() < 1e-9);
    assert!(answer.lower < answer.upper, "the sweeps left it to the table");
}

#[test]
fn a_game_without_dice_is_exact_by_sweeps() {
    // Whoever leaves a multiple of 8 wins, and each later turn then takes 8.
    let rules = "var heap = 80003; var is_mine = false
        action take[k in 1..7] when heap >= k { is_mine = true; heap -= k }
        enemy action grab[k in 1..7] when heap >= k { is_mine = false; heap -= k }
        win heap == 0 and is_mine; lose heap == 0 and not is_mine; minimize turns";
    let answer = solved(rules, &Options::default().engine(Engine::Search));
    assert_eq!(answer.value.unwrap().to_string(), "10001");
}

#[test]
fn a_goal_that_reads_the_turns_does_not_make_a_small_fight_endless() {
    let rules = "var boss = 20; var gold = 0; action hit { boss -= 3 }
        enemy action steal { gold -= 5 }; enemy action wait { }; win boss <= 0; maximize gold / turns";
    assert_eq!(value(rules, &Options::default()), -30.0 / 7.0);
    let rules = "var boss = 20; var gold = 0; action hit { boss -= roll(2..3) }; action loot { gold += 2; boss -= 1 }
        win boss <= 0; maximize gold / turns";
    assert!((value(rules, &Options::default()) - 2.0).abs() < 1e-9);
}

#[test]
fn a_turn_that_never_ends_hides_no_later_wins() {
    let rules = "var room = 4; free action wait when room == 1 { }; action enter when room == 2 { room = 1 }
        action search when room == 4 { room = pick([2, 4, 0]) }; win room == 0; maximize chance";
    assert!((solved(rules, &Options::default()).outlook.unwrap().win - 0.5).abs() < 1e-9);
}

#[test]
fn a_mix_does_not_stall_where_stalling_keeps_its_value() {
    let rules = "simultaneous; var hp = 4; var foe = 4
        action strike priority 1 { if not chose(guard) and chance(1/2) { foe -= 1 } }
        action rest { hp = min(4, hp + 1) }
        enemy action guard charges 2 priority 1 { if chance(3/4) { hp -= 1 } }
        enemy action bite { hp -= 1 }
        win foe <= 0; lose hp <= 0; maximize chance";
    let answer = solved(rules, &Options::default());
    assert!((answer.outlook.unwrap().win - answer.value.unwrap().to_f64()).abs() < 1e-9);
}

#[test]
fn a_sure_win_that_outlasts_the_sampled_fights_is_not_called_endless() {
    let rules = "var boss = 200000; action hit { boss -= roll(1..2) }; win boss <= 0; minimize turns";
    assert!(solved(rules, &Options::default()).outlook.is_none_or(|outlook| outlook.win > 0.99));
}
