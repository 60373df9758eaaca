//! Finds which variables only add up, and the graph of the states of all the others.
//!
//! Every variable without a small range starts as a symbol. One that does more than add up joins the rotation, and
//! the exploring starts again.

use rustc_hash::FxHashSet;

use super::graph::{Edge, Exit, Graph, Node, START};
use super::resource::{self, RESOURCE};
use crate::base::budget::Budget;
use crate::base::interval::WordInterval;
use crate::engines::leap::NoProof;
use crate::engines::leap::probe::{COUNTER, Cells, Effect, MOST_SYMBOLS, Piece, Probe, Symbol, Trouble};
use crate::engines::reasons::Objection;
use crate::model::code::{Slot, TURNS};
use crate::model::quantity::Side;
use crate::model::{Rules, VariableKind};
use crate::states::interner::Interner;

pub(super) const MOST_NODES: usize = 1 << 20;
const MOST_MOVES: usize = 1 << 23;

/// A variable with no small range is taken to grow for ever once it has had this many values.
const MOST_VALUES: usize = 1000;

/// With such a variable the graph may well be endless, so less is spent on it.
const MOST_DOUBTFUL_NODES: usize = 1 << 17;

const MOST_RESTARTS: usize = 200;

/// An edge or an exit, with its copies in the trimmed, reversed and tight graphs.
const BYTES_PER_MOVE: usize = 8 * size_of::<Edge>();

pub(super) struct Explorer<'a> {
    pub(super) rules: &'a Rules,
    pub(super) start: &'a [i128],
    /// For each variable, a range that holds at every choice.
    pub(super) ranges: &'a [WordInterval],
    /// For each variable, whether it may have too many values for a rotation.
    pub(super) is_wide: &'a [bool],
    pub(super) counter: Slot,
    pub(super) budget: &'a Budget,
}

pub(super) struct Rotation {
    pub(super) graph: Graph,
    pub(super) symbols: Vec<Symbol>,
    /// Whether progress is a fall of the counter.
    pub(super) counts_down: bool,
    /// Of the goal.
    pub(super) denominator: i128,
    pub(super) cap: Option<Cap>,
    /// Whether some move goes on in different ways at different values of the counter.
    pub(super) has_phases: bool,
}

/// A resource, and the values that it is kept to.
pub(super) type Cap = (Slot, WordInterval);

enum Setback {
    Trouble(Trouble),
    Grows(Slot),
    NoProof(NoProof),
}

impl Explorer<'_> {
    pub(super) fn rotation(&self) -> Result<Rotation, NoProof> {
        let may_add_up = |&slot: &Slot| {
            let is_number = self.rules.variables[slot].kind == VariableKind::Number;
            slot != self.counter && (slot == TURNS || is_number && self.is_wide[slot])
        };
        if self.start.iter().any(|&cell| Side::of_cell(cell) != Side::Exactly) {
            return Err(NoProof::Declined(Objection::StartTooLarge));
        }
        let slots = [self.counter].into_iter().chain((0..self.start.len()).filter(may_add_up));
        let (mut symbols, mut cap): (Vec<_>, _) = (slots.map(|slot| Symbol { slot, modulus: 1 }).collect(), None);
        for _ in 0..MOST_RESTARTS {
            let open = &symbols[..symbols.len().min(MOST_SYMBOLS)];
            let reason = match self.explore(open, cap) {
                Ok(rotation) => return Ok(rotation),
                Err(Setback::NoProof(halt)) => return Err(halt),
                Err(Setback::Trouble(Trouble::Modulus { symbol, modulus })) => {
                    symbols[symbol].modulus = modulus;
                    continue;
                }
                Err(Setback::Trouble(Trouble::Misused(set))) if set != 1 << COUNTER => {
                    for symbol in (1..MOST_SYMBOLS).rev().filter(|symbol| set >> symbol & 1 == 1) {
                        symbols.remove(symbol);
                    }
                    continue;
                }
                Err(Setback::Trouble(Trouble::Reset(symbol))) if symbol != COUNTER => {
                    symbols.remove(symbol);
                    continue;
                }
                Err(Setback::Trouble(Trouble::Misused(_) | Trouble::Reset(_))) => Objection::Irregular(self.counter),
                Err(Setback::Trouble(Trouble::Fault)) => Objection::RotationMeetsMistake,
                Err(Setback::Grows(slot)) => {
                    cap = if cap.is_none() { self.cap(open, slot) } else { None };
                    if cap.is_some() {
                        continue;
                    }
                    Objection::TooManyValues { variable: slot, counter: self.counter }
                }
            };
            return Err(NoProof::Declined(reason));
        }
        Err(NoProof::Declined(Objection::TooManyWide))
    }

    fn cap(&self, symbols: &[Symbol], slot: Slot) -> Option<Cap> {
        let mut symbols = symbols.to_vec();
        symbols.insert(RESOURCE, Symbol { slot, modulus: 1 });
        symbols.truncate(MOST_SYMBOLS);
        let ranges = [self.ranges[self.counter], self.ranges[slot]];
        let mut probe = Probe::new(self.rules, self.start, &symbols, &ranges).ok()?;
        let kept = resource::cap(self.rules, &mut probe, ranges, self.start[slot])?;
        // A turn limit may still read the turns.
        (slot != TURNS).then_some((slot, kept))
    }

    fn explore(&self, symbols: &[Symbol], cap: Option<Cap>) -> Result<Rotation, Setback> {
        let (rules, origin) = (self.rules, self.start[self.counter]);
        let mut probe =
            Probe::new(rules, self.start, symbols, &[self.ranges[self.counter]]).map_err(Setback::Trouble)?;
        let is_doubtful = |&slot: &Slot| {
            self.is_wide[slot] && cap.is_none_or(|cap| cap.0 != slot) && symbols.iter().all(|it| it.slot != slot)
        };
        let doubtful = (0..self.start.len()).filter(is_doubtful);
        let mut values: Vec<_> = doubtful.map(|slot| (slot, FxHashSet::default())).collect();
        let most_nodes = if values.is_empty() { MOST_NODES } else { MOST_DOUBTFUL_NODES };
        let mut states = Interner::<i64>::default();
        states.intern(&probe.start);
        let (mut edges, mut exits, mut has_phases) = (Vec::new(), Vec::new(), false);
        // Depth first, which soon shows a variable that keeps growing.
        let mut open = vec![START];
        while let Some(from) = open.pop() {
            let cells = Cells::from_slice(states.get(from as u32));
            for (slot, values) in &mut values {
                if values.insert(cells[*slot]) && values.len() > MOST_VALUES {
                    return Err(Setback::Grows(*slot));
                }
            }
            for action in (0..rules.actions.len()).map(Some).chain(rules.wins.is_empty().then_some(None)) {
                let moves = edges.len() + exits.len();
                let bytes = moves * BYTES_PER_MOVE + 3 * states.units() * size_of::<i64>();
                if states.len() > most_nodes || moves > MOST_MOVES || bytes > self.budget.memory_limit / 2 {
                    return Err(Setback::NoProof(NoProof::Declined(Objection::TooManyStates)));
                }
                self.budget.check().map_err(|stop| Setback::NoProof(stop.into()))?;
                let edges_before = edges.len();
                for Piece { stretches, effect, .. } in probe.pieces(&cells, action).map_err(Setback::Trouble)? {
                    let stretch = stretches[COUNTER].measured_from(origin);
                    match (effect, action) {
                        (Effect::Ends { cost }, _) => exits.push(Exit { from, action, cost, stretch }),
                        (Effect::Goes { mut next, updates, cost }, Some(action)) => {
                            if let Some((slot, kept)) = cap {
                                let stock = i128::from(next[slot]).clamp(kept.low, kept.high);
                                next[slot] = i64::try_from(stock).unwrap_or(next[slot]);
                            }
                            let (to, is_new) = states.intern(&next);
                            let to = to as Node;
                            open.extend(is_new.then_some(to));
                            edges.push(Edge { from, to, action, progress: updates[COUNTER].shift(), cost, stretch });
                        }
                        (Effect::Goes { .. }, None) => unreachable!("only an action goes on"),
                    }
                }
                has_phases |= edges.len() > edges_before + 1;
            }
        }
        // Either direction is sound, and the one towards the farthest exit is of use.
        let farthest = |distance: fn(&Exit) -> i128| exits.iter().map(distance).max().unwrap_or(0).max(0);
        let counts_down = farthest(|exit| -exit.stretch.high) > farthest(|exit| exit.stretch.low);
        if counts_down {
            edges.iter_mut().for_each(|it| (it.progress, it.stretch) = (-it.progress, it.stretch.negated()));
            exits.iter_mut().for_each(|exit| exit.stretch = exit.stretch.negated());
        }
        let (graph, denominator) = (Graph::new(states.len(), edges, exits), probe.denominator);
        Ok(Rotation { graph, symbols: symbols.to_vec(), counts_down, denominator, cap, has_phases })
    }
}
