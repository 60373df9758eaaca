//! Which way a goal's values are better.

use std::ops::Neg;

/// Engines work with *costs*, of which less is better, or with *rewards*, of which more is. Each conversion is its own
/// inverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Objective {
    #[default]
    Minimize,
    Maximize,
}

impl Objective {
    pub(crate) fn cost<T: Neg<Output = T>>(self, value: T) -> T {
        match self {
            Objective::Minimize => value,
            Objective::Maximize => -value,
        }
    }

    pub(crate) fn reward<T: Neg<Output = T>>(self, value: T) -> T {
        match self {
            Objective::Minimize => -value,
            Objective::Maximize => value,
        }
    }

    pub(crate) fn is_better<T: PartialOrd>(self, value: &T, other: &T) -> bool {
        match self {
            Objective::Minimize => value < other,
            Objective::Maximize => value > other,
        }
    }

    /// Turns a lower and an upper end into the worst and the best, or back.
    pub(crate) fn worst_first<T>(self, [lower, upper]: [T; 2]) -> [T; 2] {
        match self {
            Objective::Minimize => [upper, lower],
            Objective::Maximize => [lower, upper],
        }
    }
}
