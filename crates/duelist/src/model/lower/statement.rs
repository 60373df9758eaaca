//! Statements: blocks, assignments, `together` and `do`.

use std::ops::Range;

use super::lowerer::{Global, Lowerer, Reach, Together};
use super::report::{Checked, Stop, counted};
use super::value::{Kind, Scalar, Value};
use crate::base::error::Diagnostic;
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{self, Expr, ExprKind, Name, Operator, StatementKind};
use crate::model::code::{Element, Slot, Statement};

impl<'f> Lowerer<'f> {
    /// It goes on after a statement with an error, and so never gives `Stop::Refused`.
    pub(super) fn block(&mut self, block: &'f [syntax::Statement]) -> Checked<()> {
        let first_local = self.next_local;
        self.depth += 1;
        let mut result = Ok(());
        for (position, statement) in block.iter().enumerate() {
            if self.statement(statement) == Err(Stop::Left) {
                self.check_unreached(&block[position + 1..]);
                result = Err(Stop::Left);
                break;
            }
        }
        for statement in block {
            if let StatementKind::Let { name, .. } = &statement.kind {
                self.scope.locals.remove(name.text.as_str());
            }
        }
        self.depth -= 1;
        self.next_local = first_local;
        result
    }

    /// Checks the types of statements that never run, the first time that they are met so.
    pub(super) fn check_unreached(&mut self, block: &'f [syntax::Statement]) {
        if self.report.is_trial {
            return;
        }
        if block.first().is_some_and(|first| self.checked_blocks.insert(first.span)) {
            self.unreached(|lowerer| lowerer.block(block));
        }
    }

    fn statement(&mut self, statement: &'f syntax::Statement) -> Checked<()> {
        let (span, first_local) = (statement.span, self.next_local);
        self.spend(1, span)?;
        if !matches!(statement.kind, StatementKind::For { .. } | StatementKind::Together(_)) {
            self.flow.steps = self.flow.steps.saturating_add(1);
        }
        let result = match &statement.kind {
            StatementKind::Let { name, value } => return self.define(name, value),
            StatementKind::Assign { target, index, operator, value } => {
                self.assign(target, index.as_deref(), *operator, value, span)
            }
            StatementKind::If { arms, otherwise } => self.if_statement(arms, otherwise, span),
            StatementKind::For { index, range, body } => self.for_loop(index, range, body),
            StatementKind::Break => self.leave_loop(span),
            StatementKind::Do { rule, arguments } => self.run_rule(rule, arguments, span),
            StatementKind::Together(body) => self.together(body, span),
        };
        self.next_local = first_local;
        // Where nothing runs, the next statement is checked whatever this one does.
        if self.flow.guard == Reach::Never { Ok(()) } else { result }
    }

    fn define(&mut self, name: &'f Name, expr: &Expr) -> Checked<()> {
        let value = self.expr(expr).and_then(|value| self.snapshot(value, expr.span));
        let result = value.as_ref().map(|_| ()).map_err(|stop| *stop);
        self.scope.locals.insert(&name.text, value.ok());
        if self.flow.guard == Reach::Never { Ok(()) } else { result }
    }

    fn run_rule(&mut self, rule: &Name, arguments: &[Expr], span: Span) -> Checked<()> {
        let Some((position, Global::Rule(names, body))) = self.global(&rule.text) else {
            return Err(self.refuse(rule.span, format!("`{}` is not a rule", rule.text), None));
        };
        let scope = self.arguments(rule, position, names, arguments)?;
        self.inlined(scope, span, |lowerer| lowerer.block(body))
    }

    fn together(&mut self, body: &'f [syntax::Statement], span: Span) -> Checked<()> {
        if self.flow.together.is_some() {
            return self.block(body);
        }
        self.flow.together = Some(Together { loop_depth: self.flow.loop_depth, changed: 0..0 });
        let result = self.block(body);
        let changed = self.flow.together.take().unwrap_or_default().changed;
        result.map(|()| self.check_endings(changed, span))
    }

    pub(super) fn check_endings(&mut self, slots: Range<Slot>, span: Span) {
        if includes_any(&self.ending_reads, &slots) {
            self.flow.may_have_ended = true;
            self.flow.ender.get_or_insert(span);
        }
        if !slots.is_empty() {
            self.emit(Statement::CheckEndings(slots));
        }
    }

    fn assign(
        &mut self,
        target: &Name,
        index: Option<&Expr>,
        operator: Option<Operator>,
        expr: &Expr,
        span: Span,
    ) -> Checked<()> {
        let (mut slots, mut old) = match self.global(&target.text) {
            Some((_, Global::Variable { slots, now, .. })) => (slots, now),
            Some((_, Global::Broken)) => return Err(Stop::Refused),
            _ => return Err(self.refuse(target.span, format!("`{}` is not a variable", target.text), None)),
        };
        let mut element = None;
        if let Some(index) = index {
            let Value::List(list) = old else { return Err(self.mismatch(target.span, "a list", &old)) };
            let at = Span { end: index.span.end, ..target.span };
            let at = self.through_bracket(at);
            let mut position = self.position(index, slots.len(), at)?;
            if let Some(position) = position.as_constant().and_then(Int::to_i64) {
                slots = slots.start + position as usize - 1..slots.start + position as usize;
            } else {
                position = if operator.is_some() { self.hold(position, at) } else { position };
                element = Some(Element { slots: slots.clone(), index: self.finish(position.clone()), span: at });
            }
            old = Value::One(self.entry(&list, position, at)?);
        }
        let new = match (operator, old) {
            (None, old) => self.expr(expr).and_then(|new| self.expect_storable(&old, &new, expr.span).map(|()| new))?,
            (Some(operator), Value::One(old)) if old.kind != Kind::Truth => {
                Value::One(self.update(target, old, operator, expr, span)?)
            }
            (Some(_), old) => {
                return Err(self.refuse(span, format!("this needs a number on its left, not {}", old.noun()), None));
            }
        };
        match element {
            Some(element) => {
                let value = self.finish(new.into_entries().swap_remove(0).numerator);
                self.emit(Statement::SetElement(Box::new(element), value));
            }
            None => self.store(slots.clone(), new, span)?,
        }
        if adds_up(target, operator, expr) {
            self.warn_of_free_blow(target, &slots, span);
        }
        self.emit(Statement::Assigned(slots.clone(), span));
        match &mut self.flow.together {
            Some(Together { changed, .. }) if Range::is_empty(changed) => *changed = slots,
            Some(Together { changed, .. }) => *changed = changed.start.min(slots.start)..changed.end.max(slots.end),
            None => self.check_endings(slots, span),
        }
        Ok(())
    }

    /// Widens `list[i` to take in its closing bracket.
    fn through_bracket(&self, span: Span) -> Span {
        let is_next = self.sources[span.file].text[span.end as usize..].starts_with(']');
        Span { end: span.end + u32::from(is_next), ..span }
    }

    fn update(&mut self, target: &Name, old: Scalar, operator: Operator, expr: &Expr, span: Span) -> Checked<Scalar> {
        let operand = self.number(expr)?;
        if operand.kind == Kind::Fraction && operator == Operator::Multiply {
            let name = self.text(span).split("*=").next().unwrap_or(&target.text).trim().to_owned();
            let factor = self.text(expr.span);
            let factor = if matches!(expr.kind, ExprKind::Chain(..) | ExprKind::If { .. }) {
                format!("({factor})")
            } else {
                factor
            };
            let help = format!("say how to round it: `{name} = floor({name} * {factor})`, or with `ceil` or `round`");
            let message = "a variable's value is a whole number, but this may give a fraction";
            return Err(self.refuse_value(span, message.into(), Some(help)));
        } else if operand.kind == Kind::Fraction {
            return Err(self.fraction(expr.span, "a variable's value", &Value::One(operand)));
        }
        self.arithmetic(operator, old, operand, span)
    }

    /// Checks that a variable like `old` can hold `new`.
    pub(super) fn expect_storable(&mut self, old: &Value, new: &Value, span: Span) -> Checked<()> {
        let (length, given) = (old.entries().len(), new.entries().len());
        if !new.is_like(old) {
            Err(self.mismatch(span, old.noun(), new))
        } else if length != given {
            let message = format!("expected a list of {}, found {given}", counted(length, "entry", "entries"));
            Err(self.refuse_value(span, message, Some("a list variable never changes its length".into())))
        } else if new.kind() == Kind::Fraction {
            Err(self.fraction(span, "a variable's value", new))
        } else {
            Ok(())
        }
    }

    fn store(&mut self, slots: Range<Slot>, value: Value, span: Span) -> Checked<()> {
        self.spend(slots.len(), span)?;
        let mut terms = Vec::with_capacity(slots.len());
        for (slot, entry) in slots.clone().zip(value.into_entries()) {
            let mut is_overwritten = false;
            entry.numerator.expr.visit_reads(&mut |read| is_overwritten |= (slots.start..slot).contains(&read.start));
            terms.push(if is_overwritten { self.copy(entry.numerator, span) } else { entry.numerator });
        }
        slots.zip(terms).for_each(|(slot, term)| self.set(slot, term, span));
        Ok(())
    }

    fn warn_of_free_blow(&mut self, target: &Name, slots: &Range<Slot>, span: Span) {
        let is_cost = includes_any(&self.goal_reads, slots) && !includes_any(&self.ending_reads, slots);
        if let Some(ender) = self.flow.ender.filter(|_| is_cost) {
            self.warn(span, |lowerer| {
                let message =
                    format!("the goal counts `{}`, but this is skipped if the fight has just ended", target.text);
                Diagnostic::warning(&lowerer.sources, span, message)
                    .with_related(&lowerer.sources, ender, "this can end the fight")
                    .with_help("put it first, or put both in `together { ... }`")
            });
        }
    }
}

/// Whether an assignment is `x += ...`, `x -= ...`, or the same written out.
fn adds_up(target: &Name, operator: Option<Operator>, value: &Expr) -> bool {
    let is_sum = |operator| matches!(operator, Operator::Add | Operator::Subtract);
    let is_target = |expr: &Expr| matches!(&expr.kind, ExprKind::Name(name) if name.text == target.text);
    match (operator, &value.kind) {
        (Some(operator), _) => is_sum(operator),
        (None, ExprKind::Chain(first, links)) => {
            is_sum(links[0].operator) && (is_target(first) || links.iter().any(|link| is_target(&link.operand)))
        }
        (None, _) => false,
    }
}

fn includes_any(ascending: &[Slot], slots: &Range<Slot>) -> bool {
    ascending.get(ascending.partition_point(|&slot| slot < slots.start)).is_some_and(|slot| slots.contains(slot))
}
