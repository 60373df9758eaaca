//! Finds loops in a beam's paths, and repeats the best for as long as it lasts.
//!
//! A loop comes back to a state that is no worse, apart from the *counters*: variables that only move one way, or
//! that are large beside how far they move. Each stage of a boss gets a look and a loop of its own.

use dashu_ratio::RBig;

use super::beam::{Beam, HORIZON};
use super::heuristic::Heuristic;
use super::{Prefix, point_of, state_of};
use crate::analysis::Better;
use crate::engines::outcome::Play;
use crate::fast_forward::{Forward, Halt, Leaf, Meter, Point, Source};
use crate::model::Rules;
use crate::model::code::TURNS;
use crate::model::game::Game;
use crate::plan::{Plan, Step};

const MOST_LOOKS: usize = 32;

/// In this many looks a loop is left as soon as any action's pace changes, since a better one may have opened.
const CHOOSY_LOOKS: usize = 16;

const LOOPS_TRIED: usize = 6;

/// The steps of fast-forwarding for one loop, times the moves watched in each.
const ALLOWANCE: u64 = 50_000;

/// A loop is left this many moves before it fails, so that the next look can prepare for what comes.
const MARGIN: usize = HORIZON / 4;

/// The moves `start..end` of a path.
struct Loop<'p> {
    path: &'p [usize],
    start: usize,
    end: usize,
    /// How many times over it would spend a counter before the win, or 1 if all of them last.
    strain: f64,
    /// The score that it adds for each unit of progress.
    price: f64,
}

/// Rounds of a loop, as the steps of a play.
struct Rounds<'a> {
    rules: &'a Rules,
    heuristic: &'a Heuristic,
    actions: &'a [usize],
    is_choosy: bool,
    /// For each action, the most progress that it could make anywhere in the first round.
    paces: Option<Vec<Option<i128>>>,
}

/// The best way that it finds to end the fight after the prefix.
pub(super) fn follow(beam: &mut Beam, mut prefix: Prefix) -> Option<Play> {
    let rules = beam.search.rules;
    let mut best: Option<Play> = None;
    for look in 0..MOST_LOOKS {
        let start = state_of(&prefix.point);
        let mut outlook = beam.look(&start);
        if let Some((actions, value)) = outlook.ending {
            if best.as_ref().is_none_or(|best| rules.goal.objective.is_better(&value, &best.value)) {
                let mut plan = prefix.plan.clone();
                push(&mut plan, &actions, 1);
                best = Some(Play { plan, value });
            }
            // Without a turn limit, a play that puts off its win has nothing to aim for.
            if !rules.wins.is_empty() && rules.goal.turn_limit.is_none() {
                break;
            }
        }
        let Some(path) = outlook.paths.first().cloned() else { break };
        for lean in lean_states(beam, &start, &path) {
            outlook.paths.extend(beam.look(&lean).paths);
        }
        let mut loops: Vec<_> = outlook.paths.iter().flat_map(|path| loops_in(beam, &start, path)).collect();
        loops.sort_by(|a, b| {
            let by_length = (a.end - a.start).cmp(&(b.end - b.start));
            a.strain.total_cmp(&b.strain).then(a.price.total_cmp(&b.price)).then(by_length)
        });
        // Loops of one price are mostly shifts and multiples of one another.
        loops.dedup_by_key(|found| (found.strain.to_bits(), found.price.to_bits()));
        let pumped = loops.iter().take(LOOPS_TRIED).find_map(|found| pump(beam, &prefix, found, look < CHOOSY_LOOKS));
        prefix = pumped.unwrap_or_else(|| extended(beam, &prefix, &path[..HORIZON / 2]));
    }
    best
}

/// The start with little left of a stock that the path spends too fast, for each of the first two such stocks. A
/// look from there has to husband it.
fn lean_states(beam: &mut Beam, start: &[i128], path: &[usize]) -> Vec<Vec<i128>> {
    let (states, heuristic) = (beam.walk(start, path), &beam.heuristic);
    let last = &states[states.len() - 1];
    let lean = |slot: usize| {
        let mut state = start.to_vec();
        state[slot] = start[slot].saturating_sub(last[slot]) / 16 + 1;
        state
    };
    let is_strained = |&slot: &usize| last[slot] > start[slot] / 2 && heuristic.strain(start, last, slot) > 1.0;
    (0..start.len()).filter(is_strained).take(2).map(lean).collect()
}

fn push(plan: &mut Plan, actions: &[usize], count: u128) {
    plan.push(Step::group(Plan::folded(plan.actions.clone(), actions).steps, count));
}

fn extended(beam: &mut Beam, prefix: &Prefix, actions: &[usize]) -> Prefix {
    let (states, mut plan) = (beam.walk(&state_of(&prefix.point), actions), prefix.plan.clone());
    push(&mut plan, &actions[..states.len() - 1], 1);
    Prefix { plan, point: point_of(beam.search.rules, &states[states.len() - 1]) }
}

fn loops_in<'p>(beam: &mut Beam, start: &[i128], path: &'p [usize]) -> Vec<Loop<'p>> {
    let (rules, states) = (beam.search.rules, beam.walk(start, path));
    let values: Vec<_> = states.iter().map(|state| beam.value(state).unwrap_or(RBig::ZERO)).collect();
    let sign = rules.goal.objective.cost(1.0);
    let scores: Vec<_> = values.iter().map(|value| sign * (value - &values[0]).to_f64().value()).collect();
    beam.spend((HORIZON * HORIZON * start.len()) as u64);
    let heuristic = &beam.heuristic;
    let distances: Vec<_> = states.iter().map(|state| heuristic.distance(state)).collect();
    let is_timed = rules.wins.is_empty() || distances[0] == distances[distances.len() - 1];
    let counters: Vec<_> =
        (0..start.len()).map(|slot| is_counter(states.iter().map(|it| it[slot]).collect())).collect();
    let measure = |start: usize, end: usize| {
        let (first, last) = (&states[start], &states[end]);
        let comes_back = |slot: usize| match heuristic.directions[slot] {
            _ if !first[slot].abs_diff(last[slot]).is_multiple_of(heuristic.strides[slot] as u128) => false,
            _ if counters[slot] || slot == TURNS => true,
            Better::Unknown => first[slot] == last[slot],
            _ => heuristic.lack(last, slot) <= heuristic.lack(first, slot),
        };
        let progress =
            if is_timed { last[TURNS] - first[TURNS] } else { distances[start].saturating_sub(distances[end]) };
        if progress <= 0 || !(0..first.len()).all(comes_back) {
            return None;
        }
        let strains = (0..first.len()).map(|slot| heuristic.strain(first, last, slot));
        let (strain, price) = (strains.fold(1.0, f64::max), (scores[end] - scores[start]) / progress as f64);
        Some(Loop { path, start, end, strain, price })
    };
    (0..states.len())
        .flat_map(|end| (0..end).map(move |start| (start, end)))
        .filter_map(|(a, b)| measure(a, b))
        .collect()
}

fn is_counter(values: Vec<i128>) -> bool {
    let (least, most) = values.iter().fold((i128::MAX, i128::MIN), |(a, b), &it| (a.min(it), b.max(it)));
    let is_steady = values.is_sorted() || values.iter().rev().is_sorted();
    is_steady && values[values.len() / 2] != values[values.len() - 1]
        || least.unsigned_abs().min(most.unsigned_abs()) / 8 > most.abs_diff(least)
}

/// The prefix after the loop, if that lasts beyond the horizon and not for ever.
fn pump(beam: &mut Beam, prefix: &Prefix, found: &Loop, is_choosy: bool) -> Option<Prefix> {
    let actions = &found.path[found.start..found.end];
    let mut prefix = extended(beam, prefix, &found.path[..found.start]);
    let mut rounds = Rounds { rules: beam.search.rules, heuristic: &beam.heuristic, actions, is_choosy, paces: None };
    let moves = (actions.len() * if is_choosy { 1 + rounds.rules.actions.len() } else { 1 }) as u64;
    let mut meter = Meter::new(beam.budget, ALLOWANCE / moves + 8);
    let whole = Forward::default().run(&mut rounds, &mut prefix.point.clone(), None, &mut meter);
    // A loop that cannot last to the win leaves half of what it spends, for another that may.
    let margin = if found.strain > 1.0 { whole.weight / 2 } else { 0 };
    let count = whole.weight.saturating_sub(margin.max(MARGIN.div_ceil(actions.len()) as u128));
    let is_of_use = !matches!(whole.halt, Halt::Endless { .. } | Halt::TooLarge)
        && count.saturating_mul(actions.len() as u128) >= HORIZON as u128;
    if is_of_use {
        meter.allowance *= 3;
        let played = Forward::default().run(&mut rounds, &mut prefix.point, Some(count), &mut meter).weight;
        push(&mut prefix.plan, actions, played);
    }
    // A watched move costs about this many of a beam's steps.
    let work = meter.work * moves * 1000;
    beam.spend(work);
    is_of_use.then_some(prefix)
}

impl Source for Rounds<'_> {
    type End = ();

    fn step(&mut self, from: &Point, _: &mut Meter) -> Result<Leaf, ()> {
        let mut game = Game::watching(self.rules, from);
        let mut paces = vec![None; if self.is_choosy { self.rules.actions.len() } else { 0 }];
        for &action in self.actions {
            // What the other actions test joins the guard, so no leap passes a change in them.
            let (memory, distance) = (game.memory.clone(), self.heuristic.distance(&state_of(&game.point())));
            for (other, pace) in paces.iter_mut().enumerate() {
                if game.is_usable(other) == Ok(true) && game.play(other) == Ok(None) {
                    let progress = distance.saturating_sub(self.heuristic.distance(&state_of(&game.point())));
                    *pace = Some(progress).max(*pace);
                }
                game.memory.clone_from(&memory);
            }
            if game.is_usable(action) != Ok(true) || game.play(action) != Ok(None) {
                return Err(());
            }
        }
        let is_alike = |pair: (&Option<i128>, &Option<i128>)| match pair {
            (Some(first), Some(now)) => first.abs_diff(*now) <= first.unsigned_abs() / 32,
            (first, now) => first == now,
        };
        let first = self.paces.get_or_insert_with(|| paces.clone());
        if first.iter().zip(&paces).all(is_alike) { Ok(game.leaf(from, 0, true)) } else { Err(()) }
    }
}
