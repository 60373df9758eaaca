//! Allocation of the turns among independent parts, such as health, mana and rage.
//!
//! It applies where groups of variables share only the turns and one counter, which is raced to a threshold or totalled
//! within a limit on turns. Each part is solved alone for every count of turns, and the tables are joined by a (max, +)
//! convolution. So the parts' states add up, where a search multiplies them. `docs/internals/allocation.md` has more.

mod layers;
mod split;

use dashu_ratio::RBig;

use super::outcome::{Attempt, Claim, NoProof, Outcome, Partial, Play};
use super::reasons::{Argument, Cause, Method, Objection};
use super::solver::{Problem, Solver, exact_start};
use crate::base::budget::{Budget, Meter, Stop};
use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Expr, TURNS};
use crate::model::machine::Program;
use crate::plan::Plan;
use layers::{Label, Layers};
use split::Split;

/// The convolution takes the square of the turns.
const MOST_TURNS: i128 = 20_000;

/// Each part has a copy of the rules, and of the whole state.
const MOST_VARIABLES: usize = 200;
const MOST_ACTIONS: usize = 2_000;

/// Without a limit on turns, an untimed part must be proved to have no more states than this.
const MOST_STATES: i128 = 1 << 20;

pub(crate) struct Allocation;

/// An untimed part, for each count of turns so far.
struct Table<'p> {
    layers: Layers<'p>,
    /// Its best play of at most so many turns. `None` is to play nothing.
    own: Vec<Option<Label>>,
    /// The best progress together with the parts before it, and how many of the turns it takes then.
    joint: Vec<(i128, usize)>,
}

struct Allocator<'p> {
    split: &'p Split,
    timed: Layers<'p>,
    tables: Vec<Table<'p>>,
    /// How many turns of the timed part have been played.
    turns: usize,
    /// The play of the timed part that ends best, with the progress of all the parts.
    best: Option<(i128, Label)>,
}

impl Solver for Allocation {
    fn name(&self) -> &'static str {
        "leap by allocation"
    }

    fn work(&self, problem: &mut Problem, known: Partial, budget: &Budget, allowance: u64) -> Attempt {
        let (rules, start) = (problem.rules, exact_start(problem.rules)?);
        let split = split_of(rules, &start)?;
        let facts = &problem.analysis().facts.variable_facts;
        let states = |part: &split::Part| {
            let mut widths =
                part.variables.iter().map(|&slot| facts[slot].greatest?.checked_sub(facts[slot].least? - 1));
            widths.try_fold(1i128, |product, width| product.checked_mul(width?))
        };
        let is_short = rules.goal.turn_limit.is_some_and(|limit| limit <= MOST_TURNS);
        let is_small = split.untimed.iter().all(|part| states(part).is_some_and(|states| states <= MOST_STATES));
        let may_be_short = split.counter.is_race && known.bound.is_none_or(|bound| bound <= MOST_TURNS.into());
        (is_short || is_small && may_be_short).then_some(()).ok_or(Objection::TooLongToAllocate)?;
        allocate(rules, &split, &start, &mut Meter::new(budget, allowance))
    }
}

#[cfg(test)]
pub(crate) fn solve(rules: &Rules, budget: &Budget, allowance: u64) -> Attempt {
    let start = exact_start(rules)?;
    allocate(rules, &split_of(rules, &start)?, &start, &mut Meter::new(budget, allowance))
}

fn split_of(rules: &Rules, start: &[i128]) -> Result<Split, Objection> {
    if rules.variables.len() > MOST_VARIABLES || rules.actions.len() > MOST_ACTIONS {
        return Err(Objection::TooLargeToDerive);
    }
    split::split(rules, start).ok_or(Objection::NoParts)
}

fn allocate(rules: &Rules, split: &Split, start: &[i128], meter: &mut Meter) -> Attempt {
    let Expr::Constant(denominator) = &rules.goal.denominator else { return Err(Objection::NotLinear) };
    // Half a word leaves room to count the turns.
    let cells = start.iter().chain(&[0]).map(|&cell| i64::try_from(cell).ok().filter(|cell| *cell < i64::MAX / 2));
    let cells: Vec<_> = cells.collect::<Option<_>>().ok_or(Objection::StartTooLarge)?;
    let parts = || split.untimed.iter().chain([&split.timed]);
    let programs: Vec<Program<i64>> = parts().map(|part| Program::new(&part.rules)).collect();
    let mut layers = parts().zip(&programs).map(|(part, program)| Layers::new(split, part, program, cells.clone()));
    let table = |layers| Table { layers, own: vec![None], joint: vec![(0, 0)] };
    let tables = layers.by_ref().take(split.untimed.len()).map(table).collect();
    let timed = layers.next().expect("the timed part is the last");
    let mut allocator = Allocator { split, timed, tables, turns: 0, best: None };

    let (counter, result) = (&split.counter, allocator.run(meter));
    let states = allocator.tables.iter().map(|table| &table.layers).chain([&allocator.timed]).map(Layers::state_count);
    let parts = parts().map(|part| part.variables.clone()).zip(states).filter(|part| !part.0.is_empty()).collect();
    let turn = RBig::from(start[TURNS] + allocator.turns as i128);
    let outcome = match (result, allocator.best.filter(|_| !counter.is_race || allocator.is_won())) {
        (Err(NoProof::Declined(objection)), _) => return Err(objection),
        (Err(NoProof::Stopped(stop)), _) => Outcome::Stopped(stop, Partial::new(None, counter.is_race.then_some(turn))),
        (Ok(()), None) => Outcome::Unwinnable(Cause::PartsFallShort),
        (Ok(()), Some((progress, label))) => {
            let total = rules.goal.objective.cost(&counter.deficit - Int::from(progress));
            let total = RBig::from_parts_signed(total.to_big(), denominator.to_big());
            let play = allocator.plan(rules, &label).and_then(|plan| Play::up_to_the_end(rules, plan, meter.budget));
            Outcome::of_bound(play, Some(if counter.is_race { turn - RBig::ONE } else { total }), None, meter.budget)
        }
    };
    Ok(Claim::of_bound(Method::Allocation, outcome, Argument::Allocation { counter: counter.slot, parts }))
}

impl Allocator<'_> {
    fn is_won(&self) -> bool {
        self.split.counter.is_race && self.best.is_some_and(|best| Int::from(best.0) >= self.split.counter.deficit)
    }

    fn run(&mut self, meter: &mut Meter) -> Result<(), NoProof> {
        while !self.is_won() && !self.timed.is_over() {
            if self.turns as i128 == MOST_TURNS {
                return Err(Stop::Work.into());
            }
            let used = self.tables.iter().map(|table| table.layers.bytes()).sum::<usize>() + self.timed.bytes();
            let room = (meter.budget.memory_limit / 2).saturating_sub(used);
            for index in 0..self.tables.len() {
                let (earlier, table) = self.tables.split_at_mut(index);
                table[0].extend(earlier.last(), room, meter)?;
            }
            let (joint, best) = (self.tables.last().map(|table| &table.joint), &mut self.best);
            self.timed.advance(room, meter, |label| {
                let progress = label.progress + joint.map_or(0, |joint| joint[label.spared as usize].0);
                if best.is_none_or(|best| progress > best.0) {
                    *best = Some((progress, label));
                }
            })?;
            self.turns += 1;
        }
        Ok(())
    }

    /// The timed part's play, with those of the others one after another in the turns that it spares.
    fn plan(&self, rules: &Rules, label: &Label) -> Option<Plan> {
        let (mut left, mut others) = (label.spared as usize, Vec::new());
        for table in self.tables.iter().rev() {
            let taken = table.joint[left].1;
            others.extend(table.own[taken].iter().flat_map(|label| table.layers.actions(label)).flatten());
            left -= taken;
        }
        let mut others = others.into_iter();
        let actions =
            self.timed.actions(label).into_iter().map(|own| own.or_else(|| others.next()).or(self.split.filler()));
        let names = rules.actions.iter().map(|action| action.name.clone()).collect();
        Some(Plan::folded(names, &actions.collect::<Option<Vec<_>>>()?))
    }
}

impl Table<'_> {
    /// By one more turn. Of equal plays the longest is kept, which leaves the fewest turns to fill.
    fn extend(&mut self, earlier: Option<&Table>, room: usize, meter: &mut Meter) -> Result<(), NoProof> {
        let (turns, progress) = (self.own.len(), |play: &Option<Label>| play.map_or(0, |label| label.progress));
        let mut best = self.own[turns - 1];
        self.layers.advance(room, meter, |label| {
            if label.progress >= progress(&best) {
                best = Some(label);
            }
        })?;
        self.own.push(best);
        meter.spend(turns / 4)?;
        let joint =
            |taken: usize| (progress(&self.own[taken]) + earlier.map_or(0, |it| it.joint[turns - taken].0), taken);
        self.joint.extend((if earlier.is_some() { 0 } else { turns }..=turns).map(joint).max());
        Ok(())
    }
}
