//! Walks a plan in time that follows its text, not its length.
//!
//! Long repeats and named parts are fast-forwarded. No summary covers a step that is illegal or ends the fight, so that
//! step is always played for real, at its exact place.

use rustc_hash::FxHashMap;

use super::walk::{End, Refusal, action_numbers, conclusion, refusal};
use crate::base::budget::Budget;
use crate::fast_forward::{Forward, Halt, Leaf, Meter, Point, Run, Source, summary_of};
use crate::model::Rules;
use crate::model::code::{Fault, Mistake};
use crate::model::game::{Game, Plain};
use crate::plan::{Item, Plan, Step};

/// A step of up to this many actions is quicker to play than to summarise.
const SHORT: u128 = 40;

/// Summarising takes time for every variable. With more than these, a step must be longer to repay it.
const NARROW: usize = 200;
const SHORT_PER_VARIABLE: u128 = 4;

/// Deeper parts are opened first, since fast-forwarding recurses.
const DEEPEST: usize = 200;

/// The work that fast-forwarding gets before plain play has a go, at this many actions for each unit.
const FIRST_ALLOWANCE: u64 = 50_000;
const ACTIONS_PER_WORK: u64 = 8;

/// The summaries tried for a part before it is played again. One may be needed for each remainder of `turns`.
const PART_VARIANTS: usize = 400;

/// As [`stride`], with the cooldowns and timers held as deadlines if there are at least `many`.
pub(super) fn stride_sparsely<'r>(game: &mut Game<'r>, plan: &Plan, many: usize, budget: &Budget) -> (End<'r>, u128) {
    let rules = game.rules;
    let Some(deadlines) = rules.with_deadlines(many) else { return stride(game, plan, budget) };
    let mut sparse = Game::new(&deadlines.rules, Plain);
    let (end, played) = stride(&mut sparse, plan, budget);
    let Some(restored) = deadlines.restored(&sparse.memory) else { return stride(game, plan, budget) };
    game.memory.iter_mut().zip(restored).for_each(|(value, new)| *value = new);
    let end = match end {
        End::Ended(ending) => End::Ended(ending),
        End::Unfinished => End::Unfinished,
        End::Stopped(stop) => End::Stopped(stop),
        End::Faulty(fault) => End::Faulty(fault),
        End::Illegal(action, Refusal::Over(ending)) => End::Illegal(action, Refusal::Over(ending)),
        End::Illegal(action, Refusal::Strategy(other)) => End::Illegal(action, Refusal::Strategy(other)),
        End::Illegal(action, Refusal::Unmet(unmet)) => {
            let mut pairs =
                deadlines.rules.actions[action].requirements.iter().zip(&rules.actions[action].requirements);
            let own = pairs.find(|pair| std::ptr::eq(pair.0, unmet)).expect("the requirement is the action's").1;
            End::Illegal(action, Refusal::Unmet(own))
        }
    };
    (end, played)
}

/// As [`walk`](super::walk::walk), with nothing to observe. Counts of actions stop at `u128::MAX`.
pub(super) fn stride<'r>(game: &mut Game<'r>, plan: &Plan, budget: &Budget) -> (End<'r>, u128) {
    let mut strider = Strider {
        rules: game.rules,
        plan,
        actions: action_numbers(game.rules, plan),
        parts: Vec::new(),
        known: FxHashMap::default(),
    };
    for part in &plan.parts {
        strider.parts.push(strider.measure(&part.steps));
    }
    let mut played = 0;
    let end = match strider.play(game, budget, &mut played) {
        Ok(Some(End::Ended(_))) if played == u128::MAX => End::Faulty(too_large(game.rules)),
        Ok(Some(End::Ended(ending))) => match strider.action_at(played) {
            Some(action) => End::Illegal(action, Refusal::Over(ending)),
            None => End::Ended(ending),
        },
        Ok(Some(end)) => end,
        Ok(None) => conclusion(game).unwrap_or_else(End::Faulty),
        Err(fault) => End::Faulty(fault),
    };
    (end, played)
}

fn too_large(rules: &Rules) -> Fault {
    Fault { mistake: Mistake::TooLarge, span: rules.goal.numerator.span }
}

#[derive(Clone, Copy, Default)]
struct Size {
    actions: u128,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Action(usize),
    Part(usize),
    Group(*const Step),
}

struct Strider<'r, 'p> {
    rules: &'r Rules,
    plan: &'p Plan,
    actions: Vec<usize>,
    parts: Vec<Size>,
    known: FxHashMap<Key, Forward>,
}

/// Where and why one round of an item went no further.
struct Cut<'r> {
    end: End<'r>,
    point: Point,
    /// The actions begun in that round.
    played: u128,
}

/// The rounds of one item, as the steps of a play.
struct Rounds<'s, 'r, 'p> {
    strider: &'s mut Strider<'r, 'p>,
    item: &'p Item,
}

impl<'r, 'p> Strider<'r, 'p> {
    /// `None` if the plan is over and the fight is not.
    fn play(
        &mut self,
        game: &mut Game<'r, Plain>,
        budget: &Budget,
        played: &mut u128,
    ) -> Result<Option<End<'r>>, Fault> {
        if let Some(ending) = game.start()? {
            return Ok(Some(End::Ended(ending)));
        }
        let (mut allowance, mut plain_until) = (FIRST_ALLOWANCE, 0);
        let width = self.rules.variables.len();
        let short = if width <= NARROW { SHORT } else { SHORT_PER_VARIABLE * width as u128 };
        // A frame holds the steps left in one list, and how often the first of them has been played.
        let mut frames = vec![(&self.plan.steps[..], 0)];
        while let Some((steps, done)) = frames.last_mut() {
            let Some((step, rest)) = steps.split_first() else {
                frames.pop();
                continue;
            };
            let (size, left) = (self.size(&step.item), step.count - *done);
            if let Err(stop) = budget.check() {
                return Ok(Some(End::Stopped(stop)));
            } else if left == 0 || size.actions == 0 {
                (*steps, *done) = (rest, 0);
            } else if size.actions.saturating_mul(left) > short && size.depth <= DEEPEST && *played >= plain_until {
                let (mut point, mut meter) = (game.here(), Meter::new(budget, allowance));
                let (rounds, result) = self.repeat(&step.item, left, &mut point, &mut meter);
                self.known.retain(|key, _| !matches!(key, Key::Group(_)));
                *done += rounds;
                *played = played.saturating_add(rounds.saturating_mul(size.actions));
                match result.map_err(|cut| *cut) {
                    Ok(_) => game.move_to(&point),
                    Err(Cut { end: End::Stopped(_), .. }) => {
                        game.move_to(&point);
                        plain_until = played.saturating_add((meter.work * ACTIONS_PER_WORK).into());
                        allowance = allowance.saturating_mul(2);
                    }
                    Err(cut) => {
                        game.move_to(&cut.point);
                        *played = played.saturating_add(cut.played);
                        return Ok(Some(cut.end));
                    }
                }
            } else {
                *done += 1;
                match &step.item {
                    Item::Action(action) => {
                        let action = self.actions[*action];
                        if let Some(refusal) = refusal(game, None, action)? {
                            return Ok(Some(End::Illegal(action, refusal)));
                        }
                        *played = played.saturating_add(1);
                        if let Some(ending) = game.play(action)? {
                            return Ok(Some(End::Ended(ending)));
                        }
                    }
                    item => frames.push((self.inside(item), 0)),
                }
            }
        }
        Ok(None)
    }

    /// Returns the rounds that were finished, where the point is left.
    fn repeat(
        &mut self,
        item: &'p Item,
        count: u128,
        point: &mut Point,
        meter: &mut Meter,
    ) -> (u128, Result<Vec<Run>, Box<Cut<'r>>>) {
        let key = match item {
            Item::Action(action) => Key::Action(*action),
            Item::Part(part) => Key::Part(*part),
            Item::Group(steps) => Key::Group(steps.as_ptr()),
        };
        let fresh = || if let Key::Part(_) = key { Forward::remembering(PART_VARIANTS) } else { Forward::default() };
        let mut forward = self.known.remove(&key).unwrap_or_else(fresh);
        let journey = forward.run(&mut Rounds { strider: self, item }, point, Some(count), meter);
        self.known.insert(key, forward);
        let end = match journey.halt {
            Halt::Reached => return (count, Ok(journey.runs)),
            Halt::Ended(cut) => return (journey.weight, Err(cut)),
            Halt::Stopped(stop) => End::Stopped(stop),
            Halt::TooLarge | Halt::Endless { .. } => End::Faulty(too_large(self.rules)),
        };
        (journey.weight, Err(Box::new(Cut { end, point: point.clone(), played: 0 })))
    }

    fn watch(&self, action: usize, from: &Point) -> Result<Leaf, Box<Cut<'r>>> {
        let mut game = Game::watching(self.rules, from);
        let (end, played) = match refusal(&mut game, None, action) {
            Ok(Some(refusal)) => (End::Illegal(action, refusal), 0),
            Err(fault) => (End::Faulty(fault), 0),
            Ok(None) => match game.play(action) {
                Ok(None) => return Ok(game.leaf(from, 0, true)),
                Ok(Some(ending)) => (End::Ended(ending), 1),
                Err(fault) => (End::Faulty(fault), 1),
            },
        };
        Err(Box::new(Cut { end, point: game.point(), played }))
    }

    fn inside(&self, item: &'p Item) -> &'p [Step] {
        match item {
            Item::Action(_) => &[],
            Item::Part(part) => &self.plan.parts[*part].steps,
            Item::Group(steps) => steps,
        }
    }

    fn size(&self, item: &Item) -> Size {
        match item {
            Item::Action(_) => Size { actions: 1, depth: 0 },
            Item::Part(part) => self.parts[*part],
            Item::Group(steps) => self.measure(steps),
        }
    }

    fn measure(&self, steps: &[Step]) -> Size {
        steps.iter().fold(Size::default(), |sum, step| {
            let size = self.size(&step.item);
            let actions = sum.actions.saturating_add(size.actions.saturating_mul(step.count));
            Size { actions, depth: sum.depth.max(size.depth + 1) }
        })
    }

    /// The action after this many, if the plan has one.
    fn action_at(&self, mut position: u128) -> Option<usize> {
        let mut steps = &self.plan.steps[..];
        loop {
            let (step, rest) = steps.split_first()?;
            let round = self.size(&step.item).actions;
            match (position.checked_sub(round.saturating_mul(step.count)), &step.item) {
                (Some(beyond), _) => (position, steps) = (beyond, rest),
                (None, Item::Action(action)) => return Some(self.actions[*action]),
                (None, item) => (position, steps) = (position % round, self.inside(item)),
            }
        }
    }
}

impl<'r> Source for Rounds<'_, 'r, '_> {
    type End = Box<Cut<'r>>;

    fn step(&mut self, from: &Point, meter: &mut Meter) -> Result<Leaf, Self::End> {
        let strider = &mut *self.strider;
        if let Item::Action(action) = self.item {
            return strider.watch(strider.actions[*action], from);
        }
        let (mut to, mut runs, mut played) = (from.clone(), Vec::new(), 0u128);
        for step in strider.inside(self.item) {
            let (rounds, result) = strider.repeat(&step.item, step.count, &mut to, meter);
            played = played.saturating_add(rounds.saturating_mul(strider.size(&step.item).actions));
            runs.extend(result.map_err(|cut| Box::new(Cut { played: played.saturating_add(cut.played), ..*cut }))?);
        }
        Ok(Leaf { label: 0, counts: true, summary: summary_of(&runs, from), to })
    }
}
