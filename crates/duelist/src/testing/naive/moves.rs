//! Where the moves of a state lead, by the plain definition of a turn.

use dashu_ratio::RBig;

use crate::model::code::Fault;
use crate::model::game::{Game, Plain};
use crate::model::{Ending, Rules};

/// What a play or a state is worth. Less is better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Worth {
    Unbounded,
    /// The goal's value, negated if it is maximised.
    Score(RBig),
    /// It does not qualify.
    Nothing,
}

/// What follows a move. A state in which nothing can be played is an end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Choice(Vec<i128>),
    End(Ending, Worth),
}

impl Worth {
    pub(crate) fn of_value(rules: &Rules, value: &RBig) -> Worth {
        Worth::Score(rules.goal.objective.cost(value.clone()))
    }

    pub(super) fn plus(&self, more: &RBig) -> Worth {
        match self {
            Worth::Score(score) if !more.is_zero() => Worth::Score(score + more),
            _ => self.clone(),
        }
    }
}

pub(crate) struct Referee<'r> {
    game: Game<'r>,
}

impl<'r> Referee<'r> {
    pub(crate) fn new(rules: &'r Rules) -> Referee<'r> {
        Referee { game: Game::new(rules, Plain) }
    }

    pub(crate) fn start(&mut self) -> Result<Next, Fault> {
        self.game = Game::new(self.game.rules, Plain);
        let ending = self.game.start()?;
        self.next(ending)
    }

    /// The usable actions, or under a strategy its choice.
    pub(crate) fn choices(&mut self, state: &[i128]) -> Result<Vec<usize>, Fault> {
        self.game.load(state);
        if self.game.rules.strategy.is_some() {
            return Ok(self.game.choice()?.into_iter().collect());
        }
        let actions = 0..self.game.rules.actions.len();
        actions.filter_map(|action| self.game.is_usable(action).map(|is| is.then_some(action)).transpose()).collect()
    }

    pub(crate) fn is_usable(&mut self, state: &[i128], action: usize) -> Result<bool, Fault> {
        self.game.load(state);
        self.game.is_usable(action)
    }

    pub(crate) fn play(&mut self, state: &[i128], action: usize) -> Result<Next, Fault> {
        self.game.load(state);
        let ending = self.game.play(action)?;
        self.next(ending)
    }

    /// What follows each choice, or the end of the fight if there is none.
    pub(crate) fn moves(&mut self, state: &[i128]) -> Vec<Result<Next, Fault>> {
        match self.choices(state) {
            Err(fault) => vec![Err(fault)],
            Ok(choices) if choices.is_empty() => vec![self.next(None)],
            Ok(choices) => choices.into_iter().map(|action| self.play(state, action)).collect(),
        }
    }

    fn next(&mut self, ending: Option<Ending>) -> Result<Next, Fault> {
        let rules = self.game.rules;
        let ending = match ending {
            Some(ending) => ending,
            None if self.game.choice() == Ok(None) => Ending::Stuck,
            None => return Ok(Next::Choice(self.game.state())),
        };
        let worth = if rules.qualifies(ending) { Worth::of_value(rules, &self.game.goal()?) } else { Worth::Nothing };
        Ok(Next::End(ending, worth))
    }
}
