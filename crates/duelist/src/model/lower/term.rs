//! Compiled expressions under construction, with constants folded as they are joined.

use crate::base::integer::Int;
use crate::base::source::Span;
use crate::model::code::{Expr, Operator, Slot};
use crate::model::quantity::Quantity;

/// Constants are merged only while they are shorter than this, so a long chain cannot grow one without end.
pub(super) const WIDEST_MERGED: usize = 512;

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) expr: Expr,
    pub(super) size: u32,
    pub(super) depth: u16,
    /// It may divide by zero or miss a list, so it is evaluated even where its value does not matter.
    pub(super) can_fail: bool,
}

impl Term {
    pub(super) const ZERO: Term = Term::constant(Int::ZERO);
    pub(super) const ONE: Term = Term::constant(Int::ONE);

    pub(super) const fn constant(value: Int) -> Term {
        Term { expr: Expr::Constant(value), size: 1, depth: 0, can_fail: false }
    }

    pub(super) fn slot(slot: Slot) -> Term {
        Term { expr: Expr::Slot(slot), size: 1, depth: 0, can_fail: false }
    }

    pub(super) fn as_constant(&self) -> Option<&Int> {
        if let Expr::Constant(value) = &self.expr { Some(value) } else { None }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(Int::is_zero)
    }

    pub(super) fn is_one(&self) -> bool {
        self.as_constant().is_some_and(Int::is_one)
    }

    /// A constant or a slot, which costs nothing to repeat.
    pub(super) fn is_atom(&self) -> bool {
        self.depth == 0
    }

    /// Uses this term as the index of a lookup.
    pub(super) fn indexing(self, lookup: impl FnOnce(Expr) -> Expr) -> Term {
        Term { expr: lookup(self.expr), size: self.size + 1, depth: self.depth + 1, can_fail: true }
    }

    pub(super) fn apply(self, operator: Operator, other: Term, span: Span) -> Term {
        use Operator::*;
        match (operator, self.as_constant(), other.as_constant()) {
            (_, Some(a), Some(b)) => match fold(operator, a, b) {
                Some(value) => Term::constant(value),
                None => self.join(operator, other, span),
            },
            (Multiply, Some(_), None) => other.apply(Multiply, self, span),
            (Add, Some(Int::Small(0)), None) => other,
            (Add | Subtract, None, Some(Int::Small(0))) | (Multiply | Divide, None, Some(Int::Small(1))) => self,
            (Multiply, None, Some(Int::Small(0))) if !self.can_fail => Term::ZERO,
            (Multiply, None, Some(b)) if self.factor().is_some_and(|a| a.bits() + b.bits() < WIDEST_MERGED) => {
                let (rest, factor) = self.without_factor();
                rest.apply(Multiply, Term::constant(factor * b), span)
            }
            (_, None, Some(b)) => {
                self.with_branches(|a| fold(operator, a, b)).unwrap_or_else(|it| it.join(operator, other, span))
            }
            _ => self.join(operator, other, span),
        }
    }

    pub(super) fn negated(self, span: Span) -> Term {
        Term::ZERO.apply(Operator::Subtract, self, span)
    }

    pub(super) fn choose(self, then: Term, otherwise: Term) -> Term {
        if let Some(truth) = self.as_constant() {
            return if truth.is_zero() { otherwise } else { then };
        }
        if then.is_one() && otherwise.is_zero() {
            return self;
        }
        if !self.can_fail && then.is_atom() && then.expr == otherwise.expr {
            return then;
        }
        Term {
            size: self.size + then.size + otherwise.size + 1,
            depth: self.depth.max(then.depth).max(otherwise.depth) + 1,
            can_fail: self.can_fail || then.can_fail || otherwise.can_fail,
            expr: Expr::If(Box::new([self.expr, then.expr, otherwise.expr])),
        }
    }

    pub(super) fn not(self) -> Term {
        self.choose(Term::ZERO, Term::ONE)
    }

    /// The constant that it ends by multiplying with, if any.
    pub(super) fn factor(&self) -> Option<&Int> {
        match &self.expr {
            Expr::Binary(Operator::Multiply, operands, _) => match &operands[1] {
                Expr::Constant(factor) => Some(factor),
                _ => None,
            },
            _ => None,
        }
    }

    /// A term and a constant whose product it is.
    pub(super) fn without_factor(self) -> (Term, Int) {
        match (self.factor().cloned(), self.expr) {
            (Some(factor), Expr::Binary(_, operands, _)) => {
                let [expr, _] = *operands;
                (Term { expr, size: self.size - 2, depth: self.depth - 1, can_fail: self.can_fail }, factor)
            }
            (_, Expr::Constant(value)) => (Term::ONE, value),
            (_, expr) => (Term { expr, ..self }, Int::ONE),
        }
    }

    /// Changes both branches of a choice between constants. Any other term is handed back.
    fn with_branches(self, change: impl Fn(&Int) -> Option<Int>) -> Result<Term, Term> {
        let Expr::If(parts) = &self.expr else { return Err(self) };
        let [_, Expr::Constant(a), Expr::Constant(b)] = &**parts else { return Err(self) };
        let changed = |value| change(value).filter(|value| value.bits() < WIDEST_MERGED).map(Term::constant);
        match (changed(a), changed(b), self.expr) {
            (Some(a), Some(b), Expr::If(parts)) => {
                let [expr, ..] = *parts;
                Ok(Term { expr, size: self.size - 3, depth: self.depth - 1, can_fail: self.can_fail }.choose(a, b))
            }
            (_, _, expr) => Err(Term { expr, ..self }),
        }
    }

    fn join(self, operator: Operator, other: Term, span: Span) -> Term {
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        Term {
            size: self.size + other.size + 1,
            depth: self.depth.max(other.depth) + 1,
            can_fail: self.can_fail || other.can_fail || divides && other.as_constant().is_none_or(Int::is_zero),
            expr: Expr::Binary(operator, Box::new([self.expr, other.expr]), span),
        }
    }
}

fn fold(operator: Operator, a: &Int, b: &Int) -> Option<Int> {
    Quantity::apply(operator, &Quantity::exactly(a.clone()), &Quantity::exactly(b.clone())).ok().map(|it| it.value)
}
