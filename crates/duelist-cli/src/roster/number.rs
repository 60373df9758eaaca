//! Reads a number as people and spreadsheets write it. The work is on digits, so nothing is rounded.

/// Exponents beyond this are refused before their zeros are written out.
const LARGEST_EXPONENT: i64 = 400;

/// The decimal mark. The other of the two may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// What a text can mean, in the language's spelling.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Reading {
    NoNumber,
    /// A number, and its mark if only one would do.
    Sure(String, Option<Mark>),
    Either {
        point: String,
        comma: String,
    },
}

/// Whether a number in scientific notation may be the rounded form of a longer one.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Rounding {
    None,
    Possible,
    Likely,
}

pub(super) fn read(text: &str) -> Reading {
    let text = plain(text);
    match (with_mark(&text, '.', ','), with_mark(&text, ',', '.')) {
        (None, None) => Reading::NoNumber,
        (Some(point), None) => Reading::Sure(point, Some(Mark::Point)),
        (None, Some(comma)) => Reading::Sure(comma, Some(Mark::Comma)),
        (Some(point), Some(comma)) if point == comma => Reading::Sure(point, None),
        (Some(point), Some(comma)) => Reading::Either { point, comma },
    }
}

/// A spreadsheet saves a long number as it shows it, `1.23457E+11`; a person types a round one, `2.5e9`.
pub(super) fn rounding(text: &str) -> Rounding {
    let text = plain(text);
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return Rounding::None };
    let decimals = mantissa.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    if !exponent.parse::<usize>().is_ok_and(|exponent| exponent > decimals) {
        return Rounding::None;
    }
    match (mantissa.replace(['.', ',', '-', '+'], "").trim_matches('0').len(), text.contains("E+")) {
        (5.., _) | (3.., true) => Rounding::Likely,
        (_, true) => Rounding::Possible,
        _ => Rounding::None,
    }
}

/// The simple fraction that a workbook holds to 15 digits, such as 1/3, if the decimal is too long to have been typed.
pub(super) fn fraction_behind(decimal: &str) -> Option<String> {
    let digits = decimal.trim_start_matches(['-', '0', '.']).replace('.', "").len();
    let number = decimal.parse::<f64>().ok().filter(|_| decimal.contains('.') && digits >= 12)?;
    // The convergents of its continued fraction. One this simple agrees by chance with 1 such decimal in 10,000.
    let (mut rest, mut earlier, mut last) = (number.abs(), (0.0, 1.0), (1.0, 0.0));
    loop {
        let whole = rest.floor();
        let (above, below) = (whole * last.0 + earlier.0, whole * last.1 + earlier.1);
        if !(0.0..=1e10).contains(&(above * below)) {
            return None;
        } else if format!("{:.14e}", above / below) == format!("{:.14e}", number.abs()) {
            return Some(format!("{}/{below}", above.copysign(number)));
        }
        (rest, earlier, last) = (1.0 / (rest - whole), last, (above, below));
    }
}

/// The text with ASCII in place of typographers' signs and full-width forms.
fn plain(text: &str) -> String {
    let ascii = |character: char| match character {
        '\u{2212}' | '\u{2010}'..='\u{2013}' => '-',
        '\u{2019}' | '\u{2bc}' => '\'',
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    };
    text.chars().map(ascii).collect()
}

fn with_mark(text: &str, mark: char, thousands: char) -> Option<String> {
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    if let Some((above, below)) = text.split_once('/') {
        // With a leading zero it is a date.
        let is_count = |part: &str| is_digits(part) && part.starts_with(|digit| digit != '0');
        let (whole, above) = above.split_once(' ').map_or((None, above), |(whole, above)| (Some(whole), above.trim()));
        if !(whole.is_none_or(is_count) && is_count(above) && is_count(below)) {
            return None;
        }
        // A spreadsheet shows 4/3 as 1 1/3.
        let Some(whole) = whole else { return Some(format!("{sign}{text}")) };
        let [whole, above, below] = [whole, above, below].map(|part| part.parse::<u32>().ok().map(u64::from));
        return Some(format!("{sign}{}/{}", whole? * below? + above?, below?)).filter(|_| above < below);
    }
    let (text, percent) = text.strip_suffix('%').map_or((text, 0), |rest| (rest.trim_end(), 2));
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, _)) if mantissa.contains(thousands) => return None,
        Some((mantissa, exponent)) => (mantissa, i64::from(exponent.parse::<i32>().ok()?)),
        None => (text, 0),
    };
    let (whole, decimals) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let whole = ungrouped(whole, thousands)?;
    let digits = format!("{whole}{decimals}");
    if digits.is_empty() || !is_digits(&digits) || mantissa.ends_with(',') || exponent.abs() > LARGEST_EXPONENT {
        return None;
    }
    let number = decimal(&digits, whole.len() as i64 + exponent - percent);
    Some(if number == "0" { number } else { format!("{sign}{number}") })
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Removes one kind of separator, if it stands between threes, or in the Indian way: 12,34,567.
fn ungrouped(whole: &str, thousands: char) -> Option<String> {
    let Some(separator) = whole.chars().find(|it| [thousands, ' ', '\'', '_'].contains(it)) else {
        return Some(whole.to_owned());
    };
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let is_in = |size: usize| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    let is_grouped = is_in(3) || (separator == ',' && is_in(2));
    (is_grouped && last.len() == 3 && !first.starts_with('0')).then(|| groups.concat())
}

/// The digits with a point after the first `point` of them, and no needless zeros.
fn decimal(digits: &str, point: i64) -> String {
    let zeros = |count: i64| "0".repeat(count.max(0) as usize);
    let padded = format!("{}{digits}{}", zeros(-point), zeros(point - digits.len() as i64));
    let (whole, decimals) = padded.split_at(point.max(0) as usize);
    let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
    match decimals.trim_end_matches('0') {
        "" => whole.to_owned(),
        decimals => format!("{whole}.{decimals}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_style_of_a_number_can_be_read_as_that_number() {
        let mut seed = 1u64;
        for _ in 0..2000 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let (whole, decimals) = ((seed >> 20) % 10u64.pow((seed >> 60) as u32), (seed >> 8) % 2000);
            let decimals = if decimals < 1000 { format!(".{decimals:03}") } else { String::new() };
            let expected = format!("{whole}{}", decimals.trim_end_matches('0').trim_end_matches('.'));
            for (mark, separator) in [(".", ""), (".", ","), (".", "’"), (",", ""), (",", "."), (",", "\u{202f}")] {
                let digits = whole.to_string();
                let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(|it| str::from_utf8(it).unwrap()).collect();
                let text = groups.join(separator) + &decimals.replace('.', mark);
                let found = match read(&text) {
                    Reading::Either { point, .. } if mark == "." => point,
                    Reading::Either { comma: number, .. } | Reading::Sure(number, _) => number,
                    Reading::NoNumber => panic!("{text}"),
                };
                assert_eq!(found, expected, "{text}");
            }
        }
    }

    #[test]
    fn a_simple_fraction_is_recovered_from_15_digits() {
        for (above, below) in (1..200).flat_map(|above| [3, 7, 12, 99, 365].map(|below| (above * 7 - 600, below))) {
            let stored: f64 = format!("{:.14e}", f64::from(above) / f64::from(below)).parse().unwrap();
            let read = fraction_behind(&stored.to_string()).unwrap_or(stored.to_string());
            assert_eq!(read.parse::<duelist::Number>().unwrap(), format!("{above}/{below}").parse().unwrap());
        }
        for decimal in ["0.333", "0.333333333333", "3.14159265358979", "1234567890.12", "123456789012345"] {
            assert_eq!(fraction_behind(decimal), None);
        }
        assert_eq!(read("-1 1/3"), Reading::Sure("-4/3".into(), None));
    }

    #[test]
    fn what_only_resembles_a_number_is_none() {
        let texts =
            ["-", ".", "%", "e5", "1e", "1,2,3", "12 34", "1.2.2024", "01/02", "1/0", "--1", "1e999", "$5", "5,"];
        for text in texts.into_iter().chain(["1,234 567.5", "1k", "NaN", "1.234,5.6", "1é,234"]) {
            assert_eq!(read(text), Reading::NoNumber, "{text}");
        }
    }
}
