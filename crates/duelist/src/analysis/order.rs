//! The order of actions and late healing, by exchange arguments.
//!
//! Each rewrite turns a few actions of a play into others that are playable too and end at least as well. It makes
//! the play shorter, or removes an inversion, or moves a heal later, so rewriting ends, in the form of [`Order`].

use super::execute::Transition;
use super::logic::{Claim, Context, Logic, Term};
use super::symbolic::Symbolic;
use super::{Better, Order, VariableFacts};
use crate::base::integer::Int;
use crate::base::interval::Interval;

/// The pairs of more actions take long to try, and seldom all commute.
pub(super) const MOST_ACTIONS: usize = 12;

pub(super) struct Exchanges<'a, 'r> {
    pub(super) model: &'a mut Symbolic<'r>,
    pub(super) ranges: &'a [Interval],
    pub(super) variable_facts: &'a [VariableFacts],
}

/// What a heal has to do with a variable.
struct Role {
    is_changed: bool,
    /// It changes by a constant, so two plays keep their distance in it.
    is_shifted: bool,
    is_compared: bool,
}

impl Exchanges<'_, '_> {
    pub(super) fn order(&mut self) -> Option<Order> {
        let rules = self.model.rules;
        let is_survival = rules.wins.is_empty();
        let suits_goal = match is_survival {
            true => rules.wants_most_turns(),
            false => self.model.score_never_improves,
        };
        if !suits_goal {
            return None;
        }
        let (needed, needless) = self.needed_actions(is_survival);
        // A heal saves a phase, and so a count to search.
        needed.iter().copied().map(Some).chain([None]).find_map(|heal| {
            let others: Vec<_> = needed.iter().copied().filter(|&action| Some(action) != heal).collect();
            if others.is_empty()
                || is_survival && !self.suits_survival(&others, heal)
                || heal.is_some_and(|heal| !others.iter().all(|&action| self.can_wait(heal, action)))
            {
                return None;
            }
            let phases = self.sorted(others, heal)?;
            let last = *phases.last()?;
            let ends_well = heal.is_none_or(|heal| self.is_never_the_last_word(heal, last));
            ends_well.then(|| Order { phases, heal, needless: needless.clone() })
        })
    }

    /// The actions that stay, and each of the others with the action that can replace it, if it needs one.
    fn needed_actions(&mut self, is_survival: bool) -> (Vec<usize>, Vec<(usize, Option<usize>)>) {
        let mut needed: Vec<_> = (0..self.model.rules.actions.len()).collect();
        let mut needless = Vec::new();
        for action in needed.clone().into_iter().rev() {
            let (step, nothing) = (self.step(action), self.nothing());
            let replacement = if !is_survival && self.covers(&nothing, &step, Claim::TRUE) {
                Some(None)
            } else {
                let mut others = needed.iter().copied().filter(|&other| other != action);
                others.find(|&other| self.covers(&self.step(other), &step, Claim::TRUE)).map(Some)
            };
            if let Some(replacement) = replacement.filter(|_| needed.len() > 1) {
                needed.retain(|&other| other != action);
                needless.push((action, replacement));
            }
        }
        (needed, needless)
    }

    /// One action is always there to play, and healing cannot go on for ever.
    fn suits_survival(&mut self, others: &[usize], heal: Option<usize>) -> bool {
        let &[action] = others else { return false };
        let step = self.step(action);
        !self.model.rules.actions[action].is_free
            && self.model.logic.refutes([!step.continues, !step.qualifies])
            && heal.is_none_or(|heal| self.runs_out(heal))
    }

    fn runs_out(&mut self, action: usize) -> bool {
        let step = self.step(action);
        self.ranges.iter().enumerate().any(|(slot, range)| {
            let change = &step.next[slot] - &self.model.state[slot];
            self.model.logic.extent(&Context::default(), &change, step.continues).is_none_or(|change| {
                range.low.is_some() && change.is_at_most(-1) || range.high.is_some() && change.is_at_least(1)
            })
        })
    }

    /// Whether a heal before the action is needed only where the action would be fatal or unusable without it.
    fn can_wait(&mut self, heal: usize, action: usize) -> bool {
        let (healed, direct) = (self.step(heal), self.step(action));
        let (early, late) = (self.ending_with(&healed, action), self.model.then(&direct, heal));
        let (works, works_healed) = (self.works(&direct), self.works(&early));
        // A heal that spoils the action could start a run of heals that the swap does not reach. It must be useless.
        let spoils = self.model.logic.all([works, !works_healed]);
        let (nothing, healed) = (self.nothing(), Transition { qualifies: Claim::FALSE, ..healed });
        // Where every ending counts, a heal is played even if the action is then fatal all the same.
        let dies_at_once = Transition { continues: Claim::FALSE, ..direct.clone() };
        (!self.model.rules.wins.is_empty() || self.model.keeps_up(&early, &dies_at_once, healed.continues, 0))
            && self.covers(&late, &early, works)
            && self.covers(&nothing, &healed, spoils)
    }

    fn works(&mut self, step: &Transition) -> Claim {
        let wins = if self.model.rules.wins.is_empty() { Claim::FALSE } else { step.qualifies };
        self.model.logic.any([step.continues, wins])
    }

    /// Whether a play that ends on a heal can end on the last phase's action instead.
    fn is_never_the_last_word(&mut self, heal: usize, last: usize) -> bool {
        let ending = Transition { continues: Claim::FALSE, ..self.step(heal) };
        self.covers(&self.step(last), &ending, Claim::TRUE)
    }

    fn sorted(&mut self, mut left: Vec<usize>, heal: Option<usize>) -> Option<Vec<usize>> {
        let mut proved = rustc_hash::FxHashMap::default();
        let mut phases = Vec::new();
        while !left.is_empty() {
            let mut precedes = |a, b| a == b || *proved.entry((a, b)).or_insert_with(|| self.may_precede(a, b, heal));
            let first = left.iter().position(|&action| left.iter().all(|&other| precedes(action, other)))?;
            phases.push(left.remove(first));
        }
        Some(phases)
    }

    /// Whether `second`, some heals and `first` can always be played the other way round.
    fn may_precede(&mut self, first: usize, second: usize, heal: Option<usize>) -> bool {
        if !self.swaps(first, second, None) {
            return false;
        }
        let Some(heal) = heal else { return true };
        let once = self.step(heal);
        let twice = self.ending_with(&once, heal);
        self.swaps_across_any_heals(first, second, heal)
            || self.covers(&once, &twice, Claim::TRUE) && self.swaps(first, second, Some(heal))
    }

    fn swaps(&mut self, first: usize, second: usize, between: Option<usize>) -> bool {
        let (mut better, mut worse) = (self.step(first), self.step(second));
        if let Some(between) = between {
            (better, worse) = (self.model.then(&better, between), self.model.then(&worse, between));
        }
        let (better, worse) = (self.model.then(&better, second), self.ending_with(&worse, first));
        self.covers(&better, &worse, Claim::TRUE)
    }

    /// If `first` leaves what the heals depend on at least as good as `second` does, it stays so through any number
    /// of them. What they write is then unknown, but no worse, and the swap must hold for every such value.
    fn swaps_across_any_heals(&mut self, first: usize, second: usize, heal: usize) -> bool {
        let Some(roles) = self.roles_in(heal) else { return false };
        let (mut better, mut worse) = (self.step(first), self.step(second));
        let (mut at_first_heal, before_heals) =
            (better.clone(), Transition { qualifies: Claim::FALSE, ..worse.clone() });
        let mut in_range = vec![better.continues];
        for (slot, role) in roles.iter().enumerate() {
            if !role.is_compared {
                at_first_heal.next[slot] = worse.next[slot].clone();
            }
            if role.is_changed {
                let lead = if role.is_shifted { &better.next[slot] - &worse.next[slot] } else { Term::default() };
                let (logic, range) = (&mut self.model.logic, &self.ranges[slot]);
                worse.next[slot] = logic.unknown(range.clone());
                better.next[slot] = &worse.next[slot] + &lead;
                in_range.extend(range.low.clone().map(|low| logic.at_least(&better.next[slot], &low.into())));
                in_range.extend(range.high.clone().map(|high| logic.at_least(&high.into(), &better.next[slot])));
            }
        }
        better.qualifies = Claim::FALSE;
        let (better, worse) = (self.model.then(&better, second), self.ending_with(&worse, first));
        let (is_playable, in_range) = (self.works(&worse), self.model.logic.all(in_range));
        self.covers(&at_first_heal, &before_heals, is_playable) && self.covers(&better, &worse, in_range)
    }

    /// Roles such that a heal keeps one state ahead of another in the compared variables, whatever the rest are.
    fn roles_in(&mut self, heal: usize) -> Option<Vec<Role>> {
        let (healed, state) = (self.step(heal), self.model.state.clone());
        let changes: Vec<_> = healed.next.iter().zip(&state).map(|(next, now)| next - now).collect();
        let written = || changes.iter().filter(|change| change.as_constant().is_none());
        [&[][..], &[healed.continues]].into_iter().find_map(|tests| {
            let read = self.model.logic.atoms_in(written(), tests);
            let role = |(change, now): (&Term, &Term)| {
                let is_shifted = change.as_constant().is_some();
                let is_read = now.parts.iter().any(|part| read.contains(&part.0));
                Role { is_changed: !change.is_zero(), is_shifted, is_compared: is_read || !is_shifted }
            };
            let roles: Vec<_> = changes.iter().zip(&state).map(role).collect();
            self.stays_ahead(heal, &roles).then_some(roles)
        })
    }

    fn stays_ahead(&mut self, heal: usize, roles: &[Role]) -> bool {
        let (rules, mut other, mut leads) = (self.model.rules, self.model.state.clone(), Vec::new());
        for (slot, (role, found)) in roles.iter().zip(self.variable_facts).enumerate() {
            if !role.is_compared || found.better != Better::Unknown && found.stride == 1 {
                other[slot] = self.model.logic.unknown(self.ranges[slot].clone());
            } else if found.better != Better::Unknown {
                return false;
            }
            if role.is_compared {
                leads.push(is_ahead(&mut self.model.logic, found, &other[slot] - &self.model.state[slot]));
            }
        }
        let (behind, ahead) = (self.step(heal), self.model.play(&other, heal));
        let logic = &mut self.model.logic;
        let given = logic.all(leads.into_iter().chain([behind.continues]));
        // A play that wins during its heals has taken fewer turns, but may have paid more of anything else.
        let is_race = rules.wants_fewest_turns() && rules.actions.iter().all(|it| !it.is_free);
        let wins_early = logic.all([ahead.qualifies, is_race.into()]);
        logic.refutes([!ahead.continues, !wins_early, given])
            && (0..roles.len()).filter(|&slot| roles[slot].is_compared).all(|slot| {
                let holds = is_ahead(logic, &self.variable_facts[slot], &ahead.next[slot] - &behind.next[slot]);
                logic.refutes([!holds, given, ahead.continues])
            })
    }

    /// The step and then the action, for plays that do get as far as that action.
    fn ending_with(&mut self, step: &Transition, action: usize) -> Transition {
        self.model.then(&Transition { qualifies: Claim::FALSE, ..step.clone() }, action)
    }

    fn step(&self, action: usize) -> Transition {
        self.model.steps[action].clone()
    }

    fn nothing(&self) -> Transition {
        let (next, end) = (self.model.state.clone(), Default::default());
        Transition { usable: Claim::TRUE, continues: Claim::TRUE, next, qualifies: Claim::FALSE, end }
    }

    /// Whether `better` can stand for `worse` in any play, where `given` holds.
    fn covers(&mut self, better: &Transition, worse: &Transition, given: Claim) -> bool {
        let logic = &mut self.model.logic;
        let dominates = better.next.iter().zip(&worse.next).zip(self.variable_facts).all(|((a, b), found)| {
            let holds = is_ahead(logic, found, a - b);
            logic.refutes([!holds, given, better.continues, worse.continues])
        });
        dominates && self.model.keeps_up(better, worse, given, 0)
    }
}

/// That a value which differs from another by `lead` is at least as good.
fn is_ahead(logic: &mut Logic, found: &VariableFacts, lead: Term) -> Claim {
    let is_comparable = lead.content().gcd(&lead.constant).div_mod(&Int::from(found.stride)).1.is_zero();
    match found.better {
        Better::More if is_comparable => logic.not_negative(lead),
        Better::Less if is_comparable => logic.not_negative(lead.negated()),
        Better::Either if is_comparable => Claim::TRUE,
        _ => logic.equal(&lead, &Term::default()),
    }
}
