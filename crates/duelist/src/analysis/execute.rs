//! Plays one action on a state of unknowns, with the branches merged into one formula.
//!
//! A mistake in the rules counts as a dead end. A draw is an unknown that every run shares, so two runs that are
//! compared see the same dice; two steps in a row must not draw.

use super::logic::{Claim, Logic, Term};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::base::source::Span;
use crate::model::code::{Draw, Element, Expr, Formula, Operator, Slot, Statement, TURNS};
use crate::model::turn::{Next, Stage, Step, TurnGraph};

const LONGEST_LIST: usize = 12;
const LONGEST_SORTED_LIST: usize = 24;

/// What comes of an action, or of several in a row. It fails where it neither continues nor qualifies.
#[derive(Clone, Debug)]
pub(super) struct Transition {
    /// The requirements of its first action hold.
    pub(super) usable: Claim,
    /// It reaches the next choice, in the state `next`.
    pub(super) continues: Claim,
    pub(super) next: Vec<Term>,
    /// It ends the fight in a way that counts, with the result `end`.
    pub(super) qualifies: Claim,
    pub(super) end: Scoring,
}

/// What the goal makes of a state.
#[derive(Clone, Debug, Default)]
pub(super) struct Scoring {
    pub(super) score: Term,
    pub(super) denominator: Term,
    pub(super) turns: Term,
}

impl Scoring {
    pub(super) fn choose(logic: &mut Logic, claim: Claim, then: &Scoring, otherwise: &Scoring) -> Scoring {
        Scoring {
            score: logic.choose(claim, &then.score, &otherwise.score),
            denominator: logic.choose(claim, &then.denominator, &otherwise.denominator),
            turns: logic.choose(claim, &then.turns, &otherwise.turns),
        }
    }
}

pub(super) fn play(logic: &mut Logic, graph: &TurnGraph, state: &[Term], action: usize) -> Transition {
    let mut run = Run::new(logic, graph, state);
    let alternative = &graph.choice()[action];
    for requirement in alternative.requirements {
        let holds = run.holds(&requirement.holds);
        run.stop_if(!holds);
    }
    let usable = run.alive;
    run.play_from(alternative.stage);
    run.finish(usable)
}

/// Sets the first values by `code` and then by `fixed`, and plays up to the first choice.
pub(super) fn open(
    logic: &mut Logic,
    graph: &TurnGraph,
    state: &[Term],
    code: &[Statement],
    fixed: &[Slot],
) -> Transition {
    let mut run = Run::new(logic, graph, state);
    run.block(code);
    for &slot in fixed {
        run.memory[slot] = Int::from(graph.rules.variables[slot].start).into();
    }
    run.play_from(Stage::Start);
    run.finish(Claim::TRUE)
}

/// That no `win` or `lose` line holds in this state, or meets a mistake.
pub(super) fn is_undecided(logic: &mut Logic, graph: &TurnGraph, state: &[Term]) -> Claim {
    let mut run = Run::new(logic, graph, state);
    graph.due(&(0..state.len())).for_each(|test| run.check(test));
    run.alive
}

/// The goal in this state, and where it is free of mistakes.
pub(super) fn scoring(logic: &mut Logic, graph: &TurnGraph, state: &[Term]) -> (Scoring, Claim) {
    let mut run = Run::new(logic, graph, state);
    let goal = &graph.rules.goal;
    run.block(&goal.numerator.prelude);
    let (numerator, denominator) = (run.number(&goal.numerator.value), run.number(&goal.denominator));
    let score = goal.objective.cost(numerator);
    (Scoring { score, denominator, turns: state[TURNS].clone() }, run.alive)
}

/// Whether an entry of a constant list is an unknown, where otherwise each position is a case. Cases show that a sorted
/// list rises with its index, but the prover can split only so many.
fn is_opaque(entries: &[Int]) -> bool {
    let is_sorted = || entries.is_sorted() || entries.iter().rev().is_sorted();
    entries.len() > LONGEST_SORTED_LIST || entries.len() > LONGEST_LIST && !is_sorted()
}

fn at(position: usize) -> Term {
    Int::Small(position as i64).into()
}

struct Run<'a> {
    logic: &'a mut Logic,
    graph: &'a TurnGraph<'a>,
    memory: Vec<Term>,
    /// The branches taken to get here.
    path: Claim,
    /// On this path, the fight has not ended.
    alive: Claim,
    /// On this path, a `break` is skipping the rest of a loop.
    skipping: Claim,
    exits: Vec<(Claim, Scoring)>,
    /// The places that have drawn so far.
    draws: Vec<Span>,
}

impl<'a> Run<'a> {
    fn new(logic: &'a mut Logic, graph: &'a TurnGraph<'a>, state: &[Term]) -> Self {
        logic.spend(graph.rules.slot_count);
        let mut memory = state.to_vec();
        memory.resize(graph.rules.slot_count, Term::default());
        Run {
            logic,
            graph,
            memory,
            path: Claim::TRUE,
            alive: Claim::TRUE,
            skipping: Claim::FALSE,
            exits: Vec::new(),
            draws: Vec::new(),
        }
    }

    fn finish(self, usable: Claim) -> Transition {
        let Run { logic, graph, alive: continues, memory: mut next, exits, .. } = self;
        next.truncate(graph.rules.variables.len());
        next.shrink_to_fit();
        logic.hold(next.len() * size_of::<Term>());
        let qualifies = logic.any(exits.iter().map(|exit| exit.0));
        let end =
            exits.into_iter().rev().reduce(|rest, (claim, end)| (claim, Scoring::choose(logic, claim, &end, &rest.1)));
        Transition { usable, continues, next, qualifies, end: end.map(|end| end.1).unwrap_or_default() }
    }

    /// Up to the next choice.
    fn play_from(&mut self, stage: Stage) {
        for &step in self.graph.steps(stage) {
            match step {
                Step::Code(code) => self.block(code),
                Step::Test(test) => self.check(test),
                Step::CountTurn => self.memory[TURNS].constant += Int::ONE,
            }
        }
        match self.graph.next(stage) {
            Next::Stage(next) => self.play_from(next),
            Next::Choice => {}
        }
    }

    fn check(&mut self, test: usize) {
        let (rules, test) = (self.graph.rules, &self.graph.tests[test]);
        let claim = self.holds(&test.rule.holds);
        if rules.qualifies(test.ending) && claim != Claim::FALSE {
            let (end, is_sound) = scoring(self.logic, self.graph, &self.memory[..rules.variables.len()]);
            let happens = self.logic.all([claim, self.path, self.alive, !self.skipping, is_sound]);
            self.exits.push((happens, end));
        }
        self.stop_if(claim);
    }

    fn stop_if(&mut self, claim: Claim) {
        let stops = self.logic.all([claim, !self.skipping]);
        self.alive = self.logic.all([self.alive, !stops]);
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.logic.is_spent() || self.skipping == Claim::TRUE {
                return;
            }
            self.logic.spend(1);
            self.execute(statement);
        }
    }

    fn execute(&mut self, statement: &Statement) {
        let skipping = self.skipping;
        match statement {
            Statement::Set(slot, value, _) => {
                let value = self.number(value);
                self.set(*slot, Claim::TRUE, &value);
            }
            Statement::SetElement(element, value) => {
                let positions = self.positions(&element.index, element.slots.len());
                let value = self.number(value);
                for (slot, is_chosen) in element.slots.clone().zip(positions) {
                    self.set(slot, is_chosen, &value);
                }
            }
            Statement::Assigned(..) => {}
            Statement::CheckEndings(slots) => self.graph.due(slots).for_each(|test| self.check(test)),
            Statement::If(condition, then, otherwise) => match self.condition(condition) {
                Claim::TRUE => self.block(then),
                Claim::FALSE => self.block(otherwise),
                claim => self.branch(claim, then, otherwise),
            },
            Statement::Block(body) => {
                self.block(body);
                self.skipping = skipping;
            }
            Statement::Repeat { slot, first, last, body } => {
                for index in *first..=*last {
                    self.logic.spend(1);
                    if self.logic.is_spent() {
                        break;
                    }
                    self.set(*slot, Claim::TRUE, &Int::Small(index).into());
                    self.block(body);
                }
                self.skipping = skipping;
            }
            Statement::Break => self.skipping = Claim::TRUE,
            Statement::Fail(..) => self.stop_if(Claim::TRUE),
            Statement::Draw(slot, draw, span) => {
                let value = self.draw(draw, *span);
                self.set(*slot, Claim::TRUE, &value);
            }
        }
    }

    /// Draws share an unknown only where it has the same distribution in both.
    fn draw(&mut self, draw: &Draw, span: Span) -> Term {
        let operands: Vec<_> = draw.operands().into_iter().map(|operand| self.number(operand)).collect();
        self.logic.spend(self.draws.len() / 16);
        let place = (span, self.draws.iter().filter(|&&earlier| earlier == span).count());
        self.draws.push(span);
        let up_to = |high: Option<Int>| Interval { low: Some(Int::ZERO), high };
        match (draw, &operands[..]) {
            (Draw::Roll { .. }, [low, high]) => {
                let (width, is_empty) = (high - low, !self.logic.at_least(high, low));
                self.stop_if(is_empty);
                let offset = self.logic.drawn(
                    place,
                    vec![width.clone()],
                    up_to(width.as_constant().map(|width| width.max(&Int::ZERO).clone())),
                );
                let fits = self.logic.at_least(&width, &offset);
                low + &self.logic.choose(fits, &offset, &width)
            }
            (Draw::Chance { .. }, [numerator, denominator]) if denominator.as_constant().is_some() => {
                let ticket = self.logic.drawn(place, vec![denominator.clone()], up_to(Some(&denominator.constant - 1)));
                let misses = self.logic.at_least(&ticket, numerator);
                self.logic.choose(misses, &Term::default(), &Int::ONE.into())
            }
            (Draw::Chance { .. }, _) => self.logic.drawn(place, operands, up_to(Some(Int::ONE))),
            (Draw::Dice { .. }, [count, sides]) => {
                let most = count.as_constant().zip(sides.as_constant()).map(|(count, sides)| count * (sides - 1));
                count + &self.logic.drawn(place, operands.clone(), up_to(most.filter(|most| !most.is_negative())))
            }
            (Draw::Pool { explodes, .. }, [count, sides, ..]) => {
                let most = count.as_constant().zip(sides.as_constant()).map(|(count, sides)| count * sides);
                let most = most.filter(|most| !explodes && !most.is_negative());
                self.logic.drawn(place, operands.clone(), up_to(most))
            }
            (Draw::Binomial { .. }, [count, ..]) => {
                let most = count.as_constant().filter(|most| !most.is_negative()).cloned();
                self.logic.drawn(place, operands.clone(), up_to(most))
            }
            _ => {
                let last = Int::Small(operands.len().saturating_sub(1) as i64);
                self.logic.drawn(place, operands, up_to(Some(last))).shifted(1)
            }
        }
    }

    fn branch(&mut self, claim: Claim, then: &[Statement], otherwise: &[Statement]) {
        self.logic.spend(self.memory.len() / 2);
        let (memory, path, alive, skipping) = (self.memory.clone(), self.path, self.alive, self.skipping);
        let [then, otherwise] = [(claim, then), (!claim, otherwise)].map(|(side, statements)| {
            (self.path, self.alive, self.skipping) = (self.logic.all([path, alive, side]), Claim::TRUE, skipping);
            self.block(statements);
            (std::mem::replace(&mut self.memory, memory.clone()), self.alive, self.skipping)
        });
        self.memory = then.0.iter().zip(&otherwise.0).map(|(a, b)| self.logic.choose(claim, a, b)).collect();
        let survives = self.logic.either(claim, then.1, otherwise.1);
        (self.path, self.alive) = (path, self.logic.all([alive, survives]));
        self.skipping = self.logic.either(claim, then.2, otherwise.2);
    }

    fn set(&mut self, slot: Slot, claim: Claim, value: &Term) {
        let happens = self.logic.all([claim, !self.skipping]);
        self.memory[slot] = self.logic.choose(happens, value, &self.memory[slot]);
    }

    fn holds(&mut self, formula: &Formula) -> Claim {
        self.block(&formula.prelude);
        self.condition(&formula.value)
    }

    /// Counted from 1. Play stops if it is outside the list.
    fn index(&mut self, index: &Expr, length: usize) -> Term {
        let index = self.number(index);
        let inside = [self.logic.at_least(&index, &at(1)), self.logic.at_least(&at(length), &index)];
        let inside = self.logic.all(inside);
        self.stop_if(!inside);
        index
    }

    /// Where the index names each position.
    fn positions(&mut self, index: &Expr, length: usize) -> Vec<Claim> {
        let index = self.index(index, length);
        self.logic.spend(length);
        let length = if self.logic.is_spent() { 0 } else { length };
        (1..=length).map(|position| self.logic.equal(&index, &at(position))).collect()
    }

    fn select(&mut self, index: &Expr, length: usize, entry: impl Fn(&Self, usize) -> Term) -> Term {
        let mut sum = Term::default();
        for (position, is_chosen) in self.positions(index, length).into_iter().enumerate() {
            let entry = entry(self, position);
            self.logic.spend(sum.parts.len() / 4);
            if !self.logic.is_spent() {
                sum = &sum + &self.logic.choose(is_chosen, &entry, &Term::default());
            }
        }
        sum
    }

    /// Evaluates a branch of an `if` expression, whose mistakes count only where it is taken.
    fn lazily<T: Default>(&mut self, taken: Claim, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        if taken == Claim::FALSE {
            return T::default();
        }
        let alive = std::mem::replace(&mut self.alive, Claim::TRUE);
        let value = evaluate(self);
        let is_sound = self.logic.any([!taken, self.alive]);
        self.alive = self.logic.all([alive, is_sound]);
        value
    }

    fn condition(&mut self, expr: &Expr) -> Claim {
        match expr {
            Expr::Binary(operator @ (Operator::Less | Operator::LessOrEqual | Operator::Equal), operands, _) => {
                let (a, b) = (self.number(&operands[0]), self.number(&operands[1]));
                match operator {
                    Operator::Less => !self.logic.at_least(&a, &b),
                    Operator::LessOrEqual => self.logic.at_least(&b, &a),
                    _ => self.logic.equal(&a, &b),
                }
            }
            Expr::If(parts) => {
                let claim = self.condition(&parts[0]);
                let then = self.lazily(claim, |run| Some(run.condition(&parts[1]))).unwrap_or(Claim::FALSE);
                let otherwise = self.lazily(!claim, |run| Some(run.condition(&parts[2]))).unwrap_or(Claim::FALSE);
                self.logic.either(claim, then, otherwise)
            }
            _ => {
                let value = self.number(expr);
                !self.logic.equal(&value, &Term::default())
            }
        }
    }

    fn number(&mut self, expr: &Expr) -> Term {
        self.logic.spend(1);
        match expr {
            _ if self.logic.is_spent() => Term::default(),
            Expr::Constant(value) => value.clone().into(),
            Expr::Slot(slot) => self.memory[*slot].clone(),
            Expr::Element(element) => {
                let Element { slots, index, .. } = &**element;
                self.select(index, slots.len(), |run, position| run.memory[slots.start + position].clone())
            }
            Expr::Table(entries, index, _) if is_opaque(entries) => {
                let index = self.index(index, entries.len());
                self.logic.entry(entries, index)
            }
            Expr::Table(entries, index, _) => self.select(index, entries.len(), |_, at| entries[at].clone().into()),
            Expr::If(parts) => {
                let claim = self.condition(&parts[0]);
                let then = self.lazily(claim, |run| run.number(&parts[1]));
                let otherwise = self.lazily(!claim, |run| run.number(&parts[2]));
                self.logic.choose(claim, &then, &otherwise)
            }
            Expr::Binary(Operator::Less | Operator::LessOrEqual | Operator::Equal, ..) => {
                let claim = self.condition(expr);
                self.logic.choose(claim, &Int::ONE.into(), &Term::default())
            }
            Expr::Binary(operator, operands, _) => {
                let (a, b) = (self.number(&operands[0]), self.number(&operands[1]));
                self.logic.spend((a.parts.len() + b.parts.len()) / 4);
                self.arithmetic(*operator, &a, &b)
            }
        }
    }

    fn arithmetic(&mut self, operator: Operator, a: &Term, b: &Term) -> Term {
        match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => self.logic.product(a, b),
            Operator::Divide | Operator::Remainder => {
                let is_zero = self.logic.equal(b, &Term::default());
                self.stop_if(is_zero);
                let quotient = self.logic.quotient(a, b);
                if operator == Operator::Divide { quotient } else { a - &self.logic.product(&quotient, b) }
            }
            Operator::Min | Operator::Max => {
                let a_is_more = self.logic.at_least(a, b);
                let (then, otherwise) = if operator == Operator::Max { (a, b) } else { (b, a) };
                self.logic.choose(a_is_more, then, otherwise)
            }
            Operator::Less | Operator::LessOrEqual | Operator::Equal => unreachable!("comparisons are conditions"),
        }
    }
}
