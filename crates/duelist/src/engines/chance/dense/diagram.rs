//! Splits a joint distribution into one draw after another, as a decision diagram.
//!
//! A pool's counts of each face are then drawn only when the code comes to them. Equal remainders share a node, so
//! what is carried along is no more than the rest depends on, such as the number of dice that are left.

use std::rc::Rc;

use super::draws::Distribution;
use super::program::{Address, Amount};
use super::weight::Weight;
use crate::base::budget::{Budget, Stop};
use crate::model::code::Slot;
use crate::states::interner::{AnyLength, Interner};

#[derive(Default)]
pub(super) struct Diagram {
    /// Each gives one result, and the number of the node for the rest.
    nodes: Vec<Rc<Distribution>>,
    /// Their outcomes with rounded weights, and the first node that had each.
    keys: Interner<i64, AnyLength>,
    firsts: Vec<usize>,
    pub(super) bytes: usize,
}

struct Joint<'j> {
    whole: &'j Distribution,
    handle: Slot,
    /// The addresses that reveal its outputs, which are in this order.
    reveals: &'j [Address],
    budget: &'j Budget,
}

impl Diagram {
    pub(super) fn node(&self, number: i64) -> Rc<Distribution> {
        self.nodes[number as usize].clone()
    }

    /// What the amount itself then gives: the first node, in `handle`.
    pub(super) fn split(
        &mut self,
        whole: &Distribution,
        amount: &Amount,
        handle: Slot,
        budget: &Budget,
    ) -> Result<Distribution, Stop> {
        let mut outcomes: Vec<_> = (0..whole.weights.len()).collect();
        outcomes.sort_unstable_by_key(|&outcome| whole.results(outcome));
        let (first, _) = self.add(&Joint { whole, handle, reveals: &amount.reveals, budget }, &outcomes, 0)?;
        Ok(Distribution {
            outputs: vec![(handle, false)],
            values: vec![first],
            weights: vec![Weight::ONE],
            next: whole.next,
        })
    }

    /// For outcomes that agree before this output. Gives the node, and their weight.
    fn add(&mut self, joint: &Joint, outcomes: &[usize], output: usize) -> Result<(i64, Weight), Stop> {
        let Some(&address) = joint.reveals.get(output) else { return Ok((0, joint.whole.weights[outcomes[0]])) };
        if outcomes.len() > 256 {
            joint.budget.check()?;
        }
        let (result, outputs) =
            (|outcome| joint.whole.results(outcome)[output], vec![joint.whole.outputs[output], (joint.handle, false)]);
        let mut node = Distribution { outputs, next: address + 1, ..Distribution::default() };
        for alike in outcomes.chunk_by(|&a, &b| result(a) == result(b)) {
            let (rest, weight) = self.add(joint, alike, output + 1)?;
            node.values.extend([result(alike[0]), rest]);
            node.weights.push(weight.at_least_tiny());
        }
        let total = node.weights.iter().fold(Weight::default(), |sum, &weight| sum + weight);
        node.weights.iter_mut().for_each(|weight| *weight = *weight / total);
        let rounded = node.weights.iter().map(|weight| i64::from((weight.rounded() as f32).to_bits()));
        let (key, is_new) = self
            .keys
            .intern_with(|key| key.extend([address as i64].into_iter().chain(node.values.clone()).chain(rounded)));
        if is_new {
            self.firsts.push(self.nodes.len());
        } else if let known = self.firsts[key as usize]
            && self.nodes[known].weights.iter().zip(&node.weights).all(|(a, b)| a.is_close_to(*b))
        {
            return Ok((known as i64, total));
        }
        self.bytes += 300 + 80 * node.weights.len();
        self.nodes.push(Rc::new(node));
        Ok((self.nodes.len() as i64 - 1, total))
    }
}
