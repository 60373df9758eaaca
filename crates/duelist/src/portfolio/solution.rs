//! What solving gives, before it is put in words.

use std::time::Duration;

use dashu_ratio::RBig;

use super::estimate::Guess;
use super::outlook::Outlook;
use super::schedule::Step;
use crate::base::budget::Stop;
use crate::base::number::Number;
use crate::engines::outcome::Outcome;
use crate::engines::reasons::{Argument, Objection};
use crate::engines::simulation::list::List;
use crate::engines::solver::Engine;
use crate::model::Ending;
use crate::model::code::{Fault, Slot};
use crate::model::quantity::Quantity;
use crate::plan::Plan;
use crate::plan::replay::Table;

pub(crate) struct Solution {
    pub(crate) engine: Engine,
    /// Never [`Outcome::Faulty`], which is a [`Failure`].
    pub(crate) outcome: Outcome,
    pub(crate) argument: Vec<Argument>,
    /// Why it stopped, if that was before any limit.
    pub(crate) resignation: Option<Resignation>,
    /// `None` if there is no plan, or there was no time to replay it.
    pub(crate) replayed: Option<Replayed>,
    /// With ranked goals, the values that are settled, the first goal's too.
    pub(crate) values: Vec<RBig>,
    pub(crate) log: Vec<Note>,
    pub(crate) extras: Extras,
}

pub(crate) enum Resignation {
    /// The last engine used up its share, and the rest is too short to start it again.
    LittleTimeLeft,
    /// Neither sweeps nor fractions settle a loop of a game.
    EndlessGame,
    /// A search would have to go this many turns deep. The leap engine stopped or declined.
    TooFar { turns: u128, leap: Result<Stop, Objection> },
}

pub(crate) struct Replayed {
    pub(crate) turns: Number,
    pub(crate) ending: Ending,
    pub(crate) table: Table,
    pub(crate) memory: Vec<Quantity>,
}

/// The answers to questions that were not asked.
#[derive(Default)]
pub(crate) struct Extras {
    /// Under a strategy, the best play without it.
    pub(crate) best_play: Option<Box<Solution>>,
    /// Where no win is sure, the best chance of one.
    pub(crate) best_chance: Option<Box<Solution>>,
    pub(crate) outlook: Option<Outlook>,
    /// The player's, and the enemy's.
    pub(crate) rules_of_thumb: [Option<Thumb>; 2],
    /// Of the first picks: each side's actions, with their chances.
    pub(crate) mixes: Option<[Vec<(usize, f64)>; 2]>,
    pub(crate) guess: Option<Guess>,
    /// When stopped, the variables that take the most values, with about how many.
    pub(crate) widest: Option<Vec<(Slot, u128)>>,
}

/// Rules of thumb, and what they give up unless they are the policy itself.
pub(crate) type Thumb = (List, Option<f64>);

/// One step of the schedule that was taken.
pub(crate) struct Note {
    pub(crate) step: &'static Step,
    pub(crate) result: Result<Option<Stop>, Objection>,
    pub(crate) argument: Vec<Argument>,
    /// The value of the best plan known after it.
    pub(crate) best: Option<RBig>,
    pub(crate) at: Duration,
}

/// Why there is no answer.
#[derive(Debug)]
pub(crate) enum Failure {
    Declined(Engine, Objection),
    /// The rules go wrong after this many of the plan's actions, or else at its end.
    Faulty(Box<Fault>, Box<Plan>, Option<u128>),
    /// A report goes wrong at some ending.
    AtEnding(Box<Fault>),
    /// A bug: the plan passes this bound, or else does not replay.
    FalseClaim {
        engine: Engine,
        claimed: Box<RBig>,
        against: Option<Box<RBig>>,
    },
    /// There is no best policy to sample.
    NoPolicy(Box<Outcome>),
}
