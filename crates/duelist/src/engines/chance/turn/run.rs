//! Runs a stage on all of its memories at once.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::distribution::{Distribution, Weight};
use super::draw::{Odds, Support};
use super::machine::{Checked, Machine, Op, Pause, at};
use super::{Program, Turn, Word, Words, sign};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::model::Ending;
use crate::model::code::{Fault, Slot, TURNS};
use crate::model::turn::Stage;

/// The steps between two looks at the clock and the memory.
const WORK_PER_CHECK: usize = 1 << 14;

/// Larger sums of dice are remembered only if there is much memory.
const LARGEST_KEPT_SUPPORT: f64 = 65_536.0;
const MOST_KEPT_SUPPORTS: usize = 32;

pub(crate) enum Interruption {
    Fault(Box<Fault>),
    Stop(Stop),
}

impl From<Box<Fault>> for Interruption {
    fn from(fault: Box<Fault>) -> Interruption {
        Interruption::Fault(fault)
    }
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Interruption {
        Interruption::Stop(stop)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    GoesOn,
    /// `is_late` if the stage began a new turn first.
    Ends {
        qualifies: bool,
        is_late: bool,
    },
}

/// One way that a stage can go.
pub(crate) struct Outcome<'a> {
    pub(crate) fate: Fate,
    /// The values of the stage's outputs, if the fight goes on.
    pub(crate) outputs: &'a [Word],
    pub(crate) chance: RBig,
    /// What it adds to the score.
    pub(crate) reward: RBig,
}

pub(crate) struct Runner<'t> {
    turn: &'t Turn<'t>,
    machine: Machine,
    supports: FxHashMap<Odds, Rc<Support>>,
    /// The score with every tally at 0, if nothing else enters it. It is paid at the start.
    base: Option<RBig>,
}

/// The memories of one stage: by the place where they wait, at its end, and at the fight's end.
#[derive(Default)]
struct Crowds {
    waiting: BTreeMap<usize, Distribution>,
    finished: Distribution,
    /// Whether it qualifies, whether it is late, and the goal's numerator and denominator.
    ended: Distribution,
}

impl<'t> Runner<'t> {
    pub(crate) fn new(turn: &'t Turn<'t>) -> Runner<'t> {
        let variables = turn.rules.variables.len();
        let machine = Machine { memory: vec![0; turn.slot_count], variables, words: Words::default(), work: 0 };
        let mut runner = Runner { turn, machine, supports: FxHashMap::default(), base: None };
        if turn.is_all_tallies {
            runner.base = runner.goal().and_then(|parts| runner.score(parts, false)).ok();
        }
        runner
    }

    pub(crate) fn words(&self) -> &Words {
        &self.machine.words
    }

    pub(crate) fn into_words(self) -> Words {
        self.machine.words
    }

    pub(crate) fn first_state(&mut self) -> Vec<Word> {
        self.turn.rules.variables.iter().map(|variable| self.machine.words.of(&variable.start.into())).collect()
    }

    /// The score before anything is played. The rewards of a play that qualifies add the rest.
    pub(crate) fn first_score(&self) -> RBig {
        let worth = |(slot, price): &(Slot, RBig)| price * RBig::from(self.turn.rules.variables[*slot].start);
        self.turn.tallies.iter().map(worth).fold(self.base.clone().unwrap_or_default(), |sum, worth| sum + worth)
    }

    /// Whether it is proved that no reward is positive.
    pub(crate) fn never_gains(&self) -> bool {
        self.base.is_some() && self.turn.tallies_never_gain
    }

    /// Lists what may be done at a choice.
    pub(crate) fn choices(&mut self, state: &[Word], actions: &mut Vec<usize>) -> Checked<()> {
        let turn = self.turn;
        self.load(&turn.at_choice, state);
        actions.clear();
        if turn.rules.strategy.is_none() {
            for action in 0..turn.requirements.len() {
                actions.extend(self.is_usable(action)?.then_some(action));
            }
        }
        for (action, condition) in &turn.conditions {
            if self.is_usable(*action)? && self.machine.holds(condition)? {
                actions.push(*action);
                if turn.rules.strategy.as_ref().is_some_and(|it| it.binds(&turn.rules.actions[*action])) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The reward for a choice with nothing to do, if that ending qualifies.
    pub(crate) fn stuck(&mut self, state: &[Word]) -> Checked<Option<RBig>> {
        self.load(&self.turn.at_choice, state);
        let qualifies = self.turn.rules.qualifies(Ending::Stuck);
        qualifies.then(|| self.goal().and_then(|parts| self.score(parts, false))).transpose()
    }

    /// Calls `visit` with each outcome of a stage. It takes at most the budget's memory.
    pub(crate) fn run(
        &mut self,
        stage: Stage,
        state: &[Word],
        budget: &Budget,
        mut visit: impl FnMut(Outcome),
    ) -> Result<(), Interruption> {
        let (turn, program) = (self.turn, self.turn.program(stage));
        let distributions = self.spread(program, state, budget)?;
        for (row, weight) in distributions.finished.members() {
            let (outputs, sums) = row.split_at(program.outputs.len());
            let mut reward = RBig::ZERO;
            for (&sum, (_, price)) in sums.iter().zip(&program.tallies) {
                reward += price * at(turn.goal.span, self.machine.words.exact(sum))?.to_big();
            }
            visit(Outcome { fate: Fate::GoesOn, outputs, chance: weight.reduced(), reward });
            self.spend(16 + weight.whole.bits(), budget, || 0)?;
        }
        for (row, weight) in distributions.ended.members() {
            let (qualifies, is_late) = (row[0] == 1, row[1] == 1);
            let reward = if qualifies { self.score([row[2], row[3]], is_late)? } else { RBig::ZERO };
            visit(Outcome { fate: Fate::Ends { qualifies, is_late }, outputs: &[], chance: weight.reduced(), reward });
            self.spend(16 + weight.whole.bits(), budget, || 0)?;
        }
        Ok(())
    }

    /// The earliest place goes first, so every memory that will come to a place is there before any leaves it.
    fn spread(&mut self, program: &Program, state: &[Word], budget: &Budget) -> Result<Crowds, Interruption> {
        self.load(&program.inputs, state);
        let mut distributions = Crowds::default();
        self.advance(program, 0, Weight::CERTAIN, &mut distributions)?;
        while let Some((place, distribution)) = distributions.waiting.pop_first() {
            let Op::Gather(live, draw) = &program.code[place] else { unreachable!("memories wait only to gather") };
            for (row, weight) in distribution.members() {
                let restore = |memory: &mut [Word]| live.iter().zip(row).for_each(|(&slot, &word)| memory[slot] = word);
                restore(&mut self.machine.memory);
                let Some((slot, draw, span)) = draw else {
                    self.advance(program, place + 1, weight.clone(), &mut distributions)?;
                    self.spend(row.len(), budget, || distribution.bytes + distributions.bytes())?;
                    continue;
                };
                let odds = self.machine.odds(draw, self.turn.explosions, *span)?;
                let open_end = odds.is_open_ended().then(|| odds.result(odds.size() - 1));
                let dice = self.dice(&odds, budget)?;
                let support = if let Odds::Listed(support) = &odds { Some(support) } else { dice.as_deref() };
                let whole = &weight.whole * support.map_or_else(|| odds.size(), |support| support.total.clone());
                let mut follow = |result: &Int, part: Int| -> Result<(), Interruption> {
                    restore(&mut self.machine.memory);
                    let words = &mut self.machine.words;
                    self.machine.memory[*slot] =
                        if Some(result) == open_end.as_ref() { words.at_least(result) } else { words.of(result) };
                    self.advance(program, place + 1, Weight { part, whole: whole.clone() }, &mut distributions)?;
                    Ok(self.spend(row.len() + 1 + whole.bits() / 16, budget, || {
                        distribution.bytes + distributions.bytes()
                    })?)
                };
                if let Odds::Even { low, high } = &odds {
                    let mut results = std::iter::successors(Some(low.clone()), |it| (it < high).then(|| it + 1));
                    results.try_for_each(|result| follow(&result, weight.part.clone()))?;
                }
                for (result, ways) in support.iter().flat_map(|support| &support.results) {
                    follow(result, &weight.part * ways)?;
                }
            }
        }
        Ok(distributions)
    }

    fn advance(&mut self, program: &Program, place: usize, weight: Weight, distributions: &mut Crowds) -> Checked<()> {
        match self.machine.advance(&program.code, place, &self.turn.endings)? {
            Pause::Gathered(place) => {
                let Op::Gather(live, _) = &program.code[place] else { unreachable!("it paused to gather") };
                distributions
                    .waiting
                    .entry(place)
                    .or_default()
                    .add(live.iter().map(|&it| self.machine.memory[it]), weight);
            }
            Pause::Finished => {
                let slots = program.outputs.iter().chain(program.tallies.iter().map(|(slot, _)| slot));
                let word = |&slot: &Slot| match self.machine.memory[slot] {
                    turns if slot == TURNS => self.turn.period.fold(turns),
                    word => word,
                };
                distributions.finished.add(slots.map(word), weight);
            }
            Pause::Ended(ending) => {
                let (qualifies, tick) = (self.turn.rules.qualifies(ending), self.machine.memory[self.turn.tick]);
                let [numerator, denominator] = if qualifies { self.goal()? } else { [0, 1] };
                distributions.ended.add([qualifies.into(), tick, numerator, denominator].into_iter(), weight);
            }
        }
        Ok(())
    }

    fn load(&mut self, slots: &[Slot], state: &[Word]) {
        let memory = &mut self.machine.memory;
        self.turn.tallies().chain([self.turn.tick]).for_each(|slot| memory[slot] = 0);
        slots.iter().for_each(|&slot| memory[slot] = state[slot]);
    }

    fn is_usable(&mut self, action: usize) -> Checked<bool> {
        for requirement in &self.turn.requirements[action] {
            if !self.machine.holds(requirement)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn price_of_turn(&self) -> Option<&'t RBig> {
        self.turn.tallies.first().filter(|(slot, _)| *slot == TURNS).map(|(_, price)| price)
    }

    /// The goal's numerator and denominator, without the turns if they are a tally.
    fn goal(&mut self) -> Checked<[Word; 2]> {
        let (turn, turns) = (self.turn, self.machine.memory[TURNS]);
        if self.price_of_turn().is_some() {
            self.machine.memory[TURNS] = 0;
        }
        let numerator = self.machine.value(&turn.goal)?;
        let denominator = self.machine.evaluate(&turn.rules.goal.denominator, turn.goal.span)?;
        self.machine.memory[TURNS] = turns;
        Ok([numerator, denominator])
    }

    fn score(&self, parts: [Word; 2], is_late: bool) -> Checked<RBig> {
        let [numerator, denominator] = parts.map(|word| at(self.turn.goal.span, self.machine.words.exact(word)));
        let score = RBig::from_parts_signed((numerator? * sign(self.turn.rules)).to_big(), denominator?.to_big());
        Ok(score + self.price_of_turn().filter(|_| is_late).unwrap_or(&RBig::ZERO)
            - self.base.as_ref().unwrap_or(&RBig::ZERO))
    }

    fn dice(&mut self, odds: &Odds, budget: &Budget) -> Result<Option<Rc<Support>>, Stop> {
        if matches!(odds, Odds::Even { .. } | Odds::Listed(_)) {
            return Ok(None);
        } else if let Some(known) = self.supports.get(odds) {
            return Ok(Some(known.clone()));
        }
        let support = Rc::new(odds.support(&Budget { memory_limit: budget.memory_limit / 4, ..budget.clone() })?);
        if self.supports.len() >= MOST_KEPT_SUPPORTS {
            self.supports.clear();
        }
        if odds.bytes() <= LARGEST_KEPT_SUPPORT.max((budget.memory_limit / 16 / MOST_KEPT_SUPPORTS) as f64) {
            self.supports.insert(odds.clone(), support.clone());
        }
        Ok(Some(support))
    }

    /// Counts work, and now and then checks the limits. A quarter of the memory is kept for a sum of dice.
    #[inline]
    pub(crate) fn spend(&mut self, work: usize, budget: &Budget, held: impl Fn() -> usize) -> Result<(), Stop> {
        self.machine.work += work;
        if self.machine.work < WORK_PER_CHECK {
            return Ok(());
        }
        self.machine.work = 0;
        if held() + self.machine.words.bytes() > budget.memory_limit / 4 * 3 {
            Err(Stop::Memory)
        } else {
            budget.check()
        }
    }
}

impl Crowds {
    fn bytes(&self) -> usize {
        self.waiting.values().chain([&self.finished, &self.ended]).map(|distribution| distribution.bytes).sum()
    }
}
