//! What rules compile to: statements over numbered slots of whole numbers.
//!
//! Definitions and rules are inlined, lists are runs of slots, conditions are 0 or 1, and a fraction is a numerator
//! and a positive denominator. So everything downstream deals with whole numbers only.

use std::ops::Range;
use std::sync::Arc;

use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::dice::Keep;

/// The state's slots come first, and then the locals. A local is written before it is read, and dies at a choice.
pub(crate) type Slot = usize;

/// The slot of `turns`.
pub(crate) const TURNS: Slot = 0;

/// An expression without effects or draws.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Constant(Int),
    Slot(Slot),
    Element(Box<Element>),
    /// An entry of a constant list, counted from 1.
    Table(Arc<[Int]>, Box<Expr>, Span),
    Binary(Operator, Box<[Expr; 2]>, Span),
    /// The condition, and two branches of which only one is evaluated. `and`, `or` and `not` are written with it.
    If(Box<[Expr; 3]>),
}

/// One of a run of slots, counted from 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub(crate) slots: Range<Slot>,
    pub(crate) index: Expr,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    Min,
    Max,
    Less,
    LessOrEqual,
    Equal,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Statement {
    Set(Slot, Expr, Span),
    /// Evaluates the index, and then the value.
    SetElement(Box<Element>, Expr),
    /// Closes one assignment of the user's, to these slots. It only marks the place for a trace.
    Assigned(Range<Slot>, Span),
    /// Ends the fight if an ending holds. No ending held before, and only slots in this range have changed since.
    CheckEndings(Range<Slot>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// An unrolled loop, for `Break` to leave.
    Block(Vec<Statement>),
    /// A loop too long to unroll: the body runs with the slot set to each of `first..=last`.
    Repeat {
        slot: Slot,
        first: i64,
        last: i64,
        body: Vec<Statement>,
    },
    /// Leaves the innermost `Block` or `Repeat`.
    Break,
    /// An error in the rules that only playing reveals, such as a division by zero with `/`.
    Fail(Mistake, Span),
    Draw(Slot, Box<Draw>, Span),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Draw {
    /// 1 with probability `numerator / denominator`, and otherwise 0. The denominator is positive.
    Chance {
        numerator: Expr,
        denominator: Expr,
    },
    Roll {
        low: Expr,
        high: Expr,
    },
    Dice {
        count: Expr,
        sides: Expr,
    },
    /// Dice that do more than add up. With fewer dice than it keeps, it keeps them all.
    Pool {
        count: Expr,
        sides: Expr,
        /// A die that shows at most this is thrown once more.
        reroll: i64,
        /// A die that shows its top face is thrown again and added, without end. It is not rerolled too.
        explodes: bool,
        keep: Option<(Keep, Expr)>,
    },
    /// How many of the tries succeed, each as a `Chance`.
    Binomial {
        count: Expr,
        numerator: Expr,
        denominator: Expr,
    },
    /// An index from 1, in proportion to whole weights.
    Weighted(Vec<Expr>),
}

/// An expression, after statements that set its locals. They never draw or touch the state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub(crate) prelude: Vec<Statement>,
    pub(crate) value: Expr,
    pub(crate) span: Span,
}

/// What can go wrong while a fight is played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    DivisionByZero,
    IndexOutside {
        index: Int,
        length: usize,
    },
    /// A value is past what can be held, and its lower bound does not settle what is asked of it.
    TooLarge,
    /// An empty roll, a probability outside 0 to 1, and the like, in words.
    BadDraw(String),
}

/// A mistake and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) mistake: Mistake,
    pub(crate) span: Span,
}

impl Draw {
    /// In the order of its fields.
    pub(crate) fn operands(&self) -> Vec<&Expr> {
        match self {
            Draw::Chance { numerator: a, denominator: b }
            | Draw::Roll { low: a, high: b }
            | Draw::Dice { count: a, sides: b } => vec![a, b],
            Draw::Pool { count, sides, keep, .. } => {
                [count, sides].into_iter().chain(keep.iter().map(|it| &it.1)).collect()
            }
            Draw::Binomial { count, numerator, denominator } => vec![count, numerator, denominator],
            Draw::Weighted(weights) => weights.iter().collect(),
        }
    }

    /// What is wrong with dice, as far as their numbers are known.
    pub(crate) fn wrong_dice(
        count: Option<&Int>,
        sides: Option<&Int>,
        kept: Option<&Int>,
        explodes: bool,
    ) -> Option<Mistake> {
        let is_thrown = count.is_some_and(Int::is_positive);
        Some(Mistake::BadDraw(match (count, sides, kept) {
            (Some(count), ..) if count.is_negative() => format!("there cannot be {count} dice"),
            (_, Some(sides), _) if is_thrown && !sides.is_positive() => format!("a die cannot have {sides} sides"),
            (_, Some(sides), _) if is_thrown && explodes && sides.is_one() => {
                "a die of 1 side would explode for ever".into()
            }
            (.., Some(kept)) if kept.is_negative() => format!("{kept} dice cannot be kept"),
            _ => return None,
        }))
    }
}
