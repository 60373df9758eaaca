//! Actions: the members of each family, their charges and cooldowns, and their code.

use super::lowerer::{Lowerer, Place, Reach};
use super::report::Checked;
use super::term::Term;
use super::value::{Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{self, Declaration, Expr, File};
use crate::model::code::{Operator, Slot, Statement};
use crate::model::{Action, Requirement, RequirementKind, VariableKind};

const MOST_ACTIONS: usize = 10_000;

/// One action, before its code is compiled.
pub(super) struct Member<'f> {
    pub(super) declaration: &'f syntax::Action,
    pub(super) indices: Vec<Int>,
    position: usize,
    name: String,
    family_size: usize,
    charges: Option<Slot>,
    /// The slot, and what a use sets it to.
    cooldown: Option<(Slot, i128)>,
    is_spent: bool,
}

impl<'f> Lowerer<'f> {
    /// Lists the actions, and gives their charges and cooldowns a place in the state.
    pub(super) fn members(&mut self, file: &'f File) -> Vec<Member<'f>> {
        let mut members = Vec::new();
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Declaration::Action(action) = declaration else { continue };
            self.enter(position);
            let family =
                self.apart(|lowerer| lowerer.family(action, MOST_ACTIONS - members.len())).1.unwrap_or_default();
            let family_size = family.len();
            for indices in family {
                let name = member_name(&action.name.text, &indices);
                let mut member = Member {
                    declaration: action,
                    indices,
                    position,
                    name,
                    family_size,
                    charges: None,
                    cooldown: None,
                    is_spent: false,
                };
                _ = self.apart(|lowerer| lowerer.options(&mut member));
                members.push(member);
            }
        }
        members
    }

    pub(super) fn action(&mut self, member: &Member<'f>, reach: Reach) -> Action {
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
        let (mut body, ()) = self.apart(|lowerer| {
            if let Some(slot) = member.charges {
                lowerer.set(slot, Term::slot(slot).apply(Operator::Subtract, Term::ONE, span), span);
            }
            if let Some((slot, length)) = member.cooldown {
                lowerer.set(slot, Term::constant(length.into()), span);
            }
        });
        body.extend(self.under(guard, |lowerer| lowerer.body(&declaration.body)));
        Action { name: member.name.clone(), is_free: declaration.is_free, requirements, body, span }
    }

    /// The code of an action's block, of `before` or of `after`.
    pub(super) fn body(&mut self, block: &'f [syntax::Statement]) -> Vec<Statement> {
        self.place = Place::Statement;
        let (code, ()) = self.apart(|lowerer| match lowerer.reach() {
            Reach::Never => lowerer.check_unreached(block),
            _ => _ = lowerer.block(block),
        });
        self.place = Place::Formula;
        code
    }

    /// Takes every cooldown one nearer to 0.
    pub(super) fn count_down(&mut self, members: &[Member<'f>]) -> Vec<Statement> {
        let (code, ()) = self.apart(|lowerer| {
            for member in members {
                let (Some((slot, _)), span) = (member.cooldown, member.declaration.name.span) else { continue };
                let less = Term::slot(slot).apply(Operator::Subtract, Term::ONE, span);
                lowerer.set(slot, Term::ZERO.apply(Operator::Max, less, span), span);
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
    fn family(&mut self, action: &'f syntax::Action, room: usize) -> Checked<Vec<Vec<Int>>> {
        let mut family = vec![Vec::new()];
        let too_many = |lowerer: &mut Self| {
            lowerer.give_up(
                action.name.span,
                "a fight has at most 10,000 actions".into(),
                "each member of a family counts",
            )
        };
        for (_, range) in &action.indices {
            for earlier in std::mem::take(&mut family) {
                self.name_indices(action, &earlier);
                let (first, count) = self.range(range)?;
                if count > (MOST_ACTIONS - family.len()) as u64 {
                    return Err(too_many(self));
                }
                self.spend(count as usize * (earlier.len() + 1), action.name.span)?;
                family.extend((0..count as i64).map(|offset| [earlier.as_slice(), &[&first + offset]].concat()));
            }
        }
        self.code_size += family.len() * (1 + action.name.text.len() / 32);
        self.spend(1, action.name.span)?;
        if family.len() > room { Err(too_many(self)) } else { Ok(family) }
    }

    fn name_indices(&mut self, action: &'f syntax::Action, indices: &[Int]) {
        for ((name, _), index) in action.indices.iter().zip(indices) {
            self.scope.locals.insert(&name.text, Some(Value::One(Scalar::whole(Term::constant(index.clone())))));
        }
    }

    fn options(&mut self, member: &mut Member<'f>) -> Checked<()> {
        let action = member.declaration;
        self.name_indices(action, &member.indices);
        let charges = action.charges.as_ref().map(|expr| self.count(expr, "a count of charges")).transpose();
        let cooldown = action.cooldown.as_ref().map(|expr| self.count(expr, "a cooldown")).transpose();
        if let Some(count) = charges? {
            member.charges =
                Some(self.new_variable(format!("charges of {}", member.name), VariableKind::Charges, None, count));
            member.is_spent = count == 0;
        }
        // An action that ends the turn is back in the next one anyway.
        if let Some(length) = cooldown?.filter(|&length| length > 0 || action.is_free) {
            let slot = self.new_variable(format!("cooldown of {}", member.name), VariableKind::Cooldown, None, 0);
            member.cooldown = Some((slot, length + 1));
        }
        Ok(())
    }
}

/// As in a plan: `attack`, `cast[3,1]`.
pub(super) fn member_name(family: &str, indices: &[Int]) -> String {
    let indices: Vec<_> = indices.iter().map(Int::to_string).collect();
    if indices.is_empty() { family.to_owned() } else { format!("{family}[{}]", indices.join(",")) }
}

fn span_or(option: &Option<Expr>, otherwise: Span) -> Span {
    option.as_ref().map_or(otherwise, |expr| expr.span)
}
