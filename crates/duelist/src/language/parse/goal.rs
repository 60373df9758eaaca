//! ```text
//! goal = aim ("then" aim)* ("at" "any" "ending")? ("within" expression ("turns" | "turn"))?
//! aim  = ("minimize" | "maximize") expression
//! ```

use super::{Parse, Parser};
use crate::base::error::nearest;
use crate::language::syntax::{Aim, ExprKind, Goal};

const MOST_AIMS: usize = 8;

impl Parser<'_> {
    pub(in crate::language) fn goal(&mut self) -> Parse<Goal> {
        let (keyword, mut aims) = (self.peek(), vec![self.aim()?]);
        while self.eat_word("then") {
            aims.push(self.aim()?);
        }
        if aims.len() > MOST_AIMS {
            return Err(self.fail(
                self.since(keyword),
                format!("at most {MOST_AIMS} goals can be ranked"),
                "drop the last",
            ));
        }
        let is_at_any_ending = self.eat_on_line("at");
        if is_at_any_ending {
            ["any", "ending"].into_iter().try_for_each(|word| self.expect_word(word))?;
        }
        let mut within = None;
        if self.eat_on_line("within") {
            within = Some(self.expression_on_line("a number of turns")?);
            self.expect_word(if self.peek().is_word("turn") { "turn" } else { "turns" })?;
        }
        if self.eat_on_line("then") || self.eat_on_line("at") {
            let help = "write the goals, then `at any ending`, then `within N turns`; those two cover all the goals";
            return Err(self.fail(self.previous().span, "this comes too late in the goal", help));
        }
        Ok(Goal { aims, is_at_any_ending, within, span: self.since(keyword) })
    }

    fn eat_on_line(&mut self, word: &str) -> bool {
        !self.is_at_line_end() && self.eat_word(word)
    }

    fn aim(&mut self) -> Parse<Aim> {
        let keyword = self.peek();
        if !self.eat_word("minimize") && !self.eat_word("maximize") {
            let help = match nearest(keyword.text, ["minimize", "maximize"]) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "write a goal such as `minimize turns`".to_owned(),
            };
            return Err(self.fail(keyword.span, "a goal starts with `minimize` or `maximize`", help));
        }
        let value = self.expression_on_line("a value, such as `turns`")?;
        Ok(match &value.kind {
            _ if keyword.text == "minimize" => Aim::Minimize(value),
            ExprKind::Name(name) if name.text == "chance" => Aim::Chance(name.span),
            _ => Aim::Maximize(value),
        })
    }
}
