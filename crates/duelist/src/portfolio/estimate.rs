//! Where no proof comes: a good way to play, and what it is worth on fresh dice.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::outlook::{self, Outlook};
use super::run::run;
use super::solution::{Failure, Solution};
use crate::base::budget::Budget;
use crate::engines::course::Course;
use crate::engines::outcome::Outcome;
use crate::engines::policy::{Column, Mix, MixVisitor, Policy};
use crate::engines::simulation::list::List;
use crate::engines::simulation::{Mean, Mishap, Player, Series, Totals, tuning};
use crate::engines::solver::Settings;
use crate::model::Rules;
use crate::model::code::TURNS;

/// For the search: about ten seconds of one core.
const MOVES: i64 = 150_000_000;
/// The search uses no such seed.
const FRESH: Series = Series { seed: 0, fights: 200_000 };
const FEWEST_FIGHTS: u64 = 100;
/// The choices that a list's table shows.
const LISTED: usize = 20_000;

/// A mean of sampled fights. It is no proof.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The goal's mean. Unless the goal is a chance, it is over the fights that the goal counts.
    pub value: f64,
    /// The truth is within twice this of the value, 19 times in 20.
    pub standard_error: f64,
    /// How many fights the mean is over.
    pub fights: u64,
}

pub(crate) struct Guess {
    /// `None` under a strategy.
    pub(crate) list: Option<List>,
    pub(crate) estimate: Option<Estimate>,
    pub(crate) policy: ListPolicy,
}

/// A strategy as a policy. It has a choice in every state, and lists those that some fights meet.
pub(crate) struct ListPolicy {
    rules: Rules,
    columns: Vec<Column>,
    met: BTreeMap<Vec<i128>, usize>,
}

impl Estimate {
    pub(crate) fn of(mean: &Mean) -> Option<Estimate> {
        (mean.count > 0).then(|| Estimate {
            value: mean.mean,
            standard_error: mean.standard_error(),
            fights: mean.count,
        })
    }
}

/// "about 0.717 ± 0.001".
impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Estimate { value, standard_error: error, .. } = *self;
        let places = if error > 0.0 { (1.0 - error.log10().floor()).clamp(0.0, 12.0) as usize } else { 2 };
        write!(out, "about {value:.places$} ± {error:.places$}")
    }
}

impl Mishap {
    /// A limit is no failure.
    pub(crate) fn failure(self) -> Option<Failure> {
        let Mishap::Fault(fault) = self else { return None };
        Some(Failure::Faulty(fault.0.into(), fault.1.into(), None))
    }
}

/// The best list that a search finds, starting from the fight's own strategies.
pub(crate) fn best_list(rules: &Rules, strategies: &[Rules], budget: &Budget) -> List {
    // A strategy may have locals that the free fight has no room for.
    let slot_count = strategies.iter().map(|it| it.slot_count).fold(rules.slot_count, usize::max);
    let own = strategies.iter().map(|it| List { base: it.strategy.clone(), slot_count, ..List::default() });
    tuning::improve(rules, own.chain(tuning::plain_lists(rules)).collect(), MOVES, budget)
}

pub(super) fn add(rules: &Rules, settings: &Settings, solution: &mut Solution, budget: &Budget) -> Result<(), Failure> {
    let Outcome::Stopped(_, partial) = &mut solution.outcome else { return Ok(()) };
    if budget.check().is_err() {
        return Ok(());
    }
    let (strategies, quiet) = (settings.own_strategies(budget), Budget { listener: None, ..budget.clone() });
    // Where being stuck does not qualify, a free player can do all that a strategy does.
    let proving = quiet.share(0.2);
    for (done, strategy) in strategies.iter().enumerate().filter(|_| !rules.wins.is_empty()) {
        let budget = proving.share(1.0 / (strategies.len() - done) as f64);
        let reached = match run(strategy, &settings.for_value_alone(), None, &budget).map(|it| it.outcome) {
            Ok(Outcome::Expected { lower, upper, .. }) => {
                rules.goal.objective.worst_first([lower, upper]).into_iter().next()
            }
            Ok(Outcome::Stopped(_, partial)) => partial.reached,
            _ => None,
        };
        partial.reached =
            partial.reached.take().into_iter().chain(reached).max_by_key(|it| rules.goal.objective.reward(it.clone()));
    }
    let list = rules.strategy.is_none().then(|| best_list(rules, &strategies, &quiet.share_of_limit(0.85)));
    let player = list.as_ref().map_or_else(|| Player::of_rules(Cow::Borrowed(rules)), |list| list.player(rules));
    let policy = ListPolicy::new(&player, &quiet);
    if let Some((estimate, outlook)) = fresh(&[player], &quiet)?.pop().flatten() {
        (solution.extras.outlook, solution.extras.guess) = (Some(outlook), Some(Guess { list, estimate, policy }));
    }
    Ok(())
}

type Sampled = (Option<Estimate>, Outlook);

/// What each player reaches, unless there was time for too few fights.
pub(crate) fn fresh(players: &[Player], budget: &Budget) -> Result<Vec<Option<Sampled>>, Failure> {
    let totals =
        FRESH.play(players, budget).map(|it| it.0).or_else(|mishap| mishap.failure().map_or(Ok(Vec::new()), Err))?;
    let result = |(player, totals): (&Player, Totals)| {
        (totals.fights >= FEWEST_FIGHTS)
            .then(|| (Estimate::of(&totals.value), outlook::of_sample(&player.rules, totals)))
    };
    Ok(players.iter().zip(totals).map(result).collect())
}

impl ListPolicy {
    fn new(player: &Player, budget: &Budget) -> ListPolicy {
        let (rules, mut met) = (player.rules.clone().into_owned(), BTreeMap::new());
        let most = LISTED.min(budget.memory_limit / 128 / rules.variables.len());
        player.watch(0, most, budget, |state, action| _ = met.insert(state.to_vec(), action));
        ListPolicy { columns: (TURNS..rules.variables.len()).map(|slot| (slot, None)).collect(), rules, met }
    }
}

impl Policy for ListPolicy {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn known_mix(&self, _: &[i128]) -> Option<Mix> {
        None
    }

    fn each_mix(&self, visit: MixVisitor) {
        _ = self.met.iter().try_for_each(|(state, &action)| visit(state, &[(action, 1.0)]));
    }

    fn size(&self) -> u64 {
        self.met.len() as u64
    }

    fn course(&self, _: u64, _: &Budget) -> Option<Course> {
        None
    }
}
