//! Reads the plan notation, in one pass.
//!
//! ```text
//! line = (NAME "=")? step*
//! step = (NAME ("[" INDEX, ... "]")? | "(" step* ")") ("*" COUNT)?
//! INDEX = a whole number, or a value of an enum
//! ```

mod stream;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use super::{Item, Step};
use crate::base::error::{Error, closest, shortened};
use crate::base::number::Number;
use crate::base::source::characters::{described, is_space, name_length, number_length, plain_form};
use crate::base::source::{DEEPEST_NESTING, FileId, SourceMap, Span};
use stream::Draft;
pub(crate) use stream::read;

/// Reads one piece of a plan's text.
struct Reader<'a, 'b> {
    name: &'a str,
    text: &'a str,
    position: usize,
    draft: &'a mut Draft<'b>,
}

impl<'a> Reader<'a, '_> {
    /// A line that was begun in an earlier piece defines no part.
    fn lines(&mut self, mut is_begun: bool) -> Result<(), Error> {
        while self.position < self.text.len() {
            self.line(std::mem::take(&mut is_begun))?;
        }
        Ok(())
    }

    fn line(&mut self, is_begun: bool) -> Result<(), Error> {
        self.skip_blanks(false);
        let start = self.position;
        let name = self.take(name_length);
        if is_begun || name.is_empty() || !self.eat('=', false) {
            self.position = start;
            while let Some(step) = self.step(0)? {
                self.draft.play(step)?;
            }
        } else if let Some(item) = self.draft.names.get(name) {
            let what = if matches!(item, Item::Action(_)) { "an action" } else { "a part" };
            let message = format!("`{}` is already {what}", shortened(name));
            return Err(self.error(start, start + name.len(), message).with_help("give this part another name"));
        } else {
            let steps = self.steps(0)?;
            self.draft.define(name, steps)?;
        }
        match self.peek() {
            None => {}
            Some('\n' | '\r' | ';') => self.position += 1,
            Some(_) => return Err(self.error(self.position, self.position + 1, "this `)` closes nothing")),
        }
        Ok(())
    }

    /// Reads up to a `)` or the end of the line, which goes on inside brackets.
    fn steps(&mut self, depth: usize) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        while let Some(step) = self.step(depth)? {
            self.draft.keep(1)?;
            steps.push(step);
        }
        steps.shrink_to_fit();
        Ok(steps)
    }

    fn step(&mut self, depth: usize) -> Result<Option<Step>, Error> {
        let is_bracketed = depth > 0;
        loop {
            self.skip_blanks(is_bracketed);
            let item = match self.peek() {
                Some(separator) if separator == ',' || (separator == ';' && is_bracketed) => {
                    self.position += 1;
                    continue;
                }
                None | Some(')' | '\n' | '\r' | ';') => return Ok(None),
                Some('(') => self.group(depth)?,
                Some(_) => self.named()?,
            };
            let count = if self.eat('*', is_bracketed) { self.count(is_bracketed)? } else { 1 };
            return Ok(Some(Step { item, count }));
        }
    }

    fn group(&mut self, depth: usize) -> Result<Item, Error> {
        let start = self.position;
        self.position += 1;
        if depth == DEEPEST_NESTING {
            let error = self.error(start, start + 1, format!("this is nested more than {DEEPEST_NESTING} deep"));
            return Err(error.with_help("name a part on a line of its own, as in `cycle = attack*3 cure`"));
        }
        let steps = self.steps(depth + 1)?;
        if self.eat(')', true) {
            Ok(Item::Group(steps))
        } else {
            Err(self.error(start, start + 1, "this bracket is not closed"))
        }
    }

    fn named(&mut self) -> Result<Item, Error> {
        let start = self.position;
        let name = self.take(name_length);
        if name.is_empty() {
            return Err(self.expected("an action"));
        }
        if !self.eat('[', false) {
            return self.look_up(name, start, start + name.len());
        }
        let mut member = format!("{name}[");
        loop {
            let sign = if self.eat('-', true) { -1 } else { 1 };
            self.skip_blanks(true);
            match if sign > 0 { self.take(name_length) } else { "" } {
                "" => _ = write!(member, "{}", sign * self.whole("an index")?),
                value => member.push_str(value),
            }
            if self.eat(']', true) {
                member.push(']');
                return self.look_up(&member, start, self.position);
            }
            if !self.eat(',', true) {
                return Err(self.expected("`,` or `]`"));
            }
            member.push(',');
        }
    }

    fn look_up(&self, name: &str, start: usize, end: usize) -> Result<Item, Error> {
        self.draft.names.get(name).cloned().ok_or_else(|| {
            let error = self.error(start, end, format!("there is no action `{}`", shortened(name)));
            let family = format!("{}[", name.split('[').next().unwrap_or(name));
            let mut members = self.draft.plan.actions.iter().filter(|action| action.starts_with(&family));
            let parts = self.draft.plan.parts.iter().map(|part| &part.name).take(10_000);
            let known = self.draft.plan.actions.iter().chain(parts).map(String::as_str);
            match (members.next(), members.next_back(), closest(name, known)) {
                _ if self.peek() == Some('=') => error.with_help(PART),
                (Some(first), Some(last), _) => error.with_help(format!("that family runs from `{first}` to `{last}`")),
                _ if name.strip_prefix('x').is_some_and(|count| count.parse::<u64>().is_ok()) => {
                    error.with_help(REPEAT)
                }
                (.., Some((_, nearest))) => error.with_help(format!("the nearest is `{}`", shortened(nearest))),
                (.., None) => error,
            }
        })
    }

    fn count(&mut self, is_bracketed: bool) -> Result<u128, Error> {
        self.skip_blanks(is_bracketed);
        self.whole("a count").map(i128::unsigned_abs)
    }

    fn whole(&mut self, what: &str) -> Result<i128, Error> {
        let start = self.position;
        if !self.peek().is_some_and(|first| first.is_ascii_digit()) {
            return Err(self.expected(what));
        }
        let literal = self.take(number_length);
        literal.parse().ok().or_else(|| Number::from_literal(literal)?.to_i128()).ok_or_else(|| {
            let error = self.error(start, self.position, format!("`{}` cannot be {what}", shortened(literal)));
            error.with_help("write a whole number below 2^127, such as `12`, `1_000` or `1e36`")
        })
    }

    fn peek(&self) -> Option<char> {
        self.text[self.position..].chars().next()
    }

    fn take(&mut self, length: fn(&str) -> usize) -> &'a str {
        let rest = &self.text[self.position..];
        let taken = &rest[..length(rest)];
        self.position += taken.len();
        taken
    }

    fn eat(&mut self, mark: char, crosses_lines: bool) -> bool {
        self.skip_blanks(crosses_lines);
        let is_next = self.peek() == Some(mark);
        self.position += usize::from(is_next);
        is_next
    }

    fn skip_blanks(&mut self, crosses_lines: bool) {
        while let Some(character) = self.peek() {
            match character {
                '\n' | '\r' if !crosses_lines => return,
                '#' => _ = self.take(|rest| rest.find(['\n', '\r']).unwrap_or(rest.len())),
                _ if is_space(character) => self.position += character.len_utf8(),
                _ => return,
            }
        }
    }

    fn expected(&self, what: &str) -> Error {
        let Some(found) = self.peek().filter(|found| !"\n\r".contains(*found)) else {
            return self.error(self.position, self.position, format!("expected {what}, found the end of the line"));
        };
        let message = format!("expected {what}, found {}", described(found));
        let error = self.error(self.position, self.position + found.len_utf8(), message);
        match found {
            _ if plain_form(found) != found => error.with_help(format!("write a plain `{}`", plain_form(found))),
            '0'..='9' | '*' | '^' if what == "an action" => error.with_help(REPEAT),
            '=' => error.with_help(PART),
            '"' | '\'' | '“' | '”' | '‘' | '’' => error.with_help("write the plan without quotes"),
            _ => error,
        }
    }

    fn error(&self, start: usize, end: usize, message: impl Into<String>) -> Error {
        Error::at(
            &SourceMap::new(self.name, self.text),
            Span { file: FileId::MAIN, start: start as u32, end: end as u32 },
            message,
        )
    }
}

const PART: &str = "a part is named at the start of a line, as in `cycle = attack*3 cure`";
const REPEAT: &str = "one count follows an action or a group, as in `attack*3` or `(buff cure)*1e6`";
