//! The least or greatest value of a parameter for which a condition holds.
//!
//! With a proved direction, the answers in a stretch of the range lie between those at its ends. A stretch where the
//! condition fails for all such answers is skipped, and any other is halved. Without one, every value is solved in turn.

use std::fmt;

use super::condition::{Condition, Known, Names};
use super::family;
use super::range::Range;
use super::spread::Spread;
use super::sweep::{Grid, Sweep};
use super::worth::{FIGURES, Standing, Worth};
use crate::analysis::trend::Trend;
use crate::api::fight::Fight;
use crate::api::options::Options;
use crate::base::budget::{Budget, Progress};
use crate::base::error::{Diagnostic, Error};
use crate::base::number::Number;
use crate::engines::precision::Precision;
use crate::engines::solver::Need;
use crate::model::Goal;
use crate::model::setup::Setup;
use crate::report::answer::{Answer, Status};
use crate::report::wording::{self, count, one_line};

/// Large fights are slow, so probes move out from the small end: twice as far each time, and from here on faster.
const CAUTIOUS_PROBES: u64 = 4096;

/// Which end of the values that meet a condition is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The least of them.
    Least,
    /// The greatest of them.
    Greatest,
}

/// What [`Fight::find`] looks for.
#[derive(Clone, Debug)]
pub struct Question {
    end: End,
    name: String,
    range: Range,
    condition: String,
}

impl Question {
    /// The least or greatest value of a parameter in a range, such that a condition holds.
    ///
    /// The condition may use `value`, `wins` and the parameters. `wins` says that some play wins, or with
    /// `maximize chance` that the chance is above 0. Where there is no value, every comparison with it is false.
    /// `win_chance`, `draw_chance`, `mean_turns` and the name of a report, which stands for its mean, tell how the best
    /// play goes, to nine digits.
    pub fn new(end: End, name: &str, range: Range, condition: &str) -> Question {
        Question { end, name: name.to_owned(), range, condition: condition.to_owned() }
    }
}

/// What [`Fight::find`] proved. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The value that was asked for. With none, no value meets the condition, unless the search was stopped.
    pub found: Option<Side>,
    /// The nearest value before it in the search, for which the condition fails. With nothing found, the last such.
    pub beside: Option<Side>,
    /// Whether a limit came first.
    pub is_stopped: bool,
    /// Whether the parameter has a proved direction, so that most values were skipped.
    pub is_bisected: bool,
    /// How the range was searched, as a sentence.
    pub method: String,
    /// What is legal in the rules, but likely not what the writer meant.
    pub warnings: Vec<Diagnostic>,
    sentence: String,
}

/// The fight at one value of the parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Side {
    /// That value.
    pub value: Number,
    /// The fight's answer there.
    pub answer: Answer,
}

impl fmt::Display for Found {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

/// Why the search ends at an index. The condition fails at all that come before it.
enum SearchEnd {
    Holds(u64),
    Undecided(u64),
    Failed(Error),
}

struct Finder<'a> {
    question: &'a Question,
    /// Its range ascends.
    range: Range,
    sweep: Sweep,
    condition: Condition,
    figures: Vec<String>,
    goal: Goal,
    budget: Budget,
    solved: u64,
}

impl Fight {
    /// Finds the least or greatest value of a parameter for which a condition holds. The time limit is for the search
    /// as a whole, and then for each of the two answers that are shown.
    ///
    /// ```
    /// use duelist::{End, Fight, Options, Question, Setup};
    ///
    /// let question = Question::new(End::Least, "Ak", "1..1e12".parse()?, "not wins");
    /// let found = Fight::bundled("dragon")?.find(&Setup::default(), &question, &Options::default())?;
    /// assert_eq!(found.found.unwrap().value.to_i128(), Some(6));
    /// # Ok::<(), duelist::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the setup, the rules or the condition are wrong, or a fight fails that comes before the answer.
    pub fn find(&self, setup: &Setup, question: &Question, options: &Options) -> Result<Found, Error> {
        let (budget, range) = (options.budget(), question.range.ascending()?);
        let mut sweep = self.sweep(setup, &Grid::default().vary(&question.name, range.clone()), options)?;
        sweep.deadline = budget.deadline;
        let ends = || self.bind(&sweep.setup_at(range.count() - 1));
        let bound = self.bind(&sweep.setup_at(0)).or_else(|error| ends().map_err(|_| error))?;
        let figures: Vec<_> = FIGURES.map(String::from).into_iter().chain(self.reports(setup)).collect();
        let condition = Condition::parse(&question.condition, &bound.parameters, &figures)?;
        sweep.options.needs = if condition.uses_figures { Need::Outlook } else { Need::FirstValue };
        sweep.options.wants_estimate = false;
        // A direction says nothing of how play goes.
        let trend = (!condition.uses_figures)
            .then(|| family::trend(self, setup, (&question.name, &range), options, &budget.share_of_limit(0.5)))
            .flatten();
        let mut finder =
            Finder { question, range, sweep, condition, figures, goal: bound.rules.goal, budget, solved: 0 };
        let search = match trend {
            Some(trend) => {
                let (mut names, unknown) = (Known::names(&bound.parameters), Standing::unknown(&finder.goal));
                let followers = family::followers(self, setup);
                names.iter_mut().filter(|it| followers.contains(&it.0.as_str())).for_each(|it| it.1 = Known::Nothing);
                finder.bisect((trend, &names), 0..finder.range.count(), [&unknown, &unknown])
            }
            None => finder.scan(),
        };
        finder.conclude(search.err(), trend, options)
    }
}

impl Finder<'_> {
    /// The index of the value that the search comes to after so many others, and the other way round.
    fn turned(&self, index: u64) -> u64 {
        if self.question.end == End::Least { index } else { self.range.count() - 1 - index }
    }

    fn number(&self, index: u64) -> Result<Number, Error> {
        self.range.value(index).parse()
    }

    fn setting(&self, index: u64) -> String {
        let value = self.number(index).ok().filter(|number| number.to_i128().is_some());
        format!("{} = {}", self.question.name, value.map_or_else(|| self.range.value(index), |it| it.grouped()))
    }

    fn scan(&mut self) -> Result<(), SearchEnd> {
        let mut sweep = self.sweep.clone();
        if self.question.end == End::Greatest {
            sweep.grid.axes[0].1 = self.range.reversed();
        }
        let mut next = 0;
        sweep.try_for_each(|mut row| {
            let index = self.turned(next);
            if row.index != next || next > 0 && self.budget.check().is_err() {
                return Err(SearchEnd::Undecided(index));
            }
            next += 1;
            self.count_solve();
            self.judge(index, row.worths.remove(0), Standing::unknown(&self.goal))
        })?;
        if next < self.range.count() { Err(SearchEnd::Undecided(self.turned(next))) } else { Ok(()) }
    }

    /// `ends` is what is known of the fights just below and just above the stretch.
    fn bisect(
        &mut self,
        known: (Trend, &Names),
        stretch: std::ops::Range<u64>,
        ends: [&Standing; 2],
    ) -> Result<(), SearchEnd> {
        let (trend, names) = known;
        let Some(last) = stretch.end.checked_sub(1).filter(|_| !stretch.is_empty()) else { return Ok(()) };
        let [worse, better] = if trend == Trend::NeverWorse { ends } else { [ends[1], ends[0]] };
        let between = Standing { worst: worse.worst.clone(), best: better.best.clone() };
        let is_least = self.question.end == End::Least;
        let first = if is_least { stretch.start } else { last };
        match self.verdict_over(names, [stretch.start, last], &between) {
            Some(false) => return Ok(()),
            Some(true) => return Err(SearchEnd::Holds(first)),
            None if self.budget.check().is_err() => return Err(SearchEnd::Undecided(first)),
            None => {}
        }
        let growth = if stretch.start < CAUTIOUS_PROBES { 2 } else { 8 };
        let probe = stretch.start.saturating_mul(growth).min(stretch.start.midpoint(last)).max(stretch.start);
        let mut worth = self.solve(probe, &self.sweep.options.clone(), &self.budget.share_of_limit(0.4));
        let here =
            worth.as_ref().map_or(between.clone(), |worth| Standing::of(worth, &self.goal).meet(between.clone()));
        let mut halves = [(stretch.start..probe, [ends[0], &here]), (probe + 1..stretch.end, [&here, ends[1]])];
        if !is_least {
            halves.reverse();
        }
        let [(near, near_ends), (far, far_ends)] = halves;
        self.bisect(known, near, near_ends)?;
        let is_unfinished = worth.as_ref().is_ok_and(|worth| worth.status == Status::Stopped);
        match self.verdict_over(names, [probe, probe], &here) {
            Some(false) => {}
            verdict => {
                if is_unfinished && verdict.is_none() {
                    worth = self.solve(probe, &self.sweep.options.clone(), &self.budget.clone());
                }
                self.judge(probe, worth, here.clone())?;
            }
        }
        self.bisect(known, far, far_ends)
    }

    /// An error here may be one that no single fight has, so it only leaves the verdict open.
    fn verdict_over(&self, names: &Names, ends: [u64; 2], standing: &Standing) -> Option<bool> {
        let [low, high] = ends.map(|index| self.number(index).ok().map(|number| number.0));
        let mut names = names.clone();
        *Known::find(&mut names, &self.question.name)? = Known::Number(Spread { low, high });
        self.condition.verdict(&names, standing, &self.goal).ok()?
    }

    /// Goes on only if the condition fails here. Where a decimal is too near to tell, a finer one or the fraction decides.
    fn judge(&mut self, index: u64, worth: Result<Worth, Error>, known: Standing) -> Result<(), SearchEnd> {
        let decide = |finder: &Self, worth: &Worth| {
            let mut names = Known::names(&finder.sweep.fight.parameters(&finder.sweep.setup_at(index))?);
            Known::add_figures(&mut names, &finder.figures, worth);
            finder.condition.verdict(&names, &Standing::of(worth, &finder.goal).meet(known.clone()), &finder.goal)
        };
        let verdict = worth.and_then(|worth| match decide(self, &worth)? {
            None if worth.status == Status::Solved && worth.is_decimal => {
                let (options, budget) = (self.sweep.options.clone(), self.budget.clone());
                if options.precision > Precision::default() {
                    let finer = self.solve(index, &options.clone().precision(Precision::default()), &budget)?;
                    if let Some(verdict) = decide(self, &finer)? {
                        return Ok(Some(verdict));
                    }
                }
                let exact = self.solve(index, &options.exact(true), &budget)?;
                decide(self, &exact)
            }
            verdict => Ok(verdict),
        });
        match verdict {
            Ok(Some(false)) => Ok(()),
            Ok(Some(true)) => Err(SearchEnd::Holds(index)),
            Ok(None) => Err(SearchEnd::Undecided(index)),
            Err(error) => Err(SearchEnd::Failed(error.with_case(&self.setting(index)))),
        }
    }

    fn solve(&mut self, index: u64, options: &Options, budget: &Budget) -> Result<Worth, Error> {
        let budget = Budget { listener: None, ..budget.clone() };
        let answer = self.sweep.fight.solve_within(&self.sweep.setup_at(index), options, &budget, false);
        self.count_solve();
        answer.map(|answer| Worth::from(&answer))
    }

    fn count_solve(&mut self) {
        self.solved += 1;
        if let Some(listener) = &self.budget.listener {
            listener(&Progress { fights: Some(self.solved), ..Progress::default() });
        }
    }

    fn side(&self, index: u64, options: &Options) -> Result<Side, Error> {
        let budget = Budget { listener: None, ..options.budget() };
        let answer = self.sweep.fight.solve_within(&self.sweep.setup_at(index), options, &budget, false);
        Ok(Side { value: self.number(index)?, answer: answer.map_err(|error| error.with_case(&self.setting(index)))? })
    }

    fn conclude(&self, halt: Option<SearchEnd>, trend: Option<Trend>, options: &Options) -> Result<Found, Error> {
        let (Question { name, end, .. }, count_all) = (self.question, self.range.count());
        let (condition, is_stopped) =
            (one_line(&self.question.condition), matches!(halt, Some(SearchEnd::Undecided(_))));
        let [first, last] = [0, count_all - 1].map(|index| self.range.value(index));
        let (found, passed, sentence) = match halt {
            Some(SearchEnd::Failed(error)) => return Err(error),
            Some(SearchEnd::Holds(index)) => {
                let end = if *end == End::Least { "least" } else { "greatest" };
                let sentence = format!("{} is the {end} for which `{condition}` holds.", self.setting(index));
                (Some(self.side(index, options)?), self.turned(index), sentence)
            }
            Some(SearchEnd::Undecided(index)) => {
                let why = self.budget.check().err().map_or("the fight there could not be settled", wording::stop);
                let rest = if *end == End::Least { "lesser" } else { "greater" };
                let sentence = format!(
                    "Stopped at {}, because {why}. `{condition}` holds for no {rest} value in the range.",
                    self.setting(index)
                );
                (None, self.turned(index), sentence)
            }
            None => (None, count_all, format!("`{condition}` holds for no {name} from {first} to {last}.")),
        };
        // Where nothing is found the last value may never have been solved, and may be far too large to.
        let shows_beside = found.is_some() || trend.is_none() && !is_stopped;
        let beside =
            passed.checked_sub(1).filter(|_| shows_beside).and_then(|at| self.side(self.turned(at), options).ok());
        let solved = count(&Number(self.solved.into()), "fight");
        let method = match trend {
            Some(Trend::NeverWorse) => {
                format!("More {name} is proved never to be worse, so {solved} sufficed to bisect.")
            }
            Some(Trend::NeverBetter) => {
                format!("More {name} is proved never to be better, so {solved} sufficed to bisect.")
            }
            None => format!("No direction is proved for {name}, so each value was tried in turn: {solved}."),
        };
        let warnings = self.sweep.warnings().to_vec();
        Ok(Found { found, beside, is_stopped, is_bisected: trend.is_some(), method, warnings, sentence })
    }
}
