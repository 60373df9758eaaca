//! Decides whether an input starts with its count of cases, and gives back the tokens that it read to find out.

use std::collections::VecDeque;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::tokens::{Fault, Token, Tokens};

/// Beyond this, numbers that wait to be counted go to a temporary file.
const SPOOL_BYTES_IN_MEMORY: usize = 1 << 20;
/// After a word the input is refused anyway; counting goes on a little only to name the word's field.
const TOKENS_AFTER_A_WORD: u64 = 100_000;

/// The tokens of an input, with those that were read ahead put back in front.
pub(super) struct Stream {
    ahead: VecDeque<Token>,
    spool: Option<Spool>,
    rest: Tokens,
}

struct Spool {
    records: BufReader<SpooledTempFile>,
    left: u64,
    /// The first token that is no number. It comes after the records.
    word: Option<Token>,
}

/// What a look at the input found.
pub(super) struct Layout {
    pub(super) has_count: bool,
    /// The input is certain to be refused, so `has_count` is a guess, fit only for wording the error.
    pub(super) malformed: bool,
}

impl Stream {
    pub(super) fn new(rest: Tokens) -> Stream {
        Stream { ahead: VecDeque::new(), spool: None, rest }
    }

    pub(super) fn would_wait(&self) -> bool {
        self.ahead.is_empty() && self.spool.is_none() && self.rest.would_wait()
    }

    pub(super) fn next_token(&mut self) -> Result<Option<Token>, Fault> {
        match (self.ahead.pop_front(), &mut self.spool) {
            (Some(token), _) => Ok(Some(token)),
            (None, Some(spool)) => spool.next_token().map_err(Fault::Spool),
            (None, None) => self.rest.next_token(),
        }
    }

    /// Looks for a count before cases of `width` numbers. Call it before any token is taken.
    ///
    /// Clear lines overrule the total: a counted file that lost one number has the total of an uncounted one.
    pub(super) fn find_layout(&mut self, width: usize) -> Result<Layout, Fault> {
        let mut first_line_width = None;
        while self.ahead.len() < width {
            let Some(token) = self.rest.next_token()? else { break };
            let (ends_line, seen) = (token.ends_line, self.ahead.len() + 1);
            self.ahead.push_back(token);
            if ends_line {
                first_line_width.get_or_insert(seen);
            }
            let lone_number_then_row = first_line_width == Some(1) && seen == 2 && !ends_line;
            if lone_number_then_row || first_line_width == Some(width) {
                return Ok(Layout { has_count: lone_number_then_row, malformed: false });
            }
        }
        self.count_everything(width as u64)
    }

    fn count_everything(&mut self, width: u64) -> Result<Layout, Fault> {
        let mut records = BufWriter::new(SpooledTempFile::new(SPOOL_BYTES_IN_MEMORY));
        let (mut total, mut spooled, mut word, mut first_line_width) = (0, 0, None, None);
        while total - spooled < TOKENS_AFTER_A_WORD {
            let Some(token) = self.next_token()? else { break };
            total += 1;
            if token.ends_line {
                first_line_width.get_or_insert(total);
            }
            match (&token.number, &word) {
                (&Ok(number), None) => {
                    let place = token.line << 1 | u64::from(token.ends_line);
                    let record = u128::from(place) << 64 | u128::from(number);
                    records.write_all(&record.to_le_bytes()).map_err(Fault::Spool)?;
                    spooled += 1;
                }
                (Err(_), None) => word = Some(token),
                (_, Some(_)) => {}
            }
        }
        let mut records = records.into_inner().map_err(|error| Fault::Spool(error.into_error()))?;
        records.rewind().map_err(Fault::Spool)?;
        let total_tells = total % width <= 1 && total - spooled < TOKENS_AFTER_A_WORD;
        let telling_count = if total_tells { total } else { first_line_width.unwrap_or(0) };
        let layout = Layout { has_count: telling_count % width == 1, malformed: !total_tells || word.is_some() };
        self.spool = Some(Spool { records: BufReader::new(records), left: spooled, word });
        Ok(layout)
    }
}

impl Spool {
    fn next_token(&mut self) -> io::Result<Option<Token>> {
        if self.left == 0 {
            return Ok(self.word.take());
        }
        self.left -= 1;
        let mut bytes = [0; 16];
        self.records.read_exact(&mut bytes)?;
        let record = u128::from_le_bytes(bytes);
        let (place, number) = ((record >> 64) as u64, record as u64);
        Ok(Some(Token { number: Ok(number), line: place >> 1, ends_line: place & 1 == 1 }))
    }
}
