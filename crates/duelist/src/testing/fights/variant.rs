//! A bundled huge fight with one or two of its rules changed, at any size.

use super::{Dice, Flavour, Sample};

/// A fight's text in pieces, which changes edit. `HIT(amount)` hurts the boss, and `BLOW` is what the boss deals.
#[derive(Default)]
struct Draft {
    variables: Vec<String>,
    actions: Vec<String>,
    after: Vec<String>,
    /// Of `amount`, and of the boss's usual blow.
    damage: String,
    blow: String,
    /// The hero's full health and the boss's usual blow, or zeros if the hero cannot lose.
    health: i64,
    attack: i64,
    has_second_boss: bool,
    has_clamp: bool,
    goal: String,
}

const CHANGES: usize = 16;

/// The boss has between one and two times `size` health.
pub(crate) fn variant(seed: u64, size: i64) -> Sample {
    let dice = Dice::new(seed);
    let (mut draft, boss) = (Draft::base(&dice, size), dice.roll(size..=2 * size));
    let mut changes: Vec<_> = (0..CHANGES).collect();
    dice.shuffle(&mut changes);
    let count = dice.pick(&[1, 2]);
    changes.into_iter().filter(|&change| draft.change(&dice, change, boss).is_some()).take(count).for_each(drop);
    Sample { seed, flavour: Flavour::Duel, text: draft.text(&dice, boss), strategy: None }
}

impl Draft {
    fn base(dice: &Dice, size: i64) -> Draft {
        let mut draft = Draft { damage: "amount".into(), goal: "minimize turns".into(), ..Draft::default() };
        let mut add = |variables: &[String], actions: &[String]| {
            draft.variables.extend_from_slice(variables);
            draft.actions.extend_from_slice(actions);
        };
        let unit = if size < 1_000_000 { 3 } else { 50 };
        let (attack, turns) = (dice.roll(unit..=4 * unit), dice.roll(3..=7));
        let health = attack * turns + dice.roll(1..=attack);
        let (mut blow, mut after) = (attack.to_string(), Vec::new());
        let base = dice.pick(&["dragon", "dragon", "modcrab", "katana", "rotation"]);
        match base {
            "dragon" => {
                blow = "boss_power".into();
                add(
                    &[format!("power = {}", dice.roll(4..=11)), format!("boss_power = {attack}")],
                    &[
                        "action attack { HIT(power) }".into(),
                        format!("action buff {{ power += {} }}", dice.roll(1..=9)),
                        format!("action cure {{ hp = {health} }}"),
                        format!(
                            "action debuff {{ boss_power = max(0, boss_power - {}) }}",
                            dice.pick(&[0, 0, 1, 3, 5])
                        ),
                    ],
                );
            }
            "modcrab" => add(
                &[],
                &[
                    format!("action attack {{ HIT({}) }}", dice.roll(5..=15)),
                    format!("action cure {{ hp += {} }}", dice.roll(2 * attack + 1..=5 * attack)),
                ],
            ),
            "katana" => {
                for sword in 1..=dice.roll(1..=3) {
                    let (swung, thrown) = (dice.roll(8..=45), dice.roll(20..=200));
                    add(
                        &[format!("held{sword} = true")],
                        &[
                            format!("action swing{sword} when held{sword} {{ HIT({swung}) }}"),
                            format!("action throw{sword} when held{sword} {{ held{sword} = false; HIT({thrown}) }}"),
                        ],
                    );
                }
            }
            _ => {
                let (jab, smash, cost) = (dice.roll(8..=21), dice.roll(40..=95), dice.roll(3..=5));
                after.push("fury = max(0, fury - 1); energy = min(8, energy + 1)".into());
                let hit = |amount| format!("HIT(if fury > 0 then {amount} * 3 // 2 else {amount})");
                add(
                    &["energy = 6".into(), "fury = 0".into()],
                    &[
                        format!("action attack {{ {}; energy = min(8, energy + 1) }}", hit(jab)),
                        format!("action slam when energy >= {cost} cooldown 2 {{ {}; energy -= {cost} }}", hit(smash)),
                        "action enrage cooldown 6 { fury = 4 }".into(),
                    ],
                );
            }
        }
        if ["dragon", "modcrab"].contains(&base) {
            (draft.health, draft.attack) = (health, attack);
        }
        Draft { blow, after, ..draft }
    }

    /// `None` if the change makes no sense here.
    fn change(&mut self, dice: &Dice, change: usize, boss: i64) -> Option<()> {
        let Draft { health, attack, damage, blow, .. } = self;
        let (small, edge) = (dice.roll(1..=4), boss / dice.roll(2..=5));
        if change < 6 && *health == 0 {
            return None;
        }
        match change {
            0 => *blow = format!("(if boss < {edge} then {blow} * 3 // 2 else {blow})"),
            1 => *blow = format!("(if turns % {} == 0 then {blow} * 3 // 2 else {blow})", small + 1),
            2 => self.actions.push(format!(
                "free action potion charges {small} {{ hp = max(hp, min({health}, hp + {attack} * 2)) }}"
            )),
            3 => self.edit("action cure ", &format!("action cure cooldown {} ", dice.roll(1..=2)))?,
            4 => {
                self.edit("action cure {", "action cure when mana >= 2 { mana -= 2;")?;
                self.variables.push("mana = 6".into());
                self.after.push("mana = min(6, mana + 1)".into());
            }
            5 => {
                *blow = format!("(if shield > 0 then 0 else {blow})");
                self.variables.push("shield = 0".into());
                self.actions.push(format!("action guard cooldown {} {{ shield = 3 }}", 3 + small));
                self.after.push("shield = max(0, shield - 1)".into());
            }
            6 => *damage = format!("(if boss < {edge} then 2 * {damage} else {damage})"),
            7 => *damage = format!("max(1, {damage} - {small})"),
            8 => *damage = format!("min({damage}, {})", boss.isqrt() / small + 10),
            9 => self.after.push(format!("if boss > 0 {{ boss = min({boss}, boss + {}) }}", dice.roll(1..=3))),
            10 => self.has_second_boss = true,
            11 => self.has_clamp = true,
            12 => {
                self.variables.push("poison = 0".into());
                self.actions.push(format!("action venom {{ poison = {} }}", 2 + small));
                self.after.push(format!("if poison > 0 {{ boss -= {}; poison -= 1 }}", dice.roll(2..=20)));
            }
            13 => self.actions.push(format!("action bomb charges {small} {{ HIT({}) }}", dice.roll(50..=400))),
            14 => self.actions.push(format!("action smash cooldown {small} {{ HIT({}) }}", dice.roll(20..=60))),
            _ if *health == 0 => {
                self.variables.push("gold = 0".into());
                self.actions.push(format!("action milk {{ gold += {small}; HIT(1) }}"));
                self.goal = format!("maximize gold within {} turns", boss / dice.roll(4..=8));
            }
            _ => return None,
        }
        Some(())
    }

    fn edit(&mut self, old: &str, new: &str) -> Option<()> {
        let action = self.actions.iter_mut().find(|action| action.contains(old))?;
        *action = action.replace(old, new);
        Some(())
    }

    fn text(mut self, dice: &Dice, boss: i64) -> String {
        let hurt = |name: &str| match self.has_clamp {
            true => format!("{name} = max(0, {name} - {})", self.damage),
            false => format!("{name} -= {}", self.damage),
        };
        let (hit, last) = match self.has_second_boss {
            true => (format!("if boss > 0 {{ {} }} else {{ {} }}", hurt("boss"), hurt("second")), "second"),
            false => (hurt("boss"), "boss"),
        };
        let mut lines = vec![format!("rule hit(amount) {{ {hit} }}")];
        self.variables.extend(
            [format!("boss = {boss}")].into_iter().chain(self.has_second_boss.then(|| format!("second = {boss}"))),
        );
        if self.health > 0 {
            self.variables.push(format!("hp = {}", self.health));
            self.after.insert(0, format!("hp -= {}", self.blow));
            lines.push(dice.pick(&["lose hp <= 0", "lose hp < 1"]).into());
        }
        dice.shuffle(&mut self.actions);
        lines.splice(..0, self.variables.iter().map(|variable| format!("var {variable}")));
        lines.extend(self.actions.iter().map(|action| action.replace("HIT(", "do hit(")));
        lines.push(format!("after {{ {} }}", self.after.join("; ")));
        lines.push(dice.pick(&[format!("win {last} <= 0"), format!("win not ({last} > 0)")]));
        lines.join("\n") + "\n" + &self.goal + "\n"
    }
}
