//! What the graph alone decides: which choices are safe, and where play can circle for ever at no gain or loss.
//!
//! Such a circle, an *end component*, is merged into one node that keeps only its ways out. So no policy can tie by
//! stalling, and an upper bound cannot support itself.

use std::collections::VecDeque;

use super::graph::{BAD, Edge, GOOD, Mdp};
use super::question::{Criterion, Question, Solution};
use crate::base::budget::{Budget, Stop};
use crate::base::graph::representatives;

pub(super) const NONE: u32 = u32::MAX;

/// The MDP with its end components merged, and its unsafe choices left out.
pub(super) struct Quotient<'p> {
    pub(super) mdp: &'p Mdp,
    pub(super) question: Question,
    links: Links,
    is_allowed: Vec<bool>,
    /// The choices that circle inside a merged node.
    circles: Vec<bool>,
    /// The node that stands for each, and the next member of the same.
    class: Vec<u32>,
    next_member: Vec<u32>,
}

/// The graph, backwards.
pub(crate) struct Links {
    owner: Vec<u32>,
    /// The choices that lead to each node, and where each node's start.
    sources: Vec<u32>,
    starts: Vec<u32>,
}

impl Links {
    pub(in crate::engines::chance) fn new(mdp: &Mdp) -> Links {
        let nodes = mdp.nodes();
        let owner: Vec<_> = (0..nodes).flat_map(|node| mdp.choices(node).map(move |_| node)).collect();
        let inner = |choice| mdp.edges(choice).iter().filter(|edge| edge.to < nodes).map(move |edge| (choice, edge.to));
        let mut starts = vec![0u32; nodes as usize + 1];
        (0..owner.len() as u32).flat_map(inner).for_each(|(_, to)| starts[to as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut sources = vec![0; starts[nodes as usize] as usize];
        for (choice, to) in (0..owner.len() as u32).flat_map(inner) {
            starts[to as usize] -= 1;
            sources[starts[to as usize] as usize] = choice;
        }
        Links { owner, sources, starts }
    }

    pub(crate) fn owner(&self, choice: u32) -> u32 {
        self.owner[choice as usize]
    }

    pub(crate) fn choices_into(&self, node: u32) -> &[u32] {
        &self.sources[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Drops each choice that may lead to a node with none left.
    fn prune(&self, mdp: &Mdp, is_kept: &mut [bool]) {
        let mut left = vec![0u32; mdp.nodes() as usize];
        self.owner.iter().zip(&*is_kept).for_each(|(&node, &is_kept)| left[node as usize] += u32::from(is_kept));
        let mut empty: Vec<_> = (0..mdp.nodes()).filter(|&node| left[node as usize] == 0).collect();
        while let Some(node) = empty.pop() {
            for &choice in self.choices_into(node) {
                let owner = self.owner[choice as usize];
                if std::mem::take(&mut is_kept[choice as usize]) {
                    left[owner as usize] -= 1;
                    empty.extend((left[owner as usize] == 0).then_some(owner));
                }
            }
        }
    }

    /// Gives each node without a pick, if it can have one, a kept choice that may lead nearer to a node with one.
    fn attract(&self, picks: &mut [u32], is_kept: &[bool]) {
        let mut queue: VecDeque<_> = (0..picks.len() as u32).filter(|&it| picks[it as usize] != NONE).collect();
        while let Some(node) = queue.pop_front() {
            for &choice in self.choices_into(node).iter().filter(|&&choice| is_kept[choice as usize]) {
                let owner = self.owner[choice as usize];
                if picks[owner as usize] == NONE {
                    picks[owner as usize] = choice;
                    queue.push_back(owner);
                }
            }
        }
    }

    /// Narrows the choices to those of end components, and returns a representative of each node's.
    fn end_components(&self, mdp: &Mdp, is_kept: &mut [bool], budget: &Budget) -> Result<Vec<u32>, Stop> {
        let nodes = mdp.nodes();
        for (choice, is_kept) in (0..).zip(is_kept.iter_mut()) {
            *is_kept = *is_kept && mdp.edges(choice).iter().all(|edge| edge.to < nodes);
        }
        loop {
            self.prune(mdp, is_kept);
            if !is_kept.contains(&true) {
                return Ok((0..nodes).collect());
            }
            let kept = |node| mdp.choices(node).filter(|&choice| is_kept[choice as usize]);
            let successors = |node| kept(node).flat_map(|choice| mdp.edges(choice)).map(|edge| edge.to);
            let class = representatives(nodes, successors, &mdp.spare(budget))?;
            let mut is_settled = true;
            for (choice, is_kept) in (0..).zip(is_kept.iter_mut()).filter(|(_, is_kept)| **is_kept) {
                let own = class[self.owner[choice as usize] as usize];
                *is_kept = mdp.edges(choice).iter().all(|edge| class[edge.to as usize] == own);
                is_settled &= *is_kept;
            }
            if is_settled {
                return Ok(class);
            }
        }
    }
}

impl<'p> Quotient<'p> {
    /// Or the solution, if the graph alone gives it.
    pub(super) fn new(mdp: &'p Mdp, question: Question, budget: &Budget) -> Result<Result<Self, Solution>, Stop> {
        let links = Links::new(mdp);
        let (nodes, choices) = (mdp.nodes() as usize, links.owner.len());
        let is_idle = |choice: usize| question.criterion == Criterion::Chance || mdp.reward(choice as u32).is_zero();
        if question.criterion == Criterion::Endurance {
            let mut is_endless = vec![true; choices];
            links.end_components(mdp, &mut is_endless, budget)?;
            if (0..choices).any(|choice| is_endless[choice] && !is_idle(choice)) {
                return Ok(Err(Solution::Unbounded));
            }
        }
        let (is_allowed, next_member) = (vec![true; choices], vec![NONE; nodes]);
        let mut quotient =
            Quotient { mdp, question, links, is_allowed, circles: Vec::new(), class: Vec::new(), next_member };
        if question.criterion != Criterion::Chance {
            quotient.keep_only_sure_choices(budget)?;
            if !mdp.choices(0).any(|choice| quotient.is_allowed[choice as usize]) {
                return Ok(Err(Solution::Impossible));
            }
        }
        quotient.circles = (0..choices).map(|choice| quotient.is_allowed[choice] && is_idle(choice)).collect();
        quotient.class = quotient.links.end_components(mdp, &mut quotient.circles, budget)?;
        quotient.is_allowed.iter_mut().zip(&quotient.circles).for_each(|(is_allowed, circles)| *is_allowed &= !circles);
        for (node, &class) in quotient.class.iter().enumerate().filter(|&(node, &class)| node != class as usize) {
            quotient.next_member[node] = std::mem::replace(&mut quotient.next_member[class as usize], node as u32);
        }
        Ok(Ok(quotient))
    }

    /// The merged node where the edge leads, or [`GOOD`] or [`BAD`].
    #[inline]
    pub(super) fn target(&self, edge: &Edge) -> u32 {
        match self.class.get(edge.to as usize) {
            Some(&class) => class,
            None if self.ends_well(edge) => GOOD,
            None => BAD,
        }
    }

    pub(super) fn start(&self) -> u32 {
        self.class[0]
    }

    /// Of a merged node. It has none if it can only circle.
    pub(super) fn choices(&self, class: u32) -> impl Iterator<Item = u32> + Clone {
        let members =
            std::iter::successors(Some(class), |&it| Some(self.next_member[it as usize]).filter(|&it| it != NONE));
        members.flat_map(|member| self.mdp.choices(member)).filter(|&choice| self.is_allowed[choice as usize])
    }

    pub(super) fn forbid(&mut self, choice: u32) {
        self.is_allowed[choice as usize] = false;
    }

    /// From a choice for each merged node. Its other members head for the one that owns that choice.
    pub(super) fn policy(&self, picks: &[u32]) -> Vec<u32> {
        let mut own = vec![NONE; picks.len()];
        for &choice in picks.iter().filter(|&&choice| choice != NONE) {
            own[self.links.owner[choice as usize] as usize] = choice;
        }
        if self.circles.contains(&true) {
            self.links.attract(&mut own, &self.circles);
        }
        (0..)
            .zip(own)
            .map(|(node, choice)| if choice == NONE { 0 } else { choice - self.mdp.choices(node).start })
            .collect()
    }

    fn ends_well(&self, edge: &Edge) -> bool {
        edge.to == GOOD || self.question.is_hopeful && edge.to != BAD && edge.to >= self.mdp.nodes()
    }

    /// Keeps the choices after which a good end can still be made certain.
    fn keep_only_sure_choices(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (mdp, choices) = (self.mdp, 0..self.is_allowed.len() as u32);
        let is_safe = |edge: &Edge| edge.to < mdp.nodes() || self.ends_well(edge);
        let mut is_kept: Vec<_> = choices.clone().map(|choice| mdp.edges(choice).iter().all(is_safe)).collect();
        let finishers: Vec<_> =
            choices.filter(|&choice| mdp.edges(choice).iter().any(|it| self.ends_well(it))).collect();
        loop {
            budget.check()?;
            self.links.prune(mdp, &mut is_kept);
            let mut picks = vec![NONE; mdp.nodes() as usize];
            for &choice in finishers.iter().filter(|&&choice| is_kept[choice as usize]) {
                picks[self.links.owner[choice as usize] as usize] = choice;
            }
            self.links.attract(&mut picks, &is_kept);
            let mut is_settled = true;
            for (is_kept, &owner) in is_kept.iter_mut().zip(&self.links.owner) {
                if picks[owner as usize] == NONE {
                    is_settled &= !std::mem::take(is_kept);
                }
            }
            if is_settled {
                self.is_allowed = is_kept;
                return Ok(());
            }
        }
    }
}
