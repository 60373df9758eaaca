//! Names, the order of declarations and the spelling of a rule do not change what is proved.

use super::leap::forced;
use crate::engines::outcome::Outcome;
use crate::model::lower::rules_of;
use crate::testing::fights::{Dice, duel, sample};
use crate::testing::respell::{RESPELLINGS, without_comments};
use crate::testing::trial::{for_fights_from, require};
use crate::{Engine, Fight, Options, Setup, Status};

const HUGE: [(&str, &str); 11] = [
    ("dragon", "Hd=1e9 Ad=1 Hk=1e9 Ak=4e8 B=1 D=1e6"),
    ("dragon", "Hd=1e9 Ad=1 Hk=1e9 Ak=499999999 B=0 D=0"),
    ("mushmom", "A=10 B=4 X=1e18 Y=3"),
    ("silksong", "H=679891637638612255 A=259695496911122585 B=420196140727489673 S=1e18"),
    ("modcrab", "health=10 damage=3 potion=101 boss_health=1e18 boss_damage=100"),
    ("rotation", "health=1e18"),
    ("hydra", "start=1e18 cut=[6,80,1] regrown=[3,79,4]"),
    ("spellbook", "health=1e18 damage=[97,41,13,5] cost=[60,26,9,4]"),
    ("builders", "health=1e18 cost=[3,-4,1] damage=[20,2,5]"),
    ("katana", "health=1e15 swung=[1,2,1] thrown=[1,1000,99999]"),
    ("cooldowns", "health=1e15 damage=[3,7] period=[4,9]"),
];

#[test]
fn a_huge_fight_is_proved_in_any_words() {
    for (seed, (name, parameters)) in (0..).zip(HUGE) {
        let values = parameters.split(' ').filter_map(|pair| pair.split_once('='));
        let setup = values.fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value));
        let proved = |text: &str| {
            let answer = Fight::parse(name, text).unwrap().solve(&setup, &Options::default()).unwrap();
            (answer.status, answer.engine, answer.value)
        };
        let (dice, mut text) = (Dice::new(seed), without_comments(Fight::bundled(name).unwrap().source()));
        let first = proved(&text);
        assert_eq!((first.0, first.1), (Status::Solved, Engine::Leap), "{name}");
        for (how, respell) in RESPELLINGS {
            let before = std::mem::take(&mut text);
            text = respell(&dice, &before);
            if text != before {
                assert_eq!(proved(&text), first, "{name}, {how}:\n{text}");
            }
        }
    }
}

#[test]
fn a_random_fight_is_proved_in_any_words() {
    let draw = |seed| if seed % 3 == 0 { duel(seed / 3, 25) } else { sample(seed) };
    let tally = for_fights_from(draw, 100, |sample, _, tally| {
        // A stop proves nothing, and where it comes depends on the clock.
        let proved = |text: &str| {
            let rules = rules_of(text, &Setup::default()).map_err(|error| format!("refused: {error}"))?;
            Ok::<_, String>(match forced(&rules, 100_000) {
                Some(Outcome::Stopped(..)) => None,
                Some(Outcome::Solved(play)) => Some(play.value.to_string()),
                Some(Outcome::Unwinnable(_)) => Some("unwinnable".into()),
                Some(Outcome::Unbounded(_)) => Some("unbounded".into()),
                Some(Outcome::Faulty(..) | Outcome::Expected { .. }) | None => Some("nothing".into()),
            })
        };
        let (dice, text) = (Dice::new(sample.seed), without_comments(&sample.text));
        let Some(first) = proved(&text)? else { return Ok(()) };
        for (how, respell) in RESPELLINGS {
            let other = respell(&dice, &text);
            tally.note(how, other != text && first != "nothing");
            let Some(second) = (if other == text { None } else { proved(&other)? }) else { continue };
            require!(first == second, "{how}: {first} is proved, but {second} of\n{other}");
        }
        Ok(())
    });
    RESPELLINGS.iter().for_each(|(how, _)| tally.assert_percent(how, 10));
}
