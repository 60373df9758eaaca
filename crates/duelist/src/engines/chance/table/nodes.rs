//! The nodes of the table, each packed into a few bytes and found again by them.

use crate::engines::chance::turn::Word;
use crate::states::interner::{AnyLength, Interner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Start,
    /// The player chooses.
    Choice,
    /// An action has ended the turn, and `after` comes next.
    Close,
    /// The fight has ended just after a new turn began. Its one word says whether that qualifies.
    LateEnd,
    /// A reward that only some outcomes of a choice pay. Its words are the reward and the node that follows.
    Toll,
}

const KINDS: [Kind; 5] = [Kind::Start, Kind::Choice, Kind::Close, Kind::LateEnd, Kind::Toll];

/// They are numbered as they are met.
#[derive(Default)]
pub(crate) struct Nodes {
    /// For each node its kind, and then its words at seven bits to a byte.
    packed: Interner<u8, AnyLength>,
}

impl Nodes {
    pub(crate) fn len(&self) -> u32 {
        self.packed.len() as u32
    }

    pub(super) fn bytes(&self) -> usize {
        self.packed.bytes()
    }

    /// Whether positions are near the end of 32 bits.
    pub(super) fn is_full(&self) -> bool {
        self.packed.units() > 1 << 31
    }

    #[inline]
    pub(super) fn find_or_add(&mut self, kind: Kind, words: impl Iterator<Item = Word>) -> u32 {
        self.packed.intern_with(|bytes| pack(kind, words, bytes)).0
    }

    pub(super) fn find(&self, kind: Kind, words: impl Iterator<Item = Word>) -> Option<u32> {
        let mut wanted = Vec::new();
        pack(kind, words, &mut wanted);
        self.packed.find(&wanted)
    }

    pub(super) fn kind(&self, node: u32) -> Kind {
        KINDS[usize::from(self.packed.get(node)[0])]
    }

    pub(super) fn words(&self, node: u32) -> impl Iterator<Item = Word> {
        self.packed.get(node)[1..].split_inclusive(|&byte| byte < 0x80).map(|bytes| {
            let folded = bytes.iter().rfold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f));
            (folded >> 1) as Word ^ -((folded & 1) as Word)
        })
    }
}

#[inline]
fn pack(kind: Kind, words: impl Iterator<Item = Word>, bytes: &mut Vec<u8>) {
    bytes.push(kind as u8);
    for word in words {
        // The sign goes into the lowest bit, so that small negative numbers are short too.
        let mut folded = (word << 1 ^ word >> 63) as u64;
        while folded >= 0x80 {
            bytes.push(folded as u8 | 0x80);
            folded >>= 7;
        }
        bytes.push(folded as u8);
    }
}
