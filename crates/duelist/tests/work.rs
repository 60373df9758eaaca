//! Pins how many states, rows or steps each proof takes, so that lost pruning shows without a timer.

use std::fmt::Write;

use duelist::{Fight, Options, Setup};

/// A bundled fight, its parameters, and perhaps another goal.
const FIGHTS: &[(&str, &str, Option<&str>)] = &[
    ("knight", "", None),
    ("knight", "boss_attack=60", None),
    ("knight", "", Some("maximize hp within 18 turns")),
    ("wizard", "", None),
    ("wizard", "boss_health=116 health=100 bleed=0", None),
    ("katana", "health=1000 swung=[3,20,7] thrown=[50,60,9]", None),
    ("spellbook", "health=9999", None),
    ("spellbook", "health=1e18 damage=[97,41,13,5] cost=[60,26,9,4]", None),
    ("cooldowns", "health=50 damage=[5,6,7] period=[5,6,7]", None),
    ("fireballs", "", None),
    ("hydra", "", None),
    ("lasthit", "", None),
    ("modcrab", "", None),
    ("rotation", "health=1e9", None),
    ("dragon", "Hd=100 Ad=1 Hk=1000 Ak=30 B=2 D=1", None),
    ("dragon", "Hd=1e9 Ad=1 Hk=1e9 Ak=499999999 B=0 D=0", None),
    ("dragon", "", Some("maximize turns")),
    ("mushmom", "A=9 B=5 X=1e8 Y=1", None),
    ("silksong", "H=1e18 A=1 B=1e18 S=1e18", None),
    ("potions", "", None),
    ("critical", "", None),
    ("knockout", "", None),
    ("vampires", "", None),
    ("risk", "", None),
];

#[test]
fn proofs_take_no_more_work_than_is_pinned() {
    let options = Options::default().threads(1).time_limit(None);
    let mut pinned = String::new();
    for &(name, parameters, goal) in FIGHTS {
        // As a text, a contest fight goes to the general engines.
        let fight = Fight::parse(name, Fight::bundled(name).unwrap().source()).unwrap();
        let settings = parameters.split_whitespace().map(|setting| setting.split_once('=').unwrap());
        let setup = settings.fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value));
        let setup = goal.iter().fold(setup, |setup, goal| setup.goal(goal));
        let answer = fight.solve(&setup, &options).unwrap();
        let title = format!("{name} {parameters} {}", goal.unwrap_or_default());
        writeln!(pinned, "{} ({})\n  {answer}", title.trim_end(), answer.engine.name()).unwrap();
        for sentence in answer.explanation.iter().filter(|it| it.contains(|letter: char| letter.is_ascii_digit())) {
            writeln!(pinned, "  {sentence}").unwrap();
        }
    }
    insta::assert_snapshot!(pinned);
}

#[test]
fn a_health_that_stops_at_0_gets_no_lanes_below_it() {
    let rules = "var hp = [20, 20, 20]; var boss = 40
        action hit { boss -= 1d6 }; action rest { }
        after { let target = 1d3; hp[target] = max(0, hp[target] - 1d8) }
        win boss <= 0; lose sum(hp) <= 0; maximize chance";
    let answer = Fight::parse("party", rules).unwrap().solve(&Setup::default(), &Options::default().brief(true));
    let explanation = answer.unwrap().explanation.join(" ");
    assert!(explanation.contains("all values of boss"), "{explanation}");
}
