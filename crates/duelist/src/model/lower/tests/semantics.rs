//! One small fight for each rule of the language.

use super::{bound_of, play, play_with, rules_of};
use crate::model::code::{Expr, Statement};
use crate::model::setup::Setup;

#[test]
fn the_fight_ends_at_the_assignment_and_lose_comes_first() {
    let fight = "var a = 1; var b = 1; lose a <= 0; win b <= 0
        action ab { a -= 1; b -= 1 }
        action ba { b -= 1; a -= 1 }
        action both { together { b -= 1; a -= 1 } }
        action revive { together { a = 0; together { b = 0 }; b = 5; a = 2 } }";
    assert_eq!(
        ["ab", "ba", "both", "revive"].map(|plan| play(fight, plan)),
        ["0 1 Lost", "1 0 Won", "0 0 Lost", "2 5"]
    );
}

#[test]
fn a_break_out_of_together_closes_it() {
    let fight = "var a = 3; var b = 0; win a <= 0
        action out { for i in 1..5 { together { a -= 1; if a == 0 { break }; b += 1 } }; b = 99 }
        action inside { together { for i in 1..5 { together { a -= 1; if a == 0 { break } } }; a = 7 } }
        action long { for i in 1..5000 { together { a -= 1; if a == 0 { break }; b += i } }; b = 99 }";
    assert_eq!(["out", "inside", "long"].map(|plan| play(fight, plan)), ["0 2 Won", "7 0", "0 3 Won"]);
}

#[test]
fn lists_and_arguments_are_copies() {
    let fight = "var l = [1, 2]; var x = 5; lose l[1] == l[2]
        rule keep(old, n) { l[1] = 9; x = 0; x = old[1] * 10 + n }
        action swap { l = [l[2], l[1]] }
        action pass { do keep(l, x) }
        action name { let old = l; let n = x; l[2] = 7; x = 1; x = old[x + 1] + n }
        action either { l = if x > 0 then [x, l[1]] else l }
        action at { l[x - 3] *= 4; x = [0.5, 1 / x, 3][l[1] + 1] // 0.01 }";
    let plans = ["swap", "pass", "name", "either", "at"];
    assert_eq!(plans.map(|plan| play(fight, plan)), ["2 1 5", "9 2 15", "1 7 7", "5 1 5", "1 8 20"]);
}

#[test]
fn draws_are_made_once_from_the_left_and_only_if_needed() {
    let fight = "var x = 0; var l = [0, 0]; def twice(a, b) = a + a + 100 * b
        action args { x = twice(1d6, roll(2..9)) }
        action place { l[1d2] += dice(x + 2, 8) }
        action lazy { if x > 0 and chance(0.5) or chance(1 / (x + 3)) { x = if x > 0 then 1d4 else pick([7, 8]) } }
        action weigh { x = weighted([0.5, 1 / 3, x]) + weighted([1 / (x + 2), 1 / (x + 3)]) }";
    let play = |plan, draws| play_with(fight, &Setup::default(), plan, draws);
    assert_eq!(play("args", &[3, 4]), "406 0 0 [1, 6] [2, 9]");
    assert_eq!(play("place", &[2, 9]), "0 0 9 [1, 2] [2, 8]");
    assert_eq!(play("lazy", &[1, 2]), "8 0 0 [1, 3] [1, 2]");
    assert_eq!(play("weigh", &[1, 2]), "3 0 0 [3, 2, 0] [3, 2]");
    let has_chance = |luck| {
        let text = "param luck = true; var x = 0; action a { if luck { x = 1d6 } }; minimize x";
        rules_of(text, &Setup::default().parameter("luck", luck)).unwrap().has_chance
    };
    assert_eq!([true, false].map(has_chance), [true, false]);
}

#[test]
fn each_member_has_its_own_charges_and_cooldown() {
    let fight = "var x = 0; action wait cooldown 0 { }; action hit[i in 1..2] cooldown i { x += i }";
    assert_eq!(play(fight, "hit[2] hit[1] hit[2] hit[1] wait wait hit[2]"), "5 0 2 no hit[2] no hit[1]");
    let fight = "var x = 0; action wait { }; free action tap charges 2 cooldown 0 { x += 1 }";
    assert_eq!(play(fight, "tap tap wait tap wait tap"), "2 0 0 no tap no tap");
    let rules = rules_of("action a[i in 1..2, j in i..2] { }; minimize turns", &Setup::default()).unwrap();
    assert_eq!(rules.actions.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["a[1,1]", "a[1,2]", "a[2,2]"]);
}

#[test]
fn a_constant_mistake_waits_until_it_runs() {
    let fight = "param l = [4, 5]; param zero = 0; var x = 0; win x == 50
        action dropped { for i in 1..3 { if i > 1 and zero == 0 { x += l[i - 1] } else if zero > 0 { x = 1 // zero } } }
        action cut { for i in 1..9 { if i > len(l) { break }; x += l[i] } }
        action guarded { if x > 0 { x = l[3] } }
        action branch { x = if x == 0 then 1 else 7 // zero }
        action late { x += 50; x = l[3] }
        action never[i in 3..3] when i <= len(l) { x = l[i] }";
    assert_eq!(play(fight, "dropped cut never[3]"), "18 no never[3]");
    assert_eq!(play(fight, "guarded branch guarded"), "1 IndexOutside { index: 3, length: 2 }");
    assert_eq!(play(fight, "branch branch"), "1 DivisionByZero");
    assert_eq!(play(fight, "late"), "50 Won");
}

#[test]
fn a_loop_index_is_a_constant_however_long_the_loop() {
    let fight = "var x = 0
        action plain { for i in 1..100_000 { x += i } }
        action halves { for i in 1..1000 { x += i * (i + 1) / 2 } }
        action triangle { for i in 1..300 { for j in 1..i { x += 1 } } }
        action far { for i in 1..300 { for j in 1e18 * 99..1e18 * 99 + 299 { x += 1 } } }
        action none { for i in 2..1 { x = 1 } }";
    let plans = ["plain", "halves", "triangle", "far", "none"];
    assert_eq!(plans.map(|plan| play(fight, plan)), ["5000050000", "167167000", "45150", "90000", "0"]);
}

#[test]
fn names_are_lexical_and_hide_built_ins_from_their_declaration_on() {
    let fight = "var x = 0; def early(n) = max(n, 2); def max(a, b) = 100; action a { x = early(1) + max(1, 2) + n0 }";
    assert_eq!(play(&format!("var n0 = 1; {fight}; var n = 7; var m = n0 + n"), "a"), "1 103 7 8");
}

#[test]
fn endings_keep_their_locals_and_blocks_reuse_theirs() {
    let fight = "var x = 1; var y = 0; def square(n) = n * n; win square(x + 1) > 99
        action a { let k = x + 10; x += 1; y = k }
        action b { let k = x + 20; x += 1; y = k }; minimize turns";
    assert_eq!(play(fight, "a b"), "3 22");
    assert_eq!(rules_of(fight, &Setup::default()).unwrap().slot_count, 5);
}

#[test]
fn a_strategy_may_compute_its_index() {
    let fight =
        "var l = [1, 0, 2]; var t = 3; action hit[i in 1..3] when l[i] > 0 { l[i] -= 1 }; action next { t -= 1 }
        strategy guarded { hit[t] when t > 0; next }
        strategy wild { hit[t + 1]; next }";
    let play = |name, plan| play_with(fight, &Setup::default().strategy(name), plan, &[]);
    assert_eq!(play("guarded", "? ? ? ? ? ?"), "0 0 0 0");
    assert_eq!(play("wild", "?"), "1 0 2 3 BadDraw(\"this index of `hit` is outside 1..3\")");
}

#[test]
fn a_setup_overrides_parameters_states_and_the_goal() {
    let fight = "param a = 1; param b = [a, a / 4]; param c = true; var x = a; var l = [1, 2]; var m = l; var on = c
        action go charges 1 { }; minimize turns";
    let setup = Setup::default().parameter("a", "1e1").state("l[ 2 ]", "a - 1").state("m", "[5, 6]").state("on", false);
    let setup = setup.state("charges of go", 5).goal("maximize x within a // 5 turns");
    assert_eq!(play_with(fight, &setup, "go go", &[]), "10 1 9 5 6 0 3 OutOfTurns");
    let values = bound_of(fight, &setup).unwrap().parameters.into_iter().map(|it| it.value.to_string());
    assert_eq!(values.collect::<Vec<_>>(), ["10", "[10, 5/2]", "true"]);
}

#[test]
fn compiled_code_is_plain() {
    fn shape(expr: &Expr) -> String {
        match expr {
            Expr::Constant(value) => value.to_string(),
            Expr::Slot(slot) => format!("${slot}"),
            Expr::Binary(operator, parts, _) => format!("{operator:?}({}, {})", shape(&parts[0]), shape(&parts[1])),
            Expr::If(parts) => format!("If({})", parts.iter().map(shape).collect::<Vec<_>>().join(", ")),
            other => format!("{other:?}"),
        }
    }
    for (statement, expected) in [
        ("x = floor(x * 1.1)", "Divide(Multiply($1, 11), 10)"),
        ("x = floor(x * 100 / 120)", "Divide(Multiply($1, 5), 6)"),
        ("x = floor(7 / (x + 1))", "Divide(7, Add($1, 1))"),
        ("x -= l[1 + 1]", "Subtract($1, $3)"),
        ("x = ceil(x * (if x > 0 then 1.5 else 1))", "Divide(Add(Multiply($1, If(Less(0, $1), 3, 2)), 1), 2)"),
        ("x = floor(21 * (if x > 0 then 1.5 else 1))", "If(Less(0, $1), 31, 21)"),
    ] {
        let text = format!("var x = 1; var l = [1, 2]; action a {{ {statement} }}; minimize turns");
        let rules = rules_of(&text, &Setup::default()).unwrap();
        let [Statement::Set(1, value, _), Statement::Assigned(..), Statement::CheckEndings(_)] =
            &rules.actions[0].body[..]
        else {
            panic!("{statement}: {:?}", rules.actions[0].body)
        };
        assert_eq!((shape(value).as_str(), rules.goal_is_turns()), (expected, true));
    }
}
