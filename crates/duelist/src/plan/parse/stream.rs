//! Reads a plan in pieces and folds it as it goes, so that a long plan takes less memory than its text.

use std::io::Read;

use rustc_hash::FxHashMap;

use super::Reader;
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Offset};
use crate::base::input::PLAN;
use crate::base::source::characters::name_length;
use crate::plan::{Item, Plan, Step};

const PIECE: usize = 1 << 20;
/// The first so many steps are kept as they are written. Later actions are folded, so many at a time.
const BATCH: usize = 1 << 16;
/// An action that is repeated more often stays one step.
const LONGEST_SPELT: u128 = 64;
/// After a batch that hardly folds, so many are not tried.
const BATCHES_SKIPPED: usize = 15;
/// A step, the room that its vector grows into, and the replay's copy.
const BYTES_PER_STEP: usize = 4 * size_of::<Step>();

/// The plan so far.
pub(super) struct Draft<'b> {
    pub(super) plan: Plan,
    /// The actions, and the parts so far.
    pub(super) names: FxHashMap<String, Item>,
    /// The actions that follow the plan's steps.
    batch: Vec<usize>,
    unfolded: usize,
    bytes: usize,
    budget: &'b Budget,
}

/// Reads the plan in a text, over these actions. Messages call it by `name`.
pub(crate) fn read(name: &str, reader: impl Read, actions: &[String], budget: &Budget) -> Result<Plan, Error> {
    read_in_pieces(name, reader, actions, budget, PIECE)
}

pub(super) fn read_in_pieces(
    name: &str,
    reader: impl Read,
    actions: &[String],
    budget: &Budget,
    piece: usize,
) -> Result<Plan, Error> {
    let names = actions.iter().enumerate().map(|(action, name)| (name.clone(), Item::Action(action))).collect();
    let mut draft = Draft { plan: Plan::over(actions), names, batch: Vec::new(), unfolded: 0, bytes: 0, budget };
    let (mut pieces, mut text) = (PLAN.pieces(name, reader, piece)?, String::new());
    let (mut offset, mut is_begun) = (Offset::default(), false);
    loop {
        let is_last = !pieces.append_to(&mut text)?;
        let end = if is_last { text.len() } else { last_cut(&text) };
        let mut reader = Reader { name, text: &text[..end], position: 0, draft: &mut draft };
        reader.lines(is_begun).map_err(|error| error.moved(offset))?;
        if is_last {
            return draft.flush().map(|()| draft.plan);
        }
        offset.pass(&text[..end]);
        is_begun = if end == 0 { is_begun } else { !text[..end].ends_with(['\n', '\r', ';']) };
        text.drain(..end);
        budget.check().map_err(refusal)?;
        draft.expect_room(text.capacity())?;
    }
}

/// The last place where one step or line has surely ended and no bracket is open, or 0.
fn last_cut(text: &str) -> usize {
    let (mut cut, mut depth, mut is_comment, mut is_definition) = (0, 0usize, false, false);
    let (mut previous, mut last_mark) = (' ', '\n');
    for (position, character) in text.char_indices() {
        match character {
            '\n' | '\r' | ';' if depth == 0 && !(is_comment && character == ';') => {
                (cut, is_comment, is_definition) = (position + 1, false, false);
            }
            '\n' | '\r' => is_comment = false,
            _ if is_comment => {}
            '#' => is_comment = true,
            '=' => is_definition = true,
            _ if depth == 0 && !is_definition && " \t,".contains(previous) && !"\n\r;*".contains(last_mark) => {
                let starts_step = character == '(' || name_length(character.encode_utf8(&mut [0; 4])) > 0;
                cut = if starts_step { position } else { cut };
            }
            _ => {}
        }
        match character {
            '(' | '[' if !is_comment => depth += 1,
            ')' | ']' if !is_comment => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = character;
        last_mark = if " \t".contains(character) { last_mark } else { character };
    }
    cut
}

impl Draft<'_> {
    pub(super) fn play(&mut self, step: Step) -> Result<(), Error> {
        match step.item {
            Item::Action(action) if self.plan.steps.len() >= BATCH && step.count <= LONGEST_SPELT => {
                self.batch.extend(std::iter::repeat_n(action, step.count as usize));
                if self.batch.len() >= BATCH { self.flush() } else { Ok(()) }
            }
            _ => {
                self.flush()?;
                self.plan.steps.push(step);
                self.keep(1)
            }
        }
    }

    pub(super) fn define(&mut self, name: &str, steps: Vec<Step>) -> Result<(), Error> {
        self.names.insert(name.to_owned(), Item::Part(self.plan.define(name.to_owned(), steps)));
        self.bytes += 2 * name.len();
        self.keep(2)
    }

    /// Counts the memory of so many more steps.
    pub(super) fn keep(&mut self, steps: usize) -> Result<(), Error> {
        self.bytes += steps * BYTES_PER_STEP;
        self.expect_room(0)
    }

    fn expect_room(&self, more: usize) -> Result<(), Error> {
        // The rest is for the piece of text, the rules and the program itself.
        if self.bytes + more > self.budget.memory_limit / 4 * 3 { Err(refusal(Stop::Memory)) } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Error> {
        let steps: Vec<_> = if self.batch.len() >= BATCH / 16 && self.unfolded == 0 {
            let steps = Plan::folded(self.plan.actions.clone(), &self.batch).steps;
            self.unfolded = if written(&steps) > self.batch.len() / 2 { BATCHES_SKIPPED } else { 0 };
            steps
        } else {
            self.unfolded = self.unfolded.saturating_sub(1);
            self.batch.chunk_by(|a, b| a == b).map(|run| Step::action(run[0], run.len() as u128)).collect()
        };
        self.batch.clear();
        self.keep(written(&steps))?;
        self.plan.steps.extend(steps);
        Ok(())
    }
}

fn written(steps: &[Step]) -> usize {
    steps.iter().map(|step| if let Item::Group(inner) = &step.item { 1 + written(inner) } else { 1 }).sum()
}

fn refusal(stop: Stop) -> Error {
    let help = "raise the limit, or write its repeats short, as in `(attack*3 cure)*1000`";
    match stop {
        Stop::Memory => Error::new("the plan does not fit the memory limit").with_help(help),
        Stop::Cancelled => Error::new("it was interrupted while the plan was read"),
        Stop::Time | Stop::Work => Error::new("the time limit was reached while the plan was read").with_help(help),
    }
}
