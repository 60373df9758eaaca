//! Waits for other threads without the interpreter's lock, and with an ear for Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use duelist::Cancel;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const NAP: Duration = Duration::from_millis(50);

/// With as much stack as a main thread, which the caller's thread may lack.
pub(crate) fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(8 << 20)
}

/// The next message, or `None` once the sender is gone.
pub(crate) fn receive<T: Send>(py: Python<'_>, receiver: &Mutex<Receiver<T>>) -> PyResult<Option<T>> {
    loop {
        py.check_signals()?;
        match py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(NAP)) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

/// Does the work on a thread. A signal's exception throws the switch, and is raised when the work has ended.
pub(crate) fn interruptibly<T: Send>(py: Python<'_>, work: impl FnOnce(Cancel) -> T + Send) -> PyResult<T> {
    let (cancel, (sender, receiver)) = (Cancel::default(), mpsc::channel());
    thread::scope(|scope| {
        let switch = cancel.clone();
        let handle = worker().spawn_scoped(scope, move || _ = sender.send(work(switch)))?;
        let result = receive(py, &Mutex::new(receiver));
        cancel.cancel();
        _ = py.detach(|| handle.join());
        result?.ok_or_else(|| PyRuntimeError::new_err("internal error in duelist; please report it with the fight"))
    })
}
