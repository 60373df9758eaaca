//! The exact distribution of a stage of a turn.
//!
//! The rules are first cut down to what can matter. A stage then runs on a set of weighted memories, which merge before
//! each draw, so its cost follows the number of different memories and not the number of ways to reach them.

mod distribution;
pub(crate) mod draw;
mod hoist;
mod machine;
pub(crate) mod pool;
mod run;
mod signs;
mod words;

use dashu_ratio::RBig;

use crate::analysis::dataflow::{Dataflow, PrunedStage, TurnPeriod, instruction};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::model::code::{Expr, Formula, Slot, TURNS};
use crate::model::turn::{Stage, TurnGraph};
use crate::model::{Ending, Rules};
use machine::{Op, Test};
pub(super) use run::{Fate, Interruption, Runner};
use signs::Signs;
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
    /// How many explosions of a die are followed. Larger totals are one result, known only by a bound.
    pub(super) explosions: usize,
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
    pub(super) period: TurnPeriod,
}

/// The rules, cut down to what can matter.
pub(super) struct Reduced {
    pub(super) flow: Dataflow,
    /// The slot that is 1 once a stage has begun a turn.
    pub(super) tick: Slot,
    pub(super) slot_count: usize,
    /// Whether no stage can add to the score through a tally.
    pub(super) never_gains: bool,
}

impl Reduced {
    pub(super) fn new(graph: &TurnGraph, budget: &Budget) -> Result<Reduced, Stop> {
        let rules = graph.rules;
        let (variables, tick, mut slot_count) = (rules.variables.len(), rules.slot_count, rules.slot_count + 1);
        let stages = instruction::stages(graph, tick).into_iter();
        let stages: Vec<_> = stages.map(|steps| hoist::hoist(steps, variables, &mut slot_count)).collect();
        let flow = Dataflow::new(graph, &stages, tick, slot_count, budget)?;
        Ok(Reduced { never_gains: never_gain(rules, &flow, slot_count), flow, tick, slot_count })
    }
}

impl<'r> Turn<'r> {
    pub(super) fn new(rules: &'r Rules, budget: &Budget) -> Result<Turn<'r>, Stop> {
        let (graph, variables) = (TurnGraph::new(rules), rules.variables.len());
        let Reduced { mut flow, tick, slot_count, never_gains: tallies_never_gain } = Reduced::new(&graph, budget)?;
        let stages = std::mem::take(&mut flow.stages);

        let unit = match &rules.goal.denominator {
            Expr::Constant(denominator) => RBig::from_parts_signed(sign(rules).to_big(), denominator.to_big()),
            _ => RBig::ZERO,
        };
        let price = |slot: Slot| {
            let factor = flow.factor(if slot == tick { TURNS } else { slot }).filter(|_| slot != TURNS)?;
            Some((slot, &unit * factor.to_big()))
        };
        let is_kept = |&slot: &Slot| slot < variables && (slot == TURNS || flow.factor(slot).is_none());
        let kept = |slots: &[Slot]| slots.iter().copied().filter(is_kept).collect();
        let program = |stage: PrunedStage| Program {
            inputs: kept(&stage.inputs),
            outputs: kept(&stage.outputs),
            tallies: stage.outputs.iter().copied().filter_map(price).collect(),
            is_certain: !instruction::draws(&stage.steps),
            code: machine::flatten(stage.steps),
        };
        let test = |formula: &Formula| Test::new(&graph, formula);
        let lines = rules.strategy.iter().flat_map(|strategy| &strategy.lines);
        let requirements = rules.actions.iter().map(|it| it.requirements.iter().map(|it| test(&it.holds)).collect());
        Ok(Turn {
            rules,
            explosions: 1,
            endings: graph.tests.iter().map(|it| (test(&it.rule.holds), it.ending)).collect(),
            requirements: requirements.collect(),
            conditions: lines.map(|(action, condition)| (*action, test(condition))).collect(),
            goal: test(&rules.goal.numerator),
            slot_count,
            tick,
            tallies: flow.tallies.iter().map(|(slot, factor)| (*slot, &unit * factor.to_big())).collect(),
            is_all_tallies: flow.is_all_tallies,
            tallies_never_gain,
            programs: stages.into_iter().map(program).collect(),
            at_choice: flow.at_choice,
            at_close: flow.at_close,
            period: flow.period,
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

fn never_gain(rules: &Rules, flow: &Dataflow, slot_count: usize) -> bool {
    let mut signs: Vec<_> = rules.variables.iter().map(|variable| Signs::of(&variable.start.into())).collect();
    signs.resize(slot_count, Signs::default());
    flow.tallies.iter().filter(|(slot, _)| *slot != TURNS).for_each(|(slot, _)| signs[*slot] = Signs::default());
    signs::widen(&mut signs, &flow.stages.iter().map(|stage| &stage.steps[..]).collect::<Vec<_>>());
    signs[TURNS] = Signs::of(&Int::ONE);
    flow.tallies.iter().all(|(slot, factor)| !signs[*slot].times(Signs::of(&(factor * sign(rules)))).positive)
}
