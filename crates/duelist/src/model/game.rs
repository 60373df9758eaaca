//! A fight being played: the one plain definition of a turn.

use std::ops::Range;

use dashu_ratio::RBig;

use super::code::{Draw, Element, Expr, Fault, Formula, Mistake, Operator, Slot, Statement, TURNS};
use super::quantity::Quantity;
use super::{Ending, EndingRule, Requirement, Rules};
use crate::base::integer::Int;
use crate::base::source::Span;

/// What a game computes with. [`Plain`] holds the numbers alone; others also watch how they come about.
pub(crate) trait Arithmetic {
    type Value: Clone + Default;

    fn constant(&mut self, value: &Int) -> Self::Value;

    fn apply(&mut self, operator: Operator, a: &Self::Value, b: &Self::Value) -> Result<Self::Value, Mistake>;

    /// The exact number, where what runs next depends on it.
    fn decide(&mut self, value: &Self::Value) -> Result<Int, Mistake>;

    /// What a variable keeps of the value.
    fn store(&mut self, value: Self::Value) -> Result<Self::Value, Mistake>;

    /// The result of a draw, whose operands have these values in the order written.
    fn draw(&mut self, _draw: &Draw, _operands: &[Int]) -> Result<Int, Mistake> {
        Err(Mistake::BadDraw("this draws by chance, and there are no dice here".into()))
    }

    /// Called after each draw.
    fn drawn(&mut self, _draw: &Draw, _result: &Int, _memory: &[Self::Value], _span: Span) {}

    /// Called after each assignment of the user's.
    fn assigned(&mut self, _slots: &Range<Slot>, _memory: &[Self::Value], _span: Span) {}
}

/// Plain arithmetic with draws of its own.
pub(crate) trait Drawing {
    /// As [`Arithmetic::draw`].
    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake>;
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plain;

impl<D: Drawing> Arithmetic for D {
    type Value = Quantity;

    fn constant(&mut self, value: &Int) -> Quantity {
        Plain.constant(value)
    }

    fn apply(&mut self, operator: Operator, a: &Quantity, b: &Quantity) -> Result<Quantity, Mistake> {
        Plain.apply(operator, a, b)
    }

    fn decide(&mut self, value: &Quantity) -> Result<Int, Mistake> {
        Plain.decide(value)
    }

    fn store(&mut self, value: Quantity) -> Result<Quantity, Mistake> {
        Plain.store(value)
    }

    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        Drawing::draw(self, draw, operands)
    }
}

impl Arithmetic for Plain {
    type Value = Quantity;

    fn constant(&mut self, value: &Int) -> Quantity {
        Quantity::exactly(value.clone())
    }

    fn apply(&mut self, operator: Operator, a: &Quantity, b: &Quantity) -> Result<Quantity, Mistake> {
        Quantity::apply(operator, a, b)
    }

    fn decide(&mut self, value: &Quantity) -> Result<Int, Mistake> {
        value.exact().cloned()
    }

    fn store(&mut self, value: Quantity) -> Result<Quantity, Mistake> {
        value.stored()
    }
}

/// Between calls it stands at a choice, or at the fight's end.
#[derive(Clone)]
pub(crate) struct Game<'r, A: Arithmetic = Plain> {
    pub(crate) rules: &'r Rules,
    pub(crate) arithmetic: A,
    pub(crate) memory: Vec<A::Value>,
}

/// Why statements stopped short.
enum Exit {
    Break,
    Ended(Ending),
    Fault(Box<Fault>),
}

type Flow<T> = Result<T, Exit>;

fn at<T>(span: Span, result: Result<T, Mistake>) -> Flow<T> {
    result.map_err(|mistake| Exit::Fault(Box::new(Fault { mistake, span })))
}

fn ending_of(step: Flow<()>) -> Result<Option<Ending>, Fault> {
    match step {
        Ok(()) | Err(Exit::Break) => Ok(None),
        Err(Exit::Ended(ending)) => Ok(Some(ending)),
        Err(Exit::Fault(fault)) => Err(*fault),
    }
}

fn value_of<T>(step: Flow<T>) -> Result<T, Fault> {
    step.map_err(|exit| match exit {
        Exit::Fault(fault) => *fault,
        Exit::Break | Exit::Ended(_) => unreachable!("a formula neither breaks nor ends the fight"),
    })
}

impl<A: Arithmetic<Value = Quantity>> Game<'_, A> {
    /// The state, a cell for each variable: see [`Quantity::from_cell`].
    pub(crate) fn state(&self) -> Vec<i128> {
        self.memory[..self.rules.variables.len()].iter().map(Quantity::to_cell).collect()
    }

    pub(crate) fn load(&mut self, state: &[i128]) {
        for (value, &cell) in self.memory.iter_mut().zip(state) {
            *value = Quantity::from_cell(cell);
        }
    }
}

impl<'r, A: Arithmetic> Game<'r, A> {
    /// A game with the variables' first values, ready for [`start`](Self::start).
    pub(crate) fn new(rules: &'r Rules, mut arithmetic: A) -> Self {
        let mut memory: Vec<_> = rules.variables.iter().map(|it| arithmetic.constant(&it.start.into())).collect();
        memory.resize(rules.slot_count, A::Value::default());
        Game { rules, arithmetic, memory }
    }

    /// Plays up to the first choice.
    pub(crate) fn start(&mut self) -> Result<Option<Ending>, Fault> {
        if self.rules.is_resumed {
            return Ok(None);
        }
        self.run_start()?;
        let before = if self.rules.starts_at_choice { &[][..] } else { &self.rules.before };
        ending_of(self.check_endings(|_| true).and_then(|()| self.begin_turn(before)))
    }

    /// Runs the `start` block alone.
    pub(crate) fn run_start(&mut self) -> Result<(), Fault> {
        value_of(self.run(&self.rules.start))
    }

    /// Plays a usable action, and on to the next choice. The caller finds out whether anything is usable there.
    pub(crate) fn play(&mut self, action: usize) -> Result<Option<Ending>, Fault> {
        let rules = self.rules;
        let action = &rules.actions[action];
        let mut step = self.run(&action.body);
        if !action.is_free {
            step = step.and_then(|()| self.run(&rules.after)).and_then(|()| self.begin_turn(&rules.before));
        }
        ending_of(step)
    }

    /// The first requirement of the action that fails, if any does.
    pub(crate) fn unmet(&mut self, action: usize) -> Result<Option<&'r Requirement>, Fault> {
        for requirement in &self.rules.actions[action].requirements {
            if !value_of(self.holds(&requirement.holds))? {
                return Ok(Some(requirement));
            }
        }
        Ok(None)
    }

    pub(crate) fn is_usable(&mut self, action: usize) -> Result<bool, Fault> {
        Ok(self.unmet(action)?.is_none())
    }

    /// The strategy's choice, or without a strategy the first usable action. With none, the fight ends here.
    pub(crate) fn choice(&mut self) -> Result<Option<usize>, Fault> {
        if let Some(strategy) = &self.rules.strategy {
            for (action, condition) in &strategy.lines {
                if self.is_usable(*action)? && value_of(self.holds(condition))? {
                    return Ok(Some(*action));
                }
            }
        } else {
            for action in 0..self.rules.actions.len() {
                if self.is_usable(action)? {
                    return Ok(Some(action));
                }
            }
        }
        Ok(None)
    }

    /// The goal's numerator and denominator in the present state.
    pub(crate) fn goal_parts(&mut self) -> Result<[A::Value; 2], Fault> {
        self.parts(&self.rules.goal.numerator, &self.rules.goal.denominator)
    }

    /// The goal's value in the present state.
    pub(crate) fn goal(&mut self) -> Result<RBig, Fault> {
        self.fraction(&self.rules.goal.numerator, &self.rules.goal.denominator)
    }

    /// The value of any goal or report.
    pub(crate) fn fraction(&mut self, numerator: &Formula, denominator: &Expr) -> Result<RBig, Fault> {
        let span = numerator.span;
        let [numerator, denominator] =
            self.parts(numerator, denominator)?.map(|part| value_of(at(span, self.arithmetic.decide(&part))));
        Ok(RBig::from_parts_signed(numerator?.to_big(), denominator?.to_big()))
    }

    fn parts(&mut self, numerator: &Formula, denominator: &Expr) -> Result<[A::Value; 2], Fault> {
        value_of(self.run(&numerator.prelude))?;
        let span = numerator.span;
        Ok([value_of(self.evaluate(&numerator.value, span))?, value_of(self.evaluate(denominator, span))?])
    }

    pub(crate) fn run_code(&mut self, statements: &[Statement]) -> Result<Option<Ending>, Fault> {
        ending_of(self.run(statements))
    }

    pub(crate) fn truth_of(&mut self, formula: &Formula) -> Result<bool, Fault> {
        value_of(self.holds(formula))
    }

    fn begin_turn(&mut self, before: &[Statement]) -> Flow<()> {
        let rules = self.rules;
        let span = rules.goal.numerator.span;
        if let Some(limit) = rules.goal.turn_limit {
            let limit = self.arithmetic.constant(&limit.into());
            let is_over = at(span, self.arithmetic.apply(Operator::LessOrEqual, &limit, &self.memory[TURNS]))?;
            if at(span, self.arithmetic.decide(&is_over))?.is_one() {
                return Err(Exit::Ended(Ending::OutOfTurns));
            }
        }
        let one = self.arithmetic.constant(&Int::ONE);
        let next = at(span, self.arithmetic.apply(Operator::Add, &self.memory[TURNS], &one))?;
        self.set(TURNS, next, span)?;
        self.check_endings(|rule| rule.reads_any(&(TURNS..TURNS + 1)))?;
        self.run(before)
    }

    fn check_endings(&mut self, may_have_changed: impl Fn(&EndingRule) -> bool) -> Flow<()> {
        for line in self.rules.ending_lines() {
            if may_have_changed(line) && self.holds(&line.holds)? {
                return Err(Exit::Ended(line.ending));
            }
        }
        Ok(())
    }

    fn run(&mut self, statements: &[Statement]) -> Flow<()> {
        statements.iter().try_for_each(|statement| self.execute(statement))
    }

    fn execute(&mut self, statement: &Statement) -> Flow<()> {
        let leave_loop = |step| if let Err(Exit::Break) = step { Ok(()) } else { step };
        match statement {
            Statement::Set(slot, value, span) => {
                let value = self.evaluate(value, *span)?;
                self.set(*slot, value, *span)
            }
            Statement::SetElement(element, value) => {
                let slot = self.slot_of(element)?;
                let value = self.evaluate(value, element.span)?;
                self.set(slot, value, element.span)
            }
            Statement::Assigned(slots, span) => {
                self.arithmetic.assigned(slots, &self.memory, *span);
                Ok(())
            }
            Statement::CheckEndings(slots) => self.check_endings(|rule| rule.reads_any(slots)),
            Statement::If(condition, then, otherwise) => {
                let holds = self.is_true(condition, Span::default())?;
                self.run(if holds { then } else { otherwise })
            }
            Statement::Block(body) => leave_loop(self.run(body)),
            Statement::Repeat { slot, first, last, body } => leave_loop((*first..=*last).try_for_each(|index| {
                self.memory[*slot] = self.arithmetic.constant(&Int::Small(index));
                self.run(body)
            })),
            Statement::Break => Err(Exit::Break),
            Statement::Fail(mistake, span) => at(*span, Err(mistake.clone())),
            Statement::Draw(slot, draw, span) => {
                let operands: Flow<Vec<_>> = draw.operands().into_iter().map(|it| self.number(it, *span)).collect();
                let drawn = at(*span, self.arithmetic.draw(draw, &operands?))?;
                self.arithmetic.drawn(draw, &drawn, &self.memory, *span);
                let drawn = self.arithmetic.constant(&drawn);
                self.set(*slot, drawn, *span)
            }
        }
    }

    fn set(&mut self, slot: Slot, value: A::Value, span: Span) -> Flow<()> {
        let is_local = slot >= self.rules.variables.len();
        self.memory[slot] = if is_local { value } else { at(span, self.arithmetic.store(value))? };
        Ok(())
    }

    fn holds(&mut self, formula: &Formula) -> Flow<bool> {
        self.run(&formula.prelude)?;
        self.is_true(&formula.value, formula.span)
    }

    fn is_true(&mut self, condition: &Expr, span: Span) -> Flow<bool> {
        Ok(!self.number(condition, span)?.is_zero())
    }

    fn number(&mut self, expr: &Expr, span: Span) -> Flow<Int> {
        let value = self.evaluate(expr, span)?;
        at(span, self.arithmetic.decide(&value))
    }

    fn slot_of(&mut self, element: &Element) -> Flow<Slot> {
        Ok(element.slots.start + self.position(&element.index, element.slots.len(), element.span)?)
    }

    /// An index from 1, as a position from 0.
    fn position(&mut self, index: &Expr, length: usize, span: Span) -> Flow<usize> {
        let index = self.number(index, span)?;
        let position = index.to_i64().and_then(|index| usize::try_from(index).ok()?.checked_sub(1));
        at(span, position.filter(|&position| position < length).ok_or(Mistake::IndexOutside { index, length }))
    }

    fn evaluate(&mut self, expr: &Expr, around: Span) -> Flow<A::Value> {
        match expr {
            Expr::Constant(value) => Ok(self.arithmetic.constant(value)),
            Expr::Slot(slot) => Ok(self.memory[*slot].clone()),
            Expr::Element(element) => {
                let slot = self.slot_of(element)?;
                Ok(self.memory[slot].clone())
            }
            Expr::Table(entries, index, span) => {
                let position = self.position(index, entries.len(), *span)?;
                Ok(self.arithmetic.constant(&entries[position]))
            }
            Expr::Binary(operator, operands, span) => {
                let (a, b) = (self.evaluate(&operands[0], *span)?, self.evaluate(&operands[1], *span)?);
                at(*span, self.arithmetic.apply(*operator, &a, &b))
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let holds = self.is_true(condition, around)?;
                self.evaluate(if holds { then } else { otherwise }, around)
            }
        }
    }
}
