//! Enums, records, tables, locals, timers, charges that come back, and `start`.

use super::{bound_of, play, play_with, rules_of};
use crate::model::setup::Setup;

/// The value of a whole expression, where `n` is a variable.
fn with_n(n: &str, expression: &str) -> String {
    let played = play(&format!("var x = 0; var n = {n}; action a {{ x = {expression}; n = 0 }}"), "a");
    played.strip_suffix(" 0").map_or_else(|| played.splitn(3, ' ').last().unwrap().to_owned(), str::to_owned)
}

#[test]
fn powers_and_roots_are_exact_whether_or_not_they_are_constant() {
    for (n, expression, expected) in [
        ("3", "-n ** 2 + 2 ** n ** 2", "503"),
        ("0", "n ** 0 + 0 ** n + (-1) ** (n + 1)", "1"),
        ("-2", "n ** 7 + floor(64 * n ** -3)", "-136"),
        ("5", "n ** n + floor(100 * 1.1 ** n) + ceil((n / 2) ** (n - 3))", "3293"),
        ("1e18", "(-1) ** n + isqrt(n * n * 39)", "6244997998398398206"),
        ("99", "isqrt(n) + isqrt(n + 1) + isqrt(n / 100) + isqrt(n - 98)", "20"),
        ("1e18", "2 ** n", "TooLarge"),
    ] {
        assert_eq!(with_n(n, expression), expected, "{expression}");
        let constant = format!("param n = {n}; var x = 0; action a {{ x = {expression} }}; minimize x");
        match rules_of(&constant, &Setup::default()) {
            Ok(_) => assert_eq!(play(&constant, "a"), expected, "{expression}"),
            Err(_) => assert_eq!(expected, "TooLarge", "{expression}"),
        }
    }
    (0..200u32).for_each(|n| assert_eq!(with_n(&n.to_string(), "isqrt(n)"), n.isqrt().to_string()));
    assert!(with_n("-1", "isqrt(n)").contains("no square root") && with_n("-1", "2 ** n").contains("negative"));
}

#[test]
fn each_index_of_a_table_is_checked() {
    for (n, expression, expected) in [
        ("2", "[[1, 2], [3, 4]][n][n - 1] * 10 + [[5], [6, 7]][n][n]", "37"),
        ("3", "[[1, 2], [3, 4]][n - 2][n]", "IndexOutside { index: 3, length: 2 }"),
        ("3", "[[1, 2], [3, 4]][n][1]", "IndexOutside { index: 3, length: 2 }"),
        ("1", "[[1], [3, 4]][n][n + 1]", "BadDraw(\"this index is outside its list\")"),
        ("2", "sum([[1, 2], [3, 4]][n]) + [{a: [1, 2]}, {a: [3, 9]}][n].a[n]", "16"),
    ] {
        assert_eq!(with_n(n, expression), expected, "{expression}");
    }
}

#[test]
fn a_filter_is_tested_before_its_entry() {
    assert_eq!(with_n("2", "sum([5, 7][i] for i in 1..4 if i <= n)"), "12");
    assert_eq!(with_n("2", "floor(6 * min(1 / (i - n) for i in 1..5 if i > n))"), "2");
    assert_eq!(with_n("2", "len([i for i in 1..9 if i % 2 == 0]) + count(true for i in 1..0)"), "4");
    assert!(with_n("9", "max(i for i in 1..3 if i > n)").contains("no entry passes"));
    assert_eq!(with_n("2", "floor(10 * sort([n, 1 / n, 3, 0.25])[2])"), "5");
}

#[test]
fn records_and_rows_are_assigned_all_at_once() {
    assert_eq!(play("var r = {a: 1, b: 2}; action s { r = {b: r.a, a: r.b} }", "s"), "2 1");
    let pair = "var p = [{a: 1, b: 2}, {a: 3, b: 4}]; action s { p[p[1].a] = {a: p[1].b, b: p[1].a} }";
    assert_eq!(play(pair, "s"), "2 3 1 4");
    let grid =
        "var g = [[1, 2], [3, 4]]; var n = 2; action s { g[n][1] += 10; g[n - 1] = [g[1][2], g[1][1]]; g[n][n] = 0 }";
    assert_eq!(play(grid, "s"), "2 1 13 0 2");
}

#[test]
fn a_local_is_no_part_of_the_state_and_let_keeps_its_old_value() {
    let fight = "var x = 0; rule r(m) { x = m }; action a { var n = 1; let old = n; n += 4; do r(n * 10 + old) }";
    assert_eq!(play(fight, "a"), "51");
    assert_eq!(play("var x = 0; action a { var n = 1; for i in 1..1e6 { n += n }; x = n }", "a"), "0 TooLarge");
}

#[test]
fn a_timer_covers_the_next_turns_and_can_end_the_fight() {
    let fight = "var hits = 0; timer haste = 0; action set { haste = 3 }; action hit { if haste > 0 { hits += 1 } }";
    assert_eq!(play(fight, "set hit hit hit hit"), "2 0");
    assert_eq!(play("timer fuse = [2, 5]; action wait { }; lose fuse[1] == 0", "wait wait"), "0 3 Lost");
}

#[test]
fn charges_come_back_as_a_stock_with_one_wait_would() {
    for (size, period) in [(1, 1), (1, 3), (2, 3), (3, 2)] {
        let fight =
            format!("var uses = 0; free action a charges {size} recharge {period} {{ uses += 1 }}; action w {{ }}");
        for pattern in 0..256 {
            let (mut plan, mut left, mut back, mut turn, mut uses) = (String::new(), size, None, 1, 0);
            for bit in 0..8 {
                if pattern >> bit & 1 == 0 {
                    (plan, turn) = (plan + " w", turn + 1);
                    if back == Some(turn) {
                        left += 1;
                        back = (left < size).then_some(turn + period);
                    }
                } else {
                    plan += " a";
                    if left > 0 {
                        (left, uses, back) = (left - 1, uses + 1, back.or(Some(turn + period)));
                    }
                }
            }
            assert!(play(&fight, &plan).starts_with(&format!("{uses} ")), "{fight}:{plan}");
        }
    }
}

#[test]
fn start_runs_before_the_endings_and_before_the_users_state() {
    let fight = |value| {
        format!("var hp = 0; var mp = 0; start {{ hp = {value}; mp = hp + turns }}; action a {{ }}; lose hp <= 0")
    };
    let moved = Setup::default().state("hp", 9).state("turns", 5);
    assert_eq!(play_with(&fight("4"), &moved, "", &[]), "9 4");
    assert_eq!(play_with(&fight("1d6"), &moved, "", &[4]), "9 4 [1, 6]");
    assert_eq!(play(&fight("0"), ""), "0 0 Lost");
}

#[test]
fn parts_are_named_and_set_by_their_paths() {
    let fight = "enum Card { strike, defend }
        param party = [{hp: 5, best: strike}, {hp: 6, best: strike}]
        var team = party; var hand = [1, 2]; var grid = fill(2, [0, 0])
        action play[c in Card] charges 2 recharge 4 { hand[c] -= 1; team[1].hp = 0; grid[2][c] = 1 }
        minimize turns";
    let setup = Setup::default().parameter("party[2].hp", 30).state("hand[defend]", 7).state("team[1].best", "defend");
    let bound = bound_of(fight, &setup.state("charges of play[strike]", 1)).unwrap();
    let named: Vec<_> = bound.rules.variables[1..].iter().map(|it| format!("{}={}", it.name, it.start)).collect();
    let expected = "team[1].hp=5 team[2].hp=30 team[1].best=2 team[2].best=1 hand[strike]=1 hand[defend]=7 grid[1][strike]=0 \
                    grid[1][defend]=0 grid[2][strike]=0 grid[2][defend]=0 recharge of play[strike]=4 recharge of play[defend]=0";
    assert_eq!(named.join(" "), expected);
    assert_eq!(bound.parameters[0].value.to_string(), "[{hp: 5, best: strike}, {hp: 30, best: strike}]");
}
