//! Runs statements on many branches at once: a test splits the lanes, a draw splits the chance, and equal branches merge.
//!
//! It declines wherever the rules could go wrong.

use rustc_hash::FxHashMap;

use super::branch::{Branch, NoValue, Value};
use super::layout::{Layout, Refusal, decline};
use super::probability::Probability;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::chance::turn::draw::Odds;
use crate::model::Ending;
use crate::model::code::{Draw, Formula, Slot, Statement, TURNS};
use crate::model::turn::{Owner, Stage, Step, TurnGraph};

/// For one stage. A step is one statement or test in one branch.
const MOST_STEPS: u64 = 200_000;
const MOST_RESULTS: i64 = 2000;
/// Fewer branches are not worth merging.
const FEWEST_TO_MERGE: usize = 32;

pub(super) type Branches = Vec<Branch>;

pub(super) struct Walk<'a> {
    pub(super) turn: &'a TurnGraph<'a>,
    pub(super) layout: &'a Layout,
    pub(super) budget: &'a Budget,
    pub(super) steps: u64,
    pub(super) ended: Vec<(Branch, Ending)>,
}

/// The statements that may still run, innermost first.
#[derive(Clone, Copy)]
struct Later<'a> {
    statements: &'a [Statement],
    outer: Option<&'a Later<'a>>,
}

impl Walk<'_> {
    /// Runs a block whose locals die with it.
    fn block(&mut self, statements: &[Statement], branches: Branches) -> Result<Branches, Refusal> {
        self.run(statements, branches, None, &mut Vec::new())
    }

    pub(super) fn stage(&mut self, stage: Stage, mut branches: Branches) -> Result<Branches, Refusal> {
        for &step in self.turn.steps(stage) {
            match step {
                Step::Code(code) => branches = self.block(code, branches)?,
                Step::Test(test) => branches = self.check(test, branches)?,
                Step::CountTurn => branches.iter_mut().for_each(|branch| self.count_turn(branch)),
            }
        }
        Ok(branches)
    }

    fn count_turn(&self, branch: &mut Branch) {
        branch.is_late = true;
        if let Ok(turns) = branch.memory[TURNS].number() {
            let next = self.layout.period.map_or(turns + 1, |period| (turns + 1).rem_euclid(period));
            branch.memory[TURNS] = Value::constant(next);
        }
    }

    /// Returns the branches that go on.
    fn check(&mut self, test: usize, branches: Branches) -> Result<Branches, Refusal> {
        let test = &self.turn.tests[test];
        // A branch cannot hold so large a limit, and never comes to it.
        if test.ending == Ending::OutOfTurns && self.turn.rules.goal.turn_limit > Some(i64::MAX.into()) {
            return Ok(branches);
        }
        let [over, going_on] = self.test(&test.rule.holds, branches)?;
        self.ended.extend(over.into_iter().map(|branch| (branch, test.ending)));
        Ok(going_on)
    }

    /// Where the action is usable, and where it is not.
    pub(super) fn usable(&mut self, action: usize, mut branches: Branches) -> Result<[Branches; 2], Refusal> {
        let mut unusable = Vec::new();
        for requirement in self.turn.choice(Owner::Player)[action].requirements {
            let unmet;
            [branches, unmet] = self.test(&requirement.holds, branches)?;
            unusable.extend(unmet);
        }
        Ok([branches, unusable])
    }

    /// Where it holds, and where it does not.
    pub(super) fn test(&mut self, formula: &Formula, mut branches: Branches) -> Result<[Branches; 2], Refusal> {
        // Branches merge only at a draw, and a formula has none, so the locals around it live on.
        branches = self.block(&formula.prelude, branches)?;
        self.divide(branches, |branch| branch.holds(&formula.value))
    }

    fn divide(
        &mut self,
        mut branches: Branches,
        holds: impl Fn(&Branch) -> Result<bool, NoValue>,
    ) -> Result<[Branches; 2], Refusal> {
        let mut truths = smallvec::SmallVec::<[bool; FEWEST_TO_MERGE]>::new();
        self.each(&mut branches, |branch| holds(branch).map(|truth| truths.push(truth)))?;
        let mut truths = truths.into_iter();
        let holding = branches.extract_if(.., |_| truths.next() == Some(true)).collect();
        Ok([holding, branches])
    }

    /// Does it to every branch in order, splitting those that need it. It must halt before it changes anything.
    fn each(
        &mut self,
        branches: &mut Branches,
        mut act: impl FnMut(&mut Branch) -> Result<(), NoValue>,
    ) -> Result<(), Refusal> {
        let mut next = 0;
        while let Some(branch) = branches.get_mut(next) {
            self.spend(1)?;
            match act(branch) {
                Ok(()) => next += 1,
                Err(NoValue::Irregular(reason)) => return decline(reason),
                Err(NoValue::Split(lane)) => {
                    let upper = Branch { low: lane, ..branch.clone() };
                    branch.high = lane - 1;
                    branches.push(upper);
                }
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: u64) -> Result<(), Refusal> {
        self.steps += steps;
        if self.steps > MOST_STEPS { decline("one turn has too many courses") } else { Ok(()) }
    }

    fn run(
        &mut self,
        statements: &[Statement],
        mut branches: Branches,
        outer: Option<&Later<'_>>,
        broken: &mut Branches,
    ) -> Result<Branches, Refusal> {
        for (position, statement) in statements.iter().enumerate() {
            if branches.is_empty() {
                break;
            }
            let later = Later { statements: &statements[position + 1..], outer };
            branches = self.execute(statement, branches, Some(&later), broken)?;
        }
        Ok(branches)
    }

    fn execute(
        &mut self,
        statement: &Statement,
        mut branches: Branches,
        later: Option<&Later<'_>>,
        broken: &mut Branches,
    ) -> Result<Branches, Refusal> {
        match statement {
            Statement::Set(slot, value, _) => self.each(&mut branches, |branch| {
                branch.memory[*slot] = branch.evaluate(value)?;
                Ok(())
            })?,
            Statement::SetElement(element, value) => self.each(&mut branches, |branch| {
                let slot = branch.slot_of(element)?;
                branch.memory[slot] = branch.evaluate(value)?;
                Ok(())
            })?,
            Statement::Assigned(..) => {}
            Statement::CheckEndings(slots) => {
                branches = self.turn.due(slots).try_fold(branches, |branches, test| self.check(test, branches))?;
            }
            Statement::If(condition, then, otherwise) => {
                let [holding, others] = self.divide(branches, |branch| branch.holds(condition))?;
                branches = self.run(then, holding, later, broken)?;
                branches.extend(self.run(otherwise, others, later, broken)?);
            }
            Statement::Block(body) => {
                let mut left = Vec::new();
                branches = self.run(body, branches, later, &mut left)?;
                branches.extend(left);
            }
            Statement::Repeat { slot, first, last, body } => {
                let (again, mut left) = (Later { statements: body, outer: later }, Vec::new());
                for index in *first..=*last {
                    self.spend(1)?;
                    branches.iter_mut().for_each(|branch| branch.memory[*slot] = Value::constant(index));
                    branches = self.run(body, branches, Some(&again), &mut left)?;
                }
                branches.extend(left);
            }
            Statement::Break => broken.append(&mut branches),
            Statement::Fail(..) if branches.is_empty() => {}
            Statement::Fail(..) => return decline("the rules may go wrong"),
            Statement::Draw(slot, draw, _) => {
                if branches.len() > FEWEST_TO_MERGE {
                    branches =
                        self.merge(branches, Later { statements: std::slice::from_ref(statement), outer: later });
                }
                branches = self.draw(*slot, draw, branches)?;
            }
        }
        Ok(branches)
    }

    fn draw(&mut self, slot: Slot, draw: &Draw, mut branches: Branches) -> Result<Branches, Refusal> {
        let (operands, mut all_odds) = (draw.operands(), Vec::new());
        self.each(&mut branches, |branch| {
            let values = operands.iter().map(|it| branch.evaluate(it)?.number().map(Int::Small));
            let odds = Odds::of(draw, &values.collect::<Result<Vec<_>, _>>()?);
            all_odds.push(odds.map_err(|_| NoValue::Irregular("the rules may go wrong"))?);
            Ok(())
        })?;
        let mut drawn = Vec::new();
        for (branch, odds) in branches.into_iter().zip(all_odds) {
            if odds.size() > Int::Small(MOST_RESULTS) {
                return decline("a draw has too many results");
            }
            let support = odds.support(self.budget)?;
            self.spend(support.results.len() as u64)?;
            drawn.extend(support.results.into_iter().map(|(result, weight)| {
                let mut memory = branch.memory.clone();
                memory[slot] = Value::of(&result);
                Branch {
                    memory,
                    chance: branch.chance.times(&Probability::new(weight, support.total.clone())),
                    ..branch
                }
            }));
        }
        Ok(drawn)
    }

    /// Forgets the locals that nothing later reads, and adds up the branches that are then equal.
    fn merge(&self, mut branches: Branches, later: Later<'_>) -> Branches {
        let mut is_alive = vec![false; self.turn.rules.slot_count];
        is_alive[..self.turn.rules.variables.len()].fill(true);
        for list in std::iter::successors(Some(&later), |list| list.outer) {
            // A local is used again by later statements, but those write it first.
            let mut is_written = vec![false; is_alive.len()];
            for statement in list.statements {
                statement.visit_expressions(&mut |expr, _| {
                    expr.visit_reads(&mut |slots| slots.for_each(|slot| is_alive[slot] |= !is_written[slot]));
                });
                if let Statement::Set(slot, ..) | Statement::Draw(slot, ..) = statement {
                    is_written[*slot] = true;
                }
            }
        }
        let mut places = FxHashMap::default();
        let mut merged: Branches = Vec::new();
        for mut branch in branches.drain(..) {
            branch.memory.iter_mut().zip(&is_alive).filter(|(_, is_alive)| !**is_alive).for_each(|(value, _)| {
                *value = Value::Unknown;
            });
            let place = *places.entry((branch.low, branch.high, branch.memory.clone())).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(equal) => equal.chance = equal.chance.plus(&branch.chance),
                None => merged.push(branch),
            }
        }
        merged
    }
}
