//! ```text
//! expression = "if" expression "then" expression "else" expression | operators, loosest first:
//!              "or";  "and";  "not";  "<" "<=" ">" ">=" "==" "!=" "in" "not in";  "+" "-";  "*" "/" "//" "%";  "-";  "**"
//! operand    = primary selector*
//! primary    = NUMBER | DICE | "true" | "false" | "(" expression ")" | list | record
//!            | NAME ("(" entries ")")? | "roll" "(" range ")"
//! range      = expression ".." expression
//! ```

use super::token::Kind;
use super::{Parse, Parser, name_of};
use crate::language::syntax::{Expr, ExprKind, Link, Operator, Range};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

/// An operator's level, and that of its operands.
fn levels(operator: Operator) -> (Level, Level) {
    match operator {
        Operator::Or => (Level::Or, Level::And),
        Operator::And => (Level::And, Level::Not),
        Operator::Add | Operator::Subtract => (Level::Sum, Level::Product),
        Operator::Multiply | Operator::Divide | Operator::FloorDivide | Operator::Remainder => {
            (Level::Product, Level::Sign)
        }
        _ => (Level::Comparison, Level::Sum),
    }
}

impl Parser<'_> {
    pub(in crate::language) fn expression(&mut self) -> Parse<Expr> {
        self.operation(Level::Or)
    }

    /// An expression after a keyword, where the line does not go on.
    pub(super) fn expression_on_line(&mut self, what: &str) -> Parse<Expr> {
        if self.is_at_line_end() || !(self.peek().can_start_value() || self.is_at_record()) {
            Err(self.expected(what))
        } else {
            self.expression()
        }
    }

    /// An expression with no operator looser than `loosest` outside brackets.
    fn operation(&mut self, loosest: Level) -> Parse<Expr> {
        let mut value = self.prefixed(loosest)?;
        loop {
            if loosest <= Level::Comparison && self.is_at_membership() {
                value = self.membership(value)?;
            }
            let Some((level, tighter)) = self.operator().map(levels).filter(|&(level, _)| level >= loosest) else {
                return Ok(value);
            };
            let mut links = Vec::new();
            while let Some(operator) = self.operator().filter(|&operator| levels(operator).0 == level) {
                let span = self.peek().span;
                if self.peek().kind == Kind::Assign(None) {
                    self.fail(span, "`=` gives a value, and cannot be part of an expression", "compare with `==`");
                } else if level == Level::Comparison && links.len() == 1 {
                    self.fail(span, "comparisons do not chain", "write `a < b and b < c`");
                } else if operator == Operator::Remainder {
                    self.warn_of_percentage();
                }
                self.advance();
                links.push(Link { operator, operand: self.operation(tighter)? });
            }
            let span = value.span.to(self.previous().span);
            value = Expr { kind: ExprKind::Chain(Box::new(value), links), span };
            if level == Level::Comparison && self.is_at_membership() {
                return Err(self.fail(self.peek().span, "comparisons do not chain", "join them with `and`"));
            }
        }
    }

    fn is_at_membership(&self) -> bool {
        let is_in = self.peek().is_word("in") || self.peek().is_word("not") && self.ahead(1).is_word("in");
        is_in && !self.is_at_line_end()
    }

    fn membership(&mut self, value: Expr) -> Parse<Expr> {
        let is_negated = self.eat_word("not");
        self.advance();
        let first = self.operation(Level::Sum)?;
        let among = self.perhaps_range(first, |parser| parser.operation(Level::Sum))?;
        if self.is_at_membership() || self.operator().is_some_and(|it| levels(it).0 == Level::Comparison) {
            return Err(self.fail(self.peek().span, "comparisons do not chain", "join them with `and`"));
        }
        let span = value.span.to(among.span);
        let test = Expr { kind: ExprKind::In(Box::new([value, among])), span };
        Ok(if is_negated { Expr { kind: ExprKind::Not(Box::new(test)), span } } else { test })
    }

    /// The operator that is next on this line. A stray `=` passes for `==`, so that the rest is still checked.
    fn operator(&self) -> Option<Operator> {
        let token = self.peek();
        let operator = if token.kind == Kind::Assign(None) { Some(Operator::Equal) } else { token.operator() };
        operator.filter(|_| !self.is_at_line_end())
    }

    fn prefixed(&mut self, loosest: Level) -> Parse<Expr> {
        let first = self.peek();
        let (level, wrap): (_, fn(_) -> _) = match (first.kind, first.text) {
            (Kind::Operator(Operator::Subtract), _) => (Level::Sign, ExprKind::Negate),
            (Kind::Not, _) => (Level::Sign, ExprKind::Not),
            (Kind::Word, "not") if loosest <= Level::Not => (Level::Not, ExprKind::Not),
            (Kind::Word, "not") => {
                return Err(self.fail(first.span, "`not` needs brackets here", "write `(not CONDITION)`"));
            }
            _ => return self.power(),
        };
        self.advance();
        // `-(x)` is one level of nesting, which its bracket counts.
        let operand = match self.peek().kind {
            Kind::Mark('(') | Kind::Number => self.operation(level),
            _ => self.nested(|parser| parser.operation(level)),
        }?;
        Ok(Expr { kind: wrap(Box::new(operand)), span: self.since(first) })
    }

    /// As in Python, `-2 ** 2` is -4, and `2 ** 3 ** 2` is 512.
    fn power(&mut self) -> Parse<Expr> {
        let first = self.peek();
        let mut base = self.primary()?;
        let path = self.path(first)?;
        if !path.is_empty() {
            base = Expr { kind: ExprKind::Part(Box::new(base), path), span: self.since(first) };
        }
        if self.peek().kind != Kind::Power || self.is_at_line_end() {
            return Ok(base);
        }
        self.advance();
        let exponent = self.nested(|parser| parser.prefixed(Level::Sign))?;
        Ok(Expr { kind: ExprKind::Power(Box::new([base, exponent])), span: self.since(first) })
    }

    fn primary(&mut self) -> Parse<Expr> {
        let first = self.peek();
        let kind = match (first.kind, first.text) {
            (Kind::Number, _) => self.literal(),
            (Kind::Mark('('), _) => self.bracketed(')', Self::expression).map(|inner| inner.kind),
            (Kind::Mark('['), _) => self.list(),
            (Kind::Mark('{'), _) if self.is_at_record() => self.record(),
            (Kind::Word, "true" | "false") => Ok(ExprKind::Bool(self.advance().text == "true")),
            (Kind::Word, "if") => {
                self.advance();
                self.nested(Self::choice)
            }
            (Kind::Word, _) if first.can_start_value() && !(first.starts_line && self.is_at_declaration()) => {
                self.name_or_call()
            }
            _ => Err(self.expected("a value")),
        }?;
        Ok(Expr { kind, span: self.since(first) })
    }

    fn name_or_call(&mut self) -> Parse<ExprKind> {
        let name = name_of(self.advance());
        if !self.is_at('(') {
            return Ok(ExprKind::Name(name));
        }
        let arguments =
            if name.text == "roll" { self.separated(')', Self::value_or_range) } else { self.entries(')') }?;
        Ok(ExprKind::Call(name, arguments))
    }

    pub(super) fn value_or_range(&mut self) -> Parse<Expr> {
        let first = self.expression()?;
        self.perhaps_range(first, Self::expression)
    }

    pub(super) fn perhaps_range(&mut self, first: Expr, last: fn(&mut Self) -> Parse<Expr>) -> Parse<Expr> {
        if self.peek().kind != Kind::Dots || self.is_at_line_end() {
            return Ok(first);
        }
        self.advance();
        let last = last(self)?;
        Ok(Expr { span: first.span.to(last.span), kind: ExprKind::Range(Box::new(Range { first, last })) })
    }

    /// What follows the `if` of an expression.
    fn choice(&mut self) -> Parse<ExprKind> {
        let start = self.previous();
        let mut arms = Vec::new();
        loop {
            let condition = self.expression()?;
            if !self.eat_word("then") {
                let help = "a value is chosen by `if CONDITION then A else B`; other conditions need no `if`";
                return Err(self.fail(self.since(start), "this `if` has no `then`", help));
            }
            arms.push((condition, self.expression()?));
            if self.peek().is_word("elif") {
                let span = self.advance().span;
                self.fail(span, "there is no `elif`", "write `else if`");
            } else if !self.eat_word("else") {
                let help = "it needs a value either way: `if CONDITION then A else B`";
                return Err(self.fail(self.since(start), "this `if` has no `else`", help));
            } else if !self.eat_word("if") {
                return Ok(ExprKind::If { arms, otherwise: Box::new(self.expression()?) });
            }
        }
    }
}
