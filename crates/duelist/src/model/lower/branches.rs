//! Code that runs only sometimes: `and`, `or`, and `if` as an expression and as a statement.

use std::mem;

use super::arithmetic::{common_denominator, over};
use super::lowerer::{Lowerer, Reach};
use super::report::{Checked, Stop, counted};
use super::term::Term;
use super::value::{Kind, Scalar, Value};
use crate::base::source::Span;
use crate::language::syntax::{Block, Expr, Link, Operator};
use crate::model::code::{self, Slot, Statement};

/// A longer run of `else if` is cut into pieces this long, so that the code does not nest as deep as the run is long.
const LONGEST_CASCADE: usize = 8;

/// The parts of an `if` that can run. The first test that holds picks its branch, and otherwise the last one runs.
struct Choice<T> {
    tests: Vec<Test>,
    branches: Vec<Branch<T>>,
    /// The results of branches that the constants rule out.
    dropped: Vec<T>,
    /// Tells a piece of a long cascade that no earlier piece has run a branch.
    pending: Option<Slot>,
}

struct Test {
    prelude: Vec<Statement>,
    condition: Term,
}

struct Branch<T> {
    code: Vec<Statement>,
    result: Checked<T>,
}

impl<'f> Lowerer<'f> {
    /// A run of `and` or of `or`. It is split in the middle, which keeps both the order and a shallow tree.
    pub(super) fn logic(&mut self, first: &Expr, links: &[Link], operator: Operator, span: Span) -> Checked<Value> {
        let condition = self.junction(first, links, operator == Operator::And, span)?;
        self.settle(Kind::Truth, condition, Term::ONE, span).map(Value::One)
    }

    fn junction(&mut self, first: &Expr, links: &[Link], is_and: bool, span: Span) -> Checked<Term> {
        let (before, [middle, after @ ..]) = links.split_at(links.len() / 2) else { return self.condition(first) };
        self.depth += 1;
        let rest = |lowerer: &mut Self| lowerer.junction(&middle.operand, after, is_and, span);
        let result = self.junction(first, before, is_and, span).and_then(|left| match left.as_constant() {
            Some(truth) if truth.is_one() == is_and => rest(self),
            Some(_) => {
                self.unreached(rest);
                Ok(left)
            }
            None => {
                let (code, result) = self.apart(|lowerer| lowerer.under(Reach::Guarded, rest));
                self.join_lazily(left, Branch { code, result }, is_and, span)
            }
        });
        self.depth -= 1;
        result
    }

    fn join_lazily(&mut self, left: Term, right: Branch<Term>, is_and: bool, span: Span) -> Checked<Term> {
        let value = match right.result {
            Err(Stop::Left) => Term::ZERO,
            result => result?,
        };
        if right.code.is_empty() {
            return Ok(if is_and { left.choose(value, Term::ZERO) } else { left.choose(Term::ONE, value) });
        }
        let (mut late, local) = (right.code, self.new_local());
        late.push(Statement::Set(local, self.finish(value), span));
        let early = vec![Statement::Set(local, code::Expr::Constant((!is_and).into()), span)];
        let left = self.finish(left);
        self.emit(if is_and { Statement::If(left, late, early) } else { Statement::If(left, early, late) });
        Ok(Term::slot(local))
    }

    pub(super) fn if_expression(&mut self, arms: &[(Expr, Expr)], otherwise: &Expr, span: Span) -> Checked<Value> {
        let choice = self.choice(arms, otherwise, &mut |lowerer, expr| Ok((lowerer.expr(expr)?, expr.span)))?;
        self.merge(choice, span)
    }

    pub(super) fn if_statement(&mut self, arms: &'f [(Expr, Block)], otherwise: &'f Block, span: Span) -> Checked<()> {
        let before = (self.flow.steps, self.flow.ender);
        let mut after = before;
        let choice = self.choice(arms, otherwise, &mut |lowerer, block| {
            if lowerer.flow.guard == Reach::Never {
                lowerer.check_unreached(block);
                return Ok(0..0);
            }
            (lowerer.flow.steps, lowerer.flow.ender) = before;
            let earlier = lowerer.free_blows.len();
            let result = lowerer.block(block).map(|()| earlier..lowerer.free_blows.len());
            after = (after.0.max(lowerer.flow.steps), after.1.or(lowerer.flow.ender));
            result
        });
        (self.flow.steps, self.flow.ender) = after;
        let choice = choice?;
        for (position, branch) in choice.branches.iter().enumerate().filter(|_| !choice.tests.is_empty()) {
            if let (Ok(blows), Some(ender)) = (&branch.result, before.1) {
                let tests = choice.tests.iter().take(position + 1).map(|test| &test.condition.expr);
                self.excuse_penalties(blows.clone(), ender, tests, &branch.code);
            }
        }
        let goes_on = choice.branches.iter().any(|branch| !matches!(branch.result, Err(Stop::Left)));
        self.cascade(choice, span);
        if goes_on { Ok(()) } else { Err(Stop::Left) }
    }

    /// Compiles each condition and branch in turn, knowing whether it runs surely, perhaps or never.
    fn choice<'a, A, T>(
        &mut self,
        arms: &'a [(Expr, A)],
        otherwise: &'a A,
        compile: &mut dyn FnMut(&mut Self, &'a A) -> Checked<T>,
    ) -> Checked<Choice<T>> {
        let pending = (arms.len() > LONGEST_CASCADE).then(|| self.new_local());
        let mut choice = Choice { tests: Vec::new(), branches: Vec::new(), dropped: Vec::new(), pending };
        let (outer, guard, depth) = (self.suspend(), self.flow.guard, self.depth);
        let mut is_refused = false;
        for (test, body) in arms.iter().map(|(test, body)| (Some(test), body)).chain([(None, otherwise)]) {
            let is_settled = choice.branches.len() > choice.tests.len();
            let condition = match test {
                Some(test) if is_settled => {
                    self.unreached(|lowerer| lowerer.condition(test));
                    Ok(Term::ZERO)
                }
                Some(test) => self.condition(test),
                None => Ok(Term::constant((!is_settled).into())),
            };
            let condition = condition.unwrap_or_else(|stop| {
                match stop {
                    Stop::Left => choice.branches.push(Branch { code: self.take_code(), result: Err(stop) }),
                    Stop::Refused => is_refused = true,
                }
                Term::ZERO
            });
            if condition.is_zero() {
                choice.dropped.extend(self.unreached(|lowerer| compile(lowerer, body)));
                continue;
            }
            if !condition.is_one() {
                self.depth = depth + choice.tests.len() % LONGEST_CASCADE;
                self.flow.guard = guard.max(Reach::Guarded);
                choice.tests.push(Test { prelude: self.take_code(), condition });
            }
            let result = compile(self, body);
            is_refused |= matches!(result, Err(Stop::Refused));
            choice.branches.push(Branch { code: self.take_code(), result });
        }
        self.resume(outer);
        (self.flow.guard, self.depth) = (guard, depth);
        if let Some(first) = choice.tests.first_mut() {
            self.code.append(&mut first.prelude);
        }
        if is_refused { Err(Stop::Refused) } else { Ok(choice) }
    }

    /// Emits the choice as `If` statements.
    fn cascade<T>(&mut self, choice: Choice<T>, span: Span) {
        let Choice { tests, mut branches, pending, .. } = choice;
        let mut rest = branches.pop().map(|last| last.code).unwrap_or_default();
        let mut pieces = Vec::new();
        for (position, (test, branch)) in tests.into_iter().zip(branches).enumerate().rev() {
            let statement = Statement::If(self.finish(test.condition), branch.code, rest);
            rest = test.prelude;
            rest.push(statement);
            if let Some(pending) = pending.filter(|_| position % LONGEST_CASCADE == 0) {
                let mark = |is_pending: bool| Statement::Set(pending, code::Expr::Constant(is_pending.into()), span);
                rest.insert(0, mark(false));
                if position > 0 {
                    pieces.push(Statement::If(code::Expr::Slot(pending), rest, Vec::new()));
                    rest = vec![mark(true)];
                }
            }
        }
        self.code.extend(rest.into_iter().chain(pieces.into_iter().rev()));
    }

    /// The value of whichever branch runs.
    fn merge(&mut self, mut choice: Choice<(Value, Span)>, span: Span) -> Checked<Value> {
        let mut live = choice.branches.iter().filter_map(|branch| branch.result.as_ref().ok());
        let Some((model, _)) = live.next() else {
            self.cascade(choice, span);
            return Err(Stop::Left);
        };
        let (model, mut of_type) = (model.clone(), model.of_type());
        let mut kinds: Vec<_> = model.leaves().iter().map(|leaf| leaf.kind).collect();
        for (is_live, (value, at)) in live.map(|it| (true, it)).chain(choice.dropped.iter().map(|it| (false, it))) {
            self.keep_to_budget(value.size(), span)?;
            of_type = of_type.unify(&value.of_type()).ok_or_else(|| {
                let (own, other) = (self.noun(&value.of_type()), self.noun(&of_type));
                self.refuse(*at, format!("this branch is {own}, but another is {other}"), None)
            })?;
            match model.unequal_lengths(value) {
                None => kinds.iter_mut().zip(value.leaves()).for_each(|(kind, leaf)| *kind = leaf.kind.max(*kind)),
                Some((length, own)) if is_live => {
                    let message =
                        format!("this branch has {}, but another has {length}", counted(own, "entry", "entries"));
                    return Err(self.refuse_value(*at, message, None));
                }
                Some(_) => {}
            }
        }
        if choice.tests.is_empty() {
            let Branch { mut code, result } = choice.branches.swap_remove(0);
            self.code.append(&mut code);
            return match result?.0 {
                Value::One(scalar) => Ok(Value::One(Scalar { kind: kinds[0], ..scalar }.reduced(span))),
                other => Ok(other),
            };
        }
        let is_plain = choice.tests.len() <= LONGEST_CASCADE
            && choice.tests.iter().all(|test| test.prelude.is_empty())
            && choice.branches.iter().all(|branch| branch.code.is_empty() && branch.result.is_ok());
        let live = || choice.branches.iter().filter_map(|branch| branch.result.as_ref().ok());
        let common = common_denominator(live().flat_map(|(value, _)| value.leaves())).map(Term::constant);
        self.spend(kinds.len() * choice.branches.len(), span)?;
        match common {
            Some(common) if is_plain && model.as_scalar().is_some() => {
                let values = choice.branches.into_iter().flat_map(|branch| branch.result);
                let mut values: Vec<_> = values.flat_map(|(value, _)| value.into_leaves()).collect();
                let last = over(values.pop().ok_or(Stop::Refused)?, &common, span);
                let arms = choice.tests.into_iter().zip(values).rev();
                let chosen =
                    arms.fold(last, |rest, (test, value)| test.condition.choose(over(value, &common, span), rest));
                self.settle(kinds[0], chosen, common, span).map(Value::One)
            }
            _ => {
                let mut leaves = self.merge_into_locals(&mut choice, &kinds, common, span).into_iter();
                self.cascade(choice, span);
                Ok(model.map(&self.meter, &mut |old| leaves.next().unwrap_or_else(|| old.clone())))
            }
        }
    }

    /// Ends each branch by storing its value in the same locals.
    fn merge_into_locals(
        &mut self,
        choice: &mut Choice<(Value, Span)>,
        kinds: &[Kind],
        common: Option<Term>,
        span: Span,
    ) -> Vec<Scalar> {
        let length = kinds.len();
        let mut new_locals = |count| (0..count).map(|_| self.new_local()).collect::<Vec<_>>();
        let (numerators, denominators) = (new_locals(length), new_locals(if common.is_some() { 0 } else { length }));
        // A whole field of a record stays whole beside a fraction.
        let one = Term::ONE;
        let denominator_of = |leaf: usize| if kinds[leaf] == Kind::Fraction { common.as_ref() } else { Some(&one) };
        for branch in &mut choice.branches {
            let Ok((value, _)) = mem::replace(&mut branch.result, Err(Stop::Left)) else { continue };
            let (stores, ()) = self.apart(|lowerer| {
                for (position, entry) in value.into_leaves().into_iter().enumerate() {
                    if let Some(common) = denominator_of(position) {
                        lowerer.set(numerators[position], over(entry, common, span), span);
                    } else {
                        lowerer.set(numerators[position], entry.numerator, span);
                        lowerer.set(denominators[position], entry.denominator, span);
                    }
                }
            });
            branch.code.extend(stores);
        }
        let denominator =
            |position: usize| denominator_of(position).cloned().unwrap_or_else(|| Term::slot(denominators[position]));
        (0..length)
            .map(|it| Scalar { kind: kinds[it], numerator: Term::slot(numerators[it]), denominator: denominator(it) })
            .collect()
    }
}
