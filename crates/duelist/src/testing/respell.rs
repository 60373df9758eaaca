//! Writes the same fight in other words.

use super::fights::Dice;

pub(crate) type Respelling = fn(&Dice, &str) -> String;

/// Each takes a text without comments.
pub(crate) const RESPELLINGS: [(&str, Respelling); 4] =
    [("renamed", renamed), ("reordered", reordered), ("longhand", longhand), ("branched", branched)];

pub(crate) fn without_comments(text: &str) -> String {
    let lines = text.lines().map(|line| line.split('#').next().unwrap().trim_end());
    lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Variables and actions get names that say nothing.
fn renamed(dice: &Dice, text: &str) -> String {
    let words: Vec<_> = text.split(|letter| !is_letter(letter)).filter(|word| !word.is_empty()).collect();
    let declarations = words.windows(2).filter(|pair| ["var", "action"].contains(&pair[0]));
    let mut names: Vec<_> = declarations.map(|pair| pair[1]).collect();
    dice.shuffle(&mut names);
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|letter| !is_letter(letter));
        let place = names.iter().position(|&name| name == word);
        place.map_or_else(|| piece.to_owned(), |place| format!("이름{place}{}", &piece[word.len()..]))
    };
    text.split_inclusive(|letter| !is_letter(letter)).map(rename).collect()
}

/// Shuffles each run of variables, and each run of actions, blocks and endings.
fn reordered(dice: &Dice, text: &str) -> String {
    let mut declarations: Vec<String> = Vec::new();
    for line in text.split_inclusive('\n') {
        match declarations.last_mut() {
            Some(open) if open.matches(['{', '(']).count() > open.matches(['}', ')']).count() => *open += line,
            _ => declarations.push(line.into()),
        }
    }
    let kind = |declaration: &str| match declaration.split(' ').next() {
        Some("var") => Some(0),
        Some("action" | "free" | "before" | "after" | "win" | "lose") => Some(1),
        _ => None,
    };
    declarations.chunk_by_mut(|a, b| kind(a).is_some() && kind(a) == kind(b)).for_each(|run| dice.shuffle(run));
    declarations.concat()
}

/// `x -= y` becomes `x = x - (y)`.
fn longhand(_: &Dice, text: &str) -> String {
    let mut text = text.to_owned();
    for sign in ['+', '-', '*'] {
        let places: Vec<_> = text.rmatch_indices(&format!(" {sign}= ")).map(|(at, _)| at).collect();
        for at in places {
            let target = text[..at].rsplit(|letter| !is_letter(letter)).next().unwrap();
            let end = at + 4 + outermost(&text[at + 4..], &[';', '}', '\n']);
            if !target.is_empty() {
                let long = format!(" = {target} {sign} ({}) ", text[at + 4..end].trim());
                text.replace_range(at..end, &long);
            }
        }
    }
    text
}

/// `max(a, b)` becomes an `if`, and so does `min`.
fn branched(dice: &Dice, text: &str) -> String {
    let mut text = text.to_owned();
    for (call, tests) in [("max(", [">", ">="]), ("min(", ["<", "<="])] {
        let places: Vec<_> = text.rmatch_indices(call).map(|(at, _)| at).collect();
        for at in places {
            let inside = &text[at + 4..][..outermost(&text[at + 4..], &[')'])];
            let (a, rest) = inside.split_at(outermost(inside, &[',']));
            if let Some(b) = rest.strip_prefix(", ").filter(|b| outermost(b, &[',']) == b.len()) {
                let branch = format!("(if ({a}) {} ({b}) then ({a}) else ({b}))", dice.pick(&tests));
                text.replace_range(at..at + 5 + inside.len(), &branch);
            }
        }
    }
    text
}

/// Where one of the marks first stands outside all brackets, or the text's length.
fn outermost(text: &str, marks: &[char]) -> usize {
    let mut depth = 0;
    let is_there = |&(_, letter): &(usize, char)| {
        let is_there = depth == 0 && marks.contains(&letter);
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        is_there
    };
    text.char_indices().find(is_there).map_or(text.len(), |(at, _)| at)
}
