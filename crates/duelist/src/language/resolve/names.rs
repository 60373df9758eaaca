//! The names in sight at one point of a fight, and errors about them.

use rustc_hash::FxHashMap;

use crate::base::error::{MOST_SHOWN, nearest, shortened};
use crate::base::source::{FileId, Span};
use crate::language::dice::{self, Dice};
use crate::language::parse::Damage;
use crate::language::report::Report;
use crate::language::syntax::{BuiltIn, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Parameter,
    Variable,
    Def { arguments: usize, draws: bool },
    Rule { arguments: usize },
    Enum,
    Member,
    Let,
    Local,
    Argument,
    Index,
    Action { indices: usize },
    Strategy,
    Report,
}

impl Meaning {
    pub(super) fn can_change(self) -> bool {
        matches!(self, Meaning::Variable | Meaning::Local)
    }

    fn is_local(self) -> bool {
        matches!(self, Meaning::Let | Meaning::Local | Meaning::Argument | Meaning::Index)
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Meaning::Parameter => "a parameter",
            Meaning::Variable => "a variable",
            Meaning::Def { .. } => "a `def`",
            Meaning::Rule { .. } => "a rule",
            Meaning::Enum => "an enum",
            Meaning::Member => "a value of an enum",
            Meaning::Local => "a local variable",
            Meaning::Let => "a `let` constant",
            Meaning::Argument => "an argument",
            Meaning::Index => "an index",
            Meaning::Action { .. } => "an action",
            Meaning::Strategy => "a strategy",
            Meaning::Report => "a report",
        }
    }
}

struct Entry<'t> {
    name: &'t Name,
    meaning: Meaning,
    is_used: bool,
    /// The entry that it hides, which comes back when it goes.
    hidden: Option<usize>,
}

/// One namespace.
#[derive(Default)]
pub(super) struct Names<'t> {
    entries: Vec<Entry<'t>>,
    positions: FxHashMap<&'t str, usize>,
    /// Every name declared outside a block, earlier or later.
    pub(super) anywhere: FxHashMap<&'t str, Span>,
    /// How many suggestions have been sought. Each reads every name, so only those that can be shown are.
    searches: usize,
}

impl<'t> Names<'t> {
    pub(super) fn declare(&mut self, name: &'t Name, meaning: Meaning, report: &mut Report<'_>) {
        let hidden = self.positions.insert(&name.text, self.entries.len());
        // The writer of an imported file cannot know the names of those that import it.
        let may_hide = |earlier: &Entry| meaning.is_local() && earlier.name.span.file != name.span.file;
        if let Some(earlier) = hidden.map(|position| &self.entries[position]).filter(|earlier| !may_hide(earlier)) {
            let finding =
                report.error(name.span, format!("`{}` is already {}", shortened(&name.text), earlier.meaning.noun()));
            finding.related(earlier.name.span, "declared here");
            if meaning == Meaning::Let && earlier.meaning.can_change() {
                finding.help("to change the variable, leave out `let`");
            } else if meaning == Meaning::Local && earlier.meaning.can_change() {
                finding.help("to change the variable, leave out `var`");
            }
        }
        self.entries.push(Entry { name, meaning, is_used: false, hidden });
    }

    /// What the name means and where that is declared. It counts as a use.
    pub(super) fn find(&mut self, name: &str) -> Option<(Meaning, Span)> {
        let entry = &mut self.entries[*self.positions.get(name)?];
        entry.is_used = true;
        Some((entry.meaning, entry.name.span))
    }

    pub(super) fn count(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the first `count` names, and warns of those never used.
    pub(super) fn close(&mut self, count: usize, report: &mut Report<'_>) {
        for Entry { name, meaning, is_used, hidden } in self.entries.drain(count..).rev() {
            match hidden {
                Some(position) => self.positions.insert(&name.text, position),
                None => self.positions.remove(name.text.as_str()),
            };
            // An index that only counts is in good use, and so are all the values of an enum and all of a library.
            let needs_use = !matches!(meaning, Meaning::Index | Meaning::Enum | Meaning::Member)
                && (meaning.is_local() || name.span.file == FileId::MAIN);
            if !is_used && needs_use && !name.text.starts_with('_') {
                report.warning(name.span, format!("`{}` is never used", shortened(&name.text)));
            }
        }
    }

    /// Reports a name that is not in sight. `fits` picks the meanings that would make sense in its place.
    pub(super) fn unknown(
        &mut self,
        kind: &str,
        name: &Name,
        fits: fn(Meaning) -> bool,
        damage: &Damage,
        report: &mut Report<'_>,
    ) {
        let text = name.text.as_str();
        if damage.may_declare(text) {
            return;
        }
        if let Some(&declared) = self.anywhere.get(text) {
            let finding = report.error(name.span, format!("`{}` is used before it is declared", shortened(text)));
            if declared.file == name.span.file && declared.start < name.span.start {
                finding.help("a declaration cannot use itself: there is no recursion");
            } else {
                finding.related(declared, "declared here").help("move the declaration up");
            }
            return;
        }
        let after = report.text_after(name.span);
        let follows_slashes = report.text_before(name.span).trim_end().ends_with("//");
        let finding = report.error(name.span, format!("there is no {kind} `{}`", shortened(text)));
        self.searches += 1;
        if self.searches > MOST_SHOWN {
            return;
        }
        let is_value = fits(Meaning::Parameter);
        let own = self.entries.iter().filter(|entry| fits(entry.meaning)).map(|entry| entry.name.text.as_str());
        let built_in = BuiltIn::ALL.iter().map(|&(name, _)| name).chain(["true", "false"]).filter(|_| is_value);
        let is_percentile = text == "d" && after.starts_with('%');
        let habit = if is_percentile { Some(dice::PERCENTILE.into()) } else { habit(text) }.filter(|_| is_value);
        let help =
            habit.or_else(|| nearest(text, own.chain(built_in)).map(|it| format!("did you mean `{}`?", shortened(it))));
        let help = help.or_else(|| follows_slashes.then(|| "`//` divides; start a comment with `#`".to_owned()));
        help.map(|help| finding.help(help));
    }
}

/// The spelling here of a name from elsewhere.
fn habit(name: &str) -> Option<String> {
    let help = match name {
        "random" | "rand" | "randint" => "draw with `roll(A..B)`, `chance(p)` or `pick(list)`",
        "pow" => "write a power as `x ** 2`",
        "sqrt" => "arithmetic is exact, so the square root is `isqrt(x)`, which rounds down",
        "exp" | "log" => {
            "arithmetic is exact, so there are no logarithms; `x ** n` is a power, and a list can hold a table"
        }
        "advantage" | "disadvantage" | "adv" => dice::ADVANTAGE,
        "sorted" => "sort a list with `sort(list)`",
        "range" => "write a range as `1..n`, which includes both ends",
        "int" | "trunc" => "round with `floor`, `ceil` or `round`",
        "length" | "size" => "the length of a list is `len(list)`",
        _ if name.starts_with('D') && Dice::parse(&name.to_lowercase()).is_some() => "write dice with a small `d`",
        _ => return dice::advice(name),
    };
    Some(help.to_owned())
}
