//! What the engines must do on every random game.

use super::model::{Model, State, name};
use super::naive::{self, Fixed, HOPELESS};
use crate::base::budget::Budget;
use crate::engines::chance::{Policy, Request, Verdict, apart};
use crate::engines::policy::by_side;
use crate::testing::trial::{Check, Tally, for_seeds, require};
use crate::{Fight, Options, Setup, Status};

fn case(seed: u64) -> (Model, bool, Fight) {
    let (model, counts_turns) = (Model::random(seed, seed % 3 == 2, false), seed % 4 == 3);
    let fight =
        Fight::parse("game", &model.text(if counts_turns { "minimize turns" } else { "maximize chance" })).unwrap();
    (model, counts_turns, fight)
}

fn is_near(a: f64, b: f64) -> bool {
    a.min(b) < -HOPELESS && a.max(b) < -HOPELESS || (a - b).abs() < 1e-7 * (1.0 + a.abs())
}

/// The chances that a policy gives one side's choices.
fn mix_of(model: &Model, policy: &dyn Policy, side: usize, state: &State, usable: &[Option<usize>]) -> Vec<f64> {
    let rules = policy.rules();
    let mix = &by_side(rules, &policy.mix(&state.cells(rules, model.is_simultaneous, 1)))[side];
    let chance = |choice: &Option<usize>| {
        let name = choice.map_or("pass".into(), |at| name(side, at));
        mix.iter().filter(|it| rules.actions[it.0].name == name).map(|it| it.1).sum()
    };
    // A state that the best play avoids may have no choice.
    if mix.is_empty() { vec![1.0 / usable.len() as f64; usable.len()] } else { usable.iter().map(chance).collect() }
}

fn check_paths(seed: u64, tally: &mut Tally) -> Check {
    let (model, counts_turns, fight) = case(seed);
    let rules = fight.bind(&Setup::default()).unwrap().rules;
    let Some(truth) = naive::value(&model, counts_turns, [None, None]) else { return Ok(()) };
    let (rules, budget) = (rules.jointly(), Budget::ample());
    let request = Request { wants_policy: true, ..Request::default() };
    let dense = apart::dense(&rules, request, &budget).ok();
    tally.note("dense", dense.is_some());
    tally.note("undecided", (0.01..0.99).contains(&truth) || (-HOPELESS..0.0).contains(&truth));
    for (path, verdict) in
        dense.map(|it| ("dense", it)).into_iter().chain([("table", apart::table(&rules, request, &budget))])
    {
        let score = |value: &dashu_ratio::RBig| rules.goal.objective.reward(value.to_f64().value());
        match verdict {
            Verdict::Solved { lower, upper, policy } => {
                require!(
                    is_near(score(&lower), truth) && is_near(score(&upper), truth),
                    "{path}: {lower} to {upper}, not {truth}"
                );
                let policy = policy.unwrap();
                for side in [0, 1] {
                    // Where the player must win for sure, a pick of the enemy's may need only to be possible.
                    let threat = if side == 1 && counts_turns && model.is_simultaneous { 1e-10 } else { 0.0 };
                    let mix = |state: &State, usable: &[Option<usize>]| {
                        let mix = mix_of(&model, &*policy, side, state, usable).into_iter();
                        mix.map(|chance| chance + threat * (1.0 - chance * usable.len() as f64)).collect()
                    };
                    let reached =
                        naive::value(&model, counts_turns, [0, 1].map(|it| (it == side).then_some(&mix as _)));
                    require!(
                        reached.is_none_or(|it| is_near(it, truth)),
                        "{path}: side {side} reaches {reached:?}, not {truth}"
                    );
                }
                let mut mixes = false;
                policy.each_mix(&mut |_, mix| {
                    mixes |= mix.len() > 1;
                    std::ops::ControlFlow::Continue(())
                });
                tally.note(if path == "dense" { "mixed" } else { "mixed exactly" }, mixes);
            }
            // A win that is only nearly sure has no value, though the sweeps close in on one.
            Verdict::Unwinnable(_) => {
                require!(truth < -HOPELESS || model.is_simultaneous && truth < -1e3, "{path}: unwinnable, not {truth}")
            }
            Verdict::Stopped { lower, upper, .. } => {
                require!(model.is_simultaneous, "{path}: stopped");
                let [worst, best] = rules.goal.objective.worst_first([lower, upper]).map(|it| it.as_ref().map(score));
                require!(
                    worst.is_none_or(|it| it < truth + 1e-7) && best.is_none_or(|it| it > truth - 1e-7),
                    "{path}: {worst:?} to {best:?}, not {truth}"
                );
            }
            _ => return Err(format!("{path}: no value, but it is {truth}")),
        }
    }
    Ok(())
}

#[test]
fn each_path_has_the_naive_value_and_both_sides_reach_it() {
    let tally = for_seeds(240, |seed| case(seed).2.source().into(), check_paths);
    [("dense", 25), ("undecided", 20), ("mixed", 5), ("mixed exactly", 1)]
        .iter()
        .for_each(|it| tally.assert_percent(it.0, it.1));
}

#[test]
fn an_enemy_with_a_script_is_an_ordinary_fight_and_every_plan_replays() {
    let check = |seed, tally: &mut Tally| {
        let (model, counts_turns, fight) = case(seed);
        let even = |_: &State, usable: &[Option<usize>]| vec![1.0 / usable.len() as f64; usable.len()];
        let first =
            |_: &State, usable: &[Option<usize>]| (0..usable.len()).map(|at| f64::from(at == 0)).collect::<Vec<_>>();
        let enemies: [(_, Fixed); 3] = [("random", Some(&even)), ("listed", Some(&first)), ("best", None)];
        for (enemy, fixed) in enemies {
            let (setup, options) = (Setup::default().enemy(enemy), Options::default().threads(1).brief(true));
            let Some(truth) =
                naive::value(&model, counts_turns, [None, fixed]).filter(|_| enemy != "best" || !model.is_simultaneous)
            else {
                continue;
            };
            require!(enemy == "best" || !fight.bind(&setup).unwrap().rules.is_game, "{enemy}: it is still a game");
            let answer = fight.solve(&setup, &options).map_err(|error| format!("{enemy}: {error}"))?;
            let value = answer
                .value
                .as_ref()
                .map_or(-2.0 * HOPELESS, |it| if counts_turns { -it.to_f64() } else { it.to_f64() });
            require!(answer.status != Status::Stopped && is_near(value, truth), "{enemy}: {answer}, not {truth}");
            if let Some(plan) = &answer.plan {
                let read = fight.read_plan("plan", plan.to_string().as_bytes(), &setup).unwrap();
                let replay = fight.replay(&read, &setup, &options).unwrap();
                require!(replay.value == answer.value, "{enemy}: {plan} gives {replay}");
                tally.note("plans", true);
            }
        }
        Ok(())
    };
    for_seeds(150, |seed| case(seed).2.source().into(), check).assert_percent("plans", 10);
}
