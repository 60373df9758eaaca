//! Games and ranked goals that are easy to get wrong, with values worked out by hand.

use duelist::{Answer, Fight, Luck, Options, Setup, Status};

fn solve(rules: &str, options: &Options) -> Answer {
    Fight::parse("game", rules).unwrap().solve(&Setup::default(), options).unwrap()
}

fn assert_worth(rules: &str, wanted: f64) {
    for is_exact in [false, true] {
        let answer = solve(rules, &Options::default().exact(is_exact));
        let value = answer.value.as_ref().map(|it| it.to_f64());
        assert!(answer.status == Status::Solved && (value.unwrap() - wanted).abs() < 1e-9, "{answer}");
    }
}

#[test]
fn an_enemy_gains_nothing_by_holding_back_from_a_player_who_wants_to_last() {
    let game = |hit: &str| {
        format!("var hp = 3; action stand {{ }}; enemy action wait {{ }}; {hit}; lose hp <= 0; maximize turns")
    };
    assert_worth(&game("enemy action hit { hp -= 1 }"), 3.0);
    assert_worth(&game("enemy action hit { if chance(0.5) { hp -= 1 } }"), 6.0);
    assert_worth(&game("enemy action hit when hp < 9 { hp -= 1 }; enemy action bless { hp = 9 }"), 3.0);
    assert_worth(
        &game("var hid = false; action hide { hid = true }; enemy action hit { hp -= if hid then 1 else 3 }"),
        3.0,
    );
    assert_eq!(solve(&game("enemy action hit { hp = 1 }"), &Options::default()).status, Status::Unbounded);
    let stalling = game("enemy action hit { hp -= 1 }; enemy free action pace { }");
    assert_eq!(solve(&stalling, &Options::default()).status, Status::Unwinnable);
}

#[test]
fn a_mix_that_can_last_as_long_as_it_likes_has_no_finite_value() {
    let rules = "simultaneous
        var over = false
        var safe = false
        action wait when not safe { if chose(run) { over = true } }
        action throw when not safe { if chose(run) { safe = true } else { over = true } }
        action rest when safe { }
        enemy action hide { }
        enemy action run { }
        lose over
        maximize turns";
    assert!(matches!(solve(rules, &Options::default()).status, Status::Stopped | Status::Unbounded));
}

#[test]
fn a_reward_behind_a_risk_of_losing_does_not_count() {
    assert_worth(
        "simultaneous; var at = 0; var gold = 0; var won = false; var dead = false
        action first {
          if at == 0 { at = 1 }
          else if at == 1 { if chance(0.5) { dead = true } else { at = 2 } }
          else { gold += 100; if chance(0.5) { won = true } else { at = if chance(0.5) then 1 else 0 } }
        }
        action second when at != 1 {
          if at == 0 { if chance(0.5) { at = 2 } else { won = true } } else { gold += 1; won = true }
        }
        enemy action x { }; enemy action y { }
        win won; lose dead; maximize gold",
        0.5,
    );
}

#[test]
fn a_player_with_a_free_action_left_is_not_stuck() {
    assert_worth(
        "simultaneous
        var hp = 5
        free action bleed when hp > 1 { hp -= 1 }
        action hit when hp == 1 { hp = 0 }
        enemy action x { }
        enemy action y { }
        enemy strategy lazy { x }
        lose hp <= 0
        maximize hp",
        0.0,
    );
}

#[test]
fn a_tie_in_a_weighted_sum_is_no_tie_in_its_goals() {
    for loss in 1..=12 {
        let rules = format!(
            "var x = 0; var y = 0; var z = 0; var done = false
            action a {{ done = true }}; action b {{ x = 1; y = -{loss}; z = -1; done = true }}
            win done; minimize turns then minimize x then minimize y then minimize z"
        );
        assert_eq!(solve(&rules, &Options::default()).values, [1, 0, 0, 0].map(Into::into), "{loss}");
    }
}

#[test]
fn a_ranked_policy_that_an_enemy_could_stall_is_not_given() {
    let rules = "var gold = 0; var done = false; var n = 0
        action finish { done = true }; action ask { }
        enemy action leave { n += 1d1 + 1d2 // 3; done = true }; enemy action bribe { gold += 1 }
        win done; maximize gold then maximize n";
    let answer = solve(rules, &Options::default().exact(true));
    assert!(answer.values == [0, 1].map(Into::into) && answer.rules_of_thumb.is_none(), "{answer}");
}

#[test]
fn luck_does_not_drop_a_later_goal() {
    let fight = Fight::parse("game", "var x = 0; action a { x += 1d2 }; win x > 3; minimize turns then maximize x");
    let error = fight.unwrap().solve(&Setup::default(), &Options::default().luck(Luck::Best)).unwrap_err();
    assert!(error.to_string().contains("cannot rank"), "{error}");
}
