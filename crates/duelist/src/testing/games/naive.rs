//! The value of a small game, by plain value iteration in floating point.

use std::collections::BTreeMap;

use super::model::{Model, State};

/// The cost of never winning.
pub(super) const HOPELESS: f64 = 1e9;

/// For a side that does not choose freely: the chance of each of its usable choices in a state.
pub(super) type Fixed<'f> = Option<&'f dyn Fn(&State, &[Option<usize>]) -> Vec<f64>>;

/// A reward, and the next nodes with their chances.
type Entry = (f64, Vec<(usize, f64)>);

/// The best chance to win, or the fewest turns negated. `None` if the sweeps do not settle.
pub(super) fn value(model: &Model, counts_turns: bool, fixed: [Fixed; 2]) -> Option<f64> {
    let (mut numbers, mut states) = (BTreeMap::from([(State::FIRST, 0)]), vec![State::FIRST]);
    let mut nodes = Vec::<(Vec<Vec<Entry>>, [Option<Vec<f64>>; 2])>::new();
    while let Some(&state) = states.get(nodes.len()) {
        let choices = model.choices(&state);
        let mut entry = |picks| {
            let ((outcomes, closes), mut entry) = (model.play(&state, picks), Entry::default());
            for (next, chance) in outcomes.into_iter().map(|(next, chance)| (next, f64::from(chance) / 16.0)) {
                entry.0 += chance
                    * match (next.ending(), counts_turns) {
                        (ending, false) => f64::from(ending == Some(true)),
                        (ending, true) => {
                            -ending.map_or(f64::from(closes), |is_won| if is_won { 0.0 } else { 1e6 * HOPELESS })
                        }
                    };
                if next.ending().is_none() {
                    let number = *numbers.entry(next).or_insert(states.len());
                    states.extend((number == states.len()).then_some(next));
                    entry.1.push((number, chance));
                }
            }
            entry
        };
        let matrix =
            choices[0].iter().map(|&row| choices[1].iter().map(|&column| entry([row, column])).collect()).collect();
        let moves = |side: usize| model.is_simultaneous || side == state.side;
        nodes.push((
            matrix,
            [0, 1].map(|side| fixed[side].filter(|_| moves(side)).map(|mix| mix(&state, &choices[side]))),
        ));
    }
    // From the worst value, so that a play that never ends keeps it.
    let mut values = vec![if counts_turns { -1e6 * HOPELESS } else { 0.0 }; nodes.len()];
    for _ in 0..3000 {
        let mut has_moved = false;
        for (node, (matrix, [rows, columns])) in nodes.iter().enumerate().rev() {
            let worth =
                |(reward, next): &Entry| next.iter().fold(*reward, |sum, &(to, chance)| sum + chance * values[to]);
            let mut matrix: Vec<Vec<_>> = matrix.iter().map(|row| row.iter().map(worth).collect()).collect();
            if let Some(mix) = columns {
                matrix.iter_mut().for_each(|row| *row = vec![row.iter().zip(mix).map(|(a, b)| a * b).sum()]);
            }
            if let Some(mix) = rows {
                matrix = vec![
                    (0..matrix[0].len())
                        .map(|at| matrix.iter().zip(mix).map(|(row, chance)| row[at] * chance).sum())
                        .collect(),
                ];
            }
            let value = game_value(&matrix).max(-1e6 * HOPELESS);
            has_moved |= (value - values[node]).abs() > 1e-14 * value.abs();
            values[node] = value;
        }
        if !has_moved {
            return Some(values[0] - f64::from(counts_turns));
        }
    }
    None
}

/// With several columns there are at most two rows, and the best mix is where two columns cross, or at an end.
fn game_value(matrix: &[Vec<f64>]) -> f64 {
    let least = |row: &mut dyn Iterator<Item = f64>| row.fold(f64::INFINITY, f64::min);
    let mut best = matrix.iter().map(|row| least(&mut row.iter().copied())).fold(f64::NEG_INFINITY, f64::max);
    if let [first, second] = matrix {
        for (a, b) in (0..first.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let share = (second[b] - second[a]) / (first[a] - second[a] - first[b] + second[b]);
            if (0.0..=1.0).contains(&share) {
                best = best.max(least(&mut first.iter().zip(second).map(|(x, y)| share * x + (1.0 - share) * y)));
            }
        }
    }
    best
}
