//! The order of a turn, as a graph: stages of straight code, joined by choices and left by tests of the endings.
//!
//! Whatever plays a fight follows this graph, except [`Game`](super::game::Game), which is the oracle. It borrows the
//! rules' code, so it costs a few words for each action. `docs/internals/turn.md` has an example.

use std::borrow::Cow;
use std::ops::Range;

use super::code::{Expr, Formula, Operator, Slot, Statement, TURNS};
use super::{Ending, EndingRule, Requirement, Rules};

/// Names a run of steps with one way in and one way on. No local lives past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Up to the first choice.
    Start,
    /// From an action that ends the turn up to the next turn's first choice.
    Close,
    Action(usize),
}

/// The stages that no choice leads to.
const UNCHOSEN: [Stage; 2] = [Stage::Start, Stage::Close];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step<'r> {
    /// The only step that draws. A `CheckEndings` in it stands for the tests that are [`due`](TurnGraph::due).
    Code(&'r [Statement]),
    /// One of the graph's [`tests`](TurnGraph::tests).
    Test(usize),
    /// Adds 1 to `turns`, which nothing else changes.
    CountTurn,
}

/// Where play goes after a stage, unless the fight has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    /// One with a lower index, so every loop passes a choice.
    Stage(Stage),
    /// The [`owner`](super::Action::owner) of the actions that are usable there makes it.
    Choice,
}

/// Ends the fight if its rule holds.
pub(crate) struct EndingTest<'r> {
    pub(crate) rule: Cow<'r, EndingRule>,
    pub(crate) ending: Ending,
}

/// One way on from a choice. It is open if all its requirements hold, tested in order.
pub(crate) struct Alternative<'r> {
    pub(crate) requirements: &'r [Requirement],
    pub(crate) stage: Stage,
}

pub(crate) struct TurnGraph<'r> {
    pub(crate) rules: &'r Rules,
    /// The ending lines in the order in which they are tried, and then the turn limit.
    pub(crate) tests: Vec<EndingTest<'r>>,
    line_count: usize,
    stages: Vec<(Vec<Step<'r>>, Next)>,
    alternatives: Vec<Alternative<'r>>,
}

impl Stage {
    /// Its position in [`TurnGraph::stages`].
    pub(crate) fn index(self) -> usize {
        match self {
            Stage::Start => 0,
            Stage::Close => 1,
            Stage::Action(action) => 2 + action,
        }
    }
}

impl<'r> TurnGraph<'r> {
    pub(crate) fn new(rules: &'r Rules) -> TurnGraph<'r> {
        let mut tests: Vec<_> =
            rules.ending_lines().map(|rule| EndingTest { rule: Cow::Borrowed(rule), ending: rule.ending }).collect();
        let line_count = tests.len();
        tests.extend(turn_limit(rules));
        let mut graph = TurnGraph { rules, tests, line_count, stages: Vec::new(), alternatives: Vec::new() };

        let mut begin: Vec<_> = (line_count..graph.tests.len()).map(Step::Test).collect();
        begin.push(Step::CountTurn);
        begin.extend(graph.due(&(TURNS..TURNS + 1)).map(Step::Test));
        let start =
            [Step::Code(&rules.start)].into_iter().chain((0..line_count).map(Step::Test)).chain(begin.iter().copied());
        let start = start.chain((!rules.starts_at_choice).then_some(Step::Code(&rules.before)));
        let start = if rules.is_resumed { Vec::new() } else { start.collect() };
        let close = [Step::Code(&rules.after)].into_iter().chain(begin).chain([Step::Code(&rules.before)]).collect();

        let choice = Next::Choice;
        graph.stages = vec![(start, choice), (close, choice)];
        for (index, action) in rules.actions.iter().enumerate() {
            let next = if action.is_free { choice } else { Next::Stage(Stage::Close) };
            graph.stages.push((vec![Step::Code(&action.body)], next));
            graph.alternatives.push(Alternative { requirements: &action.requirements, stage: Stage::Action(index) });
        }
        graph
    }

    /// Each comes after the stage that it leads to.
    pub(crate) fn stages(&self) -> impl Iterator<Item = Stage> + use<> {
        UNCHOSEN.into_iter().chain((0..self.rules.actions.len()).map(Stage::Action))
    }

    /// The stages that another leads to.
    pub(crate) fn joins(&self) -> impl Iterator<Item = Stage> {
        UNCHOSEN.into_iter().filter(|&stage| self.stages.iter().any(|(_, next)| *next == Next::Stage(stage)))
    }

    pub(crate) fn steps(&self, stage: Stage) -> &[Step<'r>] {
        &self.stages[stage.index()].0
    }

    pub(crate) fn next(&self, stage: Stage) -> Next {
        self.stages[stage.index()].1
    }

    /// One alternative for each action. With none open, the fight ends as [`Ending::Stuck`].
    pub(crate) fn choice(&self) -> &[Alternative<'r>] {
        &self.alternatives
    }

    /// The tests to make, in order, once these slots have changed.
    pub(crate) fn due(&self, changed: &Range<Slot>) -> impl Iterator<Item = usize> {
        (0..self.line_count).filter(|&test| self.tests[test].rule.reads_any(changed))
    }
}

fn turn_limit<'r>(rules: &Rules) -> Option<EndingTest<'r>> {
    let (limit, span) = (Expr::Constant(rules.goal.turn_limit?.into()), rules.goal.numerator.span);
    let value = Expr::Binary(Operator::LessOrEqual, Box::new([limit, Expr::Slot(TURNS)]), span);
    let rule = EndingRule {
        holds: Formula { prelude: Vec::new(), value, span },
        reads: vec![TURNS],
        ending: Ending::OutOfTurns,
    };
    Some(EndingTest { rule: Cow::Owned(rule), ending: Ending::OutOfTurns })
}
