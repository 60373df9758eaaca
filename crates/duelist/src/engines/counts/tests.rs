use super::branch;
use super::program::{Program, Row};
use crate::base::budget::{Budget, Meter};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::testing::fights::Dice;

const MOST: i64 = 5;

/// One row caps the sum of the counts, so that all can be listed.
fn program(dice: &Dice) -> Program {
    let (width, number) = (2 + dice.below(3), |most: i64| Int::Small(dice.roll(-most..=most)));
    let terms = (0..width).map(|column| (column, Int::ONE)).collect();
    let mut rows = vec![Row { terms, range: Interval { low: None, high: Some(Int::Small(MOST)) } }];
    // Many rows of one count and the clock stay out of the linear program.
    let (general, paced) = (dice.roll(1..=6), if dice.percent(30) { 60 } else { 0 });
    for index in 0..general + paced {
        let only = (index >= general).then(|| 1 + dice.below(width - 1));
        let columns = (0..width).filter(|&it| only.map_or_else(|| dice.percent(75), |only| it == 0 || it == only));
        let terms = columns.map(|column| (column, number(9))).collect();
        let high = Int::Small(if only.is_some() { dice.roll(12..=40) } else { dice.roll(-4..=20) });
        let low = (only.is_none() && dice.percent(25)).then(|| &high - dice.roll(0..=15));
        rows.push(Row { terms, range: Interval { low, high: Some(high) } });
    }
    let bounds = vec![Interval { low: Some(Int::ZERO), high: None }; width];
    Program { costs: (0..width).map(|_| number(6)).collect(), constant: number(9), rows, bounds }
}

#[test]
fn branch_and_bound_finds_the_best_of_all_whole_points() {
    let mut feasible = 0;
    for seed in 0..1500 {
        let program = program(&Dice::new(seed));
        let width = program.costs.len() as u32;
        let point = |code: i64| Vec::from_iter((0..width).map(|at| Int::Small(code / (MOST + 1).pow(at) % (MOST + 1))));
        let fits = |point: &Vec<Int>| program.rows.iter().all(|row| row.range.contains(&row.at(point)));
        let least = (0..(MOST + 1).pow(width)).map(point).filter(fits).map(|point| program.cost(&point)).min();
        let programs = Vec::from_iter(program.clone().simplified());
        let optimum = branch::minimize(&programs, &mut Meter::new(&Budget::ample(), u64::MAX));
        assert_eq!((&optimum.bound, optimum.is_infeasible), (&least, least.is_none()), "seed {seed}");
        assert!(optimum.best.is_none_or(|(cost, point)| fits(&point) && Some(cost) == least), "seed {seed}");
        feasible += u32::from(least.is_some());
    }
    assert!((500..1300).contains(&feasible), "{feasible}");
}
