//! Runs statements on many worlds at once: a test splits the lanes, a draw splits the chance, and equal worlds merge.
//!
//! It mirrors [`Game`](crate::rules::game::Game), and declines wherever that could go wrong.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::{Layout, Refusal, decline};
use super::probability::Probability;
use super::world::{Halt, Value, World};
use crate::budget::Budget;
use crate::engines::chance::turn::draw::Odds;
use crate::integer::Int;
use crate::rules::code::{Draw, Formula, Slot, Statement, TURNS};
use crate::rules::{Ending, EndingRule, Rules};

/// For one stage. A step is one statement or test in one world.
const MOST_STEPS: u64 = 200_000;
const MOST_RESULTS: i64 = 2000;
/// Fewer worlds are not worth merging.
const CROWD: usize = 32;

pub(super) type Worlds = Vec<World>;

pub(super) struct Walk<'a> {
    pub(super) rules: &'a Rules,
    pub(super) layout: &'a Layout,
    pub(super) budget: &'a Budget,
    pub(super) steps: u64,
    pub(super) ended: Vec<(World, Ending)>,
}

/// The statements that may still run, innermost first.
#[derive(Clone, Copy)]
struct Later<'a> {
    statements: &'a [Statement],
    outer: Option<&'a Later<'a>>,
}

impl Walk<'_> {
    /// Runs a block whose locals die with it.
    pub(super) fn block(&mut self, statements: &[Statement], worlds: Worlds) -> Result<Worlds, Refusal> {
        self.run(statements, worlds, None, &mut Vec::new())
    }

    pub(super) fn begin_turn(&mut self, mut worlds: Worlds) -> Result<Worlds, Refusal> {
        let mut going_on = Vec::with_capacity(worlds.len());
        for mut world in worlds.drain(..) {
            if let Ok(turns) = world.memory[TURNS].number() {
                if self.rules.goal.turn_limit.is_some_and(|limit| i128::from(turns) >= limit) {
                    self.ended.push((world, Ending::OutOfTurns));
                    continue;
                }
                let next = self.layout.period.map_or(turns + 1, |period| (turns + 1).rem_euclid(period));
                world.memory[TURNS] = Value::constant(next);
            }
            going_on.push(World { is_late: true, ..world });
        }
        worlds = self.check_endings(&(TURNS..TURNS + 1), going_on)?;
        self.block(&self.rules.before, worlds)
    }

    fn check_endings(&mut self, changed: &Range<Slot>, worlds: Worlds) -> Result<Worlds, Refusal> {
        self.check_those(|rule| rule.reads_any(changed), worlds)
    }

    pub(super) fn check_those(
        &mut self,
        is_due: impl Fn(&EndingRule) -> bool,
        mut worlds: Worlds,
    ) -> Result<Worlds, Refusal> {
        for (lines, ending) in [(&self.rules.losses, Ending::Lost), (&self.rules.wins, Ending::Won)] {
            for line in lines.iter().filter(|line| is_due(line)) {
                let over;
                [over, worlds] = self.test(&line.holds, worlds)?;
                self.ended.extend(over.into_iter().map(|world| (world, ending)));
            }
        }
        Ok(worlds)
    }

    /// Where the action is usable, and where it is not.
    pub(super) fn usable(&mut self, action: usize, mut worlds: Worlds) -> Result<[Worlds; 2], Refusal> {
        let mut unusable = Vec::new();
        for requirement in &self.rules.actions[action].requirements {
            let unmet;
            [worlds, unmet] = self.test(&requirement.holds, worlds)?;
            unusable.extend(unmet);
        }
        Ok([worlds, unusable])
    }

    /// Where it holds, and where it does not.
    pub(super) fn test(&mut self, formula: &Formula, mut worlds: Worlds) -> Result<[Worlds; 2], Refusal> {
        // Worlds merge only at a draw, and a formula has none, so the locals around it live on.
        worlds = self.block(&formula.prelude, worlds)?;
        self.divide(worlds, |world| world.holds(&formula.value))
    }

    fn divide(
        &mut self,
        mut worlds: Worlds,
        holds: impl Fn(&World) -> Result<bool, Halt>,
    ) -> Result<[Worlds; 2], Refusal> {
        let mut truths = smallvec::SmallVec::<[bool; CROWD]>::new();
        self.each(&mut worlds, |world| holds(world).map(|truth| truths.push(truth)))?;
        let mut truths = truths.into_iter();
        let holding = worlds.extract_if(.., |_| truths.next() == Some(true)).collect();
        Ok([holding, worlds])
    }

    /// Does it to every world in order, splitting those that need it. It must halt before it changes anything.
    fn each(
        &mut self,
        worlds: &mut Worlds,
        mut act: impl FnMut(&mut World) -> Result<(), Halt>,
    ) -> Result<(), Refusal> {
        let mut next = 0;
        while let Some(world) = worlds.get_mut(next) {
            self.spend(1)?;
            match act(world) {
                Ok(()) => next += 1,
                Err(Halt::Irregular(reason)) => return decline(reason),
                Err(Halt::Split(lane)) => {
                    let upper = World { low: lane, ..world.clone() };
                    world.high = lane - 1;
                    worlds.push(upper);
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
        mut worlds: Worlds,
        outer: Option<&Later<'_>>,
        broken: &mut Worlds,
    ) -> Result<Worlds, Refusal> {
        for (position, statement) in statements.iter().enumerate() {
            if worlds.is_empty() {
                break;
            }
            let later = Later { statements: &statements[position + 1..], outer };
            worlds = self.execute(statement, worlds, Some(&later), broken)?;
        }
        Ok(worlds)
    }

    fn execute(
        &mut self,
        statement: &Statement,
        mut worlds: Worlds,
        later: Option<&Later<'_>>,
        broken: &mut Worlds,
    ) -> Result<Worlds, Refusal> {
        match statement {
            Statement::Set(slot, value, _) => self.each(&mut worlds, |world| {
                world.memory[*slot] = world.evaluate(value)?;
                Ok(())
            })?,
            Statement::SetElement(element, value) => self.each(&mut worlds, |world| {
                let slot = world.slot_of(element)?;
                world.memory[slot] = world.evaluate(value)?;
                Ok(())
            })?,
            Statement::Assigned(..) => {}
            Statement::CheckEndings(slots) => worlds = self.check_endings(slots, worlds)?,
            Statement::If(condition, then, otherwise) => {
                let [holding, others] = self.divide(worlds, |world| world.holds(condition))?;
                worlds = self.run(then, holding, later, broken)?;
                worlds.extend(self.run(otherwise, others, later, broken)?);
            }
            Statement::Block(body) => {
                let mut left = Vec::new();
                worlds = self.run(body, worlds, later, &mut left)?;
                worlds.extend(left);
            }
            Statement::Repeat { slot, first, last, body } => {
                let (again, mut left) = (Later { statements: body, outer: later }, Vec::new());
                for index in *first..=*last {
                    self.spend(1)?;
                    worlds.iter_mut().for_each(|world| world.memory[*slot] = Value::constant(index));
                    worlds = self.run(body, worlds, Some(&again), &mut left)?;
                }
                worlds.extend(left);
            }
            Statement::Break => broken.append(&mut worlds),
            Statement::Fail(..) if worlds.is_empty() => {}
            Statement::Fail(..) => return decline("the rules may go wrong"),
            Statement::Draw(slot, draw, _) => {
                if worlds.len() > CROWD {
                    worlds = self.merge(worlds, Later { statements: std::slice::from_ref(statement), outer: later });
                }
                worlds = self.draw(*slot, draw, worlds)?;
            }
        }
        Ok(worlds)
    }

    fn draw(&mut self, slot: Slot, draw: &Draw, mut worlds: Worlds) -> Result<Worlds, Refusal> {
        let (operands, mut all_odds) = (draw.operands(), Vec::new());
        self.each(&mut worlds, |world| {
            let values = operands.iter().map(|it| world.evaluate(it)?.number().map(Int::Small));
            let odds = Odds::of(draw, &values.collect::<Result<Vec<_>, _>>()?);
            all_odds.push(odds.map_err(|_| Halt::Irregular("the rules may go wrong"))?);
            Ok(())
        })?;
        let mut drawn = Vec::new();
        for (world, odds) in worlds.into_iter().zip(all_odds) {
            if odds.size() > Int::Small(MOST_RESULTS) {
                return decline("a draw has too many results");
            }
            let support = odds.support(self.budget)?;
            self.spend(support.results.len() as u64)?;
            drawn.extend(support.results.into_iter().map(|(result, weight)| {
                let mut memory = world.memory.clone();
                memory[slot] = Value::of(&result);
                World { memory, chance: world.chance.times(&Probability::new(weight, support.total.clone())), ..world }
            }));
        }
        Ok(drawn)
    }

    /// Forgets the locals that nothing later reads, and adds up the worlds that are then equal.
    fn merge(&self, mut worlds: Worlds, later: Later<'_>) -> Worlds {
        let mut is_alive = vec![false; self.rules.slot_count];
        is_alive[..self.rules.variables.len()].fill(true);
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
        let mut merged: Worlds = Vec::new();
        for mut world in worlds.drain(..) {
            world.memory.iter_mut().zip(&is_alive).filter(|(_, is_alive)| !**is_alive).for_each(|(value, _)| {
                *value = Value::Unknown;
            });
            let place = *places.entry((world.low, world.high, world.memory.clone())).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(equal) => equal.chance = equal.chance.plus(&world.chance),
                None => merged.push(world),
            }
        }
        merged
    }
}
