//! Runs the code on many lanes at once.
//!
//! A value is a linear function of the lane. Where the lanes would part, at a test or at arithmetic that is not linear,
//! the machine keeps those that go as the first does, and the caller runs the others again.

use fixedbitset::FixedBitSet;

use super::lanes::Lanes;
use super::program::{Address, Op, Program};
use crate::base::integer::Int;
use crate::model::Ending;
use crate::model::code::{Expr, Operator, Slot};

/// `base + slope * lane`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    pub(super) base: i64,
    pub(super) slope: i64,
}

/// The rules go wrong, or a number does not fit a word.
#[derive(Debug)]
pub(super) struct Fault;

/// Why the machine has stopped.
pub(super) enum Halt {
    /// Before the operation at this address, where plays may merge.
    Before(Address),
    /// At the choice or the join, which always has a node.
    Node(Address),
    /// At this address.
    End(Ending, Address),
    Yield(Linear),
}

pub(super) struct Machine<'p> {
    pub(super) program: &'p Program,
    pub(super) lanes: Lanes,
    pub(super) cells: Vec<Linear>,
    /// Whether each slot still holds what the row had there.
    pub(super) is_from_row: Vec<bool>,
    /// The slots of the row that have been read.
    pub(super) read: FixedBitSet,
}

impl Linear {
    pub(super) fn constant(base: i64) -> Linear {
        Linear { base, slope: 0 }
    }

    pub(super) fn plus(self, other: Linear) -> Result<Linear, Fault> {
        Linear::checked(self.base.checked_add(other.base), self.slope.checked_add(other.slope))
    }

    pub(super) fn times(self, factor: i64) -> Result<Linear, Fault> {
        Linear::checked(self.base.checked_mul(factor), self.slope.checked_mul(factor))
    }

    fn minus(self, other: Linear) -> Result<Linear, Fault> {
        Linear::checked(self.base.checked_sub(other.base), self.slope.checked_sub(other.slope))
    }

    fn checked(base: Option<i64>, slope: Option<i64>) -> Result<Linear, Fault> {
        // A saved memory gives the least slope another meaning.
        Ok(Linear { base: base.ok_or(Fault)?, slope: slope.filter(|&it| it != i64::MIN).ok_or(Fault)? })
    }

    fn at(self, lane: i32) -> i128 {
        i128::from(self.base) + i128::from(self.slope) * i128::from(lane)
    }
}

impl<'p> Machine<'p> {
    pub(super) fn new(program: &'p Program) -> Machine<'p> {
        let (cells, is_from_row) = (vec![Linear::default(); program.slot_count], vec![false; program.slot_count]);
        Machine {
            program,
            lanes: Lanes::one(0),
            cells,
            is_from_row,
            read: FixedBitSet::with_capacity(program.variables),
        }
    }

    #[inline]
    pub(super) fn get(&mut self, slot: Slot) -> Linear {
        if self.is_from_row[slot] {
            self.read.insert(slot);
        }
        self.cells[slot]
    }

    #[inline]
    pub(super) fn set(&mut self, slot: Slot, value: Linear) {
        (self.cells[slot], self.is_from_row[slot]) = (value, false);
    }

    /// The value as one number. If it differs between lanes, only the first lane is kept.
    #[inline]
    pub(super) fn number(&mut self, value: Linear) -> Result<i64, Fault> {
        if value.slope == 0 {
            return Ok(value.base);
        }
        self.lanes.end = self.lanes.start + 1;
        value.at(self.lanes.start).try_into().map_err(|_| Fault)
    }

    /// Runs until it comes to `end`, a draw or the end of a loop's round, or must halt. With `is_wary` it also halts
    /// before it reads more of the row.
    #[inline]
    pub(super) fn run(&mut self, start: Address, end: Address, is_wary: bool) -> Result<Halt, Fault> {
        self.execute(start, end, is_wary, false)
    }

    /// As [`run`](Self::run), but it passes the first operation unless that draws.
    #[inline]
    pub(super) fn resume(&mut self, start: Address, end: Address, is_wary: bool) -> Result<Halt, Fault> {
        self.execute(start, end, is_wary, true)
    }

    fn execute(
        &mut self,
        mut address: Address,
        end: Address,
        is_wary: bool,
        mut is_first: bool,
    ) -> Result<Halt, Fault> {
        let program = self.program;
        loop {
            let is_resumed = std::mem::take(&mut is_first);
            let is_new = |&slot: &Slot| self.is_from_row[slot] && !self.read.contains(slot);
            if address == end || is_wary && !is_resumed && program.reads[address].iter().any(is_new) {
                return Ok(Halt::Before(address));
            }
            address += 1;
            match &program.ops[address - 1] {
                Op::Set(slot, value) => {
                    let value = self.evaluate(value)?;
                    self.set(*slot, value);
                }
                Op::SetElement(element, value) => {
                    let slot = element.slots.start + self.index(&element.index, element.slots.len())?;
                    let value = self.evaluate(value)?;
                    self.set(slot, value);
                }
                Op::Probe(expr) => _ = self.evaluate(expr)?,
                Op::Unless(test, target) => {
                    if !self.holds(test)? {
                        address = *target;
                    }
                }
                Op::Jump(target) => address = *target,
                &Op::Loop { slot, last, body } if is_resumed => {
                    if self.cells[slot].base < last {
                        self.cells[slot].base += 1;
                        address = body;
                    }
                }
                Op::Loop { .. } | Op::Draw(..) | Op::Amount(_) | Op::Reveal { .. } => {
                    return Ok(Halt::Before(address - 1));
                }
                Op::Fail => return Err(Fault),
                Op::Join if is_resumed => {}
                Op::Join | Op::Choice => return Ok(Halt::Node(address - 1)),
                Op::End(ending) => return Ok(Halt::End(*ending, address - 1)),
                Op::Yield(value) => return Ok(Halt::Yield(self.evaluate(value)?)),
            }
        }
    }

    /// Runs a guard or the goal.
    pub(super) fn yielded(&mut self, mut address: Address) -> Result<Linear, Fault> {
        loop {
            match self.resume(address, Address::MAX, false)? {
                Halt::Yield(value) => return Ok(value),
                Halt::Before(next) => address = next,
                Halt::Node(_) | Halt::End(..) => unreachable!("a formula only computes"),
            }
        }
    }

    /// The goal's numerator and denominator, without the tallies.
    pub(super) fn goal(&mut self) -> Result<[i64; 2], Fault> {
        let (numerator, denominator) = (self.yielded(self.program.goal)?, self.evaluate(&self.program.denominator)?);
        Ok([self.number(numerator)?, self.number(denominator)?])
    }

    #[inline]
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Linear, Fault> {
        match expr {
            Expr::Constant(Int::Small(value)) => Ok(Linear::constant(*value)),
            Expr::Slot(slot) => Ok(self.get(*slot)),
            _ => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Result<Linear, Fault> {
        match expr {
            Expr::Constant(_) | Expr::Slot(_) => Err(Fault),
            Expr::Element(element) => {
                let index = self.index(&element.index, element.slots.len())?;
                Ok(self.get(element.slots.start + index))
            }
            Expr::Table(entries, index, _) => {
                entries[self.index(index, entries.len())?].to_i64().map(Linear::constant).ok_or(Fault)
            }
            Expr::If(parts) => {
                let branch = if self.holds(&parts[0])? { &parts[1] } else { &parts[2] };
                self.evaluate(branch)
            }
            Expr::Binary(operator, operands, _) => {
                let (a, b) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                let truth = |holds: bool| Ok(Linear::constant(holds.into()));
                match operator {
                    Operator::Add => a.plus(b),
                    Operator::Subtract => a.minus(b),
                    Operator::Multiply if a.slope == 0 => b.times(a.base),
                    Operator::Multiply => a.times(self.number(b)?),
                    Operator::Divide => self.quotient(a, b),
                    Operator::Remainder => {
                        let divisor = self.number(b)?;
                        a.minus(self.quotient(a, b)?.times(divisor)?)
                    }
                    Operator::Min => Ok(if self.is_negative(a.minus(b)?) { a } else { b }),
                    Operator::Max => Ok(if self.is_negative(b.minus(a)?) { a } else { b }),
                    Operator::Less => truth(self.is_negative(a.minus(b)?)),
                    Operator::LessOrEqual => truth(!self.is_negative(b.minus(a)?)),
                    Operator::Equal => truth(self.is_zero(a.minus(b)?)?),
                }
            }
        }
    }

    /// Rounded down. It keeps the lanes that have the same quotient as the first.
    fn quotient(&mut self, dividend: Linear, divisor: Linear) -> Result<Linear, Fault> {
        let divisor = self.number(divisor)?;
        let (dividend, divisor) = match divisor {
            0 => return Err(Fault),
            1.. => (dividend, divisor),
            _ => (dividend.times(-1)?, divisor.checked_neg().ok_or(Fault)?),
        };
        if dividend.slope == 0 || dividend.slope % divisor == 0 {
            return Ok(Linear { base: dividend.base.div_euclid(divisor), slope: dividend.slope / divisor });
        }
        let quotient = i64::try_from(dividend.at(self.lanes.start)).map_err(|_| Fault)?.div_euclid(divisor);
        let remainder = dividend.minus(Linear::constant(quotient).times(divisor)?)?;
        self.is_negative(remainder);
        self.is_negative(remainder.minus(Linear::constant(divisor))?);
        Ok(Linear::constant(quotient))
    }

    /// Counted from 0.
    fn index(&mut self, expr: &Expr, length: usize) -> Result<usize, Fault> {
        let index = self.evaluate(expr)?;
        usize::try_from(self.number(index)?)
            .ok()
            .and_then(|it| it.checked_sub(1))
            .filter(|&it| it < length)
            .ok_or(Fault)
    }

    #[inline]
    fn holds(&mut self, test: &Expr) -> Result<bool, Fault> {
        let value = self.evaluate(test)?;
        Ok(!self.is_zero(value)?)
    }

    #[inline]
    fn is_zero(&mut self, value: Linear) -> Result<bool, Fault> {
        if value.slope == 0 {
            return Ok(value.base == 0);
        }
        Ok(!self.is_negative(value) && !self.is_negative(value.times(-1)?))
    }

    #[inline]
    fn is_negative(&mut self, value: Linear) -> bool {
        if value.slope == 0 {
            return value.base < 0;
        }
        let (first, slope) = (value.at(self.lanes.start), i128::from(value.slope));
        if (first < 0) != (value.at(self.lanes.end - 1) < 0) {
            let alike = if first < 0 { (-first - 1) / slope } else { first / -slope } + 1;
            self.lanes.end = self.lanes.start + alike as i32;
        }
        first < 0
    }
}
