//! Closed intervals, with three kinds of end: exact numbers that may be missing, machine words, and doubles.

use std::ops::Add;

use crate::base::integer::Int;

/// Both ends are included. A missing end is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Interval<End = Option<Int>> {
    pub(crate) low: End,
    pub(crate) high: End,
}

/// For loops that copy intervals. An end at [`FAR`] stands for no limit.
pub(crate) type WordInterval = Interval<i128>;

/// It holds a true value that doubles cannot, so every operation must round outward.
pub(crate) type FloatInterval = Interval<f64>;

/// Past every value that a variable holds.
pub(crate) const FAR: i128 = i128::MAX / 4;

fn both<T>(a: &Option<T>, b: &Option<T>, combine: impl Fn(&T, &T) -> T) -> Option<T> {
    Some(combine(a.as_ref()?, b.as_ref()?))
}

impl<T: Clone + Ord> Interval<Option<T>> {
    pub(crate) const ALL: Self = Interval { low: None, high: None };

    pub(crate) fn point(value: T) -> Self {
        Interval { low: Some(value.clone()), high: Some(value) }
    }

    pub(crate) fn as_point(&self) -> Option<&T> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!((&self.low, &self.high), (Some(low), Some(high)) if low > high)
    }

    pub(crate) fn contains(&self, value: &T) -> bool {
        self.low.as_ref().is_none_or(|low| value >= low) && self.high.as_ref().is_none_or(|high| value <= high)
    }

    pub(crate) fn hull(&self, other: &Self) -> Self {
        let low = both(&self.low, &other.low, |a, b| a.min(b).clone());
        Interval { low, high: both(&self.high, &other.high, |a, b| a.max(b).clone()) }
    }

    pub(crate) fn meet(&self, other: &Self) -> Self {
        let high = [&self.high, &other.high].into_iter().flatten().min().cloned();
        Interval { low: self.low.as_ref().max(other.low.as_ref()).cloned(), high }
    }

    pub(crate) fn plus(&self, other: &Self) -> Self
    where
        for<'t> &'t T: Add<Output = T>,
    {
        Interval { low: both(&self.low, &other.low, |a, b| a + b), high: both(&self.high, &other.high, |a, b| a + b) }
    }

    /// Applies a function that never falls.
    pub(crate) fn rising(&self, function: impl Fn(&T) -> T) -> Self {
        Interval { low: self.low.as_ref().map(&function), high: self.high.as_ref().map(&function) }
    }
}

/// Of whole numbers.
impl Interval {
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

    pub(crate) fn scaled(&self, factor: &Int) -> Interval {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end * factor));
        match factor {
            _ if factor.is_zero() => Interval::point(Int::ZERO),
            _ if factor.is_negative() => Interval { low: high, high: low },
            _ => Interval { low, high },
        }
    }

    pub(crate) fn negated(&self) -> Interval {
        Interval { low: self.high.as_ref().map(|end| -end), high: self.low.as_ref().map(|end| -end) }
    }

    pub(crate) fn minus(&self, other: &Interval) -> Interval {
        self.plus(&other.negated())
    }

    /// The whole numbers that this factor, which is not 0, takes into the interval.
    pub(crate) fn whole_quotients(&self, factor: &Int) -> Interval {
        let Interval { low, high } = if factor.is_negative() { self.negated() } else { self.clone() };
        Interval { low: low.map(|end| end.div_ceil(&factor.abs())), high: high.map(|end| end.div_floor(&factor.abs())) }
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
        self.rising(|end| end.div_floor(divisor))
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

impl WordInterval {
    pub(crate) fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn meet(self, other: WordInterval) -> WordInterval {
        WordInterval { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub(crate) fn negated(self) -> WordInterval {
        WordInterval { low: -self.high, high: -self.low }
    }

    /// The same interval, measured from `origin`. An end without a limit stays so.
    pub(crate) fn measured_from(self, origin: i128) -> WordInterval {
        let moved = |end: i128| if end.abs() == FAR { end } else { (end - origin).clamp(-FAR, FAR) };
        WordInterval { low: moved(self.low), high: moved(self.high) }
    }
}

impl FloatInterval {
    pub(crate) fn exactly(value: f64) -> FloatInterval {
        FloatInterval { low: value, high: value }
    }

    /// Widens the rounded result of one operation, but not across 0 if the exact result cannot be there.
    #[inline]
    pub(crate) fn rounded(low: f64, high: f64, is_never_negative: bool) -> FloatInterval {
        FloatInterval {
            low: if is_never_negative { low.next_down().max(0.0) } else { low.next_down() },
            high: high.next_up(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An interval, and one of its members.
    fn random_interval(random: &mut fastrand::Rng) -> (Interval, Int) {
        let member = random.i64(-9..=9);
        let [low, high] =
            [-1, 1].map(|side| (random.u8(..4) > 0).then(|| Int::Small(member + side * random.i64(0..6))));
        (Interval { low, high }, Int::Small(member))
    }

    #[test]
    fn each_operation_holds_its_result_on_members() {
        for seed in 0..5000 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let ((a, x), (b, y)) = (random_interval(random), random_interval(random));
            assert!(a.plus(&b).contains(&(&x + &y)) && a.times(&b).contains(&(&x * &y)), "seed {seed}");
            assert!(!y.is_positive() || a.over(&b).contains(&x.div_floor(&y)), "seed {seed}");
            assert!(a.hull(&b).contains(&x) && a.hull(&b).contains(&y), "seed {seed}");
            assert_eq!(a.meet(&b).contains(&x), b.contains(&x), "seed {seed}");
        }
    }

    #[test]
    fn an_empty_range_of_divisors_is_not_divided_by() {
        let empty = Interval { low: Some(Int::ONE), high: Some(Int::ZERO) };
        assert_eq!(Interval::point(Int::ONE).over(&empty), Interval::ALL);
    }
}
