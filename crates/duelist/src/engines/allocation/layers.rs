//! Dynamic programming over one part, turn by turn. Each state keeps a Pareto front of turns spared and progress.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::split::{Part, Split};
use crate::base::budget::{Meter, Stop};
use crate::engines::outcome::NoProof;
use crate::engines::reasons::Objection;
use crate::model::code::TURNS;
use crate::model::machine::{Machine, Moved, Program, Trouble};

/// The step before the first.
const ROOT: u32 = u32::MAX;

/// A state's room in the tables, beside its cells and its moves.
const BYTES_PER_STATE: usize = 200;

/// What a move costs beside following one that is known, in units of work.
const WORK_PER_PLAY: usize = 4;

/// A play of the part.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) spared: u32,
    pub(super) progress: i128,
    /// In the trail, the step before its last.
    parent: u32,
    action: u32,
}

struct Move {
    action: u32,
    /// The next state, with the progress up to there.
    next: Option<(u32, i64)>,
    /// The progress that counts if the fight ends in this move.
    last: Option<i64>,
}

/// The labels of one turn.
#[derive(Default)]
struct Layer {
    /// By state, each with whether it has been followed.
    fronts: Vec<SmallVec<[(Label, bool); 1]>>,
    /// The states that have a label, and again whenever one gains a label after being followed.
    states: Vec<u32>,
}

pub(super) struct Layers<'p> {
    split: &'p Split,
    part: &'p Part,
    machine: Machine<'p, i64>,
    is_timed: bool,
    /// The whole state that each of the part's is written into.
    cells: Vec<i64>,
    states: Vec<SmallVec<[i64; 2]>>,
    number_of: FxHashMap<SmallVec<[i64; 2]>, u32>,
    /// By state, where they are known. Those of a timed part hold for one turn.
    spans: Vec<Option<Range<usize>>>,
    moves: Vec<Move>,
    now: Layer,
    next: Layer,
    /// Each step that was followed: its parent and its action.
    trail: Vec<(u32, u32)>,
}

impl From<Trouble> for NoProof {
    fn from(_: Trouble) -> NoProof {
        NoProof::Declined(Objection::PartMeetsMistake)
    }
}

impl Layer {
    #[inline]
    fn offer(&mut self, state: u32, label: Label) {
        if self.fronts.len() <= state as usize {
            self.fronts.resize_with(state as usize + 1, SmallVec::new);
        }
        let front = &mut self.fronts[state as usize];
        let covers = |a: &Label, b: &Label| a.spared >= b.spared && a.progress >= b.progress;
        if !front.iter().any(|(old, _)| covers(old, &label)) {
            if front.iter().all(|(_, is_followed)| *is_followed) {
                self.states.push(state);
            }
            front.retain(|(old, _)| !covers(&label, old));
            front.push((label, false));
        }
    }
}

impl<'p> Layers<'p> {
    /// `cells` is the first choice.
    pub(super) fn new(split: &'p Split, part: &'p Part, program: &'p Program<i64>, cells: Vec<i64>) -> Self {
        let (states, number_of, spans, moves, now, next, trail) = Default::default();
        let (machine, is_timed) = (Machine::new(&part.rules, program), std::ptr::eq(part, &split.timed));
        let first = part.variables.iter().map(|&slot| cells[slot]).collect();
        let mut layers =
            Layers { split, part, machine, is_timed, cells, states, number_of, spans, moves, now, next, trail };
        let state = layers.number(first);
        layers.now.offer(state, Label { spared: 0, progress: 0, parent: ROOT, action: ROOT });
        layers
    }

    pub(super) fn is_over(&self) -> bool {
        self.now.states.is_empty()
    }

    pub(super) fn state_count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let for_states = self.states.len() * (BYTES_PER_STATE + 16 * self.part.variables.len());
        let labels = self.now.states.iter().map(|&state| self.now.fronts[state as usize].len()).sum::<usize>();
        for_states
            + self.moves.capacity() * size_of::<Move>()
            + self.trail.capacity() * 8
            + labels * 4 * size_of::<Label>()
    }

    /// Plays one turn. `finish` hears of each play that may end the fight in it, or for an untimed part of every play.
    pub(super) fn advance(
        &mut self,
        room: usize,
        meter: &mut Meter,
        mut finish: impl FnMut(Label),
    ) -> Result<(), NoProof> {
        let (actions, mut done, mut labels_made) = (&self.part.rules.actions, 0, 0);
        while let Some(&state) = self.now.states.get(done) {
            done += 1;
            let span = self.moves_of(state, meter)?;
            let front = self.now.fronts[state as usize].iter_mut();
            let fresh: SmallVec<[Label; 4]> =
                front.filter_map(|it| (!std::mem::replace(&mut it.1, true)).then_some(it.0)).collect();
            meter.spend(fresh.len() * (1 + span.len()) * (1 + fresh.len() / 16))?;
            labels_made += fresh.len() * span.len();
            let bytes =
                self.trail.len() * 16 + labels_made * 2 * size_of::<Label>() + self.states.len() * BYTES_PER_STATE;
            if bytes > room || self.trail.len() + fresh.len() >= ROOT as usize {
                return Err(Stop::Memory.into());
            }
            for label in fresh {
                let parent = self.trail.len() as u32;
                self.trail.push((label.parent, label.action));
                for &Move { action, next, last } in &self.moves[span.clone()] {
                    let spared = label.spared + u32::from(action as usize == self.part.origins.len());
                    let after =
                        |gain: i64| Label { spared, progress: label.progress + i128::from(gain), parent, action };
                    last.into_iter().for_each(|gain| finish(after(gain)));
                    if let Some((state, gain)) = next {
                        let is_free = actions.get(action as usize).is_some_and(|action| action.is_free);
                        if is_free { &mut self.now } else { &mut self.next }.offer(state, after(gain));
                    }
                }
            }
        }
        for state in self.now.states.drain(..) {
            self.now.fronts[state as usize].clear();
            self.spans[state as usize].take_if(|_| self.is_timed);
        }
        std::mem::swap(&mut self.now, &mut self.next);
        if self.is_timed {
            self.moves.clear();
            self.cells[TURNS] += 1;
        }
        Ok(())
    }

    /// The fight's actions, with `None` for a turn that is spared.
    pub(super) fn actions(&self, label: &Label) -> Vec<Option<usize>> {
        let steps =
            std::iter::successors(Some((label.parent, label.action)), |step| self.trail.get(step.0 as usize).copied());
        let steps = steps.filter(|step| step.1 != ROOT);
        let mut actions: Vec<_> = steps.map(|step| self.part.origins.get(step.1 as usize).copied()).collect();
        actions.reverse();
        actions
    }

    fn number(&mut self, state: SmallVec<[i64; 2]>) -> u32 {
        *self.number_of.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.spans.push(None);
            self.states.len() as u32 - 1
        })
    }

    fn moves_of(&mut self, state: u32, meter: &mut Meter) -> Result<Range<usize>, NoProof> {
        if let Some(span) = &self.spans[state as usize] {
            return Ok(span.clone());
        }
        let (Split { counter, peak, .. }, part, first) = (self.split, self.part, self.moves.len());
        meter.spend(WORK_PER_PLAY * part.rules.actions.len() * (1 + self.cells.len() / 16))?;
        part.variables.iter().zip(&self.states[state as usize]).for_each(|(&slot, &cell)| self.cells[slot] = cell);
        (self.cells[counter.slot], self.cells[*peak]) = (0, 0);
        self.machine.stand_at(&self.cells);
        let gain = |change: Option<i64>| {
            change.and_then(|it| it.checked_mul(counter.worth.to_i64()?)).ok_or(Trouble::Outgrown)
        };
        // With no `win` line, the fight also ends where nothing is usable, which one part cannot tell.
        if self.is_timed && self.split.may_qualify_stuck {
            self.moves.push(Move { action: ROOT, next: None, last: Some(0) });
        }
        for action in 0..part.rules.actions.len() {
            let (next, last) = match self.machine.play(action)? {
                Moved::Unusable => continue,
                Moved::Ended(_) => (None, Some(gain(self.machine.goal()?[0].to_i64())?)),
                Moved::On => {
                    let cells = self.machine.next();
                    let (net, best) = (gain(Some(cells[counter.slot]))?, gain(Some(cells[*peak]))?);
                    if !self.is_timed && counter.is_race && best > net.max(0) {
                        return Err(NoProof::Declined(Objection::NoParts));
                    }
                    let state = part.variables.iter().map(|&slot| cells[slot]).collect();
                    (
                        Some((self.number(state), net)),
                        if self.is_timed { counter.is_race.then_some(best) } else { Some(net) },
                    )
                }
            };
            self.moves.push(Move { action: action as u32, next, last });
        }
        Ok(self.spans[state as usize].insert(first..self.moves.len()).clone())
    }
}
