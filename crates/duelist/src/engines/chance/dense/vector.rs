//! The inner loops, compiled both plainly and for AVX2. They fuse no operations, so both give the same bits.

use crate::model::Objective;
use std::ops::Range;

use super::rounding::TINY;

/// The widest block. Rows have this much room past their end.
pub(super) const BLOCK: usize = 8;
/// An iteration settles long before this, since it rises and its steps shrink.
const MOST_PASSES: usize = 1 << 20;

/// The instructions to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Instructions {
    /// True only if the processor has it.
    has_avx2: bool,
}

/// What gives one lane its values from lower lanes. Places are offsets into one arena, to which the lane is added.
#[derive(Default)]
pub(super) struct Program {
    /// Places and their weights.
    pub(super) operands: Vec<(usize, f64)>,
    pub(super) sums: Vec<Sum>,
    pub(super) steps: Vec<Backup>,
    /// The steps from this one on start from zero, and are repeated until nothing changes.
    pub(super) first_repeated: usize,
    /// So many lanes in a row do not depend on one another.
    pub(super) stride: usize,
    pub(super) objective: Objective,
}

pub(super) struct Sum {
    pub(super) operands: Range<usize>,
    /// Where to leave a copy, for the policy.
    pub(super) copy: Option<usize>,
}

/// Sets a place to the best of some sums, or to zero if there are none.
pub(super) struct Backup {
    pub(super) place: usize,
    pub(super) sums: Range<usize>,
}

macro_rules! dispatch {
    ($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {
        $(#[$doc])*
        pub(super) fn $name(self, $($argument: $type),*) -> $result {
            #[cfg(target_arch = "x86_64")]
            if self.has_avx2 {
                #[target_feature(enable = "avx2")]
                fn wide($($argument: $type),*) -> $result {
                    $name($($argument),*)
                }
                // SAFETY: `has_avx2` is set only after asking the processor.
                return unsafe { wide($($argument),*) };
            }
            $name($($argument),*)
        }
    };
}

impl Instructions {
    pub(super) const PLAIN: Instructions = Instructions { has_avx2: false };

    pub(super) fn best() -> Instructions {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            return Instructions { has_avx2: true };
        }
        Instructions::PLAIN
    }

    dispatch! {
        /// Adds each source, times its weight. No source is shorter than `sums`.
        fn accumulate(sums: &mut [f64], sources: &[(&[f64], f64)]) -> ()
    }

    dispatch! {
        /// Returns false if an iteration did not settle. It leaves junk in up to a block of lanes past the last.
        fn run(program: &Program, arena: &mut [f64], lanes: Range<usize>) -> bool
    }

    dispatch! {
        /// How many of the first values are within a factor of the best: no less if it is under 1, else no more.
        fn count_near(values: &[f64], best: &[f64], factor: f64) -> usize
    }
}

#[inline(always)]
fn accumulate(sums: &mut [f64], sources: &[(&[f64], f64)]) {
    for sources in sources.chunks(5) {
        match sources.len() {
            1 => accumulate_few::<1>(sums, sources),
            2 => accumulate_few::<2>(sums, sources),
            3 => accumulate_few::<3>(sums, sources),
            4 => accumulate_few::<4>(sums, sources),
            _ => accumulate_few::<5>(sums, sources),
        }
    }
}

#[inline(always)]
fn accumulate_few<const COUNT: usize>(sums: &mut [f64], sources: &[(&[f64], f64)]) {
    let mut few = [(&[][..], 0.0); COUNT];
    for index in 0..COUNT {
        few[index] = (&sources[index].0[..sums.len()], sources[index].1);
    }
    for (lane, sum) in sums.iter_mut().enumerate() {
        *sum = few.iter().fold(*sum, |sum, (source, weight)| sum + weight * source[lane]);
    }
}

#[inline(always)]
fn count_near(values: &[f64], best: &[f64], factor: f64) -> usize {
    // A change of sign turns one comparison into the other.
    let sign = if factor < 1.0 { 1.0 } else { -1.0 };
    let is_near = |(value, best): (&f64, &f64)| sign * value >= sign * factor * best;
    let blocks = values.as_chunks::<BLOCK>().0.iter().zip(best.as_chunks::<BLOCK>().0);
    let mut count = 0;
    for (values, best) in blocks {
        if !values.iter().zip(best).fold(true, |all, pair| all & is_near(pair)) {
            break;
        }
        count += BLOCK;
    }
    count + values[count..].iter().zip(&best[count..]).take_while(|&pair| is_near(pair)).count()
}

#[inline(always)]
fn run(program: &Program, arena: &mut [f64], lanes: Range<usize>) -> bool {
    match program.stride {
        ..=2 => run_blocks::<2>(program, arena, lanes),
        3..=4 => run_blocks::<4>(program, arena, lanes),
        _ => run_blocks::<BLOCK>(program, arena, lanes),
    }
}

/// A block's lanes past the stride get junk, which the next block overwrites before any true lane reads it.
#[inline(always)]
fn run_blocks<const WIDTH: usize>(program: &Program, arena: &mut [f64], lanes: Range<usize>) -> bool {
    let (once, repeated) = program.steps.split_at(program.first_repeated);
    for lane in lanes.step_by(program.stride) {
        let arena = &mut arena[lane..];
        for step in once {
            *block(arena, step.place) = best_of::<WIDTH>(program, step, arena);
        }
        for step in repeated {
            *block(arena, step.place) = [0.0; WIDTH];
        }
        let (mut has_changed, mut passes) = (!repeated.is_empty(), 0);
        while has_changed {
            has_changed = false;
            for step in repeated {
                let best = best_of::<WIDTH>(program, step, arena);
                let earlier = std::mem::replace(block(arena, step.place), best);
                has_changed |= best.iter().zip(earlier).fold(false, |any, (now, earlier)| any | (*now > earlier));
            }
            passes += 1;
            if passes > MOST_PASSES {
                return false;
            }
        }
    }
    true
}

#[inline(always)]
fn block<const WIDTH: usize>(arena: &mut [f64], place: usize) -> &mut [f64; WIDTH] {
    (&mut arena[place..place + WIDTH]).try_into().expect("the slice has that length")
}

#[inline(always)]
fn best_of<const WIDTH: usize>(program: &Program, step: &Backup, arena: &mut [f64]) -> [f64; WIDTH] {
    let mut best =
        [if program.objective == Objective::Maximize || step.sums.is_empty() { 0.0 } else { f64::INFINITY }; WIDTH];
    for sum in &program.sums[step.sums.clone()] {
        let mut total = [0.0; WIDTH];
        for &(place, weight) in &program.operands[sum.operands.clone()] {
            let values = *block::<WIDTH>(arena, place);
            for lane in 0..WIDTH {
                total[lane] += weight * values[lane];
            }
        }
        for value in &mut total {
            *value = if *value < TINY { 0.0 } else { *value };
        }
        if let Some(place) = sum.copy {
            *block(arena, place) = total;
        }
        if program.objective == Objective::Maximize {
            for lane in 0..WIDTH {
                best[lane] = if total[lane] > best[lane] { total[lane] } else { best[lane] };
            }
        } else {
            for lane in 0..WIDTH {
                best[lane] = if total[lane] < best[lane] { total[lane] } else { best[lane] };
            }
        }
    }
    best
}
