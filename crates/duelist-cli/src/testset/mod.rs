//! Test cases for a contestant's program: their layout, a stream of telling ones, and their proved answers.

mod answers;
mod field;
mod inputs;
mod layout;

use std::time::{SystemTime, UNIX_EPOCH};

use duelist::classic::Classic;
use duelist::{Error, Fight, Grid, Options, Setup, Status, Worth};

use crate::exit::Failure;
use crate::flags::{self, Changes, FightName, Solver};
pub(crate) use answers::{Answers, Mistake};
pub(crate) use field::{Case, Field, Length};
pub(crate) use inputs::Inputs;
use layout::Layout;

const BILLION: u64 = 1_000_000_000;

/// What `stress` and `generate` share.
#[derive(clap::Args)]
pub(crate) struct Cases {
    #[command(flatten)]
    name: FightName,
    /// The range of a number in the input, or of a list's entries (A..B, A..B:STEP, a,b,c), or a single value
    #[arg(value_name = "NAME=RANGE", value_parser = flags::assignment)]
    parameters: Vec<(String, String)>,
    /// The layout of a case, with `;` between lines: "T; n power; health[n]". T alone on the first line counts the cases
    #[arg(long, value_name = "LAYOUT")]
    input: Option<String>,
    /// The layout of an answer, with the word for unwinnable: "Case #{case}: {value|IMPOSSIBLE}"
    #[arg(long, value_name = "LAYOUT", allow_hyphen_values = true)]
    output: Option<String>,
    /// Repeat the cases of an earlier run [default: a new seed]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) seed: Option<u64>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    pub(crate) solver: Solver,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

/// A fight as a contest problem.
pub(crate) struct Problem {
    pub(crate) fight: Fight,
    pub(crate) layout: Layout,
    pub(crate) answers: Answers,
    pub(crate) options: Options,
    pub(crate) seed: u64,
    pub(crate) is_classic: bool,
    setup: Setup,
}

/// Why a case has no answer to hold a program to.
pub(crate) enum Skip {
    Unproved,
    Faulty(Error),
}

/// The cases that were left out.
#[derive(Default)]
pub(crate) struct Skips {
    pub(crate) unproved: u64,
    pub(crate) faulty: u64,
    pub(crate) first_error: Option<Error>,
}

impl Problem {
    /// The options are for each case.
    pub(crate) fn open(arguments: &Cases, options: Options) -> Result<Problem, Failure> {
        let fight = Fight::open(&arguments.name.fight)?;
        let classic = Classic::ALL.iter().copied().find(|classic| arguments.name.fight.as_os_str() == classic.name());
        let (input, output) = classic.map(judge_format).unzip();
        let mut setup = arguments.changes.setup();
        let input = arguments.input.as_deref().or(input);
        let layout = Layout::new(&fight, classic, input, &arguments.parameters, &mut setup)?;
        let has_chance = fight.check(&setup, &options.clone().time_limit(Some(std::time::Duration::ZERO)))?.has_chance;
        let output = arguments.output.as_deref().or(output).unwrap_or("{value}");
        let answers = Answers::new(output, has_chance, arguments.solver.exact)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let seed = arguments.seed.unwrap_or(now.as_micros() as u64 % 1_000_000);
        Ok(Problem { fight, layout, answers, options: options.brief(true), seed, is_classic: classic.is_some(), setup })
    }

    pub(crate) fn setup_of(&self, case: &Case) -> Setup {
        self.layout.settings(case).iter().fold(self.setup.clone(), |setup, (name, value)| setup.parameter(name, value))
    }

    /// The proved answer, if the output has a way to write it.
    pub(crate) fn solve(&self, case: &Case) -> Result<Worth, Skip> {
        let grid = Grid::default().case(self.layout.settings(case));
        let row = self.fight.sweep(&self.setup, &grid, &self.options).map_err(Skip::Faulty)?.row(0);
        let worth = row.and_then(|mut row| row.worths.pop()).ok_or(Skip::Unproved)?.map_err(Skip::Faulty)?;
        if worth.status == Status::Stopped || !self.answers.can_write(&worth) { Err(Skip::Unproved) } else { Ok(worth) }
    }
}

impl Skips {
    pub(crate) fn count(&mut self, skip: Skip) {
        match skip {
            Skip::Unproved => self.unproved += 1,
            Skip::Faulty(error) => {
                self.faulty += 1;
                self.first_error.get_or_insert(error);
            }
        }
    }

    pub(crate) fn total(&self) -> u64 {
        self.unproved + self.faulty
    }

    /// A sentence, if there were any.
    pub(crate) fn sentence(&self) -> Option<String> {
        let Skips { unproved, faulty, .. } = self;
        let kinds = [(unproved, "with no proved value"), (faulty, "where the rules go wrong")];
        let parts: Vec<_> =
            kinds.iter().filter(|it| *it.0 > 0).map(|(count, kind)| format!("{count} {kind}")).collect();
        (!parts.is_empty()).then(|| format!("Cases skipped: {}.", parts.join(", and ")))
    }
}

fn judge_format(classic: Classic) -> (&'static str, &'static str) {
    match classic {
        Classic::Dragon => ("T; Hd Ad Hk Ak B D", "Case #{case}: {value}"),
        Classic::Mushmom => ("A B X Y", "{value}"),
        _ => ("T; H A B S", "{value}"),
    }
}

/// The contest's own limit. Silksong's is not known, and at 10^9 its answers still fit 64 bits.
fn original_limit(classic: Classic, name: &str) -> u64 {
    match (classic, name) {
        (Classic::Mushmom, "A" | "X") => 100_000,
        (Classic::Mushmom, _) => 10_000,
        _ => BILLION,
    }
}
