//! Ranked goals and reports on fights of a few turns, which plain recursion in fractions solves.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::model::{Model, State, name};
use crate::engines::policy::Policy;
use crate::engines::solver::Settings;
use crate::testing::trial::{Tally, for_seeds, require};
use crate::{Fight, Number, Options, Setup, Status};

const TURNS: i32 = 4;
const GOALS: [&str; 2] = [
    "maximize chance then minimize turns then maximize hp within 4 turns",
    "minimize foe then maximize hp then minimize turns at any ending within 4 turns",
];

type Scores = [RBig; 3];

fn share(sixteenths: i32) -> RBig {
    RBig::from(sixteenths) / RBig::from(16)
}

/// Where a move leads: a state, its turn, whether the fight is over there, and the chance.
fn steps(
    model: &Model,
    state: &State,
    turn: i32,
    picks: [Option<usize>; 2],
) -> impl Iterator<Item = (State, i32, bool, i32)> {
    let (outcomes, closes) = model.play(state, picks);
    outcomes.into_iter().map(move |(next, chance)| {
        let is_over = next.ending().is_some() || closes && turn == TURNS;
        (next, turn + i32::from(closes && !is_over), is_over, chance)
    })
}

/// More is better. For the first goal the later scores count the wins alone, which ranks plays of one chance alike.
fn best(model: &Model, goal: usize, (state, turn): (State, i32), known: &mut BTreeMap<(State, i32), Scores>) -> Scores {
    if let Some(scores) = known.get(&(state, turn)) {
        return scores.clone();
    }
    let [rows, columns] = model.choices(&state);
    let mut worth = |picks| {
        steps(model, &state, turn, picks).fold(Scores::default(), |sums, (next, turn, is_over, chance)| {
            let scores = match (is_over, goal) {
                (false, _) => best(model, goal, (next, turn), known),
                (_, 0) => [1, -turn, next.health[0]].map(|it| RBig::from(it * i32::from(next.ending() == Some(true)))),
                _ => [-next.health[1], next.health[0], -turn].map(RBig::from),
            };
            std::array::from_fn(|at| &sums[at] + share(chance) * &scores[at])
        })
    };
    let scores = rows.iter().filter_map(|&row| columns.iter().map(|&column| worth([row, column])).min()).max().unwrap();
    known.entry((state, turn)).or_insert(scores).clone()
}

/// For each value of `hp - 2 * foe + turns`, its chance, and its chance with a win.
fn distribution(
    model: &Model,
    policy: &dyn Policy,
    (state, turn): (State, i32),
    chance: f64,
    sums: &mut BTreeMap<i32, [f64; 2]>,
) {
    let action = &policy.rules().actions[policy.action(&state.cells(policy.rules(), false, turn)).unwrap()].name;
    let pick = model
        .usable(&state, state.side)
        .into_iter()
        .find(|it| it.map_or("pass".into(), |at| name(state.side, at)) == *action)
        .unwrap();
    for (next, turn, is_over, part) in
        steps(model, &state, turn, [0, 1].map(|side| pick.filter(|_| side == state.side)))
    {
        let chance = chance * f64::from(part) / 16.0;
        if is_over {
            let sum = sums.entry(next.health[0] - 2 * next.health[1] + turn).or_default();
            *sum = [sum[0] + chance, sum[1] + chance * f64::from(next.ending() == Some(true))];
        } else {
            distribution(model, policy, (next, turn), chance, sums);
        }
    }
}

fn case(seed: u64) -> (Model, String) {
    let model = Model::random(seed, false, true);
    let text = model.text(GOALS[seed as usize % 2]) + "report blend = hp - 2 * foe + turns\nreport rounds = turns\n";
    (model, text)
}

#[test]
fn ranked_values_and_reports_agree_with_plain_recursion_and_with_sampled_fights() {
    let check = |seed, tally: &mut Tally| {
        let ((model, text), goal) = (case(seed), seed as usize % 2);
        let (fight, setup, options) =
            (Fight::parse("game", &text).unwrap(), Setup::default(), Options::default().threads(1).exact(true));
        let [a, b, c] = best(&model, goal, (State::FIRST, 1), &mut BTreeMap::new());
        let wanted = match goal {
            0 if a.is_zero() => return Ok(()),
            0 => [a.clone(), -b / &a, c / a],
            _ => [-a, b, -c],
        };
        let answer = fight.solve(&setup, &options).map_err(|error| format!("refused: {error}"))?;
        require!(
            answer.status == Status::Solved && answer.values == wanted.clone().map(Number),
            "values: {:?}, not {wanted:?}",
            answer.values
        );
        tally.note("ranked", true);

        let rules = fight.bind(&setup).unwrap().rules;
        let solution = crate::portfolio::solve(
            &rules,
            &Settings { engine: Some(crate::Engine::Chance), ..Settings::default() },
            &options.budget(),
        )
        .unwrap();
        let crate::engines::outcome::Outcome::Expected { policy: Some(policy), .. } = solution.outcome else {
            return Err("no policy".into());
        };
        let (outlook, mut sums) = (solution.extras.outlook.unwrap(), BTreeMap::new());
        distribution(&model, &*policy, (State::FIRST, 1), 1.0, &mut sums);
        let (report, is_near) = (&outlook.reports[0], |a: f64, b: f64| (a - b).abs() < 1e-12);
        let agrees = |(bar, (&value, [all, won])): (&crate::Bar, (&i32, &[f64; 2]))| {
            bar.value == i128::from(value).into() && is_near(bar.chance, *all) && is_near(bar.chance_and_won, *won)
        };
        require!(
            outlook.samples.is_none()
                && report.distribution.len() == sums.len()
                && report.distribution.iter().zip(&sums).all(agrees),
            "report: {report:?}, not {sums:?}"
        );
        require!(is_near(outlook.reports[1].mean.unwrap(), outlook.mean_turns.unwrap()), "rounds: {outlook:?}");

        let (mean, fights) = (report.mean.unwrap(), 2000);
        let variance: f64 =
            report.distribution.iter().map(|bar| bar.chance * (bar.value.to_f64() - mean).powi(2)).sum();
        let sampled = fight.simulate(&setup, &[], &options.engine(crate::Engine::Chance).fights(fights)).unwrap()[0]
            .outlook
            .reports[0]
            .mean
            .unwrap();
        require!(
            (sampled - mean).abs() <= 5.0 * (variance / fights as f64).sqrt() + 1e-9,
            "sampled: {sampled}, not {mean}"
        );
        Ok(())
    };
    for_seeds(80, |seed| case(seed).1, check).assert_percent("ranked", 70);
}

#[test]
fn without_chance_the_weighted_sum_ranks_as_the_table_does() {
    let goals = [
        "minimize turns then maximize hp then minimize foe",
        "maximize hp then minimize turns",
        "maximize chance then minimize foe / 3 then maximize turns within 5 turns",
    ];
    let text = |seed: u64| Model::random(seed, false, true).text(goals[seed as usize % 3]).replace("chance(", "0 < (");
    let check = |seed, tally: &mut Tally| {
        let (fight, setup, options) = (
            Fight::parse("game", &text(seed)).unwrap(),
            Setup::default().enemy("listed"),
            Options::default().threads(1).exact(true).brief(true),
        );
        let [plain, table] =
            [options.clone(), options.engine(crate::Engine::Chance)].map(|it| fight.solve(&setup, &it).unwrap());
        let has_plan = plain.plan.is_some();
        require!(
            plain.status == table.status && (!has_plan || plain.values == table.values),
            "values: {:?} and {:?}",
            plain.values,
            table.values
        );
        tally.note("plans", has_plan);
        Ok(())
    };
    for_seeds(90, text, check).assert_percent("plans", 30);
}
