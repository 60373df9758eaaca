//! Exact arithmetic on fractions, written as arithmetic on whole numbers.

use super::lowerer::Lowerer;
use super::report::Checked;
use super::term::{Term, WIDEST_MERGED};
use super::value::{Kind, Scalar};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{BuiltIn, Operator as Written};
use crate::model::code::{Mistake, Operator};

/// The most bits in a constant's numerator or denominator.
pub(super) const WIDEST_CONSTANT: usize = 2000;
/// A term that passes either goes into a local, so that no one has to walk a very deep expression.
const DEEPEST_TERM: u16 = 48;
const LARGEST_TERM: u32 = 250_000;

impl Lowerer<'_> {
    pub(super) fn arithmetic(&mut self, operator: Written, a: Scalar, b: Scalar, span: Span) -> Checked<Scalar> {
        let kind = a.kind.max(b.kind);
        if matches!(operator, Written::Divide | Written::FloorDivide | Written::Remainder) && b.numerator.is_zero() {
            return Err(self.mistake(Mistake::DivisionByZero, span));
        }
        match operator {
            Written::Add => self.combine(Operator::Add, a, b, span),
            Written::Subtract => self.combine(Operator::Subtract, a, b, span),
            Written::Remainder => self.combine(Operator::Remainder, a, b, span),
            Written::Multiply => {
                let numerator = product(a.numerator, b.numerator, span);
                self.settle(kind, numerator, product(a.denominator, b.denominator, span), span)
            }
            Written::Divide => self.divide(a, b, span),
            Written::FloorDivide if b.is_constant() => {
                let quotient = self.divide(a, b, span)?;
                self.rounded(BuiltIn::Floor, quotient, span)
            }
            Written::FloorDivide => {
                let (a, b, _) = aligned(a, b, span);
                self.settle(Kind::Whole, a.apply(Operator::Divide, b, span), Term::ONE, span)
            }
            _ => self.settle(Kind::Truth, compare(operator, a, b, span), Term::ONE, span),
        }
    }

    /// Applies an operator that a common denominator passes through.
    pub(super) fn combine(&mut self, operator: Operator, a: Scalar, b: Scalar, span: Span) -> Checked<Scalar> {
        let kind = a.kind.max(b.kind);
        let (a, b, denominator) = aligned(a, b, span);
        self.settle(kind, a.apply(operator, b, span), denominator, span)
    }

    /// Joins numbers with an associative operator, in a tree that is as shallow as can be. None gives 0.
    pub(super) fn combine_all(&mut self, operator: Operator, mut numbers: Vec<Scalar>, span: Span) -> Checked<Scalar> {
        self.spend(numbers.len(), span)?;
        while numbers.len() > 1 {
            let mut rest = std::mem::take(&mut numbers).into_iter();
            while let Some(a) = rest.next() {
                numbers.push(match rest.next() {
                    Some(b) => self.combine(operator, a, b, span)?,
                    None => a,
                });
            }
        }
        Ok(numbers.pop().unwrap_or(Scalar::whole(Term::ZERO)))
    }

    /// `floor`, `ceil` or `round`.
    pub(super) fn rounded(&mut self, way: BuiltIn, number: Scalar, span: Span) -> Checked<Scalar> {
        let Scalar { numerator, denominator, .. } = number;
        let lift = match way {
            BuiltIn::Ceil => denominator.clone().apply(Operator::Subtract, Term::ONE, span),
            BuiltIn::Round => denominator.clone().apply(Operator::Divide, Term::constant(Int::Small(2)), span),
            _ => Term::ZERO,
        };
        let value = numerator.apply(Operator::Add, lift, span).apply(Operator::Divide, denominator, span);
        self.settle(Kind::Whole, value, Term::ONE, span)
    }

    /// Makes a scalar of a numerator and a positive denominator.
    pub(super) fn settle(&mut self, kind: Kind, numerator: Term, denominator: Term, span: Span) -> Checked<Scalar> {
        let denominator = self.hold(denominator, span);
        let mut scalar = Scalar { kind, numerator, denominator }.reduced(span);
        let bits = |term: &Term| term.as_constant().map_or(0, Int::bits);
        let bits = bits(&scalar.numerator).max(bits(&scalar.denominator));
        self.spend(bits / 64 * 4, span)?;
        if bits > WIDEST_CONSTANT {
            return Err(self.mistake(Mistake::TooLarge, span));
        }
        if scalar.numerator.depth > DEEPEST_TERM || scalar.numerator.size > LARGEST_TERM {
            scalar = self.hold_scalar(scalar, span);
        }
        Ok(scalar)
    }

    fn divide(&mut self, a: Scalar, b: Scalar, span: Span) -> Checked<Scalar> {
        let divisor = self.hold(b.numerator, span);
        self.fail_if(divisor.clone().apply(Operator::Equal, Term::ZERO, span), Mistake::DivisionByZero, span);
        let sign = divisor.clone().apply(Operator::Less, Term::ZERO, span).choose(Term::ONE.negated(span), Term::ONE);
        let size = divisor.clone().apply(Operator::Max, divisor.negated(span), span);
        let numerator = product(a.numerator, product(b.denominator, sign, span), span);
        self.settle(Kind::Fraction, numerator, product(a.denominator, size, span), span)
    }
}

/// The least common denominator, if it is a constant of modest size.
pub(super) fn common_denominator<'a>(numbers: impl IntoIterator<Item = &'a Scalar>) -> Option<Int> {
    numbers.into_iter().try_fold(Int::ONE, |common, number| {
        Some(common.lcm(number.denominator.as_constant()?)).filter(|common| common.bits() < WIDEST_MERGED)
    })
}

/// The numerator of the number over a multiple of its denominator.
pub(super) fn over(number: Scalar, denominator: &Term, span: Span) -> Term {
    product(number.numerator, denominator.clone().apply(Operator::Divide, number.denominator, span), span)
}

fn product(a: Term, b: Term, span: Span) -> Term {
    a.apply(Operator::Multiply, b, span)
}

/// Both numerators over one denominator, and that denominator.
fn aligned(a: Scalar, b: Scalar, span: Span) -> (Term, Term, Term) {
    if a.denominator.expr == b.denominator.expr {
        return (a.numerator, b.numerator, a.denominator);
    }
    let (for_a, for_b) = match (a.denominator.as_constant(), b.denominator.as_constant()) {
        (Some(x), Some(y)) => {
            let shared = x.gcd(y);
            (Term::constant(y.div_floor(&shared)), Term::constant(x.div_floor(&shared)))
        }
        _ => (b.denominator, a.denominator.clone()),
    };
    let denominator = product(a.denominator, for_a.clone(), span);
    (product(a.numerator, for_a, span), product(b.numerator, for_b, span), denominator)
}

fn compare(operator: Written, a: Scalar, b: Scalar, span: Span) -> Term {
    let (a, b, _) = aligned(a, b, span);
    match operator {
        Written::Less => a.apply(Operator::Less, b, span),
        Written::LessOrEqual => a.apply(Operator::LessOrEqual, b, span),
        Written::Greater => b.apply(Operator::Less, a, span),
        Written::GreaterOrEqual => b.apply(Operator::LessOrEqual, a, span),
        Written::NotEqual => a.apply(Operator::Equal, b, span).not(),
        _ => a.apply(Operator::Equal, b, span),
    }
}
