//! Plays the rules while some variables are known only as intervals, and tells which one a step cannot do without.

use std::ops::Range;

use crate::analysis::effects::combine;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::base::source::Span;
use crate::model::code::{Mistake, Operator, Slot};
use crate::model::game::Arithmetic;

/// In bits.
const WIDEST: usize = 256;

/// Why a value is not known. The least is the one to ask about first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    /// It depends on this target, which is not yet revealed.
    Hidden(usize),
    /// It depends on a variable whose value was forgotten.
    Forgotten,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Vague {
    pub(super) range: Interval,
    pub(super) doubt: Option<Doubt>,
}

#[derive(Default)]
pub(super) struct Doubter {
    /// What the last failure was for. `None` is a mistake in the rules.
    pub(super) blamed: Option<Doubt>,
    /// The memory at each place where the endings are due.
    pub(super) checkpoints: Vec<Vec<Vague>>,
}

impl Doubter {
    fn blame(&mut self, value: &Vague) -> Mistake {
        self.blamed = value.doubt;
        Mistake::TooLarge
    }
}

impl Arithmetic for Doubter {
    type Value = Vague;

    fn constant(&mut self, value: &Int) -> Vague {
        Vague { range: Interval::point(value.clone()), doubt: None }
    }

    fn apply(&mut self, operator: Operator, a: &Vague, b: &Vague) -> Result<Vague, Mistake> {
        let range = combine(operator, &a.range, &b.range);
        let doubt = a.doubt.into_iter().chain(b.doubt).min().filter(|_| range.as_point().is_none());
        let value = Vague { range, doubt };
        let fits = |end: &Option<Int>| end.as_ref().is_some_and(|end| end.bits() <= WIDEST);
        if fits(&value.range.low) && fits(&value.range.high) { Ok(value) } else { Err(self.blame(&value)) }
    }

    fn decide(&mut self, value: &Vague) -> Result<Int, Mistake> {
        value.range.as_point().cloned().ok_or_else(|| self.blame(value))
    }

    /// What is stored is exact, so a variable that has been written has no doubt.
    fn store(&mut self, value: Vague) -> Result<Vague, Mistake> {
        match value.range.as_point() {
            Some(exact) if exact.bits() < 62 => Ok(Vague { doubt: None, ..value }),
            _ => Err(self.blame(&value)),
        }
    }

    fn assigned(&mut self, _: &Range<Slot>, memory: &[Vague], _: Span) {
        self.checkpoints.push(memory.to_vec());
    }
}
