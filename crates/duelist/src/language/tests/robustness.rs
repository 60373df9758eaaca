//! No text panics, hangs or overflows the stack.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{BROKEN, fights_in, parsed};
use crate::base::input::decode;
use crate::base::source::{FileId, SourceMap};
use crate::language::parse::token::SIGNS;
use crate::language::{LARGEST_FILE, parse_expression, parse_goal};

/// Whatever the outcome, every message has a place in the text and prints no control character.
fn survives(text: &str) {
    let sources = SourceMap::new("test.fight", text);
    let mut diagnostics = parsed(text).map_or_else(|error| error.diagnostics().to_vec(), |parsed| parsed.warnings);
    let fragments = [parse_goal(&sources, FileId::MAIN).err(), parse_expression(&sources, FileId::MAIN).err()];
    diagnostics.extend(fragments.iter().flatten().map(|error| error.diagnostics()[0].clone()));
    for diagnostic in diagnostics {
        let message = diagnostic.to_string();
        assert!(diagnostic.range().is_some_and(|range| text.get(range).is_some()), "{message}");
        assert!(message.len() < 4000 && !message.contains(|it: char| it.is_control() && it != '\n'), "{message}");
    }
}

fn piece() -> impl Strategy<Value = String> {
    let words = "param var def rule before after action free win lose minimize maximize strategy let if then else for in \
                 break do together when charges within turns and not roll hp 체력 1 0.5 2d6 1e ( ) [ ] { } , ; # /* \" “ ＝ —";
    let pieces = words.split(' ').chain(SIGNS.iter().map(|sign| sign.0)).chain(["\n", "\r", " ", "\t"]);
    let known = select(pieces.collect::<Vec<_>>());
    prop_oneof![4 => known.clone().prop_map(|it| format!(" {it} ")), 4 => known.prop_map(String::from), 1 => any::<char>().prop_map(String::from)]
}

fn sample() -> impl Strategy<Value = String> {
    select([fights_in("fights"), fights_in(BROKEN)].concat()).prop_map(|(_, text)| text)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_survived(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
        survives(&decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned()));
    }

    #[test]
    fn any_run_of_tokens_is_survived(pieces in prop::collection::vec(piece(), 0..40)) {
        survives(&pieces.concat());
    }

    #[test]
    fn any_edit_of_a_fight_is_survived(text in sample(), edits in prop::collection::vec((any::<Index>(), 0..9usize, piece()), 1..5)) {
        let mut characters: Vec<char> = text.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(characters.len());
            characters.splice(start..(start + removed).min(characters.len()), inserted.chars());
        }
        survives(&String::from_iter(characters));
    }
}

fn on_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn nesting_stops_at_100() {
    on_small_stack(|| {
        for (head, open, core, close, tail) in [
            ("win ", "(", "1", ")", ""),
            ("win ", "[", "1", "]", ""),
            ("win ", "-", "turns", "", ""),
            ("win ", "not ", "true", "", ""),
            ("win ", "if ", "true", " then 1 else 2", ""),
            ("win ", "if true then ", "1", " else 2", ""),
            ("win ", "1 or 1 and not 1 < 1 + 1 * -(", "1", ")", ""),
            ("win ", "1 or 1 and 1 < 1 + 1 * abs(", "1", ")", ""),
            ("after {", "if true { } else {", "", "}", "}"),
        ] {
            let nested = |depth: usize| {
                let depth = depth - tail.len();
                parsed(&format!("{head}{}{core}{}{tail}\nminimize turns", open.repeat(depth), close.repeat(depth)))
            };
            nested(100).unwrap_or_else(|error| panic!("{error}"));
            for depth in [101, 20_000] {
                let error = nested(depth).unwrap_err();
                let messages: Vec<_> = error.diagnostics().iter().map(|it| it.message()).collect();
                assert_eq!(messages, ["this is nested more than 100 deep"], "{open}");
            }
        }
    });
}

#[test]
fn long_chains_are_legal_up_to_the_size_limit() {
    on_small_stack(|| {
        for (head, link, tail) in
            [("win 1", "+1", ""), ("win ", "if true then 1 else ", "1"), ("after { ", "if true { } else ", "{ } }")]
        {
            let text = format!("minimize turns\n{head}{}{tail}", link.repeat((LARGEST_FILE - 40) / link.len()));
            let full = format!("{text}{}", " ".repeat(LARGEST_FILE - text.len()));
            parsed(&full).unwrap_or_else(|error| panic!("{error}"));
            assert!(parsed(&(full + " ")).unwrap_err().to_string().contains("the limit is 1 MiB"));
        }
    });
}

#[test]
fn a_long_run_of_one_mistake_is_survived() {
    on_small_stack(|| {
        for mistake in ["{", "}", "!", "\"", "$ ", "a ", "win oops;", "var x=1;", "after{\n", "/*", "1%"] {
            survives(&mistake.repeat(50_000));
        }
    });
}
