//! Seeded random fights of the regular kind.

use std::fmt::Write;

use fastrand::Rng;

use crate::model::setup::Setup;

fn damage(random: &mut Rng) -> String {
    let low = random.i32(1..8);
    match random.u8(..6) {
        0 => format!("2d{}", random.i32(2..4)),
        1 => format!("pick([{low}, {}, {}])", low + 1, low + 5),
        2 => format!("{low} * weighted([3, 1])"),
        3 => format!("roll({low}..{}) * (if chance(0.1) then 2 else 1)", low + 1),
        _ => format!("roll({low}..{})", low + random.i32(0..4)),
    }
}

fn odds(random: &mut Rng) -> &'static str {
    ["1", "0.9", "0.75", "2 / 3", "0.5"][random.usize(..5)]
}

pub(super) fn regular(seed: u64) -> (String, Setup) {
    let random = &mut Rng::with_seed(seed);
    let (health, boss) = (random.i32(12..32), random.i32(10..30));
    let mut text = format!("var hp = {health}\nvar boss = {boss}\nvar shield = 0\nvar cost = 0\nvar taken = 0\n");
    let smash = ["", "", "cooldown 1", "when hp > 5", "when 3 * hp < 40 or hp == 20"][random.usize(..5)];
    let recoil = ["", "", "else { hp -= 2 }", "else { cost += 3 }"][random.usize(..4)];
    for (name, options, miss) in [("strike", "", ""), ("smash", smash, recoil)] {
        let (price, odds, damage) = (random.i32(1..4), odds(random), damage(random));
        _ = writeln!(
            text,
            "action {name} {options} {{ cost += {price}; if chance({odds}) {{ boss -= {damage} }} {miss} }}"
        );
    }
    let heal = [format!("min({health}, hp + 9)"), "hp + roll(4..6)".into(), health.to_string()];
    let free = if random.u8(..4) == 0 { "free " } else { "" };
    _ = writeln!(text, "{free}action potion charges {} {{ hp = {} }}", random.i32(0..3), heal[random.usize(..3)]);
    let extras = [
        "action guard charges 1 { shield = 2 }",
        "action drain charges 1 { let dealt = 1d3; together { boss -= dealt; hp += dealt } }",
        "action flurry { for i in 1..3 { if chance(0.5) { break }; boss -= 1d4 } }",
    ];
    _ = writeln!(text, "{}", extras.get(random.usize(..6)).unwrap_or(&""));
    let twists = [
        "if turns % 3 == 0 { hp -= 3 }",
        "if turns % 3 == 1 and chance(0.5) { hp -= 4 }",
        "if boss < 9 { hp -= 2 }",
        "if hp < 6 and chance(0.25) { hp -= 1 }",
        "taken = min(1, taken)",
    ];
    let block = if random.u8(..5) == 0 { "before" } else { "after" };
    let (twist, odds, damage) = (twists.get(random.usize(..8)).unwrap_or(&""), odds(random), damage(random));
    _ = writeln!(
        text,
        "{block} {{\nif shield > 0 {{ shield -= 1 }} else if chance({odds}) {{ hp -= {damage} }}\n{twist}\n}}"
    );
    text += "strategy wary { potion when hp <= 8; smash when boss > 12 and hp != 9; strike }\n";
    text += match random.u8(..10) {
        0 => "lose hp <= 0\nwin boss <= 0\nmaximize chance within 5 turns\n",
        1 => "win hp <= 0 or boss <= 0\nminimize turns\n",
        2 => "win hp <= 0 or boss <= 0\nminimize cost\n",
        3 => "lose hp <= 0 or boss <= 0\nmaximize turns\n",
        _ => "lose hp <= 0\nwin boss <= 0\nmaximize chance\n",
    };
    (text, if random.u8(..4) == 0 { Setup::default().strategy("wary") } else { Setup::default() })
}

/// Fights whose lane moves both ways, or that restart, stall, switch, or throw pools.
pub(super) fn looping(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let (health, boss, step) = (random.i32(6..16), random.i32(8..45), [1, 1, 1, 10][random.usize(..4)]);
    let mut text = format!("var hp = [{health}, {}]\nvar who = 1\nvar boss = {}\n", random.i32(0..5), boss * step);
    text += "var cost = 0\nvar faces = fill(3, 0)\n";
    _ = writeln!(
        text,
        "action strike {{ cost += 1; if chance({}) {{ boss -= {step} * {} }} }}",
        odds(random),
        damage(random)
    );
    let actions = [
        format!("action heal {{ cost += 2; hp[who] = min({health}, hp[who] + 1d3) }}"),
        "action switch when hp[3 - who] > 0 { cost += 1; who = 3 - who }".into(),
        "action wait { cost += 1 }".into(),
        "free action think { cost += 1d2 }".into(),
        "action halve charges 1 { cost += 1; if chance(0.5) { boss = boss // 2 } }".into(),
        format!("action aim {{ cost += 1; if chance(1 / (1 + boss % 3)) {{ boss -= 4 * {step} }} }}"),
        format!(
            "action volley {{ cost += 3; together {{ for i in 1..3 {{ if i <= hp[who] and 1d3 <= 1 {{ boss -= {step} }} }} }} }}"
        ),
        format!(
            "action pool {{ cost += 2; for i in 1..3 {{ faces[1d3] += 1 }}; boss -= {step} * faces[3]
            if faces[1] >= 2 {{ hp[who] -= 1 }}; boss -= {step} * min(1, faces[2]); faces = fill(3, 0) }}"
        ),
        format!(
            "action drain charges 2 {{ cost += 1; let was = boss; boss -= {step} * 1d3; if was - boss > {step} {{ hp[1] += 1 }} }}"
        ),
    ];
    actions.iter().filter(|_| random.u8(..4) == 0).for_each(|action| _ = writeln!(text, "{action}"));
    let regenerates = [String::new(), format!("boss = min({}, boss + {step})", boss * step)];
    let is_awake = ["true", "true", "boss > 6", "hp[1] > 3"][random.usize(..4)];
    _ = writeln!(text, "after {{\nif {is_awake} and chance({}) {{ hp[who] = max(0, hp[who] - 1d3) }}", odds(random));
    _ = writeln!(text, "{}\nif hp[who] <= 0 {{ who = 3 - who }}", regenerates[random.usize(..2)]);
    let restart = format!("if max(hp) <= 0 {{ cost += 9; hp = [{health}, 0]; who = 1; boss = {} }}\n}}\n", boss * step);
    text += &match random.u8(..6) {
        0 => restart + "win boss <= 0\nminimize turns\n",
        1 => restart + "win boss <= 0\nminimize cost\n",
        2 => "}\nwin boss <= 0 or max(hp) <= 0\nminimize cost\n".into(),
        _ => "}\nwin boss <= 0\nlose max(hp) <= 0\nmaximize chance\n".into(),
    };
    text
}
