//! A fight, and the calls that solve, check and replay it.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::api::bundled::BUNDLED;
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::error::{self, Diagnostic, Error};
use crate::base::input;
use crate::base::source::{FileId, SourceMap};
use crate::engines::chance::dice::Dice;
use crate::engines::classic::{Classic, Contest};
use crate::engines::reasons::Objection;
use crate::engines::solver::{Engine, Need, Settings};
use crate::language::syntax::Declaration;
use crate::language::{self, Imports, Parsed};
use crate::model::Rules;
use crate::model::lower::{self, Bound};
use crate::model::setup::{Parameter, Setup};
use crate::plan::replay::{self, Event, Table, Thrower};
use crate::plan::{self, Plan};
use crate::portfolio;
use crate::report::answer::{Answer, Status};
use crate::report::policy::Policy;
use crate::report::replay::Replay;
use crate::report::review::{self, PATIENCE};
use crate::report::{self, failure, findings, wording};

/// A solve starts from at most this many of the fight's own strategies.
const MOST_STRATEGIES: usize = 32;

/// The rules of one fight. Clones share them.
#[derive(Clone, Debug)]
pub struct Fight {
    pub(crate) source: SourceMap,
    pub(crate) parsed: Arc<Parsed>,
    /// Only a bundled name sets this, never a text that looks alike.
    classic: Option<Classic>,
}

/// What checking a sound fight tells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// What is legal, but likely not what the writer meant.
    pub warnings: Vec<Diagnostic>,
    /// What was proved about the rules, as sentences.
    pub findings: Vec<String>,
    /// Whether the fight draws by chance. Nothing is proved about such a fight.
    pub has_chance: bool,
    /// Whether the enemy has choices to make. Nothing is proved about such a fight either.
    pub has_enemy: bool,
}

impl Fight {
    /// The names of the bundled fights.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.iter().map(|&(name, _)| name)
    }

    /// The bundled fight of this name.
    pub fn bundled(name: &str) -> Result<Fight, Error> {
        let found = BUNDLED.iter().find(|&&(known, _)| known == name);
        let (_, text) = found.ok_or_else(|| Error::unknown("bundled fight", name, Fight::bundled_names()))?;
        let classic = Classic::ALL.iter().copied().find(|classic| classic.name() == name);
        Ok(Fight { classic, ..Fight::parse(name, text)? })
    }

    /// The fight in this text. Messages call it by `name`. It can import only the bundled libraries.
    pub fn parse(name: &str, text: &str) -> Result<Fight, Error> {
        Fight::from_bytes(name, text.as_bytes())
    }

    /// As [`parse`](Self::parse), for a fight that may import what these allow.
    pub fn parse_with(name: &str, text: &str, imports: &Imports) -> Result<Fight, Error> {
        Fight::read(name, text.as_bytes(), imports)
    }

    /// The fight in a file's bytes, which are UTF-8 or UTF-16.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Fight, Error> {
        Fight::read(name, bytes, &Imports::default())
    }

    /// The bundled fight of this name, or else the fight in the file at this path, with the files that it imports.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Fight, Error> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        if Fight::bundled_names().any(|known| known == name) {
            return Fight::bundled(&name);
        }
        let file = File::open(path).map_err(|error| {
            if error.kind() != ErrorKind::NotFound {
                return Error::new(format!("cannot read {name}: {error}"));
            }
            let missing = Error::new(format!("there is no file or bundled fight {name:?}"));
            match error::nearest(name.trim_end_matches(".fight"), Fight::bundled_names()) {
                _ if path.with_extension("fight").is_file() => {
                    missing.with_help(format!("there is a file `{}`", path.with_extension("fight").display()))
                }
                Some(nearest) => missing.with_help(format!("the nearest bundled fight is `{nearest}`")),
                None => missing,
            }
        })?;
        Fight::read(&name, file, &Imports::default().folder(path.parent().unwrap_or(Path::new(""))))
    }

    fn read(name: &str, reader: impl Read, imports: &Imports) -> Result<Fight, Error> {
        let mut source = SourceMap::new(name, &input::FIGHT.read(name, reader)?);
        let parsed = Arc::new(language::parse(&mut source, imports)?);
        Ok(Fight { source, parsed, classic: None })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.source[FileId::MAIN].name
    }

    /// The text of its rules.
    pub fn source(&self) -> &str {
        &self.source[FileId::MAIN].text
    }

    /// Each file that it imports, by its path from the fight's folder, and that file's text. With these as
    /// [`Imports::text`], its [`source`](Self::source) gives the same fight anywhere.
    pub fn imports(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parsed.imported.iter().map(|(path, file)| (path.as_str(), &*self.source[*file].text))
    }

    /// The comment on its first line.
    pub fn summary(&self) -> &str {
        self.source().lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }

    /// Its parameters in the order declared, with the values that they have in this setup.
    pub fn parameters(&self, setup: &Setup) -> Result<Vec<Parameter>, Error> {
        lower::parameters(&self.source, &self.parsed.file, setup)
    }

    /// What the goal measures in this setup, as it is written: `turns`, `chance`, `gold - spent`. With no goal, it is
    /// the name of the first report.
    pub fn measure(&self, setup: &Setup) -> Result<String, Error> {
        let rules = self.bind(setup)?.rules;
        let report = rules.questions.reports.first().filter(|_| rules.questions.has_no_goal);
        Ok(report.map_or_else(|| wording::goal_text(&rules), |report| report.name.clone()))
    }

    /// Finds the best way to play, or with a strategy in the setup, what that strategy reaches.
    ///
    /// # Errors
    ///
    /// If the setup or the rules are wrong, or no engine takes the fight. A limit gives an answer, not an error,
    /// unless the rules cannot even be compiled within it.
    pub fn solve(&self, setup: &Setup, options: &Options) -> Result<Answer, Error> {
        self.solve_within(setup, options, &options.budget(), true)
    }

    /// Both sides' best play against an enemy who chooses, without the rest of an answer. It stays the best after any
    /// mistake. There is one only if the fight has chance or simultaneous picks, its only goal is `maximize chance`,
    /// and it is solved within the limits.
    pub fn game_policy(&self, setup: &Setup, options: &Options) -> Result<Option<Policy>, Error> {
        let budget = options.budget();
        let rules = self.bind_within(setup, &budget)?.rules;
        // Under another goal a policy picks at will where a mistake has cost the sure win, or an earlier rank.
        let is_for_chance = rules.goal.is_chance && rules.questions.later_goals.is_empty();
        if !(rules.is_game && is_for_chance && (rules.has_chance || rules.has_hidden_picks())) {
            return Ok(None);
        }
        let settings = Settings { is_brief: true, needs: Need::Policy, wants_estimate: false, ..options.settings() };
        let answer = solve(&rules, &settings, &budget)?;
        Ok(answer.policy.filter(|_| answer.status == Status::Solved))
    }

    /// With the fight's own strategies, unless the setup has one. Those that this setup breaks are left out.
    pub(crate) fn settings(&self, setup: &Setup, options: &Options) -> Settings {
        let names = self.parsed.file.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Strategy(it) if !it.is_enemy && setup.strategy.is_none() => {
                Some(setup.clone().strategy(&it.name.text))
            }
            _ => None,
        });
        let (fight, setups) = (self.clone(), names.take(MOST_STRATEGIES).collect::<Vec<_>>());
        let strategies = (!setups.is_empty()).then(|| {
            let lower = move |budget: &Budget| {
                setups.iter().filter_map(|it| Some(fight.bind_within(it, budget).ok()?.rules)).collect()
            };
            Arc::new(lower) as Arc<_>
        });
        // A report that is added from outside is wanted even in a brief answer.
        let needs = if setup.reports.is_empty() { options.needs } else { Need::Outlook };
        Settings { strategies, needs, ..options.settings() }
    }

    /// The names of its reports in this setup.
    pub fn reports(&self, setup: &Setup) -> Vec<String> {
        let own = self.parsed.file.declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Report { name, .. } if setup.reports.iter().all(|it| it.0 != name.text) => Some(&name.text),
            _ => None,
        });
        own.chain(setup.reports.iter().map(|it| &it.0)).cloned().collect()
    }

    /// The contest fight that the classic engine may take this for, or why there is none.
    fn classic(&self, setup: &Setup, options: &Options) -> Result<Classic, Objection> {
        let classic = self.classic.ok_or(Objection::NotBundled)?;
        if setup.goal.is_some()
            || setup.strategy.is_some()
            || !setup.states.is_empty()
            || setup.is_at_choice
            || setup.enemy.is_some()
            || !setup.reports.is_empty()
        {
            return Err(Objection::OtherSetup);
        }
        options.engine.is_none_or(|engine| engine == Engine::Classic).then_some(classic).ok_or(Objection::OtherEngine)
    }

    /// The contest case of this setup, if the classic engine takes it.
    pub(crate) fn contest(&self, setup: &Setup, options: &Options) -> Option<Result<Contest, Error>> {
        Some(Contest::new(self.classic(setup, options).ok()?, &self.parameters(setup).ok()?))
    }

    pub(crate) fn solve_within(
        &self,
        setup: &Setup,
        options: &Options,
        budget: &Budget,
        wants_review: bool,
    ) -> Result<Answer, Error> {
        // A value outside a classic range may break the rules too, and the range says more.
        let out_of_range = || self.contest(setup, options)?.err();
        let Bound { rules, parameters, mut warnings, .. } =
            self.bind_within(setup, budget).map_err(|error| out_of_range().unwrap_or(error))?;
        let contest = match self.classic(setup, options) {
            Ok(classic) => Ok(Contest::new(classic, &parameters)?),
            Err(objection) => Err(objection),
        };
        let is_reviewed =
            wants_review && contest.is_err() && !rules.has_chance && !rules.is_game && rules.has_choices();
        if is_reviewed {
            warnings.extend(review::unusable_actions(&rules, &budget.at_most(PATIENCE)));
        }
        let mut answer = solve(&rules, &Settings { contest, ..self.settings(setup, options) }, budget)?;
        if is_reviewed && answer.is_hopeless() {
            warnings.extend(review::dead_end(&rules, &budget.at_most(PATIENCE)));
        }
        answer.warnings.splice(0..0, warnings);
        Ok(answer)
    }

    /// Finds the errors and warnings of the rules in this setup, and says what can be proved about them.
    pub fn check(&self, setup: &Setup, options: &Options) -> Result<Check, Error> {
        let budget = options.budget();
        let Bound { rules, mut warnings, .. } = self.bind_within(setup, &budget)?;
        let (has_chance, has_enemy) = (rules.has_chance, rules.is_game);
        if has_chance || has_enemy {
            return Ok(Check { warnings, findings: Vec::new(), has_chance, has_enemy });
        }
        warnings.extend(review::unusable_actions(&rules, &budget));
        if let Some(dead_end) = review::dead_end(&rules, &budget.at_most(PATIENCE)) {
            // A fight that can be won may well have plays that run dry.
            let answer = solve(&rules, &Settings::default(), &budget.at_most(PATIENCE))?;
            warnings.extend(answer.is_hopeless().then_some(dead_end));
        }
        let rules = Rules { strategy: None, ..rules };
        let findings = findings::clauses(&rules, &Analysis::new(&rules, &budget).findings());
        Ok(Check { warnings, findings, has_chance, has_enemy })
    }

    /// Reads a plan in the plan notation, as UTF-8 or UTF-16. Messages call it by `name`. For a text, pass its bytes.
    pub fn read_plan(&self, name: &str, reader: impl Read, setup: &Setup) -> Result<Plan, Error> {
        self.read_plan_within(name, reader, setup, &Options::default())
    }

    /// As [`read_plan`](Self::read_plan), within the options' limits. A long plan is folded as it is read.
    pub fn read_plan_within(
        &self,
        name: &str,
        reader: impl Read,
        setup: &Setup,
        options: &Options,
    ) -> Result<Plan, Error> {
        let budget = options.budget();
        let actions: Vec<_> =
            self.bind_within(setup, &budget)?.rules.actions.into_iter().map(|action| action.name).collect();
        plan::read(name, reader, &actions, &budget)
    }

    /// The actions that the setup's strategy, or else the best policy, plays with the dice of the options' seed.
    /// A [`replay`](Self::replay) with the same seed shows that fight.
    ///
    /// # Errors
    ///
    /// If the setup or the rules are wrong, the options have no seed, or no best policy is found.
    pub fn sample(&self, setup: &Setup, options: &Options) -> Result<Plan, Error> {
        let rules = self.bind_within(setup, &options.budget())?.rules;
        portfolio::sample(&rules, options.seed.ok_or_else(no_seed)?, &options.budget())
            .map_err(|failure| failure::error(&rules, &failure))
    }

    /// Plays a plan by the rules. With a strategy in the setup, the plan must follow it.
    ///
    /// # Errors
    ///
    /// If the setup or the rules are wrong, or the fight has chance and the options no seed.
    /// An illegal plan is a [`Replay`] like any other.
    pub fn replay(&self, plan: &Plan, setup: &Setup, options: &Options) -> Result<Replay, Error> {
        self.replay_for(plan, setup, options, None)
    }

    /// As [`replay`](Self::replay), and tells `listener` of each turn, action, draw and assignment as it is played.
    pub fn trace(
        &self,
        plan: &Plan,
        setup: &Setup,
        options: &Options,
        mut listener: impl FnMut(Event<'_>),
    ) -> Result<Replay, Error> {
        self.replay_for(plan, setup, options, Some(&mut listener))
    }

    /// A table of the options' [`table_rows`](Options::table_rows) choices, spread evenly over the whole play of a plan.
    /// It has fewer if they take more than a few seconds to reach. Its `left_out` counts the choices between its rows.
    ///
    /// # Errors
    ///
    /// As for [`replay`](Self::replay), and if the fight has chance or a limit stops the replay.
    pub fn overview(&self, plan: &Plan, setup: &Setup, options: &Options) -> Result<Table, Error> {
        let rules = self.bind_within(setup, &options.budget())?.rules;
        if rules.has_chance || rules.is_game {
            return Err(Error::new("a long plan of a fight with chance or an enemy cannot be sampled"));
        }
        let whole = self.replay(plan, setup, &options.clone().table_rows(0))?;
        let sample =
            || replay::sample::sample(&rules, plan, whole.table.left_out, options.table_rows, &options.budget());
        whole.stop.map_or_else(sample, Err).map_err(|stop| Error::new(wording::stop(stop)))
    }

    /// For callers that have no limits.
    pub(crate) fn bind(&self, setup: &Setup) -> Result<Bound, Error> {
        self.bind_within(setup, &Budget::ample())
    }

    /// The rules in this setup, with the parser's warnings before the binder's.
    pub(crate) fn bind_within(&self, setup: &Setup, budget: &Budget) -> Result<Bound, Error> {
        let mut bound = lower::lower(&self.source, &self.parsed.file, setup, budget)?;
        bound.warnings.splice(0..0, self.parsed.warnings.iter().cloned());
        Ok(bound)
    }

    fn replay_for(
        &self,
        plan: &Plan,
        setup: &Setup,
        options: &Options,
        listener: Option<&mut dyn FnMut(Event<'_>)>,
    ) -> Result<Replay, Error> {
        let rules = self.bind_within(setup, &options.budget())?.rules;
        let dice = options
            .seed
            .map(Dice::new)
            .map(|mut dice| Box::new(move |draw: &_, operands: &_| dice.throw(draw, operands)) as Thrower);
        if rules.has_chance && dice.is_none() {
            return Err(no_seed());
        }
        let names = || rules.actions.iter().map(|action| action.name.as_str());
        let known: FxHashSet<_> = names().collect();
        match plan.actions.iter().find(|name| !known.contains(name.as_str())) {
            Some(stranger) => {
                Err(Error::unknown("action", stranger, names()).with_help("the plan is for another fight"))
            }
            None => {
                let played = replay::replay_with(dice, &rules, plan, &options.budget(), options.table_rows, listener);
                report::replay::of(&rules, plan, played)
            }
        }
    }
}

/// Solves rules that are lowered already.
pub(crate) fn solve(rules: &Rules, settings: &Settings, budget: &Budget) -> Result<Answer, Error> {
    let solution = portfolio::solve(rules, settings, budget).map_err(|failure| failure::error(rules, &failure))?;
    Ok(report::solution::answer(rules, settings, solution))
}

fn no_seed() -> Error {
    Error::new("playing a fight with chance needs a seed for its dice").with_help("give any whole number: `--seed 1`")
}
