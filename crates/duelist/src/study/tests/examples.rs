//! Ranges, sweeps and finds whose answers are known.

use super::options;
use crate::{End, Engine, Fight, Found, Grid, Options, Question, Range, Setup, SweepRow};

fn find(fight: &Fight, setup: &Setup, end: End, range: &str, condition: &str) -> Result<Found, String> {
    let (name, range) = range.split_once('=').unwrap();
    let question = Question::new(end, name, range.parse().unwrap(), condition);
    fight.find(setup, &question, &options().exact(false)).map_err(|error| error.to_string())
}

fn bisected(fight: &Fight, setup: &Setup, end: End, range: &str, condition: &str) -> String {
    let found = find(fight, setup, end, range, condition).unwrap();
    assert!(found.is_bisected && !found.is_stopped, "{range}: {found} {}", found.method);
    found.found.map_or("none".into(), |side| side.value.to_string())
}

#[test]
fn ranges_are_exact() {
    for (text, values) in [
        ("1..3", "1 2 3"),
        ("-1e1..10:7", "-10 -3 4"),
        ("0.1..0.3:0.1", "0.1 0.2 0.3"),
        ("0..1:1/3", "0 1/3 2/3 1"),
        ("3..1:-1", "3 2 1"),
        ("1e3, 0.50,true", "1000 0.5 true"),
        ("[1,2],[3, 4]", "[1,2] [3, 4]"),
    ] {
        let range: Range = text.parse().unwrap();
        assert_eq!((0..range.count()).map(|index| range.value(index)).collect::<Vec<_>>().join(" "), values);
    }
    for (text, fault) in [
        ("3..1", "empty"),
        ("1..2:0", "cannot be 0"),
        ("0..0.5", "needs a step"),
        ("1,000", "comma inside"),
        ("1..2,5", "mixes"),
        ("1,,2", "empty value"),
        ("1..x", "not a number"),
        ("1..2e18", "at most 1e18"),
        ("0..1e18:1e-9", "more than"),
    ] {
        assert!(text.parse::<Range>().unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[test]
fn the_classic_shortcut_agrees_with_the_search_on_any_threads() {
    let grid = Grid::default().case([("B", 0)]).case([("B", 2)]).vary("Hk", "1..40:3".parse().unwrap());
    let grid = grid.vary("Ak", "1..12".parse().unwrap());
    let rows = |options: Options| {
        let sweep =
            Fight::bundled("dragon").unwrap().sweep(&Setup::default().parameter("D", 1), &grid, &options).unwrap();
        let mut rows = Vec::new();
        let keep = |mut row: SweepRow| row.worths.remove(0).map(|it| rows.push((row.index, row.case, row.values, it)));
        sweep.try_for_each(keep).unwrap();
        rows
    };
    let expected = rows(options().engine(Engine::Search));
    assert_eq!((expected.len(), expected[335].1, expected[335].2.join(" ")), (336, 1, "40 12".into()));
    assert!(rows(options()) == expected && rows(options().threads(3)) == expected);
}

#[test]
fn directions_reach_huge_ranges() {
    let [dragon, silksong, potions] = ["dragon", "silksong", "potions"].map(|name| Fight::bundled(name).unwrap());
    let setup = Setup::default();
    assert_eq!(bisected(&dragon, &setup, End::Least, "Hk=1..1e12", "value >= 1e9"), "2500000006");
    assert_eq!(bisected(&dragon, &setup, End::Greatest, "Ak=1..1e18", "wins"), "5");
    assert_eq!(bisected(&silksong, &setup, End::Least, "H=1..1e18", "value > 1e17"), "599999999999999980");
    assert_eq!(bisected(&silksong, &setup, End::Least, "S=1..1e18", "value < 0"), "none");
    let small = setup.clone().parameter("H", 30);
    let most = bisected(&potions, &small, End::Greatest, "K=1..1e18", "value >= 0.75").parse::<u32>().unwrap();
    let chance =
        |boss: u32| potions.solve(&small.clone().parameter("K", boss), &options()).unwrap().value.unwrap().to_f64();
    assert!(chance(most) >= 0.75 && chance(most + 1) < 0.75);
}

#[test]
fn a_probability_has_a_direction_and_a_tie_is_settled_exactly() {
    let rules = "param p = 0.5\nvar foe = 1\naction hit { if chance(p) { foe -= 1 } }\nwin foe <= 0\nmaximize chance within 2 turns";
    let fight = Fight::parse("f", rules).unwrap();
    assert_eq!(bisected(&fight, &Setup::default(), End::Least, "p=0..1:0.001", "value >= 0.51"), "3/10");
    assert_eq!(bisected(&fight, &Setup::default(), End::Least, "p=0..1:0.001", "value > 0.51"), "301/1000");
}

#[test]
fn what_follows_the_parameter_counts_against_its_direction() {
    let rules = |more: &str| {
        let text = format!("param attack = 1\n{more}\naction hit {{ foe -= attack }}\nwin foe <= 0\nminimize turns");
        Fight::parse("f", &text).unwrap()
    };
    let plain = Setup::default();
    for (fight, setup) in [
        (rules("param health = attack * attack\nvar foe = health"), plain.clone()),
        (rules("param health = 9\nvar foe = health"), plain.clone().parameter("health", "attack * attack")),
        (rules("var foe = max(1, attack * attack)\ndef max(a, b) = 9"), plain.clone()),
        (rules("var foe = 9"), plain.clone().state("foe", "attack * attack")),
        (rules("var seed = attack\nvar foe = seed * seed"), plain.clone().state("seed", 0)),
    ] {
        let found = find(&fight, &setup, End::Greatest, "attack=1..30", "value <= 4").unwrap();
        assert_eq!(found.found.unwrap().value.to_i128(), Some(4), "{}", fight.source());
    }
    let moved = plain.state("foe", 1000);
    assert_eq!(
        bisected(&rules("var foe = attack * attack"), &moved, End::Least, "attack=1..1e18", "value <= 4"),
        "250"
    );
}

#[test]
fn a_bad_condition_is_refused_at_its_place() {
    let (fight, setup) = (Fight::bundled("dragon").unwrap(), Setup::default());
    for (condition, fault) in [
        ("vaule > 3", "did you mean `value`"),
        ("value", "expected a condition"),
        ("wins + 1 > 0", "needs numbers"),
        ("Hd[1] > 0", "only a list"),
        ("chance(0.5)", "cannot make this call"),
        ("value / (Ad - 3) > 9", "this is with Ad = 3"),
    ] {
        let error = find(&fight, &setup, End::Least, "Ad=1..5", condition).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_cap_on_each_of_many_listed_amounts_is_bisected() {
    let gaps: Vec<_> = (1..=100i128).map(|turn| turn * 7919 % 1009 * 1_000_000).collect();
    let text = format!(
        "param k = 1\nparam gap = {gaps:?}\nvar hp = 3e10\naction stab {{ hp -= min(k, gap[turns]) }}\n\
         win hp <= 0\nminimize turns within 100 turns"
    );
    let fight = Fight::parse("dagger", &text).unwrap();
    let least: i128 = bisected(&fight, &Setup::default(), End::Least, "k=1..1e18", "wins").parse().unwrap();
    let dealt = |cap: i128| gaps.iter().map(|&gap| gap.min(cap)).sum::<i128>();
    assert!(dealt(least - 1) < 30_000_000_000 && dealt(least) >= 30_000_000_000);
}
