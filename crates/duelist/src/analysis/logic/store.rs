//! Builds terms and claims in a normal form, each once, so that what two copies of a state share cancels.

use std::ops::Not;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::term::{Atom, Term};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::base::source::Span;

/// Deeper expressions would overflow the stack of the functions that walk them.
const DEEPEST: u32 = 120;

/// Wider numbers and longer sums are past proving anything about.
const WIDEST: usize = 1024;
const LONGEST: usize = 256;

/// An atom or a claim, with its entries in the tables and their room to grow.
const BYTES_PER_NODE: usize = 320;

/// A condition on the unknowns. Its lowest bit negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Claim(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Unknown(u32),
    /// The term if the claim holds, and otherwise 0.
    Gate(Claim, Term),
    /// Rounded down, by a constant above 1.
    Quotient(Term, Int),
    /// Rounded down. Any value if the divisor is 0.
    Ratio(Term, Term),
    Product(Atom, Atom),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// The term is tightened, and its first factor is positive.
    NotNegative(Term),
    All(Vec<Claim>),
}

pub(super) struct Node<T> {
    pub(super) content: Rc<T>,
    pub(super) has_gate: bool,
    depth: u32,
}

type Entry = (Term, Arc<[Int]>);

/// Whatever is built or proved once it [`is_spent`](Self::is_spent) is meaningless, and the prover then proves nothing.
pub(crate) struct Logic {
    pub(super) atoms: Vec<Node<Shape>>,
    pub(super) ranges: Vec<Interval>,
    forms: Vec<Node<Form>>,
    atom_of: FxHashMap<Rc<Shape>, Atom>,
    claim_of: FxHashMap<Rc<Form>, Claim>,
    draws: FxHashMap<((Span, usize), Vec<Term>), Term>,
    /// By the list's address and the index. Each keeps its list alive, so that no other takes that address.
    entries: FxHashMap<(*const Int, Term), Entry>,
    work_left: usize,
    bytes_left: usize,
    is_broken: bool,
    budget: Budget,
}

impl Claim {
    pub(crate) const TRUE: Claim = Claim(0);
    pub(crate) const FALSE: Claim = Claim(1);

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn negated_if(self, negates: bool) -> Claim {
        Claim(self.0 ^ u32::from(negates))
    }
}

impl Not for Claim {
    type Output = Claim;
    fn not(self) -> Claim {
        self.negated_if(true)
    }
}

impl From<bool> for Claim {
    fn from(truth: bool) -> Claim {
        Claim::TRUE.negated_if(!truth)
    }
}

impl Logic {
    pub(crate) fn new(work: usize, budget: &Budget) -> Logic {
        let truth = Node { content: Rc::new(Form::All(Vec::new())), has_gate: false, depth: 0 };
        Logic {
            atoms: Vec::new(),
            ranges: Vec::new(),
            forms: vec![truth],
            atom_of: FxHashMap::default(),
            claim_of: FxHashMap::default(),
            draws: FxHashMap::default(),
            entries: FxHashMap::default(),
            work_left: work,
            // Several provers may be alive at once, beside a search.
            bytes_left: budget.memory_limit / 8,
            is_broken: false,
            budget: budget.clone(),
        }
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.is_broken || self.work_left == 0
    }

    pub(crate) fn spend(&mut self, work: usize) {
        let left = self.work_left.saturating_sub(work);
        let is_late = left >> 12 != self.work_left >> 12 && self.budget.check().is_err();
        self.work_left = if is_late { 0 } else { left };
    }

    /// Counts memory that the proofs may keep to their end.
    pub(crate) fn hold(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        self.is_broken |= self.bytes_left == 0;
    }

    /// Marks what is being built as beyond this prover.
    pub(crate) fn give_up(&mut self) {
        self.is_broken = true;
    }

    pub(crate) fn shape(&self, atom: Atom) -> Rc<Shape> {
        self.atoms[atom as usize].content.clone()
    }

    pub(super) fn form(&self, claim: Claim) -> &Node<Form> {
        &self.forms[claim.0 as usize >> 1]
    }

    pub(super) fn has_gate(&self, term: &Term) -> bool {
        term.parts.iter().any(|part| self.atoms[part.0 as usize].has_gate)
    }

    /// A new unknown in a range.
    pub(crate) fn unknown(&mut self, range: Interval) -> Term {
        self.atom(Shape::Unknown(self.atoms.len() as u32), range)
    }

    /// The one unknown for the draw with these operands, made at a place after so many others there.
    pub(crate) fn drawn(&mut self, place: (Span, usize), operands: Vec<Term>, range: Interval) -> Term {
        let key = (place, operands);
        if let Some(known) = self.draws.get(&key) {
            return known.clone();
        }
        let unknown = self.unknown(range);
        self.draws.insert(key, unknown.clone());
        unknown
    }

    /// The one unknown for a constant list's entry at this index, counted from 1.
    pub(crate) fn entry(&mut self, list: &Arc<[Int]>, index: Term) -> Term {
        let position = index.as_constant().and_then(|index| usize::try_from(index.to_i64()?).ok()?.checked_sub(1));
        let key = (list.as_ptr(), index);
        if let Some(entry) = position.and_then(|position| list.get(position)) {
            return entry.clone().into();
        } else if let Some(known) = self.entries.get(&key) {
            return known.0.clone();
        }
        self.spend(list.len() / 32);
        let unknown = self.unknown(Interval { low: list.iter().min().cloned(), high: list.iter().max().cloned() });
        self.entries.insert(key, (unknown.clone(), list.clone()));
        unknown
    }

    /// A range that holds the term's value, whatever is assumed.
    pub(crate) fn span(&self, term: &Term) -> Interval {
        let start = Interval::point(term.constant.clone());
        term.parts.iter().fold(start, |sum, (atom, factor)| sum.plus(&self.ranges[*atom as usize].scaled(factor)))
    }

    pub(crate) fn choose(&mut self, claim: Claim, then: &Term, otherwise: &Term) -> Term {
        match claim {
            Claim::TRUE => then.clone(),
            _ if then == otherwise => then.clone(),
            _ if claim.is_negated() => self.choose(!claim, otherwise, then),
            _ => {
                let difference = then - otherwise;
                let range = self.span(&difference).hull(&Interval::point(Int::ZERO));
                otherwise + &self.atom(Shape::Gate(claim, difference), range)
            }
        }
    }

    pub(crate) fn product(&mut self, a: &Term, b: &Term) -> Term {
        let widest = |term: &Term| term.parts.iter().map(|part| part.1.bits()).fold(term.constant.bits(), usize::max);
        if widest(a) + widest(b) > WIDEST || a.parts.len() * b.parts.len() > LONGEST {
            self.give_up();
            return Term::default();
        }
        let mut sum = a.scaled(&b.constant).plus_multiple(b, &a.constant).shifted(-(&a.constant * &b.constant));
        for (x, x_factor) in &a.parts {
            for (y, y_factor) in &b.parts {
                let range = self.ranges[*x as usize].times(&self.ranges[*y as usize]);
                let atom = self.atom(Shape::Product(*x.min(y), *x.max(y)), range);
                sum = sum.plus_multiple(&atom, &(x_factor * y_factor));
            }
        }
        sum
    }

    /// Rounded down.
    pub(crate) fn quotient(&mut self, dividend: &Term, divisor: &Term) -> Term {
        let Some(divisor) = divisor.as_constant().filter(|divisor| !divisor.is_zero()) else {
            let range = self.span(dividend).over(&self.span(divisor));
            return self.atom(Shape::Ratio(dividend.clone(), divisor.clone()), range);
        };
        if divisor.is_negative() {
            return self.quotient(&dividend.negated(), &(-divisor).into());
        }
        // Whole multiples move out, so that `(x + 4) % 4` and `x % 4` are the same term.
        let mut whole = Term::from(dividend.constant.div_floor(divisor));
        for (atom, factor) in &dividend.parts {
            let times = if factor.is_negative() { factor.div_ceil(divisor) } else { factor.div_floor(divisor) };
            whole = whole.plus_multiple(&Term::atom(*atom), &times);
        }
        let rest = dividend.plus_multiple(&whole, &-divisor);
        let common = rest.content().gcd(divisor);
        let (rest, divisor) = (rest.divided(&common), divisor.div_floor(&common));
        let range = self.span(&rest).divided(&divisor);
        &whole + &self.atom(Shape::Quotient(rest, divisor), range)
    }

    pub(crate) fn at_least(&mut self, a: &Term, b: &Term) -> Claim {
        self.not_negative(a - b)
    }

    pub(crate) fn equal(&mut self, a: &Term, b: &Term) -> Claim {
        let both_ways = [self.at_least(a, b), self.at_least(b, a)];
        self.all(both_ways)
    }

    pub(crate) fn not_negative(&mut self, term: Term) -> Claim {
        if let Some(verdict) = self.span(&term).verdict() {
            return verdict.into();
        }
        if let [(atom, factor)] = &term.parts[..]
            && let Shape::Gate(claim, inner) = &*self.shape(*atom)
            && let Some(inner) = inner.as_constant()
        {
            // The range did not settle it, so the two branches disagree.
            return claim.negated_if((&term.constant + inner * factor).is_negative());
        }
        let flips = term.parts[0].1.is_negative();
        let term = if flips { term.negated().shifted(-1) } else { term }.tightened();
        let (has_gate, depth) = (self.has_gate(&term), self.depth(&term));
        self.claim(Form::NotNegative(term), has_gate, depth).negated_if(flips)
    }

    /// Keeps the order given, in which the prover splits cases.
    pub(crate) fn all(&mut self, claims: impl IntoIterator<Item = Claim>) -> Claim {
        let mut members = Vec::new();
        for claim in claims {
            let inner = match &*self.form(claim).content {
                Form::All(inner) if !claim.is_negated() => &inner[..],
                _ => std::slice::from_ref(&claim),
            };
            for &member in inner {
                if member == Claim::FALSE || members.contains(&!member) {
                    return Claim::FALSE;
                } else if !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        self.spend(members.len() * members.len() / 64);
        match members[..] {
            [] => Claim::TRUE,
            [only] => only,
            _ => {
                let depth = members.iter().map(|&member| self.form(member).depth).max().unwrap_or(0);
                self.claim(Form::All(members), true, depth)
            }
        }
    }

    pub(crate) fn any(&mut self, claims: impl IntoIterator<Item = Claim>) -> Claim {
        !self.all(claims.into_iter().map(Not::not))
    }

    pub(crate) fn either(&mut self, claim: Claim, then: Claim, otherwise: Claim) -> Claim {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Claim::TRUE, _) => self.any([claim, otherwise]),
            (_, Claim::TRUE) => self.any([!claim, then]),
            _ => {
                let cases = [self.all([claim, then]), self.all([!claim, otherwise])];
                self.any(cases)
            }
        }
    }

    fn depth(&self, term: &Term) -> u32 {
        term.parts.iter().map(|part| self.atoms[part.0 as usize].depth).max().unwrap_or(0)
    }

    fn atom(&mut self, shape: Shape, range: Interval) -> Term {
        self.spend(2);
        if let Some(value) = range.as_point() {
            return value.clone().into();
        } else if let Some(&atom) = self.atom_of.get(&shape) {
            return Term::atom(atom);
        }
        let of = |terms: &[&Term]| {
            let depth = terms.iter().map(|term| self.depth(term)).max().unwrap_or(0);
            (terms.iter().any(|term| self.has_gate(term)), depth, terms.iter().map(|term| term.parts.len()).sum())
        };
        let (has_gate, depth, size): (bool, u32, usize) = match &shape {
            Shape::Unknown(_) => of(&[]),
            Shape::Gate(claim, term) => (true, self.depth(term).max(self.form(*claim).depth), term.parts.len()),
            Shape::Quotient(term, _) => of(&[term]),
            Shape::Ratio(a, b) => of(&[a, b]),
            Shape::Product(a, b) => of(&[&Term::atom(*a), &Term::atom(*b)]),
        };
        self.spend(8 + size);
        self.hold(BYTES_PER_NODE + size * size_of::<(Atom, Int)>());
        if depth >= DEEPEST || [&range.low, &range.high].into_iter().flatten().any(|end| end.bits() > WIDEST) {
            self.give_up();
            return Term::default();
        }
        let (atom, content) = (self.atoms.len() as Atom, Rc::new(shape));
        self.atom_of.insert(content.clone(), atom);
        self.atoms.push(Node { content, has_gate, depth: depth + 1 });
        self.ranges.push(range);
        Term::atom(atom)
    }

    fn claim(&mut self, form: Form, has_gate: bool, depth: u32) -> Claim {
        self.spend(2);
        if let Some(&claim) = self.claim_of.get(&form) {
            return claim;
        } else if depth >= DEEPEST {
            self.give_up();
            return Claim::TRUE;
        }
        self.spend(match &form {
            Form::NotNegative(term) => 6 + term.parts.len(),
            Form::All(members) => 4 + members.len() / 4,
        });
        self.hold(BYTES_PER_NODE);
        let (claim, content) = (Claim(self.forms.len() as u32 * 2), Rc::new(form));
        self.claim_of.insert(content.clone(), claim);
        self.forms.push(Node { content, has_gate, depth: depth + 1 });
        claim
    }
}
