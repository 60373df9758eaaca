//! Flattens the graph of a turn.

use dashu_ratio::RBig;
use fixedbitset::FixedBitSet;

use super::{Address, Amount, Offer, Op, Program, amounts};
use crate::analysis::dataflow::instruction::{self, Instruction, walk};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::chance::dense::Refusal;
use crate::engines::chance::turn::Reduced;
use crate::engines::reasons::NotDense;
use crate::model::code::{Expr, Formula, Slot, TURNS};
use crate::model::turn::{Next, Stage, TurnGraph};
use crate::model::{Ending, Rules};

/// With fewer steps and no draw, the end of a turn is run as part of each action.
const SHARED_STEPS: usize = 6;

struct Compiler<'g> {
    graph: &'g TurnGraph<'g>,
    ops: Vec<Op>,
    slot_count: usize,
    /// The jumps that leave each open loop.
    breaks: Vec<Vec<Address>>,
    is_in_amount: bool,
}

/// A result of the amount at some address, which is not revealed yet.
struct Hidden {
    slot: Slot,
    handle: Slot,
    amount: Address,
}

impl Program {
    pub(in super::super) fn new(rules: &Rules, budget: &Budget) -> Result<Program, Refusal> {
        let graph = &TurnGraph::new(rules);
        let Reduced { mut flow, tick, slot_count, never_gains } = Reduced::new(graph, budget)?;
        let mut code = Compiler { graph, ops: Vec::new(), slot_count, breaks: Vec::new(), is_in_amount: false };
        let mut steps_of = |stage: Stage| std::mem::take(&mut flow.stages[stage.index()].steps);

        code.block(steps_of(Stage::Start));
        let choice = code.push(Op::Choice);
        let (mut bodies, mut to_close) = (Vec::new(), Vec::new());
        for alternative in graph.choice() {
            budget.check()?;
            bodies.push(code.ops.len());
            code.block(steps_of(alternative.stage));
            let jump = code.push(Op::Jump(choice));
            to_close.extend((graph.next(alternative.stage) == Next::Stage(Stage::Close)).then_some(jump));
        }
        to_close.into_iter().for_each(|jump| code.land(jump));
        let (close, mut size) = (steps_of(Stage::Close), 0);
        walk(&close, &mut |_| size += 1);
        if instruction::draws(&close) || size >= SHARED_STEPS {
            code.push(Op::Join);
        }
        code.block(close);
        code.push(Op::Jump(choice));

        let lines: Vec<_> = match &rules.strategy {
            Some(strategy) => strategy.lines.iter().map(|(action, condition)| (*action, Some(condition))).collect(),
            None => (0..bodies.len()).map(|action| (action, None)).collect(),
        };
        let offer = |(action, condition): (usize, _)| {
            let requirements = graph.choice()[action].requirements.iter().map(|it| &it.holds);
            let binds = rules.strategy.as_ref().is_some_and(|it| it.binds(&rules.actions[action]));
            Offer { action, guard: code.all_or_any(requirements.chain(condition), true), body: bodies[action], binds }
        };
        let offers = lines.into_iter().map(offer).collect();
        let stuck = code.push(Op::End(Ending::Stuck));
        let is_kept = |slot| flow.at_choice.binary_search(slot).is_ok();
        let endings = rules.losses.iter().chain(&rules.wins).filter(|rule| rule.reads.iter().all(is_kept));
        let is_over = code.all_or_any(endings.map(|rule| &rule.holds), false);
        let goal = code.ops.len();
        code.ops.extend(flow.tallies.iter().map(|(slot, _)| Op::Set(*slot, Expr::Constant(Int::ZERO))));
        let value = code.formula(&rules.goal.numerator);
        code.push(Op::Yield(value));

        let tally = |(slot, factor): &(_, Int)| Some((if *slot == TURNS { tick } else { *slot }, factor.to_i64()?));
        let tallies: Vec<_> = flow.tallies.iter().map(tally).collect::<Option<_>>().ok_or(NotDense::LargeNumbers)?;
        let first = |(slot, factor): &(usize, Int)| factor * Int::from(rules.variables[*slot].start);
        let at_start = flow.tallies.iter().map(first).fold(Int::ZERO, |sum, first| sum + first);
        let at_start = match &rules.goal.denominator {
            Expr::Constant(denominator) => RBig::from_parts_signed(at_start.to_big(), denominator.to_big()),
            _ => RBig::ZERO,
        };
        let mut counted = FixedBitSet::with_capacity(code.slot_count);
        counted.extend(tallies.iter().map(|tally| tally.0).chain([tick]));
        let mut program = Program {
            live: Vec::new(),
            reads: Vec::new(),
            variables: rules.variables.len(),
            slot_count: code.slot_count,
            ops: code.ops,
            choice,
            offers,
            owners: rules.actions.iter().map(|action| action.owner).collect(),
            keeps_ends: false,
            stuck,
            is_over,
            goal,
            denominator: rules.goal.denominator.clone(),
            is_chance: rules.goal.is_chance,
            has_wins: !rules.wins.is_empty(),
            tick,
            tallies,
            counted,
            has_payoffs: !flow.is_all_tallies,
            at_start,
            never_gains: never_gains && flow.is_all_tallies,
            period: flow.period,
        };
        program.find_live_slots(budget)?;
        Ok(program)
    }
}

impl Compiler<'_> {
    fn push(&mut self, op: Op) -> Address {
        self.ops.push(op);
        self.ops.len() - 1
    }

    /// Points a jump at the next operation.
    fn land(&mut self, jump: Address) {
        let here = self.ops.len();
        match &mut self.ops[jump] {
            Op::Jump(target) | Op::Unless(_, target) => *target = here,
            Op::Amount(amount) => amount.end = here,
            op => unreachable!("{op:?} does not jump"),
        }
    }

    fn formula(&mut self, formula: &Formula) -> Expr {
        self.block(instruction::lower(self.graph, &formula.prelude));
        formula.value.clone()
    }

    /// Code that yields whether all the formulas hold, or whether any does.
    fn all_or_any<'f>(&mut self, formulas: impl Iterator<Item = &'f Formula>, is_all: bool) -> Address {
        let (start, truth) = (self.ops.len(), |holds: bool| Expr::Constant(holds.into()));
        for formula in formulas {
            let holds = self.formula(formula);
            let settles = if is_all { Expr::If(Box::new([holds, truth(false), truth(true)])) } else { holds };
            self.push(Op::Unless(settles, self.ops.len() + 2));
            self.push(Op::Yield(truth(!is_all)));
        }
        self.push(Op::Yield(truth(is_all)));
        start
    }

    fn block(&mut self, mut steps: Vec<Instruction>) {
        steps.reverse();
        let (variables, mut hidden) = (self.graph.rules.variables.len(), Vec::new());
        loop {
            // An unrolled loop that nothing leaves is just its steps.
            let is_plain = |step: &mut Instruction| matches!(step, Instruction::Block(body) if !body.iter().any(amounts::breaks_out));
            while let Some(Instruction::Block(body)) = steps.pop_if(is_plain) {
                steps.extend(body.into_iter().rev());
            }
            let amount = (!self.is_in_amount).then(|| amounts::take(&mut steps, variables, &mut self.slot_count));
            if let Some(amount) = amount.flatten() {
                [&amount.prelude, &amount.body].into_iter().for_each(|steps| self.reveal_for(steps, &mut hidden));
                self.amount(amount, &mut hidden);
            } else if let Some(step) = steps.pop() {
                self.reveal_for(std::slice::from_ref(&step), &mut hidden);
                self.step(step);
            } else {
                return self.reveal(&mut hidden, |_| true);
            }
        }
    }

    /// Reveals the results that some steps may touch.
    fn reveal_for(&mut self, steps: &[Instruction], hidden: &mut Vec<Hidden>) {
        if hidden.is_empty() {
            return;
        }
        let (mut touched, leaves) =
            (FixedBitSet::with_capacity(self.slot_count), steps.iter().any(amounts::breaks_out));
        let goal = &self.graph.rules.goal;
        walk(steps, &mut |step| {
            touched.insert_range(step.written());
            let mut mark = |expr: &Expr, _| expr.visit_reads(&mut |slots| touched.insert_range(slots));
            step.operands().into_iter().for_each(|operand| mark(operand, None));
            if let Instruction::Check(tests) = step {
                let formulas = tests.iter().map(|&test| &self.graph.tests[test].rule.holds).chain([&goal.numerator]);
                formulas.for_each(|formula| formula.visit_expressions(&mut mark));
                mark(&goal.denominator, None);
            }
        });
        self.reveal(hidden, |slot| leaves || touched.contains(slot));
    }

    fn reveal(&mut self, hidden: &mut Vec<Hidden>, is_wanted: impl Fn(Slot) -> bool) {
        for Hidden { slot, handle, amount } in hidden.extract_if(.., |it| is_wanted(it.slot)) {
            let reveal = self.push(Op::Reveal { slot, handle });
            if let Op::Amount(amount) = &mut self.ops[amount] {
                amount.reveals.push(reveal);
            }
        }
    }

    fn amount(&mut self, amounts::Amount { prelude, body, results }: amounts::Amount, hidden: &mut Vec<Hidden>) {
        self.is_in_amount = true;
        self.block(prelude);
        if matches!(body[..], [Instruction::Draw { .. }]) {
            self.block(body);
        } else {
            let handle = (!results.is_empty()).then_some(self.slot_count);
            self.slot_count += usize::from(handle.is_some());
            let start = self.push(Op::Amount(Box::new(Amount { handle, ..Amount::default() })));
            self.block(body);
            self.land(start);
            hidden.extend(results.into_iter().filter_map(|slot| Some(Hidden { slot, handle: handle?, amount: start })));
        }
        self.is_in_amount = false;
    }

    fn step(&mut self, step: Instruction) {
        match step {
            Instruction::Set(slot, value, _) => self.ops.push(Op::Set(slot, value)),
            Instruction::SetElement(element, value) => self.ops.push(Op::SetElement(element, value)),
            Instruction::Probe(expr, _) => self.ops.push(Op::Probe(expr)),
            Instruction::Fail(_) => self.ops.push(Op::Fail),
            Instruction::Draw { slot, draw, .. } => self.ops.push(Op::Draw(slot, draw)),
            Instruction::Check(tests) => {
                for test in tests.into_iter().map(|test| &self.graph.tests[test]) {
                    let holds = self.formula(&test.rule.holds);
                    self.push(Op::Unless(holds, self.ops.len() + 2));
                    self.push(Op::End(test.ending));
                }
            }
            Instruction::If(test, then, otherwise) => {
                let mut jump = self.push(Op::Unless(test, 0));
                self.block(then);
                if !otherwise.is_empty() {
                    let past = self.push(Op::Jump(0));
                    self.land(std::mem::replace(&mut jump, past));
                    self.block(otherwise);
                }
                self.land(jump);
            }
            Instruction::Block(body) => self.breakable(|code| code.block(body)),
            Instruction::Repeat { slot, first, last, body, .. } => self.breakable(|code| {
                let start = code.push(Op::Set(slot, Expr::Constant(Int::Small(first))));
                code.block(body);
                code.push(Op::Loop { slot, last, body: start + 1 });
            }),
            Instruction::Break => {
                let jump = self.push(Op::Jump(0));
                self.breaks.last_mut().expect("a break is inside a loop").push(jump);
            }
        }
    }

    fn breakable(&mut self, emit: impl FnOnce(&mut Self)) {
        self.breaks.push(Vec::new());
        emit(self);
        self.breaks.pop().into_iter().flatten().for_each(|jump| self.land(jump));
    }
}
