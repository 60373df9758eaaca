//! Runs the user's program once, and leaves nothing of it running. It ends every child of this process, so it is
//! only for the supervisor.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

const MOST_OUTPUT: u64 = 4 << 20;
const MOST_ERRORS: u64 = 2 << 10;

/// How often a running program is looked at, and how long its pipes may stay open after its end.
const GLANCE: Duration = Duration::from_millis(2);
const GRACE: Duration = Duration::from_secs(1);

#[derive(Deserialize, Serialize)]
pub(super) struct Run {
    pub(super) end: End,
    pub(super) output: String,
    /// The start of its standard error.
    pub(super) errors: String,
}

#[derive(Deserialize, Serialize)]
pub(super) enum End {
    Succeeded,
    /// With this status or signal.
    Failed(String),
    TimedOut,
    Flooded,
    Interrupted,
}

/// Stops the program and all that it started, however the run ends.
struct Running(Child);

/// `words` are its name and its arguments. An error says why it cannot be run.
pub(super) fn run(
    words: &[OsString],
    input: &str,
    limit: Option<Duration>,
    is_over: &AtomicBool,
) -> Result<Run, String> {
    try_run(words, input, limit, is_over).map_err(|error| {
        let name = words[0].to_string_lossy();
        let hint = match error.kind() {
            io::ErrorKind::NotFound if name.contains(' ') => "; there is no shell, so give each word apart".into(),
            io::ErrorKind::NotFound if !name.contains('/') && std::path::Path::new(&*name).is_file() => {
                format!("; write ./{name}")
            }
            _ => String::new(),
        };
        format!("cannot run {name:?}: {error}{hint}")
    })
}

fn try_run(words: &[OsString], input: &str, limit: Option<Duration>, is_over: &AtomicBool) -> io::Result<Run> {
    // A file never blocks, whether or not the program reads it.
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(file).stdout(Stdio::piped()).stderr(Stdio::piped());
    family::prepare(&mut command);
    let (mut running, start) = (Running(command.spawn()?), Instant::now());
    let output = listen(running.0.stdout.take(), MOST_OUTPUT + 1, false)?;
    let errors = listen(running.0.stderr.take(), MOST_ERRORS, true)?;
    let mut heard = None;
    let end = loop {
        match output.recv_timeout(GLANCE) {
            Ok(bytes) => heard = Some(bytes),
            // A program that has closed its output is about to end.
            Err(RecvTimeoutError::Disconnected) => thread::sleep(GLANCE / 20),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(status) = running.0.try_wait()? {
            break if status.success() { End::Succeeded } else { End::Failed(status.to_string()) };
        } else if heard.as_ref().is_some_and(|bytes| bytes.len() as u64 > MOST_OUTPUT) {
            break End::Flooded;
        } else if is_over.load(Ordering::Relaxed) {
            break End::Interrupted;
        } else if limit.is_some_and(|limit| start.elapsed() > limit) {
            break End::TimedOut;
        }
    };
    drop(running);
    let [output, errors] = [heard.or_else(|| output.recv_timeout(GRACE).ok()), errors.recv_timeout(GRACE).ok()]
        .map(Option::unwrap_or_default);
    let end = if output.len() as u64 > MOST_OUTPUT { End::Flooded } else { end };
    let [output, errors] = [output, errors].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Run { end, output, errors })
}

/// Hands over the first bytes of a pipe. It then closes the pipe, or else first reads it to its end.
fn listen(pipe: Option<impl Read + Send + 'static>, most: u64, drains: bool) -> io::Result<Receiver<Vec<u8>>> {
    let (mut pipe, (sender, receiver)) = (pipe.ok_or(io::ErrorKind::BrokenPipe)?, mpsc::channel());
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.by_ref().take(most).read_to_end(&mut bytes);
        _ = sender.send(bytes);
        if drains {
            _ = io::copy(&mut pipe, &mut io::sink());
        }
    })?;
    Ok(receiver)
}

impl Drop for Running {
    fn drop(&mut self) {
        family::stop_group(&self.0);
        _ = self.0.kill();
        _ = self.0.wait();
        family::stop_orphans();
    }
}

#[cfg(unix)]
mod family {
    use std::fs;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, wait};

    /// The program gets a process group of its own. On Linux, those that leave it become our children when orphaned.
    pub(super) fn prepare(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
    }

    pub(super) fn stop_group(leader: &Child) {
        _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }

    /// Waiting fails once there is no child at all. A child that cannot be killed is left.
    pub(super) fn stop_orphans() {
        while let Ok(reaped) = wait(WaitOptions::NOHANG) {
            if reaped.is_none() && children().filter(|&child| kill_process(child, Signal::KILL).is_ok()).count() == 0 {
                return;
            }
        }
    }

    fn children() -> impl Iterator<Item = Pid> {
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let status = fs::read(entry.path().join("stat")).ok()?;
            // The name in brackets may hold anything. The state and the parent follow it.
            let parent = String::from_utf8_lossy(&status).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
            (Pid::from_raw(parent) == Some(getpid())).then_some(pid)
        })
    }
}

#[cfg(not(unix))]
mod family {
    use std::process::{Child, Command, Stdio};

    pub(super) fn prepare(_: &mut Command) {}

    pub(super) fn stop_group(leader: &Child) {
        let words = ["/F", "/T", "/PID", &leader.id().to_string()];
        _ = Command::new("taskkill").args(words).stdout(Stdio::null()).stderr(Stdio::null()).status();
    }

    pub(super) fn stop_orphans() {}
}
