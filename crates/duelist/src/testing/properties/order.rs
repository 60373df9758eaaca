//! Plays of the form that an [`Order`] allows are as good as any.

use crate::analysis::Order;
use crate::model::code::Fault;
use crate::model::{Ending, Rules};
use crate::testing::naive::{Graph, Merge, Next, Referee, Verdict, Worth};
use crate::testing::trial::require;

/// Also tells whether any state had a play to compare with.
pub(super) fn holds(rules: &Rules, order: &Order, known: &[(Vec<i128>, Verdict)], cap: usize) -> Result<bool, String> {
    let roots: Vec<_> = known.iter().map(|(state, _)| [state, &[0, 0][..]].concat()).collect();
    let graph = Graph::explore(rules, Merge::Counters, 2 * cap, &roots, |referee, at| moves(referee, rules, order, at));
    let mut compared = false;
    for (root, (state, free)) in roots.iter().zip(known) {
        let ordered = graph.verdict(root).expect("a root is a node");
        require!(ordered.allows(&free.best), "order: {order:?} gives {ordered:?} at {state:?}, but {free:?}");
        compared |= ordered.is_exact && free.best != Worth::Nothing;
    }
    Ok(compared)
}

/// Two cells follow the variables: the phase, and whether a heal has bound the player to its action.
fn moves(referee: &mut Referee, rules: &Rules, order: &Order, at: &[i128]) -> Vec<Result<Next, Fault>> {
    let (state, marks) = at.split_at(rules.variables.len());
    if referee.choices(state).is_ok_and(|choices| choices.is_empty()) {
        return referee.moves(state);
    }
    let first = marks[0] as usize;
    let phases = first..if marks[1] == 1 { first + 1 } else { order.phases.len() };
    phases.filter_map(|phase| step(referee, rules, order, state, phase).transpose()).collect()
}

fn step(
    referee: &mut Referee,
    rules: &Rules,
    order: &Order,
    state: &[i128],
    phase: usize,
) -> Result<Option<Next>, Fault> {
    let mut play = |action, is_heal: bool| {
        let next = if referee.is_usable(state, action)? { Some(referee.play(state, action)?) } else { None };
        Ok(next.map(|next| match next {
            Next::Choice(state) => Next::Choice([state, vec![phase as i128, is_heal.into()]].concat()),
            end => end,
        }))
    };
    match (play(order.phases[phase], false)?, order.heal) {
        (Some(end @ Next::End(ending, _)), Some(heal)) if ending != Ending::Won => {
            Ok(play(heal, true)?.or(rules.wins.is_empty().then_some(end)))
        }
        (None, Some(heal)) => play(heal, true),
        (next, _) => Ok(next),
    }
}
