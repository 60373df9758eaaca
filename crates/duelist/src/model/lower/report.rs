//! Errors and warnings: each told once, however often its line is inlined, and only where it can matter.

use rustc_hash::FxHashSet;

use super::lowerer::{Lowerer, Reach};
use super::value::{Kind, Scalar, Value};
use crate::base::error::{Diagnostic, Error, MOST_SHOWN, nearest, shortened};
use crate::base::source::{FileId, Span};
use crate::language::syntax::Name;
use crate::model::code::{Mistake, Statement};

pub(super) type Checked<T> = Result<T, Stop>;

/// Why compiling something gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// It has an error, which is dealt with.
    Refused,
    /// Its code ends in `Fail` or `Break`, so nothing after it runs.
    Left,
}

#[derive(Default)]
pub(super) struct Report {
    errors: Vec<(Span, Diagnostic)>,
    warnings: Vec<(Span, Diagnostic)>,
    faulted: FxHashSet<Span>,
    warned: FxHashSet<Span>,
    /// Counts repeats too, and errors that are not shown.
    pub(super) error_count: usize,
    /// The uses of defs and rules being inlined, outermost first.
    pub(super) uses: Vec<Span>,
    /// Errors are only counted, because another way of compiling may avoid them.
    pub(super) is_trial: bool,
    pub(super) has_given_up: bool,
}

impl Report {
    /// The warnings, or else the errors, in the order of the text.
    pub(super) fn finish(self) -> Result<Vec<Diagnostic>, Error> {
        let sorted = |mut found: Vec<(Span, Diagnostic)>| {
            found.sort_by_key(|(span, _)| (span.file, span.start));
            found.into_iter().map(|(_, diagnostic)| diagnostic).collect()
        };
        Error::unless_empty(sorted(self.errors))?;
        Ok(sorted(self.warnings))
    }

    pub(super) fn include(&mut self, error: &Error) {
        let last = Span { file: FileId::LAST, ..Span::default() };
        self.errors.extend(error.diagnostics().iter().map(|diagnostic| (last, diagnostic.clone())));
    }
}

impl Lowerer<'_> {
    pub(super) fn text(&self, span: Span) -> String {
        shortened(span.text(&self.sources))
    }

    pub(super) fn refuse(&mut self, span: Span, message: String, help: Option<String>) -> Stop {
        self.report.error_count += 1;
        if !self.report.is_trial && !self.report.has_given_up && self.report.faulted.insert(span) {
            let diagnostic = self.diagnostic(span, message, help);
            self.report.errors.push((span, diagnostic));
            self.report.has_given_up = self.report.errors.len() > MOST_SHOWN;
        }
        Stop::Refused
    }

    /// Refuses something for its value, which does not matter where the parameters keep the code from running.
    pub(super) fn refuse_value(&mut self, span: Span, message: String, help: Option<String>) -> Stop {
        if self.reach() == Reach::Never { Stop::Refused } else { self.refuse(span, message, help) }
    }

    /// Refuses what passes a limit, and compiles no more.
    pub(super) fn give_up(&mut self, span: Span, message: String, help: &str) -> Stop {
        if !self.report.has_given_up {
            let diagnostic = self.diagnostic(span, message, Some(help.into()));
            self.report.errors.push((span, diagnostic));
            self.report.has_given_up = true;
        }
        Stop::Refused
    }

    pub(super) fn mismatch(&mut self, span: Span, expected: &str, found: &Value) -> Stop {
        let (text, noun) = (self.text(span), self.noun(&found.of_type()));
        let help = match (expected, noun.as_str()) {
            ("a number", "a condition") => Some(format!("to count a condition, write `if {text} then 1 else 0`")),
            ("a condition", "a number") if found.is_constant() => Some("write `true`, `false` or a comparison".into()),
            ("a condition", "a number") => Some(format!("compare it with something, as in `{text} > 0`")),
            ("a number", "a list of numbers") => {
                Some("take an entry with `list[i]`, or use `sum`, `min`, `max` or `len`".into())
            }
            _ => match found {
                Value::One(Scalar { kind: Kind::Named(_), .. }) if ["a number", "a condition"].contains(&expected) => {
                    Some("compare it with `==`, `!=` or `in`, or use it as the index of a list".into())
                }
                Value::One(Scalar { kind: Kind::Whole, .. }) if expected.starts_with("a value of") => {
                    Some("write the value's name; the enum's name with `[k]` after it is its k-th value".into())
                }
                Value::Record(record) if !expected.starts_with("a record") => record
                    .as_written()
                    .next()
                    .map(|(field, _)| format!("take a field, as in `{text}.{}`", shortened(field))),
                _ => None,
            },
        };
        self.refuse(span, format!("expected {expected}, found {noun}"), help)
    }

    /// Refuses what may be a fraction. `role` begins the sentence "... is a whole number".
    pub(super) fn fraction(&mut self, span: Span, role: &str, found: &Value) -> Stop {
        let text = self.text(span);
        let (verdict, help) = match found {
            Value::List(_) => {
                ("an entry of this may be a fraction".into(), "round each entry with `floor`, `ceil` or `round`".into())
            }
            Value::Record(_) => (
                "a field of this may be a fraction".into(),
                "round it with `floor`, `ceil` or `round`; only a field that is never assigned can hold a fraction"
                    .into(),
            ),
            Value::One(scalar) => (
                scalar.to_number().map_or("this may be a fraction".into(), |value| {
                    format!("this is {}", shortened(&value.to_string()))
                }),
                format!("say how to round it: `floor({text})`, `ceil({text})` or `round({text})`"),
            ),
        };
        let message = format!("{role} is a whole number, but {verdict}");
        if found.is_constant() {
            self.refuse_value(span, message, Some(help))
        } else {
            self.refuse(span, message, Some(help))
        }
    }

    pub(super) fn unknown(&mut self, name: &Name, extra: &[&str]) -> Stop {
        let globals = self.globals.iter().filter(|(_, (position, _))| *position < self.scope.horizon);
        let mut known: Vec<&str> = globals.map(|(name, _)| *name).chain(extra.iter().copied()).collect();
        known.sort_unstable();
        let help = nearest(&name.text, known).map(|other| format!("did you mean `{other}`?"));
        self.refuse(name.span, format!("there is nothing called `{}` here", shortened(&name.text)), help)
    }

    /// A mistake that the constants reveal. It is an error now if it surely runs, and otherwise when it does.
    pub(super) fn mistake(&mut self, mistake: Mistake, span: Span) -> Stop {
        let (message, help) = describe(&mistake);
        if self.reach() == Reach::Surely {
            return self.refuse(span, message, help);
        }
        self.emit(Statement::Fail(mistake, span));
        Stop::Left
    }

    /// A mistake that no parameter can put right, such as `list[0]`. Only a condition around it keeps it legal.
    pub(super) fn habit(&mut self, mistake: Mistake, span: Span, help: String) -> Stop {
        let (message, _) = describe(&mistake);
        if self.reach() < Reach::Guarded {
            return self.refuse(span, message, Some(help));
        }
        self.warn(span, |lowerer| lowerer.diagnostic(span, message, Some(help)).into_warning());
        self.mistake(mistake, span)
    }

    pub(super) fn warn(&mut self, span: Span, warning: impl FnOnce(&Self) -> Diagnostic) {
        if self.reach() != Reach::Never && self.report.warnings.len() < MOST_SHOWN && self.report.warned.insert(span) {
            let warning = warning(self);
            self.report.warnings.push((span, warning));
        }
    }

    fn diagnostic(&self, span: Span, message: String, help: Option<String>) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(&self.sources, span, message);
        if let Some(&at) = self.report.uses.first() {
            diagnostic = diagnostic.with_related(&self.sources, at, "in this use");
        }
        help.into_iter().fold(diagnostic, Diagnostic::with_help)
    }
}

pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub(super) fn describe(mistake: &Mistake) -> (String, Option<String>) {
    match mistake {
        Mistake::DivisionByZero => ("this divides by zero".into(), None),
        Mistake::IndexOutside { index, length } => (
            format!(
                "index {} is outside a list of {}",
                shortened(&index.to_string()),
                counted(*length, "entry", "entries")
            ),
            Some("lists are counted from 1".into()),
        ),
        Mistake::TooLarge => ("this number has too many digits to hold exactly".into(), None),
        Mistake::BadDraw(words) => (words.clone(), None),
    }
}
