//! Values and variables as the user sees them: with the names of fields and of enums' values.

use rustc_hash::FxHashMap;

use super::lowerer::{Global, Lowerer};
use super::parts::constant_position;
use super::report::{Checked, Stop};
use super::types::EnumId;
use super::value::{Kind, Scalar, Value};
use crate::base::source::Span;
use crate::language::syntax::{Declaration, File};
use crate::model::{Layout, setup};

/// The enum that names the entries of all the lists in one place of a variable, such as the rows of a table. A place
/// is written as a path with its indices left out.
type Labels = FxHashMap<String, EnumId>;

impl Lowerer<'_> {
    /// A copy of a constant for the caller. It is counted, since it shares nothing with other copies.
    pub(super) fn public(&mut self, value: &Value, span: Span) -> Checked<setup::Value> {
        let (public, text) = match value {
            Value::One(scalar) => match (scalar.kind, self.name_of(scalar)) {
                (Kind::Truth, _) => (setup::Value::Truth(scalar.numerator.is_one()), 0),
                (_, Some(name)) => (setup::Value::Name(name.to_owned()), name.len()),
                (_, None) => (setup::Value::Number(scalar.to_number().ok_or(Stop::Refused)?), scalar.digit_bytes()),
            },
            Value::List(list) => {
                let mut entries = Vec::with_capacity(list.entries.len());
                for entry in &list.entries {
                    entries.push(self.public(entry, span)?);
                }
                (setup::Value::List(entries), 0)
            }
            Value::Record(record) => {
                let fields = record.as_written().map(|(name, value)| Ok((name.to_string(), self.public(value, span)?)));
                let fields = fields.collect::<Checked<_>>()?;
                (setup::Value::Record(fields), record.fields.iter().map(|(name, _)| name.len() + 64).sum())
            }
        };
        self.meter.add(size_of::<setup::Value>() + text);
        self.keep_to_budget(1 + text / 64, span).map(|()| public)
    }

    /// Of a constant value of an enum.
    pub(super) fn name_of(&self, scalar: &Scalar) -> Option<&str> {
        let Kind::Named(id) = scalar.kind else { return None };
        Some(&self.enumeration(id).members[constant_position(&scalar.numerator)?])
    }

    /// Gives each slot of the declared variables its full name, and tells how the slots make up each variable.
    pub(super) fn name_variables(&mut self, file: &File) -> Checked<Vec<(String, Layout)>> {
        let mut layouts = Vec::new();
        for declaration in &file.declarations {
            let Declaration::Var { name, .. } = declaration else { continue };
            let Some((_, Global::Variable { slots, now, .. })) = self.globals.get(&*name.text).cloned() else {
                continue;
            };
            if now.as_scalar().is_none() {
                self.variables[slots].iter_mut().for_each(|variable| variable.list = Some(name.text.clone()));
            }
            let mut labels = Labels::default();
            find_labels(&now, "", &mut labels);
            if now.size() > 0 {
                layouts.push((name.text.clone(), self.layout(&now, name.text.clone(), "", &labels, name.span)?));
            }
        }
        Ok(layouts)
    }

    fn layout(&mut self, value: &Value, name: String, place: &str, labels: &Labels, span: Span) -> Checked<Layout> {
        self.meter.add(size_of::<Layout>() + name.len());
        self.keep_to_budget(1 + name.len() / 64, span)?;
        match value {
            Value::One(scalar) => match (scalar.slot(), scalar.kind) {
                (Some(slot), _) => {
                    self.variables[slot].name = name;
                    Some(Layout::Slot(slot))
                }
                (None, Kind::Truth) => Some(Layout::Truth(scalar.numerator.is_one())),
                (None, Kind::Named(id)) => constant_position(&scalar.numerator)
                    .map(|at| Layout::Name(self.enumeration(id).members.clone(), at)),
                (None, _) => scalar.to_number().map(|number| Layout::Number(Box::new(number))),
            }
            .ok_or(Stop::Refused),
            Value::List(list) => {
                let members = labels.get(place).map(|&id| self.enumeration(id).members.clone());
                let members = members.filter(|members| members.len() == list.entries.len());
                let index = |at: usize| members.as_ref().map_or_else(|| (at + 1).to_string(), |it| it[at].clone());
                let place = format!("{place}[]");
                let entry = |(at, entry)| self.layout(entry, format!("{name}[{}]", index(at)), &place, labels, span);
                list.entries.iter().enumerate().map(entry).collect::<Checked<_>>().map(Layout::List)
            }
            Value::Record(record) => {
                let fields = record.as_written().map(|(field, value)| {
                    let layout =
                        self.layout(value, format!("{name}.{field}"), &format!("{place}.{field}"), labels, span);
                    Ok((field.to_string(), layout?))
                });
                fields.collect::<Checked<_>>().map(Layout::Record)
            }
        }
    }
}

fn find_labels(value: &Value, place: &str, labels: &mut Labels) {
    match value {
        Value::One(_) => {}
        Value::List(list) => {
            if let Some(id) = list.labels.get() {
                labels.entry(place.to_owned()).or_insert(id);
            }
            let place = format!("{place}[]");
            list.entries.iter().for_each(|entry| find_labels(entry, &place, labels));
        }
        Value::Record(record) => {
            record.fields.iter().for_each(|(field, value)| find_labels(value, &format!("{place}.{field}"), labels));
        }
    }
}
