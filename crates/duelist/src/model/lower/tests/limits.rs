//! Large input works or is refused, on the 2 MiB stack of a test thread.

use super::{play, rules_of};
use crate::model::setup::Setup;
use crate::{Cancel, Fight, Options};

fn repeated(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (1..=count).map(part).collect::<Vec<_>>().join(separator)
}

fn assert_refused(text: &str, words: &str) {
    let error = rules_of(&format!("var x = 1\n{text}\nminimize turns"), &Setup::default()).map(|_| ()).unwrap_err();
    assert!(matches!(error.diagnostics(), [only] if only.message().contains(words)), "{error}");
}

/// `first`, and then each step with `@` for its number and `~` for the one before.
fn ladder(first: &str, step: &str, count: usize) -> String {
    let rung = |n: usize| step.replace('@', &n.to_string()).replace('~', &(n - 1).to_string());
    format!("{first}\n{}\n", repeated(count, "\n", rung))
}

#[test]
fn long_runs_and_lists_work() {
    let sum = repeated(50_000, " ", |_| "+ 3 * x - x".into());
    let product = repeated(30_000, " ", |_| "* x % 7".into());
    let all = repeated(30_000, " and ", |n| format!("1 / x < {n}"));
    let values = repeated(20_000, " ", |n| format!("if x * 9000 == {n} then {n} else"));
    let blocks = repeated(20_000, " ", |n| format!("if x * 9000 <= {n} {{ x += {n} }} else"));
    for (statement, expected) in [
        (format!("x = 0 {sum}"), "200000"),
        (format!("x = 1 {product}"), "1"),
        (format!("if {all} {{ x = 5 }}"), "5"),
        (format!("x = {values} 0"), "18000"),
        (format!("{blocks} {{ x = 0 }}"), "18002"),
    ] {
        assert_eq!(play(&format!("var x = 2; action a {{ {statement} }}"), "a"), expected);
    }
    let fight =
        "var x = 0; var l = fill(100_000, 2); action a { for i in 1..len(l) { l[i] += i }; x = sum(l) - max(l) }";
    assert!(play(fight, "a").starts_with("5000149998 3 4 "));
    let constants = ladder("def d0 = 1", "def d@ = d~ + d~", 100);
    assert_eq!(play(&format!("var x = 0; {constants} action a {{ x = d100 }}"), "a"), (1u128 << 100).to_string());
}

#[test]
fn the_deepest_nesting_works_or_is_refused() {
    for body in
        ["d~(n) + 1", "if n > 0 then d~(n) else 0", "min(d~(n), 9)", "floor(d~(n) / n)", "[1, 2][d~(n)]", "d~(n)"]
    {
        let text = |count| {
            ladder("def d0(n) = n", &format!("def d@(n) = {body}"), count) + &format!("action a {{ x = d{count}(x) }}")
        };
        assert!(!play(&format!("var x = 1; {}", text(100)), "a").contains(' '));
        assert_refused(&text(5000), "nested more than");
    }
    assert_refused(
        &(ladder("def d0 = x > 0", "def d@ = x > 0 and d~", 5000) + "win d5000; action a { }"),
        "nested more",
    );
    for body in ["do r~", "if x > 0 { do r~ }", "for i in 1..1 { do r~ }", "together { do r~ }"] {
        let text = |count| {
            ladder("rule r0 { x += 1 }", &format!("rule r@ {{ {body} }}"), count)
                + &format!("action a {{ do r{count} }}")
        };
        assert_eq!(play(&format!("var x = 1; {}", text(100)), "a"), "2");
        assert_refused(&text(5000), "nested more than");
    }
}

#[test]
fn what_is_too_large_is_refused() {
    assert_refused(&(ladder("def d0 = x", "def d@ = d~ + d~", 80) + "action a { x = d80 }"), "too large");
    assert_refused(&(ladder("rule r0 { }", "rule r@ { do r~; do r~ }", 80) + "action a { do r80 }"), "too large");
    assert_refused(&(ladder("param p0 = 1e18", "param p@ = p~ * p~", 80) + "action a { }"), "too many digits");
    assert_refused("param p = if x > 0 then 1 / 0 else 2 / 0; action a { x = p }", "is a constant");
    assert_refused("action a charges if x > 0 then 1 // 0 else 2 // 0 { }", "is a constant");
    assert_refused("var l = fill(100_001, 0); action a { }", "100,000 entries");
    assert_refused("var l = fill(1000, fill(1000, 0)); action a { }", "100,000 entries in all");
    assert_refused("action a { x = sum(i for i in 1..1e18) }", "100,000 entries");
    assert_refused(&(ladder("param p0 = 1", "param p@ = [p~]", 80) + "action a { }"), "at most 16 deep");
    assert_refused("action a { x = sort([x + i for i in 1..9999])[1] }", "too large");
    assert_refused("var y = 1e18 * 1e18 * 41; action a { }", "4e37");
    assert_refused("action a[i in 1..501, j in 1..400] { }", "200,000 actions");
    assert_refused("var hp = 0; action a[i in 1..1e4] { }; action b { hp = 1d6 }", "10,000 actions");
    assert_refused("action a[i in 1..1e18] { }", "200,000 actions");
    assert_refused("action a[i in 1..2e5] { }; action b { }", "200,000 actions");
    assert_refused("action a { for i in 1..1e18 { } }", "10 million");
    assert_refused("action a { for i in 1..4000 { for j in 1..4000 { x += 1 } } }", "10 million");
    assert_refused(
        "rule r { for i in 1..4e6 { x += 1 } }; before { do r }; action a { do r }; after { do r }",
        "10 million",
    );
    assert!(
        rules_of("var x = 1; action a[k in 1..1e4] { for i in 1..1e7 { x += k } }; minimize x", &Setup::default())
            .is_ok()
    );
}

#[test]
fn compiling_keeps_to_the_users_limits() {
    let refusal = |text: String, options: Options| {
        let fight = Fight::parse("test.fight", &format!("var x = 0\n{text}\naction z {{ }}\nminimize turns")).unwrap();
        fight.check(&Setup::default(), &options).unwrap_err().diagnostics()[0].message().to_owned()
    };
    let locals = repeated(50, "; ", |n| format!("let l{n} = fill(100_000, x)"));
    for text in [
        ladder("", "param p@ = fill(100_000, @)", 50),
        ladder("param p0 = fill(50_000, 0)", "param p@ = p0", 500),
        ladder("", "var v@ = fill(20_000, 0)", 40),
        format!("action a {{ {locals} }}"),
        "action a[i in 1..9000] { for j in 1..2 { x += i }; x = sum(x * k for k in 1..30) }".into(),
    ] {
        assert!(refusal(text, Options::default().memory_limit(64 << 20)).contains("memory limit"));
    }
    let cancel = Cancel::default();
    cancel.cancel();
    for text in ["param p = fill(100_000, 0)", "start { for i in 1..1e6 { x += i } }"] {
        assert!(refusal(text.into(), Options::default().cancel(cancel.clone())).contains("interrupted"));
    }
}
