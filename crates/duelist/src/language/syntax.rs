//! The syntax tree of a fight.
//!
//! Runs of operators and of `else if` are held flat, so the tree is only as deep as the text is nested.

use crate::base::number::Number;
use crate::base::source::Span;

/// The declarations in the order written. A name means the visible declaration of that name, or else a [`BuiltIn`].
#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub(crate) declarations: Vec<Declaration>,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    Param {
        name: Name,
        default: Expr,
        description: Option<String>,
    },
    Var {
        name: Name,
        start: Expr,
    },
    Def {
        name: Name,
        arguments: Vec<Name>,
        value: Expr,
    },
    Rule {
        name: Name,
        arguments: Vec<Name>,
        body: Block,
    },
    /// The span is the keyword's.
    Before(Block, Span),
    After(Block, Span),
    Action(Box<Action>),
    Win(Expr),
    Lose(Expr),
    Goal(Goal),
    Strategy(Strategy),
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) name: Name,
    pub(crate) is_free: bool,
    /// Empty unless it is a family. A range may use the indices before it.
    pub(crate) indices: Vec<(Name, Range)>,
    pub(crate) when: Option<Expr>,
    pub(crate) charges: Option<Expr>,
    pub(crate) cooldown: Option<Expr>,
    pub(crate) body: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub(crate) aim: Aim,
    pub(crate) within: Option<Expr>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Aim {
    Minimize(Expr),
    Maximize(Expr),
    /// `maximize chance`, with the span of `chance`. If the user declared that name, this is a `Maximize` instead:
    /// `parse` sees to it, and after `parse_goal` the caller must.
    Chance(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub(crate) name: Name,
    pub(crate) lines: Vec<StrategyLine>,
}

/// `cast[2, 1] when mana > 3`. There are as many indices as the action has.
#[derive(Clone, Debug)]
pub(crate) struct StrategyLine {
    pub(crate) action: Name,
    pub(crate) indices: Vec<Expr>,
    pub(crate) when: Option<Expr>,
    pub(crate) span: Span,
}

pub(crate) type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) kind: StatementKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    /// `operator` is `Add`, `Subtract` or `Multiply` for `+=`, `-=` or `*=`.
    Assign {
        target: Name,
        index: Option<Box<Expr>>,
        operator: Option<Operator>,
        value: Expr,
    },
    Let {
        name: Name,
        value: Expr,
    },
    /// The `if` and each `else if`, and then the `else`, which may be empty.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    For {
        index: Name,
        range: Box<Range>,
        body: Block,
    },
    Break,
    Do {
        rule: Name,
        arguments: Vec<Expr>,
    },
    Together(Block),
}

/// `first..last`, with both ends.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub(crate) first: Expr,
    pub(crate) last: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    /// Includes any brackets around it.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Never negative, and at most 10^18.
    Number(Box<Number>),
    Bool(bool),
    List(Vec<Expr>),
    /// A parameter, a variable, a local, a `def` without arguments, or `turns`.
    Name(Name),
    /// A `def` or a built-in function.
    Call(Name, Vec<Expr>),
    /// Only as the one argument of `roll`.
    Range(Box<Range>),
    /// `2d6`.
    Dice {
        count: i64,
        sides: i64,
    },
    /// A list and an index.
    Index(Box<[Expr; 2]>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left. There is at least one link, and a comparison has just one.
    Chain(Box<Expr>, Vec<Link>),
    /// The condition and value of the `if` and of each `else if`, and then the `else`.
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub(crate) operator: Operator,
    pub(crate) operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Add,
    Subtract,
    Multiply,
    /// `/`
    Divide,
    /// `//`
    FloorDivide,
    Remainder,
}

/// What a name means if the user has not declared it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltIn {
    Turns,
    Min,
    Max,
    Sum,
    Len,
    Fill,
    Abs,
    Clamp,
    Floor,
    Ceil,
    Round,
    Chance,
    Roll,
    Pick,
    Dice,
    Weighted,
}

impl BuiltIn {
    pub(crate) const ALL: [(&str, BuiltIn); 16] = [
        ("turns", BuiltIn::Turns),
        ("min", BuiltIn::Min),
        ("max", BuiltIn::Max),
        ("sum", BuiltIn::Sum),
        ("len", BuiltIn::Len),
        ("fill", BuiltIn::Fill),
        ("abs", BuiltIn::Abs),
        ("clamp", BuiltIn::Clamp),
        ("floor", BuiltIn::Floor),
        ("ceil", BuiltIn::Ceil),
        ("round", BuiltIn::Round),
        ("chance", BuiltIn::Chance),
        ("roll", BuiltIn::Roll),
        ("pick", BuiltIn::Pick),
        ("dice", BuiltIn::Dice),
        ("weighted", BuiltIn::Weighted),
    ];

    pub(crate) fn named(name: &str) -> Option<BuiltIn> {
        BuiltIn::ALL.iter().find(|(known, _)| *known == name).map(|&(_, built_in)| built_in)
    }

    pub(crate) fn is_draw(self) -> bool {
        matches!(self, BuiltIn::Chance | BuiltIn::Roll | BuiltIn::Pick | BuiltIn::Dice | BuiltIn::Weighted)
    }
}
