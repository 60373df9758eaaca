//! The notation for dice.
//!
//! ```text
//! dice = COUNT? "d" SIDES ("r" FACE | "!")? (("kh" | "kl") COUNT)?
//! ```

/// `2d6`, `4d6r1kh3`, `d8!`. Each number is at most 10^18.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dice {
    pub(crate) count: i64,
    pub(crate) sides: i64,
    /// A die that shows at most this is thrown once more.
    pub(crate) reroll: i64,
    pub(crate) explodes: bool,
    pub(crate) keep: Option<(Keep, i64)>,
}

/// Which dice of a pool count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    Highest,
    Lowest,
}

impl Dice {
    /// The dice that the whole text spells.
    pub(crate) fn parse(text: &str) -> Option<Dice> {
        Dice::parse_start(text).filter(|(_, rest)| rest.is_empty()).map(|(dice, _)| dice)
    }

    /// The dice that the text starts with, and the text after them.
    pub(super) fn parse_start(text: &str) -> Option<(Dice, &str)> {
        let (count, rest) = number(text).unwrap_or((1, text));
        let (sides, mut rest) = number(rest.strip_prefix('d')?)?;
        let mut dice = Dice { count, sides, reroll: 0, explodes: false, keep: None };
        if let Some(after) = rest.strip_prefix('!') {
            (dice.explodes, rest) = (true, after);
        } else if let Some(found) = rest.strip_prefix('r').and_then(number) {
            (dice.reroll, rest) = found;
        }
        for (letters, keep) in [("kh", Keep::Highest), ("kl", Keep::Lowest)] {
            if let Some((kept, after)) = rest.strip_prefix(letters).and_then(number) {
                return Some((Dice { keep: Some((keep, kept)), ..dice }, after));
            }
        }
        Some((dice, rest))
    }
}

fn number(text: &str) -> Option<(i64, &str)> {
    let (digits, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit() && it != '_').unwrap_or(text.len()));
    let number = crate::base::number::Number::from_literal(digits)?.to_i128()?;
    (number <= 10i128.pow(18)).then_some((number as i64, rest))
}

/// The spelling here of a word that looks like dice from another notation.
pub(super) fn advice(word: &str) -> Option<String> {
    if let Some((dice, suffix)) = Dice::parse_start(word) {
        let Dice { count, sides, .. } = dice;
        let (letters, digits) = suffix.split_at(suffix.find(|it: char| it.is_ascii_digit()).unwrap_or(suffix.len()));
        let given = number(digits).map_or(1, |(given, _)| given);
        let (keep, kept) = match letters {
            "k" | "kh" | "h" | "b" => ("kh", given),
            "kl" | "l" | "w" => ("kl", given),
            "d" | "dl" => ("kh", count - given),
            "dh" => ("kl", count - given),
            _ => ("", 0),
        };
        return Some(match kept {
            1.. => format!("write `{count}d{sides}{keep}{kept}`: `kh` keeps the highest dice, and `kl` the lowest"),
            _ => SUFFIXES.to_owned(),
        });
    }
    let (count, sides) = word.rsplit_once('d')?;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match (is_number(count), is_number(sides)) {
        (true, false) if sides == "F" => Some(format!("write Fudge dice as `{count}d3 - 2 * {count}`")),
        (true, false) if sides.is_empty() => {
            Some(format!("write `{count}d6`, `{count}d100` or `dice({count}, sides)`"))
        }
        (true, false) if sides.len() < 20 => Some(format!("for sides that vary, write `dice({count}, {sides})`")),
        (false, true) if count.chars().count() == 1 => {
            Some(format!("for a count that varies, write `dice({count}, {sides})`"))
        }
        _ => None,
    }
}

pub(super) const SUFFIXES: &str =
    "`4d6kh3` keeps the highest three, `2d20kl1` the lowest, `2d6r2` throws 1s and 2s again, and `2d6!` explodes";
pub(crate) const ADVANTAGE: &str = "the higher of two dice is `2d20kh1`, and the lower is `2d20kl1`";
pub(super) const PERCENTILE: &str = "write a percentile die as `d100`";
