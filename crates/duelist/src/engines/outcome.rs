//! What an engine returns.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::policy::Policy;
use super::reasons::{Argument, Cause, Method, Objection};
use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::code::Fault;
use crate::plan::Plan;
use crate::plan::replay::{End, Refusal, replay};

pub(crate) type Attempt = Result<Claim, Objection>;

/// What an engine says of a fight, and how it knows.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) method: Method,
    pub(crate) outcome: Outcome,
    pub(crate) argument: Vec<Argument>,
}

/// Values are the goal's own, whichever way is better.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Solved(Play),
    /// The best chance or average. The bounds are equal if it is exact.
    Expected {
        lower: RBig,
        upper: RBig,
        policy: Option<Arc<dyn Policy>>,
    },
    /// No play qualifies, or with chance none does for sure. For `maximize chance` this is the answer 0.
    Unwinnable(Cause),
    Unbounded(Cause),
    Stopped(Stop, Partial),
    /// The rules go wrong at the end of this plan, with some draws.
    Faulty(Fault, Plan),
}

/// A plan that ends the fight and qualifies, with the value that the engine claims for it.
#[derive(Clone, Debug)]
pub(crate) struct Play {
    pub(crate) plan: Plan,
    pub(crate) value: RBig,
}

/// What is known of a fight that is not settled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Partial {
    pub(crate) best: Option<Play>,
    /// With chance: some policy does at least this well.
    pub(crate) reached: Option<RBig>,
    /// No play has a better value than this.
    pub(crate) bound: Option<RBig>,
    /// The states that a complete search expands for each turn, as far as one has gone.
    pub(crate) breadth: Option<f64>,
}

/// Why some work gave no result.
#[derive(Debug)]
pub(crate) enum NoProof {
    Stopped(Stop),
    Declined(Objection),
}

impl From<Stop> for NoProof {
    fn from(stop: Stop) -> NoProof {
        NoProof::Stopped(stop)
    }
}

impl Play {
    /// The play, if the plan comes to an end that qualifies. What follows that end is dropped.
    pub(crate) fn up_to_the_end(rules: &Rules, plan: Plan, budget: &Budget) -> Option<Play> {
        let played = replay(rules, &plan, budget, 0);
        match played.end {
            End::Illegal(_, Refusal::Over(ending)) if rules.qualifies(ending) => {
                let plan = plan.beginning(played.actions);
                Some(Play { value: replay(rules, &plan, budget, 0).value?, plan })
            }
            _ => Some(Play { value: played.value?, plan }),
        }
    }
}

impl Claim {
    /// For an outcome that rests on the bound which this step proves.
    pub(crate) fn of_bound(method: Method, outcome: Outcome, step: Argument) -> Claim {
        let meets = matches!(outcome, Outcome::Solved(_)).then_some(Argument::MeetsBound);
        Claim { method, outcome, argument: [step].into_iter().chain(meets).collect() }
    }

    pub(crate) fn stopped(method: Method, stop: Stop, partial: Partial) -> Claim {
        Claim { method, outcome: Outcome::Stopped(stop, partial), argument: Vec::new() }
    }
}

impl Outcome {
    /// Solved if the play meets the bound. `stop` is what cut the work short, if anything did.
    pub(crate) fn of_bound(best: Option<Play>, bound: Option<RBig>, stop: Option<Stop>, budget: &Budget) -> Outcome {
        match best {
            Some(play) if Some(&play.value) == bound.as_ref() => Outcome::Solved(play),
            best => Outcome::Stopped(budget.check().err().or(stop).unwrap_or(Stop::Work), Partial::new(best, bound)),
        }
    }

    /// The best play found, whether or not it is proved.
    pub(crate) fn play(&self) -> Option<&Play> {
        match self {
            Outcome::Solved(play) => Some(play),
            Outcome::Stopped(_, partial) => partial.best.as_ref(),
            _ => None,
        }
    }

    /// The value that is proved, or the middle of its bounds.
    pub(crate) fn value(&self) -> Option<RBig> {
        match self {
            Outcome::Solved(play) => Some(play.value.clone()),
            Outcome::Expected { lower, upper, .. } => Some((lower + upper) / RBig::from(2)),
            _ => None,
        }
    }
}

impl Partial {
    pub(crate) fn new(best: Option<Play>, bound: Option<RBig>) -> Partial {
        Partial { best, bound, ..Partial::default() }
    }
}
