//! What users read.

use super::bound_of;
use crate::model::setup::Setup;

fn told(text: &str, setup: &Setup) -> String {
    match bound_of(text, setup) {
        Ok(bound) => bound.warnings.iter().map(|warning| format!("{warning}\n\n")).collect(),
        Err(error) => format!("{error}\n\n"),
    }
}

#[test]
fn errors_in_the_rules() {
    let text = "param l = [1, 2]
var hp = 10
var on = false
var half = 7 / 2
rule hurt(amount) { hp -= amount }
action a[i in 1..3] { do hurt(hp * 0.5) }
action b { hp *= 1.1; hp = hp / 1; hp = if true then hp else 0.5; hp = l[hp / 2] }
action c { if hp { on = 1 }; hp += on; hp = l; hp = half }
action d { hp = l[0]; if chance(30) { hp = 1 } }
action e cooldown -1 { hp = l[3] }
action f { if false { hp = true }; for i in 1..len(l) - 2 { on = i } }
minimize turns";
    insta::assert_snapshot!(told(text, &Setup::default()));
}

#[test]
fn errors_in_a_setup() {
    let text = "param health = 9\nparam l = [1]\nvar hp = health\nvar m = [1, 2]\naction a { hp -= l[1] }
minimize turns\nstrategy simple { a }";
    let plain = Setup::default;
    let setups = [
        plain().parameter("helth", 1).parameter("hp", 1).parameter("l", "[1]").parameter("l", "[2]"),
        plain().parameter("health", "[1]").parameter("l", "[1e18 * 2]"),
        plain().parameter("health", "1 +"),
        plain().parameter("health", "1d6"),
        plain()
            .state("hq", 1)
            .state("health", 1)
            .state("hp", 0.5)
            .state("m", "[1]")
            .state("m[1]", 1)
            .state("turns", -1),
        plain().goal("maximize hpp within 1.5 turns").strategy("simpel"),
        plain().goal("maximize chance"),
        plain().goal("minimize floor(hp, 2)"),
    ];
    insta::assert_snapshot!(setups.iter().map(|setup| told(text, setup)).collect::<String>());
}

#[test]
fn warnings() {
    let text = "var boss = [9, 9]
var spent = 0
action late[i in 1..2] { boss[i] -= 3; spent += 5 }
action early { for i in 1..2 { spent += 5; boss[i] -= 3 } }
action both { together { boss[1] -= 3; spent += 5 } }
action either { if spent > 0 { boss[1] -= 3 } else { spent += 5 } }
action habit when spent > 0 { boss[0] -= 1 }
win max(boss) <= 0
minimize spent";
    insta::assert_snapshot!(told(text, &Setup::default()));
}

#[test]
fn errors_in_data() {
    let text = "enum Mood { calm, wild }
param hero = {hp: 9, crit: 0.5}
var me = hero
var it = hero
var mood = calm
var n = 1
timer t = false
action a { n = me.hpp; n = me; it.crit = 1; mood = 1; n = mood + 1; mood = Mood.wild }
action b { n = [{a: 1}, {b: 1}][n].a; n = len([[1], [1, 2]][n]); n = len([i for i in 1..3 if i > n]) }
action c { n = max(2d20); n = max(4d6); n = count(5d6 >= 5); n = 3d6kh4; n = binomial(5, 30); n = 1d1! }
action d[m in [hero]] { }
minimize turns";
    let plain =
        "param party = [{hp: 9}]\nvar team = party\naction a charges 2 recharge 3 { team[1].hp -= 1 }\nminimize turns";
    let setups = [
        Setup::default().parameter("party[2].hp", 1),
        Setup::default().parameter("party[1].hp", true),
        Setup::default().parameter("party[1].hp", 1).parameter("party[1]", "{hp: 2}"),
        Setup::default().state("team[1].mp", 1).state("charges of a", 3),
    ];
    let in_setups = setups.iter().map(|setup| told(plain, setup));
    insta::assert_snapshot!(in_setups.fold(told(text, &Setup::default()), |all, next| all + &next));
}

#[test]
fn one_draw_in_every_entry_gets_a_warning() {
    let fight = |list| format!("var x = 0; action a {{ let d = 1d6; x = max({list}) }}; minimize x");
    assert!(told(&fight("fill(2, 1d20)"), &Setup::default()).contains("write `[1d20 for i in 1..2]`"));
    assert_eq!(told(&fight("fill(2, d)"), &Setup::default()), "");
}

#[test]
fn a_death_penalty_is_no_cost_of_the_blow_before_it() {
    let fight = |rest| {
        format!(
            "var boss = 9; var hp = 9; var time = 0; action a {{ boss -= 3; {rest} }}; win boss <= 0; minimize time"
        )
    };
    for (rest, warns) in [
        ("hp -= 4; if hp <= 0 { time += 300; hp = 9 }", false),
        ("if chance(0.1) { time += 300; boss = 9 }", false),
        ("if hp > 5 { time += 3 }", true),
        ("if hp > 5 { hp = 0; boss -= 1; time += 3 }; time += 1", true),
    ] {
        assert_eq!(told(&fight(rest), &Setup::default()).contains("is skipped"), warns, "{rest}");
    }
}
