//! The rows of a sweep, solved on other threads a little ahead of their reader.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;

use duelist::{Cancel, Sweep, SweepRow};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::waiting::{receive, worker};

/// Batches of rows, as JSON arrays. Dropping it stops the sweep.
#[pyclass(module = "duelist._core")]
pub(crate) struct Rows {
    batches: Mutex<Receiver<String>>,
    solver: Option<JoinHandle<()>>,
    warnings: Vec<String>,
    cancel: Cancel,
}

/// `counts` has the number of values of each varied parameter.
fn add(batch: &mut Vec<String>, row: SweepRow, counts: &[u64]) {
    let (mut places, mut rest) = (vec![0; counts.len()], row.index);
    for (place, count) in places.iter_mut().zip(counts).rev() {
        (*place, rest) = (rest % count, rest / count);
    }
    let worths = row.worths.iter().map(|worth| match worth {
        Ok(worth) => duelist_json::worth(worth),
        Err(error) => json!({ "status": "error", "reason": error.to_string() }),
    });
    batch.push(json!([row.case, row.values, places, worths.collect::<Value>()]).to_string());
}

/// One batch, of the rows at these indices.
pub(crate) fn part(sweep: &Sweep, counts: &[u64], indices: Range<u64>, cancel: &Cancel) -> String {
    let mut batch = Vec::new();
    for row in indices.take_while(|_| !cancel.is_cancelled()).filter_map(|index| sweep.row(index)) {
        add(&mut batch, row, counts);
    }
    format!("[{}]", batch.join(","))
}

impl Rows {
    pub(crate) fn start(sweep: Sweep, counts: Vec<u64>, only_breakpoints: bool, cancel: Cancel) -> PyResult<Rows> {
        let (warnings, (sender, receiver)) =
            (sweep.warnings().iter().map(ToString::to_string).collect(), mpsc::sync_channel(2));
        let solver = worker().spawn(move || {
            let add = |batch: &mut _, row| add(batch, row, &counts);
            let send = |batch: Vec<String>| sender.send(format!("[{}]", batch.join(",")));
            let send_one = |row| {
                let mut batch = Vec::new();
                add(&mut batch, row);
                send(batch)
            };
            _ = if only_breakpoints { sweep.breakpoints(send_one) } else { sweep.in_batches(add, send) };
        })?;
        Ok(Rows { batches: Mutex::new(receiver), solver: Some(solver), warnings, cancel })
    }
}

#[pymethods]
impl Rows {
    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<String>> {
        let batch = receive(py, &self.batches).inspect_err(|_| self.cancel.cancel())?;
        // A sweep that broke off must not pass for a whole one.
        match self.solver.take_if(|_| batch.is_none()).map(JoinHandle::join) {
            Some(Err(_)) => Err(PyRuntimeError::new_err("internal error in duelist; please report it with the fight")),
            _ => Ok(batch),
        }
    }
}

impl Drop for Rows {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
