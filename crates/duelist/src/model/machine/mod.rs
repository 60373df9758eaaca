//! The fast way to play a move: flat register code over machine words.
//!
//! It handles only the ordinary case. At an overflow, a mistake or an inexact cell it gives up, and [`Game`] plays
//! that move again, so the two cannot differ on what is rare.

mod cell;
mod compile;
mod dice;
mod jumps;
mod lap;
mod playout;
mod program;
#[cfg(test)]
mod tests;

pub(crate) use cell::Cell;
pub(crate) use dice::WordDice;
pub(crate) use lap::Stretch;
pub(crate) use playout::Playout;
pub(crate) use program::{Moved, Program};

use super::Rules;
use super::code::Fault;
use super::game::{Game, Plain};
use crate::base::integer::Int;

/// Why a move has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    Fault(Box<Fault>),
    /// The next state needs wider cells.
    Outgrown,
}

/// It stands at one choice, and tries moves from there.
pub(crate) struct Machine<'p, C> {
    rules: &'p Rules,
    program: &'p Program<C>,
    here: Vec<C>,
    registers: Vec<C>,
    /// Whether the registers hold `here`.
    is_loaded: bool,
    laps: lap::Laps<C>,
    game: Option<Game<'p>>,
    /// Whether the state after the last move is in `game` alone.
    ended_in_game: bool,
}

impl<'p, C: Cell> Machine<'p, C> {
    pub(crate) fn new(rules: &'p Rules, program: &'p Program<C>) -> Self {
        let (here, registers) = (vec![C::ZERO; rules.variables.len()], program.registers.clone());
        Machine {
            rules,
            program,
            here,
            registers,
            is_loaded: false,
            laps: lap::Laps::new(),
            game: None,
            ended_in_game: false,
        }
    }

    pub(crate) fn stand_at(&mut self, state: &[C]) {
        self.here.copy_from_slice(state);
        self.is_loaded = false;
    }

    pub(crate) fn here(&self) -> &[C] {
        &self.here
    }

    /// The state after a move that gave [`Moved::On`].
    pub(crate) fn next(&self) -> &[C] {
        &self.registers[..self.here.len()]
    }

    /// Stands at [`next`](Self::next).
    #[inline]
    pub(crate) fn advance(&mut self) {
        let width = self.here.len();
        self.here.copy_from_slice(&self.registers[..width]);
        self.is_loaded = true;
    }

    /// Makes [`next`](Self::next) the state where it stands.
    pub(crate) fn pass(&mut self) {
        self.load();
    }

    /// Plays the action if it is usable, and stays where it stands.
    #[inline]
    pub(crate) fn play(&mut self, action: usize) -> Result<Moved, Trouble> {
        self.load();
        match self.run(self.program.actions[action]) {
            Some(moved) => {
                self.is_loaded = moved == Moved::Unusable;
                Ok(moved)
            }
            None => self.play_in_game(action),
        }
    }

    /// The goal's numerator and positive denominator, after a move that gave [`Moved::Ended`].
    pub(crate) fn goal(&mut self) -> Result<[Int; 2], Trouble> {
        if !self.ended_in_game {
            if self.run(self.program.goal).is_some() {
                return Ok(self.program.goal_parts.map(|part| Int::from(self.registers[part as usize].into())));
            }
            let state = widened(self.next());
            self.game().load(&state);
        }
        let (numerator, denominator) = self.game().goal()?.into_parts();
        Ok([numerator.into(), dashu_int::IBig::from(denominator).into()])
    }

    /// The same where it stands, for a fight that ends there.
    pub(crate) fn goal_here(&mut self) -> Result<[Int; 2], Trouble> {
        self.load();
        self.goal()
    }

    #[inline]
    fn load(&mut self) {
        if !self.is_loaded {
            self.registers[..self.here.len()].copy_from_slice(&self.here);
        }
        self.ended_in_game = false;
    }

    #[inline]
    fn run(&mut self, entry: program::Address) -> Option<Moved> {
        if C::HOLDS_BOUNDS && !self.next().iter().all(|cell| cell.is_exact()) {
            return None;
        }
        self.program.run(entry, &mut self.registers, &mut ())
    }

    fn game(&mut self) -> &mut Game<'p> {
        self.game.get_or_insert_with(|| Game::new(self.rules, Plain))
    }

    #[cold]
    fn play_in_game(&mut self, action: usize) -> Result<Moved, Trouble> {
        self.is_loaded = false;
        let state = widened(&self.here);
        let game = self.game();
        game.load(&state);
        if !game.is_usable(action)? {
            return Ok(Moved::Unusable);
        }
        if let Some(ending) = game.play(action)? {
            self.ended_in_game = true;
            return Ok(Moved::Ended(ending));
        }
        let state = game.state();
        for (register, cell) in self.registers.iter_mut().zip(state) {
            *register = C::try_from(cell).map_err(|_| Trouble::Outgrown)?;
        }
        Ok(Moved::On)
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Trouble {
        Trouble::Fault(Box::new(fault))
    }
}

fn widened<C: Cell>(state: &[C]) -> smallvec::SmallVec<[i128; 16]> {
    state.iter().map(|&cell| cell.into()).collect()
}
