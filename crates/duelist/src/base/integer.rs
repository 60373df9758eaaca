//! Whole numbers that never overflow, and cost little while they fit a word.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use dashu_base::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::IBig;

/// `Big` holds only what `Small` cannot, so equal numbers are equal values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Int {
    Small(i64),
    Big(Box<IBig>),
}

impl Int {
    pub(crate) const ZERO: Int = Int::Small(0);
    pub(crate) const ONE: Int = Int::Small(1);

    pub(crate) fn to_big(&self) -> IBig {
        match self {
            Int::Small(small) => IBig::from(*small),
            Int::Big(big) => (**big).clone(),
        }
    }

    pub(crate) fn to_i64(&self) -> Option<i64> {
        match self {
            Int::Small(small) => Some(*small),
            Int::Big(_) => None,
        }
    }

    pub(crate) fn to_i128(&self) -> Option<i128> {
        match self {
            Int::Small(small) => Some((*small).into()),
            Int::Big(big) => i128::try_from(&**big).ok(),
        }
    }

    pub(crate) fn to_f64(&self) -> f64 {
        match self {
            Int::Small(small) => *small as f64,
            Int::Big(big) => big.to_f64().value(),
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        matches!(self, Int::Small(0))
    }

    pub(crate) fn is_one(&self) -> bool {
        matches!(self, Int::Small(1))
    }

    pub(crate) fn is_negative(&self) -> bool {
        *self < Int::ZERO
    }

    pub(crate) fn is_positive(&self) -> bool {
        *self > Int::ZERO
    }

    pub(crate) fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The length of its size in binary.
    pub(crate) fn bits(&self) -> usize {
        match self {
            Int::Small(small) => (u64::BITS - small.unsigned_abs().leading_zeros()) as usize,
            Int::Big(big) => (**big).clone().unsigned_abs().bit_len(),
        }
    }

    /// The quotient rounded down, and the remainder with the sign of the divisor, which must not be zero.
    pub(crate) fn div_mod(&self, divisor: &Int) -> (Int, Int) {
        let (quotient, remainder) = match (self, divisor) {
            (Int::Small(a), Int::Small(b)) if *b != -1 => (Int::Small(a / b), Int::Small(a % b)),
            _ => {
                let (quotient, remainder) = self.to_big().div_rem(divisor.to_big());
                (quotient.into(), remainder.into())
            }
        };
        if !remainder.is_zero() && remainder.is_negative() != divisor.is_negative() {
            (quotient - 1, remainder + divisor)
        } else {
            (quotient, remainder)
        }
    }

    pub(crate) fn div_floor(&self, divisor: &Int) -> Int {
        self.div_mod(divisor).0
    }

    pub(crate) fn div_ceil(&self, divisor: &Int) -> Int {
        -(-self).div_floor(divisor)
    }

    /// Never negative, and zero only for two zeros.
    pub(crate) fn gcd(&self, other: &Int) -> Int {
        match (self, other) {
            (Int::Small(0), any) | (any, Int::Small(0)) => any.abs(),
            (Int::Small(1 | -1), _) | (_, Int::Small(1 | -1)) => Int::ONE,
            (Int::Small(a), Int::Small(b)) => i128::from(a.unsigned_abs().gcd(b.unsigned_abs())).into(),
            _ => IBig::from(self.to_big().gcd(other.to_big())).into(),
        }
    }

    /// Of two numbers that are not both zero.
    pub(crate) fn lcm(&self, other: &Int) -> Int {
        (self.div_floor(&self.gcd(other)) * other).abs()
    }
}

impl From<IBig> for Int {
    fn from(big: IBig) -> Int {
        i64::try_from(&big).map_or_else(|_| Int::Big(Box::new(big)), Int::Small)
    }
}

impl From<i128> for Int {
    #[inline]
    fn from(value: i128) -> Int {
        i64::try_from(value).map_or_else(|_| Int::Big(Box::new(value.into())), Int::Small)
    }
}

impl From<bool> for Int {
    fn from(truth: bool) -> Int {
        Int::Small(truth.into())
    }
}

impl Default for Int {
    fn default() -> Int {
        Int::ZERO
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            (Int::Big(a), Int::Big(b)) => a.cmp(b),
            (Int::Big(big), Int::Small(_)) => (**big).cmp(&IBig::ZERO),
            (Int::Small(_), Int::Big(big)) => IBig::ZERO.cmp(big),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $checked:ident) => {
        impl $operator<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                #[cold]
                fn big(a: &Int, b: &Int) -> Int {
                    a.to_big().$method(b.to_big()).into()
                }
                match (self, other) {
                    (Int::Small(a), Int::Small(b)) => a.$checked(*b).map_or_else(|| big(self, other), Int::Small),
                    _ => big(self, other),
                }
            }
        }
        operator!(@forward $operator, $method, Int, Int, |a, b| (&a, &b));
        operator!(@forward $operator, $method, Int, &Int, |a, b| (&a, b));
        operator!(@forward $operator, $method, &Int, Int, |a, b| (a, &b));
        operator!(@forward $operator, $method, Int, i64, |a, b| (&a, &Int::Small(b)));
        operator!(@forward $operator, $method, &Int, i64, |a, b| (a, &Int::Small(b)));
    };
    (@forward $operator:ident, $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| ($x:expr, $y:expr)) => {
        impl $operator<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, $b: $right) -> Int {
                let $a = self;
                <&Int as $operator<&Int>>::$method($x, $y)
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl AddAssign<Int> for Int {
    #[inline]
    fn add_assign(&mut self, other: Int) {
        *self = &*self + other;
    }
}

impl Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_big().fmt(out)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_i128_around_the_edges_of_a_word() {
        let edges = [0, 1, 7, 1 << 32, i128::from(i64::MAX), 1 << 63, (1 << 63) + 1];
        let values: Vec<i128> = edges.iter().flat_map(|&edge| [edge, -edge]).collect();
        for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let (x, y) = (Int::from(a), Int::from(b));
            assert_eq!([&x + &y, &x - &y, &x * &y], [a + b, a - b, a * b].map(Int::from));
            assert_eq!(x.cmp(&y), a.cmp(&b));
            if b != 0 {
                let remainder = (a % b + b) % b;
                assert_eq!(x.div_mod(&y), (((a - remainder) / b).into(), remainder.into()));
                assert_eq!(x.gcd(&y) * x.lcm(&y), (a * b).abs().into());
            }
        }
    }
}
