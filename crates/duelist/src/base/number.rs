//! Exact numbers of any size.

use std::fmt;
use std::str::FromStr;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::error::{Error, shortened};

/// Digits and exponents past this are refused before any work is spent on them.
const LONGEST_LITERAL: usize = 400;

/// An exact number: a whole number or a fraction, of any size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(pub(crate) RBig);

impl Number {
    /// The number, if it is whole and fits.
    pub fn to_i128(&self) -> Option<i128> {
        i128::try_from(self.0.numerator()).ok().filter(|_| self.0.denominator().is_one())
    }

    /// The nearest floating-point number.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The number with commas between its thousands, for a sentence.
    pub fn grouped(&self) -> String {
        let text = self.to_string();
        if !self.0.denominator().is_one() {
            return text;
        }
        let digits = text.trim_start_matches('-');
        let mut grouped = text[..text.len() - digits.len()].to_owned();
        for (position, digit) in digits.chars().enumerate() {
            if position > 0 && (digits.len() - position).is_multiple_of(3) {
                grouped.push(',');
            }
            grouped.push(digit);
        }
        grouped
    }

    /// The number as an exact decimal, if it has one: `0.25`, or for a tiny one `1.5e-12`.
    pub fn decimal(&self) -> Option<String> {
        let (numerator, denominator) = (self.0.numerator(), self.0.denominator());
        let twos = denominator.trailing_zeros()?;
        let mut rest = denominator >> twos;
        let places = twos.max(rest.remove(&UBig::from(5u8))?);
        if !rest.is_one() {
            return None;
        }
        let scaled = (numerator * UBig::from(10u8).pow(places) / denominator).to_string();
        let digits = scaled.trim_start_matches('-');
        let sign = &scaled[..scaled.len() - digits.len()];
        let pointed =
            |whole: &str, rest: &str| format!("{sign}{whole}{}{rest}", if rest.is_empty() { "" } else { "." });
        Some(match places.checked_sub(digits.len()) {
            Some(zeros) if zeros >= 6 => format!("{}e-{}", pointed(&digits[..1], &digits[1..]), zeros + 1),
            Some(zeros) => pointed("0", &("0".repeat(zeros) + digits)),
            None => pointed(&digits[..digits.len() - places], &digits[digits.len() - places..]),
        })
    }

    /// As a decimal if that is wanted and exact, and otherwise as it prints.
    pub(crate) fn written(&self, is_decimal: bool) -> String {
        is_decimal.then(|| self.decimal()).flatten().unwrap_or_else(|| self.to_string())
    }

    /// Reads an unsigned literal such as `12`, `1_000`, `0.25` or `1e-3`.
    pub(crate) fn from_literal(text: &str) -> Option<Number> {
        let digits_of = |part: &str| {
            let is_clean = part.split('_').all(|run| !run.is_empty() && run.bytes().all(|byte| byte.is_ascii_digit()));
            (is_clean && part.len() <= LONGEST_LITERAL).then(|| part.replace('_', ""))
        };
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = match mantissa.split_once('.') {
            Some((whole, decimals)) => (digits_of(whole)?, digits_of(decimals)?),
            None => (digits_of(mantissa)?, String::new()),
        };
        let exponent = exponent.parse::<isize>().ok().filter(|exponent| exponent.unsigned_abs() <= LONGEST_LITERAL)?;
        let shift = exponent - decimals.len() as isize;
        let digits: IBig = (whole + &decimals).parse().ok()?;
        let scale = UBig::from(10u8).pow(shift.unsigned_abs());
        Some(Number(if shift < 0 { RBig::from_parts(digits, scale) } else { RBig::from(digits * scale) }))
    }
}

impl From<i128> for Number {
    fn from(value: i128) -> Number {
        Number(value.into())
    }
}

/// Reads `-12`, `1_000`, `1e9`, `0.25` or `1/3`.
impl FromStr for Number {
    type Err = Error;

    fn from_str(text: &str) -> Result<Number, Error> {
        let read = || {
            let (is_negative, size) = text.trim().strip_prefix('-').map_or((false, text), |size| (true, size));
            let (above, below) = size.split_once('/').unwrap_or((size, "1"));
            let below = Number::from_literal(below.trim()).filter(|below| !below.0.is_zero())?;
            let size = Number::from_literal(above.trim())?.0 / below.0;
            Some(Number(if is_negative { -size } else { size }))
        };
        read().ok_or_else(|| Error::new(format!("{:?} is not a number such as 12, 1e9 or 0.25", shortened(text))))
    }
}

/// A whole number, or a fraction in lowest terms such as `969/1024`.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_exact() {
        for (text, value) in [("1_000", "1000"), ("1e9", "1000000000"), ("1.1", "11/10"), ("25e-3", "1/40")] {
            assert_eq!(Number::from_literal(text).unwrap().to_string(), value);
        }
        for text in ["", "1.", ".5", "1__0", "_1", "1e", "1e999999999999", "0x10", "-1", "１"] {
            assert_eq!(Number::from_literal(text), None, "{text}");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        for (value, text) in [(0, "0"), (999, "999"), (-100_000, "-100,000"), (1_204, "1,204")] {
            assert_eq!(Number::from(value).grouped(), text);
        }
    }
}
