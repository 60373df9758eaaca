//! The nodes of the table, each packed into a few bytes and found again by them.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::engines::chance::turn::Word;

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
    packed: Vec<u8>,
    ends: Vec<u32>,
    index: HashTable<u32>,
}

impl Nodes {
    pub(crate) fn len(&self) -> u32 {
        self.ends.len() as u32
    }

    /// With the room that the index takes while it doubles.
    pub(super) fn bytes(&self) -> usize {
        self.packed.capacity() + self.ends.capacity() * 4 + self.index.allocation_size() * 3
    }

    /// Whether positions are near the end of 32 bits.
    pub(super) fn is_full(&self) -> bool {
        self.packed.len() > 1 << 31
    }

    #[inline]
    pub(super) fn find_or_add(&mut self, kind: Kind, words: impl Iterator<Item = Word>) -> u32 {
        let start = self.packed.len();
        pack(kind, words, &mut self.packed);
        let (packed, ends, node) = (&self.packed, &self.ends, self.len());
        let hash = FxBuildHasher.hash_one(&packed[start..]);
        if let Some(&known) = self.index.find(hash, |&node| *key(packed, ends, node) == packed[start..]) {
            self.packed.truncate(start);
            return known;
        }
        self.index.insert_unique(hash, node, |&node| FxBuildHasher.hash_one(key(packed, ends, node)));
        self.ends.push(packed.len() as u32);
        node
    }

    pub(super) fn find(&self, kind: Kind, words: impl Iterator<Item = Word>) -> Option<u32> {
        let mut wanted = Vec::new();
        pack(kind, words, &mut wanted);
        let is_wanted = |&node: &u32| key(&self.packed, &self.ends, node) == wanted;
        self.index.find(FxBuildHasher.hash_one(&wanted[..]), is_wanted).copied()
    }

    pub(super) fn kind(&self, node: u32) -> Kind {
        KINDS[usize::from(key(&self.packed, &self.ends, node)[0])]
    }

    pub(super) fn words(&self, node: u32) -> impl Iterator<Item = Word> {
        key(&self.packed, &self.ends, node)[1..].split_inclusive(|&byte| byte < 0x80).map(|bytes| {
            let folded = bytes.iter().rfold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f));
            (folded >> 1) as Word ^ -((folded & 1) as Word)
        })
    }
}

#[inline]
fn key<'p>(packed: &'p [u8], ends: &[u32], node: u32) -> &'p [u8] {
    &packed[node.checked_sub(1).map_or(0, |before| ends[before as usize]) as usize..ends[node as usize] as usize]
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
