//! Between the goal's values and what plays *earn*: rewards in units fine enough for prices to be whole numbers.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::diagram::Weights;
use super::unroll::Unrolled;
use crate::base::integer::Int;
use crate::model::Objective;

/// About what the largest reward earns, unless it is larger by itself.
const RESOLUTION: i64 = 1 << 24;
const LARGEST_REWARD: i64 = 1 << 32;

pub(super) struct Scale {
    objective: Objective,
    /// The value of a play that earns nothing.
    origin: RBig,
    /// Every play's value is a whole number of these from the origin,
    grain: RBig,
    /// and each of them earns this much.
    pub(super) unit: i64,
}

impl Scale {
    /// With what each label earns. `None` if a reward is too large.
    pub(super) fn new(unrolled: &Unrolled, objective: Objective, denominator: &Int) -> Option<(Scale, Weights)> {
        let rewards = || unrolled.steps.iter().flatten().map(|label| Int::Small(label.reward));
        let divisor = rewards().fold(Int::ZERO, |divisor, reward| divisor.gcd(&reward)).to_i64()?.max(1);
        let largest = rewards().map(|reward| reward.abs()).max()?.to_i64()? / divisor;
        let unit = (RESOLUTION / largest.max(1)).max(1);
        let value = |numerator: IBig| RBig::from_parts_signed(numerator, denominator.to_big());
        let scale =
            Scale { objective, origin: value(unrolled.head_start.to_big()), grain: value(divisor.into()), unit };
        let earned = unrolled.steps.iter().map(|labels| labels.iter().map(|it| it.reward / divisor * unit).collect());
        (largest <= LARGEST_REWARD).then(|| (scale, earned.collect()))
    }

    /// The best value of a play that earns no more than this.
    pub(super) fn value(&self, earned: i64) -> RBig {
        &self.origin + &self.grain * RBig::from(self.objective.reward(earned.div_euclid(self.unit)))
    }

    /// What a play of this value earns.
    pub(super) fn earned(&self, value: &RBig) -> Option<i64> {
        let grains = self.objective.reward((value - &self.origin) / &self.grain);
        i64::try_from(grains.floor()).ok()?.checked_mul(self.unit)
    }
}
