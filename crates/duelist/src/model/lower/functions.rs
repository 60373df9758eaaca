//! The built-in functions.

use super::lowerer::Lowerer;
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::dice::Keep;
use crate::language::syntax::{self, BuiltIn, Expr, ExprKind, Name};
use crate::model::code::Operator;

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
            _ => function.signature().0,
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
            BuiltIn::Len => {
                self.list(first).map(|list| Scalar::whole(Term::constant(Int::Small(list.entries.len() as i64))))
            }
            BuiltIn::Count | BuiltIn::Any | BuiltIn::All => self.quantify(function, first, span),
            BuiltIn::Chose => self.chose(first, span),
            BuiltIn::Sort => return self.sort(first, span),
            BuiltIn::Isqrt => self.square_root(first, span),
            BuiltIn::Abs => self.abs(first, span),
            BuiltIn::Clamp => self.clamp(arguments, span),
            BuiltIn::Floor | BuiltIn::Ceil | BuiltIn::Round | BuiltIn::Turns => self.round(function, first, span),
            BuiltIn::Chance => self.chance(first, span),
            BuiltIn::Roll => self.roll(first, span),
            BuiltIn::Pick => return self.pick(first, span),
            BuiltIn::Dice | BuiltIn::Explode => self.dice(arguments, function == BuiltIn::Explode, span),
            BuiltIn::Highest => self.kept_dice(Keep::Highest, arguments, span),
            BuiltIn::Lowest => self.kept_dice(Keep::Lowest, arguments, span),
            BuiltIn::Binomial => self.binomial(first, &arguments[1], span),
            BuiltIn::Weighted => self.weighted(first, span),
        };
        result.map(Value::One)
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
            return self.chain(first, links, true)?.into_leaves().pop().ok_or(Stop::Refused);
        }
        let number = self.number(operand)?;
        self.rounded(way, number, span)
    }
}
