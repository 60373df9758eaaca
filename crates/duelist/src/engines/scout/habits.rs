//! Simple habits, fast-forwarded: an opening of a few runs, and then one action to the end.
//!
//! Throughout, a fallback stands in wherever the action is unusable or fatal. This finds what no look ahead can see,
//! such as a buff that pays only after a million turns.

use dashu_ratio::RBig;

use super::Prefix;
use crate::base::budget::Budget;
use crate::engines::outcome::Play;
use crate::fast_forward::{Forward, Halt, Journey, Leaf, Meter, Point, Source};
use crate::model::Rules;
use crate::model::game::Game;
use crate::plan::Step;

/// The steps of fast-forwarding for all habits, for those with one main action and fallback, and for one run.
const ALLOWANCE: u64 = 40_000;
const PAIR_ALLOWANCE: u64 = 10_000;
const RUN_ALLOWANCE: u64 = 400;

const LONGEST_OPENING: usize = 2;

/// A count stops doubling after this many doublings that gain nothing.
const PATIENCE: u32 = 4;

/// Runs of an action and its count.
type Opening = Vec<(usize, u128)>;

/// One action again and again.
struct Habit<'r> {
    rules: &'r Rules,
    action: usize,
    fallback: usize,
}

/// How a habit ends the fight: the last action, and the value.
struct Finish(usize, RBig);

/// The search for the best opening before one main action.
struct Tuner<'a> {
    rules: &'a Rules,
    start: &'a Prefix,
    main: usize,
    fallback: usize,
    meter: Meter<'a>,
    best: Option<(RBig, Opening)>,
}

/// The best habit's play, and its opening alone.
pub(super) fn best(rules: &Rules, start: &Prefix, budget: &Budget) -> Option<(Play, Prefix)> {
    let actions = || 0..rules.actions.len();
    let pairs = actions().flat_map(|main| actions().map(move |fallback| (main, fallback)));
    let pairs = pairs.filter(|(main, fallback)| main != fallback || rules.actions.len() == 1);
    // A step costs more in a fight with many variables.
    let mut work_left = ALLOWANCE / (1 + rules.variables.len() as u64 / 16);
    let mut tuners = Vec::new();
    for (main, fallback) in pairs {
        if work_left == 0 || budget.check().is_err() {
            break;
        }
        let mut tuner = Tuner { rules, start, main, fallback, meter: Meter::new(budget, 0), best: None };
        tuner.offer(Vec::new());
        work_left = work_left.saturating_sub(tuner.meter.work + 10);
        tuners.push(tuner);
    }
    let rank = |tuner: &Tuner| {
        let score = tuner.best.as_ref().map(|(value, _)| rules.goal.objective.cost(value.clone()));
        (score.is_none(), score)
    };
    tuners.sort_by_cached_key(rank);
    for tuner in &mut tuners {
        let before = tuner.meter.work;
        tuner.tune(before + work_left.min(PAIR_ALLOWANCE));
        work_left = work_left.saturating_sub(tuner.meter.work - before);
    }
    let mut tuner = tuners.into_iter().min_by_key(rank)?;
    let (_, opening) = tuner.best.take()?;
    let opened = tuner.open(&opening, true)?;
    Some((tuner.finish(opened.clone(), true)?, opened))
}

impl Tuner<'_> {
    /// Adds runs to the front of the opening while that helps, until the meter shows `most_work`.
    fn tune(&mut self, most_work: u64) {
        for length in 0..LONGEST_OPENING {
            let rest = self.best.as_ref().map_or_else(Vec::new, |(_, opening)| opening.clone());
            if rest.len() < length {
                return;
            }
            for action in 0..self.rules.actions.len() {
                if self.meter.work >= most_work {
                    return;
                }
                if action != self.main && action != self.fallback && rest.iter().all(|run| run.0 != action) {
                    self.tune_count(action, &rest, most_work);
                }
            }
        }
    }

    /// Doubles the count of a first run, and then closes in on the best one.
    fn tune_count(&mut self, action: usize, rest: &[(usize, u128)], most_work: u64) {
        let opening = |count| [(action, count)].into_iter().chain(rest.iter().copied()).collect::<Opening>();
        let (mut peak, mut misses) = (None::<(RBig, u128)>, 0);
        let mut climbs = |tuner: &mut Self, count| {
            let value = tuner.offer(opening(count))?;
            let is_higher = peak.as_ref().is_none_or(|peak| tuner.rules.goal.objective.is_better(&value, &peak.0));
            peak = if is_higher { Some((value, count)) } else { peak.take() };
            Some(is_higher)
        };
        let mut best = 0;
        for count in (0..64).map(|power| 1u128 << power) {
            if misses == PATIENCE || self.meter.work >= most_work {
                break;
            }
            match climbs(self, count) {
                Some(true) => (best, misses) = (count, 0),
                // A longer run may yet make the fight winnable, if it can be played at all.
                None if best == 0 && self.open(&[(action, count)], false).is_some() => {}
                None if best == 0 => break,
                _ => misses += 1,
            }
        }
        let mut step = best / 2;
        while step > 0 && self.meter.work < most_work {
            best = [best + step, best - step].into_iter().find(|&it| climbs(self, it) == Some(true)).unwrap_or(best);
            step /= 2;
        }
    }

    /// The value with this opening, if it ends the fight.
    fn offer(&mut self, opening: Opening) -> Option<RBig> {
        let opened = self.open(&opening, false)?;
        let value = self.finish(opened, false)?.value;
        if self.best.as_ref().is_none_or(|best| self.rules.goal.objective.is_better(&value, &best.0)) {
            self.best = Some((value.clone(), opening));
        }
        Some(value)
    }

    fn open(&mut self, opening: &[(usize, u128)], is_written: bool) -> Option<Prefix> {
        let mut prefix = Prefix { plan: Default::default(), point: self.start.point.clone() };
        if is_written {
            prefix.plan.clone_from(&self.start.plan);
        }
        let mut runs = opening.iter().map(|&(action, count)| self.run(&mut prefix, action, Some(count), is_written));
        runs.all(|halt| matches!(halt, Halt::Reached)).then_some(prefix)
    }

    fn finish(&mut self, mut prefix: Prefix, is_written: bool) -> Option<Play> {
        let Halt::Ended(Some(Finish(last, value))) = self.run(&mut prefix, self.main, None, is_written) else {
            return None;
        };
        prefix.plan.push(Step::action(last, 1));
        Some(Play { plan: prefix.plan, value })
    }

    fn run(
        &mut self,
        prefix: &mut Prefix,
        action: usize,
        count: Option<u128>,
        is_written: bool,
    ) -> Halt<Option<Finish>> {
        self.meter.allowance = self.meter.work + RUN_ALLOWANCE;
        let mut habit = Habit { rules: self.rules, action, fallback: self.fallback };
        let Journey { runs, halt, .. } = Forward::default().run(&mut habit, &mut prefix.point, count, &mut self.meter);
        if is_written {
            prefix.plan.append(&runs);
        }
        halt
    }
}

impl Source for Habit<'_> {
    type End = Option<Finish>;

    fn step(&mut self, from: &Point, _: &mut Meter) -> Result<Leaf, Option<Finish>> {
        let (mut game, mut finish) = (Game::watching(self.rules, from), None);
        for action in [self.action, self.fallback] {
            game.return_to(from);
            if !game.is_usable(action).map_err(|_| None)? {
                continue;
            }
            let Some(ending) = game.play(action).map_err(|_| None)? else {
                return Ok(game.leaf(from, action, action == self.action));
            };
            if self.rules.qualifies(ending) {
                finish = finish.or_else(|| Some(Finish(action, game.probe().goal().ok()?)));
                if !self.rules.wins.is_empty() {
                    break;
                }
            }
        }
        Err(finish)
    }
}
