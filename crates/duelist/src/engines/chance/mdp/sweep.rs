//! Solves the components of an MDP, each after those that it leads to.

use rustc_hash::FxHashMap;

use super::amount::{Amount, Fraction};
use super::end_components::{NONE, Quotient};
use super::graph::{BAD, GOOD};
use super::iterate::{Circuit, Way};
use super::question::{Criterion, NoValue};
use super::{certify, iterate};
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;
use crate::base::interval::FloatInterval;

/// An amount in which a component with real cycles can be solved.
pub(super) trait Solve: Amount {
    /// `policy` is a first guess, and is left as the answer's.
    fn solve(circuit: &Circuit<Self>, policy: &mut [usize], budget: &Budget) -> Result<Vec<Self>, NoValue>;
}

impl Solve for FloatInterval {
    fn solve(
        circuit: &Circuit<FloatInterval>,
        policy: &mut [usize],
        budget: &Budget,
    ) -> Result<Vec<FloatInterval>, NoValue> {
        certify::bounds(circuit, policy, budget)
    }
}

impl Solve for Fraction {
    fn solve(circuit: &Circuit<Fraction>, policy: &mut [usize], budget: &Budget) -> Result<Vec<Fraction>, NoValue> {
        let values = iterate::exactly(&circuit.map(Fraction::reduced), policy, budget)?;
        Ok(values.iter().map(Fraction::of).collect())
    }
}

pub(super) struct Sweep<'q, A> {
    quotient: &'q Quotient<'q>,
    constants: Vec<A>,
    one: A,
    /// For each merged node that is solved.
    values: Vec<Option<A>>,
}

/// A choice, apart from its edges inside the component.
#[derive(Clone, Default)]
struct Outside<A> {
    /// Its reward, and what the edges that leave are worth.
    gain: A,
    /// The chance to leave.
    exit: A,
}

impl<'q, A: Solve> Sweep<'q, A> {
    /// `picks` holds a choice for each merged node: a guess at first, and the best in the end.
    pub(super) fn run(quotient: &'q Quotient, picks: &mut [u32], budget: &Budget) -> Result<Self, NoValue> {
        let mdp = quotient.mdp;
        let constants = mdp.constants().iter().map(A::of).collect();
        let mut sweep = Sweep { quotient, constants, one: A::of(&1.into()), values: vec![None; picks.len()] };
        let successors = |node| {
            let edges = quotient.choices(node).flat_map(|choice| mdp.edges(choice));
            edges.map(|edge| quotient.target(edge)).filter(|&target| target < BAD)
        };
        let stack = mdp.spare(budget);
        let (mut room, mut work) = (2 * stack.memory_limit, 0);
        visit_components(mdp.nodes(), [quotient.start()], successors, &stack, |members| {
            if !sweep.hub_of(members).map_or(Ok(false), |hub| sweep.solve_star(hub, members, picks))? {
                sweep.solve_circuit(members, picks, &Budget { memory_limit: room, ..budget.clone() })?;
            }
            let bytes: usize = members.iter().flat_map(|&member| &sweep.values[member as usize]).map(A::bytes).sum();
            room = room.checked_sub(bytes).ok_or(Stop::Memory)?;
            work += bytes + 32;
            if work > 1 << 16 {
                work = 0;
                budget.check()?;
            }
            Ok::<_, NoValue>(())
        })?;
        Ok(sweep)
    }

    pub(super) fn value_at_start(&self) -> &A {
        self.values[self.quotient.start() as usize].as_ref().expect("the start is solved last")
    }

    /// The edges that stay in the component being solved, with their chances.
    fn inside(&self, choice: u32) -> impl Iterator<Item = (u32, &A)> {
        let edges = self.quotient.mdp.edges(choice).iter();
        let edges = edges.map(|edge| (self.quotient.target(edge), &self.constants[edge.chance.0 as usize]));
        edges.filter(|&(target, _)| target < BAD && self.values[target as usize].is_none())
    }

    /// The reward, and what the edges are worth that lead to something solved.
    fn gain(&self, choice: u32) -> A {
        let (mdp, is_chance) = (self.quotient.mdp, self.quotient.question.criterion == Criterion::Chance);
        let reward = &self.constants[mdp.rewards[choice as usize].0 as usize];
        let mut gain = if is_chance { A::default() } else { reward.clone() };
        for edge in mdp.edges(choice) {
            let value = match self.quotient.target(edge) {
                GOOD => Some(&self.one).filter(|_| is_chance),
                BAD => None,
                target => self.values[target as usize].as_ref(),
            };
            value.inspect(|value| gain.add_weighted(&self.constants[edge.chance.0 as usize], value));
        }
        gain
    }

    fn outside(&self, choice: u32) -> Outside<A> {
        let mut exit = A::default();
        for edge in self.quotient.mdp.edges(choice) {
            let target = self.quotient.target(edge);
            if target >= BAD || self.values[target as usize].is_some() {
                exit.add_weighted(&self.one, &self.constants[edge.chance.0 as usize]);
            }
        }
        Outside { gain: self.gain(choice), exit }
    }

    /// A member such that every other has one choice, which stays in the component only by returning to it.
    fn hub_of(&self, members: &[u32]) -> Option<u32> {
        let returns_to = |member: u32, hub: u32| {
            let mut choices = self.quotient.choices(member);
            choices.next().is_some_and(|only| choices.next().is_none() && self.inside(only).all(|edge| edge.0 == hub))
        };
        let is_hub = |&hub: &u32| members.iter().all(|&member| member == hub || returns_to(member, hub));
        if members.len() > 16 { None } else { members.iter().copied().find(is_hub) }
    }

    /// A choice that is made until play leaves is worth its gain over its chance to leave.
    /// It declines a star with a loop that breaks even, which may be a fair gamble.
    fn solve_star(&mut self, hub: u32, members: &[u32], picks: &mut [u32]) -> Result<bool, NoValue> {
        let only_choice = |member| self.quotient.choices(member).next().expect("a satellite has a choice");
        let satellites = members.iter().filter(|&&member| member != hub);
        let satellites: Vec<_> = satellites.map(|&it| (it, only_choice(it), self.outside(only_choice(it)))).collect();
        let mut best: Option<A> = None;
        picks[hub as usize] = NONE;
        for choice in self.quotient.choices(hub) {
            let value = if self.inside(choice).next().is_none() {
                self.gain(choice)
            } else {
                let Outside { mut gain, mut exit } = self.outside(choice);
                for (target, chance) in self.inside(choice) {
                    if let Some((.., through)) = satellites.iter().find(|satellite| satellite.0 == target) {
                        gain.add_weighted(chance, &through.gain);
                        exit.add_weighted(chance, &through.exit);
                    }
                }
                match exit.is_zero() {
                    true if gain.is_positive().ok_or(NoValue::Doubt)? => return Err(NoValue::Unbounded),
                    true if gain.is_zero() => return Ok(false),
                    true => continue,
                    false => gain.over(&exit),
                }
            };
            let is_pick = match &mut best {
                Some(best) => best.raise(value),
                None => best.replace(value).is_none(),
            };
            if is_pick {
                picks[hub as usize] = choice;
            }
        }
        let best = best.unwrap_or_default();
        for (satellite, choice, Outside { mut gain, .. }) in satellites {
            self.inside(choice).for_each(|(_, chance)| gain.add_weighted(chance, &best));
            (self.values[satellite as usize], picks[satellite as usize]) = (Some(gain), choice);
        }
        self.values[hub as usize] = Some(best);
        Ok(true)
    }

    fn solve_circuit(&mut self, members: &[u32], picks: &mut [u32], budget: &Budget) -> Result<(), NoValue> {
        let place_of: FxHashMap<_, _> = members.iter().copied().zip(0..).collect();
        let choices = |member: &u32| self.quotient.choices(*member);
        let edges: usize = members.iter().flat_map(choices).map(|choice| 4 + self.inside(choice).count()).sum();
        let room = budget.memory_limit.checked_sub(edges * 3 * size_of::<(usize, A)>()).ok_or(Stop::Memory)?;
        let way = |choice| {
            let Outside { gain, exit } = self.outside(choice);
            Way { gain, exit, edges: self.inside(choice).map(|(to, chance)| (place_of[&to], chance.clone())).collect() }
        };
        let circuit = Circuit { nodes: members.iter().map(|member| choices(member).map(way).collect()).collect() };
        let guess = |member: &u32| choices(member).position(|choice| choice == picks[*member as usize]).unwrap_or(0);
        let mut policy: Vec<_> = members.iter().map(guess).collect();
        let values = A::solve(&circuit, &mut policy, &Budget { memory_limit: room, ..budget.clone() })?;
        for ((&member, value), pick) in members.iter().zip(values).zip(policy) {
            picks[member as usize] = self.quotient.choices(member).nth(pick).unwrap_or(NONE);
            self.values[member as usize] = Some(value);
        }
        Ok(())
    }
}

impl Sweep<'_, FloatInterval> {
    /// The choices that are surely worse than the best of their node.
    pub(super) fn losers(&self) -> Vec<u32> {
        let solved = (0..).zip(&self.values).filter_map(|(node, value)| Some((node, value.as_ref()?.low)));
        let losers = |(node, low)| self.quotient.choices(node).filter(move |&choice| self.gain(choice).high < low);
        solved.flat_map(losers).collect()
    }
}
