//! Expressions: names, operators, and the types that each place expects.

use std::rc::Rc;

use super::lowerer::{Global, Lowerer, Place, Reach, Scope};
use super::report::{Checked, Stop, counted};
use super::term::Term;
use super::types::Type;
use super::value::{Kind, List, Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::dice::Dice;
use crate::language::syntax::{BuiltIn, Expr, ExprKind, Link, Name, Operator, Selector};
use crate::model::code::{self, TURNS};

/// A longer run of `+` and `-` is added up in a balanced tree.
const LONGEST_PLAIN_SUM: usize = 16;

impl<'f> Lowerer<'f> {
    /// Emits the statements that the expression needs first, and gives what is left to evaluate.
    pub(super) fn expr(&mut self, expr: &Expr) -> Checked<Value> {
        let span = expr.span;
        self.spend(1, span)?;
        self.depth += 1;
        let value = match &expr.kind {
            ExprKind::Number(number) => Ok(Value::One(Scalar::literal(number))),
            ExprKind::Bool(truth) => Ok(Value::One(Scalar::truth(Term::constant((*truth).into())))),
            ExprKind::List(entries) => self.list_literal(entries, span),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Record(fields) => self.record(fields, span),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Call(name, arguments) => self.call(name, arguments, span),
            ExprKind::Range(_) => Err(self.refuse(span, "a range is not a value; only `roll` takes one".into(), None)),
            ExprKind::Dice(dice) => self.dice_literal(dice, span),
            ExprKind::Part(whole, path) => self.part(whole, path),
            ExprKind::Power(parts) => self.power(&parts[0], &parts[1], span).map(Value::One),
            ExprKind::In(parts) => self.membership(&parts[0], &parts[1], span).map(Value::One),
            ExprKind::Negate(operand) => self.negate(operand, span),
            ExprKind::Not(operand) => self.not(operand, span),
            ExprKind::Chain(first, links) => match links[0].operator {
                Operator::And | Operator::Or => self.logic(first, links, links[0].operator, span),
                Operator::Equal | Operator::NotEqual => self.equality(first, &links[0], span),
                _ => self.chain(first, links, false),
            },
            ExprKind::If { arms, otherwise } => self.if_expression(arms, otherwise, span),
        };
        self.depth -= 1;
        value
    }

    pub(super) fn number(&mut self, expr: &Expr) -> Checked<Scalar> {
        match self.expr(expr)? {
            Value::One(scalar) if scalar.kind.is_number() => Ok(scalar),
            other => Err(self.mismatch(expr.span, "a number", &other)),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Checked<Term> {
        match self.expr(expr)? {
            Value::One(scalar) if scalar.kind == Kind::Truth => Ok(scalar.numerator),
            other => Err(self.mismatch(expr.span, "a condition", &other)),
        }
    }

    pub(super) fn list(&mut self, expr: &Expr) -> Checked<Rc<List>> {
        match self.expr(expr)? {
            Value::List(list) => Ok(list),
            other => Err(self.mismatch(expr.span, "a list", &other)),
        }
    }

    /// `role` says what the number is for: "an index".
    pub(super) fn whole(&mut self, expr: &Expr, role: &str) -> Checked<Term> {
        match self.number(expr)? {
            scalar if scalar.kind == Kind::Whole => Ok(scalar.numerator),
            other => Err(self.fraction(expr.span, role, &Value::One(other))),
        }
    }

    /// What can be an index.
    pub(super) fn whole_or_named(&mut self, expr: &Expr) -> Checked<Scalar> {
        match self.expr(expr)? {
            Value::One(scalar) if matches!(scalar.kind, Kind::Whole | Kind::Named(_)) => Ok(scalar),
            other if other.of_type() == Type::Number => Err(self.fraction(expr.span, "an index", &other)),
            other => Err(self.mismatch(expr.span, "a number", &other)),
        }
    }

    /// What `==` can compare.
    pub(super) fn comparable(&mut self, expr: &Expr) -> Checked<Scalar> {
        match self.expr(expr)? {
            Value::One(scalar) => Ok(scalar),
            other => Err(self.mismatch(expr.span, "a number", &other)),
        }
    }

    fn part(&mut self, whole: &Expr, path: &[Selector]) -> Checked<Value> {
        let value = self.expr(whole)?;
        let part = self.follow(value, whole.span, path)?;
        self.read(part)
    }

    pub(super) fn constant_whole(&mut self, expr: &Expr, role: &str) -> Checked<Int> {
        let term = match self.whole(expr, role) {
            // Only a condition on the state can have put the mistake off.
            Err(Stop::Left) if self.reach() == Reach::Surely => return Err(self.not_constant(expr.span, role)),
            term => term?,
        };
        term.as_constant().cloned().ok_or_else(|| self.not_constant(expr.span, role))
    }

    pub(super) fn not_constant(&mut self, span: Span, role: &str) -> Stop {
        let help = "it may use parameters, but no variable, draw or `turns`";
        self.refuse(span, format!("{role} is a constant, but this can change during the fight"), Some(help.into()))
    }

    fn name(&mut self, name: &Name) -> Checked<Value> {
        if let Some(local) = self.scope.locals.get(name.text.as_str()) {
            return local.clone().ok_or(Stop::Refused);
        }
        match (self.global(&name.text), self.place) {
            (Some((_, Global::Constant(value))), _) => Ok(value),
            (Some((_, Global::Variable { start, .. })), Place::FirstValue) => Ok(start),
            // A field that never changes is no constant for a parameter, since `--state` may move it.
            (Some((_, Global::Variable { now, .. })), Place::Parameter) => {
                self.keep_to_budget(now.size(), name.span)?;
                Ok(now.map(&self.meter, &mut |leaf| Scalar::in_slot(leaf.kind, TURNS)))
            }
            (Some((_, Global::Variable { now, .. })), _) => Ok(now),
            (Some(_), _) => self.call(name, &[], name.span),
            (None, Place::FirstValue | Place::Start) if name.text == "turns" => {
                Ok(Value::One(Scalar::whole(Term::ZERO)))
            }
            (None, _) if name.text == "turns" => Ok(Value::One(Scalar::in_slot(Kind::Whole, TURNS))),
            (None, _) => match Dice::parse(&name.text) {
                Some(dice) => self.dice_literal(&dice, name.span),
                None => Err(self.unknown(name, &["turns"])),
            },
        }
    }

    fn call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        match (self.global(&name.text), BuiltIn::named(&name.text)) {
            (Some((position, Global::Def(names, body))), _) => {
                let emitted = self.code.len();
                let scope = self.arguments(name, position, names, arguments)?;
                let value = self.inlined(scope, span, |lowerer| lowerer.expr(body))?;
                if names.is_empty() && self.code.len() == emitted {
                    self.remember(name, &value);
                }
                Ok(value)
            }
            (Some((_, Global::Constant(value))), _) if arguments.is_empty() => Ok(value),
            (Some((_, Global::Broken)), _) => Err(Stop::Refused),
            (Some(_), _) => Err(self.refuse(name.span, format!("`{}` is not a function", name.text), None)),
            (None, Some(built_in)) => self.built_in(built_in, name, arguments, span),
            (None, None) => Err(self.unknown(name, &BuiltIn::ALL.map(|(name, _)| name))),
        }
    }

    /// Keeps the value of a constant `def`, so that defs built on each other are worked out once each.
    fn remember(&mut self, name: &Name, value: &Value) {
        if value.is_constant()
            && !matches!(self.place, Place::FirstValue | Place::Start)
            && self.reach() != Reach::Never
            && !self.report.is_trial
            && let Some((_, global)) = self.globals.get_mut(name.text.as_str())
        {
            *global = Global::Constant(value.clone());
        }
    }

    /// Evaluates each argument once, from the left, and gives the scope of the `def` or rule at this position.
    pub(super) fn arguments(
        &mut self,
        callee: &Name,
        position: usize,
        names: &'f [Name],
        given: &[Expr],
    ) -> Checked<Scope> {
        self.expect_count(callee, names.len(), given)?;
        let is_rule = matches!(self.global(&callee.text), Some((_, Global::Rule(..))));
        let mut scope = Scope { horizon: position, ..Scope::default() };
        for (name, argument) in names.iter().zip(given) {
            let value = match self.expr(argument)? {
                value if is_rule => self.snapshot(value, argument.span)?,
                value => self.hold_value(value, argument.span),
            };
            scope.locals.insert(name.text.clone(), Some(value));
        }
        Ok(scope)
    }

    pub(super) fn expect_count(&mut self, callee: &Name, count: usize, given: &[Expr]) -> Checked<()> {
        if given.len() == count {
            return Ok(());
        }
        let message =
            format!("`{}` takes {}, not {}", callee.text, counted(count, "argument", "arguments"), given.len());
        Err(self.refuse(callee.span, message, None))
    }

    fn negate(&mut self, operand: &Expr, span: Span) -> Checked<Value> {
        let number = self.number(operand)?;
        self.settle(number.kind, number.numerator.negated(span), number.denominator, span).map(Value::One)
    }

    fn not(&mut self, operand: &Expr, span: Span) -> Checked<Value> {
        let condition = self.condition(operand)?;
        self.settle(Kind::Truth, condition.not(), Term::ONE, span).map(Value::One)
    }

    fn equality(&mut self, first: &Expr, link: &Link, span: Span) -> Checked<Value> {
        let a = self.comparable(first)?;
        let b = match self.expr(&link.operand)? {
            Value::One(b) if a.kind.of_type() == b.kind.of_type() => b,
            other => return Err(self.mismatch(link.operand.span, &self.noun(&a.kind.of_type()), &other)),
        };
        self.arithmetic(link.operator, a, b, span).map(Value::One)
    }

    /// With `floors`, a closing `/` rounds down, which needs no fraction with a changing denominator.
    pub(super) fn chain(&mut self, first: &Expr, links: &[Link], floors: bool) -> Checked<Value> {
        if links.len() > LONGEST_PLAIN_SUM && matches!(links[0].operator, Operator::Add | Operator::Subtract) {
            return self.long_sum(first, links);
        }
        let mut value = self.number(first)?;
        for (position, link) in links.iter().enumerate() {
            let operand = self.number(&link.operand)?;
            let operator = if floors && position + 1 == links.len() { Operator::FloorDivide } else { link.operator };
            value = self.arithmetic(operator, value, operand, Span { end: link.operand.span.end, ..first.span })?;
        }
        Ok(Value::One(value))
    }

    fn long_sum(&mut self, first: &Expr, links: &[Link]) -> Checked<Value> {
        let span = Span { end: links[links.len() - 1].operand.span.end, ..first.span };
        let (mut added, mut taken) = (vec![self.number(first)?], Vec::new());
        for link in links {
            let side = if link.operator == Operator::Add { &mut added } else { &mut taken };
            let emitted = self.code.len();
            side.push(self.number(&link.operand)?);
            // Dice are added as they are thrown, so that only their sum has to be remembered.
            if self.has_drawn_since(emitted) {
                let sum = self.combine_all(code::Operator::Add, std::mem::take(side), span)?;
                side.push(self.hold_scalar(sum, span));
            }
        }
        let added = self.combine_all(code::Operator::Add, added, span)?;
        let taken = self.combine_all(code::Operator::Add, taken, span)?;
        self.combine(code::Operator::Subtract, added, taken, span).map(Value::One)
    }
}
