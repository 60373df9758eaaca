//! A seeded stream of the cases that find bugs. No case comes twice.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use duelist::Status;

use super::Problem;
use super::field::{Case, Field, Length};

/// Floating point and the integer types end near these powers of two, or their squares do.
const POWERS: [u32; 10] = [24, 24, 31, 31, 53, 53, 15, 16, 32, 26];

/// After the first tiny cases, one in this many is still the next tiny one.
const TINY_SHARE: u32 = 8;
/// One random case in this many is moved to a border, which takes dozens of solves.
const BORDER_SHARE: u32 = 12;

/// Past this many, cases are no longer remembered, so memory stays bounded.
const MOST_REMEMBERED: usize = 4_000_000;
/// So many repeats in a row mean that random draws find nothing new.
const MOST_REPEATS: u32 = 200;
/// Tiny lists have at most this many entries that vary.
const MOST_TINY_ENTRIES: usize = 4;

pub(crate) struct Inputs<'p> {
    problem: &'p Problem,
    dice: fastrand::Rng,
    tiny: Tiny,
    /// How many tiny cases are still to come before any other.
    tiny_first: u64,
    waiting: VecDeque<Case>,
    seen: HashSet<u64>,
}

/// Counts through every case whose numbers lie within a radius of the plainest, for a growing radius.
struct Tiny {
    radius: i128,
    digits: Vec<i128>,
    is_done: bool,
}

impl<'p> Inputs<'p> {
    pub(crate) fn new(problem: &'p Problem, tiny_first: u64) -> Inputs<'p> {
        let mut greatest = Case::new();
        problem.layout.fit(&mut greatest, |field| field.high);
        Inputs {
            problem,
            dice: fastrand::Rng::with_seed(problem.seed),
            tiny: Tiny { radius: 0, digits: Vec::new(), is_done: false },
            tiny_first,
            waiting: [greatest].into(),
            seen: HashSet::new(),
        }
    }

    /// Whether the stream ended because it has given every case that there is.
    pub(crate) fn is_exhaustive(&self) -> bool {
        let is_short = |field: &Field| match field.length {
            Length::Single => true,
            Length::Fixed(length) => length <= MOST_TINY_ENTRIES,
            Length::Field(at) => self.problem.layout.fields[at].high <= MOST_TINY_ENTRIES as i128,
        };
        self.tiny.is_done && self.problem.layout.fields.iter().all(is_short)
    }

    fn is_new(&mut self, case: &Case) -> bool {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(case);
        if self.seen.len() < MOST_REMEMBERED { self.seen.insert(hash) } else { !self.seen.contains(&hash) }
    }

    fn next_tiny(&mut self) -> Option<Case> {
        loop {
            let case = self.tiny.next(self.problem)?;
            if self.is_new(&case) {
                return Some(case);
            }
        }
    }

    fn random(&mut self) -> Case {
        let (layout, dice) = (&self.problem.layout, &mut self.dice);
        // Each case has a mood, so that several plain, small or extreme numbers come together.
        let [plain, extreme] = [[0, 0, 20, 50], [0, 10, 30, 80]].map(|shares| shares[dice.usize(..4)]);
        let most_bits = if dice.u32(..3) == 0 { dice.u32(2..=12) } else { 64 };
        let mut case = Case::new();
        layout.fit(&mut case, |field| match (dice.u32(..100), dice.u32(..100)) {
            (roll, _) if roll < plain => field.plainest(),
            (_, roll) if roll < extreme => at_a_limit(dice, field),
            _ => of_any_size(dice, field, most_bits),
        });
        for _ in 0..self.dice.u32(..4) {
            self.relate(&mut case);
        }
        case
    }

    /// Makes one number a multiple or a divisor of another, or the sum of two, give or take 1.
    fn relate(&mut self, case: &mut Case) -> Option<()> {
        let [target, source, third] = [self.cell(case)?, self.cell(case)?, self.cell(case)?];
        let (field, base) = (&self.problem.layout.fields[target.0], case[source.0][source.1]);
        let most = (field.high / base.max(1)).max(1);
        let factor = if self.dice.bool() {
            self.dice.i128(1..=most.min(4))
        } else {
            log_uniform(&mut self.dice, most, 64).max(1)
        };
        let number = match self.dice.u32(..6) {
            0 => base + case[third.0][third.1],
            1 => base / self.dice.i128(1..=4),
            _ => base * factor,
        } + [0, 0, 1, -1][self.dice.usize(..4)];
        field.admits(number).then(|| case[target.0][target.1] = number)
    }

    /// A random number of the case that may vary, and is not a length.
    fn cell(&mut self, case: &Case) -> Option<(usize, usize)> {
        let fields = &self.problem.layout.fields;
        let is_length = |at: usize| fields.iter().any(|field| field.length == Length::Field(at));
        let is_free = |&at: &usize| fields[at].low < fields[at].high && !case[at].is_empty() && !is_length(at);
        let field = self.dice.choice((0..fields.len()).filter(is_free).collect::<Vec<_>>())?;
        Some((field, self.dice.usize(..case[field].len())))
    }

    /// Two cases one apart in one number, between which the fight becomes unwinnable, or else its value changes.
    fn border(&mut self, case: &Case) -> Option<[Case; 2]> {
        let ((at, entry), problem) = (self.cell(case)?, self.problem);
        let with = |number| {
            let mut case = case.clone();
            case[at][entry] = number;
            case
        };
        let (mut near, field) = (case[at][entry], &problem.layout.fields[at]);
        let here = problem.solve(case).ok()?;
        let ends = [field.low, field.high].map(|end| Some((end, problem.solve(&with(end)).ok()?)));
        let ends = ends.into_iter().flatten().filter(|(_, worth)| worth.value != here.value);
        let (mut far, there) = ends.max_by_key(|(_, worth)| worth.status != here.status)?;
        while near.abs_diff(far) > 1 {
            let middle = near.midpoint(far);
            let worth = problem.solve(&with(middle)).ok()?;
            let is_like = match [here.status, there.status].contains(&Status::Unwinnable) {
                true => worth.status == here.status,
                false => worth.value == here.value,
            };
            *(if is_like { &mut near } else { &mut far }) = middle;
        }
        Some([with(near), with(far)])
    }
}

impl Iterator for Inputs<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        let is_tiny = self.tiny_first > 0 || self.dice.u32(..TINY_SHARE) == 0;
        self.tiny_first = self.tiny_first.saturating_sub(1);
        if let Some(case) = is_tiny.then(|| self.next_tiny()).flatten() {
            return Some(case);
        }
        for _ in 0..MOST_REPEATS {
            if self.is_exhaustive() {
                return None;
            }
            let case = self.waiting.pop_front().unwrap_or_else(|| self.random());
            if self.is_new(&case) {
                if self.dice.u32(..BORDER_SHARE) == 0 {
                    let sides = self.border(&case);
                    self.waiting.extend(sides.into_iter().flatten());
                }
                return Some(case);
            }
        }
        self.next_tiny()
    }
}

impl Tiny {
    fn next(&mut self, problem: &Problem) -> Option<Case> {
        let layout = &problem.layout;
        if self.is_done {
            return None;
        }
        let (radius, mut tops) = (self.radius, Vec::new());
        let least = |field: &Field| (field.plainest() - radius / 2).min(field.high - radius).max(field.low);
        let mut case = Case::new();
        // Lengths are drawn before their lists, and a digit changes only when all after it start over.
        layout.fit(&mut case, |field| {
            let is_varied = tops.iter().filter(|(name, _)| *name == field.name).count() < MOST_TINY_ENTRIES;
            let digit = self.digits.get(tops.len()).copied().filter(|_| is_varied).unwrap_or(0);
            tops.extend(is_varied.then(|| (field.name.clone(), radius.min(field.high - field.low))));
            least(field) + digit
        });
        self.digits.resize(tops.len(), 0);
        while self.digits.last().is_some_and(|&digit| digit == tops[self.digits.len() - 1].1) {
            self.digits.pop();
        }
        match self.digits.last_mut() {
            Some(digit) => *digit += 1,
            None if layout.fields.iter().all(|field| field.high - field.low <= radius) => self.is_done = true,
            None => self.radius += 1,
        }
        Some(case)
    }
}

/// From 0 to `most`, with each count of bits as likely.
fn log_uniform(dice: &mut fastrand::Rng, most: i128, most_bits: u32) -> i128 {
    let bits = dice.u32(..=most_bits.min(i128::BITS - most.leading_zeros()));
    dice.i128((1 << bits) / 2..=most.min((1 << bits) - 1))
}

fn of_any_size(dice: &mut fastrand::Rng, field: &Field, most_bits: u32) -> i128 {
    let (plainest, is_below) = (field.plainest(), field.low < 0 && (field.high <= 0 || dice.bool()));
    match is_below {
        true => plainest - log_uniform(dice, plainest - field.low, most_bits),
        false => plainest + log_uniform(dice, field.high - plainest, most_bits),
    }
}

fn at_a_limit(dice: &mut fastrand::Rng, field: &Field) -> i128 {
    let near_a_power = (1 << POWERS[dice.usize(..POWERS.len())]) + dice.i128(-1..=2);
    let slack = [0, 0, 1, 2][dice.usize(..4)];
    match dice.u32(..6) {
        0..=2 if field.admits(near_a_power) => near_a_power,
        3 => (field.low + slack).min(field.high),
        4 => dice.i128(field.low..=field.high),
        _ => (field.high - slack).max(field.low),
    }
}
