//! A table of choices spread over a whole play, however long.
//!
//! The plan is cut into equal stretches, and one choice is taken from each at a scattered offset, so that a cycle of
//! the plan cannot fall in step with the samples. The state there comes from fast-forwarding the plan up to it.

use std::time::Duration;

use super::stride::stride;
use super::table::{MOST_CELLS, Recorder, Table};
use super::walk::{End, action_numbers, walk};
use crate::base::budget::{Budget, Stop};
use crate::model::Rules;
use crate::model::game::{Game, Plain};
use crate::plan::{Item, Plan, Step};

/// Up to this many actions, one plain walk is quicker than a stride for each sample.
const LONGEST_WALK: u128 = 1_000_000;

/// After this long, the samples so far must do.
const PATIENCE: Duration = Duration::from_secs(5);

/// At most `rows` of the `played` choices of a plan that replays without a fault, and its last state.
pub(crate) fn sample(rules: &Rules, plan: &Plan, played: u128, rows: usize, budget: &Budget) -> Result<Table, Stop> {
    let positions = positions(played, rows.min(MOST_CELLS / rules.variables.len()));
    let method = if played <= LONGEST_WALK { by_walk } else { by_strides };
    method(rules, plan, &positions, budget)
}

/// Ascending, from 0, and all of them if `count` allows.
fn positions(played: u128, count: usize) -> Vec<u128> {
    let count = played.min(count as u128);
    let start = |index: u128| played / count * index + played % count * index / count;
    (0..count).map(|index| start(index) + scattered(index) % (start(index + 1) - start(index))).collect()
}

/// A fixed hash, which takes 0 to 0.
fn scattered(index: u128) -> u128 {
    let stir = |bits: u128| (bits ^ (bits >> 61)).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
    stir(stir(stir(index))).rotate_left(64)
}

fn by_walk(rules: &Rules, plan: &Plan, positions: &[u128], budget: &Budget) -> Result<Table, Stop> {
    let (mut game, mut recorder) = (Game::new(rules, Plain), Recorder::new(rules, positions.len()));
    let (mut wanted, mut position) = (positions.iter().peekable(), 0);
    let (end, played) = walk(&mut game, plan, u128::MAX, budget, |game, action| {
        if wanted.next_if_eq(&&position).is_some() {
            recorder.record(&game.memory, action);
        }
        position += 1;
    });
    if let End::Stopped(stop) = end { Err(stop) } else { Ok(recorder.finish(&game.memory, played)) }
}

fn by_strides(rules: &Rules, plan: &Plan, positions: &[u128], budget: &Budget) -> Result<Table, Stop> {
    let mut whole = Game::new(rules, Plain);
    let (end, played) = stride(&mut whole, plan, budget);
    if let End::Stopped(stop) = end {
        return Err(stop);
    }
    let (actions, lengths, patience) = (action_numbers(rules, plan), Lengths::of(plan), budget.at_most(PATIENCE));
    // Coarse to fine, so that the samples are spread evenly whenever time runs out.
    let mut order: Vec<_> = (0..positions.len()).collect();
    order.sort_by_key(|index| index.reverse_bits());
    let (mut samples, mut prefix) = (vec![None; positions.len()], plan.clone());
    for index in order {
        let Some((steps, next)) = lengths.cut(plan, positions[index]) else { continue };
        prefix.steps = steps;
        let mut game = Game::new(rules, Plain);
        match stride(&mut game, &prefix, &patience).0 {
            End::Unfinished => samples[index] = Some((game.memory, actions[next])),
            End::Stopped(_) => break,
            _ => {}
        }
    }
    let mut recorder = Recorder::new(rules, positions.len());
    samples.iter().flatten().for_each(|(memory, action)| recorder.record(memory, *action));
    Ok(recorder.finish(&whole.memory, played))
}

/// The number of actions in each part of a plan.
struct Lengths(Vec<u128>);

impl Lengths {
    fn of(plan: &Plan) -> Lengths {
        let mut lengths = Lengths(Vec::new());
        for part in &plan.parts {
            lengths.0.push(lengths.total(&part.steps));
        }
        lengths
    }

    fn total(&self, steps: &[Step]) -> u128 {
        steps.iter().map(|step| self.round(&step.item).saturating_mul(step.count)).fold(0, u128::saturating_add)
    }

    fn round(&self, item: &Item) -> u128 {
        match item {
            Item::Action(_) => 1,
            Item::Part(part) => self.0[*part],
            Item::Group(steps) => self.total(steps),
        }
    }

    /// The steps that play the plan's first `left` actions, and the action after them.
    fn cut(&self, plan: &Plan, mut left: u128) -> Option<(Vec<Step>, usize)> {
        let (mut steps, mut prefix) = (&plan.steps[..], Vec::new());
        loop {
            let (step, rest) = steps.split_first()?;
            let round = self.round(&step.item);
            let count = left.checked_div(round).map_or(step.count, |rounds| rounds.min(step.count));
            prefix.push(Step { item: step.item.clone(), count });
            left -= count * round;
            steps = match &step.item {
                _ if count == step.count => rest,
                Item::Action(action) => return Some((prefix, *action)),
                Item::Part(part) => &plan.parts[*part].steps,
                Item::Group(inner) => inner,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fight, Options, Setup};

    const RULES: &str = "
        var hp = 0
        var rage = 0
        action hit { hp += 1 + rage }
        action roar { rage = min(rage + 2, 7) }
        action rest { rage = 0 }
        after { if turns % 3 == 0 { hp -= 1 } }
        win hp >= 1e18 * 1e12
        minimize turns
    ";

    fn random_steps(seed: &mut u128, parts: usize, depth: u32) -> Vec<Step> {
        let step = |_| {
            *seed += 1;
            let (pick, count) = (scattered(*seed) as usize % 60, scattered(*seed) / 60 % 9);
            match pick % 4 {
                0 if parts > 0 => Step::part(pick / 4 % parts, count.min(2)),
                1 | 2 if depth > 0 => Step::group(random_steps(seed, parts, depth - 1), count),
                _ => Step::action(pick % 3, count),
            }
        };
        (0..3).map(step).collect()
    }

    #[test]
    fn samples_equal_a_plain_replay() {
        let rules = Fight::parse("f", RULES).unwrap().bind(&Setup::default()).unwrap().rules;
        let (budget, mut seed, mut long) = (Budget::ample(), 0, 0);
        for _ in 0..60 {
            let mut plan = Plan::over(["rest", "hit", "roar"]);
            for part in 0..2 {
                plan.define(format!("part{part}"), random_steps(&mut seed, part, 1));
            }
            plan.steps = random_steps(&mut seed, 2, 2);
            let played = plan.actions().count();
            let positions = positions(played as u128, 25);
            let table = by_strides(&rules, &plan, &positions, &budget).unwrap();
            assert_eq!(table, by_walk(&rules, &plan, &positions, &budget).unwrap(), "{plan}");
            let all = super::super::replay(&rules, &plan, &budget, played).table;
            if all.left_out == 0 && all.columns == table.columns {
                let wanted = positions.iter().map(|&at| at as usize).chain([played]).map(|at| &all.rows[at]);
                assert!(table.rows.iter().eq(wanted), "{plan}");
                long += usize::from(played > 200);
            }
        }
        assert!(long >= 15, "{long} long plans");
    }

    #[test]
    fn samples_do_not_fall_in_step_with_a_cycle() {
        let (fight, setup) = (Fight::parse("f", RULES).unwrap(), Setup::default());
        let plan = fight.read_plan("plan", "(roar hit hit rest)*100000000000000000000".as_bytes(), &setup).unwrap();
        let table = fight.overview(&plan, &setup, &Options::default().table_rows(100)).unwrap();
        assert_eq!(table.left_out + table.rows.len() as u128 - 1, 4 * 10u128.pow(20));
        for row in &table.rows[..table.rows.len() - 1] {
            let phase = (row.turn.to_i128().unwrap() - 1) % 4;
            assert_eq!(row.action.as_deref(), Some(["roar", "hit", "hit", "rest"][phase as usize]));
        }
        for phase in 0..4 {
            assert!(positions(4 * 10u128.pow(20), 100).iter().filter(|&at| at % 4 == phase).count() > 12);
        }
    }
}
