//! Making lists and records.

use std::rc::Rc;

use super::limits::LONGEST_LIST;
use super::loops::Values;
use super::lowerer::Lowerer;
use super::report::{Checked, Stop};
use super::term::Term;
use super::types::Type;
use super::value::{List, Record, Value};
use crate::base::error::Diagnostic;
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{Comprehension, Expr, Name};
use crate::model::code::Mistake;

/// The entries of a list so far, and the type that they share.
#[derive(Default)]
struct Entries {
    values: Vec<Value>,
    of_type: Option<Type>,
}

impl Lowerer<'_> {
    pub(super) fn list_literal(&mut self, written: &[Expr], span: Span) -> Checked<Value> {
        self.list_length(&Int::Small(written.len() as i64), span)?;
        let mut entries = Entries { values: Vec::with_capacity(written.len()), of_type: None };
        written.iter().try_for_each(|expr| self.push_entry(&mut entries, expr))?;
        self.admit(Value::List(List::new(entries.values, entries.of_type, &self.meter)), span)
    }

    pub(super) fn comprehension(&mut self, comprehension: &Comprehension, span: Span) -> Checked<Value> {
        let mut entries = Entries::default();
        let values = self.each_round(comprehension, |lowerer, passes| {
            if let Some(filter) = comprehension.filter.as_ref().filter(|_| !passes.is_one()) {
                let message = "a list's length is a constant, but this can change during the fight";
                let help =
                    "`sum`, `min`, `max`, `count`, `any` and `all` take such a test; a list needs `if C then A else B`";
                return Err(lowerer.refuse(filter.span, message.into(), Some(help.into())));
            }
            lowerer.push_entry(&mut entries, &comprehension.value)
        })?;
        entries.values.shrink_to_fit();
        let list = List::new(entries.values, entries.of_type, &self.meter);
        if let Values::Entries(over) = values {
            list.labels.set(over.labels.get().filter(|_| over.entries.len() == list.entries.len()));
        }
        self.admit(Value::List(list), span)
    }

    /// Calls `round` with the index bound to each value that may pass the filter, and whether it does.
    pub(super) fn each_round(
        &mut self,
        Comprehension { value, iteration, filter }: &Comprehension,
        mut round: impl FnMut(&mut Self, Term) -> Checked<()>,
    ) -> Checked<Values> {
        let values = self.values(&iteration.over)?;
        self.list_length(&i128::from(values.count()).into(), iteration.over.span)?;
        let mut is_checked = false;
        for offset in 0..values.count() {
            self.spend(1, value.span)?;
            self.with_local(&iteration.index, values.at(offset), |lowerer| {
                let passes = filter.as_ref().map_or(Ok(Term::ONE), |filter| lowerer.condition(filter))?;
                is_checked |= !passes.is_zero();
                if passes.is_zero() { Ok(()) } else { round(lowerer, passes) }
            })?;
        }
        if let Some(first) = values.example().filter(|_| !is_checked) {
            self.with_local(&iteration.index, first, |lowerer| {
                filter.iter().for_each(|filter| _ = lowerer.unreached(|lowerer| lowerer.condition(filter)));
                lowerer.unreached(|lowerer| lowerer.expr(value));
            });
        }
        Ok(values)
    }

    fn push_entry(&mut self, entries: &mut Entries, expr: &Expr) -> Checked<()> {
        let emitted = self.code.len();
        let entry = self.expr(expr)?;
        let own = entry.of_type();
        entries.of_type = Some(match &entries.of_type {
            None => own,
            Some(so_far) => so_far.unify(&own).ok_or_else(|| self.mismatch(expr.span, &self.noun(so_far), &entry))?,
        });
        self.keep_to_budget(entry.size(), expr.span)?;
        entries.values.push(self.hold_value(entry, expr.span));
        if self.has_drawn_since(emitted) {
            self.leave_gap();
        }
        Ok(())
    }

    pub(super) fn fill(&mut self, count: &Expr, entry: &Expr) -> Checked<Value> {
        let length = self.constant_whole(count, "the length of a list")?;
        let length = self.list_length(&length, count.span)?;
        self.spend(length, count.span)?;
        let emitted = self.code.len();
        let value = self.expr(entry)?;
        if length > 1 && self.has_drawn_since(emitted) {
            let (count, text) = (self.text(count.span), self.text(entry.span));
            let help =
                format!("for separate draws write `[{text} for i in 1..{count}]`; to copy one, name it with `let`");
            self.warn(entry.span, |lowerer| {
                Diagnostic::warning(&lowerer.sources, entry.span, "this is drawn once, and copied to every entry")
                    .with_help(help)
            });
        }
        let (value, span) = (self.hold_value(value, entry.span), count.span.to(entry.span));
        let of_type = (length > 0).then(|| value.of_type());
        self.admit(Value::List(List::new(vec![value; length], of_type, &self.meter)), span)
    }

    pub(super) fn record(&mut self, written: &[(Name, Expr)], span: Span) -> Checked<Value> {
        let mut fields = Vec::new();
        for (place, (name, expr)) in written.iter().enumerate() {
            let value = self.expr(expr)?;
            fields.push((Rc::<str>::from(name.text.as_str()), self.hold_value(value, expr.span), place));
        }
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        let mut order = vec![0; fields.len()];
        fields.iter().enumerate().for_each(|(position, (.., place))| order[*place] = position);
        let fields = fields.into_iter().map(|(name, value, _)| (name, value)).collect();
        self.admit(Value::Record(Record::new(fields, order.into(), &self.meter)), span)
    }

    pub(super) fn empty_list(&mut self, span: Span) -> Stop {
        self.mistake(Mistake::BadDraw("this needs an entry of a list that is empty".into()), span)
    }

    fn list_length(&mut self, length: &Int, span: Span) -> Checked<usize> {
        let fitting = length.to_i64().and_then(|it| usize::try_from(it).ok()).filter(|&it| it <= LONGEST_LIST);
        fitting.ok_or_else(|| self.refuse_value(span, format!("a list has 0 to 100,000 entries, not {length}"), None))
    }
}
