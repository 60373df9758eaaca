//! What one case of a proof assumes, and how terms and claims simplify under it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::store::{Claim, Form, Logic, Shape};
use super::term::{Atom, Parts, Term};
use crate::base::integer::Int;
use crate::base::interval::Interval;

/// Ranges for sums without gates. Each sum is tightened, and its first factor is positive.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub(super) known: Vec<(Parts, Interval)>,
}

impl Context {
    /// A range for each of some unknowns, which are all different.
    pub(crate) fn of_unknowns<'a>(ranges: impl Iterator<Item = (&'a Term, &'a Interval)>) -> Context {
        Context { known: ranges.map(|(unknown, range)| (unknown.parts.clone(), range.clone())).collect() }
    }

    /// False if that leaves no value.
    pub(super) fn narrow(&mut self, sum: &Parts, range: &Interval) -> bool {
        match self.known.iter_mut().find(|known| known.0 == *sum) {
            Some(known) => {
                known.1 = known.1.meet(range);
                !known.1.is_empty()
            }
            None => {
                self.known.push((sum.clone(), range.clone()));
                true
            }
        }
    }

    fn range_of(&self, sum: &[(Atom, Int)]) -> &Interval {
        self.known.iter().find(|known| known.0[..] == *sum).map_or(&Interval::ALL, |known| &known.1)
    }
}

/// Rewrites under one context, visiting each shared part once.
pub(super) struct Simplifier<'a> {
    pub(super) logic: &'a mut Logic,
    context: &'a Context,
    atoms: FxHashMap<Atom, Term>,
    claims: FxHashMap<Claim, Claim>,
    spans: FxHashMap<Atom, Interval>,
}

impl<'a> Simplifier<'a> {
    pub(super) fn new(logic: &'a mut Logic, context: &'a Context) -> Self {
        Simplifier { logic, context, atoms: Default::default(), claims: Default::default(), spans: Default::default() }
    }

    pub(super) fn span(&mut self, term: &Term) -> Interval {
        let mut sum = Interval::point(Int::ZERO);
        for (atom, factor) in &term.parts {
            sum = sum.plus(&self.atom_span(*atom).scaled(factor));
        }
        sum.meet(self.context.range_of(&term.parts)).plus(&Interval::point(term.constant.clone()))
    }

    pub(super) fn atom_span(&mut self, atom: Atom) -> Interval {
        let given = self.logic.ranges[atom as usize].meet(self.context.range_of(&Term::atom(atom).parts));
        let shape = self.logic.shape(atom);
        if let Some(span) = self.spans.get(&atom) {
            return span.clone();
        }
        let span = given.meet(&match &*shape {
            Shape::Unknown(_) => return given,
            Shape::Gate(_, term) => self.span(term).hull(&Interval::point(Int::ZERO)),
            Shape::Quotient(term, divisor) => self.span(term).divided(divisor),
            Shape::Ratio(a, b) => self.span(a).over(&self.span(b)),
            Shape::Product(a, b) => self.atom_span(*a).times(&self.atom_span(*b)),
        });
        self.spans.insert(atom, span.clone());
        span
    }

    pub(super) fn term(&mut self, term: &Term) -> Term {
        if !self.logic.has_gate(term) {
            return term.clone();
        }
        let start = Term::from(term.constant.clone());
        term.parts.iter().fold(start, |sum, (atom, factor)| sum.plus_multiple(&self.atom(*atom), factor))
    }

    fn atom(&mut self, atom: Atom) -> Term {
        self.logic.spend(1);
        if !self.logic.atoms[atom as usize].has_gate {
            return Term::atom(atom);
        } else if let Some(term) = self.atoms.get(&atom) {
            return term.clone();
        }
        let simple = match &*self.logic.shape(atom) {
            Shape::Unknown(_) => Term::atom(atom),
            Shape::Gate(claim, term) => match self.claim(*claim) {
                Claim::FALSE => Term::default(),
                claim => {
                    let term = self.term(term);
                    self.logic.choose(claim, &term, &Term::default())
                }
            },
            Shape::Quotient(term, divisor) => {
                let term = self.term(term);
                self.logic.quotient(&term, &divisor.clone().into())
            }
            Shape::Ratio(a, b) => {
                let (a, b) = (self.term(a), self.term(b));
                self.logic.quotient(&a, &b)
            }
            Shape::Product(a, b) => {
                let (a, b) = (self.atom(*a), self.atom(*b));
                self.logic.product(&a, &b)
            }
        };
        self.atoms.insert(atom, simple.clone());
        simple
    }

    pub(super) fn claim(&mut self, claim: Claim) -> Claim {
        self.logic.spend(1);
        let plain = claim.negated_if(claim.is_negated());
        if let Some(simple) = self.claims.get(&plain) {
            return simple.negated_if(claim.is_negated());
        }
        let simple = match &*self.logic.form(plain).content.clone() {
            Form::NotNegative(term) if self.logic.has_gate(term) => {
                let term = self.term(term);
                let rebuilt = self.logic.not_negative(term);
                self.settled(rebuilt)
            }
            Form::NotNegative(_) => self.settled(plain),
            Form::All(members) => {
                let mut simple = Vec::with_capacity(members.len());
                for &member in members {
                    simple.push(self.claim(member));
                    if simple.last() == Some(&Claim::FALSE) {
                        break;
                    }
                }
                if simple == *members { plain } else { self.logic.all(simple) }
            }
        };
        self.claims.insert(plain, simple);
        simple.negated_if(claim.is_negated())
    }

    /// A comparison, or its truth where ranges decide it.
    fn settled(&mut self, claim: Claim) -> Claim {
        let Form::NotNegative(term) = &*self.logic.form(claim).content.clone() else { return claim };
        self.span(term).verdict().map_or(claim, |verdict| Claim::from(verdict).negated_if(claim.is_negated()))
    }
}

impl Logic {
    /// Every atom that the terms and claims are built from.
    pub(crate) fn atoms_in<'t>(&self, terms: impl IntoIterator<Item = &'t Term>, claims: &[Claim]) -> Vec<Atom> {
        let atoms_of = |term: &Term| term.parts.iter().map(|part| part.0).collect::<Vec<_>>();
        let (mut atoms, mut claims): (Vec<_>, _) = (terms.into_iter().flat_map(atoms_of).collect(), claims.to_vec());
        let (mut seen_atoms, mut seen_claims) = (FxHashSet::default(), FxHashSet::default());
        loop {
            if let Some(claim) = claims.pop() {
                match &*self.form(claim).content {
                    _ if !seen_claims.insert(claim) => {}
                    Form::NotNegative(term) => atoms.extend(atoms_of(term)),
                    Form::All(members) => claims.extend(members),
                }
            } else if let Some(atom) = atoms.pop() {
                match &*self.shape(atom) {
                    _ if !seen_atoms.insert(atom) => {}
                    Shape::Unknown(_) => {}
                    Shape::Gate(claim, term) => {
                        claims.push(*claim);
                        atoms.extend(atoms_of(term));
                    }
                    Shape::Quotient(term, _) => atoms.extend(atoms_of(term)),
                    Shape::Ratio(a, b) => atoms.extend([a, b].into_iter().flat_map(atoms_of)),
                    Shape::Product(a, b) => atoms.extend([a, b]),
                }
            } else {
                let mut found: Vec<_> = seen_atoms.into_iter().collect();
                found.sort_unstable();
                return found;
            }
        }
    }
}
