//! Fights that pass the width of a stored number.

use duelist::{Engine, Fight, Options, Setup};

#[test]
fn a_timer_that_outgrows_every_integer_is_not_exact_among_many_timers() {
    let rules = "timer t = fill(32, 0); var boss = 1e9
        action a { t[1] += 1e18 * 1e11; boss -= 1 }; win boss <= 0; minimize t[1]";
    let (fight, setup) = (Fight::parse("timers", rules).unwrap(), Setup::default());
    let plan = fight.read_plan("plan", "a*1e9".as_bytes(), &setup).unwrap();
    assert!(fight.replay(&plan, &setup, &Options::default()).is_err());
}

#[test]
fn a_policy_tells_apart_more_than_65_535_actions() {
    let rules = "var boss = 1; var gold = 0; action hit[i in 1..66000] { gold += i; boss -= 1 }
        win boss <= 0; maximize gold; report taken = gold";
    let options = Options::default().engine(Engine::Chance).exact(true);
    let answer = Fight::parse("wide", rules).unwrap().solve(&Setup::default(), &options).unwrap();
    assert_eq!(answer.outlook.unwrap().reports[0].mean, Some(66000.0));
}
