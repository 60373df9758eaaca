//! The state of one compilation: the names in scope, the code so far, and what is known of the place being compiled.

use std::mem;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Checked, Report, Stop};
use super::term::Term;
use super::value::{Scalar, Value};
use crate::base::source::{SourceMap, Span};
use crate::language::syntax::{self, Name};
use crate::model::code::{Expr, Formula, Slot, Statement};
use crate::model::{Variable, VariableKind};

/// Steps of compiling, with every `def`, rule, loop and family written out.
const MOST_WORK: usize = 12_000_000;
/// Operations in the compiled code.
const MOST_CODE: usize = 3_000_000;
/// Levels of expressions and blocks, counted through every `def` and rule. It bounds everyone's stack.
const DEEPEST: usize = 400;

pub(super) struct Lowerer<'f> {
    pub(super) sources: SourceMap,
    /// Each name, with the position of its declaration.
    pub(super) globals: FxHashMap<&'f str, (usize, Global<'f>)>,
    pub(super) scope: Scope<'f>,
    pub(super) variables: Vec<Variable>,
    /// What the goal and the endings read, once they are compiled.
    pub(super) goal_reads: Vec<Slot>,
    pub(super) ending_reads: Vec<Slot>,
    /// Where statements go.
    pub(super) code: Vec<Statement>,
    pub(super) next_local: Slot,
    pub(super) slot_count: usize,
    pub(super) place: Place,
    pub(super) flow: Flow,
    pub(super) report: Report,
    /// Blocks whose types were checked where they never run.
    pub(super) checked_blocks: FxHashSet<Span>,
    pub(super) depth: usize,
    pub(super) code_size: usize,
    work: usize,
}

#[derive(Clone)]
pub(super) enum Global<'f> {
    /// A parameter, or a `def` that turned out to be one constant.
    Constant(Value),
    Variable {
        slots: Range<Slot>,
        now: Value,
        start: Value,
    },
    Def(&'f [Name], &'f syntax::Expr),
    Rule(&'f [Name], &'f syntax::Block),
    /// Its declaration has an error, so its uses are passed over.
    Broken,
}

#[derive(Default)]
pub(super) struct Scope<'f> {
    /// `None` for a local whose value has an error.
    pub(super) locals: FxHashMap<&'f str, Option<Value>>,
    /// Only declarations before this position are visible.
    pub(super) horizon: usize,
}

/// What kind of text is being compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A variable's first value, where earlier variables stand for theirs.
    Start,
    Formula,
    Statement,
}

/// Whether the code being compiled will run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    #[default]
    Surely,
    UnlessEnded,
    Guarded,
    Never,
}

/// What is known of the statements that run before this one.
#[derive(Clone, Default)]
pub(super) struct Flow {
    pub(super) guard: Reach,
    pub(super) may_have_ended: bool,
    /// An earlier statement of the same block or one around it that can end the fight.
    pub(super) ender: Option<Span>,
    /// The most of the user's statements that can have run.
    pub(super) steps: u64,
    pub(super) loop_depth: usize,
    /// The innermost loop has a `break` before here.
    pub(super) has_break: bool,
    /// How many times the loops and the family around here write it out.
    pub(super) copies: usize,
    /// The outermost `together` around here.
    pub(super) together: Option<Together>,
}

#[derive(Clone, Default)]
pub(super) struct Together {
    pub(super) loop_depth: usize,
    /// Covers every slot assigned so far.
    pub(super) changed: Range<Slot>,
}

impl<'f> Lowerer<'f> {
    pub(super) fn new(sources: &SourceMap) -> Lowerer<'f> {
        Lowerer {
            sources: sources.clone(),
            globals: FxHashMap::default(),
            scope: Scope::default(),
            variables: vec![Variable { name: "turns".into(), kind: VariableKind::Turns, list: None, start: 0 }],
            goal_reads: Vec::new(),
            ending_reads: Vec::new(),
            code: Vec::new(),
            next_local: 1,
            slot_count: 1,
            place: Place::Formula,
            flow: Flow::default(),
            report: Report::default(),
            checked_blocks: FxHashSet::default(),
            depth: 0,
            code_size: 0,
            work: 0,
        }
    }

    /// Starts on the declaration at this position.
    pub(super) fn enter(&mut self, position: usize) {
        self.scope = Scope { locals: FxHashMap::default(), horizon: position };
        self.flow = Flow { copies: 1, ..Flow::default() };
        self.next_local = self.next_local.max(self.variables.len());
    }

    pub(super) fn global(&self, name: &str) -> Option<(usize, Global<'f>)> {
        self.globals.get(name).filter(|(position, _)| *position < self.scope.horizon).cloned()
    }

    pub(super) fn reach(&self) -> Reach {
        match &self.flow {
            Flow { has_break: true, guard, .. } => Reach::Guarded.max(*guard),
            Flow { may_have_ended: true, guard, .. } => Reach::UnlessEnded.max(*guard),
            Flow { guard, .. } => *guard,
        }
    }

    pub(super) fn spend(&mut self, work: usize, span: Span) -> Checked<()> {
        self.work += work;
        if self.report.has_given_up {
            Err(Stop::Refused)
        } else if self.depth > DEEPEST {
            let message = format!("this is nested more than {DEEPEST} deep once each `def` and rule is written out");
            Err(self.give_up(span, message, "name some of the steps with `let`, or shorten the chain of uses"))
        } else if self.work > MOST_WORK || self.code_size > MOST_CODE {
            let message = "the fight is too large once each `def`, rule, loop and family is written out";
            let help = "the limit is 3 million operations; use `let` to compute a value once";
            Err(self.give_up(span, message.into(), help))
        } else {
            Ok(())
        }
    }

    pub(super) fn emit(&mut self, statement: Statement) {
        self.code_size += 1;
        self.code.push(statement);
    }

    /// The term as part of the compiled code.
    pub(super) fn finish(&mut self, term: Term) -> Expr {
        self.code_size += term.size as usize;
        term.expr
    }

    pub(super) fn set(&mut self, slot: Slot, value: Term, span: Span) {
        let value = self.finish(value);
        self.emit(Statement::Set(slot, value, span));
    }

    pub(super) fn new_local(&mut self) -> Slot {
        self.next_local += 1;
        self.slot_count = self.slot_count.max(self.next_local);
        self.next_local - 1
    }

    pub(super) fn copy(&mut self, term: Term, span: Span) -> Term {
        let local = self.new_local();
        self.set(local, term, span);
        Term::slot(local)
    }

    /// Evaluates the term now, and gives an atom that stands for it until the state next changes.
    pub(super) fn hold(&mut self, term: Term, span: Span) -> Term {
        if term.is_atom() { term } else { self.copy(term, span) }
    }

    pub(super) fn hold_scalar(&mut self, scalar: Scalar, span: Span) -> Scalar {
        Scalar { numerator: self.hold(scalar.numerator, span), ..scalar }
    }

    /// Evaluates the value now, and gives one that later assignments do not change.
    pub(super) fn snapshot(&mut self, value: Value, span: Span) -> Checked<Value> {
        if value.is_constant() {
            return Ok(value);
        }
        self.spend(value.entries().len(), span)?;
        let copies = value.entries().iter().cloned().map(|entry| match entry.numerator.expr {
            Expr::Slot(slot) if slot < self.variables.len() => {
                Scalar { numerator: self.copy(entry.numerator, span), ..entry }
            }
            _ => self.hold_scalar(entry, span),
        });
        Ok(value.with_entries(copies.collect()))
    }

    /// Compiles into a list of statements of its own.
    pub(super) fn apart<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = mem::take(&mut self.code);
        let result = compile(self);
        (mem::replace(&mut self.code, outer), result)
    }

    pub(super) fn under<T>(&mut self, guard: Reach, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.flow.guard;
        self.flow.guard = outer.max(guard);
        let result = compile(self);
        self.flow.guard = outer;
        result
    }

    /// Checks the types of what never runs, and throws its code away.
    pub(super) fn unreached<T>(&mut self, compile: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let before = (self.flow.clone(), self.next_local, self.slot_count, self.code_size);
        self.flow.guard = Reach::Never;
        let (_, result) = self.apart(compile);
        (self.flow, self.next_local, self.slot_count, self.code_size) = before;
        result.ok()
    }

    /// Compiles the body of a `def` or rule, which sees its arguments and what was declared before it.
    pub(super) fn inlined<T>(&mut self, scope: Scope<'f>, at: Span, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.scope, scope);
        self.report.uses.push(at);
        let result = compile(self);
        self.report.uses.pop();
        self.scope = outer;
        result
    }

    pub(super) fn formula(&mut self, span: Span, compile: impl FnOnce(&mut Self) -> Checked<Term>) -> Formula {
        let (prelude, value) = self.apart(compile);
        // Without a value, either the prelude fails or the fight is refused.
        Formula { prelude, value: self.finish(value.unwrap_or(Term::ZERO)), span }
    }
}
