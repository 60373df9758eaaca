//! Advice against solves of the whole fight, along random plays.

use super::{any_fight, options, quick};
use crate::testing::fights::Dice;
use crate::testing::trial::{for_fights_from, require};
use crate::{Fight, Finish, Options, Plan, Setup, Status};

/// Without chance the best move is worth what the move before it was, and each move's plan replays to its value.
#[test]
fn values_follow_from_one_choice_to_the_next() {
    let tally = for_fights_from(any_fight, 150, |sample, rules, tally| {
        let (fight, setup, dice) = (Fight::parse("f", &sample.text).unwrap(), Setup::default(), Dice::new(sample.seed));
        let Some(mut expected) = quick(&fight, &setup) else { return Ok(()) };
        let (options, mut played) = (options().time_limit(Some(std::time::Duration::from_millis(200))), String::new());
        for depth in 0..if rules.has_chance { 1 } else { 3 } {
            let plan = fight.read_plan("plan", played.as_bytes(), &setup).unwrap();
            let Ok(advice) = fight.advise(&setup, &plan, &options) else { break };
            if advice.moves.is_empty() || advice.moves.iter().any(|it| it.worth.status == Status::Stopped) {
                break;
            }
            let best = &advice.moves[0];
            require!(best.worth == expected, "best: after `{played}` it is {}, not {expected}", best.worth);
            for (it, plan) in advice.moves.iter().filter_map(|it| Some((it, it.plan.as_ref()?))) {
                let whole = fight.read_plan("plan", format!("{played}\n{plan}").as_bytes(), &setup).unwrap();
                let replay = fight.replay(&whole, &setup, &options).unwrap();
                require!(
                    replay.ending == Finish::Won && replay.value == it.worth.value,
                    "plan: `{whole}` gives {replay}"
                );
                require!(plan.actions().next() == Some(&it.action), "start: `{plan}` is for {}", it.action);
            }
            tally.note("chance", rules.has_chance);
            tally.note("deep", depth == 2);
            let next = dice.pick(&advice.moves);
            (played, expected) = (format!("{played} {}", next.action), next.worth);
        }
        Ok(())
    });
    tally.assert_percent("chance", 10);
    tally.assert_percent("deep", 15);
}

fn told(fight: &Fight, setup: &Setup, after: &str, seed: u64) -> String {
    let plan = fight.read_plan("plan", after.as_bytes(), setup).unwrap();
    let advice = fight.advise(setup, &plan, &options().seed(seed)).unwrap();
    let line =
        |it: &crate::Move| format!("{} {} {:?}", it.action, it.worth, it.gives_up.as_ref().map(ToString::to_string));
    advice.moves.iter().map(line).collect::<Vec<_>>().join(", ").replace("Some(\"", "-").replace("\")", "")
}

#[test]
fn a_forced_action_is_followed_by_the_best_play_or_the_strategy() {
    let rules = "
        var foe = 2
        var bled = 0
        before { bled += 1 }
        action jab { foe -= 1 }
        action swing { if chance(0.25) { foe -= 2 } }
        win foe <= 0
        lose bled > 2
        maximize chance
        strategy wild { swing }
    ";
    let (fight, setup) = (Fight::parse("f", rules).unwrap(), Setup::default());
    assert_eq!(told(&fight, &setup, "", 0), "jab 1 -0, swing 7/16 -9/16");
    assert_eq!(told(&fight, &setup, "jab", 0), "jab 1 -0, swing 1/4 -3/4");
    assert_eq!(told(&fight, &setup.strategy("wild"), "", 0), "swing 7/16 -0, jab 1/4 -3/16");
}

#[test]
fn dense_sweeps_resume_too() {
    let (fight, setup) = (Fight::bundled("potions").unwrap(), Setup::default().parameter("H", 40).parameter("K", 60));
    let plan = fight.read_plan("plan", "strike smash".as_bytes(), &setup).unwrap();
    let [rounded, exact] =
        [false, true].map(|it| fight.advise(&setup, &plan, &options().exact(it).seed(3)).unwrap().moves);
    for (rounded, exact) in rounded.iter().zip(&exact) {
        assert!(rounded.worth.lower <= exact.worth.value && exact.worth.value <= rounded.worth.upper);
    }
    assert_eq!(exact.len(), 3);
    assert!(fight.advise(&setup, &plan, &options()).unwrap_err().to_string().contains("needs a seed"));
}

#[test]
fn a_huge_fight_is_advised_far_into_its_plan() {
    let setup = Setup::default().parameter("Hd", "1e9").parameter("Hk", "1e9").parameter("Ak", 1).parameter("Ad", 1);
    let fight = Fight::bundled("dragon").unwrap();
    assert!(
        told(&fight, &setup, "attack*900000000", 0)
            .starts_with("attack 1000000000 -0, cure 1000000001 -1, buff 1000000002 -2")
    );
    assert_eq!(fight.advise(&setup, &Plan::default(), &options()).unwrap().moves.len(), 4);
}

#[test]
fn nothing_is_solved_once_the_time_is_up() {
    let options = Options::default().time_limit(Some(std::time::Duration::ZERO));
    let advice = Fight::bundled("knight").unwrap().advise(&Setup::default(), &Plan::default(), &options);
    let Ok(advice) = advice else { panic!("{advice:?}") };
    assert!(advice.log.is_empty() && advice.moves.iter().all(|it| it.worth.status == Status::Stopped));
}
