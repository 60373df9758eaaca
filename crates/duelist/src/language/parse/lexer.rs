//! Text to tokens. A sign from another language or keyboard is reported, and read as the one that was meant.

use rustc_hash::FxHashMap;

use super::token::{AFTER_VALUE, Kind, SIGNS, Token};
use crate::base::source::characters::{described, is_space, name_length, number_length, plain_form};
use crate::language::dice::Dice;
use crate::language::report::{Finding, Report};

const LONGEST_DESCRIPTION: usize = 500;
const QUOTES: [char; 11] = ['"', '\'', '`', '“', '”', '‘', '’', '„', '«', '»', '´'];

pub(super) struct Lexed<'a> {
    /// The last is `End`.
    pub(super) tokens: Vec<Token<'a>>,
    /// By line.
    pub(super) comments: FxHashMap<u32, String>,
}

pub(super) fn lex<'a>(report: &mut Report<'a>) -> Lexed<'a> {
    let lexed = Lexed { tokens: Vec::new(), comments: FxHashMap::default() };
    let (text, outer_brackets) = (report.text(), Vec::new());
    let mut lexer = Lexer { text, report, lexed, position: 0, line: 0, brackets: 0, outer_brackets, quoted_line: None };
    while let Some(character) = lexer.rest().chars().next() {
        lexer.step(character);
    }
    // Errors at the end point just past the last token, and not at an empty line.
    lexer.position = lexer.lexed.tokens.last().map_or(0, |last| last.span.end as usize);
    lexer.line += 1;
    lexer.push(Kind::End, 0);
    lexer.lexed
}

struct Lexer<'a, 'r> {
    text: &'a str,
    report: &'r mut Report<'a>,
    lexed: Lexed<'a>,
    position: usize,
    line: u32,
    /// How many `(` and `[` are open since the last `{` that is open, and before each such `{`.
    brackets: usize,
    outer_brackets: Vec<usize>,
    quoted_line: Option<u32>,
}

impl<'a> Lexer<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn step(&mut self, character: char) {
        let rest = self.rest();
        match character {
            '\n' | '\r' => (self.position, self.line) = (self.position + 1, self.line + 1),
            _ if is_space(character) => self.position += character.len_utf8(),
            '#' => self.comment(1),
            '0'..='9' => self.number(),
            '/' if rest.starts_with("/*") => {
                self.error(2, "`/*` does not start a comment").help("start each line of a comment with `#`");
                self.position += rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
            }
            '/' if rest.starts_with("//") && self.slashes_start_prose() => {
                self.error(2, "`//` divides, and does not start a comment").help("start a comment with `#`");
                self.comment(2);
            }
            _ if QUOTES.contains(&character) => self.quoted(character),
            _ => match name_length(rest) {
                0 => self.sign(character),
                length => self.word_or_dice(Kind::Word, length),
            },
        }
    }

    fn quoted(&mut self, opener: char) {
        let (rest, length) = (self.rest(), opener.len_utf8());
        let is_path = self.lexed.tokens.last().is_some_and(|last| last.is_word("import") && last.line == self.line);
        let closes = |next: char| if is_path && opener == '"' { next == '"' } else { QUOTES.contains(&next) };
        let closing = rest[length..].char_indices().find(|&(_, next)| closes(next) || "\n\r".contains(next));
        let closing = closing.filter(|&(_, next)| closes(next));
        let whole = length + closing.map_or(0, |(offset, quote)| offset + quote.len_utf8());
        if is_path && opener == '"' && closing.is_some() {
            return self.push(Kind::Path, whole);
        } else if is_path {
            self.error(length, "a path stands between plain double quotes").help("write `import \"rules.fight\"`");
        } else if self.quoted_line.replace(self.line) != Some(self.line) {
            self.error(length, "the language has no text in quotes")
                .help("write a name as it is, such as `fire_ball`, and a remark after `#`");
        }
        self.push(Kind::Broken, whole);
    }

    /// Dice take in a `!` that touches them, unless it begins `!=`.
    fn word_or_dice(&mut self, kind: Kind, length: usize) {
        let (text, after) = self.rest().split_at(length);
        let suffix = after.trim_start_matches('!');
        if after.starts_with('!') && !suffix.starts_with('=') && Dice::parse(text).is_some() {
            self.push(Kind::Number, self.rest().len() - suffix.len() + name_length(suffix));
        } else {
            self.push(kind, length);
        }
    }

    fn comment(&mut self, sign_length: usize) {
        let rest = &self.rest()[sign_length..];
        let comment = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
        let words = comment.trim_start_matches('#').trim().chars().take(LONGEST_DESCRIPTION);
        self.lexed.comments.insert(self.line, words.map(|it| if it.is_control() { ' ' } else { it }).collect());
        self.position += sign_length + comment.len();
    }

    /// Whether the `//` here cannot be a division.
    fn slashes_start_prose(&self) -> bool {
        let Some(last) = self.lexed.tokens.last() else { return true };
        let is_blank = |character| is_space(character) && !"\n\r".contains(character);
        let first = self.rest()[2..].trim_start_matches(is_blank);
        let (first, after) = first.split_at(name_length(first));
        let second = after.trim_start_matches(['\'', '’']).trim_start_matches(is_blank);
        let second = &second[..name_length(second)];
        let may_follow_value =
            AFTER_VALUE.contains(&second) || second == "not" || self.brackets > 0 && ["for", "if"].contains(&second);
        let is_prose = !["", "if", "not"].contains(&first) && !second.is_empty() && !may_follow_value;
        is_prose || !last.can_end_value() || (last.line != self.line && self.brackets == 0)
    }

    fn number(&mut self) {
        let length = number_length(self.rest());
        let follows_digit_and_comma = matches!(self.text.as_bytes()[..self.position], [.., b'0'..=b'9', b',']);
        if follows_digit_and_comma && matches!(self.rest().as_bytes()[..length], [b'0', b'0'..=b'9', b'0'..=b'9']) {
            let span = self.report.span(self.position - 1, self.position + length);
            self.report.warning(span, "this comma separates two numbers").help("write a thousand as `1_000`");
        }
        self.word_or_dice(Kind::Number, length);
    }

    fn sign(&mut self, character: char) {
        if character == '＃' {
            self.wrong_character(0, character, '#');
            return self.comment(character.len_utf8());
        }
        let rest = self.rest();
        let spells = |sign: &str| sign.chars().eq(rest.chars().map(plain_form).take(sign.chars().count()));
        let plain = plain_form(character);
        let (count, kind, advice) = match SIGNS.iter().find(|(sign, ..)| sign.starts_with(plain) && spells(sign)) {
            Some(&(sign, kind, advice)) => (sign.chars().count(), kind, advice),
            None if "()[]{},;:?.".contains(plain) => (1, Kind::Mark(plain), None),
            None => return self.stray(character),
        };
        let sign = &rest[..rest.chars().take(count).map(char::len_utf8).sum()];
        if let Some(advice) = advice {
            self.error(sign.len(), format!("`{sign}` is not an operator")).help(advice);
        } else if let Some((offset, odd)) = sign.char_indices().find(|&(_, it)| plain_form(it) != it) {
            self.wrong_character(offset, odd, plain_form(odd));
        }
        match kind {
            Kind::Mark('(' | '[') => self.brackets += 1,
            Kind::Mark(')' | ']') => self.brackets = self.brackets.saturating_sub(1),
            Kind::Mark('{') => self.outer_brackets.push(std::mem::take(&mut self.brackets)),
            Kind::Mark('}') => self.brackets = self.outer_brackets.pop().unwrap_or(0),
            _ => {}
        }
        self.push(kind, sign.len());
    }

    fn stray(&mut self, character: char) {
        let length = character.len_utf8();
        let continues_run = self
            .lexed
            .tokens
            .last()
            .is_some_and(|last| last.kind == Kind::Broken && last.span.end as usize == self.position);
        if continues_run {
            self.position += length;
            if let Some(last) = self.lexed.tokens.last_mut() {
                last.span.end = self.position as u32;
            }
            return;
        }
        if plain_form(character).is_ascii_digit() {
            self.wrong_character(0, character, plain_form(character));
        } else {
            let finding = self.error(length, format!("{} has no meaning here", described(character)));
            match character {
                '\\' => finding.help("a line goes on by itself after an operator, and inside `( )` or `[ ]`"),
                '\0' => finding.help("a fight is plain text; save the file as UTF-8"),
                _ => finding,
            };
        }
        self.push(Kind::Broken, length);
    }

    fn wrong_character(&mut self, offset: usize, found: char, meant: char) {
        let span = self.report.span(self.position + offset, self.position + offset + found.len_utf8());
        self.report
            .error(span, format!("{} is not `{meant}`", described(found)))
            .help(format!("write a plain `{meant}`"));
    }

    fn error(&mut self, length: usize, message: impl Into<String>) -> &mut Finding {
        self.report.error(self.report.span(self.position, self.position + length), message)
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let starts_line = self.lexed.tokens.last().is_none_or(|last| last.line != self.line);
        let span = self.report.span(self.position, self.position + length);
        self.lexed.tokens.push(Token { kind, text: &self.rest()[..length], span, line: self.line, starts_line });
        self.position += length;
    }
}
