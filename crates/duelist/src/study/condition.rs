//! The condition of `find`, evaluated on what is known: it holds, it fails, or that cannot be told yet.

use dashu_ratio::RBig;

use super::spread::Spread;
use super::worth::{FIGURES, Rank, Standing, Worth};
use crate::base::error::Error;
use crate::base::source::{FileId, SourceMap, Span};
use crate::language::parse_expression;
use crate::language::syntax::{BuiltIn, Expr, ExprKind, Name, Operator, Selector, SelectorKind};
use crate::model::Goal;
use crate::model::Objective;
use crate::model::setup::{Parameter, Value};
use crate::report::answer::Status;

/// An unbounded value counts as past 2 to this power, which no sensible condition reaches.
const UNBOUNDED_BITS: usize = 4096;

pub(super) struct Condition {
    sources: SourceMap,
    expr: Expr,
    pub(super) uses_figures: bool,
}

/// What is known of an expression.
#[derive(Clone, Debug)]
pub(super) enum Known {
    Number(Spread),
    /// The value of a fight that has none. Every comparison with it fails.
    Missing,
    Truth(Option<bool>),
    List(Vec<Known>),
    Record(Names),
    /// A value of an enum, whose names a condition does not know.
    Unreadable,
    Nothing,
}

pub(super) type Names = Vec<(String, Known)>;

impl Known {
    fn of(value: &Value, is_exact: bool) -> Known {
        match value {
            Value::Number(number) if is_exact => Known::Number(Spread::point(number.0.clone())),
            Value::Number(_) => Known::Number(Spread::default()),
            Value::Truth(truth) => Known::Truth(is_exact.then_some(*truth)),
            Value::List(entries) => Known::List(entries.iter().map(|entry| Known::of(entry, is_exact)).collect()),
            Value::Record(fields) => {
                Known::Record(fields.iter().map(|(name, it)| (name.clone(), Known::of(it, is_exact))).collect())
            }
            Value::Name(_) => Known::Unreadable,
        }
    }

    /// What is known of a parameter, or of a part of one such as `party[2].hp`.
    pub(super) fn find<'n>(names: &'n mut Names, name: &str) -> Option<&'n mut Known> {
        let mut steps = name.split(['[', ']', '.']).filter(|step| !step.is_empty());
        let root = steps.next()?;
        steps.try_fold(&mut names.iter_mut().find(|(known, _)| known == root)?.1, |whole, step| match whole {
            Known::Record(fields) => fields.iter_mut().find(|(field, _)| field == step).map(|(_, part)| part),
            Known::List(entries) => entries.get_mut(step.parse::<usize>().ok()?.checked_sub(1)?),
            _ => None,
        })
    }

    /// A figure of the outlook, which is good to about nine digits.
    fn figure(value: f64) -> Known {
        let rounded = format!("{value:.9e}").parse::<crate::base::number::Number>();
        rounded.map_or(Known::Nothing, |it| Known::Number(Spread::point(it.0)))
    }

    /// Adds what an answer tells of the figures with these names. A parameter hides a figure.
    pub(super) fn add_figures(names: &mut Names, figures: &[String], worth: &Worth) {
        let known = |name: &String| match worth.figures.iter().rfind(|it| it.0 == *name) {
            _ if worth.is_sampled || worth.status == Status::Stopped => Known::Number(Spread::default()),
            Some(&(_, Some(value))) => Known::figure(value),
            None if name == FIGURES[0] && worth.value.as_ref().is_some_and(|it| it.0.is_zero()) => Known::figure(0.0),
            _ => Known::Missing,
        };
        names.extend(figures.iter().map(|name| (name.clone(), known(name))));
    }

    pub(super) fn names(parameters: &[Parameter]) -> Names {
        parameters.iter().map(|parameter| (parameter.name.clone(), Known::of(&parameter.value, true))).collect()
    }
}

impl Condition {
    /// Checks its names and types against these parameters and figures.
    pub(super) fn parse(text: &str, parameters: &[Parameter], figures: &[String]) -> Result<Condition, Error> {
        let sources = SourceMap::new("<condition>", text);
        let mut words = text.split(|letter: char| !unicode_ident::is_xid_continue(letter));
        let uses_figures =
            words.any(|word| figures.iter().any(|it| it == word) && parameters.iter().all(|it| it.name != word));
        let condition = Condition { expr: parse_expression(&sources, FileId::MAIN)?, sources, uses_figures };
        let mut names: Names = parameters.iter().map(|it| (it.name.clone(), Known::of(&it.value, false))).collect();
        Known::add_figures(&mut names, figures, &Worth::UNKNOWN);
        let scope =
            Scope { sources: &condition.sources, names: &names, value: Known::Number(Spread::default()), wins: None };
        scope.truth(&condition.expr)?;
        Ok(condition)
    }

    /// Whether it holds, if that is the same for every answer of this standing.
    pub(super) fn verdict(&self, names: &Names, standing: &Standing, goal: &Goal) -> Result<Option<bool>, Error> {
        let mut verdicts = Vec::new();
        for (value, wins) in cases(standing, goal) {
            verdicts.push(Scope { sources: &self.sources, names, value, wins: Some(wins) }.truth(&self.expr)?);
        }
        Ok(verdicts.into_iter().reduce(|a, b| a.filter(|_| a == b)).flatten())
    }
}

/// `value` and `wins` for the answers that do not win, and for those that do.
fn cases(Standing { worst, best }: &Standing, goal: &Goal) -> impl Iterator<Item = (Known, bool)> {
    let (hopeless, value) = match goal.is_chance {
        true => (Rank::Score(RBig::ZERO), Known::Number(Spread::point(RBig::ZERO))),
        false => (Rank::Unwinnable, Known::Missing),
    };
    let score = |rank: &Rank| if let Rank::Score(score) = rank { Some(score.clone()) } else { None };
    let huge = (*worst == Rank::Unbounded).then(|| RBig::from(dashu_int::UBig::ONE << UNBOUNDED_BITS));
    let scores = Spread { low: score(worst).or(huge), high: score(best) };
    let values = Known::Number(if goal.objective == Objective::Maximize { scores } else { scores.negated() });
    [(*worst <= hopeless).then_some((value, false)), (*best > hopeless).then_some((values, true))].into_iter().flatten()
}

struct Scope<'a> {
    sources: &'a SourceMap,
    names: &'a Names,
    value: Known,
    wins: Option<bool>,
}

impl Scope<'_> {
    fn refuse<T>(&self, span: Span, message: &str) -> Result<T, Error> {
        Err(Error::at(self.sources, span, message))
    }

    fn truth(&self, expr: &Expr) -> Result<Option<bool>, Error> {
        self.as_truth(self.evaluate(expr)?, expr.span)
    }

    fn as_truth(&self, known: Known, span: Span) -> Result<Option<bool>, Error> {
        match known {
            Known::Truth(truth) => Ok(truth),
            Known::Nothing => Ok(None),
            _ => self.refuse(span, "expected a condition, such as `wins` or `value >= 0.75`"),
        }
    }

    /// Applies a function to numbers, unless one of them is missing or unknown.
    fn on_numbers(
        &self,
        operands: Vec<Known>,
        span: Span,
        function: impl FnOnce(&[Spread]) -> Result<Known, Error>,
    ) -> Result<Known, Error> {
        let (mut numbers, mut lack) = (Vec::new(), None);
        for operand in operands {
            match operand {
                Known::Number(number) => numbers.push(number),
                Known::Missing => lack = Some(Known::Missing),
                Known::Nothing => lack = lack.or(Some(Known::Nothing)),
                _ => return self.refuse(span, "this needs numbers"),
            }
        }
        lack.map_or_else(|| function(&numbers), Ok)
    }

    fn evaluate(&self, expr: &Expr) -> Result<Known, Error> {
        match &expr.kind {
            ExprKind::Number(number) => Ok(Known::Number(Spread::point(number.0.clone()))),
            ExprKind::Bool(truth) => Ok(Known::Truth(Some(*truth))),
            ExprKind::List(entries) => self.all(entries).map(Known::List),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Call(name, arguments) => self.call(name, self.all(arguments)?, expr.span),
            ExprKind::Part(whole, path) => {
                path.iter().try_fold(self.evaluate(whole)?, |whole, step| self.part(whole, step))
            }
            ExprKind::Comprehension(_) | ExprKind::Record(_) | ExprKind::Power(_) | ExprKind::In(_) => {
                self.refuse(expr.span, "a condition has no `for`, `in`, `**` or record of its own")
            }
            ExprKind::Negate(inner) => {
                self.on_numbers(vec![self.evaluate(inner)?], expr.span, |it| Ok(Known::Number(it[0].negated())))
            }
            ExprKind::Not(inner) => Ok(Known::Truth(self.truth(inner)?.map(|truth| !truth))),
            ExprKind::Chain(first, links) => links.iter().try_fold(self.evaluate(first)?, |left, link| {
                self.apply(left, link.operator, &link.operand, expr.span)
            }),
            ExprKind::If { arms, otherwise } => {
                let mut is_sure = true;
                for (condition, value) in arms {
                    match self.truth(condition)? {
                        Some(true) => return self.evaluate(value).map(|it| if is_sure { it } else { Known::Nothing }),
                        Some(false) => {}
                        None => is_sure = self.evaluate(value).map(|_| false)?,
                    }
                }
                self.evaluate(otherwise).map(|it| if is_sure { it } else { Known::Nothing })
            }
            ExprKind::Range(_) | ExprKind::Dice { .. } => self.refuse(expr.span, "a condition cannot draw by chance"),
        }
    }

    fn all(&self, exprs: &[Expr]) -> Result<Vec<Known>, Error> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn name(&self, name: &Name) -> Result<Known, Error> {
        match (name.text.as_str(), self.names.iter().find(|(known, _)| *known == name.text)) {
            ("value", _) => Ok(self.value.clone()),
            ("wins", _) => Ok(Known::Truth(self.wins)),
            (_, Some((_, known))) => Ok(known.clone()),
            (text, None) => {
                let known = ["value", "wins"].into_iter().chain(self.names.iter().map(|(name, _)| name.as_str()));
                let help = match crate::base::error::nearest(text, known) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => "a condition may use `value`, `wins`, `win_chance`, `draw_chance`, `mean_turns`, reports and parameters".into(),
                };
                Err(Error::at(self.sources, name.span, format!("`{text}` means nothing here")).with_help(help))
            }
        }
    }

    fn part(&self, whole: Known, step: &Selector) -> Result<Known, Error> {
        match (&step.kind, whole) {
            (SelectorKind::Index(index), list) => self.entry(list, self.evaluate(index)?, step.span),
            (SelectorKind::Field(name), Known::Record(fields)) => {
                let field = fields.into_iter().find(|(field, _)| *field == name.text);
                field.map_or_else(|| self.refuse(name.span, "the record has no such field"), |(_, part)| Ok(part))
            }
            (_, Known::Nothing) => Ok(Known::Nothing),
            _ => self.refuse(step.span, "only a record has fields"),
        }
    }

    fn entry(&self, list: Known, index: Known, span: Span) -> Result<Known, Error> {
        self.on_numbers(vec![index], span, |index| match (list, index[0].as_point()) {
            (Known::List(entries), Some(index)) => {
                let position = usize::try_from(index.floor() - 1).ok().filter(|_| index.is_int());
                let entry = position.and_then(|position| entries.into_iter().nth(position));
                entry.map_or_else(|| self.refuse(span, &format!("the list has no entry {index}")), Ok)
            }
            (Known::List(_) | Known::Nothing, _) => Ok(Known::Nothing),
            _ => self.refuse(span, "only a list has entries"),
        })
    }

    fn apply(&self, left: Known, operator: Operator, right: &Expr, span: Span) -> Result<Known, Error> {
        if let Operator::And | Operator::Or = operator {
            let (decisive, left) = (Some(operator == Operator::Or), self.as_truth(left, span)?);
            let right = if left == decisive { decisive } else { self.truth(right)? };
            return Ok(Known::Truth(if right == decisive { decisive } else { left.and(right) }));
        }
        let (right, is_equal) = (self.evaluate(right)?, operator == Operator::Equal);
        match (operator, &left, &right) {
            (Operator::Equal | Operator::NotEqual, Known::Truth(_), _)
            | (Operator::Equal | Operator::NotEqual, _, Known::Truth(_)) => {
                let both = self.as_truth(left, span)?.zip(self.as_truth(right, span)?);
                Ok(Known::Truth(both.map(|(a, b)| (a == b) == is_equal)))
            }
            _ => {
                let calculate = |it: &[Spread]| {
                    calculated(&it[0], operator, &it[1]).map_or_else(|| self.refuse(span, "division by zero"), Ok)
                };
                let is_comparison =
                    matches!(calculated(&Spread::default(), operator, &Spread::default()), Some(Known::Truth(_)));
                Ok(match self.on_numbers(vec![left, right], span, calculate)? {
                    Known::Missing if is_comparison => Known::Truth(Some(false)),
                    known => known,
                })
            }
        }
    }

    fn call(&self, name: &Name, arguments: Vec<Known>, span: Span) -> Result<Known, Error> {
        let function = BuiltIn::named(&name.text);
        let operands = match (function, &arguments[..]) {
            (Some(BuiltIn::Len), [Known::List(entries)]) => {
                return Ok(Known::Number(Spread::point(entries.len().into())));
            }
            (Some(BuiltIn::Min | BuiltIn::Max | BuiltIn::Sum), [Known::List(entries)]) => entries.clone(),
            _ => arguments,
        };
        self.on_numbers(operands, span, |numbers| {
            Ok(Known::Number(match (function, numbers) {
                (Some(BuiltIn::Min), [first, rest @ ..]) => rest.iter().fold(first.clone(), |a, b| a.min(b)),
                (Some(BuiltIn::Max), [first, rest @ ..]) => rest.iter().fold(first.clone(), |a, b| a.max(b)),
                (Some(BuiltIn::Sum), _) => numbers.iter().fold(Spread::point(RBig::ZERO), |a, b| a.plus(b)),
                (Some(BuiltIn::Abs), [x]) => x.max(&x.negated()),
                (Some(BuiltIn::Clamp), [x, low, high]) => x.max(low).min(high),
                (Some(BuiltIn::Floor), [x]) => x.floor(),
                (Some(BuiltIn::Ceil), [x]) => x.negated().floor().negated(),
                (Some(BuiltIn::Round), [x]) => x.rising(|value| value + RBig::ONE / RBig::from(2)).floor(),
                _ => {
                    let help = "it may call min, max, sum, len, abs, clamp, floor, ceil and round";
                    return Err(Error::at(self.sources, span, "a condition cannot make this call").with_help(help));
                }
            }))
        })
    }
}

/// `None` for a division by zero.
fn calculated(a: &Spread, operator: Operator, b: &Spread) -> Option<Known> {
    let not = |truth: Option<bool>| truth.map(|truth| !truth);
    let differs = || match (a.is_less(b), b.is_less(a)) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        (less, more) => less.and(more),
    };
    Some(match operator {
        Operator::Less => Known::Truth(a.is_less(b)),
        Operator::Greater => Known::Truth(b.is_less(a)),
        Operator::LessOrEqual => Known::Truth(not(b.is_less(a))),
        Operator::GreaterOrEqual => Known::Truth(not(a.is_less(b))),
        Operator::NotEqual => Known::Truth(differs()),
        Operator::Equal => Known::Truth(not(differs())),
        Operator::Add => Known::Number(a.plus(b)),
        Operator::Subtract => Known::Number(a.minus(b)),
        Operator::Multiply => Known::Number(a.times(b)),
        Operator::Divide => Known::Number(a.over(b)?),
        Operator::FloorDivide => Known::Number(a.over(b)?.floor()),
        Operator::Remainder => Known::Number(a.minus(&a.over(b)?.floor().times(b))),
        Operator::And | Operator::Or => Known::Nothing,
    })
}
