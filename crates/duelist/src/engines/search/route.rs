//! How a state was reached, and playing that again.

use smallvec::SmallVec;

use super::context::{BudgetPoller, Context};
use crate::analysis::Order;
use crate::base::budget::Stop;
use crate::model::Ending;
use crate::model::machine::{Cell, Machine, Moved};
use crate::states::memory::Meter;
use crate::states::packing::Axis;

/// One action, or a chain: some moves of an order's last phase, which leaves no choice.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg(u32);

/// The expanded state that a state came from, and how.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) parent: u32,
    pub(super) leg: Leg,
}

/// A link for each expanded state. The first is the start, and its link means nothing.
#[derive(Default)]
pub(super) struct Tree(Vec<Link>);

/// The way to an expanded state, and then a little further.
#[derive(Clone)]
pub(super) struct Route {
    pub(super) node: u32,
    pub(super) beyond: SmallVec<[Leg; 2]>,
}

/// The moves `start..end` of a path lead to a state that is no worse, and better in `gain`.
pub(super) struct Loop {
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) gain: Axis,
}

impl Leg {
    const CHAIN: u32 = 1 << 31;

    pub(super) fn action(action: usize) -> Leg {
        Leg(action as u32)
    }

    pub(super) fn chain(moves: u32) -> Leg {
        Leg(Leg::CHAIN | moves)
    }

    fn is_chain(self) -> bool {
        self.0 >= Leg::CHAIN
    }

    pub(super) fn moves(self) -> u64 {
        if self.is_chain() { (self.0 - Leg::CHAIN).into() } else { 1 }
    }
}

impl Tree {
    pub(super) fn len(&self) -> u32 {
        self.0.len() as u32
    }

    pub(super) fn push(&mut self, link: Link, meter: &Meter) -> Result<(), Stop> {
        // Room for a path as long as the tree.
        meter.take(size_of::<Leg>())?;
        meter.push(&mut self.0, link)
    }

    pub(super) fn path(&self, route: &Route) -> Vec<Leg> {
        let links = std::iter::successors(Some(route.node), |&node| Some(self.0[node as usize].parent));
        let mut path: Vec<_> = links.take_while(|&node| node != 0).map(|node| self.0[node as usize].leg).collect();
        path.reverse();
        path.extend(&route.beyond);
        path
    }
}

impl<C: Cell> Context<'_, C> {
    /// Plays a path from the start, showing each choice and the action taken there. The machine ends at the last
    /// choice. Only the last move of a path can end the fight or go wrong.
    pub(super) fn walk(
        &self,
        path: &[Leg],
        machine: &mut Machine<C>,
        mut visit: impl FnMut(&[C], usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        machine.stand_at(&self.start);
        for &leg in path {
            for _ in 0..leg.moves() {
                let (action, goes_on) = match &self.problem.order {
                    Some(order) if leg.is_chain() => forced_move(order, machine),
                    _ => (leg.0 as usize, machine.play(leg.0 as usize) == Ok(Moved::On)),
                };
                visit(machine.here(), action)?;
                if goes_on {
                    machine.advance();
                }
            }
        }
        Ok(())
    }

    /// The shortest gaining loop that closes at `state`, where the path leads.
    pub(super) fn gaining_loop(
        &self,
        path: &[Leg],
        state: &[C],
        machine: &mut Machine<C>,
        poller: &mut BudgetPoller,
    ) -> Result<Option<Loop>, Stop> {
        let (mut moves, mut latest) = (0, None);
        self.walk(path, machine, |earlier, _| {
            latest = self.gain(state, earlier).map(|gain| (moves, gain)).or(latest);
            moves += 1;
            poller.poll()
        })?;
        Ok(latest.map(|(start, gain)| Loop { start, end: moves, gain }))
    }
}

/// Plays one move of a chain that was played before.
fn forced_move<C: Cell>(order: &Order, machine: &mut Machine<C>) -> (usize, bool) {
    let action = order.phases[order.phases.len() - 1];
    match (machine.play(action), order.heal) {
        (Ok(Moved::Ended(ending)), Some(heal)) if ending != Ending::Won => (heal, machine.play(heal) == Ok(Moved::On)),
        (moved, _) => (action, moved == Ok(Moved::On)),
    }
}
