//! How answers stand in a program's output: writes the right ones, and reads the program's.

use duelist::{Number, Status, Worth};

use crate::exit::Failure;

/// A value that need not be whole may be off by this much, or by this part of itself.
const TOLERANCE: f64 = 1e-6;

pub(crate) struct Answers {
    /// The text before and after the value.
    around: [String; 2],
    unwinnable: String,
    unbounded: Option<String>,
    has_chance: bool,
    wants_fractions: bool,
}

/// What is wrong with an output, at the case with this index.
pub(crate) enum Mistake {
    Wrong(usize),
    Unreadable(usize, String),
}

impl Answers {
    pub(super) fn new(layout: &str, has_chance: bool, wants_fractions: bool) -> Result<Answers, Failure> {
        let layout = layout.replace("\\n", "\n");
        let read = || {
            let (before, rest) = layout.split_once("{value")?;
            let (choices, after) = rest.split_once('}')?;
            let words: Vec<_> = choices.split('|').map(str::trim).collect();
            let has_stranger = [before, after].iter().any(|text| text.replace("{case}", "").contains(['{', '}']));
            let is_sound = words[0].is_empty() && words.len() <= 3 && !words[1..].contains(&"") && !has_stranger;
            is_sound.then(|| Answers {
                around: [before.into(), after.into()],
                unwinnable: words.get(1).unwrap_or(&"IMPOSSIBLE").to_string(),
                unbounded: words.get(2).map(ToString::to_string),
                has_chance,
                wants_fractions,
            })
        };
        let help = "it needs one {value} or {value|WORD}, with the word for unwinnable, and may have {case}";
        read().ok_or_else(|| Failure::bad_input(format!("cannot read the layout of --output: {help}")))
    }

    pub(super) fn can_write(&self, worth: &Worth) -> bool {
        worth.status != Status::Unbounded || self.unbounded.is_some()
    }

    /// The whole output of one run.
    pub(crate) fn write<'w>(&self, worths: impl Iterator<Item = &'w Worth>) -> String {
        let line = |(index, worth)| {
            let [before, after] = self.around_case(index);
            format!("{before}{}{after}\n", self.text(worth))
        };
        worths.enumerate().map(line).collect()
    }

    fn around_case(&self, index: usize) -> [String; 2] {
        self.around.each_ref().map(|text| text.replace("{case}", &(index + 1).to_string()))
    }

    fn text(&self, worth: &Worth) -> String {
        match (&worth.value, &self.unbounded) {
            (Some(value), _) if self.wants_fractions || value.to_i128().is_some() => value.to_string(),
            (Some(value), _) => value.to_f64().to_string(),
            (None, Some(word)) if worth.status == Status::Unbounded => word.clone(),
            (None, _) => self.unwinnable.clone(),
        }
    }

    /// As judges do, it takes any run of white space for any other.
    pub(crate) fn check<'w>(&self, output: &str, worths: impl Iterator<Item = &'w Worth>) -> Result<(), Mistake> {
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (output, mut last) = (spaced(output.trim_start_matches('\u{feff}')), 0);
        let mut rest = output.as_str();
        for (index, worth) in worths.enumerate() {
            let unreadable = |wanted: &str, rest: &str| {
                let found: String = rest.chars().take(30).collect();
                let found = if found.is_empty() { "the output ends".into() } else { format!("it has {found:?}") };
                Mistake::Unreadable(index, format!("where {wanted} should be, {found}"))
            };
            let [before, after] = self.around_case(index).map(|text| spaced(&text));
            rest = rest.strip_prefix(&before).ok_or_else(|| unreadable(&format!("{before:?}"), rest))?.trim_start();
            let word = self.unbounded.iter().chain([&self.unwinnable]).map(|word| spaced(word));
            let word = word.filter(|word| rest.strip_prefix(word).is_some_and(|it| ends_value(it, &after))).max();
            let length = word
                .as_ref()
                .map_or_else(|| rest.find(|it: char| !"0123456789+-./eE".contains(it)), |it| Some(it.len()));
            let length = (0..=length.unwrap_or(rest.len()))
                .rev()
                .find(|&at| rest.get(at..).is_some_and(|it| ends_value(it, &after)));
            let (said, later) = rest.split_at(length.unwrap_or(0));
            if word.is_none() && said.parse::<Number>().is_err() {
                return Err(unreadable(&format!("a number or {:?}", self.unwinnable), rest));
            } else if !self.accepts(said, worth) {
                return Err(Mistake::Wrong(index));
            }
            rest = later
                .trim_start()
                .strip_prefix(&after)
                .ok_or_else(|| unreadable(&format!("{after:?}"), later))?
                .trim_start();
            last = index;
        }
        let extra: String = rest.chars().take(30).collect();
        if rest.is_empty() {
            Ok(())
        } else {
            Err(Mistake::Unreadable(last, format!("{extra:?} follows the last answer")))
        }
    }

    fn accepts(&self, said: &str, worth: &Worth) -> bool {
        let is_rounded = |value: &&Number| !self.wants_fractions && (self.has_chance || value.to_i128().is_none());
        match (worth.value.as_ref().filter(is_rounded), said.parse::<Number>()) {
            (Some(value), Ok(said)) => {
                (said.to_f64() - value.to_f64()).abs() <= TOLERANCE * value.to_f64().abs().max(1.0)
            }
            _ => said.split_whitespace().eq(self.text(worth).split_whitespace()),
        }
    }
}

fn ends_value(rest: &str, after: &str) -> bool {
    rest.is_empty() || rest.starts_with(' ') || !after.is_empty() && rest.starts_with(after)
}
