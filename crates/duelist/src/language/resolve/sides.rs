//! Checks what belongs to a fight of two sides: the enemy's strategies, `simultaneous`, `priority` and `chose`.

use super::Checker;
use super::names::Meaning;
use crate::base::error::shortened;
use crate::language::syntax::{Declaration, Expr, File, Name, Strategy};

impl<'t> Checker<'_, '_, 't> {
    pub(super) fn sides(&mut self, file: &File) {
        let mut simultaneous = None;
        for declaration in &file.declarations {
            if let Declaration::Simultaneous(span) = declaration {
                self.only_one(&mut simultaneous, *span, "`simultaneous`", "remove this one");
            }
        }
        let has_enemy = self.declared_actions.values().any(|action| action.is_enemy);
        if let Some(span) = simultaneous.filter(|_| !has_enemy && !self.damage.is_any) {
            self.report.error(span, "`simultaneous` needs an enemy who picks too").help("add an `enemy action`");
        }
        for declaration in &file.declarations {
            let Declaration::Action(action) = declaration else { continue };
            let Some(priority) = &action.priority else { continue };
            if action.is_free {
                let finding = self.report.error(priority.span, "a free action has no priority");
                finding.help("free actions come before the picks, the player's first");
            } else if simultaneous.is_none() && !self.damage.is_any {
                let finding = self.report.error(priority.span, "`priority` orders two actions that are picked at once");
                finding.help("add the line `simultaneous`");
            }
        }
    }

    pub(super) fn expect_own_actions(&mut self, strategy: &Strategy) {
        for Name { text, span } in strategy.lines.iter().map(|line| &line.action) {
            let Some(action) = self.declared_actions.get(text.as_str()) else { continue };
            if action.is_enemy != strategy.is_enemy {
                let (owner, kind) = if action.is_enemy { ("enemy", "enemy strategy") } else { ("player", "strategy") };
                let finding = self.report.error(*span, format!("`{}` is the {owner}'s action", shortened(text)));
                finding
                    .related(action.name.span, "declared here")
                    .help(format!("it belongs in `{kind} NAME {{ ... }}`"));
            }
        }
    }

    pub(super) fn chose(&mut self, call: &Name, arguments: &'t [Expr]) {
        self.reads_picks = true;
        if let Some(place) = self.place_without_chance {
            let finding = self.report.error(call.span, format!("{place} cannot use `chose`"));
            finding.help("it stands only in statements and `priority`; keep its result in a variable");
        }
        let Some((name, indices)) = arguments.first().filter(|_| arguments.len() == 1).and_then(Expr::as_action) else {
            self.report.error(call.span, "`chose` takes one action").help("write `chose(strike)` or `chose(move[k])`");
            return;
        };
        indices.iter().for_each(|index| self.expression(index));
        let Some(&action) = self.declared_actions.get(name.text.as_str()) else {
            return self.actions.unknown(
                "action",
                name,
                |it| matches!(it, Meaning::Action { .. }),
                self.damage,
                self.report,
            );
        };
        if action.is_free {
            let message =
                format!("`{}` is free, and `chose` tells of the action that ends a turn", shortened(&name.text));
            self.report.error(name.span, message).help("let the free action set a variable");
        } else if !indices.is_empty() {
            self.check_count(name, action.indices.len(), indices.len(), ["index", "indices"], action.name.span);
        }
    }
}
