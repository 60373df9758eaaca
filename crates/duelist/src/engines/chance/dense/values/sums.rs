//! The inner loops: weighted sums over a block of lanes. They fuse no operations, so every processor gives the same bits.

use crate::engines::chance::dense::lanes::Lanes;

/// The widest block.
pub(super) const WIDE: usize = 32;
/// The block in which lanes that depend on one another are solved together.
pub(super) const NARROW: usize = 8;
/// The room before and after an array of values. A block may read there, and ignores what it finds.
pub(super) const MARGIN: usize = 2 * WIDE;

const SHORTEST_WINDOW: usize = 4;
const STREAMS: usize = 8;

/// A part of it hides the lanes before, or after, some lane of a block.
const MASK: [u64; 3 * WIDE] = {
    let (mut mask, mut lane) = ([0; 3 * WIDE], WIDE);
    while lane < 2 * WIDE {
        mask[lane] = u64::MAX;
        lane += 1;
    }
    mask
};

/// Adds `weight * source[at + lane]` on some lanes, or for a *point* `weight * source[at]`.
#[derive(Clone, Copy)]
pub(super) struct Addend<S = ()> {
    pub(super) source: S,
    pub(super) at: isize,
    pub(super) lanes: Lanes,
    pub(super) weight: f64,
    /// With more than 1, it begins a *window*: so many shifts with one source and weight, each `step` further on.
    count: u16,
    step: u16,
}

impl<S> Addend<S> {
    #[inline]
    pub(super) fn new(source: S, at: isize, lanes: Lanes, weight: f64) -> Addend<S> {
        Addend { source, at, lanes, weight, count: 1, step: 0 }
    }
}

/// Marks the windows, such as a roll of damage gives. Their lanes move one way, so the first and the last bound them.
pub(super) fn find_windows<S>(mut shifts: &mut [Addend<S>], is_same: impl Fn(&S, &S) -> bool) {
    shifts.iter_mut().for_each(|shift| shift.count = 1);
    while let [first, second, ..] = shifts {
        let step = u16::try_from(second.at - first.at).unwrap_or(0);
        let follows = |pair: &[Addend<S>]| {
            let (a, b) = (&pair[0], &pair[1]);
            let is_in_line =
                b.at - a.at == step as isize && b.lanes.start <= a.lanes.start && b.lanes.end <= a.lanes.end;
            a.weight == b.weight && is_in_line && is_same(&a.source, &b.source)
        };
        let count = 1 + shifts.windows(2).take(usize::from(u16::MAX) - 1).take_while(|pair| follows(pair)).count();
        if count >= SHORTEST_WINDOW {
            (shifts[0].count, shifts[0].step) = (count as u16, step);
        }
        shifts = &mut shifts[if count >= SHORTEST_WINDOW { count } else { 1 }..];
    }
}

/// Splits shifts into groups that read few enough places for the processor to fetch ahead in each. No window is split.
pub(super) fn in_groups<S>(mut shifts: &[Addend<S>]) -> impl Iterator<Item = &[Addend<S>]> {
    std::iter::from_fn(move || {
        let end = (0..STREAMS).fold(0, |end, _| end + shifts.get(end).map_or(0, |it| usize::from(it.count)));
        shifts.split_off(..end).filter(|group| !group.is_empty())
    })
}

#[inline(always)]
pub(super) fn block<const B: usize>(values: &[f64], at: usize) -> &[f64; B] {
    values[at..].first_chunk().expect("the array has a margin")
}

#[inline(always)]
pub(super) fn block_mut<const B: usize>(values: &mut [f64], at: usize) -> &mut [f64; B] {
    values[at..].first_chunk_mut().expect("the array has a margin")
}

/// All bits on those lanes of a block that are among some lanes, which must meet it.
#[inline(always)]
pub(super) fn mask<const B: usize>(lanes: Lanes, lane: i32) -> [u64; B] {
    let from = &MASK[WIDE - (lanes.start - lane).max(0) as usize..][..B];
    let until = &MASK[2 * WIDE - ((lanes.end - lane) as usize).min(B)..][..B];
    let mut mask = [0; B];
    for lane in 0..B {
        mask[lane] = from[lane] & until[lane];
    }
    mask
}

/// For the block that starts at `lane`.
#[inline(always)]
pub(super) fn add_shifts<'s, const B: usize, S>(
    mut sum: [f64; B],
    lane: i32,
    shifts: &'s [Addend<S>],
    source: impl Fn(&'s S) -> &'s [f64],
) -> [f64; B] {
    let mut rest = shifts;
    while let Some(shift) = rest.first() {
        let (first, end, count) = (shift.lanes.start - lane, shift.lanes.end - lane, usize::from(shift.count));
        if count > 1 && first <= 0 && rest[count - 1].lanes.end - lane >= B as i32 {
            let values = &source(&shift.source)[(shift.at + lane as isize) as usize..];
            let total = window::<B>(values, count, shift.step.into());
            for lane in 0..B {
                sum[lane] += shift.weight * total[lane];
            }
            rest = &rest[count..];
            continue;
        }
        rest = &rest[1..];
        let values = || block::<B>(source(&shift.source), (shift.at + lane as isize) as usize);
        if first <= 0 && end >= B as i32 {
            let values = values();
            for lane in 0..B {
                sum[lane] += shift.weight * values[lane];
            }
        } else if B > 1 && first < B as i32 && end > 0 {
            let (values, is_open) = (values(), mask::<B>(shift.lanes, lane));
            for lane in 0..B {
                sum[lane] += shift.weight * f64::from_bits(values[lane].to_bits() & is_open[lane]);
            }
        }
    }
    sum
}

/// A narrow block has several sums under way, so that no addition waits for the one before.
#[inline(always)]
fn window<const B: usize>(values: &[f64], count: usize, step: usize) -> [f64; B] {
    #[inline(always)]
    fn plus<const B: usize>(mut sum: [f64; B], values: &[f64; B]) -> [f64; B] {
        for lane in 0..B {
            sum[lane] += values[lane];
        }
        sum
    }
    let (mut total, mut next) = (*block::<B>(values, 0), 1);
    while B <= NARROW && next + 4 <= count {
        let four = &values[next * step..][..3 * step + B];
        let [a, b] =
            [plus(*block::<B>(four, 0), block(four, step)), plus(*block::<B>(four, 2 * step), block(four, 3 * step))];
        (total, next) = (plus(total, &plus(a, &b)), next + 4);
    }
    for next in next..count {
        total = plus(total, block(values, next * step));
    }
    total
}

/// For the sums of the lanes from `lane` on.
#[inline(always)]
pub(super) fn add_points<'s, S>(
    sums: &mut [f64],
    lane: i32,
    points: &'s [Addend<S>],
    source: impl Fn(&'s S) -> &'s [f64],
) {
    let lanes = Lanes { start: lane, end: lane + sums.len() as i32 };
    for point in points {
        let shared = point.lanes.meet(lanes);
        if !shared.is_empty() {
            let value = point.weight * source(&point.source)[point.at as usize];
            sums[shared.from(lane)].iter_mut().for_each(|sum| *sum += value);
        }
    }
}

/// The instructions to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) struct Instructions(Vectors);

/// Only `Instructions::all` makes any but the first, after asking the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Vectors {
    Plain,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    /// Those that this processor has, the best last.
    pub(in super::super) fn all() -> impl Iterator<Item = Instructions> {
        let kinds = [
            (Vectors::Plain, true),
            #[cfg(target_arch = "x86_64")]
            (Vectors::Avx2, std::arch::is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (Vectors::Avx512, std::arch::is_x86_feature_detected!("avx512f")),
        ];
        kinds.into_iter().filter(|kind| kind.1).map(|kind| Instructions(kind.0))
    }

    pub(in super::super) fn best() -> Instructions {
        Instructions::all().last().unwrap_or(Instructions(Vectors::Plain))
    }

    /// Runs a loop compiled for these instructions. The closure and all that it calls must be `#[inline(always)]`.
    #[inline(always)]
    pub(in super::super) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512f")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        match self.0 {
            Vectors::Plain => work(),
            // SAFETY: the processor has it.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: the processor has it.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => unsafe { with_avx512(work) },
        }
    }
}
