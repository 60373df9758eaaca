//! The functions that draw by chance, and dice.

use super::lowerer::{Lowerer, Place};
use super::parts::entry;
use super::report::Checked;
use super::term::Term;
use super::value::{Scalar, Value};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::dice::{Dice, Keep};
use crate::language::syntax::{Expr, ExprKind};
use crate::model::code::{Draw, Mistake, Statement};

impl Lowerer<'_> {
    pub(super) fn expect_draws(&mut self, span: Span) -> Checked<()> {
        if matches!(self.place, Place::Statement | Place::Start) {
            return Ok(());
        }
        let help = "draw in an action, `before` or `after`, and keep the result in a variable";
        Err(self.refuse(span, "chance may appear only in statements".into(), Some(help.into())))
    }

    pub(super) fn chance(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let probability = self.probability(operand, span, |text| format!("chance({text} / 100)"))?;
        let (numerator, denominator) = (self.finish(probability.numerator), self.finish(probability.denominator));
        Ok(Scalar::truth(self.draw(Draw::Chance { numerator, denominator }, span)))
    }

    pub(super) fn binomial(&mut self, count: &Expr, probability: &Expr, span: Span) -> Checked<Scalar> {
        let count = self.whole(count, "a count of tries")?;
        let Scalar { numerator, denominator, .. } =
            self.probability(probability, span, |text| format!("{text} / 100"))?;
        if let Some(count) = count.as_constant().filter(|count| count.is_negative()) {
            return Err(self.mistake(Mistake::BadDraw(format!("there cannot be {count} tries")), span));
        }
        let [count, numerator, denominator] = [count, numerator, denominator].map(|term| self.finish(term));
        Ok(Scalar::whole(self.draw(Draw::Binomial { count, numerator, denominator }, span)))
    }

    /// `as_percentage` spells what the writer of a number above 1 may have meant.
    fn probability(&mut self, operand: &Expr, span: Span, as_percentage: fn(&str) -> String) -> Checked<Scalar> {
        let probability = self.number(operand)?;
        if let (Some((part, whole)), Some(value)) = (probability.as_constant(), probability.to_number())
            && (part.is_negative() || part > whole)
        {
            let mistake = Mistake::BadDraw(format!("a probability is from 0 to 1, but this is {value}"));
            let text = self.text(operand.span);
            return Err(match operand.kind {
                ExprKind::Number(_) => {
                    self.habit(mistake, span, format!("for {text}%, write `{}`", as_percentage(&text)))
                }
                _ => self.mistake(mistake, span),
            });
        }
        Ok(probability)
    }

    pub(super) fn roll(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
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

    pub(super) fn pick(&mut self, operand: &Expr, span: Span) -> Checked<Value> {
        let list = self.list(operand)?;
        if list.entries.is_empty() {
            return Err(self.empty_list(span));
        }
        let high = Term::constant(Int::Small(list.entries.len() as i64));
        let index = self.draw(Draw::Roll { low: Term::ONE.expr, high: high.expr }, span);
        self.read(entry(&list, index, span))
    }

    pub(super) fn dice_literal(&mut self, dice: &Dice, span: Span) -> Checked<Value> {
        self.expect_draws(span)?;
        if let Some((_, kept)) = dice.keep.filter(|&(_, kept)| kept > dice.count) {
            let help = "the dice that are thrown come first, as in `4d6kh3`";
            return Err(self.refuse(span, format!("this keeps {kept} dice of {}", dice.count), Some(help.into())));
        }
        let constant = |value| Term::constant(Int::Small(value));
        let keep = dice.keep.map(|(keep, kept)| (keep, constant(kept)));
        self.throw([dice.count, dice.sides].map(constant), dice.reroll, dice.explodes, keep, span).map(Value::One)
    }

    /// `dice(n, sides)`, or `explode(n, sides)`.
    pub(super) fn dice(&mut self, arguments: &[Expr], explodes: bool, span: Span) -> Checked<Scalar> {
        let dice = self.count_and_sides(arguments)?;
        self.throw(dice, 0, explodes, None, span)
    }

    /// `highest(k, n, sides)`, or `lowest(k, n, sides)`.
    pub(super) fn kept_dice(&mut self, keep: Keep, arguments: &[Expr], span: Span) -> Checked<Scalar> {
        let kept = self.whole(&arguments[0], "a count of dice")?;
        let dice = self.count_and_sides(&arguments[1..])?;
        self.throw(dice, 0, false, Some((keep, kept)), span)
    }

    fn count_and_sides(&mut self, arguments: &[Expr]) -> Checked<[Term; 2]> {
        Ok([self.whole(&arguments[0], "a count of dice")?, self.whole(&arguments[1], "a count of sides")?])
    }

    fn throw(
        &mut self,
        [count, sides]: [Term; 2],
        reroll: i64,
        explodes: bool,
        keep: Option<(Keep, Term)>,
        span: Span,
    ) -> Checked<Scalar> {
        let kept = keep.as_ref().and_then(|(_, kept)| kept.as_constant());
        if let Some(mistake) = Draw::wrong_dice(count.as_constant(), sides.as_constant(), kept, explodes) {
            return Err(self.mistake(mistake, span));
        }
        let (count, sides) = (self.finish(count), self.finish(sides));
        let draw = match keep.map(|(keep, kept)| (keep, self.finish(kept))) {
            None if reroll == 0 && !explodes => Draw::Dice { count, sides },
            keep => Draw::Pool { count, sides, reroll, explodes, keep },
        };
        Ok(Scalar::whole(self.draw(draw, span)))
    }

    pub(super) fn weighted(&mut self, operand: &Expr, span: Span) -> Checked<Scalar> {
        let weights = self.numbers(operand)?;
        self.spend(weights.len(), span)?;
        let is_negative = |weight: &Scalar| weight.numerator.as_constant().is_some_and(Int::is_negative);
        if weights.iter().any(is_negative) || weights.iter().all(|weight| weight.numerator.is_zero()) {
            let words = "no weight may be negative, and at least one must be positive";
            return Err(self.mistake(Mistake::BadDraw(words.into()), span));
        }
        let weights = self.over_common(weights, span)?.0.into_iter().map(|weight| self.finish(weight)).collect();
        Ok(Scalar::whole(self.draw(Draw::Weighted(weights), span)))
    }

    fn draw(&mut self, draw: Draw, span: Span) -> Term {
        let local = self.new_local();
        self.emit(Statement::Draw(local, Box::new(draw), span));
        Term::slot(local)
    }
}
