//! How far the truth can be from a pass's values, on their other side.

use crate::engines::chance::dense::lanes::Lanes;

/// Any error this large says nothing. It stays finite, since blocks read it as they pass.
const HOPELESS: f64 = 1e30;

/// On the lane `x` places above the lowest, the logarithms differ by at most `base + slope * x`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Error {
    pub(super) base: f64,
    pub(super) slope: f64,
}

/// What a component adds to the error of the values that it reads.
pub(super) enum Growth {
    /// This much, with no loop inside.
    Once(f64),
    /// This much each time that the lane falls by so many. Lanes that are solved together take the worst among them.
    Falling { each: f64, drop: usize, together: usize },
    /// This much in all, wherever the lane goes.
    Anywhere(f64),
}

impl Error {
    /// Covers a value with another error, read from up to `rise` lanes higher.
    #[inline]
    pub(super) fn cover(&mut self, other: Error, rise: i32) {
        self.base = self.base.max(other.base + other.slope * f64::from(rise));
        self.slope = self.slope.max(other.slope);
    }

    /// The lanes are counted from the lowest.
    pub(super) fn grown(self, growth: Growth, lanes: Lanes) -> Error {
        let (base, slope) = match growth {
            Growth::Once(error) => (self.base + error, self.slope),
            Growth::Falling { each, drop, together } => {
                let slope = self.slope.max(each.min(HOPELESS) / drop as f64);
                (self.base + each + slope * (together - 1) as f64, slope)
            }
            Growth::Anywhere(error) => (self.at(lanes.end) + error, 0.0),
        };
        Error { base: base.min(HOPELESS), slope: slope.min(HOPELESS) }
    }

    pub(super) fn at(self, lane: i32) -> f64 {
        self.base + self.slope * f64::from(lane)
    }
}
