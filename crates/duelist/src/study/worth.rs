//! An answer's status and numbers, and how answers compare.

use std::fmt;

use dashu_ratio::RBig;

use crate::base::number::Number;
use crate::model::Goal;
use crate::report::answer::{Answer, Status};

/// The status and the numbers of an [`Answer`]. It prints as the value, or else as what is known of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worth {
    /// What was proved.
    pub status: Status,
    /// The best value of the goal. When stopped, the best that was found, if any.
    pub value: Option<Number>,
    /// When stopped, or when the value is rounded: the best value, if there is one, is at least this.
    pub lower: Option<Number>,
    /// When stopped, or when the value is rounded: the best value, if there is one, is at most this.
    pub upper: Option<Number>,
    /// Whether the numbers are rounded decimals.
    pub is_decimal: bool,
}

impl Worth {
    /// Of a fight that there was no time to begin.
    pub(super) const UNKNOWN: Worth =
        Worth { status: Status::Stopped, value: None, lower: None, upper: None, is_decimal: false };

    /// One of its numbers as text, as in [`Answer::format`].
    pub fn format(&self, number: &Number) -> String {
        number.written(self.is_decimal)
    }

    /// With no value, the fight cannot be won.
    pub(super) fn exactly(value: Option<Number>) -> Worth {
        let status = if value.is_some() { Status::Solved } else { Status::Unwinnable };
        Worth { status, value, lower: None, upper: None, is_decimal: false }
    }

    /// Whether nothing is known to tell them apart.
    pub(super) fn is_like(&self, other: &Worth) -> bool {
        let ([low, high], [other_low, other_high]) = (self.bounds(), other.bounds());
        self.status == other.status && (self.status != Status::Solved || low <= other_high && other_low <= high)
    }

    fn bounds(&self) -> [Option<&Number>; 2] {
        let value = self.value.as_ref().filter(|_| self.status == Status::Solved);
        [self.lower.as_ref().or(value), self.upper.as_ref().or(value)]
    }
}

impl From<&Answer> for Worth {
    fn from(answer: &Answer) -> Worth {
        let [value, lower, upper] = [&answer.value, &answer.lower, &answer.upper].map(Clone::clone);
        Worth { status: answer.status, value, lower, upper, is_decimal: answer.is_decimal }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, lower, upper] =
            [&self.value, &self.lower, &self.upper].map(|it| it.as_ref().map(|it| self.format(it)));
        match (self.status, value, lower, upper) {
            (Status::Solved, Some(value), ..) => out.pad(&value),
            (_, _, Some(lower), Some(upper)) => out.pad(&format!("stopped: {lower} to {upper}")),
            (_, _, Some(lower), None) => out.pad(&format!("stopped: at least {lower}")),
            (_, _, None, Some(upper)) => out.pad(&format!("stopped: at most {upper}")),
            (status, ..) => out.pad(status.name()),
        }
    }
}

/// How good an answer is; greater is better. A score is the value, negated if less is better.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Unwinnable,
    Score(RBig),
    Unbounded,
}

/// The true answer's rank lies between these.
#[derive(Clone, Debug)]
pub(super) struct Standing {
    pub(super) worst: Rank,
    pub(super) best: Rank,
}

impl Standing {
    pub(super) fn unknown(goal: &Goal) -> Standing {
        match goal.is_chance {
            true => Standing { worst: Rank::Score(RBig::ZERO), best: Rank::Score(RBig::ONE) },
            false => Standing { worst: Rank::Unwinnable, best: Rank::Unbounded },
        }
    }

    pub(super) fn of(worth: &Worth, goal: &Goal) -> Standing {
        let rank = |value: &Number| Rank::Score(goal.objective.reward(value.0.clone()));
        let [lower, upper] = worth.bounds().map(|bound| bound.map(rank));
        let [worst, best] = goal.objective.worst_first([lower, upper]);
        let unknown = Standing::unknown(goal);
        match worth.status {
            Status::Unwinnable => Standing { worst: Rank::Unwinnable, best: Rank::Unwinnable },
            Status::Unbounded => Standing { worst: Rank::Unbounded, best: Rank::Unbounded },
            Status::Solved | Status::Stopped => Standing {
                // Bounds hold only if there is a value, and only a play shows that there is one.
                worst: worst.filter(|_| worth.value.is_some() || goal.is_chance).unwrap_or(unknown.worst),
                best: best.unwrap_or(unknown.best),
            },
        }
    }

    /// What both say.
    pub(super) fn meet(self, other: Standing) -> Standing {
        Standing { worst: self.worst.max(other.worst), best: self.best.min(other.best) }
    }
}
