//! The goal turned so that less is better, and its bounds.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::analysis::Bounds;
use crate::base::integer::Int;
use crate::model::Objective;
use crate::model::Rules;
use crate::model::code::{Expr, TURNS};
use crate::model::machine::Cell;
use crate::model::quantity::LARGEST;

/// The goal's value, negated if it is maximised. The denominator is positive.
#[derive(Clone, Debug)]
pub(super) struct Score {
    numerator: Int,
    denominator: Int,
}

/// Converts between values, scores and *bounds*, which are numerators of scores over the goal's constant denominator.
/// The bound `i128::MIN` says nothing, and `i128::MAX` says that no play qualifies.
pub(super) struct Scale {
    objective: Objective,
    denominator: Option<Int>,
    bounds: Option<Arc<Bounds>>,
    counts_turns: bool,
    /// The bound of a goal that is a constant.
    least: i128,
}

impl Score {
    pub(super) fn beats(&self, other: Option<&Score>) -> bool {
        other.is_none_or(|other| self.compare(other).is_lt())
    }

    pub(super) fn compare(&self, other: &Score) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl Scale {
    pub(super) fn new(rules: &Rules, bounds: Option<Arc<Bounds>>) -> Scale {
        let goal = &rules.goal;
        let constant = |expr: &Expr| if let Expr::Constant(value) = expr { Some(value.clone()) } else { None };
        let denominator = constant(&goal.denominator);
        let least = constant(&goal.numerator.value).filter(|_| denominator.is_some()).and_then(|value| {
            (goal.objective.cost(value)).to_i128().filter(|value| (-LARGEST..LARGEST).contains(value))
        });
        Scale {
            objective: goal.objective,
            bounds: bounds.filter(|_| denominator.is_some()),
            denominator,
            counts_turns: rules.wants_fewest_turns(),
            least: least.unwrap_or(i128::MIN),
        }
    }

    /// Whether scores are whole numbers of one unit, so that they cannot fall for ever and stay bounded.
    pub(super) fn is_discrete(&self) -> bool {
        self.denominator.is_some()
    }

    #[inline]
    pub(super) fn bound<C: Cell>(&self, state: &[C]) -> i128 {
        let plain = if self.counts_turns { state[TURNS].into().min(LARGEST) } else { self.least };
        self.bounds.as_ref().map_or(plain, |bounds| bounds.least_score(|slot| state[slot].into()).max(plain))
    }

    /// The least bound that cannot lead to anything better than `best`.
    pub(super) fn cutoff(&self, best: Option<&Score>) -> i128 {
        let (Some(best), Some(denominator)) = (best, &self.denominator) else { return i128::MAX };
        let cutoff = (&best.numerator * denominator).div_ceil(&best.denominator);
        cutoff.to_i128().unwrap_or(if cutoff.is_negative() { i128::MIN } else { i128::MAX }).max(i128::MIN + 1)
    }

    pub(super) fn score_of_bound(&self, bound: i128) -> Option<Score> {
        let denominator = self.denominator.clone().filter(|_| bound != i128::MIN && bound != i128::MAX)?;
        Some(Score { numerator: bound.into(), denominator })
    }

    pub(super) fn score(&self, [numerator, denominator]: [Int; 2]) -> Score {
        Score { numerator: self.objective.cost(numerator), denominator }
    }

    pub(super) fn score_of_value(&self, value: &RBig) -> Score {
        self.score([value.numerator().clone().into(), IBig::from(value.denominator().clone()).into()])
    }

    pub(super) fn value(&self, score: &Score) -> RBig {
        let value = RBig::from_parts_signed(score.numerator.to_big(), score.denominator.to_big());
        self.objective.cost(value)
    }
}
