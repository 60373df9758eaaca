//! Why an engine says what it says, as data. `report` has the words.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::classic::{Classic, DragonDefeat};
use super::outcome::Outcome;
use super::solver::Luck;
use crate::analysis::{Findings, Order, Saturation, VariableFacts};
use crate::base::number::Number;
use crate::model::code::Slot;
use crate::model::{Ending, Rules};
use crate::plan::Plan;

/// Where a claim, a plan or a bound comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Classic,
    /// The strategy that the best play is compared with.
    Strategy,
    Relaxation,
    Search,
    Diagrams,
    Leap,
    /// The leap engine's stages, or the fights that it derives.
    Derived,
    Counts,
    Allocation,
    Deferral,
    Corridor,
    Habits,
    Loops,
    Chance,
}

/// Why a fight is unwinnable or unbounded.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// It ends so before the first choice.
    AtOnce(Ending),
    /// Within the proved ranges no action qualifies.
    Hopeless,
    /// A search met only these ends.
    Exhausted {
        fates: Vec<Fate>,
        states: u64,
        latest_turn: i128,
    },
    GainingLoop {
        opening: Box<Plan>,
        cycle: Box<Plan>,
        gain: Slot,
    },
    NoneInOrder(Order),
    EndlessInOrder(Order),
    RotationFallsShort(Slot),
    PastTurnLimit,
    NoWayInStages,
    NoCounts,
    PartsFallShort,
    /// One that is derived from this, and has all its plays, cannot be won.
    EasierFight,
    /// How a strategy's play ends.
    Defeat {
        ending: Ending,
        turn: Number,
        plan: Box<Plan>,
    },
    EndlessFreeActions {
        turn: Number,
    },
    /// With the turns of its loop, if it has one.
    EndlessPlay(Option<Number>),
    Dragon(DragonDefeat),
    /// Every way to play may fail to qualify.
    NotSure,
    /// With chance, some loop gains at will.
    ChanceLoop,
    /// The enemy can keep every play from qualifying.
    Outplayed,
    /// No play qualifies, with the luck that was asked for.
    Unlucky(Luck),
}

/// How a branch of a search ends without a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Lost,
    OutOfTurns,
    Stuck,
    Hopeless,
    Dominated,
}

/// One step of the argument for an outcome.
#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Findings(Findings),
    Directions(Vec<VariableFacts>),
    Order(Order),
    PlanFrom(Option<Method>),
    Bound(Option<(RBig, Method)>),
    MeetsBound,
    Minimax,
    /// Each later goal was solved among the plays that are best in those before it.
    Ranked,
    /// A search of this many states, with no analysis.
    Glanced(u64),
    Searched(u64),
    PlayedOut {
        has_leapt: bool,
    },
    Classic(Classic),
    Phases(Vec<Phase>),
    Rotation(Rotation),
    Stages(Stages),
    Saturation(Saturation),
    Counts(Counted),
    Corridor {
        level: Slot,
        is_negated: bool,
        stretches: usize,
    },
    /// Each part's variables, with how many states they take.
    Allocation {
        counter: Slot,
        parts: Vec<(Vec<Slot>, usize)>,
    },
    Deferral {
        targets: usize,
        states: usize,
    },
    Derived(Arc<Derived>),
    /// The peaks of a variable that stacks were bounded by this many fights.
    Stack {
        variable: Slot,
        fights: u64,
    },
    /// A search of the first turns leaves some states to leap from.
    Opening {
        turns: i64,
        states: usize,
        left: usize,
    },
    /// Each of these variables had a decision diagram, and merging left this many.
    Diagrams {
        variables: usize,
        tables: usize,
    },
    /// The best plan was found with no turn limit.
    KeepsToLimit,
    Swept {
        explored: u32,
        met: u32,
        /// The lanes of all nodes together.
        states: u64,
        lane: Option<Slot>,
        threads: usize,
    },
    TableKeeps {
        kept: Vec<Slot>,
        added: Vec<Slot>,
    },
    TableSize {
        explored: u32,
        met: usize,
    },
}

/// One action of a proved order, and how its count was chosen.
#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub(crate) action: usize,
    pub(crate) times: u128,
    pub(crate) counts_played: u64,
    pub(crate) intervals_bounded: u64,
}

/// A steady rotation beside one counter.
#[derive(Clone, Debug)]
pub(crate) struct Rotation {
    pub(crate) counter: Slot,
    pub(crate) counts_down: bool,
    pub(crate) states: usize,
    /// The variables whose remainders are part of its state, each with its modulus.
    pub(crate) remainders: Vec<(Slot, i128)>,
    pub(crate) cap: Option<Cap>,
    /// Whether what a cycle costs is its turns.
    pub(crate) costs_turns: bool,
    /// Each speaks of the states that those before it leave.
    pub(crate) parts: Vec<RotationPart>,
}

/// Counters that thresholds cut into stages.
#[derive(Clone, Debug)]
pub(crate) struct Stages {
    pub(crate) counters: Vec<Slot>,
    pub(crate) states: usize,
    pub(crate) stages: usize,
    /// The actions of each cycle that wastes nothing.
    pub(crate) cycles: Vec<Vec<usize>>,
    /// From the prices alone, and with this many classes of remainders.
    pub(crate) priced_bound: RBig,
    pub(crate) classes: usize,
    pub(crate) bound: RBig,
}

/// An integer program over how often each action is played.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    pub(crate) counts: usize,
    pub(crate) rows: usize,
    pub(crate) nodes: u64,
    pub(crate) bound: Option<RBig>,
    /// More work would not raise the bound.
    pub(crate) is_finished: bool,
}

/// An easier fight, and what is known of it.
#[derive(Debug)]
pub(crate) struct Derived {
    pub(crate) derivation: Derivation,
    pub(crate) rules: Rules,
    pub(crate) outcome: Outcome,
    pub(crate) argument: Vec<Argument>,
}

#[derive(Debug)]
pub(crate) enum Derivation {
    /// The fastest win stands for any.
    Race,
    /// The fastest way to this value of the goal, which must take no more than so many turns.
    Target(RBig, i128),
    /// It counts only the turns spent on these actions.
    Offence(Vec<String>),
    /// It is won by sparing so many turns for the offence.
    Defence(i128),
    /// These actions have no requirements, and with cuts the player decides the tests of `turns`.
    Easier { unguarded: Vec<String>, has_cuts: bool },
}

/// A resource past this value is no help.
#[derive(Clone, Debug)]
pub(crate) struct Cap {
    pub(crate) resource: Slot,
    pub(crate) is_upper: bool,
    pub(crate) value: i128,
}

#[derive(Clone, Debug)]
pub(crate) enum RotationPart {
    /// The cycle with the best rate, and the classes of remainders that were tried beside it.
    Cycle {
        actions: Vec<usize>,
        progress: i128,
        change: RBig,
        is_remainder_of_cost: bool,
        classes: usize,
    },
    FallsShort,
    Table {
        entries: usize,
    },
}

/// Why an engine does not apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    Draws,
    Enemy,
    Irrational,
    RankedMixes,
    RankedLuck,
    Strategy,
    NoStrategy,
    Luck,
    NoLuck,
    NoChoice,
    NotBundled,
    OtherSetup,
    OtherEngine,
    /// The analysis settles the fight.
    NeedsNoSearch,
    Both(Box<[Objection; 2]>),
    NoOrder,
    OrderMeetsMistake,
    MayLastForEver,
    NoCounter,
    StartTooLarge,
    RotationMeetsMistake,
    TooManyWide,
    TooLargeToDerive,
    TooManyStates,
    TooManyRemainders,
    Irregular(Slot),
    TooManyValues {
        variable: Slot,
        counter: Slot,
    },
    RotationChanges(Slot),
    GainsWithoutProgress,
    EndIgnoresProgress,
    BoundNotMet,
    BreaksTurnLimit,
    DoesNotReplay,
    NoTurnLimit,
    GoalDivides,
    TooManyTurns,
    TooManyFreeActions,
    TooManyCases,
    TooWideForDiagram(Slot),
    CaseMeetsMistake,
    NotLinear,
    NoLimitOnCounts,
    NoParts,
    TooLongToAllocate,
    PartMeetsMistake,
    NoTargets,
    NoTimeline,
    NeedsTheFallen,
    NotDense(NotDense),
}

/// Why dense sweeps leave a fight to the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NotDense {
    Fractions,
    LargeNumbers,
    LongRules,
    MixedRewards,
    Fault,
    Unsettled,
    Endless,
    Borderline,
}
