//! Explores the states breadth first, and writes them down as an MDP.

use std::num::NonZeroU32;
use std::rc::Rc;

use dashu_ratio::RBig;

use super::nodes::{Kind, Nodes};
use super::spreads::{Spread, Spreads};
use crate::base::budget::{Budget, Stop};
use crate::engines::chance::mdp::{BAD, Constant, Edge, GOOD, Mdp};
use crate::engines::chance::turn::{Fate, Interruption, Runner, Turn, Word, Words};
use crate::model::turn::{Next, Stage};
use crate::model::{Owner, Rules};
use crate::plan::Plan;

/// Narrows the usable actions in a state, whose cells are true only for the variables that the table keeps.
pub(crate) type Filter<'f> = &'f dyn Fn(&[i128], &mut Vec<usize>);

/// A mdp, and what its nodes and choices stand for. Its rewards add up to the score.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) mdp: Mdp,
    /// Those that the MDP has not closed are unexplored.
    pub(crate) nodes: Nodes,
    /// For each choice, its action counted from 1.
    actions: Vec<Option<NonZeroU32>>,
    /// Whether it is proved that no unexplored reward is positive.
    pub(crate) never_gains: bool,
}

impl Table {
    pub(crate) fn is_complete(&self) -> bool {
        self.mdp.nodes() == self.nodes.len()
    }

    pub(crate) fn action(&self, choice: u32) -> Option<usize> {
        self.actions[choice as usize].map(|number| number.get() as usize - 1)
    }

    /// For each node, how many columns its choices have when they are set out as a matrix.
    pub(super) fn widths(&self, rules: &Rules) -> Vec<u32> {
        let owner = |choice| self.action(choice).map_or(Owner::Player, |action| rules.actions[action].owner);
        let width = |choices: std::ops::Range<u32>| match owner(choices.start) {
            Owner::Player => 1,
            Owner::Enemy => choices.len(),
            Owner::Both(first, _) => {
                choices.take_while(|&it| matches!(owner(it), Owner::Both(row, _) if row == first)).count()
            }
        };
        (0..self.mdp.nodes()).map(|node| width(self.mdp.choices(node)) as u32).collect()
    }

    pub(crate) fn plan(&self, rules: &Rules, actions: &[usize]) -> Plan {
        Plan::folded(rules.actions.iter().map(|action| action.name.clone()).collect(), actions)
    }

    /// Where an edge leads once any toll is paid.
    pub(super) fn past_toll(&self, to: u32) -> u32 {
        let is_toll = to < self.nodes.len() && self.nodes.kind(to) == Kind::Toll;
        if is_toll { self.nodes.words(to).last().map_or(to, |word| word as u32) } else { to }
    }

    /// The actions by which a node was first met.
    fn route(&self, mut node: u32) -> Vec<usize> {
        let mut actions = Vec::new();
        let mut met_by = vec![None; node as usize + 1];
        for (from, choice) in (0..node).flat_map(|from| self.mdp.choices(from).map(move |choice| (from, choice))) {
            let targets = self.mdp.edges(choice).iter().map(|edge| self.past_toll(edge.to));
            for to in targets.filter(|&to| from < to && to <= node) {
                met_by[to as usize].get_or_insert((from, choice));
            }
        }
        while let Some((from, choice)) = met_by[node as usize] {
            actions.extend(self.action(choice));
            node = from;
        }
        actions.reverse();
        actions
    }
}

/// Where an outcome leads, and what it pays.
#[derive(Clone, Copy)]
struct Lead {
    edge: Edge,
    /// Of the stage, and of the certain close of the turn that follows it.
    rewards: [Constant; 2],
}

pub(super) struct Builder<'t> {
    pub(super) table: Table,
    turn: &'t Turn<'t>,
    runner: Runner<'t>,
    spreads: Spreads,
    /// Whether outcomes with different rewards go through tolls. Otherwise a choice pays their mean.
    has_tolls: bool,
    filter: Option<Filter<'t>>,
    zero: Constant,
    one: Constant,
    state: Vec<Word>,
    next: Vec<Word>,
    leads: Vec<Lead>,
    usable: Vec<usize>,
    /// The action that is being tried.
    action: Option<usize>,
}

impl<'t> Builder<'t> {
    pub(super) fn new(turn: &'t Turn<'t>, has_tolls: bool, filter: Option<Filter<'t>>) -> Builder<'t> {
        let mut runner = Runner::new(turn);
        let mut table = Table { never_gains: runner.never_gains(), ..Table::default() };
        table.nodes.find_or_add(Kind::Start, std::iter::empty());
        let [zero, one] = [RBig::ZERO, RBig::ONE].map(|value| table.mdp.constant(&value));
        let (state, spreads, leads, usable) = (runner.first_state(), Spreads::default(), Vec::new(), Vec::new());
        let next = state.clone();
        Builder { table, turn, runner, spreads, has_tolls, filter, zero, one, state, next, leads, usable, action: None }
    }

    pub(super) fn finish(self) -> (Table, Words) {
        (self.table, self.runner.into_words())
    }

    /// The memory that it holds beside the MDP.
    pub(super) fn bytes(&self) -> usize {
        let lists = self.table.actions.capacity() * 4 + self.leads.capacity() * size_of::<Lead>();
        self.table.nodes.bytes() + self.spreads.bytes + self.runner.words().bytes() + lists
    }

    /// Whether mean rewards may hide a fair gamble, which can be repeated until it is ahead by any amount.
    pub(super) fn needs_tolls(&self) -> bool {
        let rules = self.turn.rules;
        let may_repeat = || rules.goal.turn_limit.is_none() || rules.actions.iter().any(|action| action.is_free);
        !self.has_tolls && self.spreads.has_gain && self.spreads.has_loss && may_repeat()
    }

    /// The actions that lead to where [`expand`](Self::expand) halted.
    pub(super) fn plan_to_halt(&self) -> Plan {
        let mut actions = self.table.route(self.table.mdp.nodes());
        actions.extend(self.action);
        self.table.plan(self.turn.rules, &actions)
    }

    /// Closes the first unexplored node. After a halt, no more may be expanded.
    pub(super) fn expand(&mut self, budget: &Budget) -> Result<(), Interruption> {
        let (turn, node) = (self.turn, self.table.mdp.nodes());
        let kind = self.table.nodes.kind(node);
        self.action = None;
        match kind {
            Kind::Start => self.add_stage(Stage::Start, budget)?,
            Kind::Choice | Kind::Close => {
                let slots = if kind == Kind::Choice { &turn.at_choice } else { &turn.at_close };
                slots.iter().zip(self.table.nodes.words(node)).for_each(|(&slot, word)| self.state[slot] = word);
                if kind == Kind::Choice { self.add_actions(budget)? } else { self.add_stage(Stage::Close, budget)? }
            }
            Kind::LateEnd => {
                let qualifies = self.table.nodes.words(node).eq([1]);
                self.add_step(self.zero, if qualifies { GOOD } else { BAD });
            }
            Kind::Toll => {
                let words: Vec<_> = self.table.nodes.words(node).collect();
                self.add_step(Constant(words[0] as u32), words[1] as u32);
            }
        }
        self.table.mdp.close_node();
        Ok(self.runner.spend(self.state.len(), budget, || 0)?)
    }

    fn add_step(&mut self, reward: Constant, to: u32) {
        self.table.mdp.add_choice(reward, [Edge { to, chance: self.one }]);
        self.table.actions.push(None);
    }

    fn add_actions(&mut self, budget: &Budget) -> Result<(), Interruption> {
        self.runner.choices(&self.state, &mut self.usable)?;
        if let Some(filter) = self.filter {
            let cells: Vec<_> = self.state.iter().map(|&word| self.runner.words().quantity(word).to_cell()).collect();
            filter(&cells, &mut self.usable);
        }
        if self.usable.is_empty() {
            let reward = self.runner.stuck(&self.state)?.map(|reward| self.table.mdp.constant(&reward));
            self.add_step(reward.unwrap_or(self.zero), if reward.is_some() { GOOD } else { BAD });
        }
        let held = self.bytes() + self.table.mdp.bytes();
        for position in 0..self.usable.len() {
            if position > 0 && self.bytes() + self.table.mdp.bytes() > held + budget.memory_limit / 4 {
                return Err(Stop::Memory.into());
            }
            self.action = Some(self.usable[position]);
            self.add_stage(Stage::Action(self.usable[position]), budget)?;
        }
        Ok(())
    }

    fn add_stage(&mut self, stage: Stage, budget: &Budget) -> Result<(), Interruption> {
        let (turn, outputs) = (self.turn, &self.turn.program(stage).outputs);
        let spread = self.spreads.of(stage, &self.state, (turn, &mut self.runner), &mut self.table.mdp, budget)?;
        let ends_turn = turn.graph.next(stage) == Next::Stage(Stage::Close);
        let closes = ends_turn && turn.program(Stage::Close).is_certain;
        let kind = if ends_turn && !closes { Kind::Close } else { Kind::Choice };
        self.leads.clear();
        self.next.copy_from_slice(&self.state);
        for (position, branch) in spread.branches.iter().enumerate() {
            let (mut fate, mut rewards) = (branch.fate, [branch.reward, self.zero]);
            if fate == Fate::GoesOn {
                let words = &spread.outputs[position * outputs.len()..];
                outputs.iter().zip(words).for_each(|(&slot, &word)| self.next[slot] = word);
            }
            let is_closing = closes && fate == Fate::GoesOn;
            if is_closing {
                let close = self.close_turn(budget)?;
                (fate, rewards[1]) = (close.branches[0].fate, close.branches[0].reward);
            }
            let to = self.target(fate, kind);
            self.leads.push(Lead { edge: Edge { to, chance: branch.chance }, rewards });
            if is_closing {
                turn.program(Stage::Close).outputs.iter().for_each(|&slot| self.next[slot] = self.state[slot]);
            }
            self.runner.spend(1 + self.next.len(), budget, || 0)?;
        }
        let mut reward = self.reward(&spread);
        let mdp = &mut self.table.mdp;
        if stage == Stage::Start {
            reward = mdp.constant(&(mdp.value(reward) + self.runner.first_score()));
        }
        mdp.add_choice(reward, self.leads.iter().map(|lead| lead.edge));
        self.table.actions.push(self.action.and_then(|action| NonZeroU32::new(action as u32 + 1)));
        Ok(())
    }

    /// Takes the next state through a close that is certain.
    fn close_turn(&mut self, budget: &Budget) -> Result<Rc<Spread>, Interruption> {
        let (turn, mdp) = (self.turn, &mut self.table.mdp);
        let close = self.spreads.of(Stage::Close, &self.next, (turn, &mut self.runner), mdp, budget)?;
        turn.program(Stage::Close).outputs.iter().zip(&close.outputs).for_each(|(&slot, &word)| self.next[slot] = word);
        Ok(close)
    }

    #[inline]
    fn target(&mut self, fate: Fate, kind: Kind) -> u32 {
        let slots = if kind == Kind::Choice { &self.turn.at_choice } else { &self.turn.at_close };
        match fate {
            Fate::GoesOn => self.table.nodes.find_or_add(kind, slots.iter().map(|&slot| self.next[slot])),
            Fate::Ends { qualifies, is_late: true } => {
                self.table.nodes.find_or_add(Kind::LateEnd, [qualifies.into()].into_iter())
            }
            Fate::Ends { qualifies: true, .. } => GOOD,
            Fate::Ends { qualifies: false, .. } => BAD,
        }
    }

    /// What the choice itself pays. Tolls are put on its leads for the rest.
    fn reward(&mut self, spread: &Spread) -> Constant {
        let (Table { mdp, nodes, .. }, zero) = (&mut self.table, self.zero);
        let add = |mdp: &mut Mdp, [a, b]: [Constant; 2]| match (a == zero, b == zero) {
            (true, _) => b,
            (_, true) => a,
            _ => mdp.constant(&(mdp.value(a) + mdp.value(b))),
        };
        let first = self.leads[0].rewards;
        if self.leads.iter().all(|lead| lead.rewards == first) {
            add(mdp, first)
        } else if self.has_tolls {
            for lead in &mut self.leads {
                let toll = add(mdp, lead.rewards);
                if toll != zero {
                    lead.edge.to = nodes.find_or_add(Kind::Toll, [toll.0.into(), lead.edge.to.into()].into_iter());
                }
            }
            zero
        } else if self.leads.iter().all(|lead| lead.rewards[1] == first[1]) {
            add(mdp, [spread.mean_reward, first[1]])
        } else {
            let shares = self.leads.iter().map(|lead| mdp.value(lead.edge.chance) * mdp.value(lead.rewards[1]));
            mdp.constant(&shares.fold(mdp.value(spread.mean_reward).clone(), |sum, share| sum + share))
        }
    }
}
