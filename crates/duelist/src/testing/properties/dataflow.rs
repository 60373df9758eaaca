//! Two states that differ only in what [`Dataflow`] leaves out play alike.

use crate::analysis::dataflow::{Dataflow, Steering, TurnPeriod, instruction};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::turn::TurnGraph;
use crate::testing::fights::Dice;
use crate::testing::naive::LARGEST_EXPLORED;
use crate::testing::trial::{Check, for_random_fights, require};

#[test]
fn what_is_left_out_changes_only_the_goal_and_by_its_factor() {
    let tally = for_random_fights(300, |sample, rules, tally| {
        let (rules, dice) = (&Rules { strategy: None, ..rules.clone() }, Dice::new(sample.seed));
        let (graph, tick, budget) = (TurnGraph::new(rules), rules.slot_count, Budget::ample());
        let flow = Dataflow::new(&graph, &instruction::stages(&graph, tick), tick, tick + 1, &budget).unwrap();
        let steering = Steering::of(rules, &budget).unwrap();
        tally.note("a tally", flow.tallies.iter().any(|tally| tally.0 != TURNS));
        tally.note("a period", flow.period.only_period() > Some(1));
        tally.note("a variable that does not steer", steering.slots.len() + 1 < rules.variables.len());
        (0..10).try_for_each(|_| {
            play_alike(rules, &dice, &flow.at_choice, flow.period, Some(&flow))?;
            play_alike(rules, &dice, &steering.slots, steering.period, None)
        })
    });
    for (feature, percent) in [("a tally", 5), ("a period", 3), ("a variable that does not steer", 10)] {
        tally.assert_percent(feature, percent);
    }
}

/// Plays at random, and at one choice changes all that is not kept in a twin. With `flow`, compares the goals too.
fn play_alike(rules: &Rules, dice: &Dice, kept: &[Slot], period: TurnPeriod, flow: Option<&Dataflow>) -> Check {
    let (mut game, mut twin) = (Game::new(rules, Plain), Game::new(rules, Plain));
    if game.start() != Ok(None) || twin.start() != Ok(None) || rules.actions.is_empty() {
        return Ok(());
    }
    let (change_at, mut gain) = (dice.below(8), Int::ZERO);
    for step in 0..30 {
        let state = game.state();
        if state.iter().chain(&twin.state()).any(|cell| cell.abs() > LARGEST_EXPLORED) {
            break;
        } else if step == change_at {
            let mut changed = state.clone();
            (1..state.len()).filter(|slot| !kept.contains(slot)).for_each(|slot| changed[slot] ^= 1);
            let mut later = (1..200).map(|more| state[TURNS] + more);
            let alike = later.find(|&turns| period.are_alike(&state[TURNS].into(), &turns.into()));
            changed[TURNS] = alike.unwrap_or(state[TURNS]);
            for (slot, factor) in flow.iter().flat_map(|flow| &flow.tallies) {
                gain += factor * Int::from(changed[*slot] - state[*slot]);
            }
            twin.load(&changed);
        }
        let action = dice.below(rules.actions.len());
        let [moved, twin_moved] = [&mut game, &mut twin].map(|game| match game.is_usable(action)? {
            true => game.play(action).map(Some),
            false => Ok(None),
        });
        require!(moved == twin_moved, "play: {moved:?} at {state:?}, but {twin_moved:?} at {:?}", twin.state());
        match moved {
            Ok(None | Some(None)) => {}
            Ok(Some(Some(ending))) if flow.is_some() && rules.qualifies(ending) => {
                let expected = game.goal_parts().map(|parts| parts.map(|part| part.value));
                let expected = expected.map(|[numerator, denominator]| [numerator + &gain, denominator]);
                let found = twin.goal_parts().map(|parts| parts.map(|part| part.value));
                require!(found == expected, "goal: {found:?}, not {expected:?}");
                break;
            }
            _ => break,
        }
    }
    Ok(())
}
