//! Reads the policy from a solved component.
//!
//! It takes the first branch that is proved to reach the row's value. The values have been moved to the worse side by
//! a little more than their rounding, so the best branch does, and one that only stalls does not.

use super::pass::Pass;
use super::system::{System, TIE, in_blocks};
use crate::engines::chance::dense::lanes::Lanes;
use crate::engines::chance::dense::runs::Run;

/// For a row's own lanes.
pub(super) fn add_runs(system: &System, row: usize, lanes: Lanes, pass: &Pass, runs: &mut Vec<Run>) {
    let (sums, first) = (&system.sums[system.rows[row].clone()], runs.len());
    if super::game::is_contested(sums) {
        return system.add_contested_runs(row, lanes, pass, runs);
    }
    let (own, sign) = (lanes.shifted(-system.lanes.start), if pass.criterion.maximizes() { 1.0 } else { -1.0 });
    in_blocks!(
        system.width(),
        pass.instructions.run(
            #[inline(always)]
            || {
                for start in (own.start as usize / B * B..own.end as usize).step_by(B) {
                    let (block, wanted) = (
                        Lanes { start: start as i32, end: (start + B) as i32 },
                        &system.values[system.start_of(row) + start..][..B],
                    );
                    // As doubles, so that they are chosen by the same instructions as the values.
                    let (mut best, mut actions) = ([f64::NEG_INFINITY; B], [-1.0; B]);
                    for sum in sums.iter().filter(|sum| !sum.lanes.meet(block).is_empty()) {
                        let (values, factor) =
                            (system.sum::<B>(sum, start), sign * pass.side().factor(sum.error - TIE));
                        for lane in 0..B {
                            let (value, goal) = (values[lane] * factor, sign * wanted[lane]);
                            let is_better = (value > best[lane]) & (best[lane] < goal);
                            best[lane] = if is_better { value } else { best[lane] };
                            actions[lane] = if is_better { f64::from(sum.action) } else { actions[lane] };
                        }
                    }
                    let last = runs[first..].last().map_or(-2.0, |run| f64::from(run.action));
                    if actions.iter().fold(true, |all, &action| all & (action == last)) {
                        continue;
                    }
                    for lane in block.meet(own).from(0) {
                        let any =
                            || sums.iter().find(|sum| sum.lanes.contains(lane as i32)).map_or(0, |sum| sum.action);
                        let action = if actions[lane - start] < 0.0 { any() } else { actions[lane - start] as u32 };
                        if runs[first..].last().is_none_or(|run| run.action != action) {
                            runs.push(Run { lane: lane as i32 + system.lanes.start, action, chance: 1.0 });
                        }
                    }
                }
            }
        )
    );
}
