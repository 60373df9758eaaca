//! The time and memory that one solve may use, and how it tells of its progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::base::number::Number;

/// What shares of the time are taken from when there is no limit.
const NOMINAL_TIME: Duration = Duration::from_secs(240);

/// For a thread that runs rules: as much as a main thread has.
pub(crate) const STACK: usize = 8 << 20;

/// A switch that stops a solve from another thread, or from a signal handler. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    is_thrown: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    poll: Option<fn() -> bool>,
}

impl Cancel {
    /// A switch that also counts as thrown while `poll` says so, for a host with no second thread to throw it from.
    /// `poll` is called often, so it must be quick.
    pub fn when(poll: fn() -> bool) -> Cancel {
        Cancel { poll: Some(poll), ..Cancel::default() }
    }

    /// Makes every solve that holds this switch end soon, as stopped.
    pub fn cancel(&self) {
        self.is_thrown.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.is_thrown.load(Ordering::Relaxed)
            || self.poll.is_some_and(|poll| poll())
            || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// A switch that this one throws too, and not the other way.
    pub(crate) fn child(&self) -> Cancel {
        Cancel { parent: Some(Arc::new(self.clone())), ..Cancel::default() }
    }
}

/// How far a solve has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The states looked at so far.
    pub states: u64,
    /// The best value found.
    pub best: Option<Number>,
    /// No play does better than this.
    pub bound: Option<Number>,
    /// In a question of many fights, how many are solved. The other fields then say nothing.
    pub fights: Option<u64>,
}

pub(crate) type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Budget {
    pub(crate) deadline: Option<Instant>,
    /// In bytes, for the whole process.
    pub(crate) memory_limit: usize,
    /// At least 1.
    pub(crate) threads: usize,
    pub(crate) cancel: Cancel,
    pub(crate) listener: Option<Listener>,
}

/// The limit that ended some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Time,
    Memory,
    Cancelled,
    /// An allowance of steps was spent, with time and memory to spare.
    Work,
}

impl Budget {
    /// One thread, no deadline, and 4 GiB.
    pub(crate) fn ample() -> Budget {
        let memory_limit = usize::try_from(4u64 << 30).unwrap_or(usize::MAX);
        Budget { deadline: None, memory_limit, threads: 1, cancel: Cancel::default(), listener: None }
    }

    /// Reads the clock, so a tight loop calls it only now and then.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// The same budget, with at most this long from now.
    pub(crate) fn at_most(&self, time: Duration) -> Budget {
        let deadline = [self.deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        Budget { deadline, ..self.clone() }
    }

    /// As [`share`](Self::share), but without a deadline it stays so.
    pub(crate) fn share_of_limit(&self, part: f64) -> Budget {
        if self.deadline.is_some() { self.share(part) } else { self.clone() }
    }

    /// The budget with this part of the time that is left.
    pub(crate) fn share(&self, part: f64) -> Budget {
        let left = self.deadline.map_or(NOMINAL_TIME, |end| end.saturating_duration_since(Instant::now()));
        self.at_most(left.mul_f64(part))
    }
}

/// Counts small steps of work against an allowance, and looks at the budget now and then.
pub(crate) struct Meter<'b> {
    pub(crate) budget: &'b Budget,
    left: u64,
}

impl<'b> Meter<'b> {
    pub(crate) fn new(budget: &'b Budget, allowance: u64) -> Meter<'b> {
        Meter { budget, left: allowance }
    }

    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Stop> {
        let left = self.left.checked_sub(work as u64).ok_or(Stop::Work)?;
        if std::mem::replace(&mut self.left, left) >> 12 == left >> 12 { Ok(()) } else { self.budget.check() }
    }
}
