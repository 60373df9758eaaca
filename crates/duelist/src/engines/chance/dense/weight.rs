//! Probabilities in double-double arithmetic.
//!
//! Each operation errs by under 2^-100 of its result, so no feasible count of them adds up to one rounding of a double.

use std::ops::{Add, Div, Mul};

use dashu_ratio::RBig;

use crate::base::integer::Int;

/// A possible outcome never rounds to 0, and its product with a value does not underflow.
const LEAST: f64 = 1e-150;

/// The unevaluated sum of two doubles. It is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Weight {
    high: f64,
    low: f64,
}

impl Weight {
    pub(super) const ONE: Weight = Weight { high: 1.0, low: 0.0 };

    pub(super) fn ratio(part: &Int, whole: &Int) -> Weight {
        let exact = |number: &Int| number.to_i64().filter(|it| it.unsigned_abs() < 1 << 53).map(|it| it as f64);
        if let Some((part, whole)) = exact(part).zip(exact(whole)) {
            let high = part / whole;
            let (product, error) = two_product(high, whole);
            return Weight { high, low: (part - product - error) / whole };
        }
        let ratio = RBig::from_parts_signed(part.to_big(), whole.to_big());
        let high = ratio.to_f64().value();
        Weight { high, low: RBig::try_from(high).map_or(0.0, |high| (ratio - high).to_f64().value()) }
    }

    pub(super) fn rounded(self) -> f64 {
        self.high.max(LEAST)
    }

    /// One that it is safe to divide by.
    pub(super) fn at_least_tiny(self) -> Weight {
        if self.high < LEAST * LEAST.sqrt() { Weight::from(LEAST * LEAST.sqrt()) } else { self }
    }

    /// Whether they differ by far less than a rounding.
    pub(super) fn is_close_to(self, other: Weight) -> bool {
        ((self.high - other.high) + (self.low - other.low)).abs() <= self.high * 1e-24
    }

    fn normalized(high: f64, low: f64) -> Weight {
        let sum = high + low;
        Weight { high: sum, low: low - (sum - high) }
    }
}

impl From<f64> for Weight {
    fn from(high: f64) -> Weight {
        Weight { high, low: 0.0 }
    }
}

impl Add for Weight {
    type Output = Weight;

    fn add(self, other: Weight) -> Weight {
        let sum = self.high + other.high;
        let share = sum - self.high;
        let error = (self.high - (sum - share)) + (other.high - share);
        Weight::normalized(sum, error + self.low + other.low)
    }
}

impl Mul for Weight {
    type Output = Weight;

    fn mul(self, other: Weight) -> Weight {
        let (product, error) = two_product(self.high, other.high);
        Weight::normalized(product, error + self.high * other.low + self.low * other.high)
    }
}

impl Div for Weight {
    type Output = Weight;

    fn div(self, other: Weight) -> Weight {
        let quotient = self.high / other.high;
        let (product, error) = two_product(quotient, other.high);
        let remainder = (self.high - product - error) + (self.low - quotient * other.low);
        Weight::normalized(quotient, remainder / other.high)
    }
}

/// Dekker's product: the rounded result and its exact error.
fn two_product(a: f64, b: f64) -> (f64, f64) {
    let split = |number: f64| {
        let scaled = number * 134_217_729.0;
        let high = scaled - (scaled - number);
        (high, number - high)
    };
    let (product, (a_high, a_low), (b_high, b_low)) = (a * b, split(a), split(b));
    (product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low)
}

#[cfg(test)]
mod tests {
    use dashu_base::Abs;

    use super::*;

    #[test]
    fn arithmetic_agrees_with_fractions() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut weight, mut exact) = (Weight::ONE, RBig::ONE);
        for _ in 0..200 {
            let bits = random.u32(2..62);
            let whole = random.i64(2..1 << bits);
            let [part, whole] = [random.i64(1..whole), whole].map(Int::Small);
            let (other, fraction) =
                (Weight::ratio(&part, &whole), RBig::from_parts_signed(part.to_big(), whole.to_big()));
            (weight, exact) = match random.u8(..3) {
                0 => (weight * other, exact * fraction),
                1 => (weight / other, exact / fraction),
                _ => (weight + other, exact + fraction),
            };
            let sum = RBig::try_from(weight.high).unwrap() + RBig::try_from(weight.low).unwrap();
            assert!(((sum - &exact) / &exact).abs().to_f64().value() < 1e-28);
        }
    }
}
