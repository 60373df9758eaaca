//! Checks what names and places settle without any types: declarations, calls, assignments and draws.

mod expression;
mod names;
mod sides;

use names::{Meaning, Names};
use rustc_hash::FxHashMap;

use super::parse::Damage;
use super::report::Report;
use super::syntax::{
    Action, Aim, Block, Declaration, Expr, ExprKind, File, Iteration, Name, Statement, StatementKind, Strategy,
};
use crate::base::error::shortened;
use crate::base::source::Span;

pub(super) fn check<'a>(file: &mut File, damage: &Damage, report: &mut Report<'a>) {
    let_users_hide_chance(file);
    let mut checker = Checker {
        report,
        damage,
        values: Names::default(),
        actions: Names::default(),
        strategies: Default::default(),
        reports: Names::default(),
        declared_actions: FxHashMap::default(),
        reads_picks: false,
        place_without_chance: None,
        has_drawn: false,
        loops: 0,
    };
    checker.file(file);
    file.reads_picks = checker.reads_picks;
}

fn let_users_hide_chance(file: &mut File) {
    let mut is_hidden = false;
    for declaration in &mut file.declarations {
        is_hidden |= declaration.names().any(|name| name.text == "chance");
        if let Declaration::Goal(goal) = declaration
            && is_hidden
        {
            goal.read_chance_as_a_name();
        }
    }
}

struct Checker<'a, 'r, 't> {
    report: &'r mut Report<'a>,
    damage: &'r Damage,
    values: Names<'t>,
    actions: Names<'t>,
    /// The player's, and the enemy's.
    strategies: [Names<'t>; 2],
    reports: Names<'t>,
    /// Earlier or later.
    declared_actions: FxHashMap<&'t str, &'t Action>,
    reads_picks: bool,
    /// What is being checked, if it may not draw.
    place_without_chance: Option<&'static str>,
    has_drawn: bool,
    loops: usize,
}

impl<'t> Checker<'_, '_, 't> {
    fn file(&mut self, file: &'t File) {
        for declaration in file.declarations.iter().rev() {
            self.values.anywhere.extend(declaration.names().map(|name| (name.text.as_str(), name.span)));
            if let Declaration::Action(action) = declaration {
                self.actions.anywhere.insert(&action.name.text, action.name.span);
                self.declared_actions.insert(&action.name.text, action);
            }
        }
        let [mut start, mut before, mut after, mut goal] = [None; 4];
        for declaration in &file.declarations {
            match declaration {
                Declaration::Start(_, span) => self.only_one(&mut start, *span, "`start`", "join the two blocks"),
                Declaration::Before(_, span) => self.only_one(&mut before, *span, "`before`", "join the two blocks"),
                Declaration::After(_, span) => self.only_one(&mut after, *span, "`after`", "join the two blocks"),
                Declaration::Goal(it) => {
                    self.only_one(&mut goal, it.span, "goal", "keep one, and try others with `--goal`")
                }
                _ => {}
            }
            self.declaration(declaration);
        }
        self.sides(file);
        // A fight that plays itself may be asked for reports alone.
        let plays_itself = self.declared_actions.values().all(|action| action.is_enemy)
            && (start.or(before).or(after).is_some() || !self.declared_actions.is_empty() || self.reports.count() > 0);
        if goal.is_none() && !plays_itself && !self.damage.is_any {
            let end = self.report.text().trim_end().len();
            let finding = self.report.error(self.report.span(end, end), "the fight has no goal");
            finding.help("add a line such as `minimize turns` or `maximize chance`");
        }
        self.values.close(0, self.report);
    }

    fn only_one(&mut self, first: &mut Option<Span>, span: Span, what: &str, help: &str) {
        let first = *first.get_or_insert(span);
        if first != span {
            self.report.error(span, format!("a fight has only one {what}")).related(first, "the first").help(help);
        }
    }

    fn declaration(&mut self, declaration: &'t Declaration) {
        match declaration {
            Declaration::Param { name, default, .. } => {
                self.certain("a parameter", [default]);
                self.declare(name, Meaning::Parameter);
            }
            Declaration::Enum { name, members } => {
                self.declare(name, Meaning::Enum);
                members.iter().for_each(|member| self.declare(member, Meaning::Member));
            }
            Declaration::Import { .. } | Declaration::Simultaneous(_) => {}
            Declaration::Report { name, value } => {
                self.certain("a report", [value]);
                self.reports.declare(name, Meaning::Report, self.report);
            }
            Declaration::Var { name, start, .. } => {
                self.certain("a variable's start", [start]);
                self.declare(name, Meaning::Variable);
            }
            Declaration::Def { name, arguments, value } => {
                self.has_drawn = false;
                self.with_locals(arguments, Meaning::Argument, |checker| checker.expression(value));
                self.declare(name, Meaning::Def { arguments: arguments.len(), draws: self.has_drawn });
            }
            Declaration::Rule { name, arguments, body } => {
                self.with_locals(arguments, Meaning::Argument, |checker| checker.block(body));
                self.declare(name, Meaning::Rule { arguments: arguments.len() });
            }
            Declaration::Start(body, _) | Declaration::Before(body, _) | Declaration::After(body, _) => {
                self.block(body)
            }
            Declaration::Action(action) => self.action(action),
            Declaration::Win(condition) | Declaration::Lose(condition) | Declaration::Draw(condition) => {
                self.certain("an ending", [condition])
            }
            Declaration::Goal(goal) => {
                for aim in &goal.aims {
                    if let Aim::Minimize(value) | Aim::Maximize(value) = aim {
                        self.certain("the goal", [value]);
                    }
                }
                self.certain("the goal", &goal.within);
            }
            Declaration::Strategy(strategy) => self.strategy(strategy),
        }
    }

    fn declare(&mut self, name: &'t Name, meaning: Meaning) {
        if name.text == "turns" {
            let finding = self.report.warning(name.span, "this hides the built-in `turns`");
            finding.help("from here on `turns` no longer counts the turns; choose another name");
        }
        self.values.declare(name, meaning, self.report);
    }

    fn with_locals(&mut self, names: &'t [Name], meaning: Meaning, inner: impl FnOnce(&mut Self)) {
        let outer = self.values.count();
        names.iter().for_each(|name| self.declare(name, meaning));
        inner(self);
        self.values.close(outer, self.report);
    }

    /// Checks expressions that may not draw.
    fn certain(&mut self, place: &'static str, values: impl IntoIterator<Item = &'t Expr>) {
        let outer = self.place_without_chance.replace(place);
        values.into_iter().for_each(|value| self.expression(value));
        self.place_without_chance = outer;
    }

    fn action(&mut self, action: &'t Action) {
        self.actions.declare(&action.name, Meaning::Action { indices: action.indices.len() }, self.report);
        let outer = self.values.count();
        for Iteration { index, over } in &action.indices {
            self.certain("the range of a family", [over]);
            self.declare(index, Meaning::Index);
        }
        let options = [&action.when, &action.charges, &action.recharge, &action.cooldown];
        self.certain("an action's option", options.into_iter().flatten());
        action.priority.iter().for_each(|priority| self.expression(priority));
        self.block(&action.body);
        self.values.close(outer, self.report);
    }

    fn strategy(&mut self, strategy: &'t Strategy) {
        self.strategies[usize::from(strategy.is_enemy)].declare(&strategy.name, Meaning::Strategy, self.report);
        self.expect_own_actions(strategy);
        for line in &strategy.lines {
            match self.actions.find(&line.action.text) {
                Some((Meaning::Action { indices }, declared)) => {
                    self.check_count(&line.action, indices, line.indices.len(), ["index", "indices"], declared);
                }
                _ => {
                    let is_action = |meaning| matches!(meaning, Meaning::Action { .. });
                    self.actions.unknown("action", &line.action, is_action, self.damage, self.report);
                }
            }
            self.certain("a strategy", line.indices.iter().chain(&line.when));
        }
    }

    fn block(&mut self, block: &'t Block) {
        let outer = self.values.count();
        block.iter().for_each(|statement| self.statement(statement));
        self.values.close(outer, self.report);
    }

    fn statement(&mut self, statement: &'t Statement) {
        match &statement.kind {
            StatementKind::Assign { target, path, value, .. } => {
                self.target(target);
                self.path(path);
                self.expression(value);
            }
            StatementKind::Let { name, value } => {
                self.expression(value);
                self.declare(name, Meaning::Let);
            }
            StatementKind::Var { name, start } => {
                self.expression(start);
                self.declare(name, Meaning::Local);
            }
            StatementKind::If { arms, otherwise } => {
                for (condition, body) in arms {
                    self.expression(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            StatementKind::For { iteration, body } => {
                self.loops += 1;
                self.iterate(iteration, |checker| checker.block(body));
                self.loops -= 1;
            }
            StatementKind::Break if self.loops == 0 => {
                self.report.error(statement.span, "`break` is outside every `for` loop");
            }
            StatementKind::Break => {}
            StatementKind::Do { rule, arguments } => {
                self.rule(rule, arguments.len());
                arguments.iter().for_each(|argument| self.expression(argument));
            }
            StatementKind::Together(body) => self.block(body),
        }
    }

    fn iterate(&mut self, Iteration { index, over }: &'t Iteration, inner: impl FnOnce(&mut Self)) {
        match over.kind {
            ExprKind::Range(_) => self.certain("the bounds of a loop", [over]),
            _ => self.expression(over),
        }
        self.with_locals(std::slice::from_ref(index), Meaning::Index, inner);
    }

    fn target(&mut self, name: &Name) {
        match self.values.find(&name.text) {
            Some((meaning, _)) if meaning.can_change() => {}
            Some((meaning, declared)) => {
                let message = format!("`{}` is {}, and cannot be changed", shortened(&name.text), meaning.noun());
                self.report
                    .error(name.span, message)
                    .related(declared, "declared here")
                    .help("only a `var` can change");
            }
            None if name.text == "turns" => {
                self.report.error(name.span, "`turns` cannot be changed").help("it goes up by itself at each turn");
            }
            None => self.values.unknown("variable", name, Meaning::can_change, self.damage, self.report),
        }
    }

    fn rule(&mut self, name: &Name, given: usize) {
        match self.values.find(&name.text) {
            Some((Meaning::Rule { arguments }, declared)) => {
                self.check_count(name, arguments, given, ARGUMENTS, declared)
            }
            Some((meaning, declared)) => {
                let message = format!("`{}` is {}, and `do` runs a rule", shortened(&name.text), meaning.noun());
                self.report.error(name.span, message).related(declared, "declared here");
            }
            None if self.actions.anywhere.contains_key(name.text.as_str())
                && !self.values.anywhere.contains_key(name.text.as_str()) =>
            {
                let message = format!("`{}` is an action, and `do` runs a rule", shortened(&name.text));
                self.report
                    .error(name.span, message)
                    .help("move its statements to a `rule`, and `do` that in both places");
            }
            None => {
                self.values.unknown("rule", name, |it| matches!(it, Meaning::Rule { .. }), self.damage, self.report)
            }
        }
    }

    fn check_count(&mut self, name: &Name, wanted: usize, given: usize, nouns: [&str; 2], declared: Span) {
        if wanted != given {
            let noun = nouns[usize::from(wanted != 1)];
            let message = format!("`{}` takes {wanted} {noun}, not {given}", shortened(&name.text));
            self.report.error(name.span, message).related(declared, "declared here");
        }
    }
}

const ARGUMENTS: [&str; 2] = ["argument", "arguments"];
