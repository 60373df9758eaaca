//! The prover against trying every value.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::*;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::Interval;

/// A term or a claim, with its value at each point of a small grid.
type Sampled<T, V> = (T, Vec<V>);

struct Builder {
    logic: Logic,
    random: TestRng,
    unknowns: Vec<Sampled<Term, Int>>,
}

const SIDE: i64 = 7;
const POINTS: usize = (SIDE * SIDE * SIDE) as usize;

impl Builder {
    fn new(seed: u8) -> Builder {
        let mut logic = Logic::new(usize::MAX, &Budget::ample());
        let unknowns = [(1, -3), (SIDE, 0), (SIDE * SIDE, 1)].map(|(step, low)| {
            let high = (step > 1).then_some(Int::Small(low + SIDE - 1));
            let values = (0..POINTS as i64).map(|point| Int::Small(low + point / step % SIDE));
            (logic.unknown(Interval { low: Some(Int::Small(low)), high }), values.collect())
        });
        Builder { logic, random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]), unknowns: unknowns.into() }
    }

    fn term(&mut self, depth: u32) -> Sampled<Term, Int> {
        let constant = Int::Small(self.random.random_range(-5..=5));
        if depth == 0 {
            let leaf = self.unknowns.get(self.random.random_range(0..4)).cloned();
            return leaf.unwrap_or((constant.clone().into(), vec![constant; POINTS]));
        }
        let ((a, xs), (b, ys)) = (self.term(depth - 1), self.term(depth - 1));
        let each = |combine: &dyn Fn(&Int, &Int) -> Int| xs.iter().zip(&ys).map(|(x, y)| combine(x, y)).collect();
        match self.random.random_range(0..7) {
            0 => (self.logic.product(&a, &b), each(&|x, y| x * y)),
            1 if !ys.contains(&Int::ZERO) => (self.logic.quotient(&a, &b), each(&Int::div_floor)),
            2 if !constant.is_zero() => {
                (self.logic.quotient(&a, &constant.clone().into()), each(&|x, _| x.div_floor(&constant)))
            }
            3 | 4 => {
                let (claim, truths) = self.claim(depth - 1);
                let values = (0..POINTS).map(|at| if truths[at] { xs[at].clone() } else { ys[at].clone() });
                (self.logic.choose(claim, &a, &b), values.collect())
            }
            _ => (a.plus_multiple(&b, &constant), each(&|x, y| x + y * &constant)),
        }
    }

    fn claim(&mut self, depth: u32) -> Sampled<Claim, bool> {
        let kind = self.random.random_range(0..5);
        if kind < 2 && depth > 0 {
            let [(a, xs), (b, ys), (c, zs)] = [(); 3].map(|()| self.claim(depth - 1));
            return match kind {
                0 => (self.logic.all([a, !b]), (0..POINTS).map(|at| xs[at] && !ys[at]).collect()),
                _ => (self.logic.either(a, b, c), (0..POINTS).map(|at| if xs[at] { ys[at] } else { zs[at] }).collect()),
            };
        }
        let ((a, xs), (b, ys)) = (self.term(depth), self.term(depth));
        match kind {
            2 => (self.logic.equal(&a, &b), xs.iter().zip(&ys).map(|(x, y)| x == y).collect()),
            _ => (self.logic.at_least(&a, &b), xs.iter().zip(&ys).map(|(x, y)| x >= y).collect()),
        }
    }
}

#[test]
fn what_is_refuted_has_no_solution_and_extents_hold_every_value() {
    let (mut refuted, mut bounded) = (0, 0);
    for seed in 0..100 {
        let mut builder = Builder::new(seed);
        for round in 0..12 {
            let [(a, xs), (b, ys)] = [(); 2].map(|()| builder.claim(1 + round % 2));
            let solutions: Vec<_> = (0..POINTS).filter(|&at| xs[at] && ys[at]).collect();
            if builder.logic.refutes([a, b]) {
                assert_eq!(solutions, [0; 0], "seed {seed}, round {round}");
                refuted += 1;
            }
            let ((term, values), given) = (builder.term(2), builder.logic.all([a, b]));
            let extent = builder.logic.extent(&Context::default(), &term, given);
            for at in solutions {
                let point = Interval::point(values[at].clone());
                assert!(!extent.as_ref().unwrap().meet(&point).is_empty(), "seed {seed}, round {round}");
            }
            bounded += usize::from(extent.is_some_and(|extent| extent.low.is_some() && extent.high.is_some()));
        }
    }
    assert!(refuted > 300 && bounded > 100, "{refuted} refuted, {bounded} bounded");
}
