//! From some states to those that follow. This reads the store and never changes it, so it can run on any thread.

use std::ops::Range;

use super::context::{BudgetPoller, Context};
use super::open::{Batch, Label};
use super::route::{Leg, Link, Route, Tree};
use super::score::Score;
use super::statistics::Statistics;
use crate::analysis::Order;
use crate::base::budget::Stop;
use crate::model::Ending;
use crate::model::code::{Fault, TURNS};
use crate::model::machine::{Cell, Machine, Moved, Stretch, Trouble};
use crate::states::memory::Meter;
use crate::states::packing::{Layout, Place};
use crate::states::store::Store;

/// A chain goes back to the queue after this many moves, where dominance ends it if it gets nowhere.
const LONGEST_CHAIN: u32 = 1 << 16;

/// After this many moves with no heal, a chain tries to play the rest of them at once.
const STEADY_RUN: u32 = 4;

/// The most moves between two heals for which it tries the same with whole laps.
const LONGEST_LAP: u32 = 256;

/// What ends a pass early.
pub(super) enum PassEnd {
    Stopped(Stop),
    /// A state needs wider cells.
    Outgrown,
    Faulty(Box<(Fault, Route)>),
    /// The route passes through a gaining loop, and that settles it.
    Unbounded(Box<Route>),
}

/// What the workers of one round read.
pub(super) struct Round<'a, C> {
    pub(super) layout: &'a Layout<C>,
    pub(super) store: &'a Store<C>,
    pub(super) tree: &'a Tree,
    pub(super) meter: &'a Meter,
    /// These are the last nodes of the tree.
    pub(super) batch: &'a Batch<C>,
    pub(super) best: Option<&'a Score>,
    pub(super) cutoff: i128,
    /// Whether to drop at once the children that the store dominates already.
    pub(super) sifts: bool,
}

/// Expands one share of a round, and holds the results until they are merged.
pub(super) struct Worker<'s, C> {
    context: &'s Context<'s, C>,
    machine: Machine<'s, C>,
    place: Place<C>,
    poller: BudgetPoller<'s>,
    cutoff: i128,
    /// The state being expanded, with its own node as `link.parent`.
    from: Label,
    /// In a chain, the state after the last heal, and the state one move back.
    healed: Vec<C>,
    struck: Vec<C>,
    pub(super) children: Batch<C>,
    pub(super) best: Option<(Score, Route)>,
    pub(super) statistics: Statistics,
    pub(super) halt: Option<PassEnd>,
}

impl From<Stop> for PassEnd {
    fn from(stop: Stop) -> PassEnd {
        PassEnd::Stopped(stop)
    }
}

impl<'s, C: Cell> Worker<'s, C> {
    pub(super) fn new(context: &'s Context<'s, C>, layout: &Layout<C>, root: Label) -> Self {
        Worker {
            context,
            machine: context.machine(),
            place: layout.blank_place(),
            poller: context.poller(),
            cutoff: i128::MAX,
            from: root,
            healed: context.start.clone(),
            struck: context.start.clone(),
            children: Batch::new(context.start.len()),
            best: None,
            statistics: Statistics::default(),
            halt: None,
        }
    }

    pub(super) fn expand(&mut self, round: &Round<C>, mut share: Range<usize>) {
        self.cutoff = round.cutoff;
        self.halt = share.try_for_each(|index| self.expand_state(round, index)).err();
    }

    fn expand_state(&mut self, round: &Round<C>, index: usize) -> Result<(), PassEnd> {
        let (context, state) = (self.context, round.batch.state(index));
        self.from = round.batch.labels[index];
        self.from.link.parent = round.tree.len() - (round.batch.len() - index) as u32;
        if self.from.bound >= self.cutoff {
            return Ok(());
        }
        self.statistics.expanded += 1;
        self.statistics.reach(state[TURNS].into());
        // Looking only at these depths keeps all the replays within the cost of the search itself.
        if !context.gains.is_empty() && !self.from.is_pumped && self.from.depth.is_power_of_two() {
            let path = round.tree.path(&self.route(&[]));
            self.from.is_pumped = context.gaining_loop(&path, state, &mut self.machine, &mut self.poller)?.is_some();
            if self.from.is_pumped && context.problem.rules.rewards_endless_play() {
                return Err(PassEnd::Unbounded(Box::new(self.route(&[]))));
            }
        }
        self.machine.stand_at(state);
        if let Some(order) = &context.problem.order {
            return self.expand_in_order(round, order);
        }
        let mut is_stuck = true;
        for action in 0..context.problem.rules.actions.len() {
            is_stuck &= self.try_action(round, action, 0)? == Moved::Unusable;
        }
        if is_stuck { self.end(round, Ending::Stuck, &[]) } else { Ok(()) }
    }

    fn expand_in_order(&mut self, round: &Round<C>, order: &Order) -> Result<(), PassEnd> {
        let (phase, last) = (usize::from(self.from.phase), order.phases.len() - 1);
        let (mut is_threatened, mut has_move) = (false, false);
        let mut moved = Moved::Unusable;
        for (phase, &action) in order.phases.iter().enumerate().skip(phase) {
            moved =
                if phase == last { self.play(round, None, action)? } else { self.try_action(round, action, phase)? };
            is_threatened |= is_threat(moved) || moved == Moved::Unusable;
            has_move |= moved != Moved::Unusable;
        }
        if let Some(heal) = order.heal.filter(|_| is_threatened) {
            self.try_action(round, heal, phase)?;
            if moved == Moved::On {
                self.play(round, None, order.phases[last])?;
            }
        }
        match moved {
            Moved::On => self.chain(round, order),
            _ if has_move => Ok(()),
            _ => self.end_if_stuck(round),
        }
    }

    /// Goes on from the first move of the last phase, which has just been played, and stores nothing on the way.
    fn chain(&mut self, round: &Round<C>, order: &Order) -> Result<(), PassEnd> {
        let last = order.phases.len() - 1;
        let strikes = |times| Stretch { action: order.phases[last], gives: Moved::On, times };
        // Laps pass over the endings that a heal avoids, so those must not count.
        let skips_heals = !self.context.problem.rules.wins.is_empty();
        let (mut moves, mut next_look, mut next_try) = (0, 1, 0);
        // What the move just played healed from, and the strikes before it since the last heal.
        let (mut threat, mut run, mut has_healed) = (None, 0, false);
        loop {
            moves += 1;
            if moves >= next_look {
                next_look = moves + 4 + moves / 4;
                if self.bound_of_next().is_none() {
                    return Ok(());
                }
            }
            let mut skipped = 0;
            if let Some((gives, heal)) = threat.zip(order.heal) {
                self.machine.advance();
                if skips_heals && has_healed && moves >= next_try && run <= LONGEST_LAP {
                    let lap = [strikes(run), Stretch { gives, ..strikes(1) }, Stretch { action: heal, ..strikes(1) }];
                    skipped =
                        (run + 1) * self.machine.run_laps(&self.healed, &lap, (LONGEST_CHAIN - moves) / (run + 1));
                    next_try = if skipped == 0 { 2 * moves } else { 0 };
                }
                self.healed.copy_from_slice(self.machine.here());
                (run, has_healed) = (0, true);
            } else {
                run += 1;
                if run == STEADY_RUN {
                    self.struck.copy_from_slice(self.machine.here());
                }
                self.machine.advance();
                if run == STEADY_RUN {
                    skipped = self.machine.run_laps(&self.struck, &[strikes(1)], LONGEST_CHAIN - moves);
                    run += skipped;
                }
            }
            moves += skipped;
            self.statistics.chained += 1 + u64::from(skipped);
            self.statistics.reach(self.machine.here()[TURNS].into());
            let leg = Leg::chain(moves);
            if moves == LONGEST_CHAIN {
                return self.requeue(round, leg, last);
            }
            let moved = self.play(round, Some(leg), order.phases[last])?;
            threat = match (moved, order.heal.filter(|_| is_threat(moved))) {
                (Moved::On, _) => None,
                (Moved::Unusable, _) => return self.requeue(round, leg, last),
                (_, Some(_)) if threat.is_some() => return self.requeue(round, leg, last),
                (_, Some(heal)) if self.play(round, Some(leg), heal)? == Moved::On => Some(moved),
                _ => return Ok(()),
            };
        }
    }

    /// Hands the state where a chain stands back to the queue.
    fn requeue(&mut self, round: &Round<C>, leg: Leg, phase: usize) -> Result<(), PassEnd> {
        self.machine.pass();
        self.keep_next(round, leg, phase)
    }

    /// Where an order has no move, the fight ends only if no other action is usable either.
    fn end_if_stuck(&mut self, round: &Round<C>) -> Result<(), PassEnd> {
        for action in 0..self.context.problem.rules.actions.len() {
            if self.play(round, None, action)? != Moved::Unusable {
                return Ok(());
            }
        }
        self.end(round, Ending::Stuck, &[])
    }

    #[inline]
    fn try_action(&mut self, round: &Round<C>, action: usize, phase: usize) -> Result<Moved, PassEnd> {
        let moved = self.play(round, None, action)?;
        if moved == Moved::On {
            self.keep_next(round, Leg::action(action), phase)?;
        }
        Ok(moved)
    }

    /// Plays from where the machine stands, which is `after` the state being expanded, and notes any ending.
    #[inline(always)]
    fn play(&mut self, round: &Round<C>, after: Option<Leg>, action: usize) -> Result<Moved, PassEnd> {
        self.poller.poll()?;
        let legs = || [after.unwrap_or(Leg::chain(0)), Leg::action(action)];
        let moved = self.machine.play(action).map_err(|trouble| self.halt_for(trouble, &legs()))?;
        if let Moved::Ended(ending) = moved {
            self.end(round, ending, &legs())?;
        }
        Ok(moved)
    }

    #[inline]
    fn keep_next(&mut self, round: &Round<C>, leg: Leg, phase: usize) -> Result<(), PassEnd> {
        let Some(bound) = self.bound_of_next() else { return Ok(()) };
        let link = Link { leg, ..self.from.link };
        let label = Label { bound, link, depth: self.from.depth + 1, phase: phase as u16, ..self.from };
        if round.sifts {
            round.layout.locate(self.machine.next(), label.phase, label.is_pumped, &mut self.place);
            self.statistics.sifted += 1;
            if round.store.dominates(&self.place) {
                self.statistics.sifted_out += 1;
                self.statistics.has_dominated = true;
                return Ok(());
            }
        }
        Ok(self.children.push(self.machine.next(), label, round.meter)?)
    }

    /// `None` if the bound rules the state out. For a pumped state any qualifying play will do.
    #[inline]
    fn bound_of_next(&mut self) -> Option<i128> {
        let bound = self.context.problem.scale.bound(self.machine.next());
        self.statistics.has_hopeless |= bound == i128::MAX;
        let bound = if self.from.is_pumped && bound != i128::MAX { i128::MIN } else { bound };
        (bound < self.cutoff).then_some(bound)
    }

    #[inline]
    fn end(&mut self, round: &Round<C>, ending: Ending, legs: &[Leg]) -> Result<(), PassEnd> {
        self.statistics.end(ending);
        if self.context.problem.rules.qualifies(ending) { self.qualify(round, ending, legs) } else { Ok(()) }
    }

    fn qualify(&mut self, round: &Round<C>, ending: Ending, legs: &[Leg]) -> Result<(), PassEnd> {
        if self.from.is_pumped {
            return Err(PassEnd::Unbounded(Box::new(self.route(legs))));
        }
        let scale = self.context.problem.scale;
        let goal = if ending == Ending::Stuck { self.machine.goal_here() } else { self.machine.goal() };
        let score = scale.score(goal.map_err(|trouble| self.halt_for(trouble, legs))?);
        if score.beats(self.best.as_ref().map(|(best, _)| best).or(round.best)) {
            self.cutoff = scale.cutoff(Some(&score));
            self.best = Some((score, self.route(legs)));
        }
        Ok(())
    }

    fn route(&self, legs: &[Leg]) -> Route {
        Route { node: self.from.link.parent, beyond: legs.into() }
    }

    #[cold]
    fn halt_for(&self, trouble: Trouble, legs: &[Leg]) -> PassEnd {
        match trouble {
            Trouble::Outgrown => PassEnd::Outgrown,
            Trouble::Fault(fault) => PassEnd::Faulty(Box::new((*fault, self.route(legs)))),
        }
    }
}

fn is_threat(moved: Moved) -> bool {
    matches!(moved, Moved::Ended(ending) if ending != Ending::Won)
}
