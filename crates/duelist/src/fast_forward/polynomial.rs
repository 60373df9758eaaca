//! Polynomials in the variables of a state. Nearly all are linear, and that case allocates nothing.

use smallvec::SmallVec;

use crate::base::integer::Int;
use crate::model::code::Slot;

const MOST_TERMS: usize = 200;
const WIDEST: usize = 2048;

/// A product of one to four variables: their slots plus one, in 32 bits each, the greatest lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Monomial(u128);

/// Ascending by monomial, with no zero factor.
pub(super) type Terms = SmallVec<[(Monomial, Int); 3]>;

/// `(terms + constant) / denominator`, in lowest terms. A guard sees to it that the value is whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Polynomial {
    pub(super) terms: Terms,
    pub(super) constant: Int,
    pub(super) denominator: Int,
}

impl Monomial {
    fn slots(self) -> impl Iterator<Item = Slot> {
        (0..4).map_while(move |place| ((self.0 >> (32 * place)) as u32 as usize).checked_sub(1))
    }

    fn as_slot(self) -> Option<Slot> {
        (self.0 >> 32 == 0).then(|| self.0 as usize - 1)
    }

    fn times(self, other: Monomial) -> Option<Monomial> {
        let mut slots: SmallVec<[Slot; 8]> = self.slots().chain(other.slots()).collect();
        slots.sort_unstable();
        (slots.len() <= 4).then(|| Monomial(slots.iter().fold(0, |packed, &slot| packed << 32 | (slot as u128 + 1))))
    }
}

#[inline]
pub(super) fn sum_at(terms: &Terms, values: &[Int]) -> Int {
    terms.iter().fold(Int::ZERO, |sum, (monomial, factor)| match monomial.as_slot() {
        Some(slot) => sum + factor * &values[slot],
        None => sum + monomial.slots().fold(factor.clone(), |product, slot| product * &values[slot]),
    })
}

pub(super) fn slots(terms: &Terms) -> impl Iterator<Item = Slot> {
    terms.iter().flat_map(|(monomial, _)| monomial.slots())
}

pub(super) fn degree(terms: &Terms) -> usize {
    terms.last().map_or(0, |(monomial, _)| monomial.slots().count())
}

pub(super) fn content(terms: &Terms) -> Int {
    terms.iter().fold(Int::ZERO, |common, term| common.gcd(&term.1))
}

impl From<Int> for Polynomial {
    fn from(constant: Int) -> Polynomial {
        Polynomial { terms: Terms::new(), constant, denominator: Int::ONE }
    }
}

impl Default for Polynomial {
    fn default() -> Polynomial {
        Int::ZERO.into()
    }
}

impl Polynomial {
    pub(super) fn variable(slot: Slot) -> Polynomial {
        Polynomial::of(smallvec::smallvec![(Monomial(slot as u128 + 1), Int::ONE)])
    }

    pub(super) fn of(terms: Terms) -> Polynomial {
        Polynomial { terms, ..Polynomial::default() }
    }

    pub(super) fn as_variable(&self) -> Option<Slot> {
        let [(monomial, Int::Small(1))] = self.terms[..] else { return None };
        monomial.as_slot().filter(|_| self.constant.is_zero() && self.denominator.is_one())
    }

    pub(super) fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.constant.is_zero()
    }

    /// Where the value is whole.
    pub(super) fn at(&self, values: &[Int]) -> Int {
        let numerator = sum_at(&self.terms, values) + &self.constant;
        if self.denominator.is_one() { numerator } else { numerator.div_floor(&self.denominator) }
    }

    pub(super) fn shifted(mut self, amount: &Int) -> Polynomial {
        self.constant += amount * &self.denominator;
        self
    }

    pub(super) fn minus(&self, other: &Polynomial) -> Polynomial {
        self.clone().plus_multiple(other, &Int::Small(-1))
    }

    pub(super) fn plus_multiple(mut self, other: &Polynomial, factor: &Int) -> Polynomial {
        let mut factor = factor.clone();
        if self.denominator != other.denominator {
            let common = self.denominator.lcm(&other.denominator);
            let scale = common.div_floor(&self.denominator);
            self.terms.iter_mut().for_each(|term| term.1 = &term.1 * &scale);
            factor = factor * common.div_floor(&other.denominator);
            (self.constant, self.denominator) = (self.constant * scale, common);
        }
        self.constant += &other.constant * &factor;
        for (monomial, theirs) in &other.terms {
            self.add_term(*monomial, theirs * &factor);
        }
        self.reduced()
    }

    /// Exactly, by a number that is not zero.
    pub(super) fn over(&self, divisor: &Int) -> Polynomial {
        let sign = Int::Small(if divisor.is_negative() { -1 } else { 1 });
        let signed = Polynomial::default().plus_multiple(self, &sign);
        Polynomial { denominator: signed.denominator * divisor.abs(), ..signed }.reduced()
    }

    pub(super) fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        if self.terms.len() * other.terms.len() > MOST_TERMS {
            return None;
        }
        let mut product = Polynomial::from(&self.constant * &other.constant);
        for (monomial, factor) in &other.terms {
            product.add_term(*monomial, factor * &self.constant);
        }
        for (mine, my_factor) in &self.terms {
            product.add_term(*mine, my_factor * &other.constant);
            for (theirs, their_factor) in &other.terms {
                product.add_term(mine.times(*theirs)?, my_factor * their_factor);
            }
        }
        Polynomial { denominator: &self.denominator * &other.denominator, ..product }.reduced().checked()
    }

    /// With a polynomial in place of each variable that is given one.
    pub(super) fn substituted<'p>(&self, value_of: impl Fn(Slot) -> Option<&'p Polynomial>) -> Option<Polynomial> {
        let mut sum = Polynomial::from(self.constant.clone());
        for (monomial, factor) in &self.terms {
            match monomial.as_slot().map(&value_of) {
                Some(None) => sum.add_term(*monomial, factor * &sum.denominator),
                Some(Some(value)) => sum = sum.plus_multiple(value, factor),
                None => {
                    let product = monomial.slots().try_fold(Polynomial::from(Int::ONE), |product, slot| {
                        product.times(value_of(slot).unwrap_or(&Polynomial::variable(slot)))
                    });
                    sum = sum.plus_multiple(&product?, factor);
                }
            }
        }
        sum.denominator = sum.denominator * &self.denominator;
        sum.reduced().checked()
    }

    fn checked(self) -> Option<Polynomial> {
        let numbers = self.terms.iter().map(|term| &term.1).chain([&self.constant, &self.denominator]);
        let widest = numbers.map(Int::bits).max();
        (self.terms.len() <= MOST_TERMS && widest <= Some(WIDEST)).then_some(self)
    }

    fn add_term(&mut self, monomial: Monomial, factor: Int) {
        match self.terms.binary_search_by_key(&monomial, |term| term.0) {
            _ if factor.is_zero() => {}
            Err(position) => self.terms.insert(position, (monomial, factor)),
            Ok(position) => {
                self.terms[position].1 += factor;
                if self.terms[position].1.is_zero() {
                    self.terms.remove(position);
                }
            }
        }
    }

    #[inline]
    fn reduced(mut self) -> Polynomial {
        if !self.denominator.is_one() {
            let common = content(&self.terms).gcd(&self.constant).gcd(&self.denominator);
            let numbers = self.terms.iter_mut().map(|term| &mut term.1);
            numbers.chain([&mut self.constant, &mut self.denominator]).for_each(|it| *it = it.div_floor(&common));
        }
        self
    }
}
