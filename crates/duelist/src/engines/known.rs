//! The best plan and the best bound that engines have left unfinished, and where each comes from.

use dashu_ratio::RBig;

use super::conclude::{Claim, is_better};
use super::explain;
use super::outcome::{Head, Outcome, Play};
use crate::base::budget::Stop;
use crate::base::number::Number;
use crate::model::Rules;
use crate::report::answer::Engine;
use crate::report::wording;

pub(super) struct Known<'r> {
    rules: &'r Rules,
    /// With its source, as a noun phrase.
    best: Option<(Play, &'static str)>,
    bound: Option<(RBig, Prover)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prover {
    Analysis,
    Search,
    Leap,
}

impl<'r> Known<'r> {
    /// `strategy` is the play of a strategy that is being compared.
    pub(super) fn new(rules: &'r Rules, strategy: Option<Play>) -> Known<'r> {
        Known { rules, best: strategy.map(|play| (play, "the strategy")), bound: None }
    }

    pub(super) fn offer_play(&mut self, play: Play, source: &'static str) {
        if self.best.as_ref().is_none_or(|best| is_better(self.rules, &play.value, &best.0.value)) {
            self.best = Some((play, source));
        }
    }

    pub(super) fn absorb(&mut self, head: Head, prover: Prover) {
        if let Some(play) = head.best {
            self.offer_play(play, if prover == Prover::Leap { "the leap engine's work so far" } else { "the search" });
        }
        if let Some(bound) =
            head.bound.filter(|new| self.bound.as_ref().is_none_or(|it| is_better(self.rules, &it.0, new)))
        {
            self.bound = Some((bound, prover));
        }
    }

    pub(super) fn head(&self) -> Head {
        Head { best: self.best.as_ref().map(|it| it.0.clone()), bound: self.bound.as_ref().map(|it| it.0.clone()) }
    }

    /// How many actions the best plan has.
    pub(super) fn length(&self) -> Option<u128> {
        self.best.as_ref().map(|best| explain::length(&best.0.plan))
    }

    pub(super) fn meets_bound(&self, value: &RBig) -> bool {
        self.bound.as_ref().is_some_and(|bound| bound.0 == *value)
    }

    /// The claim, if the best plan meets the bound.
    pub(super) fn proof(&self) -> Option<Claim> {
        let (play, _) = self.best.as_ref().filter(|best| self.meets_bound(&best.0.value))?;
        let engine = if self.bound.as_ref()?.1 == Prover::Leap { Engine::Leap } else { Engine::Search };
        let argument = self.sources().into_iter().chain(["the plan meets that bound, so none is better".into()]);
        Some(Claim::new(Outcome::Solved(play.clone()), engine, argument.collect()))
    }

    /// The proof if there is one, and otherwise all that is known.
    pub(super) fn claim(&self, engine: Engine, stop: Stop) -> Claim {
        self.proof().unwrap_or_else(|| {
            let Head { best, bound } = self.head();
            Claim::new(Outcome::Stopped { stop, best, bound }, engine, self.sources())
        })
    }

    fn sources(&self) -> Vec<String> {
        let mut clauses = match &self.best {
            Some((play, source)) => {
                [format!("the plan comes from {source}")].into_iter().chain(explain::cycle(&play.plan)).collect()
            }
            None => vec!["no plan was found".to_owned()],
        };
        clauses.push(match &self.bound {
            _ if self.rules.goal.is_chance => "no chance is greater than 1".into(),
            None => "no bound was proved".into(),
            Some((bound, prover)) => {
                let source = match prover {
                    Prover::Analysis => explain::RELAXATION,
                    Prover::Search => "the best bound among the positions left to search",
                    Prover::Leap => "what the leap engine has left to try",
                };
                format!("{source} shows that {}", wording::limit(self.rules, &Number(bound.clone()), true))
            }
        });
        clauses
    }
}
