//! Arithmetic on numbers that are known only to lie between two ends. On single numbers it is exact.

use dashu_ratio::RBig;

/// Both ends are included, and a missing end is infinite.
#[derive(Clone, Debug, Default)]
pub(super) struct Spread {
    pub(super) low: Option<RBig>,
    pub(super) high: Option<RBig>,
}

fn both(a: &Option<RBig>, b: &Option<RBig>, combine: impl Fn(&RBig, &RBig) -> RBig) -> Option<RBig> {
    Some(combine(a.as_ref()?, b.as_ref()?))
}

impl Spread {
    pub(super) fn point(value: RBig) -> Spread {
        Spread { low: Some(value.clone()), high: Some(value) }
    }

    pub(super) fn as_point(&self) -> Option<&RBig> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    /// Applies a function that never falls.
    pub(super) fn rising(&self, function: impl Fn(&RBig) -> RBig) -> Spread {
        Spread { low: self.low.as_ref().map(&function), high: self.high.as_ref().map(&function) }
    }

    pub(super) fn negated(&self) -> Spread {
        Spread { low: self.high.as_ref().map(|high| -high), high: self.low.as_ref().map(|low| -low) }
    }

    pub(super) fn floor(&self) -> Spread {
        self.rising(|value| value.floor().into())
    }

    pub(super) fn plus(&self, other: &Spread) -> Spread {
        Spread { low: both(&self.low, &other.low, |a, b| a + b), high: both(&self.high, &other.high, |a, b| a + b) }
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
        Spread {
            low: self.low.clone().max(other.low.clone()),
            high: both(&self.high, &other.high, |a, b| a.max(b).clone()),
        }
    }

    pub(super) fn min(&self, other: &Spread) -> Spread {
        self.negated().max(&other.negated()).negated()
    }

    pub(super) fn hull(&self, other: &Spread) -> Spread {
        Spread { low: self.min(other).low, high: self.max(other).high }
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
