//! ```text
//! declaration = ("param" | "var" | "timer") NAME "=" expression
//!             | "enum" NAME "{" NAME, ... "}"
//!             | "import" PATH
//!             | "def" NAME arguments? "=" expression
//!             | "rule" NAME arguments? block
//!             | ("start" | "before" | "after") block
//!             | "enemy"? "free"? "action" WORD ("[" iteration, ... "]")? option* block
//!             | ("win" | "lose" | "draw") expression
//!             | "report" WORD "=" expression
//!             | "simultaneous"
//!             | goal
//!             | "enemy"? "strategy" WORD "{" (WORD ("[" expression, ... "]")? ("when" expression)?)* "}"
//! arguments   = "(" NAME, ... ")"
//! option      = ("when" | "charges" | "recharge" | "cooldown" | "priority") expression
//! ```

use super::token::Kind;
use super::{Failed, Parse, Parser, name_of};
use crate::base::error::{nearest, shortened};
use crate::base::source::Span;
use crate::language::syntax::{Action, Declaration, Expr, Name, Strategy, StrategyLine};

pub(super) const DECLARATIONS: [&str; 21] = [
    "param",
    "var",
    "def",
    "rule",
    "before",
    "after",
    "action",
    "free",
    "win",
    "lose",
    "minimize",
    "maximize",
    "strategy",
    "enum",
    "timer",
    "start",
    "import",
    "draw",
    "report",
    "enemy",
    "simultaneous",
];
pub(super) const OPTIONS: [&str; 5] = ["when", "charges", "cooldown", "recharge", "priority"];

impl Parser<'_> {
    /// Those that can be read, each with its extent.
    pub(in crate::language) fn declarations(&mut self) -> Vec<(Declaration, Span)> {
        let mut declarations = Vec::new();
        loop {
            while self.eat(';') {}
            if self.peek().kind == Kind::End {
                return declarations;
            }
            let first = self.peek();
            declarations.extend(self.line(Self::declaration).map(|it| (it, self.since(first))));
        }
    }

    fn declaration(&mut self) -> Parse<Declaration> {
        let keyword = self.peek();
        let is_assigned = matches!(self.ahead(1).kind, Kind::Assign(_))
            && ["start", "timer", "draw", "report", "enemy"].contains(&keyword.text);
        if keyword.kind != Kind::Word || !DECLARATIONS.contains(&keyword.text) || is_assigned {
            return Err(self.not_a_declaration());
        }
        if matches!(keyword.text, "minimize" | "maximize") {
            return self.goal().map(Declaration::Goal);
        }
        self.advance();
        Ok(match keyword.text {
            "param" => {
                let (name, default) = (self.new_name()?, self.initial_value()?);
                let comment = [keyword.line, self.previous().line].iter().find_map(|line| self.comments.get(line));
                Declaration::Param { name, default, description: comment.filter(|it| !it.is_empty()).cloned() }
            }
            "var" | "timer" => Declaration::Var {
                name: self.new_name()?,
                start: self.initial_value()?,
                is_timer: keyword.text == "timer",
            },
            "enum" => self.enumeration()?,
            "import" => self.import()?,
            "start" => Declaration::Start(self.block()?, keyword.span),
            "def" => {
                Declaration::Def { name: self.new_name()?, arguments: self.arguments()?, value: self.initial_value()? }
            }
            "rule" => Declaration::Rule { name: self.new_name()?, arguments: self.arguments()?, body: self.block()? },
            "before" => Declaration::Before(self.block()?, keyword.span),
            "after" => Declaration::After(self.block()?, keyword.span),
            "win" => Declaration::Win(self.ending()?),
            "lose" => Declaration::Lose(self.ending()?),
            "draw" => Declaration::Draw(self.ending()?),
            "report" => Declaration::Report { name: self.word("the report's name")?, value: self.initial_value()? },
            "simultaneous" => Declaration::Simultaneous(keyword.span),
            "enemy" => {
                if self.is_at_line_end() || !["action", "free", "strategy"].iter().any(|word| self.eat_word(word)) {
                    return Err(self.expected("`action`, `free action` or `strategy`"));
                }
                self.of_side(true)?
            }
            _ => self.of_side(false)?,
        })
    }

    fn enumeration(&mut self) -> Parse<Declaration> {
        let name = self.new_name()?;
        if self.peek().kind != Kind::Mark('{') {
            return Err(self.expected("`{` and its values, as in `{ fire, water }`"));
        }
        // So that a mistake among them is not followed by an error at each use.
        let words = self.tokens[self.position..].iter().skip(1);
        let words = words.take_while(|it| !matches!(it.kind, Kind::Mark('{' | '}')));
        let names: Vec<_> = words.filter(|it| it.kind == Kind::Word).map(|it| it.text.to_owned()).collect();
        let members = self.bracketed('}', |parser| {
            let mut members = vec![parser.new_name()?];
            while (parser.eat(',') || parser.peek().starts_line) && !parser.is_at('}') && !parser.is_at_declaration() {
                members.push(parser.new_name()?);
            }
            if parser.is_at('}') || parser.peek().starts_line {
                Ok(members)
            } else {
                Err(parser.expected("`,` or `}`"))
            }
        });
        let members = members.inspect_err(|_| self.damage.names.extend(names))?;
        Ok(Declaration::Enum { name, members })
    }

    fn import(&mut self) -> Parse<Declaration> {
        if self.peek().kind != Kind::Path {
            self.damage.lacks_import = true;
            return Err(self.expected("a path in quotes, such as `\"rules.fight\"`"));
        }
        let token = self.advance();
        Ok(Declaration::Import { path: token.text.trim_matches('"').to_owned(), span: token.span })
    }

    fn not_a_declaration(&mut self) -> Failed {
        let token = self.peek();
        let help = match (token.kind, token.text) {
            (Kind::Mark('}'), _) => {
                return self.fail(token.span, "this `}` closes nothing", "remove it, or add its `{`");
            }
            (Kind::Word, "let" | "const" | "int" | "bool") => "write `param` for a constant, or `var` for state".into(),
            (Kind::Word, "fn" | "func" | "function") => "write `def` for a value, or `rule` for a block".into(),
            (Kind::Word, "goal" | "min" | "max") => "write a goal such as `minimize turns`".into(),
            (Kind::Word, "if" | "for" | "do" | "together") => {
                "a statement belongs in an action, `before` or `after`".into()
            }
            (Kind::Word, "struct" | "record" | "class" | "type") => {
                "a record needs no type: write `param hero = {hp: 44, ac: 18}`".into()
            }
            (Kind::Word, "include" | "use" | "require" | "from") => "write `import \"rules.fight\"`".into(),
            (Kind::Word, "within") => "write it on the line of the goal".into(),
            (Kind::Word, name) if matches!(self.ahead(1).kind, Kind::Assign(_)) => {
                format!(
                    "declare it with `var {0} = ...` or `param {0} = ...`, and change it in an action",
                    shortened(name)
                )
            }
            (Kind::Word, word) if token.operator().is_none() => match nearest(word, DECLARATIONS) {
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None => format!("a declaration starts with one of: {}", DECLARATIONS.join(", ")),
            },
            _ => return self.unexpected("a declaration"),
        };
        self.fail(token.span, format!("expected a declaration, found `{}`", shortened(token.text)), help)
    }

    pub(super) fn initial_value(&mut self) -> Parse<Expr> {
        self.expect_equals()?;
        self.expression()
    }

    fn arguments(&mut self) -> Parse<Vec<Name>> {
        if self.is_at('(') { self.separated(')', Self::new_name) } else { Ok(Vec::new()) }
    }

    fn ending(&mut self) -> Parse<Expr> {
        let (word, next) = (self.peek(), self.ahead(1));
        let is_name = next.kind == Kind::Word && !next.starts_line && next.can_start_value();
        if word.is_word("when") && is_name {
            self.fail(word.span, "an ending takes no `when`", "write the condition alone, as in `win boss_hp <= 0`");
            self.advance();
        }
        self.expression_on_line("a condition")
    }

    /// What follows the word `action`, `free` or `strategy`, which was the last.
    fn of_side(&mut self, is_enemy: bool) -> Parse<Declaration> {
        match self.previous().text {
            "action" => self.action(is_enemy, false),
            "free" => self.expect_word("action").and_then(|()| self.action(is_enemy, true)),
            _ => {
                let name = self.word("the strategy's name")?;
                Ok(Declaration::Strategy(Strategy { name, is_enemy, lines: self.braced(Self::strategy_line)? }))
            }
        }
    }

    fn action(&mut self, is_enemy: bool, is_free: bool) -> Parse<Declaration> {
        let name = self.word("the action's name")?;
        if self.is_at('(') {
            let help = "write a family as `action cast[i in 1..3]`, and a plain action without brackets";
            return Err(self.fail(self.peek().span, "an action takes no arguments", help));
        }
        let indices = self.indices(Self::iteration)?;
        let mut options = [None, None, None, None, None];
        while self.peek().kind == Kind::Word && !(self.peek().starts_line && self.is_at_declaration()) {
            let word = self.peek();
            let Some(position) = OPTIONS.iter().position(|option| *option == word.text) else {
                let meant = if word.text == "if" { Some("when") } else { nearest(word.text, OPTIONS) };
                let Some(meant) = meant else {
                    return Err(self.expected("`when`, `charges`, `recharge`, `cooldown`, `priority` or `{`"));
                };
                let message = format!("an action has no option `{}`", shortened(word.text));
                return Err(self.fail(word.span, message, format!("did you mean `{meant}`?")));
            };
            self.advance();
            let value = self.expression_on_line(if position == 0 { "a condition" } else { "a number" })?;
            if options[position].replace(value).is_some() {
                let help = if position == 0 { "join the conditions with `and`" } else { "keep one of them" };
                self.fail(word.span, format!("this action has `{}` twice", word.text), help);
            }
        }
        let [when, charges, cooldown, recharge, priority] = options;
        if let (Some(recharge), None) = (&recharge, &charges) {
            let help = "say how many there are, as in `charges 2 recharge 24`, or write `cooldown`";
            self.fail(recharge.span, "`recharge` brings back charges, but this action has none", help);
        }
        let body = self.block()?;
        Ok(Declaration::Action(Box::new(Action {
            name,
            is_enemy,
            is_free,
            indices,
            when,
            charges,
            recharge,
            cooldown,
            priority,
            body,
        })))
    }

    pub(super) fn indices<T>(&mut self, index: fn(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        if !self.is_at('[') {
            return Ok(Vec::new());
        }
        let opener = self.peek();
        let indices = self.separated(']', index)?;
        if indices.is_empty() {
            return Err(self.fail(
                self.since(opener),
                "these brackets hold no index",
                "a plain action has no brackets",
            ));
        }
        Ok(indices)
    }

    fn strategy_line(&mut self) -> Parse<StrategyLine> {
        let first = self.peek();
        if first.kind != Kind::Word {
            return Err(self.unexpected("an action's name"));
        }
        let action = name_of(self.advance());
        let indices = self.indices(Self::expression)?;
        let has_condition = !self.is_at_line_end() && self.eat_word("when");
        let when = if has_condition { Some(self.expression_on_line("a condition")?) } else { None };
        Ok(StrategyLine { action, indices, when, span: self.since(first) })
    }
}
