//! A turn in which both sides pick at once. Picking only sets a variable, and `after` opens by playing both picks.

use super::{ANSWER, ENEMY, PICK, PLAYER, Sides, guarded, in_phase, is, set};
use crate::model::code::{Expr, Formula, Operator, Slot, Statement};
use crate::model::{Owner, Requirement, RequirementKind};

impl Sides<'_> {
    /// Gives the statements that open `after`.
    pub(super) fn at_once(&mut self, phase: Option<Slot>) -> Vec<Statement> {
        let count = self.rules.actions.iter().filter(|action| !action.is_automatic).count();
        for position in 0..count {
            if !self.is_free(position) {
                self.rules.actions[position].body = self.picked(position);
            }
        }
        let mut opening = phase.map_or_else(Vec::new, |phase| self.add_phases(phase));
        if !self.rules.is_game {
            opening.extend(self.script(false, |sides, it| sides.picked(it), Vec::new()));
        }
        let [(own_code, [a, b]), (enemy_code, [c, d])] = [Owner::Player, Owner::Enemy].map(|side| self.priority(side));
        let [own, enemy] =
            [Owner::Player, Owner::Enemy].map(|side| self.by_pick(side, |it| self.moves[it].action.body.clone()));
        opening.extend(
            [Owner::Player, Owner::Enemy].map(|side| self.by_pick(side, |it| self.moves[it].spending.clone())).concat(),
        );
        if self.moves.iter().all(|it| it.priority.is_none()) {
            return [opening, own, enemy].concat();
        }
        let is_first = c.with(Operator::Multiply, b).with(Operator::LessOrEqual, a.with(Operator::Multiply, d));
        let both = Statement::If(is_first, [own.clone(), enemy.clone()].concat(), [enemy, own].concat());
        [opening, own_code, enemy_code, vec![both]].concat()
    }

    fn add_phases(&mut self, phase: Slot) -> Vec<Statement> {
        let is_game = self.rules.is_game;
        for action in &mut self.rules.actions {
            let own = match (action.owner, action.is_free) {
                (Owner::Player, true) => PLAYER,
                (Owner::Player, false) => PICK,
                (_, true) => ENEMY,
                (_, false) => ANSWER,
            };
            action.requirements.insert(0, in_phase(phase, own));
            action.is_pick = is_game && !action.is_free;
            if is_game && own == PICK {
                action.is_free = true;
                action.body.push(set(phase, ANSWER));
            }
        }
        let mut first = PICK;
        if self.has_free(Owner::Enemy) {
            let ready = || vec![set(phase, PICK)];
            if is_game {
                self.add_step("enemy_ready", Owner::Enemy, in_phase(phase, ENEMY), ready());
            } else {
                // A pick is made again when its time comes, so that the player does not see it.
                let body =
                    self.script(true, |sides, it| if sides.is_free(it) { sides.played(it) } else { ready() }, ready());
                self.add_step("enemy_moves", Owner::Player, in_phase(phase, ENEMY), body);
            }
            first = ENEMY;
        }
        if self.has_free(Owner::Player) {
            self.add_step("ready", Owner::Player, in_phase(phase, PLAYER), vec![set(phase, first)]);
            // Only a player with nothing usable may be stuck.
            let (free, picks) = self.of(Owner::Player).partition(|&it| self.is_free(it));
            let [no_pick, no_free] = [picks, free].map(|moves| self.none_usable(moves));
            let value = no_pick.value.with(Operator::LessOrEqual, no_free.value);
            let holds = Formula { prelude: [no_pick.prelude, no_free.prelude].concat(), ..value.into() };
            let ready = self.rules.actions.last_mut().expect("it was just added");
            ready.requirements.push(Requirement { kind: RequirementKind::When, holds });
            self.lead_strategy_to_picks();
            first = PLAYER;
        }
        if is_game {
            self.add_pass(in_phase(phase, ANSWER));
        }
        self.rules.variables[phase].start = first;
        vec![set(phase, first)]
    }

    /// A line that would pick ends the free actions, by the action that was added last.
    fn lead_strategy_to_picks(&mut self) {
        let (ready, applies) = (self.rules.actions.len() - 1, self.new_local());
        let Some(mut strategy) = self.rules.strategy.take() else { return };
        for (action, condition) in std::mem::take(&mut strategy.lines) {
            if !self.is_free(action) {
                let test = guarded(self.guards(action).chain([&condition]), vec![set(applies, 1)]);
                let prelude = [vec![set(applies, 0)], test].concat();
                strategy.lines.push((ready, Formula { prelude, ..Expr::Slot(applies).into() }));
            }
            strategy.lines.push((action, condition));
        }
        self.rules.strategy = Some(strategy);
    }

    /// Statements that find the priority of a side's pick, and its numerator and denominator.
    fn priority(&mut self, side: Owner) -> (Vec<Statement>, [Expr; 2]) {
        let locals = [self.new_local(), self.new_local()];
        let found = self.by_pick(side, |it| {
            let Some((code, parts)) = self.moves[it].priority.clone() else { return Vec::new() };
            code.into_iter()
                .chain(locals.into_iter().zip(parts).map(|(local, part)| Statement::set(local, part)))
                .collect()
        });
        ([vec![set(locals[0], 0), set(locals[1], 1)], found].concat(), locals.map(Expr::Slot))
    }

    /// Runs the code of the move that a side has picked. No later test reads the pick, so it is soon dead.
    fn by_pick(&self, side: Owner, code: impl Fn(usize) -> Vec<Statement>) -> Vec<Statement> {
        let Some(pick) = self.slots.picks[usize::from(side == Owner::Enemy)] else { return Vec::new() };
        let arms = self.turn_enders(side).map(|it| (it as i128 + 1, code(it))).filter(|arm| !arm.1.is_empty());
        let mut arms: Vec<_> = arms.collect();
        // With no test on the last arm, what every arm sets is seen to be no part of the state.
        let is_total = side == Owner::Player && arms.len() == self.turn_enders(side).count();
        let last = arms.pop_if(|_| is_total).into_iter().flat_map(|arm| arm.1);
        let arm = |(number, body)| Statement::If(is(pick, number), [body, vec![Statement::Break]].concat(), Vec::new());
        vec![Statement::Block(arms.into_iter().map(arm).chain(last).collect())]
    }
}
