//! Why an engine says what it says, as data. `report` has the words.

use dashu_ratio::RBig;

use super::classic::{Classic, DragonDefeat};
use super::solver::Luck;
use crate::analysis::{Findings, Order, VariableFacts};
use crate::base::number::Number;
use crate::model::Ending;
use crate::model::code::Slot;
use crate::plan::Plan;

/// Where a claim, a plan or a bound comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Classic,
    /// The strategy that the best play is compared with.
    Strategy,
    Relaxation,
    Search,
    Leap,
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
    /// A search of this many states, with no analysis.
    Glanced(u64),
    Searched(u64),
    PlayedOut {
        has_leapt: bool,
    },
    Classic(Classic),
    Phases(Vec<Phase>),
    Rotation(Rotation),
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
    Borderline,
}
