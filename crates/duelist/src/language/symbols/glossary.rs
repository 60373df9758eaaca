//! Each word of the language, with an example and its meaning.

use super::{Symbol, SymbolKind};
use crate::language::parse::Place;
use crate::language::syntax::BuiltIn;

type Entry = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const DECLARATIONS: &[Entry] = &[
    ("param", "param attack = 5", "A constant that can be set from outside. A comment on its line describes it."),
    ("var", "var hp = 30", "A part of the state: a whole number, a condition, or data of fixed size."),
    ("timer", "timer haste = 0", "A variable that goes down by one at the end of each turn, and stops at 0."),
    ("enum", "enum Intent { chomp, thrash }", "Named values. They index lists, and range over loops and families."),
    ("import", "import \"d20\"", "The declarations of a bundled library, or of another file."),
    ("def", "def damage(power) = 2 * power", "A named expression, evaluated at each use."),
    ("rule", "rule hurt(amount) { hp -= amount }", "A named block, which `do` runs."),
    ("start", "start { hp = 3d6 }", "Runs once, before the first turn."),
    ("before", "before { energy = 3 }", "Runs at the start of every turn."),
    ("after", "after { hp -= 5 }", "Runs at the end of every turn."),
    ("action", "action slash { boss -= 8 }", "Something that the player can do. It ends the turn."),
    ("free", "free action focus { power += 1 }", "An action after which the same side chooses again."),
    ("enemy", "enemy action bite { hp -= 2d6 }", "An action or a strategy of an enemy who chooses its moves."),
    ("strategy", "strategy careful { cure when hp < 9; slash }", "A fixed way to play: the first line that applies."),
    ("simultaneous", "simultaneous", "Both sides pick at once, and neither sees the other's pick."),
    ("win", "win boss <= 0", "The fight is won the moment this holds."),
    ("lose", "lose hp <= 0", "The fight is lost the moment this holds. It is tested before `win`."),
    ("draw", "draw hp <= 0 and boss <= 0", "An ending that is no win. It is tested before `lose` and `win`."),
    ("minimize", "minimize turns", "The goal: the least value at the end, among plays that win."),
    ("maximize", "maximize chance", "The goal: the best chance to win, or the greatest value among plays that win."),
    ("report", "report hp_left = hp", "A number or condition that is read at the end. The answer has its distribution."),
];

#[rustfmt::skip]
const STATEMENTS: &[Entry] = &[
    ("let", "let blow = 2d6", "Names a value for the rest of the block."),
    ("var", "var hits = 0", "A local that can be assigned, and is no part of the state."),
    ("if", "if hp < 9 { hp += 5 } else { boss -= 3 }", "Runs the first block whose condition holds."),
    ("else", "if hp < 9 { hp += 5 } else { boss -= 3 }", "Runs if no condition before it holds."),
    ("for", "for i in 1..3 { hp[i] -= 1 }", "A loop over a range, a list or an enum."),
    ("break", "break", "Leaves the innermost loop."),
    ("do", "do hurt(5)", "Runs a rule."),
    ("together", "together { hp -= 5; boss -= 5 }", "Checks the endings only at the close of the block."),
];

#[rustfmt::skip]
const WITHIN_LINES: &[Entry] = &[
    ("when", "action cast when mana >= 3 { … }", "The action is usable only while the condition holds."),
    ("charges", "action potion charges 2 { … }", "The action can be used at most so many times."),
    ("recharge", "action burst charges 2 recharge 24 { … }", "A spent charge comes back after so many turns."),
    ("cooldown", "action smash cooldown 2 { … }", "After a use, the action cannot be used for so many turns."),
    ("priority", "action jab priority 1 { … }", "Of two simultaneous picks the higher runs first, and the player's on a tie."),
    ("within", "maximize chance within 5 turns", "The fight ends after so many turns."),
    ("at", "minimize spent at any ending", "Every ending counts for the goal, a loss too."),
    ("minimize", "maximize chance then minimize turns", "A later goal, among the plays that are best in those before it."),
    ("maximize", "minimize turns then maximize hp", "A later goal, among the plays that are best in those before it."),
    ("if", "if hp < 9 then 2 else 1", "One of two values."),
    ("then", "if hp < 9 then 2 else 1", "The value if the condition holds. After a goal, it ranks the next goal."),
    ("else", "if hp < 9 then 2 else 1", "The value if the condition does not hold."),
    ("and", "hp > 0 and mana > 0", "Both hold."),
    ("or", "hp < 9 or is_poisoned", "At least one holds."),
    ("not", "not is_poisoned", "The opposite of a condition."),
    ("in", "die in [5, 6]", "Whether a list or a range has the value. After an index, what that runs over."),
    ("for", "[2 * i for i in 1..5]", "A list with an entry for each of a range, a list or an enum."),
    ("true", "true", "A condition that holds."),
    ("false", "false", "A condition that does not hold."),
];

pub(super) fn words(place: Place) -> impl Iterator<Item = Symbol> {
    let (keywords, functions) = match place {
        Place::Declaration => (DECLARATIONS, &[][..]),
        Place::Statement => (STATEMENTS, &[][..]),
        Place::Value => (WITHIN_LINES, &BuiltIn::ALL[..]),
        Place::Free | Place::Rule | Place::Action | Place::Field => (&[][..], &[][..]),
    };
    let symbol =
        |name: &str, kind, form, help: &str| Symbol { name: name.into(), kind, form, help: help.into(), scope: 0..0 };
    let keywords = keywords.iter().map(move |&(name, form, help)| symbol(name, SymbolKind::Keyword, form.into(), help));
    let function = move |&(name, it): &(&str, BuiltIn)| {
        symbol(name, SymbolKind::Function, format!("{name}{}", it.signature().2), meaning(it))
    };
    functions.iter().map(function).chain(keywords)
}

fn meaning(function: BuiltIn) -> &'static str {
    use BuiltIn::*;
    match function {
        Turns => "How many turns have begun.",
        Min => "The least of several numbers, or of a list.",
        Max => "The greatest of several numbers, or of a list.",
        Sum => "The sum of a list.",
        Len => "How many entries a list has, or values an enum.",
        Fill => "A list of n copies of x.",
        Abs => "The number without its sign.",
        Clamp => "The number, brought within the two ends.",
        Floor => "Rounds down.",
        Ceil => "Rounds up.",
        Round => "Rounds to the nearest whole number. A half goes up.",
        Chance => "True with this probability. As the goal, `maximize chance` asks for the best chance to win.",
        Roll => "A number of the range, each equally likely.",
        Pick => "An entry of the list, each equally likely.",
        Dice => "The sum of n dice. With constant numbers it can be written `2d6`.",
        Weighted => "An index of the list, drawn in proportion to the entries.",
        Count => "How many of the conditions hold.",
        Any => "Whether at least one of the conditions holds.",
        All => "Whether all the conditions hold.",
        Sort => "The list in ascending order.",
        Isqrt => "The square root, rounded down.",
        Highest => "The sum of the highest of some dice, as in `4d6kh3`.",
        Lowest => "The sum of the lowest of some dice, as in `2d20kl1`.",
        Explode => "Dice that are thrown again and added on their top face, as in `2d4!`.",
        Binomial => "How many of n tries succeed.",
        Chose => "Whether this action was picked to end its side's present turn.",
    }
}
