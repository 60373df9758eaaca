//! Making lists, and finding their entries.

use std::ops::Range;
use std::sync::Arc;

use super::arithmetic::{common_denominator, over};
use super::lowerer::Lowerer;
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Kind, List, Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{Expr, ExprKind};
use crate::model::code::{self, Element, Mistake, Slot};

const LONGEST_LIST: usize = 100_000;

/// A list's numerators or its denominators, in a form that an index can be applied to.
#[derive(Clone, Debug)]
pub(super) enum Column {
    Same(Term),
    Table(Arc<[Int]>),
    Slots(Range<Slot>),
}

impl Column {
    fn at(&self, index: Term, span: Span) -> Term {
        match self {
            Column::Same(term) => term.clone(),
            Column::Table(table) => index.indexing(|index| code::Expr::Table(table.clone(), Box::new(index), span)),
            Column::Slots(slots) => {
                index.indexing(|index| code::Expr::Element(Box::new(Element { slots: slots.clone(), index, span })))
            }
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn list_literal(&mut self, written: &[Expr], span: Span) -> Checked<Value> {
        self.list_length(&Int::Small(written.len() as i64), span)?;
        let mut entries: Vec<Scalar> = Vec::with_capacity(written.len());
        for expr in written {
            let entry = match entries.first().map(|first| first.kind) {
                None => self.new_entry(expr)?,
                Some(Kind::Truth) => Scalar::truth(self.condition(expr)?),
                Some(_) => self.number(expr)?,
            };
            entries.push(self.hold_scalar(entry, expr.span));
        }
        Ok(Value::list(entries))
    }

    pub(super) fn fill(&mut self, count: &Expr, entry: &Expr) -> Checked<Value> {
        let length = self.constant_whole(count, "the length of a list")?;
        let length = self.list_length(&length, count.span)?;
        self.spend(length, count.span)?;
        let value = self.new_entry(entry)?;
        Ok(Value::list(vec![self.hold_scalar(value, entry.span); length]))
    }

    pub(super) fn index(&mut self, list: &Expr, index: &Expr, span: Span) -> Checked<Value> {
        let list = self.list(list)?;
        let position = self.position(index, list.entries.len(), span)?;
        self.entry(&list, position, span).map(Value::One)
    }

    /// An index, which is inside the list if it is a constant.
    pub(super) fn position(&mut self, index: &Expr, length: usize, span: Span) -> Checked<Term> {
        let term = self.whole(index, "an index")?;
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
            _ => Ok(term),
        }
    }

    pub(super) fn empty_list(&mut self, span: Span) -> Stop {
        self.mistake(Mistake::BadDraw("this needs an entry of a list that is empty".into()), span)
    }

    /// The entry at an index that [`position`](Self::position) gave.
    pub(super) fn entry(&mut self, list: &List, index: Term, span: Span) -> Checked<Scalar> {
        if let Some(at) = index.as_constant().and_then(Int::to_i64) {
            let entry = list.entries[at as usize - 1].clone();
            return Ok(if entry.is_constant() { entry } else { Scalar { kind: list.kind, ..entry } });
        }
        let [numerators, denominators] = self.columns(list, span)?;
        let index = if matches!(denominators, Column::Same(_)) { index } else { self.hold(index, span) };
        let denominator = denominators.at(index.clone(), span);
        self.settle(list.kind, numerators.at(index, span), denominator, span)
    }

    fn columns(&mut self, list: &List, span: Span) -> Checked<[Column; 2]> {
        if let Some(columns) = list.columns.get() {
            return Ok(columns.clone());
        }
        self.spend(list.entries.len(), span)?;
        let (entries, emitted) = (list.entries.iter().cloned(), self.code.len());
        let columns = match common_denominator(&list.entries).map(Term::constant) {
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

    fn new_entry(&mut self, expr: &Expr) -> Checked<Scalar> {
        match self.expr(expr)? {
            Value::One(scalar) => Ok(scalar),
            Value::List(_) => Err(self.refuse(expr.span, "a list cannot hold lists".into(), None)),
        }
    }

    fn list_length(&mut self, length: &Int, span: Span) -> Checked<usize> {
        let fitting = length.to_i64().and_then(|it| usize::try_from(it).ok()).filter(|&it| it <= LONGEST_LIST);
        fitting.ok_or_else(|| self.refuse_value(span, format!("a list has 0 to 100,000 entries, not {length}"), None))
    }
}
