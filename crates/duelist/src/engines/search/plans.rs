//! From the paths of a search to plans, and to the reason why a fight is unbounded.

use std::ops::Range;

use super::context::Context;
use super::route::{Leg, Loop};
use crate::base::budget::Stop;
use crate::engines::reasons::Cause;
use crate::model::machine::Cell;
use crate::plan::{Item, Plan, Step};

/// A path of up to this many moves is made a plan even after a limit was reached.
const QUICK_PATH: u64 = 1 << 21;

impl<C: Cell> Context<'_, C> {
    pub(super) fn plan(&self, path: &[Leg]) -> Result<Plan, Stop> {
        self.plan_of_moves(path, 0..u64::MAX)
    }

    /// For a path that was found to pass through a gaining loop.
    pub(super) fn unbounded_cause(&self, path: &[Leg]) -> Result<Cause, Stop> {
        let (mut machine, mut poller) = (self.machine(), self.poller());
        let mut depth = 1;
        let Loop { start, end, gain } = loop {
            self.walk(&path[..depth], &mut machine, |_, _| poller.poll())?;
            let state = machine.here().to_vec();
            match self.gaining_loop(&path[..depth], &state, &mut machine, &mut poller)? {
                Some(found) => break found,
                None => depth *= 2,
            }
        };
        let plan = |moves| self.plan_of_moves(&path[..depth], moves).map(Box::new);
        Ok(Cause::GainingLoop { opening: plan(0..start)?, cycle: plan(start..end)?, gain: gain.slot })
    }

    /// Folds the actions a piece at a time, since chains make plans far longer than what the search holds.
    fn plan_of_moves(&self, path: &[Leg], wanted: Range<u64>) -> Result<Plan, Stop> {
        let names = || self.problem.rules.actions.iter().map(|action| action.name.clone());
        let memory_limit = self.problem.budget.memory_limit;
        let piece = (memory_limit / 512).clamp(1 << 12, 1 << 21);
        let is_quick = path.iter().map(|leg| leg.moves()).sum::<u64>() <= QUICK_PATH;
        let (mut plan, mut bytes) = (Plan::over(names()), 0);
        let mut fold = |actions: &mut Vec<usize>| {
            let steps = Plan::folded(names().collect(), actions).steps;
            actions.clear();
            bytes += 2 * bytes_of(&steps);
            steps.into_iter().for_each(|step| plan.push(step));
            if bytes > memory_limit / 8 { Err(Stop::Memory) } else { Ok(()) }
        };
        let (mut actions, mut moves, mut poller) = (Vec::new(), 0, self.poller());
        self.walk(path, &mut self.machine(), |_, action| {
            if wanted.contains(&moves) {
                actions.push(action);
            }
            moves += 1;
            if actions.len() == piece {
                fold(&mut actions)?;
            }
            if is_quick { Ok(()) } else { poller.poll() }
        })?;
        fold(&mut actions)?;
        Ok(plan)
    }
}

fn bytes_of(steps: &[Step]) -> usize {
    let inner = |step: &Step| if let Item::Group(inner) = &step.item { bytes_of(inner) } else { 0 };
    size_of_val(steps) + steps.iter().map(inner).sum::<usize>()
}
