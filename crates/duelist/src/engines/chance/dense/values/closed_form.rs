//! Solves a component in one pass up the lanes, where the lane never rises and every loop that keeps the lane passes
//! one row, its *head*, with no other choice on the way.
//!
//! A branch of the head is then worth `a + b * head`, so the head is the best of `a / (1 - b)`.

use std::ops::Range;

use super::error::Growth;
use super::pass::{FLOOR, Pass, Side, UNIT};
use super::sums::{Addend, NARROW, block_mut, find_windows};
use super::system::{Sum, System};
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;
use crate::engines::chance::dense::lanes::Lanes;
use crate::model::Owner;

/// A loop that is likelier than this is left to the iteration, which can tell a stall.
const LIKELIEST: f64 = 1.0 - 1e-4;

#[derive(Default)]
pub(super) struct ClosedForm {
    /// Each sets a row to the best of some sums.
    steps: Vec<(usize, Range<usize>)>,
    sums: Vec<Sum>,
    rows: Vec<Progress>,
}

/// What is known of a row, for one lane.
#[derive(Clone, Copy, Default)]
struct Progress {
    state: State,
    /// The chance to come to the head.
    to_head: f64,
    error: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Waiting,
    /// In the loop in hand.
    Unseen,
    Open,
    Head,
    /// It lacks what comes through the head.
    Partial,
    Done,
}

enum Failure {
    NoClosedForm,
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

impl ClosedForm {
    /// `None` if it does not apply.
    pub(super) fn solve(&mut self, system: &mut System, pass: &Pass, budget: &Budget) -> Result<Option<Growth>, Stop> {
        if !system.points.is_empty() || system.moves[1] > 0 {
            return Ok(None);
        }
        let (count, width) = (system.shifts.len(), system.width());
        let drop = system.shifts.iter().map(|shift| system.distance(shift).unsigned_abs()).filter(|&it| it > 0).min();
        let drop = drop.unwrap_or(width);
        let growth = match self.plan(system, pass.side(), budget) {
            Ok(()) => {
                let each = self.rows.iter().map(|row| row.error).fold(0.0, f64::max);
                match width {
                    1 => self.run::<1>(system, pass, 1),
                    // Junk lanes would each cost a matrix game.
                    _ if drop < NARROW / 2 && system.has_mixes() => self.run::<1>(system, pass, 1),
                    _ if drop <= NARROW / 2 => self.run::<{ NARROW / 2 }>(system, pass, drop),
                    _ => self.run::<NARROW>(system, pass, drop.min(NARROW)),
                }
                Some(if drop >= width { Growth::Once(each) } else { Growth::Falling { each, drop, together: 1 } })
            }
            Err(Failure::NoClosedForm) => None,
            Err(Failure::Stopped(stop)) => return Err(stop),
        };
        system.shifts.truncate(count);
        Ok(growth)
    }

    /// The lanes of a block past `step` get junk, which the next block overwrites before any lane depends on it.
    fn run<const B: usize>(&self, system: &mut System, pass: &Pass, step: usize) {
        pass.instructions.run(
            #[inline(always)]
            || {
                for lane in (0..system.width()).step_by(step) {
                    for (row, sums) in &self.steps {
                        let (best, at) = (
                            system.best::<B>(&self.sums[sums.clone()], lane, pass.criterion, pass.side(), 0.0),
                            system.start_of(*row),
                        );
                        *block_mut(&mut system.values, at + lane) = best;
                    }
                }
            },
        );
    }

    fn plan(&mut self, system: &mut System, side: Side, budget: &Budget) -> Result<(), Failure> {
        self.steps.clear();
        self.sums.clear();
        self.rows.clear();
        self.rows.resize(system.rows.len(), Progress::default());
        let (count, mut loops, mut ends) = (system.rows.len() as u32, Vec::new(), Vec::new());
        visit_components(
            count,
            0..count,
            |row| level_shifts(system, row as usize).map(|it| it.source),
            budget,
            |rows| {
                let mut choices = rows.iter().filter(|&&row| system.rows[row as usize].len() > 1);
                let head = *choices.next().unwrap_or(&rows[0]);
                loops.extend_from_slice(rows);
                ends.push((head as usize, loops.len() - rows.len()..loops.len()));
                choices.next().map_or(Ok(()), |_| Err(Failure::NoClosedForm))
            },
        )?;
        ends.into_iter().try_for_each(|(head, rows)| self.plan_loop(system, head, &loops[rows], side))
    }

    fn plan_loop(&mut self, system: &mut System, head: usize, rows: &[u32], side: Side) -> Result<(), Failure> {
        rows.iter().for_each(|&row| self.rows[row as usize].state = State::Unseen);
        self.rows[head] = Progress { state: State::Head, to_head: 1.0, error: 0.0 };
        let mut path = vec![head];
        while let Some(&row) = path.last() {
            let state = |shift: &Addend<u32>| self.rows[shift.source as usize].state;
            let next = level_shifts(system, row).find(|shift| matches!(state(shift), State::Unseen | State::Open));
            match next.map(|shift| (shift.source as usize, state(shift))) {
                Some((next, State::Unseen)) => {
                    self.rows[next].state = State::Open;
                    path.push(next);
                }
                Some(_) => return Err(Failure::NoClosedForm),
                None => {
                    self.add_step(system, row, side)?;
                    path.pop();
                }
            }
        }
        (self.rows[head].state, self.rows[head].to_head) = (State::Done, 0.0);
        for row in rows.iter().map(|&row| row as usize).filter(|&row| row != head) {
            let (&Sum { lanes, error, .. }, first) = (&system.sums[system.rows[row].start], system.shifts.len());
            let addend =
                |source: usize, weight| Addend::new(source as u32, system.start_of(source) as isize, lanes, weight);
            let addends = [addend(row, 1.0), addend(head, self.rows[row].to_head)];
            system.shifts.extend(addends);
            let fixed = system.fixed.len();
            system.fixed.resize(fixed + system.stride, 0.0);
            self.steps.push((row, self.sums.len()..self.sums.len() + 1));
            self.sums.push(Sum { fixed, shifts: first..first + 2, lanes, gain: 1.0, error, ..Sum::default() });
            let error = self.rows[row].error + self.rows[head].error + 2.0 * error;
            self.rows[row] = Progress { state: State::Done, to_head: 0.0, error };
        }
        Ok(())
    }

    /// The row without what comes through the head, or the head itself.
    fn add_step(&mut self, system: &mut System, row: usize, side: Side) -> Result<(), Failure> {
        let (is_head, first_sum) = (self.rows[row].state == State::Head, self.sums.len());
        let mut worst = 0f64;
        for index in system.rows[row].clone() {
            let (mut sum, first) = (system.sums[index].clone(), system.shifts.len());
            let (mut to_head, mut error) = (0.0, 0f64);
            for shift in sum.shifts.clone() {
                let shift = system.shifts[shift];
                let source =
                    if system.distance(&shift) == 0 { self.rows[shift.source as usize] } else { Progress::default() };
                if source.to_head > 0.0 && !Lanes::covers(shift.lanes, sum.lanes) {
                    return Err(Failure::NoClosedForm);
                }
                (to_head, error) = (to_head + shift.weight * source.to_head, error.max(source.error));
                system.shifts.extend((source.state != State::Head).then_some(shift));
            }
            (to_head, error) = (to_head * side.factor(sum.error), error + 2.0 * sum.error);
            let is_mixed = matches!(sum.owner, Owner::Both(..));
            if is_head && to_head > LIKELIEST || to_head > 0.0 && is_mixed || to_head > 0.0 && to_head < FLOOR {
                return Err(Failure::NoClosedForm);
            } else if is_head {
                sum.gain = side.factor(4.0 * UNIT) / (1.0 - to_head);
                error = 1.01 * error * sum.gain + 8.0 * UNIT;
            } else {
                self.rows[row] = Progress { state: State::Partial, to_head, error };
            }
            find_windows(&mut system.shifts[first..], u32::eq);
            worst = worst.max(error);
            self.sums.push(Sum { shifts: first..system.shifts.len(), ..sum });
        }
        self.rows[row].error = worst;
        self.steps.push((row, first_sum..self.sums.len()));
        Ok(())
    }
}

/// Those that keep the lane.
fn level_shifts(system: &System, row: usize) -> impl Iterator<Item = &Addend<u32>> {
    let sums = &system.sums[system.rows[row].clone()];
    sums.iter().flat_map(|sum| &system.shifts[sum.shifts.clone()]).filter(|shift| system.distance(shift) == 0)
}
