//! Tries layouts until one holds the fight.

use super::Refusal;
use super::draws::Draws;
use super::explore::Explorer;
use super::layout::{Axis, Layout, Misfit, Scale};
use super::program::Program;
use super::survey::{Seen, survey};
use crate::base::budget::{Budget, Stop};
use crate::engines::reasons::NotDense;
use crate::model::Rules;
use crate::model::code::Slot;

/// So many nodes show how well a lane serves.
const TRIAL: u32 = 40;
const MOST_LAYOUTS: usize = 200;

pub(super) struct Layouts<'l> {
    program: &'l Program,
    pub(super) start: Vec<i64>,
    pub(super) seen: Vec<Seen>,
    budget: &'l Budget,
}

impl<'l> Layouts<'l> {
    pub(super) fn new(
        rules: &Rules,
        program: &'l Program,
        draws: &mut Draws,
        budget: &'l Budget,
    ) -> Result<Self, Refusal> {
        let start =
            rules.variables.iter().map(|variable| i64::try_from(variable.start).map_err(|_| NotDense::LargeNumbers));
        let start: Vec<_> = start.collect::<Result<_, _>>()?;
        Ok(Layouts { program, seen: survey(program, &start, draws, budget)?, start, budget })
    }

    pub(super) fn try_each<T>(
        &mut self,
        draws: &mut Draws,
        mut attempt: impl FnMut(&Self, &Layout, &mut Draws) -> Result<T, Refusal>,
    ) -> Result<(T, Layout), Refusal> {
        let gains = self.program.tallies.iter().map(|tally| tally.1.signum()).sum::<i64>();
        let (mut scale, mut has_flipped) = (Scale { sign: if gains < 0 { -1 } else { 1 }, offset: 0 }, false);
        let mut lanes = self.rank_lanes(scale, draws)?;
        for _ in 0..MOST_LAYOUTS {
            let layout = self.layout(lanes.last().copied(), scale);
            match attempt(self, &layout, draws) {
                Err(Refusal::Misfit(Misfit::Value(slot, value))) if layout.is_lane(slot) => {
                    _ = self.seen[slot].admit(value)
                }
                Err(Refusal::Misfit(Misfit::Value(slot, value))) => self.seen[slot].make_room_for(value),
                Err(Refusal::Misfit(Misfit::Lane)) => _ = lanes.pop(),
                Err(Refusal::Misfit(Misfit::Reward)) if has_flipped => return Err(NotDense::MixedRewards.into()),
                Err(Refusal::Misfit(Misfit::Reward)) => {
                    (scale, has_flipped) = (Scale { sign: -scale.sign, offset: 0 }, true)
                }
                Err(Refusal::Misfit(Misfit::Payoff(payoff))) => {
                    let needed = scale.offset.checked_add((-payoff).ceil() as i64);
                    scale.offset = needed.and_then(|it| it.checked_mul(2)).ok_or(NotDense::LargeNumbers)?;
                }
                result => return result.map(|found| (found, layout)),
            }
        }
        Err(NotDense::LargeNumbers.into())
    }

    fn layout(&self, lane: Option<Slot>, scale: Scale) -> Layout {
        Layout::new(&self.seen, lane.and_then(|slot| Axis::new(slot, &self.seen[slot])), scale)
    }

    /// The best comes last. A lane serves well if its terms cover many lanes each.
    fn rank_lanes(&self, scale: Scale, draws: &mut Draws) -> Result<Vec<Slot>, Stop> {
        let mut lanes = Vec::new();
        let candidates = Axis::candidates(self.program, &self.seen);
        for &slot in &candidates {
            let layout = self.layout(Some(slot), scale);
            let mut reach = layout.axis.map_or(0, |axis| axis.usual.len());
            if candidates.len() > 1 && lanes.iter().all(|&(best, _)| best < reach) {
                let Ok(mut trial) = Explorer::new(self.program, &layout, &self.start, draws, self.budget) else {
                    continue;
                };
                match trial.explore(TRIAL, self.budget) {
                    Err(Refusal::Misfit(Misfit::Lane)) => continue,
                    Err(Refusal::Stopped(stop @ (Stop::Time | Stop::Cancelled))) => return Err(stop),
                    _ => reach = trial.graph.lanes_per_term().map_or(reach, |lanes| lanes.min(reach)),
                }
            }
            lanes.push((reach, slot));
        }
        lanes.sort_by_key(|&(reach, _)| std::cmp::Reverse(reach));
        Ok(lanes.into_iter().rev().map(|(_, slot)| slot).collect())
    }
}
