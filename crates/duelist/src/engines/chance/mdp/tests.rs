//! The solver against trying every policy of small random MDPs.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::*;

fn random_mdp(random: &mut fastrand::Rng) -> Mdp {
    let (mut mdp, nodes, lowest) = (Mdp::default(), random.u32(1..6), random.i32(-3..0));
    let highest = if random.bool() { 0 } else { 1 };
    for _ in 0..nodes {
        for _ in 0..random.usize(1..4) {
            let weights: Vec<u32> = (0..random.usize(1..4)).map(|_| random.u32(1..4)).collect();
            let total = RBig::from(weights.iter().sum::<u32>());
            let edge = |&weight: &u32| {
                let to = [GOOD, GOOD, BAD].get(random.usize(0..12)).copied().unwrap_or_else(|| random.u32(0..nodes));
                Edge { to, chance: mdp.constant(&(RBig::from(weight) / &total)) }
            };
            let edges: Vec<_> = weights.iter().map(edge).collect();
            let reward = mdp.constant(&random.i32(lowest..=highest).into());
            mdp.add_choice(reward, edges);
        }
        mdp.close_node();
    }
    mdp
}

/// The expected total of `gain` from node 0, by Gaussian elimination. Nodes that never end count as 0.
fn total(mdp: &Mdp, policy: &[u32], gain: impl Fn(u32) -> RBig) -> RBig {
    let choices: Vec<_> = (0..).zip(policy).map(|(node, pick)| mdp.choices(node).start + pick).collect();
    let size = choices.len();
    let mut ends = vec![false; size];
    for node in (0..size).cycle().take(size * size) {
        ends[node] = mdp.edges(choices[node]).iter().any(|edge| ends.get(edge.to as usize).is_none_or(|&it| it));
    }
    let mut rows = vec![vec![RBig::ZERO; size + 1]; size];
    for (node, row) in rows.iter_mut().enumerate() {
        row[node] = RBig::ONE;
        if ends[node] {
            row[size] = gain(choices[node]);
            for edge in mdp.edges(choices[node]).iter().filter(|edge| edge.to < BAD) {
                row[edge.to as usize] -= mdp.value(edge.chance);
            }
        }
    }
    for pivot in (1..size).rev() {
        for row in 0..pivot {
            let factor = &rows[row][pivot] / &rows[pivot][pivot];
            rows[row] = rows[row].iter().zip(&rows[pivot]).map(|(own, other)| own - other * &factor).collect();
        }
    }
    &rows[0][size] / &rows[0][0]
}

fn worth(mdp: &Mdp, policy: &[u32], criterion: Criterion) -> Option<RBig> {
    let wins = |choice| mdp.edges(choice).iter().filter(|edge| edge.to == GOOD).map(|edge| mdp.value(edge.chance));
    let chance = total(mdp, policy, |choice| wins(choice).fold(RBig::ZERO, |sum, chance| sum + chance));
    match criterion {
        Criterion::Chance => Some(chance),
        _ => chance.is_one().then(|| total(mdp, policy, |choice| mdp.value(mdp.rewards[choice as usize]).clone())),
    }
}

#[test]
fn the_best_of_all_policies_is_found_and_reached() {
    let mut seen = [0; 3];
    for seed in 0..1500 {
        let mdp = random_mdp(&mut fastrand::Rng::with_seed(seed));
        let policies = (0..mdp.nodes()).fold(vec![Vec::new()], |policies: Vec<Vec<u32>>, node| {
            let picks = 0..mdp.choices(node).len() as u32;
            picks.flat_map(|pick| policies.iter().map(move |policy| [&policy[..], &[pick]].concat())).collect()
        });
        let may_gain = mdp.rewards.iter().any(|&reward| *mdp.value(reward) > RBig::ZERO);
        for criterion in [Criterion::Chance, Criterion::Reward] {
            let best = policies.iter().filter_map(|policy| worth(&mdp, policy, criterion)).max();
            let solve = |accuracy| mdp.solve(Question { criterion, accuracy, is_hopeful: false }, &Budget::ample());
            match [Accuracy::Tight(Default::default()), Accuracy::Exact].map(|accuracy| solve(accuracy).unwrap()) {
                [Solution::Impossible, Solution::Impossible] => {
                    assert_eq!(best, None, "seed {seed}");
                    seen[0] += 1;
                }
                [Solution::Unbounded, Solution::Unbounded] => {
                    assert!(best.is_some() && may_gain && criterion == Criterion::Reward, "seed {seed}");
                    seen[1] += 1;
                }
                solutions => {
                    for (solution, slack) in solutions.into_iter().zip([1, 0]) {
                        let Solution::Value { lower, upper, policy, stop: None } = solution else {
                            panic!("seed {seed}")
                        };
                        let (best, reached) = (best.clone().unwrap(), worth(&mdp, &policy, criterion).unwrap());
                        assert!(lower <= reached && reached <= best && best <= upper, "seed {seed}");
                        assert!(
                            (upper - lower) * RBig::from(1_000_000_000) <= best.abs() * RBig::from(slack),
                            "seed {seed}"
                        );
                    }
                    seen[2] += 1;
                }
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

/// A fair walk on a square grid, which ends well on one side. By symmetry the middle is worth a quarter.
#[test]
fn a_component_too_large_to_eliminate_is_still_bounded() {
    const SIDE: i32 = 61;
    let mut mdp = Mdp::default();
    let (zero, chance) = (mdp.constant(&RBig::ZERO), mdp.constant(&(RBig::ONE / RBig::from(4))));
    let middle = SIDE * SIDE / 2;
    for node in 0..SIDE * SIDE {
        let cell = (node + middle) % (SIDE * SIDE);
        let edges = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(right, down)| {
            let to = match (cell % SIDE + right, cell / SIDE + down) {
                (-1, _) => GOOD,
                (SIDE, _) | (_, -1 | SIDE) => BAD,
                (x, y) => (y * SIDE + x - middle).rem_euclid(SIDE * SIDE) as u32,
            };
            Edge { to, chance }
        });
        mdp.add_choice(zero, edges);
        mdp.close_node();
    }
    let question = Question { criterion: Criterion::Chance, accuracy: Accuracy::Any, is_hopeful: false };
    let Ok(Solution::Value { lower, upper, .. }) = mdp.solve(question, &Budget::ample()) else { panic!() };
    let quarter = mdp.value(chance);
    assert!(lower < *quarter && *quarter < upper && (upper - lower).to_f64().value() < 1e-10);
}
