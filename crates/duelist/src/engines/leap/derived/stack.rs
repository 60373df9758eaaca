//! A buff that stacks: branch and bound on the best value that it reaches.
//!
//! For one peak, an easier fight has the variable at that value from the start, and is won only after the gains that
//! it takes. That fight is linear, so its stages bound it, and their prices bound the lower peaks too. The same fight
//! with the gains first gives a plan.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{FEW_STATES, Task};
use crate::analysis::{Analysis, Better};
use crate::base::budget::Stop;
use crate::base::integer::Int;
use crate::base::interval::{FAR, WordInterval};
use crate::engines::leap::stages::{Line, Priced};
use crate::engines::leap::{NoProof, ranges_of};
use crate::engines::reasons::{Argument, Cause};
use crate::model::code::{Expr, Operator, Slot, Statement, TURNS};
use crate::model::{EndingRule, Requirement, Rules};

/// A variable with no more values is part of the state.
const FEW_VALUES: i128 = 64;

/// No peak is sought past this gain, which leaves room for sums.
const GREATEST_GAIN: i128 = 1 << 62;

const MOST_FIGHTS: u64 = 200_000;

/// A variable that rises in steps. A *gain* is a distance from its first value, in its better direction.
struct Stack {
    slot: Slot,
    sign: i128,
    /// For each action, the most that it gains.
    gains: Vec<i128>,
    /// Every peak is a multiple of it.
    unit: i128,
    /// The most that the variable's range allows.
    most: i128,
    /// The fight that is won only once `owed` is spent, and its ranges.
    indebted: Rules,
    ranges: Vec<WordInterval>,
    owed: Slot,
}

/// Peaks that are still in question, in units.
enum Open {
    /// Its prices have been found, and its classes not yet searched.
    Priced(i128),
    /// With the line of a greater peak.
    Span { low: i128, high: i128, line: Option<Rc<Line>> },
}

/// The branch and bound.
struct Peaks<'s> {
    stack: &'s Stack,
    /// The score at the first choice.
    standing: i128,
    /// By bound. Among equals a priced peak comes first, since its plan may settle them all.
    open: BTreeMap<(Int, bool, i128), Open>,
    /// The least bound of any priced peak, which the best plan is likely to meet.
    hope: Option<Int>,
    /// The least bound of the peaks that no more can be done about.
    floor: Option<Int>,
    fights: u64,
}

pub(super) fn solve(task: &mut Task) {
    let Some(score) = task.rules.minimized_variable().filter(|_| !task.rules.wins.is_empty()) else { return };
    let stacks: Vec<_> = (TURNS + 1..task.start.len()).filter_map(|slot| Stack::of(task, slot, score)).collect();
    for stack in stacks {
        if task.known.is_settled() || Peaks::search(&stack, task, task.start[score]).is_some() {
            return;
        }
    }
}

impl Stack {
    fn of(task: &mut Task, slot: Slot, score: Slot) -> Option<Stack> {
        let (rules, facts) = (task.rules, task.analysis.facts.variable_facts[slot].clone());
        let (sign, end) = match facts.better {
            Better::More => (1, facts.greatest),
            Better::Less => (-1, facts.least),
            _ => return None,
        };
        let most = end.map_or(FAR, |end| sign * (end - task.start[slot]));
        let is_read = rules.wins.iter().chain(&rules.losses).any(|line| line.reads.contains(&slot));
        if most <= FEW_VALUES || is_read || slot == score {
            return None;
        }
        let (mut gains, mut unit) = (Vec::new(), Int::ZERO);
        for (change, cost) in task.analysis.changes(slot)?.iter().zip(task.analysis.changes(score)?) {
            let change = change.scaled(&sign.into());
            unit = change.as_point().map_or(Int::ONE, |change| unit.gcd(change));
            gains.push(i128::from(change.high?.to_i64()?.max(0)));
            // The score then limits the peak.
            if !cost.is_at_least((gains[gains.len() - 1] > 0).into()) {
                return None;
            }
        }
        let mut indebted = rules.clone();
        let owed = indebted.add_variable(&format!("gain of {} still owed", rules.variables[slot].name), GREATEST_GAIN);
        for (action, &gain) in indebted.actions.iter_mut().zip(&gains).filter(|it| *it.1 > 0) {
            action.body.extend(Statement::add(owed, -gain));
        }
        for line in &mut indebted.wins {
            line.holds.value = line.holds.value.clone().and(EndingRule::spent(owed).holds.value);
            line.reads.push(owed);
        }
        let analysis = Analysis::new(&indebted, &task.budget);
        let start: Vec<_> = indebted.variables.iter().map(|variable| variable.start).collect();
        let ranges = ranges_of(&indebted, &analysis, &start);
        let found = &analysis.facts.variable_facts[slot];
        let is_sound = (found.better, found.stride) == (facts.better, 1) && ranges[owed].contains(0);
        // A value past its own range would be past what the direction is proved for.
        let room = sign * (if sign > 0 { ranges[slot].high } else { ranges[slot].low } - start[slot]);
        let is_sound = is_sound && room >= most.min(GREATEST_GAIN) && task.analysis.score_never_improves();
        let unit = unit.to_i128().filter(|_| is_sound && gains.iter().any(|&gain| gain > 0))?;
        drop(analysis);
        Some(Stack { slot, sign, gains, unit, most: most.min(FAR), indebted, ranges, owed })
    }

    /// The easier fight for a peak, with its first state and its ranges.
    fn at(&self, peak: i128) -> (Rules, Vec<i128>, Vec<WordInterval>) {
        let (mut easier, mut ranges, gain) = (self.indebted.clone(), self.ranges.clone(), peak * self.unit);
        let value = easier.variables[self.slot].start + self.sign * gain;
        (easier.variables[self.slot].start, easier.variables[self.owed].start) = (value, gain);
        easier.set_before_each_choice(self.slot, &Expr::number(value));
        (ranges[self.slot], ranges[self.owed].high) = (WordInterval { low: value, high: value }, FAR);
        let start = easier.variables.iter().map(|variable| variable.start).collect();
        (easier, start, ranges)
    }

    /// The bound from the peak's classes, or `None` if no play qualifies. If it beats the cutoff, a plan is sought.
    fn settle(&self, task: &mut Task, peak: i128, cutoff: Option<&Int>) -> Result<Option<Int>, NoProof> {
        let ((mut easier, start, ranges), budget) = (self.at(peak), &task.budget.clone());
        let Some(mut priced) = Priced::new(&easier, (&start, &ranges), FEW_STATES, budget)? else { return Ok(None) };
        if priced.raise(cutoff) == Ok(false) {
            return Ok(None);
        }
        let least = priced.least;
        if cutoff.is_none_or(|cutoff| least < *cutoff) {
            self.put_gains_first(&mut easier);
            if let Some(mut priced) = Priced::new(&easier, (&start, &ranges), FEW_STATES, budget)?
                && priced.raise(cutoff) != Ok(false)
            {
                task.offer(priced.play(task.rules, cutoff));
            }
        }
        Ok(Some(least))
    }

    fn put_gains_first(&self, rules: &mut Rules) {
        let is_paid = EndingRule::spent(self.owed).holds.value;
        let is_owed = Expr::number(0).with(Operator::Less, Expr::Slot(self.owed));
        for (action, &gain) in rules.actions.iter_mut().zip(&self.gains) {
            let mut reads = false;
            for statement in &action.body {
                statement.visit_expressions(&mut |expr, slots| {
                    let is_own = slots == Some(self.slot..self.slot + 1);
                    expr.visit_reads(&mut |slots| reads |= !is_own && slots.contains(&self.slot));
                });
            }
            if gain > 0 || reads {
                action.requirements.push(Requirement::when(if gain > 0 { is_owed.clone() } else { is_paid.clone() }));
            }
        }
    }
}

impl Peaks<'_> {
    /// `None` if the easier fights have no stages.
    fn search(stack: &Stack, task: &mut Task, standing: i128) -> Option<()> {
        let mut peaks = Peaks { stack, standing, open: BTreeMap::new(), hope: None, floor: None, fights: 0 };
        let score = |task: &Task| task.known.best.as_ref().map(|best| Int::from(best.value.floor()));
        peaks.keep(&standing.into(), 0, stack.most / stack.unit, None);
        while let Some(((bound, ..), open)) = peaks.open.pop_first() {
            let cutoff = score(task);
            if cutoff.as_ref().is_some_and(|cutoff| bound >= *cutoff) {
                break;
            }
            let result = match open {
                Open::Priced(peak) => stack.settle(task, peak, cutoff.as_ref()),
                Open::Span { low, high, line } => peaks.split(task, &bound, [low, high], line).map(|()| None),
            };
            let least = match &result {
                Err(NoProof::Declined(_)) if peaks.fights == 1 => return None,
                Err(_) => Some(bound),
                Ok(least) => least.clone().map(|least| least.max(bound)),
            };
            peaks.floor = peaks.floor.into_iter().chain(least).min();
            if result.is_err() {
                break;
            }
        }
        let argument = vec![Argument::Stack { variable: stack.slot, fights: peaks.fights }];
        match peaks.floor.into_iter().chain(score(task)).min() {
            Some(bound) => task.tighten(bound.to_big().into(), || argument),
            None => (task.known.defeat, task.known.argument) = (Some(Cause::EasierFight), argument),
        }
        Some(())
    }

    /// Prices one peak of the span, and keeps the rest.
    fn split(
        &mut self,
        task: &Task,
        bound: &Int,
        [low, mut high]: [i128; 2],
        line: Option<Rc<Line>>,
    ) -> Result<(), NoProof> {
        let Stack { unit, most, owed, .. } = *self.stack;
        let too_far = line.as_ref().zip(self.hope.as_ref()).and_then(|(line, hope)| line.reaches(hope));
        if let Some(last) = too_far.map(|gain| (gain - 1).div_euclid(unit)).filter(|last| (low..high).contains(last)) {
            self.keep(bound, last + 1, high, line.clone());
            high = last;
        }
        // With nothing known of greater peaks, they are doubled.
        let peak = if high == most / unit { (2 * low).min(high) } else { low + (high - low + 1) / 2 };
        self.fights += 1;
        if self.fights > MOST_FIGHTS || peak * unit > GREATEST_GAIN {
            return Err(Stop::Work.into());
        }
        let (easier, start, ranges) = self.stack.at(peak);
        let priced = Priced::new(&easier, (&start, &ranges), FEW_STATES, &task.budget)?;
        self.keep(bound, low, peak - 1, priced.as_ref().and_then(|priced| priced.line(owed)).map(Rc::new));
        self.keep(bound, peak + 1, high, line);
        if let Some(least) = priced.map(|priced| priced.least.max(bound.clone())) {
            self.open.insert((least.clone(), false, peak), Open::Priced(peak));
            self.hope = self.hope.take().into_iter().chain([least]).min();
        }
        Ok(())
    }

    fn keep(&mut self, bound: &Int, low: i128, high: i128, line: Option<Rc<Line>>) {
        let Stack { unit, gains, .. } = self.stack;
        let priced = line.as_ref().and_then(|line| line.least([low * unit, high * unit]));
        let for_gains = Int::from(self.standing + low * unit / gains.iter().fold(1, |most, &gain| gain.max(most)));
        let bound = priced.into_iter().chain([for_gains]).fold(bound.clone(), Int::max);
        self.open.extend((low <= high).then_some(((bound, true, low), Open::Span { low, high, line })));
    }
}
