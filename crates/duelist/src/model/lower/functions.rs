//! The built-in functions, draws included.

use super::arithmetic::{common_denominator, over};
use super::lowerer::{Lowerer, Place};
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Kind, Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::syntax::{self, BuiltIn, Expr, ExprKind, Name};
use crate::model::code::{Draw, Mistake, Operator, Statement};

impl Lowerer<'_> {
    pub(super) fn built_in(
        &mut self,
        function: BuiltIn,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        let count = match function {
            BuiltIn::Min | BuiltIn::Max => arguments.len().max(1),
            BuiltIn::Clamp => 3,
            BuiltIn::Fill | BuiltIn::Dice => 2,
            _ => 1,
        };
        if function == BuiltIn::Turns {
            return Err(self.refuse(name.span, "`turns` is not a function".into(), None));
        }
        self.expect_count(name, count, arguments)?;
        if function.is_draw() {
            self.expect_draws(span)?;
        }
        let first = &arguments[0];
        let result = match function {
            BuiltIn::Fill => return self.fill(first, &arguments[1]),
            BuiltIn::Min => self.gather(Operator::Min, arguments, span),
            BuiltIn::Max => self.gather(Operator::Max, arguments, span),
            BuiltIn::Sum => self.gather(Operator::Add, arguments, span),
            BuiltIn::Len => self.list(first).map(|list| Scalar::whole(count_of(&list.entries))),
            BuiltIn::Abs => self.abs(first, span),
            BuiltIn::Clamp => self.clamp(arguments, span),
            BuiltIn::Floor | BuiltIn::Ceil | BuiltIn::Round | BuiltIn::Turns => self.round(function, first, span),
            BuiltIn::Chance => self.chance(first, span),
            BuiltIn::Roll => self.roll(first, span),
            BuiltIn::Pick => self.pick(first, span),
            BuiltIn::Dice => self.dice(first, &arguments[1], span),
            BuiltIn::Weighted => self.weighted(first, span),
        };
        result.map(Value::One)
    }

    pub(super) fn dice_literal(&mut self, count: i64, sides: i64, span: Span) -> Checked<Value> {
        self.expect_draws(span)?;
        self.throw(Term::constant(Int::Small(count)), Term::constant(Int::Small(sides)), span).map(Value::One)
    }

    /// `min`, `max` or `sum`, of several numbers or one list.
    fn gather(&mut self, operator: Operator, arguments: &[Expr], span: Span) -> Checked<Scalar> {
        let numbers = match arguments {
            [list] => self.numbers(list)?,
            _ => arguments.iter().map(|argument| self.number(argument)).collect::<Checked<_>>()?,
        };
        if numbers.is_empty() && operator != Operator::Add {
            return Err(self.empty_list(span));
        }
        // Part of the tree may fold to a whole constant, but the rule looks at the operands as written.
        let kind = numbers.iter().map(|number| number.kind).max().unwrap_or(Kind::Whole);
        Ok(Scalar { kind, ..self.combine_all(operator, numbers, span)? }.reduced(span))
    }

    fn numbers(&mut self, list: &Expr) -> Checked<Vec<Scalar>> {
        match self.expr(list)? {
            Value::List(list) if list.kind != Kind::Truth => Ok(list.entries.clone()),
            other => Err(self.mismatch(list.span, "a list of numbers", &other)),
        }
    }

    fn abs(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let number = self.number(operand)?;
        let held = self.hold(number.numerator, span);
        self.settle(number.kind, held.clone().apply(Operator::Max, held.negated(span), span), number.denominator, span)
    }

    fn clamp(&mut self, arguments: &[Expr], span: Span) -> Checked<Scalar> {
        let mut value = self.number(&arguments[0])?;
        for (operator, limit) in [Operator::Max, Operator::Min].into_iter().zip(&arguments[1..]) {
            let limit = self.number(limit)?;
            value = self.combine(operator, value, limit, span)?;
        }
        Ok(value)
    }

    fn round(&mut self, way: BuiltIn, operand: &Expr, span: Span) -> Checked<Scalar> {
        if let (BuiltIn::Floor, ExprKind::Chain(first, links)) = (way, &operand.kind)
            && links.last().is_some_and(|link| link.operator == syntax::Operator::Divide)
        {
            return self.chain(first, links, true)?.into_entries().pop().ok_or(Stop::Refused);
        }
        let number = self.number(operand)?;
        self.rounded(way, number, span)
    }

    fn expect_draws(&mut self, span: Span) -> Checked<()> {
        if self.place == Place::Statement {
            return Ok(());
        }
        let help = "draw in an action, `before` or `after`, and keep the result in a variable";
        Err(self.refuse(span, "chance may appear only in statements".into(), Some(help.into())))
    }

    fn chance(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let probability = self.number(operand)?;
        if let (Some((part, whole)), Some(value)) = (probability.as_constant(), probability.to_number())
            && (part.is_negative() || part > whole)
        {
            let mistake = Mistake::BadDraw(format!("a probability is from 0 to 1, but this is {value}"));
            let text = self.text(operand.span);
            return Err(match operand.kind {
                ExprKind::Number(_) => self.habit(mistake, span, format!("for {text}%, write `chance({text} / 100)`")),
                _ => self.mistake(mistake, span),
            });
        }
        let (numerator, denominator) = (self.finish(probability.numerator), self.finish(probability.denominator));
        Ok(Scalar::truth(self.draw(Draw::Chance { numerator, denominator }, span)))
    }

    fn roll(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let ExprKind::Range(range) = &operand.kind else {
            return Err(self.refuse(operand.span, "`roll` takes a range, as in `roll(1..6)`".into(), None));
        };
        let (low, high) =
            (self.whole(&range.first, "an end of a range")?, self.whole(&range.last, "an end of a range")?);
        if let Some((low, high)) = low.as_constant().zip(high.as_constant()).filter(|(low, high)| low > high) {
            return Err(self.mistake(Mistake::BadDraw(format!("the roll {low}..{high} is empty")), span));
        }
        let (low, high) = (self.finish(low), self.finish(high));
        Ok(Scalar::whole(self.draw(Draw::Roll { low, high }, span)))
    }

    fn pick(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let list = self.list(operand)?;
        if list.entries.is_empty() {
            return Err(self.empty_list(span));
        }
        let index = self.draw(Draw::Roll { low: Term::ONE.expr, high: count_of(&list.entries).expr }, span);
        self.entry(&list, index, span)
    }

    fn dice(&mut self, count: &Expr, sides: &Expr, span: Span) -> Checked<Scalar> {
        let (count, sides) = (self.whole(count, "a count of dice")?, self.whole(sides, "a count of sides")?);
        self.throw(count, sides, span)
    }

    fn throw(&mut self, count: Term, sides: Term, span: Span) -> Checked<Scalar> {
        let words = match (count.as_constant(), sides.as_constant()) {
            (Some(count), _) if count.is_negative() => format!("there cannot be {count} dice"),
            (Some(count), Some(sides)) if count.is_positive() && !sides.is_positive() => {
                format!("a die cannot have {sides} sides")
            }
            _ => {
                let (count, sides) = (self.finish(count), self.finish(sides));
                return Ok(Scalar::whole(self.draw(Draw::Dice { count, sides }, span)));
            }
        };
        Err(self.mistake(Mistake::BadDraw(words), span))
    }

    fn weighted(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let weights = self.numbers(operand)?;
        self.spend(weights.len(), span)?;
        let is_negative = |weight: &Scalar| weight.numerator.as_constant().is_some_and(Int::is_negative);
        if weights.iter().any(is_negative) || weights.iter().all(|weight| weight.numerator.is_zero()) {
            let words = "no weight may be negative, and at least one must be positive";
            return Err(self.mistake(Mistake::BadDraw(words.into()), span));
        }
        let common = match common_denominator(&weights) {
            Some(common) => Term::constant(common),
            None => weights.iter().try_fold(Term::ONE, |product, weight| {
                let product = product.apply(Operator::Multiply, weight.denominator.clone(), span);
                self.settle(Kind::Fraction, Term::ONE, product, span).map(|it| it.denominator)
            })?,
        };
        let weights = weights.into_iter().map(|weight| self.finish(over(weight, &common, span))).collect();
        Ok(Scalar::whole(self.draw(Draw::Weighted(weights), span)))
    }

    fn draw(&mut self, draw: Draw, span: Span) -> Term {
        let local = self.new_local();
        self.emit(Statement::Draw(local, Box::new(draw), span));
        Term::slot(local)
    }
}

fn count_of(entries: &[Scalar]) -> Term {
    Term::constant(Int::Small(entries.len() as i64))
}
