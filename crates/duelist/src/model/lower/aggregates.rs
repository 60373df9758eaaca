//! What is worked out from a whole list: `sum`, `min`, `max`, `count`, `any`, `all`, `sort` and `in`.

use super::arithmetic::{common_denominator, over};
use super::lowerer::{Lowerer, Reach};
use super::report::{Checked, Stop};
use super::term::Term;
use super::types::Type;
use super::value::{Kind, List, Scalar, Value};
use crate::base::source::Span;
use crate::language::dice::ADVANTAGE;
use crate::language::syntax::{self, BuiltIn, Comprehension, Expr, ExprKind};
use crate::model::code::{Mistake, Operator, Statement};

/// An entry, and whether it passes the filter. The value of one that does not pass is harmless to evaluate.
struct Candidate {
    passes: Term,
    value: Scalar,
}

impl Lowerer<'_> {
    /// `min`, `max` or `sum`, of several numbers or one list.
    pub(super) fn gather(&mut self, operator: Operator, arguments: &[Expr], span: Span) -> Checked<Scalar> {
        let numbers = match arguments {
            [list] => {
                let candidates = self.candidates(list, &Type::Number)?;
                self.without_filter(operator, candidates, span)?
            }
            _ => arguments.iter().map(|argument| self.number(argument)).collect::<Checked<_>>()?,
        };
        if numbers.is_empty() && operator != Operator::Add {
            return Err(self.empty_list(span));
        }
        // Part of the tree may fold to a whole constant, but the rule looks at the operands as written.
        let kind = kind_of(&numbers);
        Ok(Scalar { kind, ..self.join(operator, numbers, span)? }.reduced(span))
    }

    /// `count`, `any` or `all`.
    pub(super) fn quantify(&mut self, function: BuiltIn, list: &Expr, span: Span) -> Checked<Scalar> {
        let is_all = function == BuiltIn::All;
        let neutral = Term::constant(is_all.into());
        let candidates = self.candidates(list, &Type::Truth)?.into_iter();
        let truths: Vec<_> = candidates.map(|it| it.passes.choose(it.value.numerator, neutral.clone())).collect();
        if function == BuiltIn::Count {
            self.join(Operator::Add, truths.into_iter().map(Scalar::whole).collect(), span)
        } else {
            self.join_truths(truths, is_all, span)
        }
    }

    pub(super) fn sort(&mut self, list: &Expr, span: Span) -> Checked<Value> {
        let mut numbers = self.numbers(list)?;
        self.spend(numbers.len(), span)?;
        if numbers.iter().all(Scalar::is_constant) {
            numbers.sort_by_cached_key(Scalar::to_number);
        } else {
            let kind = kind_of(&numbers);
            let (numerators, denominator) = self.over_common(numbers, span)?;
            let sorted = self.sort_terms(numerators, span)?.into_iter();
            numbers = sorted.map(|numerator| Scalar { kind, numerator, denominator: denominator.clone() }).collect();
        }
        Ok(Value::List(List::of_alike(numbers.into_iter().map(Value::One).collect(), &self.meter)))
    }

    /// `x in [5, 6]`, or `x in 1..3`.
    pub(super) fn membership(&mut self, value: &Expr, among: &Expr, span: Span) -> Checked<Scalar> {
        if let ExprKind::Range(range) = &among.kind {
            let number = self.number(value)?;
            let number = self.hold_scalar(number, value.span);
            let (first, last) = (self.number(&range.first)?, self.number(&range.last)?);
            let is_above = self.arithmetic(syntax::Operator::GreaterOrEqual, number.clone(), first, span)?;
            let is_below = self.arithmetic(syntax::Operator::LessOrEqual, number, last, span)?;
            return self.junction_of(vec![is_above.numerator, is_below.numerator], true, span);
        }
        let sought = self.comparable(value)?;
        let sought = self.hold_scalar(sought, value.span);
        let mut tests = Vec::new();
        for entry in self.scalars(among, &sought.kind.of_type())? {
            self.spend(1, span)?;
            tests.push(self.arithmetic(syntax::Operator::Equal, sought.clone(), entry, span)?.numerator);
        }
        self.join_truths(tests, false, span)
    }

    pub(super) fn numbers(&mut self, list: &Expr) -> Checked<Vec<Scalar>> {
        self.scalars(list, &Type::Number)
    }

    /// The numerators of the numbers over one denominator, and that denominator.
    pub(super) fn over_common(&mut self, numbers: Vec<Scalar>, span: Span) -> Checked<(Vec<Term>, Term)> {
        let common = match common_denominator(&numbers) {
            Some(common) => Term::constant(common),
            None => numbers.iter().try_fold(Term::ONE, |product, number| {
                let product = product.apply(Operator::Multiply, number.denominator.clone(), span);
                self.settle(Kind::Fraction, Term::ONE, product, span).map(|it| it.denominator)
            })?,
        };
        Ok((numbers.into_iter().map(|number| over(number, &common, span)).collect(), common))
    }

    fn scalars(&mut self, expr: &Expr, wanted: &Type) -> Checked<Vec<Scalar>> {
        let (emitted, value) = (self.code.len(), self.expr(expr)?);
        let expected = match &value {
            Value::List(list) if list.entry_type().is_none_or(|entry| entry == wanted) => {
                self.keep_to_budget(list.entries.len(), expr.span)?;
                return Ok(list.scalars().cloned().collect());
            }
            _ => self.noun(&Type::List(Some(wanted.clone().into()))),
        };
        if value.as_scalar().is_none() || !self.has_drawn_since(emitted) {
            return Err(self.mismatch(expr.span, &expected, &value));
        }
        let help = match &expr.kind {
            ExprKind::Dice(dice) if dice.sides == 20 => ADVANTAGE.to_owned(),
            ExprKind::Dice(dice) => {
                let (count, sides) = (dice.count, dice.sides);
                format!(
                    "this is a sum; the highest die is `{count}d{sides}kh1`, and separate dice are `[1d{sides} for i in 1..{count}]`"
                )
            }
            _ => "throw the dice separately, as in `count(1d6 >= 5 for i in 1..8)`".to_owned(),
        };
        Err(self.refuse(expr.span, format!("expected {expected}, found {}", self.noun(&value.of_type())), Some(help)))
    }

    /// The entries of a list, or of a comprehension whose filter may depend on the state.
    fn candidates(&mut self, list: &Expr, wanted: &Type) -> Checked<Vec<Candidate>> {
        let ExprKind::Comprehension(comprehension) = &list.kind else {
            return Ok(self
                .scalars(list, wanted)?
                .into_iter()
                .map(|value| Candidate { passes: Term::ONE, value })
                .collect());
        };
        let (mut candidates, mut emitted) = (Vec::new(), self.code.len());
        self.depth += 1;
        let rounds = self.each_round(comprehension, |lowerer, passes| {
            if let Some(Candidate { mut passes, mut value }) = lowerer.candidate(comprehension, passes, wanted)? {
                if lowerer.has_drawn_since(emitted) {
                    (passes, value) = (lowerer.hold(passes, list.span), lowerer.hold_scalar(value, list.span));
                    lowerer.leave_gap();
                }
                candidates.push(Candidate { passes, value });
            }
            emitted = lowerer.code.len();
            Ok(())
        });
        self.depth -= 1;
        rounds.map(|_| candidates)
    }

    /// `None` if it is a mistake to evaluate the entry.
    fn candidate(&mut self, comprehension: &Comprehension, passes: Term, wanted: &Type) -> Checked<Option<Candidate>> {
        let (expr, span) = (&comprehension.value, comprehension.value.span);
        let evaluate = |lowerer: &mut Self| match wanted {
            Type::Truth => lowerer.condition(expr).map(Scalar::truth),
            _ => lowerer.number(expr),
        };
        if passes.is_one() {
            return evaluate(self).map(|value| Some(Candidate { passes, value }));
        }
        let (mut code, value) = self.apart(|lowerer| lowerer.under(Reach::Guarded, evaluate));
        let mut value = match value {
            Ok(value) if code.is_empty() && !value.numerator.can_fail => return Ok(Some(Candidate { passes, value })),
            Ok(value) => Some(value),
            Err(Stop::Left) => None,
            Err(Stop::Refused) => return Err(Stop::Refused),
        };
        let (passes, mut otherwise) = (self.hold(passes, span), Vec::new());
        for term in value.iter_mut().flat_map(|it| [&mut it.numerator, &mut it.denominator]) {
            if term.as_constant().is_none() {
                let local = self.new_local();
                code.push(Statement::Set(local, self.finish(std::mem::replace(term, Term::slot(local))), span));
                otherwise.push(Statement::Set(local, Term::ONE.expr, span));
            }
        }
        self.emit(Statement::If(passes.expr.clone(), code, otherwise));
        Ok(value.map(|value| Candidate { passes, value }))
    }

    /// Puts a number that changes nothing in the place of each that does not pass: 0, or one that does pass.
    fn without_filter(&mut self, operator: Operator, candidates: Vec<Candidate>, span: Span) -> Checked<Vec<Scalar>> {
        if operator == Operator::Add || candidates.iter().all(|it| it.passes.is_one()) {
            let or_zero =
                |it: Candidate| Scalar { numerator: it.passes.choose(it.value.numerator, Term::ZERO), ..it.value };
            return Ok(candidates.into_iter().map(or_zero).collect());
        }
        let held = candidates.into_iter().map(|it| (self.hold(it.passes, span), self.hold_scalar(it.value, span)));
        let (passes, values): (Vec<_>, Vec<_>) = held.unzip();
        let kind = kind_of(&values);
        let (numerators, denominator) = self.over_common(values, span)?;
        let is_empty = self.junction_of(passes.clone(), false, span)?.numerator.not();
        self.fail_if(
            is_empty,
            Mistake::BadDraw("no entry passes the test, so there is no least or greatest".into()),
            span,
        );
        let slot = self.new_local();
        let stand_in = Term::slot(slot);
        self.set(slot, Term::ZERO, span);
        for (passes, numerator) in passes.iter().zip(&numerators) {
            self.set(slot, passes.clone().choose(numerator.clone(), stand_in.clone()), span);
        }
        let numerators = passes.into_iter().zip(numerators).map(|(passes, it)| passes.choose(it, stand_in.clone()));
        Ok(numerators.map(|numerator| Scalar { kind, numerator, denominator: denominator.clone() }).collect())
    }

    fn join(&mut self, operator: Operator, numbers: Vec<Scalar>, span: Span) -> Checked<Scalar> {
        if !self.is_pool(numbers.iter().map(|number| &number.numerator)) {
            return self.combine_all(operator, numbers, span);
        }
        let kind = kind_of(&numbers);
        let (numerators, denominator) = self.over_common(numbers, span)?;
        Ok(Scalar { kind, numerator: self.accumulate(operator, numerators, span)?, denominator })
    }

    fn join_truths(&mut self, truths: Vec<Term>, is_and: bool, span: Span) -> Checked<Scalar> {
        match self.is_pool(&truths) {
            true => {
                self.accumulate(if is_and { Operator::Min } else { Operator::Max }, truths, span).map(Scalar::truth)
            }
            false => self.junction_of(truths, is_and, span),
        }
    }

    /// Joins conditions with `and` or with `or`, in a tree that is as shallow as can be.
    fn junction_of(&mut self, mut truths: Vec<Term>, is_and: bool, span: Span) -> Checked<Scalar> {
        let truth = if truths.len() < 2 {
            truths.pop().unwrap_or(Term::constant(is_and.into()))
        } else {
            let later = truths.split_off(truths.len() / 2);
            let (a, b) =
                (self.junction_of(truths, is_and, span)?.numerator, self.junction_of(later, is_and, span)?.numerator);
            if is_and { a.choose(b, Term::ZERO) } else { a.choose(Term::ONE, b) }
        };
        self.settle(Kind::Truth, truth, Term::ONE, span)
    }
}

fn kind_of(numbers: &[Scalar]) -> Kind {
    numbers.iter().map(|number| number.kind).max().unwrap_or(Kind::Whole)
}
