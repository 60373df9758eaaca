//! The best plan and the best bound so far, and where each comes from. Both only get better.

use dashu_ratio::RBig;

use crate::engines::outcome::{Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Method};
use crate::model::Objective;

pub(super) struct Known {
    objective: Objective,
    best: Option<(Play, Method)>,
    /// With chance: some policy does at least this well.
    reached: Option<RBig>,
    bound: Option<(RBig, Method)>,
    /// For a bound from derived fights.
    argument: Vec<Argument>,
    breadth: Option<f64>,
}

impl Known {
    /// `strategy` is the play of a strategy that is being compared.
    pub(super) fn new(objective: Objective, strategy: Option<Play>) -> Known {
        Known {
            objective,
            best: strategy.map(|play| (play, Method::Strategy)),
            reached: None,
            bound: None,
            argument: Vec::new(),
            breadth: None,
        }
    }

    pub(super) fn absorb(
        &mut self,
        Partial { best, reached, bound, breadth }: Partial,
        method: Method,
        argument: &[Argument],
    ) {
        let is_better = |value, other| self.objective.is_better(value, other);
        let is_best = best.as_ref().is_some_and(|new| self.value().is_none_or(|old| is_better(&new.value, old)));
        let is_tighter = bound.as_ref().is_some_and(|new| self.bound().is_none_or(|old| is_better(old, new)));
        if reached.as_ref().is_some_and(|new| self.reached.as_ref().is_none_or(|old| is_better(new, old))) {
            self.reached = reached;
        }
        if is_best {
            self.best = best.map(|play| (play, method));
        }
        if is_tighter {
            self.bound = bound.map(|bound| (bound, method));
            self.argument = if method == Method::Derived { argument.to_vec() } else { Vec::new() };
        }
        self.breadth = self.breadth.or(breadth);
    }

    pub(super) fn value(&self) -> Option<&RBig> {
        self.best.as_ref().map(|best| &best.0.value)
    }

    pub(super) fn bound(&self) -> Option<&RBig> {
        self.bound.as_ref().map(|bound| &bound.0)
    }

    pub(super) fn breadth(&self) -> Option<f64> {
        self.breadth
    }

    /// How many actions the best plan has.
    pub(super) fn length(&self) -> Option<u128> {
        self.best.as_ref().map(|best| best.0.plan.length())
    }

    pub(super) fn partial(&self) -> Partial {
        let best = self.best.as_ref().map(|best| best.0.clone());
        Partial { reached: self.reached.clone(), ..Partial::new(best, self.bound().cloned()) }
    }

    /// The claim, if the best plan meets the bound.
    pub(super) fn proof(&self) -> Option<Claim> {
        let ((play, _), (bound, method)) = self.best.as_ref().zip(self.bound.as_ref())?;
        let argument = || self.sources().into_iter().chain([Argument::MeetsBound]).collect();
        (play.value == *bound).then(|| Claim {
            method: *method,
            outcome: Outcome::Solved(play.clone()),
            argument: argument(),
        })
    }

    pub(super) fn sources(&self) -> Vec<Argument> {
        let plan = Argument::PlanFrom(self.best.as_ref().map(|best| best.1));
        [plan].into_iter().chain(self.argument.iter().cloned()).chain([Argument::Bound(self.bound.clone())]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Plan;

    #[test]
    fn the_plan_and_the_bound_only_tighten() {
        for (objective, sign) in [(Objective::Minimize, 1), (Objective::Maximize, -1)] {
            let mut known = Known::new(objective, None);
            for (value, bound, wanted) in [(9, 2, [9, 2]), (12, 5, [9, 5]), (7, 3, [7, 5]), (8, 7, [7, 7])] {
                assert!(known.proof().is_none());
                let play = Play { plan: Plan::default(), value: (sign * value).into() };
                known.absorb(Partial::new(Some(play), Some((sign * bound).into())), Method::Search, &[]);
                assert_eq!([known.value().cloned(), known.bound().cloned()], wanted.map(|it| Some((sign * it).into())));
            }
            assert!(known.proof().is_some());
        }
    }
}
