//! Exact probabilities, which are reduced only when they outgrow a word.

use crate::base::integer::Int;

#[derive(Clone, Debug)]
pub(super) struct Probability {
    part: Int,
    whole: Int,
}

impl Probability {
    pub(super) const ONE: Probability = Probability { part: Int::ONE, whole: Int::ONE };

    pub(super) fn new(part: Int, whole: Int) -> Probability {
        if whole.to_i64().is_some() {
            return Probability { part, whole };
        }
        let common = part.gcd(&whole);
        Probability { part: part.div_floor(&common), whole: whole.div_floor(&common) }
    }

    pub(super) fn times(&self, other: &Probability) -> Probability {
        Probability::new(&self.part * &other.part, &self.whole * &other.whole)
    }

    pub(super) fn plus(&self, other: &Probability) -> Probability {
        if self.whole == other.whole {
            return Probability { part: &self.part + &other.part, whole: self.whole.clone() };
        }
        Probability::new(&self.part * &other.whole + &other.part * &self.whole, &self.whole * &other.whole)
    }

    pub(super) fn minus(&self, other: &Probability) -> Probability {
        self.plus(&Probability { part: -&other.part, whole: other.whole.clone() })
    }

    pub(super) fn is_zero(&self) -> bool {
        self.part.is_zero()
    }

    /// After three roundings. `None` if its denominator has more than this many bits, which must be under 1,000.
    pub(super) fn rounded(&self, most_bits: usize) -> Option<f64> {
        (self.whole.bits() <= most_bits).then(|| self.part.to_f64() / self.whole.to_f64())
    }
}
