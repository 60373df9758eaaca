//! Linear sums of atoms.

use std::cmp::Ordering;
use std::ops::{Add, Neg, Sub};

use smallvec::SmallVec;

use crate::base::integer::Int;

/// An unknown or a non-linear expression: an index into a [`Logic`](super::Logic).
pub(crate) type Atom = u32;

pub(super) type Parts = SmallVec<[(Atom, Int); 2]>;

/// Equal sums are equal values: the parts ascend by atom, and no factor is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) parts: Parts,
    pub(crate) constant: Int,
}

impl Term {
    pub(crate) fn atom(atom: Atom) -> Term {
        Term { parts: smallvec::smallvec![(atom, Int::ONE)], constant: Int::ZERO }
    }

    pub(crate) fn as_constant(&self) -> Option<&Int> {
        self.parts.is_empty().then_some(&self.constant)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(Int::is_zero)
    }

    pub(crate) fn factor_of(&self, atom: Atom) -> Option<&Int> {
        self.parts.iter().find(|part| part.0 == atom).map(|part| &part.1)
    }

    pub(crate) fn scaled(&self, factor: &Int) -> Term {
        Term::default().plus_multiple(self, factor)
    }

    pub(crate) fn negated(&self) -> Term {
        self.scaled(&Int::Small(-1))
    }

    pub(crate) fn shifted(mut self, amount: impl Into<Int>) -> Term {
        self.constant += amount.into();
        self
    }

    pub(crate) fn plus_multiple(&self, other: &Term, factor: &Int) -> Term {
        if factor.is_zero() {
            return self.clone();
        }
        let mut parts = Parts::new();
        let mut mine = self.parts.iter().peekable();
        for (atom, theirs) in &other.parts {
            let mut sum = theirs * factor;
            while let Some((own_atom, own)) = mine.next_if(|part| part.0 <= *atom) {
                match own_atom.cmp(atom) {
                    Ordering::Less => parts.push((*own_atom, own.clone())),
                    _ => sum = sum + own,
                }
            }
            if !sum.is_zero() {
                parts.push((*atom, sum));
            }
        }
        parts.extend(mine.cloned());
        Term { parts, constant: &self.constant + &other.constant * factor }
    }

    /// The greatest common divisor of its factors, without the constant.
    pub(crate) fn content(&self) -> Int {
        self.parts.iter().fold(Int::ZERO, |common, part| common.gcd(&part.1))
    }

    /// Divides by a common factor of the parts, and rounds the constant down.
    pub(super) fn divided(mut self, common: &Int) -> Term {
        if *common > Int::ONE {
            self.parts.iter_mut().for_each(|part| part.1 = part.1.div_floor(common));
            self.constant = self.constant.div_floor(common);
        }
        self
    }

    /// The simplest term that is negative for just the same whole numbers.
    pub(super) fn tightened(self) -> Term {
        let common = self.content();
        self.divided(&common)
    }
}

impl From<Int> for Term {
    fn from(constant: Int) -> Term {
        Term { parts: Parts::new(), constant }
    }
}

impl Neg for Term {
    type Output = Term;

    fn neg(self) -> Term {
        self.negated()
    }
}

impl Add for &Term {
    type Output = Term;
    fn add(self, other: &Term) -> Term {
        self.plus_multiple(other, &Int::ONE)
    }
}

impl Sub for &Term {
    type Output = Term;
    fn sub(self, other: &Term) -> Term {
        self.plus_multiple(other, &Int::Small(-1))
    }
}
