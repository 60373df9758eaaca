//! The engine's own behaviour. Its answers are compared with a naive search in `testing`.

use dashu_ratio::RBig;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::*;
use crate::analysis::{Better, Order, VariableFacts};
use crate::base::budget::Stop;
use crate::engines::reasons::Fate;
use crate::model::Ending;
use crate::model::code::Mistake;
use crate::model::lower::rules_of;
use crate::model::setup::Setup;
use crate::report::cause;

const DRAGON: &str = "
    param Hd = 100; param Hk = 300; param Ak = 40; param B = 1; param D = 1
    var hp = Hd; var power = 1; var knight_hp = Hk; var knight_power = Ak
    action debuff { knight_power = max(0, knight_power - D) }
    action buff { power += B }
    action attack { knight_hp -= power }
    action cure { hp = Hd }
    after { hp -= knight_power }
    win knight_hp <= 0
    lose hp <= 0
    minimize turns";

/// Nothing can be proved of it but that it takes turns, and its states never run out.
const MAZE: &str = "
    var x = 1; var y = 1
    action left { x = (x * 31 + y) % 1000000007 }
    action right { y = (y * 37 + x) % 1000000009 }
    action rest { x += 1 }
    win x == y + 123456789 or turns > 60
    minimize turns";

fn rules(text: &str, setup: Setup) -> Rules {
    rules_of(text, &setup).unwrap()
}

fn solved(rules: &Rules, budget: &Budget) -> Searched {
    solve(rules, &mut Analysis::new(rules, budget), budget, Partial::default())
}

/// Searches the dragon with its facts stated here, so that counts do not move with the analysis.
fn dragon(setup: Setup, is_ordered: bool, threads: usize) -> Searched {
    let rules = &rules(DRAGON, setup);
    let directed = |better| VariableFacts { better, stride: 1, ..VariableFacts::default() };
    let mut variable_facts = [Better::Less, Better::More, Better::More, Better::Less, Better::Less].map(directed);
    variable_facts[0] = VariableFacts { is_cost: true, is_lasting: true, never_improves: true, ..variable_facts[0] };
    let order = is_ordered.then(|| Order { phases: vec![0, 1, 2], heal: Some(3), needless: Vec::new() });
    let (scale, budget) = (Scale::new(rules, None), &Budget { threads, ..Budget::ample() });
    let first_choice = first_choice(rules).unwrap();
    Search { rules, variable_facts: variable_facts.into(), first_choice, order, scale }.run(
        budget,
        Partial::default(),
        u64::MAX,
    )
}

/// The value, after checking that the plan reaches it.
fn value(rules: &Rules, outcome: &Outcome) -> String {
    let play = outcome.play().unwrap_or_else(|| panic!("{outcome:?}"));
    let mut game = Game::new(rules, Plain);
    let mut ending = game.start().unwrap();
    for action in play.plan.action_indices() {
        assert!(ending.is_none() && game.is_usable(action).unwrap());
        ending = game.play(action).unwrap();
    }
    assert!(ending.is_some() || game.choice() == Ok(None));
    assert!(rules.qualifies(ending.unwrap_or(Ending::Stuck)));
    assert_eq!(game.goal().unwrap(), play.value);
    play.value.to_string()
}

fn reason(text: &str) -> String {
    let rules = &rules(text, Setup::default());
    match solved(rules, &Budget::ample()).outcome {
        Outcome::Unwinnable(reason) => format!("unwinnable: {}", cause::clause(rules, &reason)),
        Outcome::Unbounded(reason) => format!("unbounded: {}", cause::clause(rules, &reason)),
        other => panic!("{other:?}"),
    }
}

#[test]
fn state_counts_are_pinned() {
    let counts = [(100, false), (100, true), (81, false), (81, true)].map(|(health, is_ordered)| {
        let setup = Setup::default().parameter("Hd", health);
        let searched = dragon(setup.clone(), is_ordered, 1);
        (value(&rules(DRAGON, setup), &searched.outcome), searched.states)
    });
    let pinned = [("63", 16_722), ("63", 168_372), ("65", 15_390), ("65", 138_525)];
    assert_eq!(counts, pinned.map(|(value, states)| (value.to_owned(), states)));
}

#[test]
fn threads_change_neither_the_plan_nor_the_count() {
    for is_ordered in [false, true] {
        let setup = Setup::default().parameter("Hd", 300).parameter("Hk", 900).parameter("Ak", 140);
        let [one, two, five] = [1, 2, 5].map(|threads| format!("{:?}", dragon(setup.clone(), is_ordered, threads)));
        assert!(one.contains("Solved"), "{one}");
        assert_eq!([&one, &one], [&two, &five]);
    }
}

#[test]
fn a_chain_outlasts_its_longest_stretch() {
    let setup = Setup::default().parameter("Hk", 200_000).parameter("B", 0).parameter("D", 0);
    let searched = dragon(setup.clone(), true, 1);
    assert_eq!(value(&rules(DRAGON, setup), &searched.outcome), "399997");
}

#[test]
fn an_endless_fight_is_proved_unwinnable() {
    for is_ordered in [false, true] {
        let searched = dragon(Setup::default().parameter("Ak", 50).parameter("D", 0), is_ordered, 1);
        let Outcome::Unwinnable(Cause::Exhausted { fates, .. }) = searched.outcome else { panic!("{searched:?}") };
        assert_eq!(fates, [Fate::Lost, Fate::Dominated]);
    }
}

#[test]
fn each_limit_stops_with_a_plan_and_a_bound() {
    let rules = rules(MAZE, Setup::default());
    let (cancelled, seen) = (Budget::ample(), Arc::new(Mutex::new(None)));
    let (cancel, note) = (cancelled.cancel.clone(), seen.clone());
    let listener = move |progress: &crate::Progress| {
        if progress.best.is_some() {
            *note.lock().unwrap() = progress.bound.clone();
            cancel.cancel();
        }
    };
    for (budget, expected) in [
        (Budget { memory_limit: 16 << 20, ..Budget::ample() }, Stop::Memory),
        (Budget::ample().at_most(Duration::from_millis(500)), Stop::Time),
        (Budget { listener: Some(Arc::new(listener)), ..cancelled }, Stop::Cancelled),
    ] {
        let outcome = solved(&rules, &budget).outcome;
        assert_eq!(value(&rules, &outcome), "61");
        let Outcome::Stopped(stop, Partial { bound: Some(bound), .. }) = outcome else { panic!("{outcome:?}") };
        assert_eq!(stop, expected);
        assert!(RBig::ONE < bound && bound < RBig::from(61), "{bound}");
    }
    assert!(seen.lock().unwrap().is_some());
}

#[test]
fn a_head_start_that_meets_its_bound_needs_no_search() {
    let rules = rules(DRAGON, Setup::default());
    let Outcome::Solved(play) = dragon(Setup::default(), true, 1).outcome else { panic!() };
    let head = Partial::new(Some(play.clone()), Some(play.value));
    let searched = solve(&rules, &mut Analysis::new(&rules, &Budget::ample()), &Budget::ample(), head);
    assert!(matches!(searched, Searched { outcome: Outcome::Solved(_), states: 0, .. }), "{searched:?}");
}

#[test]
fn a_gaining_loop_is_unbounded_only_if_it_can_be_cashed() {
    let farm = "var gold = 0; var done = false; action farm { gold += 2 }; action leave { done = true }; win done";
    assert_eq!(
        reason(&format!("{farm}; maximize gold")),
        "unbounded: `farm` can be repeated at will, it improves `gold` each time, and the fight can still be won"
    );
    assert!(reason("var side = 0; action pace { side = 1 - side }; maximize turns").ends_with("can last for ever"));
    let text = "var boss = 3; var fled = false; action strike when not fled { boss -= 1 }; action flee { fled = true }
        win boss <= 0; maximize turns";
    let rules = rules(text, Setup::default());
    assert_eq!(value(&rules, &solved(&rules, &Budget::ample()).outcome), "3");
}

#[test]
fn wide_cells_fractions_and_dead_ends_are_exact() {
    for (text, expected) in [
        (
            "var x = 1; action grow { x *= 1000 }; action step { x += 1 }; maximize x within 8 turns",
            "1000000000000000000000000",
        ),
        ("var x = 1; var n = 0; action grow { x *= 1e9; n += 1 }; win n == 9; lose x < 0; minimize turns", "9"),
        ("var x = 0; action a charges 2 { x += 3 }; action b charges 1 { x += 1 }; maximize x / turns", "7/4"),
    ] {
        let rules = rules(text, Setup::default());
        assert_eq!(value(&rules, &solved(&rules, &Budget::ample()).outcome), expected, "{text}");
    }
}

#[test]
fn a_fault_comes_with_the_plan_that_leads_there() {
    let rules =
        rules("var x = 3; var y = 0; action a { x -= 1; y += 6 // x }; win y > 99; minimize turns", Setup::default());
    let Some(Searched { outcome: Outcome::Faulty(fault, plan), .. }) = glance(&rules, &Budget::ample(), 100) else {
        panic!()
    };
    assert_eq!((fault.mistake, plan.to_string()), (Mistake::DivisionByZero, "a*3".into()));
}

#[test]
fn a_glance_settles_only_what_is_tiny() {
    let tiny = rules(DRAGON, Setup::default().parameter("Hk", 3));
    assert_eq!(value(&tiny, &glance(&tiny, &Budget::ample(), 200).unwrap().outcome), "3");
    assert!(glance(&rules(MAZE, Setup::default()), &Budget::ample(), 200).is_none());
}

#[test]
fn a_cautious_beam_finds_a_plan_where_the_best_bounds_lead_to_death() {
    let setup = Setup::default().parameter("boss_health", "4000").parameter("health", "4000");
    let rules = &rules_of(include_str!("../../../fights/wizard.fight"), &setup).unwrap();
    let budget = &Budget::ample();
    let search = Search::new(rules, &mut Analysis::new(rules, budget)).unwrap();
    let outcome = search.run(budget, Partial::default(), 50_000).outcome;
    assert!(outcome.play().is_some_and(|play| play.value < 85_000.into()), "{outcome:?}");
}
