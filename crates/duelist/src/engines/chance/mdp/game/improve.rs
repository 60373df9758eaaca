//! Strategy iteration on one component of a game, as Hoffman and Karp gave it.
//!
//! The player's mixes are fixed, the enemy's best reply is found exactly, and a mix changes only for a strictly better
//! one. When none does, the values are reached by the player, and no row can beat them against the enemy's columns.

use dashu_base::BitTest;
use dashu_ratio::RBig;

use crate::base::budget::{Budget, Stop};
use crate::engines::chance::matrix::Matrix;
use crate::engines::chance::mdp::iterate::{self, Circuit, Way};
use crate::engines::chance::mdp::question::NoValue;

/// Mixes may improve for ever, with ever longer fractions.
const MOST_MIXED_ROUNDS: usize = 12;
const MOST_GROWTH: usize = 40;

/// What it means for the player, if the enemy keeps play in a loop for ever.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stall {
    Loses,
    Gains,
    IsInDoubt,
}

/// One node.
pub(super) struct Stage {
    /// Row by row.
    pub(super) ways: Vec<Way<RBig>>,
    pub(super) width: usize,
    pub(super) mix: Vec<RBig>,
}

impl Stage {
    /// It starts with this row, or where both sides pick, with all of them.
    pub(super) fn new(ways: Vec<Way<RBig>>, width: usize, first: usize) -> Stage {
        let height = ways.len() / width;
        let chance = |row| if width > 1 { RBig::ONE / RBig::from(height) } else { u8::from(row == first).into() };
        Stage { mix: (0..height).map(chance).collect(), ways, width }
    }

    /// Solves its matrix, given the values of its component.
    pub(super) fn solve_at(&self, values: &[RBig], matrix: &mut Matrix<RBig>) {
        matrix.width = self.width;
        matrix.entries.clear();
        matrix.entries.extend(self.ways.iter().map(|way| way.worth(values)));
        matrix.solve();
    }

    /// The enemy's choices against the mix, with what they gain for the enemy.
    fn replies(&self) -> Vec<Way<RBig>> {
        let reply = |column: usize| {
            let mut reply = Way { gain: RBig::ZERO, exit: RBig::ZERO, edges: Vec::new() };
            for (way, chance) in
                self.ways.iter().skip(column).step_by(self.width).zip(&self.mix).filter(|it| !it.1.is_zero())
            {
                reply.gain -= chance * &way.gain;
                reply.exit += chance * &way.exit;
                reply.edges.extend(way.edges.iter().map(|(to, share)| (*to, chance * share)));
            }
            reply
        };
        (0..self.width).map(reply).collect()
    }
}

pub(super) fn solve(
    stages: &mut [Stage],
    stall: Stall,
    matrix: &mut Matrix<RBig>,
    budget: &Budget,
) -> Result<Vec<RBig>, NoValue> {
    let staying = || stages.iter().flat_map(|stage| &stage.ways).filter(|way| way.exit.is_zero());
    if staying().count() == stages.iter().map(|stage| stage.ways.len()).sum() {
        // Only a chance is asked of a component with no way out.
        return Ok(vec![RBig::ZERO; stages.len()]);
    } else if stages.iter().all(|stage| stage.width == 1) {
        return unopposed(stages, budget);
    } else if staying().any(|way| way.gain > RBig::ZERO) && staying().any(|way| way.gain < RBig::ZERO) {
        // A fair gamble might be repeated until it is ahead.
        return Err(NoValue::Doubt);
    }
    let is_mixed = stages.iter().any(|stage| stage.width > 1 && stage.mix.len() > 1);
    let (mut replies, mut longest) = (vec![0; stages.len()], None);
    for round in 0.. {
        let mut circuit = Circuit { nodes: stages.iter().map(Stage::replies).collect() };
        for node in if stall == Stall::Gains { Vec::new() } else { stalls(&circuit, budget)? } {
            if stall == Stall::IsInDoubt {
                return Err(NoValue::Doubt);
            }
            (circuit.nodes[node], replies[node]) =
                (vec![Way { gain: RBig::ZERO, exit: RBig::ONE, edges: Vec::new() }], 0);
        }
        let values: Vec<_> = iterate::exactly(&circuit, &mut replies, budget)?.into_iter().map(|it| -it).collect();
        let mut is_best = true;
        for (stage, value) in stages.iter_mut().zip(&values) {
            budget.check()?;
            stage.solve_at(&values, matrix);
            if matrix.guarantee() > *value {
                stage.mix.clone_from(&matrix.rows);
                is_best = false;
            }
        }
        let bits = values.iter().map(|value| value.denominator().bit_len()).fold(16, usize::max);
        if is_best {
            return Ok(values);
        } else if is_mixed && (round == MOST_MIXED_ROUNDS || bits > *longest.get_or_insert(MOST_GROWTH * bits)) {
            break;
        }
    }
    Err(NoValue::Doubt)
}

fn unopposed(stages: &mut [Stage], budget: &Budget) -> Result<Vec<RBig>, NoValue> {
    let circuit = Circuit { nodes: stages.iter_mut().map(|stage| std::mem::take(&mut stage.ways)).collect() };
    let mut policy = vec![0; stages.len()];
    let values = iterate::exactly(&circuit, &mut policy, budget)?;
    for ((stage, ways), pick) in stages.iter_mut().zip(circuit.nodes).zip(policy) {
        (stage.mix, stage.ways) = ((0..ways.len()).map(|row| u8::from(row == pick).into()).collect(), ways);
    }
    Ok(values)
}

/// The nodes among which play can be kept for ever.
fn stalls(circuit: &Circuit<RBig>, budget: &Budget) -> Result<Vec<usize>, Stop> {
    budget.check()?;
    let (mut into, mut owners, mut ways_left) =
        (vec![Vec::new(); circuit.nodes.len()], Vec::new(), vec![0; circuit.nodes.len()]);
    for (node, ways) in circuit.nodes.iter().enumerate() {
        for way in ways.iter().filter(|way| way.exit.is_zero()) {
            way.edges.iter().for_each(|edge| into[edge.0].push(owners.len()));
            owners.push(Some(node));
            ways_left[node] += 1;
        }
    }
    let mut leaving: Vec<_> = (0..into.len()).filter(|&node| ways_left[node] == 0).collect();
    while let Some(node) = leaving.pop() {
        for owner in into[node].iter().filter_map(|&way| owners[way].take()) {
            ways_left[owner] -= 1;
            leaving.extend((ways_left[owner] == 0).then_some(owner));
        }
    }
    Ok((0..into.len()).filter(|&node| ways_left[node] > 0).collect())
}
