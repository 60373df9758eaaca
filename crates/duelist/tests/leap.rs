//! Fights and plans far too long to play out, through the public interface.

use duelist::{Answer, Engine, Fight, Finish, Number, Options, Replay, Setup, Status};
use fastrand::Rng;

const QUINTILLION: i128 = 10i128.pow(18);

fn fight(text: &str) -> Fight {
    Fight::parse("test.fight", text).unwrap()
}

/// A bundled fight's rules, which the classic engine does not take.
fn copy(name: &str) -> Fight {
    fight(Fight::bundled(name).unwrap().source())
}

fn setup(names: &str, values: &[u64]) -> Setup {
    names.split(' ').zip(values).fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value))
}

fn solved_by(engine: Engine, fight: &Fight, setup: &Setup) -> Answer {
    fight.solve(setup, &Options::default().engine(engine)).unwrap_or_else(|error| panic!("{setup:?}: {error}"))
}

fn replay(fight: &Fight, plan: &str, setup: &Setup) -> Replay {
    let plan = fight.read_plan("test.plan", plan.as_bytes(), setup).unwrap();
    fight.replay(&plan, setup, &Options::default()).unwrap()
}

fn end(replay: &Replay) -> (Finish, i128) {
    (replay.ending, replay.turns.to_i128().unwrap())
}

fn reading(replay: &Replay, variable: &str) -> String {
    replay.state.iter().find(|(name, _)| name == variable).unwrap().1.to_string()
}

/// From 1 to 10^digits, with each length as likely as another.
fn log_uniform(rng: &mut Rng, digits: u32) -> u64 {
    let greatest = 10u64.pow(rng.u32(1..=digits));
    rng.u64(greatest / 10..=greatest)
}

/// Within two of a small fraction of the whole, where one more or less changes the play.
fn near_tie(rng: &mut Rng, whole: u64) -> u64 {
    (whole / rng.u64(1..=5) + rng.u64(0..=4)).saturating_sub(2).clamp(1, whole)
}

/// `DUELIST_FIGHTS` tries more. `draw` is told whether to draw a near tie.
fn agrees_with_classic(name: &str, parameters: &str, quick_count: u64, draw: impl Fn(&mut Rng, bool) -> Vec<u64>) {
    let (classic, copy) = (Fight::bundled(name).unwrap(), copy(name));
    for seed in 0..std::env::var("DUELIST_FIGHTS").map_or(quick_count, |count| count.parse().unwrap()) {
        let values = draw(&mut Rng::with_seed(seed), seed % 2 == 1);
        let setup = setup(parameters, &values);
        let (right, leapt) = (solved_by(Engine::Classic, &classic, &setup), solved_by(Engine::Leap, &copy, &setup));
        assert_eq!((leapt.status, leapt.value), (right.status, right.value), "{name} {values:?}");
    }
}

#[test]
fn leap_agrees_with_the_classic_dragon() {
    agrees_with_classic("dragon", "Hd Ad Hk Ak B D", 24, |rng, is_tie| {
        let mut values: Vec<_> = (0..6).map(|_| log_uniform(rng, 8)).collect();
        values[3] = if is_tie { near_tie(rng, values[0]) } else { rng.u64(1..=values[0]) };
        for rate in &mut values[4..] {
            *rate = [0, 1, *rate, *rate][rng.usize(0..4)];
        }
        values[1] = values[1].min(log_uniform(rng, 8));
        values
    });
}

#[test]
fn leap_agrees_with_the_classic_mushmom() {
    agrees_with_classic("mushmom", "A B X Y", 24, |rng, is_tie| {
        let (health, boss) = (log_uniform(rng, 18), log_uniform(rng, 18));
        let (power, blow) = (log_uniform(rng, 18).min(log_uniform(rng, 9)), log_uniform(rng, 9));
        // Below 10 health does not grow, and below 5 power does not.
        if is_tie {
            vec![rng.u64(8..=12), rng.u64(3..=7), boss, rng.u64(1..=5)]
        } else {
            vec![health, power, boss, blow]
        }
    });
}

#[test]
fn leap_agrees_with_the_classic_silksong() {
    agrees_with_classic("silksong", "H A B S", 100, |rng, is_tie| {
        let (health, silk) = (log_uniform(rng, 18), log_uniform(rng, 18));
        let [blow, gain] = [(); 2].map(|()| match is_tie {
            true => near_tie(rng, health),
            false => rng.u64(1..=health).min(log_uniform(rng, 18)),
        });
        vec![health, blow, gain, silk]
    });
}

#[test]
fn a_heal_that_unlocks_an_action_in_two_steps_is_played() {
    let text = "var hp = 3; var boss_hp = 2e15
        action attack when hp > 3 { hp -= 6; boss_hp -= 1 }; action heal { hp += 2 }
        win boss_hp <= 0; lose hp <= 0; minimize turns";
    let answer = fight(text).solve(&Setup::default(), &Options::default()).unwrap();
    assert_eq!((answer.status, answer.value), (Status::Solved, Some((8 * 10i128.pow(15) - 1).into())));
}

#[test]
fn a_last_heal_that_hastens_death_is_not_played() {
    let text = "var hp = 10; var armor = 1
        before { hp -= 3 }
        action endure { if armor == 0 and hp <= 3 { hp = 0 } }; free action strip when armor > 0 { armor = 0 }
        lose hp <= 0; maximize turns";
    match fight(text).solve(&Setup::default(), &Options::default().engine(Engine::Leap)) {
        Ok(answer) => assert_eq!(answer.value, Some(4.into())),
        Err(error) => assert!(error.to_string().contains("declines"), "{error}"),
    }
}

#[test]
fn a_best_play_may_end_before_the_last_phase() {
    let actions = ["action jab { spent += 1; boss_hp -= 1 }", "action nuke { spent += 1e15; boss_hp -= 2e15 }"];
    for [first, second] in [actions, [actions[1], actions[0]]] {
        let text = format!("var boss_hp = 9e14; var spent = 0; {first}; {second}; win boss_hp <= 0; minimize spent");
        let answer = solved_by(Engine::Leap, &fight(&text), &Setup::default());
        assert_eq!((answer.status, answer.value), (Status::Solved, Some((9 * 10i128.pow(14)).into())));
    }
}

#[test]
fn a_plan_of_10_to_the_36_turns_is_replayed() {
    let (silksong, size) = (copy("silksong"), QUINTILLION as u64);
    let setup = setup("H A B S", &[size, 1, size - 1, size]);
    let plan = |last| format!("life = endure*{} heal\nlife*{size} endure*{last}", size - 1);
    let whole = replay(&silksong, &plan(size), &setup);
    assert_eq!((whole.ending, whole.value), (Finish::Won, Some(QUINTILLION.pow(2).into())));
    assert_eq!(end(&replay(&silksong, &plan(size - 1), &setup)), (Finish::Unfinished, QUINTILLION.pow(2)));
    assert_eq!(end(&replay(&silksong, &plan(size + 1), &setup)), (Finish::Illegal, QUINTILLION.pow(2)));
}

const COUNTER: &str = "var x = 0; var y = 0; action a { x += 1 }; action b { y += 1 }; win x < 0; minimize turns";

#[test]
fn nested_names_cost_their_text() {
    // Fibonacci words: nothing in them repeats more than three times in a row.
    let (mut plan, mut counts) = ("w0 = b\nw1 = a\n".to_owned(), [0i128, 1]);
    for level in 2..=170 {
        plan += &format!("w{level} = w{} w{}\n", level - 1, level - 2);
        counts = [counts[1], counts[0] + counts[1]];
    }
    let replayed = replay(&fight(COUNTER), &(plan + "w170"), &Setup::default());
    assert_eq!(end(&replayed), (Finish::Unfinished, counts[0] + counts[1] + 1));
    assert_eq!([reading(&replayed, "y"), reading(&replayed, "x")], counts.map(|count| count.to_string()));
}

#[test]
fn names_may_nest_thousands_deep() {
    let parts: String = (1..=5000).map(|level| format!("w{level} = w{} b\n", level - 1)).collect();
    let replayed = replay(&fight(COUNTER), &format!("w0 = a*1e18\n{parts}w5000*3"), &Setup::default());
    assert_eq!(end(&replayed), (Finish::Unfinished, 3 * (QUINTILLION + 5000) + 1));
    assert_eq!(reading(&replayed, "y"), "15000");
}

#[test]
fn polynomial_growth_is_exact() {
    let count = 10i128.pow(11);
    let sum = count * (count + 1) * (2 * count + 1) / 6;
    let goal = format!("{} * 1e18 + {}", sum / QUINTILLION, sum % QUINTILLION);
    let squares = fight(&format!("var x = 0; action grow {{ x += turns * turns }}; win x >= {goal}; minimize turns"));
    let replayed = replay(&squares, "grow*1e11", &Setup::default());
    assert_eq!((end(&replayed), reading(&replayed, "x")), ((Finish::Won, count), sum.to_string()));
    assert_eq!(end(&replay(&squares, "grow*1e18", &Setup::default())), (Finish::Illegal, count));
}

#[test]
fn health_may_outgrow_every_integer() {
    let replayed = replay(&copy("mushmom"), "counter*1e18", &setup("X Y", &[QUINTILLION as u64, 1]));
    assert_eq!(end(&replayed), (Finish::Won, QUINTILLION));
    assert!(reading(&replayed, "hp").starts_with("at least"));
}

#[test]
fn remainders_of_turns_hold_under_long_repeats() {
    for period in [2, 7, 360, 10_007] {
        let text = format!(
            "var x = 0; action a {{ if turns % {period} == 0 {{ x += 1 }} }}; action b {{ x += 0 }}
            win x < 0; minimize turns"
        );
        // The turns of `a` are those that 3 does not divide.
        let (turns, both) = (3 * QUINTILLION, if period % 3 == 0 { period } else { 3 * period });
        let replayed = replay(&fight(&text), "(a*2 b)*1e18", &Setup::default());
        assert_eq!(reading(&replayed, "x"), (turns / period - turns / both).to_string(), "{period}");
    }
}

#[test]
fn a_dip_in_the_middle_of_a_repeat_is_fatal() {
    let dip = fight(include_str!("corpus/traps/dip.fight"));
    let depth = 10i128.pow(9);
    let marched = |health| {
        let setup = Setup::default().state("hp", health).state("regen", -depth).state("left", 3 * depth);
        end(&replay(&dip, "march*3e9", &setup))
    };
    assert_eq!(marched(depth * (depth + 1) / 2 + 1), (Finish::Won, 3 * depth));
    assert_eq!(marched(depth * (depth + 1) / 2), (Finish::Illegal, depth));
}

#[test]
fn a_plan_that_is_wrong_by_one_step_is_refused_at_that_turn() {
    let setup = setup("Hd Ad Hk Ak", &[11, 1, QUINTILLION as u64, 5]);
    let ending = |plan: &str| end(&replay(&copy("dragon"), plan, &setup));
    // After a cure the dragon has 6 health, which lasts one attack.
    let right = format!("attack (cure attack)*{} attack", QUINTILLION - 2);
    assert_eq!(ending(&right), (Finish::Won, 2 * QUINTILLION - 2));
    let slip = "attack (cure attack)*1e17 attack (cure attack)*1e17";
    assert_eq!(ending(slip), (Finish::Illegal, QUINTILLION / 5 + 2));
}

#[test]
fn a_strategy_is_played_over_10_to_the_18_turns() {
    let setup = setup("Hd Ad Hk Ak", &[16, 1, QUINTILLION as u64, 5]).strategy("reckless");
    // Three attacks, then a cure for every two, and the last blow needs none.
    let turns = Number::from(QUINTILLION + (QUINTILLION - 4) / 2);
    let options = Options::default().time_limit(Some(std::time::Duration::from_secs(10)));
    for options in [options.clone(), options.engine(Engine::Leap)] {
        let answer = copy("dragon").solve(&setup, &options).unwrap();
        assert_eq!((answer.status, answer.value.as_ref()), (Status::Solved, Some(&turns)));
    }
}

#[test]
fn the_flat_stretch_of_buffs_is_ruled_out_at_once() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (health, power, gain) =
            (log_uniform(rng, 18).max(seed % 2 * 10u64.pow(18)), rng.u64(1..=9), rng.u64(1..=9));
        // The knight deals nothing, and the best count of buffs is beside that which brings the power to this.
        let best = ((u128::from(health) * u128::from(gain)).isqrt() as u64).saturating_sub(power) / gain;
        let turns = (best..=best + 1).map(|buffs| buffs + health.div_ceil(power + buffs * gain)).min();
        let answer = solved_by(Engine::Leap, &copy("dragon"), &setup("Hk Ad B Ak", &[health, power, gain, 0]));
        assert_eq!((answer.status, answer.value.unwrap().to_i128()), (Status::Solved, turns.map(i128::from)), "{seed}");
    }
}

#[test]
fn the_argument_for_derived_fights_uses_the_fights_names() {
    let fight = fight(include_str!("corpus/variants/dragon_two.fight"));
    let explanation = solved_by(Engine::Leap, &fight, &setup("Hk", &[10_000_000])).explanation.join("\n");
    for words in
        ["values of knight_hp at and below 0 are alike", "only the turns of attack and buff count", "In the defence"]
    {
        assert!(explanation.contains(words), "{explanation}");
    }
}

#[test]
fn an_action_that_need_not_be_used_does_not_spoil_the_plan() {
    let setup = setup("Hd Ad Hk Ak B D", &[1_000_000_000, 1, 1_000_000_000, 400_000_000, 1, 1_000_000]);
    let plain = solved_by(Engine::Leap, &copy("dragon"), &setup).value;
    let text = format!("{}\naction swap charges 2 {{ power = (power * hp) % 3 }}", copy("dragon").source());
    assert!(solved_by(Engine::Leap, &fight(&text), &setup).value.is_some_and(|value| Some(value) <= plain));
}
