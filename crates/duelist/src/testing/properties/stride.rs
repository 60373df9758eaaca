//! A fast-forwarded replay ends exactly where one that plays every action does.

use crate::base::budget::Budget;
use crate::model::Rules;
use crate::model::game::{Game, Plain};
use crate::plan::replay::replay_with;
use crate::plan::{Item, Plan, Step};
use crate::report;
use crate::testing::fights::{Dice, long};
use crate::testing::naive::LARGEST_EXPLORED;
use crate::testing::trial::{Check, for_fights_from, require};
use crate::{Event, Finish};

const LONGEST: usize = 3000;

/// A shorter play is not fast-forwarded.
const SHORTEST: usize = 250;

#[test]
fn a_stride_ends_where_a_walk_does() {
    let tally = for_fights_from(long, 150, |sample, rules, tally| {
        let dice = Dice::new(sample.seed);
        let (mut ends, mut has_parts) = (Vec::new(), false);
        for plan in [nested(&dice, rules), rotation(&dice, rules)] {
            has_parts |= plan.steps.iter().any(|step| matches!(step.item, Item::Part(_)));
            for plan in [off_by_one(&dice, &plan), off_by_one(&dice, &plan), plan] {
                compare(rules, &plan, &mut ends)?;
            }
        }
        tally.note("long", !ends.is_empty());
        tally.note("long, with names", !ends.is_empty() && has_parts);
        for ending in [Finish::Won, Finish::Lost, Finish::Illegal, Finish::Unfinished] {
            tally.note(ending.name(), ends.contains(&ending));
        }
        Ok(())
    });
    for (feature, least) in [("long", 40), ("long, with names", 15), ("won", 3), ("lost", 3), ("illegal", 15)] {
        tally.assert_percent(feature, least);
    }
}

/// Notes the ending if the play is long.
fn compare(rules: &Rules, plan: &Plan, ends: &mut Vec<Finish>) -> Check {
    let mut game = Game::new(rules, Plain);
    let mut is_on = game.start() == Ok(None);
    let played = plan.action_indices().take_while(|&action| {
        std::mem::replace(&mut is_on, false) && {
            is_on = goes_on(&mut game, action);
            true
        }
    });
    // A stride may carry exactly what a walk keeps only a bound of.
    if played.count() < SHORTEST || is_huge(&game) {
        return Ok(());
    }
    let fast = report::replay::of(rules, plan, replay_with(None, rules, plan, &Budget::ample(), 2, None));
    // With a listener, every action is played.
    let slow = replay_with(None, rules, plan, &Budget::ample(), 2, Some(&mut |_: Event| {}));
    let slow = report::replay::of(rules, plan, slow);
    ends.extend(slow.as_ref().map(|slow| slow.ending));
    let [fast, slow] = [fast, slow].map(|it| it.map_or_else(|error| error.to_string(), |it| format!("{it:?}")));
    require!(fast == slow, "stride: `{plan}` gives\n{fast}\nbut a walk gives\n{slow}");
    Ok(())
}

fn is_huge(game: &Game) -> bool {
    game.state().iter().any(|cell| cell.abs() > LARGEST_EXPLORED)
}

fn goes_on(game: &mut Game, action: usize) -> bool {
    game.is_usable(action) == Ok(true) && game.play(action) == Ok(None) && !is_huge(game)
}

fn empty(rules: &Rules) -> Plan {
    Plan::over(rules.actions.iter().map(|action| &action.name))
}

/// Random steps, each kept if the fight outlasts it, and then one that may go too far.
fn nested(dice: &Dice, rules: &Rules) -> Plan {
    let (mut plan, mut game, mut played) = (empty(rules), Game::new(rules, Plain), 0);
    if game.start() != Ok(None) || rules.actions.is_empty() {
        return plan;
    }
    for part in 0..dice.roll(1..=3) {
        let steps = steps(dice, &plan, 1);
        plan.define(format!("piece{part}"), steps);
    }
    for attempt in (0..25).rev() {
        let step = Step { item: item(dice, &plan, 2), count: dice.pick(&[1, 3, 13, 40, 150, 600]) };
        let trial = Plan { steps: vec![step.clone()], ..plan.clone() };
        let (mut after, length) = (game.clone(), trial.action_indices().take(LONGEST + 1).count());
        if played + length <= LONGEST && trial.action_indices().all(|action| goes_on(&mut after, action)) {
            (game, played) = (after, played + length);
            plan.steps.push(step);
        } else if length <= LONGEST && attempt < 3 {
            plan.steps.push(step);
            break;
        }
    }
    plan
}

fn steps(dice: &Dice, plan: &Plan, depth: usize) -> Vec<Step> {
    let step = |_| Step { item: item(dice, plan, depth), count: dice.pick(&[0, 1, 1, 1, 1, 2, 2, 3, 5, 14]) };
    (0..dice.roll(1..=3)).map(step).collect()
}

fn item(dice: &Dice, plan: &Plan, depth: usize) -> Item {
    match dice.below(3) {
        0 if depth > 0 => Item::Group(steps(dice, plan, depth - 1)),
        1 if !plan.parts.is_empty() => Item::Part(dice.below(plan.parts.len())),
        _ => Item::Action(dice.below(plan.actions.len())),
    }
}

/// A legal play, folded: each time the first action of a changing list that the fight outlasts, or else a last one.
fn rotation(dice: &Dice, rules: &Rules) -> Plan {
    let (mut game, mut played) = (Game::new(rules, Plain), Vec::new());
    let mut order: Vec<_> = (0..rules.actions.len()).collect();
    let (mut is_on, spell) = (game.start() == Ok(None), dice.roll(100..=2000) as usize);
    while is_on && played.len() < LONGEST {
        if played.len() % spell == 0 {
            dice.shuffle(&mut order);
        }
        let before = game.state();
        let mut from_before = |action: usize, test: fn(&mut Game, usize) -> bool| {
            game.load(&before);
            test(&mut game, action)
        };
        let safe = order.iter().copied().find(|&action| from_before(action, goes_on));
        let is_usable = |&action: &usize| from_before(action, |game, action| game.is_usable(action) == Ok(true));
        played.extend(safe.or_else(|| order.iter().copied().find(is_usable)));
        is_on = safe.is_some();
    }
    Plan::folded(empty(rules).actions, &played)
}

fn off_by_one(dice: &Dice, plan: &Plan) -> Plan {
    fn change(dice: &Dice, steps: &mut [Step]) {
        let Some(step) = steps.get_mut(dice.below(steps.len().max(1))) else { return };
        match &mut step.item {
            Item::Group(inner) if dice.percent(50) => change(dice, inner),
            _ => step.count = dice.pick(&[step.count + 1, step.count.saturating_sub(1)]),
        }
    }
    let mut plan = plan.clone();
    match plan.parts.last_mut() {
        Some(part) if dice.percent(25) => change(dice, &mut part.steps),
        _ => change(dice, &mut plan.steps),
    }
    plan
}
