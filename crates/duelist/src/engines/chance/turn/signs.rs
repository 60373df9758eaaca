//! Which slots can be positive, and which negative, at any time.

use crate::analysis::dataflow::instruction::{Instruction, walk};
use crate::base::integer::Int;
use crate::model::code::{Draw, Expr, Operator};

/// The signs that a value may have beside 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Signs {
    pub(super) positive: bool,
    pub(super) negative: bool,
}

const POSITIVE: Signs = Signs { positive: true, negative: false };
const ANY: Signs = Signs { positive: true, negative: true };
const MOST_ROUNDS: usize = 50;

impl Signs {
    pub(super) fn of(value: &Int) -> Signs {
        Signs { positive: value.is_positive(), negative: value.is_negative() }
    }

    fn or(self, other: Signs) -> Signs {
        Signs { positive: self.positive || other.positive, negative: self.negative || other.negative }
    }

    pub(super) fn times(self, other: Signs) -> Signs {
        Signs {
            positive: self.positive && other.positive || self.negative && other.negative,
            negative: self.positive && other.negative || self.negative && other.positive,
        }
    }
}

/// Widens the signs of the slots' first values until they cover every assignment.
pub(super) fn widen(slots: &mut [Signs], stages: &[&[Instruction]]) {
    for _ in 0..MOST_ROUNDS {
        let before = slots.to_vec();
        for steps in stages {
            walk(steps, &mut |step| {
                let new = match step {
                    Instruction::Set(_, value, _) | Instruction::SetElement(_, value) => signs(value, slots),
                    Instruction::Repeat { first, last, .. } => Signs { positive: *last > 0, negative: *first < 0 },
                    Instruction::Draw { draw, .. } => match &**draw {
                        Draw::Roll { low, high } => {
                            Signs { positive: signs(high, slots).positive, negative: signs(low, slots).negative }
                        }
                        _ => POSITIVE,
                    },
                    _ => return,
                };
                slots[step.written()].iter_mut().for_each(|old| *old = old.or(new));
            });
        }
        if slots == before {
            return;
        }
    }
    slots.fill(ANY);
}

fn signs(expr: &Expr, slots: &[Signs]) -> Signs {
    match expr {
        Expr::Constant(value) => Signs::of(value),
        Expr::Slot(slot) => slots[*slot],
        Expr::Element(element) => slots[element.slots.clone()].iter().copied().fold(Signs::default(), Signs::or),
        Expr::Table(entries, ..) => entries.iter().map(Signs::of).fold(Signs::default(), Signs::or),
        Expr::If(parts) => signs(&parts[1], slots).or(signs(&parts[2], slots)),
        Expr::Binary(operator, operands, _) => {
            let (a, b) = (signs(&operands[0], slots), signs(&operands[1], slots));
            match operator {
                Operator::Add => a.or(b),
                Operator::Subtract => a.or(Signs { positive: b.negative, negative: b.positive }),
                Operator::Multiply | Operator::Divide => a.times(b),
                Operator::Remainder => b,
                Operator::Min => Signs { positive: a.positive && b.positive, ..a.or(b) },
                Operator::Max => Signs { negative: a.negative && b.negative, ..a.or(b) },
                Operator::Less | Operator::LessOrEqual | Operator::Equal => POSITIVE,
            }
        }
    }
}
