//! What one stage of a turn does to a row: a list of terms, each for an interval of lanes.

use smallvec::{SmallVec, smallvec};

use super::branch::{Branch, Value};
use super::layout::{FAR, Gain, Layout, NEAR, Refusal, decline};
use super::probability::Probability;
use super::walk::{Branches, Walk};
use crate::model::Rules;
use crate::model::code::{Expr, Formula, Slot, Statement, TURNS};
use crate::model::turn::{Stage, Step, TurnGraph};

/// No term is less likely than one in two to this power, which bounds the harm of an underflow.
const FINEST_BITS: usize = 160;

/// The values of the part of a row that a stage touches.
pub(super) type Cells = SmallVec<[i64; 4]>;

/// Disjoint intervals of lanes, ascending.
pub(super) type Intervals = SmallVec<[(i64, i64); 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Move {
    End { qualifies: bool },
    Shift(i64),
    To(i64),
}

#[derive(Debug)]
pub(super) struct Term {
    pub(super) low: i64,
    pub(super) high: i64,
    pub(super) moves: Move,
    /// Which of the kernel's effects it has on the row, unless the fight ends.
    pub(super) effect: usize,
    pub(super) chance: Probability,
    pub(super) weight: f64,
    /// What it adds to the goal, times its weight.
    pub(super) gain: f64,
    /// Whether the next turn has begun.
    pub(super) is_late: bool,
}

#[derive(Debug)]
pub(super) struct Kernel {
    /// On each of these lanes the terms' chances add up to 1.
    pub(super) usable: Intervals,
    /// Those with equal intervals stand together.
    pub(super) terms: Vec<Term>,
    pub(super) effects: Vec<Cells>,
    /// The most additions that it takes for one lane.
    pub(super) additions: usize,
}

/// The places in the row that a stage may read or write, ascending.
pub(super) fn touches(turn: &TurnGraph, stage: Stage, layout: &Layout) -> Vec<usize> {
    let mut marks = Marks { turn, is_touched: vec![stage == Stage::Start; turn.rules.slot_count] };
    for &step in turn.steps(stage) {
        match step {
            Step::Code(code) => marks.statements(code),
            Step::Test(test) => marks.test(test),
            Step::CountTurn => marks.is_touched[TURNS] = true,
        }
    }
    marks.places(layout)
}

/// The places in the row that decide on which lanes a stage runs, ascending.
pub(super) fn guards(turn: &TurnGraph, stage: Stage, layout: &Layout) -> Vec<usize> {
    let rules = turn.rules;
    let mut marks = Marks { turn, is_touched: vec![false; rules.slot_count] };
    if let Stage::Action(action) = stage {
        let lines = lines_up_to(rules, action);
        lines.iter().for_each(|(_, condition)| marks.formula(condition));
        for action in lines.iter().map(|line| line.0).chain([action]) {
            rules.actions[action].requirements.iter().for_each(|it| marks.formula(&it.holds));
        }
    }
    marks.places(layout)
}

/// Where a stage runs, in every row that has these cells in the places that guard it.
pub(super) fn lanes(walk: &mut Walk<'_>, stage: Stage, row: (&[usize], &[i64])) -> Result<Intervals, Refusal> {
    let start = walk.turn.rules.variables[walk.layout.lane].start as i64 * walk.layout.sign;
    let mut pieces: Intervals = match stage {
        Stage::Start => smallvec![(start, start)],
        Stage::Close => smallvec![(-FAR, FAR)],
        Stage::Action(action) => {
            let all = vec![branch_of(walk, row, (-FAR, FAR))];
            taking(walk, action, all)?.iter().map(|branch| (branch.low, branch.high)).collect()
        }
    };
    pieces.sort_unstable();
    pieces.dedup_by(|later, earlier| {
        let is_adjacent = later.0 == earlier.1 + 1;
        if is_adjacent {
            earlier.1 = later.1;
        }
        is_adjacent
    });
    Ok(pieces)
}

/// A stage's beginning, in which the rest of the row is unknown.
fn branch_of(walk: &Walk<'_>, (places, cells): (&[usize], &[i64]), (low, high): (i64, i64)) -> Branch {
    let layout = walk.layout;
    let mut memory = vec![Value::Unknown; walk.turn.rules.slot_count];
    // Where `turns` is not in the row, its period is 1.
    memory[TURNS] = Value::constant(0);
    memory[layout.lane] = Value::Line { slope: layout.sign, offset: 0 };
    places.iter().zip(cells).for_each(|(&place, &cell)| memory[layout.row[place]] = Value::constant(cell));
    if let Gain::Tally(slot) = layout.gain {
        memory[slot] = Value::Tally(0);
    }
    Branch { low, high, memory, chance: Probability::ONE, is_late: false }
}

/// The strategy's lines, up to the last that names the action.
fn lines_up_to(rules: &Rules, action: usize) -> &[(usize, Formula)] {
    let lines = rules.strategy.as_ref().map_or(&[][..], |strategy| &strategy.lines);
    &lines[..lines.iter().rposition(|line| line.0 == action).map_or(0, |last| last + 1)]
}

struct Marks<'r> {
    turn: &'r TurnGraph<'r>,
    is_touched: Vec<bool>,
}

impl Marks<'_> {
    fn places(&self, layout: &Layout) -> Vec<usize> {
        (0..layout.row.len()).filter(|&place| self.is_touched[layout.row[place]]).collect()
    }

    fn expression(&mut self, expr: &Expr, target: Option<std::ops::Range<Slot>>) {
        expr.visit_reads(&mut |slots| self.is_touched[slots].fill(true));
        self.is_touched[target.unwrap_or_default()].fill(true);
    }

    fn formula(&mut self, formula: &Formula) {
        formula.visit_expressions(&mut |expr, target| self.expression(expr, target));
    }

    fn test(&mut self, test: usize) {
        self.turn.tests[test].rule.reads.iter().for_each(|&slot| self.is_touched[slot] = true);
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::CheckEndings(slots) => self.turn.due(slots).for_each(|test| self.test(test)),
                Statement::If(condition, then, otherwise) => {
                    self.expression(condition, None);
                    self.statements(then);
                    self.statements(otherwise);
                }
                Statement::Block(body) | Statement::Repeat { body, .. } => self.statements(body),
                Statement::Draw(slot, ..) => {
                    self.is_touched[*slot] = true;
                    statement.visit_expressions(&mut |expr, target| self.expression(expr, target));
                }
                _ => statement.visit_expressions(&mut |expr, target| self.expression(expr, target)),
            }
        }
    }
}

/// An outcome's lanes, move, row, gain and lateness, in the order in which terms are kept.
type Outcome = (i64, i64, Cells, Move, i64, bool);

impl Kernel {
    /// For every row that has these cells in the places that the stage touches, and in which it runs on these lanes.
    pub(super) fn derive(
        walk: &mut Walk<'_>,
        stage: Stage,
        (places, cells): (&[usize], &[i64]),
        usable: Intervals,
    ) -> Result<Kernel, Refusal> {
        let (rules, layout) = (walk.turn.rules, walk.layout);
        let branches = usable.iter().map(|&lanes| branch_of(walk, (places, cells), lanes)).collect();
        let branches = walk.stage(stage, branches)?;

        let ended = walk.ended.drain(..).map(|(branch, ending)| (branch, Some(rules.qualifies(ending))));
        let mut outcomes = Vec::with_capacity(branches.len() + ended.len());
        for (branch, qualifies) in branches.into_iter().map(|branch| (branch, None)).chain(ended) {
            outcomes.push((outcome(layout, places, &branch, qualifies)?, branch.chance));
        }
        Kernel::of(usable, outcomes)
    }

    fn of(usable: Intervals, mut outcomes: Vec<(Outcome, Probability)>) -> Result<Kernel, Refusal> {
        outcomes.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        outcomes.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = earlier.1.plus(&later.1);
            }
            is_same
        });
        let goes_on = |moves: &Move| !matches!(moves, Move::End { .. });
        let mut effects: Vec<Cells> = outcomes.iter().filter(|it| goes_on(&it.0.3)).map(|it| it.0.2.clone()).collect();
        effects.sort_unstable();
        effects.dedup();
        let (mut terms, mut additions) = (Vec::with_capacity(outcomes.len()), 1);
        for ((low, high, cells, moves, gain, is_late), chance) in outcomes {
            let Some(weight) = chance.rounded(FINEST_BITS) else { return decline("a probability is too fine") };
            let effect = effects.binary_search(&cells).unwrap_or_default();
            additions += usize::from(goes_on(&moves)) + usize::from(gain > 0);
            terms.push(Term { low, high, moves, effect, chance, weight, gain: weight * gain as f64, is_late });
        }
        Ok(Kernel { usable, terms, effects, additions })
    }

    pub(super) fn is_usable(&self, lane: i64) -> bool {
        self.usable.iter().any(|&(low, high)| (low..=high).contains(&lane))
    }
}

/// The branches in which the action can be taken, or under a strategy is taken.
fn taking(walk: &mut Walk<'_>, action: usize, mut open: Branches) -> Result<Branches, Refusal> {
    if walk.turn.rules.strategy.is_none() {
        let [usable, _] = walk.usable(action, open)?;
        return Ok(usable);
    }
    let mut taken = Vec::new();
    for (named, condition) in lines_up_to(walk.turn.rules, action) {
        let [usable, unusable] = walk.usable(*named, open)?;
        let chosen;
        [chosen, open] = walk.test(condition, usable)?;
        open.extend(unusable);
        if *named == action {
            taken.extend(chosen);
        }
    }
    Ok(taken)
}

fn outcome(layout: &Layout, places: &[usize], branch: &Branch, qualifies: Option<bool>) -> Result<Outcome, Refusal> {
    let gain = match layout.gain {
        Gain::Wins => (qualifies == Some(true)).into(),
        Gain::Turns => branch.is_late.into(),
        Gain::Tally(slot) => match branch.memory[slot] {
            Value::Tally(sum @ 0..=NEAR) => sum,
            _ => return decline("the goal's variable does not only add up"),
        },
    };
    if let Some(qualifies) = qualifies {
        return Ok((branch.low, branch.high, Cells::new(), Move::End { qualifies }, gain, branch.is_late));
    }
    let is_near = |offset: i64| (-NEAR..=NEAR).contains(&offset);
    let moves = match branch.memory[layout.lane] {
        Value::Line { slope, offset } if slope == layout.sign && is_near(offset) => Move::Shift(offset * layout.sign),
        Value::Line { slope: 0, offset } if is_near(offset) && branch.low == branch.high => {
            Move::Shift(offset * layout.sign - branch.low)
        }
        Value::Line { slope: 0, offset } if is_near(offset) => Move::To(offset * layout.sign),
        _ => return decline("it changes by more than adding or setting a number"),
    };
    let cell = |&place: &usize| branch.memory[layout.row[place]].number().ok().filter(|&cell| is_near(cell));
    match places.iter().map(cell).collect() {
        Some(cells) => Ok((branch.low, branch.high, cells, moves, gain, branch.is_late)),
        None => decline("another variable is computed from it, or grows too large"),
    }
}
