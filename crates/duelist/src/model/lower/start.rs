//! How a fight opens: the `start` block, and then the variables that the user starts elsewhere.

use rustc_hash::FxHashSet;

use super::actions::Member;
use super::limits::{WORK_PER_CHECK, interruption};
use super::lowerer::{Global, Lowerer, Place};
use super::report::{Checked, Stop, describe};
use super::value::{Kind, Scalar, Value};
use crate::base::budget::{self, Budget};
use crate::base::error::{Error, shortened};
use crate::base::integer::Int;
use crate::base::source::Span;
use crate::language::parse_expression;
use crate::language::syntax::{Declaration, File, Selector};
use crate::model::code::{Expr, Mistake, Operator, Slot, Statement};
use crate::model::game::{Arithmetic, Game, Plain};
use crate::model::quantity::{Quantity, Side};
use crate::model::setup::{Setup, root_of};
use crate::model::{Rules, VariableKind};

/// One setting of the user's, such as `party[2].hp=30`.
pub(super) struct GivenState<'s> {
    /// Without spaces.
    name: String,
    written: &'s str,
    text: &'s str,
    /// Where the variable's name stands, and the steps into it.
    path: (Span, Vec<Selector>),
}

/// A slot that the user starts elsewhere.
pub(super) struct Move {
    pub(super) slot: Slot,
    value: i128,
    span: Span,
}

impl<'f> Lowerer<'f> {
    /// Reads the names. This comes before the variables are declared, since a field that is given needs a slot.
    pub(super) fn given_states<'s>(&mut self, file: &File, setup: &'s Setup) -> Vec<GivenState<'s>> {
        let mut given = Vec::new();
        for (written, text) in &setup.states {
            let name = written.replace(char::is_whitespace, "");
            let root = root_of(&name);
            let is_declared = |it: &Declaration| matches!(it, Declaration::Var { name, .. } if name.text == root);
            let is_part = root != name && file.declarations.iter().any(is_declared);
            let Ok(path) = (if is_part { self.given_path(&name) } else { Ok(Default::default()) }) else { continue };
            self.assigned.add(root, &path.1);
            given.push(GivenState { name, written, text, path });
        }
        given
    }

    pub(super) fn moves(&mut self, given: &[GivenState], members: &[Member]) -> Vec<Move> {
        let (mut moves, mut moved) = (Vec::new(), FxHashSet::default());
        for state in given {
            self.enter(usize::MAX);
            let own = self.moves_of(state, members).unwrap_or_default();
            match own.first() {
                Some(first) if !own.iter().all(|it| moved.insert(it.slot)) => {
                    self.refuse(
                        first.span,
                        format!("the start of `{}` is given twice", shortened(state.written)),
                        None,
                    );
                }
                _ => moves.extend(own),
            }
        }
        moves
    }

    fn moves_of(&mut self, state: &GivenState, members: &[Member]) -> Checked<Vec<Move>> {
        let is_named = |name: &str| name.chars().filter(|it| *it != ' ').eq(state.name.chars());
        let stock = members.iter().filter_map(Member::recharging).find(|(name, _)| is_named(name)).map(|it| it.1);
        let old = match stock {
            Some(stock) => Value::One(Scalar::in_slot(Kind::Whole, stock.slot)),
            None => self.moved_part(state, self.variables.iter().position(|it| is_named(&it.name)))?,
        };
        let expr = self.given(format!("<state {}>", shortened(state.written)), state.text, parse_expression)?;
        let (new, span) = (self.first_value(&expr)?, expr.span);
        self.expect_storable(&old, &new, span)?;
        let mut moves = Vec::new();
        for (slot, leaf) in old.leaves().into_iter().filter_map(Scalar::slot).zip(new.leaves()) {
            let mut value = self.cell(leaf.numerator.as_constant().ok_or(Stop::Refused)?, span)?;
            if value < 0 && self.variables[slot].kind != VariableKind::Number {
                return Err(self.refuse(span, format!("`{}` cannot be negative", shortened(state.written)), None));
            } else if let Some(stock) = stock.filter(|stock| value > stock.size) {
                return Err(self.refuse(
                    span,
                    format!("`{}` is at most {}", shortened(state.written), stock.size),
                    None,
                ));
            }
            value = stock.map_or(value, |stock| (stock.size - value) * stock.period);
            moves.push(Move { slot, value, span });
        }
        Ok(moves)
    }

    /// What a setting names: a variable, a part of one, or else the slot that has this name.
    fn moved_part(&mut self, state: &GivenState, slot: Option<Slot>) -> Checked<Value> {
        match (self.global(root_of(&state.name)), slot) {
            (Some((_, Global::Variable { now, .. })), _) => {
                let (mut part, mut span) = (now, state.path.0);
                for selector in &state.path.1 {
                    let position = self.constant_step(&part, span, selector)?;
                    let inner = part.parts().nth(position).cloned().ok_or(Stop::Refused)?;
                    (part, span) = (inner, selector.span);
                }
                Ok(part)
            }
            (Some((_, Global::Broken)), _) => Err(Stop::Refused),
            (_, Some(slot)) => Ok(Value::One(Scalar::in_slot(Kind::Whole, slot))),
            (other, None) => {
                let GivenState { name, written, text, .. } = state;
                let error = Error::unknown("variable", written, self.variables.iter().map(|it| it.name.as_str()));
                let is_constant = matches!(other, Some((_, Global::Constant(_))));
                let help = format!("`{name}` is a constant; a parameter is set with `{name}={}`", shortened(text));
                Err(self.reject(if is_constant { error.with_help(help) } else { error }))
            }
        }
    }

    /// The code of the `start` block, and the place of its keyword.
    pub(super) fn start_block(&mut self, file: &'f File) -> (Vec<Statement>, Span) {
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Declaration::Start(block, span) = declaration else { continue };
            self.enter(position);
            let code = self.body(block, Place::Start);
            _ = self.expect_few_steps(self.flow.steps, *span);
            return (code, *span);
        }
        Default::default()
    }
}

/// Runs a `start` block that does not draw, so that the engines see only first values. Then it makes the user's moves.
pub(super) fn settle(rules: &mut Rules, span: Span, moves: &[Move], budget: &Budget) -> Result<(), Error> {
    if !rules.start.is_empty() && !super::draws(&rules.start) {
        let cells = run(rules, span, budget)?;
        rules.variables.iter_mut().zip(cells).for_each(|(variable, cell)| variable.start = cell);
        rules.start.clear();
    }
    for &Move { slot, value, span } in moves {
        let variable = &mut rules.variables[slot];
        // The first turn is still counted.
        let value =
            if rules.starts_at_choice && variable.kind == VariableKind::Turns { value.max(1) - 1 } else { value };
        if rules.start.is_empty() || !variable.is_declared() {
            variable.start = value;
        } else {
            let set = Statement::Set(slot, Expr::Constant(value.into()), span);
            rules.start.extend([set, Statement::Assigned(slot..slot + 1, span)]);
        }
    }
    Ok(())
}

fn run(rules: &Rules, span: Span, budget: &Budget) -> Result<Vec<i128>, Error> {
    let mut game = Game::new(rules, Timed { budget, work: 0, stop: None });
    let fault = game.run_start().err();
    let cells = game.state();
    let outgrown = cells.iter().position(|&cell| Side::of_cell(cell) != Side::Exactly);
    let (message, span) = match (game.arithmetic.stop, fault, outgrown) {
        (Some(stop), ..) => (interruption(stop).0.into(), span),
        (_, Some(fault), _) => (describe(&fault.mistake).0, fault.span),
        (.., Some(slot)) => (format!("this takes `{}` past 4e37", rules.variables[slot].name), span),
        _ => return Ok(cells),
    };
    Err(Error::at(&rules.sources, span, message))
}

/// Plain arithmetic that fails once the time is up.
struct Timed<'b> {
    budget: &'b Budget,
    work: usize,
    stop: Option<budget::Stop>,
}

impl Arithmetic for Timed<'_> {
    type Value = Quantity;

    fn constant(&mut self, value: &Int) -> Quantity {
        Plain.constant(value)
    }

    fn apply(&mut self, operator: Operator, a: &Quantity, b: &Quantity) -> Result<Quantity, Mistake> {
        self.work += 1;
        if self.work.is_multiple_of(WORK_PER_CHECK) {
            self.stop = self.budget.check().err();
        }
        if self.stop.is_some() { Err(Mistake::TooLarge) } else { Plain.apply(operator, a, b) }
    }

    fn decide(&mut self, value: &Quantity) -> Result<Int, Mistake> {
        Plain.decide(value)
    }

    fn store(&mut self, value: Quantity) -> Result<Quantity, Mistake> {
        Plain.store(value)
    }
}
