//! Builds a kernel: runs the code from a place until every play has ended or come to a node.
//!
//! Any choice of cuts gives the same values. A cut is made where it lets outcomes add and not multiply, or lets more
//! rows share a kernel.

use smallvec::SmallVec;

use super::Refusal;
use super::draws::Draws;
use super::kernel::{EndKind, Kernel, Outcomes, Step};
use super::lanes::Lanes;
use super::layout::{Layout, Misfit};
use super::machine::{Fault, Halt, Linear, Machine};
use super::memories::{Memories, Memory, Waiting};
use super::places::Places;
use super::program::Address;
use super::values::FLOOR;
use super::weight::Weight;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::model::Ending;
use crate::model::code::{Expr, Slot, TURNS};
use crate::states::interner::Interner;

/// So many outcomes are worth a node.
const MANY: usize = 6;
/// A place with so many kernels gets no more with a wide draw in them.
const CROWDED: usize = 128;

pub(super) struct Builder<'b> {
    pub(super) machine: Machine<'b>,
    pub(super) places: Places,
    layout: &'b Layout,
    draws: &'b mut Draws,
    budget: &'b Budget,
    waiting: Waiting,
    /// Of the kernel in hand: what each keeps and sets of the row, and whether it counts a turn.
    edges: Interner<u64>,
    outcomes: Outcomes,
}

/// A fault belongs to the lanes that meet it, and anything else ends the kernel.
enum Break {
    Fault,
    Refused(Refusal),
}

impl From<Fault> for Break {
    fn from(_: Fault) -> Break {
        Break::Fault
    }
}

impl<T: Into<Refusal>> From<T> for Break {
    fn from(refusal: T) -> Break {
        Break::Refused(refusal.into())
    }
}

impl<'b> Builder<'b> {
    pub(super) fn new(
        machine: Machine<'b>,
        layout: &'b Layout,
        draws: &'b mut Draws,
        budget: &'b Budget,
    ) -> Builder<'b> {
        let (places, waiting, edges, outcomes) = Default::default();
        Builder { machine, places, layout, draws, budget, waiting, edges, outcomes }
    }

    pub(super) fn bytes(&self) -> usize {
        self.draws.bytes() + self.places.bytes
    }

    /// The place at the start of some code, where no local has a value yet.
    pub(super) fn entry(&mut self, address: Address) -> Result<usize, Refusal> {
        let locals = self.locals(address);
        locals.iter().for_each(|&slot| self.machine.set(slot, Linear::default()));
        Ok(self.places.find(address, &locals, &self.machine, self.layout)?)
    }

    /// Adds what the machine has read of the row to what the place's kernels depend on.
    pub(super) fn note_reads(&mut self, place: usize) {
        let (reads, count) = &mut self.places.reads[place];
        self.machine.read.ones().for_each(|slot| self.layout.mark(reads, slot));
        self.machine.read.clear();
        *count += 1;
    }

    pub(super) fn build(&mut self, place: usize, row: &[u64], lanes: Lanes) -> Result<Kernel, Refusal> {
        self.waiting.clear();
        self.edges.clear();
        self.outcomes.clear();
        let (start, is_crowded) = (self.places.get(place).address, self.places.reads[place].1 >= CROWDED);
        self.places.get(place).load(row, self.layout, &mut self.machine);
        self.machine.lanes = lanes;
        self.wait(start, Weight::ONE);
        let mut is_first = true;
        while let Some((address, memories)) = self.waiting.take_first() {
            let locals = self.locals(address);
            let is_cut =
                !std::mem::take(&mut is_first) && self.is_worth_a_cut(address, &memories, &locals, is_crowded)?;
            for memory in memories.iter() {
                match self.machine.program.ops[address] {
                    _ if is_cut => self
                        .on_lanes(memory, memory.lanes, memory.weight, |it| it.cut(address, &locals, memory.weight))?,
                    ref op if op.draws() => self.draw(address, memory, memories.len())?,
                    _ => self.on_lanes(memory, memory.lanes, memory.weight, |it| {
                        let halt = it.machine.resume(address, Address::MAX, memories.len() >= MANY)?;
                        it.settle(halt, memory.weight)
                    })?,
                }
            }
            self.waiting.recycle(memories);
        }
        self.note_reads(place);
        let edges =
            (0..self.edges.len() as u32).map(|edge| self.edges.get(edge).split_last().expect("it is not empty"));
        let masks = edges.clone().flat_map(|edge| edge.1).copied().collect();
        Ok(Kernel::new(lanes, edges.map(|edge| *edge.0 != 0), masks, &mut self.outcomes))
    }

    fn locals(&self, address: Address) -> SmallVec<[Slot; 8]> {
        let program = self.machine.program;
        program
            .live(address)
            .ones()
            .filter(|&slot| slot >= program.variables && !program.counted.contains(slot))
            .collect()
    }

    fn is_worth_a_cut(
        &mut self,
        address: Address,
        memories: &Memories,
        locals: &[Slot],
        is_crowded: bool,
    ) -> Result<bool, Refusal> {
        let program = self.machine.program;
        let is_draw = program.ops[address].draws();
        if memories.len() < MANY && !(is_draw && is_crowded && !self.machine.read.is_clear()) {
            return Ok(false);
        }
        let is_copy =
            |&slot: &Slot| slot >= program.variables && slot != program.tick && program.counted.contains(slot);
        let varies = |(slot, cell): (Slot, Linear)| {
            cell.slope != 0 && !self.layout.is_lane(slot) && !program.counted.contains(slot)
        };
        if memories.slots.iter().any(is_copy) || memories.iter().any(|memory| memory.cells().any(varies)) {
            return Ok(false);
        }
        if let Some(memory) = memories.iter().next().filter(|_| memories.len() < MANY) {
            memory.restore(&mut self.machine, memory.lanes);
            let distribution = self.draws.at(address, &mut self.machine, self.budget)?;
            return Ok(distribution.is_some_and(|it| it.weights.len() >= MANY));
        }
        let mut places = Interner::<i64>::default();
        for memory in memories.iter().filter(|_| !locals.is_empty()) {
            places
                .intern_with(|key| key.extend(memory.cells().filter(|it| locals.contains(&it.0)).map(|it| it.1.base)));
        }
        Ok(memories.len() >= MANY * places.len())
    }

    fn draw(&mut self, address: Address, memory: Memory, peers: usize) -> Result<(), Refusal> {
        self.on_lanes(memory, memory.lanes, memory.weight, |it| {
            let distribution = it.draws.at(address, &mut it.machine, it.budget)?.ok_or(Fault)?;
            let (lanes, is_wary) = (it.machine.lanes, peers * distribution.weights.len() >= MANY);
            for (outcome, &chance) in distribution.weights.iter().enumerate() {
                let weight = memory.weight * chance;
                it.on_lanes(memory, lanes, weight, |it| {
                    distribution.apply(outcome, &mut it.machine)?;
                    let halt = it.machine.run(distribution.next, Address::MAX, is_wary)?;
                    it.settle(halt, weight)
                })?;
            }
            it.machine.lanes = lanes;
            Ok(())
        })
    }

    /// Plays from a memory, again and again until all the lanes have been kept once.
    fn on_lanes(
        &mut self,
        memory: Memory,
        mut lanes: Lanes,
        weight: Weight,
        play: impl Fn(&mut Self) -> Result<(), Break>,
    ) -> Result<(), Refusal> {
        while !lanes.is_empty() {
            self.waiting.count_run(self.budget, self.outcomes.bytes())?;
            memory.restore(&mut self.machine, lanes);
            match play(self) {
                Ok(()) => {}
                Err(Break::Fault) => self.record_end(EndKind::Fault, weight, FLOOR),
                Err(Break::Refused(refusal)) => return Err(refusal),
            }
            lanes.start = self.machine.lanes.end;
        }
        Ok(())
    }

    fn settle(&mut self, halt: Halt, weight: Weight) -> Result<(), Break> {
        match halt {
            Halt::Before(address) => {
                self.wait(address, weight);
                Ok(())
            }
            Halt::Node(address) => self.cut(address, &[], weight),
            Halt::End(_, address) if self.machine.program.keeps_ends => self.cut(address, &[], weight),
            Halt::End(ending, _) => self.end(ending, weight),
            Halt::Yield(_) => unreachable!("only a formula yields"),
        }
    }

    fn wait(&mut self, address: Address, weight: Weight) {
        let live = self.machine.program.live(address);
        self.waiting.add(address, &self.machine, weight, |slots| slots.extend(live.ones()));
    }

    /// Lanes may still be dropped, so nothing is recorded until all has been evaluated.
    fn cut(&mut self, address: Address, locals: &[Slot], weight: Weight) -> Result<(), Break> {
        let (layout, machine) = (self.layout, &mut self.machine);
        let number = self.places.find(address, locals, machine, layout)?;
        let (place, mut edge) = (self.places.get(number), SmallVec::<[u64; 9]>::from_elem(0, 2 * layout.words + 1));
        let (kept, set) = edge.split_at_mut(layout.words);
        set[0] = number as u64;
        set[layout.words] = machine.cells[machine.program.tick].base as u64;
        for &slot in &place.variables {
            if machine.is_from_row[slot] {
                layout.mark(kept, slot);
            } else {
                let value = machine.number(machine.cells[slot])?;
                layout.write(set, slot, if slot == TURNS { machine.program.period.fold(value) } else { value })?;
            }
        }
        let step = match layout.axis.filter(|_| place.has_lane).map(|axis| (axis, machine.cells[axis.slot])) {
            None => Step::To(0),
            Some((axis, cell)) if cell.slope == axis.cell().slope => Step::By(axis.lane(cell.base)?),
            Some((axis, cell)) => Step::To(axis.lane(machine.number(cell)?)?),
        };
        let reward = self.reward()?;
        self.record_gain(weight, reward);
        self.outcomes.moves.push(((self.edges.intern(&edge).0, step), self.machine.lanes, weight));
        Ok(())
    }

    fn end(&mut self, ending: Ending, weight: Weight) -> Result<(), Break> {
        let program = self.machine.program;
        if !program.qualifies(ending) {
            self.record_end(EndKind::Fails, weight, FLOOR);
            return Ok(());
        } else if program.is_chance {
            self.record_end(EndKind::Qualifies, weight, 1.0);
            return Ok(());
        }
        let reward = self.reward()?;
        let payoff = if program.has_payoffs { self.payoff()? } else { None };
        [reward, payoff].into_iter().for_each(|gain| self.record_gain(weight, gain));
        self.record_end(EndKind::Qualifies, weight, FLOOR);
        Ok(())
    }

    /// What an ending adds to the scaled goal, if anything.
    fn payoff(&mut self) -> Result<Option<Weight>, Break> {
        let ([numerator, denominator], scale) = (self.machine.goal()?.map(i128::from), self.layout.scale);
        let scaled = numerator * i128::from(scale.sign) + i128::from(scale.offset) * denominator;
        if scaled < 0 {
            return Err(Misfit::Payoff(scaled as f64 / denominator as f64).into());
        }
        Ok((scaled > 0).then(|| Weight::ratio(&scaled.into(), &denominator.into())))
    }

    /// What the tallies have added to the scaled goal, if anything.
    fn reward(&mut self) -> Result<Option<Weight>, Break> {
        let (program, mut sum) = (self.machine.program, Linear::default());
        for &(slot, factor) in &program.tallies {
            sum = sum.plus(self.machine.cells[slot].times(factor)?)?;
        }
        match (self.machine.number(sum.times(self.layout.scale.sign)?)?, &program.denominator) {
            (sum, _) if sum < 0 => Err(Misfit::Reward.into()),
            (sum @ 1.., Expr::Constant(denominator)) => Ok(Some(Weight::ratio(&Int::Small(sum), denominator))),
            _ => Ok(None),
        }
    }

    fn record_gain(&mut self, weight: Weight, gain: Option<Weight>) {
        self.outcomes.gains.extend(gain.map(|gain| ((), self.machine.lanes, weight * gain)));
    }

    fn record_end(&mut self, kind: EndKind, weight: Weight, payoff: f64) {
        let counts_turn = self.machine.cells[self.machine.program.tick].base != 0;
        self.outcomes.ends.push(((kind, counts_turn), self.machine.lanes, weight));
        self.record_gain(weight, Some(Weight::from(payoff)));
    }
}
