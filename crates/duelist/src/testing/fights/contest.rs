//! Small fights of the kinds that contests set, in many spellings and with twists that break the methods' premises.

use super::counted::blow;
use super::{Dice, Flavour, Sample};

fn sample(seed: u64, lines: impl FnOnce(&Dice, &mut Vec<String>)) -> Sample {
    let mut text = Vec::new();
    lines(&Dice::new(seed), &mut text);
    Sample { seed, flavour: Flavour::Contest, text: text.join("\n") + "\n", strategy: None }
}

/// Health, mana and rage, which may be independent.
pub(crate) fn resources(seed: u64) -> Sample {
    sample(seed, |dice, lines| {
        let (turns, hit) = (dice.roll(3..=9), |most| blow(dice, "boss", &dice.roll(1..=most).to_string()));
        let hit = |most| if dice.percent(60) { format!("boss -= {}", dice.roll(1..=most)) } else { hit(most) };
        let (cost, cap, free) = (dice.roll(1..=3), dice.roll(2..=4), || if dice.percent(12) { "free " } else { "" });
        lines.push(format!("param blows = {}", dice.list(turns as usize, 0..=4)));
        lines.push(format!("var boss = {}\nvar hp = 9\nvar mana = {cap}\nvar rage = 0", dice.roll(4..=30)));
        let guard = dice.pick(&["", "", "", "when rage < 4", "cooldown 1"]);
        lines.push(format!("action attack {guard} {{ {}; rage = min(4, rage + {}) }}", hit(3), dice.roll(1..=2)));
        lines.push(format!("{}action skill when rage >= {cost} {{ rage -= {cost}; {} }}", free(), hit(8)));
        let twist = dice.pick(&["", "", "", "", "", "; boss += 2", "; hp -= 1", "; rage = 0", "; boss -= mana"]);
        lines.push(format!("action spell when mana >= {cost} {{ {}; mana -= {cost}{twist} }}", hit(9)));
        let others = [
            format!("action ether {} {{ mana = min({cap}, mana + 2) }}", dice.pick(&["", "when mana < 2"])),
            format!("{}action heal {} {{ hp = min(9, hp + 5) }}", free(), dice.pick(&["when hp < 7", "charges 1"])),
            format!("action poke when true {{ {} }}", hit(2)),
        ];
        lines.extend(others.into_iter().zip([80, 80, 20]).filter(|it| dice.percent(it.1)).map(|it| it.0));
        let mut close = vec![dice.pick(&["hp -= blows[turns]", "hp -= 2"])];
        close.extend(dice.percent(30).then(|| dice.pick(&["boss += 1", "boss -= 1", "mana = min(2, mana + 1)"])));
        dice.shuffle(&mut close);
        lines.push(format!("{} {{ {} }}\nlose hp <= 0", dice.pick(&["after", "after", "before"]), close.join("; ")));
        let goals = ["win boss <= 0\nminimize turns", "win boss < 0\nminimize turns", "win boss == 0\nminimize turns"];
        let goal =
            if dice.percent(30) { dice.pick(&["minimize boss", "maximize 50 - 2 * boss"]) } else { dice.pick(&goals) };
        lines.push(format!("{goal} within {turns} turns"));
    })
}

/// A row of monsters that something else kills in order, while the player may hit any.
pub(crate) fn procession(seed: u64) -> Sample {
    sample(seed, |dice, lines| {
        let (size, shot, tower) = (2 + dice.below(3), dice.roll(2..=4).to_string(), dice.roll(1..=4).to_string());
        lines.push(format!("param bounty = {}", dice.list(size, -2..=9)));
        lines.push(format!("var foe = {}\nvar gold = 0\nvar hp = {}", dice.list(size, 1..=7), dice.roll(3..=12)));
        let (hit, fire) = (blow(dice, "foe[i]", &shot), blow(dice, "foe[i]", &tower));
        let body = match dice.below(4) {
            0 => format!("{hit}; if foe[i] <= 0 {{ gold += bounty[i] }}"),
            1 => format!("together {{ {hit}; gold += if foe[i] <= 0 then bounty[i] else -1 }}"),
            _ => format!("if foe[i] <= {shot} {{ gold += bounty[i] }}; {hit}"),
        };
        lines.push(format!(
            "action shoot[i in 1..{size}] {} when foe[i] > 0 {{ {body} }}",
            dice.pick(&["", "", "", "charges 2"])
        ));
        lines.extend(dice.percent(80).then(|| "action wait { }".into()));
        let others = [
            "action bomb charges 1 { foe = [max(0, it - 1) for it in foe] }",
            "free action nudge charges 1 { foe[1] += 1 }",
        ];
        lines.extend(dice.percent(20).then(|| dice.pick(&others).into()));
        if dice.percent(20) {
            lines.truncate(2);
            let strike = |amount| {
                format!(
                    "{}; if foe[at] <= 0 {{ gold += bounty[at]; at = min({size}, at + 1) }}",
                    blow(dice, "foe[at]", amount)
                )
            };
            lines.push(format!(
                "var at = 1\naction jab {{ {} }}\naction smash {{ hp -= 1; {} }}",
                strike("1"),
                strike(&shot)
            ));
        }
        let close = match dice.below(6) {
            0 => format!("for k in 1..{size} {{ let i = {size} + 1 - k; if foe[i] > 0 {{ {fire}; break }} }}"),
            1 => format!(
                "if turns % 2 == 0 and turns <= 2 * {size} {{ let i = turns // 2; hp -= max(0, foe[i]); foe[i] = 0 }}"
            ),
            2 => format!("for i in 1..{size} {{ if foe[i] > 0 {{ hp -= 1; {fire}; gold -= 1; break }} }}"),
            _ => format!("for i in 1..{size} {{ if foe[i] > 0 {{ {fire}; break }} }}"),
        };
        lines.push(format!("{} {{ {close} }}\nlose hp <= 0", dice.pick(&["after", "after", "before"])));
        let wins = [
            "win max(foe) == 0",
            "win max(foe) <= 0",
            "win all(it < 1 for it in foe)",
            "win foe[2] <= 0",
            "win turns > 4",
            "",
        ];
        lines.push(dice.pick(&wins).into());
        let goal =
            dice.pick(&["maximize gold", "maximize gold", "maximize gold - turns", "minimize turns", "minimize gold"]);
        lines.push(format!("{goal} within {} turns", dice.roll(4..=16)));
    })
}

/// Purchases with no limit of their own, and then blows that need no choice.
pub(crate) fn shop(seed: u64) -> Sample {
    sample(seed, |dice, lines| {
        let roll = || dice.roll(1..=6);
        lines.push(format!(
            "var hp = {}\nvar attack = {}\nvar armour = {}\nvar boss = {}",
            roll(),
            roll(),
            roll(),
            roll()
        ));
        lines.push("var spent = 0\nvar is_open = true".into());
        let mut goods = ["hp", "attack", "armour"].map(|stat| {
            format!("free action buy_{stat} when is_open {{ spent += {}; {stat} += {} }}", 1 + roll(), dice.roll(1..=2))
        });
        dice.shuffle(&mut goods);
        lines.extend(goods.into_iter().take(2 + dice.below(2)));
        let blows = format!("boss -= max(0, attack - {}); hp -= max(0, {} - armour)", roll(), 2 + roll());
        let blows = if dice.percent(50) { format!("together {{ {blows} }}") } else { blows };
        lines.push(format!("action clash {{ is_open = false; {blows} }}\nwin boss <= 0\nlose hp <= 0\nminimize spent"));
    })
}

/// Encounters in a fixed order, read from lists that are too long for the prover to split by cases.
pub(crate) fn gauntlet(seed: u64) -> Sample {
    sample(seed, |dice, lines| {
        let size = 13 + dice.below(4);
        lines.push(format!("param a = {}\nparam b = {}", dice.list(size, -1..=3), dice.list(size, 0..=2)));
        lines.push(format!("var at = 0\nvar hp = {}\nvar paid = 0", dice.roll(2..=8)));
        let index = || dice.pick(&["at + 1", "at + 1", "turns", "1 + hp % 3", "min(13, hp)"]);
        lines.push(format!("action fight {{ hp = min(8, hp - a[{}]); at += 1 }}", index()));
        lines.push(format!(
            "action bribe {{ paid += {}; at += 1 }}",
            dice.pick(&[format!("b[{}]", index()), "1".into()])
        ));
        lines.extend(dice.percent(40).then(|| format!("action dash when hp > b[{}] {{ hp -= 1; at += 2 }}", index())));
        lines.push(format!(
            "win at >= {}\nlose hp <= 0\n{}",
            dice.roll(4..=12),
            dice.pick(&["minimize paid", "maximize hp - paid"])
        ));
    })
}

/// A level that must meet demands at known turns.
pub(crate) fn demands(seed: u64) -> Sample {
    sample(seed, |dice, lines| {
        let (size, mut turn) = (1 + dice.below(4), 0);
        let times = Vec::from_iter((0..size).map(|_| {
            turn += dice.roll(1..=9);
            turn
        }));
        lines.push(format!("param due = {times:?}\nparam need = {}", dice.list(size, 0..=8)));
        lines.push(format!("var level = {}\nvar spent = 0\nvar next = 1\nvar failed = false", dice.roll(0..=2)));
        // Some count downward, so that less of the level costs more.
        let (sign, up, down) = dice.pick(&[("", "+", "-"), ("", "+", "-"), ("-", "-", "+")]);
        let upkeep = || format!("spent += {} * {sign}level + {}", dice.roll(0..=2), dice.roll(0..=2));
        let actions = [
            (format!("action grow when {sign}level > {} {{ level {up}= 1; {} }}", dice.roll(-2..=0), upkeep()), 95),
            (format!("action begin {{ level = {sign}{}; {} }}", dice.roll(1..=2), upkeep()), 80),
            ("action rest { level = 0 }".into(), 85),
            (format!("action surge when {sign}level < 6 {{ {}; level {up}= {} }}", upkeep(), dice.roll(2..=3)), 25),
            (format!("action fade when {sign}level > 1 {{ level {down}= 2; {} }}", upkeep()), 25),
            (format!("action hold when turns > 4 {{ {} }}", upkeep()), 20),
        ];
        lines.extend(actions.into_iter().filter(|it| dice.percent(it.1)).map(|it| it.0));
        let test = format!("if {sign}level {} need[next]", dice.pick(&["<", "<", "<", "<=", "!="]));
        let miss = dice.pick(&["failed = true", "failed = true", "spent += 20"]);
        let toll = dice.pick(&["", "", "", "; level = 0"]);
        lines.push(format!("after {{ if turns == due[next] {{ {test} {{ {miss} }}{toll}; next += 1 }} }}"));
        let goal = dice.pick(&[
            "minimize spent",
            "minimize spent",
            "maximize turns - spent",
            "minimize spent within 20 turns",
        ]);
        lines.push(format!("win next > {size}\nlose failed\n{goal}"));
    })
}
