//! An answer's status and numbers, and how answers compare.

use std::fmt;

use dashu_ratio::RBig;

use crate::base::number::Number;
use crate::model::Goal;
use crate::portfolio::estimate::Estimate;
use crate::report::answer::{Answer, Status};

/// The status and the numbers of an [`Answer`]. It prints as the value, or else as what is known of it.
#[derive(Clone, Debug, PartialEq)]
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
    /// When stopped, what the best play that was found reaches on fresh dice, if that was asked for.
    pub estimate: Option<Estimate>,
    /// With ranked goals, as in [`Answer::values`]. A sweep leaves them out, unless the fight has reports.
    pub values: Vec<Number>,
    /// If the outlook was found: the [`FIGURES`], and then the mean of each report.
    pub(super) figures: Vec<(String, Option<f64>)>,
    /// Whether the means of the reports are estimated from sampled fights.
    pub is_sampled: bool,
    pub(super) exact_values: Vec<Number>,
}

/// No figure is NaN.
impl Eq for Worth {}

/// The figures that every outlook has.
pub(super) const FIGURES: [&str; 3] = ["win_chance", "draw_chance", "mean_turns"];

impl Worth {
    /// Of a fight that there was no time to begin.
    pub(super) const UNKNOWN: Worth = Worth {
        status: Status::Stopped,
        value: None,
        lower: None,
        upper: None,
        is_decimal: false,
        estimate: None,
        values: Vec::new(),
        figures: Vec::new(),
        is_sampled: false,
        exact_values: Vec::new(),
    };

    /// One of its numbers as text, as in [`Answer::format`].
    pub fn format(&self, number: &Number) -> String {
        number.written(self.is_decimal)
    }

    /// The name and the mean of each report that has one.
    pub fn reports(&self) -> impl Iterator<Item = (&str, f64)> {
        self.figures.iter().skip(FIGURES.len()).filter_map(|(name, mean)| Some((name.as_str(), (*mean)?)))
    }

    /// With no value, the fight cannot be won.
    pub(super) fn exactly(value: Option<Number>) -> Worth {
        let status = if value.is_some() { Status::Solved } else { Status::Unwinnable };
        Worth { status, value, ..Worth::UNKNOWN }
    }

    /// Whether nothing is known to tell them apart.
    pub(super) fn is_like(&self, other: &Worth) -> bool {
        let ([low, high], [other_low, other_high]) = (self.bounds(), other.bounds());
        self.status == other.status && (self.status != Status::Solved || low <= other_high && other_low <= high)
    }

    /// Whether the later goals and the reports are alike too.
    pub(super) fn is_like_in_all(&self, other: &Worth) -> bool {
        let is_near = |(a, b): ((_, f64), (_, f64))| (a.1 - b.1).abs() <= 1e-9 * a.1.abs();
        self.is_like(other)
            && self.values.iter().skip(1).eq(other.values.iter().skip(1))
            && (self.is_sampled || other.is_sampled || self.reports().zip(other.reports()).all(is_near))
    }

    fn bounds(&self) -> [Option<&Number>; 2] {
        let value = self.value.as_ref().filter(|_| self.status == Status::Solved);
        [self.lower.as_ref().or(value), self.upper.as_ref().or(value)]
    }
}

impl From<&Answer> for Worth {
    fn from(answer: &Answer) -> Worth {
        let [value, lower, upper] = [&answer.value, &answer.lower, &answer.upper].map(Clone::clone);
        let mut figures = Vec::new();
        if let Some(outlook) = &answer.outlook {
            let own =
                FIGURES.map(String::from).into_iter().zip([Some(outlook.win), Some(outlook.draw), outlook.mean_turns]);
            let all = own.chain(outlook.reports.iter().map(|report| (report.name.clone(), report.mean)));
            figures.extend(all.map(|(name, figure)| (name, figure.filter(|it| !it.is_nan()))));
        }
        let Answer { status, is_decimal, estimate, .. } = *answer;
        let (values, exact_values) = (answer.values.clone(), answer.exact_values.clone());
        let is_sampled = answer.outlook.as_ref().is_some_and(|it| it.samples.is_some());
        Worth { status, value, lower, upper, is_decimal, estimate, values, figures, is_sampled, exact_values }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, lower, upper] =
            [&self.value, &self.lower, &self.upper].map(|it| it.as_ref().map(|it| self.format(it)));
        match (self.status, value, lower, upper) {
            (Status::Solved, Some(value), ..) => out.pad(&value),
            _ if self.estimate.is_some() => self.estimate.map_or(Ok(()), |it| out.pad(&it.to_string())),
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

    /// As the enemy sees it.
    pub(super) fn opposed(self) -> Standing {
        let opposite = |rank| match rank {
            Rank::Unwinnable => Rank::Unbounded,
            Rank::Score(score) => Rank::Score(-score),
            Rank::Unbounded => Rank::Unwinnable,
        };
        Standing { worst: opposite(self.best), best: opposite(self.worst) }
    }

    /// What both say.
    pub(super) fn meet(self, other: Standing) -> Standing {
        Standing { worst: self.worst.max(other.worst), best: self.best.min(other.best) }
    }
}
