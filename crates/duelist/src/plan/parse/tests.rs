use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::budget::Budget;
use crate::plan::Plan;

const ACTIONS: [&str; 5] = ["attack", "cure", "회복", "cast[1,-2]", "cast[3,1]"];

fn parsed(text: &str) -> Result<Plan, Error> {
    read("plan", text.as_bytes(), &ACTIONS.map(String::from), &Budget::ample())
}

#[test]
fn every_spelling_is_read() {
    for (text, printed) in [
        ("", ""),
        (
            "attack , cure * 1_000\r\n회복*0; cast[ 3, 01 ]*1e36 # done",
            "attack cure*1000 회복*0 cast[3,1]*1000000000000000000000000000000000000",
        ),
        (
            "cure\nc = attack*3 cure; none =\n(c\n cast[1,-2])*2.5e1(none)",
            "c = attack*3 cure\nnone = \ncure (c cast[1,-2])*25 (none)",
        ),
        ("\u{feff}cure\u{a0}cure", "cure cure"),
    ] {
        assert_eq!(parsed(text).unwrap().to_string(), printed);
    }
}

#[test]
fn mistakes_get_these_messages() {
    let texts = [
        "cure atack",
        "cast[2,2]",
        "cast",
        "3*attack",
        "attack x3",
        "attack×3",
        "attack*2*3",
        "attack*",
        "attack*-1",
        "attack*1.5",
        "attack*170141183460469231731687303715884105728",
        "(cure",
        "cure)",
        "cure = attack",
        "a = cure\na = cure",
        "cycle = cure cycle",
        "cast[3",
        "cure a = cure",
    ];
    let messages = texts.map(|text| parsed(text).unwrap_err().to_string()).join("\n\n");
    insta::with_settings!({ snapshot_path => ".", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("mistakes", messages);
    });
}

#[test]
fn nesting_stops_at_100() {
    let nested = |depth| parsed(&format!("{}cure{}", "(".repeat(depth), ")".repeat(depth)));
    assert!(nested(100).unwrap().actions().eq(["cure"]));
    for depth in [101, 1_000_000] {
        assert_eq!(nested(depth).unwrap_err().diagnostics()[0].message(), "this is nested more than 100 deep");
    }
}

#[test]
fn a_long_plan_is_read_whole() {
    assert_eq!(parsed(&"attack*2 cure\ncast[3,1] ".repeat(200_000)).unwrap().actions().count(), 800_000);
}

fn steps(parts: usize) -> impl Strategy<Value = Vec<Step>> {
    let list = |item: BoxedStrategy<Item>| {
        let count = prop_oneof![0..3u128, 0..=i128::MAX as u128, Just(i128::MAX as u128)];
        prop::collection::vec((item, count).prop_map(|(item, count)| Step { item, count }), 0..4)
    };
    let leaf =
        (0..ACTIONS.len() + parts).prop_map(|it| it.checked_sub(ACTIONS.len()).map_or(Item::Action(it), Item::Part));
    list(leaf.prop_recursive(4, 20, 4, move |inner| list(inner).prop_map(Item::Group)).boxed())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_plan_reads_back(first in steps(0), second in steps(1), played in steps(2)) {
        let mut plan = Plan::over(ACTIONS);
        plan.define("first".to_owned(), first);
        plan.define("둘째".to_owned(), second);
        plan.steps = played;
        prop_assert_eq!(parsed(&plan.to_string()).unwrap(), plan);
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in r"(cure |회복|cast\[3,1\]|a|\na=|\*2|1e|[-*=,;()\[\]#\r\n 0-9]|\(cure\)|[^\x00]){0,8}") {
        match parsed(&text) {
            Ok(plan) => prop_assert_eq!(parsed(&plan.to_string()).unwrap(), plan),
            Err(error) => prop_assert!(error.to_string().contains("--> plan:"), "{error}"),
        }
    }
}

#[test]
fn pieces_of_any_size_read_as_the_whole() {
    let words = ["attack", "cure", "회복", "cast[3, 1]", "* 2", "(", ")", ",", "\n", ";", "p =", "p", "# a (; b", " "];
    let (mut dice, mut legal) = (fastrand::Rng::with_seed(5), 0);
    let told = |read: Result<Plan, Error>| {
        read.map_err(|error| {
            error.diagnostics().iter().map(|it| (it.message().to_owned(), it.line(), it.column())).next()
        })
    };
    for _ in 0..3000 {
        let text: Vec<_> =
            (0..dice.usize(..14)).map(|_| words[dice.usize(..words.len()).min(dice.usize(..40))]).collect();
        let (text, size) = (text.join(" "), dice.usize(1..12));
        let pieces =
            stream::read_in_pieces("plan", text.as_bytes(), &ACTIONS.map(String::from), &Budget::ample(), size);
        legal += usize::from(pieces.is_ok());
        assert_eq!(told(pieces), told(parsed(&text)), "{text:?} in pieces of {size}");
    }
    assert!((500..2500).contains(&legal), "{legal}");
}

#[test]
fn a_long_flat_plan_is_folded_or_refused_within_the_memory_limit() {
    let budget = Budget { memory_limit: 32 << 20, ..Budget::ample() };
    let within = |text: &str| read("plan", text.as_bytes(), &ACTIONS.map(String::from), &budget);
    let plan = within(&"attack attack*2 cure ".repeat(200_000)).unwrap();
    assert!(plan.actions().eq(["attack", "attack", "attack", "cure"].into_iter().cycle().take(800_000)));
    assert!(plan.steps.len() < 70_000, "{}", plan.steps.len());

    let mut dice = fastrand::Rng::with_seed(1);
    let irregular: String = (0..400_000).flat_map(|_| [ACTIONS[dice.usize(..5)], " "]).collect();
    for text in [irregular, format!("({})*2", "attack ".repeat(400_000))] {
        assert_eq!(within(&text).unwrap_err().diagnostics()[0].message(), "the plan does not fit the memory limit");
    }
}
