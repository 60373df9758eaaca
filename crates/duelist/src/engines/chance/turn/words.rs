//! Every value as one machine word, so that memories are cheap to copy, hash and compare.

use rustc_hash::FxHashMap;

use crate::base::integer::Int;
use crate::model::code::{Mistake, Operator};
use crate::model::quantity::{Quantity, Side};

/// A number itself, or below [`LEAST`] the index of a quantity that is kept aside. Equal values are equal words.
pub(crate) type Word = i64;

const LEAST: Word = Word::MIN + (1 << 40);

/// The quantities that do not fit a word.
#[derive(Default)]
pub(crate) struct Words {
    large: Vec<Quantity>,
    word_of: FxHashMap<Quantity, Word>,
    bytes: usize,
}

impl Words {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// `None` if it is large, and has never been met.
    pub(crate) fn find(&self, quantity: &Quantity) -> Option<Word> {
        let small = quantity.exact().ok().and_then(Int::to_i64).filter(|&value| value >= LEAST);
        small.or_else(|| self.word_of.get(quantity).copied())
    }

    pub(crate) fn quantity(&self, word: Word) -> Quantity {
        match word {
            LEAST.. => Quantity::exactly(Int::Small(word)),
            _ => self.large[(word - Word::MIN) as usize].clone(),
        }
    }

    #[cold]
    fn keep(&mut self, quantity: Quantity) -> Word {
        self.find(&quantity).unwrap_or_else(|| {
            let word = Word::MIN + self.large.len() as Word;
            self.bytes += 320 + quantity.value.bits() / 4;
            self.large.push(quantity.clone());
            self.word_of.insert(quantity, word);
            word
        })
    }

    #[inline]
    pub(super) fn of(&mut self, value: &Int) -> Word {
        match value {
            Int::Small(small @ LEAST..) => *small,
            _ => self.keep(Quantity::exactly(value.clone())),
        }
    }

    pub(super) fn at_least(&mut self, value: &Int) -> Word {
        self.keep(Quantity { side: Side::AtLeast, value: value.clone() })
    }

    #[inline]
    pub(super) fn exact(&self, word: Word) -> Result<Int, Mistake> {
        if word >= LEAST { Ok(Int::Small(word)) } else { self.quantity(word).exact().cloned() }
    }

    /// What a variable keeps of it.
    #[inline]
    pub(super) fn stored(&mut self, word: Word) -> Result<Word, Mistake> {
        if word >= LEAST { Ok(word) } else { Ok(self.keep(self.quantity(word).stored()?)) }
    }

    #[inline]
    pub(super) fn apply(&mut self, operator: Operator, a: Word, b: Word) -> Result<Word, Mistake> {
        let quick = match operator {
            _ if a < LEAST || b < LEAST => None,
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => (b > 0).then(|| a.div_euclid(b)),
            Operator::Remainder => (b > 0).then(|| a.rem_euclid(b)),
            Operator::Min => Some(a.min(b)),
            Operator::Max => Some(a.max(b)),
            Operator::Less => Some((a < b).into()),
            Operator::LessOrEqual => Some((a <= b).into()),
            Operator::Equal => Some((a == b).into()),
        };
        match quick {
            Some(word @ LEAST..) => Ok(word),
            _ => Ok(self.keep(Quantity::apply(operator, &self.quantity(a), &self.quantity(b))?)),
        }
    }
}
