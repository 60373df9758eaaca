//! Statements: blocks, locals, `together` and `do`.

use std::ops::Range;

use super::free_blow::includes_any;
use super::lowerer::{Global, Lowerer, Place, Reach, Together};
use super::report::{Checked, Stop};
use super::value::Value;
use crate::base::source::Span;
use crate::language::syntax::{self, Expr, Name, StatementKind};
use crate::model::code::{Slot, Statement};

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
            if let StatementKind::Let { name, .. } | StatementKind::Var { name, .. } = &statement.kind {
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
            StatementKind::Let { name, value } => {
                let value = self.expr(value).and_then(|it| self.snapshot(it, value.span));
                return self.define(name, value);
            }
            StatementKind::Var { name, start } => {
                let value = self.local_variable(name, start);
                return self.define(name, value);
            }
            StatementKind::Assign { target, path, operator, value } => {
                self.assign(target, path, *operator, value, span)
            }
            StatementKind::If { arms, otherwise } => self.if_statement(arms, otherwise, span),
            StatementKind::For { iteration, body } => self.for_loop(iteration, body),
            StatementKind::Break => self.leave_loop(span),
            StatementKind::Do { rule, arguments } => self.run_rule(rule, arguments, span),
            StatementKind::Together(body) => self.together(body, span),
        };
        self.next_local = first_local;
        // Where nothing runs, the next statement is checked whatever this one does.
        if self.flow.guard == Reach::Never { Ok(()) } else { result }
    }

    fn define(&mut self, name: &Name, value: Checked<Value>) -> Checked<()> {
        let result = value.as_ref().map(|_| ()).map_err(|stop| *stop);
        self.scope.locals.insert(name.text.clone(), value.ok());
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
        if self.place == Place::Start {
            return;
        } else if includes_any(&self.ending_reads, &slots) {
            self.flow.may_have_ended = true;
            self.flow.ender.get_or_insert(span);
        }
        if !slots.is_empty() {
            self.emit(Statement::CheckEndings(slots));
        }
    }
}
