//! Cooldowns and timers as deadlines, so that a turn costs nothing for those that it does not touch.
//!
//! Where many slots count down side by side, one clock counts up instead. A slot then holds the clock's value at which
//! it runs out: it is read as `max(0, slot - clock)`, and set to the clock plus the amount.

use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Expr, Operator, Slot, Statement};
use crate::model::quantity::{Quantity, Side};

/// Larger amounts are left alone, so that a deadline fits a variable.
const WIDEST: usize = 100;

/// The same fight, with two more variables: the clocks of `before` and of `after`.
pub(crate) struct Deadlines {
    pub(crate) rules: Rules,
    /// For each of the fight's variables.
    clock_of: Vec<Option<Slot>>,
}

fn counted_down(statement: &Statement) -> Option<Slot> {
    let Statement::Set(slot, value @ Expr::Binary(Operator::Max, ..), _) = statement else { return None };
    let [Expr::Constant(Int::Small(0)), less @ Expr::Binary(Operator::Subtract, ..)] = value.inner() else {
        return None;
    };
    matches!(less.inner(), [Expr::Slot(same), Expr::Constant(Int::Small(1))] if same == slot).then_some(*slot)
}

/// The longest stretch of statements that count down.
fn ticks(block: &[Statement]) -> std::ops::Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for (index, statement) in block.iter().enumerate() {
        if counted_down(statement).is_none() {
            start = index + 1;
        } else if index + 1 - start > longest.len() {
            longest = start..index + 1;
        }
    }
    longest
}

impl Rules {
    /// `None` unless at least `fewest` slots can be held so.
    pub(crate) fn with_deadlines(&self, fewest: usize) -> Option<Deadlines> {
        let (stretches, count) = ([ticks(&self.before), ticks(&self.after)], self.variables.len());
        (!self.has_chance && self.start.is_empty() && stretches[0].len() + stretches[1].len() >= fewest)
            .then_some(())?;
        let mut clock_of = vec![None; count];
        let mut irregular_writes = vec![0usize; count];
        for ((block, stretch), clock) in [&self.before, &self.after].into_iter().zip(&stretches).zip(count..) {
            let slots = block[stretch.clone()].iter().filter_map(counted_down);
            slots.filter(|&slot| slot < count).for_each(|slot| clock_of[slot] = Some(clock));
        }
        // Beside its one tick, a slot may only be raised or set by a constant that is not negative, and read by name.
        let is_amount = |expr: &Expr| matches!(expr, Expr::Constant(it) if !it.is_negative() && it.bits() < WIDEST);
        for statement in self.statements() {
            statement.visit_expressions(&mut |expr, slots| {
                let Some(slots) = slots.filter(|slots| slots.start < count) else { return };
                let is_raise = matches!(expr, Expr::Binary(Operator::Add, ..))
                    && matches!(expr.inner(), [Expr::Slot(slot), more] if *slot == slots.start && is_amount(more));
                let is_regular = slots.len() == 1 && (is_raise || is_amount(expr));
                slots.for_each(|slot| irregular_writes[slot] += usize::from(!is_regular));
            });
        }
        let mut lists = Vec::new();
        for expr in self.expressions() {
            if let Expr::Element(element) = expr {
                lists.push((element.slots.start, element.slots.end.min(count)));
            }
        }
        lists.sort_unstable();
        lists.dedup();
        let mut read = Vec::from_iter(self.ending_lines().flat_map(|line| &line.reads).copied());
        read.extend(lists.into_iter().flat_map(|(start, end)| start..end));
        read.extend(
            (0..count)
                .filter(|&slot| irregular_writes[slot] > 1 || !is_amount(&Expr::number(self.variables[slot].start))),
        );
        read.into_iter().for_each(|slot| clock_of[slot] = None);
        (clock_of.iter().flatten().count() >= fewest).then_some(())?;

        let mut rules = self.clone();
        let clocks = ["the clock of before", "the clock of after"].map(|name| rules.add_variable(name, 0));
        let clock = |slot: Slot| clock_of.get(slot).copied().flatten();
        for ((block, stretch), own) in [&mut rules.before, &mut rules.after].into_iter().zip(stretches).zip(clocks) {
            let kept = block[stretch.clone()].iter().filter(|it| counted_down(it).and_then(clock).is_none());
            let tick = Statement::set(own, Expr::Slot(own).with(Operator::Add, Expr::number(1)));
            let kept: Vec<_> = kept.cloned().chain([tick]).collect();
            block.splice(stretch, kept);
        }
        rules.blocks_mut().for_each(|block| convert(block, &clock));
        let requirements = rules.actions.iter_mut().flat_map(|action| &mut action.requirements).map(|it| &mut it.holds);
        for formula in requirements.chain(rules.strategy.iter_mut().flat_map(|it| &mut it.lines).map(|it| &mut it.1)) {
            convert(&mut formula.prelude, &clock);
            convert_reads(&mut formula.value, &clock);
        }
        Some(Deadlines { rules, clock_of })
    }
}

impl Deadlines {
    /// The fight's own variables. Its goal is to be read from these. `None` if a deadline or a clock has outgrown a variable.
    pub(crate) fn restored(&self, memory: &[Quantity]) -> Option<Vec<Quantity>> {
        let restore = |(value, clock): (&Quantity, &Option<Slot>)| match clock {
            Some(clock) => (value.side == Side::Exactly && memory[*clock].side == Side::Exactly)
                .then(|| Quantity::exactly((&value.value - &memory[*clock].value).max(Int::ZERO))),
            None => Some(value.clone()),
        };
        memory.iter().zip(&self.clock_of).map(restore).collect()
    }
}

fn convert(block: &mut [Statement], clock: &impl Fn(Slot) -> Option<Slot>) {
    for statement in block {
        match statement {
            Statement::Set(slot, value, _) => {
                convert_reads(value, clock);
                if let Some(clock) = clock(*slot) {
                    *value = value.clone().with(Operator::Add, Expr::Slot(clock));
                }
            }
            Statement::SetElement(element, value) => {
                convert_reads(&mut element.index, clock);
                convert_reads(value, clock);
                if let Some(clock) = clock(element.slots.start) {
                    *value = value.clone().with(Operator::Add, Expr::Slot(clock));
                }
            }
            Statement::If(condition, then, otherwise) => {
                convert_reads(condition, clock);
                convert(then, clock);
                convert(otherwise, clock);
            }
            Statement::Block(body) | Statement::Repeat { body, .. } => convert(body, clock),
            Statement::Draw(..) => unreachable!("only a fight without chance is rewritten"),
            Statement::Assigned(..) | Statement::CheckEndings(_) | Statement::Break | Statement::Fail(..) => {}
        }
    }
}

fn convert_reads(expr: &mut Expr, clock: &impl Fn(Slot) -> Option<Slot>) {
    expr.inner_mut().iter_mut().for_each(|inner| convert_reads(inner, clock));
    if let Expr::Slot(slot) = *expr
        && let Some(clock) = clock(slot)
    {
        *expr = Expr::number(0).with(Operator::Max, Expr::Slot(slot).with(Operator::Subtract, Expr::Slot(clock)));
    }
}
