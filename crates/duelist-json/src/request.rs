//! A setup and its options, as the Python package and the playground send them.

use std::time::Duration;

use duelist::{Engine, Error, Grid, Luck, Options, Precision, Range, Setup};
use serde::Deserialize;

type Pairs = Vec<(String, String)>;

/// What is absent keeps its default. The sender has checked the ranges of the numbers, and the names of the choices.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Request {
    /// Names, with values as the language writes them.
    pub parameters: Pairs,
    state: Pairs,
    goal: Option<String>,
    strategy: Option<String>,
    enemy: Option<String>,
    reports: Pairs,
    at_choice: bool,
    estimate: bool,
    fights: Option<u64>,
    engine: Option<String>,
    luck: Option<String>,
    exact: bool,
    precision: Option<f64>,
    brief: bool,
    seed: Option<u64>,
    threads: Option<usize>,
    /// In seconds, and 0 for none.
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    varied: Vec<(String, Values)>,
    cases: Vec<Pairs>,
    /// The strategies of a sweep or a simulation.
    pub beside: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
enum Values {
    Written(String),
    Listed(Vec<String>),
}

impl Request {
    /// What differs from the fight as it is written.
    pub fn setup(&self) -> Setup {
        let setup = self.parameters.iter().fold(Setup::default(), |setup, (name, value)| setup.parameter(name, value));
        let setup = self.state.iter().fold(setup, |setup, (name, value)| setup.state(name, value));
        let setup = self.goal.iter().fold(setup, |setup, goal| setup.goal(goal));
        let setup =
            self.reports.iter().fold(setup.at_choice(self.at_choice), |setup, (name, text)| setup.report(name, text));
        let setup = self.enemy.iter().fold(setup, |setup, name| setup.enemy(name));
        self.strategy.iter().fold(setup, |setup, name| setup.strategy(name))
    }

    /// How to solve it.
    pub fn options(&self) -> Options {
        let options = Options::default().exact(self.exact).brief(self.brief).estimate(self.estimate);
        let options = self.fights.into_iter().fold(options, Options::fights);
        let options =
            self.precision.and_then(|part| Precision::new(part).ok()).into_iter().fold(options, Options::precision);
        let engine = Engine::ALL.iter().copied().filter(|engine| Some(engine.name()) == self.engine.as_deref());
        let luck = self.luck.iter().map(|luck| if luck == "best" { Luck::Best } else { Luck::Worst });
        let time = self.time_limit.map(|it| Duration::try_from_secs_f64(it).ok().filter(|_| it > 0.0));
        let memory = self.memory_limit.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let options = luck.fold(engine.fold(options, Options::engine), Options::luck);
        let options =
            self.threads.into_iter().fold(self.seed.into_iter().fold(options, Options::seed), Options::threads);
        memory.into_iter().fold(time.into_iter().fold(options, Options::time_limit), Options::memory_limit)
    }

    /// The varied parameters.
    pub fn ranges(&self) -> Result<Vec<(&str, Range)>, Error> {
        let range = |values: &Values| match values {
            Values::Written(text) => text.parse(),
            Values::Listed(values) => Range::listed(values),
        };
        self.varied.iter().map(|(name, values)| Ok((name.as_str(), range(values)?))).collect()
    }

    /// The fights of a sweep.
    pub fn grid(&self) -> Result<Grid, Error> {
        let grid = self.cases.iter().fold(Grid::default(), |grid, case| grid.case(case.iter().cloned()));
        let grid = self.beside.iter().fold(grid, |grid, name| grid.strategy(name));
        Ok(self.ranges()?.into_iter().fold(grid, |grid, (name, range)| grid.vary(name, range)))
    }
}
