//! What a fight of two sides adds: the phase and the picks, `chose`, priorities, and how the enemy plays.

use super::actions::Member;
use super::lowerer::{Lowerer, Place, Reach};
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Kind, Scalar, Value};
use crate::base::error::Error;
use crate::base::source::Span;
use crate::language::syntax::{Declaration, Expr, File};
use crate::model::VariableKind;
use crate::model::code::{self, Operator, Slot, Statement};
use crate::model::setup::Setup;
use crate::model::sides::{Enemy, PHASES, Slots};

const MOST_PAIRS: usize = 40_000;

/// A member that ends a turn. It is picked if the slot holds the number.
#[derive(Clone)]
pub(super) struct Pick {
    indices: Vec<Scalar>,
    slot: Slot,
    number: i128,
}

impl<'f> Lowerer<'f> {
    pub(super) fn place_sides(&mut self, file: &File, members: &[Member<'f>], is_simultaneous: bool) -> Slots {
        let side = |is_enemy: bool| members.iter().map(|it| it.declaration).filter(move |it| it.is_enemy == is_enemy);
        let mut slots = Slots::default();
        if side(true).count() > 1 || side(true).any(|action| action.is_free) {
            let phase = self.new_variable("phase of the turn".into(), VariableKind::Move, 1);
            self.variables[phase].names = Some(PHASES.map(String::from).into());
            slots.phase = Some(phase);
        }
        let [rows, columns] = [false, true].map(|is_enemy| side(is_enemy).filter(|it| !it.is_free).count());
        if let Some(last) = members.last().filter(|_| is_simultaneous && rows * columns > MOST_PAIRS) {
            let message =
                format!("a simultaneous fight has at most 40,000 pairs of picks, and this has {rows} by {columns}");
            self.refuse(last.declaration.name.span, message, None);
        }
        for (is_enemy, name) in [(false, "pick of the player"), (true, "pick of the enemy")] {
            if (is_simultaneous || file.reads_picks) && side(is_enemy).any(|action| !action.is_free) {
                slots.picks[usize::from(is_enemy)] = Some(self.new_variable(name.into(), VariableKind::Move, 0));
            }
        }
        for (number, Member { declaration, indices, .. }) in (1..).zip(members).filter(|_| file.reads_picks) {
            let pick = slots.picks[usize::from(declaration.is_enemy)].map(|slot| Pick {
                indices: indices.clone(),
                slot,
                number,
            });
            self.picks.entry(&declaration.name.text).or_default().extend(pick);
        }
        slots
    }

    pub(super) fn chose(&mut self, action: &Expr, span: Span) -> Checked<Scalar> {
        if self.place != Place::Statement && self.reach() != Reach::Never {
            let help = "keep its result in a variable";
            return Err(self.refuse(
                span,
                "`chose` stands only in statements and `priority`".into(),
                Some(help.into()),
            ));
        }
        let (name, written) = action.as_action().ok_or(Stop::Refused)?;
        let mut family = self.picks.get(name.text.as_str()).cloned().unwrap_or_default();
        self.spend(1 + family.len() / 8, span)?;
        let number = |pick: &Pick| Term::constant(pick.number.into());
        let (Some(first), Some(last)) = (family.first().cloned(), family.last().cloned()) else {
            return Ok(Scalar::truth(Term::ZERO));
        };
        let picked = Term::slot(first.slot);
        let is_in_family = number(&first).apply(Operator::LessOrEqual, picked.clone(), span);
        let mut holds =
            is_in_family.choose(picked.clone().apply(Operator::LessOrEqual, number(&last), span), Term::ZERO);
        let mut indices = Vec::new();
        for (index, model) in written.iter().zip(&first.indices) {
            match self.whole_or_named(index)? {
                own if own.kind == model.kind => indices.push(self.hold_scalar(own, index.span).numerator),
                own => return Err(self.mismatch(index.span, &self.noun(&model.kind.of_type()), &Value::One(own))),
            }
        }
        if indices.iter().all(|index| index.as_constant().is_some()) {
            family
                .retain(|pick| pick.indices.iter().zip(&indices).all(|(own, index)| own.numerator.expr == index.expr));
        }
        match &family[..] {
            [] => holds = Term::ZERO,
            [only] if indices.iter().all(|it| it.as_constant().is_some()) => {
                holds = picked.apply(Operator::Equal, number(only), span)
            }
            _ => {
                // A table gives each index of the member that was picked.
                let place = picked.apply(Operator::Subtract, Term::constant((first.number - 1).into()), span);
                for (position, index) in indices.into_iter().enumerate() {
                    let entries =
                        family.iter().filter_map(|pick| pick.indices[position].numerator.as_constant().cloned());
                    let own =
                        place.clone().indexing(|place| code::Expr::Table(entries.collect(), Box::new(place), span));
                    holds = holds.choose(own.apply(Operator::Equal, index, span), Term::ZERO);
                }
            }
        }
        self.settle(Kind::Truth, holds, Term::ONE, span)
    }

    pub(super) fn priority(&mut self, expr: &Expr) -> (Vec<Statement>, [code::Expr; 2]) {
        let compile = |lowerer: &mut Self| lowerer.apart(|lowerer| lowerer.number(expr));
        let (code, value) = self.under(Reach::Guarded, |lowerer| lowerer.at(Place::Statement, compile));
        let parts = value.map_or([Term::ZERO, Term::ONE], |value| [value.numerator, value.denominator]);
        (code, parts.map(|part| self.finish(part)))
    }

    /// A strategy of the fight's hides the words `best` and `random`.
    pub(super) fn enemy(&mut self, file: &File, setup: &Setup, members: &[Member]) -> Enemy {
        let names = file.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Strategy(strategy) if strategy.is_enemy => Some(strategy.name.text.as_str()),
            _ => None,
        });
        let asked = setup.enemy.as_deref();
        let own = asked.filter(|asked| names.clone().any(|name| name == *asked));
        let has_enemy = file.declarations.iter().any(|it| matches!(it, Declaration::Action(action) if action.is_enemy));
        match (self.strategy(file, own, true, members), asked) {
            (Some(strategy), _) => return Enemy::Script(strategy.lines),
            (_, None | Some("best")) => {}
            _ if !has_enemy => {
                _ = self.reject(Error::new("the fight has no `enemy action`, so there is no enemy to set"))
            }
            (_, Some("random")) => return Enemy::Random,
            (_, Some(other)) => {
                _ = self.reject(Error::unknown("enemy strategy", other, names.chain(["best", "random"])))
            }
        }
        Enemy::Best
    }
}
