//! How a fight is to be solved.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::base::budget::{Budget, Cancel, Listener, Progress};
use crate::engines::precision::Precision;
use crate::engines::solver::{Engine, Luck, Need, Settings};

/// The engine and the limits of a call. By default: any engine, every core, 60 seconds and 4 GiB.
#[derive(Clone)]
pub struct Options {
    pub(crate) engine: Option<Engine>,
    pub(crate) is_exact: bool,
    pub(crate) precision: Precision,
    pub(crate) is_brief: bool,
    pub(crate) needs: Need,
    pub(crate) wants_estimate: bool,
    pub(crate) fights: u64,
    pub(crate) luck: Option<Luck>,
    pub(crate) seed: Option<u64>,
    pub(crate) table_rows: usize,
    threads: Option<usize>,
    time_limit: Option<Duration>,
    memory_limit: usize,
    cancel: Cancel,
    listener: Option<Listener>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            engine: None,
            is_exact: false,
            precision: Precision::default(),
            is_brief: false,
            needs: Need::Values,
            wants_estimate: false,
            fights: 100_000,
            luck: None,
            seed: None,
            table_rows: 30,
            threads: None,
            time_limit: Some(Duration::from_secs(60)),
            memory_limit: Budget::ample().memory_limit,
            cancel: Cancel::default(),
            listener: None,
        }
    }
}

impl Options {
    /// Uses this engine and no other. Solving is then an error if it declines the fight.
    pub fn engine(self, engine: Engine) -> Options {
        Options { engine: Some(engine), ..self }
    }

    /// Asks for a fraction where a decimal would do. In a fight without chance every value is exact anyway.
    pub fn exact(self, is_exact: bool) -> Options {
        Options { is_exact, ..self }
    }

    /// Takes a decimal as solved once its bounds are this close, which can save time.
    pub fn precision(self, precision: Precision) -> Options {
        Options { precision, ..self }
    }

    /// Asks for the value alone: no policy, outlook or comparison with the best play, which can take far longer.
    pub fn brief(self, is_brief: bool) -> Options {
        Options { is_brief, ..self }
    }

    /// Asks for an estimate even of a brief answer or a row of a sweep, if it has chance and is not proved in time.
    pub fn estimate(self, wants_estimate: bool) -> Options {
        Options { wants_estimate, ..self }
    }

    /// Simulates this many fights, and at least one. The default is 100,000.
    pub fn fights(self, fights: u64) -> Options {
        Options { fights: fights.max(1), ..self }
    }

    /// Lets every draw go for, or against, the player. A fight without chance is the same either way.
    pub fn luck(self, luck: Luck) -> Options {
        Options { luck: Some(luck), ..self }
    }

    /// Throws the dice of a replay or a simulation from this seed.
    pub fn seed(self, seed: u64) -> Options {
        Options { seed: Some(seed), ..self }
    }

    /// Uses at most this many threads, and at least one. The answer does not depend on it.
    pub fn threads(self, threads: usize) -> Options {
        Options { threads: Some(threads.max(1)), ..self }
    }

    /// Stops each call after this long, or with `None` never.
    pub fn time_limit(self, time_limit: Option<Duration>) -> Options {
        Options { time_limit, ..self }
    }

    /// Stops rather than use more than this many bytes.
    pub fn memory_limit(self, bytes: usize) -> Options {
        Options { memory_limit: bytes, ..self }
    }

    /// Stops when this switch is thrown.
    pub fn cancel(self, cancel: Cancel) -> Options {
        Options { cancel, ..self }
    }

    /// Calls `listener` now and then during a long solve, from any thread.
    pub fn progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Options {
        Options { listener: Some(Arc::new(listener)), ..self }
    }

    /// Keeps at most this many choices in a [`Table`](crate::Table). The default is 30.
    pub fn table_rows(self, table_rows: usize) -> Options {
        Options { table_rows, ..self }
    }

    /// For any fight but a bundled contest fight.
    pub(crate) fn settings(&self) -> Settings {
        let Options { engine, is_exact, precision, is_brief, needs, luck, table_rows, .. } = *self;
        let wants_estimate = self.wants_estimate || !is_brief;
        Settings {
            engine,
            is_exact,
            precision,
            is_brief,
            needs,
            wants_estimate,
            luck,
            table_rows,
            ..Settings::default()
        }
    }

    /// Starts the clock.
    pub(crate) fn budget(&self) -> Budget {
        let budget = Budget {
            deadline: None,
            memory_limit: self.memory_limit,
            threads: self.threads.unwrap_or_else(cores),
            cancel: self.cancel.clone(),
            listener: self.listener.clone(),
        };
        self.time_limit.map_or_else(|| budget.clone(), |limit| budget.at_most(limit))
    }
}

/// Asking the system reads files, which would be most of a small solve.
fn cores() -> usize {
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

impl fmt::Debug for Options {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Options")
            .field("engine", &self.engine)
            .field("is_exact", &self.is_exact)
            .field("threads", &self.threads)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
