//! Reads fights, plans and lists, up to their limits.

mod decode;
mod list;

use std::io::{self, Cursor, Read};

use crate::base::error::Error;
pub(crate) use decode::decode;
pub use list::read_list;

const MIB: usize = 1 << 20;

/// A kind of text, and its limit.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    noun: &'static str,
    most_bytes: usize,
}

pub(crate) const FIGHT: Kind = Kind { noun: "fight", most_bytes: MIB };
pub(crate) const PLAN: Kind = Kind { noun: "plan", most_bytes: 64 * MIB };

impl Kind {
    /// Reads no further than the limit, so an endless input is refused too.
    pub(crate) fn read(self, name: &str, reader: impl Read) -> Result<String, Error> {
        let mut bytes = Vec::new();
        let read = reader.take(self.most_bytes as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(name, &error))?;
        self.expect_small(name, bytes.len())?;
        decode(&bytes).map_err(|error| error.with_help(format!("the file is {name}")))
    }

    /// For a text that may be too long to hold. One that is no longer than a piece is read as by [`read`](Self::read).
    pub(crate) fn pieces<'a>(
        self,
        name: &'a str,
        mut reader: impl Read + 'a,
        size: usize,
    ) -> Result<Pieces<'a>, Error> {
        let mut head = Vec::new();
        reader.by_ref().take(size as u64 + 1).read_to_end(&mut head).map_err(|error| unreadable(name, &error))?;
        let text: Box<dyn Read> = match head.len() <= size {
            true => Box::new(Cursor::new(self.read(name, &head[..])?)),
            false => {
                let text = duelist_text::stream(Cursor::new(head).chain(reader), 1 << 16);
                Box::new(text.map_err(|error| unreadable(name, &error))?)
            }
        };
        Ok(Pieces { kind: self, name, text, size, taken: 0, rest: Vec::new() })
    }

    fn expect_small(self, name: &str, bytes: usize) -> Result<(), Error> {
        if bytes <= self.most_bytes {
            return Ok(());
        }
        Err(Error::new(format!("{name} is too large: a {} has at most {} MiB", self.noun, self.most_bytes / MIB)))
    }
}

/// A text, as it arrives.
pub(crate) struct Pieces<'a> {
    kind: Kind,
    name: &'a str,
    /// Valid UTF-8.
    text: Box<dyn Read + 'a>,
    size: usize,
    taken: usize,
    /// The first bytes of a character that a piece has cut.
    rest: Vec<u8>,
}

impl Pieces<'_> {
    /// Says whether more may follow. A piece is at least as long as the text so far, so that going over all of that
    /// after each piece takes linear time.
    pub(crate) fn append_to(&mut self, text: &mut String) -> Result<bool, Error> {
        let wanted = self.size.max(text.len()) + 1;
        let read = self.text.by_ref().take(wanted as u64).read_to_end(&mut self.rest);
        let read = read.map_err(|error| unreadable(self.name, &error))?;
        self.taken += read;
        self.kind.expect_small(self.name, self.taken)?;
        let whole = self.rest.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        text.reserve_exact(whole.len());
        text.push_str(whole);
        let length = whole.len();
        self.rest.drain(..length);
        Ok(read == wanted)
    }
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::new(format!("cannot read {name}: {error}"))
}
