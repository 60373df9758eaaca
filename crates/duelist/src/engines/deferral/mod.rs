//! Deferred choices, for a row of targets that the rules come to one by one, while any may be hit at any time.
//!
//! A turn spent on a target that nothing has yet depended on commutes with all else. So it is only *banked*, and the
//! target's fate is chosen when the rules first need it. A state then holds one or two targets and the bank, where a
//! search holds them all. `docs/internals/deferral.md` has the argument.

mod graph;
mod paths;
mod targets;
mod vague;

use dashu_ratio::RBig;

use super::outcome::{Attempt, Claim, NoProof, Outcome, Partial, Play};
use super::reasons::{Argument, Cause, Method, Objection};
use super::solver::{Problem, Solver, exact_start};
use crate::base::budget::{Budget, Meter};
use crate::base::integer::Int;
use crate::model::code::{Statement, TURNS};
use crate::model::footprint::Footprint;
use crate::model::game::Game;
use crate::model::linear::Linear;
use crate::model::rewrite::rewrite_statements;
use crate::model::{Action, Rules};
use crate::plan::Plan;
use graph::{Builder, Move};
use targets::Target;
use vague::Doubter;

/// With fewer, a search holds them all as easily.
pub(crate) const FEWEST_TARGETS: usize = 6;

/// Where no action is aimed at one of them, all that is gained is to forget the fallen. That needs more of them to pay.
const LONG_QUEUE: usize = 3;

/// The work of a first try, for each square of the count of variables. It ends a try in which the targets pile up.
const WORK_PER_SQUARE: u64 = 60_000;

pub(crate) struct Deferral;

impl Solver for Deferral {
    fn name(&self) -> &'static str {
        "leap by deferred choices"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, allowance: u64) -> Attempt {
        let width = problem.rules.variables.len() as u64;
        solve(problem.rules, FEWEST_TARGETS, budget, allowance.saturating_add(width * width * WORK_PER_SQUARE))
    }
}

pub(crate) fn solve(rules: &Rules, fewest_targets: usize, budget: &Budget, allowance: u64) -> Attempt {
    let start = exact_start(rules)?;
    let (score, denominator) = rules.linear_score().ok_or(Objection::NotLinear)?;
    let footprints: Vec<_> = rules.actions.iter().map(Action::footprint).chain([rules.background()]).collect();
    let mut is_read = vec![false; rules.slot_count];
    footprints.iter().flat_map(|it| &it.reads).for_each(|slots| is_read[slots.clone()].fill(true));
    if score.factors.keys().any(|&slot| slot != TURNS && is_read[slot]) {
        return Err(Objection::NotLinear);
    } else if start.iter().any(|cell| cell.unsigned_abs() >> 61 > 0) {
        return Err(Objection::StartTooLarge);
    }
    // A hidden target cannot tell whether nothing is usable.
    let (mut groups, queue) = (targets::groups(rules, &score), targets::queue(rules));
    let is_queue = groups.len() < fewest_targets && queue.len() >= LONG_QUEUE * fewest_targets;
    if is_queue {
        groups = queue.map(|slot| (vec![slot], Vec::new())).collect();
    }
    if rules.may_qualify_stuck() || groups.len() < fewest_targets || !(is_queue || is_a_row(rules, &groups)) {
        return Err(Objection::NoTargets);
    }
    let keeps_turns = is_read[TURNS] || rules.goal.turn_limit.is_some();
    let (player, judge) = (player(rules, &start), judge(rules));
    let (player, judge) = (Game::new(&player, Doubter::default()), Game::new(&judge, Doubter::default()));
    let builder = Builder { rules, score: &score, targets: &[], player, judge, keeps_turns, forgets: true };
    match search(builder, groups, &start, &mut Meter::new(budget, allowance)) {
        Err(NoProof::Declined(objection)) => Err(objection),
        Err(NoProof::Stopped(stop)) => Ok(Claim::stopped(Method::Deferral, stop, Partial::default())),
        Ok((best, argument)) => {
            let outcome = best.map_or(Outcome::Unwinnable(Cause::EasierFight), |(cost, plan)| {
                let value = rules.goal.objective.cost(score.at(&start) + Int::from(cost));
                let play = plan.and_then(|plan| Play::up_to_the_end(rules, plan, budget));
                Outcome::of_bound(
                    play,
                    Some(RBig::from_parts_signed(value.to_big(), denominator.to_big())),
                    None,
                    budget,
                )
            });
            Ok(Claim::of_bound(Method::Deferral, outcome, argument))
        }
    }
}

/// Whether `before` and `after` may come to most targets, but not by a statement that runs in every turn.
fn is_a_row(rules: &Rules, groups: &[(Vec<usize>, Vec<usize>)]) -> bool {
    let mut footprint = Footprint::default();
    let branches = rules.before.iter().chain(&rules.after).filter(|it| !matches!(it, Statement::Set(..)));
    branches.for_each(|statement| statement.visit_expressions(&mut |expr, slots| footprint.add(expr, slots)));
    let touched = footprint.variables(rules);
    let due = groups.iter().filter(|group| group.0.iter().any(|slot| touched.binary_search(slot).is_ok()));
    due.count() * 2 > groups.len()
}

/// The least cost, with a plan for it unless banked turns are left that nothing can idle away.
type Best = Option<(i128, Option<Plan>)>;

fn search(
    mut builder: Builder,
    groups: Vec<(Vec<usize>, Vec<usize>)>,
    start: &[i128],
    meter: &mut Meter,
) -> Result<(Best, Argument), NoProof> {
    let (rules, score): (&Rules, &Linear) = (builder.rules, builder.score);
    let (mut targets, count) = (Vec::new(), groups.len());
    for group in groups {
        builder.player.arithmetic.checkpoints.clear();
        targets.extend(Target::explore(group, &mut builder.player, score, meter)?);
    }
    if targets.len() * 2 <= count {
        return Err(NoProof::Declined(Objection::NoTargets));
    }
    let mut builder = Builder { targets: &targets, ..builder };
    let edges = builder.build(start, meter).or_else(|failure| match failure {
        NoProof::Declined(Objection::NeedsTheFallen) => {
            builder.forgets = false;
            builder.build(start, meter)
        }
        other => Err(other),
    })?;
    let best = paths::cheapest(&edges, &targets, meter)?.map(|(cost, moves)| (cost, plan(rules, &targets, &moves)));
    Ok((best, Argument::Deferral { targets: targets.len(), states: edges.len() }))
}

/// The earliest banked turns go to the target that is revealed first.
fn plan(rules: &Rules, targets: &[Target], moves: &[Move]) -> Option<Plan> {
    let idle = rules.actions.iter().position(|it| !it.is_free && it.requirements.is_empty() && it.body.is_empty());
    let mut spent = moves.iter().flat_map(|step| match *step {
        Move::Reveal { target, outcome } => targets[target].actions_to(outcome),
        _ => Vec::new(),
    });
    let actions = moves.iter().filter_map(|step| match *step {
        Move::Play(action) => Some(Some(action)),
        Move::Bank => Some(spent.next().or(idle)),
        Move::Rules | Move::Reveal { .. } => None,
    });
    let names = rules.actions.iter().map(|action| action.name.clone()).collect();
    Some(Plan::folded(names, &actions.collect::<Option<Vec<_>>>()?))
}

/// See [`Builder::player`].
fn player(rules: &Rules, start: &[i128]) -> Rules {
    let mut player = rules.clone();
    player.resume_at(start);
    player.actions.iter_mut().for_each(|action| action.is_free = true);
    player.actions.push(Action::new("close the turn".into(), Vec::new(), Default::default()));
    player.before.insert(0, Statement::CheckEndings(TURNS..TURNS + 1));
    let is_due = |slots: &_| rules.ending_lines().any(|line| line.reads_any(slots));
    let mut to_checkpoint = |statement| match statement {
        Statement::CheckEndings(slots) if is_due(&slots) => vec![Statement::Assigned(slots, Default::default())],
        Statement::CheckEndings(_) | Statement::Assigned(..) => Vec::new(),
        other => vec![other],
    };
    player.blocks_mut().for_each(|block| rewrite_statements(block, &mut to_checkpoint));
    Rules { wins: Vec::new(), losses: Vec::new(), ..player }
}

fn judge(rules: &Rules) -> Rules {
    let body = vec![Statement::CheckEndings(0..rules.variables.len())];
    Rules {
        actions: vec![Action { is_free: true, ..Action::new("check the endings".into(), body, Default::default()) }],
        ..rules.clone()
    }
}
