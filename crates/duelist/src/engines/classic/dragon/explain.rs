//! The plan behind an answer, or the reason that there is none.

use super::Dragon;
use super::descent::Descent;
use super::offence::Offence;
use super::stop::{Stop, hits_within, turns_between_cures};
use crate::plan::{Plan, Step};

const ACTIONS: [&str; 4] = ["attack", "buff", "cure", "debuff"];
const ATTACK: usize = 0;
const BUFF: usize = 1;
const CURE: usize = 2;
const DEBUFF: usize = 3;

pub(super) fn plan(fight: &Dragon, offence: Offence, descent: Option<&Descent>, stop: Stop) -> Plan {
    let mut plan = Plan::over(ACTIONS);
    let Stop { position, .. } = stop;
    if let Some(descent) = descent {
        plan.push(Step::action(DEBUFF, descent.opening.min(position.debuffs).into()));
        for run in descent.runs.iter().take_while(|run| run.debuffs_before < position.debuffs) {
            let debuffs = (run.length * run.cycles).min(position.debuffs - run.debuffs_before);
            push_with_cures(&mut plan, DEBUFF, debuffs, run.length);
        }
    }
    let between_cures = turns_between_cures(fight, position.knight_power);
    let mut safe_turns = hits_within(position.margin, position.knight_power);
    for (action, count) in [(BUFF, offence.buffs), (ATTACK, offence.attacks - 1)] {
        let at_once = count.min(safe_turns);
        plan.push(Step::action(action, at_once.into()));
        safe_turns -= at_once;
        if at_once < count {
            safe_turns = push_with_cures(&mut plan, action, count - at_once, between_cures);
        }
    }
    // The last attack draws no reply, so it never needs a cure.
    plan.push(Step::action(ATTACK, 1));
    plan
}

/// Plays `action` `count` times, with a cure before every `length` of them. Returns the turns left of the last cure.
fn push_with_cures(plan: &mut Plan, action: usize, count: u64, length: u64) -> u64 {
    let cycle = |turns: u64| vec![Step::action(CURE, 1), Step::action(action, turns.into())];
    plan.push(Step::group(cycle(length), (count / length).into()));
    match count % length {
        0 => 0,
        rest => {
            plan.push(Step::group(cycle(rest), 1));
            length - rest
        }
    }
}

/// Why a fight that cannot be won cannot be won, as a clause.
pub(super) fn reason(fight: &Dragon, offence: Offence) -> String {
    let &Dragon { health, power, knight_health, knight_power, buff, debuff } = fight;
    let (first, second) = (fight.knight_power_after(1), fight.knight_power_after(2));
    if first >= health {
        let softened = if debuff == 0 { "" } else { " even after a debuff" };
        return format!(
            "the dragon's first attack deals {power} of the knight's {knight_health} health, \
             and the knight's first hit deals {first}{softened}, which kills a dragon with {health} health"
        );
    }
    let two_hits = match debuff {
        0 => format!("two hits deal {first} + {second} = {}", first + second),
        _ => format!("even with a debuff before each, two hits deal {first} + {second} = {}", first + second),
    };
    if offence.turns() == 2 {
        return format!(
            "the knight's hit of {knight_power} kills a dragon with {health} health, so the dragon must debuff first; \
             it then cannot win before the second hit, and {two_hits}; \
             a cure does not help, because the knight answers it too"
        );
    }
    format!(
        "the dragon deals at most {} of the knight's {knight_health} health in two turns, \
         and its {health} health does not last two hits in a row: {two_hits}; \
         a cure does not help, because the knight answers it too",
        power + power.max(buff)
    )
}
