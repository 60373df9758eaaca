//! The machine agrees with `Game`, move for move.

use dashu_ratio::RBig;

use super::*;
use crate::model::lower::rules_of;
use crate::model::quantity::{LARGEST, Quantity, Side};
use crate::model::setup::Setup;
use crate::testing::fights::{Dice, sample};

/// How many moves went on, ended the fight, went wrong and outgrew their cells.
type Counts = [u32; 4];

/// Tries every action along a random play, which at times jumps to a state at the edge of a cell.
fn compare<C: Cell>(rules: &Rules, dice: &Dice, counts: &mut Counts) {
    let beyond = Quantity { side: Side::AtLeast, value: LARGEST.into() }.to_cell();
    let edges = [0, -1, 1 << 32, i64::MAX.into(), i64::MIN.into(), LARGEST, -LARGEST, beyond, -beyond];
    let program = Program::<C>::new(rules);
    let (mut machine, mut game) = (Machine::new(rules, &program), Game::new(rules, Plain));
    if game.start() != Ok(None) {
        return;
    }
    let mut state = game.state();
    let value = |[numerator, denominator]: [Int; 2]| RBig::from_parts_signed(numerator.to_big(), denominator.to_big());
    for _ in 0..40 {
        let Some(cells) = state.iter().map(|&cell| C::try_from(cell).ok()).collect::<Option<Vec<_>>>() else { return };
        machine.stand_at(&cells);
        game.load(&state);
        assert_eq!(machine.goal_here().map(value), game.goal().map_err(Trouble::from));
        let mut successors = vec![state.clone()];
        for action in 0..rules.actions.len() {
            game.load(&state);
            let expected = match game.is_usable(action) {
                Ok(true) => game.play(action).map(|ending| ending.map_or(Moved::On, Moved::Ended)),
                other => other.map(|_| Moved::Unusable),
            };
            let fits = game.state().iter().all(|&cell| C::try_from(cell).is_ok());
            let expected = if expected == Ok(Moved::On) && !fits {
                Err(Trouble::Outgrown)
            } else {
                expected.map_err(Trouble::from)
            };
            assert_eq!(machine.play(action), expected, "{} from {state:?}", rules.actions[action].name);
            match expected {
                Ok(Moved::Unusable) => {}
                Ok(Moved::On) => {
                    assert_eq!(*widened(machine.next()), *game.state());
                    successors.push(game.state());
                    counts[0] += 1;
                }
                Ok(Moved::Ended(_)) => {
                    assert_eq!(machine.goal().map(value), game.goal().map_err(Trouble::from));
                    counts[1] += 1;
                }
                Err(Trouble::Fault(_)) => counts[2] += 1,
                Err(Trouble::Outgrown) => counts[3] += 1,
            }
        }
        state = dice.pick(&successors);
        let (slot, edge) = (dice.below(state.len()), dice.pick(&edges));
        if dice.percent(10) && C::try_from(edge).is_ok() {
            // `Game` may assume that no ending holds at a choice, and so may the machine: both skip the same checks.
            state[slot] = edge;
        }
    }
}

#[test]
fn random_fights_play_as_in_the_game() {
    let mut counts = Counts::default();
    for seed in 0..400 {
        let (rules, dice) = (sample(seed).rules().unwrap(), Dice::new(seed));
        compare::<i64>(&rules, &dice, &mut counts);
        compare::<i128>(&rules, &dice, &mut counts);
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn laps_end_where_their_moves_lead_one_by_one() {
    let mut long_skips = 0;
    for seed in 0..600 {
        let (rules, dice) = (sample(seed).rules().unwrap(), Dice::new(seed));
        let program = Program::<i64>::new(&rules);
        let (mut machine, mut twin) = (Machine::new(&rules, &program), Machine::new(&rules, &program));
        for _ in 0..if rules.actions.is_empty() { 0 } else { 20 } {
            let earlier: Vec<_> = rules.variables.iter().map(|it| it.start as i64 * dice.roll(1..=9)).collect();
            twin.stand_at(&earlier);
            let mut lap = Vec::new();
            for _ in 0..dice.roll(1..=3) {
                let action = dice.below(rules.actions.len());
                let Ok(gives) = twin.play(action) else { continue };
                lap.push(Stretch { action, gives, times: 1 });
                if gives == Moved::On {
                    twin.advance();
                }
            }
            machine.stand_at(twin.here());
            let laps = machine.run_laps(&earlier, &lap, 40);
            for stretch in lap.repeat(laps as usize) {
                assert_eq!(twin.play(stretch.action), Ok(stretch.gives), "seed {seed}");
                if stretch.gives == Moved::On {
                    twin.advance();
                }
            }
            assert_eq!(machine.here(), twin.here(), "seed {seed}");
            long_skips += u32::from((2..40).contains(&laps));
        }
    }
    assert!(long_skips > 500, "{long_skips}");
}

#[test]
fn long_loops_long_endings_and_wide_constants_play_as_in_the_game() {
    let text = "
        param price = [3, -5, 7]
        var pile = fill(30, 2)
        var at = 1
        var gold = 0
        action dig { for i in 1..3000 { gold += i % 3; if gold % 977 == 5 { break } } }
        action take { pile[at] -= 1; gold += price[at % 4] // (at - 5); at += 1 }
        action dream { gold = gold * 1e18 * 1e18 // -1e17 }
        win sum(pile) < 55
        maximize gold / at";
    let (rules, mut counts) = (rules_of(text, &Setup::default()).unwrap(), Counts::default());
    for seed in 0..10 {
        compare::<i64>(&rules, &Dice::new(seed), &mut counts);
        compare::<i128>(&rules, &Dice::new(seed), &mut counts);
    }
    assert!(counts[0] > 0 && counts[2] > 0 && counts[3] > 0, "{counts:?}");
}
