//! Fights with records, enums, timers, tables and pools, each beside a twin that spells the same without them.

use super::{Dice, Flavour, Sample};

/// In the new spelling and in the flat one. Each `@` is a small number, and each `~` one of the fight's size.
type Pair = (&'static str, &'static str);

const HEAD: Pair = (
    "enum Mode { calm, wild, spent }
var team = [{hp: ~, mp: @, power: ~}, {mp: @, hp: ~, power: ~}]
var foe = {hp: ~ * 3, mode: calm, bonus: 1.5}
var who = 1
timer haste = 0
",
    "param rows = [~, @, ~, @, ~, ~]
param power = [rows[3], rows[6]]
var hp = [rows[1], rows[5]]
var mp = [rows[2], rows[4]]
var foe = ~ * 3
var mode = 1
var who = 1
var haste = 0
",
);

/// Both compile to the same code.
const SAME: &[Pair] = &[
    ("foe.hp -= team[who].power", "foe -= power[who]"),
    ("foe.hp -= floor(team[1].power * foe.bonus)", "foe -= floor(power[1] * 1.5)"),
    ("foe.hp -= if haste > 0 then ~ else @", "foe -= if haste > 0 then ~ else @"),
    ("foe.hp -= [@, ~, @][foe.mode]", "foe -= [@, ~, @][mode]"),
    ("foe.hp -= sum(team[i].mp for i in 1..2)", "foe -= sum(mp)"),
    ("team[who].hp -= @", "hp[who] -= @"),
    ("team[2].hp = min(~, team[2].hp + ~)", "hp[2] = min(~, hp[2] + ~)"),
    ("for i in 1..2 { team[i].mp = min(3, team[i].mp + 1) }", "for i in 1..2 { mp[i] = min(3, mp[i] + 1) }"),
    ("if foe.mode in [calm, spent] { foe.mode = wild }", "if mode == 1 or mode == 3 { mode = 2 }"),
    ("if foe.mode != calm { foe.mode = Mode[who] }", "if mode != 1 { mode = [1, 2, 3][who] }"),
    ("if any(team[i].mp > 1 for i in 1..2) { who = 3 - who }", "if mp[1] > 1 or mp[2] > 1 { who = 3 - who }"),
    ("haste = @", "haste = @"),
    ("who = 3 - who", "who = 3 - who"),
];

/// Both play alike.
const ALIKE: &[Pair] = &[
    ("foe.hp -= [[@, @], [@, @], [@, @]][foe.mode][who]", "foe -= [@, @, @, @, @, @][2 * mode + who - 2]"),
    ("foe.hp -= [[@], [@, @]][who][who]", "foe -= [@, @, @][2 * who - 1]"),
    ("foe.hp -= team[who].mp ** 2", "foe -= mp[who] * mp[who]"),
    ("foe.hp -= 2 ** haste", "foe -= [1, 2, 4, 8, 16][haste + 1]"),
    ("foe.hp -= who ** haste", "foe -= if who == 1 then 1 else [1, 2, 4, 8, 16][haste + 1]"),
    ("foe.hp -= isqrt(haste + who)", "foe -= if haste + who < 4 then 1 else 2"),
    ("foe.hp -= sort([haste, who, @])[2]", "foe -= clamp(@, min(haste, who), max(haste, who))"),
    (
        "foe.hp -= count(it.mp >= @ for it in team)",
        "if true { let m = @; foe -= (if mp[1] >= m then 1 else 0) + (if mp[2] >= m then 1 else 0) }",
    ),
    ("foe.hp -= max(team[i].mp for i in 1..2 if i <= who)", "foe -= if who == 1 then mp[1] else max(mp)"),
    (
        "foe.hp -= sum(6 // team[i].mp for i in 1..2 if team[i].mp > 0)",
        "foe -= (if mp[1] > 0 then 6 // mp[1] else 0) + (if mp[2] > 0 then 6 // mp[2] else 0)",
    ),
    (
        "if true { var n = @; let old = n; for i in 1..2 { n += team[i].mp }; foe.hp -= n + old }",
        "foe -= 2 * @ + sum(mp)",
    ),
    (
        "if true { var l = [1, 2]; l[who] += haste; foe.hp -= l[1] * l[2] }",
        "foe -= if who == 1 then 2 + 2 * haste else 2 + haste",
    ),
    ("if true { var n = 0; for i in 1..300 { n += i % 150 // 149 * who }; foe.hp -= n }", "foe -= 2 * who"),
    (
        "if true { let it = if haste > 0 then team[who] else team[1]; foe.hp -= it.mp }",
        "foe -= mp[if haste > 0 then who else 1]",
    ),
    ("if haste in 1..2 { team[who].mp = 0 }", "if haste >= 1 and haste <= 2 { mp[who] = 0 }"),
];

const DRAWS: &[Pair] = &[
    ("foe.hp -= d4", "foe -= 1d4"),
    ("foe.hp -= 3d3kh2", "if true { let l = [1d3, 1d3, 1d3]; foe -= l[1] + l[2] + l[3] - min(l[1], l[2], l[3]) }"),
    ("foe.hp -= lowest(1, who, 4)", "foe -= if who == 1 then 1d4 else min(1d4, 1d4)"),
    ("team[who].hp -= 1d4r2", "if true { let d = 1d4; hp[who] -= if d <= 2 then 1d4 else d }"),
    (
        "foe.hp -= binomial(who, 1/3)",
        "foe -= (if chance(1/3) then 1 else 0) + (if who == 2 and chance(1/3) then 1 else 0)",
    ),
    ("foe.hp -= min(1d2!, 5)", "foe -= if chance(1/2) then 1 else if chance(1/2) then 3 else 5"),
    ("foe.hp -= count(1d3 > who for i in 1..2)", "foe -= (if 1d3 > who then 1 else 0) + (if 1d3 > who then 1 else 0)"),
    (
        "if true { let p = [1d3 for i in 1..2]; who = 3 - who; if any(d == 3 for d in p) { foe.hp -= sort(p)[1] + count(d > who for d in p) } }",
        "if true { let a = 1d3; let b = 1d3; who = 3 - who; if a == 3 or b == 3 { foe -= min(a, b) + (if a > who then 1 else 0) + (if b > who then 1 else 0) } }",
    ),
    ("foe.mode = pick(Mode)", "mode = 1d3"),
];

/// Every field that has a flat variable is assigned somewhere.
const TAIL: Pair = (
    "action rest charges 1 { team[1].mp = 0; team[1].hp += 1; foe.mode = spent; foe.hp -= 1 }
after { team[who].hp -= @ }
win foe.hp <= 0
lose all(team[i].hp <= 0 for i in 1..2)
",
    "action rest charges 1 { mp[1] = 0; hp[1] += 1; mode = 3; foe -= 1 }
after { hp[who] -= @; haste = max(0, haste - 1) }
win foe <= 0
lose hp[1] <= 0 and hp[2] <= 0
",
);

/// A fight of any size, and a twin that compiles to the same code.
pub(crate) fn same_twins(seed: u64) -> [Sample; 2] {
    let dice = Dice::new(seed);
    twins(seed, &dice, dice.pick(&[9, 1000, 1_000_000_000]), SAME, &[], "minimize turns")
}

/// A small fight, half of them with chance, and a twin that plays alike.
pub(crate) fn alike_twins(seed: u64) -> [Sample; 2] {
    let dice = Dice::new(seed);
    if seed.is_multiple_of(2) {
        let openings =
            [("", ""), ("start { who = 2; haste = @ }\n", "before { if turns == 1 { who = 2; haste = @ } }\n")];
        return twins(seed, &dice, 12, &[SAME, ALIKE].concat(), &openings, "minimize turns within 12 turns");
    }
    let openings =
        [("", ""), ("start { who = 1d2; foe.hp += 1d2 }\n", "before { if turns == 1 { who = 1d2; foe += 1d2 } }\n")];
    twins(seed, &dice, 5, &[SAME, ALIKE, DRAWS, DRAWS].concat(), &openings, "maximize chance within 3 turns")
}

fn twins(seed: u64, dice: &Dice, size: i64, statements: &[Pair], openings: &[Pair], goal: &'static str) -> [Sample; 2] {
    let mut pairs = vec![HEAD];
    pairs.extend((!openings.is_empty()).then(|| dice.pick(openings)));
    for opening in ["action a { ", "action b cooldown 1 { ", "action c charges 2 { "] {
        pairs.extend([
            (opening, opening),
            dice.pick(statements),
            ("; ", "; "),
            dice.pick(statements),
            (" }\n", " }\n"),
        ]);
    }
    pairs.extend([TAIL, (goal, goal)]);
    let (new, flat): (String, String) = pairs.into_iter().unzip();
    [new, flat].map(|text| {
        let numbers = Dice::new(!seed);
        let filled = |character| match character {
            '@' => numbers.roll(1..=4).to_string(),
            '~' => numbers.roll(1..=size).to_string(),
            _ => character.to_string(),
        };
        Sample { seed, flavour: Flavour::Structured, text: text.chars().map(filled).collect(), strategy: None }
    })
}
