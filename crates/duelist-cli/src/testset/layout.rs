//! How the numbers of a case stand in a program's input.

use duelist::classic::Classic;
use duelist::{Fight, Parameter, Setup, Value};

use super::field::{Case, Field, Length};
use crate::exit::Failure;
use crate::flags;

pub(crate) struct Layout {
    pub(crate) fields: Vec<Field>,
    /// Whether the input begins with the number of cases.
    pub(crate) has_count: bool,
    lines: Vec<Line>,
}

/// The fields that stand on one line, or on a line for each entry of their lists.
struct Line {
    fields: Vec<usize>,
    is_table: bool,
}

/// A name in the layout, and what stands in the brackets after it.
struct Word<'t> {
    name: &'t str,
    length: Option<&'t str>,
}

struct Reader<'a> {
    parameters: &'a [Parameter],
    given: &'a [(String, String)],
    classic: Option<Classic>,
    fields: Vec<Field>,
}

fn refuse<T>(reason: String) -> Result<T, Failure> {
    Err(Failure::bad_input(format!("in the layout of --input: {reason}")))
}

impl Layout {
    /// With no text, every parameter that has no single value stands on one line. The setup gets the values of those
    /// that are not in the input.
    pub(super) fn new(
        fight: &Fight,
        classic: Option<Classic>,
        text: Option<&str>,
        given: &[(String, String)],
        setup: &mut Setup,
    ) -> Result<Layout, Failure> {
        let parameters = fight.parameters(&Setup::default())?;
        let all = || parameters.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(" ");
        let text = text.map_or_else(all, |text| text.replace("\\n", "\n"));
        let mut lines = text.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()).peekable();
        let has_count = lines.next_if(|&line| line == "#" || line == "T" && parameters.iter().all(|it| it.name != "T"));
        let lines: Vec<_> = lines.map(words).collect::<Result<_, _>>()?;
        let mut reader = Reader { parameters: &parameters, given, classic, fields: Vec::new() };
        let all_words = || lines.iter().flat_map(|(words, _)| words);
        for word in all_words() {
            reader.declare(word.name, all_words().find(|list| list.length == Some(word.name)))?;
        }
        all_words().try_for_each(|word| reader.measure(word))?;
        if reader.fields.is_empty() {
            return refuse("it names no parameter, so every case would be the same; declare some with `param`".into());
        }
        let others: Vec<_> = given.iter().filter(|(name, _)| reader.position(name).is_none()).cloned().collect();
        if let Some((name, _)) = flags::ranges(&others, setup)?.first() {
            fight.parameters(&Setup::default().parameter(name, 1))?;
            return refuse(format!("`{name}` has a range, but the program is not told its value"));
        }
        let line = |(words, is_table): &(Vec<Word>, bool)| Line {
            fields: words.iter().filter_map(|word| reader.position(word.name)).collect(),
            is_table: *is_table,
        };
        let lines = lines.iter().map(line).collect();
        Ok(Layout { fields: reader.fields, has_count: has_count.is_some(), lines })
    }

    /// The whole input of one run.
    pub(crate) fn write<'c>(&self, cases: impl ExactSizeIterator<Item = &'c Case>) -> String {
        let mut text = if self.has_count { format!("{}\n", cases.len()) } else { String::new() };
        for case in cases {
            for Line { fields, is_table } in &self.lines {
                for row in 0..if *is_table { case[fields[0]].len() } else { 1 } {
                    let numbers = |&field: &usize| {
                        let numbers = if *is_table { &case[field][row..=row] } else { &case[field][..] };
                        numbers.iter().map(move |&number| self.fields[field].text(number))
                    };
                    text += &(fields.iter().flat_map(numbers).collect::<Vec<_>>().join(" ") + "\n");
                }
            }
        }
        text
    }

    /// The fight's parameters in this case.
    pub(crate) fn settings(&self, case: &Case) -> Vec<(String, String)> {
        let parameters = self.fields.iter().zip(case).filter(|(field, _)| field.is_parameter);
        parameters.map(|(field, numbers)| (field.name.clone(), field.value(numbers))).collect()
    }

    /// Gives each list the length that the case says, with new entries from `fill`.
    pub(crate) fn fit(&self, case: &mut Case, mut fill: impl FnMut(&Field) -> i128) {
        case.resize(self.fields.len(), Vec::new());
        for lists in [false, true] {
            for (at, field) in self.fields.iter().enumerate().filter(|it| (it.1.length != Length::Single) == lists) {
                let length = field.length.in_case(case);
                case[at].resize_with(length, || fill(field));
            }
        }
    }
}

/// The words of a line, and whether it has the form `(a b)[n]`.
fn words(line: &str) -> Result<(Vec<Word<'_>>, bool), Failure> {
    let table = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(']')?.split_once(")["));
    let word = |text| {
        let bracketed = str::strip_suffix(text, ']').and_then(|rest| rest.split_once('['));
        let (name, length) =
            bracketed.map_or((text, table.map(|it| it.1.trim())), |(name, length)| (name, Some(length)));
        if name.is_empty() || name.contains(['(', ')', '[', ']']) || bracketed.is_some() && table.is_some() {
            return refuse(format!(
                "cannot read `{line}`; write names, lists as cost[n], or a whole line as (hp gold)[n]"
            ));
        }
        Ok(Word { name, length })
    };
    let names = table.map_or(line, |it| it.0).split([' ', '\t', ',']).filter(|name| !name.is_empty());
    let words: Vec<_> = names.map(word).collect::<Result<_, _>>()?;
    if words.is_empty() { refuse(format!("`{line}` names nothing")) } else { Ok((words, table.is_some())) }
}

impl Reader<'_> {
    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    fn default(&self, name: &str) -> Option<&Value> {
        self.parameters.iter().find(|parameter| parameter.name == name).map(|parameter| &parameter.value)
    }

    /// `measured` is a list whose length the name gives.
    fn declare(&mut self, name: &str, measured: Option<&Word>) -> Result<(), Failure> {
        let mut ranges = self.given.iter().filter(|(given, _)| given == name);
        let (range, default) = (ranges.next(), self.default(name));
        if self.position(name).is_some() || ranges.next().is_some() {
            return refuse(format!("`{name}` is given twice"));
        }
        let limits =
            self.classic.and_then(|classic| Some((classic, classic.fields().iter().find(|it| it.name == name)?)));
        let mut field = match (range, default, measured.map(|list| self.default(list.name))) {
            (_, None, None) => {
                let names: Vec<_> = self.parameters.iter().map(|it| it.name.as_str()).collect();
                return refuse(format!(
                    "`{name}` is neither a parameter nor a length; the parameters are {}",
                    names.join(", ")
                ));
            }
            (Some((_, text)), ..) => {
                let is_truth = default.is_some_and(|it| Field::around(name, it).is_ok_and(|field| field.is_truth));
                Field::within(name, flags::range(name, text)?, is_truth)?
            }
            (None, Some(default), _) => match limits {
                Some((classic, it)) => Field::new(name, (it.least.into(), super::original_limit(classic, name).into())),
                None => Field::around(name, default)?,
            },
            (None, None, Some(Some(Value::List(entries)))) => Field::new(name, (1, entries.len().max(3) as i128)),
            (None, None, Some(_)) => Field::new(name, (1, 3)),
        };
        field.is_parameter = default.is_some();
        if let Some((_, limits)) = limits {
            let is_allowed =
                |end| field.text(end).parse().is_ok_and(|it: u64| (limits.least..=limits.greatest).contains(&it));
            if !is_allowed(field.low) || !is_allowed(field.high) {
                return Err(Failure::bad_input(format!("{} is out of range for {limits}", field.describe())));
            }
        }
        self.fields.push(field);
        Ok(())
    }

    fn measure(&mut self, word: &Word) -> Result<(), Failure> {
        let length = match (self.default(word.name), word.length) {
            (Some(Value::List(entries)), None) => Length::Fixed(entries.len()),
            (Some(Value::List(_)), Some(length)) => match (length.parse(), self.position(length)) {
                (Ok(fixed @ 0..=100_000), _) => Length::Fixed(fixed),
                (_, Some(field)) if !matches!(self.default(length), Some(Value::List(_))) => {
                    self.fields[field].check_as_length().map(|()| Length::Field(field))?
                }
                _ => return refuse(format!("the length `{length}` must be a count, or a single number in the input")),
            },
            (_, Some(_)) => return refuse(format!("`{}` is not a list", word.name)),
            (_, None) => Length::Single,
        };
        self.fields.iter_mut().filter(|field| field.name == word.name).for_each(|field| field.length = length);
        Ok(())
    }
}
