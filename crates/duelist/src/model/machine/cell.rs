//! The machine words that states are made of.

use std::fmt::Debug;
use std::ops::{Add, Not, Sub};

use crate::model::quantity::LARGEST;

/// One variable of a state. Arithmetic gives `None` where a variable could not hold the result exactly.
pub(crate) trait Cell:
    Copy
    + Ord
    + Debug
    + Send
    + Sync
    + Into<i128>
    + TryFrom<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Not<Output = Self>
    + From<bool>
{
    const ZERO: Self;
    const ONE: Self;
    const MIN: Self;
    /// Whether a cell may stand for "at least M" or "at most M".
    const HOLDS_BOUNDS: bool;

    fn is_exact(self) -> bool;
    fn plus(self, other: Self) -> Option<Self>;
    fn minus(self, other: Self) -> Option<Self>;
    fn times(self, other: Self) -> Option<Self>;
    /// The quotient rounded towards zero, and its remainder.
    fn truncated(self, divisor: Self) -> Option<(Self, Self)>;
    fn to_f64(self) -> f64;

    /// The quotient rounded down, and the remainder with the sign of the divisor.
    #[inline]
    fn div_mod(self, divisor: Self) -> Option<(Self, Self)> {
        let (quotient, remainder) = self.truncated(divisor)?;
        let is_rounded_up = remainder != Self::ZERO && (remainder < Self::ZERO) != (divisor < Self::ZERO);
        Some(if is_rounded_up { (quotient - Self::ONE, remainder + divisor) } else { (quotient, remainder) })
    }
}

macro_rules! cell {
    ($word:ty, $holds_bounds:expr) => {
        impl Cell for $word {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MIN: Self = <$word>::MIN;
            const HOLDS_BOUNDS: bool = $holds_bounds;

            #[inline]
            fn is_exact(self) -> bool {
                (-LARGEST..=LARGEST).contains(&self.into())
            }

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other).filter(|it| it.is_exact())
            }

            #[inline]
            fn minus(self, other: Self) -> Option<Self> {
                self.checked_sub(other).filter(|it| it.is_exact())
            }

            #[inline]
            fn times(self, other: Self) -> Option<Self> {
                self.checked_mul(other).filter(|it| it.is_exact())
            }

            #[inline]
            fn truncated(self, divisor: Self) -> Option<(Self, Self)> {
                Some((self.checked_div(divisor)?, self % divisor))
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    };
}

cell!(i64, false);
cell!(i128, true);
