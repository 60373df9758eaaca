//! The stages of a turn as steps: the rules' statements, with the counting of turns and the endings spelt out.

use std::ops::Range;

use crate::base::integer::Int;
use crate::base::source::Span;
use crate::model::Rules;
use crate::model::code::{Draw, Element, Expr, Fault, Formula, Operator, Slot, Statement, TURNS};
use crate::model::turn::{Stage, Step, TurnGraph};

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Set(Slot, Expr, Span),
    SetElement(Box<Element>, Expr),
    /// Evaluated only for its faults.
    Probe(Expr, Span),
    /// Makes these of the graph's tests, in order.
    Check(Vec<usize>),
    If(Expr, Vec<Instruction>, Vec<Instruction>),
    Block(Vec<Instruction>),
    /// `live` is what matters between two rounds.
    Repeat {
        slot: Slot,
        first: i64,
        last: i64,
        body: Vec<Instruction>,
        live: Vec<Slot>,
    },
    Break,
    Fail(Fault),
    /// `live` is what matters just before it. With no slot, nothing reads the result.
    Draw {
        slot: Option<Slot>,
        draw: Box<Draw>,
        span: Span,
        live: Vec<Slot>,
    },
}

impl Instruction {
    /// The expressions of this step itself.
    pub(crate) fn operands(&self) -> Vec<&Expr> {
        match self {
            Instruction::Set(_, expr, _) | Instruction::Probe(expr, _) | Instruction::If(expr, ..) => vec![expr],
            Instruction::SetElement(element, value) => vec![&element.index, value],
            Instruction::Draw { draw, .. } => draw.operands(),
            _ => Vec::new(),
        }
    }

    /// The slots that this step itself may write.
    pub(crate) fn written(&self) -> Range<Slot> {
        match self {
            Instruction::Set(slot, ..)
            | Instruction::Repeat { slot, .. }
            | Instruction::Draw { slot: Some(slot), .. } => *slot..slot + 1,
            Instruction::SetElement(element, _) => element.slots.clone(),
            _ => 0..0,
        }
    }
}

/// Visits the steps at every depth.
pub(crate) fn walk<'s>(steps: &'s [Instruction], visit: &mut impl FnMut(&'s Instruction)) {
    for step in steps {
        visit(step);
        match step {
            Instruction::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|branch| walk(branch, visit)),
            Instruction::Block(body) | Instruction::Repeat { body, .. } => walk(body, visit),
            _ => {}
        }
    }
}

pub(crate) fn draws(steps: &[Instruction]) -> bool {
    let mut draws = false;
    walk(steps, &mut |step| draws |= matches!(step, Instruction::Draw { slot: Some(_), .. }));
    draws
}

/// Whether the player may ever take each action.
pub(super) fn offered(rules: &Rules) -> Vec<bool> {
    let mut offered = vec![rules.strategy.is_none(); rules.actions.len()];
    rules.strategy.iter().flat_map(|strategy| &strategy.lines).for_each(|(action, _)| offered[*action] = true);
    offered
}

/// The formulas that are evaluated at a choice.
pub(super) fn guards(rules: &Rules) -> impl Iterator<Item = &Formula> {
    let actions = rules.actions.iter().zip(offered(rules)).filter(|(_, is_offered)| *is_offered);
    let conditions = rules.strategy.iter().flat_map(|strategy| &strategy.lines).map(|(_, condition)| condition);
    actions.flat_map(|(action, _)| &action.requirements).map(|requirement| &requirement.holds).chain(conditions)
}

/// In the order of [`Stage::index`]. Counting a turn also sets the slot `tick` to 1.
pub(crate) fn stages(graph: &TurnGraph, tick: Slot) -> Vec<Vec<Instruction>> {
    let (span, offered) = (graph.rules.goal.numerator.span, offered(graph.rules));
    let instructions = |step: &Step| match *step {
        Step::Code(code) => lower(graph, code),
        Step::Test(test) => vec![Instruction::Check(vec![test])],
        Step::CountTurn => vec![
            Instruction::Set(TURNS, successor(TURNS, span), span),
            Instruction::Set(tick, Expr::Constant(Int::ONE), span),
        ],
    };
    let of_stage = |stage| match stage {
        Stage::Action(action) if !offered[action] => Vec::new(),
        _ => graph.steps(stage).iter().flat_map(instructions).collect(),
    };
    graph.stages().map(of_stage).collect()
}

pub(crate) fn lower(graph: &TurnGraph, statements: &[Statement]) -> Vec<Instruction> {
    let step = |statement: &Statement| {
        Some(match statement {
            Statement::Set(slot, value, span) => Instruction::Set(*slot, value.clone(), *span),
            Statement::SetElement(element, value) => Instruction::SetElement(element.clone(), value.clone()),
            Statement::Assigned(..) => return None,
            Statement::CheckEndings(slots) => {
                Instruction::Check(Some(graph.due(slots).collect()).filter(|due: &Vec<_>| !due.is_empty())?)
            }
            Statement::If(test, then, otherwise) => {
                Instruction::If(test.clone(), lower(graph, then), lower(graph, otherwise))
            }
            Statement::Block(body) => Instruction::Block(lower(graph, body)),
            Statement::Repeat { first, last, .. } if first > last => return None,
            &Statement::Repeat { slot, first, last, ref body } => {
                Instruction::Repeat { slot, first, last, body: lower(graph, body), live: Vec::new() }
            }
            Statement::Break => Instruction::Break,
            Statement::Fail(mistake, span) => Instruction::Fail(Fault { mistake: mistake.clone(), span: *span }),
            Statement::Draw(slot, draw, span) => {
                Instruction::Draw { slot: Some(*slot), draw: draw.clone(), span: *span, live: Vec::new() }
            }
        })
    };
    statements.iter().filter_map(step).collect()
}

pub(crate) fn binary(operator: Operator, a: Expr, b: Expr, span: Span) -> Expr {
    Expr::Binary(operator, Box::new([a, b]), span)
}

pub(crate) fn successor(slot: Slot, span: Span) -> Expr {
    binary(Operator::Add, Expr::Slot(slot), Expr::Constant(Int::ONE), span)
}

/// An expression that reads as little as can be, and divides by zero or leaves a list just when this one does.
pub(crate) fn hazard(expr: &Expr) -> Option<Expr> {
    let or_zero = |hazard: Option<Expr>| hazard.unwrap_or(Expr::Constant(Int::ZERO));
    match expr {
        Expr::Constant(_) | Expr::Slot(_) => None,
        Expr::Element(element) => Some(index_hazard(element)),
        Expr::Table(..) => Some(expr.clone()),
        Expr::Binary(operator @ (Operator::Divide | Operator::Remainder), operands, span) if !matches!(&operands[1], Expr::Constant(divisor) if !divisor.is_zero()) => {
            Some(binary(*operator, or_zero(hazard(&operands[0])), operands[1].clone(), *span))
        }
        Expr::Binary(_, operands, span) => match (hazard(&operands[0]), hazard(&operands[1])) {
            (Some(a), Some(b)) => Some(binary(Operator::Min, a, b, *span)),
            (a, b) => a.or(b),
        },
        Expr::If(parts) => match (hazard(&parts[1]), hazard(&parts[2])) {
            (None, None) => hazard(&parts[0]),
            (then, otherwise) => Some(Expr::If(Box::new([parts[0].clone(), or_zero(then), or_zero(otherwise)]))),
        },
    }
}

pub(super) fn index_hazard(element: &Element) -> Expr {
    Expr::Table(vec![Int::ZERO; element.slots.len()].into(), Box::new(element.index.clone()), element.span)
}
