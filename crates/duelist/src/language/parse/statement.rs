//! ```text
//! block     = "{" statement* "}"
//! statement = NAME selector* ("=" | "+=" | "-=" | "*=") expression
//!           | ("let" | "var") NAME "=" expression
//!           | "if" expression block ("else" "if" expression block)* ("else" block)?
//!           | "for" iteration block
//!           | "break"
//!           | "do" NAME ("(" expression, ... ")")?
//!           | "together" block
//! ```

use super::declaration::{DECLARATIONS, OPTIONS};
use super::token::Kind;
use super::{Failed, Parse, Parser, name_of};
use crate::base::error::{nearest, shortened};
use crate::language::syntax::{Block, Operator, Statement, StatementKind};

pub(super) const STATEMENTS: [&str; 7] = ["let", "var", "if", "for", "break", "do", "together"];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parse<Block> {
        self.braced(Self::statement)
    }

    fn statement(&mut self) -> Parse<Statement> {
        let (first, second) = (self.peek(), self.ahead(1));
        if first.kind != Kind::Word {
            return Err(self.unexpected("a statement"));
        }
        let is_target = matches!(second.kind, Kind::Assign(_) | Kind::Mark('[' | '.')) && !second.starts_line;
        let kind = match first.text {
            "if" => self.conditional(),
            _ if is_target => self.assignment(),
            word if STATEMENTS.contains(&word) => self.keyword_statement(),
            _ => Err(self.not_a_statement()),
        }?;
        Ok(Statement { kind, span: self.since(first) })
    }

    fn keyword_statement(&mut self) -> Parse<StatementKind> {
        Ok(match self.advance().text {
            "let" => StatementKind::Let { name: self.new_name()?, value: self.initial_value()? },
            "var" => StatementKind::Var { name: self.new_name()?, start: self.initial_value()? },
            "for" => StatementKind::For { iteration: Box::new(self.iteration()?), body: self.block()? },
            "break" => StatementKind::Break,
            "do" => {
                let rule = self.word("a rule's name")?;
                let arguments = if self.is_at('(') { self.entries(')')? } else { Vec::new() };
                StatementKind::Do { rule, arguments }
            }
            _ => StatementKind::Together(self.block()?),
        })
    }

    fn assignment(&mut self) -> Parse<StatementKind> {
        let first = self.advance();
        let (target, path) = (name_of(first), self.path(first)?);
        match self.peek().kind {
            Kind::Assign(operator) if !self.is_at_line_end() => {
                self.advance();
                Ok(StatementKind::Assign { target, path, operator, value: self.expression()? })
            }
            _ => Err(self.not_an_assignment()),
        }
    }

    fn conditional(&mut self) -> Parse<StatementKind> {
        self.advance();
        let mut arms = Vec::new();
        loop {
            arms.push((self.expression_on_line("a condition")?, self.block()?));
            let (word, next) = (self.peek(), self.ahead(1));
            let is_target = matches!(next.kind, Kind::Assign(_) | Kind::Mark('[' | '.'));
            if ["elif", "elsif", "elseif"].contains(&word.text) && !is_target {
                self.fail(word.span, format!("there is no `{}`", word.text), "write `else if`");
                self.advance();
            } else if !self.eat_word("else") {
                return Ok(StatementKind::If { arms, otherwise: Vec::new() });
            } else if !self.eat_word("if") {
                return Ok(StatementKind::If { arms, otherwise: self.block()? });
            }
        }
    }

    fn not_a_statement(&mut self) -> Failed {
        let (first, second) = (self.peek(), self.ahead(1));
        let word = shortened(first.text);
        let stands_alone = second.starts_line || matches!(second.kind, Kind::Mark(';' | '}'));
        let help = match first.text {
            _ if matches!(second.kind, Kind::Operator(_) | Kind::Power | Kind::Broken) && !stands_alone => {
                self.advance();
                return self.not_an_assignment();
            }
            "const" | "int" => "name a value here with `let`, or with `var` if it changes".into(),
            "win" | "lose" => format!("an ending is declared outside every block, as `{word} CONDITION`"),
            "while" | "loop" | "repeat" => "the only loop is `for i in A..B`, with constant bounds and `break`".into(),
            "return" | "continue" => "put the rest of the block under an `if`".into(),
            "pass" | "skip" => "a block may be empty: `{ }`".into(),
            "else" => "`else` comes right after the `}` of an `if`".into(),
            _ if OPTIONS.contains(&first.text) => "an action's options come before its `{`".into(),
            _ if DECLARATIONS.contains(&first.text) => "a declaration belongs outside every block".into(),
            _ => match nearest(first.text, STATEMENTS) {
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None if stands_alone || second.kind == Kind::Mark('(') => format!("run a rule with `do {word}`"),
                None => format!("a statement is an assignment, or starts with one of: {}", STATEMENTS.join(", ")),
            },
        };
        self.fail(first.span, format!("expected a statement, found `{word}`"), help)
    }

    fn not_an_assignment(&mut self) -> Failed {
        let (first, second) = (self.peek(), self.ahead(1));
        if first.kind == second.kind && matches!(first.kind, Kind::Operator(Operator::Add | Operator::Subtract)) {
            self.position += 2;
            // The line is whole, so recovery must not take the next one for its continuation.
            self.tokens[self.position - 1].kind = Kind::Broken;
            let sign = first.text;
            return self.fail(
                self.since(first),
                format!("`{sign}{sign}` is not an operator"),
                format!("write `{sign}= 1`"),
            );
        }
        self.expected("`=`, `+=`, `-=` or `*=`")
    }
}
