//! Actions: the members of each family, their charges and cooldowns, and their code.

use rustc_hash::FxHashSet;

use super::loops::Values;
use super::lowerer::{Lowerer, Place, Reach};
use super::report::Checked;
use super::term::Term;
use super::value::{Kind, Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{self, Declaration, Expr, File};
use crate::model::code::{Operator, Slot, Statement};
use crate::model::sides::Move;
use crate::model::{Action, Owner, Requirement, RequirementKind, VariableKind};

const MOST_ACTIONS: usize = 200_000;

/// One action, before its code is compiled.
pub(super) struct Member<'f> {
    pub(super) declaration: &'f syntax::Action,
    /// Constants.
    pub(super) indices: Vec<Scalar>,
    position: usize,
    name: String,
    family_size: usize,
    charges: Option<Slot>,
    stock: Option<Stock>,
    /// The slot, and what a use sets it to.
    cooldown: Option<(Slot, i128)>,
    is_spent: bool,
}

/// Charges that come back. One slot holds the turns until all are back, to which each use adds a period. So a later
/// use does not restart the wait for an earlier one, and less is never worse.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    pub(super) slot: Slot,
    pub(super) size: i128,
    pub(super) period: i128,
}

impl Member<'_> {
    /// Its charges that come back, and what the user calls their count.
    pub(super) fn recharging(&self) -> Option<(String, Stock)> {
        self.stock.map(|stock| (format!("charges of {}", self.name), stock))
    }
}

impl<'f> Lowerer<'f> {
    /// Lists the actions, the player's first, and gives their charges and cooldowns a place in the state.
    pub(super) fn members(&mut self, file: &'f File) -> Vec<Member<'f>> {
        let mut members = Vec::new();
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Declaration::Action(action) = declaration else { continue };
            self.enter(position);
            let family =
                self.apart(|lowerer| lowerer.family(action, MOST_ACTIONS - members.len())).1.unwrap_or_default();
            let family_size = family.len();
            for indices in family {
                let name = self.member_name(&action.name.text, &indices);
                let mut member = Member {
                    declaration: action,
                    indices,
                    position,
                    name,
                    family_size,
                    charges: None,
                    stock: None,
                    cooldown: None,
                    is_spent: false,
                };
                _ = self.apart(|lowerer| lowerer.options(&mut member));
                members.push(member);
            }
        }
        members.sort_by_key(|member| member.declaration.is_enemy);
        members
    }

    pub(super) fn action(&mut self, member: &Member<'f>, reach: Reach) -> Move {
        let (declaration, span) = (member.declaration, member.declaration.name.span);
        let first_local = self.next_local;
        self.enter(member.position);
        self.name_indices(declaration, &member.indices);
        self.flow.copies = member.family_size;
        self.flow.guard = if member.is_spent { Reach::Guarded } else { reach };
        let mut requirements = Vec::new();
        let mut require = |kind, holds| requirements.push(Requirement { kind, holds });
        if let Some(slot) = member.charges {
            let is_left = Term::ZERO.apply(Operator::Less, Term::slot(slot), span);
            require(RequirementKind::Charges(slot), self.formula(span_or(&declaration.charges, span), |_| Ok(is_left)));
        }
        if let Some(Stock { slot, size, period }) = member.stock {
            let most = (size - 1) * period;
            let is_left = Term::slot(slot).apply(Operator::LessOrEqual, Term::constant(most.into()), span);
            let holds = self.formula(span_or(&declaration.charges, span), |_| Ok(is_left));
            require(RequirementKind::Recharge { slot, most }, holds);
        }
        if let Some((slot, _)) = member.cooldown {
            let is_ready = Term::slot(slot).apply(Operator::LessOrEqual, Term::ZERO, span);
            require(
                RequirementKind::Cooldown(slot),
                self.formula(span_or(&declaration.cooldown, span), |_| Ok(is_ready)),
            );
        }
        let mut guard = Reach::Surely;
        if let Some(when) = &declaration.when {
            let holds = self.formula(when.span, |lowerer| lowerer.condition(when));
            if holds.value != Term::ONE.expr || !holds.prelude.is_empty() {
                guard = if holds.value == Term::ZERO.expr { Reach::Never } else { Reach::Guarded };
                require(RequirementKind::When, holds);
            }
        }
        self.next_local = first_local;
        let (spending, ()) = self.apart(|lowerer| {
            if let Some(slot) = member.charges {
                lowerer.set(slot, Term::slot(slot).apply(Operator::Subtract, Term::ONE, span), span);
            }
            if let Some(Stock { slot, period, .. }) = member.stock {
                lowerer.set(slot, Term::slot(slot).apply(Operator::Add, Term::constant(period.into()), span), span);
            }
            if let Some((slot, length)) = member.cooldown {
                lowerer.set(slot, Term::constant(length.into()), span);
            }
        });
        let priority = declaration.priority.as_ref().map(|priority| self.priority(priority));
        self.next_local = first_local;
        let body = self.under(guard, |lowerer| lowerer.body(&declaration.body, Place::Statement));
        let owner = if declaration.is_enemy { Owner::Enemy } else { Owner::Player };
        let action = Action {
            is_free: declaration.is_free,
            owner,
            requirements,
            ..Action::new(member.name.clone(), body, span)
        };
        Move { action, spending, priority }
    }

    /// The code of an action's block, of `start`, of `before` or of `after`.
    pub(super) fn body(&mut self, block: &'f [syntax::Statement], place: Place) -> Vec<Statement> {
        self.place = place;
        let (code, ()) = self.apart(|lowerer| match lowerer.reach() {
            Reach::Never => lowerer.check_unreached(block),
            _ => _ = lowerer.block(block),
        });
        self.place = Place::Formula;
        self.warn_of_free_blows();
        code
    }

    /// Takes every cooldown, and every wait for charges, one nearer to 0.
    pub(super) fn cool_down(&mut self, members: &[Member<'f>]) -> Vec<Statement> {
        let (code, ()) = self.apart(|lowerer| {
            for member in members {
                let slots = member.stock.map(|stock| stock.slot).into_iter().chain(member.cooldown.map(|it| it.0));
                slots.for_each(|slot| lowerer.count_down(slot, member.declaration.name.span));
            }
        });
        code
    }

    /// A whole constant that is not negative and fits a variable.
    pub(super) fn count(&mut self, expr: &Expr, role: &str) -> Checked<i128> {
        let count = self.constant_whole(expr, role)?;
        if count.is_negative() {
            return Err(self.refuse_value(expr.span, format!("{role} cannot be negative, but this is {count}"), None));
        }
        self.cell(&(&count + 1), expr.span).map(|above| above - 1)
    }

    /// The indices of each member, with the last index changing fastest.
    fn family(&mut self, action: &'f syntax::Action, room: usize) -> Checked<Vec<Vec<Scalar>>> {
        let mut family = vec![Vec::new()];
        let too_many = |lowerer: &mut Self| {
            lowerer.give_up(
                action.name.span,
                "a fight has at most 200,000 actions".into(),
                "each member of a family counts",
            )
        };
        for iteration in &action.indices {
            for earlier in std::mem::take(&mut family) {
                self.name_indices(action, &earlier);
                let values = self.values(&iteration.over)?;
                let count = values.count();
                if count > (MOST_ACTIONS - family.len()) as u64 {
                    return Err(too_many(self));
                }
                self.spend(count as usize * (earlier.len() + 1), action.name.span)?;
                self.meter.add(count as usize * size_of::<Scalar>() * (earlier.len() + 1));
                let own = self.family_indices(&values, iteration.over.span)?;
                family.extend(own.into_iter().map(|index| [earlier.as_slice(), &[index]].concat()));
            }
        }
        self.code_size += family.len() * (1 + action.name.text.len() / 32);
        self.spend(1, action.name.span)?;
        if family.len() > room { Err(too_many(self)) } else { Ok(family) }
    }

    /// They name the members in a plan, so they are constants that differ.
    fn family_indices(&mut self, values: &Values, span: Span) -> Checked<Vec<Scalar>> {
        let mut seen = FxHashSet::default();
        let index = |offset| match values.at(offset) {
            value if !value.is_constant() => Err(self.not_constant(span, "the range of a family")),
            Value::One(index) if matches!(index.kind, Kind::Whole | Kind::Named(_)) => {
                match seen.insert(index.numerator.as_constant().cloned()) {
                    true => Ok(index),
                    false => Err(self.refuse(span, format!("this has `{}` twice", self.spelled_index(&index)), None)),
                }
            }
            _ => {
                let message = "a family's index is a whole number or a value of an enum, which a plan can name";
                Err(self.refuse(span, message.into(), Some(format!("write `i in 1..len({})`", self.text(span)))))
            }
        };
        (0..values.count()).map(index).collect()
    }

    fn name_indices(&mut self, action: &'f syntax::Action, indices: &[Scalar]) {
        for (iteration, index) in action.indices.iter().zip(indices) {
            self.scope.locals.insert(iteration.index.text.clone(), Some(Value::One(index.clone())));
        }
    }

    /// As in a plan: `attack`, `cast[3,1]`, `play[strike]`.
    pub(super) fn member_name(&self, family: &str, indices: &[Scalar]) -> String {
        let indices: Vec<_> = indices.iter().map(|index| self.spelled_index(index)).collect();
        if indices.is_empty() { family.to_owned() } else { format!("{family}[{}]", indices.join(",")) }
    }

    fn spelled_index(&self, index: &Scalar) -> String {
        let number = || index.numerator.as_constant().map(Int::to_string);
        self.name_of(index).map(str::to_owned).or_else(number).unwrap_or_default()
    }

    fn stock(&mut self, name: &str, size: i128, recharge: &Expr) -> Checked<Stock> {
        let period = self.count(recharge, "a wait for a charge")?;
        if period == 0 {
            let message = "a charge comes back after 1 turn or more, but this is 0";
            return Err(self.refuse(recharge.span, message.into(), None));
        }
        self.cell(&(Int::from(size) * Int::from(period)), recharge.span)?;
        Ok(Stock { slot: self.new_variable(format!("recharge of {name}"), VariableKind::Cooldown, 0), size, period })
    }

    fn options(&mut self, member: &mut Member<'f>) -> Checked<()> {
        let action = member.declaration;
        self.name_indices(action, &member.indices);
        let charges = action.charges.as_ref().map(|expr| self.count(expr, "a count of charges")).transpose();
        let cooldown = action.cooldown.as_ref().map(|expr| self.count(expr, "a cooldown")).transpose();
        if let Some(count) = charges? {
            match action.recharge.as_ref().filter(|_| count > 0) {
                Some(recharge) => member.stock = Some(self.stock(&member.name, count, recharge)?),
                None => {
                    member.charges =
                        Some(self.new_variable(format!("charges of {}", member.name), VariableKind::Charges, count));
                }
            }
            member.is_spent = count == 0;
        }
        // An action that ends the turn is back in the next one anyway.
        if let Some(length) = cooldown?.filter(|&length| length > 0 || action.is_free) {
            let slot = self.new_variable(format!("cooldown of {}", member.name), VariableKind::Cooldown, 0);
            member.cooldown = Some((slot, length + 1));
        }
        Ok(())
    }
}

fn span_or(option: &Option<Expr>, otherwise: Span) -> Span {
    option.as_ref().map_or(otherwise, |expr| expr.span)
}
