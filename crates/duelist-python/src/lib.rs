//! The native half of the Python package. Requests and results cross as JSON, and `python/duelist` gives them types.

mod rows;
mod waiting;

use std::path::PathBuf;

use duelist::{Answer, Cancel, End, Fight, Imports, Options, Plan, Question, Setup, Sweep};
use duelist_chart::Picture;
use duelist_json::{Request, joined};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::{Value, json};

use rows::Rows;
use waiting::interruptibly;

pyo3::create_exception!(
    duelist,
    Error,
    PyValueError,
    "Input that cannot be solved as it is, with each cause and its place."
);

fn refusal(error: duelist::Error) -> PyErr {
    Error::new_err(error.to_string().trim_start_matches("error: ").to_owned())
}

fn read(request: &str) -> PyResult<Request> {
    serde_json::from_str(request).map_err(|error| Error::new_err(error.to_string()))
}

/// The report, with its sentence and its warnings.
fn told(report: Value, sentence: impl ToString, warnings: &[duelist::Diagnostic]) -> String {
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    joined(report, json!({ "sentence": sentence.to_string(), "warnings": warnings })).to_string()
}

fn described(answer: &Answer) -> Value {
    let best = answer.comparison.as_ref().map(|comparison| described(&comparison.best));
    joined(duelist_json::answer(answer, true), json!({ "sentence": answer.to_string(), "best": best }))
}

/// A fight's rules.
#[pyclass(frozen, module = "duelist._core")]
struct Rules(Fight);

/// An answer with all that its chart needs.
#[pyclass(frozen, module = "duelist._core")]
struct Solved(Fight, Request, Answer);

type Names<'a> = Box<dyn Iterator<Item = &'a str> + Send + Sync + 'a>;

self_cell::self_cell!(
    struct Cursor {
        owner: Plan,
        #[not_covariant]
        dependent: Names,
    }
);

/// The actions of a plan, one by one.
#[pyclass(module = "duelist._core")]
struct Actions(Cursor);

impl Rules {
    /// A sweep, and the number of values of each varied parameter.
    fn prepare(&self, request: &Request, cancel: &Cancel) -> Result<(Sweep, Vec<u64>), duelist::Error> {
        let sweep = self.0.sweep(&request.setup(), &request.grid()?, &request.options().cancel(cancel.clone()))?;
        Ok((sweep, request.ranges()?.iter().map(|(_, range)| range.count()).collect()))
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        request: &str,
        question: impl FnOnce(&Fight, &Setup, &Options) -> Result<T, duelist::Error> + Send,
    ) -> PyResult<T> {
        let request = read(request)?;
        interruptibly(py, |cancel| question(&self.0, &request.setup(), &request.options().cancel(cancel)))?
            .map_err(refusal)
    }
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Rules> {
        py.detach(|| Fight::open(path)).map(Rules).map_err(refusal)
    }

    #[staticmethod]
    fn parse(
        py: Python<'_>,
        name: &str,
        text: &str,
        files: Vec<(String, String)>,
        folder: Option<PathBuf>,
    ) -> PyResult<Rules> {
        let imports = files.iter().fold(Imports::default(), |imports, (path, text)| imports.text(path, text));
        let imports = folder.into_iter().fold(imports, Imports::folder);
        interruptibly(py, |_| Fight::parse_with(name, text, &imports))?.map(Rules).map_err(refusal)
    }

    #[staticmethod]
    fn bundled_names() -> Vec<&'static str> {
        Fight::bundled_names().collect()
    }

    fn imports(&self) -> Vec<(&str, &str)> {
        self.0.imports().collect()
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn source(&self) -> &str {
        self.0.source()
    }

    fn parameters(&self, py: Python<'_>, request: &str) -> PyResult<String> {
        let parameters = self.ask(py, request, |fight, setup, _| fight.parameters(setup))?;
        Ok(parameters
            .iter()
            .map(|it| (it.name.as_str(), duelist_json::parameter(&it.value)))
            .collect::<Value>()
            .to_string())
    }

    fn solve(&self, py: Python<'_>, request: &str) -> PyResult<Solved> {
        Ok(Solved(self.0.clone(), read(request)?, self.ask(py, request, Fight::solve)?))
    }

    fn actions(&self, py: Python<'_>, request: &str, plan: &str) -> PyResult<Actions> {
        let plan = self.ask(py, request, |fight, setup, options| {
            fight.read_plan_within("plan", plan.as_bytes(), setup, options)
        })?;
        Ok(Actions(Cursor::new(plan, |plan| Box::new(plan.actions()))))
    }

    fn replay(&self, py: Python<'_>, request: &str, plan: Option<&str>) -> PyResult<String> {
        self.ask(py, request, |fight, setup, options| {
            let plan = plan.map_or_else(
                || fight.sample(setup, options),
                |it| fight.read_plan_within("plan", it.as_bytes(), setup, options),
            )?;
            let replay = fight.replay(&plan, setup, options)?;
            Ok(told(joined(duelist_json::replay(&replay), json!({ "plan": plan.to_string() })), &replay, &[]))
        })
    }

    fn advise(&self, py: Python<'_>, request: &str, after: &str) -> PyResult<String> {
        self.ask(py, request, |fight, setup, options| {
            let advice =
                fight.advise(setup, &fight.read_plan_within("plan", after.as_bytes(), setup, options)?, options)?;
            Ok(told(duelist_json::advice(&advice), &advice, &advice.warnings))
        })
    }

    fn simulate(&self, py: Python<'_>, request: &str) -> PyResult<String> {
        let strategies = read(request)?.beside;
        self.ask(py, request, |fight, setup, options| {
            let ways = fight.simulate(setup, &strategies.iter().map(String::as_str).collect::<Vec<_>>(), options)?;
            let described = |it| {
                joined(duelist_json::written(duelist_json::Simulation::of(it)), json!({ "sentence": it.to_string() }))
            };
            Ok(told(json!({ "ways": ways.iter().map(described).collect::<Value>() }), "", &ways[0].warnings))
        })
    }

    fn find(&self, py: Python<'_>, request: &str, is_least: bool, condition: &str) -> PyResult<String> {
        let (whole, end) = (read(request)?, if is_least { End::Least } else { End::Greatest });
        let [(name, range)] = <[_; 1]>::try_from(whole.ranges().map_err(refusal)?).map_err(|ranges| {
            Error::new_err(format!("`find` needs one parameter with a range, not {}", ranges.len()))
        })?;
        self.ask(py, request, |fight, setup, options| {
            let found = fight.find(setup, &Question::new(end, name, range, condition), options)?;
            let sides = [&found.found, &found.beside]
                .map(|side| Some((side.as_ref()?.value.to_string(), described(&side.as_ref()?.answer))));
            let report =
                json!({ "name": name, "sides": sides, "stopped": found.is_stopped, "bisected": found.is_bisected });
            Ok(told(report, &found, &found.warnings))
        })
    }

    fn sweep(&self, py: Python<'_>, request: &str, only_breakpoints: bool) -> PyResult<Rows> {
        let (request, cancel) = (read(request)?, Cancel::default());
        let (sweep, counts) = interruptibly(py, |_| self.prepare(&request, &cancel))?.map_err(refusal)?;
        Rows::start(sweep, counts, only_breakpoints, cancel)
    }

    /// How many rows a sweep has, and its warnings.
    fn sweep_size(&self, py: Python<'_>, request: &str) -> PyResult<(u64, Vec<String>)> {
        let request = read(request)?;
        let (sweep, _) = interruptibly(py, |cancel| self.prepare(&request, &cancel))?.map_err(refusal)?;
        Ok((sweep.rows(), sweep.warnings().iter().map(ToString::to_string).collect()))
    }

    fn sweep_part(&self, py: Python<'_>, request: &str, start: u64, stop: u64) -> PyResult<String> {
        let request = read(request)?;
        let solve = |cancel| {
            self.prepare(&request, &cancel).map(|(sweep, counts)| rows::part(&sweep, &counts, start..stop, &cancel))
        };
        interruptibly(py, solve)?.map_err(refusal)
    }
}

#[pymethods]
impl Solved {
    fn report(&self) -> String {
        told(described(&self.2), &self.2, &self.2.warnings)
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        let Solved(fight, request, answer) = self;
        let draw = |cancel: Cancel| {
            let solved = (fight, &request.setup(), &request.options().cancel(cancel.clone()));
            Picture::of_answer(solved, answer, &cancel)?.svg().map_err(|error| error.to_string())
        };
        interruptibly(py, draw)?.map_err(Error::new_err)
    }
}

#[pymethods]
impl Actions {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    /// A loop in C, such as `list(plan)`, would not notice Ctrl-C by itself.
    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<String>> {
        py.check_signals()?;
        Ok(self.0.with_dependent_mut(|_, names| names.next().map(String::from)))
    }
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Rules>()?;
    module.add_class::<Solved>()?;
    module.add_class::<Actions>()?;
    module.add_class::<Rows>()
}
