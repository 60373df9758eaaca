//! The endings, the goals and the reports.

use std::ops::Range;

use super::lowerer::{Lowerer, Reach};
use super::report::Checked;
use super::term::Term;
use super::value::{Kind, Value};
use crate::base::error::{Error, shortened};
use crate::base::source::Span;
use crate::language::syntax::{self, Aim, Declaration, Expr, File};
use crate::language::{parse_expression, parse_goal};
use crate::model::code::{self, Formula, Slot};
use crate::model::setup::Setup;
use crate::model::{Ending, EndingRule, Goal, Objective, Report};

pub(super) struct Goals {
    pub(super) first: Goal,
    pub(super) later: Vec<Goal>,
    pub(super) is_at_any_ending: bool,
    pub(super) is_absent: bool,
}

impl Lowerer<'_> {
    /// The `draw` and `lose` lines, and the `win` lines. Their locals are never handed out again.
    pub(super) fn endings(&mut self, file: &File) -> [Vec<EndingRule>; 2] {
        let mut endings = [Vec::new(), Vec::new()];
        for (position, declaration) in file.declarations.iter().enumerate() {
            let (ending, condition) = match declaration {
                Declaration::Draw(condition) => (Ending::Drawn, condition),
                Declaration::Lose(condition) => (Ending::Lost, condition),
                Declaration::Win(condition) => (Ending::Won, condition),
                _ => continue,
            };
            self.enter(position);
            let holds = self.formula(condition.span, |lowerer| lowerer.condition(condition));
            let reads = self.reads(&holds, None);
            self.ending_reads.extend(&reads);
            endings[usize::from(ending == Ending::Won)].push(EndingRule { holds, reads, ending });
        }
        self.ending_reads.sort_unstable();
        endings[0].sort_by_key(|line| line.ending != Ending::Drawn);
        endings
    }

    /// The fight's own, and then the user's.
    pub(super) fn reports(&mut self, file: &File, setup: &Setup) -> Vec<Report> {
        let mut reports = Vec::new();
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Declaration::Report { name, value } = declaration else { continue };
            self.enter(position);
            reports.push(self.report(&name.text, value));
        }
        for (position, (name, text)) in setup.reports.iter().enumerate() {
            let is_name = name.starts_with(|it| unicode_ident::is_xid_start(it) || it == '_')
                && name.chars().all(unicode_ident::is_xid_continue);
            if !is_name || setup.reports[..position].iter().any(|earlier| earlier.0 == *name) {
                let fault = if is_name { "is given twice" } else { "needs a name of letters, digits and `_`" };
                self.reject(Error::new(format!("the report `{}` {fault}", shortened(name))));
            }
            self.enter(usize::MAX);
            if let Ok(value) = self.given(format!("<report {}>", shortened(name)), text, parse_expression) {
                reports.retain(|own| own.name != *name);
                reports.push(self.report(name, &value));
            }
        }
        reports
    }

    fn report(&mut self, name: &str, expr: &Expr) -> Report {
        let (first_local, mut denominator, mut is_condition) = (self.next_local, Term::ONE, false);
        let numerator = self.formula(expr.span, |lowerer| match lowerer.under(Reach::Guarded, |it| it.expr(expr))? {
            Value::One(value) if value.kind.is_number() || value.kind == Kind::Truth => {
                (denominator, is_condition) = (value.denominator, value.kind == Kind::Truth);
                Ok(value.numerator)
            }
            other => Err(lowerer.mismatch(expr.span, "a number or a condition", &other)),
        });
        self.next_local = first_local;
        let reads = self.reads(&numerator, Some(&denominator.expr));
        Report { name: name.into(), is_condition, numerator, denominator: denominator.expr, reads }
    }

    pub(super) fn goals(&mut self, file: &File, setup: &Setup, can_win: bool, has_reports: bool) -> Checked<Goals> {
        if let Some(text) = &setup.goal {
            self.enter(usize::MAX);
            let mut goal = self.given("<goal>".into(), text, parse_goal)?;
            if self.global("chance").is_some() {
                goal.read_chance_as_a_name();
            }
            return self.compile_goals(&goal, can_win);
        }
        for (position, declaration) in file.declarations.iter().enumerate() {
            if let Declaration::Goal(goal) = declaration {
                self.enter(position);
                return self.compile_goals(goal, can_win);
            }
        }
        if !has_reports {
            let help = "add a line such as `maximize chance`, or one such as `report rounds = turns`";
            return Err(self.reject(Error::new("the fight has no goal").with_help(help)));
        }
        let first = self.compile_goal(&Aim::Chance(Span::default()), None);
        Ok(Goals { first, later: Vec::new(), is_at_any_ending: false, is_absent: true })
    }

    fn compile_goals(&mut self, goal: &syntax::Goal, can_win: bool) -> Checked<Goals> {
        for (rank, aim) in goal.aims.iter().enumerate() {
            let Aim::Chance(span) = *aim else { continue };
            let (message, help) = match () {
                _ if !can_win => (
                    "there is no chance of winning to maximize, because the fight has no `win` line",
                    "add a `win` line, or ask for something else, such as `maximize turns`",
                ),
                _ if rank > 0 => {
                    ("`maximize chance` can only be the first goal", "the later goals count the wins alone")
                }
                _ if goal.is_at_any_ending => ("`maximize chance` counts only wins", "leave out `at any ending`"),
                _ => continue,
            };
            self.refuse(span, message.into(), Some(help.into()));
        }
        let first_local = self.next_local;
        let limit = goal.within.as_ref().map(|expr| self.apart(|lowerer| lowerer.count(expr, "a limit on turns")).1);
        self.next_local = first_local;
        let limit = limit.transpose();
        let mut later: Vec<_> = goal.aims.iter().map(|aim| self.compile_goal(aim, limit.ok().flatten())).collect();
        // A ranked goal may become part of an ending, whose locals are its own.
        self.next_local = if later.len() > 1 { self.next_local } else { first_local };
        let first = later.remove(0);
        limit.map(|_| Goals { first, later, is_at_any_ending: goal.is_at_any_ending, is_absent: false })
    }

    fn compile_goal(&mut self, aim: &Aim, turn_limit: Option<i128>) -> Goal {
        let mut denominator = Term::ONE;
        let numerator = match aim {
            Aim::Chance(span) => self.formula(*span, |_| Ok(Term::ONE)),
            Aim::Minimize(expr) | Aim::Maximize(expr) => self.formula(expr.span, |lowerer| {
                let value = lowerer.number(expr)?;
                denominator = value.denominator;
                Ok(value.numerator)
            }),
        };
        let reads = self.reads(&numerator, None);
        self.goal_reads.extend(reads);
        self.goal_reads.sort_unstable();
        Goal {
            objective: if let Aim::Minimize(_) = aim { Objective::Minimize } else { Objective::Maximize },
            is_chance: matches!(aim, Aim::Chance(_)),
            numerator,
            denominator: denominator.expr,
            turn_limit,
        }
    }

    /// The slots of the state that a formula may read, ascending.
    fn reads(&mut self, formula: &Formula, denominator: Option<&code::Expr>) -> Vec<Slot> {
        let mut runs = Vec::new();
        formula.visit_expressions(&mut |expr, _| expr.visit_reads(&mut |run| runs.push(run)));
        denominator.into_iter().for_each(|expr| expr.visit_reads(&mut |run| runs.push(run)));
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
