//! Parameters and variables, and the values that a user gives for them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lowerer::{Global, Lowerer, Place};
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Kind, Scalar, Value};
use crate::base::error::{Error, shortened};
use crate::base::integer::Int;
use crate::base::source::{FileId, SourceMap, Span};
use crate::language::parse_expression;
use crate::language::syntax::{Declaration, Expr, File, Name};
use crate::model::code::Slot;
use crate::model::quantity::LARGEST;
use crate::model::setup::{Parameter, Setup};
use crate::model::{Variable, VariableKind};

const LARGEST_GIVEN: i64 = 10i64.pow(18);
/// What a slot of the state counts for, in operations of code.
const VARIABLE_SIZE: usize = 3;

impl<'f> Lowerer<'f> {
    /// Gives every declared name its meaning.
    pub(super) fn declare(&mut self, file: &'f File, setup: &Setup) -> Vec<Parameter> {
        let given = self.given_parameters(file, setup);
        let mut parameters = Vec::new();
        for (position, declaration) in file.declarations.iter().enumerate() {
            self.enter(position);
            let (name, global) = match declaration {
                Declaration::Param { name, default, description } => {
                    let value = self.parameter(name, default, given.get(name.text.as_str()).copied());
                    parameters.extend(value.as_ref().ok().and_then(Value::to_public).map(|value| Parameter {
                        name: name.text.clone(),
                        description: description.clone().unwrap_or_default(),
                        value,
                    }));
                    (name, value.map(Global::Constant))
                }
                Declaration::Var { name, start } => (name, self.variable(name, start)),
                Declaration::Def { name, arguments, value } => (name, Ok(Global::Def(arguments, value))),
                Declaration::Rule { name, arguments, body } => (name, Ok(Global::Rule(arguments, body))),
                _ => continue,
            };
            self.globals.insert(&name.text, (position, global.unwrap_or(Global::Broken)));
        }
        parameters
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

    pub(super) fn new_variable(&mut self, name: String, kind: VariableKind, list: Option<String>, start: i128) -> Slot {
        self.code_size += VARIABLE_SIZE + name.len() / 32;
        self.variables.push(Variable { name, kind, list, start });
        self.variables.len() - 1
    }

    pub(super) fn cell(&mut self, value: &Int, span: Span) -> Checked<i128> {
        let cell = value.to_i128().filter(|value| (-LARGEST..=LARGEST).contains(value));
        cell.ok_or_else(|| {
            self.refuse_value(span, "this is past 4e37, the most that a variable holds exactly".into(), None)
        })
    }

    /// Starts variables where the user asks.
    pub(super) fn move_starts(&mut self, setup: &Setup) {
        let mut moved = FxHashSet::default();
        for (name, text) in &setup.states {
            self.enter(usize::MAX);
            _ = self.move_start(name, text, &mut moved);
        }
    }

    fn move_start(&mut self, name: &str, text: &str, moved: &mut FxHashSet<Slot>) -> Checked<()> {
        let unspaced = |name: &str| name.chars().filter(|it| !it.is_whitespace()).collect::<String>();
        let wanted = unspaced(name);
        let is_wanted = |name: &str| name.chars().filter(|it| *it != ' ').eq(wanted.chars());
        let (slots, old) = match (self.global(&wanted), self.variables.iter().position(|it| is_wanted(&it.name))) {
            (Some((_, Global::Variable { slots, now, .. })), _) => (slots, now),
            (Some((_, Global::Broken)), _) => return Err(Stop::Refused),
            (_, Some(slot)) => {
                let kind = if self.variables[slot].kind == VariableKind::Truth { Kind::Truth } else { Kind::Whole };
                (slot..slot + 1, Value::One(Scalar { kind, ..Scalar::whole(Term::slot(slot)) }))
            }
            (other, None) => {
                let known =
                    self.variables.iter().flat_map(|it| it.list.as_deref().into_iter().chain([it.name.as_str()]));
                let error = Error::unknown("variable", name, known);
                let is_constant = matches!(other, Some((_, Global::Constant(_))));
                let help = format!("`{wanted}` is a constant; a parameter is set with `{wanted}={}`", shortened(text));
                return Err(self.reject(if is_constant { error.with_help(help) } else { error }));
            }
        };
        let expr = self.given(format!("<state {}>", shortened(name)), text, parse_expression)?;
        if !slots.clone().all(|slot| moved.insert(slot)) {
            return Err(self.refuse(expr.span, format!("the start of `{}` is given twice", shortened(name)), None));
        }
        let value = self.start(&expr)?;
        self.expect_storable(&old, &value, expr.span)?;
        for (slot, start) in slots.zip(self.cells(&value, expr.span)?) {
            let variable = &mut self.variables[slot];
            if start < 0 && variable.kind != VariableKind::Number {
                return Err(self.refuse(expr.span, format!("`{}` cannot be negative", shortened(name)), None));
            }
            variable.start = start;
        }
        Ok(())
    }

    fn given_parameters<'s>(&mut self, file: &File, setup: &'s Setup) -> FxHashMap<&'s str, &'s str> {
        let names = |of_variables: bool| {
            file.declarations.iter().filter_map(move |declaration| match declaration {
                Declaration::Param { name, .. } if !of_variables => Some(name.text.as_str()),
                Declaration::Var { name, .. } if of_variables => Some(name.text.as_str()),
                _ => None,
            })
        };
        let mut given = FxHashMap::default();
        for (name, text) in &setup.parameters {
            if !names(false).any(|known| known == name) {
                let error = Error::unknown("parameter", name, names(false));
                let help =
                    format!("`{name}` is a variable; start it elsewhere with `--state {name}={}`", shortened(text));
                self.reject(if names(true).any(|known| known == name) { error.with_help(help) } else { error });
            } else if let Some(earlier) = given.insert(name.as_str(), text.as_str()) {
                let values = format!("as {:?} and as {:?}", shortened(earlier), shortened(text));
                self.reject(Error::new(format!("the parameter `{name}` is given twice, {values}")));
            }
        }
        given
    }

    fn parameter(&mut self, name: &Name, default: &Expr, given: Option<&str>) -> Checked<Value> {
        let Some(text) = given else { return self.constant(default, "a parameter") };
        let expr = self.given(format!("<parameter {}>", name.text), text, parse_expression)?;
        let value = self.constant(&expr, "a parameter")?;
        if let Some(model) = self.unreached(|lowerer| lowerer.expr(default)).filter(|model| !value.is_like(model)) {
            let message = format!("`{}` is {}, but this is {}", name.text, model.noun(), value.noun());
            return Err(self.refuse(expr.span, message, Some(format!("its default is `{}`", self.text(default.span)))));
        }
        let mut constants = value.entries().iter().filter_map(Scalar::as_constant);
        if constants.any(|(numerator, denominator)| numerator.abs() > denominator * LARGEST_GIVEN) {
            return Err(self.refuse(expr.span, "a parameter is at most 1e18 in size".into(), None));
        }
        Ok(value)
    }

    fn variable(&mut self, name: &Name, expr: &Expr) -> Checked<Global<'f>> {
        let start = self.start(expr)?;
        self.expect_storable(&start, &start, expr.span)?;
        let (first, kind) = (self.variables.len(), start.kind());
        let variable_kind = if kind == Kind::Truth { VariableKind::Truth } else { VariableKind::Number };
        for (position, cell) in self.cells(&start, expr.span)?.into_iter().enumerate() {
            self.spend(1, expr.span)?;
            let list = matches!(start, Value::List(_)).then(|| name.text.clone());
            let name = if list.is_some() { format!("{}[{}]", name.text, position + 1) } else { name.text.clone() };
            self.new_variable(name, variable_kind, list, cell);
        }
        let slots = first..self.variables.len();
        let now = slots.clone().map(|slot| Scalar { kind, ..Scalar::whole(Term::slot(slot)) });
        Ok(Global::Variable { now: start.with_entries(now.collect()), slots, start })
    }

    fn start(&mut self, expr: &Expr) -> Checked<Value> {
        self.place = Place::Start;
        let value = self.constant(expr, "a variable's first value");
        self.place = Place::Formula;
        value
    }

    fn cells(&mut self, value: &Value, span: Span) -> Checked<Vec<i128>> {
        value.entries().iter().filter_map(|it| it.numerator.as_constant()).map(|it| self.cell(it, span)).collect()
    }

    fn constant(&mut self, expr: &Expr, role: &str) -> Checked<Value> {
        match self.apart(|lowerer| lowerer.expr(expr)).1 {
            Ok(value) if value.is_constant() => Ok(value),
            Err(Stop::Refused) => Err(Stop::Refused),
            _ => Err(self.not_constant(expr.span, role)),
        }
    }
}
