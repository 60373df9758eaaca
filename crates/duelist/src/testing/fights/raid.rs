//! Short raid rotations: a turn limit, a total to raise, and several small mechanics that bear on one another.

use super::{Dice, Flavour, Sample};

pub(crate) fn raid(seed: u64) -> Sample {
    let dice = Dice::new(seed);
    let (mut lines, mut after, mut factors) =
        (vec![format!("var damage = {}\ntimer fury = 0", dice.roll(0..=9))], Vec::new(), Vec::new());
    let mut goal = dice.pick(&["maximize damage", "maximize damage", "minimize 7 - 2 * damage", "maximize damage / 3"]);
    let mut has_filler = true;
    let mut features: Vec<_> = (0..11).collect();
    dice.shuffle(&mut features);
    for feature in &features[..dice.pick(&[3, 4, 4])] {
        let (big, short, free) = (dice.roll(9..=40), dice.roll(1..=3), dice.pick(&["", "free "]));
        lines.push(match feature {
            0 => format!("{free}action smash cooldown {short} {{ do hit({big}) }}"),
            1 => format!("{free}action dash charges 2 recharge {} {{ do hit({}) }}", short + 1, big / 2),
            2 => {
                factors.push(dice.pick(&["(if fury > 0 then 1.5 else 1)", "(1 + fury / 4)", "(if fury == 1 then 2 else 1)"]));
                format!("{free}action enrage cooldown {} {{ fury = {} }}", short + 2, short + 1)
            }
            3 => {
                after.push(format!("if burning > 0 {{ do hit({}); burning -= 1 }}", big / 4));
                format!("var burning = 0\naction ignite {{ burning = min(4, burning + {}) }}", short + 1)
            }
            4 => {
                after.push(dice.pick(&["mana = min(6, mana + 1)", "if mana < 5 { mana += turns % 2 }", "mana += 1"]).into());
                goal = dice.pick(&[goal, goal, "maximize damage + mana * mana"]);
                let (cost, dealt) = dice.pick(&[("3", ""), ("mana", " + 3 * mana")]);
                format!("var mana = {short}\naction blast when mana >= 3 {{ do hit({big}{dealt}); mana -= {cost} }}")
            }
            5 => format!(
                "var combo = 0\naction open {{ combo = 1; do hit({short}) }}\n\
                 action finish when combo == 1 {{ combo = 0; do hit({big}) }}"
            ),
            6 => {
                after.push("weaves = 0".into());
                format!(
                    "var weaves = 0\nvar heat = 0\n\
                     free action stoke when weaves < 2 {{ weaves += 1; heat = min({short}, heat + 1) }}\n\
                     free action vent when weaves < 2 and heat > 0 {{ weaves += 1; do hit(heat * heat); heat = 0 }}"
                )
            }
            7 => format!(
                "var hp = {}\nlose hp <= 0\n{free}action sacrifice {{ do hit({big}); hp -= {short}; do hit(1) }}",
                dice.roll(2..=5)
            ),
            8 => format!("var marks = 0\nwin marks >= {short}\naction mark {{ marks += 1; do hit(-{short}) }}"),
            9 => {
                has_filler = false;
                format!("action bomb charges {} {{ do hit({}) }}", short + 1, big - 20)
            }
            _ => format!(
                "var runes = [0, 1]\nvar next = 1\naction carve {{ runes[next] = min(2, runes[next] + 1); next = 3 - next }}\n\
                 action read[i in 1..2] when runes[i] > 0 {{ do hit({big} * runes[i] - runes[3 - i]); runes[i] = 0 }}"
            ),
        });
    }
    factors.push("p");
    lines.insert(1, format!("rule hit(p) {{ damage += floor({}) }}", factors.join(" * ")));
    lines.extend(has_filler.then(|| format!("action jab {{ do hit({}) }}", dice.roll(3..=9))));
    lines.push(format!("after {{ {} }}", after.join("; ")));
    lines.push(format!("{goal} within {} turns", dice.roll(3..=9)));
    Sample { seed, flavour: Flavour::GameLike, text: lines.join("\n") + "\n", strategy: None }
}
