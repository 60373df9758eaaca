//! Runs of lanes.

/// The lanes `start..end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lanes {
    pub(super) start: i32,
    pub(super) end: i32,
}

impl Lanes {
    /// No lane is further from 0.
    pub(super) const FURTHEST: i32 = 1 << 21;

    pub(super) fn one(lane: i32) -> Lanes {
        Lanes { start: lane, end: lane + 1 }
    }

    pub(super) fn len(self) -> usize {
        (self.end - self.start).max(0) as usize
    }

    pub(super) fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub(super) fn contains(self, lane: i32) -> bool {
        self.start <= lane && lane < self.end
    }

    pub(super) fn covers(self, other: Lanes) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub(super) fn hull(self, other: Lanes) -> Lanes {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Lanes { start: self.start.min(other.start), end: self.end.max(other.end) },
        }
    }

    pub(super) fn meet(self, other: Lanes) -> Lanes {
        Lanes { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    pub(super) fn shifted(self, by: i32) -> Lanes {
        Lanes { start: self.start + by, end: self.end + by }
    }

    /// The positions of these lanes in an array that begins at the lane `first`.
    pub(super) fn from(self, first: i32) -> std::ops::Range<usize> {
        let start = (self.start - first) as usize;
        start..start + self.len()
    }

    pub(super) fn word(self) -> u64 {
        u64::from(self.start as u32) << 32 | u64::from(self.end as u32)
    }

    pub(super) fn of_word(word: u64) -> Lanes {
        Lanes { start: (word >> 32) as i32, end: word as i32 }
    }
}

/// Adds up values that lie on overlapping runs. The result is disjoint and ascending.
pub(super) fn add_up<T: Copy>(
    items: &mut [(Lanes, T)],
    add: impl Fn(T, T) -> T,
    are_equal: impl Fn(T, T) -> bool,
    sums: &mut Vec<(Lanes, T)>,
) {
    sums.clear();
    if let [only] = items {
        return sums.push(*only);
    }
    items.sort_by_key(|item| item.0.start);
    let (mut open, mut rest, mut start) = (Vec::<(Lanes, T)>::new(), &*items, i32::MIN);
    while !open.is_empty() || !rest.is_empty() {
        if open.is_empty() {
            start = rest[0].0.start;
        }
        let (begun, later) = rest.split_at(rest.partition_point(|item| item.0.start <= start));
        open.extend_from_slice(begun);
        rest = later;
        let end = open.iter().map(|item| item.0.end).fold(rest.first().map_or(i32::MAX, |item| item.0.start), i32::min);
        let sum = open[1..].iter().fold(open[0].1, |sum, item| add(sum, item.1));
        match sums.last_mut() {
            Some((last, value)) if last.end == start && are_equal(*value, sum) => last.end = end,
            _ => sums.push((Lanes { start, end }, sum)),
        }
        open.retain(|item| item.0.end > end);
        start = end;
    }
}
