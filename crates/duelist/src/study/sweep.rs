//! Many fights that differ in their parameters.

use std::sync::Arc;

use web_time::Instant;

use super::ordered;
use super::range::Range;
use super::worth::Worth;
use crate::api::fight::Fight;
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error};
use crate::base::number::Number;
use crate::engines::classic::Contest;
use crate::engines::solver::Need;
use crate::model::setup::{Setup, root_of};
use crate::report::answer::Status;

type Case = Vec<(String, String)>;

/// Which fights a [`Sweep`] solves: each case with every combination of the varied values. The last varies fastest.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub(super) cases: Arc<Vec<Case>>,
    pub(super) axes: Vec<(String, Range)>,
    pub(super) strategies: Vec<String>,
}

impl Grid {
    /// Varies one more parameter.
    pub fn vary(mut self, name: &str, range: Range) -> Grid {
        self.axes.push((name.to_owned(), range));
        self
    }

    /// Adds a case that sets these parameters, such as a row of a spreadsheet. With none, there is one that sets none.
    pub fn case(mut self, parameters: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> Grid {
        let case = parameters.into_iter().map(|(name, value)| (name.to_string(), value.to_string()));
        Arc::make_mut(&mut self.cases).push(case.collect());
        self
    }

    /// Also plays each fight by this strategy.
    pub fn strategy(mut self, name: &str) -> Grid {
        self.strategies.push(name.to_owned());
        self
    }
}

/// One fight of a sweep.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRow {
    /// Its place in the sweep, from 0.
    pub index: u64,
    /// Which of the grid's cases it is, from 0.
    pub case: usize,
    /// The value of each varied parameter.
    pub values: Vec<String>,
    /// What the fight is worth, and then what each of the grid's strategies reaches.
    pub worths: Vec<Result<Worth, Error>>,
}

/// A grid of fights, which are solved as they are asked for.
///
/// The time limit is for each fight. The threads and the memory limit are shared by those that run at once.
#[derive(Clone)]
pub struct Sweep {
    pub(super) fight: Fight,
    pub(super) setup: Setup,
    pub(super) grid: Grid,
    pub(super) options: Options,
    /// No fight runs past this, whatever its own limit.
    pub(super) deadline: Option<Instant>,
    rows: u64,
    warnings: Vec<Diagnostic>,
    /// A contest fight and its numbers before any is varied. Its solver needs no rules to be compiled.
    classic: Option<Contest>,
}

impl Fight {
    /// Prepares to solve the fights of a grid.
    ///
    /// ```
    /// use duelist::{Fight, Grid, Options, Setup};
    ///
    /// let grid = Grid::default().vary("Ad", "4..6".parse()?);
    /// let sweep = Fight::bundled("dragon")?.sweep(&Setup::default(), &grid, &Options::default())?;
    /// let mut turns = Vec::new();
    /// sweep.try_for_each(|mut row| row.worths.remove(0).map(|worth| turns.push(worth.to_string())))?;
    /// assert_eq!(turns, ["5", "5", "3"]);
    /// # Ok::<(), duelist::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If something is wrong with every fight, such as an unknown name. One that fails alone is marked in its row.
    pub fn sweep(&self, setup: &Setup, grid: &Grid, options: &Options) -> Result<Sweep, Error> {
        let mut counts = grid.axes.iter().map(|(_, range)| range.count());
        let rows = counts.try_fold(grid.cases.len().max(1) as u64, u64::checked_mul);
        let mut sweep = Sweep {
            fight: self.clone(),
            setup: setup.clone(),
            grid: grid.clone(),
            options: options.clone().brief(true).table_rows(0),
            deadline: None,
            rows: rows.ok_or_else(|| Error::new("the sweep has more than 1.8e19 fights"))?,
            warnings: Vec::new(),
            classic: self.contest_numbers(setup, options),
        };
        sweep.options.needs = if self.reports(setup).is_empty() { Need::FirstValue } else { Need::Outlook };
        sweep.check_names()?;
        if sweep.classic.is_none() {
            sweep.warnings = sweep.check_rules(None)?;
        }
        grid.strategies.iter().try_for_each(|name| sweep.check_rules(Some(name)).map(drop))?;
        Ok(sweep)
    }

    fn contest_numbers(&self, setup: &Setup, options: &Options) -> Option<Contest> {
        // A value that is an expression may follow a varied parameter.
        setup.parameters.iter().try_for_each(|(_, text)| text.parse::<Number>().map(drop)).ok()?;
        self.contest(setup, options)?.ok()
    }
}

impl Sweep {
    /// How many fights it has.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// What is legal in the rules, but likely not what the writer meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Solves the fight at an index from 0, if there is one.
    pub fn row(&self, index: u64) -> Option<SweepRow> {
        (index < self.rows).then(|| self.solve(index, &self.options.budget()))
    }

    /// Solves every fight in parallel, and gives `emit` the rows in order until it fails. If the options' switch is
    /// thrown, it gives every row that was finished and then returns.
    ///
    /// # Errors
    ///
    /// The error of `emit`.
    pub fn try_for_each<E>(&self, mut emit: impl FnMut(SweepRow) -> Result<(), E>) -> Result<(), E> {
        self.in_batches(Vec::push, |rows| rows.into_iter().try_for_each(&mut emit))
    }

    /// As [`try_for_each`](Self::try_for_each), for fights so quick that handling a row is much of the work. `gather`
    /// adds rows to a batch on the solving threads, and `emit` gets the batches in order.
    ///
    /// # Errors
    ///
    /// The error of `emit`.
    pub fn in_batches<B: Default + Send, E>(
        &self,
        gather: impl Fn(&mut B, SweepRow) + Sync,
        emit: impl FnMut(B) -> Result<(), E>,
    ) -> Result<(), E> {
        let whole = self.options.budget();
        let workers = usize::try_from(self.rows).map_or(whole.threads, |rows| rows.min(whole.threads));
        let (threads, memory_limit) = (whole.threads / workers, whole.memory_limit / workers);
        let share = Budget { threads, memory_limit, cancel: whole.cancel.child(), ..whole };
        let fill = |index, batch: &mut B| {
            let row = self.solve(index, &share);
            if !(share.cancel.is_cancelled() && row.is_stopped()) {
                gather(batch, row);
            }
        };
        ordered::run(self.rows, workers, &share.cancel, fill, emit)
    }

    /// Each fight gets a clock of its own, and the rest of `share`.
    pub(super) fn solve(&self, index: u64, share: &Budget) -> SweepRow {
        let (case, values) = self.place(index);
        let solve = |strategy: Option<&String>| {
            let deadline = [self.options.budget().deadline, self.deadline].into_iter().flatten().min();
            let budget = Budget { deadline, listener: None, ..share.clone() };
            let answer =
                self.fight.solve_within(&self.setup_of(case, &values, strategy), &self.options, &budget, false);
            answer.map(|answer| Worth::from(&answer))
        };
        let first = self.contest(case, &values).map_or_else(|| solve(None), Ok);
        let worths = [first].into_iter().chain(self.grid.strategies.iter().map(|name| solve(Some(name)))).collect();
        SweepRow { index, case, values, worths }
    }

    /// The setup of the fight at an index.
    pub(super) fn setup_at(&self, index: u64) -> Setup {
        let (case, values) = self.place(index);
        self.setup_of(case, &values, None)
    }

    fn place(&self, mut index: u64) -> (usize, Vec<String>) {
        let mut values = vec![String::new(); self.grid.axes.len()];
        for (value, (_, range)) in values.iter_mut().zip(&self.grid.axes).rev() {
            *value = range.value(index % range.count());
            index /= range.count();
        }
        (index as usize, values)
    }

    fn settings<'s>(&'s self, case: usize, values: &'s [String]) -> impl Iterator<Item = (&'s String, &'s String)> {
        let given = self.grid.cases.get(case).into_iter().flatten().map(|(name, value)| (name, value));
        given.chain(self.grid.axes.iter().map(|(name, _)| name).zip(values))
    }

    fn setup_of(&self, case: usize, values: &[String], strategy: Option<&String>) -> Setup {
        let setup = strategy.into_iter().fold(self.setup.clone(), |setup, name| setup.strategy(name));
        self.settings(case, values).fold(setup, |setup, (name, value)| setup.parameter(name, value))
    }

    /// `None` for anything unusual, which the general way then words.
    fn contest(&self, case: usize, values: &[String]) -> Option<Worth> {
        let value =
            self.classic.as_ref()?.value_with(self.settings(case, values).map(|(name, value)| (&**name, &**value)))?;
        Some(Worth::exactly(value.map(|value| Number(value.into()))))
    }

    fn check_names(&self) -> Result<(), Error> {
        let known: Vec<_> = super::family::parameter_names(&self.fight).collect();
        let shared = self.setup.parameters.iter().map(|it| &it.0).chain(self.grid.axes.iter().map(|it| &it.0));
        for case in 0..self.grid.cases.len().max(1) {
            let names: Vec<_> =
                shared.clone().chain(self.grid.cases.get(case).into_iter().flatten().map(|it| &it.0)).collect();
            for (position, name) in names.iter().enumerate() {
                if !known.contains(&root_of(name)) {
                    let unknown = || Error::unknown("parameter", name, known.iter().copied());
                    return Err(self
                        .fight
                        .parameters(&Setup::default().parameter(name, 1))
                        .err()
                        .unwrap_or_else(unknown));
                } else if names[..position].contains(name) {
                    return Err(Error::new(format!("the parameter `{name}` is given twice")));
                }
            }
        }
        Ok(())
    }

    /// Rules that fail with the defaults and at both ends of the sweep are taken to fail everywhere.
    fn check_rules(&self, strategy: Option<&String>) -> Result<Vec<Diagnostic>, Error> {
        let bind = |setup: Setup| {
            self.fight.bind_within(
                &strategy.into_iter().fold(setup, |setup, name| setup.strategy(name)),
                &self.options.budget(),
            )
        };
        let others = || bind(self.setup_at(self.rows - 1)).or_else(|_| bind(self.setup.clone()));
        Ok(bind(self.setup_at(0)).or_else(|error| others().map_err(|_| error))?.warnings)
    }
}

impl SweepRow {
    pub(super) fn is_stopped(&self) -> bool {
        self.worths.iter().flatten().any(|worth| worth.status == Status::Stopped)
    }
}
