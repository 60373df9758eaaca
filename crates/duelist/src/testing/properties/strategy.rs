//! A fast-forwarded strategy plays what a plain one does.

use std::time::Duration;

use crate::Number;
use crate::base::budget::Budget;
use crate::engines::outcome::Outcome;
use crate::engines::reasons::Cause;
use crate::engines::strategy::play_out;
use crate::model::code::{Fault, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::{Ending, Rules};
use crate::testing::fights::long_with_strategy;
use crate::testing::naive::LARGEST_EXPLORED;
use crate::testing::trial::{for_fights_from, require};

/// How many actions the naive play follows.
const LONGEST: usize = 20_000;

/// For a play that may have no end and no pattern. Stopping is then right.
const GLIMPSE: Duration = Duration::from_millis(50);

enum Naive {
    Qualifies(Number),
    Loses { turn: Number },
    GoesOn,
}

#[test]
fn a_fast_forwarded_strategy_plays_as_a_plain_one() {
    let tally = for_fights_from(long_with_strategy, 200, |_, rules, tally| {
        let mut played = Vec::new();
        let naive = follow(rules, &mut played);
        let is_over = !matches!(naive, Ok(Naive::GoesOn));
        let budget = if is_over { Budget::ample() } else { Budget::ample().at_most(GLIMPSE) };
        let (outcome, has_leapt) = play_out(rules, &budget, true);
        tally.note("fast-forwarded to a known end", has_leapt && is_over);
        let is_endless = matches!(
            &outcome,
            Outcome::Unwinnable(Cause::EndlessPlay(_) | Cause::EndlessFreeActions { .. }) | Outcome::Unbounded(_)
        );
        tally.note("fast-forwarded, and endless", has_leapt && is_endless);
        let is_right = match (&naive, &outcome) {
            (Ok(Naive::Qualifies(value)), Outcome::Solved(play)) => {
                play.value == value.0 && play.plan.action_indices().eq(played.iter().copied())
            }
            (Ok(Naive::Loses { turn }), Outcome::Unwinnable(Cause::Defeat { turn: last, .. })) => turn == last,
            (Err(fault), Outcome::Faulty(met, plan)) => {
                fault == met && plan.action_indices().eq(played.iter().copied())
            }
            (Ok(Naive::GoesOn), Outcome::Solved(play)) => {
                play.plan.action_indices().take(played.len()).eq(played.iter().copied())
            }
            (Ok(Naive::GoesOn), _) => true,
            _ => false,
        };
        require!(is_right, "strategy: {outcome:?}, but plain play takes {} actions", played.len());
        Ok(())
    });
    tally.assert_percent("fast-forwarded to a known end", 10);
    tally.assert_percent("fast-forwarded, and endless", 1);
}

fn follow(rules: &Rules, played: &mut Vec<usize>) -> Result<Naive, Fault> {
    let mut game = Game::new(rules, Plain);
    let mut ending = game.start()?;
    while ending.is_none() {
        if played.len() == LONGEST || game.state().iter().any(|cell| cell.abs() > LARGEST_EXPLORED) {
            return Ok(Naive::GoesOn);
        }
        let Some(action) = game.choice()? else { break };
        played.push(action);
        ending = game.play(action)?;
    }
    Ok(match rules.qualifies(ending.unwrap_or(Ending::Stuck)) {
        true => Naive::Qualifies(Number(game.goal()?)),
        false => Naive::Loses { turn: game.state()[TURNS].into() },
    })
}
