//! Arithmetic on many states at once, where each value depends on at most one variable.
//!
//! Where the rules would mix two variables, or branch on one, the states are split by the value at stake. One run of
//! the code follows one part, and [`Splitter::next_run`] moves on to the next, depth first.

use std::rc::Rc;

use crate::base::integer::Int;
use crate::model::code::{Mistake, Operator, Slot};
use crate::model::game::Arithmetic;
use crate::model::machine::Cell;

#[derive(Clone)]
pub(super) enum Value {
    Known(i64),
    /// An entry for each position in the variable's domain. Only the open positions mean anything.
    Of(Slot, Rc<[i64]>),
    /// Past 64 bits.
    TooLarge,
}

#[derive(Default)]
pub(super) struct Splitter {
    /// For each variable, the positions in its domain that this run still follows. None is empty.
    pub(super) open: Vec<Rc<[u32]>>,
    splits: Vec<Split>,
    /// How many of the splits this run has passed.
    depth: usize,
    /// The entries computed so far.
    pub(super) work: u64,
}

struct Split {
    values: Vec<i64>,
    taken: usize,
}

impl Default for Value {
    fn default() -> Value {
        Value::Known(0)
    }
}

impl Splitter {
    /// Whether some part is left. The same code must then run again from the same values.
    pub(super) fn next_run(&mut self) -> bool {
        self.depth = 0;
        while self.splits.pop_if(|split| split.taken + 1 == split.values.len()).is_some() {}
        self.splits.last_mut().map(|split| split.taken += 1).is_some()
    }

    /// Follows only states in which the value is one number.
    pub(super) fn number(&mut self, value: &Value) -> Result<i64, Mistake> {
        let (slot, entries) = match value {
            Value::Known(number) => return Ok(*number),
            Value::Of(slot, entries) => (*slot, entries),
            Value::TooLarge => return Err(Mistake::TooLarge),
        };
        if self.depth == self.splits.len() {
            let values = self.distinct(slot, entries);
            self.splits.push(Split { values, taken: 0 });
        }
        let Split { values, taken } = &self.splits[self.depth];
        let number = values[*taken];
        self.depth += 1;
        self.work += self.open[slot].len() as u64;
        self.open[slot] = self.open[slot].iter().copied().filter(|&at| entries[at as usize] == number).collect();
        Ok(number)
    }

    /// The value that has `entry` at each open position of the variable, whose domain has this size.
    pub(super) fn tabulate<E>(
        open: &[u32],
        (slot, size): (Slot, usize),
        mut entry: impl FnMut(usize) -> Result<i64, E>,
    ) -> Result<Value, E> {
        let mut entries = vec![0; size];
        for &at in open {
            entries[at as usize] = entry(at as usize)?;
        }
        let first = entries[open[0] as usize];
        let is_constant = open.iter().all(|&at| entries[at as usize] == first);
        Ok(if is_constant { Value::Known(first) } else { Value::Of(slot, entries.into()) })
    }

    fn distinct(&self, slot: Slot, entries: &[i64]) -> Vec<i64> {
        let mut values: Vec<_> = self.open[slot].iter().map(|&at| entries[at as usize]).collect();
        values.sort_unstable();
        values.dedup();
        values
    }
}

impl Value {
    /// At an open position of the variable that it depends on, if any.
    pub(super) fn at(&self, position: usize) -> Result<i64, Mistake> {
        match self {
            Value::Known(number) => Ok(*number),
            Value::Of(_, entries) => Ok(entries[position]),
            Value::TooLarge => Err(Mistake::TooLarge),
        }
    }
}

impl Arithmetic for Splitter {
    type Value = Value;

    fn constant(&mut self, value: &Int) -> Value {
        value.to_i64().map_or(Value::TooLarge, Value::Known)
    }

    fn apply(&mut self, operator: Operator, a: &Value, b: &Value) -> Result<Value, Mistake> {
        self.work += 1;
        match (a, b) {
            (Value::Of(x, xs), Value::Of(y, ys)) if x != y => {
                if self.distinct(*x, xs).len() <= self.distinct(*y, ys).len() {
                    let a = Value::Known(self.number(a)?);
                    self.apply(operator, &a, b)
                } else {
                    let b = Value::Known(self.number(b)?);
                    self.apply(operator, a, &b)
                }
            }
            (Value::Of(slot, entries), _) | (_, Value::Of(slot, entries)) => {
                self.work += entries.len() as u64;
                Splitter::tabulate(&self.open[*slot], (*slot, entries.len()), |at| {
                    apply(operator, a.at(at)?, b.at(at)?)
                })
            }
            _ => apply(operator, a.at(0)?, b.at(0)?).map(Value::Known),
        }
    }

    fn decide(&mut self, value: &Value) -> Result<Int, Mistake> {
        self.number(value).map(Int::Small)
    }

    fn store(&mut self, value: Value) -> Result<Value, Mistake> {
        Ok(value)
    }
}

fn apply(operator: Operator, a: i64, b: i64) -> Result<i64, Mistake> {
    let result = match operator {
        Operator::Add => a.plus(b),
        Operator::Subtract => a.minus(b),
        Operator::Multiply => a.times(b),
        Operator::Divide | Operator::Remainder if b == 0 => return Err(Mistake::DivisionByZero),
        Operator::Divide => a.div_mod(b).map(|(quotient, _)| quotient),
        Operator::Remainder => a.div_mod(b).map(|(_, remainder)| remainder),
        Operator::Min => Some(a.min(b)),
        Operator::Max => Some(a.max(b)),
        Operator::Less => Some((a < b).into()),
        Operator::LessOrEqual => Some((a <= b).into()),
        Operator::Equal => Some((a == b).into()),
    };
    result.ok_or(Mistake::TooLarge)
}
