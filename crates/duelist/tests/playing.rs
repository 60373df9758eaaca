//! What a program needs to let someone play a fight by hand.

use duelist::{Error, Event, Fight, Options, Replay, Setup};

fn after(fight: &Fight, plan: &str, listener: impl FnMut(Event)) -> Result<Replay, Error> {
    let setup = Setup::default();
    fight.trace(&fight.read_plan("plan", plan.as_bytes(), &setup)?, &setup, &Options::default().seed(1), listener)
}

#[test]
fn a_trace_tells_the_draws_and_a_replay_the_counters() -> Result<(), Error> {
    let rules = "var foe = 30\naction wait { }\naction smash charges 2 cooldown 2 { if chance(1) { foe -= 2d6 } }\n\
                 win foe <= 0\nminimize turns";
    let mut draws = Vec::new();
    let replay = after(&Fight::parse("", rules)?, "smash wait", |event| {
        if let Event::Draw { text, result, .. } = event {
            draws.push(format!("{text} = {result}"));
        }
    })?;
    let dealt = 30 - replay.state[0].1.to_string().parse::<i32>().unwrap();
    assert_eq!(draws, ["chance(1) = true".into(), format!("2d6 = {dealt}")]);
    assert_eq!(replay.counters, [("charges of smash".into(), 1.into()), ("cooldown of smash".into(), 1.into())]);
    Ok(())
}

#[test]
fn the_policy_of_a_game_punishes_a_mistake() -> Result<(), Error> {
    // Who leaves the other a multiple of 4 wins.
    let game = "var stones = 13\nvar is_mine = false\nvar coin = false\nafter { coin = chance(0.5) }\n\
                action take[n in 1..3] when n <= stones { is_mine = true; stones -= n }\n\
                enemy action grab[n in 1..3] when n <= stones { is_mine = false; stones -= n }\n\
                win stones == 0 and is_mine\nlose stones == 0 and not is_mine\nmaximize chance";
    let fight = Fight::parse("", game)?;
    for is_exact in [false, true] {
        let policy = fight.game_policy(&Setup::default(), &Options::default().exact(is_exact))?.unwrap();
        for (plan, best) in [("", "take[1]"), ("take[2]", "grab[3]"), ("take[3] grab[2] take[2]", "grab[2]")] {
            let picks = policy.picks_at(&after(&fight, plan, |_| {})?);
            let picks: Vec<_> = picks.iter().map(|it| (it.action, it.is_enemy)).collect();
            assert_eq!(picks, [(best, !plan.is_empty())], "{is_exact}: {plan}");
        }
    }
    assert!(fight.game_policy(&Setup::default().goal("minimize turns"), &Options::default())?.is_none());
    assert!(Fight::bundled("potions")?.game_policy(&Setup::default(), &Options::default())?.is_none());
    Ok(())
}
