//! The fight as a counter system: a finite graph whose moves test a few counters against constants, and shift or reset
//! them.
//!
//! Every variable without a small range starts as a counter. One that does anything else joins the graph's state, and
//! the exploring starts again.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::budget::{Budget, Stop};
use crate::base::interval::WordInterval;
use crate::engines::leap::NoProof;
use crate::engines::leap::probe::{Cells, Effect, MOST_SYMBOLS, Piece, Probe, Symbol, Trouble, Update};
use crate::engines::reasons::Objection;
use crate::model::code::{Slot, TURNS};
use crate::model::quantity::Side;
use crate::model::{Rules, VariableKind};
use crate::states::interner::Interner;

/// A variable that no ending reads is part of the state if its range is no wider than this.
const NARROW: i128 = 1 << 12;

/// A variable with no small range is taken to grow for ever once it has had this many values.
const MOST_VALUES: usize = 1500;

const MOST_RESTARTS: usize = 40;

/// A move, with its copies in each stage and its labels.
const BYTES_PER_MOVE: usize = 600;

pub(super) struct System {
    pub(super) counters: Vec<Slot>,
    /// For each counter, a range that holds at every choice, and its first value.
    pub(super) ranges: Vec<WordInterval>,
    pub(super) origin: Vec<i128>,
    /// For each state, its moves. The first choice is state 0.
    pub(super) moves: Vec<Vec<Move>>,
    pub(super) labels: Vec<Label>,
    /// Of the goal.
    pub(super) denominator: i128,
}

pub(super) struct Move {
    /// `None` for a qualifying end.
    pub(super) to: Option<usize>,
    /// `None` where the fight ends for want of a usable action.
    pub(super) action: Option<usize>,
    pub(super) label: usize,
}

/// What a move has to do with the counters. A play's score is the sum of its costs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Label {
    pub(super) cost: i128,
    pub(super) guard: Vec<WordInterval>,
    /// Empty for an end.
    pub(super) updates: Vec<Update>,
}

pub(super) struct Explorer<'a> {
    pub(super) rules: &'a Rules,
    pub(super) start: &'a [i128],
    /// For each variable, a range that holds at every choice.
    pub(super) ranges: &'a [WordInterval],
    pub(super) most_states: usize,
    pub(super) budget: &'a Budget,
}

enum Setback {
    Trouble(Trouble),
    /// This variable has too many values, or with none all of them together have.
    TooLarge(Option<Slot>),
    Stopped(Stop),
}

impl Explorer<'_> {
    /// A health that is reset to full mostly has few values, and then its cycles are exact only as part of the state.
    /// Failing that it is a counter, as is every variable that an ending reads.
    pub(super) fn system(&self) -> Result<System, NoProof> {
        if self.start.iter().any(|&cell| Side::of_cell(cell) != Side::Exactly) {
            return Err(NoProof::Declined(Objection::StartTooLarge));
        }
        let is_candidate = |&slot: &Slot| match self.rules.variables[slot].kind {
            VariableKind::Turns => true,
            VariableKind::Number | VariableKind::Charges => self.is_wide(slot) || self.is_progress(slot),
            _ => false,
        };
        let mut slots: Vec<_> = (0..self.start.len()).filter(is_candidate).collect();
        slots.sort_by_key(|&slot| (slot != TURNS, !self.is_progress(slot), !self.is_wide(slot)));
        slots.truncate(MOST_SYMBOLS);
        let mut symbols: Vec<_> = slots.into_iter().map(|slot| Symbol { slot, modulus: 1 }).collect();
        let (mut set_aside, mut may_reset) = (Vec::new(), false);
        for _ in 0..MOST_RESTARTS {
            match self.explore(&symbols, may_reset) {
                Ok(system) => return Ok(system),
                Err(Setback::Stopped(stop)) => return Err(stop.into()),
                Err(Setback::Trouble(Trouble::Fault)) => {
                    return Err(NoProof::Declined(Objection::RotationMeetsMistake));
                }
                Err(Setback::Trouble(Trouble::Modulus { symbol, modulus })) => symbols[symbol].modulus = modulus,
                Err(Setback::Trouble(Trouble::Reset(symbol))) => set_aside.push(symbols.remove(symbol)),
                Err(Setback::Trouble(Trouble::Misused(set))) => {
                    let last = (0..symbols.len()).rfind(|symbol| set >> symbol & 1 == 1);
                    symbols.remove(last.ok_or(NoProof::Declined(Objection::NoCounter))?);
                }
                Err(Setback::TooLarge(slot)) if slot.is_none_or(|slot| set_aside.iter().any(|it| it.slot == slot)) => {
                    if set_aside.is_empty() {
                        return Err(NoProof::Declined(Objection::TooManyStates));
                    }
                    symbols.append(&mut set_aside);
                    may_reset = true;
                }
                Err(Setback::TooLarge(slot)) => {
                    return Err(NoProof::Declined(slot.map_or(Objection::TooManyStates, Objection::Irregular)));
                }
            }
        }
        Err(NoProof::Declined(Objection::TooManyWide))
    }

    fn is_wide(&self, slot: Slot) -> bool {
        self.ranges[slot].high - self.ranges[slot].low > NARROW
    }

    /// Whether a `win` line reads it, and it is more than a flag.
    fn is_progress(&self, slot: Slot) -> bool {
        let WordInterval { low, high } = self.ranges[slot];
        high - low > 16 && self.rules.wins.iter().any(|line| line.reads_any(&(slot..slot + 1)))
    }

    fn explore(&self, symbols: &[Symbol], may_reset: bool) -> Result<System, Setback> {
        let rules = self.rules;
        let ranges: Vec<_> = symbols.iter().map(|symbol| self.ranges[symbol.slot]).collect();
        let mut probe = Probe::new(rules, self.start, symbols, &ranges).map_err(Setback::Trouble)?;
        for (index, symbol) in symbols.iter().enumerate() {
            probe.may_reset[index] = may_reset || self.is_progress(symbol.slot);
        }
        let is_doubtful = |&slot: &Slot| self.is_wide(slot) && symbols.iter().all(|it| it.slot != slot);
        let doubtful = (0..self.start.len()).filter(is_doubtful);
        let mut values: Vec<_> = doubtful.map(|slot| (slot, FxHashSet::default())).collect();
        let mut states = Interner::<i64>::default();
        states.intern(&probe.start);
        let (mut moves, mut labels, mut count) = (vec![Vec::new()], FxHashMap::default(), 0);
        // Depth first, which soon shows a variable that keeps growing.
        let mut open = vec![0];
        while let Some(from) = open.pop() {
            let cells = Cells::from_slice(states.get(from as u32));
            for (slot, values) in &mut values {
                if values.insert(cells[*slot]) && values.len() > MOST_VALUES {
                    return Err(Setback::TooLarge(Some(*slot)));
                }
            }
            for action in (0..rules.actions.len()).map(Some).chain(rules.wins.is_empty().then_some(None)) {
                let bytes = count * BYTES_PER_MOVE + 2 * states.units() * size_of::<i64>();
                if states.len() > self.most_states || bytes > self.budget.memory_limit / 4 {
                    return Err(Setback::TooLarge(None));
                }
                self.budget.check().map_err(Setback::Stopped)?;
                for Piece { stretches, effect, .. } in probe.pieces(&cells, action).map_err(Setback::Trouble)? {
                    let (to, cost, updates) = match effect {
                        Effect::Ends { cost } => (None, cost, Vec::new()),
                        Effect::Goes { next, updates, cost } => {
                            let (to, is_new) = states.intern(&next);
                            open.extend(is_new.then_some(to as usize));
                            moves.resize_with(states.len(), Vec::new);
                            (Some(to as usize), cost.into(), updates.to_vec())
                        }
                    };
                    let fresh = labels.len();
                    let label = *labels.entry(Label { cost, guard: stretches.to_vec(), updates }).or_insert(fresh);
                    moves[from].push(Move { to, action, label });
                    count += 1;
                }
            }
        }
        let mut labels: Vec<_> = labels.into_iter().collect();
        labels.sort_unstable_by_key(|entry| entry.1);
        let mut system = System {
            counters: symbols.iter().map(|symbol| symbol.slot).collect(),
            origin: symbols.iter().map(|symbol| self.start[symbol.slot]).collect(),
            labels: labels.into_iter().map(|entry| entry.0).collect(),
            denominator: probe.denominator,
            ranges,
            moves,
        };
        system.drop_totals(rules);
        Ok(system)
    }
}

impl System {
    /// A counter that nothing tests only adds up, and the costs hold all that it does.
    fn drop_totals(&mut self, rules: &Rules) {
        for counter in (0..self.counters.len()).rev() {
            if self.labels.iter().all(|label| label.guard[counter] == self.ranges[counter])
                && (self.counters[counter] != TURNS || rules.goal.turn_limit.is_none())
            {
                for label in &mut self.labels {
                    label.guard.remove(counter);
                    if !label.updates.is_empty() {
                        label.updates.remove(counter);
                    }
                }
                self.counters.remove(counter);
                self.ranges.remove(counter);
                self.origin.remove(counter);
            }
        }
    }
}
