//! The state of one compilation: the names in scope, the code so far, and what is known of the place being compiled.

use std::mem;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Assigned;
use super::free_blow::FreeBlow;
use super::limits::Meter;
use super::pools::Pools;
use super::report::{Checked, Report};
use super::sides::Pick;
use super::term::Term;
use super::types::Enum;
use super::value::{Scalar, Value};
use crate::base::budget::Budget;
use crate::base::source::{SourceMap, Span};
use crate::language::syntax::{self, Name};
use crate::model::code::{Expr, Formula, Mistake, Slot, Statement};
use crate::model::{Variable, VariableKind};

pub(super) struct Lowerer<'f> {
    pub(super) sources: SourceMap,
    /// Each name, with the position of its declaration.
    pub(super) globals: FxHashMap<&'f str, (usize, Global<'f>)>,
    pub(super) enums: Vec<Enum>,
    pub(super) assigned: Assigned,
    pub(super) scope: Scope,
    pub(super) variables: Vec<Variable>,
    /// What the goal and the endings read, once they are compiled.
    pub(super) goal_reads: Vec<Slot>,
    pub(super) ending_reads: Vec<Slot>,
    /// What `chose` may ask about, by the family's name.
    pub(super) picks: FxHashMap<&'f str, Vec<Pick>>,
    /// Where statements go.
    pub(super) code: Vec<Statement>,
    pub(super) next_local: Slot,
    pub(super) slot_count: usize,
    /// The locals that hold a `var` of a block, and so can change.
    pub(super) changing: FxHashSet<Slot>,
    pub(super) pools: Pools,
    pub(super) free_blows: Vec<FreeBlow>,
    pub(super) place: Place,
    pub(super) flow: Flow,
    pub(super) report: Report,
    /// Blocks whose types were checked where they never run.
    pub(super) checked_blocks: FxHashSet<Span>,
    pub(super) depth: usize,
    pub(super) code_size: usize,
    pub(super) work: usize,
    pub(super) unchecked_work: usize,
    pub(super) meter: Meter,
    pub(super) budget: Budget,
}

#[derive(Clone)]
pub(super) enum Global<'f> {
    /// A parameter, an enum or one of its values, or a `def` that turned out to be one constant.
    Constant(Value),
    /// Each leaf of `now` is one of the slots, or a constant if it is a field that never changes.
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
pub(super) struct Scope {
    /// `None` for a local whose value has an error.
    pub(super) locals: FxHashMap<String, Option<Value>>,
    /// Only declarations before this position are visible.
    pub(super) horizon: usize,
}

/// What kind of text is being compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Parameter,
    /// A variable's first value, where earlier variables stand for theirs.
    FirstValue,
    /// The `start` block, which checks no endings, and in which `turns` is 0.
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
    /// How many of the loops around here are kept as loops.
    pub(super) repeats: usize,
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
    pub(super) fn new(sources: &SourceMap, budget: &Budget) -> Lowerer<'f> {
        Lowerer {
            sources: sources.clone(),
            globals: FxHashMap::default(),
            enums: Vec::new(),
            assigned: Assigned::default(),
            scope: Scope::default(),
            variables: vec![Variable::new("turns".into(), VariableKind::Turns, 0)],
            goal_reads: Vec::new(),
            ending_reads: Vec::new(),
            picks: FxHashMap::default(),
            code: Vec::new(),
            next_local: 1,
            slot_count: 1,
            changing: FxHashSet::default(),
            pools: Pools::default(),
            free_blows: Vec::new(),
            place: Place::Formula,
            flow: Flow::default(),
            report: Report::default(),
            checked_blocks: FxHashSet::default(),
            depth: 0,
            code_size: 0,
            work: 0,
            unchecked_work: 0,
            meter: Meter::default(),
            budget: budget.clone(),
        }
    }

    /// Starts on the declaration at this position.
    pub(super) fn enter(&mut self, position: usize) {
        self.scope = Scope { locals: FxHashMap::default(), horizon: position };
        self.flow = Flow { copies: 1, ..Flow::default() };
        self.next_local = self.next_local.max(self.variables.len());
        self.pools.unused_local = self.next_local;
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
        self.changing.remove(&(self.next_local - 1));
        self.pools.note_write(self.next_local - 1..self.next_local);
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
        self.spend(value.size(), span)?;
        let meter = self.meter.clone();
        let mut keep = |leaf: Scalar| match leaf.slot() {
            Some(slot) if slot < self.variables.len() || self.changing.contains(&slot) => {
                Scalar { numerator: self.copy(leaf.numerator, span), ..leaf }
            }
            _ => self.hold_scalar(leaf, span),
        };
        Ok(match value {
            Value::One(scalar) => Value::One(keep(scalar)),
            _ => value.map(&meter, &mut |leaf| keep(leaf.clone())),
        })
    }

    /// A value made of atoms, which stands for this one until the state next changes.
    pub(super) fn hold_value(&mut self, value: Value, span: Span) -> Value {
        match value {
            Value::One(scalar) => Value::One(self.hold_scalar(scalar, span)),
            _ => value,
        }
    }

    /// Emits a test that stops the play with a mistake.
    pub(super) fn fail_if(&mut self, is_wrong: Term, mistake: Mistake, span: Span) {
        if !is_wrong.is_zero() {
            let is_wrong = self.finish(is_wrong);
            self.emit(Statement::If(is_wrong, vec![Statement::Fail(mistake, span)], Vec::new()));
        }
    }

    /// Runs `compile` with a name bound to a value.
    pub(super) fn with_local<T>(&mut self, name: &Name, value: Value, compile: impl FnOnce(&mut Self) -> T) -> T {
        let hidden = self.scope.locals.insert(name.text.clone(), Some(value));
        let result = compile(self);
        match hidden {
            Some(hidden) => self.scope.locals.insert(name.text.clone(), hidden),
            None => self.scope.locals.remove(&name.text),
        };
        result
    }

    /// Sets the code so far aside, until [`resume`](Self::resume) is given it back.
    pub(super) fn suspend(&mut self) -> Vec<Statement> {
        self.pools.level += 1;
        mem::take(&mut self.code)
    }

    pub(super) fn resume(&mut self, outer: Vec<Statement>) {
        self.take_code();
        self.pools.level -= 1;
        self.code = outer;
    }

    /// The code since the last [`suspend`](Self::suspend), to which nothing more will be added.
    pub(super) fn take_code(&mut self) -> Vec<Statement> {
        self.pools.complete(mem::take(&mut self.code))
    }

    /// Compiles into a list of statements of its own.
    pub(super) fn apart<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = self.suspend();
        let result = compile(self);
        let code = self.take_code();
        self.resume(outer);
        (code, result)
    }

    pub(super) fn at<T>(&mut self, place: Place, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.place, place);
        let result = compile(self);
        self.place = outer;
        result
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
    pub(super) fn inlined<T>(&mut self, scope: Scope, at: Span, compile: impl FnOnce(&mut Self) -> T) -> T {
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
