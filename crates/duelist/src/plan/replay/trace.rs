//! Tells of each action, draw and assignment as it is played.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::reading::{self, Reading};
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::base::source::{FileId, Span};
use crate::model::Rules;
use crate::model::code::{Draw, Mistake, Operator, Slot, TURNS};
use crate::model::game::{Arithmetic, Plain};
use crate::model::quantity::Quantity;

/// Something that happens in a replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A turn has begun, and this is its number.
    Turn(Number),
    /// The plan plays this action.
    Action(&'a str),
    /// Dice were thrown, or another draw was made.
    #[non_exhaustive]
    Draw {
        /// Its source text.
        text: &'a str,
        /// What it gave. For `pick`, that is the entry's place in the list.
        result: Reading,
    },
    /// An assignment has run.
    #[non_exhaustive]
    Assignment {
        /// The name of the text that it stands in, unless that is the fight's own.
        file: Option<&'a str>,
        /// Its line there, counted from 1.
        line: usize,
        /// Its source text.
        text: &'a str,
        /// Each variable that it changed, with the old value and the new.
        changes: Vec<(&'a str, Reading, Reading)>,
    },
}

pub(crate) type Listener<'l> = &'l mut dyn FnMut(Event<'_>);

/// Gives the result of a draw with these operands.
pub(crate) type Thrower = Box<dyn FnMut(&Draw, &[Int]) -> Result<Int, Mistake>>;

/// Plain arithmetic that tells a listener, if there is one.
pub(super) struct Tracer<'r, 'l> {
    rules: &'r Rules,
    listener: Option<Listener<'l>>,
    pub(super) dice: Option<Thrower>,
    /// The state as the listener knows it.
    told: Vec<Quantity>,
    newlines: FxHashMap<FileId, Vec<usize>>,
}

impl<'r, 'l> Tracer<'r, 'l> {
    pub(super) fn new(rules: &'r Rules, listener: Option<Listener<'l>>) -> Self {
        let mut tracer = Tracer { rules, listener, dice: None, told: Vec::new(), newlines: FxHashMap::default() };
        if tracer.listener.is_some() {
            tracer.told = rules.variables.iter().map(|variable| Quantity::exactly(variable.start.into())).collect();
        }
        tracer
    }

    pub(super) fn tell_turn(&mut self, memory: &[Quantity]) {
        if let Some(listener) = &mut self.listener
            && self.told[TURNS] != memory[TURNS]
        {
            self.told[TURNS] = memory[TURNS].clone();
            listener(Event::Turn(reading::number(&memory[TURNS])));
        }
    }

    pub(super) fn tell_action(&mut self, memory: &[Quantity], action: usize) {
        self.tell_turn(memory);
        if let Some(listener) = &mut self.listener {
            listener(Event::Action(&self.rules.actions[action].name));
        }
    }
}

impl Arithmetic for Tracer<'_, '_> {
    type Value = Quantity;

    fn constant(&mut self, value: &Int) -> Quantity {
        Plain.constant(value)
    }

    fn apply(&mut self, operator: Operator, a: &Quantity, b: &Quantity) -> Result<Quantity, Mistake> {
        Plain.apply(operator, a, b)
    }

    fn decide(&mut self, value: &Quantity) -> Result<Int, Mistake> {
        Plain.decide(value)
    }

    fn store(&mut self, value: Quantity) -> Result<Quantity, Mistake> {
        Plain.store(value)
    }

    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        self.dice.as_mut().map_or_else(|| Plain.draw(draw, operands), |dice| dice(draw, operands))
    }

    fn drawn(&mut self, draw: &Draw, result: &Int, memory: &[Quantity], span: Span) {
        self.tell_turn(memory);
        // The pick of a random enemy has no text.
        let Some(listener) = self.listener.as_mut().filter(|_| span != Span::default()) else { return };
        let result = match draw {
            Draw::Chance { .. } => Reading::Truth(!result.is_zero()),
            _ => Reading::Number(Number(result.to_big().into())),
        };
        listener(Event::Draw { text: span.text(&self.rules.sources), result });
    }

    fn assigned(&mut self, slots: &Range<Slot>, memory: &[Quantity], span: Span) {
        self.tell_turn(memory);
        let Some(listener) = &mut self.listener else { return };
        let rules = self.rules;
        let mut changes = Vec::new();
        for slot in slots.clone() {
            let old = std::mem::replace(&mut self.told[slot], memory[slot].clone());
            if old != memory[slot] {
                let [old, new] = [&old, &memory[slot]].map(|value| Reading::of(rules, slot, value));
                changes.push((rules.variables[slot].name.as_str(), old, new));
            }
        }
        let source = &rules.sources[span.file];
        let newlines =
            self.newlines.entry(span.file).or_insert_with(|| source.text.match_indices('\n').map(|it| it.0).collect());
        let file = (span.file != FileId::MAIN).then_some(&*source.name);
        let line = 1 + newlines.partition_point(|&newline| newline < span.start as usize);
        listener(Event::Assignment { file, line, text: span.text(&rules.sources), changes });
    }
}
