//! Runs one memory from one draw to the next.

use super::draw::Odds;
use super::words::{Word, Words};
use crate::analysis::dataflow::instruction::{Instruction, binary, draws, lower, successor};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::model::Ending;
use crate::model::code::{Draw, Element, Expr, Fault, Formula, Mistake, Operator, Slot};
use crate::model::turn::TurnGraph;

/// A step in flat code, which can be resumed at any place.
pub(super) enum Op {
    Set(Slot, Expr, Span),
    SetElement(Box<Element>, Expr),
    Probe(Expr, Span),
    Check(Vec<usize>),
    JumpUnless(Expr, usize),
    Jump(usize),
    Fail(Fault),
    Validate(Box<Draw>, Span),
    /// Memories wait here for the others, and merge if they agree on these slots. Then each makes the draw, if any.
    Gather(Vec<Slot>, Option<(Slot, Box<Draw>, Span)>),
}

pub(super) fn flatten(steps: Vec<Instruction>) -> Vec<Op> {
    let mut code = Vec::new();
    emit(steps, &mut code, &mut Vec::new());
    code
}

fn emit(steps: Vec<Instruction>, code: &mut Vec<Op>, breaks: &mut Vec<usize>) {
    let push = |code: &mut Vec<Op>, op| {
        code.push(op);
        code.len() - 1
    };
    let land = |code: &mut Vec<Op>, jump: usize| {
        let here = code.len();
        if let Op::Jump(target) | Op::JumpUnless(_, target) = &mut code[jump] {
            *target = here;
        }
    };
    for step in steps {
        match step {
            Instruction::Set(slot, value, span) => code.push(Op::Set(slot, value, span)),
            Instruction::SetElement(element, value) => code.push(Op::SetElement(element, value)),
            Instruction::Probe(expr, span) => code.push(Op::Probe(expr, span)),
            Instruction::Check(endings) => code.push(Op::Check(endings)),
            Instruction::Fail(fault) => code.push(Op::Fail(fault)),
            Instruction::Draw { slot: None, draw, span, .. } => code.push(Op::Validate(draw, span)),
            Instruction::Draw { slot: Some(slot), draw, span, live } => {
                code.push(Op::Gather(live, Some((slot, draw, span))))
            }
            Instruction::Break => breaks.push(push(code, Op::Jump(0))),
            Instruction::If(test, then, otherwise) => {
                let skip_then = push(code, Op::JumpUnless(test, 0));
                emit(then, code, breaks);
                let skip_otherwise = (!otherwise.is_empty()).then(|| push(code, Op::Jump(0)));
                land(code, skip_then);
                emit(otherwise, code, breaks);
                skip_otherwise.into_iter().for_each(|jump| land(code, jump));
            }
            Instruction::Block(body) => {
                let mut exits = Vec::new();
                emit(body, code, &mut exits);
                exits.into_iter().for_each(|jump| land(code, jump));
            }
            Instruction::Repeat { slot, first, last, body, live } => {
                let (span, constant) = (Span::default(), |value| Expr::Constant(Int::Small(value)));
                let top = push(code, Op::Set(slot, constant(first), span)) + 1;
                let (mut exits, draws) = (Vec::new(), draws(&body));
                emit(body, code, &mut exits);
                // Gathering after the body keeps all memories in the same round.
                code.extend(draws.then_some(Op::Gather(live, None)));
                exits.push(push(
                    code,
                    Op::JumpUnless(binary(Operator::Less, Expr::Slot(slot), constant(last), span), 0),
                ));
                code.extend([Op::Set(slot, successor(slot, span), span), Op::Jump(top)]);
                exits.into_iter().for_each(|jump| land(code, jump));
            }
        }
    }
}

/// A formula in flat code.
pub(super) struct Test {
    prelude: Vec<Op>,
    value: Expr,
    pub(super) span: Span,
}

impl Test {
    pub(super) fn new(graph: &TurnGraph, formula: &Formula) -> Test {
        Test { prelude: flatten(lower(graph, &formula.prelude)), value: formula.value.clone(), span: formula.span }
    }
}

/// Where a memory has come to.
pub(super) enum Pause {
    Gathered(usize),
    Finished,
    Ended(Ending),
}

pub(super) type Checked<T> = Result<T, Box<Fault>>;

pub(super) fn at<T>(span: Span, result: Result<T, Mistake>) -> Checked<T> {
    result.map_err(|mistake| Box::new(Fault { mistake, span }))
}

pub(super) struct Machine {
    /// Slots that do not matter hold anything.
    pub(super) memory: Vec<Word>,
    pub(super) variables: usize,
    pub(super) words: Words,
    /// The steps run since someone last reset it.
    pub(super) work: usize,
}

impl Machine {
    pub(super) fn advance(&mut self, code: &[Op], mut place: usize, endings: &[(Test, Ending)]) -> Checked<Pause> {
        while let Some(op) = code.get(place) {
            place += 1;
            self.work += 1;
            match op {
                Op::Set(slot, value, span) => self.set(*slot, value, *span)?,
                Op::SetElement(element, value) => {
                    let slot = self.slot_of(element)?;
                    self.set(slot, value, element.span)?;
                }
                Op::Probe(expr, span) => _ = self.evaluate(expr, *span)?,
                Op::Check(indices) => {
                    for (test, ending) in indices.iter().map(|&index| &endings[index]) {
                        if self.holds(test)? {
                            return Ok(Pause::Ended(*ending));
                        }
                    }
                }
                Op::JumpUnless(test, target) if self.number(test, Span::default())?.is_zero() => place = *target,
                Op::JumpUnless(..) => {}
                Op::Jump(target) => place = *target,
                Op::Fail(fault) => return Err(Box::new(fault.clone())),
                Op::Validate(draw, span) => _ = self.odds(draw, 1, *span)?,
                Op::Gather(..) => return Ok(Pause::Gathered(place - 1)),
            }
        }
        Ok(Pause::Finished)
    }

    pub(super) fn odds(&mut self, draw: &Draw, explosions: usize, span: Span) -> Checked<Odds> {
        let operands: Checked<Vec<_>> = draw.operands().into_iter().map(|it| self.number(it, span)).collect();
        at(span, Odds::to_depth(draw, &operands?, explosions))
    }

    pub(super) fn value(&mut self, test: &Test) -> Checked<Word> {
        if !test.prelude.is_empty() {
            self.advance(&test.prelude, 0, &[])?;
        }
        self.evaluate(&test.value, test.span)
    }

    pub(super) fn holds(&mut self, test: &Test) -> Checked<bool> {
        let word = self.value(test)?;
        Ok(!at(test.span, self.words.exact(word))?.is_zero())
    }

    fn set(&mut self, slot: Slot, value: &Expr, span: Span) -> Checked<()> {
        let word = self.evaluate(value, span)?;
        self.memory[slot] = if slot < self.variables { at(span, self.words.stored(word))? } else { word };
        Ok(())
    }

    #[inline]
    fn number(&mut self, expr: &Expr, span: Span) -> Checked<Int> {
        let word = self.evaluate(expr, span)?;
        at(span, self.words.exact(word))
    }

    fn slot_of(&mut self, element: &Element) -> Checked<Slot> {
        Ok(element.slots.start + self.position(&element.index, element.slots.len(), element.span)?)
    }

    fn position(&mut self, index: &Expr, length: usize, span: Span) -> Checked<usize> {
        let index = self.number(index, span)?;
        let position = index.to_i64().and_then(|index| usize::try_from(index).ok()?.checked_sub(1));
        at(span, position.filter(|&position| position < length).ok_or(Mistake::IndexOutside { index, length }))
    }

    #[inline]
    pub(super) fn evaluate(&mut self, expr: &Expr, around: Span) -> Checked<Word> {
        match expr {
            Expr::Constant(value) => Ok(self.words.of(value)),
            Expr::Slot(slot) => Ok(self.memory[*slot]),
            _ => self.evaluate_compound(expr, around),
        }
    }

    fn evaluate_compound(&mut self, expr: &Expr, around: Span) -> Checked<Word> {
        self.work += 1;
        match expr {
            Expr::Binary(operator, operands, span) => {
                let (a, b) = (self.evaluate(&operands[0], *span)?, self.evaluate(&operands[1], *span)?);
                at(*span, self.words.apply(*operator, a, b))
            }
            Expr::If(parts) => {
                let branch = if self.number(&parts[0], around)?.is_zero() { 2 } else { 1 };
                self.evaluate(&parts[branch], around)
            }
            Expr::Element(element) => self.slot_of(element).map(|slot| self.memory[slot]),
            Expr::Table(entries, index, span) => {
                let position = self.position(index, entries.len(), *span)?;
                Ok(self.words.of(&entries[position]))
            }
            Expr::Constant(_) | Expr::Slot(_) => self.evaluate(expr, around),
        }
    }
}
