//! The plan behind an answer.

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
