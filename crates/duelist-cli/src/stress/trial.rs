//! Holds one run of the program against the proved answers.

use duelist::Worth;

use super::process::{End, Run};
use super::program::Program;
use crate::exit::Failure;
use crate::testset::{Case, Mistake, Problem};

/// The cases of one run, with their answers.
pub(super) type Batch = Vec<(Case, Worth)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    WrongAnswer,
    Crash,
    TimeOut,
    UnreadableOutput,
}

/// A run that failed.
pub(super) struct Fault {
    pub(super) kind: Kind,
    pub(super) batch: Batch,
    /// The case where the output first goes wrong.
    pub(super) suspect: Option<usize>,
    /// More about it, as a clause.
    pub(super) detail: Option<String>,
    pub(super) run: Run,
}

pub(super) struct Judge<'a> {
    pub(super) problem: &'a Problem,
    pub(super) program: Program<'a>,
}

impl Judge<'_> {
    /// An interrupted run has no fault.
    pub(super) fn try_out(&self, batch: &[(Case, Worth)]) -> Result<Option<Fault>, Failure> {
        let run = self.program.run(&self.problem.layout.write(batch.iter().map(|it| &it.0)))?;
        let (kind, suspect, detail) = match &run.end {
            End::Interrupted => return Ok(None),
            End::TimedOut => {
                let seconds = self.program.limit.unwrap_or_default().as_secs_f64();
                (Kind::TimeOut, None, Some(format!("it was stopped after {seconds} s; --run-limit allows more")))
            }
            End::Flooded => (Kind::UnreadableOutput, None, Some("it was stopped after printing 4 MiB".into())),
            End::Failed(status) => (Kind::Crash, None, Some(format!("it ended with {status}"))),
            End::Succeeded => match self.problem.answers.check(&run.output, batch.iter().map(|it| &it.1)) {
                Ok(()) => return Ok(None),
                Err(Mistake::Wrong(case)) => (Kind::WrongAnswer, Some(case), None),
                Err(Mistake::Unreadable(case, detail)) => (Kind::UnreadableOutput, Some(case), Some(detail)),
            },
        };
        Ok(Some(Fault { kind, batch: batch.to_vec(), suspect, detail, run }))
    }
}
