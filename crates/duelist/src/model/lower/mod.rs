//! Binds a fight's parameters, checks its types, and compiles it to [`Rules`].
//!
//! The state is laid out first, so that locals can follow it. Then the endings and the goal are compiled, so that each
//! assignment knows whether it can end the fight, and last the blocks, with every `def` and rule inlined.

mod actions;
mod arithmetic;
mod branches;
mod declarations;
mod expression;
mod functions;
mod goal;
mod lists;
mod loops;
mod lowerer;
mod report;
mod statement;
mod strategy;
mod term;
#[cfg(test)]
mod tests;
mod value;

use super::code::Statement;
use super::{Action, Rules};
use crate::base::error::{Diagnostic, Error};
use crate::base::source::SourceMap;
use crate::language::syntax::{Declaration, File};
use crate::model::setup::{Parameter, Setup};
use actions::Member;
use lowerer::{Lowerer, Reach};

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rules: Rules,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Compiles a fight that was parsed from `sources`.
pub(crate) fn lower(sources: &SourceMap, file: &File, setup: &Setup) -> Result<Bound, Error> {
    let mut lowerer = Lowerer::new(sources);
    let parameters = lowerer.declare(file, setup);
    let members = lowerer.members(file);
    lowerer.move_starts(setup);
    (lowerer.next_local, lowerer.slot_count) = (lowerer.variables.len(), lowerer.variables.len());
    let [losses, wins] = lowerer.endings(file);
    let goal = lowerer.goal(file, setup, !wins.is_empty());
    let Turn { before, actions, after } = lowerer.turn(file, &members, setup.strategy.is_some());
    let strategy = lowerer.strategy(file, setup.strategy.as_deref(), &members);
    let Lowerer { sources, variables, slot_count, report, .. } = lowerer;
    let warnings = report.finish()?;
    let goal = goal.map_err(|_| Error::new("the goal cannot be compiled"))?;
    let has_chance = actions.iter().map(|action| &action.body).chain([&before, &after]).any(|code| draws(code));
    let rules = Rules {
        sources,
        variables,
        slot_count,
        actions,
        before,
        after,
        losses,
        wins,
        goal,
        strategy,
        has_chance,
        is_resumed: false,
    };
    Ok(Bound { rules, parameters, warnings })
}

/// The parameters' values alone, without compiling the rules.
pub(crate) fn parameters(sources: &SourceMap, file: &File, setup: &Setup) -> Result<Vec<Parameter>, Error> {
    let mut lowerer = Lowerer::new(sources);
    let parameters = lowerer.declare(file, setup);
    lowerer.report.finish().map(|_| parameters)
}

#[cfg(test)]
pub(crate) fn rules_of(text: &str, setup: &Setup) -> Result<Rules, Error> {
    let sources = SourceMap::new("test.fight", text);
    Ok(lower(&sources, &crate::language::parse(&sources, crate::base::source::FileId::MAIN)?.file, setup)?.rules)
}

struct Turn {
    before: Vec<Statement>,
    actions: Vec<Action>,
    after: Vec<Statement>,
}

impl<'f> Lowerer<'f> {
    fn turn(&mut self, file: &'f File, members: &[Member<'f>], has_strategy: bool) -> Turn {
        let mut turn = Turn { before: self.count_down(members), actions: Vec::new(), after: Vec::new() };
        let declarations = || file.declarations.iter().enumerate();
        let (mut shared_steps, mut action_steps, mut may_end) = (0, 0, false);
        let unless = |may_end: bool| if may_end { Reach::UnlessEnded } else { Reach::Surely };
        for (position, declaration) in declarations() {
            let Declaration::Before(block, span) = declaration else { continue };
            self.enter(position);
            turn.before.extend(self.body(block));
            (shared_steps, may_end) = (self.flow.steps, self.flow.may_have_ended);
            _ = self.expect_few_steps(shared_steps, *span);
        }
        let reach = unless(may_end || has_strategy);
        for member in members {
            let action = self.action(member, reach);
            let steps = self.flow.steps;
            _ = self
                .expect_few_steps(if action.is_free { steps } else { steps.saturating_add(shared_steps) }, action.span);
            action_steps = action_steps.max(if action.is_free { 0 } else { steps });
            may_end |= self.flow.may_have_ended;
            turn.actions.push(action);
        }
        for (position, declaration) in declarations() {
            let Declaration::After(block, span) = declaration else { continue };
            self.enter(position);
            self.flow.guard = unless(may_end);
            turn.after = self.body(block);
            _ = self.expect_few_steps(self.flow.steps.saturating_add(shared_steps).saturating_add(action_steps), *span);
        }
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
