//! Reads fights and plans, up to their limits.

mod decode;

use std::io::Read;

use crate::base::error::Error;
pub(crate) use decode::decode;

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
        read.map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
        if bytes.len() > self.most_bytes {
            let limit = self.most_bytes / MIB;
            return Err(Error::new(format!("{name} is too large: a {} has at most {limit} MiB", self.noun)));
        }
        decode(&bytes).map_err(|error| error.with_help(format!("the file is {name}")))
    }
}
