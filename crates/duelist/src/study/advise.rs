//! What each usable action leads to.
//!
//! The fight is resumed at the choice. Without chance an action is played, and the fight after it is solved. Otherwise
//! a variable that is true only at this choice makes the other actions unusable.

use std::fmt;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::worth::{Rank, Standing, Worth};
use crate::api::fight::{Fight, solve};
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error};
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::language::syntax::{self, Declaration, ExprKind, Name};
use crate::model::code::{Expr, Formula, Operator, Slot, Statement};
use crate::model::game::{Game, Plain};
use crate::model::lower::{self, Bound};
use crate::model::quantity::Side;
use crate::model::setup::Setup;
use crate::model::{Requirement, RequirementKind, Rules};
use crate::plan::{Plan, Step};
use crate::report::answer::Status;
use crate::report::failure;
use crate::report::replay::{Finish, Replay};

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
    /// What is legal in the rules, but likely not what the writer meant.
    pub warnings: Vec<Diagnostic>,
    /// For each action, why each engine was chosen or declined. The wording may change.
    pub log: Vec<String>,
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let best: Vec<_> = self.moves.iter().filter(|it| it.is_best).map(|it| it.action.as_str()).collect();
        match &best[..] {
            _ if self.moves.is_empty() => write!(out, "There is no choice to make. {}", self.position),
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
        let needs_no_dice = after.steps.is_empty() && rules.start.is_empty() && !lower::draws(&rules.before);
        let seeded = if needs_no_dice { options.clone().seed(0) } else { options.clone() };
        let position = self.replay(after, &Setup { strategy: None, ..setup.clone() }, &seeded)?;
        if position.ending != Finish::Unfinished {
            return Ok(Advice { position, moves: Vec::new(), warnings, log: Vec::new() });
        }
        let outgrown = || Error::new("a variable has outgrown every integer here, so the fight cannot be resumed");
        let is_exact = |cells: &[i128]| cells.iter().all(|&cell| Side::of_cell(cell) == Side::Exactly);
        if !is_exact(&position.cells) {
            return Err(outgrown());
        }
        let (mut game, mut usable) = (Game::new(&rules, Plain), Vec::new());
        game.load(&position.cells);
        for action in 0..rules.actions.len() {
            if game.is_usable(action).map_err(|fault| failure::fault(&rules, &fault, after))? {
                usable.push(action);
            }
        }
        let (options, mut moves, mut log) = (options.clone().brief(true).table_rows(0), Vec::new(), Vec::new());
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
                        solve(&rules, &options.settings(), &share)
                    }
                    None => {
                        let (marked, marker) =
                            self.marked(setup, &position.cells, &Budget { deadline: None, ..budget.clone() })?;
                        solve(&forced(marked, marker, action), &options.settings(), &share)
                    }
                };
                let answer = answer.map_err(|error| error.with_case(&format!("`{name}` as the next action")))?;
                log.extend(answer.log.iter().map(|line| format!("{name}: {line}")));
                advised.worth = Worth::from(&answer);
                advised.plan = answer.plan.map(|plan| if next.is_some() { led_by(&name, plan) } else { plan });
            }
            moves.push(advised);
        }
        rank(&mut moves, &rules);
        Ok(Advice { position, moves, warnings, log })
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
    (!rules.has_chance && matches!(game.play(action), Ok(None))).then(|| game.state())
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
    rules.strategy.iter_mut().for_each(|strategy| strategy.lines.insert(0, (first, marker_is(Int::ONE))));
    rules
}

fn led_by(action: &str, mut plan: Plan) -> Plan {
    let index = plan.actions.iter().position(|known| known == action).unwrap_or(plan.actions.len());
    plan.actions.extend((index == plan.actions.len()).then(|| action.to_owned()));
    let rest = std::mem::replace(&mut plan.steps, vec![Step::action(index, 1)]);
    rest.into_iter().for_each(|step| plan.push(step));
    plan
}

fn rank(moves: &mut [Move], rules: &Rules) {
    let standing = |it: &Move| Standing::of(&it.worth, &rules.goal);
    let Some(top) = moves.iter().max_by_key(|it| standing(it).worst).cloned() else { return };
    let (floor, is_stopped) = (standing(&top).worst, |it: &Move| it.worth.status == Status::Stopped);
    let is_settled = moves.iter().all(|it| !is_stopped(it) || standing(it).best <= floor);
    let can_win = floor > if rules.goal.is_chance { Rank::Score(RBig::ZERO) } else { Rank::Unwinnable };
    for it in moves.iter_mut().filter(|it| is_settled && !is_stopped(it)) {
        let ties = standing(it).best >= floor;
        it.is_best = ties && can_win;
        let gap =
            |(value, best): (&Number, &Number)| Number(if ties { RBig::ZERO } else { (&value.0 - &best.0).abs() });
        it.gives_up = it.worth.value.as_ref().zip(top.worth.value.as_ref()).map(gap);
        it.worth.is_decimal |= top.worth.is_decimal && it.worth.value.as_ref().is_some_and(|value| value.0.is_int());
    }
    // Stable, so that actions that tie keep the order of the rules.
    moves.sort_by_cached_key(|it| {
        std::cmp::Reverse((it.is_best, (!it.is_best).then(|| (standing(it).worst, is_stopped(it)))))
    });
}
