//! Visits the pieces of compiled rules, to find what they read.

use std::ops::Range;

use super::code::{Expr, Formula, Slot, Statement};

impl Expr {
    /// The expressions directly inside it.
    pub(crate) fn inner(&self) -> &[Expr] {
        match self {
            Expr::Constant(_) | Expr::Slot(_) => &[],
            Expr::Element(element) => std::slice::from_ref(&element.index),
            Expr::Table(_, index, _) => std::slice::from_ref(index),
            Expr::Binary(_, operands, _) => &operands[..],
            Expr::If(parts) => &parts[..],
        }
    }

    /// Calls `visit` with every run of slots that it may read.
    pub(crate) fn visit_reads(&self, visit: &mut impl FnMut(Range<Slot>)) {
        match self {
            Expr::Slot(slot) => visit(*slot..slot + 1),
            Expr::Element(element) => visit(element.slots.clone()),
            _ => {}
        }
        self.inner().iter().for_each(|inner| inner.visit_reads(visit));
    }
}

impl Statement {
    /// Calls `visit` with each expression in it, at any depth, and the slots that may be assigned its value.
    /// An expression without slots steers the play: a condition, an index or the operand of a draw.
    pub(crate) fn visit_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr, Option<Range<Slot>>)) {
        match self {
            Statement::Set(slot, value, _) => visit(value, Some(*slot..slot + 1)),
            Statement::SetElement(element, value) => {
                visit(&element.index, None);
                visit(value, Some(element.slots.clone()));
            }
            Statement::If(condition, then, otherwise) => {
                visit(condition, None);
                then.iter().chain(otherwise).for_each(|inner| inner.visit_expressions(visit));
            }
            Statement::Block(body) | Statement::Repeat { body, .. } => {
                body.iter().for_each(|inner| inner.visit_expressions(visit));
            }
            Statement::Draw(_, draw, _) => draw.operands().into_iter().for_each(|operand| visit(operand, None)),
            Statement::Assigned(..) | Statement::CheckEndings(_) | Statement::Break | Statement::Fail(..) => {}
        }
    }
}

impl Formula {
    /// As for a statement. Its own value steers the play.
    pub(crate) fn visit_expressions<'a>(&'a self, visit: &mut impl FnMut(&'a Expr, Option<Range<Slot>>)) {
        self.prelude.iter().for_each(|statement| statement.visit_expressions(visit));
        visit(&self.value, None);
    }
}
