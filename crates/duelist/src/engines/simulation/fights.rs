//! One seeded fight.
//!
//! Each move has dice of its own, which depend only on the fight, the turn and the move's place in it. So two ways to
//! play meet the same luck, even after they have parted.

use std::borrow::Cow;

use dashu_ratio::RBig;

use super::board::Board;
use crate::base::budget::{Budget, Stop};
use crate::engines::policy::{self, Policy};
use crate::model::code::{Fault, TURNS};
use crate::model::game::Game;
use crate::model::machine::{Playout, WordDice};
use crate::model::{Ending, Rules};
use crate::plan::Plan;

/// Odd constants with no pattern, which keep the dice of different moves apart.
const STRIDES: [u64; 3] = [0xd6e8_feb8_6659_fd93, 0xa076_1d64_78bd_642f, 0xe703_7ed1_a0b4_28db];

/// The operations of the machine between two looks at the clock.
const WORK_PER_CHECK: u64 = 1 << 22;

/// A way to play: the opening, and then the policy or else the rules' strategy.
#[derive(Clone)]
pub(crate) struct Player<'p> {
    pub(crate) rules: Cow<'p, Rules>,
    policy: Option<&'p dyn Policy>,
    opening: &'p [usize],
    machine: Playout,
}

/// Why a fight has no result.
#[derive(Debug)]
pub(crate) enum Mishap {
    /// The rules go wrong at the end of this plan.
    Fault(Box<(Fault, Plan)>),
    Stopped(Stop),
}

#[derive(Default)]
pub(super) struct Fought {
    /// `None` if it was cut off.
    pub(super) ending: Option<Ending>,
    pub(super) moves: usize,
    /// From those at the start.
    pub(super) turns: usize,
    /// The goal's, if it counts.
    pub(super) value: Option<f64>,
    pub(super) reports: Vec<RBig>,
}

/// What one thread needs to play a player's fights.
pub(super) struct Arena<'a> {
    player: &'a Player<'a>,
    machine: Playout,
    seat: Seat<'a>,
}

/// Sees the state and the action at each choice.
pub(super) type Observer<'o> = &'o mut dyn FnMut(&[i128], usize);

struct Seat<'a> {
    budget: &'a Budget,
    wants_reports: bool,
    state: Vec<i128>,
    moves_per_check: u64,
    unchecked: u64,
}

enum Halt<E> {
    Board(E),
    Stopped(Stop),
}

impl<E> From<E> for Halt<E> {
    fn from(error: E) -> Halt<E> {
        Halt::Board(error)
    }
}

impl<'p> Player<'p> {
    /// Without a strategy, it plays the first usable action.
    pub(crate) fn of_rules(rules: Cow<'p, Rules>) -> Player<'p> {
        Player { machine: Playout::new(&rules), rules, policy: None, opening: &[] }
    }

    pub(crate) fn of_policy(policy: &'p dyn Policy) -> Player<'p> {
        Player { policy: Some(policy), ..Player::of_rules(Cow::Borrowed(policy.rules())) }
    }

    /// Each action must be usable when its time comes.
    pub(crate) fn after(self, opening: &'p [usize]) -> Player<'p> {
        Player { opening, ..self }
    }

    /// Shows the choices of some seeded fights, up to about this many in all. It ends early at a mishap.
    pub(crate) fn watch(&self, seed: u64, choices: usize, budget: &Budget, mut see: impl FnMut(&[i128], usize)) {
        let (mut arena, mut left) = (Arena::new(self, false, budget), choices);
        for fight in 0..choices as u64 {
            match arena.fight(seed, fight, left.min(choices / 4), Some(&mut see)) {
                Ok(fought) if fought.moves < left => left -= fought.moves,
                _ => break,
            }
        }
    }
}

impl<'a> Arena<'a> {
    pub(super) fn new(player: &'a Player<'a>, wants_reports: bool, budget: &'a Budget) -> Arena<'a> {
        let moves_per_check = (WORK_PER_CHECK / player.machine.longest_move().max(64)).max(1);
        let seat =
            Seat { budget, wants_reports, state: vec![0; player.rules.variables.len()], moves_per_check, unchecked: 0 };
        Arena { player, machine: player.machine.clone(), seat }
    }

    /// It is cut off after `most` moves.
    pub(super) fn fight(
        &mut self,
        seed: u64,
        fight: u64,
        most: usize,
        mut observer: Option<Observer>,
    ) -> Result<Fought, Mishap> {
        let key = WordDice::new(WordDice::new(seed).word().wrapping_add(fight.wrapping_mul(STRIDES[0]))).word();
        let again = observer.as_mut().map(|observer| &mut **observer as Observer);
        match self.seat.play(self.player, &mut self.machine, key, most, again) {
            Ok(fought) => Ok(fought),
            Err(Halt::Stopped(stop)) => Err(Mishap::Stopped(stop)),
            Err(Halt::Board(())) => self.fight_plainly(key, most, observer),
        }
    }

    #[cold]
    pub(super) fn fight_plainly(
        &mut self,
        key: u64,
        most: usize,
        mut observer: Option<Observer>,
    ) -> Result<Fought, Mishap> {
        let (rules, mut actions) = (&*self.player.rules, Vec::new());
        let mut record = |state: &[i128], action| {
            actions.push(action);
            observer.iter_mut().for_each(|observer| observer(state, action));
        };
        self.seat.unchecked += self.seat.moves_per_check;
        let fought = self.seat.play(self.player, &mut Game::new(rules, WordDice::new(0)), key, most, Some(&mut record));
        fought.map_err(|halt| match halt {
            Halt::Stopped(stop) => Mishap::Stopped(stop),
            Halt::Board(fault) => Mishap::Fault(Box::new((fault, Plan::named(rules, &actions)))),
        })
    }

    #[cfg(test)]
    pub(super) fn fight_on_machine(&mut self, key: u64, most: usize) -> Option<Fought> {
        self.seat.play(self.player, &mut self.machine, key, most, None).ok()
    }
}

impl Seat<'_> {
    fn play<B: Board>(
        &mut self,
        Player { rules, policy, opening, .. }: &Player,
        board: &mut B,
        key: u64,
        most: usize,
        mut observer: Option<Observer>,
    ) -> Result<Fought, Halt<B::Error>> {
        let dice = |turn: u64, place: u64| {
            WordDice::new(key.wrapping_add(turn.wrapping_mul(STRIDES[1])).wrapping_add(place.wrapping_mul(STRIDES[2])))
        };
        let (mut ending, mut mixes) = (board.start(dice(0, 0))?, dice(0, 1));
        let (mut moves, mut turn, mut free_moves) = (0, 1, 0);
        self.count()?;
        while ending.is_none() && moves < most {
            if policy.is_some() || observer.is_some() {
                board.read(&mut self.state);
            }
            let action = match (opening.get(moves), policy.and_then(|it| it.known_mix(&self.state))) {
                (Some(&action), _) => Some(action),
                (_, Some(mix)) => policy::select(&mix, || mixes.word()),
                (_, None) => board.choice()?,
            };
            let Some(action) = action else {
                ending = Some(Ending::Stuck);
                break;
            };
            observer.iter_mut().for_each(|observer| observer(&self.state, action));
            free_moves = if rules.actions[action].is_free { free_moves + 1 } else { 0 };
            ending = board.play(action, dice(turn, free_moves))?;
            (moves, turn) = (moves + 1, turn + u64::from(free_moves == 0));
            self.count()?;
        }
        let mut fought = Fought { ending, moves, value: rules.goal.is_chance.then_some(0.0), ..Fought::default() };
        let Some(ending) = ending else { return Ok(fought) };
        board.read(&mut self.state[..=TURNS]);
        fought.turns = (self.state[TURNS] - rules.variables[TURNS].start) as usize;
        if rules.qualifies(ending) {
            fought.value = Some(board.goal()?);
        }
        for report in (0..rules.questions.reports.len()).filter(|_| self.wants_reports) {
            fought.reports.push(board.report(report)?);
        }
        Ok(fought)
    }

    #[inline]
    fn count<E>(&mut self) -> Result<(), Halt<E>> {
        self.unchecked += 1;
        if self.unchecked < self.moves_per_check {
            return Ok(());
        }
        self.unchecked = 0;
        self.budget.check().map_err(Halt::Stopped)
    }
}
