//! What every engine is asked, and how.

use std::sync::Arc;

use super::classic::Contest;
use super::outcome::{Attempt, Partial};
use super::precision::Precision;
use super::reasons::Objection;
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::model::Rules;
use crate::model::game::{Game, Plain};
use crate::model::quantity::Side;

/// One method of solving. It keeps nothing between calls.
pub(crate) trait Solver: Sync {
    /// What the log calls it. No two have the same name.
    fn name(&self) -> &'static str;

    /// Why it does not apply, where that shows without work. By default it needs free choice and no chance.
    fn objection(&self, problem: &Problem) -> Option<Objection> {
        match problem.rules {
            Rules { has_chance: true, .. } => Some(Objection::Draws),
            Rules { is_game: true, .. } => Some(Objection::Enemy),
            Rules { strategy: Some(_), .. } => Some(Objection::Strategy),
            _ => None,
        }
    }

    /// Goes on from what is `known`, until the budget or the `allowance` of its own kind of steps is spent.
    fn work(&self, problem: &mut Problem, known: Partial, budget: &Budget, allowance: u64) -> Attempt;
}

/// A fight to solve, and the facts about it that engines share.
pub(crate) struct Problem<'r> {
    pub(crate) rules: &'r Rules,
    pub(crate) settings: &'r Settings,
    /// That of the whole solve. Facts outlast the engine that asks first, so its share does not cut them short.
    pub(crate) budget: &'r Budget,
    analysis: Option<Analysis<'r>>,
}

/// Gives the fight under each of its own strategies.
type Strategies = Arc<dyn Fn(&Budget) -> Vec<Rules> + Send + Sync>;

/// What is asked of a fight, beside its rules.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) engine: Option<Engine>,
    pub(crate) is_exact: bool,
    pub(crate) precision: Precision,
    /// Whether the value alone is wanted.
    pub(crate) is_brief: bool,
    /// What is wanted even so.
    pub(crate) needs: Need,
    /// Whether a fight with chance that is not settled gets a good way to play, and an estimate of it.
    pub(crate) wants_estimate: bool,
    pub(crate) strategies: Option<Strategies>,
    pub(crate) luck: Option<Luck>,
    pub(crate) table_rows: usize,
    /// The case for the classic engine, or why there is none.
    pub(crate) contest: Result<Contest, Objection>,
}

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    FirstValue,
    Values,
    Policy,
    Outlook,
}

/// A way to solve fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The solvers of the three contest fights.
    Classic,
    /// A search of the states, for any fight without chance.
    Search,
    /// Proofs for fights far too long to search, where the rules show an order of actions or a steady rotation.
    Leap,
    /// The best chance or expected value, for fights that draw.
    Chance,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Engine] = &[Engine::Classic, Engine::Search, Engine::Leap, Engine::Chance];

    /// The engine as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Engine::Classic => "classic",
            Engine::Search => "search",
            Engine::Leap => "leap",
            Engine::Chance => "chance",
        }
    }
}

/// Whose side the dice are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Luck {
    /// Every draw goes as the player would choose.
    Best,
    /// Every draw goes against the player.
    Worst,
}

impl<'r> Problem<'r> {
    pub(crate) fn new(rules: &'r Rules, settings: &'r Settings, budget: &'r Budget) -> Problem<'r> {
        Problem { rules, settings, budget, analysis: None }
    }

    pub(crate) fn analysis(&mut self) -> &mut Analysis<'r> {
        self.analysis.get_or_insert_with(|| Analysis::new(self.rules, self.budget))
    }
}

impl Settings {
    pub(crate) fn wants(&self, need: Need) -> bool {
        !self.is_brief || self.needs >= need
    }

    pub(crate) fn own_strategies(&self, budget: &Budget) -> Vec<Rules> {
        self.strategies.as_ref().map_or_else(Vec::new, |lower| lower(budget))
    }

    /// For a side question.
    pub(crate) fn for_value_alone(&self) -> Settings {
        Settings { is_brief: true, needs: Need::FirstValue, wants_estimate: false, strategies: None, ..self.clone() }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        let contest = Err(Objection::NotBundled);
        Settings {
            engine: None,
            is_exact: false,
            precision: Precision::DEFAULT,
            is_brief: false,
            needs: Need::Values,
            wants_estimate: false,
            strategies: None,
            luck: None,
            table_rows: 30,
            contest,
        }
    }
}

/// The state at the first choice, for a method that reasons about plays that end and about exact numbers.
pub(super) fn exact_start(rules: &Rules) -> Result<Vec<i128>, Objection> {
    let mut game = Game::new(rules, Plain);
    if !matches!(game.start(), Ok(None)) {
        return Err(Objection::NoChoice);
    } else if rules.rewards_endless_play() {
        return Err(Objection::MayLastForEver);
    }
    let is_exact = |state: &Vec<i128>| state.iter().all(|&cell| Side::of_cell(cell) == Side::Exactly);
    Some(game.state()).filter(is_exact).ok_or(Objection::StartTooLarge)
}
