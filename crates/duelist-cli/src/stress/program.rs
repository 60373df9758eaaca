//! The user's program, which [the supervisor](super::supervisor) runs for us.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use duelist::Cancel;

use super::process::{End, Run};
use super::supervisor::{self, Order};
use crate::exit::Failure;

/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(20);

pub(super) struct Program<'a> {
    /// Its name, and then its arguments.
    pub(super) words: &'a [OsString],
    pub(super) limit: Option<Duration>,
    pub(super) cancel: Cancel,
    supervisor: Child,
    replies: Receiver<String>,
}

impl<'a> Program<'a> {
    pub(super) fn new(words: &'a [OsString], limit: Option<Duration>, cancel: Cancel) -> Result<Program<'a>, Failure> {
        let (supervisor, replies) = start_supervisor(words).map_err(unsupervised)?;
        Ok(Program { words, limit, cancel, supervisor, replies })
    }

    pub(super) fn run(&self, input: &str) -> Result<Run, Failure> {
        self.ask(&Order { input: input.into(), limit: self.limit }).map_err(unsupervised)?.map_err(Failure::bad_input)
    }

    fn ask(&self, order: &Order) -> io::Result<Result<Run, String>> {
        if !self.cancel.is_cancelled() {
            let mut orders = self.supervisor.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
            orders.write_all((serde_json::to_string(order)? + "\n").as_bytes())?;
        }
        while !self.cancel.is_cancelled() {
            match self.replies.recv_timeout(GLANCE) {
                Ok(reply) => return Ok(serde_json::from_str(&reply)?),
                Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other("it was ended from outside")),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(Ok(Run { end: End::Interrupted, output: String::new(), errors: String::new() }))
    }
}

impl Drop for Program<'_> {
    /// Waiting closes the supervisor's input, at which it ends any run and then itself.
    fn drop(&mut self) {
        _ = self.supervisor.wait();
    }
}

fn start_supervisor(words: &[OsString]) -> io::Result<(Child, Receiver<String>)> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(supervisor::FLAG).args(words).stdin(Stdio::piped()).stdout(Stdio::piped());
    // It must outlive a signal to our whole group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut supervisor = command.spawn()?;
    let replies = BufReader::new(supervisor.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || replies.lines().map_while(Result::ok).try_for_each(|it| sender.send(it)))?;
    Ok((supervisor, receiver))
}

fn unsupervised(error: io::Error) -> Failure {
    Failure::bad_input(format!("the process that runs the program failed: {error}"))
}
