mod fights;
mod plain;

use std::ops::ControlFlow;

use std::sync::Arc;
use std::time::Duration;

use dashu_ratio::RBig;

use super::search::solve_with;
use super::solve;
use super::values::Instructions;
use crate::Precision;
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::{Policy, Request, Verdict, apart};
use crate::engines::reasons::{Argument, NotDense};
use crate::model::Rules;
use crate::model::lower::rules_of;
use crate::model::setup::Setup;
use crate::testing::fights::{Flavour, Sample};
use crate::testing::trial::{for_fights_from, require};
use plain::Twin;

const POTIONS: &str = include_str!("../../../../../fights/potions.fight");
const WITH_POLICY: Request =
    Request { is_exact: false, precision: Precision::DEFAULT, wants_policy: true, declines_endless: false };

struct Solved {
    lower: f64,
    upper: f64,
    policy: Arc<dyn Policy>,
    log: Vec<Argument>,
}

impl Solved {
    fn with(rules: &Rules, instructions: Instructions, budget: &Budget) -> Result<Solved, String> {
        let mut log = Vec::new();
        let (lower, upper, policy) = match solve_with(rules, WITH_POLICY, instructions, budget, &mut log) {
            Ok(Verdict::Solved { lower, upper, policy }) => (lower, upper, policy),
            Ok(Verdict::Stopped { stop, .. }) => return Err(format!("{stop:?}")),
            Ok(_) => return Err("unwinnable".into()),
            Err(reason) => return Err(format!("{reason:?}")),
        };
        let [lower, upper] = [lower, upper].map(|bound| bound.to_f64().value());
        assert!(lower <= upper && upper - lower <= 5e-10 * lower, "{lower} to {upper}");
        Ok(Solved { lower, upper, policy: policy.unwrap(), log })
    }

    fn of(rules: &Rules) -> Result<Solved, String> {
        Solved::with(rules, Instructions::best(), &Budget::ample())
    }

    fn allows(&self, value: f64, slack: f64) -> bool {
        (self.lower - slack..=self.upper + slack).contains(&value)
    }

    fn fingerprint(&self) -> (u64, u64, u64) {
        let mut hash = 0u64;
        self.policy.each(&mut |_, action| {
            hash = hash.wrapping_mul(1_000_003).wrapping_add(action as u64 + 1);
            ControlFlow::Continue(())
        });
        (self.lower.to_bits(), self.upper.to_bits(), hash)
    }
}

fn potions(health: i32, boss: i32, potions: i32) -> Setup {
    Setup::default().parameter("H", health).parameter("K", boss).parameter("P", potions)
}

fn fight(text: &str) -> Rules {
    rules_of(text, &Setup::default()).unwrap_or_else(|error| {
        panic!(
            "{error}
{text}"
        )
    })
}

#[test]
fn potions_has_its_known_values() {
    for (setup, value, slack) in [
        (potions(100, 150, 2), 0.963_679_160_911, 1e-12),
        (potions(200, 330, 3), 0.892_425_150_818, 1e-12),
        (potions(300, 500, 5), 0.945_361_580_868, 1e-12),
        (potions(20, 30, 1), 397564066916308142415763.0 / 574650684286387698313107.0, 0.0),
        (potions(20, 30, 1).strategy("masher"), 1346683661829.0 / 3391115364245.0, 0.0),
        (potions(20, 30, 1).strategy("cautious"), 55845786272607.0 / 118689037748575.0, 0.0),
        (potions(20, 30, 1).goal("maximize chance within 3 turns"), 847423.0 / 1518750.0, 0.0),
    ] {
        let solved = Solved::of(&rules_of(POTIONS, &setup).unwrap()).unwrap();
        assert!(solved.allows(value, slack), "{setup:?}: {} to {}", solved.lower, solved.upper);
    }
}

#[test]
fn random_fights_agree_with_the_twin() {
    const COUNT: u64 = 40;
    let mut accepted = 0;
    for seed in 0..COUNT {
        let (text, setup) = fights::regular(seed);
        let rules = rules_of(&text, &setup).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let solved = match Solved::of(&rules) {
            Ok(solved) => solved,
            Err(refusal) => {
                println!("seed {seed}: {refusal:?}");
                continue;
            }
        };
        accepted += 1;
        for value in [None, Some(&*solved.policy)].map(|policy| Twin::of(&rules, policy).value()) {
            assert!(solved.allows(value, 0.0), "seed {seed}: {value} is not near {}\n{text}", solved.lower);
        }
        for instructions in Instructions::all().filter(|&it| it != Instructions::best()) {
            let other = Solved::with(&rules, instructions, &Budget::ample()).unwrap();
            assert_eq!(other.fingerprint(), solved.fingerprint(), "seed {seed}");
        }

        let course = solved.policy.course(u64::MAX, &Budget::ample()).unwrap();
        let wins: f64 = course.wins.iter().sum();
        let turns: f64 = course.wins.iter().enumerate().map(|(turns, chance)| turns as f64 * chance).sum();
        assert!((wins + course.losses.iter().sum::<f64>() - 1.0).abs() < 1e-11, "seed {seed}");
        assert!(!rules.goal.is_chance || solved.allows(wins, 1e-11), "seed {seed}");
        assert!(!rules.goal_is_turns() || solved.allows(turns, 1e-9), "seed {seed}");
    }
    assert!(accepted * 10 >= COUNT * 8, "{accepted}");
}

#[test]
fn threads_change_nothing() {
    let rules = rules_of(POTIONS, &potions(400, 660, 5)).unwrap();
    let shared = Solved::with(&rules, Instructions::best(), &Budget { threads: 3, ..Budget::ample() }).unwrap();
    assert!(matches!(shared.log[..], [Argument::Swept { threads: 3, .. }]), "{:?}", shared.log);
    assert_eq!(shared.fingerprint(), Solved::of(&rules).unwrap().fingerprint());
}

#[test]
fn a_policy_lists_what_it_chooses() {
    let text = POTIONS.replace("chance(0.8)", "chance(if turns % 3 == 0 then 0.5 else 0.8)");
    let rules = rules_of(&text, &potions(30, 40, 1)).unwrap();
    let (policy, mut count) = (Solved::of(&rules).unwrap().policy, 0);
    assert_eq!(policy.columns(), [(0, Some(3)), (1, None), (2, None), (3, None)]);
    policy.each(&mut |cells, action| {
        assert_eq!(policy.action(&[cells[0] + 6, cells[1], cells[2], cells[3]]), Some(action));
        count += 1;
        ControlFlow::Continue(())
    });
    assert!(count > 300 && count == policy.size(), "{count}");
    assert!(policy.course(100, &Budget::ample()).is_none());
}

#[test]
fn a_rising_lane_and_many_dice_are_swept() {
    let text = "var dealt = 0\naction hit { for i in 1..10 { dealt += 1d6 } }\nwin dealt >= 60\nmaximize chance within 1 turns";
    assert!(Solved::of(&rules_of(text, &Setup::default()).unwrap()).unwrap().allows(6f64.powi(-10), 0.0));
}

#[test]
fn fights_with_loops_agree_with_the_table_and_their_policies_with_the_twin() {
    let tally = for_fights_from(
        |seed| Sample { seed, flavour: Flavour::Duel, text: fights::looping(seed), strategy: None },
        40,
        |_, rules, tally| {
            let quick = || Budget::ample().at_most(Duration::from_secs(2));
            let swept = Solved::with(rules, Instructions::best(), &quick());
            tally.note("swept", swept.is_ok());
            let Ok(swept) = swept else { return Ok(()) };
            for instructions in Instructions::all() {
                let other = Solved::with(rules, instructions, &Budget { threads: 2, ..Budget::ample() })?;
                require!(other.fingerprint() == swept.fingerprint(), "the instructions or the threads matter");
            }
            let rough = Request { precision: Precision::new(1e-4).unwrap(), ..Request::default() };
            if let Verdict::Solved { lower, upper, .. } = apart::table(rules, rough, &quick()) {
                let [lower, upper] = [lower, upper].map(|bound| bound.to_f64().value());
                require!(
                    swept.lower <= upper && lower <= swept.upper,
                    "{}, but the table has {lower} to {upper}",
                    swept.lower
                );
                tally.note("compared", true);
            }
            // The twin only sweeps, so it is slow where most attempts fail.
            if swept.upper < 200.0 {
                let reached = Twin::of(rules, Some(&*swept.policy)).value();
                require!(swept.allows(reached, reached * 1e-12), "the policy reaches {reached}, not {}", swept.lower);
                tally.note("played", true);
            }
            Ok(())
        },
    );
    ["swept", "compared", "played"].into_iter().for_each(|feature| tally.assert_percent(feature, 50));
}

#[test]
fn a_rare_success_after_many_restarts_is_solved() {
    // Each attempt takes 12 turns, and wins with a chance of 2^-12.
    let text = "var left = 12; var heads = 0; action toss { heads += 1d2 - 1; left -= 1 }
        after { if left == 0 { left = 12; heads = 0 } }; action idle { }; win heads == 12; minimize turns";
    let request = Request { precision: Precision::new(1e-7).unwrap(), ..WITH_POLICY };
    let Ok(Verdict::Solved { lower, upper, .. }) = solve(&fight(text), request, &Budget::ample(), &mut Vec::new())
    else {
        panic!("it is not solved")
    };
    assert!((lower..=upper).contains(&RBig::from(12 * 4096)));
}

#[test]
fn loops_that_play_need_never_leave_are_bounded() {
    let duel = |rest: &str| {
        fight(&format!("var foe = 40; var mood = 1; action shuffle {{ mood = 1d3 }}; win foe <= 0; {rest}"))
    };
    let gamble = duel(
        "var hp = 1; action hit { if chance(mood / 7) { foe -= 20 } else { hp = 0 } }; lose hp == 0; maximize chance",
    );
    assert!(Solved::of(&gamble).unwrap().allows(9.0 / 49.0, 1e-16));
    // A rash blow may leave a fight that never ends.
    let trap =
        "var is_armed = true; action rash when is_armed { if chance(0.9) { foe -= 40 } else { is_armed = false } }";
    let careful =
        duel(&format!("{trap}; action hit when is_armed {{ if chance(0.3) {{ foe -= 20 }} }}; minimize turns"));
    assert!(Solved::of(&careful).unwrap().allows(2.0 / 0.3, 1e-14));
    assert_eq!(Solved::of(&duel(&format!("{trap}; minimize turns"))).err().unwrap(), "unwinnable");
}

#[test]
fn a_variable_with_no_end_is_bounded_from_both_sides() {
    let text = "var foe = 1; var rage = 0; var lost = 0; action hit { if chance(0.3) { foe = 0 } }
        after { rage += 1d2; lost += rage }; action finish when rage >= 5000 { foe = 0 }; win foe == 0; minimize lost";
    let walk = "var hp = 5; action bet { hp += if chance(0.3) then 1 else -1; if chance(0.1) { hp = -9 } }; win hp == 0; lose hp < 0; maximize chance";
    // The chance x to fall by one has x = 0.7 + 0.27 x^2 for the last point, and x = 0.63 + 0.27 x^2 for the others.
    let other = (1.0 - (1.0 - 4.0 * 0.27 * 0.63f64).sqrt()) / 0.54;
    let solved = Solved::of(&fight(walk)).unwrap();
    assert!(solved.allows(other.powi(4) * 0.7 / (1.0 - 0.27 * other), 1e-15));
    assert!(matches!(solved.log[..], [Argument::Swept { explored, met, .. }] if explored < met));
    assert!(Solved::of(&fight(text)).unwrap().allows(1.5 * 0.7 / 0.09, 1e-13));
}

#[test]
fn pools_are_taken_face_by_face() {
    let text = "var r = fill(6, 0); var b = fill(6, 0); var lead = 0
        action clash {
          for i in 1..7 { r[1d6] += 1 }; for i in 1..7 { b[1d6] += 1 }
          for k in 1..6 { if lead == 0 { lead = r[k] - b[k] } }
        }
        after { r = fill(6, 0); b = fill(6, 0) }
        win lead > 0 and turns == 2; maximize chance within 2 turns";
    let solved = Solved::of(&fight(text)).unwrap();
    assert!(matches!(solved.log[..], [Argument::Swept { met: ..20_000, .. }]), "{:?}", solved.log);
    assert!((0.49..0.5).contains(&solved.lower), "{}", solved.lower);
}

#[test]
fn what_floating_point_cannot_settle_is_declined() {
    for (rest, reason) in [
        ("action a { cost += pick([-1, 2]); hp -= 1d4 }; minimize cost", NotDense::MixedRewards),
        ("action a { hp -= 6 // (1d3 - 1) }; minimize turns", NotDense::Fault),
        ("action a { hp -= 1d4 }; action b { cost += 1 }; maximize cost", NotDense::Unsettled),
        ("action a { hp -= 1d4 }; maximize chance within 3 turns", NotDense::Borderline),
        ("action a { hp -= 1d4 }; maximize chance", NotDense::Borderline),
    ] {
        let rules = fight(&format!("var hp = 30; var cost = 0; win hp <= 0; {rest}"));
        assert_eq!(solve(&rules, WITH_POLICY, &Budget::ample(), &mut Vec::new()).err(), Some(reason), "{rest}");
    }
}

#[test]
fn a_fault_on_lanes_that_no_play_reaches_is_none() {
    let text = "var foe = 30; action a { foe -= pick([2, 3]) }; after { if foe == 29 { foe = 1 // (foe - 29) } }
        win foe <= 0; maximize chance within 12 turns";
    // At least six of twelve blows must deal 3.
    assert!(Solved::of(&fight(text)).unwrap().allows(2510.0 / 4096.0, 0.0));
}

#[test]
fn limits_are_kept() {
    let stopped = |rules: &Rules, budget: &Budget| match solve(rules, WITH_POLICY, budget, &mut Vec::new()) {
        Ok(Verdict::Stopped { stop, lower: Some(lower), upper: Some(upper) }) => (stop, lower, upper),
        _ => panic!("it is not stopped"),
    };
    let small = Budget { memory_limit: 1 << 20, ..Budget::ample() };
    assert_eq!(stopped(&rules_of(POTIONS, &potions(2000, 3300, 20)).unwrap(), &small).0, Stop::Memory);
    let (rules, budget) = (rules_of(POTIONS, &potions(20, 30, 1)).unwrap(), Budget::ample());
    budget.cancel.cancel();
    assert_eq!(stopped(&rules, &budget), (Stop::Cancelled, RBig::ZERO, RBig::ONE));
}

#[test]
fn a_constant_in_the_goal_is_in_the_bounds_before_any_ending_is_met() {
    let text = "var way = 0; var cost = 0; action walk { way += 1d2; cost += 1 }; win way >= 1e9; minimize cost - 1e9";
    let small = Budget { memory_limit: 2 << 20, ..Budget::ample() };
    let Ok(Verdict::Stopped { lower: Some(lower), .. }) = solve(&fight(text), WITH_POLICY, &small, &mut Vec::new())
    else {
        panic!("it has no lower bound")
    };
    assert!((RBig::from(-1_000_000_000)..RBig::from(-300_000_000)).contains(&lower), "{lower}");
}

#[test]
fn a_stall_does_not_hold_up_a_value_that_a_jump_overshot() {
    let text = "var hp = 4; var boss = 33
        action hit { if chance(1 / 4) { hp -= 1 }; boss -= 2d6 }
        action heal { if chance(0.5) { hp = min(4, hp + 1) } else if chance(0.3) { hp -= 1 } }
        free action trap when boss < 16 { if chance(0.5) { boss -= 20 } else { boss = 38 } }
        after { if boss > 33 { boss = 63 } }; win boss <= 0; lose hp <= 0; maximize chance";
    let solved = |more: &str| Solved::of(&fight(&format!("{text}; {more}"))).unwrap();
    assert!(solved("action wait { }").allows(solved("").lower, 1e-9));
}
