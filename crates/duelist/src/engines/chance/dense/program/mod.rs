//! The whole turn as flat code, with what is live before each operation.

mod amounts;
mod compile;
mod liveness;

use std::ops::Range;

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use crate::analysis::dataflow::TurnPeriod;
use crate::model::code::{Draw, Element, Expr, Slot};
use crate::model::{Ending, Owner};

/// A position in the code. Play runs forward, but for loops and the way back to the choice.
pub(super) type Address = usize;

#[derive(Debug)]
pub(super) enum Op {
    Set(Slot, Expr),
    SetElement(Box<Element>, Expr),
    /// Evaluated only for its faults.
    Probe(Expr),
    Unless(Expr, Address),
    Jump(Address),
    /// The end of a loop's round: counts up to `last`, and goes back to `body`.
    Loop {
        slot: Slot,
        last: i64,
        body: Address,
    },
    Draw(Option<Slot>, Box<Draw>),
    /// Its code follows.
    Amount(Box<Amount>),
    /// Gives a slot its result from an earlier amount. The handle says what is still to come.
    Reveal {
        slot: Slot,
        handle: Slot,
    },
    Fail,
    /// Where the actions' ways join, if what follows is worth sharing.
    Join,
    Choice,
    End(Ending),
    /// The result of a guard or of the goal.
    Yield(Expr),
}

#[derive(Debug, Default)]
pub(super) struct Amount {
    pub(super) end: Address,
    pub(super) inputs: Vec<Slot>,
    /// Each result's slot, and whether it is added there.
    pub(super) outputs: Vec<(Slot, bool)>,
    /// If its results are revealed one by one, the slot that it sets in their place, and where each is revealed.
    pub(super) handle: Option<Slot>,
    pub(super) reveals: Vec<Address>,
    /// All that its code reads or writes.
    pub(super) touched: Vec<Slot>,
}

/// What may be played at the choice.
pub(super) struct Offer {
    pub(super) action: usize,
    /// Yields whether it is open.
    pub(super) guard: Address,
    pub(super) body: Address,
    /// Whether it leaves no other choice if it is open, as a line of a strategy does.
    pub(super) binds: bool,
}

pub(super) struct Program {
    pub(super) ops: Vec<Op>,
    /// For each operation, ascending.
    live: Vec<FixedBitSet>,
    /// The variables that each operation may read.
    pub(super) reads: Vec<Vec<Slot>>,
    pub(super) variables: usize,
    pub(super) slot_count: usize,
    pub(super) choice: Address,
    pub(super) offers: Vec<Offer>,
    /// Of each action.
    pub(super) owners: Vec<Owner>,
    /// Whether each ending is a node, which keeps what the goal reads.
    pub(super) keeps_ends: bool,
    pub(super) stuck: Address,
    /// Yields whether an ending holds at the choice, which shows that no play comes there.
    pub(super) is_over: Address,
    /// Yields the goal's numerator without its tallies. The denominator is then evaluated.
    pub(super) goal: Address,
    pub(super) denominator: Expr,
    pub(super) is_chance: bool,
    /// Whether every ending qualifies, or only a win.
    pub(super) has_wins: bool,
    /// The slot that is 1 once a turn has been counted.
    pub(super) tick: Slot,
    /// The slots that count from 0 between two nodes, and their factors in the goal's numerator.
    pub(super) tallies: Vec<(Slot, i64)>,
    /// The tallies, and the locals that may hold a copy of one.
    pub(super) counted: FixedBitSet,
    /// Whether the goal reads more than tallies. If not, an ending pays nothing.
    pub(super) has_payoffs: bool,
    /// What the tallies' first values add to the goal, and without payoffs its constant part.
    pub(super) at_start: RBig,
    /// Whether further play can only make the goal worse.
    pub(super) never_gains: bool,
    pub(super) period: TurnPeriod,
}

impl Program {
    pub(super) const START: Address = 0;

    pub(super) fn live(&self, address: Address) -> &FixedBitSet {
        &self.live[address]
    }

    pub(super) fn qualifies(&self, ending: Ending) -> bool {
        ending == Ending::Won || !self.has_wins
    }

    /// The variables that a node at this address keeps.
    pub(super) fn kept(&self, address: Address) -> impl Iterator<Item = Slot> {
        self.live[address].ones().filter(|&slot| slot < self.variables && !self.counted.contains(slot))
    }
}

impl Op {
    pub(super) fn draws(&self) -> bool {
        matches!(self, Op::Draw(..) | Op::Amount(_) | Op::Reveal { .. })
    }

    fn operands(&self) -> Vec<&Expr> {
        match self {
            Op::Set(_, expr) | Op::Probe(expr) | Op::Unless(expr, _) | Op::Yield(expr) => vec![expr],
            Op::SetElement(element, value) => vec![&element.index, value],
            Op::Draw(_, draw) => draw.operands(),
            _ => Vec::new(),
        }
    }

    fn visit_reads(&self, visit: &mut impl FnMut(Range<Slot>)) {
        self.operands().into_iter().for_each(|operand| operand.visit_reads(visit));
        if let Op::Loop { slot, .. } | Op::Reveal { handle: slot, .. } = self {
            visit(*slot..slot + 1);
        }
    }

    /// The slots that it may write.
    fn written(&self) -> Range<Slot> {
        match self {
            Op::Set(slot, _) | Op::Draw(Some(slot), _) | Op::Loop { slot, .. } => *slot..slot + 1,
            Op::SetElement(element, _) => element.slots.clone(),
            _ => 0..0,
        }
    }
}
