//! Bytes in UTF-8 or UTF-16 to whitespace-separated tokens that know their line.

use std::io::{self, Read};

const BUFFER_BYTES: usize = 64 * 1024;
/// A token is cut here, so an endless one is refused at once. No valid number needs more than 20 characters.
const LONGEST_TOKEN: usize = 64;

/// Why the input cannot be used.
#[derive(Debug)]
pub(super) enum Fault {
    Unreadable(io::Error),
    Spool(io::Error),
    At { line: u64, message: String },
}

#[derive(Debug)]
pub(super) struct Token {
    /// The number, or the text of something that is no `u64`.
    pub(super) number: Result<u64, Box<str>>,
    pub(super) line: u64,
    pub(super) ends_line: bool,
}

pub(super) struct Tokens {
    /// Always valid UTF-8, though a read may end inside a character.
    decoded: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The unread part of `buffer` is `start..end`.
    start: usize,
    end: usize,
    finished: bool,
    line: u64,
    after_carriage_return: bool,
}

impl Tokens {
    pub(super) fn new(input: Box<dyn Read>) -> Result<Tokens, Fault> {
        let decoded = duelist_text::stream(input, BUFFER_BYTES).map_err(Fault::Unreadable)?;
        Ok(Tokens {
            decoded: Box::new(decoded),
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            finished: false,
            line: 1,
            after_carriage_return: false,
        })
    }

    /// Whether the next token needs a read, which may block.
    pub(super) fn would_wait(&self) -> bool {
        !self.finished && self.buffer[self.start..self.end].iter().all(u8::is_ascii_whitespace)
    }

    pub(super) fn next_token(&mut self) -> Result<Option<Token>, Fault> {
        loop {
            match self.peek()? {
                None => return Ok(None),
                Some(next) if is_space(next) => {
                    let completes_crlf = next == '\n' && self.after_carriage_return;
                    self.line += u64::from(is_line_break(next) && !completes_crlf);
                    self.after_carriage_return = next == '\r';
                    self.start += next.len_utf8();
                }
                Some(_) => break,
            }
        }
        self.after_carriage_return = false;
        let number = match self.plain_number() {
            Some(number) => Ok(number),
            None => self.any_token()?,
        };
        let ends_line = loop {
            match self.peek()? {
                Some(next) if is_space(next) && !is_line_break(next) => self.start += next.len_utf8(),
                next => break next.is_none_or(is_line_break),
            }
        };
        Ok(Some(Token { number, line: self.line, ends_line }))
    }

    /// The common case of `any_token`: up to 19 digits, which cannot overflow, and a space, all in the buffer.
    fn plain_number(&mut self) -> Option<u64> {
        let mut number = 0;
        for (length, &byte) in self.buffer[self.start..self.end].iter().take(20).enumerate() {
            if byte.is_ascii_digit() && length < 19 {
                number = number * 10 + u64::from(byte - b'0');
            } else if byte.is_ascii_whitespace() {
                self.start += length;
                return Some(number);
            } else {
                break;
            }
        }
        None
    }

    #[cold]
    fn any_token(&mut self) -> Result<Result<u64, Box<str>>, Fault> {
        let mut text = String::new();
        while let Some(next) = self.peek()?.filter(|&next| !is_space(next)) {
            if text.len() >= LONGEST_TOKEN {
                text.push_str("...");
                break;
            }
            text.push(next);
            self.start += next.len_utf8();
        }
        Ok(text.parse().map_err(|_| text.into()))
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<char>, Fault> {
        match self.buffer[self.start..self.end].first() {
            Some(&byte) if byte.is_ascii() => Ok(Some(byte.into())),
            _ => self.peek_wide_or_refill().map_err(Fault::Unreadable),
        }
    }

    #[cold]
    fn peek_wide_or_refill(&mut self) -> io::Result<Option<char>> {
        loop {
            let head = &self.buffer[self.start..self.end.min(self.start + 4)];
            let next = head.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            if next.is_some() || self.finished {
                return Ok(next);
            }
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            match self.decoded.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.finished = true,
                Ok(length) => self.end += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

/// Unicode's spaces, and the byte-order marks that joining files leaves behind.
fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}
