//! Bundled fights at small random parameters, after a few random edits.

use super::Dice;
use crate::model::lower::rules_of;
use crate::{Fight, Setup};

/// An edit swaps a word for another of its family.
const FAMILIES: [&[&str]; 7] = [
    &["<", "<=", ">", ">=", "==", "!="],
    &["+=", "-=", "=", "*="],
    &["+", "-", "*", "//", "%"],
    &["and", "or"],
    &["minimize", "maximize"],
    &["win", "lose"],
    &["before", "after"],
];

/// These have an order of actions, which is the boldest thing that the analysis proves.
const FAVOURITES: [&str; 4] = ["dragon", "mushmom", "silksong", "modcrab"];

/// Their sizes do not follow from small parameters.
const TOO_LARGE: [&str; 8] = ["ambush", "deck", "dragonlord", "party", "pig", "pokemon", "versus", "warrior"];

const ATTEMPTS: usize = 1000;

pub(super) fn fight(dice: &Dice) -> String {
    let is_certain = |text: &str| rules_of(text, &Setup::default()).is_ok_and(|rules| !rules.has_chance);
    let names: Vec<_> = Fight::bundled_names().filter(|name| !TOO_LARGE.contains(name)).collect();
    let small = (0..ATTEMPTS).map(|_| {
        let name = if dice.percent(45) { dice.pick(&FAVOURITES) } else { dice.pick(&names) };
        shrunk(dice, Fight::bundled(name).unwrap().source())
    });
    let mut text = small.into_iter().find(|text| is_certain(text)).expect("some bundled fight has no chance");
    for _ in 0..dice.pick(&[0, 1, 1, 1, 2, 2, 3]) {
        let mut edits = (0..ATTEMPTS).filter_map(|_| edited(dice, &text));
        text = edits.find(|other| *other != text && is_certain(other)).expect("some edit is legal");
    }
    text
}

/// Without comments, and with small random parameters.
fn shrunk(dice: &Dice, source: &str) -> String {
    let lines = source.lines().map(|line| line.split('#').next().unwrap().trim_end()).filter(|line| !line.is_empty());
    let lines = lines.map(|line| {
        let mut line = line.to_owned();
        if line.starts_with("param") {
            for (at, value) in numbers(&line).into_iter().rev() {
                let small = dice.roll((value / 8).min(4)..=(value + 3).min(24));
                line.replace_range(at..at + value.to_string().len(), &small.max(value.min(1)).to_string());
            }
        }
        line + "\n"
    });
    lines.collect()
}

/// The whole literals and where they start.
fn numbers(text: &str) -> Vec<(usize, i64)> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter_map(|word| Some((word.as_ptr().addr() - text.as_ptr().addr(), word.parse().ok()?))).collect()
}

/// One edit of one line. The result may be no legal fight.
pub(crate) fn edited(dice: &Dice, text: &str) -> Option<String> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let variables: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("var ")?.split(' ').next()).collect();
    let (variable, other, small) = (dice.pick(&variables), dice.pick(&variables), dice.roll(1..=4));
    let chosen = dice.below(lines.len());
    let line = &mut lines[chosen];
    let statement = match dice.below(4) {
        0 => format!("{variable} {} {other}", dice.pick(&["+=", "-=", "="])),
        _ => format!("{variable} {} {small}", dice.pick(&["+=", "-=", "-=", "="])),
    };
    match dice.below(11) {
        0 => {
            let numbers = numbers(line);
            let &(at, value) = numbers.get(dice.below(numbers.len().max(1)))?;
            let changed = dice.pick(&[0, value + 1, value - 1, value * 2, small]);
            line.replace_range(at..at + value.to_string().len(), &changed.to_string());
        }
        1..=3 => {
            let mut words: Vec<_> = line.split(' ').collect();
            let family = dice.pick(&FAMILIES);
            let places: Vec<_> = (0..words.len()).filter(|&place| family.contains(&words[place])).collect();
            words[*places.get(dice.below(places.len().max(1)))?] = dice.pick(family);
            *line = words.join(" ");
        }
        4 if dice.percent(50) => *line = line.replacen("min(", "max(", 1),
        4 => *line = line.replacen("max(", "min(", 1),
        5 | 6 => {
            let (open, close) = (line.find('{')? + 1, line.rfind('}')?);
            let mut statements: Vec<_> = line.get(open..close)?.split(';').map(str::trim).collect();
            match dice.below(3) {
                0 => dice.shuffle(&mut statements),
                1 => _ = statements.remove(dice.below(statements.len())),
                _ => statements.insert(dice.below(statements.len() + 1), &statement),
            }
            *line = format!("{} {} {}", &line[..open], statements.join("; "), &line[close..]);
        }
        7 if line.contains("action ") => {
            let guard = format!("when {} {} {small}", dice.pick(&[variable, "turns % 5"]), dice.pick(FAMILIES[0]));
            let option = dice.pick(&[guard, format!("charges {small}"), format!("cooldown {}", small - 1)]);
            line.insert_str(line.find('{')?, &format!("{option} "));
        }
        7 => _ = lines.remove(chosen),
        8 if line.starts_with("action") => match dice.below(3) {
            0 => line.insert_str(0, "free "),
            1 => _ = lines.remove(chosen),
            _ => line.insert_str(0, &format!("action extra {{ {statement} }}\n")),
        },
        8 => *line = line.replace("free ", "").replacen(variable, other, 1),
        _ if line.starts_with("minimize") || line.starts_with("maximize") => {
            let goal =
                dice.pick(&["turns", variable, &format!("{variable} - turns"), &format!("turns + {other}")]).to_owned();
            let goal = if dice.percent(40) { line.clone() } else { format!("{} {goal}", dice.pick(FAMILIES[4])) };
            *line = if dice.percent(50) { format!("{goal} within {} turns", dice.roll(2..=10)) } else { goal };
        }
        _ => return None,
    }
    Some(lines.join("\n") + "\n")
}
