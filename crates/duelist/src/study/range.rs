//! The values that a parameter is varied over.

use std::str::FromStr;

use dashu_base::Abs;
use dashu_ratio::RBig;

use crate::base::error::{Error, shortened};
use crate::base::number::Number;

const LARGEST: i64 = 10i64.pow(18);

/// Values for one parameter, read from `A..B`, `A..B:STEP`, `a,b,c` or a single value. There is at least one.
///
/// ```
/// let range: duelist::Range = "0.5..1:0.25".parse()?;
/// assert_eq!((range.count(), range.value(1)), (3, "0.75".into()));
/// # Ok::<(), duelist::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range(Values);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Values {
    Steps(Steps),
    Listed(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Steps {
    pub(super) first: RBig,
    pub(super) step: RBig,
    pub(super) count: u64,
    /// The first and the step again, if both are whole.
    whole: Option<(i128, i128)>,
}

impl Range {
    /// These values, each written as in the language.
    ///
    /// # Errors
    ///
    /// If there are none.
    pub fn listed(values: impl IntoIterator<Item = impl ToString>) -> Result<Range, Error> {
        let plain = |text: String| text.parse::<Number>().map_or(text, |number| number.written(true));
        let values: Vec<_> = values.into_iter().map(|value| plain(value.to_string())).collect();
        if values.is_empty() {
            Err(Error::new("a range needs at least one value"))
        } else {
            Ok(Range(Values::Listed(values)))
        }
    }

    /// How many values it has.
    pub fn count(&self) -> u64 {
        match &self.0 {
            Values::Steps(steps) => steps.count,
            Values::Listed(values) => values.len() as u64,
        }
    }

    /// The value at an index from 0, written as in the language. Past the end it is the last.
    pub fn value(&self, index: u64) -> String {
        let index = index.min(self.count() - 1);
        match &self.0 {
            Values::Steps(Steps { whole: Some((first, step)), .. }) => (first + step * i128::from(index)).to_string(),
            Values::Steps(Steps { first, step, .. }) => Number(first + step * RBig::from(index)).written(true),
            Values::Listed(values) => values[index as usize].clone(),
        }
    }

    /// Its form as `A..B:STEP`, if it was written so.
    pub(super) fn steps(&self) -> Option<&Steps> {
        if let Values::Steps(steps) = &self.0 { Some(steps) } else { None }
    }

    pub(super) fn reversed(&self) -> Range {
        Range(match &self.0 {
            Values::Steps(Steps { first, step, count, .. }) => {
                Values::Steps(Steps::new(first + step * RBig::from(count - 1), -step, *count))
            }
            Values::Listed(values) => Values::Listed(values.iter().rev().cloned().collect()),
        })
    }

    /// The same values from the least to the greatest.
    pub(super) fn ascending(&self) -> Result<Range, Error> {
        match &self.0 {
            Values::Steps(steps) if steps.step < RBig::ZERO => Ok(self.reversed()),
            Values::Steps(_) => Ok(self.clone()),
            Values::Listed(values) => {
                let mut numbers = values.iter().map(|value| value.parse()).collect::<Result<Vec<Number>, _>>()?;
                numbers.sort();
                Range::listed(numbers)
            }
        }
    }
}

impl Steps {
    fn new(first: RBig, step: RBig, count: u64) -> Steps {
        let whole = Number(first.clone()).to_i128().zip(Number(step.clone()).to_i128());
        Steps { first, step, count, whole }
    }

    fn read(first: &str, rest: &str) -> Result<Steps, Error> {
        let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
        let number = |text: &str| match text.parse::<Number>()?.0 {
            size if size.clone().abs() > RBig::from(LARGEST) => Err(Error::new("a parameter is at most 1e18 in size")),
            number => Ok(number),
        };
        let (from, to) = (number(first)?, number(last)?);
        let by = step.map_or(Ok(RBig::ONE), number)?;
        let refuse = |message: &str, help: String| Err(Error::new(message).with_help(help));
        if step.is_none() && !(from.is_int() && to.is_int()) {
            return refuse("a range of fractions needs a step", format!("such as `{first}..{last}:0.05`"));
        } else if by.is_zero() {
            return Err(Error::new("the step of a range cannot be 0"));
        }
        let steps = (to - &from) / &by;
        if steps < RBig::ZERO {
            let back = Number(-by).written(true);
            return refuse("the range is empty", format!("write `{last}..{first}`, or `{first}..{last}:{back}`"));
        }
        match u64::try_from(steps.floor() + 1) {
            Ok(count) => Ok(Steps::new(from, by, count)),
            Err(_) => refuse("the range has more than 1.8e19 values", "take a larger step".into()),
        }
    }
}

impl FromStr for Range {
    type Err = Error;

    fn from_str(text: &str) -> Result<Range, Error> {
        let mut depth = 0;
        let is_separator = |letter| {
            depth += i32::from(matches!(letter, '[' | '(' | '{')) - i32::from(matches!(letter, ']' | ')' | '}'));
            letter == ',' && depth == 0
        };
        let entries: Vec<_> = text.split(is_separator).map(str::trim).collect();
        let refuse =
            |fault: &str, help: &str| Err(Error::new(format!("{:?} {fault}", shortened(text))).with_help(help));
        if entries[1..].iter().any(|entry| matches!(entry.as_bytes(), [b'0', b'0'..=b'9', ..])) {
            return refuse("has a comma inside a number", "commas separate values; write 1000 or 1_000");
        }
        match (&entries[..], text.trim().split_once("..")) {
            ([_], Some((first, rest))) => Ok(Range(Values::Steps(Steps::read(first, rest)?))),
            (_, Some(_)) => refuse("mixes a range and a list", "write A..B, A..B:STEP or a,b,c"),
            _ if entries.contains(&"") => refuse("has an empty value", "write A..B, A..B:STEP or a,b,c"),
            _ => Range::listed(entries),
        }
    }
}
