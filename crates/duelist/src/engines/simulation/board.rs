//! The two things that a fight is played on: the machine, and where that gives up, the plain interpreter.

use dashu_ratio::RBig;
use smallvec::SmallVec;

use crate::base::integer::Int;
use crate::engines::chance::dice::Dice;
use crate::model::Ending;
use crate::model::code::{Draw, Fault, Mistake};
use crate::model::game::{Drawing, Game};
use crate::model::machine::{Playout, WordDice};

pub(super) trait Board {
    type Error;

    fn start(&mut self, dice: WordDice) -> Result<Option<Ending>, Self::Error>;
    fn choice(&mut self) -> Result<Option<usize>, Self::Error>;
    fn play(&mut self, action: usize, dice: WordDice) -> Result<Option<Ending>, Self::Error>;
    fn read(&self, state: &mut [i128]);
    fn goal(&mut self) -> Result<f64, Self::Error>;
    fn report(&mut self, report: usize) -> Result<RBig, Self::Error>;
}

impl Board for Playout {
    type Error = ();

    fn start(&mut self, mut dice: WordDice) -> Result<Option<Ending>, ()> {
        Playout::start(self, &mut dice).ok_or(())
    }

    #[inline]
    fn choice(&mut self) -> Result<Option<usize>, ()> {
        Playout::choice(self).ok_or(())
    }

    #[inline]
    fn play(&mut self, action: usize, mut dice: WordDice) -> Result<Option<Ending>, ()> {
        Playout::play(self, action, &mut dice).ok_or(())
    }

    fn read(&self, state: &mut [i128]) {
        state.iter_mut().zip(self.registers()).for_each(|(cell, &word)| *cell = word.into());
    }

    fn goal(&mut self) -> Result<f64, ()> {
        self.fraction(None).map(|[numerator, denominator]| numerator as f64 / denominator as f64).ok_or(())
    }

    fn report(&mut self, report: usize) -> Result<RBig, ()> {
        let [numerator, denominator] = self.fraction(Some(report)).ok_or(())?;
        Ok(RBig::from_parts_signed(numerator.into(), denominator.into()))
    }
}

impl Board for Game<'_, WordDice> {
    type Error = Fault;

    fn start(&mut self, dice: WordDice) -> Result<Option<Ending>, Fault> {
        *self = Game::new(self.rules, dice);
        Game::start(self)
    }

    fn choice(&mut self) -> Result<Option<usize>, Fault> {
        Game::choice(self)
    }

    fn play(&mut self, action: usize, dice: WordDice) -> Result<Option<Ending>, Fault> {
        self.arithmetic = dice;
        Game::play(self, action)
    }

    fn read(&self, state: &mut [i128]) {
        state.iter_mut().zip(&self.memory).for_each(|(cell, value)| *cell = value.to_cell());
    }

    fn goal(&mut self) -> Result<f64, Fault> {
        Ok(Game::goal(self)?.to_f64().value())
    }

    fn report(&mut self, report: usize) -> Result<RBig, Fault> {
        let report = &self.rules.questions.reports[report];
        self.fraction(&report.numerator, &report.denominator)
    }
}

/// It throws as the machine does wherever the machine can, so the two play the same fight.
impl Drawing for WordDice {
    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        let words: Option<SmallVec<[_; 8]>> = operands.iter().map(Int::to_i64).collect();
        match words.and_then(|words| WordDice::draw(self, draw, &words)) {
            Some(result) => Ok(Int::Small(result)),
            None => Dice::new(self.word()).throw(draw, operands),
        }
    }
}
