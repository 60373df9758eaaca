//! The words and signs of the language, and what people write in their place.

use crate::base::source::Span;
use crate::language::syntax::Operator::{self, *};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) span: Span,
    pub(super) line: u32,
    pub(super) starts_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::language) enum Kind {
    /// A name or a keyword. `and`, `or` and `not` are words too, since an action may have any name.
    Word,
    /// Anything that starts with a digit, dice included.
    Number,
    Operator(Operator),
    Assign(Option<Operator>),
    /// `!`, which has been reported.
    Not,
    Dots,
    /// `**`
    Power,
    /// The path after `import`, in its quotes.
    Path,
    /// One of `( ) [ ] { } , ; : ? .`
    Mark(char),
    /// Something that has been reported, and that nothing can be made of.
    Broken,
    End,
}

/// The words that no value can be named.
pub(super) const RESERVED: [&str; 8] = ["if", "then", "else", "and", "or", "not", "true", "false"];

/// The words that can follow a whole value.
pub(super) const AFTER_VALUE: [&str; 12] =
    ["and", "or", "then", "else", "in", "when", "charges", "recharge", "cooldown", "within", "turns", "turn"];

/// Each sign comes before those that it starts with. One with advice is an error, and is read as what was meant.
pub(in crate::language) const SIGNS: &[(&str, Kind, Option<&str>)] = &[
    ("===", Kind::Operator(Equal), Some("write `==`")),
    ("!==", Kind::Operator(NotEqual), Some("write `!=`")),
    ("**=", Kind::Assign(None), Some("write it out: `x = x ** 2`")),
    ("//=", Kind::Assign(None), Some("write it out: `x = x // 2`")),
    ("...", Kind::Dots, Some("write `..`, which includes both ends")),
    ("..=", Kind::Dots, Some("write `..`, which includes both ends")),
    ("..<", Kind::Dots, Some("write `A..B - 1`: a range includes both ends")),
    ("..", Kind::Dots, None),
    ("==", Kind::Operator(Equal), None),
    ("!=", Kind::Operator(NotEqual), None),
    ("<=", Kind::Operator(LessOrEqual), None),
    (">=", Kind::Operator(GreaterOrEqual), None),
    ("//", Kind::Operator(FloorDivide), None),
    ("+=", Kind::Assign(Some(Add)), None),
    ("-=", Kind::Assign(Some(Subtract)), None),
    ("*=", Kind::Assign(Some(Multiply)), None),
    ("/=", Kind::Assign(None), Some("write it out: `x = x // 2` rounds down")),
    ("%=", Kind::Assign(None), Some("write it out: `x = x % 2`")),
    (":=", Kind::Assign(None), Some("write `=`")),
    ("=<", Kind::Operator(LessOrEqual), Some("write `<=`")),
    ("=>", Kind::Operator(GreaterOrEqual), Some("write `>=` to compare")),
    ("<>", Kind::Operator(NotEqual), Some("write `!=`")),
    ("~=", Kind::Operator(NotEqual), Some("write `!=`")),
    ("&&", Kind::Operator(And), Some("write `and`")),
    ("||", Kind::Operator(Or), Some("write `or`")),
    ("**", Kind::Power, None),
    ("^", Kind::Power, Some("write `**` for a power")),
    (
        "<<",
        Kind::Operator(Multiply),
        Some("there are no shifts: write `2 ** n` for `1 << n`, and `x * 2 ** n` for `x << n`"),
    ),
    (">>", Kind::Operator(FloorDivide), Some("there are no shifts: write `x // 2 ** n` for `x >> n`")),
    ("&", Kind::Operator(And), Some("write `and`")),
    ("|", Kind::Operator(Or), Some("write `or`")),
    ("!", Kind::Not, Some("write `not`")),
    ("≤", Kind::Operator(LessOrEqual), Some("write `<=`")),
    ("≥", Kind::Operator(GreaterOrEqual), Some("write `>=`")),
    ("≠", Kind::Operator(NotEqual), Some("write `!=`")),
    ("…", Kind::Dots, Some("write `..`")),
    ("<", Kind::Operator(Less), None),
    (">", Kind::Operator(Greater), None),
    ("+", Kind::Operator(Add), None),
    ("-", Kind::Operator(Subtract), None),
    ("*", Kind::Operator(Multiply), None),
    ("/", Kind::Operator(Divide), None),
    ("%", Kind::Operator(Remainder), None),
    ("=", Kind::Assign(None), None),
];

impl Token<'_> {
    pub(super) fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text == word
    }

    /// The operator that this is between two values.
    pub(super) fn operator(&self) -> Option<Operator> {
        match (self.kind, self.text) {
            (Kind::Operator(operator), _) => Some(operator),
            (Kind::Word, "and") => Some(And),
            (Kind::Word, "or") => Some(Or),
            _ => None,
        }
    }

    pub(super) fn can_start_value(&self) -> bool {
        match self.kind {
            Kind::Word => !["and", "or", "then", "else"].contains(&self.text),
            kind => matches!(kind, Kind::Number | Kind::Not | Kind::Operator(Subtract) | Kind::Mark('(' | '[')),
        }
    }

    pub(super) fn can_end_value(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Number | Kind::Mark(')' | ']'))
    }
}
