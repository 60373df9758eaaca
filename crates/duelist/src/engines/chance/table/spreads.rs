//! The distributions of stages, remembered by the variables that decide them.

use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::base::budget::Budget;
use crate::engines::chance::mdp::{Constant, Mdp};
use crate::engines::chance::turn::{Fate, Interruption, Runner, Turn, Word};
use crate::model::turn::Stage;

/// All is forgotten past this, or past a share of the memory limit.
const MOST_BYTES: usize = 128 << 20;

pub(super) struct Branch {
    pub(super) fate: Fate,
    pub(super) chance: Constant,
    pub(super) reward: Constant,
}

pub(super) struct Spread {
    /// Those that go on come first.
    pub(super) branches: Vec<Branch>,
    /// The stage's outputs for each branch that goes on, end to end.
    pub(super) outputs: Vec<Word>,
    pub(super) mean_reward: Constant,
}

#[derive(Default)]
pub(super) struct Spreads {
    /// By the stage's index and its inputs.
    known: FxHashMap<Box<[Word]>, Rc<Spread>>,
    key: Vec<Word>,
    pub(super) bytes: usize,
    /// Whether a branch that goes on has had a positive reward, and a negative one.
    pub(super) has_gain: bool,
    pub(super) has_loss: bool,
}

impl Spreads {
    pub(super) fn of(
        &mut self,
        stage: Stage,
        state: &[Word],
        (turn, runner): (&Turn, &mut Runner),
        mdp: &mut Mdp,
        budget: &Budget,
    ) -> Result<Rc<Spread>, Interruption> {
        self.key.clear();
        self.key.push(stage.index() as Word);
        self.key.extend(turn.program(stage).inputs.iter().map(|&slot| state[slot]));
        if let Some(spread) = self.known.get(&self.key[..]) {
            return Ok(spread.clone());
        }
        let (mut branches, mut outputs, mut mean) = (Vec::new(), Vec::new(), RBig::ZERO);
        runner.run(stage, state, budget, |outcome| {
            if !outcome.reward.is_zero() {
                mean += &outcome.chance * &outcome.reward;
                self.has_gain |= outcome.fate == Fate::GoesOn && outcome.reward > RBig::ZERO;
                self.has_loss |= outcome.fate == Fate::GoesOn && outcome.reward < RBig::ZERO;
            }
            outputs.extend(outcome.outputs);
            let (chance, reward) = (mdp.constant(&outcome.chance), mdp.constant(&outcome.reward));
            branches.push(Branch { fate: outcome.fate, chance, reward });
        })?;
        if self.bytes > MOST_BYTES.min(budget.memory_limit / 8) {
            (self.known, self.bytes) = Default::default();
        }
        self.bytes += 256 + (self.key.len() + outputs.capacity()) * 8 + branches.capacity() * size_of::<Branch>();
        let spread = Rc::new(Spread { branches, outputs, mean_reward: mdp.constant(&mean) });
        self.known.insert(self.key[..].into(), spread.clone());
        Ok(spread)
    }
}
