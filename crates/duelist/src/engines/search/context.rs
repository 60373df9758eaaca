//! What every pass of one search shares, and none changes.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::score::Scale;
use crate::analysis::{Better, Order, VariableFacts};
use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::code::TURNS;
use crate::model::machine::{Cell, Machine, Program};
use crate::model::quantity::Side;
use crate::states::packing::Axis;

/// A search's question, for cells of any width.
pub(super) struct Problem<'r> {
    pub(super) rules: &'r Rules,
    pub(super) variable_facts: &'r [VariableFacts],
    pub(super) order: Option<Order>,
    pub(super) scale: &'r Scale,
    pub(super) budget: &'r Budget,
    pub(super) pool: OnceLock<Option<ThreadPool>>,
}

pub(super) struct Context<'p, C> {
    pub(super) problem: &'p Problem<'p>,
    pub(super) program: Program<C>,
    /// The first choice.
    pub(super) start: Vec<C>,
    /// The variables in which a loop's gain makes the goal unbounded.
    pub(super) gains: Vec<Axis>,
    moves_between_checks: u32,
}

/// Looks at the budget now and then.
pub(super) struct BudgetPoller<'p> {
    budget: &'p Budget,
    period: u32,
    left: u32,
}

impl Problem<'_> {
    /// Started at the first call. `None` where work stays on the caller's thread.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        // Each thread has a stack and an allocator's arena of its own.
        let threads = self.budget.threads.min(self.budget.memory_limit >> 24).min(64);
        if threads <= 1 || cfg!(target_family = "wasm") {
            return None;
        }
        self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).as_ref()
    }

    /// A variable that only adds up and never improves, so that states can be taken in its order.
    pub(super) fn path_cost(&self) -> Option<Axis> {
        let is_fit =
            |it: &VariableFacts| it.is_cost && it.never_improves && (it.least.is_none() || it.least != it.greatest);
        self.variable_facts.iter().enumerate().filter(|(_, it)| is_fit(it)).find_map(|(slot, it)| Axis::of(slot, it))
    }
}

impl<'p, C: Cell> Context<'p, C> {
    /// `None` if the first choice needs wider cells.
    pub(super) fn new(problem: &'p Problem<'p>, start: &[i128]) -> Option<Self> {
        let start: Vec<C> = start.iter().map(|&cell| C::try_from(cell).ok()).collect::<Option<_>>()?;
        let program = Program::new(problem.rules);
        let may_be_unbounded = problem.scale.is_discrete() && problem.scale.bound(&start) == i128::MIN;
        let is_endless = problem.rules.rewards_endless_play();
        let gains = (problem.variable_facts.iter().enumerate())
            .filter(|&(slot, it)| {
                may_be_unbounded && it.is_lasting && !it.never_improves && (!is_endless || slot == TURNS)
            })
            .filter_map(|(slot, it)| Axis::of(slot, it))
            .collect();
        let moves_between_checks = ((1 << 17) / program.longest_move.saturating_add(start.len() as u64)).max(1) as u32;
        Some(Context { problem, program, start, gains, moves_between_checks })
    }

    pub(super) fn machine(&self) -> Machine<'_, C> {
        Machine::new(self.problem.rules, &self.program)
    }

    /// A price for each directed variable that a `lose` line reads. All that it has at the start is worth `caution`
    /// times the bound there.
    pub(super) fn surcharges(&self, caution: f64) -> Vec<(Axis, f64)> {
        let Problem { rules, variable_facts, scale, .. } = self.problem;
        let worth = caution * scale.bound(&self.start).unsigned_abs().clamp(1, 1 << 40) as f64;
        let is_vital = |slot| slot != TURNS && rules.losses.iter().any(|line| line.reads_any(&(slot..slot + 1)));
        let priced = variable_facts.iter().enumerate().filter(|&(slot, _)| is_vital(slot)).filter_map(|(slot, it)| {
            let start: i128 = self.start[slot].into();
            let worst = if it.better == Better::More { it.least } else { it.greatest };
            Some((Axis::of(slot, it)?, worth / (start.abs_diff(worst.unwrap_or(0)) as f64 + 1.0)))
        });
        priced.collect()
    }

    pub(super) fn poller(&self) -> BudgetPoller<'p> {
        BudgetPoller { budget: self.problem.budget, period: self.moves_between_checks, left: self.moves_between_checks }
    }

    /// The variable gained, if `later` dominates `earlier` and is strictly better in one of `gains`.
    pub(super) fn gain(&self, later: &[C], earlier: &[C]) -> Option<Axis> {
        let gain = self.gains.iter().find(|axis| axis.coordinate(later) < axis.coordinate(earlier))?;
        let is_no_worse = |((variable, &later), &earlier): ((&VariableFacts, &C), &C)| {
            let (later, earlier): (i128, i128) = (later.into(), earlier.into());
            let is_ordered = match variable.better {
                Better::More => later > earlier,
                Better::Less => later < earlier,
                Better::Either => true,
                Better::Unknown => false,
            };
            later == earlier
                || is_ordered
                    && Side::of_cell(later) == Side::of_cell(earlier)
                    && (variable.stride == 1 || later.abs_diff(earlier).is_multiple_of(variable.stride as u128))
        };
        self.problem.variable_facts.iter().zip(later).zip(earlier).all(is_no_worse).then_some(*gain)
    }
}

impl BudgetPoller<'_> {
    /// Counts one move.
    #[inline]
    pub(super) fn poll(&mut self) -> Result<(), Stop> {
        self.left -= 1;
        if self.left > 0 {
            return Ok(());
        }
        self.left = self.period;
        self.budget.check()
    }
}
