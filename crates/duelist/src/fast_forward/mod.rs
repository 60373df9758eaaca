//! Fast-forward: what a stretch of play does, as a guard and a map that hold for many states at once.
//!
//! A summary is found by watching one real play, its *witness*. Its guard holds at the witness, and wherever the guard
//! holds the same stretch is legal, does not end the fight, and has the same map. Guards may be narrower than they
//! need be, which costs speed only. Summaries compose, and a repeated one is solved in closed form.

mod diagonal;
mod forward;
mod guard;
mod newton;
mod orbit;
mod polynomial;
mod watch;

use std::cell::RefCell;
use std::rc::Rc;

pub(crate) use diagonal::Diagonal;
pub(crate) use forward::{Block, Forward, Halt, Journey, Leaf, Meter, Run, Source, Word, summary_of};

use crate::base::integer::Int;
use crate::model::code::{Mistake, Slot};
use crate::model::quantity::{Quantity, Side};
use guard::Guard;
use orbit::Orbit;
use polynomial::Polynomial;

/// A fight with more variables is played step by step.
pub(crate) const MOST_VARIABLES: usize = 2000;

const LONG_GUARD: usize = 12;

/// The variables that hold only a bound, ascending.
type Sides = Vec<(Slot, Side)>;

/// A state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub(crate) values: Vec<Int>,
    sides: Sides,
}

#[derive(Clone, Debug)]
pub(crate) struct Summary {
    guard: Guard,
    /// The new value of each variable that may change, ascending.
    changes: Vec<(Slot, Polynomial)>,
    /// Before and after.
    sides: [Sides; 2],
    orbit: RefCell<Option<Rc<Orbit>>>,
}

impl Point {
    pub(crate) fn new<'q>(quantities: impl IntoIterator<Item = &'q Quantity>) -> Point {
        let mut point = Point::default();
        for (slot, quantity) in quantities.into_iter().enumerate() {
            point.values.push(quantity.value.clone());
            point.sides.extend((quantity.side != Side::Exactly).then_some((slot, quantity.side)));
        }
        point
    }

    pub(crate) fn get(&self, slot: Slot) -> Quantity {
        let side = self.sides.iter().find(|it| it.0 == slot).map_or(Side::Exactly, |it| it.1);
        Quantity { side, value: self.values[slot].clone() }
    }

    pub(crate) fn quantities(&self) -> impl Iterator<Item = Quantity> {
        (0..self.values.len()).map(|slot| self.get(slot))
    }

    /// Keeps only a bound of what has outgrown its variable, and says whether anything had.
    fn shrink(&mut self) -> Result<bool, Mistake> {
        if self.values.iter().all(|value| value.bits() < 120) {
            return Ok(false);
        }
        let stored: Vec<_> = self.quantities().map(Quantity::stored).collect::<Result<_, _>>()?;
        Ok(std::mem::replace(self, Point::new(&stored)) != *self)
    }
}

impl Summary {
    fn new(guard: Guard, mut changes: Vec<(Slot, Polynomial)>, sides: [Sides; 2]) -> Summary {
        changes.retain(|(slot, value)| value.as_variable() != Some(*slot));
        Summary { guard, changes, sides, orbit: RefCell::new(None) }
    }

    /// Playing nothing.
    fn empty(sides: &Sides) -> Summary {
        Summary::new(Guard::default(), Vec::new(), [sides.clone(), sides.clone()])
    }

    fn applies_to(&self, point: &Point) -> bool {
        self.sides[0] == point.sides && self.guard.holds(&point.values)
    }

    /// Of values where the guard holds.
    fn map(&self, values: &[Int]) -> Vec<Int> {
        let mut next = values.to_vec();
        for (slot, value) in &self.changes {
            next[*slot] = value.at(values);
        }
        next
    }

    /// A polynomial of the state after it, as one of the state before. `None` here and below means too complex.
    fn before(&self, after: &Polynomial) -> Option<Polynomial> {
        after.substituted(|slot| self.changes.binary_search_by_key(&slot, |it| it.0).ok().map(|at| &self.changes[at].1))
    }

    fn then(mut self, next: &Summary) -> Option<Summary> {
        let mut guard = std::mem::take(&mut self.guard);
        guard.include(&next.guard, |after| self.before(after))?;
        let mut changes: Vec<_> =
            next.changes.iter().map(|(slot, value)| Some((*slot, self.before(value)?))).collect::<Option<_>>()?;
        let is_kept = |slot: &Slot| next.changes.binary_search_by_key(slot, |it| it.0).is_err();
        changes.extend(self.changes.into_iter().filter(|(slot, _)| is_kept(slot)));
        changes.sort_unstable_by_key(|change| change.0);
        let [first, _] = self.sides;
        Some(Summary::new(guard, changes, [first, next.sides[1].clone()]))
    }

    /// If the guard has grown long, fixes each variable that does not change at its value in the witness.
    ///
    /// Limits such as `hp - k * damage > 0` differ for each k, and merge into one only once `damage` is a number.
    fn narrowed(self, witness: &Point) -> Option<Summary> {
        if self.guard.limits.len() <= LONG_GUARD {
            return Some(self);
        }
        let mut fixed: Vec<Option<Polynomial>> = vec![None; witness.values.len()];
        let mixed = self.guard.limits.iter().filter(|limit| limit.sum.len() > 1);
        for slot in mixed.flat_map(|limit| polynomial::slots(&limit.sum)) {
            if self.changes.iter().all(|change| change.0 != slot) {
                fixed[slot] = Some(witness.values[slot].clone().into());
            }
        }
        let mut guard = Guard::default();
        for (slot, _) in fixed.iter().enumerate().filter(|(_, value)| value.is_some()) {
            guard.pin(Polynomial::variable(slot), &witness.values[slot]);
        }
        let fix = |polynomial: &Polynomial| polynomial.substituted(|slot| fixed[slot].as_ref());
        guard.include(&self.guard, fix)?;
        let changes = self.changes.iter().map(|(slot, value)| Some((*slot, fix(value)?))).collect::<Option<_>>()?;
        Some(Summary::new(guard, changes, self.sides))
    }

    /// What tells it from another.
    fn identity(&self) -> impl std::hash::Hash + Eq {
        (&self.guard, &self.changes, &self.sides)
    }
}
