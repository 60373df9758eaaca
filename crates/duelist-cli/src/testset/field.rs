//! One number or list of a case, and the values that it may have.

use duelist::{Number, Range, Value};

use crate::exit::Failure;

/// A number for each single field, and the entries of each list.
pub(crate) type Case = Vec<Vec<i128>>;

const LONGEST_LIST: i128 = 100_000;

pub(crate) struct Field {
    pub(crate) name: String,
    /// The ends of its numbers. For values that are not a run of whole numbers, these are indices into `spelled`.
    pub(crate) low: i128,
    pub(crate) high: i128,
    pub(crate) length: Length,
    /// Otherwise it only gives the length of lists.
    pub(super) is_parameter: bool,
    pub(super) is_truth: bool,
    spelled: Option<Range>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Single,
    Fixed(usize),
    /// A list as long as this field says.
    Field(usize),
}

impl Field {
    pub(super) fn new(name: &str, (low, high): (i128, i128)) -> Field {
        Field {
            name: name.into(),
            low,
            high,
            length: Length::Single,
            is_parameter: true,
            is_truth: false,
            spelled: None,
        }
    }

    /// With no range given: from 1 to twice the default, or 10 if that is more.
    pub(super) fn around(name: &str, default: &Value) -> Result<Field, Failure> {
        let entries = if let Value::List(entries) = default { &entries[..] } else { std::slice::from_ref(default) };
        if let [Value::Truth(_), ..] = entries {
            return Ok(Field { is_truth: true, ..Field::new(name, (0, 1)) });
        }
        let whole = |entry: &Value| if let Value::Number(number) = entry { number.to_i128() } else { None };
        let numbers: Option<Vec<_>> = entries.iter().map(whole).collect();
        let numbers = numbers.ok_or_else(|| {
            Failure::bad_input(format!(
                "`{name}` is a fraction, so it needs a value or a range, such as {name}=0..1:0.05"
            ))
        })?;
        let doubled = || numbers.iter().map(|number| (2 * number).clamp(-(10i128.pow(18)), 10i128.pow(18)));
        Ok(Field::new(name, (doubled().fold(1, i128::min), doubled().fold(10, i128::max))))
    }

    pub(super) fn within(name: &str, range: Range, is_truth: bool) -> Result<Field, Failure> {
        let read = |index| match range.value(index).as_str() {
            "false" if is_truth => Ok(Number::from(0)),
            "true" if is_truth => Ok(Number::from(1)),
            text => text.parse::<Number>(),
        };
        // A long range is evenly spaced, so its first values tell as much as all.
        let numbers: Result<Vec<_>, _> = (0..range.count().min(10_000)).map(read).collect();
        let numbers = numbers.map_err(|_| {
            Failure::bad_input(format!(
                "`{name}` is in the input, so it needs numbers; a list takes a range for its entries"
            ))
        })?;
        let first = numbers[0].to_i128();
        match first.filter(|&first| numbers.iter().zip(first..).all(|(number, next)| number.to_i128() == Some(next))) {
            Some(first) => Ok(Field { is_truth, ..Field::new(name, (first, first + i128::from(range.count()) - 1)) }),
            None => Ok(Field {
                is_truth,
                spelled: Some(range.clone()),
                ..Field::new(name, (0, i128::from(range.count()) - 1))
            }),
        }
    }

    pub(super) fn check_as_length(&self) -> Result<(), Failure> {
        if self.spelled.is_none() && self.length == Length::Single && self.low >= 0 && self.high <= LONGEST_LIST {
            return Ok(());
        }
        Err(Failure::bad_input(format!("`{}` is a length, so it needs a range A..B within 0..100000", self.name)))
    }

    /// The value that a reader finds simplest.
    pub(crate) fn plainest(&self) -> i128 {
        0.clamp(self.low, self.high)
    }

    pub(crate) fn admits(&self, number: i128) -> bool {
        (self.low..=self.high).contains(&number)
    }

    /// As it stands in the input.
    pub(super) fn text(&self, number: i128) -> String {
        match self.spelled.as_ref().map(|range| range.value(number as u64)) {
            Some(word) if word == "true" || word == "false" => u8::from(word == "true").to_string(),
            text => text.unwrap_or_else(|| number.to_string()),
        }
    }

    /// As the fight's parameter.
    pub(super) fn value(&self, numbers: &[i128]) -> String {
        let entry =
            |&number: &i128| if self.is_truth { (self.text(number) != "0").to_string() } else { self.text(number) };
        let entries = numbers.iter().map(entry).collect::<Vec<_>>().join(",");
        if self.length == Length::Single { entries } else { format!("[{entries}]") }
    }

    pub(crate) fn describe(&self) -> String {
        let [low, high] = [self.low, self.high].map(|end| self.text(end));
        let values = match self.high - self.low {
            0 => low,
            _ if self.spelled.is_none() => format!("{low}..{high}"),
            ..=5 => (self.low..=self.high).map(|index| self.text(index)).collect::<Vec<_>>().join(","),
            _ => format!("{low},{},...,{high}", self.text(self.low + 1)),
        };
        format!("{}={values}", self.name)
    }
}

impl Length {
    pub(crate) fn in_case(self, case: &Case) -> usize {
        match self {
            Length::Single => 1,
            Length::Fixed(length) => length,
            Length::Field(field) => case[field].first().map_or(0, |&length| length as usize),
        }
    }
}
