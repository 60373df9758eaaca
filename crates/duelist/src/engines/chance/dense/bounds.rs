//! Bounds on the goal from passes over a graph. They only tighten.

use dashu_ratio::RBig;

use super::Refusal;
use super::graph::Graph;
use super::layout::Layout;
use super::program::Program;
use super::reach;
use super::runs::Runs;
use super::values::{self, Criterion, FLOOR_ERROR, Instructions, Order, Pass, Side};
use crate::base::budget::Budget;
use crate::engines::chance::Request;
use crate::engines::reasons::NotDense;
use crate::model::code::Expr;
use crate::model::{Objective, Owner, Rules};

/// Smaller values cannot be told from 0.
const SMALLEST: f64 = 1e-90;
/// An iteration's tolerance is this part of the precision, shared among the components that a play can pass.
const SHARE_OF_PRECISION: f64 = 5e-3;
/// Well above the rounding of a sum.
const FINEST: f64 = 4e-15;
const FINEST_WITH_MIXES: f64 = 5e-14;
/// A graph this small gets the finest tolerance, and a value that may be a whole number is left to be proved exactly.
const SMALL: u64 = 20_000;

pub(super) struct Bounds<'b> {
    rules: &'b Rules,
    program: &'b Program,
    request: Request,
    instructions: Instructions,
    pub(super) lower: Option<RBig>,
    pub(super) upper: Option<RBig>,
    pub(super) threads: usize,
}

/// How much of the graph is explored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Growing,
    /// It may grow no more.
    Stopped,
    Complete,
}

pub(super) enum Finding {
    /// The bounds are as close as was asked, and this policy reaches the worse.
    Tight(Runs),
    Loose,
    Unwinnable,
}

impl<'b> Bounds<'b> {
    pub(super) fn new(
        rules: &'b Rules,
        program: &'b Program,
        request: Request,
        instructions: Instructions,
    ) -> Bounds<'b> {
        let [lower, upper] = [RBig::ZERO, RBig::ONE].map(|bound| rules.goal.is_chance.then_some(bound));
        Bounds { rules, program, request, instructions, lower, upper, threads: 1 }
    }

    /// Nodes that are not explored count as lost for one bound, and as won at once for the other.
    pub(super) fn tighten(
        &mut self,
        graph: &Graph,
        layout: &Layout,
        extent: Extent,
        budget: &Budget,
    ) -> Result<Finding, Refusal> {
        let is_complete = extent == Extent::Complete;
        if reach::meets_fault(graph, budget)? {
            return Err(NotDense::Fault.into());
        }
        let mut order = Order::new(graph, budget)?;
        if budget.threads > 1 && order.peak_bytes() > budget.memory_limit / 2 {
            order = Order::new(graph, &Budget { threads: 1, ..budget.clone() })?;
        }
        let criterion = match (self.rules.goal.objective == Objective::Maximize) == (layout.scale.sign > 0) {
            _ if self.rules.goal.is_chance => Criterion::Chance,
            _ if self.rules.rewards_endless_play() => Criterion::Endurance,
            true => Criterion::Reward,
            false => Criterion::Cost,
        };
        let visits = f64::from(order.depth) + layout.axis.map_or(1.0, |axis| axis.usual.len() as f64 / 8.0);
        let has_mixes = graph.has_owner(|owner| matches!(owner, Owner::Both(..)));
        let finest = if has_mixes { FINEST_WITH_MIXES } else { FINEST };
        let usual = if graph.size() <= SMALL {
            finest
        } else {
            (self.request.precision.part() * SHARE_OF_PRECISION / visits).max(finest)
        };
        let mut has_hope =
            is_complete || criterion == Criterion::Chance || criterion == Criterion::Cost && self.program.never_gains;
        if !has_hope && extent == Extent::Growing {
            // Lanes that no play comes to may lead on for ever.
            has_hope = reach::meets_frontier(graph, budget) == Ok(false);
            if !has_hope && self.request.declines_endless {
                return Err(NotDense::Endless.into());
            }
        }
        let hasty = (has_mixes && order.depth > 0 && criterion == Criterion::Chance).then_some((usual, true));
        let finer = (is_complete && usual > finest).then_some((finest, false));
        for (tolerance, is_hasty) in [hasty, Some((usual, false)), finer].into_iter().flatten() {
            let Request { wants_policy, .. } = self.request;
            let pass = Pass {
                criterion,
                is_optimistic: false,
                tolerance,
                wants_policy,
                is_patient: has_mixes || graph.size() > 100 * SMALL,
                is_hasty,
                instructions: self.instructions,
            };
            let wary = values::solve(graph, &order, &pass, budget)?;
            self.threads = wary.threads;
            let is_best_yet = self.admit(wary.value, pass.side(), layout);
            if extent == Extent::Growing
                && graph.size() > 50 * SMALL
                && !(SMALLEST..f64::INFINITY).contains(&wary.value)
            {
                return Ok(Finding::Loose);
            }
            let pass = Pass { is_optimistic: true, wants_policy: false, ..pass };
            let mut hope = wary.value;
            // The error does not count how far a mix is from the best.
            if is_complete && wary.error < 1e-2 && !has_mixes {
                hope *= pass.side().factor(wary.error + f64::EPSILON);
                self.admit(hope, pass.side(), layout);
            }
            if !self.are_tight() && has_hope {
                hope = values::solve(graph, &order, &pass, budget)?.value;
                self.admit(hope, pass.side(), layout);
                if hope.is_infinite() && (hope > 0.0) == (criterion == Criterion::Cost) {
                    return Ok(Finding::Unwinnable);
                }
            }
            let is_tiny = has_hope && hope.max(wary.value).abs() < SMALLEST;
            // Fractions may not settle mixes in a loop.
            let is_small = graph.size() <= SMALL && !(has_mixes && order.depth > 0);
            let is_whole = self.may_be_whole() && (criterion != Criterion::Chance || wary.value > 0.5) && is_small;
            if (is_tiny || is_whole) && (self.lower.is_none() || self.lower != self.upper || self.unit().is_none()) {
                return Err(NotDense::Borderline.into());
            } else if self.are_tight() && (is_best_yet || !wants_policy) {
                return Ok(Finding::Tight(wary.runs));
            }
        }
        Ok(Finding::Loose)
    }

    /// In a game with neither dice nor mixes the value is that of some play, and so a multiple of this.
    fn unit(&self) -> Option<RBig> {
        let Expr::Constant(denominator) = &self.rules.goal.denominator else { return None };
        let is_pure = self.rules.is_game && !self.rules.has_chance && !self.rules.has_hidden_picks();
        is_pure.then(|| RBig::from_parts_signed(1.into(), denominator.to_big()))
    }

    fn may_be_whole(&self) -> bool {
        let Some((lower, upper)) = self.lower.as_ref().zip(self.upper.as_ref()) else { return false };
        lower.ceil() == upper.floor()
            && (upper - lower).to_f64().value() <= 1e-9 * upper.to_f64().value().abs().max(1.0)
    }

    fn are_tight(&self) -> bool {
        self.lower
            .as_ref()
            .zip(self.upper.as_ref())
            .is_some_and(|(lower, upper)| self.request.precision.accepts(lower, upper))
    }

    /// Takes a bound on the scaled goal. Whether it is within the precision of the best so far.
    fn admit(&mut self, value: f64, side: Side, layout: &Layout) -> bool {
        let value =
            if side == Side::Lower { (value - FLOOR_ERROR).next_down() } else { (value + FLOOR_ERROR).next_up() };
        let Some(value) = RBig::try_from(value).ok().filter(|_| value.abs() < f64::MAX) else { return false };
        let unscaled = (value.max(RBig::ZERO) - RBig::from(layout.scale.offset)) * RBig::from(layout.scale.sign);
        let (goal, is_lower) = (unscaled + &self.program.at_start, (side == Side::Lower) == (layout.scale.sign > 0));
        let goal = match self.unit() {
            Some(unit) if is_lower => RBig::from((goal / &unit).ceil()) * unit,
            Some(unit) => RBig::from((goal / &unit).floor()) * unit,
            None => goal,
        };
        let (bound, precision) = (if is_lower { &mut self.lower } else { &mut self.upper }, self.request.precision);
        let is_tighter = bound.as_ref().is_none_or(|old| (goal > *old) == is_lower);
        // Passes differ in their rounding, by far less than the precision.
        let is_near = bound.as_ref().is_some_and(|old| precision.accepts(old.min(&goal), old.max(&goal)));
        if is_tighter {
            *bound = Some(goal);
        }
        is_tighter || is_near
    }
}
