//! Tokens to checked cases, and the messages for input that has none.
//!
//! A line may hold whole cases, or a part of one case. One that holds the end of a case and the start of the next
//! is refused: that is how a missing or an extra number shows, and it would shift every later case.

use std::io::Read;

use duelist::classic::{Classic, Field};

use super::count::Stream;
use super::tokens::{Fault, Token, Tokens};

/// A case's numbers in the judge's order, with zeros after the last.
pub(super) type Numbers = [u64; 6];

const COUNT_FIELD: &str = "T (the number of cases), a whole number from 0 to 10^18";
const GREATEST_COUNT: u64 = 10u64.pow(18);

#[derive(Clone, Copy)]
struct Count {
    cases: u64,
    line: u64,
    /// It shares its line, so it may really be a case's number on a line with one too many.
    doubtful: bool,
}

pub(super) struct Cases {
    stream: Stream,
    fields: &'static [Field],
    count: Option<Count>,
    cases_read: u64,
    /// The line of the last token taken.
    line: u64,
    /// Whether the last case ended before its line did.
    line_goes_on: bool,
}

impl Cases {
    pub(super) fn open(fight: Classic, input: Box<dyn Read>) -> Result<Cases, Fault> {
        let stream = Stream::new(Tokens::new(input)?);
        let mut cases =
            Cases { stream, fields: fight.fields(), count: None, cases_read: 0, line: 1, line_goes_on: false };
        if fight == Classic::Dragon {
            cases.read_count(false)?;
            return Ok(cases);
        }
        let layout = cases.stream.find_layout(cases.fields.len())?;
        if layout.has_count {
            cases.read_count(true)?;
        }
        // Reach the error now, so that nothing is answered on a guess.
        while layout.malformed && cases.next_case()?.is_some() {}
        Ok(cases)
    }

    /// Whether the next case needs a read, which may block.
    pub(super) fn would_wait(&self) -> bool {
        self.stream.would_wait()
    }

    /// Whether the last case was the last thing on its line.
    pub(super) fn at_line_end(&self) -> bool {
        !self.line_goes_on
    }

    pub(super) fn next_case(&mut self) -> Result<Option<Numbers>, Fault> {
        let Some(mut token) = self.stream.next_token()? else { return self.check_end().map(|()| None) };
        if let Some(count) = self.count.filter(|count| count.cases == self.cases_read) {
            let extra = format!("extra {} after the last case: {}", quote(&token), self.describe(count));
            return Err(Fault::At { line: token.line, message: extra });
        }
        let mut numbers = Numbers::default();
        // The case's last line break: the line before it, and the field after it.
        let mut last_break = None;
        for (position, field) in self.fields.iter().enumerate() {
            let is_last = position + 1 == self.fields.len();
            self.line = token.line;
            if self.line_goes_on && token.ends_line && !is_last {
                return Err(self.extra(&token));
            }
            numbers[position] = match token.number {
                Ok(number) if (field.least..=field.greatest).contains(&number) => number,
                _ => return Err(self.misfit(&token, field, last_break)),
            };
            if !is_last {
                if token.ends_line {
                    last_break = Some((token.line, position + 1));
                }
                token = self.stream.next_token()?.ok_or_else(|| self.missing((self.line, position + 1)))?;
            }
        }
        if let Some(place) = last_break.filter(|_| !token.ends_line) {
            return Err(self.missing(place));
        }
        self.line_goes_on = !token.ends_line;
        self.cases_read += 1;
        Ok(Some(numbers))
    }

    fn read_count(&mut self, optional: bool) -> Result<(), Fault> {
        let Some(token) = self.stream.next_token()? else {
            return Err(Fault::At { line: 1, message: format!("the input is empty; expected {COUNT_FIELD}") });
        };
        let Token { line, ends_line, .. } = token;
        let Ok(cases @ ..=GREATEST_COUNT) = token.number else {
            return Err(Fault::At { line, message: format!("{} {COUNT_FIELD}", complaint(&token)) });
        };
        self.count = Some(Count { cases, line, doubtful: optional && !ends_line });
        self.line = line;
        Ok(())
    }

    fn check_end(&self) -> Result<(), Fault> {
        let message = match self.count {
            Some(count) if count.cases != self.cases_read => {
                let (case, first) = (self.cases_read + 1, &self.fields[0]);
                format!("the input ends before case {case}: {}; expected {first}", self.describe(count))
            }
            None if self.cases_read == 0 => format!("the input is empty; expected {}", self.fields[0]),
            _ => return Ok(()),
        };
        Err(Fault::At { line: self.line, message })
    }

    fn describe(&self, count: Count) -> String {
        let Count { cases, line, doubtful } = count;
        let doubt = format!(" (if that is no count, the input has an extra number: a case is `{}`)", self.shape());
        format!("the count T on line {line} is {cases}{}", if doubtful { &doubt } else { "" })
    }

    fn shape(&self) -> String {
        self.fields.iter().map(|field| field.name).collect::<Vec<_>>().join(" ")
    }

    fn missing(&self, (line, position): (u64, usize)) -> Fault {
        let (case, field, shape) = (self.cases_read + 1, &self.fields[position], self.shape());
        let message = format!("case {case} is missing {field}; a case is `{shape}`{}", self.missing_count_hint());
        Fault::At { line, message }
    }

    fn extra(&self, token: &Token) -> Fault {
        let (case, last, shape) = (self.cases_read, &self.fields[self.fields.len() - 1], self.shape());
        let message = format!("extra {}: case {case} ends with {last}; a case is `{shape}`", quote(token));
        Fault::At { line: token.line, message }
    }

    /// A token that does not fit its field, unless the real fault is a short line before it.
    fn misfit(&self, token: &Token, field: &Field, last_break: Option<(u64, usize)>) -> Fault {
        let mut message = format!("case {}: {} {field}", self.cases_read + 1, complaint(token));
        if let Some((line, position)) = last_break.filter(|_| !token.ends_line) {
            message += &format!(" (or line {line} is missing {})", self.fields[position].name);
        }
        Fault::At { line: token.line, message: message + &self.missing_count_hint() }
    }

    fn missing_count_hint(&self) -> String {
        match self.count {
            Some(Count { cases, line, .. }) if self.cases_read == 0 => {
                format!("; the {cases} on line {line} was read as the count T")
            }
            _ => String::new(),
        }
    }
}

/// The start of a sentence that ends with the field which `token` does not fit.
fn complaint(token: &Token) -> String {
    let is_integer = |text: &str| {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text).trim_end_matches("...");
        digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.bytes().any(|byte| byte != b'0')
    };
    match &token.number {
        Err(text) if !is_integer(text) => format!("found {}, but expected plain digits for", quote(token)),
        _ => format!("{} is out of range for", quote(token)),
    }
}

fn quote(token: &Token) -> String {
    match &token.number {
        Ok(number) => format!("`{number}`"),
        Err(text) => format!("`{}`", text.escape_debug()),
    }
}
