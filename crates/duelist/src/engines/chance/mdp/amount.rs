//! The two kinds of number that an MDP is solved in.

use std::cmp::Ordering;

use dashu_base::{Approximation, BitTest, Gcd, Sign};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::interval::FloatInterval;

/// The default is exactly 0.
pub(super) trait Amount: Clone + Default {
    fn of(value: &RBig) -> Self;

    /// Adds `weight * value`. The weight is not negative.
    fn add_weighted(&mut self, weight: &Self, value: &Self);

    /// The divisor is positive.
    fn over(self, divisor: &Self) -> Self;

    /// Whether it is exactly 0.
    fn is_zero(&self) -> bool;

    /// `None` if that is in doubt.
    fn is_positive(&self) -> Option<bool>;

    /// Becomes the greater of the two, and says whether the other is the safer pick.
    fn raise(&mut self, other: Self) -> bool;

    /// The memory that it holds beyond itself.
    fn bytes(&self) -> usize;
}

impl Amount for FloatInterval {
    fn of(value: &RBig) -> FloatInterval {
        match value.to_f64() {
            Approximation::Exact(exact) => FloatInterval::exactly(exact),
            Approximation::Inexact(near, _) => FloatInterval::rounded(near, near, value.sign() == Sign::Positive),
        }
    }

    #[inline]
    fn add_weighted(&mut self, weight: &FloatInterval, value: &FloatInterval) {
        if value.is_zero() || weight.is_zero() {
            return;
        }
        let low = value.low * if value.low < 0.0 { weight.high } else { weight.low };
        let high = value.high * if value.high < 0.0 { weight.low } else { weight.high };
        let term = if *weight == FloatInterval::exactly(1.0) {
            *value
        } else {
            FloatInterval::rounded(low, high, value.low >= 0.0)
        };
        *self = match self.is_zero() {
            true => term,
            false => {
                FloatInterval::rounded(self.low + term.low, self.high + term.high, self.low >= 0.0 && term.low >= 0.0)
            }
        };
    }

    fn over(self, divisor: &FloatInterval) -> FloatInterval {
        if self.is_zero() {
            return self;
        }
        let low = self.low / if self.low < 0.0 { divisor.low } else { divisor.high };
        let high = self.high / if self.high < 0.0 { divisor.high } else { divisor.low };
        // A divisor that has underflowed makes 0 / 0.
        FloatInterval::rounded(low, if high.is_nan() { 0.0 } else { high }, self.low >= 0.0)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.low == 0.0 && self.high == 0.0
    }

    fn is_positive(&self) -> Option<bool> {
        if self.low > 0.0 { Some(true) } else { (self.high <= 0.0).then_some(false) }
    }

    fn raise(&mut self, other: FloatInterval) -> bool {
        let is_safer = other.low > self.low;
        *self = FloatInterval { low: self.low.max(other.low), high: self.high.max(other.high) };
        is_safer
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// A fraction that is seldom reduced. Neighbouring values have denominators that differ by small factors, so a common
/// one takes a few steps of Euclid's algorithm, where lowest terms would take hundreds.
#[derive(Clone, Debug)]
pub(super) struct Fraction {
    numerator: IBig,
    denominator: UBig,
    /// The longest denominator in lowest terms that it stems from.
    reduced_bits: usize,
}

impl Fraction {
    pub(super) fn reduced(&self) -> RBig {
        RBig::from_parts(self.numerator.clone(), self.denominator.clone())
    }
}

impl Default for Fraction {
    fn default() -> Fraction {
        Fraction::of(&RBig::ZERO)
    }
}

impl Amount for Fraction {
    fn of(value: &RBig) -> Fraction {
        let (numerator, denominator) = value.clone().into_parts();
        Fraction { reduced_bits: denominator.bit_len(), numerator, denominator }
    }

    fn add_weighted(&mut self, weight: &Fraction, value: &Fraction) {
        if value.is_zero() {
            return;
        }
        let (numerator, denominator) = (&weight.numerator * &value.numerator, &weight.denominator * &value.denominator);
        self.reduced_bits = self.reduced_bits.max(value.reduced_bits);
        if self.is_zero() {
            (self.numerator, self.denominator) = (numerator, denominator);
        } else if denominator == self.denominator {
            self.numerator += numerator;
        } else {
            let common = (&denominator).gcd(&self.denominator);
            let (mine, theirs) = (denominator / &common, &self.denominator / common);
            self.numerator = &self.numerator * &mine + numerator * theirs;
            self.denominator *= mine;
        }
        if self.denominator.bit_len() > 2 * self.reduced_bits + 128 {
            *self = Fraction::of(&self.reduced());
        }
    }

    fn over(self, divisor: &Fraction) -> Fraction {
        let (top, bottom) = divisor.reduced().into_parts();
        let common = (&bottom).gcd(&self.denominator);
        let denominator = self.denominator / &common * top.into_parts().1;
        Fraction { numerator: self.numerator * (bottom / common), denominator, ..self }
    }

    fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    fn is_positive(&self) -> Option<bool> {
        Some(self.numerator > IBig::ZERO)
    }

    fn raise(&mut self, other: Fraction) -> bool {
        let order = (&other.numerator * &self.denominator).cmp(&(&self.numerator * &other.denominator));
        if order == Ordering::Greater {
            *self = other;
        }
        order == Ordering::Greater
    }

    fn bytes(&self) -> usize {
        64 + self.denominator.bit_len() / 3
    }
}
