//! Ranges of whole numbers.

use crate::base::integer::Int;

/// Both ends are included, and a missing end is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interval {
    pub(crate) low: Option<Int>,
    pub(crate) high: Option<Int>,
}

fn both(a: &Option<Int>, b: &Option<Int>, combine: impl Fn(&Int, &Int) -> Int) -> Option<Int> {
    Some(combine(a.as_ref()?, b.as_ref()?))
}

impl Interval {
    pub(crate) const ALL: Interval = Interval { low: None, high: None };

    pub(crate) fn point(value: Int) -> Interval {
        Interval { low: Some(value.clone()), high: Some(value) }
    }

    pub(crate) fn as_point(&self) -> Option<&Int> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!((&self.low, &self.high), (Some(low), Some(high)) if low > high)
    }

    pub(crate) fn is_at_least(&self, value: i64) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= Int::Small(value))
    }

    pub(crate) fn is_at_most(&self, value: i64) -> bool {
        self.high.as_ref().is_some_and(|high| *high <= Int::Small(value))
    }

    /// Whether its members are not negative, if they all agree.
    pub(crate) fn verdict(&self) -> Option<bool> {
        if self.is_at_least(0) { Some(true) } else { self.is_at_most(-1).then_some(false) }
    }

    pub(crate) fn hull(&self, other: &Interval) -> Interval {
        let low = both(&self.low, &other.low, |a, b| a.min(b).clone());
        Interval { low, high: both(&self.high, &other.high, |a, b| a.max(b).clone()) }
    }

    pub(crate) fn meet(&self, other: &Interval) -> Interval {
        let high = [&self.high, &other.high].into_iter().flatten().min().cloned();
        Interval { low: self.low.clone().max(other.low.clone()), high }
    }

    pub(crate) fn plus(&self, other: &Interval) -> Interval {
        Interval { low: both(&self.low, &other.low, |a, b| a + b), high: both(&self.high, &other.high, |a, b| a + b) }
    }

    pub(crate) fn scaled(&self, factor: &Int) -> Interval {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end * factor));
        match factor {
            _ if factor.is_zero() => Interval::point(Int::ZERO),
            _ if factor.is_negative() => Interval { low: high, high: low },
            _ => Interval { low, high },
        }
    }

    pub(crate) fn times(&self, other: &Interval) -> Interval {
        match (self, other) {
            (Interval { low: Some(low), high: Some(high) }, any)
            | (any, Interval { low: Some(low), high: Some(high) }) => any.scaled(low).hull(&any.scaled(high)),
            _ if self.is_at_least(0) && other.is_at_least(0) => {
                Interval { low: both(&self.low, &other.low, |a, b| a * b), high: None }
            }
            _ => Interval::ALL,
        }
    }

    /// Rounds down. The divisor is positive.
    pub(crate) fn divided(&self, divisor: &Int) -> Interval {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end.div_floor(divisor)));
        Interval { low, high }
    }

    /// Rounds down.
    pub(crate) fn over(&self, divisor: &Interval) -> Interval {
        match (&divisor.low, &divisor.high) {
            // Only a case that is impossible, and not yet found to be, has such a divisor.
            _ if divisor.is_empty() => Interval::ALL,
            (Some(low), Some(high)) if low.is_positive() => self.divided(low).hull(&self.divided(high)),
            (Some(low), None) if low.is_positive() => self.divided(low).hull(&Interval::point(Int::ZERO)),
            _ => Interval::ALL,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_range_of_divisors_is_not_divided_by() {
        let empty = Interval { low: Some(Int::ONE), high: Some(Int::ZERO) };
        assert_eq!(Interval::point(Int::ONE).over(&empty), Interval::ALL);
    }
}
