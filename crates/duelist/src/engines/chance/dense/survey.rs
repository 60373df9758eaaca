//! Plays at random, to learn roughly which values occur. Only speed depends on what it finds.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashSet;

use super::draws::Draws;
use super::lanes::Lanes;
use super::machine::{Halt, Linear, Machine};
use super::program::{Address, Program};
use crate::base::budget::{Budget, Stop};
use crate::model::code::{Slot, TURNS};

/// It ends when the plays since the last new extreme are as many as those before, within these limits.
const FEWEST_PLAYS: usize = 6;
const MOST_PLAYS: usize = 48;
const MOST_CHOICES: usize = 1500;
/// In one play. It is enough to see the range of a health of thousands.
const LONGEST: usize = 1000;

/// The values of one variable at choices.
#[derive(Clone)]
pub(super) struct Seen {
    pub(super) start: i64,
    pub(super) least: i64,
    pub(super) greatest: i64,
    /// The least and the greatest at any point of a turn.
    pub(super) extent: [i64; 2],
    /// Every value differs from the start by a multiple of this. It is 0 if none differs.
    pub(super) step: i64,
    /// The rises less the falls.
    pub(super) drift: i64,
    distinct: FxHashSet<i64>,
}

impl Seen {
    pub(super) fn count(&self) -> usize {
        self.distinct.len()
    }

    /// Widens the extent to a value, and as far again.
    pub(super) fn make_room_for(&mut self, value: i64) {
        self.extend(value);
        self.extend(value.saturating_add(value.saturating_sub(self.start)));
    }

    fn extend(&mut self, value: i64) {
        self.extent = [self.extent[0].min(value), self.extent[1].max(value)];
    }

    /// Whether it widens the range.
    pub(super) fn admit(&mut self, value: i64) -> bool {
        let is_new = !(self.least..=self.greatest).contains(&value);
        (self.least, self.greatest) = (self.least.min(value), self.greatest.max(value));
        let (mut step, mut other) = (self.step.unsigned_abs(), value.abs_diff(self.start));
        while other != 0 {
            (step, other) = (other, step % other);
        }
        self.step = i64::try_from(step).unwrap_or(1);
        is_new
    }
}

struct Survey<'s, 'p> {
    machine: Machine<'p>,
    draws: &'s mut Draws,
    random: Xoshiro256PlusPlus,
    seen: Vec<Seen>,
    choices: usize,
    budget: &'s Budget,
}

/// For each variable, from these first values.
pub(super) fn survey(program: &Program, start: &[i64], draws: &mut Draws, budget: &Budget) -> Result<Vec<Seen>, Stop> {
    let first = |&start: &i64| Seen {
        start,
        least: start,
        greatest: start,
        extent: [start; 2],
        step: 0,
        drift: 0,
        distinct: FxHashSet::default(),
    };
    let (machine, random) = (Machine::new(program), Xoshiro256PlusPlus::seed_from_u64(0));
    let mut survey = Survey { machine, draws, random, seen: start.iter().map(first).collect(), choices: 0, budget };
    let mut last_news = 0;
    for play in 0..MOST_PLAYS {
        if survey.play(start)? {
            last_news = play;
        }
        if survey.choices >= MOST_CHOICES || play >= FEWEST_PLAYS.max(2 * last_news) {
            break;
        }
    }
    program.kept(program.choice).for_each(|slot| survey.extend_to_ending(slot, start));
    Ok(survey.seen)
}

impl Survey<'_, '_> {
    /// A health will come to its last point, though no play here has shown that.
    fn extend_to_ending(&mut self, slot: Slot, start: &[i64]) {
        let Seen { least, greatest, step, drift, .. } = self.seen[slot];
        if self.seen[slot].count() < 2 {
            return;
        }
        start.iter().enumerate().for_each(|(slot, &value)| self.machine.set(slot, Linear::constant(value)));
        let (last, step) = if drift > 0 { (greatest, step) } else { (least, -step) };
        self.machine.set(slot, Linear { base: last, slope: step });
        let room = (greatest.abs_diff(least) / step.unsigned_abs().max(1)).saturating_mul(3).min(1 << 16) as i32;
        self.machine.lanes = Lanes { start: 0, end: room + 16 };
        let mut is_over = || {
            let is_over = self.machine.yielded(self.machine.program.is_over).is_ok_and(|it| it.base != 0);
            let kept = self.machine.lanes;
            self.machine.lanes = Lanes { start: kept.end, end: kept.end + 1 };
            (is_over, kept.end)
        };
        if let ((false, end), (true, _)) = (is_over(), is_over()) {
            let last = last.saturating_add(step.saturating_mul((end - 1).into()));
            // One of several healths that add up does not make good the others' share by going below 0.
            let last = if least >= 0 { last.max(least % step.abs().max(1)) } else { last };
            self.seen[slot].admit(last);
            self.seen[slot].extend(last);
        }
    }

    /// Whether it met a new extreme.
    fn play(&mut self, start: &[i64]) -> Result<bool, Stop> {
        let program = self.machine.program;
        self.machine.cells.fill(Linear::default());
        start.iter().enumerate().for_each(|(slot, &value)| self.machine.set(slot, Linear::constant(value)));
        let kept: Vec<Slot> = program.kept(program.choice).collect();
        let (mut address, mut previous, mut has_news) = (Program::START, start.to_vec(), false);
        for _ in 0..LONGEST {
            if !self.play_to_choice(address)? {
                break;
            }
            self.choices += 1;
            self.machine.cells[TURNS].base = program.period.fold(self.machine.cells[TURNS].base);
            for &slot in &kept {
                let (value, seen) = (self.machine.cells[slot].base, &mut self.seen[slot]);
                has_news |= seen.admit(value);
                seen.drift += value.cmp(&std::mem::replace(&mut previous[slot], value)) as i64;
                seen.distinct.insert(value);
            }
            // Trying offers from a random one on costs little where there are many.
            let first =
                if program.offers.first().is_some_and(|it| it.binds) { 0 } else { self.random.next_u32() as usize };
            let offers =
                program.offers.iter().cycle().skip(first % program.offers.len().max(1)).take(program.offers.len());
            let mut open = offers.filter(|offer| self.machine.yielded(offer.guard).is_ok_and(|it| it.base != 0));
            let Some(offer) = open.next() else { break };
            address = offer.body;
        }
        Ok(has_news)
    }

    /// False if the play ends first.
    fn play_to_choice(&mut self, address: Address) -> Result<bool, Stop> {
        let program = self.machine.program;
        let mut halt = self.machine.run(address, Address::MAX, false);
        loop {
            for (slot, seen) in self.seen.iter_mut().enumerate().filter(|(slot, _)| !program.counted.contains(*slot)) {
                seen.extend(self.machine.cells[slot].base);
            }
            halt = match halt {
                Ok(Halt::Node(address)) if address == program.choice => return self.budget.check().map(|()| true),
                Ok(Halt::Before(address)) if program.ops[address].draws() => {
                    let Some(distribution) = self.draws.at(address, &mut self.machine, self.budget)? else {
                        return Ok(false);
                    };
                    // Each result is as likely as another, which finds the extremes sooner.
                    let outcome = self.random.next_u32() as usize % distribution.weights.len();
                    let applied = distribution.apply(outcome, &mut self.machine);
                    applied.and_then(|()| self.machine.run(distribution.next, Address::MAX, false))
                }
                Ok(Halt::Node(address) | Halt::Before(address)) => self.machine.resume(address, Address::MAX, false),
                _ => return Ok(false),
            };
        }
    }
}
