//! Cuts one stage of the turn into *cases*, in each of which every variable moves by itself and the reward is fixed.
//!
//! The plain interpreter runs the stage, on the [`Splitter`]'s arithmetic.

use std::rc::Rc;

use super::Halt;
use super::splitter::{Splitter, Value};
use crate::base::budget::Budget;
use crate::engines::reasons::Objection;
use crate::model::Ending;
use crate::model::code::{Expr, Slot, Statement, TURNS};
use crate::model::game::Game;
use crate::model::turn::{Stage, Step, TurnGraph};

/// Beyond these, the tables would be too slow to be of use.
const MOST_CASES: usize = 4096;
const MOST_WORK: u64 = 400_000_000;

/// What one run costs beside its arithmetic, for each variable.
const RUN_WORK: u64 = 16;

/// For each variable, the values that it may have, ascending.
pub(super) type Domains = Vec<Rc<[i64]>>;

pub(super) struct Case {
    pub(super) action: Option<usize>,
    /// What it adds to the goal's numerator, negated if that is minimised.
    pub(super) reward: i64,
    /// Whether it ends the fight. Only an ending that qualifies has a case.
    pub(super) is_ending: bool,
    /// For each variable, the positions in its domain that have this case, each with the next value.
    pub(super) moves: Vec<Vec<(u32, i64)>>,
}

pub(super) struct Cutter<'r> {
    graph: &'r TurnGraph<'r>,
    game: Game<'r, Splitter>,
    /// Each tally but `turns`, and its factor in the goal's numerator. Its domain must be just 0.
    tallies: Vec<(Slot, i64)>,
    budget: &'r Budget,
}

/// How one run of some code ends.
enum Run {
    /// The states of this run cannot play it.
    Barred,
    Played(Option<Ending>),
}

impl<'r> Cutter<'r> {
    pub(super) fn new(graph: &'r TurnGraph<'r>, tallies: Vec<(Slot, i64)>, budget: &'r Budget) -> Cutter<'r> {
        Cutter { graph, game: Game::new(graph.rules, Splitter::default()), tallies, budget }
    }

    /// Adds the cases of a stage. An action has them only where it is usable.
    pub(super) fn cut(&mut self, stage: Stage, domains: &Domains, cases: &mut Vec<Case>) -> Result<(), Halt> {
        let action = if let Stage::Action(action) = stage { Some(action) } else { None };
        self.each_run(action, domains, cases, |cutter| match action {
            Some(action) if !cutter.game.is_usable(action)? => Ok(Run::Barred),
            _ => cutter.play(stage).map(Run::Played),
        })
    }

    /// Adds the cases in which nothing is usable.
    pub(super) fn cut_stuck(&mut self, domains: &Domains, cases: &mut Vec<Case>) -> Result<(), Halt> {
        let actions = &self.graph.rules.actions;
        let mut likeliest_first: Vec<_> = (0..actions.len()).collect();
        likeliest_first.sort_by_key(|&action| actions[action].requirements.len());
        self.each_run(None, domains, cases, |cutter| {
            for &action in &likeliest_first {
                if cutter.game.is_usable(action)? {
                    return Ok(Run::Barred);
                }
            }
            Ok(Run::Played(Some(Ending::Stuck)))
        })
    }

    /// Counts work that is done on the cases.
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Halt> {
        self.game.arithmetic.work += work;
        if self.game.arithmetic.work > MOST_WORK {
            return Err(Objection::TooManyCases.into());
        }
        Ok(self.budget.check()?)
    }

    fn each_run(
        &mut self,
        action: Option<usize>,
        domains: &Domains,
        cases: &mut Vec<Case>,
        run: impl Fn(&mut Self) -> Result<Run, Halt>,
    ) -> Result<(), Halt> {
        let all: Vec<Rc<[u32]>> = domains.iter().map(|domain| (0..domain.len() as u32).collect()).collect();
        let size: usize = domains.iter().map(|domain| domain.len()).sum();
        loop {
            self.spend(size as u64 + RUN_WORK * domains.len() as u64)?;
            self.game.arithmetic.open.clone_from(&all);
            for (slot, domain) in domains.iter().enumerate() {
                let value = if let [only] = **domain { Value::Known(only) } else { Value::Of(slot, domain.clone()) };
                self.game.memory[slot] = value;
            }
            match run(self)? {
                Run::Played(ending) if ending.is_none_or(|ending| self.graph.rules.qualifies(ending)) => {
                    cases.push(self.case(action, ending.is_some())?);
                }
                _ => {}
            }
            if cases.len() > MOST_CASES || cases.len() * size > self.budget.memory_limit / 128 {
                return Err(Objection::TooManyCases.into());
            } else if !self.game.arithmetic.next_run() {
                return Ok(());
            }
        }
    }

    fn play(&mut self, stage: Stage) -> Result<Option<Ending>, Halt> {
        let graph = self.graph;
        for step in graph.steps(stage) {
            match *step {
                Step::Code(code) => {
                    for statement in code {
                        if let Some(ending) = self.execute(statement)? {
                            return Ok(Some(ending));
                        }
                    }
                }
                Step::Test(test) if self.game.truth_of(&graph.tests[test].rule.holds)? => {
                    return Ok(Some(graph.tests[test].ending));
                }
                Step::Test(_) => {}
                Step::CountTurn => {
                    let turns = self.game.arithmetic.number(&self.game.memory[TURNS])?;
                    self.game.memory[TURNS] = turns.checked_add(1).map_or(Value::TooLarge, Value::Known);
                }
            }
        }
        Ok(None)
    }

    /// A branch that concerns one slot alone is run for each value, or else each `if t > 0 { t -= 1 }` would double
    /// the cases.
    fn execute(&mut self, statement: &Statement) -> Result<Option<Ending>, Halt> {
        let (game, code) = (&mut self.game, std::slice::from_ref(statement));
        let branches = matches!(statement, Statement::If(..) | Statement::Set(_, Expr::If(_), _));
        let mut sole = None;
        let slot = (branches && has_sole_slot(statement, &mut sole)).then_some(sole).flatten();
        let Some((slot, Value::Of(variable, entries))) = slot.map(|slot| (slot, game.memory[slot].clone())) else {
            return Ok(game.run_code(code)?);
        };
        let open = game.arithmetic.open[variable].clone();
        game.memory[slot] = Splitter::tabulate(&open, (variable, entries.len()), |at| -> Result<i64, Halt> {
            game.memory[slot] = Value::Known(entries[at]);
            game.run_code(code)?;
            Ok(game.memory[slot].at(0)?)
        })?;
        Ok(None)
    }

    fn case(&mut self, action: Option<usize>, is_ending: bool) -> Result<Case, Halt> {
        let rules = self.graph.rules;
        let gain = if is_ending { self.final_gain()? } else { self.gain()? };
        let reward = rules.goal.objective.reward(gain).try_into().map_err(|_| Objection::CaseMeetsMistake)?;
        let Game { arithmetic, memory, .. } = &mut self.game;
        let state = &mut memory[..rules.variables.len()];
        for (slot, value) in state.iter_mut().enumerate() {
            if is_ending {
                *value = Value::Known(0);
            } else if matches!(value, Value::Of(other, _) if *other != slot) {
                *value = Value::Known(arithmetic.number(value)?);
            }
        }
        let moves = state.iter().zip(&arithmetic.open).map(|(value, open)| {
            open.iter().map(|&at| value.at(at as usize).map(|next| (at, next))).collect::<Result<_, _>>()
        });
        Ok(Case { action, reward, is_ending, moves: moves.collect::<Result<_, _>>()? })
    }

    fn gain(&mut self) -> Result<i128, Halt> {
        let mut gain = 0i128;
        for &(slot, factor) in &self.tallies {
            let added = self.game.arithmetic.number(&self.game.memory[slot])?;
            gain = gain.checked_add(i128::from(added) * i128::from(factor)).ok_or(Objection::CaseMeetsMistake)?;
        }
        Ok(gain.max(-i128::MAX))
    }

    /// The tallies hold only what this stage has added, so this is their gain and all the rest of the goal.
    fn final_gain(&mut self) -> Result<i128, Halt> {
        let [numerator, _] = self.game.goal_parts()?;
        Ok(self.game.arithmetic.number(&numerator)?.into())
    }
}

/// Whether the statement reads and writes no slot but one, which is noted, and cannot end the fight.
fn has_sole_slot(statement: &Statement, sole: &mut Option<Slot>) -> bool {
    let reads_sole = |expr: &Expr, sole: &mut Option<Slot>| {
        let mut holds = true;
        expr.visit_reads(&mut |mut slots| holds &= slots.all(|slot| *sole.get_or_insert(slot) == slot));
        holds
    };
    match statement {
        Statement::Set(slot, value, _) => *sole.get_or_insert(*slot) == *slot && reads_sole(value, sole),
        Statement::If(condition, then, otherwise) => {
            reads_sole(condition, sole) && then.iter().chain(otherwise).all(|inner| has_sole_slot(inner, sole))
        }
        Statement::Assigned(..) => true,
        _ => false,
    }
}
