//! Playing many laps of the same moves at once, where each lap adds the same amounts to the state.
//!
//! One lap is run on lines `first + slope * lap`. Each comparison limits the laps to those that branch as the first.

use super::program::{Address, Op, Program, Register};
use super::{Cell, Machine, Moved};

/// One part of a lap. A move that is to end the fight is only tried, and then taken back.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) action: usize,
    pub(crate) gives: Moved,
    pub(crate) times: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Line<C> {
    first: C,
    slope: C,
}

pub(super) struct Laps<C> {
    registers: Vec<Line<C>>,
    saved: Vec<Line<C>>,
    /// So many laps have branched alike.
    count: u32,
}

impl<C: Cell> Machine<'_, C> {
    /// Plays up to `most` whole laps, each of which must change the state as it has changed since `earlier`. Returns
    /// how many it played, which may be fewer than it could have.
    pub(crate) fn run_laps(&mut self, earlier: &[C], lap: &[Stretch], most: u32) -> u32 {
        // On narrow cells no line can leave the exact values within 2^32 laps.
        if C::HOLDS_BOUNDS || self.laps.follow(self.program, &self.here, earlier, lap, most).is_none() {
            return 0;
        }
        let laps = self.laps.count;
        for ((register, &cell), line) in self.registers.iter_mut().zip(&self.here).zip(&self.laps.registers) {
            self.is_loaded = false;
            match C::try_from(cell.into() + line.slope.into() * i128::from(laps)) {
                Ok(cell) => *register = cell,
                Err(_) => return 0,
            }
        }
        self.advance();
        laps
    }
}

impl<C: Cell> Line<C> {
    fn level(first: C) -> Self {
        Line { first, slope: C::ZERO }
    }

    fn constant(self) -> Option<C> {
        (self.slope == C::ZERO).then_some(self.first)
    }

    fn plus(self, other: Self) -> Option<Self> {
        Some(Line { first: self.first.plus(other.first)?, slope: self.slope.plus(other.slope)? })
    }

    fn minus(self, other: Self) -> Option<Self> {
        Some(Line { first: self.first.minus(other.first)?, slope: self.slope.minus(other.slope)? })
    }

    fn times(self, other: Self) -> Option<Self> {
        let (line, factor) = if self.slope == C::ZERO { (other, self.first) } else { (self, other.constant()?) };
        Some(Line { first: line.first.times(factor)?, slope: line.slope.times(factor)? })
    }

    fn div_mod(self, divisor: Self) -> Option<(Self, Self)> {
        let divisor = divisor.constant()?;
        let ((first, remainder), (slope, drift)) = (self.first.div_mod(divisor)?, self.slope.div_mod(divisor)?);
        (drift == C::ZERO).then_some((Line { first, slope }, Line::level(remainder)))
    }
}

impl<C: Cell> Laps<C> {
    pub(super) fn new() -> Self {
        Laps { registers: Vec::new(), saved: Vec::new(), count: 0 }
    }

    /// `None` unless lap after lap leads from one point of the lines to the next.
    fn follow(&mut self, program: &Program<C>, here: &[C], earlier: &[C], lap: &[Stretch], most: u32) -> Option<()> {
        if self.registers.is_empty() {
            self.registers.extend(program.registers.iter().copied().map(Line::level));
        }
        self.count = most;
        for ((line, &first), &earlier) in self.registers.iter_mut().zip(here).zip(earlier) {
            *line = Line { first, slope: first.minus(earlier)? };
        }
        for stretch in lap {
            let is_tried = stretch.gives != Moved::On;
            if is_tried {
                self.saved.clear();
                self.saved.extend_from_slice(&self.registers[..here.len()]);
            }
            for _ in 0..stretch.times {
                self.run(&program.code, program.actions[stretch.action]).filter(|&moved| moved == stretch.gives)?;
                if is_tried {
                    self.registers[..here.len()].copy_from_slice(&self.saved);
                }
            }
        }
        let is_one_on = |((line, &first), &earlier): ((&Line<C>, &C), &C)| {
            line.slope == first - earlier && first.plus(line.slope) == Some(line.first)
        };
        self.registers.iter().zip(here).zip(earlier).all(is_one_on).then_some(())
    }

    /// Whether `a < b` in the first lap. The laps end before the answer changes.
    #[inline]
    fn is_less(&mut self, a: Register, b: Register) -> Option<bool> {
        let Line { first, slope } = self.registers[a as usize].minus(self.registers[b as usize])?;
        let (room, speed) = if first < C::ZERO { (!first, slope) } else { (first, C::ZERO.minus(slope)?) };
        if speed > C::ZERO {
            let further: i128 = room.truncated(speed)?.0.into();
            self.count = (further + 1).min(self.count.into()) as u32;
        }
        Some(first < C::ZERO)
    }

    fn is_equal(&mut self, a: Register, b: Register) -> Option<bool> {
        Some(!self.is_less(a, b)? && !self.is_less(b, a)?)
    }

    fn run(&mut self, code: &[Op], entry: Address) -> Option<Moved> {
        let (mut next, mut caller) = (entry, 0);
        macro_rules! at {
            ($register:expr) => {
                self.registers[$register as usize]
            };
        }
        let entry_of = |first: Register, index: Line<C>| first + index.first.into() as Register - 1;
        loop {
            let op = code[next as usize];
            next += 1;
            match op {
                Op::Copy(to, from) => at!(to) = at!(from),
                Op::Add(to, a, b) => at!(to) = at!(a).plus(at!(b))?,
                Op::Subtract(to, a, b) => at!(to) = at!(a).minus(at!(b))?,
                Op::Multiply(to, a, b) => at!(to) = at!(a).times(at!(b))?,
                Op::Divide(to, a, b) => at!(to) = at!(a).div_mod(at!(b))?.0,
                Op::Remainder(to, a, b) => at!(to) = at!(a).div_mod(at!(b))?.1,
                Op::Min(to, a, b) => at!(to) = if self.is_less(a, b)? { at!(a) } else { at!(b) },
                Op::Max(to, a, b) => at!(to) = if self.is_less(a, b)? { at!(b) } else { at!(a) },
                Op::Less(to, a, b) => at!(to) = Line::level(self.is_less(a, b)?.into()),
                Op::LessOrEqual(to, a, b) => at!(to) = Line::level((!self.is_less(b, a)?).into()),
                Op::Equal(to, a, b) => at!(to) = Line::level(self.is_equal(a, b)?.into()),
                Op::CheckIndex(index, length) => {
                    (1..=i128::from(length)).contains(&at!(index).constant()?.into()).then_some(())?;
                }
                Op::Load { to, first, index } => at!(to) = at!(entry_of(first, at!(index))),
                Op::Store { from, first, index } => {
                    let to = entry_of(first, at!(index));
                    at!(to) = at!(from);
                }
                Op::Jump(address) => next = address,
                Op::JumpIfLess(a, b, address) => next = if self.is_less(a, b)? { address } else { next },
                Op::JumpIfLessOrEqual(a, b, address) => next = if self.is_less(b, a)? { next } else { address },
                Op::JumpIfEqual(a, b, address) => next = if self.is_equal(a, b)? { address } else { next },
                Op::JumpIfUnequal(a, b, address) => next = if self.is_equal(a, b)? { next } else { address },
                Op::Call(address) => (caller, next) = (next, address),
                Op::Return => next = caller,
                Op::Exit(moved) => return Some(moved),
                Op::GiveUp | Op::Chance(..) | Op::Roll(..) | Op::Dice(..) | Op::Draw { .. } => return None,
            }
        }
    }
}
