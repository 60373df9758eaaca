//! Following the graph of a turn gives the same play as `Game`, with the same dice.

use crate::engines::chance::dice::Dice as Throws;
use crate::model::code::{Fault, TURNS};
use crate::model::game::Game;
use crate::model::turn::{Alternative, Next, Stage, Step, TurnGraph};
use crate::model::{Ending, Rules};
use crate::testing::fights::Dice;
use crate::testing::{chance, fights};

/// Plays from a stage to the next choice. `game` runs the code within a step, and no more.
fn follow(graph: &TurnGraph, game: &mut Game<Throws>, mut stage: Stage) -> Result<Option<Ending>, Fault> {
    loop {
        for &step in graph.steps(stage) {
            let ending = match step {
                Step::Code(code) => game.run_code(code)?,
                Step::Test(test) => game.truth_of(&graph.tests[test].rule.holds)?.then_some(graph.tests[test].ending),
                Step::CountTurn => {
                    game.load(&[game.state()[TURNS] + 1]);
                    None
                }
            };
            if ending.is_some() {
                return Ok(ending);
            }
        }
        match graph.next(stage) {
            Next::Stage(next) => stage = next,
            Next::Choice => return Ok(None),
        }
    }
}

fn is_open(game: &mut Game<Throws>, alternative: &Alternative) -> Result<bool, Fault> {
    alternative.requirements.iter().map(|it| game.truth_of(&it.holds)).find(|it| *it != Ok(true)).unwrap_or(Ok(true))
}

/// Plays at random on both, and returns the ending if there is one.
fn compare(rules: &Rules, seed: u64) -> Option<Ending> {
    let (graph, dice) = (TurnGraph::new(rules), Dice::new(seed));
    let [mut oracle, mut follower] = [(); 2].map(|()| Game::new(rules, Throws::new(seed)));
    let choice = graph.choice();
    let (mut expected, mut stage) = (oracle.start(), Stage::Start);
    for _ in 0..40 {
        assert_eq!(follow(&graph, &mut follower, stage), expected, "seed {seed}");
        assert_eq!(follower.state(), oracle.state(), "seed {seed}");
        if expected != Ok(None) {
            return expected.ok().flatten();
        }
        let usable: Vec<_> = (0..rules.actions.len()).map(|action| oracle.is_usable(action)).collect();
        assert_eq!(choice.iter().map(|it| is_open(&mut follower, it)).collect::<Vec<_>>(), usable, "seed {seed}");
        let open: Vec<_> = (0..usable.len()).filter(|&action| usable[action] == Ok(true)).collect();
        if open.is_empty() {
            return Some(Ending::Stuck);
        }
        let action = dice.pick(&open);
        (expected, stage) = (oracle.play(action), choice[action].stage);
    }
    None
}

#[test]
fn random_fights_play_as_in_the_game() {
    let mut endings = Vec::new();
    for seed in 0..300 {
        for rules in [fights::sample(seed).rules(), chance::fights::sample(seed).rules()].into_iter().flatten() {
            endings.extend(compare(&rules, seed));
            endings.extend(compare(&Rules { is_resumed: true, ..rules }, seed));
        }
    }
    for ending in [Ending::Won, Ending::Lost, Ending::OutOfTurns, Ending::Stuck] {
        assert!(endings.iter().filter(|&&it| it == ending).count() >= 5, "too few plays end as {ending:?}");
    }
}
