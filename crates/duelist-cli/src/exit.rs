//! How a command ends.

use std::{fmt, io};

/// The exit status of a command that ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Answer = 0,
    /// A check says no.
    No = 1,
    BadInput = 2,
    Stopped = 3,
}

/// Why a command did not run to its end: the message as it is shown, `error:` and any colour codes included.
#[derive(Debug)]
pub(crate) struct Failure(pub(crate) String);

impl Failure {
    pub(crate) fn bad_input(message: impl fmt::Display) -> Failure {
        Failure(format!("error: {message}"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::bad_input(format!("cannot write the output: {error}"))
    }
}

impl From<duelist::Error> for Failure {
    fn from(error: duelist::Error) -> Failure {
        Failure(error.colored())
    }
}
