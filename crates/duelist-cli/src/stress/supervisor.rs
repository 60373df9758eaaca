//! A second process of ours, which runs the user's program.
//!
//! `stress` may have inherited children through `exec`, and it may be killed at any moment. The supervisor has no
//! descendants but the program's, so it can end them all. It does so too when its input closes, however `stress` died.
//! Each order and each reply is a line of JSON.

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::process;
use crate::exit::{Exit, Failure};
use crate::output;

/// The first argument that starts it. The rest are the program.
pub(crate) const FLAG: &str = "--supervise";

/// How often an idle supervisor looks for a signal.
const GLANCE: Duration = Duration::from_millis(100);

#[derive(Deserialize, Serialize)]
pub(super) struct Order {
    pub(super) input: String,
    pub(super) limit: Option<Duration>,
}

pub(crate) fn run(program: &[OsString]) -> Result<Exit, Failure> {
    let is_over = Arc::new(AtomicBool::new(false));
    // A signal sent by name reaches both of our processes.
    #[cfg(unix)]
    for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&[signal_hook::consts::SIGHUP]) {
        signal_hook::flag::register(signal, is_over.clone())?;
    }
    let ((sender, orders), is_closed) = (mpsc::channel(), is_over.clone());
    thread::Builder::new().spawn(move || {
        let mut orders = io::stdin().lines().map_while(|line| serde_json::from_str::<Order>(&line.ok()?).ok());
        _ = orders.try_for_each(|order| sender.send(order));
        is_closed.store(true, Ordering::Relaxed);
    })?;
    while !is_over.load(Ordering::Relaxed) {
        let order = match orders.recv_timeout(GLANCE) {
            Ok(order) => order,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        let reply = process::run(program, &order.input, order.limit, &is_over);
        if !is_over.load(Ordering::Relaxed) {
            output::plain().write_all(format!("{}\n", serde_json::json!(reply)).as_bytes())?;
        }
    }
    Ok(Exit::Answer)
}
