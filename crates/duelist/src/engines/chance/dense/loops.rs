//! Writes the program for a stretch of a group's lanes, and so solves the loops that stay on one lane.

use std::ops::Range;

use super::kernel::Term;
use super::layout::{Refusal, decline};
use super::probability::Probability;
use super::rounding::ITERATED_TIE;
use super::vector::{BLOCK, Backup, Program, Sum};

const ENDLESS: &str = "play may stand still for ever, or nearly";
const LONGEST_ROUND: usize = 200;

/// A group on lanes where the same terms apply throughout. Places are the arena's.
#[derive(Default)]
pub(super) struct Stretch<'g> {
    pub(super) members: Vec<Member>,
    pub(super) ways: Vec<Way>,
    /// The places of what is known before this lane is, and their weights.
    pub(super) known: Vec<(usize, f64)>,
    /// The members that a way leads to on the same lane.
    pub(super) stays: Vec<(usize, &'g Term)>,
    pub(super) shortest_drop: usize,
}

pub(super) struct Member {
    pub(super) place: usize,
    pub(super) is_choice: bool,
    pub(super) ways: Range<usize>,
}

/// A usable edge.
pub(super) struct Way {
    pub(super) action: usize,
    pub(super) known: Range<usize>,
    pub(super) stays: Range<usize>,
    pub(super) scratch: usize,
    /// Where its value is wanted.
    pub(super) copy: Option<usize>,
}

impl Program {
    fn push_sum(&mut self, operands: impl IntoIterator<Item = (usize, f64)>, copy: Option<usize>) {
        let first = self.operands.len();
        self.operands.extend(operands);
        self.sums.push(Sum { operands: first..self.operands.len(), copy });
    }

    /// Of the sums since the last step.
    fn push_step(&mut self, place: usize) {
        let first = self.steps.last().map_or(0, |step| step.sums.end);
        self.steps.push(Backup { place, sums: first..self.sums.len() });
    }
}

impl Stretch<'_> {
    fn begin(&self, program: &mut Program) {
        program.operands.clear();
        program.sums.clear();
        program.steps.clear();
        program.stride = self.shortest_drop.min(BLOCK);
    }

    fn known(&self, way: &Way) -> impl Iterator<Item = (usize, f64)> {
        self.known[way.known.clone()].iter().copied()
    }

    fn stays(&self, way: &Way) -> &[(usize, &Term)] {
        &self.stays[way.stays.clone()]
    }

    fn ways(&self, member: &Member) -> &[Way] {
        &self.ways[member.ways.clone()]
    }

    fn staying(&self, way: &Way) -> impl Iterator<Item = (usize, f64)> {
        self.stays(way).iter().map(|&(member, term)| (self.members[member].place, term.weight))
    }

    /// For at most one choice. Its value by an action is what that leads to elsewhere, over the chance of leaving.
    /// An action that never leaves loses its copy, so that no policy takes it; it is allowed only if worthless.
    pub(super) fn close(&mut self, program: &mut Program, endless_is_worthless: bool) -> Result<(), Refusal> {
        self.begin(program);
        for reply in self.members.iter().filter(|it| !it.is_choice) {
            self.ways(reply).iter().for_each(|way| program.push_sum(self.known(way), None));
            program.push_step(reply.place);
        }
        if let Some(choice) = self.members.iter().find(|it| it.is_choice) {
            let first_sum = program.sums.len();
            for index in choice.ways.clone() {
                let way = &self.ways[index];
                let leaving = self.chance_of_leaving(way);
                if leaving.is_zero() && endless_is_worthless {
                    self.ways[index].copy = None;
                    continue;
                }
                let Some(leaving) = leaving.rounded(900).filter(|&it| it > 0.0) else { return decline(ENDLESS) };
                let replies = self.staying(way).filter(|&(place, _)| place != choice.place);
                let operands = self.known(way).chain(replies).map(|(place, weight)| (place, weight / leaving));
                program.push_sum(operands, way.copy);
            }
            if program.sums.len() == first_sum && !choice.ways.is_empty() {
                return decline(ENDLESS);
            }
            program.push_step(choice.place);
        }
        for reply in self.members.iter().filter(|it| !it.is_choice) {
            for way in self.ways(reply).iter().filter(|way| !way.stays.is_empty()) {
                program.push_sum(self.staying(way).chain([(reply.place, 1.0)]), None);
                program.push_step(reply.place);
            }
        }
        program.first_repeated = program.steps.len();
        Ok(())
    }

    fn chance_of_leaving(&self, way: &Way) -> Probability {
        let mut leaving = Probability::ONE;
        for &(member, term) in self.stays(way) {
            let member = &self.members[member];
            if member.is_choice {
                leaving = leaving.minus(&term.chance);
                continue;
            }
            for (_, back) in self.ways(member).iter().flat_map(|way| self.stays(way)) {
                leaving = leaving.minus(&term.chance.times(&back.chance));
            }
        }
        leaving
    }

    /// For several choices: iterates from zero to a fixed point. Returns the roundings in a round, which is as many
    /// steps as every way to play needs to leave the lane with a chance of 15/16.
    pub(super) fn iterate(&self, program: &mut Program) -> Result<usize, Refusal> {
        self.begin(program);
        for way in &self.ways {
            program.push_sum(self.known(way), None);
            program.push_step(way.scratch);
        }
        program.first_repeated = program.steps.len();
        // Members stand in the order in which they were found, so values mostly flow backwards.
        for member in self.members.iter().rev() {
            for way in self.ways(member) {
                program.push_sum([(way.scratch, 1.0)].into_iter().chain(self.staying(way)), way.copy);
            }
            program.push_step(member.place);
        }
        let step = self.ways.iter().map(|way| way.stays.len()).max().unwrap_or(0) + 6 + ITERATED_TIE;
        let mut staying = vec![1.0; self.members.len()];
        for steps in 1..=LONGEST_ROUND {
            let by = |way| self.stays(way).iter().map(|&(member, term)| term.weight * staying[member]).sum::<f64>();
            staying = self.members.iter().map(|member| self.ways(member).iter().map(by).fold(0.0, f64::max)).collect();
            if staying.iter().all(|&chance| chance < 0.06) {
                return Ok(steps * step);
            }
        }
        decline(ENDLESS)
    }
}
