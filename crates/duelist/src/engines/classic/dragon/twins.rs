//! Slow and plain ways to the same answers, for the tests. They share no code with the solver.

use std::collections::{HashSet, VecDeque};

use super::Dragon;
use crate::plan::{Item, Plan, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    health: i128,
    power: i128,
    knight_health: i128,
    knight_power: i128,
}

impl State {
    fn start(fight: &Dragon) -> State {
        State {
            health: fight.health.into(),
            power: fight.power.into(),
            knight_health: fight.knight_health.into(),
            knight_power: fight.knight_power.into(),
        }
    }

    fn act(&mut self, fight: &Dragon, action: &str, times: i128) {
        match action {
            "attack" => self.knight_health -= times * self.power,
            "buff" => self.power += times * i128::from(fight.buff),
            "cure" => self.health = fight.health.into(),
            "debuff" => self.knight_power = (self.knight_power - times * i128::from(fight.debuff)).max(0),
            _ => panic!("unknown action {action}"),
        }
    }

    fn turn(mut self, fight: &Dragon, action: &str) -> State {
        self.act(fight, action, 1);
        if !self.won() {
            self.health -= self.knight_power;
        }
        self
    }

    fn won(&self) -> bool {
        self.knight_health <= 0
    }

    fn assert_going(&self, fight: &Dragon) {
        assert!(self.health > 0 && !self.won(), "the plan goes on after the end of {fight:?}: {self:?}");
    }
}

/// Breadth-first search of all states.
pub(super) fn search(fight: &Dragon) -> Option<u64> {
    let mut queue = VecDeque::from([(State::start(fight), 0)]);
    let mut seen = HashSet::new();
    while let Some((state, turns)) = queue.pop_front() {
        for action in ["attack", "buff", "cure", "debuff"] {
            let mut next = state.turn(fight, action);
            if next.won() {
                return Some(turns + 1);
            }
            // Power past the knight's health changes nothing, and would make the states endless.
            next.power = next.power.min(next.knight_health);
            if next.health > 0 && seen.insert(next) {
                queue.push_back((next, turns + 1));
            }
        }
    }
    None
}

/// Tries each count of buffs, and each count of debuffs that lets one more hit fit into full health: O(sqrt N).
pub(super) fn plain(fight: &Dragon) -> Option<u64> {
    let &Dragon { health: full, power, knight_health, mut knight_power, buff, debuff } = fight;
    let most_buffs = knight_health.checked_div(buff).map_or(0, |ratio| ratio.isqrt() + 2);
    let work = (0..=most_buffs).map(|buffs| buffs + knight_health.div_ceil(power + buffs * buff)).min()?;
    let (mut health, mut turns, mut best) = (full, 0, None::<u64>);
    loop {
        let mut offer = |cures| best = Some(best.unwrap_or(u64::MAX).min(turns + work + cures));
        let Some(hits) = (full - 1).checked_div(knight_power) else {
            offer(0);
            return best;
        };
        match (work - 1).saturating_sub((health - 1) / knight_power) {
            0 => offer(0),
            uncovered if hits > 1 => offer(uncovered.div_ceil(hits - 1)),
            _ => {}
        }
        if debuff == 0 {
            return best;
        }
        let target = (full - 1) / (hits + 1);
        while knight_power > target {
            let next_hit = knight_power.saturating_sub(debuff);
            if health <= next_hit {
                if full <= knight_power + next_hit {
                    return best;
                }
                // Whole cycles that end above the target are all equally long.
                let cycles = (knight_power - target - 1).checked_div((hits - 1) * debuff).unwrap_or(0);
                knight_power -= cycles * (hits - 1) * debuff;
                turns += cycles * hits + 1;
                health = full - knight_power;
                continue;
            }
            let count = ((health - 1) / next_hit.max(1)).clamp(1, (knight_power - target).div_ceil(debuff));
            knight_power = knight_power.saturating_sub(count * debuff);
            health -= (count - 1) * (next_hit + next_hit.saturating_sub(count.saturating_sub(2) * debuff)) / 2;
            health -= knight_power;
            turns += count;
        }
    }
}

/// Plays a plan turn by turn, asserts that its last turn wins, and counts the turns.
pub(super) fn play(fight: &Dragon, plan: &Plan) -> u64 {
    let (mut state, mut turns) = (State::start(fight), 0);
    for action in plan.actions() {
        state.assert_going(fight);
        state = state.turn(fight, action);
        turns += 1;
    }
    assert!(state.won(), "{plan} does not win {fight:?}");
    turns
}

/// As [`play`], but a run at a time, for plans too long to play out.
pub(super) fn play_in_leaps(fight: &Dragon, plan: &Plan) -> u64 {
    let name = |step: &Step| match step.item {
        Item::Action(action) => plan.actions[action].as_str(),
        _ => panic!("expected an action, found {step:?}"),
    };
    let repeat = |state: &mut State, step: &Step| {
        let (action, before_last) = (name(step), step.count as i128 - 1);
        let fall = if action == "debuff" { i128::from(fight.debuff) } else { 0 };
        state.health -= before_last * state.knight_power - fall * before_last * (before_last + 1) / 2;
        assert!(before_last * fall <= state.knight_power && (action != "cure" || before_last == 0));
        if before_last > 0 {
            state.act(fight, action, before_last);
        }
        state.assert_going(fight);
        *state = state.turn(fight, action);
    };
    let (mut state, mut turns) = (State::start(fight), 0);
    for step in &plan.steps {
        let Item::Group(cycle) = &step.item else {
            repeat(&mut state, step);
            turns += step.count;
            continue;
        };
        let [cure, body] = cycle.as_slice() else { panic!("expected a cure and one action, found {cycle:?}") };
        assert!(name(cure) == "cure" && step.count > 1);
        // The knight never grows stronger, so the first cycle is the hardest to survive.
        for skipped in [step.count - 2, 0] {
            repeat(&mut state, cure);
            repeat(&mut state, body);
            state.act(fight, name(body), (skipped * body.count) as i128);
        }
        turns += step.count * (cure.count + body.count);
    }
    assert!(state.won(), "the plan does not win {fight:?}");
    turns as u64
}
