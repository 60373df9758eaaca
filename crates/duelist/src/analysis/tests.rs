//! What is proved about the bundled fights. The properties in `testing` check that it is all true.

use super::*;
use crate::model::lower::rules_of;
use crate::{Fight, Setup};

fn rules(name: &str, parameters: &str) -> Rules {
    let pairs = parameters.split_whitespace().filter_map(|pair| pair.split_once('='));
    let setup = pairs.fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value));
    rules_of(Fight::bundled(name).unwrap().source(), &setup).unwrap()
}

fn order(name: &str, parameters: &str) -> Option<String> {
    let rules = rules(name, parameters);
    let order = Analysis::new(&rules, &Budget::ample()).order()?;
    let name = |action: &usize| rules.actions[*action].name.clone();
    let names = order.phases.iter().map(name).chain(order.heal.iter().map(|heal| format!("+{}", name(heal))));
    Some(names.collect::<Vec<_>>().join(" "))
}

fn least_score(name: &str, parameters: &str) -> i128 {
    let rules = rules(name, parameters);
    let mut analysis = Analysis::new(&rules, &Budget::ample());
    analysis.bounds().least_score(|slot| analysis.reachable.as_ref().unwrap().start[slot])
}

#[test]
fn directions_and_ranges_are_those_an_expert_would_declare() {
    for (name, expected) in [
        ("wizard", "more mana is never worse (at least 0 at every choice)"),
        ("wizard", "less spent is never worse (at least 0 at every choice)"),
        ("wizard", "poisoned has no proved direction (from 0 to 4 at every choice)"),
        ("knight", "more hp is never worse (from 1 to 90 at every choice)"),
        ("knight", "fewer turns are never worse, in steps of 4"),
        ("knight", "less cooldown of flare is never worse (from 0 to 2 at every choice)"),
        ("knight", "boss_hp has no proved direction (from 1 to 400 at every choice)"),
        ("silksong", "more hp is never worse (from 1 to 10 at every choice)"),
    ] {
        let rules = &rules(name, "");
        let findings = crate::report::findings::clauses(rules, &Analysis::new(rules, &Budget::ample()).findings());
        assert!(findings.iter().any(|it| it == expected), "{name}: {expected} is not among {findings:#?}");
    }
}

#[test]
fn the_classic_orders_follow_from_the_rules() {
    assert_eq!(order("dragon", "Hd=1e9 Ad=1 Hk=1e9 Ak=4e8 B=1 D=1").unwrap(), "debuff buff attack +cure");
    assert_eq!(order("dragon", "Hd=1e9 Ad=1 Hk=1e9 Ak=4e8 B=0 D=1").unwrap(), "debuff attack +cure");
    assert_eq!(order("mushmom", "A=10 B=5 X=1e18 Y=7").unwrap(), "counter buff attack");
    assert_eq!(order("mushmom", "A=100 B=1 X=1e18 Y=2").unwrap(), "counter");
    assert_eq!(order("silksong", "").unwrap(), "endure +heal");
    assert_eq!(order("modcrab", "").unwrap(), "strike +heal");
    assert_eq!(order("wizard", ""), None);
}

#[test]
fn bounds_come_near_the_best_values() {
    assert!((10_800..=11_415).contains(&least_score("wizard", "health=400 boss_health=464 bleed=1")));
    assert!((139_700..=139_815).contains(&least_score("spellbook", "health=9999 damage=[540,700] cost=[7550,9790]")));
    assert!((24_999..=25_066).contains(&least_score("mushmom", "A=10 B=4 X=1e5 Y=1")));
}

#[test]
fn many_variables_leave_a_bound() {
    let text = "var foe = 6000\nvar dust = fill(40, 0)\naction hit[i in 1..40] { foe -= 3; dust[i] += 1 }\n\
                win foe <= 0\nminimize turns";
    let rules = rules_of(text, &Setup::default()).unwrap();
    let mut analysis = Analysis::new(&rules, &Budget::ample());
    assert_eq!(analysis.bounds().least_score(|slot| analysis.reachable.as_ref().unwrap().start[slot]), 2000);
}

#[test]
fn the_prover_keeps_to_the_memory_limit() {
    let rules = rules("knight", "");
    let is_directed = |memory_limit| {
        let facts = Analysis::new(&rules, &Budget { memory_limit, ..Budget::ample() }).facts.variable_facts;
        facts.iter().any(|it| it.better == Better::More)
    };
    assert!(is_directed(64 << 20) && !is_directed(64 << 10));
}
