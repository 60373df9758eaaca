//! Ranked goals, in fractions. Each goal has a table of its own, with only the actions that are exactly best for those
//! before it. After `maximize chance`, each reward counts only as far as a win follows it.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::build::{Filter, Table};
use super::policy::TablePolicy;
use super::{Grown, criterion, grow, prepare};
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::mdp::game::{Game, Solution, Values};
use crate::engines::chance::mdp::{BAD, Criterion, Edge, GOOD, Mdp};
use crate::engines::chance::{Course, Policy, Verdict};
use crate::engines::policy::{Column, Mix, MixVisitor, column_expr};
use crate::engines::reasons::Cause;
use crate::model::Rules;
use crate::model::code::{Expr, TURNS};

/// The policy for each rank, the last first. An enemy that errs leads out of the later tables, into the earlier.
struct Ranks(Vec<TablePolicy>);

/// The policy that reaches every value, and whether it holds against an enemy that errs too. Or else the verdict on
/// the first goal that was not settled.
type Ending = Result<(Arc<dyn Policy>, bool), Box<Verdict>>;

/// Gives the values that were settled.
pub(crate) fn solve(rules: &Rules, budget: &Budget) -> (Vec<RBig>, Ending) {
    let (mut values, mut policies) = (Vec::<RBig>::new(), Vec::new());
    let (mut is_best, mut watched, mut may_be_stalled, mut is_complete) = (Vec::new(), Vec::new(), false, true);
    for (rank, goal) in [&rules.goal].into_iter().chain(&rules.questions.later_goals).enumerate() {
        if rank == 1 && rules.goal.is_chance && values[0].is_zero() {
            break;
        }
        let mut own = Rules { goal: goal.clone(), ..rules.clone() };
        own.watch(watched.iter().cloned());
        let narrow = |state: &[i128], usable: &mut Vec<usize>| {
            let best = policies.first().and_then(|policy: &TablePolicy| policy.actions_where(state, &is_best));
            best.filter(|best| !best.is_empty()).into_iter().for_each(|best| *usable = best);
        };
        let held = policies.iter().map(TablePolicy::bytes).sum();
        let budget = Budget { memory_limit: budget.memory_limit.saturating_sub(held), ..budget.clone() };
        let task = Task { rules: &own, rank, is_given_win: rank > 0 && rules.goal.is_chance };
        match task.solve(&narrow, &mut watched, &budget) {
            Ok(Rank { value, policy, is_best: best, has_paying_loops }) => {
                // An enemy could pay for ever to keep a later policy from the end.
                is_complete &= !std::mem::replace(&mut may_be_stalled, rules.is_game && has_paying_loops);
                values.push(value);
                policies.insert(0, policy);
                is_best = best;
            }
            Err(verdict) => return (values, Err(verdict)),
        }
    }
    (values, Ok((Arc::new(Ranks(policies)), is_complete)))
}

struct Rank {
    value: RBig,
    policy: TablePolicy,
    is_best: Vec<bool>,
    has_paying_loops: bool,
}

struct Task<'t> {
    rules: &'t Rules,
    rank: usize,
    is_given_win: bool,
}

impl Task<'_> {
    /// Adds what its table keeps to `watched`, so that later tables can look their states up in it.
    fn solve(&self, filter: Filter, watched: &mut Vec<Expr>, budget: &Budget) -> Result<Rank, Box<Verdict>> {
        let (rules, argument) = (self.rules, &mut Vec::new());
        let stopped = |stop| Box::new(Verdict::Stopped { stop, lower: None, upper: None });
        let turn = prepare(rules, 64, budget, argument).map_err(stopped)?;
        let judge = |table: &Table, budget: &Budget, _: &mut _| {
            table.is_complete().then(|| self.judge(table, budget)).transpose()
        };
        let Grown { table, words, answer } = grow(&turn, (self.is_given_win, Some(filter)), budget, argument, judge)?;
        let Values { mut values, picks, is_best, has_loops } = match answer {
            Solution::Values(found) => found,
            Solution::Unbounded => return Err(Verdict::Unbounded(Cause::ChanceLoop).into()),
            Solution::Impossible | Solution::Doubt => return Err(stopped(Stop::Work)),
        };
        let has_paying_loops = has_loops && !rules.goal.is_chance && !table.never_gains;
        let policy = TablePolicy::new(&turn, table, words, picks);
        // What the rules read of `turns`, every table keeps. So only the goal's own use of it needs watching.
        let mut reads_turns = false;
        let mut note = |expr: &Expr, _| expr.visit_reads(&mut |slots| reads_turns |= slots.contains(&TURNS));
        rules.goal.numerator.visit_expressions(&mut note);
        note(&rules.goal.denominator, None);
        let is_kept = |&&(slot, _): &&Column| slot != TURNS || reads_turns && !turn.tallies().any(|it| it == TURNS);
        watched.extend(policy.columns().iter().filter(is_kept).map(|&column| column_expr(column)));
        let value = rules.goal.objective.reward(values[0].take().unwrap_or_default());
        Ok(Rank { value, policy, is_best, has_paying_loops })
    }

    fn judge(&self, table: &Table, budget: &Budget) -> Result<Solution, Stop> {
        let widths = &table.widths(self.rules);
        let solve = |mdp: &Mdp, criterion| Game { mdp, widths, criterion, is_hopeful: false }.solve(budget);
        if !self.is_given_win {
            return solve(&table.mdp, if self.rank == 0 { criterion(self.rules) } else { Criterion::Reward });
        }
        let Solution::Values(chances) = solve(&table.mdp, Criterion::Chance)? else { return Ok(Solution::Doubt) };
        let mut solution = solve(&counting_only_wins(&table.mdp, &chances.values, budget)?, Criterion::Reward)?;
        if let Solution::Values(found) = &mut solution {
            found.values[0] = found.values[0].take().zip(chances.values[0].as_ref()).map(|(sum, chance)| sum / chance);
            // Where there is no chance, nothing ranks the choices.
            for node in (0..table.mdp.nodes()).filter(|&node| found.values[node as usize].is_none()) {
                found.picks.pure[node as usize] = chances.picks.pure[node as usize];
                found.is_best[(table.mdp.choices(node).start + chances.picks.pure[node as usize]) as usize] = true;
            }
        }
        Ok(solution)
    }
}

/// The same nodes and choices, each worth its value given a win times its chance of one. That keeps the fractions short.
/// Every choice must keep its node's chance, and pay the same whatever comes of it.
fn counting_only_wins(mdp: &Mdp, chances: &[Option<RBig>], budget: &Budget) -> Result<Mdp, Stop> {
    let mut wins = Mdp::default();
    let chance = |node: u32| chances.get(node as usize)?.as_ref().filter(|it| !it.is_zero());
    for node in 0..mdp.nodes() {
        budget.check()?;
        if wins.bytes() + mdp.bytes() > budget.memory_limit {
            return Err(Stop::Memory);
        }
        for choice in mdp.choices(node) {
            let end = if chance(node).is_some() { GOOD } else { BAD };
            let edge = |edge: &Edge| Edge {
                to: if end == GOOD && chance(edge.to).is_some() { edge.to } else { end },
                chance: wins.constant(mdp.value(edge.chance)),
            };
            let edges: Vec<_> = mdp.edges(choice).iter().map(edge).collect();
            let reward = wins.constant(&chance(node).map_or(RBig::ZERO, |chance| chance * mdp.reward(choice)));
            wins.add_choice(reward, edges);
        }
        wins.close_node();
    }
    Ok(wins)
}

impl Policy for Ranks {
    fn rules(&self) -> &Rules {
        self.0[self.0.len() - 1].rules()
    }

    fn columns(&self) -> &[Column] {
        self.0[0].columns()
    }

    fn known_mix(&self, state: &[i128]) -> Option<Mix> {
        self.0.iter().find_map(|policy| policy.known_mix(state))
    }

    fn each_mix(&self, visit: MixVisitor) {
        self.0[0].each_mix(visit);
    }

    fn size(&self) -> u64 {
        self.0[0].size()
    }

    fn course(&self, most_work: u64, budget: &Budget) -> Option<Course> {
        self.0[0].course(most_work, budget)
    }
}
