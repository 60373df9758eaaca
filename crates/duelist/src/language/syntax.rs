//! The syntax tree of a fight.
//!
//! Runs of operators and of `else if` are held flat, so the tree is only as deep as the text is nested.

use super::dice::Dice;
use crate::base::number::Number;
use crate::base::source::Span;

/// The declarations in the order written. A name means the visible declaration of that name, or else a [`BuiltIn`].
#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub(crate) declarations: Vec<Declaration>,
    /// Whether it calls the built-in `chose`, so that the state must hold the picks.
    pub(crate) reads_picks: bool,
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
        is_timer: bool,
    },
    Enum {
        name: Name,
        members: Vec<Name>,
    },
    /// Only until imports are followed, which puts that file's declarations in its place.
    Import {
        path: String,
        span: Span,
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
    Start(Block, Span),
    Before(Block, Span),
    After(Block, Span),
    Action(Box<Action>),
    Win(Expr),
    Lose(Expr),
    Draw(Expr),
    Report {
        name: Name,
        value: Expr,
    },
    Simultaneous(Span),
    Goal(Goal),
    Strategy(Strategy),
}

impl Declaration {
    /// The names that it gives to values and rules.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        use Declaration::{Def, Enum, Param, Rule, Var};
        let (name, members) = match self {
            Param { name, .. } | Var { name, .. } | Def { name, .. } | Rule { name, .. } => (Some(name), &[][..]),
            Enum { name, members } => (Some(name), &members[..]),
            _ => (None, &[][..]),
        };
        name.into_iter().chain(members)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) name: Name,
    pub(crate) is_enemy: bool,
    pub(crate) is_free: bool,
    /// Empty unless it is a family. Each may use the indices before it.
    pub(crate) indices: Vec<Iteration>,
    pub(crate) when: Option<Expr>,
    pub(crate) charges: Option<Expr>,
    pub(crate) recharge: Option<Expr>,
    pub(crate) cooldown: Option<Expr>,
    pub(crate) priority: Option<Expr>,
    pub(crate) body: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// By rank. There is at least one.
    pub(crate) aims: Vec<Aim>,
    pub(crate) is_at_any_ending: bool,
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

impl Goal {
    /// For a fight that declares the name `chance`.
    pub(crate) fn read_chance_as_a_name(&mut self) {
        for aim in &mut self.aims {
            if let Aim::Chance(span) = *aim {
                *aim = Aim::Maximize(Expr { kind: ExprKind::Name(Name { text: "chance".into(), span }), span });
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub(crate) name: Name,
    pub(crate) is_enemy: bool,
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
        path: Vec<Selector>,
        operator: Option<Operator>,
        value: Expr,
    },
    Let {
        name: Name,
        value: Expr,
    },
    /// A local that can be assigned.
    Var {
        name: Name,
        start: Expr,
    },
    /// The `if` and each `else if`, and then the `else`, which may be empty.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    For {
        iteration: Box<Iteration>,
        body: Block,
    },
    Break,
    Do {
        rule: Name,
        arguments: Vec<Expr>,
    },
    Together(Block),
}

/// `i in 1..n`, or `c in Card`.
#[derive(Clone, Debug)]
pub(crate) struct Iteration {
    pub(crate) index: Name,
    /// A range, or else a list. An enum's name is the list of its values.
    pub(crate) over: Expr,
}

/// One step into a list or a record.
#[derive(Clone, Debug)]
pub(crate) struct Selector {
    pub(crate) kind: SelectorKind,
    /// From the start of the list or record up to here: `party[i]`, and then `party[i].hp`.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum SelectorKind {
    Index(Expr),
    Field(Name),
}

/// `value for i in 1..n if filter`.
#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub(crate) value: Expr,
    pub(crate) iteration: Iteration,
    pub(crate) filter: Option<Expr>,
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
    Comprehension(Box<Comprehension>),
    /// At least one field.
    Record(Vec<(Name, Expr)>),
    /// A parameter, a variable, a local, a `def` without arguments, an enum or one of its values, `turns`, or `d20`.
    Name(Name),
    /// A `def` or a built-in function.
    Call(Name, Vec<Expr>),
    /// Only as the one argument of `roll`, or after `in`.
    Range(Box<Range>),
    Dice(Box<Dice>),
    /// A list or a record, and at least one step into it.
    Part(Box<Expr>, Vec<Selector>),
    /// A base and an exponent.
    Power(Box<[Expr; 2]>),
    /// A value, and a list or a range.
    In(Box<[Expr; 2]>),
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
    Count,
    Any,
    All,
    Sort,
    Isqrt,
    Highest,
    Lowest,
    Explode,
    Binomial,
    Chose,
}

impl BuiltIn {
    pub(crate) const ALL: [(&str, BuiltIn); 26] = [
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
        ("count", BuiltIn::Count),
        ("any", BuiltIn::Any),
        ("all", BuiltIn::All),
        ("sort", BuiltIn::Sort),
        ("isqrt", BuiltIn::Isqrt),
        ("highest", BuiltIn::Highest),
        ("lowest", BuiltIn::Lowest),
        ("explode", BuiltIn::Explode),
        ("binomial", BuiltIn::Binomial),
        ("chose", BuiltIn::Chose),
    ];

    pub(crate) fn named(name: &str) -> Option<BuiltIn> {
        BuiltIn::ALL.iter().find(|(known, _)| *known == name).map(|&(_, built_in)| built_in)
    }

    pub(crate) fn is_draw(self) -> bool {
        use BuiltIn::*;
        matches!(self, Chance | Roll | Pick | Dice | Weighted | Highest | Lowest | Explode | Binomial)
    }

    /// How many arguments it takes, in a number and in words, and an example of them. `min` and `max` take more too.
    pub(crate) fn signature(self) -> (usize, &'static str, &'static str) {
        use BuiltIn::*;
        match self {
            Turns => (0, "no brackets", ""),
            Min | Max => (1, "several numbers or one list", "(a, b)"),
            Sum | Len | Pick | Weighted | Sort => (1, "one list", "([1, 2, 3])"),
            Count | Any | All => (1, "one list of conditions", "(hp[i] > 0 for i in 1..3)"),
            Abs | Floor | Ceil | Round | Isqrt => (1, "one number", "(x)"),
            Fill => (2, "a length and a value", "(n, x)"),
            Clamp => (3, "three numbers", "(x, low, high)"),
            Chance => (1, "one probability", "(0.25)"),
            Dice | Explode => (2, "two numbers", "(n, sides)"),
            Chose => (1, "one action", "(strike)"),
            Roll => (1, "one range", "(1..6)"),
            Highest | Lowest => (3, "three numbers", "(kept, thrown, sides)"),
            Binomial => (2, "a count of tries and a probability", "(n, 0.25)"),
        }
    }
}

impl Expr {
    /// It as the argument of `chose`: an action's name, and its indices if it has any.
    pub(crate) fn as_action(&self) -> Option<(&Name, Vec<&Expr>)> {
        match &self.kind {
            ExprKind::Name(name) => Some((name, Vec::new())),
            ExprKind::Part(whole, path) => {
                let ExprKind::Name(name) = &whole.kind else { return None };
                let indices = path.iter().map(|step| match &step.kind {
                    SelectorKind::Index(index) => Some(index),
                    SelectorKind::Field(_) => None,
                });
                Some((name, indices.collect::<Option<_>>()?))
            }
            _ => None,
        }
    }
}
