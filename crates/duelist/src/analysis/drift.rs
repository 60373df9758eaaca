//! How each variable moves while one action is repeated, with heals where it would be fatal or unusable.

use super::logic::{Context, Term};
use super::symbolic::Symbolic;
use super::{Better, VariableFacts};
use crate::base::integer::Int;

/// Where a variable is at its best, between two states of one phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Drift {
    /// It never gets better.
    First,
    /// It never gets worse.
    Last,
    /// It goes both ways, but whenever it gets better it ends no better than this.
    FirstOr(Int),
    Unknown,
}

pub(crate) struct PhaseDrifts {
    /// For each variable.
    pub(crate) drifts: Vec<Drift>,
    /// Whether the phase's own action may end the fight and qualify.
    pub(crate) may_end: bool,
    /// The least that it adds to the score when it does, in a goal that playing on never improves.
    pub(crate) ending_cost: Int,
}

pub(super) fn of_phase(
    model: &mut Symbolic,
    variable_facts: &[VariableFacts],
    action: usize,
    heal: Option<usize>,
) -> PhaseDrifts {
    let standing = model.scoring(&model.state.clone()).score;
    let Symbolic { logic, steps, state, .. } = model;
    let direct = &steps[action];
    let may_end = !logic.refutes([direct.qualifies]);
    let ending_cost = logic.extent(&Context::default(), &(&direct.end.score - &standing), direct.qualifies);
    let ending_cost = ending_cost.and_then(|cost| cost.low).unwrap_or_default();
    let healed =
        heal.map(|heal| (&steps[heal], logic.all([steps[heal].continues, !direct.continues, !direct.qualifies])));
    let moves: Vec<_> = [(direct, direct.continues)].into_iter().chain(healed).collect();
    let drift = |(slot, found): (usize, &VariableFacts)| {
        let sign = Int::Small(if found.better == Better::Less { -1 } else { 1 });
        // How good a move leaves the variable, over all the moves that change it one way. `None` if there are none.
        let mut reach = |is_gain: bool| {
            let ranges = moves.iter().filter_map(|&(step, happens)| {
                let gain: Term = (&step.next[slot] - &state[slot]).scaled(&sign);
                let stays = logic.not_negative(if is_gain { gain.negated() } else { gain });
                let given = logic.all([!stays, happens]);
                if logic.refutes([given]) {
                    None
                } else {
                    logic.extent(&Context::default(), &step.next[slot].scaled(&sign), given)
                }
            });
            ranges.reduce(|a, b| a.hull(&b))
        };
        match (found.better, found.stride, reach(true), reach(false)) {
            (_, _, None, None) | (Better::Either, 1, ..) | (Better::More | Better::Less, 1, None, _) => Drift::First,
            (Better::More | Better::Less, 1, _, None) => Drift::Last,
            (Better::More | Better::Less, 1, Some(gains), _) => {
                // Directions hold only inside the variable's range.
                let range = logic.span(&state[slot].scaled(&sign));
                gains.meet(&range).high.map_or(Drift::Unknown, |best| Drift::FirstOr(best * &sign))
            }
            _ => Drift::Unknown,
        }
    };
    PhaseDrifts { drifts: variable_facts.iter().enumerate().map(drift).collect(), may_end, ending_cost }
}
