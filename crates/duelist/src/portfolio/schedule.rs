//! The list of engines, and the order in which they are tried.
//!
//! Cheap tries come first, each capped by a count of work, so that a run repeats itself. The clock decides only how
//! the time is split among engines that are slow to finish. `docs/commands.md` lists the steps.

use std::time::Duration;

use Condition::*;

use crate::base::budget::Budget;
use crate::engines::allocation::Allocation;
use crate::engines::chance::{DenseSweep, LuckGame, Minimax, StateTable};
use crate::engines::classic::ClassicSolver;
use crate::engines::counts::Counts;
use crate::engines::deferral::Deferral;
use crate::engines::diagrams::Diagrams;
use crate::engines::leap::corridor::Corridor;
use crate::engines::leap::{DerivedFights, Leap};
use crate::engines::scout::Scout;
use crate::engines::search::{FullSearch, Glance, Relaxation, SearchWithoutBounds};
use crate::engines::solver::{Engine, Solver};
use crate::engines::strategy::{OwnStrategies, PlayOut};

/// From this many turns on, the leap engine is the better bet wherever it applies.
pub(super) const LONG: u128 = 2_000;

/// With this many actions or variables, the analysis takes longer than the methods that do without it.
pub(super) const MANY_ACTIONS: usize = 64;
pub(super) const MANY_VARIABLES: usize = 10;

/// A fight that takes no more turns than this for each entry of a long list follows that list.
pub(super) const TURNS_PER_ENTRY: u128 = 4;

/// The work of tables that take some seconds.
const LARGE_TABLES: u64 = 400_000_000;

/// The work of an integer program that takes some hundredths of a second.
const FEW_COUNTS: u64 = 2_000_000;

/// A fight with no more states than this is solved sooner than it is analysed.
const TINY: u64 = 2_000;

/// Where only the value is wanted, as in a sweep, so many states are tried before analysis, and again before bounds.
const BRIEF: u64 = 20_000;

/// A search of this many states takes some hundredths of a second.
const SMALL: u64 = 200_000;

/// The part of the time that leaves the scout a little, in case nothing is proved.
const ALL_BUT_SCOUTING: f64 = 0.92;

/// The steps for the engine that was asked for, or for any.
pub(super) fn steps(engine: Option<Engine>) -> &'static [Step] {
    match engine {
        None => ANY,
        Some(Engine::Classic) => const { &[step(&ClassicSolver).last()] },
        Some(Engine::Search) => SEARCH,
        Some(Engine::Leap) => LEAP,
        Some(Engine::Chance) => CHANCE,
    }
}

const ANY: &[Step] = &[
    step(&ClassicSolver).last(),
    step(&LuckGame).when(&[Draws, Luck]).last(),
    step(&DenseSweep).when(&[Draws]).last(),
    step(&StateTable).when(&[Draws]).last(),
    step(&Minimax::Swept).when(&[Enemy]).unless(&[Draws]).share(0.75).last(),
    step(&Minimax::Tabled).when(&[Enemy]).unless(&[Draws]).last(),
    step(&PlayOut).when(&[Strategy]).unless(&[Enemy]).last(),
    step(&Glance).unless(&[Brief]).work(TINY),
    step(&Glance).when(&[Brief]).work(BRIEF),
    step(&Deferral).when(&[Wide]).work(FEW_COUNTS).share(0.6),
    step(&Counts).when(&[Wide]).work(FEW_COUNTS).share(0.9),
    step(&SearchWithoutBounds).when(&[Brief]).work(BRIEF),
    step(&Relaxation),
    step(&FullSearch).unless(&[GoalIsLong, TurnLimit]).work(SMALL),
    // A rotation's many directions make each state slow, and the diagrams need the time.
    step(&FullSearch).when(&[TurnLimit]).unless(&[GoalIsLong]).work(SMALL).share(0.1),
    step(&OwnStrategies).when(&[HasStrategies]).share(0.1).longest(Duration::from_secs(2)),
    // Work does not cap the search for a rotation, so the clock does.
    step(&Leap).work(20_000).share(0.2).longest(Duration::from_secs(2)),
    step(&Counts).unless(&[Wide, Scripted]).work(FEW_COUNTS).share(0.5),
    step(&Corridor).work(10 * FEW_COUNTS).share(0.5),
    step(&Allocation).work(LARGE_TABLES).share(0.6),
    step(&Counts).when(&[CanCount]).unless(&[NoPlan, TurnLimit]).work(100 * FEW_COUNTS).share(0.3),
    // Derived fights may take most of the time and find no plan.
    step(&DerivedFights).when(&[NoPlan, Long]).unless(&[Scripted]).share(0.05).longest(Duration::from_secs(1)),
    step(&Scout).when(&[NoPlan, Long]).unless(&[Scripted]).share(0.3).longest(Duration::from_secs(3)),
    step(&DerivedFights).unless(&[ShortPlan, Scripted]).share(0.85),
    step(&Leap).when(&[CanLeap, LongPlan]).share(ALL_BUT_SCOUTING),
    // With a short plan in hand, the search is the likelier to finish, and its beams do the scout's job.
    step(&Scout).unless(&[ShortPlan, Scripted]).share(0.5),
    // Every play may end early.
    step(&FullSearch).unless(&[Searched, LeapHadItsTime]).work(SMALL),
    step(&Leap).when(&[CanLeap, Long]).unless(&[LeapHadItsTime]),
    step(&Leap).when(&[CanLeap]).unless(&[LeapHadItsTime, TurnLimit]).work(500_000).share(0.5),
    // There may be no plan at all.
    step(&FullSearch).when(&[NoPlan, TooFar]).work(10_000_000),
    step(&Diagrams).when(&[TurnLimit]).share(0.75),
    step(&FullSearch).unless(&[CanLeap, TooFar]),
    step(&FullSearch).when(&[CanLeap]).unless(&[LeapHadItsTime, TooFar]).share(0.75),
    step(&Leap).when(&[CanLeap]).unless(&[LeapHadItsTime, TooFar]),
];

const SEARCH: &[Step] = &[
    step(&Minimax::Swept).when(&[Enemy]).share(0.75).last(),
    step(&Minimax::Tabled).when(&[Enemy]).last(),
    step(&PlayOut).when(&[Strategy]).last(),
    step(&Glance).unless(&[Brief]).work(TINY),
    step(&Glance).when(&[Brief]).work(BRIEF),
    step(&Relaxation),
    step(&FullSearch),
];

const LEAP: &[Step] = &[
    step(&PlayOut).when(&[Strategy]).last(),
    step(&Leap).work(20_000).share(0.2).longest(Duration::from_secs(2)),
    step(&Counts).work(FEW_COUNTS).share(0.9),
    step(&Deferral).work(FEW_COUNTS).share(0.6),
    step(&Corridor).work(10 * FEW_COUNTS).share(0.5),
    step(&Allocation).work(LARGE_TABLES).share(0.6),
    step(&DerivedFights).share(0.85),
    step(&Leap).when(&[CanLeap]).share(ALL_BUT_SCOUTING),
    step(&Relaxation).when(&[LeapApplies]),
    step(&Scout).when(&[LeapApplies]),
];

const CHANCE: &[Step] = &[step(&LuckGame).when(&[Luck]).last(), step(&DenseSweep).last(), step(&StateTable).last()];

/// One try of one engine.
pub(crate) struct Step {
    pub(crate) solver: &'static dyn Solver,
    /// It is taken if all of these hold,
    pub(crate) when: &'static [Condition],
    /// and none of these.
    pub(super) unless: &'static [Condition],
    /// In the engine's own steps. `None` is no cap.
    pub(crate) work: Option<u64>,
    share: Option<f64>,
    longest: Option<Duration>,
    /// Whether its claim stands, settled or not, unless it declines or has time and memory to spare.
    pub(super) is_last: bool,
}

/// Something about the fight, the question or the steps so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// The dice do, or the two sides as they mix their picks.
    Draws,
    Enemy,
    HasStrategies,
    Luck,
    Strategy,
    Brief,
    TurnLimit,
    Wide,
    /// More work on the integer program may raise its bound.
    CanCount,
    /// The rules read a list about as long as the fight, so no turns repeat that could be skipped.
    Scripted,
    NoPlan,
    ShortPlan,
    LongPlan,
    /// The goal is the fewest turns, and its bound is long.
    GoalIsLong,
    /// The best plan is long, or every plan is.
    Long,
    /// No search could go as deep as every plan does.
    TooFar,
    Searched,
    LeapApplies,
    /// The leap engine applies, and more time or work would help it. It would not in a scripted fight.
    CanLeap,
    /// It has run out of time with no cap on its work.
    LeapHadItsTime,
}

const fn step(solver: &'static dyn Solver) -> Step {
    Step { solver, when: &[], unless: &[], work: None, share: None, longest: None, is_last: false }
}

impl Step {
    const fn when(self, when: &'static [Condition]) -> Step {
        Step { when, ..self }
    }

    const fn unless(self, unless: &'static [Condition]) -> Step {
        Step { unless, ..self }
    }

    const fn work(self, work: u64) -> Step {
        Step { work: Some(work), ..self }
    }

    /// Of the time that is left.
    const fn share(self, share: f64) -> Step {
        Step { share: Some(share), ..self }
    }

    const fn longest(self, longest: Duration) -> Step {
        Step { longest: Some(longest), ..self }
    }

    const fn last(self) -> Step {
        Step { is_last: true, ..self }
    }

    pub(super) fn is_shared(&self) -> bool {
        self.share.is_some()
    }

    /// With no time limit, a try with no cap on its work has no deadline either.
    pub(super) fn budget(&self, whole: &Budget) -> Budget {
        let budget = match (self.share, self.work) {
            (None, _) => whole.clone(),
            (Some(share), None) => whole.share_of_limit(share),
            (Some(share), Some(_)) => whole.share(share),
        };
        self.longest.map_or_else(|| budget.clone(), |longest| budget.at_most(longest))
    }
}
