//! Arithmetic on values that are affine in a few *symbols*: the variables whose values are left open.
//!
//! A run holds for a stretch of each tested symbol. A test that the stretch does not settle narrows it, and leaves the
//! rest for another run.

use smallvec::SmallVec;

use crate::base::integer::Int;
use crate::base::interval::WordInterval;
use crate::model::code::{Mistake, Operator};
use crate::model::game::Arithmetic;
use crate::model::quantity::LARGEST;

pub(crate) const MOST_SYMBOLS: usize = 8;

const LARGEST_MODULUS: i128 = 1 << 20;

pub(crate) type Factors = [i64; MOST_SYMBOLS];

/// One for each symbol that may be tested.
pub(crate) type Stretches = SmallVec<[WordInterval; 2]>;

/// A set of symbols, a bit for each.
pub(crate) type Symbols = u8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Affine {
    pub(super) constant: i128,
    pub(super) factors: Factors,
}

/// Why a run could not go on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Trouble {
    /// A mistake in the rules, or a number too large for this arithmetic.
    #[default]
    Fault,
    /// These symbols do more than add up.
    Misused(Symbols),
    /// The symbol is set to a constant, and may not be.
    Reset(usize),
    /// The rules read the symbol's remainder by this.
    Modulus { symbol: usize, modulus: i128 },
}

pub(super) struct Symbolic {
    pub(super) stretches: Stretches,
    /// The stretches that are still to be run.
    pub(super) pending: Vec<Stretches>,
    pub(super) moduli: [i128; MOST_SYMBOLS],
    pub(super) remainders: [i128; MOST_SYMBOLS],
    pub(super) trouble: Trouble,
}

pub(super) fn symbols_where(holds: impl Fn(usize) -> bool) -> Symbols {
    (0..MOST_SYMBOLS).filter(|&symbol| holds(symbol)).fold(0, |set, symbol| set | 1 << symbol)
}

fn fitting<T>(value: Option<T>) -> Result<T, Mistake> {
    value.ok_or(Mistake::TooLarge)
}

fn divided_down(value: i128, divisor: i128) -> Result<i128, Mistake> {
    fitting(Int::from(value).div_floor(&divisor.into()).to_i128())
}

impl Affine {
    pub(super) fn of(constant: i128) -> Affine {
        Affine { constant, factors: [0; MOST_SYMBOLS] }
    }

    pub(super) fn symbol(symbol: usize) -> Affine {
        Affine { constant: 0, factors: std::array::from_fn(|other| (other == symbol).into()) }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.factors == [0; MOST_SYMBOLS]
    }

    pub(super) fn symbols(&self) -> Symbols {
        symbols_where(|symbol| self.factors[symbol] != 0)
    }

    pub(super) fn plus(mut self, other: &Affine, times: i128) -> Result<Affine, Mistake> {
        self.constant = fitting(other.constant.checked_mul(times).and_then(|it| it.checked_add(self.constant)))?;
        if !other.is_constant() {
            let times = fitting(i64::try_from(times).ok())?;
            for (factor, more) in self.factors.iter_mut().zip(other.factors) {
                *factor = fitting(more.checked_mul(times).and_then(|it| it.checked_add(*factor)))?;
            }
        }
        Ok(self)
    }
}

impl Symbolic {
    fn misused<T>(&mut self, symbols: Symbols) -> Result<T, Mistake> {
        self.trouble = Trouble::Misused(symbols);
        Err(Mistake::TooLarge)
    }

    fn is_at_most(&mut self, a: &Affine, b: &Affine, margin: i128) -> Result<bool, Mistake> {
        let excess = a.plus(b, -1)?.plus(&Affine::of(margin), 1)?;
        if excess.is_constant() {
            return Ok(excess.constant <= 0);
        }
        let symbols = excess.symbols();
        let Some(symbol) = (0..self.stretches.len()).find(|symbol| symbols == 1 << symbol) else {
            return self.misused(symbols);
        };
        // The test has one result up to `last`, and the other above it.
        let (factor, constant) = (i128::from(excess.factors[symbol]), excess.constant);
        fitting((constant.unsigned_abs() < LARGEST.unsigned_abs()).then_some(()))?;
        let last = if factor > 0 { (-constant).div_euclid(factor) } else { (constant - 1).div_euclid(-factor) };
        let WordInterval { low, high } = self.stretches[symbol];
        if low <= last && last < high {
            let mut rest = self.stretches.clone();
            (self.stretches[symbol].high, rest[symbol].low) = (last, last + 1);
            self.pending.push(rest);
        }
        Ok((low <= last) == (factor > 0))
    }

    fn remainder(&mut self, value: &Affine, divisor: i128) -> Result<Affine, Mistake> {
        let mut known = Affine::of(value.constant);
        for (symbol, &factor) in value.factors.iter().enumerate().filter(|(_, factor)| **factor != 0) {
            let period = Int::from(divisor).div_floor(&Int::Small(factor).gcd(&divisor.into()));
            match period.lcm(&self.moduli[symbol].into()).to_i128().filter(|&it| it <= LARGEST_MODULUS) {
                None => return self.misused(1 << symbol),
                Some(modulus) if modulus != self.moduli[symbol] => {
                    self.trouble = Trouble::Modulus { symbol, modulus };
                    return Err(Mistake::TooLarge);
                }
                Some(_) => known = known.plus(&Affine::of(self.remainders[symbol]), factor.into())?,
            }
        }
        known.plus(&Affine::of(divisor), fitting(divided_down(known.constant, divisor)?.checked_neg())?)
    }

    fn quotient(&mut self, value: &Affine, divisor: i128) -> Result<Affine, Mistake> {
        let mut quotient = Affine::of(divided_down(value.constant, divisor)?);
        for (symbol, &factor) in value.factors.iter().enumerate().filter(|(_, factor)| **factor != 0) {
            if i128::from(factor) % divisor != 0 {
                return self.misused(1 << symbol);
            }
            quotient.factors[symbol] = fitting(i64::try_from(i128::from(factor) / divisor).ok())?;
        }
        Ok(quotient)
    }
}

impl Arithmetic for Symbolic {
    /// `None` is a constant too large to compute with.
    type Value = Option<Affine>;

    fn constant(&mut self, value: &Int) -> Option<Affine> {
        value.to_i128().map(Affine::of)
    }

    fn apply(&mut self, operator: Operator, a: &Self::Value, b: &Self::Value) -> Result<Self::Value, Mistake> {
        let (a, b) = (fitting(a.as_ref())?, fitting(b.as_ref())?);
        let truth = |holds: bool| Affine::of(holds.into());
        Ok(Some(match operator {
            Operator::Add => a.plus(b, 1)?,
            Operator::Subtract => a.plus(b, -1)?,
            Operator::Multiply if a.is_constant() => Affine::of(0).plus(b, a.constant)?,
            Operator::Multiply if b.is_constant() => Affine::of(0).plus(a, b.constant)?,
            Operator::Multiply => return self.misused(a.symbols() | b.symbols()),
            Operator::Divide | Operator::Remainder if !b.is_constant() => return self.misused(b.symbols()),
            Operator::Divide | Operator::Remainder if b.constant == 0 => return Err(Mistake::DivisionByZero),
            Operator::Divide => self.quotient(a, b.constant)?,
            Operator::Remainder => self.remainder(a, b.constant)?,
            Operator::Min => *(if self.is_at_most(a, b, 0)? { a } else { b }),
            Operator::Max => *(if self.is_at_most(a, b, 0)? { b } else { a }),
            Operator::Less => truth(self.is_at_most(a, b, 1)?),
            Operator::LessOrEqual => truth(self.is_at_most(a, b, 0)?),
            Operator::Equal => truth(self.is_at_most(a, b, 0)? && self.is_at_most(b, a, 0)?),
        }))
    }

    fn decide(&mut self, value: &Self::Value) -> Result<Int, Mistake> {
        let value = fitting(value.as_ref())?;
        if value.is_constant() { Ok(value.constant.into()) } else { self.misused(value.symbols()) }
    }

    fn store(&mut self, value: Self::Value) -> Result<Self::Value, Mistake> {
        fitting(value.filter(|value| (-LARGEST..=LARGEST).contains(&value.constant))).map(Some)
    }
}
