//! Pictures of answers and sweeps, for the command line, the Python package and the playground. It is not meant for
//! other programs. Each kind of chart draws a page, which is written as SVG. A PNG is that SVG, rendered.

mod chart;
mod fight;
mod font;
mod grid;
mod heat;
mod lines;
mod page;
#[cfg(feature = "png")]
mod png;
mod policy;
mod policy_axes;
mod policy_map;
mod reports;
mod scale;
mod style;
mod svg;
#[cfg(all(test, feature = "png"))]
mod tests;

use std::io;

use duelist::{Answer, Cancel, Fight, Options, Outlook, Policy, Setup, Table, Value};

pub use grid::{Axis, Cell, Grid, Series};
use page::Page;
pub use policy_map::{Bins, Panel, PolicyMap};

/// The most choices of a plan that are drawn.
const SAMPLES: usize = 500;

/// A finished chart. Where there is none, an error says why, as a clause.
pub struct Picture(Page);

impl Picture {
    /// A line or dot chart for one axis, and a heat map for two.
    pub fn of_grid(grid: &Grid) -> Result<Picture, String> {
        if grid.series.iter().all(|series| series.cells.is_empty())
            || grid.axes.iter().any(|axis| axis.labels.is_empty())
        {
            return Err("no fight was solved".into());
        }
        match &grid.axes[..] {
            [axis] => Ok(Picture(lines::draw(grid, axis))),
            [across, up] => Ok(Picture(heat::draw(grid, across, up))),
            axes => Err(format!("a picture shows one or two swept parameters, not {}", axes.len())),
        }
    }

    /// The answer's plan, or else its reports, or else its policy. The options are those that it was solved with.
    pub fn of_answer(solved: (&Fight, &Setup, &Options), answer: &Answer, cancel: &Cancel) -> Result<Picture, String> {
        let title = format!("{}\n{answer}", title(solved.0, solved.1));
        match (&answer.plan, &answer.outlook, &answer.policy) {
            (None, Some(outlook), _) if !outlook.reports.is_empty() => Picture::of_reports(&title, outlook),
            (None, _, Some(policy)) => Picture::of_policy(&title, policy, &[], cancel),
            _ => Ok(Picture(fight::draw(&title, &course(solved, answer)?))),
        }
    }

    /// A histogram for each report.
    pub fn of_reports(title: &str, outlook: &Outlook) -> Result<Picture, String> {
        if outlook.reports.is_empty() {
            Err("there is no report to draw".into())
        } else {
            Ok(Picture(reports::draw(title, outlook)))
        }
    }

    /// Maps of the player's choices. `axes` names the columns to draw across, up and as panels, or none of them.
    pub fn of_policy(title: &str, policy: &Policy, axes: &[String], cancel: &Cancel) -> Result<Picture, String> {
        Ok(Picture(policy::draw(title, &PolicyMap::along(policy, axes, cancel)?)))
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> io::Result<String> {
        svg::write(&self.0)
    }

    /// The bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn png(&self) -> io::Result<Vec<u8>> {
        png::write(&self.0)
    }

    /// A letter that the PNG draws as a box, if there is one.
    pub fn missing_letter(&self) -> Option<char> {
        self.0.texts().flat_map(str::chars).find(|&letter| !font::has(letter))
    }
}

/// The choices of the answer's plan: all of them, or samples of a long one.
pub fn course((fight, setup, options): (&Fight, &Setup, &Options), answer: &Answer) -> Result<Table, String> {
    match (&answer.plan, &answer.table) {
        (Some(_), Some(table)) if table.left_out == 0 => Ok(table.clone()),
        (Some(plan), _) => fight
            .overview(plan, setup, &options.clone().table_rows(SAMPLES))
            .map_err(|error| error.diagnostics().iter().map(|it| it.message()).collect::<Vec<_>>().join("; ")),
        (None, _) => Err("there is no plan or policy to draw".into()),
    }
}

/// The fight's name, and the parameters that differ from its defaults.
pub fn title(fight: &Fight, setup: &Setup) -> String {
    let [set, defaults] = [setup, &Setup::default()].map(|setup| fight.parameters(setup).unwrap_or_default());
    let written = |value: &Value| if let Value::Number(number) = value { number.grouped() } else { value.to_string() };
    let changed = set.iter().filter(|parameter| !defaults.contains(parameter));
    let changed: Vec<_> = changed.map(|it| format!("{}\u{a0}=\u{a0}{}", it.name, written(&it.value))).collect();
    if changed.is_empty() { fight.name().into() } else { format!("{} with {}", fight.name(), changed.join(", ")) }
}
