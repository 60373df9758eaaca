mod fights;
mod plain;

use std::ops::ControlFlow;

use super::*;
use crate::base::budget::Stop;
use crate::model::lower::rules_of;
use crate::model::setup::Setup;
use plain::Twin;

const POTIONS: &str = include_str!("../../../../../fights/potions.fight");
const WITH_POLICY: Request = Request { is_exact: false, wants_policy: true };

struct Solved {
    lower: f64,
    upper: f64,
    policy: Arc<dyn Policy>,
    log: Vec<Argument>,
}

impl Solved {
    fn with(rules: &Rules, instructions: Instructions, budget: &Budget) -> Result<Solved, Refusal> {
        let mut log = Vec::new();
        let Verdict::Solved { lower, upper, policy } = solve_with(rules, WITH_POLICY, instructions, budget, &mut log)?
        else {
            panic!("a sweep solves or refuses")
        };
        let [lower, upper] = [lower, upper].map(|bound| bound.to_f64().value());
        assert!(lower <= upper && upper - lower <= 5e-10 * lower, "{lower} to {upper}");
        Ok(Solved { lower, upper, policy: policy.unwrap(), log })
    }

    fn of(rules: &Rules) -> Result<Solved, Refusal> {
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

fn objection(text: &str, setup: &Setup, budget: &Budget) -> String {
    solve(&rules_of(text, setup).unwrap(), WITH_POLICY, budget, &mut Vec::new()).err().expect("it is declined")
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
        let twin = Twin::of(&rules);
        for value in [twin.value(None), twin.value(Some(&*solved.policy))] {
            assert!(solved.allows(value, 0.0), "seed {seed}: {value} is not near {}\n{text}", solved.lower);
        }
        let plain = Solved::with(&rules, Instructions::PLAIN, &Budget::ample()).unwrap();
        assert_eq!(plain.fingerprint(), solved.fingerprint(), "seed {seed}");

        let course = solved.policy.course(&rules, u64::MAX, &Budget::ample()).unwrap();
        let wins: f64 = course.wins.iter().sum();
        let turns: f64 = course.wins.iter().enumerate().map(|(turns, chance)| turns as f64 * chance).sum();
        assert!((wins + course.losses.iter().sum::<f64>() - 1.0).abs() < 1e-11, "seed {seed}");
        assert!(!rules.goal.is_chance || solved.allows(wins, 1e-11), "seed {seed}");
        assert!(!rules.goal_is_turns() || solved.allows(turns, 1e-9), "seed {seed}");
    }
    assert!(accepted * 10 >= COUNT * 9, "{accepted}");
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
    assert!(count > 1000 && count == policy.size(), "{count}");
    assert!(policy.course(&rules, 100, &Budget::ample()).is_none());
}

#[test]
fn a_rising_lane_and_many_dice_are_swept() {
    let text = "var dealt = 0\naction hit { for i in 1..10 { dealt += 1d6 } }\nwin dealt >= 60\nmaximize chance within 1 turns";
    assert!(Solved::of(&rules_of(text, &Setup::default()).unwrap()).unwrap().allows(6f64.powi(-10), 0.0));
}

#[test]
fn what_is_not_sure_is_declined() {
    let duel = |rest: &str| format!("var hp = 30\nvar cost = 0\nwin hp <= 0\n{rest}");
    for (text, setup, reason) in [
        (POTIONS.into(), potions(20, 30, 1).goal("minimize turns"), "sure to win"),
        (POTIONS.into(), potions(20, 300, 0).goal("maximize chance within 3 turns"), "zero"),
        (POTIONS.into(), potions(20, 30, 1).goal("maximize hp"), "the goal is not"),
        (duel("action a { cost += turns; hp -= 1d4 }\nminimize cost"), Setup::default(), "depend on the turns"),
        (duel("action a { cost -= 1; hp -= 1d4 }\nminimize cost"), Setup::default(), "add up"),
        (duel("action a { hp -= 1d4 }\naction wait { }\nminimize turns"), Setup::default(), "stand still"),
        (duel("action a when hp > 2 { hp -= 1d4 }\nminimize turns"), Setup::default(), "usable action"),
        (duel("action a { hp = min(30, hp + 1d4 - 3) }\nminimize turns"), Setup::default(), "both ways"),
        (duel("action a { hp += 1d4 - 3 }\nminimize turns"), Setup::default(), "unbounded"),
        (duel("action a { hp -= 6 // (1d3 - 1) }\nminimize turns"), Setup::default(), "go wrong"),
        (duel("action a { hp = hp // 2 - 1d2 }\nminimize turns"), Setup::default(), "comparisons"),
    ] {
        let objection = objection(&text, &setup, &Budget::ample());
        assert!(objection.contains(reason), "{objection}\n{text}");
    }
}

#[test]
fn a_strategy_that_reads_the_whole_row_needs_no_kernel_for_each() {
    let text = format!("{POTIONS}strategy picky {{ potion when hp <= 14; smash when boss_hp > 50; strike }}");
    let rules = rules_of(&text, &potions(100, 300, 9).strategy("picky")).unwrap();
    let small = Budget { memory_limit: 12 << 20, ..Budget::ample() };
    assert!(Solved::with(&rules, Instructions::best(), &small).is_ok());
}

#[test]
fn limits_are_kept() {
    let small = Budget { memory_limit: 1 << 20, ..Budget::ample() };
    assert!(objection(POTIONS, &potions(2000, 3300, 20), &small).contains("memory limit"));
    let (rules, budget) = (rules_of(POTIONS, &potions(20, 30, 1)).unwrap(), Budget::ample());
    budget.cancel.cancel();
    let Ok(Verdict::Stopped { stop, lower, upper }) = solve(&rules, WITH_POLICY, &budget, &mut Vec::new()) else {
        panic!("it is not stopped")
    };
    assert_eq!((stop, lower, upper), (Stop::Cancelled, Some(RBig::ZERO), Some(RBig::ONE)));
}
