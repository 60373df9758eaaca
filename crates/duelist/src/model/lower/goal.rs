//! The endings and the goal.

use std::ops::Range;

use super::lowerer::Lowerer;
use super::report::Checked;
use super::term::Term;
use crate::base::error::Error;
use crate::language::parse_goal;
use crate::language::syntax::{self, Aim, Declaration, Expr, ExprKind, File, Name};
use crate::model::Objective;
use crate::model::code::{Formula, Slot};
use crate::model::setup::Setup;
use crate::model::{EndingRule, Goal};

impl Lowerer<'_> {
    /// The `lose` lines and the `win` lines. Their locals are never handed out again.
    pub(super) fn endings(&mut self, file: &File) -> [Vec<EndingRule>; 2] {
        let mut endings = [Vec::new(), Vec::new()];
        for (position, declaration) in file.declarations.iter().enumerate() {
            let (lines, condition) = match declaration {
                Declaration::Lose(condition) => (&mut endings[0], condition),
                Declaration::Win(condition) => (&mut endings[1], condition),
                _ => continue,
            };
            self.enter(position);
            let holds = self.formula(condition.span, |lowerer| lowerer.condition(condition));
            let reads = self.reads(&holds);
            self.ending_reads.extend(&reads);
            lines.push(EndingRule { holds, reads });
        }
        self.ending_reads.sort_unstable();
        endings
    }

    pub(super) fn goal(&mut self, file: &File, setup: &Setup, can_win: bool) -> Checked<Goal> {
        if let Some(text) = &setup.goal {
            self.enter(usize::MAX);
            let mut goal = self.given("<goal>".into(), text, parse_goal)?;
            if let (Aim::Chance(span), Some(_)) = (&goal.aim, self.global("chance")) {
                let name = Name { text: "chance".into(), span: *span };
                goal.aim = Aim::Maximize(Expr { kind: ExprKind::Name(name), span: *span });
            }
            return self.compile_goal(&goal, can_win);
        }
        for (position, declaration) in file.declarations.iter().enumerate() {
            if let Declaration::Goal(goal) = declaration {
                self.enter(position);
                return self.compile_goal(goal, can_win);
            }
        }
        Err(self.reject(Error::new("the fight has no goal").with_help("add a line such as `minimize turns`")))
    }

    fn compile_goal(&mut self, goal: &syntax::Goal, can_win: bool) -> Checked<Goal> {
        let first_local = self.next_local;
        let mut denominator = Term::ONE;
        let numerator = match &goal.aim {
            Aim::Chance(span) => self.formula(*span, |lowerer| {
                let help = "add a `win` line, or ask for something else, such as `maximize turns`";
                let message = "there is no chance of winning to maximize, because the fight has no `win` line";
                if can_win { Ok(Term::ONE) } else { Err(lowerer.refuse(*span, message.into(), Some(help.into()))) }
            }),
            Aim::Minimize(expr) | Aim::Maximize(expr) => self.formula(expr.span, |lowerer| {
                let value = lowerer.number(expr)?;
                denominator = value.denominator;
                Ok(value.numerator)
            }),
        };
        self.goal_reads = self.reads(&numerator);
        let limit = goal.within.as_ref().map(|expr| self.apart(|lowerer| lowerer.count(expr, "a limit on turns")).1);
        self.next_local = first_local;
        Ok(Goal {
            objective: if let Aim::Minimize(_) = goal.aim { Objective::Minimize } else { Objective::Maximize },
            is_chance: matches!(goal.aim, Aim::Chance(_)),
            numerator,
            denominator: denominator.expr,
            turn_limit: limit.transpose()?,
        })
    }

    /// The slots of the state that a formula may read, ascending.
    fn reads(&mut self, formula: &Formula) -> Vec<Slot> {
        let mut runs = Vec::new();
        formula.visit_expressions(&mut |expr, _| expr.visit_reads(&mut |run| runs.push(run)));
        runs.sort_unstable_by_key(|run: &Range<Slot>| run.start);
        let mut slots: Vec<Slot> = Vec::new();
        for run in runs {
            let unseen = slots.last().map_or(0, |last| last + 1);
            slots.extend(run.start.max(unseen)..run.end.min(self.variables.len()));
        }
        self.code_size += slots.len() / 4;
        slots
    }
}
