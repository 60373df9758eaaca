//! Bounds as short decimals, and chances as percentages.

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

/// Bounds keep this many digits, which widens them by at most 2 * 10^-12 of the value. The value has one fewer.
const DIGITS: isize = 13;

pub(super) enum Towards {
    Down,
    Up,
}

pub(super) fn bound(value: &RBig, towards: Towards) -> RBig {
    let unit = unit(value, DIGITS);
    let scaled = value / &unit;
    unit * if let Towards::Down = towards { scaled.floor() } else { scaled.ceil() }
}

/// A short decimal between two others, with no digit past the first in which they may differ.
pub(super) fn between(lower: &RBig, upper: &RBig) -> RBig {
    let middle = (lower + upper) / RBig::from(2);
    let unit = unit(&middle, DIGITS - 1).max(if lower < upper { unit(&(upper - lower), 1) } else { RBig::ZERO });
    (&unit * (middle / &unit).round()).clamp(lower.clone(), upper.clone())
}

/// The short decimal that stands for an exact value.
pub(super) fn between_bounds_of(value: &RBig) -> RBig {
    between(&bound(value, Towards::Down), &bound(value, Towards::Up))
}

/// The worth of the last of this many digits.
fn unit(value: &RBig, digits: isize) -> RBig {
    let length = |number: UBig| if number.is_zero() { 0 } else { number.ilog(&UBig::from(10u8)) as isize };
    let power = |exponent: isize| {
        let size = RBig::from(UBig::from(10u8).pow(exponent.unsigned_abs()));
        if exponent < 0 { RBig::ONE / size } else { size }
    };
    let leading = length(value.numerator().clone().unsigned_abs()) - length(value.denominator().clone());
    power(leading - isize::from(value.clone().abs() < power(leading)) - (digits - 1))
}

/// Never 0% or 100% unless `is_exact` says that it is just that.
pub(super) fn percent(chance: f64, is_exact: bool) -> String {
    match chance * 100.0 {
        whole if is_exact && whole.fract() == 0.0 => format!("{whole}%"),
        near if near > 99.9999 => "over 99.9999%".into(),
        near if near < 0.0001 => "under 0.0001%".into(),
        near => format!("{}%", short(near)),
    }
}

/// To four decimal places at most.
pub(super) fn short(value: f64) -> String {
    if value != 0.0 && value.abs() < 0.0001 {
        return format!("{value:.2e}");
    }
    format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Number;

    #[test]
    fn bounds_round_outward() {
        for (top, bottom, expected) in [
            (2, 3u64, ["0.6666666666666", "0.6666666666667"]),
            (-200, 3, ["-66.66666666667", "-66.66666666666"]),
            (1, 4, ["0.25", "0.25"]),
            (1, 3_000_000_000_000, ["3.333333333333e-13", "3.333333333334e-13"]),
            (0, 1, ["0", "0"]),
        ] {
            let value = RBig::from_parts(top.into(), bottom.into());
            let bounds = [Towards::Down, Towards::Up].map(|towards| Number(bound(&value, towards)).decimal().unwrap());
            assert_eq!(bounds, expected);
        }
    }

    #[test]
    fn near_certainty_is_not_certainty() {
        let texts = [(1.0, false), (1.0, true), (0.0, false), (0.9636791, false)].map(|it| percent(it.0, it.1));
        assert_eq!(texts, ["over 99.9999%", "100%", "under 0.0001%", "96.3679%"]);
    }
}
