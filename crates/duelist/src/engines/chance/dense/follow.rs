//! How play goes under any policy, with every kind of ending and the reports.
//!
//! A report may read what the goal does not, so the graph is explored again: only where the policy goes, and with a node
//! for each ending that keeps what the reports read.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::Refusal;
use super::course;
use super::draws::Draws;
use super::explore::Explorer;
use super::graph::Graph;
use super::lanes::Lanes;
use super::layout::{Layout, place_of};
use super::layouts::Layouts;
use super::program::{Op, Program};
use super::runs::{Run, Runs, push_mix};
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::{Course, Policy};
use crate::engines::policy::column_expr;
use crate::model::code::{Expr, Fault, Formula, Operator, Statement, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::{Ending, Goal, Objective, Report, Rules};

/// A graph with no end is tried at this many nodes beyond the policy's states, and whenever it has grown fourfold.
const FIRST_LOOK: u64 = 4096;

/// `None` if it takes too much, or dense sweeps decline the fight.
pub(crate) fn follow(policy: &dyn Policy, most_work: u64, budget: &Budget) -> Option<Result<Course, Fault>> {
    let mut program = Program::new(&watching(policy), budget).ok()?;
    program.keeps_ends = true;
    let (rules, mut draws) = (policy.rules(), Draws::default());
    let mut layouts = Layouts::new(rules, &program, &mut draws, budget).ok()?;
    let follower = Follower { policy, program: &program, most_work, budget };
    Some(layouts.try_each(&mut draws, |layouts, layout, draws| follower.run(&layouts.start, layout, draws)).ok()?.0)
}

/// Such a report follows from the lengths, so `turns` need not be kept for it.
fn reads_only_turns(report: &Report) -> bool {
    report.reads == [TURNS]
}

/// The fight with a goal that reads what the reports do, at any ending and not as a sum.
fn watching(policy: &dyn Policy) -> Rules {
    let mut rules = policy.rules().clone().at_any_ending();
    let (least, reports) = (rules.slot_count, rules.questions.reports.iter().filter(|it| !reads_only_turns(it)));
    let reads = reports.flat_map(|it| &it.reads).map(|&slot| Expr::Slot(least).with(Operator::Min, Expr::Slot(slot)));
    let prelude = [Expr::number(0)].into_iter().chain(reads).map(|value| Statement::set(least, value)).collect();
    let (numerator, denominator) = (Formula { prelude, ..Expr::Slot(least).into() }, Expr::number(1));
    rules.goal = Goal { objective: Objective::Minimize, is_chance: false, numerator, denominator, ..rules.goal };
    rules.slot_count += 1;
    rules.watch(policy.columns().iter().copied().map(column_expr));
    rules
}

struct Follower<'f> {
    policy: &'f dyn Policy,
    program: &'f Program,
    most_work: u64,
    budget: &'f Budget,
}

impl Follower<'_> {
    fn run(&self, start: &[i64], layout: &Layout, draws: &mut Draws) -> Result<Result<Course, Fault>, Refusal> {
        let guide = |row: &[u64], lanes: Lanes, runs: &mut Vec<Run>| {
            let (mut state, first) = (self.state(layout, row, self.program.choice), runs.len());
            for lane in lanes.start..lanes.end {
                layout.axis.iter().for_each(|axis| state[axis.slot] = axis.value(lane));
                let mix = self.policy.mix(&state);
                let actions = mix.iter().map(|&(action, chance)| (action as u32 + 1, chance));
                push_mix(runs, first, lane, actions.chain(mix.is_empty().then_some((0, 1.0))));
            }
        };
        let mut explorer = Explorer::new(self.program, layout, start, draws, self.budget)?;
        explorer.guide = Some((&guide, Runs::default()));
        let mut count = FIRST_LOOK + 4 * self.policy.size();
        loop {
            let half = Budget { memory_limit: self.budget.memory_limit / 2, ..self.budget.clone() };
            explorer.explore(u32::try_from(count).unwrap_or(u32::MAX), &half)?;
            explorer.note_addresses();
            let (graph, runs) = (&explorer.graph, &explorer.guide.as_ref().expect("it was just set").1);
            if let Some(course) = self.course(graph, runs, layout, &half) {
                return Ok(course);
            } else if explorer.is_complete() {
                return Err(Stop::Work.into());
            }
            count *= 4;
        }
    }

    /// What the row does not hold keeps its first value.
    fn state(&self, layout: &Layout, row: &[u64], address: usize) -> Vec<i128> {
        let mut state: Vec<_> = self.policy.rules().variables.iter().map(|variable| variable.start).collect();
        self.program
            .kept(address)
            .filter(|&it| !layout.is_lane(it))
            .for_each(|it| state[it] = layout.read(row, it).into());
        state
    }

    fn course(&self, graph: &Graph, runs: &Runs, layout: &Layout, budget: &Budget) -> Option<Result<Course, Fault>> {
        let (rules, address) = (self.policy.rules(), |node| graph.addresses[place_of(graph.rows.get(node))]);
        let mut ends = FxHashMap::<u32, (Ending, Vec<f64>)>::default();
        let mut sink = |course: &mut Course, turn, node, lanes: Lanes, chances: &[f64]| {
            let Op::End(ending) = self.program.ops[address(node)] else { return };
            course.add(rules, ending, turn, chances.iter().sum());
            let (_, sums) = ends.entry(node).or_insert_with(|| (ending, vec![0.0; graph.lanes(node).len()]));
            sums[lanes.from(graph.lanes(node).start)].iter_mut().zip(chances).for_each(|(sum, more)| *sum += more);
        };
        let mut course = course::of(graph, runs, Some(&mut sink), self.most_work, budget)?;
        let mut game = Game::new(rules, Plain);
        let mut add = |course: &mut Course, state: &[i128], chances, only_turns| {
            game.load(state);
            for (at, report) in
                rules.questions.reports.iter().enumerate().filter(|it| reads_only_turns(it.1) == only_turns)
            {
                let value: RBig = game.fraction(&report.numerator, &report.denominator)?;
                course.add_value(at, value, chances);
            }
            Ok(())
        };
        let mut tally = || {
            for (node, (ending, sums)) in &ends {
                let mut state = self.state(layout, graph.rows.get(*node), address(*node));
                for (lane, &chance) in (graph.lanes(*node).start..).zip(sums).filter(|it| *it.1 > 0.0) {
                    layout.axis.iter().for_each(|axis| state[axis.slot] = axis.value(lane));
                    add(&mut course, &state, [chance, if rules.is_won(*ending) { chance } else { 0.0 }], false)?;
                }
            }
            let mut state: Vec<_> = rules.variables.iter().map(|variable| variable.start).collect();
            for turn in 0..course.wins.len().max(course.draws.len()).max(course.losses.len()) {
                let [won, drawn, lost] =
                    [&course.wins, &course.draws, &course.losses].map(|it| it.get(turn).copied().unwrap_or(0.0));
                if won + drawn + lost > 0.0 {
                    add(&mut course, &state, [won + drawn + lost, won], true)?;
                }
                state[TURNS] += 1;
            }
            Ok(())
        };
        Some(tally().map(|()| course))
    }
}
