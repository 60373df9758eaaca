//! Polynomials in a count i, held as their differences at 0: the value is the sum of `differences[j] * C(i, j)`.
//!
//! In this form the difference `p(i + 1) - p(i)` is the same list without its first entry, and all stays whole.

use smallvec::SmallVec;

use crate::base::integer::Int;

pub(super) type Differences = SmallVec<[Int; 4]>;

/// From the values at 0, 1, 2 and so on. Zeros at the end are dropped.
pub(super) fn differences(samples: impl IntoIterator<Item = Int>) -> Differences {
    let mut table: Differences = samples.into_iter().collect();
    for order in 1..table.len() {
        for position in (order..table.len()).rev() {
            table[position] = &table[position] - &table[position - 1];
        }
    }
    while table.last().is_some_and(Int::is_zero) {
        table.pop();
    }
    table
}

/// `C(count, 0)`, `C(count, 1)` and so on.
pub(super) fn binomials(count: &Int) -> impl Iterator<Item = Int> {
    let mut binomial = Int::ONE;
    (0..).map(move |order| {
        binomial = match order {
            0 => Int::ONE,
            1 => count.clone(),
            _ => (&binomial * (count - (order - 1))).div_floor(&Int::Small(order)),
        };
        binomial.clone()
    })
}

pub(super) fn value(differences: &[Int], count: &Int) -> Int {
    differences.iter().zip(binomials(count)).fold(Int::ZERO, |sum, (difference, binomial)| sum + difference * binomial)
}

/// The first count from `start` on, and before `end` if there is one, where the value's being negative differs from
/// `is_negative`. That need not hold at both ends to hold between them, so the range is split where the value turns.
pub(super) fn first_change(differences: &[Int], start: &Int, end: Option<&Int>, is_negative: bool) -> Option<Int> {
    let has_changed = |count: &Int| value(differences, count).is_negative() != is_negative;
    let mut from = start.clone();
    while end.is_none_or(|end| from < *end) {
        if has_changed(&from) {
            return Some(from);
        }
        let slope = differences.get(1..).filter(|slope| !slope.is_empty())?;
        let is_falling = value(slope, &from).is_negative();
        // Up to and including the turn, the value is monotone.
        let turn = first_change(slope, &from, end, is_falling);
        if is_falling != is_negative {
            let last = turn.clone().into_iter().chain(end.map(|end| end - 1)).min();
            if let Some(change) = crossing(differences, &from, last, has_changed) {
                return Some(change);
            }
        }
        from = turn?;
    }
    None
}

/// The first count after `from`, up to `last`, that has changed. The value moves steadily towards a change, and if
/// there is no last count it is not constant or never changes.
fn crossing(differences: &[Int], from: &Int, last: Option<Int>, has_changed: impl Fn(&Int) -> bool) -> Option<Int> {
    if let [start, slope] = differences {
        let change = if slope.is_negative() { start.div_floor(&-slope) + 1 } else { (-start).div_ceil(slope) };
        return last.is_none_or(|last| change <= last).then_some(change);
    } else if last.as_ref().is_some_and(|last| !has_changed(last)) {
        return None;
    }
    let (mut low, mut stride) = (from.clone(), Int::ONE);
    let mut high = loop {
        let probe = last.iter().cloned().fold(&low + &stride, Int::min);
        if has_changed(&probe) {
            break probe;
        }
        (low, stride) = (probe, stride * 4);
    };
    while &low + 1 < high {
        let middle = (&low + &high).div_floor(&Int::Small(2));
        if has_changed(&middle) { high = middle } else { low = middle }
    }
    Some(high)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn the_first_change_is_the_one_that_a_scan_finds(
            roots in prop::collection::vec(-5..40i64, 0..5),
            (scale, offset, start, length) in (-3..=3i64, -50..50i64, 0..20i64, 0..60i64),
            is_negative: bool,
        ) {
            let exact = |count: i64| roots.iter().fold(scale, |product, root| product * (count - root)) + offset;
            let table = differences((0..6).map(|count| Int::Small(exact(count))));
            let scan = |end| (start..end).find(|&count| (exact(count) < 0) != is_negative).map(Int::Small);
            let first = |end: Option<i64>| first_change(&table, &Int::Small(start), end.map(Int::Small).as_ref(), is_negative);
            prop_assert_eq!(value(&table, &Int::Small(77)), Int::Small(exact(77)));
            prop_assert_eq!(first(Some(start + length)), scan(start + length));
            prop_assert_eq!(first(None), scan(200));
        }
    }
}
