//! The exact distribution of a stage of a turn.
//!
//! The rules are first cut down to what can matter. A stage then runs on a set of weighted memories, which merge before
//! each draw, so its cost follows the number of different memories and not the number of ways to reach them.

mod clock;
mod distribution;
pub(crate) mod draw;
mod hoist;
mod live;
mod machine;
mod run;
mod signs;
mod steps;
mod tally;
mod words;

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::model::code::{Expr, Formula, Slot, TURNS};
use crate::model::turn::{Stage, TurnGraph};
use crate::model::{Ending, Rules};
pub(super) use clock::Clock;
use live::{Needs, Pruned};
use machine::{Op, Test};
pub(super) use run::{Fate, Interruption, Runner};
use signs::Signs;
use steps::Instruction;
pub(super) use words::{Word, Words};

pub(super) struct Program {
    code: Vec<Op>,
    /// The variables that decide its distribution, and those that it sets. Tallies are in neither.
    pub(super) inputs: Vec<Slot>,
    pub(super) outputs: Vec<Slot>,
    /// The tallies that it may change, and the score for each unit.
    tallies: Vec<(Slot, RBig)>,
    pub(super) is_certain: bool,
}

/// The rules, ready to run. A *score* is the goal's value, negated if less is better.
pub(super) struct Turn<'r> {
    pub(super) rules: &'r Rules,
    pub(super) graph: TurnGraph<'r>,
    programs: Vec<Program>,
    endings: Vec<(Test, Ending)>,
    requirements: Vec<Vec<Test>>,
    conditions: Vec<(usize, Test)>,
    goal: Test,
    slot_count: usize,
    /// The slot that is 1 once a stage has begun a turn.
    tick: Slot,
    /// The variables that are paid as rewards, and the score for each unit. Each stage counts them from 0.
    tallies: Vec<(Slot, RBig)>,
    /// Whether the goal reads nothing but tallies.
    is_all_tallies: bool,
    /// Whether no stage can add to the score through a tally.
    tallies_never_gain: bool,
    /// The variables that a state keeps at a choice, and between an action and `after`.
    pub(super) at_choice: Vec<Slot>,
    pub(super) at_close: Vec<Slot>,
    pub(super) clock: Clock,
}

impl<'r> Turn<'r> {
    pub(super) fn new(rules: &'r Rules, budget: &Budget) -> Result<Turn<'r>, Stop> {
        let (variables, tick, mut slot_count) = (rules.variables.len(), rules.slot_count, rules.slot_count + 1);
        let graph = TurnGraph::new(rules);
        let stages = steps::stages(&graph, tick).into_iter();
        let stages: Vec<_> = stages.map(|steps| hoist::hoist(steps, variables, &mut slot_count)).collect();
        let prune = |goal: &[Slot], carried: &[Slot]| {
            Needs { graph: &graph, slot_count, tick, goal, carried }.prune(&stages, budget)
        };

        let mut goal = goal_reads(rules);
        let mut pruned = prune(&goal, &goal)?;
        let factors = tally::tallies(&graph, &goal, pruned.stages.iter().map(|stage| &stage.steps[..]));
        let factor_of = |slot: &Slot| factors.binary_search_by_key(slot, |it| it.0).ok().map(|it| &factors[it].1);
        let (is_all_tallies, goal_steers_by_turns) = (factors.len() == goal.len(), factor_of(&TURNS).is_none());
        let is_summed = |slot: &Slot| *slot != TURNS && factor_of(slot).is_some();
        if !goal.is_empty() {
            goal.retain(|&slot| slot != TURNS || goal_steers_by_turns);
            pruned = prune(&goal, &goal.iter().copied().filter(is_summed).collect::<Vec<_>>())?;
        }

        let unit = match &rules.goal.denominator {
            Expr::Constant(denominator) => RBig::from_parts_signed(sign(rules).to_big(), denominator.to_big()),
            _ => RBig::ZERO,
        };
        let price = |slot: Slot| {
            let factor = factor_of(if slot == tick { &TURNS } else { &slot }).filter(|_| slot != TURNS)?;
            Some((slot, &unit * factor.to_big()))
        };
        let kept = |slots: &[Slot]| slots.iter().copied().filter(|it| *it < variables && !is_summed(it)).collect();
        let kept_of = |live: &FixedBitSet| kept(&live.ones().collect::<Vec<_>>());
        let (clock, tallies_never_gain) =
            (clock(&graph, &pruned, goal_steers_by_turns), never_gain(rules, &pruned, &factors, slot_count));
        let program = |stage: live::PrunedStage| Program {
            inputs: kept(&stage.inputs),
            outputs: kept(&stage.outputs),
            tallies: stage.outputs.iter().copied().filter_map(price).collect(),
            is_certain: !steps::draws(&stage.steps),
            code: machine::flatten(stage.steps),
        };
        let test = |formula: &Formula| Test::new(&graph, formula);
        let lines = rules.strategy.iter().flat_map(|strategy| &strategy.lines);
        let requirements = rules.actions.iter().map(|it| it.requirements.iter().map(|it| test(&it.holds)).collect());
        Ok(Turn {
            rules,
            endings: graph.tests.iter().map(|it| (test(&it.rule.holds), it.ending)).collect(),
            requirements: requirements.collect(),
            conditions: lines.map(|(action, condition)| (*action, test(condition))).collect(),
            goal: test(&rules.goal.numerator),
            slot_count,
            tick,
            tallies: factors.iter().map(|(slot, factor)| (*slot, &unit * factor.to_big())).collect(),
            is_all_tallies,
            tallies_never_gain,
            at_choice: kept_of(&pruned.at_choice),
            at_close: kept_of(&pruned.at_close),
            clock,
            programs: pruned.stages.into_iter().map(program).collect(),
            graph,
        })
    }

    pub(super) fn program(&self, stage: Stage) -> &Program {
        &self.programs[stage.index()]
    }

    /// The variables that are paid as rewards.
    pub(super) fn tallies(&self) -> impl Iterator<Item = Slot> {
        self.tallies.iter().map(|(slot, _)| *slot)
    }
}

fn sign(rules: &Rules) -> Int {
    Int::Small(rules.goal.objective.reward(1))
}

fn goal_reads(rules: &Rules) -> Vec<Slot> {
    let mut reads = FixedBitSet::with_capacity(rules.slot_count);
    live::mark_formula(&rules.goal.numerator, rules.variables.len(), &mut reads);
    rules.goal.denominator.visit_reads(&mut |slots| reads.insert_range(slots));
    reads.ones().filter(|&slot| slot < rules.variables.len()).collect()
}

fn clock(graph: &TurnGraph, pruned: &Pruned, watches_goal: bool) -> Clock {
    let (rules, mut clock) = (graph.rules, Clock::UNREAD);
    for stage in &pruned.stages {
        steps::walk(&stage.steps, &mut |step| {
            if !matches!(step, Instruction::Set(TURNS, ..)) {
                step.operands().into_iter().for_each(|operand| clock.watch(operand));
            }
        });
    }
    let tests = steps::guards(rules).chain(graph.tests.iter().map(|test| &test.rule.holds));
    for formula in tests.chain(watches_goal.then_some(&rules.goal.numerator)) {
        formula.visit_expressions(&mut |expr, _| clock.watch(expr));
    }
    clock.watch(&rules.goal.denominator);
    clock
}

fn never_gain(rules: &Rules, pruned: &Pruned, factors: &[(Slot, Int)], slot_count: usize) -> bool {
    let mut signs: Vec<_> = rules.variables.iter().map(|variable| Signs::of(&variable.start.into())).collect();
    signs.resize(slot_count, Signs::default());
    factors.iter().filter(|(slot, _)| *slot != TURNS).for_each(|(slot, _)| signs[*slot] = Signs::default());
    signs::widen(&mut signs, &pruned.stages.iter().map(|stage| &stage.steps[..]).collect::<Vec<_>>());
    signs[TURNS] = Signs::of(&Int::ONE);
    factors.iter().all(|(slot, factor)| !signs[*slot].times(Signs::of(&(factor * sign(rules)))).positive)
}
