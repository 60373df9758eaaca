//! Gives every declared name its meaning, and parameters the values that the user sets.

use super::lowerer::{Global, Lowerer, Place};
use super::parts::constant_position;
use super::report::{Checked, Stop};
use super::term::Term;
use super::types::{Enum, EnumId};
use super::value::{Kind, List, Scalar, Value};
use crate::base::error::{Error, shortened};
use crate::base::integer::Int;
use crate::base::source::{FileId, SourceMap, Span};
use crate::language::parse_expression;
use crate::language::syntax::{Declaration, Expr, ExprKind, File, Name, Selector, SelectorKind};
use crate::model::setup::{Parameter, Setup, root_of};

const LARGEST_GIVEN: i64 = 10i64.pow(18);

impl<'f> Lowerer<'f> {
    pub(super) fn declare(&mut self, file: &'f File, setup: &Setup) -> Vec<Parameter> {
        self.check_given_parameters(file, setup);
        let mut parameters = Vec::new();
        for (position, declaration) in file.declarations.iter().enumerate() {
            self.enter(position);
            let (name, global) = match declaration {
                Declaration::Param { name, default, description } => {
                    let value = self.parameter(name, default, setup);
                    parameters.extend(value.iter().flat_map(|it| self.public(it, name.span)).map(|value| Parameter {
                        name: name.text.clone(),
                        description: description.clone().unwrap_or_default(),
                        value,
                    }));
                    (name, value.map(Global::Constant))
                }
                Declaration::Var { name, start, is_timer } => (name, self.variable(name, start, *is_timer)),
                Declaration::Enum { name, members } => (name, self.declare_enum(name, members, position)),
                Declaration::Def { name, arguments, value } => (name, Ok(Global::Def(arguments, value))),
                Declaration::Rule { name, arguments, body } => (name, Ok(Global::Rule(arguments, body))),
                _ => continue,
            };
            self.globals.insert(&name.text, (position, global.unwrap_or(Global::Broken)));
        }
        parameters
    }

    /// An enum's own name is the list of its values.
    fn declare_enum(&mut self, name: &Name, members: &'f [Name], position: usize) -> Checked<Global<'f>> {
        let id = EnumId(self.enums.len() as u32);
        self.enums.push(Enum { name: name.text.clone(), members: members.iter().map(|it| it.text.clone()).collect() });
        let value =
            |number| Value::One(Scalar { kind: Kind::Named(id), ..Scalar::whole(Term::constant(Int::Small(number))) });
        let values = List::of_alike((1..=members.len() as i64).map(value).collect(), &self.meter);
        for (member, value) in members.iter().zip(&values.entries) {
            self.globals.insert(&member.text, (position, Global::Constant(value.clone())));
        }
        values.labels.set(Some(id));
        self.admit(Value::List(values), name.span).map(Global::Constant)
    }

    /// Parses a text that the user gave, as a source that messages can point into.
    pub(super) fn given<T>(
        &mut self,
        name: String,
        text: &str,
        parse: fn(&SourceMap, FileId) -> Result<T, Error>,
    ) -> Checked<T> {
        let file = self.sources.add(&name, text);
        parse(&self.sources, file).map_err(|error| self.reject(error))
    }

    pub(super) fn reject(&mut self, error: Error) -> Stop {
        self.report.include(&error);
        Stop::Refused
    }

    /// Where a name that the user gave, such as `party[2].hp`, has its root, and the steps from there.
    pub(super) fn given_path(&mut self, name: &str) -> Checked<(Span, Vec<Selector>)> {
        let expr = self.given("<name>".into(), name, parse_expression)?;
        match expr.kind {
            ExprKind::Part(root, path) if matches!(root.kind, ExprKind::Name(_)) => Ok((root.span, path)),
            _ => Err(self.refuse(expr.span, "expected a name, or a part such as `party[2].hp`".into(), None)),
        }
    }

    pub(super) fn constant(&mut self, expr: &Expr, place: Place, role: &str) -> Checked<Value> {
        match self.at(place, |lowerer| lowerer.apart(|lowerer| lowerer.expr(expr)).1) {
            Ok(value) if value.is_constant() => Ok(value),
            Err(Stop::Refused) => Err(Stop::Refused),
            _ => Err(self.not_constant(expr.span, role)),
        }
    }

    fn check_given_parameters(&mut self, file: &File, setup: &Setup) {
        let names = |of_variables: bool| {
            file.declarations.iter().filter_map(move |declaration| match declaration {
                Declaration::Param { name, .. } if !of_variables => Some(name.text.as_str()),
                Declaration::Var { name, .. } if of_variables => Some(name.text.as_str()),
                _ => None,
            })
        };
        for (position, (name, text)) in setup.parameters.iter().enumerate() {
            let root = root_of(name);
            if !names(false).any(|known| known == root) {
                let error = Error::unknown("parameter", root, names(false));
                let help =
                    format!("`{name}` is a variable; start it elsewhere with `--state {name}={}`", shortened(text));
                self.reject(if names(true).any(|known| known == root) { error.with_help(help) } else { error });
            } else if let Some((_, earlier)) = setup.parameters[..position].iter().find(|(earlier, _)| earlier == name)
            {
                let values = format!("as {:?} and as {:?}", shortened(earlier), shortened(text));
                self.reject(Error::new(format!("the parameter `{name}` is given twice, {values}")));
            }
        }
    }

    fn parameter(&mut self, name: &Name, default: &Expr, setup: &Setup) -> Checked<Value> {
        let given = || setup.parameters.iter().filter(|(given, _)| root_of(given) == name.text);
        let (whole, mut settings) = (given().rfind(|(given, _)| *given == name.text), Vec::new());
        let mut value = match whole {
            None => self.constant(default, Place::Parameter, "a parameter")?,
            Some((name, text)) => {
                let model = self.at(Place::Parameter, |lowerer| lowerer.unreached(|lowerer| lowerer.expr(default)));
                settings.push((name, Vec::new()));
                self.given_value(name, text, model.as_ref(), default)?
            }
        };
        for (part, text) in given().filter(|(given, _)| *given != name.text) {
            let (span, path) = self.given_path(part)?;
            let mut positions = Vec::new();
            value = self.replace(&value, span, &path, &mut positions, &mut |lowerer, old| {
                lowerer.given_value(part, text, Some(old), default)
            })?;
            let overlaps = |other: &Vec<usize>| other.starts_with(&positions) || positions.starts_with(other);
            if let Some((other, _)) = settings.iter().find(|(other, at)| *other != part && overlaps(at)) {
                let message = format!("`{}` and `{}` set the same thing", shortened(other), shortened(part));
                return Err(self.reject(Error::new(message)));
            }
            settings.push((part, positions));
        }
        self.admit(value, name.span)
    }

    /// The value that the user gave in place of one like `model`.
    fn given_value(&mut self, name: &str, text: &str, model: Option<&Value>, default: &Expr) -> Checked<Value> {
        let expr = self.given(format!("<parameter {name}>"), text, parse_expression)?;
        let value = self.constant(&expr, Place::Parameter, "a parameter")?;
        if let Some(model) = model.filter(|model| !value.is_like(model)) {
            let message =
                format!("`{name}` is {}, but this is {}", self.noun(&model.of_type()), self.noun(&value.of_type()));
            return Err(self.refuse(expr.span, message, Some(format!("its default is `{}`", self.text(default.span)))));
        }
        let mut constants = value.leaves().into_iter().filter_map(Scalar::as_constant);
        if constants.any(|(numerator, denominator)| numerator.abs() > denominator * LARGEST_GIVEN) {
            return Err(self.refuse(expr.span, "a parameter is at most 1e18 in size".into(), None));
        }
        Ok(value)
    }

    /// The value with the part at the end of a path changed. It notes the position that each step takes.
    fn replace(
        &mut self,
        whole: &Value,
        span: Span,
        path: &[Selector],
        positions: &mut Vec<usize>,
        change: &mut dyn FnMut(&mut Self, &Value) -> Checked<Value>,
    ) -> Checked<Value> {
        let [selector, rest @ ..] = path else { return change(self, whole) };
        let position = self.constant_step(whole, span, selector)?;
        positions.push(position);
        self.keep_to_budget(whole.size(), span)?;
        let old = whole.parts().nth(position).ok_or(Stop::Refused)?;
        let new = self.replace(old, selector.span, rest, positions, change)?;
        // An empty list suits any list, so a new part may clash with its neighbours though not with the old one.
        let entry = if let Value::List(list) = whole { list.entry_type() } else { None };
        match entry.filter(|entry| entry.unify(&new.of_type()).is_none()) {
            Some(entry) => Err(self.mismatch(selector.span, &self.noun(entry), &new)),
            None => Ok(whole.replacing(position, new, &self.meter)),
        }
    }

    /// The position among a value's parts that a step of the user's leads to.
    pub(super) fn constant_step(&mut self, whole: &Value, span: Span, selector: &Selector) -> Checked<usize> {
        match (&selector.kind, whole) {
            (SelectorKind::Field(name), _) => self.field_position(whole, span, name),
            (SelectorKind::Index(index), Value::List(list)) => {
                let (_, term) =
                    self.at(Place::Parameter, |lowerer| lowerer.apart(|lowerer| lowerer.whole_or_named(index)));
                let term =
                    term.map_err(
                        |stop| if stop == Stop::Left { self.not_constant(index.span, "this index") } else { stop },
                    )?;
                self.expect_inside(&term.numerator, index, list.entries.len(), selector.span)?;
                constant_position(&term.numerator).ok_or_else(|| self.not_constant(index.span, "this index"))
            }
            (SelectorKind::Index(_), _) => Err(self.mismatch(span, "a list", whole)),
        }
    }
}
