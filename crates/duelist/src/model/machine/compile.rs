//! From rules to register code.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cell;
use super::jumps::thread_jumps;
use super::playout::Entries;
use super::program::{Address, Moved, Op, Program, Register};
use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Draw, Expr, Formula, Operator, Statement, TURNS};
use crate::model::turn::{Next, Stage, Step, TurnGraph};

/// An ending with more operations than this is called instead of inlined.
const LONGEST_INLINED: usize = 12;

/// Once this many operations and looks at an ending are spent, the remaining statements are left to `Game`.
const MOST_EFFORT: usize = 1 << 20;

struct Compiler<'r, C> {
    graph: &'r TurnGraph<'r>,
    code: Vec<Op>,
    registers: Vec<C>,
    draws: Vec<(Draw, usize)>,
    /// The first are those of the stages, by their index.
    labels: Vec<Address>,
    constants: FxHashMap<i128, Register>,
    tables: FxHashMap<*const Int, Option<Register>>,
    /// The first `live` of them are in use.
    temporaries: Vec<Register>,
    live: usize,
    checks: Vec<Check>,
    checks_seen: usize,
    loop_exit: Option<Address>,
    /// How often the code being written may run in one move.
    repeats: u64,
    /// The operations written, each counted as often as it may run.
    weight: u64,
}

/// One of the graph's tests.
#[derive(Clone, Copy)]
struct Check {
    exit: Address,
    /// The subroutine of a long one.
    routine: Option<Address>,
    weight: u64,
}

impl<C: Cell> Program<C> {
    pub(crate) fn new(rules: &Rules) -> Program<C> {
        let graph = TurnGraph::new(rules);
        Compiler::new(&graph).program(|_| ()).0
    }

    /// With the code that a whole fight needs besides its moves.
    pub(super) fn for_playout(rules: &Rules) -> (Program<C>, Entries) {
        let graph = TurnGraph::new(rules);
        Compiler::new(&graph).program(Compiler::entries)
    }
}

impl<'r, C: Cell> Compiler<'r, C> {
    fn new(graph: &'r TurnGraph<'r>) -> Self {
        Compiler {
            graph,
            code: Vec::new(),
            registers: vec![C::ZERO; graph.rules.slot_count],
            draws: Vec::new(),
            labels: vec![0; graph.stages().count()],
            constants: FxHashMap::default(),
            tables: FxHashMap::default(),
            temporaries: Vec::new(),
            live: 0,
            checks: Vec::new(),
            checks_seen: 0,
            loop_exit: None,
            repeats: 1,
            weight: 0,
        }
    }

    fn program<T>(mut self, more: impl FnOnce(&mut Self) -> T) -> (Program<C>, T) {
        let (graph, rules) = (self.graph, self.graph.rules);
        let unusable = self.exit(Moved::Unusable);
        self.endings();
        graph.joins().for_each(|stage| self.stage(stage));
        let (shared_weight, mut heaviest) = (self.weight, 0);
        let mut actions = Vec::new();
        for alternative in graph.choice() {
            self.weight = 0;
            actions.push(self.code.len() as Address);
            alternative.requirements.iter().for_each(|it| self.test(&it.holds, false, unusable));
            self.stage(alternative.stage);
            heaviest = self.weight.max(heaviest);
        }
        let (goal, goal_parts) = self.fraction(&rules.goal.numerator, &rules.goal.denominator);
        let more = more(&mut self);
        self.resolve_labels();
        thread_jumps(&mut self.code);
        let is_whole = self.code.len() + self.checks_seen <= MOST_EFFORT;
        let weight = shared_weight.saturating_add(heaviest).saturating_add(self.weight);
        let longest_move = if is_whole { weight } else { u64::MAX };
        let Compiler { code, registers, draws, .. } = self;
        (Program { code, registers, draws, actions, goal, goal_parts, longest_move }, more)
    }

    /// Where its code starts, and where that leaves its two parts.
    fn fraction(&mut self, numerator: &Formula, denominator: &Expr) -> (Address, [Register; 2]) {
        let start = self.code.len() as Address;
        self.statements(&numerator.prelude);
        let parts = [self.operand(&numerator.value), self.operand(denominator)];
        self.emit(Op::Exit(Moved::On));
        (start, parts)
    }

    fn entries(&mut self) -> Entries {
        let (graph, rules) = (self.graph, self.graph.rules);
        self.stage(Stage::Start);
        let (choice, chosen) = (self.code.len() as Address, self.new_registers(1));
        let lines: Vec<_> = match &rules.strategy {
            Some(strategy) => strategy.lines.iter().map(|(action, condition)| (*action, Some(condition))).collect(),
            None => (0..rules.actions.len()).map(|action| (action, None)).collect(),
        };
        for (action, condition) in lines {
            let (next, requirements) = (self.label(), graph.choice()[action].requirements.iter());
            requirements.map(|it| &it.holds).chain(condition).for_each(|it| self.test(it, false, next));
            self.compute(&Expr::number(action as i128), chosen);
            self.emit(Op::Exit(Moved::On));
            self.place(next);
        }
        self.emit(Op::Exit(Moved::Unusable));
        let reports = rules.questions.reports.iter().map(|it| self.fraction(&it.numerator, &it.denominator)).collect();
        let stages = graph.stages().map(|stage| self.labels[stage.index()]).collect();
        Entries { stages, choice, chosen, reports }
    }

    fn draw(&mut self, to: Register, draw: &Draw) {
        let operands = draw.operands();
        let operation = match draw {
            Draw::Chance { .. } => Op::Chance,
            Draw::Roll { .. } => Op::Roll,
            // No die, or one, needs no loop.
            Draw::Dice { .. } => match operands.iter().map(|it| small_constant(it)).collect::<Vec<_>>()[..] {
                [Some(0), Some(1..)] => return self.compute(operands[0], to),
                [Some(1), Some(1..)] => Op::Roll,
                _ => Op::Dice,
            },
            _ => {
                let first = self.new_registers(operands.len());
                operands.iter().zip(first..).for_each(|(operand, register)| self.compute(operand, register));
                self.emit(Op::Draw { to, first, draw: self.draws.len() as u32 });
                return self.draws.push((draw.clone(), operands.len()));
            }
        };
        let (a, b) = (self.operand(operands[0]), self.operand(operands[1]));
        self.emit(operation(to, a, b));
    }

    fn new_registers(&mut self, count: usize) -> Register {
        self.registers.resize(self.registers.len() + count, C::ZERO);
        (self.registers.len() - count) as Register
    }

    fn resolve_labels(&mut self) {
        for op in &mut self.code {
            if let Some(label) = op.target() {
                *label = self.labels[*label as usize];
            }
        }
    }

    fn endings(&mut self) {
        for test in &self.graph.tests {
            let exit = self.exit(Moved::Ended(test.ending));
            let (routine, start, weight) = (self.label_here(), self.code.len(), self.weight);
            self.test(&test.rule.holds, true, exit);
            self.emit(Op::Return);
            let routine = (self.code.len() - start > LONGEST_INLINED).then_some(routine);
            self.checks.push(Check { exit, routine, weight: self.weight - weight });
        }
    }

    fn stage(&mut self, stage: Stage) {
        self.place(stage.index() as Address);
        for &step in self.graph.steps(stage) {
            match step {
                Step::Code(code) => self.statements(code),
                Step::Test(test) => self.check(test),
                Step::CountTurn => {
                    let one = self.constant(&Int::ONE);
                    self.emit(Op::Add(TURNS as Register, TURNS as Register, one));
                }
            }
        }
        self.emit(match self.graph.next(stage) {
            Next::Stage(next) => Op::Jump(next.index() as Address),
            Next::Choice => Op::Exit(Moved::On),
        });
    }

    fn check(&mut self, test: usize) {
        let Check { exit, routine, weight } = self.checks[test];
        let Some(routine) = routine else { return self.test(&self.graph.tests[test].rule.holds, true, exit) };
        self.emit(Op::Call(routine));
        self.weight = self.weight.saturating_add(weight.saturating_mul(self.repeats));
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.code.len() + self.checks_seen > MOST_EFFORT {
                return self.emit(Op::GiveUp);
            }
            let live = self.live;
            self.statement(statement);
            self.live = live;
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Set(slot, value, _) => self.compute(value, *slot as Register),
            Statement::SetElement(element, value) => {
                let index = self.index(&element.index, element.slots.len());
                let from = self.operand(value);
                self.emit(Op::Store { from, first: element.slots.start as Register, index });
            }
            Statement::Assigned(..) => {}
            Statement::CheckEndings(changed) => {
                self.checks_seen += self.checks.len();
                self.graph.due(changed).for_each(|test| self.check(test));
            }
            Statement::If(condition, then, otherwise) => {
                let (skip, end) = (self.label(), self.label());
                self.branch(condition, false, skip);
                self.statements(then);
                if !otherwise.is_empty() {
                    self.emit(Op::Jump(end));
                }
                self.place(skip);
                self.statements(otherwise);
                self.place(end);
            }
            Statement::Block(body) => self.breakable(|this| this.statements(body)),
            Statement::Repeat { first, last, .. } if first > last => {}
            Statement::Repeat { slot, first, last, body } => self.breakable(|this| {
                let (counter, repeats) = (*slot as Register, this.repeats);
                this.repeats = repeats.saturating_mul(last.abs_diff(*first).saturating_add(1));
                let [first, last, one] = [*first, *last, 1].map(|value| this.constant(&Int::Small(value)));
                this.emit(Op::Copy(counter, first));
                let again = this.label_here();
                this.statements(body);
                this.emit(Op::Add(counter, counter, one));
                this.emit(Op::JumpIfLessOrEqual(counter, last, again));
                this.repeats = repeats;
            }),
            Statement::Break => self.emit(self.loop_exit.map_or(Op::GiveUp, Op::Jump)),
            Statement::Draw(slot, draw, _) => self.draw(*slot as Register, draw),
            Statement::Fail(..) => self.emit(Op::GiveUp),
        }
    }

    fn breakable(&mut self, body: impl FnOnce(&mut Self)) {
        let exit = self.label();
        let outer = self.loop_exit.replace(exit);
        body(self);
        self.loop_exit = outer;
        self.place(exit);
    }

    fn test(&mut self, formula: &Formula, truth: bool, target: Address) {
        self.statements(&formula.prelude);
        self.branch(&formula.value, truth, target);
    }

    /// Jumps to `target` if the condition has this truth, and otherwise goes on.
    fn branch(&mut self, condition: &Expr, truth: bool, target: Address) {
        let live = self.live;
        match condition {
            Expr::Constant(value) if value.is_zero() == truth => {}
            Expr::Constant(_) => self.emit(Op::Jump(target)),
            Expr::Binary(operator @ (Operator::Less | Operator::LessOrEqual | Operator::Equal), operands, _) => {
                let (a, b) = (self.operand(&operands[0]), self.operand(&operands[1]));
                self.emit(match (operator, truth) {
                    (Operator::Less, true) => Op::JumpIfLess(a, b, target),
                    (Operator::Less, false) => Op::JumpIfLessOrEqual(b, a, target),
                    (Operator::LessOrEqual, true) => Op::JumpIfLessOrEqual(a, b, target),
                    (Operator::LessOrEqual, false) => Op::JumpIfLess(b, a, target),
                    (_, true) => Op::JumpIfEqual(a, b, target),
                    (_, false) => Op::JumpIfUnequal(a, b, target),
                });
            }
            Expr::If(parts) => {
                let end = self.label();
                let settled = |value: &Int| if value.is_zero() == truth { end } else { target };
                match &**parts {
                    [first, Expr::Constant(then), Expr::Constant(otherwise)]
                        if then.is_zero() != otherwise.is_zero() =>
                    {
                        self.branch(first, truth != then.is_zero(), target);
                    }
                    [first, rest, Expr::Constant(value)] => {
                        self.branch(first, false, settled(value));
                        self.branch(rest, truth, target);
                    }
                    [first, Expr::Constant(value), rest] => {
                        self.branch(first, true, settled(value));
                        self.branch(rest, truth, target);
                    }
                    [first, then, otherwise] => {
                        let skip = self.label();
                        self.branch(first, false, skip);
                        self.branch(then, truth, target);
                        self.emit(Op::Jump(end));
                        self.place(skip);
                        self.branch(otherwise, truth, target);
                    }
                }
                self.place(end);
            }
            _ => {
                let (value, zero) = (self.operand(condition), self.constant(&Int::ZERO));
                self.emit(if truth { Op::JumpIfUnequal } else { Op::JumpIfEqual }(value, zero, target));
            }
        }
        self.live = live;
    }

    /// Only the last operation writes `to`, so the expression may read it.
    fn compute(&mut self, expr: &Expr, to: Register) {
        let live = self.live;
        match expr {
            Expr::Constant(_) | Expr::Slot(_) => {
                let from = self.operand(expr);
                self.emit(Op::Copy(to, from));
            }
            Expr::Element(element) => {
                let index = self.index(&element.index, element.slots.len());
                self.emit(Op::Load { to, first: element.slots.start as Register, index });
            }
            Expr::Table(entries, index, _) => {
                let (index, first) = (self.index(index, entries.len()), self.table(entries));
                self.emit(first.map_or(Op::GiveUp, |first| Op::Load { to, first, index }));
            }
            Expr::Binary(operator, operands, _) => {
                let (a, b) = (self.operand(&operands[0]), self.operand(&operands[1]));
                self.emit(operation(*operator)(to, a, b));
            }
            Expr::If(parts) => {
                let (skip, end) = (self.label(), self.label());
                self.branch(&parts[0], false, skip);
                self.compute(&parts[1], to);
                self.emit(Op::Jump(end));
                self.place(skip);
                self.compute(&parts[2], to);
                self.place(end);
            }
        }
        self.live = live;
    }

    fn operand(&mut self, expr: &Expr) -> Register {
        match expr {
            Expr::Constant(value) => self.constant(value),
            Expr::Slot(slot) => *slot as Register,
            _ => {
                if self.live == self.temporaries.len() {
                    self.temporaries.push(self.registers.len() as Register);
                    self.registers.push(C::ZERO);
                }
                let temporary = self.temporaries[self.live];
                self.live += 1;
                self.compute(expr, temporary);
                temporary
            }
        }
    }

    fn index(&mut self, index: &Expr, length: usize) -> Register {
        let index = self.operand(index);
        self.emit(Op::CheckIndex(index, length as u32));
        index
    }

    fn constant(&mut self, value: &Int) -> Register {
        let Some(cell) = cell_of::<C>(value) else {
            self.emit(Op::GiveUp);
            return 0;
        };
        *self.constants.entry(cell.into()).or_insert_with(|| {
            self.registers.push(cell);
            self.registers.len() as Register - 1
        })
    }

    fn table(&mut self, entries: &Arc<[Int]>) -> Option<Register> {
        *self.tables.entry(entries.as_ptr()).or_insert_with(|| {
            let first = self.registers.len() as Register;
            self.registers.extend(entries.iter().map(cell_of::<C>).collect::<Option<Vec<C>>>()?);
            Some(first)
        })
    }

    fn exit(&mut self, moved: Moved) -> Address {
        let label = self.label_here();
        self.emit(Op::Exit(moved));
        label
    }

    fn label(&mut self) -> Address {
        self.labels.push(0);
        self.labels.len() as Address - 1
    }

    fn label_here(&mut self) -> Address {
        let label = self.label();
        self.place(label);
        label
    }

    fn place(&mut self, label: Address) {
        self.labels[label as usize] = self.code.len() as Address;
    }

    fn emit(&mut self, op: Op) {
        self.weight = self.weight.saturating_add(self.repeats);
        self.code.push(op);
    }
}

fn small_constant(expr: &Expr) -> Option<i32> {
    let Expr::Constant(value) = expr else { return None };
    value.to_i64()?.try_into().ok()
}

fn cell_of<C: Cell>(value: &Int) -> Option<C> {
    C::try_from(value.to_i128()?).ok().filter(|cell| cell.is_exact())
}

fn operation(operator: Operator) -> fn(Register, Register, Register) -> Op {
    match operator {
        Operator::Add => Op::Add,
        Operator::Subtract => Op::Subtract,
        Operator::Multiply => Op::Multiply,
        Operator::Divide => Op::Divide,
        Operator::Remainder => Op::Remainder,
        Operator::Min => Op::Min,
        Operator::Max => Op::Max,
        Operator::Less => Op::Less,
        Operator::LessOrEqual => Op::LessOrEqual,
        Operator::Equal => Op::Equal,
    }
}
