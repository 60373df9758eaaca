//! Fights that counts decide, or nearly do: a family of weapons against one boss, or shots at a row of monsters.

use super::{Dice, Flavour, Sample};

pub(crate) fn counted(seed: u64) -> Sample {
    let dice = Dice::new(seed);
    let text = if seed.is_multiple_of(2) { armoury(&dice) } else { row(&dice) };
    Sample { seed, flavour: Flavour::Contest, text, strategy: None }
}

/// One of the spellings of a blow.
pub(super) fn blow(dice: &Dice, target: &str, amount: &str) -> String {
    match dice.below(8) {
        0 => format!("{target} = max(0, {target} - {amount})"),
        1 => format!("{target} -= min({target}, {amount})"),
        2 => format!("if {target} > 0 {{ {target} -= {amount} }}"),
        3 => format!("{target} = if {target} > {amount} then {target} - {amount} else 0"),
        _ => format!("{target} -= {amount}"),
    }
}

fn armoury(dice: &Dice) -> String {
    let size = 1 + dice.below(3);
    let mut lines = vec![
        format!("param weak = {}", dice.list(size, 1..=5)),
        format!("param strong = {}", dice.list(size, 1..=12)),
        format!("param wait = {}", dice.list(size, 1..=4)),
        format!("var boss = {}\nvar spent = 0\nvar hp = {}", dice.roll(1..=45), dice.roll(5..=40)),
    ];
    let (all, free) = (format!("[i in 1..{size}]"), if dice.percent(45) { "free " } else { "" });
    let [weak, strong] = ["weak[i]", "strong[i]"].map(|amount| match dice.below(3) {
        0 => format!("{}; spent += wait[i]", blow(dice, "boss", amount)),
        _ => format!("spent += wait[i]; {}", blow(dice, "boss", amount)),
    });
    lines.push(match dice.below(9) {
        8 => format!(
            "var date = fill({size}, {})\n{free}action use{all} when {} {{ date[i] = turns + {}; {strong} }}",
            dice.roll(-4..=5),
            dice.pick(&["turns >= date[i]", "turns - date[i] > wait[i]", "date[i] + wait[i] <= turns"]),
            dice.pick(&["wait[i]", "1"])
        ),
        0 => format!("{free}action use{all} cooldown wait[i] - {} {{ {strong} }}", dice.roll(0..=1)),
        1 => format!("{free}action use{all} charges 2 recharge wait[i] {{ {strong} }}"),
        2 => format!(
            "timer left = fill({size}, {})\n{free}action use{all} when left[i] == 0 {{ left[i] = wait[i]; {strong} }}",
            dice.roll(0..=2)
        ),
        3 => format!("var last = 0\naction use{all} when last != i {{ last = i; {strong} }}"),
        4 => format!(
            "var held = fill({size}, true)\naction swing{all} when held[i] {{ {weak} }}\n\
             {free}action throw{all} when held[i] {{ held[i] = false; {strong} }}"
        ),
        5 => format!(
            "var uses = wait\naction swing{all} when uses[i] > 0 {{ uses[i] -= 1; {weak} }}\n\
             action throw{all} when uses[i] >= 1 {{ {strong}; uses[i] {} }}",
            dice.pick(&["= 0", "-= 1"])
        ),
        6 => format!("{free}action use{all} charges wait[i] {{ {strong} }}"),
        _ => format!(
            "var mana = {}\naction rest {{ mana = min(6, mana + 2) }}\n\
             {free}action use{all} when mana >= wait[i] {{ mana -= wait[i]; {strong} }}",
            dice.roll(0..=6)
        ),
    });
    let extras =
        ["action idle { }", "action idle { }", "action poke { boss -= 1 }", "action mend charges 2 { hp += 6 }"];
    lines.extend(dice.percent(75).then(|| dice.pick(&extras).into()));
    let closes = ["boss += 1", "boss -= 1", "hp -= 2", "if turns % 3 == 0 { boss = min(45, boss + 2) }", "spent += 1"];
    lines.extend(dice.percent(40).then(|| format!("{} {{ {} }}", dice.pick(&["after", "before"]), dice.pick(&closes))));
    lines.push("lose hp <= 0".into());
    lines.push(match dice.below(7) {
        0 => format!("minimize boss within {} turns", dice.roll(1..=8)),
        1 => format!("win boss <= 0\nminimize spent + turns within {} turns", dice.roll(3..=20)),
        2 => "win boss == 0\nlose boss < 0\nminimize turns".into(),
        3 => "win boss <= 0\nminimize turns within 30 turns".into(),
        _ => "win boss <= 0\nminimize turns".into(),
    });
    lines.join("\n") + "\n"
}

fn row(dice: &Dice) -> String {
    let size = 2 + dice.below(2);
    let mut lines = vec![format!("var foe = {}\nvar spent = 0", dice.list(size, 1..=9))];
    let (direct, splash, period) = (dice.roll(1..=4).to_string(), dice.roll(1..=2).to_string(), dice.roll(2..=4));
    let (hit, burn) = (blow(dice, "foe[i]", &direct), blow(dice, "foe[j]", &splash));
    let guard = dice.pick(&["", "", "", "when foe[i] > 0"]);
    lines.push(match dice.below(4) {
        0 => format!("action cast[i in 1..{size}] {guard} {{ spent += i; {hit}; for j in 1..{size} {{ if abs(i - j) == 1 {{ {burn} }} }} }}"),
        1 => format!("action cast[i in 1..{size}] {guard} {{ spent += 2; together {{ {hit}; for j in 1..{size} {{ {burn} }} }} }}"),
        2 => format!(
            "action shoot[i in 1..{size}] when turns % {period} != 0 {{ spent += 1; foe[i] -= 1 }}\n\
             action volley when turns % {period} == 0 {{ foe = [it - 1 for it in foe] }}"
        ),
        _ => format!(
            "action shoot[i in 1..{size}] {guard} {{ spent += 1; {hit} }}\n\
             after {{ for j in 1..{size} {{ if foe[j] > 0 {{ foe[j] -= {splash}; {} }} }} }}",
            dice.pick(&["break", "spent += 1"])
        ),
    });
    lines.push(match dice.below(7) {
        0 | 1 => "win max(foe) == 0\nlose min(foe) <= 0 and max(foe) > 0".into(),
        2 => "win all(it <= 0 for it in foe)".into(),
        3 => format!("win count(it < 1 for it in foe) >= {}", size - dice.below(2)),
        4 => "win sum(foe) <= 0".into(),
        _ => "win max(foe) <= 0".into(),
    });
    lines.push(format!("minimize {} within {} turns", dice.pick(&["turns", "turns", "spent"]), dice.roll(6..=24)));
    lines.join("\n") + "\n"
}
