//! The integer programs that the counts of every qualifying play satisfy: one for each way in which the fight may end.

use rustc_hash::FxHashMap;

use super::program::{CLOCK, Program, Row};
use super::rest::{Rest, rests};
use crate::analysis::effects::{Change, Effect, Effects};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::Rules;
use crate::model::code::Slot;
use crate::model::linear::Linear;

/// What a column counts: the uses of an action in one phase, the play's last included.
#[derive(Clone, Copy)]
pub(super) struct Use<'e> {
    pub(super) action: usize,
    pub(super) phase: usize,
    pub(super) effect: &'e Effect,
}

/// Where the fight ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finish {
    InAction { is_free: bool },
    InClose,
    Stuck,
}

pub(super) struct Model<'e> {
    pub(super) rules: &'e Rules,
    pub(super) effects: &'e Effects,
    pub(super) start: &'e [i128],
    /// For the columns after the clock.
    pub(super) uses: Vec<Use<'e>>,
    /// For each variable, what each use adds to it, by column.
    pub(super) deltas: Vec<Vec<(usize, &'e Interval)>>,
    /// For each variable, what the close of each phase adds to it.
    pub(super) drifts: Vec<Vec<(usize, &'e Interval)>>,
    /// For each action.
    pub(super) rests: Vec<Option<Rest>>,
}

fn by_variable<'e>(count: usize, all: impl Iterator<Item = (usize, &'e [Change])>) -> Vec<Vec<(usize, &'e Interval)>> {
    let mut lists = vec![Vec::new(); count];
    for (index, changes) in all {
        let moving = changes.iter().filter(|change| change.delta.as_point() != Some(&Int::ZERO));
        moving.for_each(|change| lists[change.slot].push((index, &change.delta)));
    }
    lists
}

fn at_most(terms: Vec<(usize, Int)>, limit: Int) -> Row {
    Row { terms, range: Interval { low: None, high: Some(limit) } }
}

impl<'e> Model<'e> {
    pub(super) fn new(rules: &'e Rules, effects: &'e Effects, start: &'e [i128]) -> Model<'e> {
        let phases = || effects.phases.iter().enumerate();
        let uses = phases()
            .flat_map(|(phase, it)| (0..).zip(&it.actions).map(move |(action, effect)| Use { action, phase, effect }));
        let uses: Vec<_> = uses.filter(|it| it.effect.changes().is_some()).collect();
        let deltas = by_variable(start.len(), (CLOCK + 1..).zip(uses.iter().filter_map(|it| it.effect.changes())));
        let drifts =
            by_variable(start.len(), phases().filter_map(|(phase, it)| Some((phase, it.close.goes_on.as_deref()?))));
        let model = Model { rules, effects, start, uses, deltas, drifts, rests: Vec::new() };
        Model { rests: rests(&model), ..model }
    }

    /// `score` is the goal's numerator as a cost. `None` if some step may lower it without limit.
    pub(super) fn programs(&self, score: &Linear) -> Option<Vec<Program>> {
        let cost = |changes: &[Change]| {
            let mut terms = changes.iter().filter_map(|it| Some(it.delta.scaled(score.factors.get(&it.slot)?).low));
            terms.try_fold(Int::ZERO, |sum, term| Some(sum + term?))
        };
        let closes = self.effects.phases.iter().map(|phase| cost(phase.close.goes_on.as_deref().unwrap_or_default()));
        let closes: Vec<_> = closes.collect::<Option<_>>()?;
        let costs = self.uses.iter().map(|it| cost(it.effect.changes()?));
        let costs: Vec<_> = [Some(sum(&closes))].into_iter().chain(costs).collect::<Option<_>>()?;
        let first = score.at(self.start);

        let mut programs = Vec::new();
        let finishes = [false, true].map(|is_free| Finish::InAction { is_free }).into_iter();
        for finish in finishes.chain([Finish::InClose]).chain(self.rules.may_qualify_stuck().then_some(Finish::Stuck)) {
            for phase in 0..closes.len() {
                // Each way to finish, with its column if that has counted all of it already.
                let lasts: Vec<(&Effect, Option<usize>)> = match finish {
                    Finish::InAction { is_free } => (self.uses.iter().zip(CLOCK + 1..))
                        .filter(|(it, _)| it.phase == phase && self.rules.actions[it.action].is_free == is_free)
                        .map(|(it, column)| (it.effect, Some(column)))
                        .collect(),
                    Finish::InClose => vec![(&self.effects.phases[phase].close, None)],
                    Finish::Stuck => Vec::new(),
                };
                let lasts: Vec<_> = lasts.into_iter().filter(|last| last.0.ends.is_some()).collect();
                if lasts.is_empty() && finish != Finish::Stuck {
                    continue;
                }
                let corrections = lasts.iter().map(|(effect, column)| {
                    Some(cost(effect.ends.as_deref()?)? - column.map_or(Int::ZERO, |column| costs[column].clone()))
                });
                let correction = corrections.min().unwrap_or(Some(Int::ZERO))?;
                let mut rows = self.turn_rows(phase, finish);
                for sign in [1, -1].map(Int::Small) {
                    let limits = self.limits(&lasts, finish, &sign).into_iter().enumerate();
                    rows.extend(limits.filter_map(|(slot, limit)| self.variable_row(slot, &sign, limit?, phase)));
                }
                if closes.len() == 1 {
                    let (turns, others) = rows.split_at_mut(1);
                    others.iter_mut().for_each(|row| thin_out(row, &turns[0]));
                }
                let bounds = vec![Interval { low: Some(Int::ZERO), high: None }; costs.len()];
                let constant = &first + sum(&closes[..phase]) + correction;
                programs.extend(Program { costs: costs.clone(), constant, rows, bounds }.simplified());
            }
        }
        Some(programs)
    }

    /// A phase's turn is closed once for each whole period, and once more if it comes before the `last`.
    fn turn_rows(&self, last: usize, finish: Finish) -> Vec<Row> {
        let (period, columns) = (self.effects.phases.len(), || self.uses.iter().zip(CLOCK + 1..));
        let ends_a_turn = matches!(finish, Finish::InClose | Finish::InAction { is_free: false });
        let mut rows: Vec<_> = (0..period)
            .map(|phase| Row {
                terms: vec![(CLOCK, Int::Small(-1))],
                range: Interval::point(Int::from(phase < last || phase == last && ends_a_turn)),
            })
            .collect();
        let mut rests = FxHashMap::default();
        for (it, column) in columns() {
            if !self.rules.actions[it.action].is_free {
                rows[it.phase].terms.push((column, Int::ONE));
            }
            if it.effect.goes_on.is_none() {
                rows.push(at_most(vec![(column, Int::ONE)], Int::from(it.phase == last)));
            }
            // The first use is no sooner than is due, and the last no later than the last turn.
            if let Some(Rest { gap, due }) = &self.rests[it.action] {
                let row = *rests.entry(it.action).or_insert_with(|| {
                    rows.push(at_most(vec![(CLOCK, Int::Small(-(period as i64)))], gap - due.min(gap) + last as i64));
                    rows.len() - 1
                });
                rows[row].terms.push((column, gap.clone()));
            }
        }
        for (phase, _) in self.effects.phases.iter().enumerate().filter(|it| it.1.close.goes_on.is_none()) {
            rows.push(at_most(vec![(CLOCK, Int::ONE)], -Int::from(phase < last)));
        }
        rows
    }

    /// With the sign, the most that each variable can be as the last stage begins, plus what a column counts of that.
    fn limits(&self, lasts: &[(&Effect, Option<usize>)], finish: Finish, sign: &Int) -> Vec<Option<Int>> {
        let ranges = if finish == Finish::InClose { &self.effects.at_close } else { &self.effects.at_choice };
        let mut touched: FxHashMap<Slot, Vec<Option<Int>>> = FxHashMap::default();
        for (effect, column) in lasts {
            let ends = effect.ends.as_deref().unwrap_or_default();
            let counted = column.and(effect.changes()).unwrap_or_default();
            let find = |changes: &'_ [Change], slot| changes.binary_search_by_key(&slot, |it| it.slot).ok();
            let others = counted.iter().filter(|change| find(ends, change.slot).is_none());
            for slot in ends.iter().chain(others).map(|change| change.slot) {
                let guard = effect.guard.binary_search_by_key(&slot, |it| it.0).map(|at| &effect.guard[at].1);
                let before = find(ends, slot).map_or(Interval::ALL, |at| ends[at].after.minus(&ends[at].delta));
                let most = before.meet(guard.unwrap_or(&ranges[slot])).scaled(sign).high;
                let added = find(counted, slot).map_or(Some(Int::ZERO), |at| counted[at].delta.scaled(sign).low);
                touched.entry(slot).or_default().push(most.zip(added).map(|(most, added)| most + added));
            }
        }
        let limit = |(slot, range): (Slot, &Interval)| {
            let mut limits = touched.remove(&slot).unwrap_or_default();
            limits.extend((limits.len() < lasts.len().max(1)).then(|| range.scaled(sign).high));
            limits.into_iter().reduce(|a, b| Some(a?.max(b?)))?
        };
        ranges.iter().enumerate().map(limit).collect()
    }

    /// With the sign, the first value and the least that each step adds come to no more than the limit.
    fn variable_row(&self, slot: Slot, sign: &Int, limit: Int, last: usize) -> Option<Row> {
        let mut limit = limit - Int::from(self.start[slot]) * sign;
        let mut terms = vec![(CLOCK, Int::ZERO)];
        for (phase, drift) in &self.drifts[slot] {
            let least = drift.scaled(sign).low?;
            limit += &least * -i64::from(*phase < last);
            terms[CLOCK].1 += least;
        }
        for (column, delta) in &self.deltas[slot] {
            terms.push((*column, delta.scaled(sign).low?));
        }
        (limit.is_negative() || terms.iter().any(|term| term.1.is_positive())).then(|| at_most(terms, limit))
    }
}

fn sum(terms: &[Int]) -> Int {
    terms.iter().fold(Int::ZERO, |sum, term| sum + term)
}

/// What most actions do alike, such as a splash on every enemy, is charged to the clock by the row of the turns.
fn thin_out(row: &mut Row, turns: &Row) {
    let actions = &turns.terms[1..];
    if row.terms.len() * 2 <= actions.len() || actions.len() < 2 {
        return;
    }
    let mut factors: FxHashMap<usize, Int> = row.terms.iter().cloned().collect();
    let mut own: Vec<_> = actions.iter().map(|term| factors.get(&term.0).cloned().unwrap_or_default()).collect();
    own.sort_unstable();
    let common = own[own.len() / 2].clone();
    if own.iter().filter(|&factor| *factor == common).count() * 2 > own.len() {
        turns.terms.iter().for_each(|(column, factor)| *factors.entry(*column).or_default() += -(factor * &common));
        row.range = row.range.minus(&turns.range.scaled(&common));
        row.terms = factors.into_iter().collect();
        row.terms.sort_unstable();
    }
}
