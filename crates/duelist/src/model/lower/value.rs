//! What an expression compiles to: a number, a condition, or a list of either.

use std::cell::OnceCell;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::lists::Column;
use super::term::Term;
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::model::code::Operator;
use crate::model::setup;

#[derive(Clone, Debug)]
pub(super) enum Value {
    One(Scalar),
    List(Rc<List>),
}

/// In this order, the greater of two numbers' kinds is the kind of their sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Truth,
    Whole,
    /// May be a fraction, by the language's rule, even if the denominator happens to be 1.
    Fraction,
}

/// A number or a condition.
#[derive(Clone, Debug)]
pub(super) struct Scalar {
    pub(super) kind: Kind,
    pub(super) numerator: Term,
    /// Positive, and a constant or a local. It is 1 unless the kind is `Fraction`.
    pub(super) denominator: Term,
}

#[derive(Debug)]
pub(super) struct List {
    /// Each is made of atoms, so entries can be dropped and repeated freely.
    pub(super) entries: Vec<Scalar>,
    pub(super) kind: Kind,
    pub(super) is_constant: bool,
    /// The numerators and denominators, once they are known to need no copying for a lookup.
    pub(super) columns: OnceCell<[Column; 2]>,
}

impl Scalar {
    pub(super) fn whole(numerator: Term) -> Scalar {
        Scalar { kind: Kind::Whole, numerator, denominator: Term::ONE }
    }

    pub(super) fn truth(numerator: Term) -> Scalar {
        Scalar { kind: Kind::Truth, numerator, denominator: Term::ONE }
    }

    pub(super) fn literal(number: &Number) -> Scalar {
        let denominator = dashu_int::IBig::from(number.0.denominator().clone());
        let [numerator, denominator] = [number.0.numerator().clone(), denominator].map(|it| Term::constant(it.into()));
        Scalar { kind: if denominator.is_one() { Kind::Whole } else { Kind::Fraction }, numerator, denominator }
    }

    /// Cancels constant factors, and judges a constant by its value.
    pub(super) fn reduced(mut self, span: Span) -> Scalar {
        if let Some(denominator) = self.denominator.as_constant()
            && let Some(factor) = self.numerator.as_constant().or(self.numerator.factor())
            && let common = factor.gcd(denominator)
            && !common.is_one()
        {
            self.denominator = Term::constant(denominator.div_floor(&common));
            let (rest, factor) = self.numerator.without_factor();
            self.numerator = rest.apply(Operator::Multiply, Term::constant(factor.div_floor(&common)), span);
        }
        if self.kind == Kind::Fraction && self.is_constant() && self.denominator.is_one() {
            self.kind = Kind::Whole;
        }
        self
    }

    pub(super) fn as_constant(&self) -> Option<(&Int, &Int)> {
        self.numerator.as_constant().zip(self.denominator.as_constant())
    }

    pub(super) fn is_constant(&self) -> bool {
        self.as_constant().is_some()
    }

    pub(super) fn to_number(&self) -> Option<Number> {
        let (numerator, denominator) = self.as_constant()?;
        Some(Number(RBig::from_parts_signed(numerator.to_big(), denominator.to_big())))
    }

    fn to_public(&self) -> Option<setup::Value> {
        match self.kind {
            Kind::Truth => Some(setup::Value::Truth(self.numerator.as_constant()?.is_one())),
            Kind::Whole | Kind::Fraction => self.to_number().map(setup::Value::Number),
        }
    }
}

impl Value {
    pub(super) fn list(entries: Vec<Scalar>) -> Value {
        let kind = entries.iter().map(|entry| entry.kind).max().unwrap_or(Kind::Whole);
        let is_constant = entries.iter().all(Scalar::is_constant);
        Value::List(Rc::new(List { entries, kind, is_constant, columns: OnceCell::new() }))
    }

    /// A list of these entries if this is a list, and otherwise the one entry.
    pub(super) fn with_entries(&self, mut entries: Vec<Scalar>) -> Value {
        match self {
            Value::One(_) => Value::One(entries.swap_remove(0)),
            Value::List(_) => Value::list(entries),
        }
    }

    pub(super) fn entries(&self) -> &[Scalar] {
        match self {
            Value::One(scalar) => std::slice::from_ref(scalar),
            Value::List(list) => &list.entries,
        }
    }

    pub(super) fn into_entries(self) -> Vec<Scalar> {
        match self {
            Value::One(scalar) => vec![scalar],
            Value::List(list) => list.entries.clone(),
        }
    }

    pub(super) fn kind(&self) -> Kind {
        match self {
            Value::One(scalar) => scalar.kind,
            Value::List(list) => list.kind,
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        match self {
            Value::One(scalar) => scalar.is_constant(),
            Value::List(list) => list.is_constant,
        }
    }

    /// Whether both are numbers, both conditions, or both lists of the same. An empty list suits any list.
    pub(super) fn is_like(&self, other: &Value) -> bool {
        let is_empty = self.entries().is_empty() || other.entries().is_empty();
        matches!(self, Value::List(_)) == matches!(other, Value::List(_))
            && (is_empty || (self.kind() == Kind::Truth) == (other.kind() == Kind::Truth))
    }

    pub(super) fn noun(&self) -> &'static str {
        match (self, self.kind()) {
            (Value::One(_), Kind::Truth) => "a condition",
            (Value::One(_), _) => "a number",
            (Value::List(_), Kind::Truth) => "a list of conditions",
            (Value::List(_), _) => "a list of numbers",
        }
    }

    /// Of a constant.
    pub(super) fn to_public(&self) -> Option<setup::Value> {
        match self {
            Value::One(scalar) => scalar.to_public(),
            Value::List(list) => {
                list.entries.iter().map(Scalar::to_public).collect::<Option<_>>().map(setup::Value::List)
            }
        }
    }
}
