//! Random fights that last thousands of turns, so that fast-forwarding has something to skip.

use super::{Dice, Sample, duel, sample};
use crate::model::{Rules, VariableKind};

/// Polynomials, remainders and swaps, which a closed form may get wrong.
const CHURNS: [&str; 10] = [
    "churn += turns",
    "churn += turns * turns",
    "churn += spin; spin -= 1",
    "churn += spin * turns; spin -= 1",
    "churn += turns % 7 - 2",
    "churn += turns // 5",
    "churn = (churn + 3889) % 30011",
    "let old = churn; churn = spin; spin = old + 1",
    "churn += abs(spin); spin -= 1",
    "churn = spin - churn",
];

pub(crate) fn long(seed: u64) -> Sample {
    let dice = Dice::new(!seed);
    let small = if seed.is_multiple_of(5) { duel(seed / 5, dice.pick(&[100, 1000])) } else { sample(seed) };
    let small = Sample { seed, strategy: None, ..small };
    let rules = small.rules().expect("a random fight is legal");
    let (numbers, factor) = (numbers(&rules), if seed.is_multiple_of(5) { 1 } else { dice.pick(&[200, 1000, 3000]) });
    let is_immortal = dice.percent(40);
    let lines = small.text.lines().filter(|line| !(is_immortal && line.starts_with("lose")));
    let lines = lines.map(|line| match (line.split_once(" = "), line.split_once(" within ")) {
        (Some((head, start)), _) if head.strip_prefix("var ").is_some_and(|name| numbers.contains(&name)) => {
            let is_health = ["hp", "left", "heads"].iter().any(|word| head.contains(word));
            let factor = if is_health || dice.percent(25) { factor } else { 1 };
            format!("{head} = ({start}) * {factor}")
        }
        (_, Some((goal, _))) => format!("{goal} within {} turns", dice.roll(500..=9000)),
        _ => line.into(),
    });
    let mut text = lines.collect::<Vec<_>>().join("\n") + "\n";
    if dice.percent(50) {
        let block = if text.contains("after {") { "after {" } else { "action " };
        let at = text.find(block).and_then(|at| Some(at + text[at..].find('{')? + 1)).unwrap_or(0);
        text.insert_str(at, &format!(" {};", dice.pick(&CHURNS)));
        let (spin, edge) = (dice.roll(0..=3000), 10i64.pow(dice.roll(4..=11) as u32) + dice.roll(0..=9999));
        text = format!("var churn = 1\nvar spin = {spin}\n{text}lose abs(churn) >= {edge}\n");
    }
    Some(Sample { text, ..small.clone() }).filter(|long| long.rules().is_ok()).unwrap_or(small)
}

pub(crate) fn long_with_strategy(seed: u64) -> Sample {
    let (dice, long) = (Dice::new(seed), long(seed));
    let rules = long.rules().expect("a random fight is legal");
    if rules.actions.is_empty() {
        return long;
    }
    let mut actions: Vec<_> = rules.actions.iter().collect();
    dice.shuffle(&mut actions);
    actions.sort_by_key(|action| ["attack", "endure", "jab", "strike"].contains(&action.name.as_str()));
    let variables: Vec<_> = rules.variables.iter().filter(|it| it.kind == VariableKind::Number).collect();
    let condition = || {
        let period = dice.pick(&[2, 3, 5, 12, 50]);
        let clock = format!("turns % {period} == {}", dice.roll(0..=period - 1));
        let Some(variable) = variables.get(dice.below(variables.len().max(1))) else { return clock };
        let (name, level) = (&variable.name, dice.roll(0..=variable.start.clamp(0, 1 << 40) as i64 + 3));
        match dice.below(6) {
            0 => clock,
            1 => format!("turns < {}", dice.roll(1..=3000)),
            2 => format!("{name} % {period} == 1"),
            3 => format!("{name} < {}", dice.pick(&variables).name),
            _ => format!("{name} {} {level}", dice.pick(&["<=", "<=", ">"])),
        }
    };
    let first = actions[..actions.len() - 1].iter().map(|action| format!("{} when {}", action.name, condition()));
    let fallbacks = actions.iter().rev().map(|action| action.name.clone());
    let lines: Vec<_> = first.chain(fallbacks).collect();
    Sample {
        text: format!("{}strategy drawn {{ {} }}\n", long.text, lines.join("; ")),
        strategy: Some("drawn"),
        ..long
    }
}

fn numbers(rules: &Rules) -> Vec<&str> {
    rules.variables.iter().filter(|it| it.kind == VariableKind::Number).map(|it| it.name.as_str()).collect()
}
