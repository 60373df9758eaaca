//! The best play if every draw goes for, or against, the player.
//!
//! The table's choices become a game in which the dice pick the edge. Each node's worth rises from "never qualifies"
//! until no choice improves it, so only plays that end count, and dice that can stall for ever win. Picks change only
//! for a strict gain, so every cycle among them gains: where they leave the dice no way out, the worth is endless.

use std::collections::VecDeque;

use dashu_ratio::RBig;

use super::Verdict;
use super::mdp::{BAD, GOOD, Links, Mdp};
use super::table::{self, Bounds, Table};
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;
use crate::engines::reasons::{Argument, Cause};
use crate::engines::solver::Luck;
use crate::model::Rules;
use crate::plan::Plan;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Never,
    Score(RBig),
    Endless,
}

/// A solved value is exact, and has no policy. The plan is the actions played with that luck, if the play qualifies.
pub(crate) fn solve(
    rules: &Rules,
    luck: Luck,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> (Verdict, Option<Plan>) {
    table::explosions::deepen(
        rules,
        |explosions| solve_to_depth(rules, explosions, luck, budget, argument),
        |it| &mut it.0,
    )
}

fn solve_to_depth(
    rules: &Rules,
    explosions: usize,
    luck: Luck,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> (Verdict, Option<Plan>) {
    let turn = match table::prepare(rules, explosions, budget, argument) {
        Ok(turn) => turn,
        Err(stop) => return (Bounds::default().stopped(rules, stop), None),
    };
    let grown = match table::grow(&turn, (true, None), budget, argument, |table, budget, bounds| {
        judge(rules, luck, table, budget, bounds)
    }) {
        Ok(grown) => grown,
        Err(verdict) => return (*verdict, None),
    };
    let solved = |value: RBig| Verdict::Solved { lower: value.clone(), upper: value, policy: None };
    let (worth, actions) = grown.answer;
    let plan = matches!(worth, Worth::Score(_)).then(|| grown.table.plan(rules, &actions));
    let verdict = match worth {
        Worth::Never if rules.goal.is_chance => solved(RBig::ZERO),
        Worth::Score(_) if rules.goal.is_chance => solved(RBig::ONE),
        Worth::Score(score) => solved(rules.goal.objective.reward(score)),
        Worth::Endless => Verdict::Unbounded(Cause::ChanceLoop),
        Worth::Never => Verdict::Unwinnable(Cause::Unlucky(luck)),
    };
    (verdict, plan)
}

/// The worth of the start and the actions played, once what is unexplored cannot change that worth.
fn judge(
    rules: &Rules,
    luck: Luck,
    table: &Table,
    budget: &Budget,
    bounds: &mut Bounds,
) -> Result<Option<(Worth, Vec<usize>)>, Stop> {
    let links = Links::new(&table.mdp);
    let play = |unexplored| Duel::play(rules, luck, table, &links, unexplored, budget);
    let wary = play(Worth::Never)?;
    let (worth, actions) = (wary.worths[0].clone(), wary.line());
    drop(wary);
    if table.is_complete() || worth == Worth::Endless || rules.goal.is_chance && worth != Worth::Never {
        return Ok(Some((worth, actions)));
    } else if let Worth::Score(score) = &worth {
        bounds.raise(score.clone());
    }
    let hope = play(if table.never_gains { Worth::Score(RBig::ZERO) } else { Worth::Endless })?.worths.swap_remove(0);
    if let (Worth::Score(score), false) = (&hope, rules.goal.is_chance) {
        bounds.cap(score.clone());
    }
    Ok((hope == worth).then_some((worth, actions)))
}

/// A choice, and the target that the dice took when it was made.
#[derive(Clone, Copy, Default)]
struct Pick {
    choice: u32,
    to: u32,
}

/// The game between the player and the dice.
struct Duel<'a> {
    table: &'a Table,
    mdp: &'a Mdp,
    links: &'a Links,
    luck: Luck,
    /// For `maximize chance` each action costs 1, which makes the line a shortest one.
    counts_actions: bool,
    worths: Vec<Worth>,
    picks: Vec<Pick>,
    /// Whether a node's pick has raised its worth.
    has_risen: Vec<bool>,
    /// The worth of a good end, and of a node that is not explored.
    zero: Worth,
    unexplored: Worth,
}

impl<'a> Duel<'a> {
    fn play(
        rules: &Rules,
        luck: Luck,
        table: &'a Table,
        links: &'a Links,
        unexplored: Worth,
        budget: &Budget,
    ) -> Result<Duel<'a>, Stop> {
        let (mdp, nodes) = (&table.mdp, table.mdp.nodes() as usize);
        let (worths, picks, has_risen) = (vec![Worth::Never; nodes], vec![Pick::default(); nodes], vec![false; nodes]);
        let (counts_actions, zero) = (rules.goal.is_chance, Worth::Score(RBig::ZERO));
        let mut duel = Duel { table, mdp, links, luck, counts_actions, worths, picks, has_risen, zero, unexplored };
        if rules.rewards_endless_play() {
            duel.allow_endless_turns(budget)?;
        }
        let successors = |node| {
            let edges = mdp.choices(node).flat_map(|choice| mdp.edges(choice));
            edges.map(|edge| edge.to).filter(|&to| to < mdp.nodes())
        };
        let mut is_idle = vec![false; nodes];
        visit_components(mdp.nodes(), [0], successors, &mdp.spare(budget), |members| {
            duel.settle(members, &mut is_idle, budget)
        })?;
        Ok(duel)
    }

    fn worth(&self, to: u32) -> &Worth {
        match to {
            GOOD => &self.zero,
            BAD => &Worth::Never,
            _ => self.worths.get(to as usize).unwrap_or(&self.unexplored),
        }
    }

    fn targets(&self, choice: u32) -> impl Iterator<Item = u32> {
        self.mdp.edges(choice).iter().map(|edge| edge.to)
    }

    /// The target that the dice take.
    fn thrown<T: Ord>(&self, choice: u32, rank: impl Fn(u32) -> T) -> u32 {
        let (targets, rank) = (self.targets(choice), |&to: &u32| rank(to));
        if self.luck == Luck::Best { targets.max_by_key(rank) } else { targets.min_by_key(rank) }.unwrap_or(BAD)
    }

    /// Says whether a choice raised the node's worth.
    fn improve(&mut self, node: u32) -> bool {
        let mut has_risen = false;
        for choice in self.mdp.choices(node) {
            let to = self.thrown(choice, |to| self.worth(to));
            let worth = match self.worth(to) {
                Worth::Score(score) if self.counts_actions => {
                    Worth::Score(score - RBig::from(u8::from(self.table.action(choice).is_some())))
                }
                Worth::Score(score) => Worth::Score(score + self.mdp.reward(choice)),
                other => other.clone(),
            };
            if worth > self.worths[node as usize] {
                (self.worths[node as usize], self.picks[node as usize], has_risen) = (worth, Pick { choice, to }, true);
            }
        }
        self.has_risen[node as usize] |= has_risen;
        has_risen
    }

    /// Solves one component. `is_idle` marks its members that are not queued, and nothing before or after.
    fn settle(&mut self, members: &[u32], is_idle: &mut [bool], budget: &Budget) -> Result<(), Stop> {
        let (mut queue, mut steps): (VecDeque<_>, usize) = (members.iter().rev().copied().collect(), 0);
        while let Some(node) = queue.pop_front() {
            is_idle[node as usize] = true;
            let mut risen = Vec::from_iter(self.improve(node).then_some(node));
            steps += 1;
            if steps.is_multiple_of(4 * members.len()) {
                risen.extend(self.trap(members));
            }
            if steps.is_multiple_of(1024) {
                budget.check()?;
            }
            let sources = risen.into_iter().flat_map(|node| self.links.choices_into(node));
            let owners = sources.map(|&choice| self.links.owner(choice));
            queue.extend(owners.filter(|&owner| std::mem::take(&mut is_idle[owner as usize])));
        }
        members.iter().for_each(|&member| is_idle[member as usize] = false);
        Ok(())
    }

    /// Makes endless, and returns, the members whose picks never lead out to a finite worth.
    fn trap(&mut self, members: &[u32]) -> Vec<u32> {
        let is_finite = |node: u32| matches!(self.worth(node), Worth::Score(_));
        let risen = members.iter().copied().filter(|&member| self.has_risen[member as usize] && is_finite(member));
        let mut trapped: rustc_hash::FxHashSet<_> = risen.collect();
        let may_go = |node: u32, to: u32| self.luck == Luck::Worst || self.picks[node as usize].to == to;
        let leaves = |&node: &u32| {
            let mut targets = self.targets(self.picks[node as usize].choice);
            targets.any(|to| may_go(node, to) && is_finite(to) && !trapped.contains(&to))
        };
        let mut freed: Vec<_> = trapped.iter().copied().filter(leaves).collect();
        freed.iter().for_each(|node| _ = trapped.remove(node));
        while let Some(to) = freed.pop() {
            for &choice in self.links.choices_into(to) {
                let node = self.links.owner(choice);
                if self.picks[node as usize].choice == choice && may_go(node, to) && trapped.remove(&node) {
                    freed.push(node);
                }
            }
        }
        trapped.iter().for_each(|&node| self.worths[node as usize] = Worth::Endless);
        trapped.into_iter().collect()
    }

    /// Where endless turns qualify, a node is worth at least 0 if the player can always force an end or one more turn.
    fn allow_endless_turns(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (mdp, nodes) = (self.mdp, self.worths.len());
        let mut is_safe = vec![true; nodes];
        loop {
            let mut is_forced = vec![false; nodes];
            let mut queue: VecDeque<_> = (0..mdp.nodes()).flat_map(|node| mdp.choices(node)).collect();
            while let Some(choice) = queue.pop_front() {
                if queue.len().is_multiple_of(1024) {
                    budget.check()?;
                }
                let node = self.links.owner(choice);
                let region = if mdp.reward(choice).is_zero() { &is_forced } else { &is_safe };
                let is_inside = |to: u32| region.get(to as usize).copied().unwrap_or(*self.worth(to) != Worth::Never);
                let to = self.thrown(choice, is_inside);
                if !is_forced[node as usize] && is_inside(to) {
                    (is_forced[node as usize], self.picks[node as usize]) = (true, Pick { choice, to });
                    queue.extend(self.links.choices_into(node));
                }
            }
            if is_forced == is_safe {
                break;
            }
            is_safe = is_forced;
        }
        let safe = self.worths.iter_mut().zip(is_safe).filter(|(_, is_safe)| *is_safe);
        safe.for_each(|(worth, _)| *worth = Worth::Score(RBig::ZERO));
        Ok(())
    }

    /// The actions from the start, if its worth is a score.
    fn line(&self) -> Vec<usize> {
        let (mut actions, mut node) = (Vec::new(), 0);
        while let Some(Worth::Score(_)) = self.worths.get(node as usize) {
            let Pick { choice, to } = self.picks[node as usize];
            actions.extend(self.table.action(choice));
            node = if self.luck == Luck::Best { to } else { self.thrown(choice, |to| self.worth(to)) };
        }
        actions
    }
}
