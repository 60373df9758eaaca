//! Which slots are live at each address, and what follows from that.

use fixedbitset::FixedBitSet;

use super::{Address, Op, Program};
use crate::base::budget::Budget;
use crate::engines::chance::dense::Refusal;
use crate::engines::reasons::NotDense;

impl Program {
    pub(super) fn find_live_slots(&mut self, budget: &Budget) -> Result<(), Refusal> {
        if self.ops.len().saturating_mul(self.slot_count) > budget.memory_limit.min(1 << 30) {
            return Err(NotDense::LongRules.into());
        }
        self.live = vec![self.counted.clone(); self.ops.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.check()?;
            for address in (0..self.ops.len()).rev() {
                let live = self.live_before(address);
                has_changed |= live != self.live[address];
                self.live[address] = live;
            }
        }
        self.mark_copies_of_tallies();
        for address in 0..self.ops.len() {
            self.find_inputs_and_outputs(address);
            let mut reads = Vec::new();
            self.ops[address].visit_reads(&mut |slots| reads.extend(slots));
            reads.retain(|&slot| slot < self.variables && !self.counted.contains(slot));
            reads.sort_unstable();
            reads.dedup();
            self.reads.push(reads);
        }
        Ok(())
    }

    fn live_before(&self, address: Address) -> FixedBitSet {
        let op = &self.ops[address];
        let successors = match *op {
            Op::Jump(target) => vec![target],
            Op::Unless(_, target) | Op::Loop { body: target, .. } => vec![address + 1, target],
            Op::Choice => {
                let offered = self.offers.iter().flat_map(|offer| [offer.guard, offer.body]);
                offered.chain([self.stuck, self.is_over]).collect()
            }
            Op::End(ending) if self.qualifies(ending) => vec![self.goal],
            Op::End(_) | Op::Fail | Op::Yield(_) => Vec::new(),
            _ => vec![address + 1],
        };
        let mut live = FixedBitSet::with_capacity(self.slot_count);
        successors.into_iter().for_each(|next| live.union_with(&self.live[next]));
        match op {
            Op::Choice | Op::Join => live.remove_range(self.variables..),
            Op::Set(slot, _) | Op::Draw(Some(slot), _) => live.remove(*slot),
            Op::Amount(amount) => amount.handle.into_iter().for_each(|handle| live.remove(handle)),
            // The goal's code comes last.
            Op::Yield(_) if address + 1 == self.ops.len() => {
                self.denominator.visit_reads(&mut |slots| live.insert_range(slots));
            }
            _ => {}
        }
        op.visit_reads(&mut |slots| live.insert_range(slots));
        live.union_with(&self.counted);
        live
    }

    fn mark_copies_of_tallies(&mut self) {
        let mut count = 0;
        while count < self.counted.count_ones(..) {
            count = self.counted.count_ones(..);
            for op in self.ops[..self.goal].iter().filter(|op| op.written().start >= self.variables) {
                let mut copies = false;
                op.visit_reads(&mut |slots| copies |= self.counted.contains_any_in_range(slots));
                self.counted.extend(op.written().filter(|_| copies));
            }
        }
    }

    fn find_inputs_and_outputs(&mut self, address: Address) {
        let (earlier, later) = self.ops.split_at_mut(address + 1);
        let Op::Amount(amount) = &mut earlier[address] else { return };
        let mut touched = FixedBitSet::with_capacity(self.slot_count);
        let mut written = touched.clone();
        for op in &later[..amount.end - address - 1] {
            written.insert_range(op.written());
            op.visit_reads(&mut |slots| touched.insert_range(slots));
        }
        touched.union_with(&written);
        let is_summed = |slot: &usize| *slot < self.variables && written.contains(*slot);
        amount.inputs = touched.intersection(&self.live[address]).filter(|slot| !is_summed(slot)).collect();
        amount.outputs = written.intersection(&self.live[amount.end]).map(|slot| (slot, is_summed(&slot))).collect();
        amount.touched = touched.ones().collect();
        let (outputs, mut revealed) = (&amount.outputs, Vec::new());
        amount.reveals.retain(|&reveal| {
            let op = &mut later[reveal - address - 1];
            let output = outputs.iter().find(|output| matches!(*op, Op::Reveal { slot, .. } if slot == output.0));
            revealed.extend(output);
            if output.is_none() {
                *op = Op::Jump(reveal + 1);
            }
            output.is_some()
        });
        if amount.handle.is_some() {
            amount.outputs = revealed;
        }
    }
}
