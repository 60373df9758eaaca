//! What the graph alone decides: where the player can make something certain, whatever the enemy does.

use dashu_ratio::RBig;

use super::Game;
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::mdp::Links;

const NONE: u32 = u32::MAX;

/// Whether each choice is safe, and for each node one that brings a target nearer.
type Region = (Vec<bool>, Vec<u32>);

impl Game<'_> {
    /// The choices of the rows after which a good end can be made certain.
    pub(super) fn sure_region(&self, links: &Links, budget: &Budget) -> Result<Region, Stop> {
        self.region(links, |to| self.ends_well(to), |it| self.may_end_well(it), budget)
    }

    /// Where the goal is to last: the choices after which play is sure to end or to gain for ever, less the columns that
    /// give the player a chance to gain for ever. `None` if the player has that chance from the start.
    pub(super) fn finite_region(&self, links: &Links, budget: &Budget) -> Result<Option<Region>, Stop> {
        let gains = |choice| *self.mdp.reward(choice) > RBig::ZERO;
        let (mut is_safe, firsts) =
            self.region(links, |to| self.ends_well(to), |it| gains(it) || self.may_end_well(it), budget)?;
        let (lasts, _) = self.region(links, |_| false, gains, budget)?;
        let lasting = self.attract(links, &is_safe, |choice| lasts[choice as usize]);
        let may_last = |to: u32| lasting.get(to as usize).is_some_and(|&first| first != NONE);
        for (choice, is_safe) in (0..).zip(&mut is_safe) {
            *is_safe &= !self.mdp.edges(choice).iter().any(|edge| may_last(edge.to));
        }
        Ok((!may_last(0)).then_some((is_safe, firsts)))
    }

    fn may_end_well(&self, choice: u32) -> bool {
        self.mdp.edges(choice).iter().any(|edge| self.ends_well(edge.to))
    }

    /// The rows that keep to the nodes from which a target is sure to be met, again and again or until an allowed end.
    fn region(
        &self,
        links: &Links,
        may_end: impl Fn(u32) -> bool,
        is_target: impl Fn(u32) -> bool,
        budget: &Budget,
    ) -> Result<Region, Stop> {
        let (mdp, choices) = (self.mdp, self.mdp.choices(self.mdp.nodes() - 1).end);
        let mut is_safe = vec![true; choices as usize];
        let mut rows_left: Vec<_> = (0..mdp.nodes()).map(|node| self.rows(node).count()).collect();
        let leaves = |&choice: &u32| mdp.edges(choice).iter().any(|edge| edge.to >= mdp.nodes() && !may_end(edge.to));
        let mut unsafe_choices: Vec<_> = (0..choices).filter(leaves).collect();
        loop {
            budget.check()?;
            while let Some(choice) = unsafe_choices.pop() {
                let node = links.owner(choice);
                if is_safe[choice as usize] {
                    let first = (choice - self.column(node, choice)) as usize;
                    is_safe[first..][..self.widths[node as usize] as usize].fill(false);
                    rows_left[node as usize] -= 1;
                    if rows_left[node as usize] == 0 {
                        unsafe_choices.extend(links.choices_into(node));
                    }
                }
            }
            let firsts = self.attract(links, &is_safe, &is_target);
            let is_stalled = |&choice: &u32| is_safe[choice as usize] && firsts[links.owner(choice) as usize] == NONE;
            unsafe_choices.extend((0..choices).filter(is_stalled));
            if unsafe_choices.is_empty() {
                return Ok((is_safe, firsts));
            }
        }
    }

    /// Marks each node where, in every column, some allowed choice is a target or may lead to a marked node.
    fn attract(&self, links: &Links, is_allowed: &[bool], is_target: impl Fn(u32) -> bool) -> Vec<u32> {
        let (mut firsts, mut columns_left) = (vec![NONE; self.widths.len()], self.widths.to_vec());
        let mut is_covered = vec![false; is_allowed.len()];
        let mut queue: std::collections::VecDeque<_> =
            (0..is_allowed.len() as u32).filter(|&it| is_target(it)).collect();
        while let Some(choice) = queue.pop_front() {
            let node = links.owner(choice);
            let column = self.mdp.choices(node).start + self.column(node, choice);
            if is_allowed[choice as usize] && !std::mem::replace(&mut is_covered[column as usize], true) {
                columns_left[node as usize] -= 1;
                if columns_left[node as usize] == 0 {
                    firsts[node as usize] = choice;
                    queue.extend(links.choices_into(node));
                }
            }
        }
        firsts
    }

    fn column(&self, node: u32, choice: u32) -> u32 {
        (choice - self.mdp.choices(node).start) % self.widths[node as usize]
    }
}
