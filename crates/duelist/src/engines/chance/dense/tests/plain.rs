//! The twin: plays every draw with [`Game`], lists the states, and iterates their values until they settle.

use std::collections::HashMap;

use crate::base::integer::Int;
use crate::engines::chance::Policy;
use crate::model::Objective;
use crate::model::code::{Draw, Mistake, TURNS};
use crate::model::game::{Drawing, Game};
use crate::model::{Ending, Rules};

/// Of every script in the tests' fights.
const PERIOD: i128 = 3;

/// Counts through all courses like an odometer, with a wheel for each draw: its place and its size.
#[derive(Default)]
struct Odometer {
    wheels: Vec<(i64, i64)>,
    next: usize,
    chance: f64,
}

impl Odometer {
    fn spin(&mut self, size: i64) -> i64 {
        if self.next == self.wheels.len() {
            self.wheels.push((0, size));
        }
        self.next += 1;
        self.wheels[self.next - 1].0
    }

    fn roll(&mut self, low: i64, high: i64) -> i64 {
        self.chance /= (high - low + 1) as f64;
        low + self.spin(high - low + 1)
    }

    fn advance(&mut self) -> bool {
        while let Some((place, size)) = self.wheels.pop() {
            if place + 1 < size {
                self.wheels.push((place + 1, size));
                return true;
            }
        }
        false
    }
}

impl Drawing for Odometer {
    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        let numbers: Vec<i64> = operands.iter().map(|it| it.to_i64().unwrap()).collect();
        let (first, weights) = match draw {
            Draw::Roll { .. } => return Ok(Int::Small(self.roll(numbers[0], numbers[1]))),
            Draw::Dice { .. } => return Ok(Int::Small((0..numbers[0]).map(|_| self.roll(1, numbers[1])).sum())),
            Draw::Chance { .. } => (0, vec![numbers[1] - numbers[0], numbers[0]]),
            Draw::Weighted(_) => (1, numbers),
            Draw::Pool { .. } | Draw::Binomial { .. } => unreachable!("these fights have no pools"),
        };
        let index = self.spin(weights.len() as i64);
        self.chance *= weights[index as usize] as f64 / weights.iter().sum::<i64>() as f64;
        Ok(Int::Small(first + index))
    }
}

/// The expected gain of a move, and the states that it leads to.
type Spread = (f64, Vec<(usize, f64)>);

pub(super) struct Twin {
    objective: Objective,
    is_chance: bool,
    /// For each state. The first stands before the start.
    moves: Vec<Vec<Spread>>,
}

impl Twin {
    /// The goal is the chance, the turns, or a variable named `cost` that starts at zero. With a policy, only its
    /// actions are played.
    pub(super) fn of(rules: &Rules, policy: Option<&dyn Policy>) -> Twin {
        let mut game = Game::new(rules, Odometer::default());
        let cost = rules.variables.iter().position(|it| it.name == "cost");
        let (mut states, mut numbers, mut moves) = (vec![game.state()], HashMap::new(), Vec::new());
        while let Some(state) = states.get(moves.len()).cloned() {
            game.load(&state);
            let actions: Vec<usize> = match rules.strategy {
                _ if moves.is_empty() => vec![0],
                _ if policy.is_some() => policy.and_then(|policy| policy.action(&state)).into_iter().collect(),
                Some(_) => game.choice().unwrap().into_iter().collect(),
                None => (0..rules.actions.len()).filter(|&action| game.is_usable(action).unwrap()).collect(),
            };
            assert!(moves.is_empty() || actions.iter().all(|&action| game.is_usable(action).unwrap()), "{state:?}");
            let mut spread = |action| {
                let (mut gain, mut next) = (0.0, HashMap::new());
                loop {
                    game.load(&state);
                    (game.arithmetic.next, game.arithmetic.chance) = (0, 1.0);
                    let ending = if moves.is_empty() { game.start() } else { game.play(action) }.unwrap();
                    let (mut after, chance) = (game.state(), game.arithmetic.chance);
                    let spent = cost.map_or(0, |cost| std::mem::take(&mut after[cost]));
                    let turns = after[TURNS] - state[TURNS];
                    let other = if rules.goal_is_turns() { turns } else { spent };
                    gain +=
                        chance * if rules.goal.is_chance { (ending == Some(Ending::Won)).into() } else { other } as f64;
                    if ending.is_none() && chance > 0.0 {
                        after[TURNS] = rules.goal.turn_limit.map_or(after[TURNS] % PERIOD, |_| after[TURNS]);
                        let number = *numbers.entry(after.clone()).or_insert(states.len());
                        states.extend((number == states.len()).then_some(after));
                        *next.entry(number).or_insert(0.0) += chance;
                    }
                    if !game.arithmetic.advance() {
                        return (gain, next.into_iter().collect());
                    }
                }
            };
            let spreads = actions.into_iter().map(&mut spread).collect();
            moves.push(spreads);
        }
        Twin { objective: rules.goal.objective, is_chance: rules.goal.is_chance, moves }
    }

    pub(super) fn value(&self) -> f64 {
        let (mut values, mut has_changed) = (vec![0.0; self.moves.len()], true);
        while std::mem::take(&mut has_changed) {
            for (state, moves) in self.moves.iter().enumerate().rev() {
                let worths =
                    moves.iter().map(|(gain, next)| next.iter().fold(*gain, |sum, it| sum + it.1 * values[it.0]));
                let best = worths.reduce(if self.objective == Objective::Maximize { f64::max } else { f64::min });
                has_changed |= best.unwrap_or(0.0) > values[state];
                values[state] = best.unwrap_or(0.0);
            }
        }
        // Its own rounding can take a sure win past 1.
        if self.is_chance { values[0].min(1.0) } else { values[0] }
    }
}
