//! A fight with its parameters bound, and the one plain definition of a turn.

pub(crate) mod code;
pub(crate) mod game;
pub(crate) mod lower;
pub(crate) mod machine;
mod objective;
pub(crate) mod quantity;
mod reads;
pub(crate) mod rewrite;
pub(crate) mod setup;
pub(crate) mod turn;

use std::ops::Range;
use std::sync::Arc;

use crate::base::number::Number;
use crate::base::source::{SourceMap, Span};
use code::{Expr, Formula, Slot, Statement};
pub(crate) use objective::Objective;

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// What spans point into.
    pub(crate) sources: SourceMap,
    /// One for each slot of the state, `turns` first.
    pub(crate) variables: Vec<Variable>,
    /// Each declared variable that has a value, and how the slots make it up.
    pub(crate) layouts: Arc<[(String, Layout)]>,
    /// State and locals together.
    pub(crate) slot_count: usize,
    pub(crate) actions: Vec<Action>,
    /// Runs once, before the endings are first checked. It is empty unless it draws, and checks no endings.
    pub(crate) start: Vec<Statement>,
    /// Counts the cooldowns down, and then runs the user's `before`.
    pub(crate) before: Vec<Statement>,
    /// Runs the user's `after`, and then counts the timers down.
    pub(crate) after: Vec<Statement>,
    pub(crate) losses: Vec<EndingRule>,
    pub(crate) wins: Vec<EndingRule>,
    pub(crate) goal: Goal,
    /// The strategy that was asked for, if any.
    pub(crate) strategy: Option<Strategy>,
    /// Whether any statement is a draw.
    pub(crate) has_chance: bool,
    /// Whether the variables' first values are those of a choice, in a turn that has begun.
    pub(crate) is_resumed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// As people read it: `hp`, `monster[2]`, `hand[strike]`, `party[1].hp`, `cooldown of flare`, `charges of cast[1]`.
    pub(crate) name: String,
    pub(crate) kind: VariableKind,
    /// For a part of a list or record, the name of the whole.
    pub(crate) list: Option<String>,
    /// If it holds a value of an enum, the names of the numbers from 1. To the engines it is a number like any other.
    pub(crate) names: Option<Arc<[String]>>,
    /// Its value before [`Rules::start`] runs.
    pub(crate) start: i128,
}

/// The shape of a declared variable.
#[derive(Debug)]
pub(crate) enum Layout {
    Slot(Slot),
    /// These three are fields that nothing assigns.
    Number(Box<Number>),
    Truth(bool),
    /// An enum's names, and a position among them.
    Name(Arc<[String]>, usize),
    List(Vec<Layout>),
    Record(Vec<(String, Layout)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariableKind {
    Turns,
    Number,
    Truth,
    /// The uses that an action has left.
    Charges,
    /// `cooldown N` sets it to N + 1, each new turn takes it one nearer to 0, and the action needs it at 0.
    /// With `recharge`, it is the turns until all the charges are back.
    Cooldown,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    /// As in a plan: `attack`, `cast[3,1]`.
    pub(crate) name: String,
    pub(crate) is_free: bool,
    /// The action is usable when all hold. They are tested in order, until one fails.
    pub(crate) requirements: Vec<Requirement>,
    /// Spends the charge, starts the cooldown, and then runs the user's block.
    pub(crate) body: Vec<Statement>,
    /// The action's name in its declaration.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub(crate) kind: RequirementKind,
    pub(crate) holds: Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RequirementKind {
    Charges(Slot),
    Cooldown(Slot),
    /// A charge is back once the slot is down to `most`.
    Recharge {
        slot: Slot,
        most: i128,
    },
    When,
}

/// One `win` or `lose` line.
#[derive(Clone, Debug)]
pub(crate) struct EndingRule {
    pub(crate) holds: Formula,
    /// Every slot of the state that it may read, ascending. Its locals are its own: nothing else uses their slots.
    pub(crate) reads: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub(crate) objective: Objective,
    /// `maximize chance`, whose numerator and denominator are 1.
    pub(crate) is_chance: bool,
    /// Its span is that of the goal's expression.
    pub(crate) numerator: Formula,
    /// Positive, and evaluated after the numerator's prelude.
    pub(crate) denominator: Expr,
    pub(crate) turn_limit: Option<i128>,
}

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub(crate) name: String,
    /// An action, and a condition that is evaluated only if the action is usable.
    pub(crate) lines: Vec<(usize, Formula)>,
}

/// How a fight ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    Won,
    Lost,
    OutOfTurns,
    /// Nothing is usable, or no line of the strategy applies.
    Stuck,
}

impl Rules {
    /// Whether a play that ends so counts for the goal.
    pub(crate) fn qualifies(&self, ending: Ending) -> bool {
        ending == Ending::Won || self.wins.is_empty()
    }

    /// Whether the goal is the count of turns itself.
    pub(crate) fn goal_is_turns(&self) -> bool {
        self.goal.numerator.value == Expr::Slot(code::TURNS) && self.goal.denominator == Expr::Constant(true.into())
    }

    pub(crate) fn wants_fewest_turns(&self) -> bool {
        self.goal_is_turns() && self.goal.objective == Objective::Minimize
    }

    pub(crate) fn wants_most_turns(&self) -> bool {
        self.goal_is_turns() && self.goal.objective == Objective::Maximize
    }

    /// The same fight, with the goal `minimize turns`.
    pub(crate) fn for_fewest_turns(&self) -> Rules {
        self.with_goal(Objective::Minimize, false, Expr::Slot(code::TURNS))
    }

    /// The same fight, with the goal `maximize chance`.
    pub(crate) fn for_best_chance(&self) -> Rules {
        self.with_goal(Objective::Maximize, true, Expr::Constant(true.into()))
    }

    fn with_goal(&self, objective: Objective, is_chance: bool, value: Expr) -> Rules {
        let numerator = Formula { prelude: Vec::new(), value, span: self.goal.numerator.span };
        let (denominator, turn_limit) = (Expr::Constant(true.into()), self.goal.turn_limit);
        Rules { goal: Goal { objective, is_chance, numerator, denominator, turn_limit }, ..self.clone() }
    }

    /// Whether lasting for ever makes the goal unbounded.
    pub(crate) fn rewards_endless_play(&self) -> bool {
        self.wants_most_turns() && self.wins.is_empty() && self.goal.turn_limit.is_none()
    }
}

impl Variable {
    pub(crate) fn new(name: String, kind: VariableKind, start: i128) -> Variable {
        Variable { name, kind, list: None, names: None, start }
    }

    /// Whether the user declared it, as opposed to `turns`, charges and cooldowns.
    pub(crate) fn is_declared(&self) -> bool {
        matches!(self.kind, VariableKind::Number | VariableKind::Truth)
    }

    /// What this value is called, if the variable holds an enum.
    pub(crate) fn name_of(&self, value: i128) -> Option<&str> {
        self.names.as_ref()?.get(usize::try_from(value).ok()?.checked_sub(1)?).map(String::as_str)
    }
}

impl EndingRule {
    pub(crate) fn reads_any(&self, slots: &Range<Slot>) -> bool {
        let first = self.reads.partition_point(|&slot| slot < slots.start);
        self.reads.get(first).is_some_and(|slot| slots.contains(slot))
    }
}
