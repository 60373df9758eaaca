//! Edits of bound rules, for engines that derive one fight from another.

mod deadlines;
mod slice;

use std::ops::Range;

use super::code::{Draw, Expr, Formula, Operator, Slot, Statement};
use super::{Action, Ending, EndingRule, Requirement, RequirementKind, Rules, Variable, VariableKind};
use crate::base::source::Span;
pub(crate) use slice::Slice;

/// Changes each slot that code names, and each run of slots by its start.
type Renumber<'a> = &'a dyn Fn(Slot) -> Slot;

impl Expr {
    pub(crate) fn number(value: i128) -> Expr {
        Expr::Constant(value.into())
    }

    pub(crate) fn with(self, operator: Operator, other: Expr) -> Expr {
        Expr::Binary(operator, Box::new([self, other]), Span::default())
    }

    pub(crate) fn and(self, other: Expr) -> Expr {
        Expr::If(Box::new([self, other, Expr::number(0)]))
    }

    fn inner_mut(&mut self) -> &mut [Expr] {
        match self {
            Expr::Constant(_) | Expr::Slot(_) => &mut [],
            Expr::Element(element) => std::slice::from_mut(&mut element.index),
            Expr::Table(_, index, _) => std::slice::from_mut(index),
            Expr::Binary(_, operands, _) => &mut operands[..],
            Expr::If(parts) => &mut parts[..],
        }
    }

    fn renumber(&mut self, new: Renumber) {
        match self {
            Expr::Slot(slot) => *slot = new(*slot),
            Expr::Element(element) => renumber_run(&mut element.slots, new),
            _ => {}
        }
        self.inner_mut().iter_mut().for_each(|inner| inner.renumber(new));
    }
}

fn renumber_run(slots: &mut Range<Slot>, new: Renumber) {
    *slots = new(slots.start)..new(slots.start) + slots.len();
}

impl Statement {
    pub(crate) fn set(slot: Slot, value: Expr) -> Statement {
        Statement::Set(slot, value, Span::default())
    }

    /// Adds to a variable, and ends the fight if that brings an ending about.
    pub(crate) fn add(slot: Slot, amount: i128) -> [Statement; 2] {
        let sum = Expr::Slot(slot).with(Operator::Add, Expr::number(amount));
        [Statement::set(slot, sum), Statement::CheckEndings(slot..slot + 1)]
    }

    fn renumber(&mut self, new: Renumber) {
        let all = |body: &mut [Statement]| body.iter_mut().for_each(|inner| inner.renumber(new));
        match self {
            Statement::Set(slot, value, _) => {
                *slot = new(*slot);
                value.renumber(new);
            }
            Statement::SetElement(element, value) => {
                renumber_run(&mut element.slots, new);
                element.index.renumber(new);
                value.renumber(new);
            }
            Statement::Assigned(slots, _) | Statement::CheckEndings(slots) => renumber_run(slots, new),
            Statement::If(condition, then, otherwise) => {
                condition.renumber(new);
                all(then);
                all(otherwise);
            }
            Statement::Block(body) => all(body),
            Statement::Repeat { slot, body, .. } => {
                *slot = new(*slot);
                all(body);
            }
            Statement::Break | Statement::Fail(..) => {}
            Statement::Draw(slot, draw, _) => {
                *slot = new(*slot);
                match &mut **draw {
                    Draw::Chance { numerator: a, denominator: b }
                    | Draw::Roll { low: a, high: b }
                    | Draw::Dice { count: a, sides: b } => [a, b].into_iter().for_each(|it| it.renumber(new)),
                    Draw::Pool { count, sides, keep, .. } => {
                        [count, sides]
                            .into_iter()
                            .chain(keep.iter_mut().map(|it| &mut it.1))
                            .for_each(|it| it.renumber(new));
                    }
                    Draw::Binomial { count, numerator, denominator } => {
                        [count, numerator, denominator].into_iter().for_each(|it| it.renumber(new));
                    }
                    Draw::Weighted(weights) => weights.iter_mut().for_each(|it| it.renumber(new)),
                }
            }
        }
    }
}

/// Replaces each statement at any depth, inner ones first.
pub(crate) fn rewrite_statements(block: &mut Vec<Statement>, change: &mut impl FnMut(Statement) -> Vec<Statement>) {
    for mut statement in std::mem::take(block) {
        match &mut statement {
            Statement::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|it| rewrite_statements(it, change))
            }
            Statement::Block(body) | Statement::Repeat { body, .. } => rewrite_statements(body, change),
            _ => {}
        }
        block.extend(change(statement));
    }
}

impl From<Expr> for Formula {
    fn from(value: Expr) -> Formula {
        Formula { prelude: Vec::new(), value, span: Span::default() }
    }
}

impl Requirement {
    pub(crate) fn when(holds: Expr) -> Requirement {
        Requirement { kind: RequirementKind::When, holds: holds.into() }
    }
}

impl EndingRule {
    /// `win slot <= 0`.
    pub(crate) fn spent(slot: Slot) -> EndingRule {
        EndingRule {
            holds: Expr::Slot(slot).with(Operator::LessOrEqual, Expr::number(0)).into(),
            reads: vec![slot],
            ending: Ending::Won,
        }
    }
}

impl Rules {
    /// Makes the fight start at a choice in this state.
    pub(crate) fn resume_at(&mut self, state: &[i128]) {
        self.is_resumed = true;
        self.variables.iter_mut().zip(state).for_each(|(variable, &cell)| variable.start = cell);
    }

    /// It takes the last slot of the state, and every local moves up by one.
    pub(crate) fn add_variable(&mut self, name: &str, start: i128) -> Slot {
        let added = self.variables.len();
        let new: Renumber = &|slot| slot + usize::from(slot >= added);
        let mut formulas = vec![&mut self.goal.numerator];
        formulas.extend(self.losses.iter_mut().chain(&mut self.wins).map(|line| &mut line.holds));
        formulas.extend(self.strategy.iter_mut().flat_map(|it| &mut it.lines).map(|line| &mut line.1));
        let mut blocks = vec![&mut self.start, &mut self.before, &mut self.after];
        for action in &mut self.actions {
            formulas.extend(action.requirements.iter_mut().map(|it| &mut it.holds));
            blocks.push(&mut action.body);
        }
        for formula in formulas {
            formula.value.renumber(new);
            blocks.push(&mut formula.prelude);
        }
        blocks.into_iter().flatten().for_each(|statement| statement.renumber(new));
        self.goal.denominator.renumber(new);
        self.variables.push(Variable::new(name.into(), VariableKind::Number, start));
        self.slot_count += 1;
        added
    }

    /// Sets a variable just before each later choice. No ending may hold as a result.
    pub(crate) fn set_before_each_choice(&mut self, slot: Slot, value: &Expr) {
        let free = self.actions.iter_mut().filter(|action| action.is_free).map(|action| &mut action.body);
        free.chain([&mut self.before]).for_each(|block| block.push(Statement::set(slot, value.clone())));
    }

    /// The variable that the goal minimises, if it is just that.
    pub(crate) fn minimized_variable(&self) -> Option<Slot> {
        let is_plain = self.goal.objective == super::Objective::Minimize && self.goal.denominator == Expr::number(1);
        match self.goal.numerator.value {
            Expr::Slot(slot) if is_plain && slot < self.variables.len() => Some(slot),
            _ => None,
        }
    }

    /// Makes every analysis keep these values in the state, by a requirement that is never tested.
    pub(crate) fn watch(&mut self, values: impl Iterator<Item = Expr>) {
        let mut watcher = Action::new("the watcher".into(), Vec::new(), Span::default());
        watcher.requirements = [Expr::number(0)].into_iter().chain(values).map(Requirement::when).collect();
        self.strategy.iter_mut().for_each(|it| it.lines.push((self.actions.len(), Expr::number(1).into())));
        self.actions.push(watcher);
    }

    /// The blocks of [`statements`](Self::statements).
    pub(crate) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Statement>> {
        [&mut self.before, &mut self.after].into_iter().chain(self.actions.iter_mut().map(|action| &mut action.body))
    }

    /// The requirements, the endings and the strategy's conditions.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let requirements = self.actions.iter().flat_map(|action| &action.requirements).map(|it| &it.holds);
        let lines = self.strategy.iter().flat_map(|strategy| &strategy.lines).map(|line| &line.1);
        requirements.chain(self.ending_lines().map(|line| &line.holds)).chain(lines)
    }

    /// All that runs between choices.
    pub(crate) fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.before.iter().chain(&self.after).chain(self.actions.iter().flat_map(|action| &action.body))
    }
}
