//! Rewrites a fight so that one parameter is a variable, which lets the analysis reason about all its values at once.
//!
//! Where the language needs a constant, as in a cooldown or the length of a list, the rewritten fight does not compile,
//! and so nothing is proved.

use dashu_ratio::RBig;

use super::range::{Range, Steps};
use crate::analysis::trend::{Family, Trend};
use crate::api::fight::Fight;
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::number::Number;
use crate::base::source::{FileId, SourceMap, Span};
use crate::language::parse_expression;
use crate::language::syntax::{
    Action, Declaration, Expr, ExprKind, File, Link, Name, Operator, SelectorKind, Statement, StatementKind,
};
use crate::model::code;
use crate::model::lower::{self, Bound};
use crate::model::setup::{Setup, root_of};

/// A shorter range is scanned sooner than anything is proved about it.
const FEWEST_VALUES: u64 = 12;

/// No name of the user's has a space.
const INDEX: &str = "index in the range";

/// How the best value moves from each value of the range to the next, if that is proved.
pub(super) fn trend(
    fight: &Fight,
    setup: &Setup,
    (name, range): (&str, &Range),
    options: &Options,
    budget: &Budget,
) -> Option<Trend> {
    let steps = range.steps().filter(|steps| steps.count >= FEWEST_VALUES)?;
    // A given value that names something may follow the parameter.
    let is_plain = setup.parameters.iter().chain(&setup.states).all(|(_, text)| {
        parse_expression(&SourceMap::new("value", text), FileId::MAIN).is_ok_and(|value| is_literal(&value))
    });
    // The opening must be the last action, and the proofs know no enemy.
    let mut actions = fight.parsed.file.declarations.iter().filter_map(|it| match it {
        Declaration::Action(action) => Some(action),
        _ => None,
    });
    let is_alone = actions.clone().next().is_some() && !actions.any(|action| action.is_enemy);
    if !is_plain
        || !is_alone
        || fight.parsed.file.reads_picks
        || setup.is_at_choice
        || setup.strategy.is_some()
        || options.luck.is_some()
    {
        return None;
    }
    let file = rewritten(&fight.parsed.file, setup, name, steps)?;
    let Bound { mut rules, moved: fixed, .. } = lower::lower(&fight.source, &file, setup, budget).ok()?;
    let mut opening = Some(rules.actions.pop()?.body).filter(|opening| !lower::draws(opening))?;
    drop_checks(&mut opening);
    let slot = rules.variables.iter().position(|variable| variable.name == INDEX)?;
    Family { rules, slot, last: steps.count - 1, opening, fixed }.trend(budget)
}

fn drop_checks(statements: &mut Vec<code::Statement>) {
    statements.retain(|statement| !matches!(statement, code::Statement::CheckEndings(_)));
    for statement in statements {
        match statement {
            code::Statement::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(drop_checks),
            code::Statement::Block(body) | code::Statement::Repeat { body, .. } => drop_checks(body),
            _ => {}
        }
    }
}

pub(super) fn parameter_names(fight: &Fight) -> impl Iterator<Item = &str> {
    defaults(fight).map(|(name, _)| name)
}

/// The parameters whose defaults are in force, and may follow another parameter.
pub(super) fn followers<'f>(fight: &'f Fight, setup: &Setup) -> Vec<&'f str> {
    let follows = |(name, default): &(&str, &Expr)| !is_literal(default) && !is_given(setup, name);
    defaults(fight).filter(follows).map(|(name, _)| name).collect()
}

fn defaults(fight: &Fight) -> impl Iterator<Item = (&str, &Expr)> {
    fight.parsed.file.declarations.iter().filter_map(|declaration| match declaration {
        Declaration::Param { name, default, .. } => Some((name.text.as_str(), default)),
        _ => None,
    })
}

fn is_given(setup: &Setup, name: &str) -> bool {
    setup.parameters.iter().any(|(given, _)| given == name)
}

fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::Bool(_) => true,
        ExprKind::List(entries) => entries.iter().all(is_literal),
        ExprKind::Record(fields) => fields.iter().all(|(_, value)| is_literal(value)),
        ExprKind::Negate(inner) => is_literal(inner),
        ExprKind::Chain(first, links) => is_literal(first) && links.iter().all(|link| is_literal(&link.operand)),
        _ => false,
    }
}

/// The parameter, or its part, becomes `first + step * index`, other defaults become definitions, and charges become variables.
/// One more action, the last, assigns every variable its first value, and then runs `start`.
fn rewritten(file: &File, setup: &Setup, varied: &str, steps: &Steps) -> Option<File> {
    let (mut declarations, mut opening, mut start) = (Vec::new(), Vec::new(), None);
    let mut declare = |declaration: Declaration| {
        if let Declaration::Var { name, start, .. } = &declaration
            && name.text != INDEX
        {
            // As a definition it keeps the meaning of its names, which later declarations may hide.
            let first = Name { text: format!("first value of {}", name.text), span: name.span };
            opening.push(assignment(name, None, reading(&first)));
            declarations.push(Declaration::Def { name: first, arguments: Vec::new(), value: start.clone() });
        }
        declarations.push(declaration);
    };
    for declaration in file.declarations.iter().cloned() {
        match declaration {
            Declaration::Param { name, default: mut value, .. } if name.text == root_of(varied) => {
                let (index, span) = (Name { text: INDEX.into(), span: name.span }, name.span);
                let offset = chain(number(&steps.step, span), Operator::Multiply, reading(&index));
                declare(Declaration::Var { name: index, start: number(&RBig::ZERO, span), is_timer: false });
                *written_part(&mut value, varied)? = chain(offset, Operator::Add, number(&steps.first, span));
                declare(Declaration::Def { name, arguments: Vec::new(), value });
            }
            Declaration::Param { name, default, .. } if !is_given(setup, &name.text) => {
                declare(Declaration::Def { name, arguments: Vec::new(), value: default });
            }
            Declaration::Start(body, span) => {
                let name = Name { text: "the start".into(), span };
                start = Some(Statement { kind: StatementKind::Do { rule: name.clone(), arguments: Vec::new() }, span });
                declare(Declaration::Rule { name, arguments: Vec::new(), body });
            }
            Declaration::Action(mut action) => {
                if let Some(start) =
                    action.charges.clone().filter(|_| action.indices.is_empty() && action.recharge.is_none())
                {
                    declare(Declaration::Var { name: count_uses(&mut action), start, is_timer: false });
                }
                declare(Declaration::Action(action));
            }
            other => declare(other),
        }
    }
    opening.extend(start);
    let name = Name { text: "the opening".into(), span: Span::default() };
    let action = Action {
        name,
        is_enemy: false,
        is_free: false,
        indices: Vec::new(),
        when: None,
        charges: None,
        recharge: None,
        cooldown: None,
        priority: None,
        body: opening,
    };
    declarations.push(Declaration::Action(Box::new(action)));
    Some(File { declarations, ..*file })
}

/// Where a default spells out the part with this name, such as `party[2].hp`.
fn written_part<'e>(default: &'e mut Expr, name: &str) -> Option<&'e mut Expr> {
    let ExprKind::Part(_, path) = parse_expression(&SourceMap::new("name", name), FileId::MAIN).ok()?.kind else {
        return Some(default);
    };
    path.iter().try_fold(default, |whole, selector| match (&mut whole.kind, &selector.kind) {
        (ExprKind::Record(fields), SelectorKind::Field(name)) => {
            fields.iter_mut().find(|(field, _)| field.text == name.text).map(|(_, value)| value)
        }
        (ExprKind::List(entries), SelectorKind::Index(Expr { kind: ExprKind::Number(index), .. })) => {
            entries.get_mut(usize::try_from(index.to_i128()?).ok()?.checked_sub(1)?)
        }
        _ => None,
    })
}

/// Makes the action spend a variable in place of its charges, and returns that variable's name.
fn count_uses(action: &mut Action) -> Name {
    let span = action.name.span;
    let left = Name { text: format!("uses left of {}", action.name.text), span };
    let is_left = chain(reading(&left), Operator::Greater, number(&RBig::ZERO, span));
    action.when =
        Some(action.when.take().into_iter().fold(is_left, |is_left, when| chain(is_left, Operator::And, when)));
    action.body.insert(0, assignment(&left, Some(Operator::Subtract), number(&RBig::ONE, span)));
    action.charges = None;
    left
}

fn assignment(target: &Name, operator: Option<Operator>, value: Expr) -> Statement {
    Statement {
        span: target.span,
        kind: StatementKind::Assign { target: target.clone(), path: Vec::new(), operator, value },
    }
}

fn reading(name: &Name) -> Expr {
    Expr { kind: ExprKind::Name(name.clone()), span: name.span }
}

fn chain(first: Expr, operator: Operator, operand: Expr) -> Expr {
    Expr { span: first.span, kind: ExprKind::Chain(Box::new(first), vec![Link { operator, operand }]) }
}

fn number(value: &RBig, span: Span) -> Expr {
    let kind = match *value < RBig::ZERO {
        true => ExprKind::Negate(Box::new(number(&-value, span))),
        false => ExprKind::Number(Box::new(Number(value.clone()))),
    };
    Expr { kind, span }
}
