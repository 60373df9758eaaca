//! What an expression compiles to: a scalar, or a list or record whose leaves are scalars.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use dashu_ratio::RBig;

use super::limits::{Held, Meter};
use super::parts::Column;
use super::term::Term;
use super::types::{EnumId, Type};
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::model::code::{Expr, Operator, Slot};

#[derive(Clone, Debug)]
pub(super) enum Value {
    One(Scalar),
    List(Rc<List>),
    Record(Rc<Record>),
}

/// In this order, the greater of two numbers' kinds is the kind of their sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Truth,
    Whole,
    /// May be a fraction, by the language's rule, even if the denominator happens to be 1.
    Fraction,
    Named(EnumId),
}

/// A number, a condition, or a value of an enum.
#[derive(Clone, Debug)]
pub(super) struct Scalar {
    pub(super) kind: Kind,
    pub(super) numerator: Term,
    /// Positive, and a constant or a local. It is 1 unless the kind is `Fraction`.
    pub(super) denominator: Term,
}

#[derive(Debug)]
pub(super) struct List {
    /// They have one type. Each is made of atoms, so entries can be dropped and repeated freely.
    pub(super) entries: Vec<Value>,
    /// The enum that it has been indexed by, which names its entries to the user.
    pub(super) labels: Cell<Option<EnumId>>,
    /// The numerators and denominators of a list of scalars, once they are known to need no copying for a lookup.
    pub(super) columns: OnceCell<[Column; 2]>,
    pub(super) summary: Summary,
}

#[derive(Debug)]
pub(super) struct Record {
    /// In the order of the names, so that two records of one type have their leaves in one order.
    pub(super) fields: Vec<(Rc<str>, Value)>,
    /// The positions of the fields, in the order in which they were written.
    pub(super) written: Rc<[usize]>,
    summary: Summary,
}

/// What is known of a list or record without going through it.
#[derive(Debug)]
pub(super) struct Summary {
    of_type: Type,
    /// The greatest kind among its own entries that are scalars.
    pub(super) kind: Kind,
    has_fraction: bool,
    is_constant: bool,
    size: usize,
    depth: usize,
    _held: Held,
}

impl Kind {
    pub(super) fn of_type(self) -> Type {
        match self {
            Kind::Truth => Type::Truth,
            Kind::Whole | Kind::Fraction => Type::Number,
            Kind::Named(id) => Type::Named(id),
        }
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Kind::Whole | Kind::Fraction)
    }
}

impl Summary {
    fn of<'v>(parts: impl Iterator<Item = &'v Value> + Clone, of_type: Type, meter: &Meter) -> Summary {
        let scalars = parts.clone().filter_map(Value::as_scalar);
        let digits: usize = scalars.clone().map(Scalar::digit_bytes).sum();
        Summary {
            of_type,
            kind: scalars.map(|scalar| scalar.kind).max().unwrap_or(Kind::Whole),
            has_fraction: parts.clone().any(Value::has_fraction),
            is_constant: parts.clone().all(Value::is_constant),
            size: parts.clone().map(|part| part.size().max(1)).fold(0, usize::saturating_add),
            depth: parts.clone().map(Value::depth).max().unwrap_or(0) + 1,
            _held: meter.hold(size_of::<List>() + parts.count() * size_of::<(Rc<str>, Value)>() + digits),
        }
    }
}

impl List {
    /// `entry` is the type that all the entries have.
    pub(super) fn new(entries: Vec<Value>, entry: Option<Type>, meter: &Meter) -> Rc<List> {
        let summary = Summary::of(entries.iter(), Type::List(entry.map(Rc::new)), meter);
        Rc::new(List { entries, labels: Cell::new(None), columns: OnceCell::new(), summary })
    }

    /// Of parts of one value, or of values of one type, which therefore have one type too.
    pub(super) fn of_alike(entries: Vec<Value>, meter: &Meter) -> Rc<List> {
        let entry = entries.iter().map(Value::of_type).reduce(|so_far, next| so_far.unify(&next).unwrap_or(so_far));
        List::new(entries, entry, meter)
    }

    pub(super) fn entry_type(&self) -> Option<&Type> {
        if let Type::List(entry) = &self.summary.of_type { entry.as_deref() } else { None }
    }

    pub(super) fn scalars(&self) -> impl Iterator<Item = &Scalar> {
        self.entries.iter().filter_map(Value::as_scalar)
    }
}

impl Record {
    pub(super) fn new(fields: Vec<(Rc<str>, Value)>, written: Rc<[usize]>, meter: &Meter) -> Rc<Record> {
        let of_type = Type::Record(fields.iter().map(|(name, value)| (name.clone(), value.of_type())).collect());
        let summary = Summary::of(fields.iter().map(|(_, value)| value), of_type, meter);
        Rc::new(Record { fields, written, summary })
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by_key(&name, |(known, _)| known).ok()
    }

    pub(super) fn as_written(&self) -> impl Iterator<Item = &(Rc<str>, Value)> {
        self.written.iter().map(|&position| &self.fields[position])
    }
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

    /// What its long constants take on the heap.
    pub(super) fn digit_bytes(&self) -> usize {
        [&self.numerator, &self.denominator].iter().map(|term| term.as_constant().map_or(0, Int::bits) / 64 * 8).sum()
    }

    pub(super) fn in_slot(kind: Kind, slot: Slot) -> Scalar {
        Scalar { kind, numerator: Term::slot(slot), denominator: Term::ONE }
    }

    /// The slot that its numerator is, if that is no more than a slot.
    pub(super) fn slot(&self) -> Option<Slot> {
        if let Expr::Slot(slot) = self.numerator.expr { Some(slot) } else { None }
    }
}

impl Value {
    pub(super) fn as_scalar(&self) -> Option<&Scalar> {
        if let Value::One(scalar) = self { Some(scalar) } else { None }
    }

    pub(super) fn of_type(&self) -> Type {
        self.summary().map_or_else(|scalar| scalar.kind.of_type(), |summary| summary.of_type.clone())
    }

    /// Whether both have one type.
    pub(super) fn is_like(&self, other: &Value) -> bool {
        self.of_type().unify(&other.of_type()).is_some()
    }

    pub(super) fn is_constant(&self) -> bool {
        self.summary().map_or_else(Scalar::is_constant, |summary| summary.is_constant)
    }

    pub(super) fn has_fraction(&self) -> bool {
        self.summary().map_or_else(|scalar| scalar.kind == Kind::Fraction, |summary| summary.has_fraction)
    }

    /// How many leaves it has. An empty list inside it counts as one.
    pub(super) fn size(&self) -> usize {
        self.summary().map_or(1, |summary| summary.size)
    }

    /// How deep its lists and records are nested.
    pub(super) fn depth(&self) -> usize {
        self.summary().map_or(0, |summary| summary.depth)
    }

    fn summary(&self) -> Result<&Summary, &Scalar> {
        match self {
            Value::One(scalar) => Err(scalar),
            Value::List(list) => Ok(&list.summary),
            Value::Record(record) => Ok(&record.summary),
        }
    }

    /// Its entries or its fields.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Value> {
        let (entries, fields) = match self {
            Value::One(_) => (&[][..], &[][..]),
            Value::List(list) => (&list.entries[..], &[][..]),
            Value::Record(record) => (&[][..], &record.fields[..]),
        };
        entries.iter().chain(fields.iter().map(|(_, value)| value))
    }

    pub(super) fn leaves(&self) -> Vec<&Scalar> {
        fn gather<'v>(value: &'v Value, leaves: &mut Vec<&'v Scalar>) {
            leaves.extend(value.as_scalar());
            value.parts().for_each(|part| gather(part, leaves));
        }
        let mut leaves = Vec::with_capacity(self.size());
        gather(self, &mut leaves);
        leaves
    }

    /// Its leaves. It takes the one of a scalar without copying its code.
    pub(super) fn into_leaves(self) -> Vec<Scalar> {
        match self {
            Value::One(scalar) => vec![scalar],
            _ => self.leaves().into_iter().cloned().collect(),
        }
    }

    /// A value of the same shape, with each leaf changed, in the order of [`leaves`](Self::leaves).
    pub(super) fn map(&self, meter: &Meter, change: &mut impl FnMut(&Scalar) -> Scalar) -> Value {
        match self {
            Value::One(scalar) => Value::One(change(scalar)),
            _ => self.with_parts(self.parts().map(|part| part.map(meter, change)).collect(), meter),
        }
    }

    /// This list or record, with one part replaced by a value of its type.
    pub(super) fn replacing(&self, position: usize, part: Value, meter: &Meter) -> Value {
        let mut parts: Vec<_> = self.parts().cloned().collect();
        parts[position] = part;
        self.with_parts(parts, meter)
    }

    /// This list or record, with as many parts of the same types.
    fn with_parts(&self, parts: Vec<Value>, meter: &Meter) -> Value {
        match self {
            Value::One(_) => self.clone(),
            Value::List(old) => {
                let list = List::of_alike(parts, meter);
                list.labels.set(old.labels.get());
                Value::List(list)
            }
            Value::Record(old) => {
                let names = old.fields.iter().map(|(name, _)| name.clone());
                Value::Record(Record::new(names.zip(parts).collect(), old.written.clone(), meter))
            }
        }
    }

    /// In two values of one type, the lengths of the first two lists that stand in one place and differ in length.
    pub(super) fn unequal_lengths(&self, other: &Value) -> Option<(usize, usize)> {
        match (self, other) {
            (Value::List(a), Value::List(b)) if a.entries.len() != b.entries.len() => {
                Some((a.entries.len(), b.entries.len()))
            }
            _ if self.depth() <= 1 => None,
            _ => self.parts().zip(other.parts()).find_map(|(a, b)| a.unequal_lengths(b)),
        }
    }
}
