//! Flat register code, and the loop that runs it.

use super::Cell;
use super::dice::Thrower;
use crate::model::Ending;
use crate::model::code::Draw;

/// The state's slots come first, then the locals, and then constants and temporaries.
pub(super) type Register = u32;

/// A place in the code. While compiling it is the number of a label.
pub(super) type Address = u32;

/// A result goes to the first register.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Copy(Register, Register),
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    Divide(Register, Register, Register),
    Remainder(Register, Register, Register),
    Min(Register, Register, Register),
    Max(Register, Register, Register),
    Less(Register, Register, Register),
    LessOrEqual(Register, Register, Register),
    Equal(Register, Register, Register),
    /// Gives up unless the index is from 1 to this length.
    CheckIndex(Register, u32),
    /// Reads from the run of registers that starts at `first`, with a checked index.
    Load {
        to: Register,
        first: Register,
        index: Register,
    },
    Store {
        from: Register,
        first: Register,
        index: Register,
    },
    Chance(Register, Register, Register),
    Roll(Register, Register, Register),
    Dice(Register, Register, Register),
    /// Any other of the program's draws, with its operands in a run of registers.
    Draw {
        to: Register,
        first: Register,
        draw: u32,
    },
    Jump(Address),
    JumpIfLess(Register, Register, Address),
    JumpIfLessOrEqual(Register, Register, Address),
    JumpIfEqual(Register, Register, Address),
    JumpIfUnequal(Register, Register, Address),
    /// Calls do not nest.
    Call(Address),
    Return,
    Exit(Moved),
    GiveUp,
}

impl Op {
    /// Where it may jump.
    pub(super) fn target(&mut self) -> Option<&mut Address> {
        match self {
            Op::Jump(target)
            | Op::Call(target)
            | Op::JumpIfLess(_, _, target)
            | Op::JumpIfLessOrEqual(_, _, target)
            | Op::JumpIfEqual(_, _, target)
            | Op::JumpIfUnequal(_, _, target) => Some(target),
            _ => None,
        }
    }
}

/// What came of trying an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moved {
    Unusable,
    /// Play stands at the next choice.
    On,
    Ended(Ending),
}

/// Rules compiled for cells of one width.
pub(crate) struct Program<C> {
    pub(super) code: Vec<Op>,
    /// The registers before any run, with the constants in place.
    pub(super) registers: Vec<C>,
    /// Each with the count of its operands.
    pub(super) draws: Vec<(Draw, usize)>,
    /// Where each action's requirements start.
    pub(super) actions: Vec<Address>,
    pub(super) goal: Address,
    /// Where the goal's code leaves its numerator and denominator.
    pub(super) goal_parts: [Register; 2],
    /// About the most operations that one move can take.
    pub(crate) longest_move: u64,
}

impl<C: Cell> Program<C> {
    /// The bytes that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.code.capacity() * size_of::<Op>() + self.machine_bytes()
    }

    /// The bytes that each machine running it holds, with its `Game`.
    pub(crate) fn machine_bytes(&self) -> usize {
        self.registers.len() * (6 * size_of::<C>() + 24)
    }

    /// `None` where it gives up, which leaves the state's registers spoilt.
    #[inline]
    pub(super) fn run(&self, entry: Address, registers: &mut [C], dice: &mut impl Thrower<C>) -> Option<Moved> {
        let code = self.code.as_slice();
        let (mut next, mut caller) = (entry as usize, 0);
        macro_rules! at {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        macro_rules! jump_if {
            ($holds:expr, $address:expr) => {
                if $holds {
                    // Keeps this a branch, which is predicted, where a conditional move would stall the next fetch.
                    std::hint::black_box(());
                    next = $address as usize;
                }
            };
        }
        loop {
            let op = &code[next];
            next += 1;
            match *op {
                Op::Copy(to, from) => at!(to) = at!(from),
                Op::Add(to, a, b) => at!(to) = at!(a).plus(at!(b))?,
                Op::Subtract(to, a, b) => at!(to) = at!(a).minus(at!(b))?,
                Op::Multiply(to, a, b) => at!(to) = at!(a).times(at!(b))?,
                Op::Divide(to, a, b) => at!(to) = at!(a).div_mod(at!(b))?.0,
                Op::Remainder(to, a, b) => at!(to) = at!(a).div_mod(at!(b))?.1,
                Op::Min(to, a, b) => at!(to) = at!(a).min(at!(b)),
                Op::Max(to, a, b) => at!(to) = at!(a).max(at!(b)),
                Op::Less(to, a, b) => at!(to) = (at!(a) < at!(b)).into(),
                Op::LessOrEqual(to, a, b) => at!(to) = (at!(a) <= at!(b)).into(),
                Op::Equal(to, a, b) => at!(to) = (at!(a) == at!(b)).into(),
                Op::CheckIndex(index, length) => (1..=i128::from(length)).contains(&at!(index).into()).then_some(())?,
                Op::Load { to, first, index } => at!(to) = at!(entry_of(first, at!(index))),
                Op::Store { from, first, index } => at!(entry_of(first, at!(index))) = at!(from),
                Op::Chance(to, a, b) => at!(to) = dice.chance(at!(a), at!(b))?,
                Op::Roll(to, a, b) => at!(to) = dice.roll(at!(a), at!(b))?,
                Op::Dice(to, a, b) => at!(to) = dice.sum(at!(a), at!(b))?,
                Op::Draw { to, first, draw } => {
                    let (draw, count) = &self.draws[draw as usize];
                    at!(to) = dice.throw(draw, &registers[first as usize..][..*count])?;
                }
                Op::Jump(address) => next = address as usize,
                Op::JumpIfLess(a, b, address) => jump_if!(at!(a) < at!(b), address),
                Op::JumpIfLessOrEqual(a, b, address) => jump_if!(at!(a) <= at!(b), address),
                Op::JumpIfEqual(a, b, address) => jump_if!(at!(a) == at!(b), address),
                Op::JumpIfUnequal(a, b, address) => jump_if!(at!(a) != at!(b), address),
                Op::Call(address) => (caller, next) = (next, address as usize),
                Op::Return => next = caller,
                Op::Exit(moved) => return Some(moved),
                Op::GiveUp => return None,
            }
        }
    }
}

fn entry_of(first: Register, index: impl Into<i128>) -> Register {
    first + index.into() as Register - 1
}
