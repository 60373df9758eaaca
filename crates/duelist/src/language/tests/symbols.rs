//! What an editor is offered, in texts that are being written.

use super::{BROKEN, fights_in};
use crate::language::parse::KEYWORDS;
use crate::language::{Symbol, SymbolKind};

const HEAD: &str = "# The fight.\nenum Mood { calm, wild }\nparam hero = {hp: 9, ac: 2}\nvar 체력 = 3 # health\n\
                    # Takes some\n# away.\nrule hurt(amount) { 체력 -= amount }\naction jab { }\n";

/// At the `@`.
fn offered(tail: &str) -> Vec<Symbol> {
    let text = format!("{HEAD}{tail}");
    Symbol::at(&text.replace('@', ""), text.find('@').unwrap())
}

fn names(tail: &str) -> Vec<String> {
    offered(tail).into_iter().map(|it| it.name).collect()
}

#[test]
fn each_place_has_its_own_words() {
    for (tail, wanted, unwanted) in [
        ("@", "action", "체력"),
        ("enemy @", "strategy", "체력"),
        ("win 체력 < 0\n@", "lose", "min"),
        ("action a @", "cooldown", "param"),
        ("action a { @", "체력", "hero"),
        ("action a { 체력 -= 1\n @ }", "together", "min"),
        ("action a { 체력 -= 1 +\n @ }", "hero", "together"),
        ("action a { 체력 -= max(1,\n @", "wild", "let"),
        ("action a { 체력 = (1 }\n@", "win", "let"),
        ("action a { 체력 -= @ }\nvar later = 1", "min", "later"),
        ("action a { 체력 -= @ }", "체력", "amount"),
        ("action a[k in 1..2] { let b = 1; for i in 1..2 { 체력 -= @ } }", "i", "jab"),
        ("action a[k in 1..2] { let b = 1; for i in 1..2 { }\n 체력 -= @ }", "b", "i"),
        ("action a[k in 1..2] { if k > 1 { let b = 1 } else if @k > 0 { } }", "k", "b"),
        ("import \"d20\"\nimport \"d20\"\ndef x = @", "attack_roll", "armor"),
        ("param enemy = 1\ndef x = enemy + @", "enemy", "action"),
    ] {
        let names = names(tail);
        assert!(names.contains(&wanted.into()) && !names.contains(&unwanted.into()), "{tail}: {names:?}");
    }
    assert_eq!(names("action a { do @"), ["hurt"]);
    assert_eq!(names("def x = hero.@"), ["ac", "hp"]);
    assert_eq!(names("def x = {@hp: 1}"), ["hp", "ac"]);
    assert_eq!(names("strategy s { jab; @ }"), ["jab"]);
    assert_eq!(names("after { if chose(@) { } }\nenemy action bite { }"), ["bite", "jab"]);
    for tail in ["# a @", "var @", "enemy free action @", "enum E { a, @ }", "after { for @", "import \"@d20\""] {
        assert_eq!(names(tail), [""; 0], "{tail}");
    }
}

#[test]
fn a_name_has_its_declaration_and_comment_and_hides_a_function() {
    let described = |tail, name| {
        let all: Vec<_> = offered(tail).into_iter().filter(|it| it.name == name).collect();
        all.iter().map(|it| format!("{} | {}", it.form, it.help)).collect::<Vec<_>>()
    };
    assert_eq!(described("win @", "체력"), ["var 체력 = 3 | health"]);
    assert_eq!(described("after { do @", "hurt"), ["rule hurt(amount) { 체력 -= amount } | Takes some away."]);
    assert_eq!(described("win @", "Mood"), ["enum Mood { calm, wild } | "]);
    assert_eq!(described("win @", "calm"), ["Mood | "]);
    assert_eq!(described("var floor = 1\nwin @", "floor"), ["var floor = 1 | "]);
    let kinds: Vec<_> =
        Symbol::declared("strategy a { }\nwin (\nenemy strategy b { }").iter().map(|it| it.kind).collect();
    assert_eq!(kinds, [SymbolKind::Strategy, SymbolKind::EnemyStrategy]);
}

#[test]
fn every_word_of_the_parser_is_explained() {
    for (tail, words) in ["@", "after { @", "win @", "win @"].into_iter().zip(KEYWORDS) {
        let names = names(tail);
        assert!(words.iter().all(|word| names.iter().any(|name| name == word)), "{words:?}");
    }
}

#[test]
fn any_point_of_a_broken_text_can_be_asked_about() {
    let mut offers = 0;
    for (_, text) in fights_in(BROKEN) {
        offers += (0..text.len() + 2).step_by(3).map(|offset| Symbol::at(&text, offset).len()).sum::<usize>();
    }
    assert!(offers > 1_000);
}
