//! Seeded random small fights with chance, as text.

use crate::model::lower::rules_of;
use crate::testing::fights::mutant::edited;
use crate::testing::fights::{Dice, Flavour, Sample};
use crate::{Fight, Setup};

/// Each bundled fight, with what makes it small. A `?` stands for a number from 1 to 4.
const SHRUNK: [(&str, &[(&str, &str)]); 7] = [
    ("potions", &[("= 100", "= 1?"), ("= 150", "= 1?"), ("8..12", "4..5"), ("18..26", "8..10"), ("6..14", "?..5")]),
    ("vampires", &[("= 8", "= ?"), ("= 5", "= ?"), ("= 3", "= ?")]),
    ("critical", &[("= 3", "= 1?"), ("= 10 ", "= ?0 ")]),
    ("risk", &[("= 5", "= ?"), ("= 3", "= ?"), ("1d6", "1d3")]),
    (
        "smite",
        &[("= 12", "= ?"), ("= 14", "= 4 + ?"), ("1d20", "5 * 1d4"), ("d12", "d2"), ("d8", "d2"), (", 8", ", 2")],
    ),
    ("cards", &[("= 30", "= 1?"), ("= 20", "= 1?"), ("= 3 ", "= 2 "), ("3, 2, 1", "1, 1, 1"), ("n 3 t", "n 2 t")]),
    (
        "knockout",
        &[
            ("= 271", "= 3?"),
            ("= 0 ", "= ? % 2 "),
            ("87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 101, 103", "?, 9, 1?"),
        ],
    ),
];

pub(crate) fn sample(seed: u64) -> Sample {
    let dice = Dice::new(seed);
    match seed % 5 {
        0 => regular(seed, 1),
        1 => sample_of(seed, Flavour::Mutant, mutant(&dice)),
        2 => sample_of(seed, Flavour::Wild, maze(&dice)),
        _ => sample_of(seed, Flavour::Wild, wild(&dice)),
    }
}

fn sample_of(seed: u64, flavour: Flavour, text: String) -> Sample {
    Sample { seed, flavour, strategy: text.contains("strategy fixed {").then_some("fixed"), text }
}

fn mutant(dice: &Dice) -> String {
    let (name, swaps) = dice.pick(&SHRUNK);
    let mut text = Fight::bundled(name).unwrap().source().to_owned();
    for (large, small) in swaps {
        assert!(text.contains(large), "{name} has no {large:?}");
        text = text.replace(large, &small.replace('?', &dice.roll(1..=4).to_string()));
    }
    let lines = text.lines().map(|line| line.split('#').next().unwrap().trim_end()).filter(|line| !line.is_empty());
    text = lines.flat_map(|line| [line, "\n"]).collect();
    if dice.percent(30) {
        text = text.replace("cautious", "fixed");
    }
    let has_chance = |text: &String| rules_of(text, &Setup::default()).is_ok_and(|rules| rules.has_chance);
    for _ in 0..dice.pick(&[0, 1, 1, 2, 3]) {
        text = (0..1000).filter_map(|_| edited(dice, &text)).find(has_chance).expect("some edit is legal");
    }
    text
}

fn odds(dice: &Dice) -> &'static str {
    dice.pick(&["0.5", "0.5", "0.9", "0.8", "1 / 3", "2 / 3", "0.25", "0.1", "1e-3", "1", "0"])
}

/// Two healths and a few potions, as a dense sweep likes them, often with one twist. Healths grow with the scale.
pub(super) fn regular(seed: u64, scale: i64) -> Sample {
    let dice = &Dice::new(seed);
    let damage = || {
        let low = dice.roll(0..=3);
        match dice.below(8) {
            0 => format!("{}", low + 1),
            1 => format!("2d2 + {low}"),
            2 => format!("pick([{low}, 2, 5])"),
            3 => format!("roll({low}..{}) * (if chance(0.25) then 2 else 1)", low + 1),
            _ => format!("roll({low}..{})", low + dice.roll(1..=2 + scale / 2)),
        }
    };
    let blow = |target: &str| match dice.percent(75) {
        true => format!("if chance({}) {{ {target} -= {} }}", odds(dice), damage()),
        false => format!("{target} -= {}", damage()),
    };
    let (health, potions) = (dice.roll(2..=8 * scale), dice.roll(1..=2));
    let mut healths = [format!("var hp = {health}"), format!("var foe = {}", dice.roll(2..=8 * scale))];
    dice.shuffle(&mut healths);
    let mut lines = healths.to_vec();
    lines.push(format!("action strike {{ {} }}", blow("foe")));
    let heal = format!("hp = min({}, hp + {})", health + dice.pick(&[0, 0, 2]), damage());
    for (percent, line) in [
        (70, format!("action smash {{ {} }}", blow("foe"))),
        (60, format!("action potion charges {potions} {{ {heal} }}")),
        (8, format!("free action sip charges 1 {{ {heal} }}")),
        (8, format!("action bomb charges {potions} {{ {} }}", blow("foe"))),
        (8, format!("action flare cooldown {potions} {{ foe -= 1 + {} }}", damage())),
        (8, format!("action finish when foe <= {} {{ {} }}", 3 * scale, blow("foe"))),
        (8, format!("action rage when hp < {} {{ {} }}", 3 * scale, blow("foe"))),
        (8, format!("action charge {{ {}; foe -= 2 + {} }}", blow("hp"), damage())),
        (5, format!("action drain {{ {}; {heal} }}", blow("foe"))),
        (4, format!("action rest {{ {heal} }}")),
        (8, "action wait { }".into()),
        (6, format!("before {{ {} }}", blow(dice.pick(&["hp", "foe"])))),
    ] {
        lines.extend(dice.percent(percent).then_some(line));
    }
    lines.push(match dice.below(10) {
        0 => format!("after {{ if foe < {} {{ {} }} else {{ {} }} }}", 4 * scale, blow("hp"), blow("hp")),
        1 => format!("after {{ {}; {} }}", blow("hp"), blow(dice.pick(&["hp", "foe"]))),
        _ => format!("after {{ if chance({}) {{ hp -= {} }} }}", odds(dice), damage()),
    });
    lines.push(dice.pick(&["win foe <= 0", "win foe <= 0", "win foe < 0", "win foe <= 1"]).into());
    lines.push(dice.pick(&["lose hp <= 0", "lose hp <= 0", "lose hp < 0"]).into());
    lines.push(match dice.below(14) {
        0 => "minimize turns".into(),
        1 => "maximize hp".into(),
        2 => format!("maximize chance within {} turns", dice.roll(1..=3 + scale)),
        _ => "maximize chance".into(),
    });
    if dice.percent(15) {
        let has_potion = lines.iter().any(|line| line.starts_with("action potion"));
        let first = if has_potion { format!("potion when hp <= {}; ", 3 * scale) } else { String::new() };
        lines.push(format!("strategy fixed {{ {first}strike }}"));
    }
    let text = lines.join("\n") + "\n";
    // A fight whose draws all fold away is none with chance.
    match rules_of(&text, &Setup::default()) {
        Ok(rules) if !rules.has_chance => Sample { seed, ..regular(!seed, scale) },
        _ => sample_of(seed, Flavour::GameLike, text),
    }
}

/// A few rooms, and doors that lead anywhere and pay either way: nothing but cycles, ties and gambles.
fn maze(dice: &Dice) -> String {
    let (rooms, has_win) = (dice.roll(2..=6), dice.percent(80));
    // Room 0 wins, and room -1 loses.
    let room = || dice.roll(if dice.percent(30) { -1 } else { 0 }..=rooms);
    let pay = || dice.pick(&["", "", "", "gold -= 1; ", "gold -= 2; ", "gold += 1; ", "gold += pick([-1, 1]); "]);
    let mut lines = vec![format!("var room = {rooms}\nvar gold = {}", dice.roll(-1..=2))];
    for from in 1..=rooms {
        for door in 0..dice.roll(1..=3) {
            let body = match dice.below(4) {
                0 => format!("{}room = {}", pay(), room()),
                1 => format!(
                    "if chance({}) {{ {}room = {} }} else {{ {}room = {} }}",
                    odds(dice),
                    pay(),
                    room(),
                    pay(),
                    room()
                ),
                _ => format!("{}room = pick([{}, {}, {}])", pay(), room(), room(), room()),
            };
            let kind = if dice.percent(15) { "free action" } else { "action" };
            lines.push(format!("{kind} door{from}{door} when room == {from} {{ {body} }}"));
        }
    }
    lines.push(format!("{} room == 0\nlose room < 0", if has_win { "win" } else { "lose" }));
    let goals = [
        "maximize gold",
        "maximize gold",
        "minimize gold",
        "minimize turns",
        "maximize turns",
        "maximize gold - turns / 2",
    ];
    lines.push(if has_win && dice.percent(25) { "maximize chance" } else { dice.pick(&goals) }.into());
    lines.join("\n") + "\n"
}

/// A small number that is not negative.
fn amount(dice: &Dice) -> String {
    match dice.below(14) {
        0 => "1".into(),
        1 => "roll(0..2)".into(),
        2 => "1d2".into(),
        3 => "2d2 - 2".into(),
        4 => "pick([0, 1, 1, 3])".into(),
        5 => "weighted([2, 0, 1])".into(),
        6 => "weighted([0.5, mode, 1 / 3]) - 1".into(),
        7 => "dice(mode, 2)".into(),
        8 => "roll(mode..2)".into(),
        9 => "lucky".into(),
        10 => "floor(1d3 / 2)".into(),
        11 => "pick([mode, 2])".into(),
        12 => "[2, 0, 1][1d3]".into(),
        _ => format!("(if {} then 2 else 0)", gamble(dice)),
    }
}

fn condition(dice: &Dice) -> &'static str {
    dice.pick(&["mode == 0", "mode > 0", "hp <= 2", "hp > 1", "foe > 2", "foe < hp", "turns % 2 == 0", "turns < 3"])
}

fn gamble(dice: &Dice) -> String {
    match dice.below(8) {
        0 => "chance(mode / 2)".into(),
        1 => format!("{} and chance(0.5)", condition(dice)),
        2 => format!("chance(0.25) or {}", condition(dice)),
        3 => "1d3 > 1d2".into(),
        _ => format!("chance({})", odds(dice)),
    }
}

/// No statement takes a health above 5 or the mode out of 0 to 2, so most fights have few states.
fn statement(dice: &Dice, is_deadly: bool) -> String {
    let (amount, inner) = (amount(dice), || statement(dice, is_deadly));
    let hurt = if is_deadly { format!("hp -= {amount}") } else { format!("hp = max(1, hp - ({amount}))") };
    match dice.below(24) {
        0..=3 => format!("foe -= {amount}"),
        4 | 5 => hurt,
        6 => format!("hp = min(5, hp + {amount})"),
        7 => format!("foe = min(5, foe + {amount})"),
        8 => format!("mode = (mode + {amount}) % 3"),
        9 => "mode = roll(0..2)".into(),
        10 | 11 => format!("spent += {amount}"),
        12 => format!("spent += {amount} - 1"),
        13 => format!("if true {{ let stolen = {amount}; foe -= stolen; hp = min(5, hp + stolen) }}"),
        14 => format!("together {{ foe -= 1d2; {hurt} }}"),
        15 => "for k in 1..2 { if chance(0.5) { break }; foe -= k }".into(),
        16 => format!("do wound({amount})"),
        17 => "marks[1d2] = chance(0.5)".into(),
        18 => "if marks[1] { foe -= 1 }".into(),
        19 => format!("if {} {{ {} }}", condition(dice), inner()),
        20 | 21 => format!("if {} {{ {} }} else {{ {} }}", gamble(dice), inner(), inner()),
        _ => format!("if {} {{ {} }}", gamble(dice), inner()),
    }
}

/// Any construct in any place.
fn wild(dice: &Dice) -> String {
    let (has_win, is_chance) = (dice.percent(80), dice.percent(35));
    let is_deadly = is_chance || !has_win || dice.percent(35);
    let block = |most| (0..dice.roll(1..=most)).map(|_| statement(dice, is_deadly)).collect::<Vec<_>>().join("; ");
    let option = || match dice.below(9) {
        0 | 1 => format!("when {} ", condition(dice)),
        2 => format!("charges {} ", dice.roll(1..=2)),
        3 => format!("cooldown {} ", dice.roll(0..=2)),
        _ => String::new(),
    };
    let mut lines = vec![
        format!("var hp = {}\nvar foe = {}\nvar mode = {}", dice.roll(1..=4), dice.roll(1..=5), dice.roll(0..=2)),
        format!("var spent = {}\nvar marks = [false, false]", dice.pick(&[0, 0, 3, -2])),
        "def lucky = max(1d2, 1d2) - 1\nrule wound(depth) { foe -= depth * depth }".into(),
        format!("action hit {}{{ foe -= roll({}..2) }}", option(), dice.roll(0..=1)),
        format!("action other {}{{ {} }}", option(), block(2)),
    ];
    for (percent, line) in [
        (25, format!("action third {}{{ {} }}", option(), block(3))),
        (25, format!("free action quick {}{{ {} }}", option(), block(2))),
        (8, format!("action cast[i in 1..2] {}{{ if chance(1 / (i + 1)) {{ foe -= i }}; spent += i }}", option())),
        (15, format!("{}action wait {{ }}", dice.pick(&["", "", "free "]))),
        (20, format!("before {{ {} }}", block(1))),
        (40, format!("after {{ {} }}", block(2))),
    ] {
        lines.extend(dice.percent(percent).then_some(line));
    }
    if is_chance && !lines.last().unwrap().starts_with("after") {
        lines.push(format!("after {{ hp -= {} }}", amount(dice)));
    }
    lines.push(format!("{} foe <= 0\nlose hp <= 0", if has_win { "win" } else { "lose" }));
    if dice.percent(12) {
        let ending = if has_win { dice.pick(&["win", "lose"]) } else { "lose" };
        lines.push(format!("{ending} {}", dice.pick(&["turns > 4", "mode == 2 and hp == 1", "marks[2]"])));
    }
    let values = ["turns", "turns", "turns", "spent", "spent", "hp", "foe", "hp * mode", "hp / (mode + 1)"];
    let sums = ["spent + turns", "hp - turns / 2", "2 * spent - 3 * turns", "turns - 3", "spent + foe", "turns % 2"];
    let value = if dice.percent(70) { dice.pick(&values) } else { dice.pick(&sums) };
    let limit = if dice.percent(20) { format!(" within {} turns", dice.roll(0..=4)) } else { String::new() };
    lines.push(match (has_win && is_chance, limit.is_empty() || dice.percent(80)) {
        (true, _) => format!("maximize chance{limit}"),
        (false, true) => format!("{} {value}{limit}", dice.pick(&["minimize", "maximize"])),
        (false, false) => format!("maximize turns * hp{limit}"),
    });
    if dice.percent(15) {
        let last = dice.pick(&["hit", "hit", "hit; other"]);
        lines.push(format!("strategy fixed {{ other when {}; {last} }}", condition(dice)));
    }
    lines.join("\n") + "\n"
}
