//! What users read.

use super::bound;
use crate::model::setup::Setup;

fn told(text: &str, setup: &Setup) -> String {
    match bound(text, setup) {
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
