//! What each usable action leads to.
//!
//! The fight is resumed at the choice. Without chance an action is played, and the fight after it is solved. Otherwise
//! a variable that is true only at this choice makes the other actions unusable.

use std::borrow::Cow;
use std::fmt;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::payoffs::Payoffs;
use super::worth::{Rank, Standing, Worth};
use crate::api::fight::{Fight, solve};
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error};
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::engines::simulation::Player;
use crate::engines::solver::Settings;
use crate::language::syntax::{self, Declaration, ExprKind, Name};
use crate::model::code::{Expr, Formula, Operator, Slot, Statement};
use crate::model::game::{Game, Plain};
use crate::model::lower::{self, Bound};
use crate::model::quantity::Side;
use crate::model::setup::Setup;
use crate::model::{Owner, Requirement, RequirementKind, Rules};
use crate::plan::{Plan, Step};
use crate::portfolio::estimate;
use crate::portfolio::solution::Failure;
use crate::report::answer::Status;
use crate::report::replay::{Finish, Replay};
use crate::report::{failure, wording};

/// The part of the time for proofs, where estimates or mixes come after them.
const PROOF_SHARE: f64 = 0.7;

/// No name of the user's has a space.
const MARKER: &str = "at the first choice";

/// The actions at one choice. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The replay that leads there. Unless it is [`Finish::Unfinished`], there is no choice and there are no moves.
    pub position: Replay,
    /// Each usable action, the best first.
    pub moves: Vec<Move>,
    /// Whether it is the enemy who chooses here. Its best action is then the worst for the player.
    pub is_enemy: bool,
    /// Where both sides pick at once, what each pair of picks leads to. A move is then worth the least of its row, and
    /// is best if the best mix has it.
    pub payoffs: Option<Payoffs>,
    /// What each goal measures, by rank, as it is written. There is none if the fight has no goal.
    pub goals: Vec<String>,
    /// What is legal in the rules, but likely not what the writer meant.
    pub warnings: Vec<Diagnostic>,
    /// For each action, why each engine was chosen or declined. The wording may change.
    pub log: Vec<String>,
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let best: Vec<_> = self.moves.iter().filter(|it| it.is_best).map(|it| it.action.as_str()).collect();
        let mixes = self.payoffs.as_ref().and_then(|payoffs| payoffs.mixes.as_ref());
        match &best[..] {
            _ if self.moves.is_empty() => write!(out, "There is no choice to make. {}", self.position),
            _ if mixes.is_some() => mixes.map_or(Ok(()), |mixes| mixes.fmt(out)),
            [] if self.moves[0].worth.estimate.is_some() => {
                write!(out, "The best action is not proved. By estimates it is {}.", self.moves[0].action)
            }
            [only] if self.is_enemy => write!(out, "The enemy's best action is {only}."),
            [] if self.moves.iter().any(|it| it.worth.status == Status::Stopped) => {
                write!(out, "Stopped before the best action was proved.")
            }
            [] => write!(out, "No action wins from here."),
            [only] => write!(out, "The best action is {only}."),
            [_, _, _, _, _, ..] => write!(out, "{} actions are equally good.", best.len()),
            [others @ .., last] => write!(out, "The best actions are {} and {last}.", others.join(", ")),
        }
    }
}

/// One action, followed by the best play or by the setup's strategy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// As in a plan.
    pub action: String,
    /// The value of the whole fight, with what was played before.
    pub worth: Worth,
    /// Whether it can win, and no other action is proved or may yet prove to be better.
    pub is_best: bool,
    /// How much worse its value is than the best, where both are solved. [`Worth::format`] prints it.
    pub gives_up: Option<Number>,
    /// Without chance, a plan from this choice that begins with the action and reaches the value.
    pub plan: Option<Plan>,
}

impl Fight {
    /// Solves the fight for each action that is usable after a plan, which may be [`Plan::default`]. The actions share
    /// the time limit. In a fight with chance, the options' seed throws the dice on the way to the choice.
    ///
    /// ```
    /// use duelist::{Fight, Options, Setup};
    ///
    /// let (fight, setup) = (Fight::bundled("dragon")?, Setup::default());
    /// let after = fight.read_plan("plan", "attack*2".as_bytes(), &setup)?;
    /// let advice = fight.advise(&setup, &after, &Options::default())?;
    /// assert_eq!((advice.moves[0].action.as_str(), advice.moves[1].worth.to_string()), ("cure", "unwinnable".into()));
    /// # Ok::<(), duelist::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the setup or the rules are wrong, or dice are thrown before the choice and the options have no seed.
    pub fn advise(&self, setup: &Setup, after: &Plan, options: &Options) -> Result<Advice, Error> {
        let budget = options.budget();
        let Bound { mut rules, warnings, .. } = self.bind_within(setup, &budget)?;
        let needs_no_dice =
            after.steps.is_empty() && rules.start.is_empty() && (setup.is_at_choice || !lower::draws(&rules.before));
        let seeded = if needs_no_dice { options.clone().seed(0) } else { options.clone() };
        let position = self.replay(after, &Setup { strategy: None, ..setup.clone() }, &seeded)?;
        let goals = wording::goal_texts(&rules);
        if position.ending != Finish::Unfinished {
            return Ok(Advice {
                position,
                moves: Vec::new(),
                is_enemy: false,
                payoffs: None,
                goals,
                warnings,
                log: Vec::new(),
            });
        }
        let outgrown = || Error::new("a variable has outgrown every integer here, so the fight cannot be resumed");
        let is_exact = |cells: &[i128]| cells.iter().all(|&cell| Side::of_cell(cell) == Side::Exactly);
        if !is_exact(&position.cells) {
            return Err(outgrown());
        }
        rules = rules.jointly().into_owned();
        let (mut game, mut usable) = (Game::new(&rules, Plain), Vec::new());
        game.load(&position.cells);
        for action in 0..rules.actions.len() {
            if game.is_usable(action).map_err(|fault| failure::fault(&rules, &fault, after))? {
                usable.push(action);
            }
        }
        let (options, mut moves, mut log) = (options.clone().brief(true).table_rows(0), Vec::new(), Vec::new());
        let owner = usable.first().map_or(Owner::Player, |&action| rules.actions[action].owner);
        let may_estimate = rules.has_chance && !rules.is_game && options.luck.is_none();
        let (whole, budget) =
            (budget.clone(), if may_estimate || rules.is_game { budget.share_of_limit(PROOF_SHARE) } else { budget });
        let settings = Settings { wants_estimate: false, ..options.settings() };
        for (done, &action) in usable.iter().enumerate() {
            let name = rules.actions[action].name.clone();
            let mut advised =
                Move { action: name.clone(), worth: Worth::UNKNOWN, is_best: false, gives_up: None, plan: None };
            if budget.check().is_ok() {
                let share = budget.share_of_limit(2.0 / (usable.len() - done + 1) as f64);
                let next = played(&rules, &position.cells, action).filter(|next| is_exact(next));
                let answer = match &next {
                    Some(next) => {
                        rules.resume_at(next);
                        solve(&rules, &settings, &share)
                    }
                    None => {
                        let (marked, marker) =
                            self.marked(setup, &position.cells, &Budget { deadline: None, ..budget.clone() })?;
                        solve(&forced(marked.jointly().into_owned(), marker, action), &settings, &share)
                    }
                };
                let answer = answer.map_err(|error| error.with_case(&format!("`{name}` as the next action")))?;
                log.extend(answer.log.iter().map(|line| format!("{name}: {line}")));
                advised.worth = Worth::from(&answer);
                advised.plan = answer.plan.map(|plan| if next.is_some() { led_by(&name, plan) } else { plan });
            }
            moves.push(advised);
        }
        rules.resume_at(&position.cells);
        if may_estimate && moves.iter().any(|it| it.worth.status == Status::Stopped) {
            let strategies = self.settings(setup, &options).own_strategies(&whole);
            estimate_moves(&rules, &strategies, &usable, &mut moves, &whole)
                .map_err(|it| failure::error(&rules, &it))?;
        }
        let mut payoffs = None;
        match owner {
            Owner::Both(..) => {
                let table = Payoffs::new(&rules, &usable, &moves, &settings, &whole);
                (moves, payoffs) = (table.moves(&rules), Some(table));
            }
            _ => rank(&mut moves, &rules, owner == Owner::Enemy),
        }
        Ok(Advice { position, moves, is_enemy: owner == Owner::Enemy, payoffs, goals, warnings, log })
    }

    /// The rules resumed at a choice, with one more variable that is true.
    fn marked(&self, setup: &Setup, cells: &[i128], budget: &Budget) -> Result<(Rules, Slot), Error> {
        let (mut file, span) = (self.parsed.file.clone(), Span::default());
        let start = syntax::Expr { kind: ExprKind::Bool(true), span };
        file.declarations.push(Declaration::Var { name: Name { text: MARKER.into(), span }, start, is_timer: false });
        let mut rules = lower::lower(&self.source, &file, setup, budget)?.rules;
        let marker = rules.variables.iter().position(|it| it.name == MARKER).expect("it was just declared");
        let others = rules.variables.iter_mut().filter(|it| it.name != MARKER);
        others.zip(cells).for_each(|(variable, &cell)| variable.start = cell);
        Ok((Rules { is_resumed: true, ..rules }, marker))
    }
}

/// The state at the next choice, if there surely is one.
fn played(rules: &Rules, cells: &[i128], action: usize) -> Option<Vec<i128>> {
    let mut game = Game::new(rules, Plain);
    game.load(cells);
    (!rules.has_chance && !rules.has_hidden_picks() && matches!(game.play(action), Ok(None))).then(|| game.state())
}

fn forced(mut rules: Rules, marker: Slot, first: usize) -> Rules {
    let span = rules.actions[first].span;
    let marker_is = |value: Int| {
        let value = Expr::Binary(Operator::Equal, Box::new([Expr::Slot(marker), Expr::Constant(value)]), span);
        Formula { prelude: Vec::new(), value, span }
    };
    for (index, action) in rules.actions.iter_mut().enumerate() {
        match index == first {
            true => action.body.insert(0, Statement::Set(marker, Expr::Constant(Int::ZERO), span)),
            false => {
                action.requirements.insert(0, Requirement { kind: RequirementKind::When, holds: marker_is(Int::ZERO) })
            }
        }
    }
    if let Some(strategy) = rules.strategy.as_mut().filter(|it| it.binds(&rules.actions[first])) {
        strategy.lines.insert(0, (first, marker_is(Int::ONE)));
    }
    rules
}

fn led_by(action: &str, mut plan: Plan) -> Plan {
    let index = plan.actions.iter().position(|known| known == action).unwrap_or(plan.actions.len());
    plan.actions.extend((index == plan.actions.len()).then(|| action.to_owned()));
    let rest = std::mem::replace(&mut plan.steps, vec![Step::action(index, 1)]);
    rest.into_iter().for_each(|step| plan.push(step));
    plan
}

/// Plays each action and then one good strategy, all on the same dice.
fn estimate_moves(
    rules: &Rules,
    strategies: &[Rules],
    usable: &[usize],
    moves: &mut [Move],
    budget: &Budget,
) -> Result<(), Failure> {
    let budget = &Budget { listener: None, ..budget.clone() };
    let player = match rules.strategy {
        Some(_) => Player::of_rules(Cow::Borrowed(rules)),
        None => estimate::best_list(rules, strategies, &budget.share_of_limit(0.6)).player(rules),
    };
    let players: Vec<_> = usable.chunks(1).map(|first| player.clone().after(first)).collect();
    for (it, found) in moves.iter_mut().zip(estimate::fresh(&players, budget)?) {
        it.worth.estimate = found.and_then(|found| found.0).filter(|_| it.worth.status == Status::Stopped);
    }
    Ok(())
}

fn rank(moves: &mut [Move], rules: &Rules, is_enemy: bool) {
    let standing = |it: &Move| {
        if is_enemy { Standing::of(&it.worth, &rules.goal).opposed() } else { Standing::of(&it.worth, &rules.goal) }
    };
    let goals = || [&rules.goal].into_iter().chain(&rules.questions.later_goals);
    let scores = |it: &Move| -> Vec<RBig> {
        let scores = goals().zip(&it.worth.exact_values).map(|(goal, value)| goal.objective.reward(value.0.clone()));
        scores.map(|score| if is_enemy { -score } else { score }).collect()
    };
    let Some(top) = moves.iter().max_by_key(|it| standing(it).worst).cloned() else { return };
    let (floor, is_stopped) = (standing(&top).worst, |it: &Move| it.worth.status == Status::Stopped);
    let is_settled = moves.iter().all(|it| !is_stopped(it) || standing(it).best <= floor);
    let can_win = is_enemy || floor > if rules.goal.is_chance { Rank::Score(RBig::ZERO) } else { Rank::Unwinnable };
    let best_scores = moves.iter().filter(|it| standing(it).best >= floor).map(scores).max().unwrap_or_default();
    for it in moves.iter_mut().filter(|it| is_settled && !is_stopped(it)) {
        let ties = standing(it).best >= floor;
        it.is_best = ties && can_win && scores(it) == best_scores;
        let gap =
            |(value, best): (&Number, &Number)| Number(if ties { RBig::ZERO } else { (&value.0 - &best.0).abs() });
        it.gives_up = it.worth.value.as_ref().zip(top.worth.value.as_ref()).map(gap);
        it.worth.is_decimal |= top.worth.is_decimal && it.worth.value.as_ref().is_some_and(|value| value.0.is_int());
    }
    let guess =
        |it: &Move| Some(Rank::Score(rules.goal.objective.reward(RBig::try_from(it.worth.estimate?.value).ok()?)));
    // Stable, so that actions that tie keep the order of the rules.
    moves.sort_by_cached_key(|it| {
        let key = || (guess(it).unwrap_or_else(|| standing(it).worst), is_stopped(it), scores(it));
        std::cmp::Reverse((it.is_best, (!it.is_best).then(key)))
    });
}
