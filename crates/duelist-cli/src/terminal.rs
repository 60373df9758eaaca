//! Standard error and the keyboard: warnings, progress and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use duelist::{Cancel, Diagnostic, Number, Options, Progress};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::exit::Exit;

/// A solve that is quicker than this shows no progress.
const QUIET_START: Duration = Duration::from_millis(300);

/// Prints on standard error, in colour where that is wanted. With standard error gone there is nobody to tell.
pub(crate) fn tell(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub(crate) fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| tell(&format!("{}\n", warning.colored())));
}

/// A new switch that the first Ctrl-C throws. The second quits at once.
pub(crate) fn cancel_on_interrupt() -> Cancel {
    static SWITCHES: Mutex<Vec<Cancel>> = Mutex::new(Vec::new());
    let switches = || SWITCHES.lock().unwrap_or_else(PoisonError::into_inner);
    let (cancel, mut is_second) = (Cancel::default(), false);
    switches().push(cancel.clone());
    // Only the first handler is set. Without any, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut is_second, true) {
            std::process::exit(Exit::Stopped as i32);
        }
        switches().iter().for_each(Cancel::cancel);
    });
    cancel
}

/// A line of progress on a terminal, wiped when this is dropped.
#[derive(Default)]
pub(crate) struct ProgressLine(Arc<OnceLock<ProgressBar>>);

impl ProgressLine {
    pub(crate) fn watch(&self, options: Options) -> Options {
        if !io::stderr().is_terminal() {
            return options;
        }
        let (bar, start) = (self.0.clone(), Instant::now());
        options.progress(move |progress| {
            if start.elapsed() >= QUIET_START {
                bar.get_or_init(|| spinner(start)).set_message(describe(progress));
            }
        })
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if let Some(bar) = self.0.get() {
            bar.finish_and_clear();
        }
    }
}

/// A bar for so many steps. It draws only on a terminal, and is wiped when dropped.
pub(crate) fn bar(steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:30} {human_pos} of {human_len}, {eta} left").expect("the template is valid");
    ProgressBar::new(steps).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// It draws only on a terminal, and is wiped when dropped.
pub(crate) fn spinner(start: Instant) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::new_spinner().with_style(style).with_elapsed(start.elapsed());
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}

fn describe(progress: &Progress) -> String {
    if let Some(fights) = progress.fights {
        return format!("{} fights solved", HumanCount(fights));
    }
    let mut parts = vec![format!("{} states", HumanCount(progress.states))];
    parts.push(progress.best.as_ref().map_or("no plan yet".into(), |best| format!("best {}", best.grouped())));
    parts.extend(progress.bound.as_ref().map(|bound| format!("bound {}", bound.grouped())));
    if let Some([best, bound]) = progress.best.as_ref().zip(progress.bound.as_ref()).map(<[_; 2]>::from) {
        let [best, bound] = [best, bound].map(Number::to_f64);
        let scale = best.abs().max(bound.abs()).max(f64::MIN_POSITIVE);
        parts.push(format!("gap {:.1}%", 100.0 * (best - bound).abs() / scale));
    }
    parts.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_shows_the_gap() {
        let mut progress = Progress::default();
        assert_eq!(describe(&progress), "0 states, no plan yet");
        (progress.states, progress.best, progress.bound) = (12_000, Some(2000.into()), Some(1990.into()));
        assert_eq!(describe(&progress), "12,000 states, best 2,000, bound 1,990, gap 0.5%");
    }
}
