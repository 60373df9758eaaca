//! A whole graph as a game in which somebody chooses the draws.

use dashu_ratio::RBig;

use super::graph::{Edge, Graph, Move, Target};
use super::naive::Truth;
use crate::model::Rules;

impl Graph {
    /// Each step becomes a move of its own.
    pub(super) fn with_best_luck(&self, rules: &Rules) -> Truth {
        let split = |moves: &Vec<Move>| {
            moves.iter().flat_map(Move::keys).map(|step| Move::from([(step.clone(), RBig::ONE)])).collect()
        };
        Graph { nodes: self.nodes.iter().map(split).collect(), is_whole: true }.truth(rules)
    }

    /// By minimax to ever greater depth. `None` if that does not tell.
    pub(super) fn with_worst_luck(&self, rules: &Rules) -> Option<Truth> {
        let mut steps = self.nodes.iter().flatten().flat_map(Move::keys);
        let is_survival = rules.rewards_endless_play();
        if is_survival && steps.any(|step| step.turns == 0 && matches!(step.to, Target::Node(_))) {
            return None;
        }
        // A play that is cut off does not qualify, unless lasting is the goal. `Err` is worse than any cost.
        let mut costs = vec![if is_survival { Ok(RBig::ZERO) } else { Err(()) }; self.nodes.len()];
        for _ in 0..3 * self.nodes.len() + 20 {
            let total = |step: &Edge| match step.to {
                Target::Node(to) => costs[to].clone().map(|rest| rest + &step.cost),
                Target::Qualifies => Ok(step.cost.clone()),
                Target::Fails | Target::Unexplored => Err(()),
            };
            let worst = |steps: &Move| steps.keys().map(total).max().unwrap();
            let deeper: Vec<_> = self.nodes.iter().map(|moves| moves.iter().map(worst).min().unwrap()).collect();
            if deeper == costs {
                return Some(match costs.swap_remove(0) {
                    Ok(cost) => Truth::Value(rules.goal.objective.cost(cost)),
                    Err(()) if rules.goal.is_chance => Truth::Value(RBig::ZERO),
                    Err(()) => Truth::Unwinnable,
                });
            }
            costs = deeper;
        }
        None
    }
}
