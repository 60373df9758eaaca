//! Long fights: one big counter, worn down by a rotation with few states.

use super::Dice;

pub(super) fn fight(dice: &Dice) -> String {
    let (mut variables, mut actions, mut after) = (vec![("spent", 0)], Vec::new(), Vec::new());
    let counts_up = dice.percent(20);
    let size = dice.roll(60..=240);
    let hit =
        |damage: &str| format!("spent += {}; left {}= {damage}", dice.roll(0..=4), if counts_up { '+' } else { '-' });
    let mut jab = dice.roll(1..=4).to_string();
    let mut features = [0, 1, 2, 3, 4, 5, 6];
    dice.shuffle(&mut features);
    for feature in &features[..dice.pick(&[1, 2, 2])] {
        let (damage, short) = (dice.roll(4..=11).to_string(), dice.roll(1..=3));
        match feature {
            0 => {
                let free = dice.pick(&["", "", "free "]);
                actions.push(format!("{free}action smash cooldown {} {{ {} }}", dice.roll(1..=5), hit(&damage)));
            }
            1 => {
                variables.push(("energy", dice.roll(0..=4)));
                let cost = short + 1;
                actions.push(format!("action blast when energy >= {cost} {{ energy -= {cost}; {} }}", hit(&damage)));
                after.push(dice.pick(&["energy = min(4, energy + 1)", "energy = min(5, energy + 2)"]).to_owned());
            }
            2 => {
                variables.push(("burning", 0));
                actions.push(format!("action ignite {{ burning = {} }}", short + 1));
                after.push(format!("if burning > 0 {{ {}; burning -= 1 }}", hit(&short.to_string())));
            }
            3 => {
                variables.push(("fury", 0));
                actions.push(format!("action enrage {{ fury = {} }}", short + 2));
                after.push("fury = max(0, fury - 1)".into());
                jab = format!("floor({jab} * (if fury > 0 then 2.5 else 1))");
            }
            4 => {
                let clock = dice.pick(&["turns", "turns", "left"]);
                jab = format!("(if {clock} % {} == 1 then {damage} else {jab})", short + 1);
            }
            5 => actions.push(format!("action bomb charges {short} {{ {} }}", hit(&dice.roll(9..=30).to_string()))),
            _ => {
                actions.push(format!("action cast[i in 1..2] {{ spent += i; {} }}", hit(&format!("{short} * i + 1"))));
                after.extend(dice.percent(40).then(|| hit(&format!("-{short}"))));
            }
        }
    }
    variables.push(("left", if counts_up { 0 } else { size }));
    let mut lines: Vec<_> = variables.iter().map(|(name, start)| format!("var {name} = {start}")).collect();
    lines.push(format!("action jab {{ {} }}", hit(&jab)));
    lines.extend(actions);
    lines.push(format!("after {{ {} }}", after.join("; ")));
    lines.push(match (counts_up, dice.percent(15)) {
        (true, _) => format!("win left >= {size}"),
        (false, true) => "win left == 0\nlose left < 0".into(),
        (false, false) => "win left <= 0".into(),
    });
    lines.push(match dice.below(10) {
        0 | 1 => "minimize spent".into(),
        2 => "minimize spent + turns".into(),
        3 => format!("minimize turns within {} turns", size / dice.roll(3..=6)),
        4 => dice.pick(&["maximize turns", "maximize spent"]).into(),
        _ => "minimize turns".into(),
    });
    lines.join("\n") + "\n"
}
