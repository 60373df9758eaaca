//! Every state of a small fight with chance, found by playing each move once for every sequence of draws.

use std::collections::{BTreeMap, HashMap};

use dashu_ratio::RBig;

use crate::base::integer::Int;
use crate::engines::chance::Policy;
use crate::language::dice::Keep;
use crate::model::Objective;
use crate::model::code::{Draw, Mistake, Operator, TURNS};
use crate::model::game::{Arithmetic, Game, Plain};
use crate::model::quantity::Quantity;
use crate::model::{Ending, Rules};
use crate::testing::naive::counters::{Counter, counters};

const MOST_STATES: usize = 250;
const MOST_PLAYS: usize = 30_000;

/// Draws that follow a script, which steps through every possibility as an odometer does.
#[derive(Default)]
struct Script {
    /// For each draw, the alternative to take and how many there are.
    digits: Vec<(usize, usize)>,
    used: usize,
    chance: RBig,
}

impl Script {
    /// A position among the weights.
    fn choose(&mut self, weights: &[i64]) -> Result<i64, Mistake> {
        let possible: Vec<_> = (0..weights.len()).filter(|&position| weights[position] > 0).collect();
        if possible.is_empty() || weights.iter().any(|&weight| weight < 0) {
            return Err(Mistake::BadDraw("no distribution".into()));
        }
        if self.used == self.digits.len() {
            self.digits.push((0, possible.len()));
        }
        let position = possible[self.digits[self.used].0];
        self.used += 1;
        self.chance *= RBig::from(weights[position]) / RBig::from(weights.iter().sum::<i64>());
        Ok(position as i64)
    }

    fn advance(&mut self) -> bool {
        while let Some((digit, count)) = self.digits.pop() {
            if digit + 1 < count {
                self.digits.push((digit + 1, count));
                return true;
            }
        }
        false
    }
}

impl Arithmetic for Script {
    type Value = Quantity;

    fn constant(&mut self, value: &Int) -> Quantity {
        Plain.constant(value)
    }

    fn apply(&mut self, operator: Operator, a: &Quantity, b: &Quantity) -> Result<Quantity, Mistake> {
        Plain.apply(operator, a, b)
    }

    fn decide(&mut self, value: &Quantity) -> Result<Int, Mistake> {
        Plain.decide(value)
    }

    fn store(&mut self, value: Quantity) -> Result<Quantity, Mistake> {
        value.exact()?.to_i64().map(|_| value.clone()).ok_or(Mistake::TooLarge)
    }

    fn draw(&mut self, draw: &Draw, operands: &[Int]) -> Result<Int, Mistake> {
        let small = |operand: &Int| operand.to_i64().filter(|it| it.abs() <= 10_000).ok_or(Mistake::TooLarge);
        let operands = operands.iter().map(small).collect::<Result<Vec<_>, _>>()?;
        let even = |count: i64| vec![1; count.max(0) as usize];
        Ok(Int::Small(match draw {
            Draw::Chance { .. } => self.choose(&[operands[1] - operands[0], operands[0]])?,
            Draw::Roll { .. } => operands[0] + self.choose(&even(operands[1] - operands[0] + 1))?,
            Draw::Dice { .. } if operands[0] < 0 || operands[1] < 1 => self.choose(&[])?,
            Draw::Dice { .. } => {
                operands[0] + (0..operands[0]).map(|_| self.choose(&even(operands[1]))).sum::<Result<i64, _>>()?
            }
            Draw::Pool { explodes: true, .. } => return Err(Mistake::TooLarge),
            Draw::Pool { .. } | Draw::Binomial { .. } if operands.iter().any(|&it| it < 0) => self.choose(&[])?,
            Draw::Pool { reroll, keep, .. } => {
                let mut faces = Vec::new();
                for _ in 0..operands[0] {
                    let first = 1 + self.choose(&even(operands[1]))?;
                    faces.push(if first <= *reroll { 1 + self.choose(&even(operands[1]))? } else { first });
                }
                faces.sort_by_key(|&face| if matches!(keep, Some((Keep::Lowest, _))) { face } else { -face });
                faces.iter().take(operands.get(2).map_or(usize::MAX, |&kept| kept as usize)).sum()
            }
            Draw::Binomial { .. } => (0..operands[0])
                .map(|_| self.choose(&[operands[2] - operands[1], operands[1]]))
                .sum::<Result<i64, _>>()?,
            Draw::Weighted(_) => 1 + self.choose(&operands)?,
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Node(usize),
    Qualifies,
    Fails,
    /// Past the most states that a graph may have.
    Unexplored,
}

/// The costs along a play that qualifies add up to the goal's value, negated if it is maximised.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) to: Target,
    pub(super) cost: RBig,
    pub(super) turns: usize,
}

/// Its steps, with their chances.
pub(super) type Move = BTreeMap<Edge, RBig>;

/// Node 0 stands before the fight, and its one move plays up to the first choice.
pub(super) struct Graph {
    pub(super) nodes: Vec<Vec<Move>>,
    pub(super) is_whole: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    /// The rules go wrong somewhere, or the numbers or the draws are too many.
    Unplayable,
    /// The policy has no choice in this state, or one that is not allowed.
    BadChoice(Vec<i128>),
}

struct Explorer<'r> {
    game: Game<'r, Script>,
    counters: Vec<Counter>,
    policy: Option<&'r dyn Policy>,
    states: Vec<Vec<i128>>,
    node_of: HashMap<Vec<i128>, usize>,
    plays: usize,
}

impl Graph {
    /// With a policy, each node has only the move that it chooses.
    pub(super) fn of(rules: &Rules, policy: Option<&dyn Policy>) -> Result<Graph, Trouble> {
        let (game, counters) = (Game::new(rules, Script::default()), counters(rules));
        let mut explorer =
            Explorer { states: vec![game.state()], game, counters, policy, node_of: HashMap::new(), plays: 0 };
        let mut nodes = vec![vec![explorer.play(0, None)?]];
        while nodes.len() < explorer.states.len() {
            let actions = explorer.choices(nodes.len())?.into_iter();
            nodes.push(actions.map(|action| explorer.play(nodes.len(), Some(action))).collect::<Result<_, _>>()?);
        }
        let is_whole = nodes.iter().flatten().flat_map(Move::keys).all(|step| step.to != Target::Unexplored);
        Ok(Graph { nodes, is_whole })
    }
}

impl Explorer<'_> {
    fn choices(&mut self, node: usize) -> Result<Vec<usize>, Trouble> {
        let (game, state) = (&mut self.game, &self.states[node]);
        game.load(state);
        let mut allowed = Vec::new();
        for action in 0..game.rules.actions.len() {
            let is_allowed = match game.rules.strategy {
                Some(_) => game.choice().map(|choice| choice == Some(action)),
                None => game.is_usable(action),
            };
            allowed.extend(is_allowed.or(Err(Trouble::Unplayable))?.then_some(action));
        }
        match self.policy.map(|policy| policy.action(state)) {
            None => Ok(allowed),
            Some(Some(action)) if allowed.contains(&action) => Ok(vec![action]),
            Some(_) => Err(Trouble::BadChoice(state.clone())),
        }
    }

    fn play(&mut self, node: usize, action: Option<usize>) -> Result<Move, Trouble> {
        let (state, mut steps) = (self.states[node].clone(), Move::new());
        let paid = if node == 0 { RBig::ZERO } else { self.paid(&state) };
        loop {
            self.plays += 1;
            self.game.load(&state);
            (self.game.arithmetic.used, self.game.arithmetic.chance) = (0, RBig::ONE);
            let played = if let Some(action) = action { self.game.play(action) } else { self.game.start() };
            let ending = played.ok().filter(|_| self.plays <= MOST_PLAYS).ok_or(Trouble::Unplayable)?;
            let (to, score) = self.arrive(ending).ok_or(Trouble::Unplayable)?;
            let turns = (self.game.memory[TURNS].to_cell() - state[TURNS]) as usize;
            *steps.entry(Edge { to, cost: score - &paid, turns }).or_default() += &self.game.arithmetic.chance;
            if !self.game.arithmetic.advance() {
                return Ok(steps);
            }
        }
    }

    /// What the counters have added to the score.
    fn paid(&self, state: &[i128]) -> RBig {
        let counted = self.counters.iter().filter(|counter| !counter.weight.is_zero());
        counted.fold(RBig::ZERO, |sum, counter| sum + &counter.weight * RBig::from(state[counter.slot]))
    }

    /// Where the game stands, and its score so far.
    fn arrive(&mut self, ending: Option<Ending>) -> Option<(Target, RBig)> {
        let rules = self.game.rules;
        let is_stuck = ending.is_none() && self.game.choice().ok()?.is_none();
        match ending.or(is_stuck.then_some(Ending::Stuck)) {
            Some(ending) if !rules.qualifies(ending) => return Some((Target::Fails, RBig::ZERO)),
            Some(_) if rules.goal.objective == Objective::Maximize => {
                return Some((Target::Qualifies, -self.game.goal().ok()?));
            }
            Some(_) => return Some((Target::Qualifies, self.game.goal().ok()?)),
            None => {}
        }
        let state = self.game.state();
        let mut key = state.clone();
        self.counters.iter().for_each(|counter| key[counter.slot] = counter.class(key[counter.slot]));
        for &(slot, period) in self.policy.iter().flat_map(|policy| policy.columns()) {
            key.push(period.map_or(state[slot], |period| state[slot].rem_euclid(period)));
        }
        let paid = self.paid(&state);
        if !self.node_of.contains_key(&key) && self.states.len() < MOST_STATES {
            self.node_of.insert(key.clone(), self.states.len());
            self.states.push(state);
        }
        Some((self.node_of.get(&key).map_or(Target::Unexplored, |&node| Target::Node(node)), paid))
    }
}
