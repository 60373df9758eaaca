//! Whole fights on the machine, with dice. Each method gives `None` where the machine gives up.

use std::sync::Arc;

use super::WordDice;
use super::program::{Address, Moved, Program, Register};
use crate::model::turn::Stage;
use crate::model::{Ending, Rules};

pub(super) struct Entries {
    /// By their index.
    pub(super) stages: Vec<Address>,
    /// Leaves the strategy's choice, or else the first usable action, in `chosen`.
    pub(super) choice: Address,
    pub(super) chosen: Register,
    pub(super) reports: Vec<(Address, [Register; 2])>,
}

/// Clones share the code.
#[derive(Clone)]
pub(crate) struct Playout {
    code: Arc<(Program<i64>, Entries)>,
    first_state: Option<Vec<i64>>,
    registers: Vec<i64>,
}

impl Playout {
    pub(crate) fn new(rules: &Rules) -> Playout {
        let code = Arc::new(Program::for_playout(rules));
        let first_state = rules.variables.iter().map(|variable| variable.start.try_into().ok()).collect();
        Playout { registers: code.0.registers.clone(), code, first_state }
    }

    /// About the most operations that one move can take.
    pub(crate) fn longest_move(&self) -> u64 {
        self.code.0.longest_move
    }

    /// The variables come first.
    pub(crate) fn registers(&self) -> &[i64] {
        &self.registers
    }

    pub(crate) fn start(&mut self, dice: &mut WordDice) -> Option<Option<Ending>> {
        let state = self.first_state.as_ref()?;
        self.registers[..state.len()].copy_from_slice(state);
        self.stage(Stage::Start, dice)
    }

    /// As [`Game::choice`](crate::model::game::Game::choice).
    #[inline]
    pub(crate) fn choice(&mut self) -> Option<Option<usize>> {
        let (program, entries) = &*self.code;
        let moved = program.run(entries.choice, &mut self.registers, &mut ())?;
        Some((moved == Moved::On).then(|| self.registers[entries.chosen as usize] as usize))
    }

    /// The action must be usable.
    #[inline]
    pub(crate) fn play(&mut self, action: usize, dice: &mut WordDice) -> Option<Option<Ending>> {
        self.stage(Stage::Action(action), dice)
    }

    /// The numerator and denominator of a report, or else of the goal.
    pub(crate) fn fraction(&mut self, report: Option<usize>) -> Option<[i64; 2]> {
        let (program, entries) = &*self.code;
        let (entry, parts) = report.map_or((program.goal, program.goal_parts), |report| entries.reports[report]);
        program.run(entry, &mut self.registers, &mut ())?;
        Some(parts.map(|part| self.registers[part as usize]))
    }

    #[inline]
    fn stage(&mut self, stage: Stage, dice: &mut WordDice) -> Option<Option<Ending>> {
        let (program, entries) = &*self.code;
        let moved = program.run(entries.stages[stage.index()], &mut self.registers, dice)?;
        Some(if let Moved::Ended(ending) = moved { Some(ending) } else { None })
    }
}
