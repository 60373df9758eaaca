//! Splits a question into cases, only on the comparisons that it depends on.

use super::context::{Context, Simplifier};
use super::store::{Claim, Form, Logic, Shape};
use super::term::Term;
use crate::base::interval::Interval;

/// The cases that one question may take.
const MOST_CASES: usize = 3000;
const MOST_RANGE_CASES: usize = 64;
const DEEPEST_CASE: usize = 80;

impl Logic {
    /// Whether the claims are proved never to hold together. Cases are split on the first claims first.
    pub(crate) fn refutes(&mut self, claims: impl IntoIterator<Item = Claim>) -> bool {
        let claim = self.all(claims);
        self.refutes_case(Context::default(), claim, 0, &mut { MOST_CASES }) && !self.is_spent()
    }

    /// A range for the term wherever the claim holds, or `None` if it never does.
    pub(crate) fn extent(&mut self, context: &Context, term: &Term, given: Claim) -> Option<Interval> {
        if self.is_spent() {
            return Some(Interval::ALL);
        }
        self.spend(context.known.len() / 8);
        let mut hull = None;
        self.extend(context.clone(), term, given, &mut hull, &mut { MOST_RANGE_CASES });
        if self.is_spent() { Some(Interval::ALL) } else { hull }
    }

    fn refutes_case(&mut self, mut context: Context, claim: Claim, depth: usize, cases_left: &mut usize) -> bool {
        let claim = self.absorb(&mut context, claim);
        if claim == Claim::FALSE || self.project(&context, &Term::default()).is_none() {
            return true;
        }
        let may_split = *cases_left > 0 && depth < DEEPEST_CASE && !self.is_spent();
        let Some(test) = self.first_test(claim).filter(|_| may_split) else { return false };
        *cases_left -= 1;
        [test, !test].into_iter().all(|side| {
            let case = self.all([side, claim]);
            self.refutes_case(context.clone(), case, depth + 1, cases_left)
        })
    }

    fn extend(
        &mut self,
        mut context: Context,
        term: &Term,
        given: Claim,
        hull: &mut Option<Interval>,
        left: &mut usize,
    ) {
        let given = self.absorb(&mut context, given);
        if given == Claim::FALSE || self.is_spent() {
            return;
        }
        let term = Simplifier::new(self, &context).term(term);
        let Some(range) = self.project(&context, &term) else { return };
        let wider = hull.as_ref().map_or_else(|| range.clone(), |hull| hull.hull(&range));
        if hull.as_ref() == Some(&wider) {
            return;
        }
        // What is given may bound the term only once its own cases are split.
        let test = self.first_test_in(&term).or_else(|| self.first_test(given).filter(|_| range.as_point().is_none()));
        match test.filter(|_| *left > 0) {
            None => *hull = Some(wider),
            Some(test) => {
                *left -= 1;
                for side in [test, !test] {
                    let case = self.all([side, given]);
                    self.extend(context.clone(), &term, case, hull, left);
                }
            }
        }
    }

    /// Moves the comparisons that the claim demands into the context, and returns what is left of it.
    fn absorb(&mut self, context: &mut Context, mut claim: Claim) -> Claim {
        loop {
            claim = Simplifier::new(self, context).claim(claim);
            let demanded = match &*self.form(claim).content {
                Form::All(members) if !claim.is_negated() => &members[..],
                _ => std::slice::from_ref(&claim),
            };
            let mut has_grown = false;
            for &member in demanded.iter().filter(|&&member| !self.form(member).has_gate) {
                let Form::NotNegative(term) = &*self.form(member).content else { continue };
                let range = match member.is_negated() {
                    true => Interval { low: None, high: Some(-&term.constant - 1) },
                    false => Interval { low: Some(-&term.constant), high: None },
                };
                if !context.narrow(&term.parts, &range) {
                    return Claim::FALSE;
                }
                has_grown = true;
            }
            if !has_grown || self.is_spent() {
                return claim;
            }
        }
    }

    /// The first comparison without gates that the claim depends on.
    fn first_test(&self, claim: Claim) -> Option<Claim> {
        match &*self.form(claim).content {
            Form::NotNegative(term) => self.first_test_in(term).or(Some(claim)),
            Form::All(members) => self.first_test(*members.first()?),
        }
    }

    fn first_test_in(&self, term: &Term) -> Option<Claim> {
        let &(atom, _) = term.parts.iter().find(|part| self.atoms[part.0 as usize].has_gate)?;
        match &*self.shape(atom) {
            Shape::Unknown(_) => None,
            Shape::Gate(claim, _) => self.first_test(*claim),
            Shape::Quotient(term, _) => self.first_test_in(term),
            Shape::Ratio(a, b) => self.first_test_in(a).or_else(|| self.first_test_in(b)),
            Shape::Product(a, b) => self.first_test_in(&(&Term::atom(*a) + &Term::atom(*b))),
        }
    }
}
