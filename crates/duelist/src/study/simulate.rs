//! Seeded fights, for any way to play.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::api::fight::Fight;
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error};
use crate::engines::outcome::Outcome;
use crate::engines::policy::Policy;
use crate::engines::simulation::list::List;
use crate::engines::simulation::{Player, Series};
use crate::engines::solver::{Need, Settings};
use crate::model::Rules;
use crate::model::lower::Bound;
use crate::model::setup::Setup;
use crate::portfolio;
use crate::portfolio::estimate::{self, Estimate};
use crate::portfolio::outlook::{self, Outlook};
use crate::portfolio::solution::Failure;
use crate::report::{chance, failure, wording};

/// The parts of the time left for proving the best play, and then for seeking a good one.
const PROOF_SHARE: f64 = 0.4;
const SEARCH_SHARE: f64 = 0.6;

/// A longer plan is cut off anyway.
const LONGEST_PLAN: usize = 100_000;

/// What sampled fights gave for one way to play. It prints as a sentence or two.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// The strategy's name, or `None` for the best play that was found.
    pub strategy: Option<String>,
    /// How many fights were played.
    pub fights: u64,
    /// The goal's mean, unless the goal counts none of the fights, or there is no goal.
    pub estimate: Option<Estimate>,
    /// How far that is above the first way's on the same dice, which has a smaller error than either.
    pub difference: Option<Estimate>,
    /// The endings, the lengths and the reports. Its `endless` is the share of fights that were cut off.
    pub outlook: Outlook,
    /// If the best play was not proved, the lines of the strategy that was played for it.
    pub rules_of_thumb: Vec<String>,
    /// If a limit came before the last fight, that limit, as a clause.
    pub reason: Option<String>,
    /// What is legal in the rules, but likely not what the writer meant.
    pub warnings: Vec<Diagnostic>,
    sentence: String,
}

impl fmt::Display for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

enum Way {
    /// The rules leave no choice.
    Rules,
    Policy(Arc<dyn Policy>),
    Plan(Vec<usize>),
    List(List),
}

impl Fight {
    /// Plays the options' [`fights`](Options::fights) by each of these strategies, all on the same dice. With none, it
    /// plays the setup's strategy, or else the best way that it can find. The seed is 0 unless the options have one, and
    /// the result is the same for any number of threads.
    ///
    /// ```
    /// use duelist::{Fight, Options, Setup};
    ///
    /// let ways = Fight::bundled("potions")?.simulate(&Setup::default(), &["masher", "cautious"], &Options::default())?;
    /// let gain = ways[1].difference.unwrap();
    /// assert!(gain.value > 4.0 * gain.standard_error);
    /// # Ok::<(), duelist::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the setup or the rules are wrong, or the enemy plays its best and that is not found.
    pub fn simulate(&self, setup: &Setup, strategies: &[&str], options: &Options) -> Result<Vec<Simulation>, Error> {
        let mut setups: Vec<_> = strategies.iter().map(|name| setup.clone().strategy(name)).collect();
        setups.extend(setups.is_empty().then(|| setup.clone()));
        let (budget, mut ways) = (options.budget(), Vec::new());
        for setup in &setups {
            let bound = self.bind_within(setup, &budget)?;
            let settings = Settings {
                is_brief: true,
                needs: Need::Policy,
                wants_estimate: false,
                luck: None,
                ..self.settings(setup, options)
            };
            let way = way(&bound.rules, &settings, &budget).map_err(|it| failure::error(&bound.rules, &it))?;
            ways.push((bound, way));
        }
        let players: Vec<_> = ways.iter().map(|(bound, way)| player(&bound.rules, way)).collect();
        let series = Series { seed: options.seed.unwrap_or(0), fights: options.fights };
        let (totals, stop) = series.play(&players, &budget).map_err(|mishap| {
            mishap
                .failure()
                .map_or_else(|| Error::new("the simulation was stopped"), |it| failure::error(&ways[0].0.rules, &it))
        })?;
        let simulations = ways.iter().zip(totals).map(|((Bound { rules, warnings, .. }, way), totals)| {
            let [estimate, difference] =
                [&totals.value, &totals.lead].map(|it| Estimate::of(it).filter(|_| !rules.questions.has_no_goal));
            let mut simulation = Simulation {
                strategy: rules.strategy.as_ref().map(|it| it.name.clone()),
                fights: totals.fights,
                estimate,
                difference,
                outlook: outlook::of_sample(rules, totals),
                rules_of_thumb: if let Way::List(list) = way {
                    list.texts(rules).iter().map(|it| wording::one_line(it)).collect()
                } else {
                    Vec::new()
                },
                reason: stop.map(|stop| wording::stop(stop).into()),
                warnings: warnings.clone(),
                sentence: String::new(),
            };
            simulation.sentence = sentence(rules, way, &simulation);
            simulation
        });
        Ok(simulations.collect())
    }
}

fn way(rules: &Rules, settings: &Settings, budget: &Budget) -> Result<Way, Failure> {
    if !rules.is_game && (rules.strategy.is_some() || !rules.has_choices()) {
        return Ok(Way::Rules);
    }
    let share = if rules.is_game { 0.9 } else { PROOF_SHARE };
    Ok(match portfolio::solve(rules, settings, &budget.share_of_limit(share))?.outcome {
        Outcome::Expected { policy: Some(policy), .. } => Way::Policy(policy),
        Outcome::Solved(play) if !rules.is_game => {
            let numbers = crate::plan::replay::action_numbers(rules, &play.plan);
            Way::Plan(play.plan.action_indices().take(LONGEST_PLAN).map(|action| numbers[action]).collect())
        }
        Outcome::Solved(_) | Outcome::Unwinnable(_)
            if settings.engine.is_none() && rules.is_game && !rules.has_chance =>
        {
            return way(
                rules,
                &Settings { engine: Some(crate::engines::solver::Engine::Chance), ..settings.clone() },
                budget,
            );
        }
        outcome if rules.is_game => return Err(Failure::NoPolicy(outcome.into())),
        _ => Way::List(estimate::best_list(
            rules,
            &settings.own_strategies(budget),
            &budget.share_of_limit(SEARCH_SHARE),
        )),
    })
}

fn player<'p>(rules: &'p Rules, way: &'p Way) -> Player<'p> {
    match way {
        Way::Rules => Player::of_rules(Cow::Borrowed(rules)),
        Way::Policy(policy) => Player::of_policy(&**policy),
        Way::Plan(actions) => Player::of_rules(Cow::Borrowed(rules)).after(actions),
        Way::List(list) => list.player(rules),
    }
}

fn sentence(
    rules: &Rules,
    way: &Way,
    Simulation { strategy, fights, estimate, outlook, reason, .. }: &Simulation,
) -> String {
    let subject = match (strategy, way) {
        (Some(name), _) => format!("The strategy `{name}`"),
        (_, Way::Rules) => "The player".into(),
        (_, Way::List(_)) => "The best play found".into(),
        _ => "The best play".into(),
    };
    let result = match estimate {
        _ if *fights == 0 => "No fight was finished.".into(),
        Some(estimate) => format!("{subject} {}.", chance::estimated(rules, estimate, Some(outlook))),
        None if rules.questions.has_no_goal => chance::description(outlook),
        None => format!("{subject} does not {} in any of {}.", wording::aim(rules), wording::counted(*fights, "fight")),
    };
    let cut = (outlook.endless * *fights as f64).round() as u64;
    let cut = (cut > 0).then(|| format!(" It cut off {} that did not end.", wording::counted(cut, "fight")));
    let stop = reason.as_ref().map(|reason| format!(" Stopped because {reason}."));
    [Some(result), cut, stop].into_iter().flatten().collect()
}
