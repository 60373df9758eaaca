//! The conditions under which a summary holds. Each one that is added holds at the witness.

use super::polynomial::{Polynomial, Terms, content, degree, sum_at};
use crate::base::integer::Int;
use crate::base::interval::Interval;

const MOST_CONDITIONS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Guard {
    pub(super) limits: Vec<Limit>,
    pub(super) remainders: Vec<Remainder>,
}

/// A range for a sum whose factors have no common divisor and whose first is positive. So the limits of a long
/// stretch merge into a few.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Limit {
    pub(super) sum: Terms,
    pub(super) range: Interval,
}

/// The modulus divides the polynomial, which has no denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Remainder {
    pub(super) dividend: Polynomial,
    pub(super) modulus: Int,
}

impl Guard {
    pub(super) fn holds(&self, values: &[Int]) -> bool {
        self.limits.iter().all(|limit| limit.range.contains(&sum_at(&limit.sum, values)))
            && self.remainders.iter().all(|it| it.dividend.at(values).div_mod(&it.modulus).1.is_zero())
    }

    pub(super) fn degree(&self) -> usize {
        let dividends = self.remainders.iter().map(|remainder| &remainder.dividend.terms);
        self.limits.iter().map(|limit| &limit.sum).chain(dividends).map(degree).max().unwrap_or(0)
    }

    pub(super) fn at_least(&mut self, value: Polynomial, low: &Int) {
        self.confine(value, Some(low), None);
    }

    pub(super) fn at_most(&mut self, value: Polynomial, high: &Int) {
        self.confine(value, None, Some(high));
    }

    pub(super) fn pin(&mut self, value: Polynomial, to: &Int) {
        self.confine(value, Some(to), Some(to));
    }

    pub(super) fn confine(&mut self, value: Polynomial, low: Option<&Int>, high: Option<&Int>) {
        let Polynomial { terms: mut sum, constant, denominator } = value;
        let Some(first) = sum.first() else { return };
        let common = if first.1.is_negative() { -content(&sum) } else { content(&sum) };
        let [mut low, mut high] = [low, high].map(|end| end.map(|end| end * &denominator - &constant));
        if !common.is_one() {
            sum.iter_mut().for_each(|term| term.1 = term.1.div_floor(&common));
            if common.is_negative() {
                (low, high) = (high, low);
            }
            (low, high) = (low.map(|low| low.div_ceil(&common)), high.map(|high| high.div_floor(&common)));
        }
        let range = Interval { low, high };
        match self.limits.iter_mut().find(|limit| limit.sum == sum) {
            Some(limit) => limit.range = limit.range.meet(&range),
            None => self.limits.push(Limit { sum, range }),
        }
    }

    /// Demands that the value be a whole multiple of a positive modulus.
    pub(super) fn multiple(&mut self, value: Polynomial, modulus: &Int) {
        let modulus = modulus * &value.denominator;
        let common = content(&value.terms).gcd(&value.constant).gcd(&modulus);
        let modulus = modulus.div_floor(&common);
        let reduced = |number: &Int| number.div_floor(&common).div_mod(&modulus).1;
        let terms = value.terms.iter().map(|(monomial, factor)| (*monomial, reduced(factor)));
        let dividend =
            Polynomial::of(terms.filter(|term| !term.1.is_zero()).collect()).shifted(&reduced(&value.constant));
        let remainder = Remainder { dividend, modulus };
        if !remainder.dividend.terms.is_empty() && !self.remainders.contains(&remainder) {
            self.remainders.push(remainder);
        }
    }

    /// Adds the guard of a later state. `before` writes a polynomial of that state as one of this guard's state.
    pub(super) fn include(&mut self, later: &Guard, before: impl Fn(&Polynomial) -> Option<Polynomial>) -> Option<()> {
        for Limit { sum, range: Interval { low, high } } in &later.limits {
            self.confine(before(&Polynomial::of(sum.clone()))?, low.as_ref(), high.as_ref());
        }
        for Remainder { dividend, modulus } in &later.remainders {
            self.multiple(before(dividend)?, modulus);
        }
        (self.limits.len() + self.remainders.len() <= MOST_CONDITIONS).then_some(())
    }
}
