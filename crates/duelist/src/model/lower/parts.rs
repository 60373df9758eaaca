//! Finding the parts of lists and records: `party[i].hp`, `chart[fire][grass]`.
//!
//! A path is followed before anything is read, so `party[i].hp` is one lookup among the healths, as `hp[i]` would be.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::arithmetic::{common_denominator, over};
use super::lowerer::Lowerer;
use super::report::{Checked, Stop};
use super::term::Term;
use super::types::Type;
use super::value::{Kind, List, Scalar, Value};
use crate::base::error::{nearest, shortened};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{Expr, ExprKind, Name, Selector, SelectorKind};
use crate::model::code::{self, Element, Mistake, Operator, Slot};

/// Where a path leads.
pub(super) enum Part {
    Known(Value),
    /// One of the entries of a list that is not empty, by an index that only play tells, and the index's place.
    Among(Rc<List>, Term, Span),
}

/// A list's numerators or its denominators, in a form that an index can be applied to.
#[derive(Clone, Debug)]
pub(super) enum Column {
    Same(Term),
    Table(Arc<[Int]>),
    Slots(Range<Slot>),
}

impl Column {
    pub(super) fn at(&self, index: Term, span: Span) -> Term {
        match self {
            Column::Same(term) => term.clone(),
            Column::Table(table) => index.indexing(|index| code::Expr::Table(table.clone(), Box::new(index), span)),
            Column::Slots(slots) => {
                index.indexing(|index| code::Expr::Element(Box::new(Element { slots: slots.clone(), index, span })))
            }
        }
    }
}

impl Part {
    /// A value of the part's type.
    pub(super) fn example(&self) -> &Value {
        match self {
            Part::Known(value) => value,
            Part::Among(list, ..) => &list.entries[0],
        }
    }
}

impl Lowerer<'_> {
    /// Follows a path into a value that was written at `span`.
    pub(super) fn follow(&mut self, whole: Value, mut span: Span, path: &[Selector]) -> Checked<Part> {
        let mut part = Part::Known(whole);
        for selector in path {
            part = match &selector.kind {
                SelectorKind::Field(name) => self.field(part, span, name)?,
                SelectorKind::Index(index) => self.indexed(part, span, index, selector.span)?,
            };
            span = selector.span;
        }
        Ok(part)
    }

    pub(super) fn read(&mut self, part: Part) -> Checked<Value> {
        let (list, index, span) = match part {
            Part::Known(value) => return Ok(value),
            Part::Among(list, index, span) => (list, index, span),
        };
        if list.entries[0].as_scalar().is_some() {
            return self.scalar_entry(&list, index, span).map(Value::One);
        }
        let (index, mut leaves) = (self.hold(index, span), Vec::new());
        for column in self.transposed(&list, span)? {
            let leaf = self.scalar_entry(&column, index.clone(), span)?;
            leaves.push(self.hold_scalar(leaf, span));
        }
        let mut leaves = leaves.into_iter();
        Ok(list.entries[0].map(&self.meter, &mut |old| leaves.next().unwrap_or_else(|| old.clone())))
    }

    /// For each leaf of an entry, the list of that leaf in every entry.
    pub(super) fn transposed(&mut self, list: &Rc<List>, span: Span) -> Checked<Vec<Rc<List>>> {
        let first = &list.entries[0];
        if first.as_scalar().is_some() {
            return Ok(vec![list.clone()]);
        } else if let Some((a, b)) = list.entries.iter().find_map(|entry| first.unequal_lengths(entry)) {
            let message = format!("this may be a list of {a} or of {b} entries, but a length is a constant");
            let help = "take one entry of it, as in `table[i][j]`, or make the lists equally long";
            return Err(self.refuse_value(span, message, Some(help.into())));
        }
        self.spend(first.size() * list.entries.len(), span)?;
        let rows: Vec<_> = list.entries.iter().map(Value::leaves).collect();
        let column = |leaf: usize| rows.iter().map(|row| Value::One(row[leaf].clone())).collect();
        Ok((0..rows[0].len()).map(|leaf| List::of_alike(column(leaf), &self.meter)).collect())
    }

    /// The position of a field among those of a record that was written at `span`.
    pub(super) fn field_position(&mut self, whole: &Value, span: Span, name: &Name) -> Checked<usize> {
        let Value::Record(record) = whole else {
            let (text, field) = (self.text(span), shortened(&name.text));
            let help = match whole {
                Value::List(_) if ["length", "len", "size"].contains(&&*field) => Some(format!("write `len({text})`")),
                Value::List(list) if list.scalars().any(|it| self.name_of(it) == Some(&name.text)) => {
                    Some(format!("a value of an enum stands alone: write `{field}`"))
                }
                Value::List(list) if matches!(list.entry_type(), Some(Type::Record(_))) => {
                    Some(format!("take an entry first, as in `{text}[1].{field}`"))
                }
                _ => None,
            };
            return Err(self.refuse(span, format!("expected a record, found {}", self.noun(&whole.of_type())), help));
        };
        record.position(&name.text).ok_or_else(|| {
            let names = || record.as_written().map(|(name, _)| &**name);
            let help = match nearest(&name.text, names()) {
                Some(meant) => format!("did you mean `{}`?", shortened(meant)),
                None => format!("its fields are {}", shortened(&names().collect::<Vec<_>>().join(", "))),
            };
            self.refuse(name.span, format!("this record has no field `{}`", shortened(&name.text)), Some(help))
        })
    }

    fn field(&mut self, part: Part, span: Span, name: &Name) -> Checked<Part> {
        let position = self.field_position(part.example(), span, name)?;
        let field =
            |value: &Value| if let Value::Record(it) = value { Some(it.fields[position].1.clone()) } else { None };
        match part {
            Part::Known(record) => field(&record).map(Part::Known).ok_or(Stop::Refused),
            Part::Among(records, index, at) => {
                self.among(records.entries.iter().filter_map(field).collect(), index, at)
            }
        }
    }

    fn indexed(&mut self, part: Part, whole: Span, index: &Expr, span: Span) -> Checked<Part> {
        let Value::List(first) = part.example().clone() else {
            return Err(self.mismatch(whole, "a list", part.example()));
        };
        let term = self.index(index, &first)?;
        let Part::Among(rows, row, at) = part else {
            self.expect_inside(&term, index, first.entries.len(), span)?;
            return Ok(entry(&first, term, span));
        };
        let rows: Vec<_> = rows
            .entries
            .iter()
            .filter_map(|it| if let Value::List(row) = it { Some(&row.entries) } else { None })
            .collect();
        let widest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        self.expect_inside(&term, index, widest, span)?;
        if let Some(column) = constant_position(&term).filter(|&column| rows.iter().all(|row| column < row.len())) {
            return self.among(rows.iter().map(|row| row[column].clone()).collect(), row, at);
        }
        let (row, column) = if rows.iter().all(|row| row.len() == widest) {
            (row, self.table(1..=widest).at(term, span))
        } else {
            let (row, column) = (self.hold(row, at), self.hold(term, span));
            let length = self.table(rows.iter().map(|row| row.len())).at(row.clone(), at);
            let is_below = column.clone().apply(Operator::Less, Term::ONE, span);
            let is_outside = is_below.choose(Term::ONE, length.apply(Operator::Less, column.clone(), span));
            self.fail_if(is_outside, Mistake::BadDraw("this index is outside its list".into()), span);
            (row, column)
        };
        let starts = rows.iter().scan(0, |start, row| Some(std::mem::replace(start, *start + row.len())));
        let position = self.table(starts).at(row, at).apply(Operator::Add, column, span);
        self.among(rows.into_iter().flatten().cloned().collect(), position, span)
    }

    fn among(&mut self, candidates: Vec<Value>, index: Term, span: Span) -> Checked<Part> {
        self.spend(candidates.len(), span)?;
        Ok(Part::Among(List::of_alike(candidates, &self.meter), index, span))
    }

    pub(super) fn table(&mut self, entries: impl Iterator<Item = usize>) -> Column {
        let table: Arc<[Int]> = entries.map(|entry| Int::Small(entry as i64)).collect();
        self.code_size += table.len() / 4;
        Column::Table(table)
    }

    /// A whole number, or a value of an enum. An enum as long as the list lends its names to the entries.
    fn index(&mut self, index: &Expr, list: &List) -> Checked<Term> {
        let scalar = self.whole_or_named(index)?;
        if let Kind::Named(id) = scalar.kind
            && self.enumeration(id).members.len() == list.entries.len()
        {
            list.labels.set(list.labels.get().or(Some(id)));
        }
        Ok(scalar.numerator)
    }

    pub(super) fn expect_inside(&mut self, term: &Term, index: &Expr, length: usize, span: Span) -> Checked<()> {
        match term.as_constant() {
            Some(at) if !at.is_positive() || *at > Int::Small(length as i64) => {
                let mistake = Mistake::IndexOutside { index: at.clone(), length };
                Err(if at.is_zero() && matches!(index.kind, ExprKind::Number(_)) {
                    self.habit(mistake, span, "lists are counted from 1, so the first entry is `[1]`".into())
                } else {
                    self.mistake(mistake, span)
                })
            }
            None if length == 0 => Err(self.empty_list(span)),
            _ => Ok(()),
        }
    }

    fn scalar_entry(&mut self, list: &List, index: Term, span: Span) -> Checked<Scalar> {
        let [numerators, denominators] = self.columns(list, span)?;
        let index = if matches!(denominators, Column::Same(_)) { index } else { self.hold(index, span) };
        let denominator = denominators.at(index.clone(), span);
        self.settle(list.summary.kind, numerators.at(index, span), denominator, span)
    }

    fn columns(&mut self, list: &List, span: Span) -> Checked<[Column; 2]> {
        if let Some(columns) = list.columns.get() {
            return Ok(columns.clone());
        }
        self.spend(list.entries.len(), span)?;
        let (entries, emitted) = (list.scalars().cloned(), self.code.len());
        let columns = match common_denominator(list.scalars()).map(Term::constant) {
            Some(common) => {
                [self.column(entries.map(|it| over(it, &common, span)).collect(), span), Column::Same(common)]
            }
            None => {
                let (numerators, denominators) = entries.map(|it| (it.numerator, it.denominator)).unzip();
                [self.column(numerators, span), self.column(denominators, span)]
            }
        };
        if self.code.len() == emitted {
            list.columns.get_or_init(|| columns.clone());
        }
        Ok(columns)
    }

    fn column(&mut self, terms: Vec<Term>, span: Span) -> Column {
        if let Some(table) = terms.iter().map(|term| term.as_constant().cloned()).collect() {
            self.code_size += terms.len() / 4;
            return Column::Table(table);
        }
        if let code::Expr::Slot(first) = terms[0].expr
            && terms.iter().zip(first..).all(|(term, slot)| term.expr == code::Expr::Slot(slot))
        {
            return Column::Slots(first..first + terms.len());
        }
        let first = self.next_local;
        for term in terms {
            self.copy(term, span);
        }
        Column::Slots(first..self.next_local)
    }
}

/// The entry at an index, which is inside the list if it is a constant.
pub(super) fn entry(list: &Rc<List>, index: Term, span: Span) -> Part {
    match constant_position(&index).map(|position| list.entries[position].clone()) {
        None => Part::Among(list.clone(), index, span),
        Some(Value::One(entry)) if !entry.is_constant() => {
            Part::Known(Value::One(Scalar { kind: list.summary.kind, ..entry }))
        }
        Some(entry) => Part::Known(entry),
    }
}

/// A constant index from 1, as a position from 0.
pub(super) fn constant_position(index: &Term) -> Option<usize> {
    usize::try_from(index.as_constant()?.to_i64()?).ok()?.checked_sub(1)
}
