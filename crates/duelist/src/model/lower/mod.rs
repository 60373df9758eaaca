//! Binds a fight's parameters, checks its types, and compiles it to [`Rules`].
//!
//! The state is laid out first, so that locals can follow it. Then the endings and the goal are compiled, so that each
//! assignment knows whether it can end the fight, and last the blocks, with every `def` and rule inlined.

mod actions;
mod aggregates;
mod arithmetic;
mod assignment;
mod branches;
mod declarations;
mod draws;
mod expression;
mod fields;
mod free_blow;
mod functions;
mod goal;
mod limits;
mod lists;
mod loops;
mod lowerer;
mod naming;
mod parts;
mod pools;
mod powers;
mod report;
mod sides;
mod start;
mod statement;
mod strategy;
mod term;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod variables;

use super::code::{Slot, Statement};
use super::sides::{Move, Sides};
use super::{Questions, Rules};
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, Error};
use crate::base::source::SourceMap;
use crate::language::syntax::{Declaration, File};
use crate::model::setup::{Parameter, Setup};
use actions::Member;
use fields::Assigned;
use goal::Goals;
use lowerer::{Lowerer, Place, Reach};

/// Their tables number an action in 16 bits.
const MOST_ACTIONS_IN_A_POLICY: usize = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rules: Rules,
    pub(crate) parameters: Vec<Parameter>,
    /// The slots that the user starts elsewhere.
    pub(crate) moved: Vec<Slot>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Compiles a fight that was parsed from `sources`.
pub(crate) fn lower(sources: &SourceMap, file: &File, setup: &Setup, budget: &Budget) -> Result<Bound, Error> {
    let mut lowerer = Lowerer::new(sources, budget);
    lowerer.assigned = Assigned::in_file(file);
    let states = lowerer.given_states(file, setup);
    let parameters = lowerer.declare(file, setup);
    let members = lowerer.members(file);
    let moves = lowerer.moves(&states, &members);
    let is_simultaneous = file.declarations.iter().any(|it| matches!(it, Declaration::Simultaneous(_)));
    let slots = lowerer.place_sides(file, &members, is_simultaneous);
    (lowerer.next_local, lowerer.slot_count) = (lowerer.variables.len(), lowerer.variables.len());
    let [losses, wins] = lowerer.endings(file);
    let reports = lowerer.reports(file, setup);
    let goals = lowerer.goals(file, setup, !wins.is_empty(), !reports.is_empty());
    let (start, start_span) = lowerer.start_block(file);
    let Turn { before, actions, after } = lowerer.turn(file, &members, setup.strategy.is_some());
    let strategy = lowerer.strategy(file, setup.strategy.as_deref(), false, &members);
    let enemy = lowerer.enemy(file, setup, &members);
    let layouts = lowerer.name_variables(file).unwrap_or_default();
    let Lowerer { sources, variables, slot_count, report, .. } = lowerer;
    let warnings = report.finish()?;
    let Goals { first: goal, later: later_goals, is_at_any_ending, is_absent: has_no_goal } =
        goals.map_err(|_| Error::new("the goal cannot be compiled"))?;
    let mut rules = Rules {
        sources,
        variables,
        layouts: layouts.into(),
        slot_count,
        actions: Vec::new(),
        start,
        before,
        after,
        losses,
        wins,
        goal,
        questions: Questions { later_goals, reports, has_no_goal }.into(),
        strategy,
        has_chance: false,
        is_resumed: false,
        starts_at_choice: setup.is_at_choice,
        is_game: false,
    };
    start::settle(&mut rules, start_span, &moves, budget)?;
    Sides { rules: &mut rules, moves: actions, enemy, slots, is_simultaneous }.assemble();
    let bodies = rules.actions.iter().map(|action| &action.body);
    rules.has_chance = bodies.chain([&rules.start, &rules.before, &rules.after]).any(|code| draws(code));
    if (rules.has_chance || rules.is_game) && members.len() > MOST_ACTIONS_IN_A_POLICY {
        let error = Error::new("a fight with chance or an enemy's choices has at most 10,000 actions");
        return Err(error.with_help("each member of a family counts"));
    }
    let rules = if is_at_any_ending { rules.at_any_ending() } else { rules };
    Ok(Bound { rules, parameters, moved: moves.iter().map(|it| it.slot).collect(), warnings })
}

/// The parameters' values alone, without compiling the rules.
pub(crate) fn parameters(sources: &SourceMap, file: &File, setup: &Setup) -> Result<Vec<Parameter>, Error> {
    let mut lowerer = Lowerer::new(sources, &Budget::ample());
    lowerer.assigned = Assigned::in_file(file);
    let parameters = lowerer.declare(file, setup);
    lowerer.report.finish().map(|_| parameters)
}

#[cfg(test)]
pub(crate) fn bound_of(text: &str, setup: &Setup) -> Result<Bound, Error> {
    let mut sources = SourceMap::new("test.fight", text);
    let parsed = crate::language::parse(&mut sources, &Default::default())?;
    lower(&sources, &parsed.file, setup, &Budget::ample())
}

#[cfg(test)]
pub(crate) fn rules_of(text: &str, setup: &Setup) -> Result<Rules, Error> {
    bound_of(text, setup).map(|bound| bound.rules)
}

struct Turn {
    before: Vec<Statement>,
    actions: Vec<Move>,
    after: Vec<Statement>,
}

impl<'f> Lowerer<'f> {
    fn turn(&mut self, file: &'f File, members: &[Member<'f>], has_strategy: bool) -> Turn {
        let mut turn = Turn { before: self.cool_down(members), actions: Vec::new(), after: Vec::new() };
        let declarations = || file.declarations.iter().enumerate();
        let (mut shared_steps, mut action_steps, mut may_end) = (0, 0, false);
        let unless = |may_end: bool| if may_end { Reach::UnlessEnded } else { Reach::Surely };
        for (position, declaration) in declarations() {
            let Declaration::Before(block, span) = declaration else { continue };
            self.enter(position);
            turn.before.extend(self.body(block, Place::Statement));
            (shared_steps, may_end) = (self.flow.steps, self.flow.may_have_ended);
            _ = self.expect_few_steps(shared_steps, *span);
        }
        let reach = unless(may_end || has_strategy);
        for member in members {
            let written = self.action(member, if member.declaration.is_enemy { Reach::Guarded } else { reach });
            let (action, steps) = (&written.action, self.flow.steps);
            _ = self
                .expect_few_steps(if action.is_free { steps } else { steps.saturating_add(shared_steps) }, action.span);
            action_steps = action_steps.max(if action.is_free { 0 } else { steps });
            may_end |= self.flow.may_have_ended;
            turn.actions.push(written);
        }
        for (position, declaration) in declarations() {
            let Declaration::After(block, span) = declaration else { continue };
            self.enter(position);
            self.flow.guard = unless(may_end);
            turn.after = self.body(block, Place::Statement);
            _ = self.expect_few_steps(self.flow.steps.saturating_add(shared_steps).saturating_add(action_steps), *span);
        }
        turn.after.extend(self.run_timers(file));
        turn
    }
}

pub(crate) fn draws(code: &[Statement]) -> bool {
    code.iter().any(|statement| match statement {
        Statement::Draw(..) => true,
        Statement::If(_, then, otherwise) => draws(then) || draws(otherwise),
        Statement::Block(body) | Statement::Repeat { body, .. } => draws(body),
        _ => false,
    })
}
