//! A fight with its parameters bound, and the one plain definition of a turn.

pub(crate) mod code;
pub(crate) mod footprint;
pub(crate) mod game;
pub(crate) mod linear;
pub(crate) mod lower;
pub(crate) mod machine;
mod objective;
pub(crate) mod quantity;
mod reads;
pub(crate) mod rewrite;
pub(crate) mod setup;
pub(crate) mod sides;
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
    /// The `draw` and `lose` lines, and then under `at any ending` the `win` lines.
    pub(crate) losses: Vec<EndingRule>,
    /// The lines that alone qualify. With none, every ending does.
    pub(crate) wins: Vec<EndingRule>,
    pub(crate) goal: Goal,
    /// They hold for the fight as it was lowered, and not for one that an engine derives from it.
    pub(crate) questions: Arc<Questions>,
    /// The strategy that was asked for, if any.
    pub(crate) strategy: Option<Strategy>,
    /// Whether any statement is a draw.
    pub(crate) has_chance: bool,
    /// Whether the variables' first values are those of a choice, in a turn that has begun.
    pub(crate) is_resumed: bool,
    /// Whether the first turn leaves out `before`.
    pub(crate) starts_at_choice: bool,
    /// Whether the enemy has choices to make, and makes the best.
    pub(crate) is_game: bool,
}

/// What is asked beside the first goal.
#[derive(Debug, Default)]
pub(crate) struct Questions {
    /// By rank. They share the first goal's limit on turns, and no local.
    pub(crate) later_goals: Vec<Goal>,
    pub(crate) reports: Vec<Report>,
    /// Whether the fight has no goal of its own, and `maximize chance` only stands in.
    pub(crate) has_no_goal: bool,
}

/// A number or a condition that is read when the fight ends.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub(crate) name: String,
    pub(crate) is_condition: bool,
    pub(crate) numerator: Formula,
    pub(crate) denominator: Expr,
    /// As for an ending.
    pub(crate) reads: Vec<Slot>,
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
    /// Whose move it is, or what a side has picked.
    Move,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    /// As in a plan: `attack`, `cast[3,1]`.
    pub(crate) name: String,
    /// Whether a choice of the same turn follows it. That may be the enemy's.
    pub(crate) is_free: bool,
    pub(crate) owner: Owner,
    /// Whether it is picked at the same time as one of the other side's.
    pub(crate) is_pick: bool,
    /// Whether it only moves the turn on, as a pass does. A plan need not name it.
    pub(crate) is_automatic: bool,
    /// The action is usable when all hold. They are tested in order, until one fails.
    pub(crate) requirements: Vec<Requirement>,
    /// Spends the charge, starts the cooldown, and then runs the user's block.
    pub(crate) body: Vec<Statement>,
    /// The action's name in its declaration.
    pub(crate) span: Span,
}

/// Who takes an action. All that are usable in one state have one owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Owner {
    #[default]
    Player,
    Enemy,
    /// It stands for these two picks, the player's first: see [`Rules::jointly`].
    Both(u16, u16),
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
    /// It is its side's move.
    Phase,
}

/// One `win`, `lose` or `draw` line.
#[derive(Clone, Debug)]
pub(crate) struct EndingRule {
    pub(crate) holds: Formula,
    /// Every slot of the state that it may read, ascending. Its locals are its own: nothing else uses their slots.
    pub(crate) reads: Vec<Slot>,
    pub(crate) ending: Ending,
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
    /// The automatic actions and those of the other side come last, with no condition.
    pub(crate) lines: Vec<(usize, Formula)>,
    /// The side that takes the first line that applies. The other may take any.
    pub(crate) owner: Owner,
    /// Its lines as they are written.
    pub(crate) spans: Vec<Span>,
}

/// How a fight ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    Won,
    /// A `win` line holds, under `at any ending`, where that counts for no more than another ending.
    AlsoWon,
    Lost,
    Drawn,
    OutOfTurns,
    /// Nothing is usable, or no line of the strategy applies.
    Stuck,
}

impl Rules {
    /// Whether a play that ends so counts for the goal.
    pub(crate) fn qualifies(&self, ending: Ending) -> bool {
        ending == Ending::Won || self.wins.is_empty()
    }

    /// The `draw`, `lose` and `win` lines, in the order in which they are tried.
    pub(crate) fn ending_lines(&self) -> impl Iterator<Item = &EndingRule> {
        self.losses.iter().chain(&self.wins)
    }

    pub(crate) fn has_line(&self, ending: Ending) -> bool {
        self.ending_lines().any(|line| line.ending == ending)
    }

    /// Whether a play that ends so is shown as won. Where no line says what a win is, any ending is one.
    pub(crate) fn is_won(&self, ending: Ending) -> bool {
        matches!(ending, Ending::Won | Ending::AlsoWon) || ending != Ending::Drawn && !self.has_win_line()
    }

    pub(crate) fn has_win_line(&self) -> bool {
        !self.wins.is_empty() || self.has_line(Ending::AlsoWon)
    }

    /// Whether anybody could ever have two things to choose from.
    pub(crate) fn has_choices(&self) -> bool {
        self.is_game || self.actions.iter().filter(|action| !action.is_automatic).nth(1).is_some()
    }

    /// The same fight, in which every ending qualifies.
    pub(crate) fn at_any_ending(mut self) -> Rules {
        self.losses.extend(self.wins.drain(..).map(|line| EndingRule { ending: Ending::AlsoWon, ..line }));
        self
    }

    /// Whether a play may count because nothing is usable, as far as the form of the rules tells.
    pub(crate) fn may_qualify_stuck(&self) -> bool {
        self.qualifies(Ending::Stuck) && self.actions.iter().all(|action| !action.requirements.is_empty())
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

impl Action {
    /// One of the player's that is always usable, and ends the turn.
    pub(crate) fn new(name: String, body: Vec<Statement>, span: Span) -> Action {
        let (owner, requirements) = (Owner::Player, Vec::new());
        Action { name, is_free: false, owner, is_pick: false, is_automatic: false, requirements, body, span }
    }
}

impl Strategy {
    /// Whether a line for this action, if it applies, leaves no other choice.
    pub(crate) fn binds(&self, action: &Action) -> bool {
        action.owner == self.owner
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
