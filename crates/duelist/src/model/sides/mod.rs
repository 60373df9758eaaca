//! Puts the enemy's actions into the turn.
//!
//! An enemy that has no choice to make, and no free action, becomes the first statements of `after`. Otherwise a
//! variable, the *phase*, says whose move it is, and each action requires its own phase. So a turn is still a run of
//! free actions and one other, and only what seeks the best play needs to know who owns an action.

mod joint;
mod script;
mod simultaneous;

use super::code::{Expr, Formula, Operator, Slot, Statement};
use super::{Action, Owner, Requirement, RequirementKind, Rules};
use crate::base::source::Span;

/// The values of the phase, from 1.
pub(super) const PHASES: [&str; 4] = ["player", "enemy", "pick", "answer"];
const PLAYER: i128 = 1;
const ENEMY: i128 = 2;
/// The player picks, or in a fight that is not simultaneous the turn is about to end.
const PICK: i128 = 3;
const ANSWER: i128 = 4;

/// An action as it is written. Its body is the user's block alone.
pub(super) struct Move {
    pub(super) action: Action,
    /// Spends the charge and starts the cooldown.
    pub(super) spending: Vec<Statement>,
    /// Statements that may draw, and then a numerator and a positive denominator.
    pub(super) priority: Option<(Vec<Statement>, [Expr; 2])>,
}

pub(super) enum Enemy {
    Best,
    Random,
    /// The lines of a strategy.
    Script(Vec<(usize, Formula)>),
}

/// The variables that the two sides need. A pick is the position of a move counted from 1, or 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    pub(super) phase: Option<Slot>,
    pub(super) picks: [Option<Slot>; 2],
}

pub(super) struct Sides<'r> {
    /// Without actions so far.
    pub(super) rules: &'r mut Rules,
    /// The player's come first.
    pub(super) moves: Vec<Move>,
    pub(super) enemy: Enemy,
    pub(super) slots: Slots,
    pub(super) is_simultaneous: bool,
}

impl Sides<'_> {
    pub(super) fn assemble(mut self) {
        let first_enemy = self.of(Owner::Player).count();
        let mut usable = self.of(Owner::Enemy).filter(|&it| !self.is_never_usable(it));
        let (first, second) = (usable.next(), usable.next());
        drop(usable);
        if matches!(self.enemy, Enemy::Best) && second.is_none() && first.is_none_or(|it| !self.is_free(it)) {
            self.enemy = Enemy::Script(first.map(|only| (only, Expr::number(1).into())).into_iter().collect());
        }
        self.rules.is_game = matches!(self.enemy, Enemy::Best);
        let has_phases = self.rules.is_game || first.is_some() && self.has_free(Owner::Enemy);
        let phase = self.slots.phase.filter(|_| has_phases);
        let count = if self.rules.is_game { self.moves.len() } else { first_enemy };
        self.rules.actions =
            (0..count).map(|it| Action { body: self.played(it), ..self.moves[it].action.clone() }).collect();
        if first_enemy == 0 {
            self.add_automatic("pass", Owner::Player, Vec::new());
        }
        let opening = match phase {
            _ if self.is_simultaneous => self.at_once(phase),
            Some(phase) => self.in_turn(phase),
            None => self.script(false, |sides, it| sides.played(it), Vec::new()),
        };
        let rules = &mut *self.rules;
        rules.after.splice(0..0, opening);
        rules.after.extend(self.slots.picks.into_iter().flatten().map(|slot| set(slot, 0)));
        if let Some(strategy) = &mut rules.strategy {
            let others =
                rules.actions.iter().enumerate().filter(|(_, it)| it.is_automatic || it.owner != strategy.owner);
            strategy.lines.extend(others.map(|(action, _)| (action, Expr::number(1).into())));
        }
    }

    /// Gives the statements that open `after`.
    fn in_turn(&mut self, phase: Slot) -> Vec<Statement> {
        for action in &mut self.rules.actions {
            let own = if action.owner == Owner::Player { PLAYER } else { ENEMY };
            action.requirements.insert(0, in_phase(phase, own));
            if own == PLAYER && !std::mem::replace(&mut action.is_free, true) {
                action.body.insert(0, set(phase, ENEMY));
            }
        }
        if !self.rules.is_game {
            let end =
                |sides: &Self, it| [sides.played(it), Vec::from_iter((!sides.is_free(it)).then(|| set(phase, PICK)))];
            let body = self.script(true, |sides, it| end(sides, it).concat(), vec![set(phase, PICK)]);
            self.add_step("enemy_moves", Owner::Player, in_phase(phase, ENEMY), body);
            self.add_automatic("end_turn", Owner::Player, Vec::new()).requirements.push(in_phase(phase, PICK));
        } else {
            self.add_pass(in_phase(phase, ENEMY));
        }
        vec![set(phase, PLAYER)]
    }

    /// The enemy's way to end a turn in which it has no other.
    fn add_pass(&mut self, phase: Requirement) {
        if self.turn_enders(Owner::Enemy).all(|it| !self.moves[it].action.requirements.is_empty()) {
            let holds = self.none_usable(self.turn_enders(Owner::Enemy).collect());
            let is_pick = self.is_simultaneous;
            let pass = self.add_automatic("pass", Owner::Enemy, Vec::new());
            (pass.requirements, pass.is_pick) =
                (vec![phase, Requirement { kind: RequirementKind::When, holds }], is_pick);
        }
    }

    fn none_usable(&mut self, moves: Vec<usize>) -> Formula {
        let must = self.new_local();
        let tests = moves.into_iter().flat_map(|it| guarded(self.guards(it), vec![set(must, 0)]));
        Formula { prelude: [set(must, 1)].into_iter().chain(tests).collect(), ..Expr::Slot(must).into() }
    }

    /// An automatic action that is free.
    fn add_step(&mut self, name: &str, owner: Owner, phase: Requirement, body: Vec<Statement>) {
        let step = self.add_automatic(name, owner, body);
        (step.is_free, step.requirements) = (true, vec![phase]);
    }

    fn add_automatic(&mut self, name: &str, owner: Owner, body: Vec<Statement>) -> &mut Action {
        let (actions, mut name) = (&mut self.rules.actions, name.to_owned());
        while actions.iter().any(|action| action.name.split('[').next() == Some(&name)) {
            name.push('_');
        }
        actions.push(Action { owner, is_automatic: true, ..Action::new(name, body, Span::default()) });
        actions.last_mut().expect("it was just added")
    }

    /// All that a move does.
    fn played(&self, position: usize) -> Vec<Statement> {
        let Move { action, spending, .. } = &self.moves[position];
        [spending.clone(), self.picked(position), action.body.clone()].concat()
    }

    fn picked(&self, position: usize) -> Vec<Statement> {
        let slot = self.slots.picks[usize::from(self.moves[position].action.owner == Owner::Enemy)];
        slot.filter(|_| !self.is_free(position)).map(|slot| set(slot, position as i128 + 1)).into_iter().collect()
    }

    fn of(&self, owner: Owner) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(move |&it| self.moves[it].action.owner == owner)
    }

    fn turn_enders(&self, owner: Owner) -> impl Iterator<Item = usize> {
        self.of(owner).filter(|&it| !self.is_free(it))
    }

    fn is_free(&self, position: usize) -> bool {
        self.moves[position].action.is_free
    }

    fn has_free(&self, owner: Owner) -> bool {
        self.of(owner).any(|it| self.is_free(it))
    }

    fn is_never_usable(&self, position: usize) -> bool {
        self.moves[position].action.requirements.iter().any(|it| match it.kind {
            RequirementKind::Charges(slot) => self.rules.variables[slot].start == 0,
            _ => it.holds.value == Expr::number(0) && it.holds.prelude.is_empty(),
        })
    }

    fn guards(&self, position: usize) -> impl DoubleEndedIterator<Item = &Formula> {
        self.moves[position].action.requirements.iter().map(|it| &it.holds)
    }

    /// One that no other code uses.
    fn new_local(&mut self) -> Slot {
        self.rules.slot_count += 1;
        self.rules.slot_count - 1
    }
}

fn set(slot: Slot, value: i128) -> Statement {
    Statement::set(slot, Expr::number(value))
}

fn is(slot: Slot, value: i128) -> Expr {
    Expr::Slot(slot).with(Operator::Equal, Expr::number(value))
}

fn in_phase(phase: Slot, value: i128) -> Requirement {
    Requirement { kind: RequirementKind::Phase, holds: is(phase, value).into() }
}

/// Runs the body if all the formulas hold.
fn guarded<'f>(formulas: impl DoubleEndedIterator<Item = &'f Formula>, body: Vec<Statement>) -> Vec<Statement> {
    formulas.rfold(body, |body, Formula { prelude, value, .. }| match *value == Expr::number(1) {
        true => [prelude.clone(), body].concat(),
        false => prelude.iter().cloned().chain([Statement::If(value.clone(), body, Vec::new())]).collect(),
    })
}
