//! `**` and `isqrt`, written with the operators that the engines know.

use std::sync::Arc;

use dashu_base::SquareRoot;
use dashu_int::{IBig, UBig};

use super::arithmetic::WIDEST_CONSTANT;
use super::lowerer::Lowerer;
use super::parts::Column;
use super::report::Checked;
use super::term::Term;
use super::value::{Kind, Scalar};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{self, BuiltIn, Expr};
use crate::model::code::{Mistake, Operator, Statement};

/// The bits of the greatest exponent that a variable holds.
const ROUNDS_OF_SQUARING: i64 = 128;
/// Newton's method takes one for every two bits of the number and a few more, so this is enough for any variable.
const ROUNDS_OF_NEWTON: i64 = 72;

impl Lowerer<'_> {
    pub(super) fn power(&mut self, base: &Expr, exponent: &Expr, span: Span) -> Checked<Scalar> {
        let base = self.number(base)?;
        let base = self.hold_scalar(base, span);
        let exponent = self.whole(exponent, "an exponent")?;
        if let Some(exponent) = exponent.as_constant() {
            return self.constant_power(base, exponent, span);
        }
        let exponent = self.hold(exponent, span);
        let words = "an exponent that changes during the fight cannot be negative; divide by the power";
        self.fail_if(exponent.clone().apply(Operator::Less, Term::ZERO, span), Mistake::BadDraw(words.into()), span);
        let [numerator, denominator] = [base.numerator, base.denominator].map(|it| self.raised(it, &exponent, span));
        self.settle(base.kind, numerator, denominator, span)
    }

    fn constant_power(&mut self, mut square: Scalar, exponent: &Int, span: Span) -> Checked<Scalar> {
        let (mut result, mut left) = (Scalar::whole(Term::ONE), exponent.abs());
        while !left.is_zero() {
            self.spend(1, span)?;
            let (half, bit) = left.div_mod(&Int::Small(2));
            if !half.is_zero() {
                square = self.hold_scalar(square, span);
            }
            if bit.is_one() {
                result = self.arithmetic(syntax::Operator::Multiply, result, square.clone(), span)?;
            }
            if !half.is_zero() {
                square = self.arithmetic(syntax::Operator::Multiply, square.clone(), square, span)?;
            }
            left = half;
        }
        match exponent.is_negative() {
            true => self.arithmetic(syntax::Operator::Divide, Scalar::whole(Term::ONE), result, span),
            false => Ok(result),
        }
    }

    /// A whole atom to a power that is not negative: from a table if it can be, and else by repeated squaring.
    fn raised(&mut self, base: Term, exponent: &Term, span: Span) -> Term {
        if base.is_one() {
            return base;
        } else if let Some(base) = base.as_constant().filter(|base| base.abs() > Int::ONE) {
            let powers = std::iter::successors(Some(Int::ONE), |power| Some(power * base));
            let table: Arc<[Int]> = powers.take_while(|power| power.bits() <= WIDEST_CONSTANT).collect();
            self.code_size += table.len();
            let length = Term::constant(Int::Small(table.len() as i64));
            self.fail_if(length.apply(Operator::LessOrEqual, exponent.clone(), span), Mistake::TooLarge, span);
            return Column::Table(table).at(exponent.clone().apply(Operator::Add, Term::ONE, span), span);
        }
        let [result, square, left] = [Term::ONE, base, exponent.clone()].map(|first| {
            let local = self.new_local();
            self.set(local, first, span);
            local
        });
        let by_two = |operator| Term::slot(left).apply(operator, Term::constant(Int::Small(2)), span);
        let times_square = |slot| Term::slot(slot).apply(Operator::Multiply, Term::slot(square), span);
        let is_done = || Term::slot(left).apply(Operator::Equal, Term::ZERO, span);
        self.iterate(ROUNDS_OF_SQUARING, |lowerer| {
            let is_odd = by_two(Operator::Remainder).apply(Operator::Equal, Term::ONE, span);
            lowerer.set(result, is_odd.choose(times_square(result), Term::slot(result)), span);
            lowerer.set(left, by_two(Operator::Divide), span);
            lowerer.break_if(is_done());
            lowerer.set(square, times_square(square), span);
        });
        self.fail_if(is_done().not(), Mistake::TooLarge, span);
        Term::slot(result)
    }

    pub(super) fn square_root(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let number = self.number(operand)?;
        let number = self.rounded(BuiltIn::Floor, number, span)?.numerator;
        let negative = || Mistake::BadDraw("a negative number has no square root".into());
        if let Some(number) = number.as_constant() {
            let root = UBig::try_from(number.to_big()).map_err(|_| self.mistake(negative(), span))?.sqrt();
            return Ok(Scalar::whole(Term::constant(IBig::from(root).into())));
        }
        let number = self.hold(number, span);
        self.fail_if(number.clone().apply(Operator::Less, Term::ZERO, span), negative(), span);
        let (root, next) = (self.new_local(), self.new_local());
        self.set(root, number.clone(), span);
        self.set(next, Term::ZERO, span);
        let is_done = || Term::slot(root).apply(Operator::LessOrEqual, Term::slot(next), span);
        self.iterate(ROUNDS_OF_NEWTON, |lowerer| {
            let divisor = Term::slot(root).apply(Operator::Max, Term::ONE, span);
            let sum =
                Term::slot(root).apply(Operator::Add, number.clone().apply(Operator::Divide, divisor, span), span);
            lowerer.set(next, sum.apply(Operator::Divide, Term::constant(Int::Small(2)), span), span);
            lowerer.break_if(is_done());
            lowerer.set(root, Term::slot(next), span);
            lowerer.set(next, Term::ZERO, span);
        });
        self.fail_if(is_done().not(), Mistake::TooLarge, span);
        self.settle(Kind::Whole, Term::slot(root), Term::ONE, span)
    }

    fn iterate(&mut self, rounds: i64, body: impl FnOnce(&mut Self)) {
        let slot = self.new_local();
        let (body, ()) = self.apart(body);
        self.emit(Statement::Repeat { slot, first: 1, last: rounds, body });
    }

    fn break_if(&mut self, is_done: Term) {
        let is_done = self.finish(is_done);
        self.emit(Statement::If(is_done, vec![Statement::Break], Vec::new()));
    }
}
