//! Fights such as a game would have: mostly monotone, and often with one twist that spoils a tempting proof.

use super::Dice;

#[derive(Default)]
struct Action {
    name: &'static str,
    is_free: bool,
    guards: Vec<String>,
    options: String,
    body: Vec<String>,
}

/// A fight in parts, which features and twists add to.
#[derive(Default)]
struct Draft {
    full_health: i64,
    variables: Vec<(&'static str, i64)>,
    before: Vec<String>,
    actions: Vec<Action>,
    after: Vec<String>,
    wins: Vec<String>,
    losses: Vec<String>,
    goal: String,
}

pub(super) fn fight(dice: &Dice) -> String {
    let full_health = dice.roll(4..=16);
    let mut draft = Draft {
        full_health,
        variables: vec![("hp", full_health), ("boss_hp", dice.pick(&[dice.roll(4..=16), dice.roll(12..=40)]))],
        wins: vec!["boss_hp <= 0".into()],
        losses: vec!["hp <= 0".into()],
        ..Draft::default()
    };
    let is_plain = dice.percent(45);
    draft.add_offence(dice);
    draft.add_defence(dice, is_plain);
    if dice.percent(80) {
        draft.add_heal(dice);
    }
    if is_plain && dice.percent(75) {
        draft.goal = "minimize turns".into();
    } else {
        (0..if is_plain { 0 } else { dice.roll(1..=2) }).for_each(|_| draft.add_extra(dice));
        draft.choose_goal(dice);
    }
    if dice.percent(55) {
        draft.twist(dice);
    }
    dice.shuffle(&mut draft.actions);
    draft.text(dice)
}

impl Draft {
    /// False if it is declared already.
    fn declare(&mut self, name: &'static str, start: i64) -> bool {
        let is_new = self.variables.iter().all(|(other, _)| *other != name);
        self.variables.extend(is_new.then_some((name, start)));
        is_new
    }

    fn action(&mut self, name: &'static str, body: &str) -> &mut Action {
        self.actions.retain(|action| action.name != name);
        self.actions.push(Action { name, body: body.split("; ").map(Into::into).collect(), ..Action::default() });
        self.actions.last_mut().unwrap()
    }

    fn add_offence(&mut self, dice: &Dice) {
        if dice.percent(45) {
            self.action("attack", &format!("boss_hp -= {}", dice.roll(1..=4)));
            return;
        }
        self.declare("power", dice.roll(1..=5));
        let damage = dice.pick(&["power", "power", "power", "floor(power * 1.5)", "max(1, power - 2)", "power // 2"]);
        self.action("attack", &format!("boss_hp -= {damage}"));
        let (gain, cap) = (dice.roll(0..=3), dice.roll(3..=9));
        let buff = match dice.below(7) {
            0 => format!("power = floor(power * 1.5); hp -= {gain}"),
            1 => "power *= 2".into(),
            2 | 3 => format!("power = min({cap}, power + {gain})"),
            _ => format!("power += {gain}"),
        };
        self.action("buff", &buff);
    }

    fn add_defence(&mut self, dice: &Dice, is_plain: bool) {
        let strength = dice.roll(1..=self.full_health * 3 / 5);
        let mut blow = strength.to_string();
        if dice.percent(40) {
            self.declare("threat", strength);
            let weaker = format!("threat = max({}, threat - {})", dice.pick(&[0, 0, 1]), dice.roll(0..=2));
            self.action("debuff", dice.pick(&[&weaker, &weaker, &weaker, "threat = threat // 2", "threat -= 1"]));
            blow = "threat".into();
        }
        let (period, more) = (dice.roll(2..=4), dice.roll(1..=3));
        let blow = match if is_plain { 0 } else { dice.below(7) } {
            1 | 2 => format!("if turns % {period} == {} then {blow} + {more} else {blow}", dice.roll(0..=1)),
            3 => format!("if boss_hp <= {} then floor({blow} * 1.5) + 1 else {blow}", dice.roll(2..=9)),
            4 => format!("if turns > {} then {blow} + {more} else {blow}", dice.roll(2..=8)),
            5 => {
                self.declare("shield", 0);
                self.action("guard", &format!("shield = {period}"));
                self.before.push("shield = max(0, shield - 1)".into());
                format!("if shield > 0 then {blow} // 2 else {blow}")
            }
            _ => blow,
        };
        match dice.below(12) {
            0 => self.before.push(format!("hp -= {blow}")),
            1 => self.actions.iter_mut().for_each(|action| action.body.push(format!("hp -= {blow}"))),
            _ => self.after.push(format!("hp -= {blow}")),
        }
    }

    fn add_heal(&mut self, dice: &Dice) {
        let (full, gain) = (self.full_health, dice.roll(2..=10));
        let heal = self.action(
            "heal",
            &match dice.below(8) {
                0..=2 => format!("hp = {full}"),
                3..=5 => format!("hp = min({full}, hp + {gain})"),
                6 => format!("hp += {gain}"),
                _ => format!("hp = min({}, floor(hp * 1.5))", 2 * full),
            },
        );
        heal.is_free = dice.percent(25);
        if dice.percent(if heal.is_free { 80 } else { 20 }) {
            heal.options = format!(" charges {}", dice.roll(1..=4));
        } else if dice.percent(if heal.is_free { 80 } else { 15 }) {
            heal.options = format!(" cooldown {}", dice.roll(0..=3));
        }
    }

    fn add_extra(&mut self, dice: &Dice) {
        let (damage, small) = (dice.roll(3..=8), dice.roll(1..=3));
        match dice.below(7) {
            0 | 1 if self.declare("mana", dice.roll(0..=6)) => {
                let cast = self.action("cast", &format!("mana -= {small}; boss_hp -= {damage}"));
                cast.guards.push(format!("mana >= {small}"));
                match dice.below(4) {
                    0 => self.after.push("mana = min(5, mana + 1)".into()),
                    1 => _ = self.action("rest", "mana = min(6, mana + 3)"),
                    2 => _ = self.action("rest", "mana += 2"),
                    _ => {}
                }
            }
            2 if self.declare("poisoned", 0) => {
                let poison = self.action("poison", &format!("poisoned = {}", dice.roll(2..=4)));
                poison.guards.extend(dice.percent(50).then(|| "poisoned == 0".into()));
                let ticks = if dice.percent(50) { &mut self.before } else { &mut self.after };
                ticks.insert(0, format!("if poisoned > 0 {{ boss_hp -= {small}; poisoned -= 1 }}"));
            }
            3 => {
                let bomb = self.action("bomb", &format!("boss_hp -= {damage}"));
                (bomb.is_free, bomb.options) = (dice.percent(40), format!(" charges {small}"));
            }
            4 => _ = self.action("lunge", &format!("hp -= {small}; boss_hp -= {damage}")),
            5 => _ = self.action("drain", &format!("boss_hp -= 1; hp = min({}, hp + {small})", self.full_health)),
            _ => {
                let smash = self.action("smash", &format!("boss_hp -= {damage}"));
                (smash.is_free, smash.options) = (dice.percent(30), format!(" cooldown {small}"));
            }
        }
    }

    fn choose_goal(&mut self, dice: &Dice) {
        let goal = match dice.below(12) {
            0..=3 => {
                self.declare("spent", 0);
                for action in &mut self.actions {
                    action.body.insert(0, format!("spent += {}", dice.roll(0..=5)));
                }
                dice.pick(&[
                    "minimize spent",
                    "minimize spent",
                    "minimize spent + 2 * turns",
                    "minimize spent / 2 - hp",
                ])
            }
            4 => dice.pick(&["maximize hp", "maximize hp - turns", "maximize hp / turns", "minimize boss_hp"]),
            5 => dice.pick(&["maximize turns", "maximize chance"]),
            8 => dice.pick(&["maximize turns", "maximize turns + hp", "minimize hp - 2 * turns"]),
            6 | 7 => {
                self.wins.clear();
                self.actions.retain(|action| dice.percent(25) || ["attack", "heal"].contains(&action.name));
                if dice.percent(60) {
                    self.action("attack", "");
                }
                dice.pick(&["maximize turns", "maximize turns", "minimize boss_hp within 6 turns"])
            }
            _ => "minimize turns",
        };
        self.goal = goal.into();
    }

    fn twist(&mut self, dice: &Dice) {
        let (chosen, small) = (dice.below(self.actions.len()), dice.roll(1..=4));
        let (variable, start) = dice.pick(&self.variables);
        let level = dice.roll(0..=start + 2);
        let test = match dice.below(5) {
            0 => format!("{variable} % 2 == {}", small % 2),
            1 => format!("turns {} {small}", dice.pick(&["<=", ">", "!=", "% 3 <"])),
            _ => format!("{variable} {} {level}", dice.pick(&["<", "<=", ">", ">=", "==", "!="])),
        };
        let action = &mut self.actions[chosen];
        match dice.below(17) {
            0 if !self.wins.is_empty() => {
                self.wins = vec!["boss_hp == 0".into()];
                self.losses.push("boss_hp < 0".into());
            }
            0..=2 => action.guards.push(test),
            3 => self.actions.iter_mut().for_each(|action| action.body.reverse()),
            4 if self.goal != "maximize chance" => self.losses.append(&mut self.wins),
            5 | 6 if !self.goal.contains("within") => self.goal += &format!(" within {} turns", dice.roll(2..=12)),
            7 => {
                action.body.insert(dice.below(2), format!("gold += {small}"));
                self.declare("gold", 0);
                self.goal = dice.pick(&["maximize gold", "maximize gold - turns", "minimize 3 * turns - gold"]).into();
            }
            8 => self.after.push(format!("boss_hp = min({}, boss_hp + {small})", self.variables[1].1)),
            9 => self.losses.push(test + " and turns > 1"),
            10 => self.wins.push(format!("turns > {}", dice.roll(3..=12))),
            11 if !self.wins.is_empty() => self.wins[0] += &format!(" and {test}"),
            12 => action.body.push(format!("if {test} {{ {} -= {small} }}", dice.pick(&["hp", "boss_hp"]))),
            13 => action.body.push(format!("boss_hp -= ({} - hp) // 2", self.full_health)),
            14 => action.body = vec![format!("together {{ hp -= {small}; boss_hp -= 3; hp += 1 }}")],
            15 => action.options = format!(" {} {small}", dice.pick(&["charges", "cooldown"])),
            _ => action.body.push(format!("{variable} {} {small}", dice.pick(&["+=", "-=", "="]))),
        }
    }

    fn text(&self, dice: &Dice) -> String {
        let block = |statements: &[String]| {
            let statements: Vec<_> = statements.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
            format!("{{ {} }}", statements.join("; "))
        };
        let mut lines: Vec<_> = self.variables.iter().map(|(name, start)| format!("var {name} = {start}")).collect();
        lines.push(format!("before {}", block(&self.before)));
        for Action { name, is_free, guards, options, body } in &self.actions {
            let when = if guards.is_empty() { String::new() } else { format!(" when {}", guards.join(" and ")) };
            lines.push(format!("{}action {name}{when}{options} {}", if *is_free { "free " } else { "" }, block(body)));
        }
        lines.push(format!("after {}", block(&self.after)));
        lines.extend(self.wins.iter().map(|condition| format!("win {condition}")));
        lines.extend(self.losses.iter().map(|condition| format!("lose {condition}")));
        lines.push(self.goal.clone());
        if dice.percent(5) {
            let first = self.actions[0].name;
            lines.push(format!("strategy fixed {{ {first} when hp <= {}; attack }}", dice.roll(2..=8)));
        }
        lines.join("\n") + "\n"
    }
}
