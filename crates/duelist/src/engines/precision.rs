//! How close the bounds on a decimal must be.

use std::str::FromStr;

use dashu_base::Abs;
use dashu_ratio::RBig;

use crate::base::error::Error;

/// The part of a decimal by which its bounds may differ, if it is to be `solved`. The default is 10^-9.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Precision(f64);

impl Precision {
    pub(crate) const DEFAULT: Precision = Precision(1e-9);

    /// It must be from 10^-11 to 0.5.
    pub fn new(part: f64) -> Result<Precision, Error> {
        if (1e-11..=0.5).contains(&part) { Ok(Precision(part)) } else { Err(refusal(&format!("{part:?}"))) }
    }

    /// The part, as a number.
    pub fn part(self) -> f64 {
        self.0
    }

    /// Half of it is kept for rounding the bounds outward.
    pub(crate) fn accepts(self, lower: &RBig, upper: &RBig) -> bool {
        let least = lower.clone().abs().min(upper.clone().abs());
        lower <= upper && RBig::try_from(self.0 / 2.0).is_ok_and(|part| upper - lower <= least * part)
    }
}

impl Default for Precision {
    fn default() -> Precision {
        Precision::DEFAULT
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(text: &str) -> Result<Precision, Error> {
        text.trim().parse().ok().and_then(|part| Precision::new(part).ok()).ok_or_else(|| refusal(text))
    }
}

fn refusal(text: &str) -> Error {
    Error::new(format!("a precision is a number from 1e-11 to 0.5, such as 1e-6, and not `{text}`"))
}
