//! The classics with other rates, buffs, heals and costs. Most keep an order of actions, and some only nearly do.

use super::{Dice, Flavour, Sample};

/// Healths are up to some tens of times `size`.
pub(crate) fn duel(seed: u64, size: i64) -> Sample {
    let dice = Dice::new(seed);
    let lines = [dragon_like, mushmom_like, silksong_like, dragon_like, spender][seed as usize % 5](&dice, size);
    Sample { seed, flavour: Flavour::Duel, text: lines.join("\n") + "\n", strategy: None }
}

/// Mostly nothing.
fn rarely(dice: &Dice, choices: &[&str]) -> String {
    if dice.percent(15) { dice.pick(choices).into() } else { String::new() }
}

fn growth(dice: &Dice) -> String {
    let gain = dice.roll(0..=4);
    match dice.below(5) {
        0 => format!("power = floor(power * {})", dice.pick(&["1.2", "1.5", "2"])),
        1 => format!("power += power // {} + 1", dice.roll(1..=5)),
        2 => format!("power = min({}, power + {gain})", dice.roll(6..=20)),
        _ => format!("power += {gain}"),
    }
}

fn dragon_like(dice: &Dice, size: i64) -> Vec<String> {
    let full = dice.roll(6..=10 + 4 * size);
    let threat = dice.pick(&[dice.roll(1..=full / 2), dice.roll(1..=full / 3), full / 2, full / 3, full / 2 + 1]);
    let cure = match dice.below(6) {
        0..=2 => format!("hp = {full}"),
        3 | 4 => format!("hp = min({full}, hp + {})", dice.roll(threat..=2 * full)),
        _ => format!("hp += {}", dice.roll(threat..=threat + 4)),
    };
    let weaker = format!("threat = max({}, threat - {})", dice.pick(&[0, 0, 1]), dice.roll(0..=3));
    let guard = format!(" when hp > {}", dice.roll(1..=threat + 1));
    let options = || rarely(dice, &[&guard, &guard, " charges 3"]);
    let mut actions = vec![
        format!("action attack{} {{ boss_hp -= power }}", options()),
        format!("action buff{} {{ {} }}", options(), growth(dice)),
        format!("action debuff {{ {} }}", dice.pick(&[&weaker, &weaker, &weaker, "threat = floor(threat * 0.8)"])),
    ];
    actions.retain(|action| action.contains("attack") || dice.percent(65));
    actions.push(format!("action cure{} {{ {cure} }}", rarely(dice, &[" charges 4", " cooldown 1"])));
    dice.shuffle(&mut actions);
    let mut lines = vec![
        format!("var hp = {}", dice.pick(&[full, full, dice.roll(1..=full)])),
        format!("var power = {}", dice.roll(1..=6)),
        format!("var boss_hp = {}", dice.roll(5..=40 * size)),
        format!("var threat = {threat}"),
    ];
    lines.extend(actions);
    if dice.percent(20) {
        // The blow comes first, so the action can be fatal, and healing is free of it.
        let blow = |line: &mut String| *line = line.replacen("{ ", "{ hp -= threat; ", 1);
        lines.iter_mut().filter(|line| !line.contains("cure")).for_each(blow);
    } else {
        lines.push(format!("{} {{ hp -= threat }}", dice.pick(&["after", "after", "after", "before"])));
    }
    lines.push(format!("win boss_hp <= 0\nlose hp <= 0\nminimize turns{}", rarely(dice, &[" within 30 turns"])));
    lines
}

fn mushmom_like(dice: &Dice, size: i64) -> Vec<String> {
    let (blow, rate) = (dice.roll(1..=4), dice.pick(&["1.1", "1.1", "1.05", "1.25", "1.5"]));
    let recovery = [format!("hp = floor(hp * {rate})"), format!("hp += {}", dice.roll(0..=3))];
    vec![
        format!("var hp = {}", dice.roll(1..=20 + 2 * size)),
        format!("var power = {}", dice.roll(1..=12)),
        format!("var boss_hp = {}", dice.roll(5..=40 * size)),
        format!("action attack {{ boss_hp -= power; hp -= {blow} }}"),
        format!("action counter {{ boss_hp -= {}; {} }}", dice.roll(0..=blow), recovery[dice.pick(&[0, 0, 1])]),
        format!("action buff {{ {}; hp -= {} }}", growth(dice), blow * dice.roll(1..=4)),
        "win boss_hp <= 0\nlose hp <= 0\nminimize turns".into(),
    ]
}

/// Every phase can win, so a best play may never come to the last.
fn spender(dice: &Dice, size: i64) -> Vec<String> {
    let health = dice.roll(5..=40 * size);
    let mut lines = vec![format!("var boss_hp = {health}\nvar spent = 0")];
    for spell in 0..dice.pick(&[2, 2, 3]) {
        let damage = dice.pick(&[dice.roll(1..=3), dice.roll(1..=12), dice.roll(1..=2 * health)]);
        let (cost, options) = (dice.roll(damage / 2..=damage + 1), rarely(dice, &[" charges 1", " charges 3"]));
        lines.push(format!("action spell{spell}{options} {{ spent += {cost}; boss_hp -= {damage} }}"));
    }
    lines.push(format!("win boss_hp <= 0\nminimize {}", dice.pick(&["spent", "spent", "spent + turns"])));
    lines
}

fn silksong_like(dice: &Dice, size: i64) -> Vec<String> {
    let full = dice.roll(3..=12 + 4 * size);
    let (blow, gain) = (dice.roll(1..=full * 2 / 3), dice.roll(0..=full));
    let heal = match dice.below(8) {
        0 => format!("hp += {gain}"),
        1 => format!("hp = {full}"),
        2 => format!("hp = min({full}, hp + {gain}); armor = 0"),
        3 => "armor = 0".into(),
        _ => format!("hp = min({full}, hp + {gain})"),
    };
    let mut lines = vec![
        format!("var hp = {full}\nvar armor = 1"),
        format!("{}action heal charges {} {{ {heal} }}", dice.pick(&["free ", "free ", ""]), dice.roll(0..=4 * size)),
    ];
    lines.push(match dice.below(6) {
        0 => format!("action endure {{ }}\nafter {{ hp -= {blow} }}"),
        1 | 2 => format!("action endure {{ if armor == 0 and hp <= {blow} {{ hp = 0 }} }}\nbefore {{ hp -= {blow} }}"),
        _ => format!("action endure {{ hp -= {blow} }}"),
    });
    lines.push(format!("lose hp <= 0\nmaximize turns{}", rarely(dice, &[" within 25 turns"])));
    lines
}
