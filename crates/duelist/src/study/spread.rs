//! Arithmetic on numbers that are known only to lie between two ends. On single numbers it is exact.

use dashu_ratio::RBig;

use crate::base::interval::Interval;

pub(super) type Spread = Interval<Option<RBig>>;

impl Spread {
    pub(super) fn negated(&self) -> Spread {
        Spread { low: self.high.as_ref().map(|high| -high), high: self.low.as_ref().map(|low| -low) }
    }

    pub(super) fn floor(&self) -> Spread {
        self.rising(|value| value.floor().into())
    }

    pub(super) fn minus(&self, other: &Spread) -> Spread {
        self.plus(&other.negated())
    }

    pub(super) fn times(&self, other: &Spread) -> Spread {
        match (self.as_point(), other.as_point()) {
            (_, Some(factor)) if *factor < RBig::ZERO => self.negated().times(&other.negated()),
            (_, Some(factor)) => self.rising(|value| value * factor),
            (Some(_), None) => other.times(self),
            (None, None) => {
                let by = |end: &Option<RBig>| Some(self.times(&Spread::point(end.clone()?)));
                by(&other.low).zip(by(&other.high)).map(|(a, b)| a.hull(&b)).unwrap_or_default()
            }
        }
    }

    /// `None` if the divisor is 0.
    pub(super) fn over(&self, divisor: &Spread) -> Option<Spread> {
        let inverse = |end: &RBig| RBig::ONE / end;
        match (&divisor.low, &divisor.high) {
            _ if divisor.as_point().is_some_and(RBig::is_zero) => None,
            (Some(low), Some(high)) if *low > RBig::ZERO || *high < RBig::ZERO => {
                Some(self.times(&Spread { low: Some(inverse(high)), high: Some(inverse(low)) }))
            }
            _ => Some(Spread::default()),
        }
    }

    pub(super) fn max(&self, other: &Spread) -> Spread {
        Spread { low: self.low.clone().max(other.low.clone()), high: self.hull(other).high }
    }

    pub(super) fn min(&self, other: &Spread) -> Spread {
        self.negated().max(&other.negated()).negated()
    }

    /// Whether it is less than the other, if all their members agree.
    pub(super) fn is_less(&self, other: &Spread) -> Option<bool> {
        let Spread { low, high } = other.minus(self);
        if low.is_some_and(|low| low > RBig::ZERO) {
            Some(true)
        } else {
            high.filter(|high| *high <= RBig::ZERO).map(|_| false)
        }
    }
}
