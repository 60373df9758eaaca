//! The distributions of draws and amounts, each computed once for a setting of its inputs.

use std::rc::Rc;

use super::diagram::Diagram;
use super::lanes::Lanes;
use super::machine::{Fault, Halt, Linear, Machine};
use super::memories::Waiting;
use super::program::{Address, Amount, Op};
use super::weight::Weight;
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::engines::chance::turn::draw::Odds;
use crate::model::code::{Draw, Slot};
use crate::states::interner::{AnyLength, Interner};

/// What a draw or an amount may give.
#[derive(Default)]
pub(super) struct Distribution {
    /// Each result's slot, and whether it is added there.
    pub(super) outputs: Vec<(Slot, bool)>,
    /// One for each outcome and output.
    pub(super) values: Vec<i64>,
    pub(super) weights: Vec<Weight>,
    /// Where play goes on.
    pub(super) next: Address,
}

#[derive(Default)]
pub(super) struct Draws {
    /// The address, and then the inputs.
    keys: Interner<i64, AnyLength>,
    /// `None` where the rules can go wrong.
    distributions: Vec<Option<Rc<Distribution>>>,
    key: Vec<i64>,
    diagram: Diagram,
    bytes: usize,
}

impl Distribution {
    fn certain(next: Address) -> Distribution {
        Distribution { weights: vec![Weight::ONE], next, ..Distribution::default() }
    }

    #[inline]
    pub(super) fn results(&self, outcome: usize) -> &[i64] {
        &self.values[outcome * self.outputs.len()..][..self.outputs.len()]
    }

    #[inline]
    pub(super) fn apply(&self, outcome: usize, machine: &mut Machine) -> Result<(), Fault> {
        for (&(slot, is_added), &value) in self.outputs.iter().zip(self.results(outcome)) {
            let value =
                if is_added { machine.get(slot).plus(Linear::constant(value))? } else { Linear::constant(value) };
            machine.set(slot, value);
        }
        Ok(())
    }
}

impl Draws {
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.diagram.bytes
    }

    /// The distribution at an address, or `None` if the rules can go wrong there. It keeps the lanes that have the same
    /// inputs as the first.
    pub(super) fn at(
        &mut self,
        address: Address,
        machine: &mut Machine,
        budget: &Budget,
    ) -> Result<Option<Rc<Distribution>>, Stop> {
        if let Op::Reveal { handle, .. } = machine.program.ops[address] {
            return Ok(Some(self.diagram.node(machine.cells[handle].base)));
        } else if self.read_inputs(address, machine).is_err() {
            return Ok(None);
        } else if let Some(known) = self.keys.find(&self.key) {
            return Ok(self.distributions[known as usize].clone());
        }
        let (key, program) = (self.key.clone(), machine.program);
        let distribution = match &program.ops[address] {
            Op::Draw(slot, draw) => of_draw(*slot, draw, &key[1..], address + 1, budget)?,
            Op::Amount(amount) => self.of_amount(address, amount, &key[1..], Machine::new(program), budget)?,
            op => unreachable!("{op:?} does not draw"),
        };
        self.bytes +=
            200 + 16 * key.len() + distribution.as_ref().map_or(0, |it| 8 * it.values.len() + 16 * it.weights.len());
        if self.bytes() > budget.memory_limit / 4 {
            return Err(Stop::Memory);
        }
        self.keys.intern(&key);
        self.distributions.push(distribution.map(Rc::new));
        Ok(self.distributions[self.distributions.len() - 1].clone())
    }

    fn read_inputs(&mut self, address: Address, machine: &mut Machine) -> Result<(), Fault> {
        self.key.clear();
        self.key.push(address as i64);
        match &machine.program.ops[address] {
            Op::Draw(_, draw) => {
                for operand in draw.operands() {
                    let value = machine.evaluate(operand)?;
                    self.key.push(machine.number(value)?);
                }
            }
            Op::Amount(amount) => {
                for &slot in &amount.inputs {
                    let value = machine.get(slot);
                    self.key.push(machine.number(value)?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn of_amount(
        &mut self,
        start: Address,
        amount: &Amount,
        inputs: &[i64],
        mut machine: Machine,
        budget: &Budget,
    ) -> Result<Option<Distribution>, Stop> {
        let (program, mut waiting) = (machine.program, Waiting::default());
        let saved = |address| match address == amount.end {
            true => amount.outputs.iter().map(|output| output.0).collect(),
            false => amount.touched.iter().copied().filter(|&slot| program.live(address).contains(slot)).collect(),
        };
        amount.inputs.iter().zip(inputs).for_each(|(&slot, &value)| machine.set(slot, Linear::constant(value)));
        waiting.add(start + 1, &machine, Weight::ONE, |slots| *slots = saved(start + 1));
        while let Some((address, memories)) = waiting.take_first() {
            if address == amount.end {
                let values =
                    memories.iter().flat_map(|it| it.cells().map(|cell| cell.1.base).collect::<Vec<_>>()).collect();
                let weights = memories.iter().map(|memory| memory.weight).collect();
                let whole = Distribution { outputs: amount.outputs.clone(), values, weights, next: amount.end };
                return match amount.handle {
                    Some(handle) => self.diagram.split(&whole, amount, handle, budget).map(Some),
                    None => Ok(Some(whole)),
                };
            }
            for memory in memories.iter() {
                memory.restore(&mut machine, Lanes::one(0));
                let distribution = match program.ops[address] {
                    Op::Draw(..) => self.at(address, &mut machine, budget)?,
                    _ => Some(Rc::new(Distribution::certain(address))),
                };
                let Some(distribution) = distribution else { return Ok(None) };
                for (outcome, &weight) in distribution.weights.iter().enumerate() {
                    waiting.count_run(budget, 0)?;
                    memory.restore(&mut machine, Lanes::one(0));
                    let halt = distribution.apply(outcome, &mut machine).and_then(|()| match distribution.next {
                        next if next == address => machine.resume(next, amount.end, false),
                        next => machine.run(next, amount.end, false),
                    });
                    let Ok(Halt::Before(next)) = halt else { return Ok(None) };
                    waiting.add(next, &machine, memory.weight * weight, |slots| *slots = saved(next));
                }
            }
        }
        unreachable!("every play of an amount comes to its end")
    }
}

fn of_draw(
    slot: Option<Slot>,
    draw: &Draw,
    operands: &[i64],
    next: Address,
    budget: &Budget,
) -> Result<Option<Distribution>, Stop> {
    let operands: Vec<_> = operands.iter().copied().map(Int::Small).collect();
    let Ok(odds) = Odds::of(draw, &operands) else { return Ok(None) };
    let Some(slot) = slot else { return Ok(Some(Distribution::certain(next))) };
    let support = odds.support(&Budget { memory_limit: budget.memory_limit / 4, ..budget.clone() })?;
    let values: Option<_> = support.results.iter().map(|(value, _)| value.to_i64()).collect();
    let mut weights = Vec::with_capacity(support.results.len());
    for results in support.results.chunks(1024) {
        budget.check()?;
        weights.extend(results.iter().map(|(_, weight)| Weight::ratio(weight, &support.total)));
    }
    Ok(values.map(|values| Distribution { outputs: vec![(slot, false)], values, weights, next }))
}
