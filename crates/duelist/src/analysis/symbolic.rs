//! The rules as formulas over any state in the ranges, and when one play is at least as good as another.

use std::rc::Rc;

use super::execute::{Scoring, Transition, play, scoring};
use super::logic::{Claim, Logic, Term};
use crate::base::budget::Budget;
use crate::base::interval::Interval;
use crate::model::Rules;
use crate::model::turn::TurnGraph;

pub(super) struct Symbolic<'r> {
    pub(super) rules: &'r Rules,
    pub(super) graph: TurnGraph<'r>,
    pub(super) logic: Logic,
    /// An unknown for each variable, or its value if it has only one.
    pub(super) state: Vec<Term>,
    /// Each action from `state`. In a fight with no `win` line, one more step ends it where nothing is usable.
    pub(super) steps: Rc<[Transition]>,
    /// No step makes the score better, so a win now is as good as any later.
    pub(super) score_never_improves: bool,
    /// No step makes the score worse and every play can be finished, so going on is as good as ending now.
    pub(super) going_on_is_safe: bool,
}

impl<'r> Symbolic<'r> {
    /// `None` if the rules are too large for this much work.
    pub(super) fn new(rules: &'r Rules, ranges: &[Interval], work: usize, budget: &Budget) -> Option<Symbolic<'r>> {
        let mut logic = Logic::new(work, budget);
        let state: Vec<_> = ranges.iter().map(|range| logic.unknown(range.clone())).collect();
        let mut model = Symbolic {
            rules,
            graph: TurnGraph::new(rules),
            logic,
            state: state.clone(),
            steps: Rc::default(),
            score_never_improves: false,
            going_on_is_safe: false,
        };
        model.steps = model.steps_from(&state)?.into();
        model.score_never_improves = model.score_moves_only(false);
        model.going_on_is_safe = model.can_always_finish() && model.score_moves_only(true);
        (!model.logic.is_spent()).then_some(model)
    }

    pub(super) fn play(&mut self, state: &[Term], action: usize) -> Transition {
        play(&mut self.logic, &self.graph, state, action)
    }

    pub(super) fn scoring(&mut self, state: &[Term]) -> Scoring {
        scoring(&mut self.logic, &self.graph, state).0
    }

    pub(super) fn steps_from(&mut self, state: &[Term]) -> Option<Vec<Transition>> {
        let steps =
            (0..self.rules.actions.len()).map(|action| (!self.logic.is_spent()).then(|| self.play(state, action)));
        let mut steps: Vec<_> = steps.collect::<Option<_>>()?;
        if self.rules.wins.is_empty() {
            let (end, is_sound) = scoring(&mut self.logic, &self.graph, state);
            let qualifies = self.logic.all(steps.iter().map(|step| !step.usable).chain([is_sound]));
            steps.push(Transition { usable: qualifies, continues: Claim::FALSE, next: state.to_vec(), qualifies, end });
        }
        (!self.logic.is_spent()).then_some(steps)
    }

    /// The step, and then an action if the fight goes on.
    pub(super) fn then(&mut self, first: &Transition, action: usize) -> Transition {
        let second = self.play(&first.next, action);
        let logic = &mut self.logic;
        let qualifies_later = logic.all([second.qualifies, first.continues]);
        Transition {
            usable: first.usable,
            continues: logic.all([first.continues, second.continues]),
            qualifies: logic.any([first.qualifies, qualifies_later]),
            end: Scoring::choose(logic, first.qualifies, &first.end, &second.end),
            next: second.next,
        }
    }

    /// Whether, where `given` holds, `better` goes on if `worse` does, and scores at least `margin` less where either
    /// ends. How the two next states compare is left to the caller.
    pub(super) fn keeps_up(&mut self, better: &Transition, worse: &Transition, given: Claim, margin: i128) -> bool {
        let mut matches_end = self.ends_better(better, &worse.end, margin);
        if self.going_on_is_safe {
            let standing = self.scoring(&better.next);
            let is_later = !self.logic.at_least(&worse.end.turns, &standing.turns);
            let is_ahead = self.scores_less(&standing, &worse.end, margin);
            let outlasts = self.logic.all([better.continues, is_later, is_ahead]);
            matches_end = self.logic.any([matches_end, outlasts]);
        }
        let mut ends_early = Claim::FALSE;
        if self.score_never_improves {
            let standing = self.scoring(&worse.next);
            ends_early = self.ends_better(better, &standing, margin);
        }
        self.logic.refutes([!matches_end, worse.qualifies, given])
            && self.logic.refutes([!better.continues, !ends_early, worse.continues, given])
    }

    fn ends_better(&mut self, step: &Transition, than: &Scoring, margin: i128) -> Claim {
        let is_ahead = self.scores_less(&step.end, than, margin);
        self.logic.all([step.qualifies, is_ahead])
    }

    fn scores_less(&mut self, a: &Scoring, b: &Scoring, margin: i128) -> Claim {
        let is_less = self.logic.not_negative((&b.score - &a.score).shifted(-margin));
        let is_comparable = self.logic.equal(&a.denominator, &b.denominator);
        self.logic.all([is_less, is_comparable])
    }

    fn score_moves_only(&mut self, is_downward: bool) -> bool {
        let (now, is_sound) = scoring(&mut self.logic, &self.graph, &self.state);
        self.logic.refutes([!is_sound])
            && self.steps.clone().iter().all(|step| {
                let next = self.scoring(&step.next);
                [(&next, step.continues), (&step.end, step.qualifies)].into_iter().all(|(later, happens)| {
                    let (less, more) = if is_downward { (later, &now) } else { (&now, later) };
                    let holds = self.scores_less(less, more, 0);
                    self.logic.refutes([!holds, happens])
                })
            })
    }

    /// Whether turns can always be made to pass, until the fight ends or lasts for ever in a goal that rewards it.
    fn can_always_finish(&mut self) -> bool {
        let rules = self.rules;
        let is_finite = rules.wins.is_empty() && rules.goal.turn_limit.is_some();
        let passing =
            self.steps.iter().enumerate().filter(|(at, _)| rules.actions.get(*at).is_none_or(|it| !it.is_free));
        let fails: Vec<_> = passing.flat_map(|(_, step)| [!step.continues, !step.qualifies]).collect();
        // With draws, an action would have to be safe for all of them at once.
        !rules.has_chance && (is_finite || rules.rewards_endless_play()) && self.logic.refutes(fails)
    }
}
