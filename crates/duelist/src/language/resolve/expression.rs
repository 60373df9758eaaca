//! Checks the names, calls and draws in an expression.

use super::names::Meaning;
use super::{ARGUMENTS, Checker};
use crate::base::error::shortened;
use crate::base::source::Span;
use crate::language::dice::Dice;
use crate::language::syntax::{BuiltIn, Expr, ExprKind, Name, Selector, SelectorKind};

impl<'t> Checker<'_, '_, 't> {
    pub(super) fn expression(&mut self, expression: &'t Expr) {
        match &expression.kind {
            ExprKind::Number(_) | ExprKind::Bool(_) => {}
            ExprKind::List(entries) => entries.iter().for_each(|entry| self.expression(entry)),
            ExprKind::Comprehension(it) => self.iterate(&it.iteration, |checker| {
                it.filter.iter().chain([&it.value]).for_each(|part| checker.expression(part));
            }),
            ExprKind::Record(fields) => fields.iter().for_each(|(_, value)| self.expression(value)),
            ExprKind::Part(whole, path) => {
                self.expression(whole);
                self.path(path);
            }
            ExprKind::Name(name) => self.mention(name, None),
            ExprKind::Call(name, arguments) if name.text == "chose" && self.values.find("chose").is_none() => {
                self.chose(name, arguments)
            }
            ExprKind::Call(name, arguments) => {
                self.mention(name, Some(arguments));
                arguments.iter().for_each(|argument| self.expression(argument));
            }
            ExprKind::Range(range) => [&range.first, &range.last].into_iter().for_each(|end| self.expression(end)),
            ExprKind::Dice(_) => self.draw(expression.span),
            ExprKind::Power(operands) | ExprKind::In(operands) => {
                operands.iter().for_each(|operand| self.expression(operand))
            }
            ExprKind::Negate(operand) | ExprKind::Not(operand) => self.expression(operand),
            ExprKind::Chain(first, links) => {
                self.expression(first);
                links.iter().for_each(|link| self.expression(&link.operand));
            }
            ExprKind::If { arms, otherwise } => {
                for (condition, value) in arms {
                    self.expression(condition);
                    self.expression(value);
                }
                self.expression(otherwise);
            }
        }
    }

    pub(super) fn path(&mut self, path: &'t [Selector]) {
        for selector in path {
            if let SelectorKind::Index(index) = &selector.kind {
                self.expression(index);
            }
        }
    }

    /// A name used as a value, with its arguments if brackets follow it.
    fn mention(&mut self, name: &Name, arguments: Option<&[Expr]>) {
        let built_in = BuiltIn::named(&name.text);
        let Some((meaning, declared)) = self.values.find(&name.text) else {
            return match built_in {
                _ if self.damage.may_declare(&name.text) => {}
                None if arguments.is_none() && Dice::parse(&name.text).is_some() => self.draw(name.span),
                Some(built_in) => self.built_in(name, built_in, arguments),
                None => self.values.unknown(
                    "name",
                    name,
                    |it| !matches!(it, Meaning::Rule { .. }),
                    self.damage,
                    self.report,
                ),
            };
        };
        let (problem, help) = match (meaning, arguments) {
            (Meaning::Def { .. }, Some(arguments)) if arguments.iter().any(is_range) => {
                ("takes no range", "it hides the built-in function; choose another name")
            }
            (Meaning::Def { arguments: wanted, draws }, _) => {
                self.check_count(name, wanted, arguments.map_or(0, <[Expr]>::len), ARGUMENTS, declared);
                if draws {
                    self.draw(name.span);
                }
                return;
            }
            (Meaning::Rule { .. }, _) => ("has no value", "run a rule with `do`, or name a value with `def`"),
            (_, None) => return,
            _ if built_in.is_some() => ("cannot be called", "it hides the built-in function; choose another name"),
            _ => ("cannot be called", "read a list with `list[i]`, and multiply with `*`"),
        };
        let message = format!("`{}` is {}, and {problem}", shortened(&name.text), meaning.noun());
        self.report.error(name.span, message).related(declared, "declared here").help(help);
    }

    fn built_in(&mut self, name: &Name, built_in: BuiltIn, arguments: Option<&[Expr]>) {
        let count = arguments.map(<[Expr]>::len);
        let (wanted, takes, usage) = built_in.signature();
        let is_right = match built_in {
            BuiltIn::Turns => count.is_none(),
            BuiltIn::Min | BuiltIn::Max => count >= Some(wanted),
            BuiltIn::Roll => matches!(arguments, Some([only]) if is_range(only)),
            _ => count == Some(wanted),
        };
        if is_right {
            if built_in.is_draw() {
                self.draw(name.span);
            }
            return;
        }
        if count.is_none() && self.values.anywhere.contains_key(name.text.as_str()) {
            return self.values.unknown("name", name, |_| true, self.damage, self.report);
        }
        self.report
            .error(name.span, format!("`{}` takes {takes}", name.text))
            .help(format!("write `{}{usage}`", name.text));
    }

    fn draw(&mut self, span: Span) {
        self.has_drawn = true;
        if let Some(place) = self.place_without_chance {
            let finding = self.report.error(span, format!("{place} cannot depend on chance"));
            finding.help("draw in a statement, and keep the result in a variable");
        }
    }
}

fn is_range(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Range(_))
}
