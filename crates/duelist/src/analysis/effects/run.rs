//! Runs one stage of the turn on intervals. A method that returns `false` has found that play cannot get past it.

use super::store::{Store, Value, Writes};
use super::{Change, Effect};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::Requirement;
use crate::model::code::{Expr, Formula, Operator, Slot, Statement, TURNS};
use crate::model::turn::{Stage, Step, TurnGraph};

/// The cases of an ending are kept apart through at most this many later ones.
const MOST_TESTS_SPLIT: usize = 2;

pub(super) struct Run<'a> {
    graph: &'a TurnGraph<'a>,
    budget: &'a Budget,
    pub(super) store: Store,
    /// When the stage begins, `turns % period` is `residue`.
    pub(super) period: i64,
    pub(super) residue: i64,
    /// Ranges need only the ways on.
    pub(super) notes_exits: bool,
    work_left: usize,
    /// The store at each ending that qualifies.
    exits: Vec<Writes>,
    /// For each loop that is open, where it began and the store at each `break`.
    loops: Vec<(usize, Vec<Writes>)>,
}

impl<'a> Run<'a> {
    pub(super) fn new(graph: &'a TurnGraph<'a>, period: i64, work_left: usize, budget: &'a Budget) -> Self {
        let (store, exits, loops) = (Store::new(&[], 0), Vec::new(), Vec::new());
        Run { graph, budget, store, period, residue: 0, notes_exits: false, work_left, exits, loops }
    }

    /// Whether any work is left. Once none is, the results mean nothing.
    pub(super) fn spend(&mut self, work: usize) -> bool {
        let left = self.work_left.saturating_sub(work);
        let is_late = left >> 14 != self.work_left >> 14 && self.budget.check().is_err();
        self.work_left = if is_late { 0 } else { left };
        !self.is_spent()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work_left == 0
    }

    /// What the stage does from any state of the store that meets the requirements.
    pub(super) fn effect(&mut self, requirements: &[Requirement], stage: Stage) -> Result<Effect, Stop> {
        let mut effect = Effect::default();
        if self.meets(requirements) {
            effect.guard = self.changes(self.store.since(0)).into_iter().map(|it| (it.slot, it.after)).collect();
            if self.graph.steps(stage).iter().all(|&step| self.step(step)) {
                effect.goes_on = Some(self.changes(self.store.since(0)));
                effect.blocks_itself = !self.meets(requirements);
            }
        }
        self.store.undo(0);
        let exits = std::mem::take(&mut self.exits);
        effect.ends = self.store.joined(exits).map(|writes| self.changes(writes));
        if self.is_spent() { Err(self.budget.check().err().unwrap_or(Stop::Work)) } else { Ok(effect) }
    }

    fn changes(&mut self, writes: Writes) -> Vec<Change> {
        // What is kept costs memory too.
        self.spend(4 * writes.len());
        let variables = writes.into_iter().filter(|write| write.0 < self.graph.rules.variables.len());
        let change = |(slot, Value { range, offset })| Change {
            slot,
            after: range,
            delta: offset.map_or(Interval::ALL, |offset| offset.1),
        };
        variables.map(change).collect()
    }

    fn meets(&mut self, requirements: &[Requirement]) -> bool {
        requirements.iter().all(|it| self.formula(&it.holds, |run| run.assume(&it.holds.value, true)))
    }

    /// What `assume` learns of the prelude's locals is traced back to the variables, if each is set just once.
    fn formula(&mut self, formula: &Formula, assume: impl FnOnce(&mut Self) -> bool) -> bool {
        let sets = formula.prelude.iter().map(|statement| match statement {
            Statement::Set(slot, value, _) => Some((*slot, value)),
            _ => None,
        });
        let sets: Vec<_> = sets.collect::<Option<_>>().unwrap_or_default();
        let mut locals: Vec<_> = sets.iter().map(|set| set.0).collect();
        locals.sort_unstable();
        let sets = if locals.windows(2).all(|pair| pair[0] < pair[1]) { &sets[..] } else { &[] };
        self.block(&formula.prelude)
            && assume(self)
            && sets.iter().rev().all(|&(slot, value)| self.confine(value, &self.store.get(slot).range.clone()))
    }

    /// Runs both sides, and goes on from what covers them.
    pub(super) fn either(&mut self, mut side: impl FnMut(&mut Self, bool) -> bool) -> bool {
        let (mark, mut branches) = (self.store.mark(), Vec::new());
        for which in [true, false] {
            if side(self, which) {
                branches.push(self.snapshot(mark));
            }
            self.store.undo(mark);
        }
        self.resume(branches)
    }

    fn snapshot(&mut self, mark: usize) -> Writes {
        self.spend(self.store.mark() - mark);
        self.store.since(mark)
    }

    fn resume(&mut self, branches: Vec<Writes>) -> bool {
        let Some(writes) = self.store.joined(branches) else { return false };
        writes.into_iter().for_each(|(slot, value)| self.store.set(slot, value));
        true
    }

    fn step(&mut self, step: Step) -> bool {
        match step {
            Step::Code(code) => self.block(code),
            Step::Test(test) => self.check(&[test]),
            Step::CountTurn => self.assign(TURNS, &Expr::Slot(TURNS).with(Operator::Add, Expr::number(1))),
        }
    }

    fn check(&mut self, tests: &[usize]) -> bool {
        let graph = self.graph;
        for (index, &test) in tests.iter().enumerate() {
            let (test, later) = (&graph.tests[test], &tests[index + 1..]);
            let (holds, mark) = (&test.rule.holds, self.store.mark());
            if self.notes_exits
                && graph.rules.qualifies(test.ending)
                && self.formula(holds, |run| run.assume(&holds.value, true))
            {
                let exit = self.snapshot(0);
                self.exits.push(exit);
            }
            self.store.undo(mark);
            // One way not to lose may be to win, which only the later test rules out.
            if let (Expr::If(parts), 1..=MOST_TESTS_SPLIT) = (&holds.value, later.len()) {
                return self.either(|run, side| {
                    let branch = &parts[if side { 1 } else { 2 }];
                    run.formula(holds, |run| run.assume(&parts[0], side) && run.assume(branch, false))
                        && run.check(later)
                });
            } else if !self.formula(holds, |run| run.assume(&holds.value, false)) {
                return false;
            }
        }
        true
    }

    fn block(&mut self, statements: &[Statement]) -> bool {
        statements.iter().all(|statement| self.spend(1) && self.execute(statement))
    }

    fn execute(&mut self, statement: &Statement) -> bool {
        match statement {
            Statement::Set(slot, value, _) => self.assign(*slot, value),
            Statement::SetElement(element, value) => {
                let slots = self.among(&element.index, element.slots.clone());
                if slots.len() == 1 {
                    return self.assign(slots.start, value);
                }
                let value = Value::from(self.value(value, None).range);
                for slot in slots.clone() {
                    self.store.set(slot, self.held(slot, value.clone()).hull(self.store.get(slot)));
                }
                self.spend(slots.len()) && !slots.is_empty()
            }
            Statement::Assigned(..) => true,
            Statement::CheckEndings(slots) => {
                self.spend(self.graph.tests.len() / 4) && self.check(&self.graph.due(slots).collect::<Vec<_>>())
            }
            Statement::If(condition, then, otherwise) => {
                self.either(|run, side| run.assume(condition, side) && run.block(if side { then } else { otherwise }))
            }
            Statement::Block(body) => self.in_loop(|run| run.block(body)),
            Statement::Repeat { slot, first, last, body } => self.in_loop(|run| {
                (*first..=*last).all(|index| {
                    run.store.set(*slot, Interval::point(Int::Small(index)).into());
                    run.spend(1) && run.block(body)
                })
            }),
            Statement::Break => {
                let writes = self.snapshot(self.loops.last().map_or(0, |open| open.0));
                self.loops.last_mut().into_iter().for_each(|open| open.1.push(writes.clone()));
                false
            }
            Statement::Fail(..) => false,
            Statement::Draw(slot, ..) => {
                self.store.set(*slot, self.held(*slot, Value::default()));
                true
            }
        }
    }

    fn in_loop(&mut self, body: impl FnOnce(&mut Self) -> bool) -> bool {
        let mark = self.store.mark();
        self.loops.push((mark, Vec::new()));
        let is_finished = body(self);
        let mut branches = self.loops.pop().unwrap_or_default().1;
        branches.extend(is_finished.then(|| self.snapshot(mark)));
        self.store.undo(mark);
        self.resume(branches)
    }

    fn assign(&mut self, slot: Slot, value: &Expr) -> bool {
        let value = self.value(value, (slot < self.graph.rules.variables.len()).then_some(slot));
        self.store.set(slot, self.held(slot, value));
        true
    }

    /// The value as this slot holds it. Ends that repeated products would blow up are given up.
    fn held(&self, slot: Slot, mut value: Value) -> Value {
        for end in [&mut value.range.low, &mut value.range.high] {
            end.take_if(|end| end.bits() > super::WIDEST);
        }
        if slot < self.graph.rules.variables.len() { self.store.measured_from(slot, value) } else { value }
    }
}
